//! Reading and writing the record of an encapsulated machine. Whatever its words hold, they make some state.

use b6700_microcode::encapsulation::{RECORD_WORDS, RecordCell};
use b6700_microcode::microword::{Alarm, RETURN_DEPTH, Register};
use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::word::Word;

use crate::decode::NOWHERE;
use crate::memory::{Memory, Window};
use crate::processor::{Processor, ReturnStack};

/// A record, by its real address. All of it lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record(pub u32);

impl Record {
    /// The record at an address of a machine, with the window that it asks for, if both lie within that machine.
    pub fn find(memory: &Memory, outer: Window, address: u64) -> Option<(Record, Window)> {
        let record = Record(outer.part(address, RECORD_WORDS as u64)?.base);
        Some((record, outer.part(record.get(memory, RecordCell::Base), record.get(memory, RecordCell::Limit))?))
    }

    pub fn get(self, memory: &Memory, cell: RecordCell) -> u64 {
        self.element(memory, cell, 0)
    }

    fn element(self, memory: &Memory, first: RecordCell, index: usize) -> u64 {
        Word::VALUE.of(memory.read_real(self.address(first, index)).unwrap_or(0))
    }

    fn address(self, first: RecordCell, index: usize) -> u32 {
        self.0 + first as u32 + index as u32
    }

    /// Writes a number for the monitor to compute with. One that is too large for that becomes the largest integer.
    pub fn set(self, memory: &mut Memory, cell: RecordCell, number: u64) {
        memory.write_real(self.address(cell, 0), number.min(MAX_INTEGER));
    }

    /// The real addresses of the two words that hold a register, each with what it has of these bits.
    pub fn register_words(self, index: usize, bits: u64) -> [(u32, u64); 2] {
        [
            (self.address(RecordCell::Registers, index), Word::VALUE.of(bits)),
            (self.address(RecordCell::HighBits, index), bits >> Word::VALUE.width()),
        ]
    }

    /// The state in the record, with the counters of `running`.
    pub fn load(self, memory: &Memory, running: &Processor) -> Processor {
        let mut processor = Processor { waited: 0, began: running.clock, end: None, ..running.clone() };
        for index in 0..Register::COUNT {
            let [low, high] =
                [RecordCell::Registers, RecordCell::HighBits].map(|half| self.element(memory, half, index));
            processor.set(index as u8, high << Word::VALUE.width() | low);
        }
        let microaddress = |number: u64| number.min(NOWHERE.into()) as u16;
        processor.microaddress = microaddress(self.get(memory, RecordCell::Microaddress));
        let alarms = [Alarm::Loop, Alarm::InvalidAddress, Alarm::UnknownOperator];
        processor.alarm = alarms.into_iter().find(|&alarm| self.get(memory, RecordCell::Alarm) == 1 << alarm as u8);
        processor.returns = ReturnStack::default();
        for index in 1..=self.get(memory, RecordCell::Returns).min(RETURN_DEPTH as u64) as usize {
            processor.returns.push(microaddress(self.element(memory, RecordCell::Returns, index)));
        }
        processor
    }

    /// Puts a state in the record.
    pub fn store(self, memory: &mut Memory, processor: &Processor) {
        for index in 0..Register::COUNT {
            for (address, bits) in self.register_words(index, processor.get(index as u8)) {
                memory.write_real(address, bits);
            }
        }
        let returns = processor.returns.addresses();
        self.set(memory, RecordCell::Microaddress, processor.microaddress.into());
        self.set(memory, RecordCell::Alarm, processor.alarm.map_or(0, |alarm| 1 << alarm as u8));
        self.set(memory, RecordCell::Returns, returns.len() as u64);
        for (index, &address) in (1..).zip(returns) {
            memory.write_real(self.address(RecordCell::Returns, index), address.into());
        }
    }
}
