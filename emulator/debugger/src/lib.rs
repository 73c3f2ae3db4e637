//! The debugger: commands, breakpoints, and going backwards. Scripts and the screen drive the same [`Debugger`].
//!
//! It must never know how it is drawn, and reaches files only through a [`Storage`]. It runs the machine through
//! `b6700-runner`, and reads it through `b6700-inspect`.
//!
//! | to learn | start reading at |
//! | --- | --- |
//! | what can be asked of it | `command/table.rs` |
//! | how it goes backwards | `run.rs`, `history.rs`, `motion.rs` |
//! | when it stops | `goal.rs`, `breakpoint.rs`, `binding.rs` |
//! | how it evaluates what is typed | `expression/` |
//! | how it changes a machine | `edited_microcode.rs`, `bench.rs`, `untouched_rows.rs`, `snapshot.rs` |

mod bench;
mod binding;
mod breakpoint;
mod command;
mod debugger;
mod edited_microcode;
mod error;
mod expression;
mod glossary;
mod goal;
mod history;
mod input_file;
mod motion;
mod pace;
mod reply;
mod report;
mod run;
mod script;
mod snapshot;
mod storage;
mod untouched_rows;

pub use command::{COMMANDS, Command, Group, explain, key_name};
pub use debugger::{Debugger, Progress};
pub use error::{Error, ErrorKind};
pub use pace::{Pace, StepSize};
pub use reply::{Reply, Request};
pub use script::Finish;
pub use storage::{NoStorage, Storage};
