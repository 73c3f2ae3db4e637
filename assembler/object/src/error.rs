//! What a [`Builder`](crate::Builder) refuses: limits of the code format, and code that could not run.

use b6700_microcode::code::{Couple, Position};
use b6700_microcode::operator::Inline;
use b6700_source::{Diagnostic, Span};

use crate::object::MAX_TEXT_BYTES;

/// A refusal, at the source position that was current when the code was emitted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct BuildError {
    /// What is wrong.
    pub kind: BuildErrorKind,
    /// The text at fault.
    pub span: Span,
}

/// The reasons for a refusal. Each displays as the cause of a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildErrorKind {
    /// A routine would run past the last display register.
    #[error("nesting too deep")]
    TooDeep,
    /// A stretch of a routine has this many syllables, more than a segment holds.
    #[error("too much code for one segment")]
    SegmentTooLarge(usize),
    /// The unit needs more segments than this, its share of the segment table.
    #[error("too many segments")]
    TooManySegments(usize),
    /// A string does not fit a pool.
    #[error("string too long")]
    TextTooLong,
    /// The firmware exports no operator of this name.
    #[error("unknown operator `{0}`")]
    UnknownOperator(String),
    /// The operands are not those that the operator declares.
    #[error("wrong operands for `{operator}`")]
    WrongOperands {
        /// Its name.
        operator: String,
        /// What it declares.
        expected: Vec<Inline>,
    },
    /// A count does not fit its field of a PCW.
    #[error("{what} too large for a PCW")]
    EntryOutOfRange {
        /// Which count.
        what: &'static str,
        /// The most that fits.
        most: u64,
    },
    /// A label is used but stands nowhere.
    #[error("label never placed")]
    UnplacedLabel,
    /// A label stands in two places.
    #[error("label placed twice")]
    LabelPlacedTwice,
    /// A branch names a label in another routine, or in another segment of its own.
    #[error("branch out of reach")]
    BranchOutOfReach,
    /// A routine, or its continuation, has no instructions.
    #[error("no code to run")]
    EmptyRoutine,
    /// A named cell lies in no frame of the routine that declares it or those around that.
    #[error("cell {0} is outside the enclosing frames")]
    CellOutOfScope(Couple),
}

impl BuildErrorKind {
    fn note(&self) -> Option<String> {
        Some(match self {
            Self::TooDeep => {
                format!("Each block, procedure and thunk takes a lexical level, and the last is {}.", Couple::MAX_LEVEL)
            }
            Self::SegmentTooLarge(size) => {
                format!("This is {size} syllables, and a segment holds {}.", Position::LIMIT)
            }
            Self::TooManySegments(most) => format!("Each procedure takes a segment, and there is room for {most}."),
            Self::TextTooLong => format!("A string holds at most {MAX_TEXT_BYTES} bytes."),
            Self::UnknownOperator(_) => "The firmware does not declare it.".to_owned(),
            Self::WrongOperands { expected, .. } if expected.is_empty() => "It takes no inline operands.".to_owned(),
            Self::WrongOperands { expected, .. } => {
                let kinds: Vec<_> = expected.iter().map(Inline::to_string).collect();
                format!("The firmware declares its inline operands as: {}.", kinds.join(", "))
            }
            Self::EntryOutOfRange { most, .. } => format!("The most is {most}."),
            Self::BranchOutOfReach => "A branch stays in its own routine and segment. Go further by a PCW.".to_owned(),
            Self::EmptyRoutine => "Control would run on into whatever follows.".to_owned(),
            Self::UnplacedLabel | Self::LabelPlacedTwice | Self::CellOutOfScope(_) => return None,
        })
    }
}

impl From<BuildError> for Diagnostic {
    fn from(error: BuildError) -> Diagnostic {
        Diagnostic { cause: error.kind.to_string(), span: error.span, notes: error.kind.note().into_iter().collect() }
    }
}
