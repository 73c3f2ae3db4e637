//! The debugger's screen. It knows nothing of the machine: a key becomes a line for [`b6700_debugger::Debugger`], and
//! a pane draws one of that debugger's views.
//!
//! | to learn | read |
//! | --- | --- |
//! | how the terminal is taken and given back | `raw_terminal.rs`, `terminal.rs` |
//! | what a key or a click does | `keystrokes.rs`, `input.rs`, then `commands.rs` |
//! | how the machine runs between keys | `screen.rs` |
//! | what goes where | `layout.rs`, `draw.rs`, `footer.rs` |
//! | how a pane is drawn and scrolled | `pane/`, `port.rs` |
//! | where text is typed | `prompt.rs`, `editor.rs` |

mod commands;
mod draw;
mod editor;
mod footer;
mod input;
mod keystrokes;
mod layout;
mod notice;
mod paint;
mod pane;
mod port;
mod prompt;
mod raw_terminal;
mod screen;
mod terminal;

pub use keystrokes::Keystrokes;
pub use layout::Layout;
pub use pane::Pane;
pub use raw_terminal::{RawTerminal, TerminalEvent, has_escapes};
pub use screen::{Exit, Screen};
