//! Writing a unit as assembly that builds back to the same words.
//!
//! The text is the tree of routines, marked `bare` so that the assembler adds no instruction of its own. A couple goes
//! by its name wherever the assembler would read that name back the same way, and as `[ll,d]` elsewhere.

use std::fmt::Write;

use b6700_microcode::code::{Couple, Position};
use b6700_microcode::nest::GUEST_LEVEL;
use b6700_microcode::operator::ValueType;
use b6700_source::display::clip;

use crate::builder::EntryForm;
use crate::decode::{Decoded, Instruction};
use crate::exports::{Passing, Specification};
use crate::imports::Shape;
use crate::names::{Names, OperandCounts, names_routine};
use crate::object::{Object, SYSTEM_LEVEL};
use crate::spelling::{Keyword, guest_marker, hexadecimal, is_name, is_operator_name, literal, quoted};
use crate::tables::{CellKind, Extent, Location, RoutineId, RoutineKind, Row, SourceLine};

/// Where comments start.
const COMMENT_COLUMN: usize = 40;
/// The room for an instruction's position and syllables, before the source line.
const CODE_WIDTH: usize = 32;
/// How much of a source line is shown, in characters.
const SOURCE_WIDTH: usize = 100;

/// Assembly that builds back to the same code words.
pub fn disassemble(object: &Object) -> String {
    Writer::write(object, Detail::CodeOnly)
}

/// As [`disassemble`], with each instruction's position, its couples and its source line beside it in a comment.
pub fn listing(object: &Object) -> String {
    Writer::write(object, Detail::SideBySide)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    CodeOnly,
    SideBySide,
}

/// Whether the assembler learns an operand's kind from the operator, or must tell it from the spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kinds {
    Declared,
    Spelled,
}

struct Writer<'o> {
    object: &'o Object,
    segments: &'o [Vec<Instruction<'o>>],
    names: &'o Names,
    detail: Detail,
    source_lines: Vec<Vec<&'o str>>,
    shown_file: u16,
    shown_line: Option<SourceLine>,
    out: String,
}

