//! Where a debugger wants the machine to stop. None of this is machine state.
//!
//! Everything is checked on arrival, just after a microword has ended. So running on from a stop never hits the same
//! thing again, and what is hit does not depend on where earlier runs happened to stop.

use std::collections::BTreeSet;

use b6700_microcode::code::Position;
use b6700_microcode::layout::{FIRST_PROGRAM_SEGMENT, POSITION, SEGMENT};
use b6700_microcode::microword::Slot;
use b6700_microcode::word::Word;

/// A syllable of object code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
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
    /// Stop in the same way before every operator that is not in the MCP's segments.
    pub program_code: bool,
    /// Stop before these microwords. Like `code`, they stop whichever machine comes to them.
    pub microcode: BTreeSet<u16>,
    /// Stop after the cycle in which the processor or a device writes the word at one of these real addresses.
    pub words: BTreeSet<u32>,
    /// Stop after a microword changes one of these register fields.
    pub registers: Vec<Slot>,
}

impl Breakpoints {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        let Breakpoints { code, program_code, microcode, words, registers } = self;
        code.is_empty() && !program_code && microcode.is_empty() && words.is_empty() && registers.is_empty()
    }

    /// Whether to stop before the operator at an address.
    pub fn stop_at(&self, code: CodeAddress) -> bool {
        self.code.contains(&code) || (self.program_code && code.segment >= FIRST_PROGRAM_SEGMENT)
    }
}

/// A quick test that lets through every code and microcode breakpoint, and little else.
#[derive(Clone, Debug)]
pub(crate) struct BreakpointFilter {
    microcode: Box<[bool; BreakpointFilter::SIZE]>,
    code: Box<[bool; BreakpointFilter::SIZE]>,
    first_segment: u64,
}

impl BreakpointFilter {
    const SIZE: usize = 1 << 13;

    pub fn new(breakpoints: &Breakpoints) -> BreakpointFilter {
        let mut filter = BreakpointFilter {
            microcode: Box::new([false; BreakpointFilter::SIZE]),
            code: Box::new([false; BreakpointFilter::SIZE]),
            first_segment: if breakpoints.program_code { FIRST_PROGRAM_SEGMENT.into() } else { u64::MAX },
        };
        for &address in &breakpoints.microcode {
            filter.microcode[usize::from(address) % BreakpointFilter::SIZE] = true;
        }
        for CodeAddress { segment, position } in &breakpoints.code {
            filter.code[BreakpointFilter::bucket(POSITION.put((*segment).into(), position.syllable().into()))] = true;
        }
        filter
    }

    #[inline(always)]
    fn bucket(p: u64) -> usize {
        let place = p & POSITION.put(SEGMENT.mask(), u64::MAX);
        (place.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - BreakpointFilter::SIZE.ilog2())) as usize
    }

    #[inline(always)]
    pub fn may_stop(&self, microaddress: u16, p: u64) -> bool {
        self.microcode[usize::from(microaddress) % BreakpointFilter::SIZE]
            | self.code[BreakpointFilter::bucket(p)]
            | (SEGMENT.of(p) >= self.first_segment)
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
