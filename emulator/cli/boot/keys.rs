//! Turning the operator's keys into lines, however far they are typed ahead.

use std::collections::VecDeque;

use b6700_tui::{Keystrokes, LineEditor, character, control};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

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
    editor: LineEditor,
}

impl Keys {
    pub fn editor(&self) -> &LineEditor {
        &self.editor
    }

    pub fn has_more(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// Takes a key from the terminal.
    pub fn press(&mut self, event: KeyEvent) -> Option<Urgent> {
        let has_text = self.ahead.back().map_or(!self.editor.text().is_empty(), |key| key.code != KeyCode::Enter);
        // Esc does nothing here.
        let key = self.keystrokes.read(event, has_text).find(|key| key.code != KeyCode::Esc)?;
        match (key.code, key.modifiers) {
            (KeyCode::Char('c'), KeyModifiers::CONTROL) => {
                self.ahead.clear();
                self.editor.set_text(String::new());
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
        loop {
            let typed = |key: &KeyEvent| if key.code == KeyCode::Tab { Some('\t') } else { character(*key) };
            let text: String = self.ahead.iter().map_while(typed).collect();
            self.ahead.drain(..text.chars().count());
            self.editor.insert(&text);
            match self.ahead.pop_front()? {
                key if key.code == KeyCode::Enter => return Some(Entry::Line(self.editor.submit())),
                key if control(key) == Some('d') && self.editor.text().is_empty() => return Some(Entry::End),
                key => self.editor.key(key),
            }
        }
    }
}
