//! The data path as a crossbar: registers across, units down, and a mark where this microword joins the two.

use b6700_inspect::view::{PathUnit, RegisterUse, Views};
use b6700_microcode::microword::Register;
use b6700_source::display::padded;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row};
use crate::paint::text::fitted;
use crate::paint::theme::{CHANGED, CURRENT, FAINT, PLAIN, READ, STRONG, WRITTEN};

/// The registers that always have a column. Any other gets one, to the right of them, while it is in use.
const WIRED: [Register; 13] = {
    use Register::{A, B, C, E, F, K, P, S, T, U, V, W, Z};
    [A, B, S, F, P, C, E, K, T, U, V, W, Z]
};
/// The columns that are kept for the others, so that the text beside them stays still.
const SPARE: usize = 10;
const UNIT_NAME: usize = 9;
/// The width of one register in the table of values.
const CELL: usize = 26;

pub fn draw(canvas: &mut Canvas, views: &Views) -> String {
    let view = views.data_path();
    let wired = WIRED.iter().filter_map(|&wanted| view.registers.iter().find(|one| one.register == wanted));
    let others = || view.registers.iter().filter(|one| !WIRED.contains(&one.register));
    let columns: Vec<_> = wired.clone().chain(others().filter(|one| one.read || one.written)).collect();
    let span = columns.iter().map(|one| one.register.name().len() + 1).sum::<usize>().max(2 * WIRED.len() + SPARE);

    let mut heading: Line =
        columns.iter().map(|one| Span::styled(format!("{} ", one.register.name()), ink(one))).collect();
    heading.push_span(" ".repeat(span - heading.width()));
    heading.extend([
        Span::styled("○ read  ", READ),
        Span::styled("● written  ", WRITTEN),
        Span::styled("◉ both", WRITTEN),
    ]);
    let mut rows = vec![Row { margin: " ".repeat(UNIT_NAME).into(), ..Row::text(heading) }];
    for (unit, work) in &view.units {
        let mut body = bus(*unit, &columns, span, work.is_some());
        body.push_span(Span::raw(work.clone().unwrap_or_default()));
        let name = Span::styled(padded(&format!(" {unit}"), UNIT_NAME), if work.is_some() { CURRENT } else { FAINT });
        rows.push(Row { margin: name.into(), ..Row::text(body) });
    }

    // Where there is no room for every value, those that matter to this microword come first.
    let mut registers: Vec<_> = wired.chain(others()).collect();
    let across = (canvas.width() / CELL).max(1);
    if rows.len() + registers.len().div_ceil(across) > canvas.height() {
        registers.sort_by_key(|one| !(one.read || one.written || one.changed));
    } else if rows.len() + registers.len().div_ceil(across) < canvas.height() {
        rows.push(Row::default());
    }
    let width = canvas.width() / across;
    rows.extend(
        registers.chunks(across).map(|some| Row::text(some.iter().flat_map(|one| value(one, width)).collect::<Line>())),
    );
    canvas.list("", rows, None);
    String::new()
}

fn ink(register: &RegisterUse) -> ratatui::style::Style {
    match (register.read, register.written) {
        (_, true) => WRITTEN,
        (true, _) => READ.bold(),
        _ => FAINT,
    }
}

/// A unit's wire across the registers.
fn bus(unit: PathUnit, columns: &[&RegisterUse], span: usize, is_busy: bool) -> Line<'static> {
    let (wire, style) = if is_busy { ("─", PLAIN) } else { (" ", FAINT) };
    let mut line = Line::default();
    for one in columns {
        line.push_span(match (one.read_by.contains(&unit), one.written_by.contains(&unit)) {
            (true, true) => Span::styled("◉", WRITTEN),
            (false, true) => Span::styled("●", WRITTEN),
            (true, false) => Span::styled("○", READ.bold()),
            _ => Span::styled(if is_busy { wire } else { "·" }, style),
        });
        line.push_span(Span::styled(wire.repeat(one.register.name().len()), style));
    }
    line.push_span(Span::styled(wire.repeat((span - line.width()).saturating_sub(1)), style));
    line.push_span(" ");
    line
}

fn value(register: &RegisterUse, width: usize) -> [Span<'static>; 3] {
    let name = padded(register.register.name(), 2) + " ";
    let style = if register.changed {
        CHANGED
    } else if register.read || register.written {
        STRONG
    } else {
        PLAIN
    };
    let value = fitted(&register.value, width.saturating_sub(name.len() + 2)) + " ";
    [
        Span::styled(if register.changed { "+" } else { " " }, CHANGED),
        Span::styled(name, ink(register)),
        Span::styled(value, style),
    ]
}
