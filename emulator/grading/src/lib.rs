//! Exercises: the spec that describes one, and the judging of a submission against its cases.
//!
//! Start reading at [`Spec`], and then [`try_case`]. The command line and the browser both judge with this crate, and
//! each supplies a [`Launcher`] that builds the machines. It must never know where a submission came from or what
//! becomes of a mark, and never open a file.

mod answers;
mod batch;
mod case;
mod faults;
mod generator;
mod limits;
mod points;
mod problem;
mod spec;
mod trial;

pub use answers::quote;
pub use batch::{BatchRun, line_reader, run_to_end};
pub use case::Case;
pub use points::Points;
pub use problem::{Flaw, Problem};
pub use spec::Spec;
pub use trial::{Launcher, Trial, ask_solution, try_case};
