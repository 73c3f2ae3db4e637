//! The data path over plain integers, which is the machine itself, and the handlers that stepping runs on it.

use b6700_microcode::microword::{Alarm, Bus, MICROSTORE_WORDS, Microword, PACKED_WORDS};
use b6700_microcode::port::ProcessorPort;
use b6700_microcode::word::Word;

use crate::cycle::execute_shaped;
use crate::domain::{Domain, Primitive};
use crate::microstore::{Decoded, Shape};
use crate::processor::{End, ReturnStack};
use crate::step::Core;

/// The real registers and memory.
pub struct Integers<'a, O> {
    /// The machine.
    pub core: &'a mut Core,
    /// Hears of each question that a microword asks, in order.
    pub observer: O,
}

/// What the data path has found.
#[derive(Clone, Copy, Debug)]
pub enum Observation {
    /// The answer to [`Domain::holds`] or [`Domain::known`].
    Answer(u64),
    /// The condition given to [`Domain::steady`].
    Steady(bool),
}

/// Runs a microword.
pub(crate) type Handler = fn(&mut Core, &Decoded) -> Result<u16, Alarm>;

/// The handler that has code for just the units of this shape. Each is the one definition of a microword, compiled with
/// the shape as a constant.
pub(crate) fn handler(shape: Shape) -> Handler {
    const BUSES: [Bus; 5] = [Bus::Idle, Bus::Read, Bus::Write, Bus::Fetch, Bus::Dispatch];

    fn shaped<const BUS: usize, const MOVES: u8, const ALU: bool, const ADJUSTS: bool, const SELECTS: bool>(
        core: &mut Core,
        word: &Decoded,
    ) -> Result<u16, Alarm> {
        let shape =
            Shape { bus: BUSES[BUS], moves: MOVES, computes: ALU, adjusts: ADJUSTS, selects: SELECTS, traps: false };
        execute_shaped(&mut Integers { core, observer: |_| {} }, word, shape)
    }

    macro_rules! choose {
        ($($chosen:literal)*;) => { shaped::<$($chosen),*> };
        ($($chosen:literal)*; $flag:ident $($rest:ident)*) => {
            if shape.$flag { choose!($($chosen)* true; $($rest)*) } else { choose!($($chosen)* false; $($rest)*) }
        };
        ($bus:literal) => {
            match shape.moves {
                0 => choose!($bus 0; computes adjusts selects),
                1 => choose!($bus 1; computes adjusts selects),
                _ => choose!($bus 2; computes adjusts selects),
            }
        };
    }

    match BUSES.iter().position(|&bus| bus == shape.bus && !shape.traps) {
        Some(0) => choose!(0),
        Some(1) => choose!(1),
        Some(2) => choose!(2),
        Some(3) => choose!(3),
        Some(_) => shaped::<4, 0, false, false, false>,
        None => |core, word| execute_shaped(&mut Integers { core, observer: |_| {} }, word, word.shape),
    }
}

impl<O: FnMut(Observation)> Domain for Integers<'_, O> {
    type Value = u64;

    #[inline(always)]
    fn constant(&mut self, number: u64) -> u64 {
        number
    }

    #[inline(always)]
    fn compute(&mut self, primitive: Primitive, left: u64, right: u64) -> u64 {
        primitive.apply(left, right)
    }

    #[inline(always)]
    fn choose(&mut self, condition: u64, then: u64, otherwise: u64) -> u64 {
        if condition != 0 { then } else { otherwise }
    }

    #[inline(always)]
    fn holds(&mut self, condition: u64) -> bool {
        (self.observer)(Observation::Answer(condition));
        condition != 0
    }

    #[inline(always)]
    fn known(&mut self, value: u64) -> u64 {
        (self.observer)(Observation::Answer(value));
        value
    }

    #[inline(always)]
    fn steady(&mut self, condition: u64) -> u64 {
        (self.observer)(Observation::Steady(condition != 0));
        condition
    }

    #[inline(always)]
    fn register(&mut self, index: u8) -> u64 {
        self.core.processor.get(index)
    }

    #[inline(always)]
    fn set_register(&mut self, index: u8, value: u64) {
        self.core.processor.set(index, value);
    }

    #[inline(always)]
    fn returns(&mut self) -> &mut ReturnStack {
        &mut self.core.processor.returns
    }

    #[inline(always)]
    fn load(&mut self, address: u64) -> Result<u64, Alarm> {
        self.core.memory.read(address)
    }

    #[inline(always)]
    fn load_code(&mut self, address: u64) -> Result<u64, Alarm> {
        self.core.memory.read(address)
    }

    #[inline(always)]
    fn store(&mut self, address: u64, value: u64) -> Result<(), Alarm> {
        self.core.memory.write(address, value)
    }

    fn store_microword(&mut self, microaddress: u64, address: u64) -> Result<(), Alarm> {
        let addresses = self.core.memory.range(address, PACKED_WORDS as u64);
        let addresses = addresses.filter(|_| microaddress < MICROSTORE_WORDS as u64).ok_or(Alarm::InvalidAddress)?;
        let mut packed = [Word::ZERO; PACKED_WORDS];
        for (word, address) in packed.iter_mut().zip(addresses) {
            *word = self.core.memory.read(address)?.into();
        }
        self.core.set_microword(microaddress as u16, Microword::unpack(&packed));
        Ok(())
    }

    fn input(&mut self, port: u64) -> u64 {
        self.core.devices.input(port, self.core.processor.clock, &self.core.memory)
    }

    fn output(&mut self, port: u64, value: u64) {
        if port == ProcessorPort::HaltPort as u64 {
            self.core.processor.end = Some(End::Halted(value.into()));
        }
        self.core.devices.output(port, value, self.core.processor.clock, &self.core.memory);
    }

    #[inline(always)]
    fn pending(&mut self) -> u64 {
        self.core.pending_interrupts()
    }

    #[inline(always)]
    fn dispatched(&mut self, operator: bool) {
        self.core.processor.operators = self.core.processor.operators.wrapping_add(operator.into());
        self.core.processor.began = self.core.processor.clock;
        self.core.processor.alarm = None;
    }
}
