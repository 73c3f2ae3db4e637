//! What has happened to a machine: what it was given, what it printed, and which stacks it ran.
//!
//! The journal is kept whole, since replay needs all of it. The console's log and the switches are only there to be shown, so
//! their oldest entries are forgotten. A snapshot holds all this as it is.

use std::collections::VecDeque;

use b6700_host::Input;
use b6700_inspect::{ConsoleLog, TRUNK_STACK};
use b6700_microcode::port::Unit;
use serde::{Deserialize, Serialize};

/// The most switches of stack that are remembered.
const MAX_SWITCHES: usize = 1 << 18;

/// The record of one run. Each list is in order of cycle.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// Every input, with the cycle at which it was given.
    pub journal: Vec<(u64, Input)>,
    /// What has been printed and typed.
    pub console: ConsoleLog,
    /// When the processor moved to a stack, and to which.
    pub switches: VecDeque<(u64, u16)>,
    /// Characters that have been typed and not yet given to the machine. `None` is an end of input.
    pub typed: VecDeque<Option<u8>>,
    /// What has been written to the compiler.
    pub requests: Vec<(u64, Vec<u8>)>,
}

/// Whether an entry of the journal has gone into the state at a cycle.
pub(crate) fn is_part_of((at, input): &(u64, Input), cycle: u64) -> bool {
    let is_answer =
        matches!(input, Input::Characters(..) | Input::EndOfInput(_) | Input::NotYet(_) | Input::Lengthen(..));
    *at < cycle || (*at == cycle && !is_answer)
}

/// Whether an input is a change that the user has made to the machine's state.
pub fn is_edit(input: &Input) -> bool {
    matches!(input, Input::Word(..) | Input::DiskWord(..) | Input::Register(..) | Input::Microwords(..))
}

impl Record {
    /// The processor is on this stack at this cycle, which is a switch if it was last seen on another.
    pub(crate) fn note_stack(&mut self, cycle: u64, stack: u16) {
        if self.switches.back().map_or(TRUNK_STACK, |&(_, last)| last) != stack {
            self.switches.push_back((cycle, stack));
            self.switches.drain(..self.switches.len().saturating_sub(MAX_SWITCHES));
        }
    }

    /// Forgets what comes after a cycle. What was typed then is offered again.
    pub fn truncate(&mut self, cycle: u64) {
        let dropped = self.journal.split_off(self.journal.partition_point(|entry| is_part_of(entry, cycle)));
        for (_, input) in dropped.into_iter().rev() {
            match input {
                Input::Characters(Unit::Keyboard, bytes) => {
                    bytes.into_iter().rev().for_each(|byte| self.typed.push_front(Some(byte)));
                }
                Input::EndOfInput(Unit::Keyboard) => self.typed.push_front(None),
                _ => {}
            }
        }
        self.console.truncate(cycle);
        self.requests.truncate(self.requests.partition_point(|&(at, _)| at < cycle));
        self.switches.truncate(self.switches.partition_point(|&(at, _)| at <= cycle));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_262144_switches_are_remembered() {
        let mut record = Record::default();
        let stack_at = |cycle: u64| 19 + cycle as u16 % 2;
        (1..=262_144).for_each(|cycle| record.note_stack(cycle, stack_at(cycle)));
        assert_eq!((record.switches.len(), record.switches[0].0), (262_144, 1));
        record.note_stack(262_145, stack_at(262_145));
        assert_eq!((record.switches.len(), record.switches[0].0), (262_144, 2));
    }
}
