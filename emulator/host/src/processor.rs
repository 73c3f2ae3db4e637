//! The processor's state: its registers, its sequencer and its counters. All of it is plain data.

use b6700_microcode::microword::{Alarm, RETURN_DEPTH, Register, Vector};
use b6700_microcode::word::Word;
use serde::{Deserialize, Serialize};

/// How many cycles an operator may run, sleep aside, before the loop alarm.
pub const LOOP_CYCLES: u64 = 1 << 20;

/// The addresses to which micro-calls will return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ReturnStack {
    /// Zero above `depth`, so that equal stacks compare equal.
    addresses: [u16; RETURN_DEPTH],
    depth: u8,
}

impl ReturnStack {
    /// Says whether there was room.
    #[inline(always)]
    pub(crate) fn push(&mut self, address: u16) -> bool {
        let Some(top) = self.addresses.get_mut(usize::from(self.depth)) else { return false };
        *top = address;
        self.depth += 1;
        true
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<u16> {
        let address = std::mem::take(self.addresses.get_mut(usize::from(self.depth).wrapping_sub(1))?);
        self.depth -= 1;
        Some(address)
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        if self.depth != 0 {
            *self = ReturnStack::default();
        }
    }

    /// The addresses, oldest first.
    pub fn addresses(&self) -> &[u16] {
        self.addresses.get(..usize::from(self.depth)).unwrap_or(&self.addresses)
    }
}

/// Why the machine will run no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum End {
    Halted(Word),
    DoubleAlarm(Alarm, Alarm),
}

/// Everything in the machine but memory, the microstore and the devices.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Processor {
    /// The display, then the other registers, in the order of [`Register`].
    pub registers: [[u64; 32]; 2],
    /// Cycles since the machine was switched on.
    pub clock: u64,
    /// Operators begun since then.
    pub operators: u64,
    /// The cycle from which the loop alarm counts.
    pub began: u64,
    /// The microword under way.
    pub microaddress: u16,
    /// The cycles that it has waited already.
    pub waited: u8,
    /// Where micro-calls return to.
    pub returns: ReturnStack,
    /// The alarm raised since the last dispatch.
    pub alarm: Option<Alarm>,
    pub(crate) end: Option<End>,
}

impl Processor {
    /// The index of a register that holds all ones, from which a constant is made by masking.
    pub const ONES: u8 = Register::Selected as u8 + 1;

    pub(crate) fn new() -> Processor {
        let mut processor = Processor {
            registers: [[0; 32]; 2],
            clock: 0,
            operators: 0,
            began: 0,
            microaddress: Vector::HaltLoad as u16,
            waited: 0,
            returns: ReturnStack::default(),
            alarm: None,
            end: None,
        };
        processor.set(Processor::ONES, u64::MAX);
        processor
    }

    /// The register with this index.
    #[inline(always)]
    pub fn get(&self, index: u8) -> u64 {
        self.registers.as_flattened()[usize::from(index % 64)]
    }

    /// All 64 bits of a register.
    #[inline(always)]
    pub fn register(&self, register: Register) -> u64 {
        self.get(register as u8)
    }

    /// Replaces the register with this index.
    #[inline(always)]
    pub fn set(&mut self, index: u8, value: u64) {
        self.registers.as_flattened_mut()[usize::from(index % 64)] = value;
    }

    /// The last cycle on which a microword of this operator can end without the loop alarm.
    pub fn loop_deadline(&self) -> u64 {
        self.began.saturating_add(LOOP_CYCLES)
    }

    /// Abandons the operator, and sends the sequencer to the alarm's vector.
    pub(crate) fn raise(&mut self, alarm: Alarm) {
        if let Some(first) = self.alarm {
            self.end = Some(End::DoubleAlarm(first, alarm));
            return;
        }
        self.alarm = Some(alarm);
        self.set(Register::C as u8, 1 << alarm as u8);
        self.jump(Vector::Alarm as u16);
    }

    /// Starts afresh at a microword.
    pub(crate) fn jump(&mut self, microaddress: u16) {
        (self.microaddress, self.waited, self.began) = (microaddress, 0, self.clock);
        self.returns.clear();
    }
}
