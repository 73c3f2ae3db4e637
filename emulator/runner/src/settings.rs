//! What can be chosen about a machine before it is switched on.

use b6700_host::engine::{Engine, Stepping};
use b6700_microcode::layout::MEMORY_WORDS;
use b6700_microcode::word::Word;
use b6700_os::{DEFAULT_TIME_SLICE, Mode, System};

/// The default runs its programs and halts, with all of memory, the stepping engine and no user's pack.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What the MCP does once it is up.
    pub mode: Mode,
    /// The cycles that a task may run while another is ready.
    pub time_slice: u32,
    /// The words of memory.
    pub memory_words: usize,
    /// What runs the microcode.
    pub engine: EngineKind,
    /// The pack that holds the user's files.
    pub user_pack: UserPack,
    /// The cycle beyond which the machine may not run.
    pub cycle_limit: Option<u64>,
    /// The machines inside the real one.
    pub encapsulation: Encapsulation,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            mode: Mode::Run,
            time_slice: DEFAULT_TIME_SLICE,
            memory_words: MEMORY_WORDS,
            engine: EngineKind::Step,
            user_pack: UserPack::default(),
            cycle_limit: None,
            encapsulation: Encapsulation::default(),
        }
    }
}

/// The default runs the programs on the real machine.
#[derive(Clone, Debug, Default)]
pub struct Encapsulation {
    /// How many shipped MCPs lie outside the one that runs the programs.
    pub depth: usize,
    /// Further systems, which the operator and programs can start machines from by name.
    pub systems: Vec<System>,
    /// Whether an encapsulated machine may load microcode.
    pub lends_microstore: bool,
}

/// The machine works on a copy of these words. Its writes come back as [`Output::Pack`](crate::Output::Pack).
#[derive(Clone, Debug, Default)]
pub struct UserPack {
    /// The contents, as far as they have ever been written.
    pub words: Vec<Word>,
    /// The size of the pack, which has zeros after those words.
    pub capacity_words: usize,
    /// Whether the user has named it, so that it may hold files already.
    pub is_named: bool,
    /// Whether the MCP should say that nothing written to it will be kept.
    pub is_discarded: bool,
}

/// Every engine gives the same cycles and the same results. Without the feature `fast`, they all step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    /// Runs one microword at a time.
    Step,
    /// Compiles the code that runs most to native code.
    Fast,
    /// Compiles almost everything at once, to test the compiling engine.
    Eager,
}

impl EngineKind {
    pub(crate) fn engine(self) -> Box<dyn Engine> {
        match self {
            #[cfg(feature = "fast")]
            EngineKind::Fast => Box::new(b6700_fast::Fast::default()),
            #[cfg(feature = "fast")]
            EngineKind::Eager => Box::new(b6700_fast::Fast::new(b6700_fast::Tuning::EAGER)),
            _ => Box::new(Stepping),
        }
    }
}
