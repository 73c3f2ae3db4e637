//! Every style on the screen.
//!
//! Only the terminal's own named colours are used, and never as a background. No colour means anything alone: each
//! goes with a mark or a label, so [`strip_colours`] loses nothing.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
/// Rules, comments, popped words and idle units.
pub const FAINT: Style = Style::new().dim();
/// What runs next. It goes with `▶`.
pub const CURRENT: Style = Style::new().green().bold();
/// What has changed since the last stop. It goes with `+`.
pub const CHANGED: Style = Style::new().yellow().bold();
/// Breakpoints, errors and stale registers.
pub const ALARM: Style = Style::new().red().bold();
/// The cursor's row, and the title of the pane that has the keys.
pub const CHOSEN: Style = Style::new().reversed();
pub const KEY: Style = Style::new().cyan().bold();
pub const READ: Style = Style::new().cyan();
pub const WRITTEN: Style = CHANGED;

/// The colour of the nth of several things that must be told apart, such as lexical levels or tasks.
pub fn nth(index: usize) -> Style {
    const COLOURS: [Color; 5] = [Color::Blue, Color::Magenta, Color::Cyan, Color::Green, Color::Yellow];
    Style::new().fg(COLOURS[index % COLOURS.len()])
}

/// Leaves only bold, dim and the like.
pub fn strip_colours(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        cell.set_fg(Color::Reset).set_bg(Color::Reset);
    }
}
