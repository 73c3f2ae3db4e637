//! Interpreters, machine variables, loadable microcode, and procedures whose instructions are a guest machine's.
//!
//! No guest is known here. A machine's instructions are those that its first interpreter declares, in order.

use std::collections::HashMap;

use b6700_microcode::Module;
use b6700_microcode::code::Couple;
use b6700_microcode::nest::{self, END_OF_CODE, GUEST_LEVEL, IpCell, MAX_INSTRUCTIONS, SET_ADDED};
use b6700_microcode::operator::{Inline, Operator, ValueType};
use b6700_object::spelling::Keyword;
use b6700_object::{CellKind, Operand};
use b6700_source::{Diagnostic, Span};
use strum::VariantArray;

use crate::Errors;
use crate::emit::Emitter;
use crate::operand::Value;
use crate::scope::{Declarer, Meaning, Pushed, Symbol};
use crate::syntax::{Block, Form, Instruction, Item};

/// The cell that a guest procedure returns, if it declares one.
const RESULT: &str = "result";

/// What a block has to do with machines.
#[derive(Default)]
pub struct Machinery<'a> {
    /// An interpreter's instructions, or those that a guest adds: the name of each, and its number of operands.
    optable: Vec<(&'a str, usize)>,
    /// The first of the cells that hold them.
    first_entry: Option<Couple>,
    /// A guest's copy of its machine variable.
    machine: Option<Couple>,
    /// The cell of each literal among a guest's operands.
    literals: HashMap<Span, Couple>,
    /// The microcode that it loads, with the cell of the first operator.
    modules: Vec<(&'a Module, Couple, Span)>,
    /// The operators of that microcode, by their names in capitals.
    pub operators: HashMap<String, (Couple, &'a Operator)>,
}

impl Block {
    pub fn is_interpreter(&self) -> bool {
        self.heading.keyword == Keyword::Interpreter
    }
}

/// The block whose heading names the machine that this one runs on. An interpreter's instructions run where it does.
pub fn running_on(blocks: &[Block], block: usize) -> Option<(usize, Span)> {
    let is_instruction = blocks[block].heading.keyword == Keyword::Instruction;
    let interpreter = blocks[block].parent.filter(|&parent| is_instruction && blocks[parent].is_interpreter());
    [Some(block), interpreter].into_iter().flatten().find_map(|one| Some((one, blocks[one].heading.machine?)))
}

impl<'a> Declarer<'a, '_, '_> {
    fn unnamed_cell(
        &mut self,
        block: usize,
        name: &str,
        pushed: Option<Pushed<'a>>,
        span: Span,
    ) -> Result<Couple, Diagnostic> {
        let couple = self.allot(block, span)?;
        self.known.scopes[block].pushed.extend(pushed);
        self.name_cell(block, couple, name, CellKind::Temporary);
        Ok(couple)
    }

    /// The cells that NEST fills. The interpreter's one parameter names that which leads to the program counter.
    pub fn ip_record(&mut self, block: usize) -> Result<(), Diagnostic> {
        let heading = &self.known.blocks[block].heading;
        if heading.parameters.len() > 1 {
            let note = "An interpreter has one parameter, its program counter.";
            self.errors.report(Diagnostic::new("malformed interpreter heading", heading.span).note(note));
        }
        for &part in IpCell::VARIANTS {
            match heading.parameters.first().filter(|_| part == IpCell::Interpreter) {
                Some(counter) => {
                    let couple = self.allot(block, counter.name)?;
                    self.name_cell(block, couple, self.known.text(counter.name), CellKind::Variable(ValueType::Word));
                    self.add(block, counter.name, Some(couple), Meaning::Cell);
                }
                None => _ = self.unnamed_cell(block, part.title(), None, heading.span)?,
            }
        }
        Ok(())
    }

    /// Whether a block is an instruction that stands in the OPTABLE of the one around it.
    pub fn is_in_optable(&self, inner: usize) -> bool {
        let blocks = self.known.blocks;
        let has_optable = |parent: usize| blocks[parent].is_interpreter() || running_on(blocks, parent).is_some();
        blocks[inner].heading.keyword == Keyword::Instruction && blocks[inner].parent.is_some_and(has_optable)
    }

    /// Allots the cells of an OPTABLE, which must lie in a row.
    pub fn optable(&mut self, block: usize) -> Result<(), Diagnostic> {
        for item in &self.known.blocks[block].items {
            let &Item::Routine(inner) = item else { continue };
            let heading = &self.known.blocks[inner].heading;
            if self.is_in_optable(inner) {
                self.routine(block, inner)?;
                let name = heading.name.map_or("", |name| self.known.text(name));
                let (cell, own) = (self.known[inner].cell, &mut self.known.scopes[block].machinery);
                own.first_entry = own.first_entry.or(cell);
                own.optable.push((name, heading.parameters.len()));
                if heading.at.is_some() || !heading.inline.is_empty() {
                    let note =
                        "Its operands are its parameters, all called by name, and the assembler gives it a cell.";
                    self.errors.report(Diagnostic::new("malformed guest instruction", heading.span).note(note));
                }
            }
        }
        Ok(())
    }

    /// An interpreter's microcode is its OPTABLE. The block around it does the loading, once for all its activations.
    pub fn microcode(&mut self, block: usize, module: &'a Module, span: Span) -> Result<(), Diagnostic> {
        let declaring = &self.known.blocks[block];
        let owner = declaring.parent.filter(|_| declaring.is_interpreter()).unwrap_or(block);
        if self.known.blocks[owner].bare || (owner != block && self.known[block].machinery.first_entry.is_some()) {
            let note = "A `bare` block has none, and an interpreter has one file of it or else instruction procedures.";
            return Err(Diagnostic::new("misplaced microcode", span).note(note));
        }
        for (index, operator) in module.operators().iter().enumerate() {
            let cell = self.unnamed_cell(owner, &operator.name, Some(Pushed::Zero), span)?;
            self.known.scopes[owner].machinery.modules.extend((index == 0).then_some((module, cell, span)));
            let own = &mut self.known.scopes[block].machinery;
            if owner == block {
                own.operators.insert(operator.name.to_ascii_uppercase(), (cell, operator));
            } else {
                own.first_entry.get_or_insert(cell);
                own.optable.push((&operator.name, operator.takes.len()));
            }
        }
        Ok(())
    }

    pub fn machine(&mut self, block: usize, name: Span, first: Span) -> Result<(), Diagnostic> {
        let couple = self.allot(block, name)?;
        self.known.scopes[block].pushed.push(Pushed::Interpreter(first));
        self.name_cell(block, couple, self.known.text(name), CellKind::Variable(ValueType::Word));
        self.add(block, name, Some(couple), Meaning::Machine(first));
        Ok(())
    }

    /// Every operand of a guest's is a cell, so its labels and its literals get one each.
    pub fn guest_cells(&mut self, block: usize) -> Result<(), Diagnostic> {
        let Block { heading, items, .. } = &self.known.blocks[block];
        let machine = self.unnamed_cell(block, "machine", Some(Pushed::Zero), heading.span)?;
        self.known.scopes[block].machinery.machine = Some(machine);
        for item in items {
            match item {
                &Item::Label(name)
                    if self.known.local(block, self.known.text(name)).is_some_and(|one| one.couple.is_none()) =>
                {
                    let cell = self.unnamed_cell(block, self.known.text(name), Some(Pushed::Label(name)), name)?;
                    let text = self.known.text(name);
                    self.known.scopes[block].symbols.entry(text).and_modify(|symbol| symbol.couple = Some(cell));
                }
                Item::Instruction(instruction) => {
                    for operand in &instruction.operands {
                        let text = self.known.text(operand.span);
                        let literal = match (&operand.form, self.known.find(block, text)) {
                            (Form::Literal(literal), _)
                            | (_, Some(Symbol { meaning: Meaning::Constant(literal), .. })) => literal,
                            _ => continue,
                        };
                        let cell = self.unnamed_cell(block, text, Some(Pushed::Literal(literal)), operand.span)?;
                        self.known.scopes[block].machinery.literals.insert(operand.span, cell);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl<'a> Emitter<'a, '_> {
    /// The interpreter that a name is, or that the machine of that name starts with, and the name's own symbol.
    fn interpreter_named(&self, block: usize, name: Span, or_machine: bool) -> Result<(usize, Symbol<'a>), Diagnostic> {
        match self.scopes.find(block, self.scopes.text(name)) {
            Some(symbol @ Symbol { meaning: Meaning::Routine(inner), .. })
                if self.scopes.blocks[inner].is_interpreter() =>
            {
                Ok((inner, symbol))
            }
            Some(symbol @ Symbol { meaning: Meaning::Machine(first), .. }) if or_machine => {
                Ok((self.interpreter_named(symbol.block, first, false)?.0, symbol))
            }
            _ if or_machine => Err(Diagnostic::new("expected a machine or an interpreter", name)),
            _ => Err(Diagnostic::new("expected an interpreter", name)),
        }
    }

    /// Pushes a stuffed reference to an interpreter, or if `or_machine`, to the one that a machine variable holds.
    pub fn push_interpreter(&mut self, name: Span, or_machine: bool) -> Result<(), Diagnostic> {
        let (_, symbol) = self.interpreter_named(self.block, name, or_machine)?;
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
        let (interpreter, _) = self.interpreter_named(declaring, name, true)?;
        if declaring == self.block {
            self.push_interpreter(name, true)?;
            self.builder.emit("NAMC", &[Operand::Couple(machine)]);
            self.builder.emit("OVRD", &[]);
        }
        let start = self.builder.label();
        self.nest_and_leave(machine, start);
        self.builder.emit_couple(END_OF_CODE, &[]);
        self.builder.place(start);

        let own = &self.scopes[self.block].machinery;
        let added = if block.is_interpreter() { &[][..] } else { &own.optable };
        let optable = [&self.scopes[interpreter].machinery.optable, added].concat();
        let grow = own.first_entry.filter(|_| !added.is_empty());
        let grow = grow.map(|first| [Operand::Couple(first), Operand::Number(added.len() as u16)]);
        grow.iter().for_each(|operands| self.builder.emit_couple(SET_ADDED, operands));
        let mut labels = Vec::new();
        for item in &block.items {
            match item {
                _ if errors.is_full() => return Ok(()),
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
        for (name, target) in labels {
            if let Some(Symbol { meaning: Meaning::Label(label), .. }) =
                self.scopes.local(self.block, self.scopes.text(name))
            {
                self.builder.place(label);
                self.nest_and_leave(machine, target);
            }
        }
        Ok(())
    }

    fn nest_and_leave(&mut self, machine: Couple, target: b6700_object::Label) {
        self.builder.emit("NEST", &[Operand::Couple(machine), Operand::Target(target)]);
        match self.scopes.local(self.block, RESULT).and_then(|result| result.couple) {
            Some(result) => {
                self.builder.emit("VALC", &[Operand::Couple(result)]);
                self.builder.emit("RETN", &[]);
            }
            None => self.builder.emit("EXIT", &[]),
        }
    }

    fn guest_instruction(&mut self, instruction: &'a Instruction, optable: &[(&str, usize)]) -> Result<(), Diagnostic> {
        let (name, span) = (self.scopes.text(instruction.operator), instruction.span());
        let index = optable.iter().rposition(|(known, _)| known.eq_ignore_ascii_case(name));
        let (index, couple) = index.and_then(|index| Some((index, nest::instruction(index)?))).ok_or_else(|| {
            Diagnostic::new("unknown instruction", instruction.operator)
                .note(format!("The machine has no instruction `{name}`."))
                .suggest(name, optable.iter().map(|&(known, _)| known))
        })?;
        if instruction.operands.len() != optable[index].1 {
            return Err(
                Diagnostic::new("wrong number of operands", span).note(format!("`{name}` takes {}.", optable[index].1))
            );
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
