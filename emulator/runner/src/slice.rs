//! What one slice of running comes to.

use b6700_host::Hit;
use b6700_inspect::ConsoleEntry;
use b6700_microcode::microword::Alarm;
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;

/// The result of [`Runner::run_until`](crate::Runner::run_until).
#[derive(Debug, Default)]
pub struct Slice {
    /// Why it is over.
    pub outcome: Outcome,
    /// What has left the machine, in order. A cycle that is replayed does not produce its output again.
    pub output: Vec<Output>,
    /// The breakpoints that were reached at its last cycle.
    pub hits: Vec<Hit>,
    /// Whether it replayed a change by the user, which no breakpoint would have noticed.
    pub has_edit: bool,
}

/// Why a slice is over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// The machine can simply be run on.
    #[default]
    Paused,
    /// The machine is reading from this unit, and its clock stands still until it has an answer.
    NeedsInput(Unit),
    /// The machine will not go on by itself.
    Ended(Ending),
}

/// Why a machine will not go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It has halted with this status.
    Halted(Word),
    /// The second alarm came while it was raising the first.
    DoubleAlarm(Alarm, Alarm),
    /// It is idle until something is typed.
    WantsInput,
    /// It is idle, and nothing will ever wake it.
    Stalled,
    /// It has run for as many cycles as it may.
    CycleLimit,
    /// The one operator on the bench is done.
    BenchDone,
    /// The MCP has faulted, loops or idles.
    McpFailed {
        /// The cause, its place and a traceback.
        report: String,
        /// Whether the machine could still be run further, as one that loops can.
        could_run: bool,
    },
}

/// Something that has left the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// Characters that it has printed, or a line that it has read from the keyboard.
    Console(ConsoleEntry),
    /// A write to the user's pack.
    Pack {
        /// Where the first word goes.
        position: u64,
        /// The words, with their tags.
        words: Vec<Word>,
    },
}
