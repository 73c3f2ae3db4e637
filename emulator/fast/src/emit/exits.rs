//! Leaving native code for a snapshot, and what the engine needs in order to recover the registers afterwards.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, MemFlags};
use rustc_hash::FxHashMap;

use super::{Emitter, Scope, TooLarge, displacement, stop_at_site};
use crate::fragment::{Cause, Resumption, SnapshotId, slot};
use crate::profile::SiteId;
use crate::term::{Node, Term, Value};

/// How to get the machine's state back when native code leaves.
pub struct Exit {
    pub head: SiteId,
    pub cause: Cause,
    pub resumption: Resumption,
    /// Terms over the slots of the context, each after its inputs.
    pub recovery: Vec<Node>,
    /// The slots that are out of date.
    pub writes: Vec<(usize, Value)>,
}

/// An exit's block, to be filled in last.
pub(super) struct Stub {
    block: ir::Block,
    saved: Vec<ir::Value>,
    number: u64,
}

/// An exit's list of terms, while it is being made.
#[derive(Default)]
struct RecoveryBuilder {
    recovery: Vec<Node>,
    /// The number in that list of each of the fragment's terms that is there.
    known: FxHashMap<Term, Term>,
    /// The values that native code must leave in the context.
    saved: Vec<ir::Value>,
}

impl Emitter<'_, '_> {
    /// The block that leaves for a snapshot.
    pub(super) fn exit(&mut self, snapshot: SnapshotId, cause: Cause) -> ir::Block {
        let same =
            |scope: &Scope| scope.exits.iter().find(|exit| (exit.0, exit.1) == (snapshot, cause)).map(|exit| exit.2);
        if let Some(block) = self.inherited(same) {
            return block;
        }
        let state = &self.fragment.snapshots[snapshot.0];
        let mut building = RecoveryBuilder::default();
        let unchanged = |slot: usize, term| self.fragment.terms[term] == Node::Slot(slot as u16);
        let changed = state
            .registers
            .iter()
            .enumerate()
            .filter(|(slot, value)| !value.term().is_some_and(|term| unchanged(*slot, term)));
        let mut recovered =
            |value: Value| value.term().map_or(value, |term| Value::Term(self.recovery_term(term, &mut building)));
        let writes = changed.map(|(slot, &value)| (slot, recovered(value))).collect();

        let block = self.builder.create_block();
        self.stubs.push(Stub { block, saved: building.saved, number: self.first_exit + self.exits.len() as u64 });
        self.exits.push(Exit {
            head: self.head,
            cause,
            resumption: state.resumption,
            recovery: building.recovery,
            writes,
        });
        self.scopes[self.current.0].exits.push((snapshot, cause, block));
        block
    }

    /// Adds a term to an exit's list, and gives its number there.
    fn recovery_term(&self, term: Term, building: &mut RecoveryBuilder) -> Term {
        if let Some(&known) = building.known.get(&term) {
            return known;
        }
        let node = &self.fragment.terms[term];
        let is_cheap = self.fragment.terms.is_free(term) || matches!(node, Node::Offset(..));
        let node = match self.inherited(|scope| scope.values.get(&term).copied()).filter(|_| !is_cheap) {
            Some(value) => {
                building.saved.push(value);
                Node::Slot((slot::SAVED + building.saved.len() - 1) as u16)
            }
            None => node.map(|input| self.recovery_term(input, building)),
        };
        building.recovery.push(node);
        *building.known.entry(term).or_insert(Term(building.recovery.len() as u32 - 1))
    }

    /// Fills in the blocks that return to the engine.
    pub(super) fn stubs(&mut self) -> Result<(), TooLarge> {
        let counter = self.builder.append_block_param(self.late, I64);
        self.builder.switch_to_block(self.late);
        self.builder.set_cold_block(self.late);
        let number = self.number(self.head.0.into());
        stop_at_site(self.builder, self.context, counter, number);

        for Stub { block, saved, number } in std::mem::take(&mut self.stubs) {
            if slot::SAVED + saved.len() > slot::LINKS {
                return Err(TooLarge);
            }
            self.builder.switch_to_block(block);
            self.builder.set_cold_block(block);
            for (slot, value) in (slot::SAVED..).zip(saved) {
                self.builder.ins().store(MemFlags::trusted(), value, self.context, displacement(slot));
            }
            let number = self.number(number);
            self.builder.ins().return_(&[number]);
        }
        Ok(())
    }
}
