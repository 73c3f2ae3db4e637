//! Connects a [`Runner`] to this process: its output to a console and to the pack's file, its endings to exit
//! statuses, and signals to a stop.
//!
//! Who answers the keyboard is left to the caller: a pipe (`run.rs`), a person (`boot/`), or `disk.rs`.

use std::io::{self, IsTerminal};

use b6700_host::Input;
use b6700_inspect::Speaker;
use b6700_inspect::text::grouped;
use b6700_microcode::port::Unit;
use b6700_runner::{Ending, Outcome, Output, Runner, Slice};

use crate::drive::Drive;
use crate::failure::{Failure, Status};
use crate::interruption;
use crate::keyboard::{Keyboard, at_terminal};
use crate::progress::Progress;

/// The cycles between looks at the output: a few hundredths of a second when stepping.
const SLICE_CYCLES: u64 = 1 << 22;

/// Where a machine's characters go.
pub trait Console {
    /// Takes what the machine has printed, or has read from the keyboard.
    fn write(&mut self, speaker: Speaker, bytes: &[u8]) -> Result<(), Failure>;

    /// Shows all that has been written.
    fn flush(&mut self) -> Result<(), Failure>;

    /// Whether the printer's characters may appear on a terminal.
    fn is_on_terminal(&self) -> bool {
        true
    }
}

/// How a slice has left a machine that has not failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    /// This unit must be answered first.
    NeedsInput(Unit),
    /// Nothing will happen until something is typed.
    Idle,
    Finished,
}

pub struct Session {
    pub runner: Runner,
    pub drive: Drive,
    pub progress: Progress,
}

impl Session {
    /// The cycle at which the next slice should end. It is later for a sleeping machine, since sleep takes no time.
    pub fn end_of_slice(&self) -> u64 {
        let machine = self.runner.machine();
        let waking = machine.next_event().filter(|_| machine.is_asleep()).unwrap_or(0);
        waking.max(machine.cycles()).saturating_add(SLICE_CYCLES)
    }

    /// Runs toward a cycle.
    pub fn run_until(&mut self, limit: u64, console: &mut dyn Console) -> Result<State, Failure> {
        let slice = self.runner.run_until(limit);
        self.finish_slice(slice, console)
    }

    /// Passes on a slice's output, and turns any bad ending into a failure.
    pub fn finish_slice(&mut self, slice: Slice, console: &mut dyn Console) -> Result<State, Failure> {
        let delivery = self.deliver(slice.output, console);
        console.flush().and(delivery)?;
        self.progress.show(self.runner.now());
        match slice.outcome {
            Outcome::Paused if interruption::has_come() => Err(self.interrupted()),
            Outcome::Paused => Ok(State::Running),
            Outcome::NeedsInput(unit) => Ok(State::NeedsInput(unit)),
            Outcome::Ended(Ending::WantsInput | Ending::Stalled) => Ok(State::Idle),
            Outcome::Ended(Ending::Halted(status)) if status.bits() == 0 => Ok(State::Finished),
            Outcome::Ended(Ending::CycleLimit) => {
                let cause = format!("cycle limit of {} reached", self.runner.cycle_limit());
                Err(Failure::new(Status::CycleLimit, self.runner.inspector().stop_report(&cause)))
            }
            Outcome::Ended(Ending::McpFailed { report, .. }) => Err(mcp_failure(&report, self.runner.now())),
            // The MCP has printed its own report of the fault.
            Outcome::Ended(_) => Err(Failure::new(Status::Faulted, "")),
        }
    }

    /// Output is passed on in order, so that a file is never said to be saved before it is.
    fn deliver(&mut self, outputs: Vec<Output>, console: &mut dyn Console) -> Result<(), Failure> {
        // A reader that has gone away must not cost the files that were saved later in the same slice.
        let mut printed = Ok(());
        for output in outputs {
            match output {
                Output::Console(entry) => {
                    if entry.speaker == Speaker::Supervisor
                        || (entry.speaker == Speaker::Program && console.is_on_terminal())
                    {
                        self.progress.withdraw();
                    }
                    printed = printed.and_then(|()| console.write(entry.speaker, &entry.bytes));
                }
                Output::Pack { position, words } => self.drive.write(position, &words)?,
            }
        }
        printed
    }

    /// Answers the machine if a slice has left it wanting input, and says whether its run is over. `read` gives what is
    /// typed.
    pub fn has_finished(
        &mut self,
        state: State,
        read: impl FnOnce(&mut Session) -> Result<Input, Failure>,
    ) -> Result<bool, Failure> {
        match state {
            State::Running | State::Finished => {}
            State::NeedsInput(Unit::Compiler) => self.runner.answer(Unit::Compiler),
            State::NeedsInput(_) => {
                let input = read(self)?;
                self.runner.supply([input]);
            }
            State::Idle => return Err(Failure::new(Status::Faulted, "the MCP idles, and nothing will ever wake it")),
        }
        Ok(state == State::Finished)
    }

    /// Waits for the next line of a file or a pipe.
    pub fn read_line(&mut self, keyboard: &mut Keyboard) -> Result<Input, Failure> {
        if io::stdin().is_terminal() {
            self.progress.withdraw();
        }
        Ok(match keyboard.line()?.ok_or_else(|| self.interrupted())? {
            line if line.is_empty() => Input::EndOfInput(Unit::Keyboard),
            line => Input::Characters(Unit::Keyboard, line),
        })
    }

    fn interrupted(&self) -> Failure {
        let report = self.runner.inspector().stop_report("interrupted");
        Failure::new(Status::Interrupted, format!("{report}\n  after {} cycles", grouped(self.runner.now())))
    }
}

/// A report of the MCP's failure, with the command that shows the same run under the debugger at that cycle.
fn mcp_failure(report: &str, cycle: u64) -> Failure {
    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let is_prompted = at_terminal() || std::env::args_os().any(|word| word == "--echo");
    let mode = match words.next().as_deref() {
        Some("run") => "",
        Some("boot") if is_prompted => " --boot",
        Some("boot") => " --boot --unprompted",
        _ => return Failure::new(Status::Faulted, report),
    };
    let mut command = format!("b6700 debug{mode} --at {cycle}");
    while let Some(word) = words.next() {
        let is_plain = word.chars().all(|character| character.is_alphanumeric() || "-_./\\=:".contains(character));
        match word.split_once('=').map_or((word.as_str(), false), |(name, _)| (name, true)) {
            ("--stats" | "--max-cycles" | "--speed", false) => _ = words.next(),
            ("--stats" | "--max-cycles" | "--speed", true) | ("--echo", _) => {}
            _ if is_plain => command += &format!(" {word}"),
            _ => command += &format!(" \"{word}\""),
        }
    }
    Failure::new(Status::Faulted, format!("{report}\nTo see it in the debugger, given the same input:\n  {command}"))
}
