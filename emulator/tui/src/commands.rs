//! Giving a line to the debugger, and carrying out the commands that it hands back to the screen.

use std::fmt::Display;

use b6700_debugger::{Debugger, Reply, Request};
use b6700_inspect::WordLocation;
use b6700_source::display::printable;
use strum::VariantArray;

use crate::editor::Editor;
use crate::layout::Layout;
use crate::pane::{Pane, file_name, stack, word};
use crate::screen::{Exit, Mode, Screen, parsed};
use crate::viewport::Target;

/// The columns that one pan moves by, and the furthest that it goes.
const PAN: usize = 8;
const MOST_PAN: usize = 1000;

/// Why a command of the screen was not carried out.
type Outcome = Result<(), String>;

/// The lines that this one could become.
pub fn completions(debugger: &Debugger, line: &str) -> Vec<String> {
    fn lines(command: &str, stem: &str, choices: &[impl Display]) -> Vec<String> {
        choices.iter().filter(|one| one.to_string().starts_with(stem)).map(|one| format!("{command} {one}")).collect()
    }
    match parsed(line).filter(|_| line.trim_start().contains(' ')).map(|(command, stem)| (command.name, stem)) {
        Some((name @ "layout", stem)) => lines(name, stem, Layout::VARIANTS),
        Some((name @ ("zoom" | "focus"), stem)) => lines(name, stem, Pane::VARIANTS),
        _ => debugger.complete(line),
    }
}

/// The choice that has this number, or whose name starts so.
fn chosen<T: Copy + Display>(noun: &str, text: &str, choices: &[T]) -> Result<T, String> {
    let numbered = text.parse().ok().and_then(|number: usize| choices.get(number.checked_sub(1)?));
    let named = || choices.iter().find(|one| one.to_string().starts_with(&text.to_lowercase()));
    let known = || choices.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
    numbered.or_else(named).copied().ok_or_else(|| format!("there is no {noun} `{text}`. They are: {}.", known()))
}

/// What comes so many places after `now`, going round.
fn after<T: Copy + PartialEq>(now: T, choices: &[T], places: usize) -> T {
    choices.iter().position(|&one| one == now).map_or(now, |at| choices[(at + places) % choices.len()])
}

impl Screen {
    /// Gives a command, as if it had been typed after `:`.
    pub fn execute(&mut self, debugger: &mut Debugger, line: &str) {
        self.notice.clear();
        self.notice.title = printable(line.trim());
        let (command, arguments) = parsed(line).unzip();
        let (name, focused) = (command.map_or("", |command| command.name), self.focused());
        // Where a script has only the present line and the help's text, the screen has a cursor and keys.
        let line = match (name, arguments, self.target(focused)) {
            ("help", Some(""), _) => return self.notice.help(),
            ("toggle", Some(""), Target::Place(place)) => format!("toggle {place}"),
            ("toggle", Some(""), Target::Word(location)) => format!("toggle {location}"),
            _ => line.to_owned(),
        };
        let was_moving = debugger.is_moving();
        let reply = match debugger.execute(&line) {
            Ok(reply) => reply,
            Err(error) => return self.notice.show_error(&error.message),
        };
        if name == "pace" {
            self.next_step = None;
        } else if debugger.is_moving() && (!was_moving || (reply.request.is_none() && name != "input")) {
            (self.last_move, self.next_step, self.awaits_input) = (line, None, false);
            self.follow_machine();
        }
        if matches!(name, "bench" | "restore") {
            self.viewports.clear();
            self.chosen_words.clear();
        }
        self.receive(debugger, reply);
    }

    /// Shows a warning until the next command.
    pub fn warn(&mut self, text: &str) {
        self.notice.show_error(text);
    }

    /// Shows a reply, and does what it asks.
    pub(crate) fn receive(&mut self, debugger: &mut Debugger, reply: Reply) {
        if !reply.brief.is_empty() && reply.brief != debugger.views().sentence() {
            self.notice.show(&reply.brief);
        }
        reply.request.into_iter().for_each(|request| self.handle_request(debugger, request));
    }

