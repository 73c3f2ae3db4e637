//! Keys into lines: type-ahead, editing and history.

use std::collections::VecDeque;

use b6700_tui::Keystrokes;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input as Editor, InputRequest};

/// How many lines the Up key can reach.
const HISTORY_LINES: usize = 1000;

/// A key that acts at once, however much has been typed ahead of it.
pub enum Urgent {
    Break,
    Debug,
    SwitchOff,
}

/// What is typed when the machine asks.
pub enum Entry {
    Line(String),
    End,
}

/// Keys wait unseen until the machine asks for a line, so each line of a paste appears after its own prompt.
#[derive(Default)]
pub struct Keys {
    keystrokes: Keystrokes,
    ahead: VecDeque<KeyEvent>,
    editor: Editor,
    history: VecDeque<String>,
    /// How many lines back the editor is showing, and the new line that was left to go there.
    recalled: Option<(usize, String)>,
}

impl Keys {
    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    pub fn has_more(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// Takes a key from the terminal.
    pub fn press(&mut self, event: KeyEvent) -> Option<Urgent> {
        let has_text = self.ahead.back().map_or(!self.editor.value().is_empty(), |key| key.code != KeyCode::Enter);
        // Esc does nothing here.
        let key = self.keystrokes.read(event, has_text).find(|key| key.code != KeyCode::Esc)?;
        match (key.code, key.modifiers) {
            (KeyCode::Char('c'), KeyModifiers::CONTROL) => {
                self.ahead.clear();
                self.take_line();
                return Some(Urgent::Break);
            }
            (KeyCode::Char('t'), KeyModifiers::CONTROL) => return Some(Urgent::Debug),
            // A Unix terminal sends the same byte for both.
            (KeyCode::Char('\\' | '4'), KeyModifiers::CONTROL) => return Some(Urgent::SwitchOff),
            _ => self.ahead.push_back(key),
        }
        None
    }

    /// Works through the keys that have been typed, as far as the end of a line.
    pub fn entry(&mut self) -> Option<Entry> {
        while let Some(key) = self.ahead.pop_front() {
            match (key.code, key.modifiers) {
                (KeyCode::Enter, _) => return Some(Entry::Line(self.finish_line())),
                (KeyCode::Char('d'), KeyModifiers::CONTROL) if self.editor.value().is_empty() => {
                    return Some(Entry::End);
                }
                (KeyCode::Char('d'), KeyModifiers::CONTROL) => _ = self.editor.handle(InputRequest::DeleteNextChar),
                // The editor expects these with Meta, which terminals send as Alt.
                (KeyCode::Char('b'), KeyModifiers::ALT) => _ = self.editor.handle(InputRequest::GoToPrevWord),
                (KeyCode::Char('f'), KeyModifiers::ALT) => _ = self.editor.handle(InputRequest::GoToNextWord),
                (KeyCode::Tab, _) => self.insert('\t'),
                (KeyCode::Up, _) | (KeyCode::Char('p'), KeyModifiers::CONTROL) => self.recall(1),
                (KeyCode::Down, _) | (KeyCode::Char('n'), KeyModifiers::CONTROL) => self.recall(-1),
                _ => match to_input_request(&Event::Key(key)) {
                    Some(InputRequest::InsertChar(character)) => self.insert(character),
                    Some(request) => _ = self.editor.handle(request),
                    None => {}
                },
            }
        }
        None
    }

    /// Puts in a character and all the plain ones after it at once, since each change costs as much as the line is
    /// long.
    fn insert(&mut self, first: char) {
        let mut text = String::from(first);
        while let Some(InputRequest::InsertChar(next)) =
            self.ahead.front().and_then(|&key| to_input_request(&Event::Key(key)))
        {
            text.push(next);
            self.ahead.pop_front();
        }
        let (cursor, mut line) = (self.editor.cursor(), self.editor.value_and_reset());
        line.insert_str(line.char_indices().nth(cursor).map_or(line.len(), |(offset, _)| offset), &text);
        self.editor = Editor::new(line).with_cursor(cursor + text.chars().count());
    }

    fn take_line(&mut self) -> String {
        self.recalled = None;
        self.editor.value_and_reset()
    }

    fn finish_line(&mut self) -> String {
        let line = self.take_line();
        if !line.trim().is_empty() && self.history.front() != Some(&line) {
            self.history.push_front(line.clone());
            self.history.truncate(HISTORY_LINES);
        }
        line
    }

    fn recall(&mut self, lines: isize) {
        let (back, fresh) = self.recalled.take().unwrap_or_else(|| (0, self.editor.value().to_owned()));
        let back = back.saturating_add_signed(lines).min(self.history.len());
        self.editor = Editor::new(back.checked_sub(1).map_or(&fresh, |index| &self.history[index]).clone());
        self.recalled = (back > 0).then_some((back, fresh));
    }
}
