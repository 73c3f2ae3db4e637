//! A machine's state as plain data: frames, stacks, tasks, nests, the heap and pictures.
//!
//! Start reading at [`Inspector`], which explains the words of a machine by the tables in [`Programs`]. The [`view`]
//! module builds on it, and gives every face the same data to draw.
//!
//! This crate must never change or run a machine, and knows nothing of commands, terminals or files. All that it knows
//! of the MCP by name is listed in [`mcp_symbols`].

mod classes;
mod clauses;
mod console_log;
mod heap;
mod inspector;
pub mod mcp_symbols;
mod picture;
mod programs;
pub mod text;
pub mod view;

pub use classes::FAULT_CLASS;
pub use clauses::{CatchClause, Connection};
pub use console_log::{ConsoleEntry, ConsoleLog, Speaker};
pub use heap::{Reachable, Text};
pub use inspector::*;
pub use picture::{Drawing, Filling, Part, Picture};
pub use programs::{Place, ProgramId, Programs, Scope, SourcePosition};
pub use view::RetainedView;
