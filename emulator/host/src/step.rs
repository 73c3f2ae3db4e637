//! The stepping engine: how time passes.
//!
//! A microword of n cycles waits for n - 1 and does everything on the last. [`Core::step`] is the whole rule, with
//! stops in mid-word, devices, sleep, the loop alarm and breakpoints. [`Core::sprint`] is the same rule for the long
//! stretches in which none of those can happen.

use b6700_microcode::layout::CONTROL;
use b6700_microcode::microword::{Alarm, Bus, MICROSTORE_WORDS, Microword, PACKED_WORDS, Register, Slot};
use b6700_microcode::port::ProcessorPort;
use b6700_microcode::word::Word;

use crate::cycle::{execute, execute_shaped};
use crate::devices::{Devices, Output};
use crate::domain::{Domain, Primitive};
use crate::machine::{Engine, Stop};
use crate::memory::Memory;
use crate::microstore::{Decoded, Microstore, Shape};
use crate::processor::{End, Processor, ReturnStack};
use crate::traps::{Breakpoints, CodeAddress, Hit};

/// A machine without its engine.
#[derive(Clone, Debug)]
pub struct Core {
    /// The registers and the sequencer.
    pub processor: Processor,
    /// Main memory.
    pub memory: Memory,
    /// The microstore.
    pub microstore: Microstore,
    /// The micro-addresses that have changed, until an engine takes them.
    pub rewritten: std::collections::BTreeSet<u16>,
    /// Where to stop.
    pub breakpoints: Breakpoints,
    pub(crate) devices: Devices,
    pub(crate) output: Vec<Output>,
}

/// The engine that runs one microword at a time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stepping;

impl Engine for Stepping {
    fn run_until(&mut self, core: &mut Core, limit: u64) -> Stop {
        core.run_until(limit)
    }
}

/// Runs a microword of one shape.
pub(crate) type Handler = fn(&mut Core, &Decoded) -> Result<u16, Alarm>;

pub(crate) fn handler(_shape: Shape) -> Handler {
    |core, word| execute_shaped(core, word, word.shape)
}

impl Core {
    /// Steps until the clock reads `limit`, or something stops the machine sooner.
    pub fn run_until(&mut self, limit: u64) -> Stop {
        let bare = self.breakpoints.is_empty();
        loop {
            if let Err(stop) = self.step(limit) {
                return stop;
            }
            if bare {
                self.sprint(limit);
            }
        }
    }

    /// The last cycle on which a plain microword may end with no need for [`Core::step`], or 0 if there is none.
    pub fn horizon(&self, limit: u64) -> u64 {
        if self.processor.waited != 0 || self.processor.end.is_some() {
            return 0;
        }
        limit.min(self.devices.next_event().unwrap_or(u64::MAX))
    }

    /// One bit for each unit that has an interrupt pending.
    pub fn pending_interrupts(&self) -> u64 {
        self.devices.controller.pending
    }

    fn sprint(&mut self, limit: u64) {
        let (table, horizon) = (self.microstore.table(), self.horizon(limit).min(self.processor.patience()));
        while let Some(word) = table.get(usize::from(self.processor.microaddress)) {
            let end = self.processor.clock.saturating_add(word.cycles());
            if end > horizon || !word.is_plain() {
                return;
            }
            self.processor.clock = end;
            match (word.handler)(self, word) {
                Ok(next) => self.processor.microaddress = next,
                Err(alarm) => return self.processor.raise(alarm),
            }
        }
    }

    /// Runs one microword, or as much of it as comes before `limit`.
    pub fn step(&mut self, limit: u64) -> Result<(), Stop> {
        self.ended()?;
        if self.processor.clock >= limit {
            return Err(Stop::Reached);
        }
        let word = *self.microstore.decoded(self.processor.microaddress);
        if matches!(word.shape.bus, Bus::Dispatch | Bus::Sleep) && self.processor.waited == 0 {
            self.devices.settle(self.processor.clock, &mut self.memory, &mut self.output).map_err(Stop::NeedsInput)?;
            if word.shape.bus == Bus::Sleep && self.pending_interrupts() == 0 {
                return self.sleep(limit);
            }
        }

        // A device's write to a watched word is reported after one cycle, whatever the limit.
        let allowed = if self.memory.hits.is_empty() { limit - self.processor.clock } else { 1 };
        let needed = word.cycles().saturating_sub(self.processor.waited.into()).max(1);
        if needed > allowed {
            self.processor.clock += allowed;
            self.processor.waited += allowed as u8;
            return self.stop_for(Vec::new());
        }
        self.processor.clock += needed;
        self.processor.waited = 0;

        let before: Vec<_> = self.breakpoints.registers.iter().map(|&slot| (slot, self.slot(slot))).collect();
        let looping = self.processor.clock > self.processor.patience() && !word.dispatches();
        match if looping { Err(Alarm::Loop) } else { execute(self, &word) } {
            Ok(next) => self.processor.microaddress = next,
            Err(alarm) => self.processor.raise(alarm),
        }
        if !self.breakpoints.is_empty() {
            self.stop_for(self.arrivals(&before))?;
        }
        self.ended()
    }

