//! One machine of a tower, as it sees itself: the real one or an encapsulated one, running or not.

use std::borrow::Cow;
use std::ops::Deref;

use b6700_microcode::encapsulation::{RecordCell, Trap};
use b6700_microcode::layout::CONTROL;
use b6700_microcode::microword::{Alarm, Register, Slot};
use b6700_microcode::word::Word;

use crate::machine::{Input, Machine};
use crate::memory::Window;
use crate::processor::Processor;
use crate::record::Record;

/// The registers and memory of one machine. For all that machines share, such as the clock and the microstore, it
/// stands for the [`Machine`] that it belongs to.
#[derive(Clone)]
pub struct MachineView<'a> {
    host: &'a Machine,
    window: Window,
    processor: Cow<'a, Processor>,
    /// Its own record, unless it is the real machine.
    record: Option<Record>,
    /// The record that holds its registers, unless it is running.
    kept_in: Option<Record>,
}

impl Deref for MachineView<'_> {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        self.host
    }
}

/// The machine that has the processor.
impl<'a> From<&'a Machine> for MachineView<'a> {
    fn from(host: &'a Machine) -> MachineView<'a> {
        host.at_depth(host.depth())
    }
}

impl Machine {
    /// How many machines lie outside the one that has the processor.
    pub fn depth(&self) -> usize {
        self.core.tower.levels.len()
    }

    /// The real machine at depth 0, and then each that is running inside it.
    pub fn at_depth(&self, depth: usize) -> MachineView<'_> {
        let levels = &self.core.tower.levels;
        let own = levels[..depth.min(levels.len())].last();
        let window = own.map_or(self.core.memory.whole(), |level| level.window);
        self.view(window, own.map(|level| Record(level.record)), levels.get(depth).map(|inner| Record(inner.record)))
    }

    /// The real address of the record of the machine that has the processor, unless that is the real one.
    pub fn running_record(&self) -> Option<u32> {
        self.core.tower.levels.last().map(|level| level.record)
    }

    fn view(&self, window: Window, record: Option<Record>, kept_in: Option<Record>) -> MachineView<'_> {
        let (memory, running) = (&self.core.memory, &self.core.processor);
        let processor = kept_in.map_or(Cow::Borrowed(running), |record| Cow::Owned(record.load(memory, running)));
        MachineView { host: self, window, processor, record, kept_in }
    }
}

impl<'a> MachineView<'a> {
    /// The real machine, with all that is in it.
    pub fn host(&self) -> &'a Machine {
        self.host
    }

    /// The encapsulated machine whose record is at an address of this one.
    pub fn inner(&self, address: u64) -> Option<MachineView<'a>> {
        let (record, window) = Record::find(&self.host.core.memory, self.window, address)?;
        Some(match self.host.core.tower.levels.iter().position(|level| level.record == record.0) {
            Some(index) => self.host.at_depth(index + 1),
            None => self.host.view(window, Some(record), Some(record)),
        })
    }

    /// Its base and limit in real memory.
    pub fn window(&self) -> Window {
        self.window
    }

    /// The real address of its record, unless it is the real machine.
    pub fn record(&self) -> Option<u32> {
        self.record.map(|record| record.0)
    }

    /// A cell of its record.
    pub fn record_cell(&self, cell: RecordCell) -> Option<u64> {
        self.record.map(|record| record.get(&self.host.core.memory, cell))
    }

    /// Whether it has the processor.
    pub fn is_running(&self) -> bool {
        self.kept_in.is_none()
    }

    /// Why it last gave up the processor, if it has not been entered since.
    pub fn trap(&self) -> Option<Trap> {
        Trap::from_repr(self.record_cell(RecordCell::Trap).filter(|_| self.kept_in == self.record)?)
    }

    /// The real address of one of its words.
    pub fn real_address(&self, address: u32) -> Option<u32> {
        self.window.part(address.into(), 1).map(|word| word.base)
    }

    /// What makes this change to this machine, whichever is running. The addresses of an [`Input`] are real ones.
    pub fn translate(&self, input: Input) -> Vec<Input> {
        match (input, self.kept_in) {
            (Input::Word(address, word), _) => {
                self.real_address(address).map(|at| Input::Word(at, word)).into_iter().collect()
            }
            (Input::Register(Slot { register, field }, value), Some(record)) if register != Register::Selected => {
                let words = record.register_words(register as usize, field.put(self.register(register), value));
                words.map(|(address, bits)| Input::Word(address, Word::from_bits(bits))).to_vec()
            }
            (input, _) => vec![input],
        }
    }

    /// As [`Machine::register`].
    pub fn register(&self, register: Register) -> u64 {
        self.processor.register(register)
    }

    /// As [`Machine::slot`].
    pub fn slot(&self, slot: Slot) -> u64 {
        slot.field.of(self.register(slot.register))
    }

    /// As [`Machine::word`].
    pub fn word(&self, address: u64) -> Option<Word> {
        self.host.core.memory.read_real(self.window.part(address, 1)?.base).map(Word::from_bits)
    }

    /// As [`Machine::memory_words`].
    pub fn memory_words(&self) -> usize {
        self.window.limit as usize
    }

    /// As [`Machine::microaddress`].
    pub fn microaddress(&self) -> u16 {
        self.processor.microaddress
    }

    /// As [`Machine::waited`].
    pub fn waited(&self) -> u8 {
        self.processor.waited
    }

    /// As [`Machine::micro_returns`].
    pub fn micro_returns(&self) -> &[u16] {
        self.processor.returns.addresses()
    }

    /// As [`Machine::alarm`].
    pub fn alarm(&self) -> Option<Alarm> {
        self.processor.alarm
    }

    /// As [`Machine::is_between_operators`].
    pub fn is_between_operators(&self) -> bool {
        self.waited() == 0 && self.host.core.microstore.decoded(self.microaddress()).dispatches()
    }

    /// Whether the bootstrap has yet to hand over to its MCP.
    pub fn is_booting(&self) -> bool {
        let begun = if self.record.is_some() { self.register(Register::Start) } else { self.host.operators() };
        begun == 0 && !self.is_between_operators()
    }

    /// As [`Machine::will_be_interrupted`].
    pub fn will_be_interrupted(&self) -> bool {
        let is_pending = self.record_cell(RecordCell::Pending).is_some_and(|pending| pending != 0);
        if self.is_running() {
            self.host.will_be_interrupted()
        } else {
            is_pending && CONTROL.of(self.register(Register::P)) == 0
        }
    }
}
