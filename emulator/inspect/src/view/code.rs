//! Object code, one instruction to a line.

use std::fmt;

use b6700_host::CodeAddress;
use b6700_microcode::code::{self, Couple, Position};
use b6700_microcode::operator::Inline;
use b6700_object::spelling::hexadecimal;
use b6700_object::{Instruction, Location};
use b6700_source::display::printable;
use serde::Serialize;

use super::Views;
use crate::inspector::Inspector;
use crate::programs::Place;
use crate::text::{decimal, excerpt, flag, table};

/// The instructions on each side of the current one in the text form.
const CONTEXT: usize = 5;
const NAME_WIDTH: usize = 30;

/// The code of the selected frame's routine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CodeView {
    /// The routine's name.
    pub title: String,
    /// Its instructions.
    pub lines: Vec<CodeLine>,
    /// The index of the one that is under way, about to begin, or waiting for a call to return.
    pub current: Option<usize>,
}

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CodeLine {
    /// Where it is. `break *LOCATION` sets a breakpoint there.
    pub location: Location,
    /// The couple that is its operator.
    pub couple: Couple,
    /// The name of that operator.
    pub operator: String,
    /// Its inline operands, with their names.
    pub operands: String,
    /// The source line of the statement that starts here, if one does.
    pub starts_line: Option<u32>,
    /// Whether it has an enabled breakpoint.
    pub breakpoint: bool,
}

impl CodeLine {
    /// The operator and its operands.
    pub fn text(&self) -> String {
        format!("{} {}", self.operator, self.operands).trim_end().to_owned()
    }
}

impl fmt::Display for CodeView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.lines.iter().enumerate().skip(self.current.unwrap_or(0).saturating_sub(CONTEXT));
        let row = |(index, line): (usize, &CodeLine)| {
            let marks = String::from_iter([flag(line.breakpoint, '*'), flag(self.current == Some(index), '>')]);
            let source = line.starts_line.map_or(String::new(), |line| format!("line {line}"));
            [marks, line.location.to_string(), line.couple.to_string(), line.text(), source]
        };
        write!(f, "{}\n{}", self.title, table(shown.take(2 * CONTEXT + 1).map(row)))
    }
}

impl Views<'_> {
    /// The code of the selected frame. Code that belongs to no known program is read from memory.
    pub fn code(&self) -> CodeView {
        let inspector = &self.inspector;
        let Some(place) = self.focus.selected_place(inspector) else {
            let lines: Vec<_> = read_instruction(inspector, inspector.code_address()).into_iter().collect();
            return CodeView { title: String::new(), current: (!lines.is_empty()).then_some(0), lines };
        };
        let instructions = inspector.programs.object(place.program).instructions(place.location.segment);
        let own = instructions.iter().filter(|instruction| instruction.routine == place.row.routine);
        let mut lines: Vec<_> = own.map(|instruction| line(inspector, &place, instruction)).collect();
        // A guest's instructions have their names from the interpreter that is running them.
        if let Some(record) = self.selected_frame().and_then(|frame| inspector.record_running(&frame)) {
            for line in &mut lines {
                line.operator =
                    inspector.instruction_name(record, line.couple).unwrap_or(std::mem::take(&mut line.operator));
            }
        }
        for marked in self.run.breakpoints.iter().filter(|marked| marked.program == place.program) {
            if let Ok(index) = lines.binary_search_by_key(&marked.location, |line| line.location) {
                lines[index].breakpoint = true;
            }
        }
        let current = lines.partition_point(|line| line.location <= place.location).checked_sub(1);
        CodeView { title: inspector.programs.title(place.scope()), lines, current }
    }

    /// The instruction that is under way or about to begin, whichever frame is selected.
    pub fn instruction(&self) -> Option<CodeLine> {
        let Some(place) = self.inspector.here() else {
            return read_instruction(&self.inspector, self.inspector.code_address());
        };
        Some(line(&self.inspector, &place, &self.inspector.programs.instruction_at(&place)?))
    }
}

fn line(inspector: &Inspector, near: &Place, instruction: &Instruction) -> CodeLine {
    let object = inspector.programs.object(near.program);
    let location = Location { position: instruction.position, ..near.location };
    let statement = object.row_at(location).filter(|_| object.starts_statement(location));
    CodeLine {
        location,
        couple: instruction.operator,
        operator: excerpt(instruction.name.unwrap_or("?"), NAME_WIDTH),
        operands: printable(&instruction.operands.iter().map(|one| object.show(one)).collect::<Vec<_>>().join(", ")),
        starts_line: statement.map(|row| row.source.line),
        breakpoint: false,
    }
}

fn read_instruction(inspector: &Inspector, at: CodeAddress) -> Option<CodeLine> {
    let mut syllables = (at.position.0..u16::MAX)
        .map_while(|index| inspector.syllable(CodeAddress { position: Position(index), ..at }));
    let couple = Couple::from_syllable(syllables.next().filter(|_| !inspector.is_booting())?);
    let operator = inspector.operator_at(couple);
    let operand = |kind: Inline| {
        let parts: Vec<_> = syllables.by_ref().take(kind.syllables()).collect();
        let (first, word) = (parts.first().copied().unwrap_or(0), code::pack(&parts).next().unwrap_or_default());
        match kind {
            Inline::Couple => Couple::from_syllable(first).to_string(),
            Inline::Number => first.to_string(),
            Inline::Target => Position::from_syllable(first).to_string(),
            Inline::Literal => decimal(word),
            Inline::Entry | Inline::Text => hexadecimal(word),
        }
    };
    let operands: Vec<_> = operator.iter().flat_map(|one| &one.inline).map(|one| one.kind).map(operand).collect();
    Some(CodeLine {
        location: Location { segment: at.segment, position: at.position },
        couple,
        operator: operator.map_or("?".to_owned(), |operator| operator.name.clone()),
        operands: operands.join(", "),
        starts_line: None,
        breakpoint: false,
    })
}
