//! Interrupts, and the faults for which the MCP ends a task.

use b6700_host::CodeAddress;
use b6700_microcode::code::Couple;
use b6700_microcode::interrupt::{Cause, Class};
use b6700_microcode::layout::ADDRESS;
use b6700_microcode::microword::Register;
use b6700_microcode::number::to_integer;
use b6700_microcode::word::{Tag, Word};
use b6700_object::Location;

use super::Inspector;
use crate::mcp_symbols::{Column, Constant, Parameter, Procedure};
use crate::programs::{Place, ProgramId};
use crate::text::{decimal, excerpt};

/// The label of microcode at which every interrupt has its parameters ready, and has not yet touched the stack.
pub const INTERRUPT_LABEL: &str = "interrupt";
const MESSAGE_WIDTH: usize = 200;

impl Inspector<'_> {
    /// The places at which the MCP has decided to end a task, and has not yet touched it.
    pub fn failing_places(&self) -> impl Iterator<Item = Place> {
        let procedures = [Procedure::FailNoting, Procedure::FailWithoutHandler, Procedure::Condemn];
        let procedures = procedures.map(|name| self.programs.mcp_procedure(name));
        procedures.into_iter().filter_map(|scope| self.programs.first_statement(scope?))
    }

    /// At one of those places, the cause, unless it is no fault or the debugger has stopped for it already.
    pub fn failure(&self) -> Option<String> {
        let mut frames = self.walk(self.running_stack());
        let (frame, caller) = (frames.next()?, frames.next()?);
        if frame.scope == self.programs.mcp_procedure(Procedure::FailWithoutHandler) {
            return self.uncaught();
        }
        let parameter = |name| self.mcp_parameter(&frame, name);
        let is_repeat = match parameter(Parameter::How).and_then(to_integer) {
            Some(how) if Some(how) == self.mcp_constant(Constant::Finished) => return None,
            // Tasks are condemned together, and one stop does for all.
            Some(how) => {
                self.mcp_column(Column::Fate)?.any(|address| self.word(address).and_then(to_integer) == Some(how))
            }
            None => caller.scope.is_some() && caller.scope == self.programs.mcp_procedure(Procedure::HardwareFault),
        };
        let text = |word| self.message_text(word);
        let cause = parameter(Parameter::Cause).and_then(text).unwrap_or_else(|| "the MCP is ending a task".to_owned());
        let detail = parameter(Parameter::Detail).and_then(text).map_or(String::new(), |detail| format!(": {detail}"));
        (!is_repeat).then(|| cause.trim_end_matches(':').to_owned() + &detail)
    }

    /// A part of a fault's message, which may be a number, a text or a string.
    fn message_text(&self, word: Word) -> Option<String> {
        let characters = match word.tag() {
            Tag::Operand => return Some(decimal(word)),
            Tag::Software => self.text(word, MESSAGE_WIDTH)?.characters,
            _ => self.characters(word, MESSAGE_WIDTH)?.1,
        };
        Some(excerpt(&String::from_utf8_lossy(&characters), MESSAGE_WIDTH))
    }

    /// Whether the operator that is next was begun before, and the MCP has just returned from mending what stopped it.
    pub fn is_restart(&self) -> bool {
        let from = CodeAddress::of(self.register(Register::Start));
        let from = self.programs.place(ProgramId::MCP, Location { segment: from.segment, position: from.position });
        // The handler's frame still lies above the top of the stack.
        let parameter = |offset: u32| self.word(self.address_in(Register::S) + 1 + offset).unwrap_or_default();
        let [cause, absent] = [0, 1].map(|index| parameter(u32::from(Couple::FIRST_CELL) + index));
        let own_segment = self.address_in(Register::Segments) + u32::from(self.code_address().segment);
        from.is_some_and(|place| self.is_interrupt(Some(place.scope())))
            && Class::Operator.includes(cause)
            && absent.get(ADDRESS) != u64::from(own_segment)
    }

    /// The interrupt that the microcode is raising, if it has come to [`INTERRUPT_LABEL`].
    pub fn interrupt_cause(&self) -> Cause {
        Cause::from_parameter(self.register(Register::C)).unwrap_or(Cause::UNKNOWN)
    }
}
