//! The data path over plain integers, which is the machine itself, and the handlers that stepping runs on it.

use b6700_microcode::microword::{Alarm, Bus, MICROSTORE_WORDS, Microword, PACKED_WORDS};
use b6700_microcode::port::ProcessorPort;
use b6700_microcode::word::Word;
use strum::VariantArray;

use crate::Core;
use crate::cycle::{execute, execute_shaped};
use crate::decode::{Access, Decoded, Handler, Shape};
use crate::domain::{Domain, Primitive};
use crate::processor::{End, ReturnStack};

/// The real registers and memory, which make a [`Domain`].
pub trait Integers {
    /// The machine.
    fn core(&mut self) -> &mut Core;
    /// Is called, in order, with each value on which the course of a microword depends.
    fn observe(&mut self, observation: Observation);
}

impl Integers for Core {
    #[inline(always)]
    fn core(&mut self) -> &mut Core {
        self
    }

    #[inline(always)]
    fn observe(&mut self, _: Observation) {}
}

/// What the data path has found.
#[derive(Clone, Copy, Debug)]
pub enum Observation {
    /// The answer to [`Domain::holds`] or [`Domain::known`].
    Answer(u64),
    /// The condition given to [`Domain::steady`].
    Steady(bool),
}

/// The handler that has code for just the units of this shape. Each is the one definition of a microword, compiled with
/// the shape as a constant.
pub(crate) fn handler(shape: Shape) -> Handler {
    const BUSES: [Bus; 5] = [Bus::Idle, Bus::Read, Bus::Write, Bus::Fetch, Bus::Dispatch];

    fn shaped<const BUS: usize, const MOVES: u8, const ACCESS: usize, const COMPUTES: bool, const ADJUSTS: bool>(
        core: &mut Core,
        word: &Decoded,
    ) -> Result<u16, Alarm> {
        let (bus, access) = (BUSES[BUS], Access::VARIANTS[ACCESS]);
        execute_shaped(
            core,
            word,
            Shape { bus, moves: MOVES, access, computes: COMPUTES, adjusts: ADJUSTS, traps: false },
        )
    }

    // Turns one value after another into a constant.
    macro_rules! choose {
        ($($chosen:literal)*;) => { shaped::<$($chosen),*> };
        ($($chosen:literal)*; flag $flag:ident $($rest:tt)*) => {
            if shape.$flag { choose!($($chosen)* true; $($rest)*) } else { choose!($($chosen)* false; $($rest)*) }
        };
        ($($chosen:literal)*; three $field:ident $($rest:tt)*) => {
            match shape.$field as u8 {
                0 => choose!($($chosen)* 0; $($rest)*),
                1 => choose!($($chosen)* 1; $($rest)*),
                _ => choose!($($chosen)* 2; $($rest)*),
            }
        };
        ($bus:literal) => { choose!($bus; three moves three access flag computes flag adjusts) };
    }

    match BUSES.iter().position(|&bus| bus == shape.bus && !shape.traps) {
        Some(0) => choose!(0),
        Some(1) => choose!(1),
        Some(2) => choose!(2),
        Some(3) => choose!(3),
        Some(_) => shaped::<4, 0, 0, false, false>,
        None => execute,
    }
}

impl<I: Integers> Domain for I {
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
        self.observe(Observation::Answer(condition));
        condition != 0
    }

    #[inline(always)]
    fn known(&mut self, value: u64) -> u64 {
        self.observe(Observation::Answer(value));
        value
    }

    #[inline(always)]
    fn steady(&mut self, condition: u64) -> u64 {
        self.observe(Observation::Steady(condition != 0));
        condition
    }

    #[inline(always)]
    fn register(&mut self, index: u8) -> u64 {
        self.core().processor.get(index)
    }

    #[inline(always)]
    fn set_register(&mut self, index: u8, value: u64) {
        self.core().processor.set(index, value);
    }

    #[inline(always)]
    fn returns(&mut self) -> &mut ReturnStack {
        &mut self.core().processor.returns
    }

    #[inline(always)]
    fn load(&mut self, address: u64) -> Result<u64, Alarm> {
        self.core().memory.read(address)
    }

    #[inline(always)]
    fn load_code(&mut self, address: u64) -> Result<u64, Alarm> {
        self.core().memory.read(address)
    }

    #[inline(always)]
    fn store(&mut self, address: u64, value: u64) -> Result<(), Alarm> {
        self.core().memory.write(address, value)
    }

    fn store_microword(&mut self, microaddress: u64, address: u64) -> Result<(), Alarm> {
        if self.core().answer.is_some() {
            return Ok(());
        }
        if microaddress >= MICROSTORE_WORDS as u64 {
            return Err(Alarm::InvalidAddress);
        }
        let mut packed = [Word::ZERO; PACKED_WORDS];
        for (word, offset) in packed.iter_mut().zip(0..) {
            *word = self.core().memory.read(address.saturating_add(offset))?.into();
        }
        self.core().set_microword(microaddress as u16, Microword::unpack(&packed));
        Ok(())
    }

    fn input(&mut self, port: u64) -> u64 {
        let core = self.core();
        core.answer.unwrap_or_else(|| core.devices.input(port, core.processor.clock, &core.memory))
    }

    fn output(&mut self, port: u64, value: u64) {
        let core = self.core();
        if core.answer.is_some() {
            return;
        }
        if port == ProcessorPort::HaltPort as u64 {
            core.processor.end = Some(End::Halted(value.into()));
        }
        core.devices.output(port, value, core.processor.clock, &core.memory);
    }

    #[inline(always)]
    fn pending(&mut self) -> u64 {
        self.core().pending_interrupts()
    }

    #[inline(always)]
    fn dispatched(&mut self, syllable: Option<u16>) {
        self.core().syllable = syllable;
        let processor = &mut self.core().processor;
        processor.operators = processor.operators.wrapping_add(syllable.is_some().into());
        processor.began = processor.clock;
        processor.alarm = None;
    }
}
