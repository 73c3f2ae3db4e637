//! A translated unit: its segments, and all that a loader or a debugger needs beside them.

use b6700_microcode::code;
use b6700_microcode::layout::{CONTROL, LL};
use b6700_microcode::operator::Inline;
use b6700_microcode::word::{Tag, Word};
use b6700_source::Source;
use serde::{Deserialize, Serialize};

use crate::exports::Export;
use crate::imports::Import;
use crate::tables::{Routine, RoutineId, Row};

/// The level of the MCP's outer block.
pub(crate) const SYSTEM_LEVEL: u8 = 1;
/// The level of a program's outer block.
pub(crate) const PROGRAM_LEVEL: u8 = 2;

/// The MCP or a program, ready to load. One comes from [`Builder::finish`](crate::Builder::finish) or
/// [`Object::from_bytes`], and either way its tables agree with its code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Object {
    pub(crate) segments: Vec<Segment>,
    pub(crate) routines: Vec<Routine>,
    /// In order of couple.
    pub(crate) imports: Vec<Import>,
    pub(crate) exports: Vec<Export>,
    pub(crate) sources: Vec<Source>,
}

impl Object {
    /// The name of the outer block.
    pub fn name(&self) -> &str {
        &self.routine(RoutineId::OUTER).name
    }

    /// The level of the outer block: 1 for the MCP, 2 for a program.
    pub fn level(&self) -> u8 {
        self.routine(RoutineId::OUTER).level
    }

    /// The segments, to be loaded into consecutive slots of the segment table.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The PCW of the outer block, which starts segment 0. A loader adds the slot of that segment. The MCP's asks for
    /// control state.
    pub fn entry(&self) -> Word {
        Word::new(Tag::Program, 0).with(LL, self.level().into()).with(CONTROL, (self.level() == SYSTEM_LEVEL).into())
    }

    /// The declarations that the MCP offers to programs.
    pub fn exports(&self) -> &[Export] {
        &self.exports
    }

    /// The operators and level-1 cells that the code uses, in order of couple.
    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    /// The texts that it was translated from, the main one first.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub(crate) fn code(&self, segment: u16) -> Option<&Code> {
        self.segments.get(usize::from(segment))?.code()
    }
}

/// What one slot of the segment table describes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Segment {
    /// Instructions for the boss machine.
    Code(Code),
    /// Strings, each a length word and then its characters.
    Pool(Vec<Word>),
}

impl Segment {
    /// The words as they stand in memory, with their tags.
    pub fn words(&self) -> Vec<Word> {
        match self {
            Segment::Code(code) => code::pack(&code.syllables).collect(),
            Segment::Pool(words) => words.clone(),
        }
    }

    /// The instructions, unless this is a pool.
    pub fn code(&self) -> Option<&Code> {
        match self {
            Segment::Code(code) => Some(code),
            Segment::Pool(_) => None,
        }
    }
}

/// The instructions of one segment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code {
    pub(crate) syllables: Vec<u16>,
    /// One for each operator and operand. The syllables alone do not say where instructions start, since that depends
    /// on what a couple names when it runs.
    pub(crate) roles: Vec<Role>,
    pub(crate) rows: Vec<Row>,
}

impl Code {
    /// Every syllable, in order.
    pub fn syllables(&self) -> &[u16] {
        &self.syllables
    }

    /// Each role, with the index of its first syllable.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (usize, Role)> {
        self.roles.iter().scan(0, |next, &role| Some((std::mem::replace(next, *next + role.syllables()), role)))
    }
}

/// What a syllable, or a run of them, is to its instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Operator,
    Operand(Inline),
}

impl Role {
    pub fn syllables(self) -> usize {
        match self {
            Role::Operator => 1,
            Role::Operand(kind) => kind.syllables(),
        }
    }

    pub fn is_couple(self) -> bool {
        matches!(self, Role::Operator | Role::Operand(Inline::Couple))
    }
}

/// A text operand names a word of its pool in one syllable.
pub(crate) const MAX_POOL_WORDS: usize = u16::MAX as usize;
/// The longest string fills a pool, with its length word.
pub(crate) const MAX_TEXT_BYTES: usize = (MAX_POOL_WORDS - 1) * Word::CHARACTERS;
