//! Numbers as exact fractions, and the rules for rounding one to a word.

use b6700_microcode::layout::{EXPONENT, EXPONENT_SIGN, HIGH_EXPONENT, MANTISSA, SIGN};
use b6700_microcode::word::{Tag, Word};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::state::{Cause, Outcome, State, require, word};

/// A fraction that is never reduced, since the common factors of huge powers of eight are slow to find.
#[derive(Clone, Debug)]
pub struct Exact {
    above: BigInt,
    /// Positive.
    below: BigInt,
}

impl Exact {
    pub fn of(integer: impl Into<BigInt>) -> Exact {
        Exact { above: integer.into(), below: 1.into() }
    }

    /// This times 8 to the `power`.
    pub fn scaled(&self, power: i64) -> Exact {
        Exact { above: &self.above << (3 * power.max(0)), below: &self.below << (3 * (-power).max(0)) }
    }

    pub fn plus(&self, other: &Exact) -> Exact {
        Exact { above: &self.above * &other.below + &other.above * &self.below, below: &self.below * &other.below }
    }

    pub fn minus(&self, other: &Exact) -> Exact {
        self.plus(&other.times(&Exact::of(-1)))
    }

    pub fn times(&self, other: &Exact) -> Exact {
        Exact { above: &self.above * &other.above, below: &self.below * &other.below }
    }

    pub fn over(&self, other: &Exact) -> Outcome<Exact> {
        require(!other.above.is_zero(), Cause::DivideByZero)?;
        Ok(self.times(&Exact { above: &other.below * other.above.signum(), below: other.above.abs() }))
    }

    pub fn sign(&self) -> std::cmp::Ordering {
        self.above.cmp(&BigInt::ZERO)
    }

    /// Toward zero.
    pub fn cut(&self) -> BigInt {
        &self.above / &self.below
    }

    /// With ties away from zero.
    pub fn nearest(&self) -> BigInt {
        (2 * &self.above + self.above.signum() * &self.below) / (2 * &self.below)
    }

    /// The floor of this plus a half.
    pub fn rounded(&self) -> BigInt {
        let raised = self.plus(&Exact { above: 1.into(), below: 2.into() });
        let cut = raised.cut();
        if raised.minus(&Exact::of(cut.clone())).sign().is_lt() { cut - 1 } else { cut }
    }

    /// The normalised operand that `round` makes of this.
    pub fn to_words(&self, precision: Precision, round: fn(&Exact) -> BigInt) -> Outcome<Vec<Word>> {
        if self.above.is_zero() {
            return precision.words(&BigInt::ZERO, 0);
        }
        let too_long = |mantissa: &BigInt| mantissa.bits() > 3 * precision.digits() as u64;
        let estimate = (self.above.bits() as i64 - self.below.bits() as i64) / 3 - precision.digits() - 2;
        let mut power = (estimate..).find(|power| !too_long(&self.scaled(-power).cut())).unwrap();
        power += i64::from(too_long(&round(&self.scaled(-power))));
        precision.words(&round(&self.scaled(-power)), power + precision.digits() - 13)
    }

    /// As `to_words`, for the microcode of doubles, which gives zero for what is too small.
    pub fn to_words_or_zero(&self, precision: Precision, round: fn(&Exact) -> BigInt) -> Outcome<Vec<Word>> {
        match self.to_words(precision, round) {
            Err(Cause::ExponentUnderflow) => precision.words(&BigInt::ZERO, 0),
            other => other,
        }
    }

    /// The rounded result of an operator whose operands have this precision.
    pub fn to_result(&self, precision: Precision) -> Outcome<Vec<Word>> {
        match precision {
            Precision::Single => self.to_words(precision, Exact::nearest),
            Precision::Double => self.to_words_or_zero(precision, Exact::nearest),
        }
    }

