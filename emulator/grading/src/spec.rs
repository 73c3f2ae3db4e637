//! The TOML file that describes an exercise. `docs/labs.md` describes each key.

use std::path::PathBuf;

use b6700_source::Source;
use b6700_source::display::printable;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::case::{Case, Tally};
use crate::generator::Rules;
use crate::limits::{Budget, Calls, Operators};
use crate::points::Points;

/// An exercise. Its paths count from the folder of its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The file, or the folder of an MCP, that the student is given and hands in.
    pub starter: Option<PathBuf>,
    /// A submission that passes every case.
    pub solution: Option<PathBuf>,
    /// Submissions that must each fail a case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrong: Vec<PathBuf>,
    /// The files and folders that every submission may read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<PathBuf>,
    /// Further files and folders for the students, such as the instructions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handout: Vec<PathBuf>,

    // These are for the cases that do not give their own. `parse` moves them there.
    program: Option<PathBuf>,
    cycles: Option<u64>,
    hint: Option<String>,
    budget: Option<Budget>,
    operators: Option<Operators>,
    calls: Option<Calls>,
    prologue: Option<String>,
    epilogue: Option<String>,
    rules: Option<Rules>,

    /// The cases, with each generated family written out.
    #[serde(default, rename = "case")]
    pub cases: Vec<Case>,
}

/// The keys that a students' spec has once, at the top, if all its cases agree on them.
const SHARED_KEYS: [&str; 8] = ["program", "cycles", "hint", "prologue", "epilogue", "budget", "operators", "calls"];

impl Spec {
    /// Reads a spec, and generates its inputs. Some cases may still [need the solution](Case::needs_solution).
    pub fn parse(source: &Source) -> Result<Spec, String> {
        let name = &source.name;
        let mut written: Spec = toml::from_str(&source.text).map_err(|error| {
            let line = source.lines().number(error.span().map_or(0, |span| span.start));
            format!("bad spec at {name}:{line}\n  {}", error.message())
        })?;
        if written.cases.is_empty() {
            return Err(format!("bad spec at {name}:1\n  It has no [[case]]."));
        }
        let (mut cases, mut tally) = (Vec::new(), Tally::default());
        for case in std::mem::take(&mut written.cases) {
            let case = written.with_defaults(case);
            let family = case.check().and_then(|()| case.clone().expanded(&mut tally));
            let family = family.map_err(|why| Spec::mistake(name, &case, &why))?;
            if written.solution.is_none() && family.iter().any(Case::needs_solution) {
                return Err(Spec::mistake(
                    name,
                    &case,
                    "It depends on the solution, and the spec names no `solution`.",
                ));
            }
            cases.extend(family);
        }
        let Spec { starter, solution, wrong, files, handout, .. } = written;
        Ok(Spec { starter, solution, wrong, files, handout, cases, ..Spec::default() })
    }

    /// The message for something wrong with a case of the spec in the file `name`.
    pub fn mistake(name: &str, case: &Case, why: &str) -> String {
        format!(
            "bad spec at {name}, in the case `{}`\n  {}",
            printable(&case.name),
            why.trim_end().replace('\n', "\n  ")
        )
    }

    fn with_defaults(&self, case: Case) -> Case {
        let top = self.clone();
        let (is_translated, is_generated) = (case.translate.is_some(), case.generate.is_some());
        Case {
            program: case.program.or(top.program),
            cycles: case.cycles.or(top.cycles),
            hint: case.hint.or(top.hint),
            budget: case.budget.or(top.budget),
            operators: case.operators.or(top.operators),
            calls: case.calls.or(top.calls),
            prologue: case.prologue.or(top.prologue.filter(|_| is_translated)),
            epilogue: case.epilogue.or(top.epilogue.filter(|_| is_translated)),
            rules: case.rules.or(top.rules.filter(|_| is_generated)),
            ..case
        }
    }

    /// The points of all the cases.
    pub fn total(&self) -> Points {
        self.cases.iter().map(Case::points).sum()
    }

    /// The text of a spec that has only the visible cases, and needs no solution; or `None` if all are hidden. It is
    /// written afresh, since a teacher's comments may give the answer away. The error names a case that cannot be written.
    pub fn for_students(&self) -> Result<Option<String>, String> {
        let visible: Vec<_> = self.cases.iter().filter(|case| !case.hidden).collect();
        assert!(!visible.iter().any(|case| case.needs_solution()), "the solution is asked first");
        let top = Spec { starter: self.starter.clone(), files: self.files.clone(), ..Spec::default() };
        let mut top = Table::try_from(top).expect("paths that were read from TOML can be written as TOML");
        let mut cases = visible.into_iter().map(table_of).collect::<Result<Vec<_>, _>>()?;
        if cases.is_empty() {
            return Ok(None);
        }
        top.remove("case");
        for key in SHARED_KEYS {
            let value = cases[0].get(key).cloned();
            if let Some(value) = value.filter(|value| cases.iter().all(|case| case.get(key) == Some(value))) {
                cases.iter_mut().for_each(|case| case.retain(|other, _| other != key));
                top.insert(key.to_owned(), value);
            }
        }
        let cases = cases.iter().map(|case| format!("\n[[case]]\n{}", lines_of(case)));
        Ok(Some((lines_of(&top) + &cases.collect::<String>()).trim_start().to_owned()))
    }
}

