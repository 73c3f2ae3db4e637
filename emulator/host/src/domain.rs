//! The few primitives in which the meaning of a microword is written.
//!
//! The stepping engine carries them out on integers. The fast engine carries them out on symbols, and so learns what
//! native code must do. Neither has a definition of a micro-operation of its own, so they cannot drift apart.

use b6700_microcode::microword::Alarm;

use crate::processor::ReturnStack;

/// An operation on two 64-bit values. A comparison gives 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Primitive {
    /// The sum, wrapping round.
    Plus,
    /// The difference, wrapping round.
    Minus,
    /// The bits set in both.
    And,
    /// The bits set in either.
    Or,
    /// The bits set in just one.
    Xor,
    /// Shifts left by the low six bits of the second.
    ShiftLeft,
    /// Shifts right by the low six bits of the second, filling with zeros.
    ShiftRight,
    /// The low half of the unsigned product.
    Times,
    /// The high half of the unsigned product.
    TimesHigh,
    /// The unsigned quotient. A divisor of zero counts as one.
    Quotient,
    /// The leading zero bits of the first.
    LeadingZeros,
    /// The number of ones in the first.
    Ones,
    /// Whether they are equal.
    Equal,
    /// Whether the first is less, as signed numbers.
    Less,
    /// Whether the first is less, as unsigned numbers.
    Below,
}

impl Primitive {
    /// The result for two integers.
    #[inline(always)]
    pub fn apply(self, left: u64, right: u64) -> u64 {
        match self {
            Primitive::Plus => left.wrapping_add(right),
            Primitive::Minus => left.wrapping_sub(right),
            Primitive::And => left & right,
            Primitive::Or => left | right,
            Primitive::Xor => left ^ right,
            Primitive::ShiftLeft => left.wrapping_shl(right as u32),
            Primitive::ShiftRight => left.wrapping_shr(right as u32),
            Primitive::Times => left.wrapping_mul(right),
            Primitive::TimesHigh => ((u128::from(left) * u128::from(right)) >> 64) as u64,
            Primitive::Quotient => left / right.max(1),
            Primitive::LeadingZeros => left.leading_zeros().into(),
            Primitive::Ones => left.count_ones().into(),
            Primitive::Equal => (left == right).into(),
            Primitive::Less => ((left as i64) < right as i64).into(),
            Primitive::Below => (left < right).into(),
        }
    }
}

/// A data path, over some kind of value.
pub trait Domain {
    /// What a register holds.
    type Value: Copy;

    /// The value that is this number.
    fn constant(&mut self, number: u64) -> Self::Value;
    /// The result of a primitive.
    fn compute(&mut self, primitive: Primitive, left: Self::Value, right: Self::Value) -> Self::Value;
    /// `then` if the condition is 1, and `otherwise` if it is 0.
    fn choose(&mut self, condition: Self::Value, then: Self::Value, otherwise: Self::Value) -> Self::Value;

    /// Whether a condition is 1, where what happens next depends on it.
    fn holds(&mut self, condition: Self::Value) -> bool;
    /// The number that a value is, where what happens next depends on it.
    fn known(&mut self, value: Self::Value) -> u64;
    /// That number, as a constant. For a field as narrow as a tag, learning its value once settles every later test of it.
    #[inline(always)]
    fn classified(&mut self, value: Self::Value) -> Self::Value {
        let number = self.known(value);
        self.constant(number)
    }
    /// Gives a condition back unchanged, with the hint that it is nearly always the same here, as a sign often is.
    fn steady(&mut self, condition: Self::Value) -> Self::Value;

    /// The register with this index.
    fn register(&mut self, index: u8) -> Self::Value;
    /// Replaces the register with this index.
    fn set_register(&mut self, index: u8, value: Self::Value);
    /// The micro-return stack.
    fn returns(&mut self) -> &mut ReturnStack;

    /// The word at an address.
    fn load(&mut self, address: Self::Value) -> Result<Self::Value, Alarm>;
    /// The same, for a word of code or one that a syllable names, which seldom changes.
    fn load_code(&mut self, address: Self::Value) -> Result<Self::Value, Alarm>;
    /// Writes the low 51 bits of a value to memory.
    fn store(&mut self, address: Self::Value, value: Self::Value) -> Result<(), Alarm>;
    /// Copies a packed microword from memory to the microstore.
    fn store_microword(&mut self, microaddress: Self::Value, address: Self::Value) -> Result<(), Alarm>;

    /// Reads a port.
    fn input(&mut self, port: Self::Value) -> Self::Value;
    /// Writes a port.
    fn output(&mut self, port: Self::Value, value: Self::Value);
    /// One bit for each unit that has an interrupt pending.
    fn pending(&mut self) -> Self::Value;
    /// Notes that a dispatch has ended, and has begun the operator with this syllable or else found an interrupt.
    fn dispatched(&mut self, syllable: Option<u16>);
}
