//! The tower of interpreters. Each program stands on the one that runs it, with its ep on the right and its ip below.

use b6700_source::display::width;

use super::canvas::{BLANK, Canvas, GREY, INK, LINE, MARGIN, PITCH, Stroke, colours};
use crate::view::Views;

const CHARACTERS: usize = 40;
const WIDTH: i32 = (CHARACTERS as i32 + 2) * PITCH;
const HEIGHT: i32 = 3 * LINE + 4;
const GAP: i32 = 32;
/// Of each frame on a static chain.
const TITLE_CHARACTERS: usize = 22;

pub fn draw(views: &Views) -> Canvas {
    let (nest, inspector, mut canvas) = (views.nest(), &views.inspector, Canvas::default());
    let mut y = MARGIN;
    for (index, level) in nest.tower.iter().enumerate() {
        if index > 0 {
            canvas.arrow(&[(MARGIN + WIDTH / 2, y - GAP), (MARGIN + WIDTH / 2, y)], Stroke::Solid, INK);
            canvas.text((MARGIN + WIDTH / 2 + PITCH, y - GAP + 4), "ip", 2, INK);
        }
        canvas.rectangle((MARGIN, y), (WIDTH, HEIGHT), 4, (GREY, "#f2f2f2"));
        let name = level.level.map_or("host".to_owned(), |level| format!("level {level}"));
        let lines = [
            (format!("{name}:"), level.program.clone()),
            (level.counter.to_string(), level.instruction.clone()),
            (String::new(), level.position.iter().map(ToString::to_string).collect()),
        ];
        for ((label, answer), row) in lines.iter().zip(0..) {
            let colour = if row == 2 { GREY } else { INK };
            canvas.answer((MARGIN + PITCH, y + 2 + LINE * row), label, answer, CHARACTERS, colour);
        }

        let chain =
            level.frame.and_then(|id| inspector.frame(id)).into_iter().flat_map(|frame| inspector.static_chain(frame));
        let (mut x, middle) = (MARGIN + WIDTH, y + HEIGHT / 2);
        for (frame, link) in chain.zip(0..) {
            if link == 0 {
                canvas.text((x + PITCH / 2, middle - LINE), "ep", 2, INK);
            }
            canvas.arrow(&[(x, middle), (x + GAP, middle)], Stroke::Dotted, INK);
            let title = inspector.title(&frame);
            let width = (width(&title).clamp(BLANK.len(), TITLE_CHARACTERS) as i32 + 2) * PITCH;
            canvas.rectangle((x + GAP, middle - LINE / 2 - 2), (width, LINE + 4), 4, colours(frame.level));
            canvas.answer((x + GAP + PITCH, middle - LINE / 2), "", &title, TITLE_CHARACTERS, INK);
            x += GAP + width;
        }
        y += HEIGHT + GAP;
    }
    canvas.answer((MARGIN, y - GAP + 8), "", &nest.state, 120, INK);
    canvas
}
