//! The panes. Each draws one view of the debugger on a [`Canvas`], and returns the rest of its title.

mod cactus;
mod calls;
mod canvas;
mod console;
mod data_path;
pub mod display;
mod heap;
mod memory;
mod nest;
mod source;
pub mod stack;
mod tasks;
pub mod word;

use b6700_inspect::WordLocation;
use b6700_inspect::view::Views;

pub use canvas::Canvas;
pub use source::file_name;

/// A part of the screen. `focus` and `zoom` know it by this name, in lower case with hyphens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Pane {
    /// ALGOL or assembly.
    Source,
    /// The instructions of one routine.
    Code,
    /// A stack, with the display beside it.
    Stack,
    /// The microword under way.
    Microcode,
    /// The registers and units that it uses.
    DataPath,
    /// The fields of one word.
    Word,
    /// The dynamic and static chains.
    Calls,
    /// What has been printed and typed.
    Console,
    /// The MCP's tasks and queues.
    Tasks,
    /// Every stack, and the links between them.
    Cactus,
    /// Which task had the processor when.
    Timeline,
    /// What memory is used for.
    Memory,
    /// The tower of interpreters.
    Nest,
    /// The objects and retained frames.
    Heap,
}

impl Pane {
    pub(crate) fn title(self) -> String {
        let name = self.to_string().replace('-', " ");
        name[..1].to_uppercase() + &name[1..]
    }

    /// `word` is the one that the user has chosen.
    pub(crate) fn draw(self, canvas: &mut Canvas, views: &Views, word: Option<WordLocation>) -> String {
        match self {
            Pane::Source => source::source(canvas, views),
            Pane::Code => source::code(canvas, views),
            Pane::Stack => stack::draw(canvas, views),
            Pane::Microcode => source::microcode(canvas, views),
            Pane::DataPath => data_path::draw(canvas, views),
            Pane::Word => word::draw(canvas, views, word),
            Pane::Calls => calls::draw(canvas, views),
            Pane::Console => console::draw(canvas, views),
            Pane::Tasks => tasks::tasks(canvas, views),
            Pane::Cactus => cactus::draw(canvas, views),
            Pane::Timeline => tasks::timeline(canvas, views),
            Pane::Memory => memory::draw(canvas, views),
            Pane::Nest => nest::nest(canvas, views),
            Pane::Heap => heap::draw(canvas, views),
        }
    }
}
