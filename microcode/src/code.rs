//! The form of object code: address couples, three syllables to a word.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::layout::{LEVEL, OFFSET, PIR, PSR};
use crate::word::{Field, Tag, Word};

/// Syllables in a word of code.
pub const SYLLABLES_PER_WORD: usize = 3;

/// An address couple `[ll,d]`: the cell `d` words above the frame that display register `ll` points at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Couple(u16);

impl Couple {
    /// The deepest lexical level.
    pub const MAX_LEVEL: u8 = LEVEL.mask() as u8;
    /// The furthest cell from a frame's MSCW.
    pub const MAX_OFFSET: u16 = OFFSET.mask() as u16;
    /// A frame's first parameter or local, above its MSCW and RCW.
    pub const FIRST_CELL: u16 = 2;

    /// `None` if either part is too large for its field.
    pub const fn new(level: u8, offset: u16) -> Option<Couple> {
        if level <= Couple::MAX_LEVEL && offset <= Couple::MAX_OFFSET {
            Some(Couple((level as u16) << LEVEL.shift() | offset))
        } else {
            None
        }
    }

    pub(crate) const fn known(level: u8, offset: u16) -> Couple {
        Couple::new(level, offset).expect("the couple fits a syllable")
    }

    /// Every syllable is a couple.
    pub const fn from_syllable(syllable: u16) -> Couple {
        Couple(syllable)
    }

    /// The couple as it stands in code.
    pub const fn syllable(self) -> u16 {
        self.0
    }

    /// The lexical level, `ll`.
    pub const fn level(self) -> u8 {
        LEVEL.of(self.0 as u64) as u8
    }

    /// The distance from the frame's MSCW, `d`.
    pub const fn offset(self) -> u16 {
        OFFSET.of(self.0 as u64) as u16
    }
}

impl fmt::Display for Couple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("[{},{}]", self.level(), self.offset()))
    }
}

impl fmt::Debug for Couple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A place in a code segment, counted in syllables and shown as `word:syllable`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position(pub u16);

impl Position {
    /// The most syllables in a segment. The position after the last must still fit PIR.
    pub const LIMIT: usize = PIR.mask() as usize * SYLLABLES_PER_WORD;

    /// The position in a PCW, an RCW or register P.
    pub const fn of(word: Word) -> Position {
        Position((word.get(PIR) * SYLLABLES_PER_WORD as u64 + word.get(PSR)) as u16)
    }

    /// The position that a branch's operand names.
    pub const fn from_syllable(syllable: u16) -> Position {
        Position::of(Word::ZERO.with(crate::layout::POSITION, syllable as u64))
    }

    /// As a branch's operand, and as the `POSITION` field of a PCW: PSR above PIR.
    pub const fn syllable(self) -> u16 {
        let per_word = SYLLABLES_PER_WORD as u16;
        (self.0 % per_word) << PIR.width() | (self.0 / per_word)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = usize::from(self.0);
        f.pad(&format!("{}:{}", index / SYLLABLES_PER_WORD, index % SYLLABLES_PER_WORD))
    }
}

const fn syllable_field(index: usize) -> Field {
    Field::new(47 - 16 * index as u8, 16)
}

/// The three syllables of a word, first to last. A 48-bit inline operand is laid out in this order too.
pub fn syllables(word: Word) -> [u16; SYLLABLES_PER_WORD] {
    std::array::from_fn(|index| word.get(syllable_field(index)) as u16)
}

/// Packs syllables into words of code, with zeros after the last.
pub fn pack(syllables: &[u16]) -> impl Iterator<Item = Word> {
    syllables.chunks(SYLLABLES_PER_WORD).map(|chunk| {
        let put = |word: Word, (index, &syllable)| word.with(syllable_field(index), u64::from(syllable));
        chunk.iter().enumerate().fold(Word::new(Tag::Control, 0), put)
    })
}
