//! A stack with its newest word at the top, the display on its left and both chains on its right.

use std::collections::HashMap;

use super::canvas::{BACKGROUND, Canvas, GREY, INK, LINE, Lanes, MARGIN, PITCH, Stroke, colours};
use crate::inspector::{Frame, FrameId, Inspector, Links, WordLocation};
use crate::text::counted;

/// The newest frames are drawn, and any others that the display points at. Of a long frame, the two ends.
const NEWEST_FRAMES: usize = 8;
const WORDS_AT_EACH_END: u32 = 9;
/// Where each column starts and how wide it is, in characters: couple, name and kind.
const COLUMNS: [(i32, usize); 3] = [(1, 9), (10, 13), (24, 10)];
const VALUE_COLUMN: (i32, usize) = (35, 38);
const WIDTH: i32 = 74 * PITCH;
const REGISTER_WIDTH: i32 = 5 * PITCH;

pub fn draw(inspector: &Inspector, stack: u16) -> Canvas {
    let (mut canvas, frames) = (Canvas::default(), inspector.frames(stack));
    let chain: Vec<_> = frames.first().into_iter().flat_map(|&newest| inspector.static_chain(newest)).collect();
    let left = MARGIN + REGISTER_WIDTH + 30 + 12 * chain.len() as i32;
    canvas.text((left, MARGIN), &format!("stack {stack}: {}", inspector.stack_title(stack)), 70, INK);
    let mut y = MARGIN + LINE + 4;

    for (register, _) in inspector.held_registers().filter(|_| inspector.running_stack().number == stack) {
        y += word(&mut canvas, inspector, (left, y), WordLocation::Register(register), BACKGROUND) + 2;
    }
    // The height of each frame's static link. Its dynamic link is on the line above.
    let mut marks = HashMap::new();
    let in_display = |frame: &Frame| chain.iter().any(|one| one.id == frame.id);
    let own = frames.iter().enumerate().filter(|(index, frame)| *index < NEWEST_FRAMES || in_display(frame));
    // A task stands on an empty frame of the MCP's, which says nothing.
    let own: Vec<_> = own
        .filter(|(index, _)| index + 1 < frames.len() || *index == 0 || !inspector.is_program_stack(stack))
        .collect();
    let mut expected = 0;
    for &(index, frame) in &own {
        if index > expected {
            canvas.text(
                (left + PITCH, y),
                &format!("... {}", counted((index - expected) as u64, "more frame")),
                40,
                GREY,
            );
            y += LINE;
        }
        expected = index + 1;
        y = self::frame(&mut canvas, inspector, (left, y), frame, in_display(frame));
        marks.insert(frame.id, y - LINE / 2);
    }
    for frame in chain.iter().filter(|frame| frame.id.stack != stack) {
        y += 6;
        canvas.rectangle((left, y), (WIDTH, LINE), 0, colours(frame.level));
        canvas.text((left + PITCH, y), &format!("{}, on stack {}", inspector.title(frame), frame.id.stack), 70, INK);
        y += LINE;
        marks.insert(frame.id, y - LINE / 2);
    }

    display(&mut canvas, &chain, &marks, left, y);
    let dynamic = own
        .windows(2)
        .filter(|pair| pair[0].0 + 1 == pair[1].0)
        .map(|pair| (marks[&pair[0].1.id], marks[&pair[1].1.id]));
    for (from, to) in dynamic {
        canvas.arrow(
            &[
                (left + WIDTH, from - LINE + 4),
                (left + WIDTH + 18, from - LINE + 4),
                (left + WIDTH + 18, to - LINE - 4),
                (left + WIDTH, to - LINE - 4),
            ],
            Stroke::Solid,
            INK,
        );
    }
    let mut lanes = Lanes::default();
    for frame in own.iter().map(|(_, frame)| *frame).chain(chain.iter().filter(|frame| frame.id.stack != stack)) {
        if let Some(&to) = frame.parent.and_then(|parent| marks.get(&parent)) {
            let (from, right) = (marks[&frame.id] + 2, left + WIDTH);
            let lane = right + 34 + lanes.take(from, to - 2);
            canvas.arrow(
                &[(right, from), (lane, from), (lane, to - 2), (right, to - 2)],
                Stroke::Dotted,
                colours(frame.level - 1).0,
            );
        }
    }
    canvas.text((left, y + 8), "solid: dynamic links (who called); dotted: static links (where declared)", 90, GREY);
    canvas
}