    /// As `to_words` for a single, but a value too small to be normalised is still exact.
    pub fn to_single_gradually(&self) -> Outcome<Vec<Word>> {
        match self.to_words(Precision::Single, Exact::nearest) {
            Err(Cause::ExponentUnderflow) => Precision::Single.words(&self.scaled(63).cut(), -63),
            other => other,
        }
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Exact) -> bool {
        self.minus(other).sign().is_eq()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    fn digits(self) -> i64 {
        if self == Precision::Single { 13 } else { 26 }
    }

    fn words(self, mantissa: &BigInt, exponent: i64) -> Outcome<Vec<Word>> {
        let limit = if self == Precision::Single { 63 } else { 32767 };
        require(exponent <= limit, Cause::ExponentOverflow)?;
        require(exponent >= -limit, Cause::ExponentUnderflow)?;
        let (digits, size) = (mantissa.magnitude().to_u128().unwrap(), exponent.unsigned_abs());
        let head = [(SIGN, mantissa.is_negative().into()), (EXPONENT_SIGN, (exponent < 0).into()), (EXPONENT, size)];
        Ok(match self {
            Precision::Single => vec![word(Tag::Operand, &head).with(MANTISSA, digits as u64)],
            Precision::Double => vec![
                word(Tag::Double, &head).with(MANTISSA, (digits >> 39) as u64),
                word(Tag::Double, &[(HIGH_EXPONENT, size >> 6), (MANTISSA, digits as u64)]),
            ],
        })
    }

    /// The operand in integer form.
    pub fn integer(self, value: &BigInt) -> Outcome<Vec<Word>> {
        require(value.bits() <= 3 * self.digits() as u64, Cause::IntegerOverflow)?;
        self.words(value, self.digits() - 13)
    }
}

pub struct Number {
    pub value: Exact,
    pub precision: Precision,
    /// A single with exponent zero.
    pub is_integer: bool,
}

impl Number {
    pub fn from_words(words: &[Word]) -> Outcome<Number> {
        let (first, second, precision) = match *words {
            [only] if only.tag() == Tag::Operand => (only, Word::ZERO, Precision::Single),
            [first, second] => (first, second, Precision::Double),
            _ => return Err(Cause::InvalidOperand),
        };
        let signed = |flag, magnitude: i128| if first.has(flag) { -magnitude } else { magnitude };
        let digits = signed(SIGN, i128::from(first.get(MANTISSA)) << 39 | i128::from(second.get(MANTISSA)));
        let exponent = signed(EXPONENT_SIGN, (second.get(HIGH_EXPONENT) << 6 | first.get(EXPONENT)).into()) as i64;
        let is_integer = precision == Precision::Single && exponent == 0;
        Ok(Number { value: Exact::of(digits).scaled(exponent - 13), precision, is_integer })
    }
}

/// A single, rounded as a subscript is.
pub fn integer(word: Word) -> Outcome<i64> {
    let value = Number::from_words(&[word])?.value.rounded();
    Precision::Single.integer(&value).map(|_| value.to_i64().unwrap())
}

/// The same, which must lie from 0 to `most`.
pub fn within(word: Word, most: i64, otherwise: Cause) -> Outcome<u64> {
    let value = integer(word)?;
    require((0..=most).contains(&value), otherwise).map(|()| value as u64)
}

/// An operand as a single.
pub fn narrowed(words: &[Word]) -> Outcome<Vec<Word>> {
    let number = Number::from_words(words)?;
    if words.len() == 1 { Ok(words.to_vec()) } else { number.value.to_words_or_zero(Precision::Single, Exact::nearest) }
}

impl State {
    pub fn pop_number(&mut self) -> Outcome<Number> {
        Number::from_words(&self.pop_item())
    }

    pub fn give(&mut self, words: Outcome<Vec<Word>>) -> Outcome {
        words.map(|words| self.push_item(&words))
    }

    pub fn give_value(&mut self, value: impl Into<i64>) -> Outcome {
        self.give(Precision::Single.integer(&value.into().into()))
    }
}
