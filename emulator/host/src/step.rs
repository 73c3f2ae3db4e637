//! The stepping engine: how time passes.
//!
//! A microword of n cycles waits for n - 1 and does everything on the last. [`Core::step`] is the whole rule, with
//! stops in mid-word, devices, sleep, the loop alarm and breakpoints. [`Core::sprint`] is the same rule for the long
//! stretches in which none of those can happen.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use b6700_microcode::layout::CONTROL;
use b6700_microcode::microword::{Alarm, Bus, Microword, Register, Slot};

use crate::decode::Decoded;
use crate::devices::{Devices, Output};
use crate::machine::{Engine, Stop};
use crate::memory::Memory;
use crate::microstore::Microstore;
use crate::processor::{End, Processor};
use crate::traps::{Breakpoints, CodeAddress, Hit, Sieve};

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
    pub rewritten: BTreeSet<u16>,
    pub(crate) breakpoints: Breakpoints,
    pub(crate) sieve: Sieve,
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

    fn fresh(&self) -> Box<dyn Engine> {
        Box::new(Stepping)
    }
}

impl Core {
    /// Steps until the clock reads `limit`, or something stops the machine sooner.
    pub fn run_until(&mut self, limit: u64) -> Stop {
        loop {
            let sprint = |core: &mut Core| core.sprint(limit, |core, word| word.run(core).map(ControlFlow::Continue));
            if let Err(stop) = self.step(limit).and_then(|()| sprint(self)) {
                return stop;
            }
        }
    }

    /// Where to stop.
    pub fn breakpoints(&self) -> &Breakpoints {
        &self.breakpoints
    }

    /// The last cycle on which a plain microword may end with no need for [`Core::step`], or 0 if there is none.
    #[inline]
    pub fn horizon(&self, limit: u64) -> u64 {
        if self.processor.waited != 0 || self.processor.end.is_some() {
            return 0;
        }
        limit.min(self.devices.next_event().unwrap_or(u64::MAX))
    }

    /// One bit for each unit that has an interrupt pending.
    #[inline]
    pub fn pending_interrupts(&self) -> u64 {
        self.devices.controller.pending
    }

    /// Has `execute` carry out plain microwords, up to the horizon. It gives the address of the next, and may break off
    /// there, in which case the result is `true`.
    pub fn sprint(
        &mut self,
        limit: u64,
        execute: impl FnMut(&mut Core, &Decoded) -> Result<ControlFlow<u16, u16>, Alarm>,
    ) -> Result<bool, Stop> {
        if self.breakpoints.is_empty() { self.lap::<false>(limit, execute) } else { self.lap::<true>(limit, execute) }
    }

    #[inline(never)]
    fn lap<const OBSERVING: bool>(
        &mut self,
        limit: u64,
        mut execute: impl FnMut(&mut Core, &Decoded) -> Result<ControlFlow<u16, u16>, Alarm>,
    ) -> Result<bool, Stop> {
        let (table, horizon) = (self.microstore.table(), self.horizon(limit).min(self.processor.patience()));
        let watched = if OBSERVING { self.watched_registers() } else { Vec::new() };
        let (mut left, mut next) = (horizon.saturating_sub(self.processor.clock), self.processor.microaddress);
        let (table, mut broken_off) = (table.as_slice(), false);
        while let Some(word) = table.get(usize::from(next)).filter(|_| !broken_off) {
            let Some(rest) = left.checked_sub(word.price) else { break };
            left = rest;
            self.processor.clock += word.price;
            match execute(self, word) {
                Ok(ControlFlow::Continue(address)) => next = address,
                Ok(ControlFlow::Break(address)) => (next, broken_off) = (address, true),
                Err(alarm) => {
                    self.processor.microaddress = next;
                    self.processor.raise(alarm);
                    return self.arrive(&watched).map(|()| false);
                }
            }
            if OBSERVING
                && (self.sieve.may_stop(next, self.processor.get(Register::P as u8))
                    || !self.memory.hits.is_empty()
                    || watched.iter().any(|&(slot, old)| self.slot(slot) != old))
            {
                self.processor.microaddress = next;
                self.arrive(&watched)?;
            }
        }
        self.processor.microaddress = next;
        Ok(broken_off)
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

        let watched = self.watched_registers();
        let looping = self.processor.clock > self.processor.patience() && !word.dispatches();
        match if looping { Err(Alarm::Loop) } else { word.run(self) } {
            Ok(next) => self.processor.microaddress = next,
            Err(alarm) => self.processor.raise(alarm),
        }
        if self.breakpoints.is_empty() { self.ended() } else { self.arrive(&watched) }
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

    #[inline]
    fn watched_registers(&self) -> Vec<(Slot, u64)> {
        let slots = &self.breakpoints.registers;
        if slots.is_empty() { Vec::new() } else { slots.iter().map(|&slot| (slot, self.slot(slot))).collect() }
    }

    /// Stops at whatever the last microword has brought us to.
    fn arrive(&mut self, before: &[(Slot, u64)]) -> Result<(), Stop> {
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
        self.stop_for(hits)?;
        self.ended()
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
