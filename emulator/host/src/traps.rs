//! Where a debugger wants the machine to stop. None of this is machine state.
//!
//! Everything is checked on arrival, just after a microword has ended. So running on from a stop never hits the same
//! thing again, and what is hit does not depend on where earlier runs happened to stop.

use std::collections::BTreeSet;

use b6700_microcode::code::Position;
use b6700_microcode::layout::SEGMENT;
use b6700_microcode::microword::Slot;
use b6700_microcode::word::Word;

/// A syllable of object code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeAddress {
    /// The index into the segment table.
    pub segment: u16,
    /// The place in that segment.
    pub position: Position,
}

impl CodeAddress {
    /// Where a PCW, an RCW or register P points.
    pub fn of(word: Word) -> CodeAddress {
        CodeAddress { segment: word.get(SEGMENT) as u16, position: Position::of(word) }
    }
}

/// The things to stop at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Breakpoints {
    /// Stop before the dispatch of these operators, unless that dispatch will take an interrupt instead.
    pub code: BTreeSet<CodeAddress>,
    /// Stop before these microwords.
    pub microcode: BTreeSet<u16>,
    /// Stop after the cycle in which the processor or a device writes one of these words.
    pub words: BTreeSet<u32>,
    /// Stop after a microword changes one of these register fields.
    pub registers: Vec<Slot>,
}

impl Breakpoints {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.code.is_empty() && self.microcode.is_empty() && self.words.is_empty() && self.registers.is_empty()
    }
}

/// A breakpoint that has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    /// This operator is next.
    Code(CodeAddress),
    /// This microword is next.
    Microcode(u16),
    /// A watched word was written, perhaps with what it held already.
    Word {
        /// Which word.
        address: u32,
        /// What it held.
        old: Word,
        /// What it holds.
        new: Word,
    },
    /// A watched register field has changed.
    Register {
        /// Which field.
        slot: Slot,
        /// What it held.
        old: u64,
        /// What it holds.
        new: u64,
    },
}
