//! Emitting the code of interpreters, and of procedures whose instructions are a guest machine's.

use b6700_microcode::code::Couple;
use b6700_microcode::nest::{self, END_OF_CODE, GUEST_LEVEL, MAX_INSTRUCTIONS, SET_ADDED};
use b6700_microcode::operator::Inline;
use b6700_object::spelling::Keyword;
use b6700_object::{Label, Operand};
use b6700_source::{Diagnostic, Span};

use crate::Errors;
use crate::emit::Emitter;
use crate::emit::operand::Value;
use crate::scope::machines::{OptableEntry, RESULT};
use crate::scope::{Meaning, Symbol};
use crate::syntax::{Instruction, Item};

/// What a name may stand for, where an interpreter is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Accepted {
    Interpreter,
    InterpreterOrMachine,
}

impl<'a> Emitter<'a, '_> {
    /// The interpreter that a name is, or that the machine of that name starts with, and the name's own symbol.
    fn interpreter_named(
        &self,
        block: usize,
        name: Span,
        accepted: Accepted,
    ) -> Result<(usize, Symbol<'a>), Diagnostic> {
        let or_machine = accepted == Accepted::InterpreterOrMachine;
        match self.scopes.find(block, self.scopes.text(name)) {
            Some(symbol @ Symbol { meaning: Meaning::Routine(inner), .. })
                if self.scopes.blocks[inner].is_interpreter() =>
            {
                Ok((inner, symbol))
            }
            Some(symbol @ Symbol { meaning: Meaning::Machine(first), .. }) if or_machine => {
                Ok((self.interpreter_named(symbol.block, first, Accepted::Interpreter)?.0, symbol))
            }
            _ if or_machine => Err(Diagnostic::new("expected a machine or an interpreter", name)),
            _ => Err(Diagnostic::new("expected an interpreter", name)),
        }
    }

    /// Pushes a stuffed reference to an interpreter, or to the one that a machine variable holds.
    pub fn push_interpreter(&mut self, name: Span, accepted: Accepted) -> Result<(), Diagnostic> {
        let (_, symbol) = self.interpreter_named(self.block, name, accepted)?;
        let cell = self.convert(Value::Symbol(symbol), Inline::Couple, name)?;
        self.builder.emit("NAMC", &[cell]);
        self.builder.emit(if matches!(symbol.meaning, Meaning::Machine(_)) { "LOAD" } else { "STFF" }, &[]);
        Ok(())
    }

    /// What follows a prologue: the loading of microcode, and an interpreter's OPTABLE.
    pub fn set_up(&mut self) -> Result<(), Diagnostic> {
        let (own, block) = (&self.scopes[self.block].machinery, &self.scopes.blocks[self.block]);
        for &(module, first, span) in &own.modules {
            let loader = self.environment.export("loadmicrocode").map(|export| Operand::Couple(export.couple));
            let loader = loader.ok_or_else(|| Diagnostic::new("this MCP cannot load microcode", span))?;
            let image = Operand::Text(self.builder.text(&module.image()));
            self.builder.at(span);
            self.builder.emit("MKST", &[]);
            self.builder.emit("NAMC", &[loader]);
            self.builder.emit("MSTR", &[image]);
            self.builder.emit("NAMC", &[Operand::Couple(first)]);
            self.builder.emit("STFF", &[]);
            self.builder.emit("ENTR", &[]);
        }
        if own.optable.len() > MAX_INSTRUCTIONS {
            let note = format!("An OPTABLE holds at most {MAX_INSTRUCTIONS}.");
            return Err(Diagnostic::new("too many instructions", block.heading.span).note(note));
        }
        if let Some(first) = own.first_entry.filter(|_| block.is_interpreter()) {
            self.builder.emit("OPTB", &[Operand::Couple(first), Operand::Number(own.optable.len() as u16)]);
        }
        Ok(())
    }

    /// After its prologue a guest has a NEST and its way out, then its code, then a NEST for each of its labels.
    pub fn guest(&mut self, (declaring, name): (usize, Span), errors: &mut Errors) -> Result<(), Diagnostic> {
        let block = &self.scopes.blocks[self.block];
        let level = self.builder.level(self.scopes[self.block].routine);
        let machine = self.scopes[declaring].machinery.machine.filter(|_| !block.bare && level < GUEST_LEVEL);
        let note = format!("A guest is not `bare`, and its level is below {GUEST_LEVEL}.");
        let machine = machine.ok_or_else(|| Diagnostic::new("misplaced `on`", name).note(note))?;
        let (interpreter, _) = self.interpreter_named(declaring, name, Accepted::InterpreterOrMachine)?;
        if declaring == self.block {
            self.push_interpreter(name, Accepted::InterpreterOrMachine)?;
            self.builder.emit("NAMC", &[Operand::Couple(machine)]);
            self.builder.emit("OVRD", &[]);
        }
        let start = self.builder.label();
        self.nest_and_leave(machine, start);
        self.builder.emit_couple(END_OF_CODE, &[]);
        self.builder.place(start);
        for (name, target) in self.guest_code(interpreter, errors)? {
            if let Some(label) = self.scopes.label(self.block, name) {
                self.builder.place(label);
                self.nest_and_leave(machine, target);
            }
        }
        Ok(())
    }

    /// Emits a guest's instructions for an interpreter. Returns the name of each label among them, and where it stands.
    fn guest_code(&mut self, interpreter: usize, errors: &mut Errors) -> Result<Vec<(Span, Label)>, Diagnostic> {
        let (block, own) = (&self.scopes.blocks[self.block], &self.scopes[self.block].machinery);
        let added = if block.is_interpreter() { &[][..] } else { &own.optable };
        let optable = [&self.scopes[interpreter].machinery.optable, added].concat();
        let grow = own.first_entry.filter(|_| !added.is_empty());
        let grow = grow.map(|first| [Operand::Couple(first), Operand::Number(added.len() as u16)]);
        grow.iter().for_each(|operands| self.builder.emit_couple(SET_ADDED, operands));
        let mut labels = Vec::new();
        for item in &block.items {
            match item {
                _ if errors.is_full() => break,
                Item::Instruction(one) => {
                    self.guest_instruction(one, &optable).unwrap_or_else(|error| errors.report(error))
                }
                Item::Label(name) => {
                    let target = self.builder.named_label(self.scopes.text(*name));
                    self.builder.place(target);
                    grow.iter().for_each(|operands| self.builder.emit_couple(SET_ADDED, operands));
                    labels.push((*name, target));
                }
                Item::Routine(inner) if self.scopes.blocks[*inner].heading.keyword != Keyword::Begin => {}
                Item::Routine(_) | Item::Segment => {
                    return Err(Diagnostic::new("`begin` or `segment` in a guest procedure", block.heading.span));
                }
                _ => {}
            }
        }
        self.builder.at(block.end);
        self.builder.emit_couple(END_OF_CODE, &[]);
        Ok(labels)
    }

    fn nest_and_leave(&mut self, machine: Couple, target: Label) {
        self.builder.emit("NEST", &[Operand::Couple(machine), Operand::Target(target)]);
        match self.scopes.local(self.block, RESULT).and_then(|result| result.couple) {
            Some(result) => {
                self.builder.emit("VALC", &[Operand::Couple(result)]);
                self.builder.emit("RETN", &[]);
            }
            None => self.builder.emit("EXIT", &[]),
        }
    }

    fn guest_instruction(&mut self, instruction: &'a Instruction, optable: &[OptableEntry]) -> Result<(), Diagnostic> {
        let (name, span) = (self.scopes.text(instruction.operator), instruction.span());
        let index = optable.iter().rposition(|entry| entry.name.eq_ignore_ascii_case(name));
        let (index, couple) = index.and_then(|index| Some((index, nest::instruction(index)?))).ok_or_else(|| {
            Diagnostic::new("unknown instruction", instruction.operator)
                .note(format!("The machine has no instruction `{name}`."))
                .suggest(name, optable.iter().map(|entry| entry.name))
        })?;
        let wanted = optable[index].operands;
        if instruction.operands.len() != wanted {
            return Err(Diagnostic::new("wrong number of operands", span).note(format!("`{name}` takes {wanted}.")));
        }
        let mut operands = Vec::new();
        for operand in &instruction.operands {
            operands.push(match self.scopes[self.block].machinery.literals.get(&operand.span) {
                Some(&cell) => Operand::Couple(cell),
                None => self.convert(self.value(operand)?, Inline::Couple, operand.span)?,
            });
        }
        self.builder.statement(span);
        self.builder.emit_couple(couple, &operands);
        Ok(())
    }
}
