//! What one microword does. This is the only definition, and both engines run it.
//!
//! A microword reads its inputs, uses the bus, and then writes its results. Only the bus can raise an alarm, and it
//! does so before anything has been written, so an alarm never needs an undo.

use b6700_microcode::code::SYLLABLES_PER_WORD;
use b6700_microcode::layout::{
    ADDRESS, CONTROL, FIRST_PROGRAM_SEGMENT, LENGTH, LEVEL, MICROCODED, OFFSET, PIR, POSITION, PROGRAM_ENTRY, PSR,
    SEGMENT, SYSTEM_ENTRY,
};
use b6700_microcode::microword::{Alarm, Alu, Bus, Register, Slot, Vector};
use b6700_microcode::word::{Field, Tag, Word};

use crate::decode::{Access, Comparison, Decoded, Destination, Jump, NOWHERE, Shape, Source, microaddress};
use crate::domain::Domain;
use crate::domain::Primitive::{self, *};
use crate::processor::Processor;

/// The tag and the two bits under it, which tell a microcode entry word from every other word.
const KIND: Field = Field::new(Word::TAG.top(), Word::TAG.top() + 1 - MICROCODED.top());
const ENTRY_WORD: u64 = Word::new(Tag::Program, 0).with(MICROCODED, 1).get(KIND);
const SYLLABLE_BITS: u64 = 16;
const MANTISSA_DIGITS: u64 = 13;
const MANTISSA_BITS: u64 = 3 * MANTISSA_DIGITS;

/// Carries out the last cycle of a microword, and gives the address of the next.
#[inline]
pub fn execute<D: Domain>(domain: &mut D, word: &Decoded) -> Result<u16, Alarm> {
    execute_shaped(domain, word, word.shape)
}

/// The same. Given a constant shape, it compiles to the code for just the units that the shape uses.
#[inline(always)]
pub(crate) fn execute_shaped<D: Domain>(domain: &mut D, word: &Decoded, shape: Shape) -> Result<u16, Alarm> {
    let mut path = DataPath { domain, selected: None, direct: shape.access == Access::Direct };
    if shape.traps {
        return Err(Alarm::UnknownOperator);
    }
    if shape.bus == Bus::Dispatch {
        return path.dispatch();
    }
    path.transfer(word, shape)?;
    // Two calls compile to a branch, which the real processor can predict. One call on a chosen jump would stall it.
    Ok(if path.test(word) { path.sequence(word, &word.then) } else { path.sequence(word, &word.otherwise) })
}

/// What a microword would put on the bus: its base, its offset and its data.
pub(crate) fn bus_operands<D: Domain>(domain: &mut D, word: &Decoded) -> [D::Value; 3] {
    let mut path = DataPath::apart(domain);
    path.select(word);
    [word.base, word.offset, word.data].map(|source| path.read(source))
}

struct DataPath<'a, D> {
    domain: &'a mut D,
    /// The display register that this microword has selected, if it uses one.
    selected: Option<u8>,
    /// Its transfers need no shifter.
    direct: bool,
}

