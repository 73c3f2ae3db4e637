//! Why a command was not carried out. A command that fails has changed nothing.

use std::fmt;
use std::path::Path;

use b6700_source::{Rejection, nearest};
use serde::Serialize;

/// A command's refusal, ready to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    /// What sort of trouble it is.
    pub kind: ErrorKind,
    /// The cause, and what to do about it. It may have several lines.
    pub message: String,
    /// For microcode that was rejected, the line of the first error in the file that was being edited.
    pub line: Option<u32>,
}

/// The sorts of trouble. Each value is the exit status of a script that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ErrorKind {
    /// An `assert` did not hold.
    Assertion = 1,
    /// The command makes no sense here, or names a file that cannot be used.
    Usage = 2,
    /// Microcode does not assemble.
    Rejected = 3,
    /// The machine has run for as long as it may.
    CycleLimit = 4,
    /// The script was stopped from outside.
    Interrupted = 130,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into(), line: None }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Usage, message)
    }

    pub(crate) fn file(path: &Path, why: impl fmt::Display) -> Error {
        Error::usage(format!("{}: {why}", b6700_source::display::printable(&path.to_string_lossy())))
    }

    /// A word that is none of those that would do.
    pub(crate) fn unknown<'a>(noun: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        let error = Error::usage(format!("unknown {noun} `{}`", b6700_inspect::text::excerpt(word, 60)));
        match nearest(word, known) {
            Some(near) => error.note(format!("Did you mean `{near}`?")),
            None => error,
        }
    }

    /// Adds a sentence on a line of its own.
    pub(crate) fn note(mut self, note: impl fmt::Display) -> Error {
        self.message += &format!("\n  {note}");
        self
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Error {
        Error::new(ErrorKind::Rejected, rejection.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
