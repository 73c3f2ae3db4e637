//! Declaring interpreters, machine variables, loadable microcode, and procedures that run on a guest machine.
//!
//! No guest is known here. A machine's instructions are those that its first interpreter declares, in order.

use std::collections::HashMap;

use b6700_microcode::Module;
use b6700_microcode::code::Couple;
use b6700_microcode::nest::IpCell;
use b6700_microcode::operator::{Operator, ValueType};
use b6700_object::CellKind;
use b6700_object::spelling::Keyword;
use b6700_source::{Diagnostic, Span};
use strum::VariantArray;

use crate::scope::{Declarer, Meaning, Pushed, Symbol};
use crate::syntax::{Block, Form, Item};

/// The cell that a guest procedure returns, if it declares one.
pub const RESULT: &str = "result";

/// One instruction of a guest machine.
#[derive(Clone, Copy)]
pub struct OptableEntry<'a> {
    pub name: &'a str,
    pub operands: usize,
}

/// What a block has to do with machines.
#[derive(Default)]
pub struct Machinery<'a> {
    /// An interpreter's instructions, or those that a guest adds.
    pub optable: Vec<OptableEntry<'a>>,
    /// The first of the cells that hold them.
    pub first_entry: Option<Couple>,
    /// A guest's copy of its machine variable.
    pub machine: Option<Couple>,
    /// The cell of each literal among a guest's operands.
    pub literals: HashMap<Span, Couple>,
    /// The microcode that it loads, with the cell of the first operator.
    pub modules: Vec<(&'a Module, Couple, Span)>,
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
                own.optable.push(OptableEntry { name, operands: heading.parameters.len() });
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
                own.optable.push(OptableEntry { name: &operator.name, operands: operator.takes.len() });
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
