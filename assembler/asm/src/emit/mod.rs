//! Handing each block's code to the builder: its prologue, its instructions, and the return at its `end`.

mod machines;
mod operand;

use std::collections::HashMap;

use b6700_microcode::code::Couple;
use b6700_microcode::number;
use b6700_microcode::operator::{Inline, Operator, ValueType};
use b6700_microcode::word::Word;
use b6700_object::spelling::Keyword;
use b6700_object::{Builder, CellKind, Entry, Environment, Object, Operand, Text};
use b6700_source::{Diagnostic, Source, Span};

use crate::Errors;
use crate::emit::machines::Accepted;
use crate::emit::operand::{Value, describe};
use crate::scope::machines::running_on;
use crate::scope::{Meaning, Pushed, Scopes, Symbol};
use crate::syntax::{self, Block, Cell, Instruction, Item, text};

/// Why a routine may have no cell.
const BARE_BLOCK_NOTE: &str = "Nothing is pushed for a `bare` block. Push the PCW, and name its cell with `at [ll,d]`.";

/// The object, or `None` if there are errors, from this pass or an earlier one.
pub fn emit(blocks: &[Block], sources: &[Source], environment: &Environment, errors: &mut Errors) -> Option<Object> {
    let heading = &blocks[0].heading;
    let (wanted, level) = (unit_keyword(environment), environment.level());
    if heading.keyword != wanted {
        let note = format!("This unit is being built to run at level {level}. The MCP is a `system`, at level 1.");
        errors.report(Diagnostic::new(format!("expected `{wanted}`"), heading.span).note(note));
        return None;
    }
    let mut builder = Builder::new(text(sources, heading.name?), heading.span, environment);
    let scopes = Scopes::declare(blocks, sources, &mut builder, errors)?;
    let mut emitter = Emitter { scopes, environment, builder, block: 0, pooled: HashMap::new() };
    for block in 0..blocks.len() {
        if errors.is_full() {
            break;
        }
        emitter.block(block, errors);
    }
    if !errors.is_empty() {
        return None;
    }
    let refusals = |refusals: Vec<_>| refusals.into_iter().for_each(|error| errors.report(Diagnostic::from(error)));
    emitter.builder.finish(sources).map_err(refusals).ok()
}

fn unit_keyword(environment: &Environment) -> Keyword {
    if environment.is_for_system() { Keyword::System } else { Keyword::Program }
}

pub struct Emitter<'a, 'e> {
    pub scopes: Scopes<'a>,
    pub environment: &'e Environment,
    pub builder: Builder<'e>,
    /// The block being emitted.
    pub block: usize,
    /// The strings already pooled, by where the syntax keeps them.
    pooled: HashMap<*const u8, Text>,
}

/// What decides the kinds of an instruction's operands.
#[derive(Clone, Copy)]
pub enum Shape<'e> {
    Firmware(&'e Operator),
    /// The instruction procedure with this block, whose operands are one syllable each.
    Procedure(usize),
    /// A raw couple that names no operator: only the operands' spelling.
    Unknown,
}

