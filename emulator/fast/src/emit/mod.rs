//! Translating a fragment into Cranelift's instructions.
//!
//! A term is computed where it is first needed, so what only an exit wants is never computed by native code at all. The
//! exit saves the few values that it depends on, and lists the terms from which the engine recovers the rest.
//!
//! This file has the blocks and the ways between them. Its children have the guards, the terms and the exits.

mod exits;
mod guards;
mod terms;

use b6700_host::log::Stretch;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, BlockArg, InstBuilder, MemFlags};
use cranelift_frontend::{FunctionBuilder, Switch};
use rustc_hash::FxHashMap;

pub use self::exits::Exit;
use self::exits::Stub;
use crate::fragment::{Address, BlockId, Cause, Ending, Fragment, SnapshotId, Step, slot};
use crate::profile::SiteId;
use crate::term::{Term, Value};

/// Native code returns a site's number, or an exit's with this added.
pub const FIRST_EXIT: u64 = 1 << 30;
/// A switch tests this many of its likeliest cases one by one, before it searches.
const LIKELY_CASES: usize = 3;

/// A condition in native code: it holds if this value is non-zero, or if it is zero.
#[derive(Clone, Copy)]
enum Test {
    NonZero(ir::Value),
    Zero(ir::Value),
}

impl Test {
    /// This test if `wanted` is true, and otherwise its opposite.
    fn is(self, wanted: bool) -> Test {
        match self {
            _ if wanted => self,
            Test::NonZero(value) => Test::Zero(value),
            Test::Zero(value) => Test::NonZero(value),
        }
    }

    /// The value to look at, with what follows if it is non-zero and what follows if it is zero.
    fn arrange<T>(self, then: T, otherwise: T) -> (ir::Value, T, T) {
        match self {
            Test::NonZero(value) => (value, then, otherwise),
            Test::Zero(value) => (value, otherwise, then),
        }
    }
}

/// The fragment would need more slots than the context has.
pub struct TooLarge;

/// What a block has made, for the blocks that it dominates to use.
#[derive(Default)]
struct Scope {
    values: FxHashMap<Term, ir::Value>,
    exits: Vec<(SnapshotId, Cause, ir::Block)>,
    marks: Option<ir::Value>,
}

struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    fragment: &'a Fragment,
    head: SiteId,
    /// The number of its first exit.
    first_exit: u64,
    exits: Vec<Exit>,
    /// For each term, whether anything uses it.
    needed: Vec<bool>,
    /// The addresses of the context and of memory.
    context: ir::Value,
    words: ir::Value,
    /// Where the fragment goes if too few cycles are left to run it.
    late: ir::Block,
    blocks: Vec<ir::Block>,
    scopes: Vec<Scope>,
    current: BlockId,
    stubs: Vec<Stub>,
}

/// Fills in a function of the context, memory, the counter and a site's number, and gives its exits.
pub fn emit(
    builder: &mut FunctionBuilder<'_>,
    fragment: &Fragment,
    head: SiteId,
    first_exit: u64,
) -> Result<Vec<Exit>, TooLarge> {
    let (entry, late) = (builder.create_block(), builder.create_block());
    let blocks: Vec<_> = fragment.blocks.iter().map(|_| builder.create_block()).collect();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[context, words, counter, _] = builder.block_params(entry) else { unreachable!("it has four parameters") };
    let scopes = blocks.iter().map(|_| Scope::default()).collect();
    let (mut needed, current, stubs, exits) = (fragment.needed(), BlockId(0), Vec::new(), Vec::new());
    needed[fragment.blocks[0].parameters[0].0 as usize] = true;

    let mut emitter = Emitter {
        builder,
        fragment,
        head,
        first_exit,
        exits,
        needed,
        context,
        words,
        late,
        blocks,
        scopes,
        current,
        stubs,
    };
    emitter.entry(counter);
    (0..fragment.blocks.len()).for_each(|index| emitter.block(BlockId(index)));
    emitter.stubs().map(|()| emitter.exits)
}

/// Returns to the engine, at a site.
pub fn stop_at_site(builder: &mut FunctionBuilder<'_>, context: ir::Value, counter: ir::Value, number: ir::Value) {
    builder.ins().store(MemFlags::trusted(), counter, context, displacement(slot::COUNTER));
    builder.ins().return_(&[number]);
}

fn displacement(slot: usize) -> i32 {
    (slot * size_of::<u64>()) as i32
}

impl Emitter<'_, '_> {
    fn entry(&mut self, counter: ir::Value) {
        let (timely, parameter) = (self.builder.create_block(), self.fragment.blocks[0].parameters[0]);
        self.unless_late(counter, timely, &[]);
        self.builder.switch_to_block(timely);
        self.scopes[0].values.insert(parameter, counter);
        self.fragment.preconditions.iter().for_each(|check| self.guard(check, SnapshotId(0)));
        // These exits have the counter as it was on entry, so the loop cannot share them.
        self.scopes[0].exits.clear();
        self.builder.ins().jump(self.blocks[0], &[counter.into()]);
    }

    /// Goes to `target` if the counter has enough cycles left for the fragment's longest path.
    fn unless_late(&mut self, counter: ir::Value, target: ir::Block, arguments: &[BlockArg]) {
        let left = self.builder.ins().ireduce(I32, counter);
        let enough = self.builder.ins().icmp_imm(IntCC::UnsignedGreaterThanOrEqual, left, self.fragment.longest as i64);
        self.builder.ins().brif(enough, target, arguments, self.late, &[counter.into()]);
    }

