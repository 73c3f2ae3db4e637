//! Numbers as words, for tools that must write a literal or show a value. The machine's own arithmetic is microcode.

use crate::layout::{EXPONENT, EXPONENT_SIGN, MANTISSA, SIGN};
use crate::word::Word;

/// The largest integer, 2^39 - 1.
pub const MAX_INTEGER: u64 = MANTISSA.mask();

/// The operand with this sign, mantissa and power of eight, or `None` if one does not fit its field.
pub fn compose(negative: bool, mantissa: u64, exponent: i32) -> Option<Word> {
    let magnitude = u64::from(exponent.unsigned_abs());
    (mantissa <= MAX_INTEGER && magnitude <= EXPONENT.mask()).then(|| {
        Word::operand(mantissa)
            .with(SIGN, negative.into())
            .with(EXPONENT_SIGN, (exponent < 0).into())
            .with(EXPONENT, magnitude)
    })
}

/// The operand in integer form, or `None` if it is too large.
pub fn from_integer(value: i64) -> Option<Word> {
    compose(value < 0, value.unsigned_abs(), 0)
}

/// The value of an operand in integer form.
pub fn to_integer(word: Word) -> Option<i64> {
    let magnitude = word.get(MANTISSA) as i64;
    (!word.has(EXPONENT)).then_some(if word.has(SIGN) { -magnitude } else { magnitude })
}

/// The value of an operand. Every one of them is exactly an `f64`.
pub fn to_f64(word: Word) -> f64 {
    let exponent = word.get(EXPONENT) as i32;
    let magnitude = word.get(MANTISSA) as f64 * 8f64.powi(if word.has(EXPONENT_SIGN) { -exponent } else { exponent });
    if word.has(SIGN) { -magnitude } else { magnitude }
}

/// The nearest operand, with ties away from zero, or `None` if the value is too large or would round to zero.
/// A whole number that fits comes in integer form.
pub fn from_f64(value: f64) -> Option<Word> {
    if value.fract() == 0.0 && value.abs() <= MAX_INTEGER as f64 {
        return from_integer(value as i64);
    }
    let (mantissa, exponent) = normalise(value).filter(|&(mantissa, _)| mantissa != 0)?;
    compose(value < 0.0, mantissa, exponent)
}

/// A value's magnitude as a rounded mantissa and the least exponent at which that fits, or `None` if it is too large.
pub(crate) fn normalise(value: f64) -> Option<(u64, i32)> {
    let limit = EXPONENT.mask() as i32;
    (-limit..=limit).find_map(|exponent| {
        let mantissa = (value.abs() / 8f64.powi(exponent)).round();
        (mantissa <= MAX_INTEGER as f64).then_some((mantissa as u64, exponent))
    })
}
