//! The microcode editor: one file, with the micro-assembler's rejection beneath it.

use b6700_debugger::Error;
use b6700_source::display::printable;
use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};

use crate::keystrokes::control;
use crate::paint::rules::{draw_rule, draw_title};
use crate::paint::text::{fold, indented, put, split_off};
use crate::paint::theme::{ALARM, CHOSEN, FAINT, PLAIN};
use crate::pane::file_name;

const UNDO_STEPS: usize = 10_000;

pub struct Editor {
    pub name: String,
    /// The lines that it was opened on.
    original: Vec<String>,
    field: TextArea<'static>,
    /// Why the text was last refused, until it is applied again.
    rejection: Option<Error>,
    /// Whether to bring the cursor to the middle of the pane, once the size of that is known.
    centres: bool,
    /// Where the text was last drawn.
    area: Rect,
}

impl Editor {
    pub fn new(name: String, text: &str, line: u32) -> Editor {
        let original: Vec<_> = text.lines().map(str::to_owned).collect();
        let mut field = TextArea::new(original.clone());
        field.set_line_number_style(FAINT);
        field.set_cursor_line_style(PLAIN);
        field.set_selection_style(CHOSEN);
        field.set_max_histories(UNDO_STEPS);
        field.set_wrap_mode(WrapMode::WordOrGlyph);
        let mut editor = Editor { name, original, field, rejection: None, centres: false, area: Rect::ZERO };
        editor.go_to(line);
        editor
    }

    fn go_to(&mut self, line: u32) {
        let row = (line.saturating_sub(1) as usize).min(self.field.lines().len() - 1);
        let indentation = self.field.lines()[row].chars().take_while(|character| character.is_whitespace()).count();
        self.jump(row, indentation);
        self.centres = true;
    }

    fn jump(&mut self, row: usize, column: usize) {
        let clamped = |number| u16::try_from(number).unwrap_or(u16::MAX);
        self.field.cancel_selection();
        self.field.move_cursor(CursorMove::Jump(clamped(row), clamped(column)));
    }

    pub fn text(&self) -> String {
        self.field.lines().join("\n") + "\n"
    }

    pub fn is_changed(&self) -> bool {
        self.field.lines() != self.original
    }

    /// Shows an error, with the cursor on its line.
    pub fn show_error(&mut self, error: Error) {
        error.line.into_iter().for_each(|line| self.go_to(line));
        self.rejection = Some(error);
    }

    pub fn key(&mut self, key: KeyEvent) {
        match key.code {
            _ if control(key) == Some('z') => _ = self.field.undo(),
            // In microcode the indentation tells a microword from a label, so a new line keeps it.
            KeyCode::Enter => {
                let cursor = self.field.cursor();
                let blanks = self.field.lines()[cursor.0].chars().take(cursor.1).take_while(|&one| one == ' ').count();
                self.field.insert_str(format!("\n{}", " ".repeat(blanks)));
            }
            _ => _ = self.field.input(key),
        }
    }

    pub fn paste(&mut self, lines: &[&str]) {
        self.field.insert_str(lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"));
    }

    pub fn mouse(&mut self, event: MouseEvent) {
        let is_inside = self.area.contains(Position::new(event.column, event.row));
        if event.kind == MouseEventKind::Down(MouseButton::Left) && is_inside {
            let (top, left) = self.field.scroll_offset();
            let column =
                (event.column - self.area.x).saturating_add(left).saturating_sub(self.field.line_number_width());
            let place =
                self.field.screen_to_data(usize::from(top) + usize::from(event.row - self.area.y), column.into());
            self.jump(place.0, place.1);
        } else {
            self.field.input(event);
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect) {
        let inner = draw_rule(buffer, area);
        let changed = if self.is_changed() { ", changed" } else { "" };
        draw_title(buffer, area, "Editor", &format!(": {}{changed}", printable(file_name(&self.name))), true);

        let message = self.rejection.iter().flat_map(|error| error.message.lines());
        let rows: Vec<_> = message
            .flat_map(|line| fold(&printable(line).into(), usize::from(area.width).saturating_sub(1), 2))
            .collect();
        let share = if rows.is_empty() { 0 } else { (rows.len() + 1).min(usize::from(inner.height / 2)) };
        let (text, below) = split_off(inner, share);
        let beneath = indented(draw_rule(buffer, below), 1);
        draw_title(buffer, below, "Not applied", ": the microstore is as it was", false);
        for (row, line) in rows.into_iter().enumerate() {
            put(buffer, beneath, row, &line.style(if row == 0 { ALARM } else { PLAIN }));
        }
        self.area = text;
        if text.is_empty() {
            return;
        }
        if std::mem::take(&mut self.centres) {
            // The widget learns its size by being drawn.
            self.field.render(text, &mut Buffer::empty(text));
            let top = self.field.screen_cursor().row.saturating_sub(usize::from(text.height / 2));
            let distance = top as isize - self.field.scroll_offset().0 as isize;
            self.field.scroll((distance.clamp(i16::MIN.into(), i16::MAX.into()) as i16, 0));
        }
        self.field.render(text, buffer);
        let faulty = self.rejection.as_ref().and_then(|error| error.line);
        let line_on =
            |row: u16| self.field.screen_to_data(usize::from(self.field.scroll_offset().0) + usize::from(row), 0).0 + 1;
        if let Some(row) = (0..text.height).find(|&row| Some(line_on(row) as u32) == faulty) {
            buffer.set_style(Rect { y: text.y + row, height: 1, ..text }, ALARM);
            put(buffer, text, row.into(), &Line::styled("✗", ALARM));
        }
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyModifiers;

    use super::*;

    /// The text that is left when so many edits have been made, and as many undone.
    fn undone(edits: usize) -> String {
        let mut editor = Editor::new("empty.mc".to_owned(), "", 1);
        let keys = [KeyCode::Char('x'), KeyCode::Backspace].into_iter().cycle();
        keys.take(edits).for_each(|code| editor.key(code.into()));
        (0..edits).for_each(|_| editor.key(KeyEvent::new(KeyCode::Char('z'), KeyModifiers::CONTROL)));
        editor.text()
    }

    #[test]
    fn ten_thousand_edits_can_be_undone_and_no_more() {
        assert_eq!([undone(10_000), undone(10_001)], ["\n", "x\n"]);
    }
}