    /// Does what a command has asked of the front end, as one in a script that prepares the screen may.
    pub fn handle_request(&mut self, debugger: &mut Debugger, request: Request) {
        match (request, &self.editor) {
            (Request::Quit, None) => self.exit = Some(Exit::Quit),
            (Request::Edit { name, text, line }, None) => {
                (self.editor, self.mode) = (Some(Editor::new(name, &text, line)), Mode::Editor)
            }
            (Request::Edit { name, .. }, Some(draft)) if draft.name == name => self.mode = Mode::Editor,
            (Request::Quit | Request::Edit { .. }, Some(draft)) => self.notice.show_error(&unapplied(draft)),
            (Request::Examine(location), _) => self.choose_word(debugger, location),
            (Request::Screen { command, arguments }, _) => {
                if let Err(message) = self.screen_command(debugger, command, &arguments) {
                    self.notice.show_error(&message);
                }
            }
        }
    }

    fn screen_command(&mut self, debugger: &mut Debugger, command: &str, text: &str) -> Outcome {
        let (pane, page) = (self.focused(), self.viewport(self.focused()).page());
        match command {
            "layout" => {
                let next = after(self.layout, Layout::VARIANTS, 1);
                let layout = if text.is_empty() { next } else { chosen("layout", text, Layout::VARIANTS)? };
                (self.layout, self.zoomed) = (layout, false);
                self.chosen_words.clear();
                self.viewports.clear();
            }
            "zoom" if text.is_empty() => (self.focus, self.zoomed) = (Some(pane), !self.zoomed),
            "zoom" => (self.focus, self.zoomed) = (Some(chosen("pane", text, Pane::VARIANTS)?), true),
            "focus" => self.move_focus(text)?,
            "cursor-down" => self.move_cursor(debugger, pane, 1),
            "cursor-up" => self.move_cursor(debugger, pane, -1),
            "page-down" => self.move_cursor(debugger, pane, page),
            "page-up" => self.move_cursor(debugger, pane, -page),
            "pan-left" => self.viewport(pane).left = self.viewport(pane).left.saturating_sub(PAN),
            "pan-right" => self.viewport(pane).left = (self.viewport(pane).left + PAN).min(MOST_PAN),
            "recentre" => {
                self.chosen_words.clear();
                self.viewports.values_mut().for_each(|viewport| viewport.reset());
            }
            "open" => self.open(debugger, pane)?,
            "retrace" => {
                self.chosen_words.pop();
                match self.chosen_words.pop() {
                    Some(location) => self.choose_word(debugger, location),
                    None => self.viewport(Pane::Stack).recentre(),
                }
            }
            "run-to" => match self.target(pane) {
                Target::Place(place) => self.execute(debugger, &format!("until {place}")),
                _ => return Err("put the cursor on a line of source or code first".to_owned()),
            },
            "change" => {
                let word = self.word().map_or(String::new(), |location| format!("{location} :="));
                self.execute(debugger, &format!("prompt set {word}"));
            }
            "prompt" => {
                self.command_line.clear();
                self.command_line.insert(&if text.is_empty() { String::new() } else { format!("{text} ") });
                self.mode = Mode::CommandLine;
            }
            "keyboard" => self.mode = Mode::Keyboard,
            "pause" => match debugger.interrupt() {
                Some(reply) => self.receive(debugger, reply),
                None => self.execute(debugger, "run"),
            },
            "faster" | "slower" => self.execute(debugger, &format!("pace {command}")),
            "apply" => self.apply(debugger)?,
            "discard" => _ = self.editor.take().ok_or("no edit has been put aside")?,
            "leave" if self.has_console => self.exit = Some(Exit::Console),
            "leave" => return Err("this debugger was not entered from the operator's console. `q` quits.".to_owned()),
            _ => return Err(format!("this screen has no `{command}`")),
        }
        Ok(())
    }

    /// A move drops every cursor but that on a chosen word, which can then be watched as it changes.
    fn follow_machine(&mut self) {
        let keeps_word = self.word().is_some();
        self.viewports
            .iter_mut()
            .filter(|(pane, _)| **pane != Pane::Stack || !keeps_word)
            .for_each(|(_, viewport)| viewport.recentre());
    }

    /// The bench brings its own layout, and takes it away again.
    pub(crate) fn arrange_for_bench(&mut self, is_on_bench: bool) {
        match (is_on_bench, self.layout_before_bench) {
            (true, None) => self.layout_before_bench = Some(std::mem::replace(&mut self.layout, Layout::Microcode)),
            (false, Some(layout)) => (self.layout, self.layout_before_bench) = (layout, None),
            _ => {}
        }
    }

