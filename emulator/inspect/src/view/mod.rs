//! What there is to see, as plain data that can be serialised. A face draws it, and a script prints its `Display`.
//!
//! Each view is filled in by a method of [`Views`]. All text in a view is safe to send to a terminal, except where a
//! field says otherwise.

mod backtrace;
mod cactus;
mod code;
mod console;
mod coroutines;
mod data_path;
mod display;
mod focus;
mod heap;
mod machines;
mod memory_map;
mod microcode;
mod nest;
mod source;
mod stack;
mod status;
mod tasks;
mod timeline;
mod word;

pub use backtrace::BacktraceView;
pub use cactus::{Branch, CactusView};
pub use code::{CodeLine, CodeView};
pub use console::{ConsoleLine, ConsoleView};
pub use coroutines::{CoroutineView, CoroutinesView};
pub use data_path::{DataPathView, PathUnit, RegisterUse, register_text};
pub use display::{DisplayRegister, DisplayView};
pub use focus::{Focus, PreviousStop};
pub use heap::{HeapView, RetainedView};
pub use machines::{MachineRow, MachinesView};
pub use memory_map::MemoryMapView;
pub use microcode::MicrocodeView;
pub use nest::{IpRecordView, NestView, TowerLevel};
pub use source::SourceView;
pub use stack::{FrameView, StackView};
pub use status::StatusView;
pub use tasks::{TaskView, TasksView};
pub use timeline::{TimeSlice, TimelineView};
pub use word::{FieldView, WordDetail, WordView};

use std::collections::VecDeque;

use crate::console_log::ConsoleLog;
use crate::inspector::{Frame, Inspector};
use crate::programs::Place;

/// What a machine's own state does not tell about its run.
pub struct RunState<'a> {
    /// The furthest cycle that has been reached.
    pub furthest: u64,
    /// Whether one operator is being tried on the bench, with no MCP.
    pub is_bench: bool,
    /// Whether source steps enter the MCP.
    pub enters_mcp: bool,
    /// Why the machine will not go on from this cycle, as a sentence.
    pub ending: Option<String>,
    /// What has been printed and typed.
    pub console: &'a ConsoleLog,
    /// Characters that have been typed and not yet read. `None` is an end of input.
    pub typed: &'a VecDeque<Option<u8>>,
    /// Whether the machine is waiting for the keyboard.
    pub wants_input: bool,
    /// When the processor moved to a stack, and to which.
    pub switches: &'a VecDeque<(u64, u16)>,
    /// The instructions that have an enabled breakpoint.
    pub breakpoints: Vec<Place>,
    /// The microwords that have one.
    pub microcode_breakpoints: Vec<u16>,
}

/// The views of one instant. Make one for each drawing of the screen, so that its views share their work.
pub struct Views<'a> {
    /// The machine itself, for whatever no view offers.
    pub inspector: Inspector<'a>,
    run: RunState<'a>,
    focus: &'a Focus,
}

impl<'a> Views<'a> {
    /// Reads nothing until a view is asked for.
    pub fn new(inspector: Inspector<'a>, run: RunState<'a>, focus: &'a Focus) -> Views<'a> {
        Views { inspector, run, focus }
    }

    /// The frame in which `print` looks names up.
    pub fn selected_frame(&self) -> Option<Frame> {
        self.focus.selected_frame(&self.inspector)
    }

    /// The number of the stack that the selected frame is on, or else of the running one.
    pub fn selected_stack(&self) -> u16 {
        self.selected_frame().map_or(self.inspector.running_stack().number, |frame| frame.id.stack)
    }
}
