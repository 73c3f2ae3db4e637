//! Labels, switches and go to.
//!
//! A go to within a frame is a branch. Any other hands the MCP a stuffed reference to a label PCW in the label's own
//! frame, which thus names both the code and the activation. A switch is a procedure that returns such a reference.

use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Tag;
use b6700_object::{CellKind, Entry, Label, Passing, RoutineKind, Specification};
use b6700_tree::{Block, Expression, ExpressionKind, OutOfRange, Switch, SwitchKind, Symbol, deeper};

use crate::Lowering;
use crate::code::When;
use crate::frames::Content;
use crate::operators::Op::*;

/// A go to by a switch of local labels has its own table of branches, if the switch is no longer than this.
const LONGEST_COPIED_SWITCH: usize = 100;

impl<'t> Lowering<'t> {
    pub(crate) fn declare_labels(&mut self, block: &Block) {
        for symbol in &block.labels {
            let (label, frame) = (self.builder.named_label(symbol.name()), self.frame);
            self.bind(symbol, |binding| (binding.label, binding.frame) = (Some(label), Some(frame)));
        }
    }

    pub(crate) fn place_declared(&mut self, symbol: &Symbol) {
        if let Some(label) = self.binding(symbol).label {
            self.place(label);
        }
    }

    pub(crate) fn go_to(&mut self, destination: &'t Expression, out_of_range: OutOfRange) {
        if let ExpressionKind::Conditional(arms, last) = &destination.kind {
            return self.choose(arms, last, |this, arm| deeper(|| this.go_to(arm, out_of_range)));
        }
        let may_branch = !self.routine(self.frame).is_guarded;
        if let Some(label) = self.local_label(destination).filter(|_| may_branch) {
            return self.branch(When::Always, label);
        }
        if let ExpressionKind::SwitchEntry(switch, index, _) = &destination.kind
            && may_branch
            && let Some(labels) = self.routine(self.frame).local_switches.get(switch).cloned()
        {
            self.expression(index);
            return self.by_switch(labels.len(), out_of_range, |this| this.branch_by_index(&labels));
        }
        self.begin_system_call(if out_of_range == OutOfRange::Faults { "gotosolver" } else { "deckgoto" });
        self.expression(destination);
        self.emit(ENTR);
    }

    /// The label that an expression is, if a branch can reach it.
    fn local_label(&self, expression: &Expression) -> Option<Label> {
        let ExpressionKind::Variable { symbol, .. } = &expression.kind else { return None };
        let binding = self.binding(symbol);
        binding.label.filter(|_| binding.frame == Some(self.frame))
    }

    /// Takes the subscript of a switch of `count` labels, and runs `choose` on it as an index from 0.
    fn by_switch(&mut self, count: usize, out_of_range: OutOfRange, choose: impl FnOnce(&mut Self)) {
        self.add_constant(-1);
        if out_of_range == OutOfRange::Faults {
            return choose(self);
        }
        let [inside, outside] = self.labels();
        self.emit_all(&[DUPL, DUPL, ZERO, GREQ, EXCH]);
        self.integer(count as i64);
        self.emit_all(&[LESS, LAND]);
        self.branch(When::True, inside);
        self.emit(DLET);
        self.branch(When::Always, outside);
        self.place(inside);
        choose(self);
        self.place(outside);
    }

    /// Pushes a reference to an element of a formal that turns out to be an array, or the label of one that is a switch.
    pub(crate) fn element_or_label(&mut self, formal: &Symbol, subscript: &'t Expression) {
        let ([switch, done], cell) = (self.labels(), self.cell(formal));
        self.expression(subscript);
        self.name_call(cell, &[LOAD]);
        self.branch_unless_tag(Tag::Descriptor, switch);
        self.index_through_heading(cell);
        self.branch(When::Always, done);
        self.place(switch);
        self.name_call(cell, &[EXCH, IMKS, ENTR]);
        self.place(done);
    }

    pub(crate) fn allot_switch(&mut self, Switch { symbol, kind, .. }: &Switch) {
        let (routine_kind, cell_kind): (_, fn(_) -> _) = match kind {
            SwitchKind::Labels(_) => (RoutineKind::Switch, CellKind::Switch),
            SwitchKind::Words => (RoutineKind::Procedure, CellKind::Procedure),
        };
        if let Some(routine) = self.routine_for(symbol, routine_kind) {
            self.allot(symbol, Content::Entry(Entry::routine(routine)), cell_kind(routine));
        }
    }

    pub(crate) fn switch(&mut self, Switch { symbol, kind, entries }: &'t Switch) {
        let Some(routine) = self.binding(symbol).routine else { return };
        let local: Option<Vec<_>> = entries.iter().map(|entry| self.local_label(&entry.value)).collect();
        if let Some(labels) = local.filter(|labels| labels.len() <= LONGEST_COPIED_SWITCH) {
            self.routine(self.frame).local_switches.insert(symbol, labels);
        }
        self.inside(routine, |this| {
            let index = this.new_cell(routine, Content::Parameter, symbol.span());
            this.name_cell(index, "index", CellKind::Parameter(Passing::Value, Specification::Simple(ValueType::Real)));
            this.routine(routine).counts_parameters = true;
            let choose = |this: &mut Self| {
                this.alternatives(entries, |this, entry| {
                    this.routine(routine).release_shared_cells();
                    this.at(entry.span);
                    this.expression(&entry.value);
                    this.emit(RETN);
                });
            };
            let SwitchKind::Labels(out_of_range) = *kind else {
                this.value_call(index);
                return choose(this);
            };
            // A call that took the switch for a function would pass a reference. VALC would accept that, and the caller
            // would get a label for a value.
            this.name_call(index, &[LOAD, NTGR]);
            this.by_switch(entries.len(), out_of_range, choose);
            if this.falls_through() {
                this.emit_all(&[ZERO, RETN]);
            }
        });
    }
}