    fn move_focus(&mut self, text: &str) -> Outcome {
        let shown: Vec<_> = self.places.iter().map(|place| place.0).collect();
        let panes = if self.zoomed { Pane::VARIANTS } else { &shown };
        let pane = match text {
            "" | "next" => after(self.focused(), panes, 1),
            "previous" => after(self.focused(), panes, panes.len().saturating_sub(1)),
            _ => chosen("pane", text, Pane::VARIANTS)?,
        };
        self.zoomed |= !shown.is_empty() && !panes.contains(&pane);
        self.focus = Some(pane);
        Ok(())
    }

    /// What a command would act on in a pane.
    fn target(&self, pane: Pane) -> Target {
        match pane {
            Pane::Stack | Pane::Word => self.word().map_or(Target::Nothing, Target::Word),
            _ => self.viewports.get(&pane).map(|viewport| viewport.target()).unwrap_or_default(),
        }
    }

    fn move_cursor(&mut self, debugger: &Debugger, pane: Pane, down: isize) {
        let views = debugger.views();
        let location = match pane {
            Pane::Word => self.word().map(|location| word::neighbour(location, down)),
            Pane::Stack => {
                self.viewport(pane).move_cursor(down);
                self.viewport(pane).cursor.map(|item| stack::location_of(&views.stack(), item))
            }
            Pane::Console | Pane::DataPath => return self.viewport(pane).scroll(down),
            _ => return self.viewport(pane).move_cursor(down),
        };
        if let Some(location) = location.filter(|&location| views.word(location).is_some()) {
            self.chosen_words.pop();
            self.chosen_words.push(location);
        }
    }

    fn open(&mut self, debugger: &mut Debugger, pane: Pane) -> Outcome {
        match self.target(pane) {
            Target::Word(location) => self.execute(debugger, &format!("follow {location}")),
            Target::Choice(command) => self.execute(debugger, &command),
            Target::Nothing if pane == Pane::Console => self.mode = Mode::Keyboard,
            Target::Nothing if pane == Pane::Stack => self.move_cursor(debugger, pane, 0),
            Target::Place(_) if pane == Pane::Microcode => self.execute(debugger, "edit"),
            Target::Place(_) | Target::Nothing => return Err("there is nothing here to follow".to_owned()),
        }
        Ok(())
    }

    /// Chooses a word: on the stack if it is there, and otherwise in the word pane.
    pub(crate) fn choose_word(&mut self, debugger: &Debugger, location: WordLocation) {
        let item = stack::item_of(&debugger.views().stack(), location)
            .filter(|_| self.places.iter().any(|place| place.0 == Pane::Stack));
        match item {
            Some(item) => self.viewport(Pane::Stack).place_cursor(item),
            None => self.viewport(Pane::Stack).recentre(),
        }
        self.viewport(Pane::Word).recentre();
        self.focus = Some(if item.is_some() { Pane::Stack } else { Pane::Word });
        self.chosen_words.push(location);
    }

    /// Types at the machine's keyboard, or ends its input. If it had stopped for want of that, it goes on.
    pub(crate) fn send(&mut self, debugger: &mut Debugger, text: Option<&str>) {
        let resumes = std::mem::take(&mut self.awaits_input);
        let was_moving = debugger.is_moving();
        match text {
            Some(text) => debugger.type_in(text.as_bytes()),
            None => self.execute(debugger, "eof"),
        }
        if resumes || was_moving != debugger.is_moving() {
            self.mode = Mode::Panes;
            let again = parsed(&self.last_move).map(|(command, arguments)| match command.name {
                "goto" | "until" => format!("{} {arguments}", command.name),
                "start" => "step".to_owned(),
                name => name.to_owned(),
            });
            self.execute(debugger, &again.unwrap_or_default());
        }
    }

    fn apply(&mut self, debugger: &mut Debugger) -> Outcome {
        let editor = self.editor.as_mut().ok_or("no edit has been put aside. `e` opens the editor.")?;
        match debugger.apply_edit(&editor.name, &editor.text()) {
            Ok(reply) => {
                (self.editor, self.mode) = (None, Mode::Panes);
                self.receive(debugger, reply);
            }
            Err(error) => {
                editor.show_error(error);
                self.mode = Mode::Editor;
            }
        }
        Ok(())
    }

    pub(crate) fn put_editor_aside(&mut self) {
        self.mode = Mode::Panes;
        self.editor.take_if(|editor| !editor.is_changed());
        match &self.editor {
            Some(draft) => self.notice.show(&unapplied(draft)),
            None => self.notice.clear(),
        }
    }
}

fn unapplied(draft: &Editor) -> String {
    format!("The edit of {} is not applied: `a` applies it, `:discard` drops it.", file_name(&draft.name))
}
