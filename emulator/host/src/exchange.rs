//! Entering an encapsulated machine, and trapping out of it.
//!
//! Both are an exchange of the processor's state with a record in memory. The microword that caused the exchange is not
//! carried out. It waits in the record, and is finished when its machine has the processor again, with its bus
//! transfer left out since the other side has seen to that.
//!
//! Nothing here depends on the depth. A trap goes to the machine just outside, and an interrupt for the real machine
//! gets there by one trap for each level.

use b6700_microcode::encapsulation::{MAX_DEPTH, RecordCell, Trap};
use b6700_microcode::microword::{Alarm, Bus};
use b6700_microcode::port::ProcessorPort;

use crate::Core;
use crate::cycle::bus_operands;
use crate::decode::Decoded;
use crate::record::Record;
use crate::tower::{Exchange, Level};

impl Core {
    /// Whether an encapsulated machine has the processor.
    #[inline]
    pub(crate) fn is_encapsulated(&self) -> bool {
        !self.tower.levels.is_empty()
    }

    /// The cycle from which a dispatch traps.
    #[inline]
    pub(crate) fn preemption(&self) -> u64 {
        match self.tower.levels.last() {
            None => u64::MAX,
            Some(_) if self.devices.controller.pending != 0 => 0,
            Some(level) => level.deadline,
        }
    }

    /// Whether a dispatch that began now would trap.
    pub(crate) fn will_be_preempted(&self) -> bool {
        let clock = self.processor.clock;
        self.is_encapsulated() && (self.preemption() <= clock || self.devices.will_interrupt(clock))
    }

    /// The exchange that takes the place of a microword which is about to begin, if one does.
    pub(crate) fn exchange_for(&mut self, word: &Decoded) -> Option<Exchange> {
        let trap = match word.shape.bus {
            _ if self.processor.end.is_some() => Trap::DoubleAlarm,
            Bus::Output if self.port_and_value(word).0 == ProcessorPort::MachinePort as u64 => {
                // A forged state could come here again and again with no dispatch, and so never be pre-empted.
                let is_late = self.preemption() <= self.processor.clock;
                return Some(if is_late { Exchange::Trap(Trap::Preemption) } else { Exchange::Entry });
            }
            Bus::Dispatch if self.preemption() <= self.processor.clock => Trap::Preemption,
            Bus::Input => Trap::Input,
            Bus::Output => Trap::Output,
            Bus::Sleep => Trap::Sleep,
            Bus::Load => Trap::Microstore,
            Bus::Idle | Bus::Read | Bus::Write | Bus::Fetch | Bus::Dispatch => return None,
        };
        self.is_encapsulated().then_some(Exchange::Trap(trap))
    }

    fn port_and_value(&mut self, word: &Decoded) -> (u64, u64) {
        let [base, offset, data] = bus_operands(self, word);
        if word.shape.bus == Bus::Load { (base, offset) } else { (base.wrapping_add(offset), data) }
    }

    /// The last cycle of an exchange, which began at the cycle `since`.
    pub(crate) fn exchange(&mut self, exchange: Exchange, word: &Decoded, since: u64) -> Result<(), Alarm> {
        let (port, value) = self.port_and_value(word);
        let Exchange::Trap(trap) = exchange else { return self.enter(value) };
        let Some(level) = self.tower.levels.pop() else { return Ok(()) };
        // The microword's own cycles count as the inner machine's, so that its clock runs just as a real one's would.
        let used = since.saturating_sub(level.entered) + if trap.is_emulated() { word.cycles() } else { 0 };
        let record = Record(level.record);
        self.swap_state(record);
        let cells = [RecordCell::Used, RecordCell::Trap, RecordCell::Port, RecordCell::Value];
        for (cell, number) in cells.into_iter().zip([used, trap as u64, port, value]) {
            record.set(&mut self.memory, cell, number);
        }
        self.finish_microword(0)
    }

    fn enter(&mut self, address: u64) -> Result<(), Alarm> {
        let found = Record::find(&self.memory, self.memory.window(), address);
        let (record, window) = found.filter(|_| self.tower.levels.len() < MAX_DEPTH).ok_or(Alarm::InvalidAddress)?;
        let (entered, cell) = (self.processor.clock, |cell| record.get(&self.memory, cell));
        let outer_deadline = if self.pending_interrupts() != 0 { entered } else { self.preemption() };
        let deadline = outer_deadline.min(entered.saturating_add(cell(RecordCell::Allowance)));
        let (pending, answer) = (cell(RecordCell::Pending) != 0, cell(RecordCell::Answer));
        let is_waiting = Trap::from_repr(cell(RecordCell::Trap)).is_some_and(Trap::is_emulated);
        self.tower.levels.push(Level { window, record: record.0, entered, deadline, pending });
        self.swap_state(record);
        if is_waiting { self.finish_microword(answer) } else { Ok(()) }
    }

    fn swap_state(&mut self, record: Record) {
        let incoming = record.load(&self.memory, &self.processor);
        record.store(&mut self.memory, &std::mem::replace(&mut self.processor, incoming));
        self.show_window();
    }

    /// Gives memory the base and limit of the machine that is running.
    pub(crate) fn show_window(&mut self) {
        self.memory.set_window(self.tower.levels.last().map_or(self.memory.whole(), |level| level.window));
    }

    /// Carries out the microword that caused an exchange, apart from its bus transfer. A port reads as `answer`.
    fn finish_microword(&mut self, answer: u64) -> Result<(), Alarm> {
        let word = *self.current_microword();
        // A record may have been written over, and then it can name any microword.
        if word.is_plain() {
            return Ok(());
        }
        self.answer = Some(answer);
        let next = word.run(self);
        self.answer = None;
        next.map(|next| self.processor.microaddress = next)
    }
}
