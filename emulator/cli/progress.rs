//! A note on a terminal's stderr that a silent run is still going.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use b6700_inspect::text::grouped;
use crossterm::cursor::{RestorePosition, SavePosition};
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, DisableLineWrap, EnableLineWrap};

/// How long the terminal must have been left alone before the note appears.
const SILENCE: Duration = Duration::from_secs(2);
const REFRESH: Duration = Duration::from_millis(250);

/// The note stands to the right of the cursor, so it spoils no line that a program has begun. The default shows
/// nothing.
#[derive(Default)]
pub struct Progress {
    due: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    pub fn on_stderr() -> Progress {
        let can_draw = io::stderr().is_terminal() && b6700_tui::has_escapes();
        Progress { due: can_draw.then(|| Instant::now() + SILENCE), is_shown: false }
    }

    /// Shows the cycle, if it is time to.
    pub fn show(&mut self, cycle: u64) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            let note = Print(format!(" [cycle {}; Ctrl-C stops it]", grouped(cycle)));
            let drawn = execute!(io::stderr(), SavePosition, DisableLineWrap, note, EnableLineWrap, RestorePosition);
            (self.due, self.is_shown) = (drawn.is_ok().then(|| Instant::now() + REFRESH), true);
        }
    }

    /// Makes way for something else that is to use the terminal.
    pub fn withdraw(&mut self) {
        self.due = self.due.map(|_| Instant::now() + SILENCE);
        if std::mem::take(&mut self.is_shown) {
            // A terminal that has gone needs no cleaning.
            let _ = execute!(io::stderr(), Clear(ClearType::UntilNewLine));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.withdraw();
    }
}
