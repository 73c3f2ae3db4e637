//! The stepping engine: how time passes.
//!
//! A microword of n cycles waits for n - 1 and does everything on the last. [`Core::step`] is the whole rule, with
//! stops in mid-word, devices, sleep, the loop alarm and breakpoints. [`Core::run_plain_microwords`] is the same
//! rule for the long stretches in which none of those can happen.

use std::ops::ControlFlow;

use b6700_microcode::encapsulation::EXCHANGE_CYCLES;
use b6700_microcode::layout::{CONTROL, LL};
use b6700_microcode::microword::{Alarm, Bus, Microword, Register, Slot};

use crate::Core;
use crate::breakpoints::{Breakpoints, CodeAddress, Hit};
use crate::decode::Decoded;
use crate::processor::End;
use crate::stop::Stop;
use crate::tower::Exchange;

impl Core {
    /// Steps until the clock reads `limit`, or something stops the machine sooner.
    pub fn run_until(&mut self, limit: u64) -> Stop {
        loop {
            let run_plain = |core: &mut Core| {
                core.run_plain_microwords(limit, |core, word| word.run(core).map(ControlFlow::Continue))
            };
            if let Err(stop) = self.step(limit).and_then(|()| run_plain(self)) {
                return stop;
            }
        }
    }

    /// Where to stop.
    pub fn breakpoints(&self) -> &Breakpoints {
        &self.breakpoints
    }

    /// The microword that is under way, or about to begin.
    #[inline]
    pub fn current_microword(&self) -> &Decoded {
        self.microstore.decoded(self.processor.microaddress)
    }

    /// Whether that microword waits for an interrupt that has not come. An encapsulated machine traps instead.
    #[inline]
    pub(crate) fn is_asleep(&self) -> bool {
        self.current_microword().shape.bus == Bus::Sleep && self.pending_interrupts() == 0 && !self.is_encapsulated()
    }

    /// The last cycle on which a plain microword may end with no need for [`Core::step`], or 0 if there is none.
    #[inline]
    pub fn deadline(&self, limit: u64) -> u64 {
        if self.processor.waited != 0 || self.processor.end.is_some() {
            return 0;
        }
        limit.min(self.devices.next_event().unwrap_or(u64::MAX)).min(self.preemption())
    }

    /// One bit for each unit that has an interrupt pending. An encapsulated machine has just one bit for them all.
    #[inline]
    pub fn pending_interrupts(&self) -> u64 {
        self.tower.levels.last().map_or(self.devices.controller.pending, |level| level.pending.into())
    }

    /// Has `execute` carry out plain microwords, up to the deadline. It gives the address of the next, and may break off
    /// there, in which case the result is `true`.
    pub fn run_plain_microwords(
        &mut self,
        limit: u64,
        execute: impl FnMut(&mut Core, &Decoded) -> Result<ControlFlow<u16, u16>, Alarm>,
    ) -> Result<bool, Stop> {
        if self.breakpoints.is_empty() && self.log.is_none() {
            self.inner_loop::<false>(limit, execute)
        } else {
            self.inner_loop::<true>(limit, execute)
        }
    }

