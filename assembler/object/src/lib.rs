//! Object code: how it is built, stored, bound to the blocks around it, and read back.
//!
//! A translator looks names up in an [`Environment`], emits through a [`Builder`], and gets an [`Object`]. The object
//! carries its own debug tables ([`Routine`], [`Cell`], [`Row`]) and names every outer couple that it uses
//! ([`Import`]), so it can be taken apart without the firmware and bound again to a later one.
//!
//! Start reading at [`Builder`]. This crate must never know a source language, or how code is loaded and run.

mod bind;
mod builder;
mod check;
mod decode;
mod environment;
mod error;
mod exports;
mod format;
mod imports;
mod listing;
mod lookup;
mod names;
mod object;
pub mod spelling;
mod tables;

pub use b6700_source::stored::FormatError;
pub use bind::BindError;
pub use builder::{Builder, Destination, Entry, EntryForm, Label, Operand, Text};
pub use decode::{Decoded, Instruction};
pub use environment::Environment;
pub use error::{BuildError, BuildErrorKind};
pub use exports::{Export, ExportKind, Formal, Passing, Signature, Specification};
pub use imports::{Import, Shape};
pub use listing::{disassemble, listing};
pub use object::{Code, Object, Segment};
pub use tables::{
    ArrayPart, Cell, CellKind, Extent, Location, NamedLabel, Routine, RoutineId, RoutineKind, Row, SYMBOL_NAMES,
    SourceLine,
};
