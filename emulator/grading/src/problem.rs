//! Why a case has failed, and how much of that a student is told.

use b6700_os::LoadError;
use serde::{Deserialize, Serialize};

use crate::answers::quote;

/// The kind of a failure, which is all that a hidden case reveals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Flaw {
    /// The submission, or a program that needs it, was refused by its translator.
    DoesNotCompile,
    /// A file is unreadable, damaged or of the wrong kind.
    CannotRun,
    /// What a student's translator printed was refused by the assembler.
    BadAssembly,
    /// It used all its cycles, its processor time or its output.
    DoesNotEnd,
    /// The output or the ending is not the one that was wanted.
    WrongResult,
    /// An `assert` of the case's script does not hold.
    FailsScript,
    /// It breaks a limit on operators or calls.
    BreaksLimit,
    /// It is right, but too slow.
    OverBudget,
}

impl Flaw {
    /// What is said of a submission that has it, after "it".
    pub fn phrase(self) -> &'static str {
        match self {
            Flaw::DoesNotCompile => "does not compile",
            Flaw::CannotRun => "could not be run",
            Flaw::BadAssembly => "prints assembly that does not assemble",
            Flaw::DoesNotEnd => "runs or prints for too long",
            Flaw::WrongResult => "gives the wrong result",
            Flaw::FailsScript => "fails under the debugger",
            Flaw::BreaksLimit => "breaks a limit on operators or calls",
            Flaw::OverBudget => "is over its budget of cycles",
        }
    }
}

/// A failure of one case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Its kind.
    pub flaw: Flaw,
    /// All that is known, which may quote the input, the answer or the teacher's program.
    pub text: String,
    /// Whether the text comes from the submission alone, and so gives away nothing about the case.
    pub(crate) is_public: bool,
}

impl Problem {
    /// A problem whose text a hidden case keeps to itself.
    pub fn new(flaw: Flaw, text: impl Into<String>) -> Problem {
        Problem { flaw, text: text.into(), is_public: false }
    }

    /// The flaw as a sentence, with somebody's message quoted under it.
    pub fn quoting(flaw: Flaw, message: &str) -> Problem {
        Problem::new(flaw, format!("It {}.\n{}", flaw.phrase(), quote(message)))
    }

    pub(crate) fn public_if(self, is_public: bool) -> Problem {
        Problem { is_public, ..self }
    }
}

impl From<LoadError> for Problem {
    fn from(error: LoadError) -> Problem {
        let is_rejected = matches!(error, LoadError::Rejected(_) | LoadError::TooLarge(..));
        Problem::quoting(if is_rejected { Flaw::DoesNotCompile } else { Flaw::CannotRun }, &error.to_string())
    }
}
