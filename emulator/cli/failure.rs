//! How a command fails: an exit status, and a message for stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use b6700_os::LoadError;
use b6700_source::Rejection;
use b6700_source::display::printable;
use serde::{Deserialize, Serialize};

use crate::interruption;

/// The exit statuses. With several programs, the highest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Status {
    /// Nothing is wrong, though the command has ended early.
    Done = 0,
    Faulted = 1,
    /// Bad usage, or a file that cannot be read or written.
    Usage = 2,
    Rejected = 3,
    CycleLimit = 4,
    /// Ctrl-C, or another signal that asks the process to end.
    Interrupted,
}

impl Status {
    /// The number that a shell sees.
    pub fn code(self) -> u8 {
        if self == Status::Interrupted || interruption::has_come() { interruption::status() } else { self as u8 }
    }
}

#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    /// Empty if the machine has already said it.
    pub message: String,
}

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Failure {
        Failure { status, message: message.to_string() }
    }

    /// A failure to write to stdout. A reader that has gone away has simply seen enough.
    pub fn output(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::new(Status::Done, ""),
            _ => Failure::new(Status::Usage, format!("cannot write the output: {error}")),
        }
    }

    /// The terminal has gone, or a signal has ended the wait for a key.
    pub fn terminal(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::Interrupted => Failure::new(Status::Interrupted, error),
            _ => Failure::new(Status::Usage, format!("cannot use the terminal: {error}")),
        }
    }

    /// Both failures, in this order.
    pub fn and(self, other: Failure) -> Failure {
        let message = format!("{}\n{}", self.message.trim_end(), other.message);
        Failure::new(self.status.max(other.status), message.trim_start())
    }

    /// The first outcome, followed by the second.
    pub fn both(first: Result<(), Failure>, second: Result<(), Failure>) -> Result<(), Failure> {
        match (first, second) {
            (Err(first), Err(second)) => Err(first.and(second)),
            (first, second) => first.and(second),
        }
    }

    pub fn report(self) -> ExitCode {
        if !self.message.is_empty() {
            // A terminal has just shown ^C, with no line's end after it.
            let fresh_line = if self.status == Status::Interrupted && io::stderr().is_terminal() { "\n" } else { "" };
            say(&format!("{fresh_line}{}", self.message.trim_end()));
        }
        ExitCode::from(self.status.code())
    }
}

/// Writes lines of the emulator's own to stderr. They may quote a file's name, which may have any character in it.
pub fn say(message: &str) {
    let lines: String = message.split('\n').map(|line| printable(line) + "\n").collect();
    // `eprint!` would panic if nobody is reading, and the command's work would be lost.
    let _ = io::stderr().write_all(lines.as_bytes());
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Failure {
        let rejected = matches!(error, LoadError::Rejected(_) | LoadError::TooLarge(..));
        Failure::new(if rejected { Status::Rejected } else { Status::Usage }, error)
    }
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Failure {
        Failure::new(Status::Rejected, rejection)
    }
}
