//! The checked tree: a program whose names have been resolved and whose types agree.
//!
//! A front end makes one, and `b6700-lower` turns it into code. Every conversion is written out, and so is the way in
//! which each parameter is passed. Loops, conditionals and calls stay whole, since how they become branches and cells
//! is the lowering's business. Start reading at [`Program`].
//!
//! The tree must never know a spelling, a dialect, or a language's rules for finding a name or matching a type.
//!
//! What a program can repeat without nesting, such as the terms of a sum, is a list here. So a tree is no deeper than
//! its text, and the passes may recurse over it.

// Most fields are explained by their names and by the comment on their type.
#![allow(missing_docs)]

mod classes;
mod declarations;
mod exceptions;
mod expressions;
mod lambdas;
mod outline;
mod primitives;
mod statements;
mod symbol;

pub use self::classes::*;
pub use self::declarations::*;
pub use self::exceptions::*;
pub use self::expressions::*;
pub use self::lambdas::*;
pub use self::outline::{as_text, outline};
pub use self::primitives::*;
pub use self::statements::*;
pub use self::symbol::Symbol;

/// Runs one level of a recursion over a program. If the stack is nearly full it goes on in a new piece, so a program
/// may nest more deeply than the caller's stack would allow.
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 2 << 20, level)
}

/// Runs work that holds a whole tree. Dropping or printing one recurses too, with no chance to call [`deeper`].
pub fn with_room_for_a_tree<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(7 << 20, 8 << 20, work)
}
