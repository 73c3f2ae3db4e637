//! The value of a number as written. Conversion is exact: a decimal becomes the nearest word, with ties away from zero.

use b6700_microcode::layout::EXPONENT;
use b6700_microcode::number::{MAX_INTEGER, compose};
use b6700_microcode::word::Word;
use num_bigint::BigUint;

/// A tie between two words has fewer significant digits than this, so later digits cannot change the rounding.
const DECISIVE_DIGITS: usize = 250;
/// Every word but zero lies between the inverse of ten to this power and ten to this power.
const DECIMAL_RANGE: i64 = 70;

/// Why a number has no word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    TooLarge,
    TooSmall,
}

/// An unsigned integer.
pub fn integer(digits: &str) -> Result<Word, Unfit> {
    digits.parse().ok().and_then(|value| compose(false, value, 0)).ok_or(Unfit::TooLarge)
}

/// `whole.fraction` times ten to the power `exponent`. A whole number that fits comes in integer form.
pub fn real(whole: &str, fraction: &str, exponent: i64) -> Result<Word, Unfit> {
    let all = format!("{whole}{fraction}");
    let significant = all.trim_start_matches('0');
    if significant.is_empty() {
        return Ok(Word::ZERO);
    }
    let magnitude = exponent.saturating_add(significant.len() as i64 - fraction.len() as i64);
    if !(-DECIMAL_RANGE..=DECIMAL_RANGE).contains(&magnitude) {
        return Err(if magnitude > 0 { Unfit::TooLarge } else { Unfit::TooSmall });
    }
    let digits = &significant[..significant.len().min(DECISIVE_DIGITS)];
    let scale = magnitude - digits.len() as i64;
    let ten_to = |power: i64| BigUint::from(10u8).pow(power.max(0) as u32);
    let digits = digits.bytes().fold(BigUint::ZERO, |value, digit| value * 10u8 + (digit - b'0'));
    nearest(&(digits * ten_to(scale)), &ten_to(-scale))
}

/// The word nearest to a fraction: the one with the least power of eight whose mantissa fits.
fn nearest(numerator: &BigUint, denominator: &BigUint) -> Result<Word, Unfit> {
    let fitting = |mantissa: BigUint| u64::try_from(mantissa).ok().filter(|&mantissa| mantissa <= MAX_INTEGER);
    let rounded = |exponent: i64| {
        let (above, below) = (numerator << (3 * -exponent.min(0)), denominator << (3 * exponent.max(0)));
        fitting((above * 2u8 + &below) / (below * 2u8))
    };
    let limit = EXPONENT.mask() as i64;
    let whole = numerator % denominator == BigUint::ZERO;
    // The lengths in bits give the exponent to within two, so the search is short.
    let estimate = (numerator.bits() as i64 - denominator.bits() as i64 - i64::from(MAX_INTEGER.count_ones())) / 3 - 1;
    let least = estimate.max(if whole { 0 } else { -limit });
    match (least..=limit).find_map(|exponent| Some((rounded(exponent)?, exponent))) {
        None => Err(Unfit::TooLarge),
        Some((0, _)) => Err(Unfit::TooSmall),
        Some((mantissa, exponent)) => compose(false, mantissa, exponent as i32).ok_or(Unfit::TooLarge),
    }
}
