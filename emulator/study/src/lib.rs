//! Studying a whole run: trace tables, event traces, profiles and the stepping page.
//!
//! Each is an [`Observer`], which a [`Tracer`] shows every operator and microword of the real machine. Nothing is
//! simulated a second time, and being watched changes nothing: the run has the cycles and the digest of any other.
//!
//! An observer that only counts can be given the machine's log instead, and then the run is at an engine's own speed.
//!
//! Start reading at `tracer.rs`; `events.rs` is the shortest observer. This crate must never give the machine an input
//! or open a file. Its caller drives the runner, and says where a document goes.

mod call_tree;
mod events;
mod html;
mod meter;
mod page;
mod profile;
mod profiler;
mod runs;
mod spreadsheet;
mod table;
mod tracer;
mod waveform;

pub use events::{EventKind, EventLog};
pub use meter::{Meter, Timed, Usage};
pub use page::Page;
pub use profile::Profile;
pub use profiler::Profiler;
pub use spreadsheet::csv;
pub use table::{Selection, TableFormat, TableRecorder, TraceTable};
pub use tracer::{Dispatch, Observer, Tracer};
pub use waveform::Waveform;