    fn ended(&self) -> Result<(), Stop> {
        match self.processor.end {
            None => Ok(()),
            Some(End::Halted(status)) => Err(Stop::Halted { status }),
            Some(End::DoubleAlarm(first, second)) => Err(Stop::DoubleAlarm { first, second }),
        }
    }

    /// Skips to the next event. Time asleep does not count toward the loop alarm.
    fn sleep(&mut self, limit: u64) -> Result<(), Stop> {
        let wake = self.devices.next_event().ok_or(Stop::Idle)?.min(limit);
        self.processor.began = self.processor.began.saturating_add(wake - self.processor.clock);
        self.processor.clock = wake;
        Ok(())
    }

    pub(crate) fn slot(&self, slot: Slot) -> u64 {
        slot.field.of(self.processor.get(slot.register as u8))
    }

    /// The breakpoints that the last microword has brought us to.
    fn arrivals(&self, before: &[(Slot, u64)]) -> Vec<Hit> {
        let changed = before.iter().filter(|&&(slot, old)| self.slot(slot) != old);
        let mut hits: Vec<_> = changed.map(|&(slot, old)| Hit::Register { slot, old, new: self.slot(slot) }).collect();
        let microaddress = self.processor.microaddress;
        if self.breakpoints.microcode.contains(&microaddress) {
            hits.push(Hit::Microcode(microaddress));
        }
        if self.microstore.decoded(microaddress).dispatches() {
            let next = CodeAddress::of(self.processor.get(Register::P as u8).into());
            if self.breakpoints.code.contains(&next) && !self.will_be_interrupted() {
                hits.push(Hit::Code(next));
            }
        }
        hits
    }

    /// Whether a dispatch that began now would take an interrupt.
    pub(crate) fn will_be_interrupted(&self) -> bool {
        let [p, s, losr] = [Register::P, Register::S, Register::Losr].map(|one| self.processor.get(one as u8));
        CONTROL.of(p) == 0 && (self.devices.will_interrupt(self.processor.clock) || s as i64 >= losr as i64)
    }

    fn stop_for(&mut self, mut hits: Vec<Hit>) -> Result<(), Stop> {
        hits.append(&mut self.memory.hits);
        if hits.is_empty() { Ok(()) } else { Err(Stop::Break(hits)) }
    }

    /// The one way into the microstore. The new word takes effect from the next microword that ends.
    pub(crate) fn set_microword(&mut self, address: u16, word: Microword) {
        if self.microstore.store(address, word) {
            self.rewritten.insert(address);
        }
    }
}

impl Domain for Core {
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
        condition != 0
    }

    #[inline(always)]
    fn known(&mut self, value: u64) -> u64 {
        value
    }

    #[inline(always)]
    fn register(&mut self, index: u8) -> u64 {
        self.processor.get(index)
    }

    #[inline(always)]
    fn set_register(&mut self, index: u8, value: u64) {
        self.processor.set(index, value);
    }

    #[inline(always)]
    fn returns(&mut self) -> &mut ReturnStack {
        &mut self.processor.returns
    }

    #[inline(always)]
    fn load(&mut self, address: u64) -> Result<u64, Alarm> {
        self.memory.read(address)
    }

    #[inline(always)]
    fn load_code(&mut self, address: u64) -> Result<u64, Alarm> {
        self.memory.read(address)
    }

    #[inline(always)]
    fn store(&mut self, address: u64, value: u64) -> Result<(), Alarm> {
        self.memory.write(address, value)
    }

    fn store_microword(&mut self, microaddress: u64, address: u64) -> Result<(), Alarm> {
        let addresses = self.memory.range(address, PACKED_WORDS as u64);
        let addresses = addresses.filter(|_| microaddress < MICROSTORE_WORDS as u64).ok_or(Alarm::InvalidAddress)?;
        let mut packed = [Word::ZERO; PACKED_WORDS];
        for (word, address) in packed.iter_mut().zip(addresses) {
            *word = self.memory.read(address)?.into();
        }
        self.set_microword(microaddress as u16, Microword::unpack(&packed));
        Ok(())
    }

    fn input(&mut self, port: u64) -> u64 {
        self.devices.input(port, self.processor.clock, &self.memory)
    }

    fn output(&mut self, port: u64, value: u64) {
        if port == ProcessorPort::HaltPort as u64 {
            self.processor.end = Some(End::Halted(value.into()));
        }
        self.devices.output(port, value, self.processor.clock, &self.memory);
    }

    #[inline(always)]
    fn pending(&mut self) -> u64 {
        self.pending_interrupts()
    }

    #[inline(always)]
    fn dispatched(&mut self, operator: bool) {
        self.processor.operators = self.processor.operators.wrapping_add(operator.into());
        self.processor.began = self.processor.clock;
        self.processor.alarm = None;
    }
}
