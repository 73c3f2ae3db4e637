//! The routines that are made for actual parameters and closures: thunks and adapters.
//!
//! A thunk is entered by accident, when an operator meets its PCW. It has no cells, so the thunks of any calls inside
//! it lie beside it in the frame around.

use b6700_microcode::code::Couple;
use b6700_microcode::layout::{ROUNDS, SIZE, Size, WANTS_VALUE};
use b6700_microcode::word::Tag;
use b6700_object::{CellKind, Entry, RoutineId, RoutineKind};
use b6700_source::Span;
use b6700_tree::{Adapter, Expression, Fetch, Gives, Procedure, Symbol, Thunk};

use crate::code::When;
use crate::frames::Content;
use crate::operators::Op::*;
use crate::procedures::routine_kind;
use crate::{Lifetime, Lowering};

impl<'t> Lowering<'t> {
    pub(crate) fn thunk(&mut self, thunk: &'t Thunk, lifetime: Lifetime) {
        let Some(routine) = self.new_routine(RoutineKind::Thunk, &thunk.text, thunk.span) else { return };
        self.routine(routine).counts_parameters = thunk.counts_parameters;
        let caller = std::mem::replace(&mut self.current, routine);
        self.expression(&thunk.value);
        self.emit(RETN);
        self.current = caller;
        self.pass_routine(routine, &thunk.text, lifetime);
    }

    fn pass_routine(&mut self, routine: RoutineId, name: &str, lifetime: Lifetime) {
        let cell = self.cell_for(routine, name, lifetime);
        self.name_call(cell, &[STFF]);
    }

    pub(crate) fn copy(&mut self, value: &'t Expression) {
        self.expression(value);
        let cell = self.shared_cell();
        self.name_call(cell, &[OVRD]);
        self.name_call(cell, &[STFF]);
    }

    pub(crate) fn function_as_thunk(&mut self, function: &Symbol) {
        self.binding(function).routine.into_iter().for_each(|routine| self.routine(routine).counts_parameters = true);
        self.fetch(function, Fetch::Reference);
    }

    pub(crate) fn anonymous(&mut self, procedure: &'t Procedure, lifetime: Lifetime) {
        let Some(routine) = self.routine_for(&procedure.symbol, routine_kind(procedure)) else { return };
        self.procedure(procedure);
        self.pass_routine(routine, procedure.symbol.name(), lifetime);
    }

    pub(crate) fn adapter(&mut self, adapter: &'t Adapter, span: Span, lifetime: Lifetime) {
        let Some(routine) = self.adapter_routine(adapter, span) else { return };
        self.pass_routine(routine, adapter.procedure.name(), lifetime);
    }

    fn adapter_routine(&mut self, adapter: &'t Adapter, span: Span) -> Option<RoutineId> {
        let routine = self.new_routine(RoutineKind::Adapter, adapter.procedure.name(), span)?;
        self.routine(routine).counts_parameters = true;
        self.inside(routine, |this| {
            adapter.parameters.iter().for_each(|parameter| _ = this.allot_parameter(parameter));
            this.expression(&adapter.call);
            this.emit_all(if adapter.gives == Gives::Nothing { &[ZERO, RETN] } else { &[RETN] });
        });
        Some(routine)
    }

    /// A closure leads to a pair of cells in the frame that declares its procedure, or else in the outer block's. The
    /// first has the adapter of a procedure that gives a value, and the second that of one that gives a closure. The
    /// other is zero, so neither kind of result can be taken for the other.
    pub(crate) fn lasting_adapter(&mut self, adapter: &'t Adapter, span: Span) {
        let frame = self.binding(&adapter.procedure).frame.unwrap_or(RoutineId::OUTER);
        if !self.routine(frame).closures.contains_key(&adapter.procedure) {
            self.inside(frame, |this| {
                let Some(routine) = this.adapter_routine(adapter, span) else { return };
                if this.routine(frame).next_offset() % 2 == 1 {
                    this.new_cell(frame, Content::Zero, span);
                }
                let used = usize::from(adapter.gives == Gives::Closure);
                let content = |half| if half == used { Content::Entry(Entry::routine(routine)) } else { Content::Zero };
                let pair = [0, 1].map(|half| this.new_cell(frame, content(half), span));
                this.name_cell(pair[used], adapter.procedure.name(), CellKind::Thunk(routine));
                this.routine(frame).closures.insert(&adapter.procedure, pair[0]);
            });
        }
        if let Some(&cell) = self.routine(frame).closures.get(&adapter.procedure) {
            self.name_call(cell, &[STFF]);
        }
    }

    /// In a thunk with a reference on the stack, makes what is read or stored through it an integer. The thunk's own
    /// MSCW says which of the two is wanted.
    pub(crate) fn round_through(&mut self) {
        let [is_value, for_store, not_a_cell, done] = self.labels();
        let mscw = Couple::new(self.builder.level(self.current), 0).expect("a routine's level fits a couple");
        self.emit_all(&[EVAL, STFF]);
        self.name_call(mscw, &[LODT]);
        self.emit_field(ISOL, WANTS_VALUE);
        self.branch(When::False, for_store);
        // EVAL has left a reference to the operand, or the value of an expression.
        self.emit_all(&[DUPL, RTAG, ZERO, EQUL]);
        self.branch(When::True, is_value);
        self.emit(LOAD);
        self.place(is_value);
        self.emit_all(&[NTGR, RETN]);

        self.place(for_store);
        self.emit(DUPL);
        self.branch_unless_tag(Tag::Reference, not_a_cell);
        self.set_bit(ROUNDS);
        self.place(not_a_cell);
        self.emit(DUPL);
        self.branch_unless_tag(Tag::Descriptor, done);
        // The size of a pointer or of a row of doubles says more than whether to round.
        self.emit(DUPL);
        self.emit_field(ISOL, SIZE);
        self.emit_all(&[ZERO, EQUL]);
        self.branch(When::False, done);
        self.integer(Size::Integers as i64);
        self.emit_field(INSR, SIZE);
        self.place(done);
    }
}
