//! A stack with its newest word at the top, the display on its left and both chains on its right.

use std::collections::HashMap;

use super::canvas::{BACKGROUND, Canvas, GREY, INK, LINE, Lanes, MARGIN, NEUTRAL, PITCH, Stroke, colours};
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
const WORD_EDGE: &str = "#bbbbbb";

/// For each frame that has been drawn, the height of its static link. Its dynamic link is on the line above.
type Marks = HashMap<FrameId, i32>;

pub fn draw(inspector: &Inspector, stack: u16) -> Canvas {
    let (mut canvas, frames) = (Canvas::default(), inspector.frames(stack));
    let chain: Vec<_> = frames.first().into_iter().flat_map(|&newest| inspector.static_chain(newest)).collect();
    let left = MARGIN + REGISTER_WIDTH + 30 + Lanes::PITCH * chain.len() as i32;
    canvas.text((left, MARGIN), &format!("stack {stack}: {}", inspector.stack_title(stack)), 70, INK);
    let mut y = MARGIN + LINE + 4;

    for (register, _) in inspector.held_registers().filter(|_| inspector.running_stack().number == stack) {
        y += word(&mut canvas, inspector, (left, y), WordLocation::Register(register), BACKGROUND) + 2;
    }
    let mut marks = Marks::new();
    let in_display = |frame: &Frame| chain.iter().any(|one| one.id == frame.id);
    let own = frames.iter().enumerate().filter(|(index, frame)| *index < NEWEST_FRAMES || in_display(frame));
    // A task stands on an empty frame of the MCP's, which says nothing.
    let own: Vec<_> = own
        .filter(|(index, _)| index + 1 < frames.len() || *index == 0 || !inspector.is_program_stack(stack))
        .collect();
    let mut expected = 0;
    for &(index, frame) in &own {
        if index > expected {
            let left_out = counted((index - expected) as u64, "more frame");
            canvas.text((left + PITCH, y), &format!("... {left_out}"), 40, GREY);
            y += LINE;
        }
        expected = index + 1;
        y = self::frame(&mut canvas, inspector, (left, y), frame, in_display(frame));
        marks.insert(frame.id, y - LINE / 2);
    }
    let elsewhere = chain.iter().filter(|frame| frame.id.stack != stack);
    for frame in elsewhere.clone() {
        y += 6;
        canvas.rectangle((left, y), (WIDTH, LINE), 0, colours(frame.level));
        let home = match inspector.frame_on_heap(frame.id) {
            Some(_) => "the heap".to_owned(),
            None => format!("stack {}", frame.id.stack),
        };
        canvas.text((left + PITCH, y), &format!("{}, on {home}", inspector.title(frame)), 70, INK);
        y += LINE;
        marks.insert(frame.id, y - LINE / 2);
    }

    display(&mut canvas, &chain, &marks, left, y);
    dynamic_links(&mut canvas, &own, &marks, left + WIDTH);
    static_links(&mut canvas, own.iter().map(|&(_, frame)| frame).chain(elsewhere), &marks, left + WIDTH);
    canvas.text((left, y + 8), "solid: dynamic links (who called); dotted: static links (where declared)", 90, GREY);
    canvas
}

/// Returns the height of the frame's lower edge.
fn frame(canvas: &mut Canvas, inspector: &Inspector, (x, mut y): (i32, i32), frame: &Frame, in_display: bool) -> i32 {
    let (colour, tint) = if in_display { colours(frame.level) } else { NEUTRAL };
    canvas.text((x, y + 4), &format!("{}, level {}", inspector.title(frame), frame.level), 70, colour);
    y += LINE + 4;
    let (low, high) = (frame.address + WORDS_AT_EACH_END, frame.top.saturating_sub(WORDS_AT_EACH_END));
    for address in (frame.address..=frame.top).rev().filter(|&address| address <= low || address > high) {
        if address == low && high > low {
            canvas.rectangle((x, y), (WIDTH, LINE), 0, (WORD_EDGE, tint));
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
    canvas.rectangle((x, y), (WIDTH, height), 0, (WORD_EDGE, tint));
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
fn display(canvas: &mut Canvas, chain: &[Frame], marks: &Marks, left: i32, foot: i32) {
    for (frame, index) in chain.iter().zip(0..) {
        let Some(&to) = marks.get(&frame.id) else { continue };
        let (y, (colour, tint)) = (foot - LINE * (chain.len() as i32 - index), colours(frame.level));
        canvas.rectangle((MARGIN, y), (REGISTER_WIDTH, LINE), 0, (colour, tint));
        canvas.text((MARGIN + PITCH, y), &format!("D{}", frame.level), 4, INK);
        let (from, lane) = (y + LINE / 2, MARGIN + REGISTER_WIDTH + Lanes::PITCH * (index + 1));
        canvas.arrow(&[(MARGIN + REGISTER_WIDTH, from), (lane, from), (lane, to), (left, to)], Stroke::Solid, colour);
    }
}

/// Joins each frame to its caller, if both are drawn. Each comes with its place in the dynamic chain.
fn dynamic_links(canvas: &mut Canvas, frames: &[(usize, &Frame)], marks: &Marks, right: i32) {
    for pair in frames.windows(2).filter(|pair| pair[0].0 + 1 == pair[1].0) {
        let (from, to, lane) = (marks[&pair[0].1.id] - LINE + 4, marks[&pair[1].1.id] - LINE - 4, right + 18);
        canvas.arrow(&[(right, from), (lane, from), (lane, to), (right, to)], Stroke::Solid, INK);
    }
}

/// Joins each frame to its static parent, in the parent's colour.
fn static_links<'a>(canvas: &mut Canvas, frames: impl Iterator<Item = &'a Frame>, marks: &Marks, right: i32) {
    let mut lanes = Lanes::default();
    for frame in frames {
        let Some(parent) = frame.parent.and_then(|parent| marks.get(&parent)) else { continue };
        let (from, to) = (marks[&frame.id] + 2, parent - 2);
        let (lane, (colour, _)) = (right + 34 + lanes.take(from, to), colours(frame.level.saturating_sub(1)));
        canvas.arrow(&[(right, from), (lane, from), (lane, to), (right, to)], Stroke::Dotted, colour);
    }
}
