//! Where a run's cycles went, and the ways of showing it. [`crate::Profiler`] does the counting.

use std::collections::BTreeMap;
use std::fmt::Write;

use b6700_inspect::text::{grouped, table};
use b6700_source::display::printable;
use serde::{Deserialize, Serialize};

/// Every breakdown has each cycle of the run exactly once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub(crate) cycles: u64,
    /// Part of `cycles`. Each breakdown has it under its own name, [`IDLE`].
    pub(crate) idle: u64,
    pub(crate) program: Traffic,
    pub(crate) mcp: Traffic,
    pub(crate) procedures: Breakdown,
    pub(crate) lines: Breakdown,
    pub(crate) operators: Breakdown,
    pub(crate) microroutines: Breakdown,
    pub(crate) nest_levels: Breakdown,
    /// The cycles of each procedure together with all that it called.
    pub(crate) inclusive: BTreeMap<String, u64>,
    /// The cycles of each chain of calls, whose names are joined by semicolons.
    #[serde(skip)]
    pub(crate) stacks: BTreeMap<String, u64>,
}

pub(crate) const IDLE: &str = "(idle)";
pub(crate) type Breakdown = BTreeMap<String, Cost>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cost {
    /// Cycles in the programs' own code.
    pub program: u64,
    /// Cycles in the MCP's.
    pub mcp: u64,
    /// Calls, statements, operators or microwords, according to the breakdown.
    pub count: u64,
}

impl Cost {
    fn cycles(self) -> u64 {
        self.program + self.mcp
    }
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        *self =
            Cost { program: self.program + other.program, mcp: self.mcp + other.mcp, count: self.count + other.count };
    }
}

/// What the programs or the MCP made the host do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Traffic {
    pub cycles: u64,
    pub operators: u64,
    /// Reads of syllables and of the operator words that they name.
    pub code_reads: u64,
    pub data_reads: u64,
    pub data_writes: u64,
    pub display_updates: u64,
}

impl Traffic {
    fn named(&self) -> [(&'static str, u64); 6] {
        [
            ("cycles", self.cycles),
            ("operators", self.operators),
            ("code reads", self.code_reads),
            ("data reads", self.data_reads),
            ("data writes", self.data_writes),
            ("display updates", self.display_updates),
        ]
    }
}

/// Keeps so many of the sorted rows, and gives the rest. Booting outweighs a short program, so up to half of the places
/// go first to rows that are the program's alone.
fn keep_top(rows: &mut Vec<(String, Cost)>, top: usize) -> Vec<(String, Cost)> {
    let mut own_places = rows.iter().filter(|(_, cost)| cost.mcp == 0).count().min(top / 2);
    let mut other_places = top - own_places;
    let mut has_place = |cost: &Cost| {
        let places = if cost.mcp == 0 && own_places > 0 { &mut own_places } else { &mut other_places };
        places.checked_sub(1).map(|fewer| *places = fewer).is_some()
    };
    rows.extract_if(.., |(_, cost)| !has_place(cost)).collect()
}

impl Profile {
    /// Each breakdown, with what it is by and what its counts count.
    fn breakdowns(&self) -> [(&'static str, &'static str, &Breakdown); 5] {
        [
            ("procedure", "calls", &self.procedures),
            ("line", "statements", &self.lines),
            ("operator", "times", &self.operators),
            ("microroutine", "microwords", &self.microroutines),
            ("nest level", "operators", &self.nest_levels),
        ]
    }

