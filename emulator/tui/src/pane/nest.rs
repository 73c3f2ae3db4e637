//! The tower of interpreters with its ip records, and the heap of retained frames.

use b6700_debugger::view::Views;
use ratatui::text::Line;

use super::sheet::{Row, Sheet};
use crate::paint::theme::{self, CURRENT, FAINT, PLAIN, STRONG};
use crate::port::Target;

/// The most retained frames that can be scrolled through.
const RETAINED_FRAMES: usize = 200;

/// The rows are those of the `nest` command. Choosing one of the tower's chooses its level.
pub fn nest(sheet: &mut Sheet, views: &Views) -> String {
    let view = views.nest();
    let row = |(at, text): (usize, &str)| {
        let level = at.checked_sub(1).and_then(|index| view.tower.get(index));
        let is_heading = at == 0 || at == view.tower.len() + 3;
        let style = match level {
            Some(level) if level.selected => CURRENT,
            Some(level) => level.level.map_or(PLAIN, theme::nth),
            None if is_heading => FAINT,
            None => PLAIN,
        };
        let target = level.and_then(|level| level.level).map(|level| Target::Choice(format!("level {level}")));
        Row { target: target.unwrap_or_default(), ..Row::text(Line::styled(format!(" {text}"), style)) }
    };
    sheet.list("", view.to_string().lines().enumerate().map(row).collect(), None);
    format!(": {} deep", view.tower.len().saturating_sub(2))
}

pub fn heap(sheet: &mut Sheet, views: &Views) -> String {
    let view = views.heap(RETAINED_FRAMES);
    if view.count == 0 {
        sheet.excuse("Nothing is retained.");
        return String::new();
    }
    let mut rows = Vec::new();
    for record in &view.records {
        rows.push(Row::text(Line::styled(format!(" {}", record.title), STRONG)));
        rows.extend(record.cells.iter().map(|(name, value)| Row::text(format!("   {name} = {value}"))));
    }
    sheet.list("", rows, None);
    format!(": {} in {} words", view.count, view.words)
}
