//! Opening the debugger from the console.
//!
//! The debugger gets a clone of the runner, with its whole past. If it is left at a state that follows from the
//! console's, the console runs forward to that state, so its pack sees each write once and in order. Otherwise the
//! console goes on from where it was, since what has been printed and saved cannot be taken back.

use b6700_debugger::Debugger;
use b6700_source::Source;
use b6700_tui::Screen;

use super::teletype::Teletype;
use crate::failure::Failure;
use crate::session::{Session, State};
use crate::storage::DiskStorage;

pub struct ConsoleDebugger {
    /// Kept from one opening to the next, for its breakpoints and its patches to the microcode.
    debugger: Option<Debugger>,
    screen: Screen,
    /// The edits of microcode that were made in debuggers which have been dropped.
    edits: Vec<Source>,
}

impl ConsoleDebugger {
    /// Starts to record a machine that has not yet run.
    pub fn new(session: &mut Session) -> ConsoleDebugger {
        session.runner.start_recording();
        ConsoleDebugger { debugger: None, screen: Screen::over_console(), edits: Vec::new() }
    }

    /// The microcode that has been edited on the screen, and is in no file.
    pub fn unwritten_edits(self) -> Vec<Source> {
        let applied = self.debugger.iter().flat_map(Debugger::unwritten_edits);
        self.edits.into_iter().chain(applied).chain(self.screen.draft()).collect()
    }

    pub fn open(&mut self, session: &mut Session, teletype: &mut Teletype) -> Result<State, Failure> {
        let debugger =
            self.debugger.get_or_insert_with(|| Debugger::new(session.runner.clone(), DiskStorage::default()));
        debugger.attach(session.runner.clone());
        // Quitting the debugger leads back too, since only the console can warn of work that is not saved.
        teletype.lend(|terminal| self.screen.show(debugger, terminal))?;

        if !session.runner.follow(debugger.runner()) {
            self.edits.extend(debugger.unwritten_edits());
            self.debugger = None;
            teletype.remark("The debugger was left in another time, so the console goes on from where it was.")?;
            return Ok(State::Running);
        }
        let end = debugger.runner().now();
        teletype.echoes_input = true;
        loop {
            let state = session.run_until(end, teletype)?;
            if state != State::Running || session.runner.now() >= end {
                teletype.echoes_input = false;
                return Ok(state);
            }
        }
    }
}
