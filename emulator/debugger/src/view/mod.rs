//! What there is to see, as plain data. A screen draws it, and each view's `Display` is its form in a script.
//!
//! All text in a view is safe to send to a terminal, except where a field says otherwise.

mod code;
mod console;
mod microcode;
mod nest;
mod source;
mod stack;
mod status;
mod system;
mod word;

pub use code::{CodeLine, CodeView};
pub use console::{ConsoleLine, ConsoleView, Speaker};
pub use microcode::{DataPathView, MicrocodeView, PathUnit, RegisterUse};
pub use nest::{HeapView, IpRecordView, NestView, RetainedView, TowerLevel};
pub use source::SourceView;
pub use stack::{BacktraceView, DisplayRegister, DisplayView, FrameView, StackView};
pub use status::StatusView;
pub use system::{Branch, CactusView, MemoryMapView, Slice, TaskView, TasksView, TimelineView};
pub use word::{FieldView, WordDetail, WordView};

pub(crate) use microcode::register_text;
pub(crate) use stack::Marks;

use crate::debugger::Debugger;
use crate::scene::{Frame, Scene};

/// The views of one instant. Take one for each drawing of the screen, so that its views share their work.
pub struct Views<'a> {
    /// The machine itself, for whatever no view offers.
    pub scene: Scene<'a>,
    pub(crate) debugger: &'a Debugger,
}

impl Views<'_> {
    /// The frame in which `print` looks names up.
    pub fn selected_frame(&self) -> Option<Frame> {
        self.debugger.selected_frame(&self.scene)
    }
}

impl Debugger {
    /// What there is to see now.
    pub fn views(&self) -> Views<'_> {
        Views { scene: self.run.scene(), debugger: self }
    }
}
