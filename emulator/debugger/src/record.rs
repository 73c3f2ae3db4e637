//! What has happened to a machine: what it was given, what it printed, and which stacks it ran.
//!
//! The journal is kept whole, since replay needs all of it. The paper and the switches are only there to be shown, so
//! their oldest entries are forgotten. A snapshot holds all this as it is.

use std::collections::VecDeque;

use b6700_host::Input;
use b6700_microcode::port::Unit;
use serde::{Deserialize, Serialize};

use crate::scene::TRUNK_STACK;
use crate::view::Speaker;

/// The most memory that the console's paper takes.
const PAPER_BYTES: usize = 16 << 20;
/// The most switches of stack that are remembered.
const MAX_SWITCHES: usize = 1 << 18;

/// Something that was written on the console.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Writing {
    /// The first cycle at which it is there to see.
    pub cycle: u64,
    /// Who wrote it.
    pub speaker: Speaker,
    /// The characters, as they were written.
    pub bytes: Vec<u8>,
}

impl Writing {
    fn weight(&self) -> usize {
        size_of::<Writing>() + self.bytes.len()
    }
}

/// The newest writings, in order of cycle.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Writing>", into = "Vec<Writing>")]
pub(crate) struct Paper {
    writings: VecDeque<Writing>,
    weight: usize,
}

impl Paper {
    pub fn write(&mut self, writing: Writing) {
        self.weight += writing.weight();
        self.writings.push_back(writing);
        while self.weight > PAPER_BYTES
            && let Some(oldest) = self.writings.pop_front()
        {
            self.weight -= oldest.weight();
        }
    }

    /// What is there to see at a cycle.
    pub fn until(&self, cycle: u64) -> impl DoubleEndedIterator<Item = &Writing> {
        self.writings.range(..self.count_until(cycle))
    }

    fn count_until(&self, cycle: u64) -> usize {
        self.writings.partition_point(|writing| writing.cycle <= cycle)
    }

    fn truncate(&mut self, cycle: u64) {
        self.weight -= self.writings.drain(self.count_until(cycle)..).map(|writing| writing.weight()).sum::<usize>();
    }
}

impl From<Vec<Writing>> for Paper {
    fn from(writings: Vec<Writing>) -> Paper {
        Paper { weight: writings.iter().map(Writing::weight).sum(), writings: writings.into() }
    }
}

impl From<Paper> for Vec<Writing> {
    fn from(paper: Paper) -> Vec<Writing> {
        paper.writings.into()
    }
}

/// Each list is in order of cycle.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub journal: Vec<(u64, Input)>,
    pub paper: Paper,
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
pub(crate) fn is_edit(input: &Input) -> bool {
    matches!(input, Input::Word(..) | Input::DiskWord(..) | Input::Register(..) | Input::Microwords(..))
}

impl Record {
    /// The processor is on this stack at this cycle, which is a switch if it was last seen on another.
    pub fn note_stack(&mut self, cycle: u64, stack: u16) {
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
        self.paper.truncate(cycle);
        self.requests.truncate(self.requests.partition_point(|&(at, _)| at < cycle));
        self.switches.truncate(self.switches.partition_point(|&(at, _)| at <= cycle));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paper_keeps_16_mib_and_then_loses_its_oldest_writing() {
        let writing = |cycle, weight: usize| Writing {
            cycle,
            speaker: Speaker::Program,
            bytes: vec![b'x'; weight - size_of::<Writing>()],
        };
        let oldest = |paper: &Paper| paper.until(u64::MAX).next().unwrap().cycle;
        let mut paper = Paper::from(vec![writing(1, 1 << 20)]);
        (2..=16).for_each(|cycle| paper.write(writing(cycle, 1 << 20)));
        assert_eq!(oldest(&paper), 1);

        // A future that is forgotten gives its room back.
        paper.truncate(15);
        paper.write(writing(16, 1 << 20));
        assert_eq!(oldest(&paper), 1);
        paper.truncate(15);
        paper.write(writing(16, (1 << 20) + 1));
        assert_eq!(oldest(&paper), 2);
    }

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
