//! Visits to the debugger from the console.
//!
//! The debugger gets a copy of the machine, and its whole past. If it is left at a state that follows from the
//! console's, the console runs forward to that state. Otherwise the console goes on from where it was, since what has
//! been printed and saved cannot be taken back.

use b6700_debugger::{Debugger, Past, Sequel, Setup};
use b6700_host::{Checkpoint, Input};
use b6700_microcode::port::Unit;
use b6700_source::Source;
use b6700_tui::Screen;

use super::teletype::Teletype;
use crate::debug;
use crate::driver::{Driver, Pause};
use crate::failure::Failure;

pub struct Visits {
    origin: Checkpoint,
    /// Kept from one visit to the next, for its breakpoints and its patches to the microcode.
    debugger: Option<Debugger>,
    screen: Screen,
    /// The edits of microcode that were made in debuggers which have been dropped.
    edits: Vec<Source>,
}

impl Visits {
    /// Starts to record a machine that has not yet run.
    pub fn new(driver: &mut Driver) -> Visits {
        driver.journal = Some(Vec::new());
        Visits {
            origin: driver.machine.checkpoint(),
            debugger: None,
            screen: Screen::over_console(),
            edits: Vec::new(),
        }
    }

    /// The microcode that has been edited on the screen, and is in no file.
    pub fn unwritten_edits(self) -> Vec<Source> {
        let applied = self.debugger.iter().flat_map(Debugger::unwritten_edits);
        self.edits.into_iter().chain(applied).chain(self.screen.draft()).collect()
    }

    pub fn visit(&mut self, driver: &mut Driver, teletype: &mut Teletype) -> Result<Pause, Failure> {
        let programs = debug::programs(driver.system, driver.jobs.files());
        let journal = driver.journal.clone().unwrap_or_default();
        let mut debugger = self.debugger.take().unwrap_or_else(|| {
            let mut machine = driver.machine.clone();
            machine.restore(&self.origin);
            let (firmware, programs) = (driver.system.firmware().clone(), programs.clone());
            Debugger::new(Setup { machine, firmware, programs, cycle_limit: Some(driver.limit) })
        });
        debugger.adopt(Past {
            origin: self.origin.clone(),
            present: driver.machine.checkpoint(),
            journal: journal.clone(),
            paper: teletype.paper.iter().cloned().collect(),
            requests: driver.messages.clone(),
            programs,
        });
        // Quitting the debugger leads back too, since only the console can warn of work that is not saved.
        if let Err(failure) = teletype.lend(|terminal| self.screen.show(&mut debugger, terminal)) {
            self.debugger = Some(debugger);
            return Err(failure);
        }

        let sequel = debugger.sequel(driver.machine.cycles(), &journal);
        match sequel.filter(|sequel| leads_to(driver, sequel, debugger.machine().digest())) {
            Some(sequel) => {
                self.debugger = Some(debugger);
                follow(driver, sequel, teletype)
            }
            None => {
                self.edits.extend(debugger.unwritten_edits());
                teletype.remark("The debugger was left in another time, so the console goes on from where it was.")?;
                Ok(Pause::Going)
            }
        }
    }
}

/// Tries a sequel on a copy, so that nothing is written to the pack unless it ends in the debugger's very state.
fn leads_to(driver: &Driver, sequel: &Sequel, digest: u64) -> bool {
    let mut copy = driver.machine.clone();
    copy.set_breakpoints(Default::default());
    for (cycle, input) in &sequel.journal {
        copy.run_until(*cycle);
        copy.take_output();
        copy.apply(input);
    }
    copy.run_until(sequel.cycle);
    copy.digest() == digest
}

fn follow(driver: &mut Driver, sequel: Sequel, teletype: &mut Teletype) -> Result<Pause, Failure> {
    *driver.jobs = sequel.jobs;
    driver.note_programs();
    let inputs = sequel.journal.into_iter().map(|(cycle, input)| (cycle, Some(input)));
    for (cycle, input) in inputs.chain([(sequel.cycle, None)]) {
        let mut pause = Pause::Going;
        while pause == Pause::Going && driver.machine.cycles() < cycle {
            pause = driver.run(cycle - driver.machine.cycles(), teletype)?;
        }
        if pause == Pause::Done {
            return Ok(pause);
        }
        if let Some(Input::Characters(Unit::Keyboard, line)) = &input {
            teletype
                .end_line(&b6700_debugger::text::printable(String::from_utf8_lossy(line).trim_end_matches('\n')))?;
        }
        input.into_iter().for_each(|input| driver.apply(input));
    }
    Ok(Pause::Going)
}