impl<'a, 'e: 'a> Emitter<'a, 'e> {
    fn block(&mut self, index: usize, errors: &mut Errors) {
        let block = &self.scopes.blocks[index];
        self.block = index;
        self.builder.select(self.scopes[index].routine);
        if !block.bare {
            self.prologue(errors);
            self.set_up().unwrap_or_else(|error| errors.report(error));
        }
        if let Some(machine) = running_on(self.scopes.blocks, index) {
            return self.guest(machine, errors).unwrap_or_else(|error| errors.report(error));
        }
        for item in &block.items {
            if errors.is_full() {
                return;
            }
            self.item(item).unwrap_or_else(|error| errors.report(error));
        }
        if !block.bare {
            self.check_depths(errors);
            self.builder.statement(block.end);
            self.builder.emit(if block.ends_with_result() { "RETN" } else { "EXIT" }, &[]);
        }
    }

    fn prologue(&mut self, errors: &mut Errors) {
        let cells = self.scopes[self.block].pushed.clone();
        for &pushed in &cells {
            match pushed {
                _ if errors.is_full() => return,
                Pushed::Cell(cell) => self.push_cell(cell).unwrap_or_else(|error| errors.report(error)),
                Pushed::Zero => self.push_number(Word::ZERO),
                Pushed::Label(name) => self.push_label(name).unwrap_or_else(|error| errors.report(error)),
                Pushed::Interpreter(name) => {
                    self.push_interpreter(name, Accepted::Interpreter).unwrap_or_else(|error| errors.report(error))
                }
                Pushed::Literal(syntax::Literal::Text(bytes)) => {
                    let text = self.pool(bytes);
                    self.builder.emit("MSTR", &[Operand::Text(text)]);
                }
                Pushed::Literal(number) => self.push_number(number.word().unwrap_or_default()),
                Pushed::Routine(inner) => {
                    self.builder.at(self.scopes.blocks[inner].heading.span);
                    self.builder.emit("MPCW", &[Operand::Entry(self.routine_entry(inner))]);
                }
            }
        }
        // Addressing does not look in the top-of-stack registers, so the cells must go to memory.
        if !cells.is_empty() {
            self.builder.emit("PUSH", &[]);
        }
    }

    fn push_cell(&mut self, cell: &'a Cell) -> Result<(), Diagnostic> {
        self.builder.at(cell.name);
        match (cell.kind, &cell.initial) {
            (CellKind::Label, Some(initial)) => {
                let note = "It holds the PCW of the label that has its name.";
                return Err(Diagnostic::new("initial value for a label's cell", initial.span).note(note));
            }
            (CellKind::Label, None) => self.push_label(cell.name)?,
            (CellKind::String, None) => {
                let empty = self.builder.text(b"");
                self.builder.emit("MSTR", &[Operand::Text(empty)]);
            }
            (CellKind::String, Some(initial)) => {
                let text = self.convert(self.value(initial)?, Inline::Text, initial.span)?;
                self.builder.emit("MSTR", &[text]);
            }
            (_, None) => self.push_number(Word::ZERO),
            (kind, Some(initial)) => self.push_number(self.initial_number(kind, initial)?),
        }
        Ok(())
    }

    fn initial_number(&self, kind: CellKind, initial: &'a syntax::Operand) -> Result<Word, Diagnostic> {
        let (expected, suits): (_, fn(Word) -> bool) = match kind {
            CellKind::Variable(ValueType::Integer) => ("an integer", |word| number::to_integer(word).is_some()),
            CellKind::Variable(ValueType::Boolean) => ("0 or 1", |word| word.bits() <= 1),
            _ => ("a number", |_| true),
        };
        let word = match self.value(initial)? {
            Value::Literal(literal) => literal.word(),
            _ => None,
        };
        word.filter(|&word| suits(word)).ok_or_else(|| {
            let note = "An initial value is a literal or a constant of the cell's type.";
            Diagnostic::new(format!("expected {expected}"), initial.span).note(note)
        })
    }

    fn push_number(&mut self, word: Word) {
        match u16::try_from(word.bits()) {
            Ok(0) => self.builder.emit("ZERO", &[]),
            Ok(small) => self.builder.emit("LT16", &[Operand::Number(small)]),
            Err(_) => self.builder.emit("LT48", &[Operand::Literal(word)]),
        }
    }

    fn push_label(&mut self, name: Span) -> Result<(), Diagnostic> {
        let text = self.scopes.text(name);
        let Some(label) = self.scopes.label(self.block, name) else {
            let note = format!("Write `{text}:` before one of this block's instructions.");
            return Err(Diagnostic::new("label never placed", name).note(note));
        };
        self.builder.emit("MPCW", &[Operand::Entry(Entry::label(label, self.scopes[self.block].last_cell))]);
        Ok(())
    }

    fn item(&mut self, item: &'a Item) -> Result<(), Diagnostic> {
        match item {
            Item::Instruction(instruction) => return self.instruction(instruction),
            Item::Routine(inner) => return self.enter_if_begun(*inner),
            Item::Label(name) => {
                // A name that is declared twice may mean something else, and has been reported.
                if let Some(label) = self.scopes.label(self.block, *name) {
                    self.builder.place(label);
                }
            }
            Item::Segment => self.builder.continue_in_new_segment(),
            Item::Cell(_) | Item::Constant(..) | Item::Machine(..) | Item::Microcode(..) => {}
        }
        Ok(())
    }

    /// A `begin` block runs where it stands. Any other routine is only declared.
    fn enter_if_begun(&mut self, inner: usize) -> Result<(), Diagnostic> {
        let heading = &self.scopes.blocks[inner].heading;
        if heading.keyword == Keyword::Begin {
            let cell = self.scopes[inner].cell.ok_or_else(|| {
                let note = "No code is added to a `bare` block. Declare a `block` and enter it yourself.";
                Diagnostic::new("`begin` in a bare block", heading.span).note(note)
            })?;
            self.builder.statement(heading.span);
            self.builder.emit("MKST", &[]);
            self.builder.emit("NAMC", &[Operand::Couple(cell)]);
            self.builder.emit("ENTR", &[]);
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &'a Instruction) -> Result<(), Diagnostic> {
        self.builder.statement(instruction.span());
        let (couple, shape) = self.operator(instruction)?;
        self.check_count(instruction, shape)?;
        let mut operands = Vec::new();
        for (index, operand) in instruction.operands.iter().enumerate() {
            let value = self.value(operand)?;
            let kind = match (shape, value.natural_kind()) {
                (Shape::Firmware(operator), _) => operator.inline[index].kind,
                (Shape::Procedure(_), kind) if kind.syllables() > 1 => Inline::Number,
                (_, kind) => kind,
            };
            operands.push(self.convert(value, kind, operand.span)?);
        }
        self.builder.emit_couple(couple, &operands);
        Ok(())
    }

    pub fn operator(&self, instruction: &Instruction) -> Result<(Couple, Shape<'a>), Diagnostic> {
        if let Some(couple) = instruction.couple {
            return Ok((couple, self.environment.operator_at(couple).map_or(Shape::Unknown, Shape::Firmware)));
        }
        let (name, span) = (self.scopes.text(instruction.operator), instruction.operator);
        if let Some(block) = self.scopes.instruction(self.block, name) {
            let no_cell = || Diagnostic::new(format!("`{name}` has no cell"), span).note(BARE_BLOCK_NOTE);
            return Ok((self.scopes[block].cell.ok_or_else(no_cell)?, Shape::Procedure(block)));
        }
        if let Some((cell, operator)) = self.scopes.microcoded(self.block, name) {
            return Ok((cell, Shape::Firmware(operator)));
        }
        let operator = self.environment.operator_in_any_case(name).ok_or_else(|| self.unknown_operator(name, span))?;
        Ok((operator.couple, Shape::Firmware(operator)))
    }

    fn unknown_operator(&self, name: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::new("unknown operator", span);
        let call = format!("To call it, write `MKST; NAMC {name}`, then its parameters, then `ENTR`.");
        match self.scopes.find(self.block, name) {
            Some(Symbol { meaning: Meaning::Routine(_), .. }) => error.note(format!("`{name}` is a routine. {call}")),
            Some(symbol) => error.note(format!("`{name}` is {}, so it can only be an operand.", symbol.noun())),
            None if self.environment.export(name).is_some() => error.note(format!("`{name}` is the MCP's. {call}")),
            None => {
                let firmware = self.environment.operators().iter().map(|operator| operator.name.as_str());
                let declared = self.scopes.instructions_in_sight(self.block).map(|name| -> &str { name });
                error.suggest(name, firmware.chain(declared).chain(Keyword::SPELLINGS.iter().copied()))
            }
        }
    }

    fn check_count(&self, instruction: &Instruction, shape: Shape) -> Result<(), Diagnostic> {
        let given = instruction.operands.len();
        let wanted: Vec<_> = match shape {
            Shape::Firmware(operator) if operator.inline.len() != given => {
                operator.inline.iter().map(|operand| format!("{} ({})", operand.name, describe(operand.kind))).collect()
            }
            Shape::Procedure(block) if self.scopes.blocks[block].heading.inline.len() != given => {
                self.scopes.blocks[block].heading.inline.iter().map(|&name| self.scopes.text(name).to_owned()).collect()
            }
            _ => return Ok(()),
        };
        let name = self.scopes.text(instruction.operator);
        let note = match wanted.len() {
            0 => format!("`{name}` takes no inline operands."),
            1 => format!("`{name}` takes one inline operand: {}.", wanted[0]),
            count => format!("`{name}` takes {count} inline operands: {}.", wanted.join(", ")),
        };
        Err(Diagnostic::new("wrong number of operands", instruction.span()).note(note))
    }
}