/// Returns the height of the frame's lower edge.
fn frame(canvas: &mut Canvas, inspector: &Inspector, (x, mut y): (i32, i32), frame: &Frame, in_display: bool) -> i32 {
    let (colour, tint) = if in_display { colours(frame.level) } else { (GREY, "#f2f2f2") };
    canvas.text((x, y + 4), &format!("{}, level {}", inspector.title(frame), frame.level), 70, colour);
    y += LINE + 4;
    let (low, high) = (frame.address + WORDS_AT_EACH_END, frame.top.saturating_sub(WORDS_AT_EACH_END));
    for address in (frame.address..=frame.top).rev().filter(|&address| address <= low || address > high) {
        if address == low && high > low {
            canvas.rectangle((x, y), (WIDTH, LINE), 0, ("#bbbbbb", tint));
            canvas.text((x + PITCH, y), &format!("... {}", counted((high - low + 1).into(), "more word")), 40, GREY);
            y += LINE;
        } else {
            y += word(canvas, inspector, (x, y), WordLocation::Memory(address), tint);
        }
    }
    y
}

/// Returns its height, since an MSCW has a line for each link.
fn word(canvas: &mut Canvas, inspector: &Inspector, (x, y): (i32, i32), location: WordLocation, tint: &str) -> i32 {
    let Some(meaning) = inspector.meaning(location) else { return 0 };
    let lines = match meaning.links {
        Some(Links { static_link, dynamic_link }) => {
            let dynamic_link = dynamic_link.map(|caller| ("dynamic link to", caller));
            dynamic_link.into_iter().chain([("static link to", static_link)]).collect()
        }
        None => vec![("", meaning.value)],
    };
    let height = LINE * lines.len() as i32;
    canvas.rectangle((x, y), (WIDTH, height), 0, ("#bbbbbb", tint));
    let couple = meaning.couple.map(|couple| couple.to_string()).unwrap_or_default();
    for (text, (start, width)) in [couple, meaning.name, meaning.kind.to_string()].iter().zip(COLUMNS) {
        canvas.text((x + start * PITCH, y + (height - LINE) / 2), text, width, INK);
    }
    for ((label, answer), line) in lines.iter().zip(0..) {
        canvas.answer((x + VALUE_COLUMN.0 * PITCH, y + LINE * line), label, answer, VALUE_COLUMN.1, INK);
    }
    height
}

/// The registers stand in a column, level with the foot of the stack. Each has a lane, so no two arrows cross.
fn display(canvas: &mut Canvas, chain: &[Frame], marks: &HashMap<FrameId, i32>, left: i32, foot: i32) {
    for (frame, index) in chain.iter().zip(0..) {
        let Some(&to) = marks.get(&frame.id) else { continue };
        let (y, (colour, tint)) = (foot - LINE * (chain.len() as i32 - index), colours(frame.level));
        canvas.rectangle((MARGIN, y), (REGISTER_WIDTH, LINE), 0, (colour, tint));
        canvas.text((MARGIN + PITCH, y), &format!("D{}", frame.level), 4, INK);
        let (from, lane) = (y + LINE / 2, MARGIN + REGISTER_WIDTH + 12 + 12 * index);
        canvas.arrow(&[(MARGIN + REGISTER_WIDTH, from), (lane, from), (lane, to), (left, to)], Stroke::Solid, colour);
    }
}
