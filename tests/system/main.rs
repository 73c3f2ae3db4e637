//! Tests of the whole system, through the binary.

mod algol;
mod bad_input;
mod building;
mod burroughs;
mod common;
mod conformance;
mod debugging;
mod docs;
mod extending;
mod grading;
#[cfg(unix)]
mod interrupting;
mod lessons;
mod limits;
mod manuals;
mod mcp;
mod nests;
mod numbers;
mod packs;
mod pointers;
mod sittings;
mod spellings;
mod studying;
#[cfg(unix)]
mod teletype;
#[cfg(unix)]
mod terminal;
mod transcripts;
