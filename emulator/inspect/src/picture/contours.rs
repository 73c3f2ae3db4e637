//! Johnston's contour diagram: each activation is a box inside the one that its static link names.

use b6700_object::CellKind;
use b6700_source::display::width;

use super::canvas::{BLANK, Canvas, GREY, INK, LINE, MARGIN, PITCH, Point, colours};
use crate::inspector::{Frame, Inspector, Links, WordLocation};
use crate::programs::Scope;
use crate::text::{counted, excerpt};

/// The newest activations are drawn, with all that enclose them.
const NEWEST_FRAMES: usize = 10;
const MOST_CELLS: usize = 12;
const TEXT_WIDTH: usize = 48;
const PADDING: i32 = 10;
/// Contours stand side by side until they are this wide together.
const ROW_WIDTH: i32 = 700;

struct Contour {
    level: u8,
    title: String,
    /// Each is a label and an answer.
    lines: Vec<(String, String)>,
    is_running: bool,
    /// Each with its distance from this one's corner.
    inner: Vec<(Point, Contour)>,
    size: Point,
}

pub fn draw(inspector: &Inspector, stack: u16) -> Canvas {
    let all = inspector.frames(stack);
    // Those of the MCP are left out while a program is on the stack.
    let is_program = |frame: &&Frame| frame.scope.is_some_and(|scope| !scope.program.is_mcp());
    let wanted: Vec<_> = if all.iter().any(|frame| is_program(&frame)) {
        all.iter().filter(is_program).collect()
    } else {
        all.iter().collect()
    };
    let mut frames: Vec<_> =
        wanted.iter().take(NEWEST_FRAMES).flat_map(|&&frame| inspector.static_chain(frame)).collect();
    frames.sort_by_key(|frame| frame.id);
    frames.dedup_by_key(|frame| frame.id);

    let (mut canvas, mut y) = (Canvas::default(), MARGIN);
    for root in frames.iter().filter(|frame| !frames.iter().any(|other| Some(other.id) == frame.parent)) {
        let contour = measure(inspector, root, &frames, wanted.first().copied());
        paint(&mut canvas, (MARGIN, y), &contour);
        y += contour.size.1 + PADDING;
    }
    let omitted = wanted.iter().filter(|frame| frames.binary_search_by_key(&frame.id, |one| one.id).is_err()).count();
    if omitted > 0 {
        canvas.text((MARGIN, y), &format!("not drawn: {}", counted(omitted as u64, "older activation")), 60, GREY);
    }
    canvas
}

fn measure(inspector: &Inspector, frame: &Frame, frames: &[Frame], running: Option<&Frame>) -> Contour {
    let is_running = running.is_some_and(|one| one.id == frame.id);
    let cells =
        frame.scope.filter(|_| frame.level > 1).map_or(&[][..], |scope| &inspector.programs.routine(scope).cells);
    let shown = cells
        .iter()
        .filter(|cell| match cell.kind {
            CellKind::Parameter(..) | CellKind::Variable(_) => inspector.programs.is_variable(cell),
            CellKind::Procedure(routine) => {
                frame.scope.is_some_and(|scope| !inspector.programs.is_library(Scope { routine, ..scope }))
            }
            kind => kind.is_declared() || matches!(kind, CellKind::Result(_)),
        })
        .filter_map(|cell| {
            let address =
                Some(frame.address + u32::from(cell.couple.offset())).filter(|&address| address <= frame.top)?;
            let meaning = inspector.meaning(WordLocation::Memory(address))?;
            let value = if matches!(cell.kind, CellKind::Array { .. }) { "array" } else { &meaning.value };
            Some((format!("{}:", meaning.name), value.to_owned()))
        });
    let mut lines: Vec<_> = shown.take(MOST_CELLS + 1).collect();
    lines.iter_mut().skip(MOST_CELLS).for_each(|line| *line = ("...".to_owned(), String::new()));
    if let Some(Links { static_link, dynamic_link }) = inspector.links(frame).filter(|_| frame.level > 2) {
        lines.push(("static link to".to_owned(), static_link));
        lines.extend(dynamic_link.map(|caller| ("dynamic link to".to_owned(), caller)));
    }
    if let Some(place) = frame.place.filter(|_| frame.level > 1) {
        let label = if is_running { "ep here, ip at line" } else { "waits at line" };
        lines.push((label.to_owned(), place.row.source.line.to_string()));
    }
    let title = excerpt(&inspector.title(frame), TEXT_WIDTH - 3);
    let widths = lines.iter().map(|(label, answer)| width(label) + 1 + width(answer).max(BLANK.len()));
    let text_width = widths.fold(width(&title), usize::max).min(TEXT_WIDTH) as i32 * PITCH;

    let top = LINE * (1 + lines.len() as i32) + 6;
    let (mut corner, mut size, mut inner) = ((PADDING, top), (text_width + 2 * PADDING, top), Vec::new());
    for child in frames.iter().filter(|child| child.parent == Some(frame.id) && child.level > frame.level) {
        let child = measure(inspector, child, frames, running);
        if corner.0 > PADDING && corner.0 + child.size.0 > ROW_WIDTH {
            corner = (PADDING, size.1);
        }
        size = (size.0.max(corner.0 + child.size.0 + PADDING), size.1.max(corner.1 + child.size.1 + PADDING));
        let next = (corner.0 + child.size.0 + PADDING, corner.1);
        inner.push((std::mem::replace(&mut corner, next), child));
    }
    Contour { level: frame.level, title, lines, is_running, inner, size }
}

fn paint(canvas: &mut Canvas, (x, y): Point, contour: &Contour) {
    let (colour, tint) = colours(contour.level);
    if contour.is_running {
        canvas.rectangle((x - 3, y - 3), (contour.size.0 + 6, contour.size.1 + 6), 12, (INK, INK));
    }
    canvas.rectangle((x, y), contour.size, 10, (colour, tint));
    canvas.text((x + PADDING, y + 2), &contour.title, TEXT_WIDTH, colour);
    for ((label, answer), index) in contour.lines.iter().zip(1..) {
        canvas.answer((x + PADDING, y + 2 + LINE * index), label, answer, TEXT_WIDTH, INK);
    }
    contour.inner.iter().for_each(|((dx, dy), inner)| paint(canvas, (x + dx, y + dy), inner));
}