impl Writer<'_> {
    fn write(object: &Object, detail: Detail) -> String {
        let segments: Vec<_> = (0..object.segments().len() as u16).map(|index| object.instructions(index)).collect();
        let names = Names::new(object, &segments);
        let source_lines = object.sources().iter().map(|source| source.text.lines().map(str::trim).collect()).collect();
        let out = String::new();
        let mut writer = Writer {
            object,
            segments: &segments,
            names: &names,
            detail,
            source_lines,
            shown_file: 0,
            shown_line: None,
            out,
        };
        writer.routine(RoutineId::OUTER, 0);
        writer.out
    }

    fn line(&mut self, depth: usize, text: &str, comment: &str) {
        let indented = "  ".repeat(depth) + text;
        let _ = match comment.trim_end() {
            "" => writeln!(self.out, "{indented}"),
            comment => writeln!(self.out, "{indented:<width$} % {comment}", width = COMMENT_COLUMN - 1),
        };
    }

    fn blank_line(&mut self) {
        if !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    fn routine(&mut self, id: RoutineId, depth: usize) {
        let (routine, scope) = (self.object.routine(id), self.names.scope(id));
        let is_renamed = routine.name != scope.name && routine.name != routine.kind.to_string();
        let source_name = if is_renamed { clip(&routine.name, SOURCE_WIDTH) } else { String::new() };
        self.line(depth, &self.heading(id), &source_name);
        if id == RoutineId::OUTER {
            for (&(pool, word), name) in &self.names.texts {
                self.line(depth + 1, &format!("{} {name} = {}", Keyword::Constant, self.string(pool, word)), "");
            }
        }
        self.cells(id, depth + 1);
        for &child in &scope.children {
            self.blank_line();
            self.routine(child, depth + 1);
            self.blank_line();
        }
        for (index, &extent) in routine.extents.iter().enumerate() {
            if index > 0 {
                self.line(depth + 1, &Keyword::Segment.to_string(), "");
            }
            self.extent(id, extent, depth);
        }
        self.line(depth, &format!("{} {}", Keyword::End, scope.name), "");
        // The next routine's code may come from the same line, and shows it again.
        self.shown_line = None;
    }

    fn heading(&self, id: RoutineId) -> String {
        let (routine, scope) = (self.object.routine(id), self.names.scope(id));
        if id == RoutineId::OUTER {
            let keyword = if routine.level == SYSTEM_LEVEL { Keyword::System } else { Keyword::Program };
            return format!("{keyword} {} bare", scope.name);
        }
        let offsets: Vec<_> = (Couple::FIRST_CELL..).take(scope.parameters.into()).collect();
        let (stacked, inline) = offsets.split_at(offsets.len() - usize::from(scope.operands.inline));
        let mut heading = format!("{} {}", routine.kind, scope.name);
        if !inline.is_empty() {
            let names: Vec<_> = inline.iter().map(|offset| scope.cells[offset].as_str()).collect();
            heading += &format!(" {} ", names.join(", "));
        }
        if !stacked.is_empty() || routine.kind == RoutineKind::Instruction {
            let parameters: Vec<_> = stacked.iter().map(|&offset| self.parameter(id, offset)).collect();
            heading += &format!("({})", parameters.join(", "));
        }
        match scope.cell {
            Some(couple) => format!("{heading} at {couple}"),
            None => heading,
        }
    }

    fn parameter(&self, id: RoutineId, offset: u16) -> String {
        let name = &self.names.scope(id).cells[&offset];
        let Some(CellKind::Parameter(passing, specification)) =
            self.object.routine(id).cell(offset).map(|cell| cell.kind)
        else {
            return name.clone();
        };
        let passing = if passing == Passing::Name { "name " } else { "" };
        match specification {
            Specification::Unspecified => format!("{passing}{name}"),
            _ => format!("{passing}{specification} {name}"),
        }
    }

    /// Declares the cells that no heading does.
    fn cells(&mut self, id: RoutineId, depth: usize) {
        let scope = self.names.scope(id);
        let parameters = Couple::FIRST_CELL..Couple::FIRST_CELL + scope.parameters;
        for (&offset, name) in scope.cells.iter().filter(|(offset, _)| !parameters.contains(offset)) {
            let Some(cell) = self.object.routine(id).cell(offset) else { continue };
            let kind = match cell.kind {
                _ if self.routine_in(id, cell.couple).is_some() => continue,
                CellKind::Variable(value) | CellKind::Result(value)
                    if matches!(value, ValueType::Real | ValueType::Integer | ValueType::Boolean) =>
                {
                    value.to_string()
                }
                CellKind::Label => Keyword::Label.to_string(),
                CellKind::String => Keyword::String.to_string(),
                _ => ValueType::Word.to_string(),
            };
            self.line(depth, &format!("{kind} {name} at {}", cell.couple), "");
        }
    }

    /// The routine whose heading declares this cell.
    fn routine_in(&self, from: RoutineId, couple: Couple) -> Option<RoutineId> {
        let routine = self.object.cell_at(from, couple)?.kind.routine()?;
        let same_frame = self.object.routine(routine).parent == self.object.frame_at(from, couple.level());
        (same_frame && self.names.scope(routine).cell == Some(couple)).then_some(routine)
    }

    fn extent(&mut self, id: RoutineId, extent: Extent, depth: usize) {
        let instructions = &self.segments[usize::from(extent.segment)];
        let index = |position| instructions.partition_point(|instruction| instruction.position < position);
        for instruction in &instructions[index(extent.start)..index(extent.end)] {
            self.label(id, extent.segment, instruction.position, depth);
            let comment = match self.detail {
                Detail::CodeOnly => String::new(),
                Detail::SideBySide => self.comment(extent.segment, instruction),
            };
            self.line(depth + 1, &self.instruction(extent.segment, instruction), &comment);
        }
        self.label(id, extent.segment, extent.end, depth);
    }

    fn label(&mut self, id: RoutineId, segment: u16, position: Position, depth: usize) {
        if let Some(name) = self.names.scope(id).labels.get(&Location { segment, position }) {
            self.line(depth, &format!("{name}:"), "");
        }
    }

    fn instruction(&self, segment: u16, instruction: &Instruction) -> String {
        let (operator, kinds) = self.operator(instruction);
        let write = |&operand| self.operand(instruction.routine, segment, operand, kinds);
        let operands: Vec<_> = instruction.operands.iter().map(write).collect();
        if operands.is_empty() { operator } else { format!("{operator} {}", operands.join(", ")) }
    }

    fn operator(&self, instruction: &Instruction) -> (String, Kinds) {
        let couple = instruction.operator;
        if let Some(import) = self.object.import_at(couple)
            && let Shape::Operator { .. } = import.shape
        {
            let name = if is_operator_name(&import.name) { import.name.clone() } else { couple.to_string() };
            return (name, Kinds::Declared);
        }
        let fits = |&routine: &RoutineId| {
            self.object.routine(routine).kind == RoutineKind::Instruction
                && instruction.operands.len() == self.names.scope(routine).operands.inline.into()
                && instruction.operands.iter().all(|operand| operand.kind().syllables() == 1)
        };
        let procedure = self.routine_in(instruction.routine, couple).filter(fits);
        (procedure.map_or(couple.to_string(), |routine| self.names.scope(routine).name.clone()), Kinds::Spelled)
    }

    fn operand(&self, from: RoutineId, segment: u16, operand: Decoded, kinds: Kinds) -> String {
        match operand {
            Decoded::Couple(couple, _) => {
                let name = self.cell(from, couple).filter(|_| kinds == Kinds::Declared);
                name.map_or_else(|| couple.to_string(), str::to_owned)
            }
            Decoded::Number(number) => number.to_string(),
            Decoded::Target(position) => self.names.scope(from).labels[&Location { segment, position }].clone(),
            Decoded::Literal(word) if kinds == Kinds::Declared => literal(word),
            Decoded::Literal(word) => hexadecimal(word),
            Decoded::Text { pool, word } => {
                self.names.texts.get(&(pool, word)).cloned().unwrap_or_else(|| self.string(pool, word))
            }
            Decoded::Entry { location, routine, form, control } => {
                let entry = self.entry(from, location, routine, form, kinds);
                if control { format!("control({entry})") } else { entry }
            }
        }
    }

    fn cell(&self, from: RoutineId, couple: Couple) -> Option<&str> {
        if let Some(import) = self.object.import_at(couple) {
            let is_cell = !matches!(import.shape, Shape::Operator { .. });
            return (is_cell && is_name(&import.name)).then_some(&import.name);
        }
        let frame = self.object.frame_at(from, couple.level())?;
        self.names.scope(frame).cells.get(&couple.offset()).map(String::as_str)
    }

    fn string(&self, pool: u16, word: u16) -> String {
        quoted(&self.object.text(pool, word).unwrap_or_default())
    }

    fn entry(&self, from: RoutineId, location: Location, routine: RoutineId, form: EntryForm, kinds: Kinds) -> String {
        let scope = self.names.scope(routine);
        let (path, declared) = match self.object.routine(routine).parent {
            Some(parent) if names_routine(self.object, routine, location, form) => {
                (self.path(from, parent, &scope.name), scope.operands)
            }
            _ => (self.path(from, routine, &scope.labels[&location]), OperandCounts::default()),
        };
        let counts = match form {
            EntryForm::Label { last_cell } => return format!("label({path}, {last_cell})"),
            EntryForm::Plain => OperandCounts::default(),
            EntryForm::Instruction { stack, inline } => OperandCounts { stack, inline },
        };
        match kinds {
            _ if counts != declared => format!("entry({path}, {}, {})", counts.stack, counts.inline),
            Kinds::Spelled => format!("entry({path})"),
            Kinds::Declared => path,
        }
    }

    /// How the code of `from` writes a name that `owner` declares.
    fn path(&self, from: RoutineId, owner: RoutineId, name: &str) -> String {
        let encloses = |id: RoutineId| self.object.frame_at(from, self.object.routine(id).level) == Some(id);
        let hidden_in = self.object.outward(owner).take_while(|&id| !encloses(id));
        hidden_in.fold(name.to_owned(), |path, id| format!("{}.{path}", self.names.scope(id).name))
    }

    /// Only a guest's machine knows which instruction a couple runs, so the name is taken from the statement's text.
    fn guest_instruction_name(&self, couple: Couple, line: SourceLine, offset: u32) -> &str {
        let file = self.object.sources().get(usize::from(line.file));
        guest_marker(couple).or_else(|| Some(file?.word_at(offset as usize))).unwrap_or_default()
    }

    /// The instruction's position and syllables, and its source line unless that was the last one shown.
    fn comment(&mut self, segment: u16, instruction: &Instruction) -> String {
        let location = Location { segment, position: instruction.position };
        let mut code = format!("{location:<7} {}", instruction.operator);
        let mut rest = &instruction.syllables[1..];
        for operand in &instruction.operands {
            let (syllables, after) = rest.split_at(operand.kind().syllables());
            rest = after;
            code += &match operand {
                Decoded::Couple(couple, _) => format!(" {couple}"),
                Decoded::Number(number) => format!(" {number}"),
                Decoded::Target(position) => format!(" {position}"),
                _ => syllables.iter().map(|syllable| format!(" {syllable:04X}")).collect(),
            };
        }
        let Some(&Row { source, offset, .. }) = self.object.row_at(location) else { return code };
        if instruction.operator.level() == GUEST_LEVEL {
            code = format!("{code}  {}", self.guest_instruction_name(instruction.operator, source, offset));
        }
        if self.shown_line.replace(source) == Some(source) {
            return code;
        }
        let file = usize::from(source.file);
        let text = self.source_lines.get(file).and_then(|lines| lines.get(source.line as usize - 1)).unwrap_or(&"");
        let place = match self.object.sources().get(file) {
            Some(file) if std::mem::replace(&mut self.shown_file, source.file) != source.file => {
                format!("{}:{}", clip(&file.name, SOURCE_WIDTH), source.line)
            }
            _ => source.line.to_string(),
        };
        format!("{code:<CODE_WIDTH$} {place:>4} | {}", clip(text, SOURCE_WIDTH))
    }
}
