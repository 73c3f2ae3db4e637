//! The last lines of the console, with whatever has been typed ahead.

use b6700_inspect::Speaker;
use b6700_inspect::view::{ConsoleLine, Views};
use ratatui::text::Line;

use super::canvas::{Canvas, Row};
use crate::paint::text::fold;
use crate::paint::theme::{FAINT, KEY};

pub fn draw(canvas: &mut Canvas, views: &Views) -> String {
    // The log is read from its end, and only as far back as the window and one more page.
    let reach = canvas.viewport.first.max(canvas.viewport.cursor.unwrap_or(0)) + 2 * canvas.height() + 3;
    let (view, width) = (views.console(reach), canvas.width().saturating_sub(1));
    let styled = |ConsoleLine { speaker, text }: &ConsoleLine| match speaker {
        Speaker::Program => Line::raw(text.clone()),
        Speaker::Supervisor => Line::styled(text.clone(), FAINT),
        Speaker::Keyboard => Line::styled(format!("< {text}"), KEY),
    };
    let waiting =
        (!view.typed_ahead.is_empty()).then(|| Line::styled(format!("< {} (unread)", view.typed_ahead), FAINT));
    let rows: Vec<_> = view.lines.iter().map(styled).chain(waiting).flat_map(|line| fold(&line, width, 0)).collect();
    canvas.viewport.upward = true;
    let window = canvas.viewport.window("", rows.len(), None, canvas.height());
    let row =
        |item: usize| Row { margin: " ".into(), item: Some(item), ..Row::text(rows[rows.len() - 1 - item].clone()) };
    canvas.put_all(window.rev().map(row));
    if view.wants_input { ": input?".to_owned() } else { String::new() }
}
