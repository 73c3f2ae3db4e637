//! A fragment: what is left of the microcode once it has been specialised, from one site onward.
//!
//! It has one entry and no loop, except that it may go on to its own site. Registers stay in the context, a row of
//! slots that all fragments share, and are written only on the way to another site.

use b6700_host::CodeAddress;
use b6700_host::engine::ReturnStack;
use b6700_host::log::Stretch;
use b6700_microcode::microword::Register;
use rustc_hash::FxHashSet;

use crate::facts::Known;
use crate::profile::{Cursor, SiteId};
use crate::term::{Node, Term, Terms, Value};

/// The slots of the context. The machine's registers come first, under their own numbers.
pub mod slot {
    use super::Register;

    /// What the counter read at the last dispatch.
    pub const BEGAN: usize = Register::COUNT;
    /// The counter: operators begun in the high half, and cycles left in the low half.
    pub const COUNTER: usize = BEGAN + 2;
    /// The slot in which the next entry of the log goes.
    pub const LOG_END: usize = COUNTER + 1;
    /// The frame of the stretch that has yet to be logged.
    pub const LOG_FRAME: usize = LOG_END + 1;
    /// How many slots a path keeps values for. The host's register of ones lies among them.
    pub const TRACKED: usize = LOG_FRAME + 1;
    /// The address of memory's marks.
    pub const MARKS: usize = TRACKED;
    /// Where an exit leaves the values from which the registers can be worked out.
    pub const SAVED: usize = MARKS + 1;
    /// For each site, the address of its native code.
    pub const LINKS: usize = 1024;
    /// The entries of the log, each a stretch and then a frame.
    pub const LOG: usize = LINKS + super::MAX_SITES;
}

/// The most sites that can have a link.
pub const MAX_SITES: usize = 1 << 16;

/// What the counter gains from one operator.
pub const OPERATOR: u64 = 1 << 32;

pub type Registers = [Value; slot::TRACKED];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SnapshotId(pub usize);

/// Why native code was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// A check failed, or the microcode went a way that had not been seen.
    Guard,
    /// A word to be written is watched, relied on, or in a page that the last checkpoint still shares.
    MarkedWord,
    /// The next microword uses a port or the microstore, sleeps, or raises an alarm.
    Device,
    /// The next microword leads to a breakpoint.
    Breakpoint,
    /// The next site has no native code.
    Uncompiled,
    /// The next fragment might run past the next event.
    Deadline,
}

/// A state from which stepping can take over. Memory has not been written since, so any later check may fall back on
/// it.
pub struct Snapshot {
    pub registers: Registers,
    pub resumption: Resumption,
}

/// The part of a snapshot that is known when it is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Resumption {
    pub microaddress: u16,
    pub returns: ReturnStack,
    /// Where recording goes on, if this is not at a site.
    pub cursor: Option<Cursor>,
    /// What has run since the last entry of the log.
    pub unlogged: Stretch,
}

/// A word of memory: a term, if any, plus a number.
pub type Address = (Option<Term>, u64);

/// What a guard requires.
#[derive(Clone, Copy, Debug)]
pub enum Check {
    /// The term is this number.
    Equals(Term, u64),
    /// The term, which is known to be one of `before`, is one of `wanted`.
    Fits { term: Term, before: Known, wanted: Known },
    /// The term lies outside this signed range.
    Outside(Term, i64, i64),
    /// The first term plus the number is less than the second.
    Under(Term, i64, Term),
    /// Of the eight words from `first`, those with a bit set in `words` have no marks. `below` more lie in memory.
    Unmarked { first: Address, words: u8, below: u64 },
}

impl Check {
    /// Whether it makes sure that `base + offset` is the address of one of so many words.
    fn keeps_within(self, base: Term, offset: u64, words: usize) -> bool {
        let Check::Fits { term, wanted, .. } = self else { return false };
        let address = wanted.plus(offset);
        term == base && address.least >= 0 && address.most < words as i64
    }

    fn terms(self) -> [Option<Term>; 2] {
        match self {
            Check::Equals(term, _) | Check::Fits { term, .. } | Check::Outside(term, ..) => [Some(term), None],
            Check::Under(term, _, limit) => [Some(term), Some(limit)],
            Check::Unmarked { first: (base, _), .. } => [base, None],
        }
    }
}

/// Something that a block does, in order. All else is computed where it is needed.
#[derive(Debug)]
pub enum Step {
    /// Defines the term as the word at an address.
    Load(Term, Address),
    Store(Address, Value),
    /// Writes an entry of the log at the slot with this number.
    Log(Term, Stretch, Value),
    /// Leaves unless the check holds.
    Guard(Check, SnapshotId),
}

#[derive(Debug)]
pub enum Ending {
    /// Goes to the block for the term's value, or else to the last.
    Switch(Term, Vec<(u64, BlockId)>, BlockId),
    /// Goes to a block, with a value for each of its parameters.
    Jump(BlockId, Vec<Value>),
    /// Writes slots, and goes to a site's native code with this counter.
    Link(SiteId, Vec<(usize, Value)>, Value),
    Exit(SnapshotId, Cause),
}

#[derive(Debug)]
pub struct Block {
    /// An earlier block that every way here passes through.
    pub dominator: Option<BlockId>,
    pub parameters: Vec<Term>,
    pub steps: Vec<Step>,
    /// `None` only while it is being built.
    pub ending: Option<Ending>,
    /// It is seldom reached, so its code is kept out of the way.
    pub rare: bool,
}

