//! A note on a terminal's stderr that a silent run is still going.

use std::io::{self, BufWriter, IsTerminal, Write};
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
            let drawn = draw(io::stderr(), cycle);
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

/// Ctrl-C makes a terminal throw away the output that it has not yet shown. The note is therefore sent in one write,
/// since a part of it would leave the cursor in the wrong place and line wrapping off.
fn draw(terminal: impl Write, cycle: u64) -> io::Result<()> {
    let note = Print(format!(" [cycle {}; Ctrl-C stops it]", grouped(cycle)));
    let mut terminal = BufWriter::new(terminal);
    execute!(terminal, SavePosition, DisableLineWrap, note, EnableLineWrap, RestorePosition)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    struct Writes(Vec<Vec<u8>>);

    impl Write for Writes {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.push(bytes.to_vec());
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn the_note_and_the_return_of_the_cursor_are_one_write() {
        let mut writes = Writes(Vec::new());
        draw(&mut writes, 1234).unwrap();
        assert_eq!(writes.0, [b"\x1B7\x1B[?7l [cycle 1,234; Ctrl-C stops it]\x1B[?7h\x1B8"]);
    }
}
