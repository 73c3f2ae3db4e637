//! Source files, diagnostics, and the envelope of stored files: what every translator needs, whatever its language.
//!
//! Start reading at [`Source`] and [`Diagnostic`]. This crate knows nothing about the machine or any language, and never
//! opens a file: its callers pass in an implementation of [`Files`].

mod diagnostic;
pub mod display;
mod files;
mod span;
mod spelling;
pub mod stored;
mod text;

pub use diagnostic::{Diagnostic, MAX_DIAGNOSTICS, Rejection};
pub use files::{Files, MAX_SOURCE_BYTES, has_suffix};
pub use span::Span;
pub use spelling::nearest;
pub use text::{Lines, Source};
