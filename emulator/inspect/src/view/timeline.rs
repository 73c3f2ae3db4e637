//! The turns that tasks have had on the processor.

use std::fmt;

use serde::Serialize;

use super::Views;
use crate::inspector::TRUNK_STACK;
use crate::text::{grouped, table};

/// Who has had the processor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TimelineView {
    /// The last turns of tasks up to the present, oldest first. In the gaps the scheduler was running or idle.
    pub slices: Vec<TimeSlice>,
    /// The present cycle.
    pub now: u64,
}

/// One turn of one task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TimeSlice {
    /// The cycle at which the processor came to its stack. `goto` goes there.
    pub start: u64,
    /// The cycle at which it left, or the present.
    pub end: u64,
    /// The stack.
    pub stack: u16,
    /// Whose that stack is now. `(ended)` if it is gone.
    pub title: String,
}

impl fmt::Display for TimelineView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |one: &TimeSlice| {
            [grouped(one.start), grouped(one.end - one.start), one.stack.to_string(), one.title.clone()]
        };
        let heading = ["from cycle", "cycles", "stack", "task"].map(str::to_owned);
        f.write_str(&table([heading].into_iter().chain(self.slices.iter().map(row))))
    }
}

impl Views<'_> {
    /// The last `most` turns that tasks have had.
    pub fn timeline(&self, most: usize) -> TimelineView {
        let (switches, now) = (self.run.switches, self.inspector.machine.cycles());
        let mut end = now;
        let slice = |&(start, stack): &(u64, u16)| {
            let end = std::mem::replace(&mut end, start);
            let title =
                || self.inspector.stack(stack).map_or("(ended)".to_owned(), |_| self.inspector.stack_title(stack));
            (stack != TRUNK_STACK).then(|| TimeSlice { start, end, stack, title: title() })
        };
        let past = switches.range(..switches.partition_point(|&(cycle, _)| cycle <= now));
        let mut slices: Vec<_> = past.rev().filter_map(slice).take(most).collect();
        slices.reverse();
        TimelineView { slices, now }
    }
}
