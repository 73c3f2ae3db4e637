//! Tests of the debugger's model, on the real firmware and MCP.

mod changing;
mod commands;
mod common;
mod heap_frames;
mod limits;
mod machines;
mod moving;
mod objects;
mod seeing;
mod snapshots;
mod stopping;
mod system;
mod travelling;
