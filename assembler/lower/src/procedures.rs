//! Procedures: the way in, and the way out.

use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use b6700_object::{CellKind, Entry, EntryForm, Passing, RoutineId, RoutineKind, Specification};
use b6700_tree::{Fetch, Parameter, Procedure, ProcedureKind, RunsOn, Symbol};

use crate::frames::Content;
use crate::operators::Op::*;
use crate::{Lowering, Then};

impl<'t> Lowering<'t> {
    /// Gives a procedure a routine, and unless it is a class's, the cell that holds its PCW.
    pub(crate) fn allot_procedure(&mut self, procedure: &Procedure) {
        let Some(routine) = self.routine_for(&procedure.symbol, routine_kind(procedure)) else { return };
        if self.routine(self.frame).class.is_some() {
            return;
        }
        let mut entry = Entry::routine(routine).with_control(procedure.control);
        if matches!(procedure.kind, ProcedureKind::Operator | ProcedureKind::Instruction) {
            entry.form = EntryForm::Instruction { stack: procedure.parameters.len() as u16, inline: 0 };
        }
        self.allot(&procedure.symbol, Content::Entry(entry), CellKind::Procedure(routine));
    }

    pub(crate) fn routine_for(&mut self, symbol: &Symbol, kind: RoutineKind) -> Option<RoutineId> {
        let routine = self.new_routine(kind, symbol.name(), symbol.span());
        self.bind(symbol, |binding| binding.routine = routine);
        routine
    }

    pub(crate) fn procedure(&mut self, procedure: &'t Procedure) {
        let Some(routine) = self.binding(&procedure.symbol).routine else { return };
        self.inside(routine, |this| {
            this.heading(procedure);
            if this.is_retained(&procedure.body) {
                return this.in_activation(|this| {
                    this.block(&procedure.body, Then::Return);
                    this.at(procedure.body.end);
                    this.leave(procedure);
                });
            }
            let mut guest_code = None;
            match (&procedure.kind, &procedure.runs_on) {
                (ProcedureKind::Callback, _) => {
                    this.block(&procedure.body, Then::Continue);
                    return this.emit_all(&[ZERO, RETN]);
                }
                (_, RunsOn::Boss) => this.block(&procedure.body, Then::Return),
                (_, RunsOn::Guest { .. } | RunsOn::SameAsParent) => guest_code = Some(this.guest_body(procedure)),
            }
            this.at(procedure.body.end);
            this.leave(procedure);
            guest_code.into_iter().for_each(|code| this.routine(routine).code.append(code));
        });
    }

    /// Allots the cells of the parameters and the result.
    fn heading(&mut self, procedure: &'t Procedure) {
        let routine = self.frame;
        self.routine(routine).counts_parameters |= procedure.counts_parameters;
        match &procedure.kind {
            ProcedureKind::Interpreter(counter) => {
                let cell = self.ip_record(counter.name(), procedure.symbol.span());
                self.put_in(counter, routine, cell);
            }
            ProcedureKind::Instruction | ProcedureKind::Callback => self.routine(routine).counts_parameters = true,
            ProcedureKind::Variadic => self.routine(routine).is_variadic = true,
            ProcedureKind::Plain | ProcedureKind::Adapter | ProcedureKind::Operator => {}
        }
        for parameter in &procedure.parameters {
            let cell = self.allot_parameter(parameter);
            match (parameter.passing, parameter.specification) {
                (passing, Specification::Array(element)) => {
                    self.formal_array(&parameter.symbol, cell, element, passing)
                }
                (Passing::Name, specification)
                    if self.is_retained(&procedure.body) && specification != Specification::String =>
                {
                    self.routine(routine).set_content(cell, Content::KeptParameter);
                    self.bind(&parameter.symbol, |binding| binding.is_kept = true);
                }
                _ => {}
            }
        }
        for parameter in &procedure.parameters {
            if let Some(evaluation) = &parameter.evaluation {
                self.expression(evaluation);
                let cell = self.cell(&parameter.symbol);
                self.name_call(cell, &[OVRD]);
            }
        }
        if let Some((result, kind)) = &procedure.result {
            let cell = self.variable_cell(routine, *kind, result.span());
            self.put_in(result, routine, cell);
            self.routine(routine).result = Some(result);
        }
        for parameter in procedure.parameters.iter().filter(|parameter| !parameter.lower_bounds.is_empty()) {
            self.unpack_formal(&parameter.symbol, &parameter.lower_bounds);
        }
    }

    /// A double that is called by value takes the next cell too.
    pub(crate) fn allot_parameter(&mut self, Parameter { symbol, passing, specification, .. }: &Parameter) -> Couple {
        let cell = self.allot(symbol, Content::Parameter, CellKind::Parameter(*passing, *specification));
        if (*passing, *specification) == (Passing::Value, Specification::Simple(ValueType::Double)) {
            self.new_cell(self.frame, Content::Parameter, symbol.span());
        }
        cell
    }

    /// The end of a procedure. If every assignment to a function's result has become a RETN, that needs no cell.
    fn leave(&mut self, procedure: &Procedure) {
        let Some((result, kind)) = &procedure.result else { return self.emit(EXIT) };
        let is_needed = self.binding(result).is_used || *kind == ValueType::Closure;
        let cell = self.cell(result);
        let has_cell = is_needed || !self.routine(self.frame).give_back(cell);
        if has_cell {
            self.name_cell(cell, result.name(), CellKind::Result(*kind));
        }
        if self.falls_through() {
            if has_cell {
                self.fetch_result(result, *kind);
            } else {
                self.emit(ZERO);
            }
            self.emit(RETN);
        }
    }

    fn fetch_result(&mut self, result: &Symbol, kind: ValueType) {
        match kind {
            ValueType::Word => self.fetch(result, Fetch::Word),
            ValueType::Closure => self.fetch(result, Fetch::Closure),
            _ => self.fetch(result, Fetch::Value),
        }
    }
}

pub fn routine_kind(procedure: &Procedure) -> RoutineKind {
    if procedure.kind == ProcedureKind::Adapter { RoutineKind::Adapter } else { RoutineKind::Procedure }
}
