//! The screen, driven by keys and the mouse and drawn into a buffer. `tests/system/terminal.rs` has a real terminal.

mod harness;
mod keys;
mod looks;
mod sizes;
mod typing;
