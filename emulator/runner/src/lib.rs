//! Boots a machine and drives it. Every command and every face runs the machine through a [`Runner`].
//!
//! Start reading at [`Runner::boot`], and then [`Runner::run_until`]. The runner answers the MCP's requests to the
//! compiler, reports an MCP that has failed, and can record every input so that the run can be repeated.
//!
//! It must never touch a file, a clock, a thread or a terminal. Programs and the user's pack are handed to it as values,
//! it runs only as many cycles as it is asked to, and it hands back whatever the machine has written.

mod fault_origin;
mod fault_watch;
mod microprogram;
mod record;
mod runner;
mod settings;
mod slice;
mod watchdog;

pub use fault_origin::{LOOK_BACK, fault_origin, has_user_microcode};
pub use fault_watch::ReportedFault;
pub use microprogram::{Layer, Microprogram};
pub use record::{Record, is_edit};
pub use runner::Runner;
pub use settings::{Encapsulation, EngineKind, Settings, UserPack};
pub use slice::{Ending, Outcome, Output, Slice};
