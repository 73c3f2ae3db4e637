//! The value of a number as written. Conversion is exact: a decimal becomes the nearest word, with ties away from zero.

use b6700_microcode::layout::{EXPONENT, EXPONENT_SIGN, HIGH_EXPONENT, MANTISSA};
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
    let rounded = |exponent: i64| fitting(scaled(numerator, denominator, exponent));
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

/// A number as written, to more digits than a double has: `digits` times ten to the `scale`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decimal {
    digits: u128,
    scale: i64,
}

impl Decimal {
    /// As many as always fit.
    const DIGITS: usize = u128::MAX.ilog10() as usize;
    /// Every double lies between the inverse of ten to this power and ten to this power.
    const RANGE: u64 = 30_000;

    /// `whole.fraction` times ten to the power `exponent`.
    pub fn new(whole: &str, fraction: &str, exponent: i64) -> Decimal {
        let all = format!("{whole}{fraction}");
        let significant = all.trim_start_matches('0');
        let (kept, dropped) = significant.split_at(significant.len().min(Decimal::DIGITS));
        let scale = exponent.saturating_add(dropped.len() as i64 - fraction.len() as i64);
        Decimal { digits: kept.parse().unwrap_or(0), scale }
    }

    /// The two words of the nearest double, as singles, or `None` if it is out of range.
    pub fn double(self) -> Option<[Word; 2]> {
        if self.digits == 0 {
            return Some([Word::ZERO; 2]);
        }
        let power =
            u32::try_from(self.scale.unsigned_abs()).ok().filter(|&power| u64::from(power) <= Decimal::RANGE)?;
        let (digits, power) = (BigUint::from(self.digits), BigUint::from(10u8).pow(power));
        let (numerator, denominator) = if self.scale < 0 { (digits, power) } else { (digits * power, 1u8.into()) };
        let bits = MANTISSA.width();
        let estimate = (numerator.bits() as i64 - denominator.bits() as i64 - 2 * i64::from(bits)) / 3 - 1;
        let (mantissa, last_place) = (estimate..).find_map(|exponent| {
            let mantissa = u128::try_from(scaled(&numerator, &denominator, exponent)).ok()?;
            (mantissa >> (2 * bits) == 0).then_some((mantissa, exponent))
        })?;
        // The point stands between the two words.
        let exponent = last_place + i64::from(bits / 3);
        let (size, high) = (exponent.unsigned_abs(), exponent.unsigned_abs() >> EXPONENT.width());
        let first =
            Word::operand((mantissa >> bits) as u64).with(EXPONENT, size).with(EXPONENT_SIGN, (exponent < 0).into());
        (high <= HIGH_EXPONENT.mask())
            .then(|| [first, Word::ZERO.with(MANTISSA, mantissa as u64).with(HIGH_EXPONENT, high)])
    }
}

/// A fraction over eight to the power `exponent`, rounded.
fn scaled(numerator: &BigUint, denominator: &BigUint, exponent: i64) -> BigUint {
    let (above, below) = (numerator << (3 * -exponent.min(0)), denominator << (3 * exponent.max(0)));
    (above * 2u8 + &below) / (below * 2u8)
}
