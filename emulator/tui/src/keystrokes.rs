//! One spelling for each key, however the terminal reports it.
//!
//! A Unix terminal sends bytes, so crossterm can only call a line feed Ctrl-J, and the Backspace of some terminals
//! Ctrl-H. A Windows console reports releases, and modifiers that have already gone into the character.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// Reads the key events of one terminal, in order.
#[derive(Debug, Default)]
pub struct Keystrokes {
    /// Whether the last key was a carriage return, so that a line feed would be part of the same line end.
    after_return: bool,
}

impl Keystrokes {
    /// The keys that an event presses. A character that is to be typed has no modifiers, and a letter that is held with
    /// Ctrl is in lower case.
    ///
    /// A Unix terminal sends the same bytes for Alt with a key as for Esc and then that key. They are taken for Esc and
    /// the key, unless they edit by words and there is text to edit.
    pub fn read(&mut self, event: KeyEvent, has_text: bool) -> impl Iterator<Item = KeyEvent> + use<> {
        let key = self.key(event);
        let edits = has_text && matches!(event.code, KeyCode::Char('b' | 'd' | 'f') | KeyCode::Backspace);
        let follows_escape = match (event.code, event.modifiers - KeyModifiers::SHIFT) {
            (KeyCode::Char(_) | KeyCode::Enter | KeyCode::Tab | KeyCode::Backspace, KeyModifiers::ALT) => !edits,
            (KeyCode::Char(letter), chord) => chord.contains(KeyModifiers::ALT) && letter.is_ascii_alphanumeric(),
            _ => false,
        };
        let escape = (cfg!(unix) && follows_escape && key.is_some()).then(|| KeyEvent::from(KeyCode::Esc));
        let alt = if escape.is_some() { KeyModifiers::ALT } else { KeyModifiers::NONE };
        escape.into_iter().chain(key.map(|key| KeyEvent::new(key.code, key.modifiers - alt)))
    }

    fn key(&mut self, event: KeyEvent) -> Option<KeyEvent> {
        if event.kind == KeyEventKind::Release {
            return None;
        }
        let chord = event.modifiers - KeyModifiers::SHIFT;
        // Windows reports AltGr as Ctrl and Alt together. So does Unix an Esc that comes with a control character, but
        // that has a plain letter or digit, which AltGr is not needed for.
        let is_alt_gr = chord == KeyModifiers::CONTROL | KeyModifiers::ALT
            && event.code.as_char().is_some_and(|character| !character.is_ascii_alphanumeric());
        let is_control = chord.contains(KeyModifiers::CONTROL) && !is_alt_gr;
        // Windows lets Caps Lock change the letter of a chord.
        let code = match event.code {
            KeyCode::Char(letter) if is_control => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        let is_return = code == KeyCode::Enter && !is_control;
        let follows_return = std::mem::replace(&mut self.after_return, is_return);
        Some(match code {
            KeyCode::Char('j') | KeyCode::Enter if is_control && follows_return => return None,
            KeyCode::Char('j' | 'm') | KeyCode::Enter if is_control => KeyCode::Enter.into(),
            KeyCode::Char('h') if is_control => KeyCode::Backspace.into(),
            KeyCode::Char(_) if is_control => KeyEvent::new(code, KeyModifiers::CONTROL),
            KeyCode::Char(_) if is_alt_gr => code.into(),
            KeyCode::Char(_) | KeyCode::Backspace => KeyEvent::new(code, chord),
            _ => KeyEvent::new(code, event.modifiers),
        })
    }
}

/// The character that a key types, once [`Keystrokes`] has read it.
pub fn character(key: KeyEvent) -> Option<char> {
    key.code.as_char().filter(|_| key.modifiers.is_empty())
}

/// The letter that is held with Ctrl, once [`Keystrokes`] has read the key.
pub fn control(key: KeyEvent) -> Option<char> {
    key.code.as_char().filter(|_| key.modifiers == KeyModifiers::CONTROL)
}
