//! The bodies of procedures that run on a guest machine. Each statement is one of the machine's instructions.
//!
//! A guest has an ordinary frame, built by ordinary code that ends in NEST. After its way out comes its guest code,
//! and then a NEST for each label, where a go to from outside lands. An operand is always a cell, so one that is not a
//! variable gets a cell that holds a reference to it.

use std::collections::HashMap;

use b6700_microcode::code::Couple;
use b6700_microcode::layout::{ACTUAL_KIND, ActualKind, UNASSIGNABLE};
use b6700_microcode::nest::{self, END_OF_CODE, GUEST_LEVEL, SET_ADDED};
use b6700_microcode::word::Word;
use b6700_object::{CellKind, Entry, Label, Operand, RoutineId};
use b6700_source::Span;
use b6700_tree::{
    Block, Declaration, GuestOperand, Procedure, ProcedureKind, RunsOn, Statement, StatementKind, Symbol, deeper,
};

use crate::code::{Code, When};
use crate::frames::Content;
use crate::operators::Op::*;
use crate::{Lifetime, Lowering};

/// A guest procedure under way.
struct Guest<'t> {
    added: Added<'t>,
    /// Whether any block adds instructions, so that a label must say which are in force.
    grows: bool,
    code: Code,
    /// Each declared label, and where it stands in the guest code.
    labels: Vec<(&'t Symbol, Label)>,
    constants: HashMap<(Word, Option<ActualKind>), Couple>,
}

/// The instructions that the open blocks have added to the machine's.
#[derive(Clone)]
struct Added<'t> {
    instructions: Vec<&'t Symbol>,
    /// The first of the cells that hold them.
    first: Couple,
}

fn adds_instructions(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Compound(statements) => statements.iter().any(adds_instructions),
        kind => matches!(kind, StatementKind::Block(_)),
    }
}

impl<'t> Lowering<'t> {
    /// Generates what comes before the procedure's way out, and returns what comes after it.
    pub(crate) fn guest_body(&mut self, procedure: &'t Procedure) -> Code {
        let (body, span, machine) = (&procedure.body, procedure.symbol.span(), self.machine_of(procedure));
        self.routine(self.frame).machine = Some(machine);
        if machine.level() == GUEST_LEVEL || self.builder.level(self.frame) == GUEST_LEVEL {
            self.error("guest procedure too deep", span, format!("Level {GUEST_LEVEL} is kept for its instructions."));
        }
        // An interpreter's instructions are for its own guests, and not for itself.
        let is_interpreter = matches!(procedure.kind, ProcedureKind::Interpreter(_));
        let added =
            if is_interpreter { 0 } else { body.declarations.iter().filter_map(Declaration::instruction).count() };
        let mut guest = Guest {
            added: Added { instructions: Vec::new(), first: machine },
            grows: added > 0 || body.statements.iter().any(adds_instructions),
            code: Code::new(span),
            labels: Vec::new(),
            constants: HashMap::new(),
        };
        let [start, out] = self.labels();
        self.in_guest_code(&mut guest, |this| {
            this.emit_couple(END_OF_CODE, &[]);
            this.place(start);
        });
        self.guest_block(&mut guest, body, added);
        self.at(span);
        self.enter_nest(machine, start);
        self.place(out);

        let labels = std::mem::take(&mut guest.labels);
        self.in_guest_code(&mut guest, |this| {
            this.at(body.end);
            this.emit_couple(END_OF_CODE, &[]);
            for (label, target) in labels {
                this.at(label.span());
                this.place_declared(label);
                this.enter_nest(machine, target);
                this.branch(When::Always, out);
            }
        });
        guest.code
    }

    /// The cell that holds a guest's interpreter. It is filled on entry, so an activation keeps the nest it began on.
    fn machine_of(&mut self, procedure: &'t Procedure) -> Couple {
        let RunsOn::Guest { interpreter, span } = &procedure.runs_on else {
            // NEST looks at a guest's first cell to see whether it is an interpreter, so it must have one.
            if procedure.parameters.is_empty() {
                self.new_cell(self.frame, Content::Zero, procedure.symbol.span());
            }
            let parent = self.routine(self.frame).parent.and_then(|parent| self.routine(parent).machine);
            return parent.expect("the tree says that the procedure around this one is a guest");
        };
        self.at(*span);
        self.expression(interpreter);
        self.keep_in_cell("machine", *span)
    }

    /// Takes the top item, and puts it in a new cell of this name.
    fn keep_in_cell(&mut self, name: &str, span: Span) -> Couple {
        let cell = self.new_cell(self.frame, Content::Zero, span);
        self.name_cell(cell, name, CellKind::Temporary);
        self.name_call(cell, &[OVRD]);
        cell
    }