impl<D: Domain> DataPath<'_, D> {
    /// The data path, for a part that is out of line and names no operand.
    #[inline(always)]
    fn apart(domain: &mut D) -> DataPath<'_, D> {
        DataPath { domain, selected: None, direct: false }
    }

    #[inline(always)]
    fn select(&mut self, word: &Decoded) {
        self.selected = Some(0);
        let level = self.read(word.select);
        let level = self.with(And, level, LEVEL.mask());
        self.selected = Some(self.domain.known(level) as u8);
    }

    #[inline(always)]
    fn transfer(&mut self, word: &Decoded, shape: Shape) -> Result<(), Alarm> {
        if shape.access == Access::Display {
            self.select(word);
        }

        let result = if shape.computes { Some(self.arithmetic(word)) } else { None };
        let first = if shape.moves > 0 { Some(self.read(word.from[0])) } else { None };
        let second = if shape.moves > 1 { Some(self.read(word.from[1])) } else { None };
        let delivered = self.bus(word, shape.bus)?;

        if shape.adjusts {
            let s = self.get(Register::S);
            let s = self.with(Plus, s, word.count as u64);
            self.set(Register::S, s);
            let full = self.get(Register::Full);
            let full = self.with(And, full, !u64::from(word.emptied));
            let full = self.with(Or, full, word.filled.into());
            self.set(Register::Full, full);
        }
        self.write(word.result, result);
        self.write(word.to[0], first);
        self.write(word.to[1], second);
        self.write(word.delivery, delivered);
        Ok(())
    }

    /// Uses the bus, and gives what it delivers.
    #[inline(always)]
    fn bus(&mut self, word: &Decoded, bus: Bus) -> Result<Option<D::Value>, Alarm> {
        match bus {
            Bus::Idle | Bus::Sleep | Bus::Dispatch => return Ok(None),
            Bus::Fetch => {
                let (syllable, advanced) = self.fetch()?;
                self.set(Register::P, advanced);
                return Ok(Some(syllable));
            }
            _ => {}
        }
        let (base, offset) = (self.read(word.base), self.read(word.offset));
        let address = self.domain.compute(Plus, base, offset);
        match bus {
            Bus::Read => return self.domain.load(address).map(Some),
            Bus::Input => return Ok(Some(self.domain.input(address))),
            Bus::Load => self.domain.store_microword(base, offset)?,
            Bus::Output => {
                let data = self.read(word.data);
                self.domain.output(address, data);
            }
            _ => {
                let data = self.read(word.data);
                self.domain.store(address, data)?;
            }
        }
        Ok(None)
    }

    /// The syllable that P points at, and what P becomes.
    #[inline(always)]
    fn fetch(&mut self) -> Result<(D::Value, D::Value), Alarm> {
        let (p, pbr) = (self.get(Register::P), self.get(Register::Pbr));
        let position = self.field(p, POSITION);
        let position = POSITION.put(0, self.domain.known(position));
        let (pir, psr) = (PIR.of(position), PSR.of(position));
        let last = SYLLABLES_PER_WORD as u64 - 1;

        let (index, length) = (self.domain.constant(pir), self.field(pbr, LENGTH));
        let inside = self.domain.compute(Below, index, length);
        if psr > last || !self.domain.holds(inside) {
            return Err(Alarm::InvalidAddress);
        }
        let base = self.field(pbr, ADDRESS);
        let address = self.with(Plus, base, pir);
        let code = self.domain.load_code(address)?;
        let syllable = self.with(ShiftRight, code, (last - psr) * SYLLABLE_BITS);
        let syllable = self.with(And, syllable, u16::MAX.into());

        let next = if psr == last { PIR.put(0, pir + 1) } else { position + PSR.put(0, 1) };
        let rest = self.with(And, p, POSITION.put(u64::MAX, 0));
        Ok((syllable, self.with(Or, rest, next)))
    }

    #[inline(always)]
    fn dispatch(&mut self) -> Result<u16, Alarm> {
        // START is set even if an alarm follows, so that the fault is reported at this operator and not the last.
        let p = self.get(Register::P);
        self.set(Register::Start, p);
        if self.interrupted() {
            self.domain.dispatched(None);
            return Ok(Vector::Interrupt as u16);
        }

        let (syllable, advanced) = self.fetch()?;
        let couple = self.domain.known(syllable);
        let frame = self.domain.register(LEVEL.of(couple) as u8);
        let frame = self.field(frame, ADDRESS);
        let address = self.with(Plus, frame, OFFSET.of(couple));
        let named = self.domain.load_code(address)?;
        self.set(Register::P, advanced);
        self.domain.dispatched(Some(couple as u16));

        let kind = self.field(named, KIND);
        if !self.is(Equal, kind, ENTRY_WORD) {
            self.set(Register::T, syllable);
            self.set(Register::U, named);
            return Ok(Vector::NotMicrocode as u16);
        }
        let segment = self.field(p, SEGMENT);
        let entry = if self.is(Below, segment, FIRST_PROGRAM_SEGMENT.into()) {
            self.field(named, SYSTEM_ENTRY)
        } else {
            self.field(named, PROGRAM_ENTRY)
        };
        Ok(microaddress(self.domain.known(entry)))
    }

    #[inline(always)]
    fn interrupted(&mut self) -> bool {
        let p = self.get(Register::P);
        let control = self.field(p, CONTROL);
        if self.domain.holds(control) {
            return false;
        }
        let (pending, s, losr) = (self.domain.pending(), self.get(Register::S), self.get(Register::Losr));
        let room = self.domain.compute(Less, s, losr);
        !(self.is(Equal, pending, 0) && self.domain.holds(room))
    }

    #[inline(always)]
    fn arithmetic(&mut self, word: &Decoded) -> D::Value {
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
        Self::apart(domain).function(alu, left, right)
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
                let up = self.shifted(ShiftLeft, left, right, 3);
                let down = self.shifted(ShiftRight, left, magnitude, 3);
                self.domain.choose(negative, down, up)
            }
            Alu::Rounded => {
                let doubled = self.with(ShiftLeft, left, 1);
                let halves = self.shifted(ShiftRight, doubled, right, 3);
                let raised = self.with(Plus, halves, 1);
                self.with(ShiftRight, raised, 1)
            }
            Alu::Min => {
                let is_less = self.domain.compute(Less, left, right);
                self.domain.choose(is_less, left, right)
            }
            Alu::Zeros => {
                // A register is 21 octal digits and one bit.
                let zeros = self.with(LeadingZeros, left, 0);
                let zeros = self.with(Plus, zeros, 2);
                let digits = self.third(zeros);
                self.with(Minus, digits, 22 - MANTISSA_DIGITS)
            }
            Alu::Surplus => {
                let at_least_full = self.with(Or, left, 1 << (MANTISSA_BITS - 1));
                let (zeros, most) =
                    (self.with(LeadingZeros, at_least_full, 0), self.domain.constant(66 - MANTISSA_BITS));
                let bits_rounded_up = self.domain.compute(Minus, most, zeros);
                self.third(bits_rounded_up)
            }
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

    /// A number below 128, divided by 3.
    #[inline(always)]
    fn third(&mut self, small: D::Value) -> D::Value {
        let product = self.with(Times, small, 43);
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

    #[inline(always)]
    fn test(&mut self, word: &Decoded) -> bool {
        let Some(comparison) = word.test else { return true };
        let (tested, against) = (self.cut(word.tested), self.cut(word.against));
        let tested = if word.tested.mask <= Word::TAG.mask() { self.domain.classified(tested) } else { tested };
        let condition = match comparison {
            Comparison::Equal => self.domain.compute(Equal, tested, against),
            Comparison::Less => self.domain.compute(Less, tested, against),
            Comparison::Greater => self.domain.compute(Less, against, tested),
        };
        self.domain.holds(condition)
    }

    #[inline(always)]
    fn sequence(&mut self, word: &Decoded, jump: &Jump) -> u16 {
        match *jump {
            Jump::To(address) => address,
            Jump::Done => Self::shared_done(self.domain),
            _ => Self::shared_jump(self.domain, word, jump, self.selected),
        }
    }

    #[inline(never)]
    fn shared_jump(domain: &mut D, word: &Decoded, jump: &Jump, selected: Option<u8>) -> u16 {
        match *jump {
            Jump::To(address) => address,
            Jump::Call(address) if domain.returns().push(word.following) => address,
            Jump::Call(_) => NOWHERE,
            Jump::Return => domain.returns().pop().unwrap_or(NOWHERE),
            Jump::Table(first) => {
                let index = DataPath { selected, ..Self::apart(domain) }.cut(word.tested);
                microaddress(domain.known(index).wrapping_add(first.into()))
            }
            Jump::Done => Self::shared_done(domain),
        }
    }

    #[inline(never)]
    fn shared_done(domain: &mut D) -> u16 {
        Self::apart(domain).done()
    }

    /// Ends an operator, and zeroes the registers that hold nothing. Native code then need not compute their last values.
    #[inline(always)]
    fn done(&mut self) -> u16 {
        let zero = self.domain.constant(0);
        for register in Register::SCRATCH {
            self.set(register, zero);
        }
        for (register, flag) in [(Register::A, Slot::AROF), (Register::B, Slot::BROF)] {
            let (value, flags) = (self.get(register), self.get(Register::Full));
            let full = self.field(flags, flag.field);
            let value = self.domain.choose(full, value, zero);
            self.set(register, value);
        }
        self.domain.returns().clear();
        Vector::NextOperator as u16
    }

    #[inline(always)]
    fn index(&self, register: Option<Register>) -> u8 {
        match self.selected {
            Some(level) if register == Some(Register::Selected) => level,
            _ => register.map_or(Processor::ONES, |register| register as u8),
        }
    }

    #[inline(always)]
    fn cut(&mut self, source: Source) -> D::Value {
        let whole = self.domain.register(self.index(source.register));
        let shifted = self.with(ShiftRight, whole, source.shift.into());
        self.with(And, shifted, source.mask)
    }

    /// The source of a transfer.
    #[inline(always)]
    fn read(&mut self, source: Source) -> D::Value {
        self.cut(if self.direct { Source { shift: 0, ..source } } else { source })
    }

    #[inline(always)]
    fn write(&mut self, destination: Destination, value: Option<D::Value>) {
        let (Some(value), index) = (value, self.index(destination.register)) else { return };
        if self.direct {
            return self.domain.set_register(index, value);
        }
        let (old, shifted) = (self.domain.register(index), self.with(ShiftLeft, value, destination.shift.into()));
        let (kept, new) = (self.with(And, old, !destination.place), self.with(And, shifted, destination.place));
        let whole = self.domain.compute(Or, kept, new);
        self.domain.set_register(index, whole);
    }

    #[inline(always)]
    fn get(&mut self, register: Register) -> D::Value {
        self.domain.register(register as u8)
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: D::Value) {
        self.domain.set_register(register as u8, value);
    }

    #[inline(always)]
    fn field(&mut self, value: D::Value, field: Field) -> D::Value {
        let shifted = self.with(ShiftRight, value, field.shift().into());
        self.with(And, shifted, field.mask())
    }

    /// A primitive whose second input is a number.
    #[inline(always)]
    fn with(&mut self, primitive: Primitive, value: D::Value, number: u64) -> D::Value {
        let number = self.domain.constant(number);
        self.domain.compute(primitive, value, number)
    }

    #[inline(always)]
    fn is(&mut self, comparison: Primitive, value: D::Value, number: u64) -> bool {
        let condition = self.with(comparison, value, number);
        self.domain.holds(condition)
    }
}
