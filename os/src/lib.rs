//! The software that the machine runs, and the packs that carry it there.
//!
//! The operating system itself is ALGOL, under `mcp/`; start at `mcp/mcp.alg`. The Rust here only lays out words: a
//! [`System`] is a firmware and an MCP on a system pack, and a [`JobPack`] holds the programs that it is to run.
//! It must never run the machine or open a file.

mod error;
mod inner_system;
mod job_pack;
mod library_index;
mod line_table;
pub mod link;
mod manual;
mod retranslation;
mod shipped;
mod system;
mod system_pack;
pub mod user_pack;

pub use b6700_algol::{Closures, Compiled, Dialect, Dispatch, Options as Lowering, Stage, Unwind};

pub use error::LoadError;
pub use inner_system::{dedicated_memory, is_mcp, system_name};
pub use job_pack::{DEFAULT_TIME_SLICE, JobPack, Mode};
pub use library_index::LibraryEntry;
pub use shipped::{Example, MCP_SOURCES, STAGE_SOURCES};
pub use system::{MIN_MEMORY_WORDS, System, mcp_constants};
