//! The memory map: all of memory as a grid of letters, its totals, and then each area.

use b6700_inspect::text::grouped;
use b6700_inspect::view::Views;
use b6700_inspect::{Area, AreaKind};
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row};
use crate::paint::text::fold;
use crate::paint::theme::{self, FAINT};
use crate::viewport::Target;

/// The columns of an address in the margin, with its blanks.
const MARGIN: usize = 9;

fn letter(kind: AreaKind) -> Span<'static> {
    match kind {
        AreaKind::Free => Span::styled("·", FAINT),
        // The first letter of each kind is enough, since stacks and the MCP have capitals.
        AreaKind::Stack => Span::styled("S", theme::nth(kind as usize)),
        _ => Span::styled(kind.to_string()[..1].to_owned(), theme::nth(kind as usize)),
    }
}

pub fn draw(canvas: &mut Canvas, views: &Views) -> String {
    let view = views.memory_map();
    if view.areas.is_empty() {
        canvas.placeholder("The MCP has not divided memory into areas.");
        return String::new();
    }
    let across = 1 << canvas.width().saturating_sub(MARGIN).max(1).ilog2();
    let each = (view.words as usize).div_ceil(across << (canvas.height() / 2).clamp(1, 16).ilog2());
    // A cell shows whatever takes the most of it, and is free only if all of it is.
    let mut cells = vec![(0, AreaKind::Free); (view.words as usize).div_ceil(each)];
    for area in view.areas.iter().filter(|area| area.kind != AreaKind::Free) {
        let (start, end) = (area.start as usize, area.start as usize + area.words as usize);
        for (at, cell) in cells.iter_mut().enumerate().take(end.div_ceil(each)).skip(start / each) {
            *cell = (*cell).max((end.min((at + 1) * each) - start.max(at * each), area.kind));
        }
    }
    let at = |address: usize, body: Line<'static>| Row {
        margin: Line::styled(format!("{address:>8} "), FAINT),
        target: Target::Choice(format!("examine $M[{address}]")),
        ..Row::text(body)
    };
    let band = |(row, cells): (usize, &[(usize, AreaKind)])| {
        at(row * across * each, cells.iter().map(|cell| letter(cell.1)).collect())
    };
    // Blanks that do not break keep each total with its letter.
    let total = |(kind, words): (AreaKind, u32)| {
        [letter(kind), Span::raw(format!("\u{A0}{kind}\u{A0}{}  ", grouped(words.into())))]
    };
    let mut totals: Line = view.totals().into_iter().flat_map(total).collect();
    totals.extend((view.overlaid > 0).then(|| Span::raw(format!("overlaid\u{A0}{}", grouped(view.overlaid)))));
    let totals = fold(&totals, canvas.width().saturating_sub(1), 0)
        .into_iter()
        .map(|body| Row { margin: " ".into(), ..Row::text(body) });
    let area = |area: &Area| {
        let owner = area.owner.map_or(String::new(), |stack| {
            format!(" {}{stack}", if area.kind == AreaKind::Stack { "" } else { "of stack " })
        });
        let words = format!(" {:>9} words  {}{owner}", grouped(area.words.into()), area.kind);
        at(area.start as usize, vec![letter(area.kind), Span::raw(words)].into())
    };
    canvas.list(
        "",
        cells.chunks(across).enumerate().map(band).chain(totals).chain(view.areas.iter().map(area)).collect(),
        None,
    );
    format!(": {} words a letter", grouped(each as u64))
}
