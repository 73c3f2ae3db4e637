//! A line to type on at the foot of the screen, with completion.

use b6700_debugger::Command;
use b6700_source::display::{printable, width};
use crossterm::event::KeyEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::line_editor::LineEditor;
use crate::paint::text::{clip, indented, put};
use crate::paint::theme::{CHOSEN, FAINT, KEY, PLAIN, STRONG};

/// The most characters in a typed line.
const LINE_LENGTH: usize = 4096;

#[derive(Default)]
pub struct Prompt {
    editor: LineEditor,
    /// The lines that Tab offers, and the one that it has reached.
    offers: Vec<String>,
    offered: Option<usize>,
}

impl Prompt {
    pub fn text(&self) -> &str {
        self.editor.text()
    }

    /// Empties the line.
    pub fn clear(&mut self) {
        self.withdraw_offers();
        self.editor.set_text(String::new());
    }

    /// Takes the line away, into the history.
    pub fn submit(&mut self) -> String {
        self.withdraw_offers();
        self.editor.submit()
    }

    /// Adds text that has no line end in it.
    pub fn insert(&mut self, text: &str) {
        self.withdraw_offers();
        let room = LINE_LENGTH.saturating_sub(self.text().chars().count());
        self.editor.insert(&printable(text).chars().take(room).collect::<String>());
    }

    pub fn key(&mut self, key: KeyEvent) {
        self.withdraw_offers();
        self.editor.key(key);
        if self.text().chars().count() > LINE_LENGTH {
            self.editor.set_text(self.text().chars().take(LINE_LENGTH).collect());
        }
    }

    fn withdraw_offers(&mut self) {
        (self.offers, self.offered) = (Vec::new(), None);
    }

    /// Types as much as all completions share, and when pressed again goes through them.
    pub fn complete(&mut self, completions: impl FnOnce(&str) -> Vec<String>) {
        if !self.offers.is_empty() {
            let next = self.offered.map_or(0, |at| (at + 1) % self.offers.len());
            self.offered = Some(next);
            return self.editor.set_text(self.offers[next].clone());
        }
        match &completions(self.text())[..] {
            [] => {}
            [only] => self.editor.set_text(if only.ends_with(['/', '\\', ':', ' ']) {
                only.clone()
            } else {
                format!("{only} ")
            }),
            all @ [first, ..] => {
                let ends = first.char_indices().map(|(at, character)| at + character.len_utf8());
                let shared = ends.take_while(|&end| all.iter().all(|other| other.starts_with(&first[..end]))).last();
                if let Some(end) = shared.filter(|&end| end > self.text().len()) {
                    self.editor.set_text(first[..end].to_owned());
                }
                self.offers = all.to_vec();
            }
        }
    }

    /// The completions on offer, or else how to use the command that has been typed.
    pub fn hint(&self) -> Option<Line<'static>> {
        if self.offers.is_empty() {
            let (command, _) = Command::of_line(self.text()).ok()??;
            return Some(
                vec![Span::styled(command.usage(), STRONG), Span::styled(format!("  {}", command.help), FAINT)].into(),
            );
        }
        let offer = |(at, line): (usize, &String)| {
            let word = printable(line.trim_end().rsplit(' ').next().unwrap_or(line));
            [Span::styled(word, if self.offered == Some(at) { CHOSEN } else { PLAIN }), Span::raw("  ")]
        };
        Some(self.offers.iter().enumerate().skip(self.offered.unwrap_or(0).saturating_sub(2)).flat_map(offer).collect())
    }

    /// A line that is too long for the area slides sideways, to keep the cursor in sight.
    pub fn draw(&self, buffer: &mut Buffer, area: Rect, label: &str) {
        put(buffer, area, 0, &Line::styled(label, KEY));
        let area = indented(area, label.len());
        let mut characters = self.text().chars();
        let before: String = characters.by_ref().take(self.editor.cursor()).collect();
        let under_cursor = characters.next().unwrap_or(' ').to_string();
        // Two columns are kept for the cursor, and one for the mark that the rest is cut off.
        let hidden = (width(&before) + 3).saturating_sub(area.width.into());
        let line = Line::from(vec![before.into(), Span::styled(under_cursor, CHOSEN), characters.as_str().into()]);
        put(buffer, area, 0, &clip(&line, hidden, area.width.into()));
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyCode, KeyModifiers};

    use super::*;

    #[test]
    fn a_line_takes_4096_characters_and_no_more_by_any_key() {
        let control = |letter| KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL);
        let mut prompt = Prompt::default();
        prompt.insert(&"é".repeat(4095));
        "yz".chars().for_each(|letter| prompt.key(KeyCode::Char(letter).into()));
        prompt.insert("pasted");
        let full = "é".repeat(4095) + "y";
        assert!(prompt.text() == full);
        for key in [control('u'), control('y'), control('y'), control('r'), KeyCode::Tab.into()] {
            prompt.key(key);
        }
        assert!(prompt.text() == full);
    }
}
