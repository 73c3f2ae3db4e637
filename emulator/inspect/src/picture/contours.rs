//! Johnston's contour diagram: each activation is a box inside the one that its static link names.

use b6700_object::{Cell, CellKind};
use b6700_source::display::width;

use super::canvas::{Canvas, INK, LINE, Line, MARGIN, Point, box_width, colours, not_drawn};
use super::changes::Changes;
use crate::inspector::{Frame, Inspector, Links, WordLocation};
use crate::programs::Scope;

/// The newest activations are drawn, with all that enclose them.
const NEWEST_FRAMES: usize = 10;
const MOST_CELLS: usize = 12;
/// The fewest characters hold the longest label and its answer, so that a box keeps its width when it starts to run.
const FEWEST_CHARACTERS: usize = 28;
const MOST_CHARACTERS: usize = 48;
const PADDING: i32 = 8;

struct Contour {
    level: u8,
    /// The first is its title.
    lines: Vec<Line>,
    is_running: bool,
    /// Each with its distance from this one's corner.
    inner: Vec<(Point, Contour)>,
    size: Point,
}

/// Contours stand side by side for as long as the picture is no wider than `room`.
pub fn draw(changes: &Changes, stack: u16, room: i32) -> Canvas {
    let inspector = changes.now;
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
        let contour = measure(changes, root, &frames, wanted.first().copied(), room - 2 * MARGIN);
        paint(&mut canvas, (MARGIN, y), &contour);
        y += contour.size.1 + PADDING;
    }
    let omitted = wanted.iter().filter(|frame| frames.binary_search_by_key(&frame.id, |one| one.id).is_err()).count();
    canvas.legend(y, &[&not_drawn(omitted, "older activation")]);
    canvas
}

fn measure(changes: &Changes, frame: &Frame, frames: &[Frame], running: Option<&Frame>, room: i32) -> Contour {
    let is_running = running.is_some_and(|one| one.id == frame.id);
    let lines = lines(changes, frame, is_running);
    let characters = lines[1..].iter().map(Line::width).fold(width(&lines[0].label), usize::max);

    let top = LINE * lines.len() as i32 + 6;
    let mut size = (box_width(characters.clamp(FEWEST_CHARACTERS, MOST_CHARACTERS)), top);
    let (mut corner, mut inner) = ((PADDING, top), Vec::new());
    for child in frames.iter().filter(|child| child.parent == Some(frame.id) && child.level > frame.level) {
        let child = measure(changes, child, frames, running, room - 2 * PADDING);
        if corner.0 > PADDING && corner.0 + child.size.0 + PADDING > room {
            corner = (PADDING, size.1);
        }
        size = (size.0.max(corner.0 + child.size.0 + PADDING), size.1.max(corner.1 + child.size.1 + PADDING));
        let next = (corner.0 + child.size.0 + PADDING, corner.1);
        inner.push((std::mem::replace(&mut corner, next), child));
    }
    Contour { level: frame.level, lines, is_running, inner, size }
}

/// A frame's title, its cells, its links and the line that it has come to.
fn lines(changes: &Changes, frame: &Frame, is_running: bool) -> Vec<Line> {
    let (inspector, mscw) = (changes.now, Some(WordLocation::Memory(frame.address)));
    let title = Line { label: inspector.title(frame), word: mscw, changed: changes.is_new(frame), ..Line::default() };
    let mut lines = vec![title];

    let mut cells = shown_cells(inspector, frame).filter_map(|cell| {
        let (word, name, answer) = read_cell(inspector, frame, cell)?;
        let changed = changes.differs(frame, |inspector, frame| read_cell(inspector, frame, cell).map(|read| read.2));
        Some(Line { label: format!("{name}:"), answer, word: Some(word), changed })
    });
    lines.extend(cells.by_ref().take(MOST_CELLS));
    lines.extend(cells.next().map(|_| Line { label: "...".to_owned(), ..Line::default() }));

    if let Some(Links { static_link, dynamic_link }) = inspector.links(frame).filter(|_| frame.level > 2) {
        // The word is compared and not the text, since a frame's title gains a number when its routine recurses.
        let changed = changes.differs(frame, |inspector, frame| inspector.word(frame.address));
        let link = |label: &str, answer| Line { label: label.to_owned(), answer, word: mscw, changed };
        lines.push(link("static link to", static_link));
        lines.extend(dynamic_link.map(|caller| link("dynamic link to", caller)));
    }
    let line_of = |frame: &Frame| frame.place.map(|place| place.row.source.line);
    if let Some(line) = line_of(frame).filter(|_| frame.level > 1) {
        let label = if is_running { "ep here, ip at line" } else { "waits at line" }.to_owned();
        let changed = changes.differs(frame, |_, frame| line_of(frame));
        lines.push(Line { label, answer: line.to_string(), word: None, changed });
    }
    lines
}

/// The cells that the programmer declared. Those of the MCP and the boss machine are too many to show.
fn shown_cells<'a>(inspector: &'a Inspector, frame: &'a Frame) -> impl Iterator<Item = &'a Cell> {
    let programs = inspector.programs;
    let cells = frame.scope.filter(|_| frame.level > 1).map_or(&[][..], |scope| &programs.routine(scope).cells);
    cells.iter().filter(move |cell| match cell.kind {
        CellKind::Parameter(..) | CellKind::Variable(_) => programs.is_variable(cell),
        CellKind::Procedure(routine) => {
            frame.scope.is_some_and(|scope| !programs.is_library(Scope { routine, ..scope }))
        }
        kind => kind.is_declared() || matches!(kind, CellKind::Result(_)),
    })
}

/// A cell's location, name and value, if the frame has made it yet.
fn read_cell(inspector: &Inspector, frame: &Frame, cell: &Cell) -> Option<(WordLocation, String, String)> {
    let address = Some(frame.address_of(cell.couple)).filter(|&address| address <= frame.top)?;
    let meaning = inspector.meaning(WordLocation::Memory(address))?;
    let value = if matches!(cell.kind, CellKind::Array { .. }) { "array".to_owned() } else { meaning.value };
    Some((WordLocation::Memory(address), meaning.name, value))
}

fn paint(canvas: &mut Canvas, (x, y): Point, contour: &Contour) {
    let (colour, tint) = colours(contour.level);
    if contour.is_running {
        canvas.rectangle((x - 3, y - 3), (contour.size.0 + 6, contour.size.1 + 6), 10, (INK, INK));
    }
    canvas.rectangle((x, y), contour.size, 8, (colour, tint));
    let size = (contour.size.0.min(box_width(MOST_CHARACTERS)), LINE);
    for (line, row) in contour.lines.iter().zip(0..) {
        canvas.line((x, y + 2 + LINE * row), size, line, if row == 0 { colour } else { INK });
    }
    contour.inner.iter().for_each(|((dx, dy), inner)| paint(canvas, (x + dx, y + dy), inner));
}
