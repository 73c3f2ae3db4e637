//! Keys and the mouse. Among the panes, each becomes a line of the debugger's one table of commands.

use b6700_debugger::{COMMANDS, Debugger, key_name};
use crossterm::event::{Event, KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::commands::completions;
use crate::keystrokes::{character, control};
use crate::pane::Pane;
use crate::screen::{Mode, Screen};
use crate::viewport::Target;

/// The rows that one notch of the wheel scrolls.
const NOTCH: isize = 3;

/// The character by which the table of commands knows a key. Arrows and the like stand for plain keys.
fn plain(key: KeyEvent) -> Option<char> {
    Some(match key.code {
        KeyCode::Tab => '\t',
        KeyCode::Enter => '\n',
        KeyCode::Backspace => '\u{8}',
        KeyCode::Down => 'j',
        KeyCode::Up => 'k',
        KeyCode::Left => 'h',
        KeyCode::Right => 'l',
        KeyCode::PageDown => 'J',
        KeyCode::PageUp => 'K',
        KeyCode::Home => '.',
        KeyCode::F(1) => '?',
        _ => return character(key),
    })
}

impl Screen {
    /// Answers one event from the terminal. A move that it starts is carried on by [`Screen::work`].
    pub fn handle(&mut self, debugger: &mut Debugger, event: Event) {
        match event {
            Event::Key(event) => {
                let has_text = match self.mode {
                    Mode::Panes => false,
                    Mode::CommandLine => !self.command_line.text().is_empty(),
                    Mode::Keyboard => !self.keyboard.text().is_empty(),
                    Mode::Editor => true,
                };
                self.keystrokes.read(event, has_text).for_each(|key| self.key(debugger, key));
            }
            Event::Mouse(mouse) => self.mouse(debugger, mouse),
            Event::Paste(text) => self.paste(debugger, &text.replace("\r\n", "\n")),
            _ => {}
        }
    }

    fn key(&mut self, debugger: &mut Debugger, key: KeyEvent) {
        let is_escape = key.code == KeyCode::Esc || (control(key) == Some('c') && self.mode != Mode::Editor);
        if self.notice.is_open() {
            match plain(key) {
                Some('j' | '\n') => return self.notice.scroll(1, 0),
                Some('k') => return self.notice.scroll(-1, 0),
                Some('J' | ' ') => return self.notice.scroll(0, 1),
                Some('K') => return self.notice.scroll(0, -1),
                Some('q' | '?') => return self.notice.clear(),
                _ => {}
            }
        }
        if self.notice.is_page() {
            self.notice.clear();
            if is_escape {
                return;
            }
        }
        match self.mode {
            Mode::Panes if is_escape => self.execute(debugger, if debugger.is_moving() { "pause" } else { "recentre" }),
            Mode::Panes if key.code == KeyCode::BackTab => self.execute(debugger, "focus previous"),
            Mode::Panes => plain(key).into_iter().for_each(|key| self.press(debugger, key)),
            Mode::Editor if is_escape => self.put_editor_aside(),
            _ if is_escape => self.mode = Mode::Panes,
            Mode::Editor if control(key) == Some('s') => self.execute(debugger, "apply"),
            Mode::Editor => self.editor.iter_mut().for_each(|editor| editor.key(key)),
            Mode::CommandLine => match key.code {
                KeyCode::Enter => {
                    let line = self.command_line.submit();
                    self.mode = Mode::Panes;
                    self.execute(debugger, &line);
                }
                KeyCode::Tab => self.command_line.complete(|line| completions(debugger, line)),
                KeyCode::Backspace if self.command_line.text().is_empty() => self.mode = Mode::Panes,
                _ => self.command_line.key(key),
            },
            Mode::Keyboard if key.code == KeyCode::Enter => {
                let line = self.keyboard.submit();
                self.send(debugger, Some(&(line + "\n")));
            }
            Mode::Keyboard if control(key) == Some('d') && self.keyboard.text().is_empty() => self.send(debugger, None),
            Mode::Keyboard => self.keyboard.key(key),
        }
    }

    /// Gives the command that has this key. One that needs arguments is left on the command line to be finished.
    fn press(&mut self, debugger: &mut Debugger, key: char) {
        match COMMANDS.iter().find(|command| command.key == Some(key)) {
            Some(command) if command.arguments.is_empty() || command.arguments.starts_with('[') => {
                self.execute(debugger, command.name);
            }
            Some(command) => self.execute(debugger, &format!("prompt {}", command.name)),
            None if key == '0' => self.execute(debugger, "layout 10"),
            None if key.is_ascii_digit() => self.execute(debugger, &format!("layout {key}")),
            None => self.notice.show_error(&format!("`{}` does nothing. `?` lists the keys.", key_name(key))),
        }
    }

    /// Pasted text is never taken for keys, and a pasted command waits for Enter.
    fn paste(&mut self, debugger: &mut Debugger, text: &str) {
        let lines: Vec<_> = text.split(['\r', '\n']).collect();
        match (self.mode, &lines[..]) {
            (Mode::Editor, _) => self.editor.iter_mut().for_each(|editor| editor.paste(&lines)),
            (Mode::Keyboard, [whole @ .., last]) => {
                if !whole.is_empty() {
                    let begun = self.keyboard.submit();
                    self.send(debugger, Some(&format!("{begun}{}\n", whole.join("\n"))));
                }
                self.keyboard.insert(last);
            }
            (Mode::CommandLine, _) => self.command_line.insert(lines.join(" ").trim_end()),
            _ => self.execute(debugger, &format!("prompt {}", lines[0])),
        }
    }

    fn mouse(&mut self, debugger: &mut Debugger, event: MouseEvent) {
        let position = Position::new(event.column, event.row);
        let pane = self.places.iter().find(|(_, area)| area.contains(position)).map(|place| place.0);
        let notches =
            isize::from(event.kind == MouseEventKind::ScrollDown) - isize::from(event.kind == MouseEventKind::ScrollUp);
        let is_click = event.kind == MouseEventKind::Down(MouseButton::Left);
        let button = self.buttons.iter().find(|(area, _)| is_click && area.contains(position)).map(|button| button.1);
        match (pane, button) {
            _ if self.notice.is_open() && notches != 0 => self.notice.scroll(notches * NOTCH, 0),
            _ if self.notice.is_page() && is_click && button.is_none() => self.notice.clear(),
            _ if self.mode == Mode::Editor => self.editor.iter_mut().for_each(|editor| editor.mouse(event)),
            (_, Some(key)) => self.press(debugger, key),
            (Some(pane), _) if is_click => self.click(debugger, pane, position),
            (Some(pane), _) if notches != 0 => self.viewport(pane).scroll(notches * NOTCH),
            _ => {}
        }
    }

    /// A click chooses a row. In the margin it sets a breakpoint, and on the chosen row it is Enter.
    fn click(&mut self, debugger: &mut Debugger, pane: Pane, position: Position) {
        let was_focused = self.focused() == pane;
        (self.focus, self.mode) = (Some(pane), if pane == Pane::Console { Mode::Keyboard } else { Mode::Panes });
        let Some(row) = self.viewport(pane).row_at(position).cloned().filter(|_| pane != Pane::Console) else { return };
        let was_chosen = was_focused && row.item.is_some() && self.viewport(pane).cursor == row.item;
        row.item.into_iter().for_each(|item| self.viewport(pane).place_cursor(item));
        match row.target {
            Target::Place(_) if position.x < row.area.x + row.margin => self.execute(debugger, "toggle"),
            Target::Word(_) if was_chosen => self.execute(debugger, "open"),
            Target::Word(location) => {
                self.chosen_words.pop();
                self.choose_word(debugger, location);
            }
            Target::Choice(command) => self.execute(debugger, &command),
            Target::Place(_) | Target::Nothing => {}
        }
    }
}
