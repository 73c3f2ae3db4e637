//! One `[[case]]` of a spec. `docs/labs.md` describes each key.

use std::path::PathBuf;

use b6700_debugger::Command;
use b6700_os::System;
use b6700_source::display::printable;
use serde::{Deserialize, Serialize};

use crate::generator::{Generator, Rules};
use crate::limits::{Budget, Calls, Operators};
use crate::points::Points;
use crate::problem::Problem;

const DEFAULT_CYCLES: u64 = 50_000_000;
const MOST_GENERATED: u32 = 1000;
const MOST_CASES: usize = 10_000;
const MOST_TEXT_BYTES: usize = 16 << 20;
/// How often an input is drawn again because an earlier case of the same family has it.
const REDRAWS: usize = 20;

/// One run of a submission, and what it must come to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// What the feedback calls it.
    pub name: String,
    /// What is run on submitted microcode, or under a submitted MCP.
    pub program: Option<PathBuf>,
    /// Further options of `b6700 run`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// What is typed to a submission that is a translator. All else then concerns the assembly that it prints.
    pub translate: Option<String>,
    pub(crate) prologue: Option<String>,
    pub(crate) epilogue: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) input: String,
    pub(crate) output: Option<String>,
    /// How the report of the fault must begin.
    pub fault: Option<String>,
    /// Debugger commands, which must all succeed.
    pub(crate) script: Option<String>,
    pub(crate) cycles: Option<u64>,
    pub(crate) points: Option<Points>,
    pub(crate) hint: Option<String>,
    /// Whether students may know only its name, its hint, and the kind of their failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    pub(crate) budget: Option<Budget>,
    pub(crate) operators: Option<Operators>,
    pub(crate) calls: Option<Calls>,
    /// As written, how many cases this stands for. Each of those has 1 here until it has its answer.
    pub(crate) generate: Option<u32>,
    pub(crate) seed: Option<u64>,
    pub(crate) rules: Option<Rules>,
}

impl Case {
    /// What it is worth.
    pub fn points(&self) -> Points {
        self.points.unwrap_or(Points::ONE)
    }

    /// The most cycles that one run may take, halt/load included.
    pub fn cycle_limit(&self) -> u64 {
        self.cycles.unwrap_or(DEFAULT_CYCLES)
    }

    /// The most times that judging it runs a machine.
    pub fn runs(&self) -> u32 {
        1 + u32::from(self.translate.is_some()) + u32::from(self.is_metered()) + u32::from(self.script.is_some())
    }

    /// Whether it lacks an answer or a budget that [`ask_solution`](crate::ask_solution) must supply.
    pub fn needs_solution(&self) -> bool {
        self.needs_answer() || self.budget.as_ref().is_some_and(Budget::needs_solution)
    }

    pub(crate) fn needs_answer(&self) -> bool {
        self.generate.is_some()
    }

    pub(crate) fn is_metered(&self) -> bool {
        self.budget.is_some() || self.operators.is_some() || self.calls.is_some()
    }

    /// What a student is told of a failure, and then the hint.
    pub fn feedback(&self, problem: &Problem) -> String {
        let told = self.told(problem);
        self.hint().map_or_else(|| told.clone(), |hint| format!("{}\n{hint}", told.trim_end()))
    }

    /// As much of a problem as a student may know.
    pub fn told(&self, problem: &Problem) -> String {
        match self.hidden && !problem.is_public {
            true => format!("It {}. This case is hidden.", problem.flaw.phrase()),
            false => problem.text.clone(),
        }
    }

    /// The hint, as it is shown.
    pub fn hint(&self) -> Option<String> {
        let lines: Vec<_> = self.hint.as_ref()?.trim().lines().map(printable).collect();
        Some(format!("Hint: {}", lines.join("\n")))
    }

    /// Refuses a misspelt operator, whose limit would never be broken. Submitted microcode may add any name.
    pub fn check_operators(&self, system: &System) -> Result<(), String> {
        let limited = self.operators.iter().flat_map(Operators::names);
        let mut names = limited.chain(self.budget.iter().filter_map(Budget::operator));
        let operators = system.environment();
        let Some(name) = names.find(|name| self.program.is_none() && operators.operator_in_any_case(name).is_none())
        else {
            return Ok(());
        };
        let near = b6700_source::nearest(name, operators.operators().iter().map(|operator| operator.name.as_str()));
        let hint = near.map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default();
        Err(format!("There is no operator `{name}`.{hint}"))
    }

    /// Refuses keys that make no sense together, and a script that is not made of commands.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.budget.iter().try_for_each(Budget::check)?;
        let mut lines = self.script.iter().flat_map(|script| script.lines());
        lines.try_for_each(|line| Command::of_line(line).map(drop).map_err(|error| error.message))?;
        let needless = |keys: &str, needed: &str| Err(format!("It has {keys}, but no `{needed}`."));
        match (self.generate, &self.translate) {
            (None, _) if self.seed.is_some() || self.rules.is_some() => needless("`seed` or `rules`", "generate"),
            (_, None) if self.prologue.is_some() || self.epilogue.is_some() => {
                needless("`prologue` or `epilogue`", "translate")
            }
            (Some(count), _) if !(1..=MOST_GENERATED).contains(&count) => {
                Err(format!("`generate` must be from 1 to {MOST_GENERATED}."))
            }
            _ => Ok(()),
        }
    }

    /// The cases that it stands for: itself, unless it has `generate`.
    pub(crate) fn expanded(self, tally: &mut Tally) -> Result<Vec<Case>, String> {
        let Some(count) = self.generate else { return tally.add(&self).map(|()| vec![self]) };
        let rules = self.rules.clone().unwrap_or_default();
        // The name goes into the seed, or a hidden family would repeat the visible one that has the same template.
        let mut generator = Generator::new(&self.name, self.seed.unwrap_or(0), &rules);
        let mut cases: Vec<Case> = Vec::new();
        for number in 1..=count {
            let mut case = Case {
                name: if count == 1 { self.name.clone() } else { format!("{} {number}", self.name) },
                generate: (self.output.is_none() && self.fault.is_none()).then_some(1),
                seed: None,
                rules: None,
                ..self.clone()
            };
            for _ in 0..REDRAWS {
                generator.begin_case();
                case.translate = self.translate.as_deref().map(|template| generator.fill(template)).transpose()?;
                case.input = generator.fill(&self.input)?;
                if !cases.iter().any(|earlier| earlier.input == case.input && earlier.translate == case.translate) {
                    break;
                }
            }
            tally.add(&case)?;
            cases.push(case);
        }
        Ok(cases)
    }
}

/// How much the cases of a spec come to. A few lines that generate cases could otherwise fill memory.
#[derive(Default)]
pub(crate) struct Tally {
    cases: usize,
    bytes: usize,
}

impl Tally {
    fn add(&mut self, case: &Case) -> Result<(), String> {
        let optional = [&case.translate, &case.prologue, &case.epilogue, &case.output, &case.script, &case.hint];
        self.bytes += optional.into_iter().flatten().chain([&case.name, &case.input]).map(String::len).sum::<usize>();
        self.cases += 1;
        if self.cases > MOST_CASES || self.bytes > MOST_TEXT_BYTES {
            let mib = MOST_TEXT_BYTES >> 20;
            return Err(format!("A spec may have at most {MOST_CASES} cases, with {mib} MiB of text in all."));
        }
        Ok(())
    }
}
