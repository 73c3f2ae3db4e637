//! The state of the screen, and the running of the machine between one key and the next.
//!
//! A move is taken in slices that are far shorter than the time in which a key must be answered, so there is no second
//! thread and nothing to lock.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use b6700_debugger::{Command, Debugger, Group, Progress};
use b6700_inspect::WordLocation;
use b6700_source::Source;
use ratatui::layout::Rect;

use crate::editor::Editor;
use crate::keystrokes::Keystrokes;
use crate::layout::Layout;
use crate::notice::Notice;
use crate::pane::Pane;
use crate::prompt::Prompt;
use crate::viewport::Viewport;

/// The cycles of one slice: a few milliseconds, even when every cycle must be watched.
const SLICE: u64 = 50_000;
/// How far an animation may fall behind and still catch up.
const MOST_LAG: Duration = Duration::from_millis(100);

/// The command that a line gives, if it is sound, and its arguments.
pub fn parsed(line: &str) -> Option<(&'static Command, &str)> {
    Command::of_line(line).ok().flatten()
}

/// Why the screen was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The user has finished.
    Quit,
    /// The user wants the operator's console back. Only a screen made by [`Screen::over_console`] says so.
    Console,
}

/// Where the keys go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Panes,
    CommandLine,
    /// To the machine's keyboard, a line at a time.
    Keyboard,
    Editor,
}

/// The screen. It borrows the debugger only while it is shown, and keeps its layout and history between showings.
#[derive(Default)]
pub struct Screen {
    pub(crate) layout: Layout,
    pub(crate) layout_before_bench: Option<Layout>,
    /// The pane that has the keys, or the first if this one is not shown.
    pub(crate) focus: Option<Pane>,
    pub(crate) zoomed: bool,
    pub(crate) viewports: BTreeMap<Pane, Viewport>,
    /// Where the panes and the keys of the key bar were last drawn.
    pub(crate) places: Vec<(Pane, Rect)>,
    pub(crate) buttons: Vec<(Rect, char)>,
    /// The chosen word, after those from which it was reached.
    pub(crate) chosen_words: Vec<WordLocation>,
    pub(crate) keystrokes: Keystrokes,
    pub(crate) mode: Mode,
    pub(crate) command_line: Prompt,
    pub(crate) keyboard: Prompt,
    /// Microcode that is being edited, or was put aside without being applied.
    pub(crate) editor: Option<Editor>,
    pub(crate) notice: Notice,
    /// The command that began the latest move.
    pub(crate) last_move: String,
    /// Whether that move stopped for want of input.
    pub(crate) awaits_input: bool,
    /// When an animation takes its next step.
    pub(crate) next_step: Option<Instant>,
    pub(crate) has_console: bool,
    pub(crate) colourless: bool,
    pub(crate) exit: Option<Exit>,
}

impl Screen {
    /// The default view.
    pub fn new() -> Screen {
        Screen::default()
    }

    /// A screen that is entered from the operator's console, and has a key that goes back there.
    pub fn over_console() -> Screen {
        Screen { has_console: true, ..Screen::default() }
    }

    /// Draws with no colour from now on. [`Screen::show`] does this itself if `NO_COLOR` is set.
    pub fn disable_colour(&mut self) {
        self.colourless = true;
    }

    /// The microcode that is being edited, or was put aside, if it has been changed and not applied.
    pub fn draft(&self) -> Option<Source> {
        let editor = self.editor.as_ref().filter(|editor| editor.is_changed())?;
        Some(Source { name: editor.name.clone(), text: editor.text() })
    }

    /// Why the user has asked to leave, if they have since this was last called.
    pub fn take_exit(&mut self) -> Option<Exit> {
        self.exit.take()
    }

    /// How long until [`Screen::work`] has something to do, if it ever will without a key.
    pub fn rest(&self, debugger: &Debugger, now: Instant) -> Option<Duration> {
        debugger.is_moving().then(|| self.next_step.map_or(Duration::ZERO, |due| due.saturating_duration_since(now)))
    }

    /// Takes the move under way one slice further, unless an animation is between steps at the time `now`.
    pub fn work(&mut self, debugger: &mut Debugger, now: Instant) {
        if self.rest(debugger, now) != Some(Duration::ZERO) {
            return;
        }
        match debugger.advance(SLICE) {
            Progress::Moving => {}
            Progress::Stepped => {
                let last = self.next_step.filter(|&due| now - due < MOST_LAG).unwrap_or(now);
                self.next_step = Some(last + debugger.pace().interval());
            }
            Progress::Stopped(reply) => {
                let is_reversing =
                    parsed(&self.last_move).is_some_and(|(command, _)| command.group == Group::Reversing);
                self.awaits_input = !is_reversing && debugger.views().console(0).wants_input;
                if self.awaits_input && self.mode != Mode::CommandLine {
                    self.mode = Mode::Keyboard;
                    self.notice.clear();
                } else {
                    self.receive(debugger, reply);
                }
            }
        }
    }

    pub(crate) fn focused(&self) -> Pane {
        let is_shown = |&pane: &Pane| self.zoomed || self.places.iter().any(|place| place.0 == pane);
        self.focus.filter(is_shown).or(self.places.first().map(|place| place.0)).unwrap_or(Pane::Source)
    }

    pub(crate) fn viewport(&mut self, pane: Pane) -> &mut Viewport {
        self.viewports.entry(pane).or_default()
    }

    pub(crate) fn word(&self) -> Option<WordLocation> {
        self.chosen_words.last().copied()
    }
}
