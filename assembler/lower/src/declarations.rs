//! Blocks and what they declare.
//!
//! A declaration holds throughout its block, even in the declarations before it. So they are gone through twice: first
//! to allot every cell, and then to generate code.

use b6700_object::{CellKind, Entry, Operand, RoutineId, RoutineKind};
use b6700_tree::{Block, Declaration, Storage};

use crate::operators::Op::*;
use crate::{Lifetime, Lowering, Then};

impl<'t> Lowering<'t> {
    /// A block that uses the current frame.
    pub(crate) fn block(&mut self, block: &'t Block, then: Then) {
        self.allot_cells(&block.declarations);
        self.declare_labels(block);
        block.declarations.iter().for_each(|declaration| self.declaration(declaration));
        self.statements(&block.statements, then);
    }

    /// An inner block is entered like a procedure without parameters.
    pub(crate) fn inner_block(&mut self, block: &'t Block) {
        let known = self.blocks.get(&std::ptr::from_ref(block)).copied();
        let Some(routine) = known.or_else(|| self.block_routine(block)) else { return };
        self.emit(MKST);
        if self.routine(self.frame).activation.is_some() {
            self.frame_as_object(self.frame);
            return self.emit_with(ENTD, &[Operand::Entry(Entry::routine(routine))]);
        }
        let cell = self.cell_for(routine, "block", Lifetime::Statement);
        self.name_call(cell, &[ENTR]);
    }

    fn block_routine(&mut self, block: &'t Block) -> Option<RoutineId> {
        let routine = self.new_routine(RoutineKind::Block, "block", block.begin)?;
        self.blocks.insert(block, routine);
        self.inside(routine, |this| {
            this.perhaps_in_activation(block, |this| {
                this.block(block, Then::Continue);
                this.at(block.end);
                this.emit(EXIT);
            });
        });
        Some(routine)
    }

    /// If there are instructions among the declarations, the block is an interpreter's, and they are its OPTABLE.
    pub(crate) fn allot_cells(&mut self, declarations: &'t [Declaration]) {
        declarations.iter().for_each(|declaration| self.allot_for(declaration));
        let mut instructions = declarations.iter().filter_map(Declaration::instruction);
        if let Some(first) = instructions.next() {
            let first = self.cell(&first.symbol);
            self.set_optable(first, 1 + instructions.count());
        }
    }

    fn allot_for(&mut self, declaration: &'t Declaration) {
        match declaration {
            Declaration::Variable { symbol, kind, storage } => {
                let frame = self.home(*storage);
                let cell = self.variable_cell(frame, *kind, symbol.span());
                self.name_cell(cell, symbol.name(), CellKind::Variable(*kind));
                self.put_in(symbol, frame, cell);
            }
            Declaration::Arrays(arrays) => self.allot_arrays(arrays),
            Declaration::Procedure(procedure) => self.allot_procedure(procedure),
            Declaration::Lambda(lambda) => self.allot_lambda(lambda),
            Declaration::Switch(switch) => self.allot_switch(switch),
            Declaration::Machine { symbol, .. } => self.allot_machine(symbol),
            Declaration::Microcode(microcode) => self.allot_microcode(microcode),
            Declaration::Resource { symbol, maker, parameter } => {
                let cell = self.made_on_entry(RoutineId::OUTER, maker, *parameter, symbol.span());
                self.put_in(symbol, RoutineId::OUTER, cell);
            }
            Declaration::Class(class) => self.allot_class(*class),
            Declaration::Preparation { .. } | Declaration::Initialisation(_) => {}
        }
    }

    /// Generates the routine of a declaration that has one, and what it does when its block is entered.
    pub(crate) fn declaration(&mut self, declaration: &'t Declaration) {
        match declaration {
            Declaration::Variable { .. } | Declaration::Resource { .. } => {}
            Declaration::Arrays(arrays) => self.create_arrays(arrays),
            Declaration::Procedure(procedure) => self.procedure(procedure),
            Declaration::Lambda(lambda) => self.procedure(&lambda.procedure),
            Declaration::Switch(switch) => self.switch(switch),
            Declaration::Class(class) => self.class(*class),
            Declaration::Initialisation(assignment) => {
                self.routine(self.frame).release_shared_cells();
                self.assignment_statement(assignment, Then::Continue);
            }
            Declaration::Machine { symbol, interpreter } => self.start_machine(symbol, interpreter),
            Declaration::Microcode(microcode) => self.load_microcode(microcode),
            Declaration::Preparation { call, span } => {
                self.routine(self.frame).release_shared_cells();
                self.at(*span);
                self.expression(call);
            }
        }
    }

    /// The frame for a new variable. An own one must outlast its block.
    pub(crate) fn home(&self, storage: Storage) -> RoutineId {
        if matches!(storage, Storage::Local | Storage::Heap | Storage::Borrowed) {
            self.frame
        } else {
            RoutineId::OUTER
        }
    }
}
