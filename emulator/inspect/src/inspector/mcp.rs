//! Reading the MCP's variables, and what they say of programs and stacks. The names come from [`crate::mcp_symbols`].

use b6700_host::CodeAddress;
use b6700_microcode::code::{Couple, Position};
use b6700_microcode::layout::{
    ADDRESS, COPY, FIRST_PROGRAM_SEGMENT, FIRST_TASK_STACK, LENGTH, PAGED, PRESENT, READ_ONLY, SEGMENT,
};
use b6700_microcode::microword::Register;
use b6700_microcode::number::{to_f64, to_integer};
use b6700_microcode::word::{Tag, Word};
use b6700_object::Location;

use super::{Frame, FrameId, Inspector, Referent, WordLocation};
use crate::mcp_symbols::{Column, Constant, Parameter, Variable};
use crate::programs::{Place, ProgramId};

/// The stack that holds levels 0 and 1, and on which the scheduler runs.
pub const TRUNK_STACK: u16 = 0;

impl Inspector<'_> {
    /// The address of a cell of the MCP's outer block, once the bootstrap has made that frame.
    pub fn mcp_address(&self, couple: Couple) -> Option<u32> {
        Some(self.address_in(Register::D1)).filter(|&frame| frame != 0).map(|frame| frame + u32::from(couple.offset()))
    }

    /// The value of one of the MCP's constants.
    pub fn mcp_constant(&self, constant: Constant) -> Option<i64> {
        self.programs.mcp_symbols().constant(constant)
    }

    /// The value of one of the MCP's simple variables.
    pub fn mcp_integer(&self, variable: Variable) -> Option<i64> {
        to_integer(self.word(self.mcp_address(self.programs.mcp_symbols().variable(variable)?)?)?)
    }

    /// The addresses of the elements of one of the MCP's arrays.
    pub fn mcp_column(&self, column: Column) -> Option<std::ops::Range<u32>> {
        let couple = self.programs.mcp_symbols().column(column)?;
        let row = self.read_pointer(WordLocation::Memory(self.mcp_address(couple)?))?;
        let first = row.get(ADDRESS) as u32;
        (row.tag() == Tag::Descriptor && row.has(PRESENT)).then(|| first..first + row.get(LENGTH) as u32)
    }

    /// An element of such an array, as a whole number.
    pub fn mcp_element(&self, column: Column, index: impl TryInto<usize>) -> Option<i64> {
        let word = self.word(self.mcp_column(column)?.nth(index.try_into().ok()?)?)?;
        Some(to_f64(word) as i64)
    }

    /// One of the parameters of a procedure of the MCP, in a frame of that procedure.
    pub(super) fn mcp_parameter(&self, frame: &Frame, parameter: Parameter) -> Option<Word> {
        let scope = frame.scope.filter(|scope| scope.program.is_mcp())?;
        self.word(frame.address_of(self.programs.mcp_symbols().parameter(scope.routine, parameter)?))
    }

    /// The number of every stack that the task table has a row for.
    pub(crate) fn task_stacks(&self) -> std::ops::Range<u16> {
        FIRST_TASK_STACK..self.mcp_column(Column::State).map_or(0, |column| column.len()) as u16
    }

    pub(super) fn loaded_programs(&self) -> Vec<(ProgramId, u16)> {
        let (files, firsts) = (self.mcp_column(Column::CodeFile), self.mcp_column(Column::FirstSegment));
        let number = |address| to_integer(self.read_pointer(WordLocation::Memory(address))?);
        let job = |(file, first)| {
            let (file, first) = (number(file), number(first));
            let segments = FIRST_PROGRAM_SEGMENT..=SEGMENT.mask() as u16;
            let first = u16::try_from(first?).ok().filter(|first| segments.contains(first))?;
            Some((self.programs.on_pack(file?.try_into().ok()?)?, first))
        };
        let mut loaded: Vec<_> =
            files.into_iter().flatten().zip(firsts.into_iter().flatten()).filter_map(job).collect();
        loaded.push((ProgramId::MCP, 0));
        loaded.sort_unstable();
        loaded.dedup();
        loaded
    }

    /// Where the row of an absent mom is, given the address of that mom if it is known.
    pub(super) fn absent_row(&self, mom: Word, address: Option<u32>) -> Option<Referent> {
        match mom.get(ADDRESS) {
            _ if mom.tag() != Tag::Descriptor => None,
            _ if mom.has(READ_ONLY) || mom.has(PAGED) => Some(Referent::Unmade(address)),
            0 => Some(Referent::Unmade(address)),
            sector => Some(Referent::At(WordLocation::Overlay(
                (sector as i64 * self.mcp_constant(Constant::SectorWords)?).try_into().ok()?,
            ))),
        }
    }

    /// An untouched dope vector points at the pattern for the moms that it will hold.
    pub(super) fn pattern_of(&self, mom: Word) -> Option<Referent> {
        let is_untouched = mom.has(READ_ONLY) && !mom.has(PRESENT) && !mom.has(COPY);
        is_untouched.then(|| Referent::At(WordLocation::Memory(mom.get(ADDRESS) as u32)))
    }

    /// The places at which the processor arrives on another stack.
    pub fn after_switches(&self) -> impl Iterator<Item = Place> {
        self.programs
            .mcp_symbols()
            .after_switches()
            .iter()
            .filter_map(|&location| self.programs.place(ProgramId::MCP, location))
    }

    /// Where every stack that is not running stands, if the MCP has only one such place.
    pub(super) fn switch_address(&self) -> Option<CodeAddress> {
        let [Location { segment, position }] = self.programs.mcp_symbols().after_switches()[..] else { return None };
        Some(CodeAddress { segment, position: Position(position.0 - 1) })
    }

    /// The newest frame of the running stack that is not the MCP's.
    pub fn newest_program_frame(&self) -> Option<Frame> {
        self.program_frame(self.running_stack().number)
    }

    /// The newest frame of a stack that is not the MCP's, nor the basic library's.
    pub fn program_frame(&self, stack: u16) -> Option<Frame> {
        self.frames(stack).iter().copied().find(|frame| frame.scope.is_some_and(|scope| self.programs.is_users(scope)))
    }

    /// Whether a stack is that of a program's task, and not one of the MCP's own.
    pub fn is_program_stack(&self, number: u16) -> bool {
        self.mcp_constant(Constant::FirstUserTask).is_some_and(|first| i64::from(number) >= first)
    }

    /// The frame of the procedure that a task was started on. Beneath it the MCP puts one with nothing in it.
    pub(crate) fn root_frame(&self, stack: u16) -> Option<Frame> {
        self.frames(stack).iter().rev().nth(1).copied()
    }

    /// The frame that a task's stack grows from in the cactus: the static parent of its root frame.
    pub(crate) fn branch_point(&self, stack: u16) -> Option<FrameId> {
        self.root_frame(stack).filter(|_| stack != TRUNK_STACK)?.parent
    }

    /// Whose a stack is.
    pub fn stack_title(&self, number: u16) -> String {
        match self.root_frame(number).and_then(|frame| frame.scope) {
            _ if number == TRUNK_STACK => "the trunk".to_owned(),
            Some(scope) => self.programs.title(scope),
            None => "a task".to_owned(),
        }
    }
}
