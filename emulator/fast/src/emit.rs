//! Translating a fragment into Cranelift's instructions.
//!
//! A term is computed where it is first needed, so what only an exit wants is never computed by native code at all. The
//! exit saves the few values that it depends on, and lists the terms from which the engine recovers the rest.

use b6700_host::engine::Primitive;
use b6700_host::log::Stretch;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{self, BlockArg, Endianness, InstBuilder, MemFlags};
use cranelift_frontend::{FunctionBuilder, Switch};
use rustc_hash::FxHashMap;

use crate::facts::Known;
use crate::fragment::{Address, BlockId, Cause, Check, Ending, Fragment, Resumption, SnapshotId, Step, slot};
use crate::profile::SiteId;
use crate::term::{Node, Part, Term, Value, moved};

/// Native code returns a site's number, or an exit's with this added.
pub const FIRST_EXIT: u64 = 1 << 30;
/// A switch tests this many of its likeliest cases one by one, before it searches.
const LIKELY_CASES: usize = 3;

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

/// The fragment would need more slots than the context has.
pub struct TooLarge;

/// What a block has made, for the blocks that it dominates to use.
#[derive(Default)]
struct Scope {
    values: FxHashMap<Term, ir::Value>,
    exits: Vec<(SnapshotId, Cause, ir::Block)>,
    marks: Option<ir::Value>,
}

/// An exit's block, to be filled in last.
struct Stub {
    block: ir::Block,
    saved: Vec<ir::Value>,
    number: u64,
}

struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    fragment: &'a Fragment,
    head: SiteId,
    /// The number of its first exit.
    first_exit: u64,
    exits: Vec<Exit>,
    needed: Vec<bool>,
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

    fn unless_late(&mut self, counter: ir::Value, target: ir::Block, arguments: &[BlockArg]) {
        let left = self.builder.ins().ireduce(I32, counter);
        let enough = self.builder.ins().icmp_imm(IntCC::UnsignedGreaterThanOrEqual, left, self.fragment.longest as i64);
        self.builder.ins().brif(enough, target, arguments, self.late, &[counter.into()]);
    }

    fn guard(&mut self, check: &Check, snapshot: SnapshotId) {
        let cause = if matches!(check, Check::Unmarked { .. }) { Cause::MarkedWord } else { Cause::Guard };
        let exit = self.exit(snapshot, cause);
        let test = match *check {
            Check::Equals(term, number) => self.equals(term, number),
            Check::Outside(term, least, most) => (self.between(term, least, most), false),
            Check::Under(term, offset, limit) => {
                let (value, limit) = (self.plus(term, offset), self.term(limit));
                (self.builder.ins().icmp(IntCC::SignedLessThan, value, limit), true)
            }
            Check::Unmarked { first, words, .. } => self.unmarked(first, words),
            Check::Fits { term, before, wanted } => {
                // One test is enough if the bits settle the range, or the range settles the bits.
                let after = before.and(wanted);
                let ranged = before.and(after.just_range());
                if after.number().is_none_or(|number| number == 0) && before.and(after.just_bits()).implies(after) {
                    self.has_bits(term, before, after)
                } else if ranged.implies(after) {
                    self.has_range(term, before, after)
                } else {
                    let test = self.has_range(term, before, after);
                    self.leave_unless(test, exit);
                    self.has_bits(term, ranged, after)
                }
            }
        };
        self.leave_unless(test, exit);
    }

    fn leave_unless(&mut self, test: Test, exit: ir::Block) {
        let next = self.continuation();
        self.branch(test, next, exit);
        self.builder.switch_to_block(next);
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
                    let (pointer, offset) = self.address(self.words, address, 3);
                    let word = self.builder.ins().load(I64, MemFlags::trusted(), pointer, offset);
                    self.scopes[id.0].values.insert(term, word);
                }
                Step::Store(address, value) => {
                    let (value, (pointer, offset)) = (self.value(value), self.address(self.words, address, 3));
                    self.builder.ins().store(MemFlags::trusted(), value, pointer, offset);
                }
                Step::Log(end, Stretch(number), frame) => {
                    let (pointer, offset) = self.address(self.context, self.fragment.terms.split(Value::Term(end)), 3);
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

    fn branch(&mut self, (condition, wanted): Test, then: ir::Block, otherwise: ir::Block) {
        let (nonzero, zero) = if wanted { (then, otherwise) } else { (otherwise, then) };
        self.builder.ins().brif(condition, nonzero, &[], zero, &[]);
    }

    fn unmarked(&mut self, first: Address, words: u8) -> Test {
        let marks = self.inherited(|scope| scope.marks).unwrap_or_else(|| self.slot(slot::MARKS));
        self.scopes[self.current.0].marks = Some(marks);
        let (pointer, offset) = self.address(marks, first, 0);
        let width = [I8, I16, I32, I64][(words.ilog2() + 1).next_power_of_two().ilog2() as usize];
        let flags = MemFlags::new().with_notrap().with_endianness(Endianness::Little);
        let bytes = self.builder.ins().load(width, flags, pointer, offset);
        if words.count_ones() == width.bytes() {
            return (bytes, false);
        }
        let mask = (0..8).filter(|word| words >> word & 1 == 1).fold(0, |mask, word| mask | 0x7F << (8 * word));
        (self.builder.ins().band_imm(bytes, mask), false)
    }

    fn has_bits(&mut self, term: Term, before: Known, after: Known) -> Test {
        let (value, mask) = (self.term(term), after.mask() & !before.mask());
        if after.ones & mask == 0 {
            return (self.builder.ins().band_imm(value, mask as i64), false);
        }
        let shift = mask.trailing_zeros();
        let mut field = if shift == 0 { value } else { self.builder.ins().ushr_imm(value, i64::from(shift)) };
        let mask = if !after.mask() >> shift == 0 { u64::MAX } else { mask };
        if mask != u64::MAX {
            field = self.builder.ins().band_imm(field, (mask >> shift) as i64);
        }
        (self.builder.ins().icmp_imm(IntCC::Equal, field, ((after.ones & mask) >> shift) as i64), true)
    }

    fn has_range(&mut self, term: Term, before: Known, after: Known) -> Test {
        let value = self.term(term);
        let condition = if after.least == before.least {
            self.builder.ins().icmp_imm(IntCC::SignedLessThanOrEqual, value, after.most)
        } else if after.most == before.most {
            self.builder.ins().icmp_imm(IntCC::SignedGreaterThanOrEqual, value, after.least)
        } else {
            self.between(term, after.least, after.most)
        };
        (condition, true)
    }

    fn between(&mut self, term: Term, least: i64, most: i64) -> ir::Value {
        if least == most {
            return self.compare(Primitive::Equal, Value::Term(term), Value::Number(least as u64));
        }
        let above = self.plus(term, least.wrapping_neg());
        self.builder.ins().icmp_imm(IntCC::UnsignedLessThanOrEqual, above, most.wrapping_sub(least))
    }

    fn plus(&mut self, term: Term, offset: i64) -> ir::Value {
        let value = self.term(term);
        if offset == 0 { value } else { self.builder.ins().iadd_imm(value, offset) }
    }

    /// A comparison is made again wherever it is used, so that it stays next to its branch.
    fn equals(&mut self, term: Term, number: u64) -> Test {
        match self.fragment.terms[term] {
            Node::Apply(Primitive::Equal, Value::Term(inner), Value::Number(wanted)) if number <= 1 => {
                let (condition, sense) = self.equals(inner, wanted);
                (condition, sense == (number == 1))
            }
            Node::Apply(primitive @ (Primitive::Equal | Primitive::Less | Primitive::Below), left, right)
                if number <= 1 =>
            {
                (self.compare(primitive, left, right), number == 1)
            }
            _ if number == 0 => (self.term(term), false),
            _ => (self.compare(Primitive::Equal, Value::Term(term), Value::Number(number)), true),
        }
    }

    fn compare(&mut self, primitive: Primitive, left: Value, right: Value) -> ir::Value {
        let code = match primitive {
            Primitive::Less => IntCC::SignedLessThan,
            Primitive::Below => IntCC::UnsignedLessThan,
            _ => IntCC::Equal,
        };
        let (left, right) = (self.value(left), self.value(right));
        self.builder.ins().icmp(code, left, right)
    }

    /// A pointer and a displacement into a row whose items have 2 to the `scale` bytes.
    fn address(&mut self, row: ir::Value, (base, offset): Address, scale: i64) -> (ir::Value, i32) {
        let pointer = base.map_or(row, |base| {
            let index = self.term(base);
            let bytes = if scale == 0 { index } else { self.builder.ins().ishl_imm(index, scale) };
            self.builder.ins().iadd(row, bytes)
        });
        (pointer, (offset << scale) as i32)
    }

    fn inherited<T>(&self, find: impl Fn(&Scope) -> Option<T>) -> Option<T> {
        self.fragment.dominators(self.current).find_map(|block| find(&self.scopes[block.0]))
    }

    fn slot(&mut self, slot: usize) -> ir::Value {
        self.builder.ins().load(I64, MemFlags::trusted(), self.context, displacement(slot))
    }

    fn number(&mut self, number: u64) -> ir::Value {
        self.builder.ins().iconst(I64, number as i64)
    }

    fn value(&mut self, value: Value) -> ir::Value {
        match value {
            Value::Number(number) => self.number(number),
            Value::Term(term) => self.term(term),
        }
    }

    fn term(&mut self, term: Term) -> ir::Value {
        if let Some(value) = self.inherited(|scope| scope.values.get(&term).copied()) {
            return value;
        }
        let value = match self.fragment.terms[term] {
            Node::Slot(slot) => self.slot(slot.into()),
            Node::Defined(_) => unreachable!("a definition dominates its uses"),
            Node::Offset(base, offset) => {
                let base = self.term(base);
                self.builder.ins().iadd_imm(base, offset as i64)
            }
            Node::Bits(ones, ref parts) => self.bits(ones, parts),
            Node::Apply(primitive, left, right) => self.apply(primitive, left, right),
            Node::Choose(condition, then, otherwise) => {
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                let (condition, zero_if_false) = self.equals(condition, 0);
                let (nonzero, zero) = if zero_if_false { (otherwise, then) } else { (then, otherwise) };
                self.builder.ins().select(condition, nonzero, zero)
            }
        };
        self.scopes[self.current.0].values.insert(term, value);
        value
    }

    fn bits(&mut self, ones: u64, parts: &[Part]) -> ir::Value {
        let mut pieces = Vec::new();
        for alike in parts.chunk_by(|one, other| (one.shift, one.mask) == (other.shift, other.mask)) {
            let (Part { shift, mask, .. }, sources) =
                (alike[0], alike.iter().map(|part| self.term(part.source)).collect());
            let mut piece = self.union(sources);
            // A small mask fits in an instruction, so it is applied while the field is at the right.
            let (early, masks) = (moved(mask, -shift), mask != moved(u64::MAX, shift));
            if masks && shift > 0 {
                piece = self.builder.ins().band_imm(piece, early as i64);
            }
            piece = match i64::from(shift) {
                0 => piece,
                shift @ 1.. => self.builder.ins().ishl_imm(piece, shift),
                shift => self.builder.ins().ushr_imm(piece, -shift),
            };
            pieces.push(if masks && shift <= 0 { self.builder.ins().band_imm(piece, mask as i64) } else { piece });
        }
        pieces.extend((ones != 0).then(|| self.number(ones)));
        self.union(pieces)
    }

    fn union(&mut self, values: Vec<ir::Value>) -> ir::Value {
        values.into_iter().reduce(|left, right| self.builder.ins().bor(left, right)).expect("a term has a part")
    }

    fn apply(&mut self, primitive: Primitive, left: Value, right: Value) -> ir::Value {
        if matches!(primitive, Primitive::Equal | Primitive::Less | Primitive::Below) {
            let holds = self.compare(primitive, left, right);
            return self.builder.ins().uextend(I64, holds);
        }
        let (x, y) = (self.value(left), self.value(right));
        let builder = &mut *self.builder;
        match (primitive, right.number()) {
            (Primitive::Plus, _) => builder.ins().iadd(x, y),
            (Primitive::Minus, _) if left == Value::Number(0) => builder.ins().ineg(y),
            (Primitive::Minus, _) => builder.ins().isub(x, y),
            (Primitive::And, _) => builder.ins().band(x, y),
            (Primitive::Or, _) => builder.ins().bor(x, y),
            (Primitive::Xor, _) => builder.ins().bxor(x, y),
            (Primitive::ShiftLeft, _) => builder.ins().ishl(x, y),
            (Primitive::ShiftRight, _) => builder.ins().ushr(x, y),
            (Primitive::Times, Some(factor @ (3 | 5 | 9))) => {
                let most = builder.ins().ishl_imm(x, i64::from(factor.ilog2()));
                builder.ins().iadd(x, most)
            }
            (Primitive::Times, _) => builder.ins().imul(x, y),
            (Primitive::TimesHigh, _) => builder.ins().umulhi(x, y),
            (Primitive::Quotient, Some(1..)) => builder.ins().udiv(x, y),
            (Primitive::Quotient, _) => {
                let one = builder.ins().iconst(I64, 1);
                let divisor = builder.ins().umax(y, one);
                builder.ins().udiv(x, divisor)
            }
            (Primitive::LeadingZeros, _) => builder.ins().clz(x),
            (Primitive::Ones, _) => builder.ins().popcnt(x),
            (Primitive::Equal | Primitive::Less | Primitive::Below, _) => unreachable!("comparisons are made above"),
        }
    }

    /// The block that leaves for a snapshot.
    fn exit(&mut self, snapshot: SnapshotId, cause: Cause) -> ir::Block {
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
        let mut cook =
            |value: Value| value.term().map_or(value, |term| Value::Term(self.recovery_term(term, &mut building)));
        let writes = changed.map(|(slot, &value)| (slot, cook(value))).collect();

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

    fn stubs(&mut self) -> Result<(), TooLarge> {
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

/// A value, and whether the test holds when that is non-zero.
type Test = (ir::Value, bool);

/// An exit's list of terms, while it is being made.
#[derive(Default)]
struct RecoveryBuilder {
    recovery: Vec<Node>,
    known: FxHashMap<Term, Term>,
    saved: Vec<ir::Value>,
}
