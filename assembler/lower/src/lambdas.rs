//! Procedures that are values on the heap, and the cells of a language whose variables may hold anything.
//!
//! A flat closure is a frame at the level inside the program's, with a cell for each variable that it has copied. It has
//! a routine so that those cells have couples and names, but that routine never runs.

use b6700_microcode::datum::{DatumType, Special, atom};
use b6700_microcode::operator::ValueType;
use b6700_object::{CellKind, Entry, Operand, RoutineKind};
use b6700_source::Span;
use b6700_tree::{Closure, Expression, Lambda, Symbol};

use crate::Lowering;
use crate::frames::Content;
use crate::operators::Op::*;

impl<'t> Lowering<'t> {
    pub(crate) fn allot_lambda(&mut self, Lambda { copies, procedure }: &Lambda) {
        let symbol = &procedure.symbol;
        if copies.is_empty() {
            self.routine_for(symbol, RoutineKind::Procedure);
            return;
        }
        let name = format!("closure of {}", symbol.name());
        let Some(frame) = self.new_routine(RoutineKind::Block, &name, symbol.span()) else { return };
        self.inside(frame, |this| {
            for copy in copies {
                this.allot(copy, Content::Parameter, CellKind::Variable(ValueType::Word));
            }
            this.emit(EXIT);
            this.routine_for(symbol, RoutineKind::Procedure);
        });
    }

    pub(crate) fn closure(&mut self, Closure { procedure, required, is_variadic, copies }: &'t Closure) {
        let Some(routine) = self.binding(procedure).routine else { return };
        let arity = Operand::Number(required + u16::from(*is_variadic) * (Closure::MAX_REQUIRED + 1));
        copies.iter().for_each(|copy| self.expression(copy));
        self.emit_with(MPCW, &[Operand::Entry(Entry::routine(routine))]);
        if copies.is_empty() {
            let parent = self.routine(routine).parent.expect("only the outer block has no parent");
            let frame = self.couple(parent, 0);
            self.emit_with(CLOS, &[Operand::Couple(frame), arity]);
        } else {
            self.emit_with(FLAT, &[Operand::Number(copies.len() as u16), arity]);
        }
    }

    /// The first act of a variadic procedure that has so many parameters, with the list.
    pub(crate) fn gather_rest(&mut self, parameters: usize) {
        self.emit_numbers(ATOM, [atom(DatumType::Special, Special::EmptyList as u32).bits() as u16]);
        self.emit_numbers(REST, [parameters as u16]);
    }

    pub(crate) fn defined(&mut self, symbol: &Symbol, span: Span) {
        let cell = self.cell(symbol);
        self.at(span);
        self.emit_with(LDCL, &[Operand::Couple(cell)]);
    }

    pub(crate) fn bind_cells(&mut self, bindings: &'t [(Symbol, Expression)]) {
        bindings.iter().for_each(|(_, value)| self.expression(value));
        for (symbol, _) in bindings.iter().rev() {
            let cell = self.cell(symbol);
            self.emit_with(STCL, &[Operand::Couple(cell)]);
        }
    }
}
