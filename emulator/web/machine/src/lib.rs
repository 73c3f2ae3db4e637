//! The machine as the browser's workers call it. Arguments and answers are JSON, whose types are in `../src/model.ts`.
//!
//! Start reading at [`Session`], which is a program under the debugger. This crate must never know how anything is
//! drawn or stored, and every call returns after a bounded number of cycles, so that the page can stop the machine.

mod catalogue;
mod console;
mod diagnostics;
mod exercise;
mod names;
mod operator_copy;
mod project;
mod scene;
mod session;
mod stack_scene;
mod storage;
mod study;

pub use catalogue::{catalogue, mcp_file};
pub use console::Console;
pub use diagnostics::Analysis;
pub use exercise::check_exercise;
pub use operator_copy::operator_copy;
pub use session::Session;
pub use study::{profile, trace_table};

/// A refusal is a message for the user. JavaScript receives it as a thrown string.
type Result<T> = std::result::Result<T, String>;
