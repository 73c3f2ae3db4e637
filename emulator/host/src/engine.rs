//! What an engine is, and what another one needs in order to run the same machine. Drivers need none of it.

pub use crate::Core;
pub use crate::cycle::execute;
pub use crate::decode::Decoded;
pub use crate::domain::{Domain, Primitive};
pub use crate::integers::{Integers, Observation};
pub use crate::memory::Memory;
pub use crate::microstore::Microstore;
pub use crate::processor::{Processor, ReturnStack};
use crate::stop::Stop;

/// A way of running a machine. Every engine reaches the same state at every cycle.
pub trait Engine: Send {
    /// Runs until the clock reads `limit`, or something stops the machine sooner.
    fn run_until(&mut self, core: &mut Core, limit: u64) -> Stop;

    /// Another engine of the same kind, which has run nothing yet.
    fn fresh(&self) -> Box<dyn Engine>;

    /// How the engine has spent its time.
    fn statistics(&self) -> Statistics {
        Statistics::default()
    }
}

/// How an engine that compiles has spent its time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The cycles that were run by native code.
    pub native_cycles: u64,
    /// How often native code was left, by cause.
    pub exits: Vec<(&'static str, u64)>,
    /// The time spent compiling.
    pub compiling: std::time::Duration,
    /// The bytes of native code that are held now.
    pub code_bytes: usize,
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
