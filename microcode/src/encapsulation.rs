//! The record of an encapsulated machine, through which a monitor and the host talk to each other.
//!
//! The monitor fills in a record and writes its address to the machine port. The host exchanges the processor's state
//! with the one in the record, and runs the inner machine until it traps. Then it exchanges them again. So while the
//! inner machine runs, its record holds the state of the machine outside it.

use strum::{FromRepr, IntoStaticStr, VariantArray};

use crate::microword::{RETURN_DEPTH, Register};

/// The cells of a record, all of which are operands. The MCP knows them as `baseCell`, `limitCell` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum RecordCell {
    /// The address, in the monitor's memory, of the inner machine's word 0.
    Base,
    /// How many words the inner machine has.
    Limit,
    /// It traps at the first dispatch after it has run for so many cycles.
    Allowance,
    /// Not zero if one of its units has an interrupt pending.
    Pending,
    /// What the port that it last trapped on is to read as.
    Answer,
    /// For a debugger: the position, on the job pack, of the system that it was booted from.
    System,
    /// For a debugger: not zero if its disks are the real ones.
    Dedicated,
    /// Written by the host: the cycles that it ran for.
    Used,
    /// Written by the host: the [`Trap`].
    Trap,
    /// Written by the host: the port, or the micro-address that was to be written.
    Port,
    /// Written by the host: what was to go to the port, or the address of the packed microword.
    Value,
    /// The microword under way. The state that is exchanged begins here.
    Microaddress,
    /// The bit of the alarm that has been raised since the last dispatch, or 0.
    Alarm,
    /// The depth of the micro-return stack, whose addresses follow.
    Returns,
    /// The low 48 bits of each register in turn.
    Registers = RecordCell::Returns as isize + 1 + RETURN_DEPTH as isize,
    /// The high 16 bits of each.
    HighBits = RecordCell::Registers as isize + Register::COUNT as isize,
}

/// The words of a record.
pub const RECORD_WORDS: usize = RecordCell::HighBits as usize + Register::COUNT;
/// The cycles that an exchange takes: one for each word of the state.
pub const EXCHANGE_CYCLES: u8 = (RECORD_WORDS - RecordCell::Microaddress as usize) as u8;
/// How many machines can run one inside another. Memory holds fewer MCPs than this.
pub const MAX_DEPTH: usize = 32;

/// Why an encapsulated machine has given the processor back. The MCP knows them as `inputTrap` and so on.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromRepr, IntoStaticStr, VariantArray, serde::Serialize, serde::Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[repr(u64)]
pub enum Trap {
    /// Its allowance is spent, or a machine outside it has an interrupt to take.
    Preemption,
    /// A microword reads a port.
    Input,
    /// A microword writes a port.
    Output,
    /// A microword waits for an interrupt.
    Sleep,
    /// A microword writes to the microstore.
    Microstore,
    /// A second alarm has come before the next dispatch, which would stop a real machine.
    DoubleAlarm,
}

impl Trap {
    /// Whether a microword is waiting for the monitor to do its work. It is finished when the machine is next entered.
    pub fn is_emulated(self) -> bool {
        !matches!(self, Trap::Preemption | Trap::DoubleAlarm)
    }
}
