//! The cactus: the stacks side by side, each starting above the frame that its first static link leads to.

use std::collections::HashMap;

use super::canvas::{Canvas, INK, LINE, Line, MARGIN, NEUTRAL, Stroke, box_width, colours, not_drawn};
use super::changes::Changes;
use crate::inspector::{Frame, FrameId, Inspector, TRUNK_STACK, WordLocation};

const MOST_STACKS: usize = 12;
/// Of a deep stack, so many frames at each end are drawn, and any that another stack grows from.
const FRAMES_AT_EACH_END: usize = 3;
const WIDTH: i32 = box_width(20);
const HEIGHT: i32 = LINE + 10;
const GAP: i32 = 24;

struct Column {
    stack: u16,
    /// Oldest first. `None` stands for frames that are left out.
    frames: Vec<Option<Frame>>,
    /// How many rows lie under its first.
    height: i32,
}

pub fn draw(changes: &Changes) -> Canvas {
    let inspector = changes.now;
    let running = inspector.running_stack().number;
    let has_switched = changes.earlier.as_ref().is_some_and(|earlier| earlier.running_stack().number != running);
    let has_programs = inspector.stacks().any(|stack| inspector.is_program_stack(stack.number));
    let is_wanted = |&number: &u16| {
        !has_programs || number == TRUNK_STACK || number == running || inspector.is_program_stack(number)
    };
    let mut stacks: Vec<_> = inspector.stacks().map(|stack| stack.number).filter(is_wanted).collect();
    let omitted = stacks.split_off(stacks.len().min(MOST_STACKS)).len();
    let link = |stack| inspector.branch_point(stack);
    let branch_points: Vec<_> = stacks.iter().filter_map(|&stack| link(stack)).collect();
    // A stack is placed after the one that it grows from, whose level is lower.
    stacks.sort_by_key(|&stack| (stack != TRUNK_STACK, inspector.root_frame(stack).map(|frame| frame.level)));

    let (mut columns, mut cells) = (Vec::new(), HashMap::<FrameId, (i32, i32)>::new());
    for (&stack, index) in stacks.iter().zip(0..) {
        let height = link(stack).and_then(|point| cells.get(&point)).map_or(0, |&(_, row)| row + 1);
        let frames = shown_frames(inspector, stack, &branch_points);
        cells.extend(frames.iter().zip(height..).filter_map(|(frame, row)| Some(((*frame)?.id, (index, row)))));
        columns.push(Column { stack, frames, height });
    }

    // Each row has room above it for the links that lead into it, and each column is only as tall as it need be.
    let rows = columns.iter().map(|column| column.height + column.frames.len() as i32).max().unwrap_or(0);
    let corner = |(index, row): (i32, i32)| (MARGIN + index * (WIDTH + GAP), MARGIN + LINE + (rows - 1 - row) * HEIGHT);
    let mut canvas = Canvas::default();
    for (column, index) in columns.iter().zip(0..) {
        if let Some(&point) = link(column.stack).and_then(|point| cells.get(&point)) {
            let ((x, y), (to_x, to_y)) = (corner((index, column.height)), corner(point));
            let (middle, level) = (x + WIDTH / 2, to_y + LINE / 2);
            canvas.arrow(&[(middle, y + LINE), (middle, level), (to_x + WIDTH, level)], Stroke::Dotted, INK);
        }
    }
    for (column, index) in columns.iter().zip(0..) {
        let (x, top) = corner((index, column.height + column.frames.len() as i32 - 1));
        let label = format!("stack {}{}", column.stack, if column.stack == running { ", running" } else { "" });
        let heading = Line { label, changed: has_switched && column.stack == running, ..Line::default() };
        canvas.line((x, top - LINE), (WIDTH, LINE), &heading, INK);
        for (offset, frame) in column.frames.iter().enumerate().rev() {
            let corner = corner((index, column.height + offset as i32));
            canvas.rectangle(corner, (WIDTH, HEIGHT), 0, frame.map_or(NEUTRAL, |frame| colours(frame.level)));
            let line = match frame {
                Some(frame) => Line {
                    label: frame.level.to_string(),
                    answer: inspector.title(frame),
                    word: Some(WordLocation::Memory(frame.address)),
                    changed: changes.is_new(frame),
                },
                None => Line { label: "...".to_owned(), ..Line::default() },
            };
            canvas.line(corner, (WIDTH, HEIGHT), &line, INK);
        }
    }
    let remarks = [
        "number: the frame's level; dotted: a static link",
        "each frame has a dynamic link to the one under it",
        &not_drawn(omitted, "more stack"),
    ];
    canvas.legend(corner((0, -1)).1 + 6, &remarks);
    canvas
}

fn shown_frames(inspector: &Inspector, stack: u16, branch_points: &[FrameId]) -> Vec<Option<Frame>> {
    let all = inspector.frames(stack);
    // A waiting task has the MCP's frames at both ends. They would hide the shape of the program.
    let newest =
        inspector.program_frame(stack).and_then(|own| all.iter().position(|frame| frame.id == own.id)).unwrap_or(0);
    let own: Vec<_> = all[newest..].iter().rev().skip(usize::from(stack != TRUNK_STACK)).collect();
    let is_shown = |index: usize| {
        index < FRAMES_AT_EACH_END || index + FRAMES_AT_EACH_END >= own.len() || branch_points.contains(&own[index].id)
    };
    let mut frames: Vec<_> = (0..own.len()).map(|index| is_shown(index).then_some(*own[index])).collect();
    frames.dedup_by(|one, other| one.is_none() && other.is_none());
    frames
}
