//! What one microword does. This is the only definition, and both engines run it.
//!
//! A microword reads its inputs, uses the bus, and then writes its results. Only the bus can raise an alarm, and it
//! does so before anything has been written, so an alarm never needs an undo.
//!
//! Stepping has a copy of this code for each [`Shape`] of microword. So most of it is inlined, for the unused parts to
//! fold away. The functions that are named `shared_…` are not, which keeps those copies small.

mod arithmetic;

use b6700_microcode::code::SYLLABLES_PER_WORD;
use b6700_microcode::layout::{
    ADDRESS, CONTROL, FIRST_PROGRAM_SEGMENT, LENGTH, LEVEL, MICROCODED, OFFSET, PIR, POSITION, PROGRAM_ENTRY, PSR,
    SEGMENT, SYSTEM_ENTRY,
};
use b6700_microcode::microword::{Alarm, Bus, Register, Slot, Vector};
use b6700_microcode::word::{Field, Tag, Word};

use crate::decode::{Access, Comparison, Decoded, Destination, Jump, NOWHERE, Shape, Source, microaddress};
use crate::domain::Domain;
use crate::domain::Primitive::{self, *};
use crate::processor::Processor;

/// The tag and the two bits under it, which tell a microcode entry word from every other word.
const KIND: Field = Field::new(Word::TAG.top(), Word::TAG.top() + 1 - MICROCODED.top());
const ENTRY_WORD: u64 = Word::new(Tag::Program, 0).with(MICROCODED, 1).get(KIND);
const SYLLABLE_BITS: u64 = 16;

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
    let mut path = DataPath::new(domain);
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
    /// The data path with no display register selected yet.
    #[inline(always)]
    fn new(domain: &mut D) -> DataPath<'_, D> {
        DataPath { domain, selected: None, direct: false }
    }

    /// Chooses the display register that [`Register::Selected`] stands for.
    #[inline(always)]
    fn select(&mut self, word: &Decoded) {
        // A microword that was loaded from memory may name the selected register as its own selector.
        self.selected = Some(0);
        let level = self.read(word.select);
        let level = self.with(And, level, LEVEL.mask());
        self.selected = Some(self.domain.known(level) as u8);
    }

    /// All that a microword does before its test: it reads its inputs, uses the bus, and writes its results.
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

    /// Begins an operator, and gives the address of its microcode or of a vector.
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

    /// Whether a dispatch must take an interrupt: outside control state, if one is pending or S has reached LOSR.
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
    fn test(&mut self, word: &Decoded) -> bool {
        let Some(comparison) = word.test else { return true };
        let (tested, against) = (self.extract(word.tested), self.extract(word.against));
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
                let index = DataPath { selected, ..Self::new(domain) }.extract(word.tested);
                microaddress(domain.known(index).wrapping_add(first.into()))
            }
            Jump::Done => Self::shared_done(domain),
        }
    }

    #[inline(never)]
    fn shared_done(domain: &mut D) -> u16 {
        Self::new(domain).done()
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

    /// The index of an operand's register. A constant is taken from the register that holds all ones.
    #[inline(always)]
    fn index(&self, register: Option<Register>) -> u8 {
        match self.selected {
            Some(level) if register == Some(Register::Selected) => level,
            _ => register.map_or(Processor::ONES, |register| register as u8),
        }
    }

    /// The bits of a source, right-justified.
    #[inline(always)]
    fn extract(&mut self, source: Source) -> D::Value {
        let whole = self.domain.register(self.index(source.register));
        let shifted = self.with(ShiftRight, whole, source.shift.into());
        self.with(And, shifted, source.mask)
    }

    /// The same, for the source of a transfer, which the shape may show to need no shift.
    #[inline(always)]
    fn read(&mut self, source: Source) -> D::Value {
        self.extract(if self.direct { Source { shift: 0, ..source } } else { source })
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