    /// The report, with the `top` rows of each breakdown and one for all the rest.
    pub fn text(&self, top: usize) -> String {
        let totals = self.program.named().into_iter().zip(self.mcp.named());
        let totals = totals.map(|((name, program), (_, mcp))| [name.to_owned(), grouped(program), grouped(mcp)]);
        let mut text = format!("{} cycles, of which {} idle\n\n", grouped(self.cycles), grouped(self.idle));
        text += &figures([["", "program", "MCP"].map(str::to_owned)].into_iter().chain(totals));

        for (noun, counted, breakdown) in self.breakdowns() {
            let mut rows: Vec<_> = breakdown.iter().map(|(name, cost)| (name.clone(), *cost)).collect();
            rows.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.cycles()));
            if rows.len() > top.saturating_add(1) {
                let rest = keep_top(&mut rows, top);
                let mut sum = Cost::default();
                rest.iter().for_each(|(_, cost)| sum += *cost);
                rows.push((format!("({} others)", rest.len()), sum));
            }
            let callees = if noun == "procedure" { "with callees" } else { "" };
            let heading = [noun, "program", "MCP", "share", counted, callees].map(str::to_owned);
            let row = |(name, cost): (String, Cost)| {
                let share = format!("{:.1}%", 100.0 * cost.cycles() as f64 / self.cycles.max(1) as f64);
                let inclusive =
                    self.inclusive.get(&name).filter(|_| !callees.is_empty()).map(|&cycles| grouped(cycles));
                [
                    name,
                    grouped(cost.program),
                    grouped(cost.mcp),
                    share,
                    grouped(cost.count),
                    inclusive.unwrap_or_default(),
                ]
            };
            let _ = write!(text, "\n{}", figures([heading].into_iter().chain(rows.into_iter().map(row))));
        }
        text
    }

    /// What has changed since an earlier run, with the `top` changes of each breakdown.
    pub fn compared_with(&self, before: &Profile, top: usize) -> String {
        let row = |(name, old, new): (String, u64, u64)| {
            let change = format!("{}{}", if new < old { '-' } else { '+' }, grouped(old.abs_diff(new)));
            let share =
                if old == 0 { String::new() } else { format!("{:+.1}%", 100.0 * (new as f64 / old as f64 - 1.0)) };
            [printable(&name), grouped(old), grouped(new), change, share]
        };
        let section = |noun: &str, rows: Vec<(String, u64, u64)>| {
            figures(
                [[noun, "before", "after", "change", ""].map(str::to_owned)]
                    .into_iter()
                    .chain(rows.into_iter().map(row)),
            )
        };
        let mut totals = vec![("all cycles".to_owned(), before.cycles, self.cycles)];
        for (whose, old, new) in [("program", before.program, self.program), ("MCP", before.mcp, self.mcp)] {
            let pairs = old.named().into_iter().zip(new.named());
            totals.extend(pairs.map(|((name, old), (_, new))| (format!("{whose} {name}"), old, new)));
        }
        let mut text = section("", totals);
        for ((noun, _, old), (.., new)) in before.breakdowns().into_iter().zip(self.breakdowns()) {
            let cycles = |breakdown: &Breakdown, name| {
                breakdown.get(name).map_or(0, |cost| cost.program.saturating_add(cost.mcp))
            };
            let names: std::collections::BTreeSet<_> = old.keys().chain(new.keys()).collect();
            let rows = names.into_iter().map(|name| (name.clone(), cycles(old, name), cycles(new, name)));
            let mut rows: Vec<_> = rows.filter(|(_, old, new)| old != new).collect();
            rows.sort_by_key(|&(_, old, new)| std::cmp::Reverse(old.abs_diff(new)));
            rows.truncate(top);
            if !rows.is_empty() {
                let _ = write!(text, "\n{}", section(noun, rows));
            }
        }
        text
    }

    /// Folded stacks: a line for each chain of calls, with its cycles.
    pub fn folded(&self) -> String {
        self.stacks.iter().map(|(stack, cycles)| format!("{stack} {cycles}\n")).collect()
    }

    /// The same as a flame graph, in SVG.
    pub fn flame_graph(&self, title: &str) -> std::io::Result<Vec<u8>> {
        let mut options = inferno::flamegraph::Options::default();
        (options.title, options.count_name, options.deterministic) = (printable(title), "cycles".to_owned(), true);
        let mut svg = Vec::new();
        match inferno::flamegraph::from_lines(&mut options, self.folded().lines(), &mut svg) {
            // With no cycles to show inferno draws a notice, and fails as well, which would hide how the run ended.
            Err(error) if self.cycles > 0 => Err(error),
            _ => Ok(svg),
        }
    }
}

/// A table whose columns after the first are set to the right.
fn figures<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.collect();
    let widths: [usize; N] = std::array::from_fn(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
    let aligned = |row: &[String; N]| -> [String; N] {
        std::array::from_fn(|at| if at == 0 { row[0].clone() } else { format!("{:>1$}", row[at], widths[at]) })
    };
    table(rows.iter().map(aligned))
}
