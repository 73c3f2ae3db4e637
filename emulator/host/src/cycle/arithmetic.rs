//! The arithmetic unit: each of its functions, written in the primitives of a [`Domain`].
//!
//! No function branches on its inputs. Where there are two cases, it computes both and chooses, so that native code
//! needs only one path through it.

use b6700_microcode::microword::Alu;
use b6700_microcode::word::Word;

use super::DataPath;
use crate::decode::Decoded;
use crate::domain::Domain;
use crate::domain::Primitive::{self, *};

const DIGIT_BITS: u64 = 3;
const MANTISSA_DIGITS: u64 = 13;
const MANTISSA_BITS: u64 = DIGIT_BITS * MANTISSA_DIGITS;
/// The octal digits of a register. The first has only one bit.
const REGISTER_DIGITS: u64 = 64_u64.div_ceil(DIGIT_BITS);

impl<D: Domain> DataPath<'_, D> {
    /// The result of a microword's function.
    #[inline(always)]
    pub(super) fn arithmetic(&mut self, word: &Decoded) -> D::Value {
        let (left, right) = (self.read(word.left), self.read(word.right));
        match word.alu {
            Alu::Add => self.domain.compute(Plus, left, right),
            Alu::Or => self.domain.compute(Or, left, right),
            Alu::Subtract => self.domain.compute(Minus, left, right),
            alu => Self::shared_function(self.domain, alu, left, right),
        }
    }

    /// Out of line, so that the handlers share one copy. Only the three commonest functions are inlined in each.
    #[inline(never)]
    fn shared_function(domain: &mut D, alu: Alu, left: D::Value, right: D::Value) -> D::Value {
        Self::new(domain).function(alu, left, right)
    }

    #[inline(always)]
    fn function(&mut self, alu: Alu, left: D::Value, right: D::Value) -> D::Value {
        let zero = self.domain.constant(0);
        match alu {
            Alu::Idle | Alu::Pass => left,
            Alu::Add => self.domain.compute(Plus, left, right),
            Alu::Subtract => self.domain.compute(Minus, left, right),
            Alu::And => self.domain.compute(And, left, right),
            Alu::Or => self.domain.compute(Or, left, right),
            Alu::Xor => self.domain.compute(Xor, left, right),
            Alu::Without => {
                let kept = self.with(Xor, right, u64::MAX);
                self.domain.compute(And, left, kept)
            }
            Alu::Signed => {
                let (negative, negated) = (self.with(And, right, 1), self.domain.compute(Minus, zero, left));
                let negative = self.domain.steady(negative);
                self.domain.choose(negative, negated, left)
            }
            Alu::Left => self.shifted(ShiftLeft, left, right, 1),
            Alu::Right => self.shifted(ShiftRight, left, right, 1),
            Alu::Rotated => self.rotated(left, right),
            Alu::Scaled => {
                let (negative, magnitude) = (self.with(Less, right, 0), self.domain.compute(Minus, zero, right));
                let up = self.shifted(ShiftLeft, left, right, DIGIT_BITS);
                let down = self.shifted(ShiftRight, left, magnitude, DIGIT_BITS);
                self.domain.choose(negative, down, up)
            }
            Alu::Rounded => {
                let doubled = self.with(ShiftLeft, left, 1);
                let halves = self.shifted(ShiftRight, doubled, right, DIGIT_BITS);
                let raised = self.with(Plus, halves, 1);
                self.with(ShiftRight, raised, 1)
            }
            Alu::Min => {
                let is_less = self.domain.compute(Less, left, right);
                self.domain.choose(is_less, left, right)
            }
            Alu::Zeros => self.zeros(left),
            Alu::Surplus => self.surplus(left),
            Alu::Bits => {
                let (width, zeros) = (self.domain.constant(64), self.with(LeadingZeros, left, 0));
                self.domain.compute(Minus, width, zeros)
            }
            Alu::Ones => self.with(Ones, left, 0),
            Alu::Multiply => self.domain.compute(Times, left, right),
            Alu::High => self.high(left, right),
            Alu::Divide => {
                let (by_zero, quotient) = (self.with(Equal, right, 0), self.domain.compute(Quotient, left, right));
                self.domain.choose(by_zero, zero, quotient)
            }
            Alu::Remainder => self.remainder(left, right),
        }
    }

    #[inline(always)]
    fn zeros(&mut self, value: D::Value) -> D::Value {
        let zero_bits = self.with(LeadingZeros, value, 0);
        // The two bits that the register's first digit lacks count as zeros.
        let zero_bits = self.with(Plus, zero_bits, DIGIT_BITS * REGISTER_DIGITS - 64);
        let zero_digits = self.whole_digits(zero_bits);
        self.with(Minus, zero_digits, REGISTER_DIGITS - MANTISSA_DIGITS)
    }

    #[inline(always)]
    fn surplus(&mut self, value: D::Value) -> D::Value {
        // With the top bit of a mantissa set, a short value has no surplus, and not a negative one.
        let at_least_full = self.with(Or, value, 1 << (MANTISSA_BITS - 1));
        let zero_bits = self.with(LeadingZeros, at_least_full, 0);
        // A part of a digit counts as a whole one.
        let most = self.domain.constant(64 - MANTISSA_BITS + DIGIT_BITS - 1);
        let surplus_bits = self.domain.compute(Minus, most, zero_bits);
        self.whole_digits(surplus_bits)
    }

    /// The octal digits in fewer than 128 bits. For so small a number, to multiply by 43/128 is to divide by 3.
    #[inline(always)]
    fn whole_digits(&mut self, bits: D::Value) -> D::Value {
        let product = self.with(Times, bits, 43);
        self.with(ShiftRight, product, 7)
    }

    #[inline(always)]
    fn high(&mut self, left: D::Value, right: D::Value) -> D::Value {
        let (high, low) = (self.domain.compute(TimesHigh, left, right), self.domain.compute(Times, left, right));
        let (high, low) = (self.with(ShiftLeft, high, 64 - MANTISSA_BITS), self.with(ShiftRight, low, MANTISSA_BITS));
        let joined = self.domain.compute(Or, high, low);
        // The same result with one multiplication, which is all that native code does if it knows that it has a mantissa.
        let (is_mantissa, raised) =
            (self.with(Below, left, 1 << MANTISSA_BITS), self.with(ShiftLeft, left, 64 - MANTISSA_BITS));
        let direct = self.domain.compute(TimesHigh, raised, right);
        self.domain.choose(is_mantissa, direct, joined)
    }

    /// `value` shifted by `count` steps of `step` bits, or zero if that is 64 bits or more.
    #[inline(always)]
    fn shifted(&mut self, direction: Primitive, value: D::Value, count: D::Value, step: u64) -> D::Value {
        let (within, bits) = (self.with(Below, count, 64_u64.div_ceil(step)), self.with(Times, count, step));
        let (shifted, zero) = (self.domain.compute(direction, value, bits), self.domain.constant(0));
        self.domain.choose(within, shifted, zero)
    }

    #[inline(always)]
    fn remainder(&mut self, dividend: D::Value, divisor: D::Value) -> D::Value {
        let quotient = self.domain.compute(Quotient, dividend, divisor);
        let taken = self.domain.compute(Times, quotient, divisor);
        self.domain.compute(Minus, dividend, taken)
    }

    #[inline(always)]
    fn rotated(&mut self, value: D::Value, count: D::Value) -> D::Value {
        let bits = u64::from(Word::VALUE.width());
        // Adding a multiple of 48 makes a negative count positive, and leaves the rotation the same.
        let (negative, raised) = (self.with(Less, count, 0), self.with(Plus, count, bits << 58));
        let (count, width) = (self.domain.choose(negative, raised, count), self.domain.constant(bits));
        let count = self.remainder(count, width);
        let (value, back) = (self.field(value, Word::VALUE), self.domain.compute(Minus, width, count));
        let (up, down) = (self.domain.compute(ShiftLeft, value, count), self.domain.compute(ShiftRight, value, back));
        let both = self.domain.compute(Or, up, down);
        self.field(both, Word::VALUE)
    }
}
