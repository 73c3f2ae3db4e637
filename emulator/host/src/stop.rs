//! Why a machine stops running.

use b6700_microcode::microword::Alarm;
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;

use crate::breakpoints::Hit;

/// Why [`Machine::run_until`](crate::Machine::run_until) returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The clock reads the cycle that was asked for.
    Reached,
    /// The halt port has been written. The machine runs no further.
    Halted {
        /// What was written.
        status: Word,
    },
    /// A read is due, and nothing is queued. The clock stands still until `Input::Characters`,
    /// `Input::EndOfInput` or `Input::NotYet` answers it.
    NeedsInput(Unit),
    /// The machine is asleep with no event ahead. The clock stands still until an `Input` wakes it.
    Idle,
    /// A second alarm came before the next dispatch. The machine runs no further.
    DoubleAlarm {
        /// The alarm that was being handled.
        first: Alarm,
        /// The one that its handling raised.
        second: Alarm,
    },
    /// These breakpoints have been reached.
    Break(Vec<Hit>),
}
