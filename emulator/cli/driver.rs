//! Running a machine, with its pack in the drive, the compiler on its line, and a watchdog over it.
//!
//! Who sits at the keyboard is left to the caller: a pipe (`run.rs`), a person (`boot/`), or `disk.rs`.

use std::io::{self, IsTerminal};

use b6700_debugger::text::grouped;
use b6700_debugger::{FaultWatch, Programs, ReportedFault, Watchdog};
use b6700_host::{Input, Machine, Stop, Written};
use b6700_microcode::Firmware;
use b6700_microcode::port::Unit;
use b6700_os::link::Message;
use b6700_os::{JobPack, System};

use crate::drive::Drive;
use crate::failure::{Failure, Status};
use crate::keyboard::Keyboard;
use crate::options::Installation;
use crate::progress::Progress;
use crate::{debug, interruption};

/// Cycles between looks at the output: a few hundredths of a second when stepping.
const STRETCH: u64 = 1 << 22;

type Tables<'a> = Box<dyn FnOnce() -> (Firmware, Programs) + 'a>;

/// Where a machine's characters go.
pub trait Paper {
    /// Takes what the printer or the supervisor's console wrote at a cycle.
    fn write(&mut self, cycle: u64, unit: Unit, bytes: &[u8]) -> Result<(), Failure>;

    /// Shows all that has been written.
    fn flush(&mut self) -> Result<(), Failure>;

    /// Whether the printer's characters may appear on a terminal.
    fn is_on_terminal(&self) -> bool {
        true
    }
}

/// Why the machine has stopped for now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    /// It can simply be run on.
    Going,
    /// This unit must be answered first.
    Wants(Unit),
    /// Nothing will happen until something is typed.
    Idle,
    /// It has halted, and all went well.
    Done,
}

pub struct Driver<'a> {
    pub system: &'a System,
    pub jobs: &'a mut JobPack,
    pub machine: &'a mut Machine,
    drive: &'a mut Drive,
    pub limit: u64,
    /// What has been written on the line to the host, and when.
    pub messages: Vec<(u64, Vec<u8>)>,
    /// Every input and its cycle, if the run may have to be replayed.
    pub journal: Option<Vec<(u64, Input)>>,
    watchdog: Watchdog<Tables<'a>>,
    /// Only if there is a use for it, since it costs breakpoints and checkpoints.
    faults: Option<FaultWatch>,
    progress: Progress,
}

fn watchdog<'a>(system: &'a System, jobs: &JobPack) -> Watchdog<Tables<'a>> {
    let files = jobs.files().to_vec();
    Watchdog::new(Box::new(move || (system.firmware().clone(), debug::programs(system, &files))))
}