    fn enter_nest(&mut self, machine: Couple, target: Label) {
        self.emit_with(NEST, &[Operand::Couple(machine), Operand::Target(target)]);
    }

    fn in_guest_code(&mut self, guest: &mut Guest, generate: impl FnOnce(&mut Self)) {
        std::mem::swap(&mut self.routine(self.frame).code, &mut guest.code);
        generate(self);
        std::mem::swap(&mut self.routine(self.frame).code, &mut guest.code);
    }

    /// Guest code is read by counting syllables, so it cannot go on in another segment.
    pub(crate) fn check_guest_size(&mut self, routine: RoutineId) {
        let routine = self.routine(routine);
        if routine.machine.is_some() && !routine.code.fits_one_segment() {
            let span = routine.declared;
            self.error("guest procedure too long", span, "It must fit one segment. Divide it into procedures.");
        }
    }

    /// The block's first declarations, so many of them, add instructions to the machine.
    fn guest_block(&mut self, guest: &mut Guest<'t>, block: &'t Block, added: usize) {
        let (instructions, others) = block.declarations.split_at(added);
        if added > 0 {
            self.add_instructions(guest, instructions, block.begin);
        }
        self.allot_cells(others);
        self.declare_labels(block);
        block.declarations.iter().for_each(|declaration| self.declaration(declaration));
        block.statements.iter().for_each(|statement| self.guest_statement(guest, statement));
    }

    /// The added instructions must lie in a row, so those that are in force already get fresh cells before the new ones.
    fn add_instructions(&mut self, guest: &mut Guest<'t>, declarations: &'t [Declaration], span: Span) {
        let mut cells = Vec::new();
        for &symbol in &guest.added.instructions {
            let Some(routine) = self.binding(symbol).routine else { continue };
            let cell = self.new_cell(self.frame, Content::Entry(Entry::routine(routine)), span);
            self.name_cell(cell, symbol.name(), CellKind::Thunk(routine));
            cells.push(cell);
        }
        for instruction in declarations.iter().filter_map(Declaration::instruction) {
            self.allot_procedure(instruction);
            guest.added.instructions.push(&instruction.symbol);
            cells.push(self.cell(&instruction.symbol));
        }
        guest.added.first = cells[0];
        self.say_what_is_added(guest, span);
    }

    fn say_what_is_added(&mut self, guest: &mut Guest, span: Span) {
        let operands = [Operand::Couple(guest.added.first), Operand::Number(guest.added.instructions.len() as u16)];
        self.in_guest_code(guest, |this| {
            this.at(span);
            this.emit_couple(SET_ADDED, &operands);
        });
    }

    fn guest_statement(&mut self, guest: &mut Guest<'t>, statement: &'t Statement) {
        if self.has_given_up() {
            return;
        }
        for label in &statement.labels {
            let target = self.builder.named_label(label.name());
            guest.labels.push((label, target));
            self.in_guest_code(guest, |this| this.place(target));
            if guest.grows {
                self.say_what_is_added(guest, label.span());
            }
        }
        deeper(|| match &statement.kind {
            StatementKind::Empty => {}
            StatementKind::Instruction { number, operands } => {
                let cells: Vec<_> =
                    operands.iter().map(|operand| Operand::Couple(self.operand(guest, operand))).collect();
                self.in_guest_code(guest, |this| {
                    this.mark(statement.span);
                    this.emit_couple(nest::instruction(*number).unwrap_or(END_OF_CODE), &cells);
                });
            }
            StatementKind::Compound(statements) => statements.iter().for_each(|one| self.guest_statement(guest, one)),
            // It has no frame of its own, so the interpreter runs on with its registers as they are.
            StatementKind::Block(block) => {
                let outside = guest.added.clone();
                self.guest_block(guest, block, block.declarations.len());
                guest.added = outside;
                self.say_what_is_added(guest, block.end);
            }
            _ => unreachable!("a guest's body has only instructions and blocks"),
        });
    }

    fn operand(&mut self, guest: &mut Guest, operand: &'t GuestOperand) -> Couple {
        match operand {
            GuestOperand::Cell(symbol) => self.cell(symbol),
            GuestOperand::Actual { value, text } => {
                self.at(text.span());
                self.actual(value, Lifetime::Frame);
                self.keep_in_cell(text.name(), text.span())
            }
            GuestOperand::Constant { word, kind, text } => {
                *guest.constants.entry((*word, *kind)).or_insert_with(|| {
                    self.at(text.span());
                    let cell = self.allot(text, Content::Literal(*word), CellKind::Temporary);
                    self.name_call(cell, &[STFF]);
                    self.set_bit(UNASSIGNABLE);
                    if let Some(kind) = kind {
                        self.integer(*kind as i64);
                        self.emit_field(INSR, ACTUAL_KIND);
                    }
                    self.keep_in_cell(text.name(), text.span())
                })
            }
        }
    }
}
