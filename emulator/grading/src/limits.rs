//! What a case may demand of how an answer was reached: the keys `budget`, `operators` and `calls`.

use std::collections::BTreeMap;

use b6700_inspect::text::grouped;
use b6700_source::display::printable;
use b6700_study::{Timed, Usage};
use serde::{Deserialize, Serialize};

use crate::problem::{Flaw, Problem};

type Counts = BTreeMap<String, u64>;

/// The most cycles that an operator, a procedure or the program's own code may take in a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Budget {
    operator: Option<String>,
    procedure: Option<String>,
    cycles: Option<u64>,
    times_solution: Option<f64>,
}

/// How often the program's own code may run each operator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Operators {
    at_most: Option<Counts>,
    at_least: Option<Counts>,
    only: Option<Vec<String>>,
}

/// How often each procedure may be called.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Calls {
    at_most: Option<Counts>,
    at_least: Option<Counts>,
}

impl Budget {
    pub fn check(&self) -> Result<(), String> {
        let mistake = match (self.cycles, self.times_solution) {
            _ if self.operator.is_some() && self.procedure.is_some() => "an `operator` or a `procedure`, and not both",
            (None, None) | (Some(_), Some(_)) => "either `cycles` or `times_solution`",
            (_, Some(factor)) if !(1.0..=1e6).contains(&factor) => "a `times_solution` of at least 1, and at most 1e6",
            _ => return Ok(()),
        };
        Err(format!("A budget has {mistake}."))
    }

    pub fn operator(&self) -> Option<&str> {
        self.operator.as_deref()
    }

    pub fn needs_solution(&self) -> bool {
        self.cycles.is_none()
    }

    pub fn timed(&self) -> Timed {
        let (operator, procedure) = (self.operator.clone(), self.procedure.clone());
        operator.map(Timed::Operator).or(procedure.map(Timed::Procedure)).unwrap_or(Timed::Program)
    }

    /// Turns `times_solution` into cycles.
    pub fn settle(&mut self, solution: &Usage) {
        let cycles = self.times_solution.take().map(|factor| (solution.cycles as f64 * factor).ceil() as u64);
        self.cycles = self.cycles.or(cycles);
    }

    pub fn judge(&self, usage: &Usage) -> Result<(), Problem> {
        let name = self.operator.as_ref().or(self.procedure.as_ref());
        let name = name.map_or("Its own code".to_owned(), |name| format!("`{}`", printable(name)));
        let (spent, most) = (usage.cycles, self.cycles.unwrap_or(0));
        if spent == 0 {
            // Otherwise any budget could be met by doing the work under another name.
            Err(Problem::new(Flaw::BreaksLimit, format!("{name} was never run.")))
        } else if spent > most {
            let text = format!("{name} took {} cycles, and the budget is {}.", grouped(spent), grouped(most));
            Err(Problem::new(Flaw::OverBudget, text))
        } else {
            Ok(())
        }
    }
}

impl Operators {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let counted = self.at_most.iter().chain(&self.at_least).flat_map(Counts::keys);
        counted.chain(self.only.iter().flatten()).map(String::as_str)
    }

    pub fn judge(&self, usage: &Usage) -> Result<(), Problem> {
        let is_allowed =
            |name: &str| self.only.iter().all(|only| only.iter().any(|one| one.eq_ignore_ascii_case(name)));
        let others = usage.operators.keys().filter(|name| !is_allowed(name));
        let others = others.map(|name| format!("It ran `{}`, which this exercise does not allow.", printable(name)));
        broken(others.chain(breaches("ran", &usage.operators, self.at_most.as_ref(), self.at_least.as_ref())))
    }
}

impl Calls {
    pub fn judge(&self, usage: &Usage) -> Result<(), Problem> {
        broken(breaches("called", &usage.calls, self.at_most.as_ref(), self.at_least.as_ref()))
    }
}

/// A sentence for each count that is outside its limits.
fn breaches(verb: &str, counts: &Counts, at_most: Option<&Counts>, at_least: Option<&Counts>) -> Vec<String> {
    let count_of =
        |name: &str| counts.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, n)| n).sum::<u64>();
    let too_often = at_most.into_iter().flatten().filter(|&(name, &most)| count_of(name) > most);
    let too_seldom = at_least.into_iter().flatten().filter(|&(name, &least)| count_of(name) < least);
    let rules = too_often.map(|(name, &most)| match most {
        0 => (name, "may not do so at all".to_owned()),
        _ => (name, format!("may do so at most {}", times(most))),
    });
    let rules = rules.chain(too_seldom.map(|(name, &least)| (name, format!("must do so at least {}", times(least)))));
    rules
        .map(|(name, rule)| format!("It {verb} `{}` {}, and {rule}.", printable(name), times(count_of(name))))
        .collect()
}

fn times(count: u64) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{} times", grouped(count)),
    }
}

fn broken(breaches: impl IntoIterator<Item = String>) -> Result<(), Problem> {
    let lines: Vec<_> = breaches.into_iter().collect();
    if lines.is_empty() { Ok(()) } else { Err(Problem::new(Flaw::BreaksLimit, lines.join("\n"))) }
}