/// A spec is read with numbers of up to 64 bits, but a table holds only those that also fit with a sign.
fn table_of(case: &Case) -> Result<Table, String> {
    Table::try_from(case).map_err(|_| {
        format!("The case `{}` has a limit above {}, which a handout cannot hold.", printable(&case.name), i64::MAX)
    })
}

/// A line for each key, with tables inline, as people write them.
fn lines_of(table: &Table) -> String {
    table.iter().map(|(key, value): (_, &Value)| format!("{key} = {value}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Spec, String> {
        Spec::parse(&Source { name: "spec.toml".to_owned(), text: text.to_owned() })
    }

    #[test]
    fn the_students_spec_has_the_visible_cases_unchanged_and_nothing_else() {
        let spec = parse(
            "# secret\nstarter = 'a.alg'\nsolution = 'secret.alg'\nprogram = 'secret-test.alg'\nhint = \"a 'b' \\\"c\\\"\\nd\"\n\
             [[case]]\nname = 'a'\nprogram = 'p.alg'\npoints = 0.25\noperators.at_most = { SUBT = 1 }\ninput = \"1\\n2\\n\"\n\
             [[case]]\nname = 'b'\nprogram = 'p.alg'\ngenerate = 3\ninput = '{1..99}'\nfault = 'x'\nbudget.cycles = 9\n\
             [[case]]\nname = 'secret'\nhidden = true\n",
        );
        let (spec, text) = spec.map(|spec| (spec.clone(), spec.for_students().unwrap().unwrap())).unwrap();
        assert!(!text.contains("secret") && text.matches("p.alg").count() == 1, "{text}");
        assert_eq!(parse(&text).unwrap().cases, spec.cases[..4], "{text}");
        assert_eq!(parse("[[case]]\nname = 'a'\nhidden = true").unwrap().for_students(), Ok(None));
    }

    #[test]
    fn every_limit_is_written_for_students_up_to_the_largest_integer_and_refused_beyond_it() {
        for key in ["cycles", "budget.cycles", "calls.at_least.f", "operators.at_most.ADD"] {
            let written = |limit: u64| parse(&format!("[[case]]\nname = 'a'\n{key} = {limit}")).unwrap().for_students();
            assert!(written((1 << 63) - 1).unwrap().unwrap().contains("= 9223372036854775807"), "{key}");
            assert!(written(1 << 63).unwrap_err().starts_with("The case `a` has a limit above"), "{key}");
        }
    }

    #[test]
    fn generated_cases_differ_from_each_other_and_between_families_and_seeds() {
        let inputs = |keys: &str| -> Vec<String> {
            let spec = parse(&format!("solution = 's'\n[[case]]\n{keys}\ngenerate = 8\ninput = '{{1..20}}'")).unwrap();
            spec.cases.into_iter().map(|case| case.input).collect()
        };
        let first = inputs("name = 'a'");
        assert_eq!(first.iter().collect::<std::collections::HashSet<_>>().len(), 8);
        assert_eq!(first, inputs("name = 'a'"));
        assert!(first != inputs("name = 'b'") && first != inputs("name = 'a'\nseed = 1"));
    }

    #[test]
    fn keys_that_would_do_nothing_are_refused() {
        for (keys, why) in [
            ("generate = 2", "names no `solution`"),
            ("budget.times_solution = 2", "names no `solution`"),
            ("generate = 0", "from 1 to 1000"),
            ("seed = 1", "no `generate`"),
            ("prologue = ''", "no `translate`"),
            ("points = -1", "three decimals"),
            ("budget.operator = 'ADD'", "either `cycles` or `times_solution`"),
            ("budget.times_solution = 0.5", "at least 1"),
            ("budget = { operator = 'ADD', procedure = 'p', cycles = 1 }", "not both"),
            ("operators.most = { ADD = 1 }", "unknown field `most`"),
        ] {
            let message = parse(&format!("[[case]]\nname = 'a'\n{keys}")).unwrap_err();
            assert!(message.starts_with("bad spec at spec.toml") && message.contains(why), "{message}");
        }
    }
}
