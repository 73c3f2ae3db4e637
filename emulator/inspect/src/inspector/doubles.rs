//! Double-precision numbers. They have more digits than an `f64`, and far larger exponents.

use std::fmt;

use b6700_microcode::layout::{EXPONENT, EXPONENT_SIGN, HIGH_EXPONENT, MANTISSA, SIGN};
use b6700_microcode::word::{Tag, Word};

use super::{Inspector, WordLocation};

/// The mantissa times eight to the power of the exponent.
#[derive(Clone, Copy)]
struct Double {
    mantissa: f64,
    exponent: i32,
}

impl Double {
    fn of(first: Word, second: Word) -> Double {
        let exponent = (second.get(HIGH_EXPONENT) << EXPONENT.width() | first.get(EXPONENT)) as i32;
        let mantissa = first.get(MANTISSA) as f64 + second.get(MANTISSA) as f64 / (MANTISSA.mask() + 1) as f64;
        Double {
            mantissa: if first.has(SIGN) { -mantissa } else { mantissa },
            exponent: if first.has(EXPONENT_SIGN) { -exponent } else { exponent },
        }
    }

    fn to_f64(self) -> f64 {
        if self.mantissa == 0.0 {
            return self.mantissa;
        }
        // The whole power may be out of range although the product is not, so it is applied in two halves.
        let half = self.exponent / 2;
        self.mantissa * 8f64.powi(half) * 8f64.powi(self.exponent - half)
    }
}

impl fmt::Display for Double {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_f64();
        if value.is_normal() || self.mantissa == 0.0 {
            return write!(f, "{value:?}");
        }
        // The powers of eight are traded for powers of ten a few at a time, so that `digits` stays in range.
        let (mut digits, mut power) = (self.mantissa, 0);
        for _ in 0..self.exponent.unsigned_abs() {
            digits *= if self.exponent > 0 { 8.0 } else { 0.125 };
            if digits.abs() > 1e20 {
                (digits, power) = (digits / 1e20, power + 20);
            } else if digits.abs() < 1.0 {
                (digits, power) = (digits * 1e20, power - 20);
            }
        }
        // Each trade has rounded, which leaves twelve digits that can be trusted.
        let rounded = format!("{digits:.11e}");
        let (digits, shift) = rounded.split_once('e').ok_or(fmt::Error)?;
        let power = power + shift.parse::<i32>().map_err(|_| fmt::Error)?;
        write!(f, "{}e{power}", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Inspector<'_> {
    fn read_double(&self, location: WordLocation) -> Option<Double> {
        let half = |location| self.read(location).filter(|word| word.tag() == Tag::Double);
        Some(Double::of(half(location)?, half(location.plus(1)?)?))
    }

    /// The double whose first word is at `location`, as nearly as an `f64` can hold it. That may be infinity or zero, so
    /// show it by [`Inspector::double_text`].
    pub fn double(&self, location: WordLocation) -> Option<f64> {
        self.read_double(location).map(Double::to_f64)
    }

    /// The same double in decimal, however large or small it is.
    pub fn double_text(&self, location: WordLocation) -> Option<String> {
        self.read_double(location).map(|double| double.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(mantissa: f64, exponent: i32) -> String {
        Double { mantissa, exponent }.to_string()
    }

    #[test]
    fn a_double_within_the_range_of_an_f64_has_all_its_digits() {
        assert_eq!([shown(-3.0, 1), shown(0.0, 30_000)], ["-24.0", "0.0"]);
        assert_eq!(shown(8f64.powi(12), -345), format!("{:?}", 2f64.powi(-999)));
    }

    #[test]
    fn a_double_beyond_that_range_is_neither_infinity_nor_zero() {
        assert_eq!([shown(1.0, 400), shown(-1.0, -400)], ["1.72184794564e361", "-5.80771375622e-362"]);
        assert_eq!([shown(1.0, 32_767), shown(1.0, -32_767)], ["3.54489817628e29591", "2.82095549794e-29592"]);
    }
}
