//! Exceptions that are being thrown and caught. The MCP's `library/exceptions.alg` carries them from one to the other.

use b6700_microcode::layout::ADDRESS;
use b6700_microcode::word::{Tag, Word};

use super::{Frame, Inspector};
use crate::mcp_symbols::{Parameter, Procedure};
use crate::programs::Place;
use crate::text::excerpt;

/// The words of an exception's record: its object, the name of its fault, and whether a statement threw it.
const OBJECT: u32 = 0;
const CAUSE: u32 = 1;
const BY_STATEMENT: u32 = 3;
const CAUSE_WIDTH: usize = 80;

/// What has been thrown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Thrown {
    /// An object.
    Object(Frame),
    /// The fault of this name, which gets its object only at a clause that might catch it.
    Fault(String),
}

impl Inspector<'_> {
    /// The place at which the MCP begins to look for a handler.
    pub fn throwing_place(&self) -> Option<Place> {
        self.programs.first_statement(self.programs.mcp_procedure(Procedure::Unwind)?)
    }

    /// The newest frame that is looking for a handler. It is among the top few, if there is one.
    fn unwinding_frame(&self) -> Option<Frame> {
        let unwind = self.programs.mcp_procedure(Procedure::Unwind)?;
        let in_mcp = |frame: &Frame| frame.scope.is_some_and(|scope| scope.program.is_mcp());
        self.walk(self.running_stack()).take_while(in_mcp).find(|frame| frame.scope == Some(unwind))
    }

    fn exception_word(&self, unwinding: &Frame, index: u32) -> Option<Word> {
        let exception = self.mcp_parameter(unwinding, Parameter::Why).filter(|word| word.tag() == Tag::Descriptor)?;
        self.word(exception.get(ADDRESS) as u32 + index)
    }

    /// What the MCP is finding a handler for, or else what the clause that is about to begin has caught.
    pub fn thrown(&self) -> Option<Thrown> {
        let Some(frame) = self.unwinding_frame() else { return self.caught().map(Thrown::Object) };
        let fault = || {
            let (_, cause) = self.characters(self.exception_word(&frame, CAUSE)?, CAUSE_WIDTH)?;
            Some(Thrown::Fault(excerpt(&String::from_utf8_lossy(&cause), CAUSE_WIDTH)))
        };
        self.object(self.exception_word(&frame, OBJECT)?).map(Thrown::Object).or_else(fault)
    }

    fn caught(&self) -> Option<Frame> {
        let frame = self.walk(self.running_stack()).next()?;
        let place = frame.place?;
        let clause = self.programs.catch_clauses(place.program).find(|clause| clause.start == place)?;
        self.object(self.word(self.cell_address(frame, clause.variable.couple)?)?)
    }

    /// At the throwing place, whether this is a throw, and not a try statement passing on what it has no clause for.
    pub fn is_new_throw(&self) -> bool {
        let is_again = self.unwinding_frame().and_then(|frame| self.mcp_parameter(&frame, Parameter::IsAgain));
        // A bare `throw` makes the same call as the end of a try statement does, so only its text tells them apart.
        let is_written = |place: Place| {
            Some(self.programs.source(&place)?.word_at(place.row.offset as usize).eq_ignore_ascii_case("throw"))
        };
        is_again == Some(Word::ZERO)
            || self.newest_program_frame().and_then(|frame| is_written(frame.place?)) == Some(true)
    }

    /// The report on an object for which the MCP has found no handler. A fault was reported when it happened.
    pub(super) fn uncaught(&self) -> Option<String> {
        let frame =
            self.unwinding_frame().filter(|frame| self.exception_word(frame, BY_STATEMENT) != Some(Word::ZERO))?;
        Some(format!("uncaught exception: {}", self.title(&self.object(self.exception_word(&frame, OBJECT)?)?)))
    }
}
