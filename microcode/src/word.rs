//! The tagged word, and fields of it. What the fields mean under each tag is in [`crate::layout`].

use std::fmt;

use serde::{Deserialize, Serialize};

/// A run of bits, written `[top:width]` as in the Burroughs manuals. Bit 0 is the least significant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "(u8, u8)")]
pub struct Field {
    top: u8,
    width: u8,
}

/// A stored file may hold any two numbers, and the shifts below rely on their making a field.
impl TryFrom<(u8, u8)> for Field {
    type Error = &'static str;

    fn try_from((top, width): (u8, u8)) -> Result<Field, &'static str> {
        Field::checked(top, width).ok_or("a field lies outside its register")
    }
}

impl Field {
    /// All 64 bits of a register.
    pub const WHOLE: Field = Field::new(63, 64);

    /// `width` bits running down from bit `top`.
    ///
    /// # Panics
    /// If they do not lie within 64 bits. Use [`Field::checked`] for numbers from outside.
    pub const fn new(top: u8, width: u8) -> Field {
        Field::checked(top, width).expect("a field lies within 64 bits")
    }

    /// As [`Field::new`], or `None` if the bits do not lie within a register.
    pub const fn checked(top: u8, width: u8) -> Option<Field> {
        if top < 64 && width >= 1 && width <= top + 1 { Some(Field { top, width }) } else { None }
    }

    /// The number of the highest bit.
    #[inline]
    pub const fn top(self) -> u8 {
        self.top
    }

    /// How many bits there are.
    #[inline]
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of the lowest bit.
    #[inline]
    pub const fn shift(self) -> u8 {
        self.top + 1 - self.width
    }

    /// The largest value that the field holds.
    #[inline]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// The field's value in `bits`.
    #[inline]
    pub const fn of(self, bits: u64) -> u64 {
        (bits >> self.shift()) & self.mask()
    }

    /// `bits` with the field replaced by the low bits of `value`.
    #[inline]
    pub const fn put(self, bits: u64, value: u64) -> u64 {
        bits & !(self.mask() << self.shift()) | (value & self.mask()) << self.shift()
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}:{}]", self.top, self.width)
    }
}

/// What kind of word this is. Ordinary stores never overwrite an odd tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Tag {
    /// A single-precision number or a Boolean.
    Operand,
    /// An indirect reference word, plain (IRW) or stuffed (SIRW).
    Reference,
    /// Half of a double-precision number.
    Double,
    /// Code, a segment descriptor, or one of the stack's control words: MSCW, RCW, TOSCW.
    Control,
    /// A step index word.
    StepIndex,
    /// A data or string descriptor.
    Descriptor,
    /// Left to software.
    Software,
    /// A program control word: a procedure, a label or a microcoded operator.
    Program,
}

/// Forty-eight bits under a three-bit tag.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct Word(u64);

impl Word {
    /// The operand zero.
    pub const ZERO: Word = Word(0);
    /// The tag.
    pub const TAG: Field = Field::new(50, 3);
    /// Everything under the tag.
    pub const VALUE: Field = Field::new(47, 48);
    /// Tag and value together: what memory keeps of a register.
    pub const STORED: Field = Field::new(50, 51);
    /// How many 8-bit characters a word holds.
    pub const CHARACTERS: usize = 6;

    /// The low 48 bits of `value` under `tag`.
    pub const fn new(tag: Tag, value: u64) -> Word {
        Word(Word::TAG.put(Word::VALUE.of(value), tag as u64))
    }

    /// The low 48 bits of `value` as an operand.
    pub const fn operand(value: u64) -> Word {
        Word::new(Tag::Operand, value)
    }

    /// The word whose tag and value are the low 51 bits of `bits`.
    #[inline]
    pub const fn from_bits(bits: u64) -> Word {
        Word(Word::STORED.of(bits))
    }

    /// Tag and value together.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The word's tag.
    pub fn tag(self) -> Tag {
        <Tag as strum::VariantArray>::VARIANTS[self.get(Word::TAG) as usize]
    }

    /// The value of one field.
    #[inline]
    pub const fn get(self, field: Field) -> u64 {
        field.of(self.0)
    }

    /// Whether any bit of the field is set.
    pub const fn has(self, field: Field) -> bool {
        self.get(field) != 0
    }

    /// This word with one field replaced.
    #[must_use]
    pub const fn with(self, field: Field, value: u64) -> Word {
        Word::from_bits(field.put(self.0, value))
    }

    /// Packs 8-bit characters six to a word, the first at the top, with zeros after the last.
    pub fn pack(characters: &[u8]) -> impl Iterator<Item = Word> {
        characters.chunks(Word::CHARACTERS).map(|chunk| {
            let mut bytes = [0; 8];
            bytes[2..2 + chunk.len()].copy_from_slice(chunk);
            Word::operand(u64::from_be_bytes(bytes))
        })
    }

    /// The six characters of this word, first to last.
    pub const fn characters(self) -> [u8; Word::CHARACTERS] {
        let [_, _, characters @ ..] = self.0.to_be_bytes();
        characters
    }
}

impl From<u64> for Word {
    fn from(bits: u64) -> Word {
        Word::from_bits(bits)
    }
}

impl From<Word> for u64 {
    fn from(word: Word) -> u64 {
        word.bits()
    }
}

/// The tag, then twelve hexadecimal digits, as in a Burroughs memory dump.
impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:012X}", self.get(Word::TAG), self.get(Word::VALUE))
    }
}
