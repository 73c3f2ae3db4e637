//! The debugger, without a terminal. The screen and `--script` are two views of one [`Debugger`].
//!
//! | to learn | read |
//! | --- | --- |
//! | what can be asked of it | `command/table.rs` |
//! | how it goes backwards | `run.rs`, `record.rs`, `history.rs`, `motion.rs` |
//! | when it stops | `goal.rs`, `breakpoint.rs` |
//! | how it reads a machine | [`scene`], `expression/` |
//! | what it shows | [`view`] |
//! | what it exports | [`study`], `picture/` |
//! | how it changes a machine | `microprogram.rs`, `bench.rs`, `row_maker.rs`, `snapshot.rs` |
//! | how it tells that the MCP has failed | `watchdog.rs` |
//! | how it explains a fault | `fault_watch.rs`, `culprit.rs` |

mod bench;
mod breakpoint;
mod command;
mod culprit;
mod debugger;
mod disk;
mod error;
mod expression;
mod fault_watch;
mod goal;
mod history;
mod input_file;
mod interrupt;
mod live;
mod microprogram;
mod motion;
pub mod output_file;
mod picture;
mod programs;
mod record;
mod report;
mod row_maker;
mod run;
pub mod scene;
mod script;
mod snapshot;
pub mod study;
pub mod text;
#[cfg(test)]
mod toy;
pub mod view;
mod watchdog;

pub use command::{COMMANDS, Command, Group};
pub use debugger::{Debugger, Grain, Pace, Progress, Reply, Request, Setup};
pub use disk::Disk;
pub use error::{Error, ErrorKind};
pub use fault_watch::{FaultWatch, ReportedFault};
pub use history::HISTORY_BYTES;
pub use live::{Past, Sequel};
pub use programs::{Place, ProgramId, Programs, Scope};
pub use record::Writing;
pub use script::Finish;
pub use watchdog::{MCP_PATIENCE, Watchdog};
