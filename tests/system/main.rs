//! Tests of the whole system, through the binary.

mod algol;
mod bad_input;
mod building;
mod common;
mod conformance;
mod debugging;
mod docs;
mod extending;
mod mcp;
mod numbers;
mod pointers;
#[cfg(unix)]
mod terminal;
