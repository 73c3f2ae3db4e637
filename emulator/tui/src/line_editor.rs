//! One line of text being typed, with a history. The screen's prompts and the operator's console both use it.

use std::collections::VecDeque;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

/// How many lines the Up key can reach.
const HISTORY_LINES: usize = 1000;

/// The text, the cursor and the earlier lines. Drawing them is left to the owner.
#[derive(Default)]
pub struct LineEditor {
    input: Input,
    /// Newest first.
    history: VecDeque<String>,
    /// How many lines back the editor is showing, and the new line that was left to go there.
    recalled: Option<(usize, String)>,
}

impl LineEditor {
    /// The line so far.
    pub fn text(&self) -> &str {
        self.input.value()
    }

    /// How many characters come before the cursor.
    pub fn cursor(&self) -> usize {
        self.input.cursor()
    }

    /// Replaces the line, and puts the cursor at its end.
    pub fn set_text(&mut self, text: String) {
        (self.input, self.recalled) = (Input::new(text), None);
    }

    /// Inserts text at the cursor. Each call costs as much as the line is long, so give it a paste in one piece.
    pub fn insert(&mut self, text: &str) {
        let (cursor, mut line) = (self.cursor(), self.input.value_and_reset());
        line.insert_str(line.char_indices().nth(cursor).map_or(line.len(), |(offset, _)| offset), text);
        self.input = std::mem::take(&mut self.input).with_value(line).with_cursor(cursor + text.chars().count());
    }

    /// Carries out a key that edits, moves the cursor or recalls a line. Any other does nothing.
    pub fn key(&mut self, key: KeyEvent) {
        let request = match (key.code, key.modifiers) {
            (KeyCode::Up, _) | (KeyCode::Char('p'), KeyModifiers::CONTROL) => return self.recall(1),
            (KeyCode::Down, _) | (KeyCode::Char('n'), KeyModifiers::CONTROL) => return self.recall(-1),
            (KeyCode::Char('d'), KeyModifiers::CONTROL) => Some(InputRequest::DeleteNextChar),
            // The library expects these with Meta, which terminals send as Alt.
            (KeyCode::Char('b'), KeyModifiers::ALT) => Some(InputRequest::GoToPrevWord),
            (KeyCode::Char('f'), KeyModifiers::ALT) => Some(InputRequest::GoToNextWord),
            (KeyCode::Char('d'), KeyModifiers::ALT) => Some(InputRequest::DeleteNextWord),
            _ => to_input_request(&Event::Key(key)),
        };
        request.into_iter().for_each(|request| _ = self.input.handle(request));
    }

    /// Takes the line away, and adds it to the history.
    pub fn submit(&mut self) -> String {
        let line = self.input.value_and_reset();
        self.recalled = None;
        if !line.trim().is_empty() && self.history.front() != Some(&line) {
            self.history.push_front(line.clone());
            self.history.truncate(HISTORY_LINES);
        }
        line
    }

    fn recall(&mut self, lines: isize) {
        let (back, fresh) = self.recalled.take().unwrap_or_else(|| (0, self.text().to_owned()));
        let back = back.saturating_add_signed(lines).min(self.history.len());
        self.input = Input::new(back.checked_sub(1).map_or(&fresh, |index| &self.history[index]).clone());
        self.recalled = (back > 0).then_some((back, fresh));
    }
}
