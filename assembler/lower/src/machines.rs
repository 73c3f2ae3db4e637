//! Interpreters, machine variables and loadable microcode.
//!
//! An interpreter is a procedure whose parameters are an ip record, and whose first cells are its OPTABLE. A machine
//! variable holds a stuffed reference to an interpreter. `guests` lowers the code that runs on one.

use b6700_microcode::code::Couple;
use b6700_microcode::nest::IpCell;
use b6700_microcode::operator::ValueType;
use b6700_object::{CellKind, Entry, Operand, RoutineKind};
use b6700_source::Span;
use b6700_tree::{Fetch, Microcode, Symbol};
use strum::VariantArray;

use crate::Lowering;
use crate::frames::Content;
use crate::operators::Op::*;

impl Lowering<'_> {
    /// Allots the cells that NEST fills, and returns the one by which the interpreter knows its program counter.
    pub(crate) fn ip_record(&mut self, counter: &str, span: Span) -> Couple {
        let cells: Vec<_> =
            IpCell::VARIANTS.iter().map(|_| self.new_cell(self.frame, Content::Parameter, span)).collect();
        let known = cells[usize::from(IpCell::Interpreter.offset() - Couple::FIRST_CELL)];
        for (&cell, part) in cells.iter().zip(IpCell::VARIANTS) {
            if cell == known {
                self.name_cell(cell, counter, CellKind::Variable(ValueType::Word));
            } else {
                self.name_cell(cell, part.title(), CellKind::Temporary);
            }
        }
        known
    }

    pub(crate) fn set_optable(&mut self, first: Couple, entries: usize) {
        self.emit_with(OPTB, &[Operand::Couple(first), Operand::Number(entries as u16)]);
    }

    pub(crate) fn allot_machine(&mut self, machine: &Symbol) {
        self.allot(machine, Content::Zero, CellKind::Variable(ValueType::Word));
    }

    pub(crate) fn start_machine(&mut self, machine: &Symbol, interpreter: &Symbol) {
        self.at(machine.span());
        self.fetch(interpreter, Fetch::Reference);
        self.fetch(machine, Fetch::Address);
        self.emit(OVRD);
    }

    /// Gives each operator the next cell. If they are an interpreter's instructions, those cells are its OPTABLE. Such
    /// instructions have the top of the stack to work on, which starts as one zero.
    pub(crate) fn allot_microcode(&mut self, Microcode { operators, interpreter, .. }: &Microcode) {
        let routine = interpreter.as_ref().and_then(|symbol| self.routine_for(symbol, RoutineKind::Procedure));
        operators.iter().for_each(|operator| _ = self.allot(operator, Content::Zero, CellKind::Temporary));
        let (Some(interpreter), Some(routine)) = (interpreter, routine) else { return };
        self.allot(interpreter, Content::Entry(Entry::routine(routine)), CellKind::Procedure(routine));
        let first = self.cell(&operators[0]);
        self.inside(routine, |this| {
            let [fetch, ended] = this.labels();
            this.ip_record("pc", interpreter.span());
            this.set_optable(first, operators.len());
            this.emit(ZERO);
            this.place(fetch);
            this.emit_with(FTCH, &[Operand::Target(ended)]);
            this.emit_with(PERF, &[Operand::Target(fetch)]);
            this.place(ended);
            this.emit(EXIT);
        });
    }

    pub(crate) fn load_microcode(&mut self, Microcode { operators, image, span, .. }: &Microcode) {
        self.at(*span);
        self.begin_system_call("loadmicrocode");
        self.string(image);
        self.fetch(&operators[0], Fetch::Reference);
        self.emit(ENTR);
    }
}
