//! The kinds of word, their fields, and how they are told apart.

use b6700_microcode::cells::SEGMENT_TABLE;
use b6700_microcode::layout::{self, INDEXED, IS_OBJECT, LABEL, LENGTH, MICROCODED, STUFFED};
use b6700_microcode::microword::Register;
use b6700_microcode::nest::is_counter;
use b6700_microcode::word::{Field, Tag, Word};
use serde::Serialize;

use super::Inspector;

/// The kinds of word. Those with tag 3 are told apart by where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize)]
#[strum(serialize_all = "UPPERCASE")]
pub enum WordKind {
    /// A number or a Boolean.
    #[strum(to_string = "operand")]
    Operand,
    /// An indirect reference word.
    Irw,
    /// A stuffed one.
    Sirw,
    /// A mark stack control word.
    Mscw,
    /// A return control word.
    Rcw,
    /// The top of stack control word, at the base of a stack that is not running.
    Toscw,
    /// A segment descriptor.
    #[strum(to_string = "segment")]
    Segment,
    /// Three syllables, or any other word with tag 3.
    #[strum(to_string = "code")]
    Code,
    /// A data or string descriptor.
    #[strum(to_string = "descriptor")]
    Descriptor,
    /// A program control word.
    Pcw,
    /// A microcode entry word.
    #[strum(to_string = "microcode")]
    Microcode,
    /// A step index word.
    Siw,
    /// Half of a double-precision number.
    #[strum(to_string = "double")]
    Double,
    /// A word with tag 6.
    #[strum(to_string = "software")]
    Software,
}

impl WordKind {
    /// The fields of such a word from the top down, with the names that microcode knows them by.
    pub(crate) fn fields(self, word: Word) -> Vec<(&'static str, Field)> {
        macro_rules! named {
            ($($field:ident),*) => { vec![("TAG", Word::TAG), $((stringify!($field), layout::$field)),*] };
        }
        match self {
            WordKind::Operand | WordKind::Double => named![SIGN, EXPONENT_SIGN, EXPONENT, MANTISSA],
            WordKind::Irw => named![STUFFED, LEVEL, OFFSET],
            WordKind::Sirw => named![STUFFED, STACK, DISPLACEMENT, ROUNDS, OFFSET],
            WordKind::Mscw => named![WANTS_DOUBLE, ENTERED, STACK, DISPLACEMENT, WANTS_VALUE, LL, DF],
            WordKind::Rcw => named![OWNS, PSR, PIR, CONTROL, LL, SEGMENT],
            WordKind::Toscw => named![DISPLACEMENT, CONTROL, LL, DF],
            WordKind::Segment => named![PRESENT, COPY, LENGTH, ADDRESS],
            WordKind::Descriptor if word.has(INDEXED) => {
                named![PRESENT, COPY, INDEXED, READ_ONLY, SIZE, INDEX, ADDRESS]
            }
            WordKind::Descriptor => named![PRESENT, COPY, INDEXED, PAGED, READ_ONLY, SIZE, LENGTH, ADDRESS],
            WordKind::Pcw if word.has(LABEL) => named![LABEL, LAST_CELL, PSR, PIR, CONTROL, LL, SEGMENT],
            WordKind::Pcw => named![LABEL, STACK_OPERANDS, INLINE_OPERANDS, PSR, PIR, CONTROL, LL, SEGMENT],
            WordKind::Microcode => named![MICROCODED, PROGRAM_ENTRY, SYSTEM_ENTRY],
            WordKind::Siw => named![INCREMENT, FINAL, CURRENT],
            WordKind::Software if word.has(IS_OBJECT) => named![IS_OBJECT, RECORD],
            WordKind::Code | WordKind::Software => vec![("TAG", Word::TAG), ("VALUE", Word::VALUE)],
        }
    }
}

impl Inspector<'_> {
    /// The kind of a word, given its address if it is in memory, and its offset if it is in a frame.
    pub(super) fn word_kind(&self, word: Word, address: Option<u32>, offset: Option<u32>) -> WordKind {
        let is_base = |address| self.stacks().any(|stack| stack.base == address);
        let segments = self.address_in(Register::Segments);
        let table = self.word(self.address_in(Register::D0) + u32::from(SEGMENT_TABLE.offset())).unwrap_or_default();
        let is_segment = |address| (segments..segments + table.get(LENGTH) as u32).contains(&address);
        match word.tag() {
            Tag::Operand => WordKind::Operand,
            Tag::Reference if word.has(STUFFED) => WordKind::Sirw,
            Tag::Reference => WordKind::Irw,
            Tag::Double => WordKind::Double,
            Tag::Control => match offset {
                Some(1) => WordKind::Rcw,
                Some(_) if is_counter(word) => WordKind::Rcw,
                Some(_) => WordKind::Mscw,
                None if address.is_some_and(is_segment) => WordKind::Segment,
                None if address.is_some_and(is_base) => WordKind::Toscw,
                None => WordKind::Code,
            },
            Tag::StepIndex => WordKind::Siw,
            Tag::Descriptor => WordKind::Descriptor,
            Tag::Software => WordKind::Software,
            Tag::Program if word.has(MICROCODED) && !word.has(LABEL) => WordKind::Microcode,
            Tag::Program => WordKind::Pcw,
        }
    }
}
