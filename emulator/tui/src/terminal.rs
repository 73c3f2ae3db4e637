//! The loop that draws the screen on a terminal and serves its keys.

use std::io::{self, BufWriter, Stdout};
use std::time::{Duration, Instant};

use b6700_debugger::Debugger;
use crossterm::execute;
use crossterm::terminal::{Clear, ClearType};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::raw_terminal::{POLL_INTERVAL, RawTerminal, TerminalEvent, enter_full_screen, leave_full_screen};
use crate::screen::{Exit, Screen};

/// How long the machine runs between looks at the keys.
const RUN_BETWEEN_KEYS: Duration = Duration::from_millis(5);
/// The least time between two drawings of a running machine.
const FRAME: Duration = Duration::from_millis(33);

/// The terminal's alternate screen, for as long as it is ours.
#[derive(Default)]
struct FullScreen {
    terminal: Option<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

impl FullScreen {
    /// Starts with a blank screen, and no memory of what was drawn before.
    fn enter(&mut self) -> io::Result<()> {
        self.drop_terminal();
        enter_full_screen()?;
        execute!(io::stdout(), Clear(ClearType::All))?;
        self.terminal = Some(Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?);
        Ok(())
    }

    /// Dropping a terminal that cannot show its cursor complains on stderr, and panics if that has gone too.
    fn drop_terminal(&mut self) {
        if let Some(mut terminal) = self.terminal.take()
            && terminal.show_cursor().is_err()
        {
            std::mem::forget(terminal);
        }
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        self.drop_terminal();
        leave_full_screen();
    }
}

impl Screen {
    /// Fills the terminal until the user leaves, and then hands back the terminal and the debugger, stopped.
    ///
    /// # Errors
    ///
    /// If the terminal hangs up, or if the process is asked to end.
    pub fn show(&mut self, debugger: &mut Debugger, keys: &RawTerminal) -> io::Result<Exit> {
        self.colourless |= std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let exit = self.serve(keys, debugger);
        debugger.interrupt();
        exit
    }

    fn serve(&mut self, keys: &RawTerminal, debugger: &mut Debugger) -> io::Result<Exit> {
        let mut screen = FullScreen::default();
        screen.enter()?;
        // When the screen must next be drawn, if it is out of date.
        let (mut drawn, mut due) = (Instant::now(), Some(Instant::now()));
        loop {
            if let Some(terminal) = screen.terminal.as_mut().filter(|_| due.is_some_and(|due| due <= Instant::now())) {
                terminal.draw(|frame| self.draw(debugger, frame.buffer_mut()))?;
                (drawn, due) = (Instant::now(), None);
            }
            let (now, was_moving) = (Instant::now(), debugger.is_moving());
            let waits = [self.rest(debugger, now), due.map(|due| due.saturating_duration_since(now))];
            if let Some(event) = keys.event(waits.into_iter().flatten().min().unwrap_or(POLL_INTERVAL))? {
                match event {
                    TerminalEvent::Input(event) => self.handle(debugger, event),
                    TerminalEvent::Continued => screen.enter()?,
                }
                due = Some(now);
            }
            if let Some(exit) = self.take_exit() {
                return Ok(exit);
            }
            // A key is answered before a run goes on. One that starts a move waits, since most moves end at once.
            if was_moving && due == Some(now) {
                continue;
            }
            let start = Instant::now();
            while self.rest(debugger, Instant::now()) == Some(Duration::ZERO) && start.elapsed() < RUN_BETWEEN_KEYS {
                self.work(debugger, Instant::now());
                due = if debugger.is_moving() { due.or(Some(drawn + FRAME)) } else { Some(start) };
            }
        }
    }
}
