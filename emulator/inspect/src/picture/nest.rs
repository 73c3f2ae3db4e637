//! The tower of interpreters. Each program stands on the one that runs it, with its ep on the right and its ip below.

use super::canvas::{Canvas, GREY, INK, LINE, Line, MARGIN, NEUTRAL, PITCH, Point, Stroke, box_width, colours};
use super::changes::Changes;
use crate::inspector::{Frame, Inspector, WordLocation};
use crate::view::TowerLevel;

/// The limits on the width of a level's box.
const NARROWEST: i32 = box_width(24);
const WIDEST: i32 = box_width(40);
const HEIGHT: i32 = 3 * LINE + 4;
/// Between two levels, and between a level and its static chain.
const GAP: i32 = 36;
/// The box of a frame on a static chain, and the distance from its top to the top of the next.
const FRAME_SIZE: Point = (box_width(20), LINE + 4);
const FRAME_PITCH: i32 = LINE + 20;

/// The levels' boxes are as wide as `room` allows.
pub fn draw(changes: &Changes, stack: u16, room: i32) -> Canvas {
    let (nest, mut canvas) = (changes.now.nest(stack, None), Canvas::default());
    let earlier_tower = changes.earlier.as_ref().map(|earlier| earlier.nest(stack, None).tower);
    let width = (room - 2 * MARGIN - GAP - FRAME_SIZE.0).clamp(NARROWEST, WIDEST);
    let (middle, mut foot_above) = (MARGIN + width / 2, None);
    for level in &nest.tower {
        // A level and its chain stand on the same line, so a longer chain moves neither the level nor the outer frames.
        let chain = chain_of(changes.now, Some(level));
        let chain_height = FRAME_PITCH * (chain.len() as i32 - 1) + FRAME_SIZE.1;
        let foot = foot_above.map_or(MARGIN, |above| above + GAP) + HEIGHT.max(chain_height);
        let top = foot - HEIGHT;
        if let Some(above) = foot_above.replace(foot) {
            canvas.arrow(&[(middle, above), (middle, top)], Stroke::Solid, INK);
            canvas.text((middle + PITCH, above + 4), "ip", 2, INK);
        }
        let earlier = earlier_tower.iter().flatten().find(|old| old.level == level.level);
        canvas.rectangle((MARGIN, top), (width, HEIGHT), 4, NEUTRAL);
        for (line, row) in lines(changes, level, earlier).iter().zip(0..) {
            canvas.line((MARGIN, top + 2 + LINE * row), (width, LINE), line, if row == 2 { GREY } else { INK });
        }
        if !chain.is_empty() {
            let (right, corner) = (MARGIN + width, (MARGIN + width + GAP, foot - chain_height));
            let (from, lane, to) = (top + HEIGHT / 2, right + GAP / 2, corner.1 + FRAME_SIZE.1 / 2);
            canvas.arrow(&[(right, from), (lane, from), (lane, to), (corner.0, to)], Stroke::Dotted, INK);
            canvas.text((right + 4, from.max(to)), "ep", 2, INK);
            static_chain(&mut canvas, changes, corner, &chain, earlier);
        }
    }
    canvas.answer((MARGIN, foot_above.unwrap_or(MARGIN) + 8), "", &nest.state, 120, INK);
    canvas
}

/// A level's program, instruction and line.
fn lines(changes: &Changes, level: &TowerLevel, earlier: Option<&TowerLevel>) -> [Line; 3] {
    let changed = |is_same: &dyn Fn(&TowerLevel) -> bool| changes.earlier.is_some() && !earlier.is_some_and(is_same);
    let frame = level.frame.and_then(|id| changes.now.frame(id));
    [
        Line {
            label: level.level.map_or("host:".to_owned(), |level| format!("level {level}:")),
            answer: level.program.clone(),
            word: frame.map(|frame| WordLocation::Memory(frame.address)),
            changed: changed(&|old| old.frame == level.frame) || frame.is_some_and(|frame| changes.is_new(&frame)),
        },
        Line {
            label: level.counter.to_string(),
            answer: level.instruction.clone(),
            word: None,
            changed: changed(&|old| old.counter == level.counter),
        },
        Line {
            answer: level.position.iter().map(ToString::to_string).collect(),
            changed: changed(&|old| old.position == level.position),
            ..Line::default()
        },
    ]
}

/// Draws the frames of a level's ep, downward from a corner. One is marked if it was not on that level's chain earlier.
fn static_chain(
    canvas: &mut Canvas,
    changes: &Changes,
    (x, top): Point,
    chain: &[Frame],
    earlier: Option<&TowerLevel>,
) {
    let earlier_chain = changes.earlier.as_ref().map(|inspector| chain_of(inspector, earlier));
    for (frame, y) in chain.iter().zip((top..).step_by(FRAME_PITCH as usize)) {
        if y > top {
            let middle = x + FRAME_SIZE.0 / 2;
            canvas.arrow(&[(middle, y - FRAME_PITCH + FRAME_SIZE.1), (middle, y)], Stroke::Dotted, INK);
        }
        let line = Line {
            label: String::new(),
            answer: changes.now.title(frame),
            word: Some(WordLocation::Memory(frame.address)),
            changed: changes.is_new(frame)
                || earlier_chain.as_ref().is_some_and(|chain| chain.iter().all(|old| old.id != frame.id)),
        };
        canvas.rectangle((x, y), FRAME_SIZE, 4, colours(frame.level));
        canvas.line((x, y), FRAME_SIZE, &line, INK);
    }
}

fn chain_of(inspector: &Inspector, level: Option<&TowerLevel>) -> Vec<Frame> {
    let frame = level.and_then(|level| inspector.frame(level.frame?));
    frame.into_iter().flat_map(|frame| inspector.static_chain(frame)).collect()
}
