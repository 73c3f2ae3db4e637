//! The rules across the top of panes and pages, and the titles on them.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::text::{clip, indented, put, split_off};
use super::theme::{CHOSEN, FAINT, PLAIN, STRONG};

/// Writes a title on a rule.
pub fn draw_title(buffer: &mut Buffer, rule: Rect, name: &str, detail: &str, focused: bool) {
    let title = Line::from(vec![Span::styled(format!(" {name}"), STRONG), Span::raw(detail)]);
    let mut title = clip(&title, 0, usize::from(rule.width).saturating_sub(2));
    title.push_span(" ");
    put(buffer, indented(rule, 1), 0, &title.style(if focused { CHOSEN } else { PLAIN }));
}

/// Draws a rule along the top of an area, and returns what is beneath it.
pub fn draw_rule(buffer: &mut Buffer, area: Rect) -> Rect {
    put(buffer, area, 0, &Line::styled("─".repeat(area.width.into()), FAINT));
    split_off(area, usize::from(area.height).saturating_sub(1)).1
}
