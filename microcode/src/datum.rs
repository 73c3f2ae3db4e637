//! Values whose type only the running program can tell, as Scheme's are.
//!
//! A number is an operand, with [`INEXACT`] set if it is a real. Any other value is an object reference whose low bits
//! have its [`DatumType`]. An *atom* has no record on the heap: its [`ATOM_CODE`] is all that there is to it.

use crate::layout::{ATOM_CODE, DATUM_TYPE, INEXACT, IS_OBJECT, MANTISSA};
use crate::number::{compose, normalise};
use crate::word::{Tag, Word};

/// What a value is, if it is no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
pub enum DatumType {
    /// An atom whose code is a [`Special`].
    #[strum(serialize = "special_type")]
    Special = 0,
    /// An atom whose code is its place in the program's table of names.
    #[strum(serialize = "symbol_type")]
    Symbol = 1,
    /// An atom whose code is Unicode's.
    #[strum(serialize = "character_type")]
    Character = 2,
    /// A record of two values.
    #[strum(serialize = "pair_type")]
    Pair = 3,
    /// A record of any number of values.
    #[strum(serialize = "vector_type")]
    Vector = 4,
    /// A record with a character in each word.
    #[strum(serialize = "string_type")]
    String = 5,
    /// A record of a static link and a PCW, and perhaps of copies of variables.
    #[strum(serialize = "procedure_type")]
    Procedure = 6,
}

/// The values that are the only ones of their kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[allow(missing_docs)]
pub enum Special {
    #[strum(serialize = "false_code")]
    False = 0,
    #[strum(serialize = "true_code")]
    True = 1,
    #[strum(serialize = "empty_list_code")]
    EmptyList = 2,
    #[strum(serialize = "unspecified_code")]
    Unspecified = 3,
    #[strum(serialize = "end_of_file_code")]
    EndOfFile = 4,
    #[strum(serialize = "input_port_code")]
    InputPort = 5,
    #[strum(serialize = "output_port_code")]
    OutputPort = 6,
    #[strum(serialize = "error_port_code")]
    ErrorPort = 7,
}

/// Why an operator refuses a value. If it wants a value of another [`DatumType`], it gives that type's number instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Misuse {
    /// Arithmetic was given something else.
    NotANumber = 8,
    /// An index, a length or an operand of integer division is a real, or no number.
    NotAnInteger = 9,
    /// An index, a length or a code is negative or too large.
    OutOfRange = 10,
    /// A procedure was called with too few or too many arguments.
    WrongArgumentCount = 11,
    /// A variable was read before its definition had been evaluated.
    Unassigned = 12,
    /// The arguments to be spread are not a list, or are too many.
    CannotSpread = 13,
}

/// The atom with this type and code.
pub fn atom(kind: DatumType, code: u32) -> Word {
    Word::new(Tag::Software, 0).with(IS_OBJECT, 1).with(DATUM_TYPE, kind as u64).with(ATOM_CODE, code.into())
}

/// The real that is nearest to `value`, or `None` if that is too large. Its mantissa has all thirteen digits, so equal
/// reals are the same word. What is too small for that is zero.
pub fn real(value: f64) -> Option<Word> {
    let (mantissa, exponent) = normalise(value)?;
    let has_all_digits = mantissa > MANTISSA.mask() >> 3;
    let word = if has_all_digits { compose(value < 0.0, mantissa, exponent)? } else { Word::ZERO };
    Some(word.with(INEXACT, 1))
}
