//! The value of a number as written. A decimal becomes the nearest word, with ties away from zero.

use std::sync::LazyLock;

use b6700_microcode::layout::{EXPONENT, EXPONENT_SIGN, HIGH_EXPONENT, MANTISSA};
use b6700_microcode::number::{MAX_INTEGER, compose};
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use num_bigint::BigUint;

/// A tie between two words has fewer significant digits than this, so later digits cannot change the rounding.
const DECISIVE_DIGITS: usize = 250;
/// Every word but zero lies between the inverse of ten to this power and ten to this power.
const DECIMAL_RANGE: i64 = 70;
/// The bits that are kept of a double's power of ten. An exact tie between two doubles has a power that needs fewer.
/// For the rest to matter, another literal would have to lie within 2^-220 of a last place from a tie.
const DECISIVE_BITS: u64 = 320;

/// All that a real can need.
static POWERS_OF_TEN: LazyLock<Vec<BigUint>> = LazyLock::new(|| {
    let powers = std::iter::successors(Some(BigUint::from(1u8)), |power| Some(power * 10u8));
    powers.take(DECISIVE_DIGITS + DECIMAL_RANGE as usize + 1).collect()
});

/// Why a number has no word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    TooLarge,
    TooSmall,
}

/// The parts of a decimal number, as a scanner has found them.
pub struct Numeral {
    pub whole: String,
    pub fraction: Option<String>,
    pub exponent: Option<i64>,
    /// Whether its exponent is marked as that of a double.
    pub is_double: bool,
}

impl Numeral {
    /// A number that is only an exponent part.
    pub fn power_of_ten(exponent: i64, is_double: bool) -> Numeral {
        Numeral { whole: "1".into(), fraction: None, exponent: Some(exponent), is_double }
    }

    /// The type that it is written as, whether or not its value fits that.
    pub fn kind(&self) -> ValueType {
        match (&self.fraction, self.exponent) {
            _ if self.is_double => ValueType::Double,
            (None, None) => ValueType::Integer,
            _ => ValueType::Real,
        }
    }

    /// The nearest single word. A whole number that fits comes in integer form.
    pub fn word(&self) -> Result<Word, Unfit> {
        real(&self.whole, self.fraction.as_deref().unwrap_or(""), self.exponent.unwrap_or(0))
    }

    pub fn decimal(&self) -> Decimal {
        Decimal::new(&self.whole, self.fraction.as_deref().unwrap_or(""), self.exponent.unwrap_or(0))
    }
}

/// `whole.fraction` times ten to the power `exponent`.
fn real(whole: &str, fraction: &str, exponent: i64) -> Result<Word, Unfit> {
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
    let ten_to = |power: i64| &POWERS_OF_TEN[power.max(0) as usize];
    let digits = digits.bytes().fold(BigUint::ZERO, |value, digit| value * 10u8 + (digit - b'0'));
    nearest(&(digits * ten_to(scale)), ten_to(-scale))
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
    /// With a scale up to this, any digits make a double.
    const SAFE_RANGE: u64 = 29_500;

    /// `whole.fraction` times ten to the power `exponent`.
    fn new(whole: &str, fraction: &str, exponent: i64) -> Decimal {
        let all = format!("{whole}{fraction}");
        let significant = all.trim_start_matches('0');
        let (kept, dropped) = significant.split_at(significant.len().min(Decimal::DIGITS));
        let scale = exponent.saturating_add(dropped.len() as i64 - fraction.len() as i64);
        Decimal { digits: kept.parse().unwrap_or(0), scale }
    }

    pub fn is_zero(self) -> bool {
        self.digits == 0
    }

    /// Whether [`Decimal::double`] has an answer. This is mostly far quicker.
    pub fn fits_double(self) -> bool {
        self.scale.unsigned_abs() <= Decimal::SAFE_RANGE || self.double().is_some()
    }

    /// The two words of the nearest double, as singles, or `None` if it is out of range.
    pub fn double(self) -> Option<[Word; 2]> {
        if self.digits == 0 {
            return Some([Word::ZERO; 2]);
        }
        let (power, eights) = rough_power_of_ten(Some(self.scale.unsigned_abs()).filter(|&it| it <= Decimal::RANGE)?);
        let digits = BigUint::from(self.digits);
        let (numerator, denominator) = if self.scale < 0 { (digits, power) } else { (digits * power, 1u8.into()) };
        let bits = MANTISSA.width();
        let estimate = (numerator.bits() as i64 - denominator.bits() as i64 - 2 * i64::from(bits)) / 3 - 1;
        let (mantissa, last_place) = (estimate..).find_map(|exponent| {
            let mantissa = u128::try_from(scaled(&numerator, &denominator, exponent)).ok()?;
            (mantissa >> (2 * bits) == 0).then_some((mantissa, exponent))
        })?;
        // The point stands between the two words.
        let exponent = last_place + self.scale.signum() * eights + i64::from(bits / 3);
        let (size, high) = (exponent.unsigned_abs(), exponent.unsigned_abs() >> EXPONENT.width());
        let first =
            Word::operand((mantissa >> bits) as u64).with(EXPONENT, size).with(EXPONENT_SIGN, (exponent < 0).into());
        (high <= HIGH_EXPONENT.mask())
            .then(|| [first, Word::ZERO.with(MANTISSA, mantissa as u64).with(HIGH_EXPONENT, high)])
    }
}

impl std::fmt::Display for Decimal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits = self.digits.to_string();
        match usize::try_from(-i128::from(self.scale)).ok().and_then(|places| digits.len().checked_sub(places)) {
            _ if self.scale == 0 => f.write_str(&digits),
            Some(point) => write!(f, "{:0>1}.{}", &digits[..point], &digits[point..]),
            None => write!(f, "{digits}e{}", self.scale),
        }
    }
}

/// Ten to the power `exponent`, as [`DECISIVE_BITS`] or so and a power of eight. In full it may have 100,000 bits.
fn rough_power_of_ten(exponent: u64) -> (BigUint, i64) {
    let places = u64::BITS - exponent.leading_zeros();
    (0..places).rev().fold((BigUint::from(1u8), 0), |(root, eights), place| {
        let power = &root * &root * if exponent >> place & 1 == 1 { 10u8 } else { 1 };
        let dropped = power.bits().saturating_sub(DECISIVE_BITS) / 3;
        (power >> (3 * dropped), 2 * eights + dropped as i64)
    })
}

/// A fraction over eight to the power `exponent`, rounded.
fn scaled(numerator: &BigUint, denominator: &BigUint, exponent: i64) -> BigUint {
    let (above, below) = (numerator << (3 * -exponent.min(0)), denominator << (3 * exponent.max(0)));
    (above * 2u8 + &below) / (below * 2u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rough_power_of_ten_is_short_by_less_than_a_part_in_two_to_the_300() {
        for exponent in (0..200).chain((200..=Decimal::RANGE).step_by(149)) {
            let (rough, eights) = rough_power_of_ten(exponent);
            let exact = BigUint::from(10u8).pow(exponent as u32);
            let shortfall = &exact - (rough << (3 * eights));
            assert!(shortfall << 300 < exact, "{exponent}");
        }
    }

    #[test]
    fn any_digits_make_a_double_within_the_safe_range() {
        let safe = Decimal::SAFE_RANGE as i64;
        assert!(Decimal { digits: u128::MAX, scale: safe }.double().is_some());
        assert!(Decimal { digits: 1, scale: -safe }.double().is_some());
    }
}
