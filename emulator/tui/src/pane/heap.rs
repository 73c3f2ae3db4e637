//! The objects and retained frames on the heap.

use b6700_inspect::text::grouped;
use b6700_inspect::view::Views;
use b6700_inspect::{RetainedView, WordLocation};
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row};
use crate::paint::theme::{self, FAINT, PLAIN};
use crate::viewport::Target;

/// The most that are listed.
const RECORDS: usize = 100;

pub fn draw(canvas: &mut Canvas, views: &Views) -> String {
    let view = views.heap(RECORDS);
    if view.count == 0 {
        canvas.placeholder(view.notice.unwrap_or("No objects or retained frames."));
        return String::new();
    }
    let record = |one: &RetainedView| {
        let (style, plain) = if one.is_garbage { (FAINT, FAINT) } else { (theme::nth(one.frame.level.into()), PLAIN) };
        let target = Target::Choice(format!("examine {}", WordLocation::Memory(one.frame.address)));
        let title = vec![
            Span::styled(one.title.clone(), style.bold()),
            Span::styled(one.remarks(), plain),
            Span::styled(format!(" ↓ {}", one.parent), FAINT),
        ];
        let cells = one.cells.iter().zip(&one.prefixes).map(|((name, value), prefix)| {
            let prefix = prefix.iter().map(|prefix| Span::styled(format!("  from {prefix}"), FAINT));
            [Span::styled(format!("  {name} = {value}"), plain)].into_iter().chain(prefix).collect::<Line>()
        });
        let row = |body| Row { margin: " ".into(), body, item: None, target: target.clone() };
        [title.into()].into_iter().chain(cells).map(row).collect::<Vec<_>>()
    };
    let remark = |text: String| Row::text(Line::styled(format!(" {text}"), FAINT));
    let more = Some(view.count - view.records.len()).filter(|&more| more > 0);
    let more = more.map(|more| remark(format!("┄┄ {} more ┄┄", grouped(more as u64))));
    let notice = view.notice.map(|notice| remark(notice.to_owned()));
    canvas.list("", notice.into_iter().chain(view.records.iter().flat_map(record)).chain(more).collect(), None);
    format!(": {}", view.summary())
}