    /// `OBSERVING` says whether there are breakpoints or a log, so that the usual copy of the loop tests for neither.
    #[inline(never)]
    fn inner_loop<const OBSERVING: bool>(
        &mut self,
        limit: u64,
        mut execute: impl FnMut(&mut Core, &Decoded) -> Result<ControlFlow<u16, u16>, Alarm>,
    ) -> Result<bool, Stop> {
        let (table, deadline) = (self.microstore.table(), self.deadline(limit).min(self.processor.loop_deadline()));
        let watched = if OBSERVING { self.watched_registers() } else { Vec::new() };
        let (mut left, mut next) = (deadline.saturating_sub(self.processor.clock), self.processor.microaddress);
        let (table, mut broken_off) = (table.as_slice(), false);
        while let Some(word) = table.get(usize::from(next)).filter(|_| !broken_off) {
            let Some(rest) = left.checked_sub(word.plain_cycles) else { break };
            left = rest;
            self.processor.clock += word.plain_cycles;
            let outcome = execute(self, word);
            if OBSERVING && self.log.is_some() {
                self.log_microword(
                    word,
                    outcome.map_or(0, |(ControlFlow::Continue(next) | ControlFlow::Break(next))| next),
                );
            }
            match outcome {
                Ok(ControlFlow::Continue(address)) => next = address,
                Ok(ControlFlow::Break(address)) => (next, broken_off) = (address, true),
                Err(alarm) => {
                    self.processor.microaddress = next;
                    self.processor.raise(alarm);
                    return self.check_breakpoints(&watched).map(|()| false);
                }
            }
            if OBSERVING
                && (self.filter.may_stop(next, self.processor.register(Register::P))
                    || !self.memory.hits.is_empty()
                    || watched.iter().any(|&(slot, old)| self.slot(slot) != old))
            {
                self.processor.microaddress = next;
                self.check_breakpoints(&watched)?;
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
        let word = *self.current_microword();
        if matches!(word.shape.bus, Bus::Dispatch | Bus::Sleep) && self.processor.waited == 0 {
            self.devices.settle(self.processor.clock, &mut self.memory, &mut self.output).map_err(Stop::NeedsInput)?;
            if self.is_asleep() {
                return self.sleep(limit);
            }
        }
        if self.processor.waited == 0 {
            self.tower.exchange = self.exchange_for(&word);
        }

        // A device's write to a watched word is reported after one cycle, whatever the limit.
        let allowed = if self.memory.hits.is_empty() { limit - self.processor.clock } else { 1 };
        let cycles = if self.tower.exchange.is_some() { EXCHANGE_CYCLES.into() } else { word.cycles() };
        let needed = cycles.saturating_sub(self.processor.waited.into()).max(1);
        if needed > allowed {
            self.processor.clock += allowed;
            self.processor.waited += allowed as u8;
            return self.stop_for(Vec::new());
        }
        self.processor.clock += needed;
        self.processor.waited = 0;
        if let Some(exchange) = self.tower.exchange.take() {
            return self.finish_exchange(exchange, &word);
        }

        let watched = self.watched_registers();
        let looping = self.processor.clock > self.processor.loop_deadline() && !word.dispatches();
        let outcome = if looping { Err(Alarm::Loop) } else { word.run(self) };
        self.log_microword(&word, outcome.unwrap_or(0));
        match outcome {
            Ok(next) => self.processor.microaddress = next,
            Err(alarm) => self.processor.raise(alarm),
        }
        if self.breakpoints.is_empty() { self.ended() } else { self.check_breakpoints(&watched) }
    }

    /// Logs a microword that has just ended. A dispatch has left the old P in START, and has not changed the display.
    fn log_microword(&mut self, word: &Decoded, next: u16) {
        if let Some(log) = &mut self.log {
            let place = self.processor.register(Register::Start);
            log.stepped(word.event(place, self.syllable.take()), self.processor.get(LL.of(place) as u8), next);
        }
    }

    /// The registers are another machine's afterwards, so no watch on one is hit.
    fn finish_exchange(&mut self, exchange: Exchange, word: &Decoded) -> Result<(), Stop> {
        if let Err(alarm) = self.exchange(exchange, word, self.processor.clock.saturating_sub(EXCHANGE_CYCLES.into())) {
            self.processor.raise(alarm);
        }
        if self.breakpoints.is_empty() { self.ended() } else { self.check_breakpoints(&[]) }
    }

    /// Stops if the machine can run no further.
    fn ended(&self) -> Result<(), Stop> {
        match self.processor.end {
            None => Ok(()),
            // The next step traps.
            Some(End::DoubleAlarm(..)) if self.is_encapsulated() => Ok(()),
            Some(End::Halted(status)) => Err(Stop::Halted { status }),
            Some(End::DoubleAlarm(first, second)) => Err(Stop::DoubleAlarm { first, second }),
        }
    }

    /// Skips to the next event. Time asleep does not count toward the loop alarm.
    fn sleep(&mut self, limit: u64) -> Result<(), Stop> {
        let wake = self.devices.next_event().ok_or(Stop::Idle)?.min(limit);
        self.processor.began = self.processor.began.saturating_add(wake - self.processor.clock);
        if let Some(log) = &mut self.log {
            log.cycles_asleep += wake - self.processor.clock;
        }
        self.processor.clock = wake;
        Ok(())
    }

    pub(crate) fn slot(&self, slot: Slot) -> u64 {
        slot.field.of(self.processor.register(slot.register))
    }

    #[inline]
    fn watched_registers(&self) -> Vec<(Slot, u64)> {
        let slots = &self.breakpoints.registers;
        if slots.is_empty() { Vec::new() } else { slots.iter().map(|&slot| (slot, self.slot(slot))).collect() }
    }

    /// Stops at whatever the last microword has brought us to.
    fn check_breakpoints(&mut self, before: &[(Slot, u64)]) -> Result<(), Stop> {
        let changed = before.iter().filter(|&&(slot, old)| self.slot(slot) != old);
        let mut hits: Vec<_> = changed.map(|&(slot, old)| Hit::Register { slot, old, new: self.slot(slot) }).collect();
        let microaddress = self.processor.microaddress;
        let dispatches = self.current_microword().dispatches();
        // A machine that is pre-empted here will arrive again when it is next entered.
        if self.breakpoints.microcode.contains(&microaddress) && !(dispatches && self.will_be_preempted()) {
            hits.push(Hit::Microcode(microaddress));
        }
        if dispatches {
            let next = CodeAddress::of(self.processor.register(Register::P).into());
            if self.breakpoints.stop_at(next) && !self.will_be_interrupted() {
                hits.push(Hit::Code(next));
            }
        }
        self.stop_for(hits)?;
        self.ended()
    }

    /// Whether a dispatch that began now would take an interrupt, or trap.
    pub(crate) fn will_be_interrupted(&self) -> bool {
        let [p, s, losr] = [Register::P, Register::S, Register::Losr].map(|one| self.processor.register(one));
        let is_pending = self.pending_interrupts() != 0 || self.devices.will_interrupt(self.processor.clock);
        self.will_be_preempted() || (CONTROL.of(p) == 0 && (is_pending || s as i64 >= losr as i64))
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
