//! The display registers, each with a wire to the MSCW that it points at.
//!
//! D0 is on the bottom row, so a register keeps its place as the level changes and only the wires move.

use b6700_inspect::view::DisplayView;
use b6700_inspect::{FrameId, WordLocation};
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row};
use crate::paint::text::clip;
use crate::paint::theme::{self, ALARM, CHANGED, FAINT};
use crate::paint::wires::Wires;
use crate::viewport::Target;

/// The width from which a register that has a wire also has room for its frame's title.
const ROOMY: usize = 16;
/// How many registers above LL are drawn, to show that the file goes on.
const UNUSED: usize = 2;
const REGISTERS: usize = 32;

/// The display's share of the width that it has with the stack.
pub fn width(shared: u16) -> u16 {
    match shared {
        ..62 => shared.min(9),
        62..90 => 20,
        _ => 26,
    }
}

/// `marks` has the row of each MSCW in the stack pane, which is level with this one and to its right.
pub fn draw(canvas: &mut Canvas, view: &DisplayView, marks: &[(FrameId, usize)]) {
    let (width, height) = (canvas.width(), canvas.height());
    let unused = UNUSED.min(REGISTERS - view.registers.len()).min(height.saturating_sub(view.registers.len()));
    let first_row = height.saturating_sub(view.registers.len());
    for above in 0..unused {
        canvas
            .put(first_row - 1 - above, Row::text(Line::styled(format!(" D{}", view.registers.len() + above), FAINT)));
    }
    let registers = || view.registers.iter().zip(first_row..height);
    let end_of = |frame| marks.iter().find(|&&(id, _)| id == frame).map(|&(_, row)| row);
    let spans: Vec<_> = registers().map(|(register, row)| (row, end_of(register.frame).unwrap_or(row))).collect();
    let most_lanes = if width >= ROOMY + 4 { 5 } else { 4 };
    let first_lane = width.saturating_sub(most_lanes + 1);

    let (mut wires, area) = (Wires::default(), canvas.area);
    let point = |column: usize, row: usize| (area.x + column as u16, area.y + row as u16);
    let mut heads = Vec::new();
    for ((register, row), lane) in registers().zip(lanes(&spans)) {
        let (end, style) = (end_of(register.frame), theme::nth(register.level.into()));
        let (mark, ink) = match (register.stale && register.address != 0, register.changed) {
            (true, _) => ("?", ALARM),
            (_, true) => ("+", CHANGED),
            _ => (" ", style),
        };
        let mut label =
            Line::from(vec![Span::styled(mark, ink), Span::styled(format!("D{}", register.level), style.bold())]);
        if end.is_none() || width >= ROOMY {
            label.push_span(Span::styled(format!(" {}", register.title), style));
        }
        let label =
            clip(&label, 0, if end.is_some() { first_lane.saturating_sub(usize::from(width >= ROOMY)) } else { width });
        if let Some(end) = end.filter(|_| width > label.width() + 2) {
            let turn = first_lane + lane.min(most_lanes - 1);
            let start = (label.width() + usize::from(width >= ROOMY)).min(turn);
            wires.lay(&[point(start, row), point(turn, row), point(turn, end), point(width - 1, end)], style);
            heads.push((point(width - 1, end), style));
        }
        canvas.put(row, Row { target: Target::Word(WordLocation::Memory(register.address)), ..Row::text(label) });
    }
    wires.draw(canvas.buffer, area);
    for (cell, style) in heads {
        canvas.buffer[cell].set_char('▶').set_style(style);
    }
}

/// The column in which each wire runs from its register's row to its frame's. Wires that rise turn in order from the
/// top, and those that fall in order from the bottom, so none cross while the display is in order.
fn lanes(spans: &[(usize, usize)]) -> Vec<usize> {
    let mut lanes = vec![0; spans.len()];
    for below in 1..spans.len() {
        if spans[below].1 <= spans[below - 1].0 {
            lanes[below] = lanes[below - 1] + 1;
        }
    }
    for above in (0..spans.len().saturating_sub(1)).rev() {
        if spans[above].1 >= spans[above + 1].0 {
            lanes[above] = lanes[above + 1] + 1;
        }
    }
    lanes
}
