//! Variables, objects, and the references between them. Each prefix of an object's class is a layer of its box.
//!
//! The variables stand in the first column, and each object in the column after that of the first box to refer to it.
//! Arrows keep to the gutters between columns and to channels above them, so none crosses a box.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::canvas::{BACKGROUND, Canvas, GREY, INK, LINE, Lanes, Line, MARGIN, Stroke, box_width, colours, not_drawn};
use super::changes::Changes;
use crate::inspector::{Frame, FrameId, Inspector, NamedValue, WordLocation};

const NEWEST_FRAMES: usize = 6;
const MOST_OBJECTS: usize = 24;
/// The most variables in one layer.
const MOST_ROWS: usize = 12;
/// Objects that are further from any variable share this column.
const LAST_COLUMN: usize = 5;
const TEXT_WIDTH: usize = 36;
/// The least distance between a box and a lane, and the distance between channels.
const CLEARANCE: i32 = 18;
const CHANNEL: i32 = 8;
const GARBAGE: (&str, &str) = (GREY, "#eeeeee");

/// A line of a box.
struct Row {
    line: Line,
    colours: (&'static str, &'static str),
    target: Option<Frame>,
}

/// A frame or an object. Its first row is its title.
struct Node {
    frame: Frame,
    column: usize,
    rows: Vec<Row>,
    top: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Liveness {
    Live,
    /// It could be reached at the earlier instant.
    NewGarbage,
    Garbage,
}

/// A part of an arrow that runs up or down the gutter to the right of a column.
#[derive(Clone, Copy)]
struct Stretch {
    gutter: usize,
    lane: i32,
    to: i32,
}

struct Arrow {
    from: usize,
    to: usize,
    start: i32,
    stretches: Vec<Stretch>,
}

pub fn draw(changes: &Changes, stack: u16) -> Canvas {
    let (mut nodes, omitted) = gather(changes, stack);
    let index: HashMap<FrameId, usize> = nodes.iter().enumerate().map(|(at, node)| (node.frame.id, at)).collect();
    let references = |(from, node): (usize, &Node)| {
        let rows = node.rows.iter().zip(0..);
        rows.filter_map(|(row, line)| Some((from, line, *index.get(&row.target?.id)?))).collect::<Vec<_>>()
    };
    let references: Vec<(usize, i32, usize)> = nodes.iter().enumerate().flat_map(references).collect();
    let far: Vec<_> =
        references.iter().filter(|&&(from, _, to)| nodes[from].column.abs_diff(nodes[to].column) > 1).collect();

    // Neighbouring columns are half a line out of step, so that arrows which leave them never run together.
    let first_row = MARGIN + CHANNEL * far.len() as i32;
    let mut bottoms: Vec<_> = (0..=LAST_COLUMN as i32).map(|column| first_row + column % 2 * LINE / 2).collect();
    for node in &mut nodes {
        node.top = bottoms[node.column];
        bottoms[node.column] += LINE * (node.rows.len() as i32 + 1);
    }
    let arrows = route(&nodes, &references);

    let edges = column_edges(&nodes, &arrows);

    let mut canvas = Canvas::default();
    for node in &nodes {
        let (left, right) = edges[node.column];
        for (row, y) in node.rows.iter().zip((node.top..).step_by(LINE as usize)) {
            canvas.rectangle((left, y), (right - left, LINE), 0, row.colours);
            canvas.line((left, y), (right - left, LINE), &row.line, INK);
        }
    }
    arrows.iter().for_each(|arrow| draw_arrow(&mut canvas, arrow, &nodes, &edges));
    let remarks = ["left: variables; grey: garbage", "each prefix has a colour", &not_drawn(omitted, "more object")];
    canvas.legend(bottoms.into_iter().max().unwrap_or(0) - LINE / 2, &remarks);
    canvas
}

/// The left and right edge of each column. The gutter after one is as wide as its lanes need.
fn column_edges(nodes: &[Node], arrows: &[Arrow]) -> Vec<(i32, i32)> {
    let (mut edges, mut left) = (Vec::new(), MARGIN);
    for column in 0..=LAST_COLUMN {
        let rows = nodes.iter().filter(|node| node.column == column).flat_map(|node| &node.rows);
        let right = left + box_width(rows.map(|row| row.line.width()).max().unwrap_or(0).min(TEXT_WIDTH));
        let stretches = arrows.iter().flat_map(|arrow| &arrow.stretches).filter(|one| one.gutter == column);
        edges.push((left, right));
        left = right + 2 * CLEARANCE + stretches.map(|one| one.lane).max().unwrap_or(0);
    }
    edges
}

/// An arrow starts from a dot on the side of its box that faces its first gutter.
fn draw_arrow(canvas: &mut Canvas, Arrow { from, to, start, stretches }: &Arrow, nodes: &[Node], edges: &[(i32, i32)]) {
    let side = |node: &Node, stretch: &Stretch| match edges[node.column] {
        (_, right) if stretch.gutter == node.column => right,
        (left, _) => left,
    };
    let (mut points, mut y) = (vec![(side(&nodes[*from], &stretches[0]), *start)], *start);
    canvas.rectangle((points[0].0 - 3, y - 3), (6, 6), 3, (INK, INK));
    for stretch in stretches {
        let x = edges[stretch.gutter].1 + CLEARANCE + stretch.lane;
        points.extend([(x, y), (x, stretch.to)]);
        y = stretch.to;
    }
    points.push((side(&nodes[*to], &stretches[stretches.len() - 1]), y));
    canvas.arrow(&points, Stroke::Solid, INK);
}

/// The boxes, nearest to the variables first, and how many frames on the heap have none.
fn gather(changes: &Changes, stack: u16) -> (Vec<Node>, usize) {
    let (inspector, programs) = (changes.now, changes.now.programs);
    let is_own = |frame: &Frame| frame.scope.is_some_and(|scope| programs.is_users(scope));
    let frames = inspector.frames(stack);
    let newest: Vec<_> = frames.iter().copied().filter(is_own).take(NEWEST_FRAMES).collect();
    let chains =
        newest.iter().rev().flat_map(|&frame| inspector.static_chain(frame).collect::<Vec<_>>().into_iter().rev());
    let mut seen = HashSet::new();
    let roots = chains.filter(|frame| is_own(frame) && !frame.scope.is_some_and(|scope| programs.is_class(scope)));
    let mut nodes: Vec<_> =
        roots.filter(|frame| seen.insert(frame.id)).map(|frame| node(changes, frame, 0, Liveness::Live)).collect();
    nodes.retain(|node| node.rows.len() > 1);

    // What no drawn box refers to comes last: garbage, and whatever is reached only through something that is left out.
    let reachable = inspector.reachable();
    let earlier_reachable = LazyCell::new(|| changes.earlier.as_ref().map(Inspector::reachable));
    let liveness = |frame: &Frame| match reachable.contains(frame.address) {
        true => Liveness::Live,
        false if earlier_reachable.as_ref().is_some_and(|old| old.contains(frame.address)) => Liveness::NewGarbage,
        false => Liveness::Garbage,
    };
    let all = inspector.visible_frames(&reachable).unwrap_or_default();
    let (limit, mut others, mut next) = (nodes.len() + MOST_OBJECTS, all.iter(), 0);
    while nodes.len() < limit {
        let found: Vec<_> = match nodes.get(next) {
            Some(from) => {
                next += 1;
                let targets = from.rows.iter().filter_map(|row| row.target).filter(is_own);
                targets.map(|target| (target, LAST_COLUMN.min(from.column + 1))).collect()
            }
            None => match others.find(|frame| !seen.contains(&frame.id)) {
                Some(&frame) => vec![(frame, 1)],
                None => break,
            },
        };
        for (frame, column) in found {
            if nodes.len() < limit && seen.insert(frame.id) {
                nodes.push(node(changes, frame, column, liveness(&frame)));
            }
        }
    }
    (nodes, all.iter().filter(|frame| !seen.contains(&frame.id)).count())
}

fn node(changes: &Changes, frame: Frame, column: usize, liveness: Liveness) -> Node {
    let (inspector, is_garbage) = (changes.now, liveness != Liveness::Live);
    let tint = |depth: usize| if is_garbage { GARBAGE } else { colours(depth as u8) };
    let remark = |label, depth| Row { line: Line { label, ..Line::default() }, colours: tint(depth), target: None };
    let edge = if is_garbage { GREY } else { INK };
    let mut rows = vec![Row { line: title(changes, &frame, liveness), colours: (edge, BACKGROUND), target: None }];
    if let Some(object) = inspector.receiver(&frame) {
        let line = Line {
            label: "this:".to_owned(),
            answer: inspector.title(&object),
            word: Some(WordLocation::Memory(frame.address)),
            changed: changes.differs(&frame, |_, frame| frame.parent),
        };
        rows.push(Row { line, colours: tint(0), target: Some(object) });
    }

    let values = inspector.named_values(&frame);
    let earlier_values = changes.earlier_frame(&frame).map(|(earlier, old)| earlier.named_values(&old));
    let variable = |one: &NamedValue, depth| {
        let is_same = |old: &NamedValue| (&old.name, old.layer, &old.value) == (&one.name, one.layer, &one.value);
        let changed = changes.earlier.is_some() && !earlier_values.iter().flatten().any(is_same);
        let line = Line { label: format!("{}:", one.name), answer: one.value.clone(), word: one.location, changed };
        Row { line, colours: tint(depth), target: one.target }
    };
    let mut layers: Vec<_> = frame.scope.into_iter().flat_map(|scope| inspector.programs.prefixes(scope)).collect();
    layers.reverse();
    for (depth, &layer) in layers.iter().enumerate() {
        if layers.len() > 1 {
            rows.push(remark(format!("[{}]", inspector.programs.title(layer)), depth));
        }
        let mut own = values.iter().filter(|one| one.layer == layer);
        rows.extend(own.by_ref().take(MOST_ROWS).map(|one| variable(one, depth)));
        rows.extend(own.next().map(|_| remark("...".to_owned(), depth)));
    }
    Node { frame, column, rows, top: 0 }
}

fn title(changes: &Changes, frame: &Frame, liveness: Liveness) -> Line {
    let state = match liveness {
        Liveness::Live if changes.now.is_detached(frame) => "detached",
        Liveness::Live => "",
        Liveness::NewGarbage | Liveness::Garbage => "garbage",
    };
    Line {
        label: changes.now.title(frame) + if state.is_empty() { "" } else { "," },
        answer: state.to_owned(),
        word: Some(WordLocation::Memory(frame.address)),
        changed: liveness == Liveness::NewGarbage
            || changes.differs(frame, |inspector, frame| inspector.is_detached(frame)),
    }
}

/// Chooses the gutters and lanes of each reference, which is given as its box, its row and the box that it leads to.
fn route(nodes: &[Node], references: &[(usize, i32, usize)]) -> Vec<Arrow> {
    let mut gutters: Vec<Lanes> = (0..=LAST_COLUMN).map(|_| Lanes::default()).collect();
    let mut channel = MARGIN - CHANNEL;
    let arrow = |&(from, line, to): &(usize, i32, usize)| {
        let (here, there, start) = (nodes[from].column, nodes[to].column, nodes[from].top + line * LINE + LINE / 2);
        // An arrow ends at the title, and at another height on each side.
        let (at_left, at_right) = (nodes[to].top + 13, nodes[to].top + 7);
        let mut stretch = |gutter: usize, from, to| Stretch { gutter, lane: gutters[gutter].take(from, to), to };
        let stretches = match there {
            _ if there == here + 1 => vec![stretch(here, start, at_left)],
            _ if there == here || there + 1 == here => vec![stretch(there, start, at_right)],
            _ => {
                channel += CHANNEL;
                vec![stretch(here, start, channel), stretch(there, channel, at_right)]
            }
        };
        Arrow { from, to, start, stretches }
    };
    references.iter().map(arrow).collect()
}