impl<'a> Driver<'a> {
    pub fn new(installation: &'a mut Installation, limit: Option<u64>) -> Driver<'a> {
        let Installation { system, jobs, machine, drive } = installation;
        let (watchdog, limit) = (watchdog(system, jobs), limit.unwrap_or(u64::MAX));
        let (messages, progress) = (Vec::new(), Progress::default());
        let mut driver =
            Driver { system, jobs, machine, drive, limit, messages, journal: None, watchdog, faults: None, progress };
        driver.watch_user_microcode();
        driver
    }

    /// From now on, follows the MCP's reports of faults.
    pub fn watch_faults(&mut self) {
        let programs = debug::programs(self.system, self.jobs.files());
        match &mut self.faults {
            Some(faults) => faults.note_programs(programs),
            None => self.faults = FaultWatch::new(self.system.firmware().clone(), programs, self.machine),
        }
    }

    fn watch_user_microcode(&mut self) {
        if FaultWatch::is_needed(self.system.firmware(), self.jobs.files().iter().map(|(_, object)| &**object)) {
            self.watch_faults();
        }
    }

    /// The faults that have been reported, if they have been watched for.
    pub fn reported_faults(&self) -> Option<Vec<ReportedFault>> {
        self.faults.as_ref().map(|faults| faults.reported().to_vec())
    }

    /// From now on, shows progress.
    pub fn attend(&mut self) {
        self.progress = Progress::on_stderr();
    }

    /// Waits for the line that a unit wants.
    pub fn listen(&mut self, unit: Unit, keyboard: &mut Keyboard) -> Result<Input, Failure> {
        if io::stdin().is_terminal() {
            self.progress.withdraw();
        }
        keyboard.input(unit)?.ok_or_else(|| self.interrupted())
    }

    fn interrupted(&self) -> Failure {
        let report = self.watchdog.stopped(self.machine, "interrupted");
        Failure::new(Status::Interrupted, format!("{report}\n  after {} cycles", grouped(self.machine.cycles())))
    }

    /// Takes the note of progress off the terminal, for something else to be written there.
    pub fn make_way(&mut self) {
        self.progress.withdraw();
    }

    pub fn apply(&mut self, input: Input) {
        self.machine.apply(&input);
        if let Some(faults) = &mut self.faults {
            faults.note_input(self.machine.cycles(), &input);
        }
        if let Some(journal) = &mut self.journal {
            journal.push((self.machine.cycles(), input));
        }
    }

    /// The cycles that may pass before anyone need look at the machine again. Sleep takes the host no time.
    pub fn stretch(&self) -> u64 {
        let waking = self.machine.next_event().filter(|_| self.machine.is_asleep());
        STRETCH + waking.map_or(0, |cycle| cycle.saturating_sub(self.machine.cycles()))
    }

    /// Runs for at most so many cycles.
    pub fn run(&mut self, cycles: u64, paper: &mut dyn Paper) -> Result<Pause, Failure> {
        let stop = self.machine.run_until(self.limit.min(self.machine.cycles().saturating_add(cycles)));
        self.settle(stop, paper)
    }

    /// Sees to all that a stretch of running has left to be done.
    pub fn settle(&mut self, stop: Stop, paper: &mut dyn Paper) -> Result<Pause, Failure> {
        let delivery = self.deliver(paper);
        paper.flush().and(delivery)?;
        let culprit = self.faults.as_mut().and_then(|faults| faults.examine(self.machine, &stop));
        let (machine, limit) = (&*self.machine, self.limit);
        if let Some(report) = self.watchdog.examine(machine, &stop) {
            let report = culprit.iter().fold(report, |report, culprit| format!("{report}\n{culprit}"));
            return Err(debug::mcp_failure(&report, machine.cycles()));
        }
        if let Some(culprit) = culprit {
            paper.write(machine.cycles(), Unit::Supervisor, format!("{culprit}\n").as_bytes())?;
            paper.flush()?;
        }
        self.progress.show(machine.cycles());
        match stop {
            Stop::Reached | Stop::Break(_) if interruption::has_come() => Err(self.interrupted()),
            Stop::Reached if machine.cycles() >= limit => {
                let report = self.watchdog.stopped(machine, &format!("cycle limit of {limit} reached"));
                Err(Failure::new(Status::CycleLimit, report))
            }
            Stop::Reached | Stop::Break(_) => Ok(Pause::Going),
            Stop::NeedsInput(unit) => Ok(Pause::Wants(unit)),
            Stop::Idle => Ok(Pause::Idle),
            Stop::Halted { status } if status.bits() == 0 => Ok(Pause::Done),
            // The MCP has reported the fault itself. Any other stop has been reported by the watchdog.
            Stop::Halted { .. } | Stop::DoubleAlarm { .. } => Err(Failure::new(Status::Faulted, "")),
        }
    }

    /// In order, so that nothing is ever said to be saved before it is.
    fn deliver(&mut self, paper: &mut dyn Paper) -> Result<(), Failure> {
        // A reader that has gone away must not cost the files that were saved later in the same stretch.
        let mut printed = Ok(());
        for output in self.machine.take_output() {
            match (output.unit, output.written) {
                (Unit::Compiler, Written::Characters(bytes)) => self.messages.push((output.cycle, bytes)),
                (unit, Written::Characters(bytes)) => {
                    if unit != Unit::Printer || paper.is_on_terminal() {
                        self.progress.withdraw();
                    }
                    printed = printed.and_then(|()| paper.write(output.cycle, unit, &bytes));
                }
                (_, Written::Words { position, words }) => self.drive.write(position, &words)?,
            }
        }
        printed
    }

    /// Answers a read of the compiler's unit.
    pub fn compile(&mut self) {
        let start = self.messages.iter().rposition(|(_, bytes)| Message::opens_request(bytes));
        self.messages.drain(..start.unwrap_or(0));
        let before = self.jobs.words().len();
        let answer = self.jobs.answer(self.system, self.messages.iter().map(|(_, bytes)| bytes.as_slice()));
        if self.jobs.words().len() > before {
            self.apply(Input::Lengthen(Unit::JobPack, self.jobs.words()[before..].to_vec()));
            self.note_programs();
        }
        self.apply(Input::Characters(Unit::Compiler, answer));
    }

    /// The job pack has new programs, whose lines a report may have to name.
    pub fn note_programs(&mut self) {
        self.watchdog = watchdog(self.system, self.jobs);
        self.watch_user_microcode();
    }
}