    fn block(&mut self, id: BlockId) {
        let (block, target) = (&self.fragment.blocks[id.0], self.blocks[id.0]);
        self.current = id;
        self.builder.switch_to_block(target);
        if block.rare {
            self.builder.set_cold_block(target);
        }
        for &term in block.parameters.iter().filter(|term| self.needed[term.0 as usize]) {
            self.scopes[id.0].values.insert(term, self.builder.append_block_param(target, I64));
        }
        for step in &block.steps {
            match *step {
                Step::Load(term, _) if !self.needed[term.0 as usize] => {}
                Step::Load(term, address) => {
                    let (pointer, offset) = self.address::<u64>(self.words, address);
                    let word = self.builder.ins().load(I64, MemFlags::trusted(), pointer, offset);
                    self.scopes[id.0].values.insert(term, word);
                }
                Step::Store(address, value) => {
                    let (value, (pointer, offset)) = (self.value(value), self.address::<u64>(self.words, address));
                    self.builder.ins().store(MemFlags::trusted(), value, pointer, offset);
                }
                Step::Log(end, Stretch(number), frame) => {
                    let (pointer, offset) =
                        self.address::<u64>(self.context, self.fragment.terms.split(Value::Term(end)));
                    for (value, at) in [(Value::Number(number.into()), offset), (frame, offset + displacement(1))] {
                        let value = self.value(value);
                        self.builder.ins().store(MemFlags::trusted(), value, pointer, at);
                    }
                }
                Step::Guard(ref check, snapshot) => self.guard(check, snapshot),
            }
        }
        self.ending(block.ending.as_ref().expect("every path has been ended"));
    }

    /// A block that carries on the current one after a branch.
    fn continuation(&mut self) -> ir::Block {
        let next = self.builder.create_block();
        if self.fragment.blocks[self.current.0].rare {
            self.builder.set_cold_block(next);
        }
        next
    }

    fn ending(&mut self, ending: &Ending) {
        match *ending {
            Ending::Switch(term, ref cases, otherwise) => {
                let (likely, rest) = cases.split_at(cases.len().min(LIKELY_CASES));
                for (index, &(number, target)) in likely.iter().enumerate() {
                    let (test, last) = (self.equals(term, number), index + 1 == cases.len());
                    let next = if last { self.blocks[otherwise.0] } else { self.continuation() };
                    self.branch(test, self.blocks[target.0], next);
                    if !last {
                        self.builder.switch_to_block(next);
                    }
                }
                if !rest.is_empty() {
                    let (mut search, value) = (Switch::new(), self.term(term));
                    rest.iter().for_each(|&(number, target)| search.set_entry(number.into(), self.blocks[target.0]));
                    search.emit(self.builder, value, self.blocks[otherwise.0]);
                }
            }
            Ending::Jump(target, ref values) => {
                let passed = self.fragment.blocks[target.0].parameters.iter().zip(values);
                let passed: Vec<_> = passed.filter(|(term, _)| self.needed[term.0 as usize]).collect();
                let arguments: Vec<BlockArg> = passed.into_iter().map(|(_, &value)| self.value(value).into()).collect();
                self.builder.ins().jump(self.blocks[target.0], &arguments);
            }
            Ending::Link(site, ref writes, counter) => {
                // Every value first, since they are made from what the slots hold now.
                let values: Vec<_> = writes.iter().map(|&(slot, value)| (slot, self.value(value))).collect();
                let counter = self.value(counter);
                for (slot, value) in values {
                    self.builder.ins().store(MemFlags::trusted(), value, self.context, displacement(slot));
                }
                if site == self.head {
                    self.unless_late(counter, self.blocks[0], &[counter.into()]);
                } else {
                    let (code, number) = (self.slot(slot::LINKS + site.0 as usize), self.number(site.0.into()));
                    let signature = self.builder.import_signature(self.builder.func.signature.clone());
                    self.builder.ins().return_call_indirect(
                        signature,
                        code,
                        &[self.context, self.words, counter, number],
                    );
                }
            }
            Ending::Exit(snapshot, cause) => {
                let exit = self.exit(snapshot, cause);
                self.builder.ins().jump(exit, &[]);
            }
        }
    }

    fn branch(&mut self, test: Test, then: ir::Block, otherwise: ir::Block) {
        let (condition, nonzero, zero) = test.arrange(then, otherwise);
        self.builder.ins().brif(condition, nonzero, &[], zero, &[]);
    }

    /// A pointer and a displacement into a row of `T`s.
    fn address<T>(&mut self, row: ir::Value, (base, offset): Address) -> (ir::Value, i32) {
        let scale = i64::from(size_of::<T>().ilog2());
        let pointer = base.map_or(row, |base| {
            let index = self.term(base);
            let bytes = if scale == 0 { index } else { self.builder.ins().ishl_imm(index, scale) };
            self.builder.ins().iadd(row, bytes)
        });
        (pointer, (offset << scale) as i32)
    }

    /// Something that has been made already, in the current block or one that dominates it.
    fn inherited<T>(&self, find: impl Fn(&Scope) -> Option<T>) -> Option<T> {
        self.fragment.dominators(self.current).find_map(|block| find(&self.scopes[block.0]))
    }

    fn slot(&mut self, slot: usize) -> ir::Value {
        self.builder.ins().load(I64, MemFlags::trusted(), self.context, displacement(slot))
    }
}
