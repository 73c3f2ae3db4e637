//! Lines that meet: the rules between panes, and the wires from registers to what they point at.

use std::collections::BTreeMap;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

const UP: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;
/// The character for each set of directions.
const JOINTS: [char; 16] = [' ', '│', '│', '│', '─', '╯', '╮', '┤', '─', '╰', '╭', '├', '─', '┴', '┬', '┼'];

/// For each cell, the directions in which lines leave it.
#[derive(Default)]
pub struct Wires(BTreeMap<(u16, u16), (usize, Style)>);

impl Wires {
    /// Lays a line through these points. Each is level with the one before it, or straight above or below.
    pub fn lay(&mut self, points: &[(u16, u16)], style: Style) {
        for pair in points.windows(2) {
            let ((left, top), (right, bottom)) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            let across = (left..right).flat_map(|x| [((x, top), RIGHT), ((x + 1, top), LEFT)]);
            let down = (top..bottom).flat_map(|y| [((left, y), DOWN), ((left, y + 1), UP)]);
            for (cell, direction) in across.chain(down) {
                self.0.entry(cell).or_insert((0, style)).0 |= direction;
            }
        }
    }

    /// Draws the part that lies within an area.
    pub fn draw(self, buffer: &mut Buffer, area: Rect) {
        for (cell, (directions, style)) in self.0 {
            if area.contains(Position::from(cell)) {
                buffer[cell].set_char(JOINTS[directions]).set_style(style);
            }
        }
    }
}