#[derive(Default)]
pub struct Fragment {
    pub terms: Terms,
    /// The first is the entry, and its one parameter is the counter.
    pub blocks: Vec<Block>,
    /// The first is the state on entry.
    pub snapshots: Vec<Snapshot>,
    /// Checks that are made on entry, and not again when the fragment goes on to its own site.
    pub preconditions: Vec<Check>,
    /// Its longest path, in cycles.
    pub longest: u64,
    /// How many microwords were specialised to make it.
    pub microwords: u64,
    pub dependencies: Dependencies,
}

/// How large a fragment is. If making it again does not change this, nothing has been learnt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub microwords: u64,
    terms: usize,
}

/// What a fragment was made from. It is wrong if one of these changes or gains a breakpoint.
#[derive(Default)]
pub struct Dependencies {
    pub sites: Vec<SiteId>,
    pub words: FxHashSet<u32>,
    pub microaddresses: FxHashSet<u16>,
    pub code: FxHashSet<CodeAddress>,
}

impl Fragment {
    pub fn block(&mut self, dominator: Option<BlockId>, rare: bool) -> BlockId {
        self.blocks.push(Block { dominator, parameters: Vec::new(), steps: Vec::new(), ending: None, rare });
        BlockId(self.blocks.len() - 1)
    }

    pub fn end(&mut self, block: BlockId, ending: Ending) {
        self.blocks[block.0].ending = Some(ending);
    }

    pub fn size(&self) -> Size {
        Size { microwords: self.microwords, terms: self.terms.nodes().len() }
    }

    /// A block, and then those that dominate it.
    pub fn dominators(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |block| self.blocks[block.0].dominator)
    }

    /// Turns the guards that would give the same answer each time round a loop into preconditions.
    pub fn hoist(&mut self, head: SiteId, memory_words: usize) {
        let Some(invariant) = self.loop_invariants(head) else { return };
        let preconditions = &mut self.preconditions;
        for (index, block) in self.blocks.iter_mut().enumerate().filter(|(_, block)| !block.rare) {
            block.steps.retain(|step| {
                let Step::Guard(check, _) = *step else { return true };
                let hoisted = match check {
                    _ if !check.terms().iter().flatten().all(|term| invariant[term.0 as usize]) => None,
                    Check::Outside(..) | Check::Unmarked { first: (None, _), .. } => Some(check),
                    // Marks may be read only at an address that an earlier precondition keeps within memory.
                    Check::Unmarked { first: (Some(base), offset), .. } => {
                        preconditions.iter().any(|one| one.keeps_within(base, offset, memory_words)).then_some(check)
                    }
                    // What other blocks check need not hold unless they are reached.
                    _ if index != 0 => None,
                    Check::Fits { term, before, wanted } => {
                        Some(Check::Fits { term, before: Known::ANY, wanted: before.and(wanted) })
                    }
                    Check::Equals(..) | Check::Under(..) => Some(check),
                };
                preconditions.extend(hoisted);
                hoisted.is_none()
            });
        }
    }

    /// For each term, whether it is the same each time round; or `None` if the fragment never goes on to its own site.
    fn loop_invariants(&self, head: SiteId) -> Option<Vec<bool>> {
        let loops = self.blocks.iter().filter_map(|block| match &block.ending {
            Some(Ending::Link(site, writes, _)) if *site == head => Some(writes),
            _ => None,
        });
        let written = loops.cloned().reduce(|all, more| [all, more].concat())?;
        let mut invariant: Vec<bool> = Vec::new();
        for node in self.terms.nodes() {
            invariant.push(match *node {
                Node::Slot(slot) => written.iter().all(|&(other, _)| other != usize::from(slot)),
                Node::Defined(_) => false,
                _ => node.inputs().all(|input| invariant[input.0 as usize]),
            });
        }
        Some(invariant)
    }

    /// For each term, whether native code or an exit needs it. Every use comes after its definition, so one pass
    /// backward finds them all.
    pub fn needed(&self) -> Vec<bool> {
        let mut needed = vec![false; self.terms.nodes().len()];
        let need = |needed: &mut [bool], terms: &mut dyn Iterator<Item = Term>| {
            let mut waiting: Vec<_> = terms.collect();
            while let Some(term) = waiting.pop() {
                if !std::mem::replace(&mut needed[term.0 as usize], true) {
                    waiting.extend(self.terms[term].inputs());
                }
            }
        };
        let saved = |snapshot: SnapshotId| self.snapshots[snapshot.0].registers.iter().filter_map(|value| value.term());
        for block in self.blocks.iter().rev() {
            let terms: Vec<_> = match &block.ending {
                Some(Ending::Switch(term, ..)) => vec![*term],
                Some(Ending::Jump(target, values)) => {
                    let passed = self.blocks[target.0].parameters.iter().zip(values);
                    passed.filter(|(term, _)| needed[term.0 as usize]).filter_map(|(_, value)| value.term()).collect()
                }
                Some(Ending::Link(_, writes, counter)) => {
                    writes.iter().map(|(_, value)| value).chain([counter]).filter_map(|value| value.term()).collect()
                }
                Some(Ending::Exit(snapshot, _)) => saved(*snapshot).collect(),
                None => Vec::new(),
            };
            need(&mut needed, &mut terms.into_iter());
            for step in block.steps.iter().rev() {
                let terms = match *step {
                    Step::Load(term, (base, _)) => [base.filter(|_| needed[term.0 as usize]), None],
                    Step::Store((base, _), value) => [base, value.term()],
                    Step::Log(end, _, frame) => [Some(end), frame.term()],
                    Step::Guard(ref check, snapshot) => {
                        need(&mut needed, &mut saved(snapshot));
                        check.terms()
                    }
                };
                need(&mut needed, &mut terms.into_iter().flatten());
            }
        }
        needed
    }
}
