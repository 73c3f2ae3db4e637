//! The data path over symbols: one way through the microcode, and what running a microword adds to a fragment.
//!
//! When the microcode asks a question that the facts do not settle, the profile says which answers to expect. One
//! answer becomes a guard. Several become a switch, and each of the others is a new path, which runs the microword
//! again.

use b6700_host::engine::{Core, Domain, Primitive, ReturnStack};
use b6700_host::log::Log;
use b6700_microcode::microword::{Alarm, Register};
use b6700_microcode::word::{Tag, Word};
use rustc_hash::FxHashMap;

use crate::algebra::Algebra;
use crate::facts::{Facts, Known};
use crate::fragment::{
    Address, BlockId, Cause, Check, Ending, Fragment, OPERATOR, Registers, Resumption, Snapshot, SnapshotId, Step, slot,
};
use crate::profile::{Cursor, Profile, SiteId};
use crate::term::{Node, Term, Value};

/// How many words of memory a path remembers.
const MAX_KNOWN_WORDS: usize = 48;
/// A word of code that has changed this often is read each time, and no longer folded.
const MAX_CHANGES: u32 = 3;
/// A path that is less likely than this is kept out of the way.
pub const RARE: f32 = 0.02;

/// A word of memory whose value the path has seen.
#[derive(Clone)]
pub struct KnownWord {
    address: Address,
    value: Value,
    /// The stores since then that might have been to the same word.
    possible_aliases: Vec<Address>,
}

impl KnownWord {
    fn add_alias(&mut self, store: Address) {
        if !self.possible_aliases.contains(&store) {
            self.possible_aliases.push(store);
        }
    }
}

/// Where a guard stands in the fragment.
pub type Place = (BlockId, usize);

/// The machine's state along one path, and all that has been found out on the way.
#[derive(Clone)]
pub struct Path {
    pub registers: Registers,
    pub at: Resumption,
    pub block: BlockId,
    pub facts: Facts,
    pub known_words: Vec<KnownWord>,
    /// The guards that a later check can be folded into.
    pub guards: Vec<Place>,
    /// The state to which a failed guard goes back, and whether any guard uses it yet.
    pub snapshot: SnapshotId,
    pub snapshot_used: bool,
    /// The most cycles that it can have taken.
    pub cycles: u64,
    /// How likely it is.
    pub weight: f32,
    /// The sites that it has passed.
    pub sites_passed: Vec<SiteId>,
    /// The answers that its next microword has been given already.
    pub answered: Vec<u64>,
}

impl Path {
    /// Keeps only what holds on the other path too, apart from the registers.
    pub fn join(&mut self, other: &Path) {
        self.facts.join(&other.facts);
        self.known_words.retain_mut(|word| {
            let same = other.known_words.iter().find(|also| (also.address, also.value) == (word.address, word.value));
            same.map(|also| also.possible_aliases.iter().for_each(|&store| word.add_alias(store))).is_some()
        });
        self.guards.retain(|place| other.guards.contains(place));
        self.cycles = self.cycles.max(other.cycles);
        self.weight += other.weight;
    }
}

/// What all the paths of a fragment share.
pub struct FragmentBuilder<'a> {
    pub core: &'a Core,
    pub profile: &'a mut Profile,
    /// The machine's log, if it keeps one.
    pub log: Option<&'a mut Log>,
    /// How often each word that was once folded has changed.
    pub changes: &'a FxHashMap<u32, u32>,
    pub fragment: Fragment,
    /// Whether an interrupt is pending, which is so throughout a fragment or not at all.
    pub pending: bool,
    /// Check each thing where it is needed, and guess at nothing that the profile has not seen.
    pub cautious: bool,
    /// Paths that have branched off, and not yet been followed.
    pub forks: Vec<Path>,
    /// How many terms [`FragmentBuilder::define`] has made.
    pub defined: u32,
}

impl FragmentBuilder<'_> {
    /// A new term, which a load or a block's parameter will define.
    pub fn define(&mut self) -> Term {
        self.defined += 1;
        self.fragment.terms.intern(Node::Defined(self.defined))
    }

    /// Whether a site begins an operator.
    pub fn dispatches(&self, id: SiteId) -> bool {
        self.core.microstore.decoded(self.profile[id].site.microaddress).dispatches()
    }

    pub fn slot(&mut self, slot: usize) -> Value {
        Value::Term(self.fragment.terms.intern(Node::Slot(slot as u16)))
    }

    pub fn snapshot(&mut self, mut registers: Registers, resumption: Resumption) -> SnapshotId {
        // Stepping will always get through this dispatch before it stops, and that sets both.
        if self.core.microstore.decoded(resumption.microaddress).dispatches() {
            for dead in [Register::Start as usize, slot::BEGAN] {
                registers[dead] = self.slot(dead);
            }
        }
        self.fragment.snapshots.push(Snapshot { registers, resumption });
        SnapshotId(self.fragment.snapshots.len() - 1)
    }
}

/// One microword on its way along one path.
pub struct Symbols<'a, 'b> {
    pub shared: &'a mut FragmentBuilder<'b>,
    pub path: &'a mut Path,
    /// The registers and the sequencer as they will be. The path's own change only when the microword is over.
    registers: Registers,
    at: Resumption,
    /// The answers to the questions that the microword has asked so far.
    answers: Vec<u64>,
    /// Held back until the microword's last guard, since an exit must find memory as its snapshot left it.
    store: Option<(Address, Value)>,
    /// The microword has made a test that the profile has never seen, so the rest of it is thrown away.
    pub lost: bool,
    /// What the microword has fetched, if it has begun an operator.
    pub syllable: Option<u16>,
}

impl<'a, 'b> Symbols<'a, 'b> {
    pub fn new(shared: &'a mut FragmentBuilder<'b>, path: &'a mut Path, cycles: u64) -> Symbols<'a, 'b> {
        let (registers, at) = (path.registers, path.at);
        let mut symbols =
            Symbols { shared, path, registers, at, answers: Vec::new(), store: None, lost: false, syllable: None };
        symbols.count(cycles.wrapping_neg());
        symbols
    }

    /// Register P, if it is a constant.
    pub fn place(&self) -> Option<u64> {
        self.registers[Register::P as usize].number()
    }

    /// Ends the microword, and says whether it wrote to memory.
    pub fn commit(mut self, next: u16) -> bool {
        (self.path.registers, self.path.at) = (self.registers, Resumption { microaddress: next, ..self.at });
        self.path.answered.clear();
        let Some((address, value)) = self.store else { return false };
        let written = self.range(address);
        for index in 0..self.path.known_words.len() {
            let other = self.path.known_words[index].address;
            if other.0 != address.0 && !self.range(other).and(written).is_empty() {
                self.path.known_words[index].add_alias(address);
            }
        }
        self.remember(address, value);
        self.step(Step::Store(address, value));
        true
    }

    pub(crate) fn algebra(&mut self) -> Algebra<'_> {
        Algebra { terms: &mut self.shared.fragment.terms, facts: &mut self.path.facts }
    }

    pub(crate) fn of(&self, value: Value) -> Known {
        self.path.facts.of(&self.shared.fragment.terms, value)
    }

    pub(crate) fn range(&self, (base, offset): Address) -> Known {
        base.map_or(Known::exactly(offset), |base| self.of(Value::Term(base)).plus(offset))
    }

    pub(crate) fn learn(&mut self, term: Term, known: Known) {
        self.path.facts.learn(&self.shared.fragment.terms, Value::Term(term), known);
    }

    /// Adds to the counter of operators and cycles.
    fn count(&mut self, amount: u64) {
        self.registers[slot::COUNTER] =
            self.compute(Primitive::Plus, self.registers[slot::COUNTER], Value::Number(amount));
    }

    pub(crate) fn step(&mut self, step: Step) -> Place {
        let steps = &mut self.shared.fragment.blocks[self.path.block.0].steps;
        steps.push(step);
        (self.path.block, steps.len() - 1)
    }

    /// Makes sure that an address lies in memory.
    fn locate(&mut self, address: Value) -> Result<Address, Alarm> {
        let (address, size) = (self.algebra().settled(address), self.shared.core.memory.size() as i64);
        let (base, offset) = match self.shared.fragment.terms.split(address) {
            (Some(_), offset) if (offset as i64).unsigned_abs() > size as u64 => (address.term(), 0),
            split => split,
        };
        if !self.lost && self.require_inside((base, offset)) { Ok((base, offset)) } else { Err(Alarm::InvalidAddress) }
    }

    fn remember(&mut self, address: Address, value: Value) {
        self.path.known_words.retain(|word| word.address != address);
        if self.path.known_words.len() == MAX_KNOWN_WORDS {
            self.path.known_words.remove(0);
        }
        self.path.known_words.push(KnownWord { address, value, possible_aliases: Vec::new() });
    }

    /// Makes sure that no store has touched a word, where that needs only the registers: the stack against a frame,
    /// say.
    fn rule_out_aliases(&mut self, word: &KnownWord) -> bool {
        let is_free = |address: &Address| address.0.is_none_or(|base| self.shared.fragment.terms.is_free(base));
        let can = !self.shared.cautious && is_free(&word.address) && word.possible_aliases.iter().all(is_free);
        word.possible_aliases.iter().all(|&store| can && self.require_apart(word.address, store))
    }

    /// A word as a constant, on which the fragment then relies; unless it has proved changeable.
    fn fold(&mut self, address: u64) -> Option<Value> {
        let (word, address) = (self.shared.core.memory.read(address).ok()?, address as u32);
        self.shared.changes.get(&address).is_none_or(|&count| count < MAX_CHANGES).then(|| {
            self.shared.fragment.dependencies.words.insert(address);
            Value::Number(word)
        })
    }

    /// The answers worth compiling for, likeliest first, each with its share.
    fn likely(&self, term: Term) -> Vec<(u64, f32)> {
        let (known, profile) = (self.of(Value::Term(term)), &*self.shared.profile);
        let mut answers: Vec<_> = self.at.cursor.into_iter().flat_map(|cursor| profile.answers(cursor)).collect();
        answers.retain(|&(answer, _)| !known.and(Known::exactly(answer)).is_empty());
        answers.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let total: f32 = answers.iter().map(|&(_, count)| count as f32).sum();
        let best = answers.first().map_or(0, |&(_, count)| count);
        // An answer that was seen only once or twice most likely belongs to the program's start-up.
        answers.retain(|&(_, count)| count > 2 || count >= best / 16);
        answers.into_iter().map(|(answer, count)| (answer, count as f32 / total)).collect()
    }

    /// Chooses this path's answer to an open question, and starts a path for each of the others.
    fn decide(&mut self, term: Term) -> Option<u64> {
        let likely = self.likely(term);
        let &(answer, share) = likely.first()?;
        if likely.len() == 1 {
            self.expect(term, answer);
            return Some(answer);
        }

        let (from, weight, fragment) = (self.path.block, self.path.weight, &mut self.shared.fragment);
        let mut cases = Vec::new();
        for &(other, share) in &likely {
            let block = fragment.block(Some(from), share < RARE);
            cases.push((other, block));
            if other != answer {
                let answered = self.answers.iter().copied().chain([other]).collect();
                self.shared.forks.push(Path { block, weight: weight * share, answered, ..self.path.clone() });
            }
        }
        (self.path.block, self.path.weight) = (cases[0].1, weight * share);
        let (least, most) = self.path.facts.of(&fragment.terms, Value::Term(term)).ends();
        let otherwise = if most - least + 1 == cases.len() as i128 {
            cases.pop()?.1
        } else {
            let unseen = fragment.block(Some(from), true);
            fragment.end(unseen, Ending::Exit(self.path.snapshot, Cause::Guard));
            unseen
        };
        fragment.end(from, Ending::Switch(term, cases, otherwise));
        Some(answer)
    }

    fn follow(&mut self, answer: u64) -> Option<Cursor> {
        self.shared.profile.follow(self.at.cursor?, answer)
    }
}

/// Whether a word at a fixed address describes code, and so is as unlikely to change as code is.
fn is_structure(word: u64) -> bool {
    matches!(Word::from_bits(word).tag(), Tag::Control | Tag::Program)
}

impl Domain for Symbols<'_, '_> {
    type Value = Value;

    fn constant(&mut self, number: u64) -> Value {
        Value::Number(number)
    }

    #[inline]
    fn compute(&mut self, primitive: Primitive, left: Value, right: Value) -> Value {
        self.algebra().compute(primitive, left, right)
    }

    fn choose(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.algebra().choose(condition, then, otherwise)
    }

    fn holds(&mut self, condition: Value) -> bool {
        self.known(condition) != 0
    }

    fn known(&mut self, value: Value) -> u64 {
        let answer = match (self.path.answered.get(self.answers.len()).copied(), self.algebra().settled(value)) {
            _ if self.lost => None,
            (Some(answer), _) | (_, Value::Number(answer)) => Some(answer),
            (None, Value::Term(term)) => self.decide(term),
        };
        let Some(answer) = answer else {
            self.lost = true;
            return 0;
        };
        self.path.facts.learn(&self.shared.fragment.terms, value, Known::exactly(answer));
        self.answers.push(answer);
        self.at.cursor = self.follow(answer);
        answer
    }

    fn steady(&mut self, condition: Value) -> Value {
        let passed = self.at.cursor.and_then(|cursor| self.shared.profile.follow_steady(cursor));
        self.at.cursor = passed.map(|(cursor, _)| cursor);
        match (self.algebra().settled(condition), passed) {
            (Value::Term(term), Some((_, Some(always)))) if !self.lost => {
                self.expect(term, always.into());
                self.learn(term, Known::exactly(always.into()));
                Value::Number(always.into())
            }
            (settled, _) => settled,
        }
    }

    fn register(&mut self, index: u8) -> Value {
        self.registers[usize::from(index)]
    }

    fn set_register(&mut self, index: u8, value: Value) {
        self.registers[usize::from(index)] = value;
    }

    fn returns(&mut self) -> &mut ReturnStack {
        &mut self.at.returns
    }

    fn load(&mut self, address: Value) -> Result<Value, Alarm> {
        let address = self.locate(address)?;
        if let (None, fixed) = address
            && is_structure(self.shared.core.memory.read(fixed)?)
            && let Some(word) = self.fold(fixed)
        {
            return Ok(word);
        }
        let seen = self.path.known_words.iter().find(|word| word.address == address).cloned();
        if let Some(word) = seen.as_ref().filter(|word| self.rule_out_aliases(word)) {
            self.remember(address, word.value);
            return Ok(word.value);
        }
        let term = self.shared.define();
        self.step(Step::Load(term, address));
        self.learn(term, Known::bits(!Word::STORED.mask(), 0));

        // Only operands are overwritten through another name. Checking that any other word is still there is cheaper
        // than finding out about it afresh.
        let mut value = Value::Term(term);
        if let Some(word) = seen.filter(|word| Word::TAG.of(self.of(word.value).ones) != 0 && !self.shared.cautious)
            && let Value::Term(same) = self.compute(Primitive::Equal, value, word.value)
        {
            self.guard(Check::Equals(same, 1));
            value = word.value;
        }
        self.remember(address, value);
        Ok(value)
    }

    fn load_code(&mut self, address: Value) -> Result<Value, Alarm> {
        address.number().and_then(|address| self.fold(address)).map_or_else(|| self.load(address), Ok)
    }

    fn store(&mut self, address: Value, value: Value) -> Result<(), Alarm> {
        let address = self.locate(address)?;
        self.require_unmarked(address);
        self.store = Some((address, self.compute(Primitive::And, value, Value::Number(Word::STORED.mask()))));
        Ok(())
    }

    fn store_microword(&mut self, _: Value, _: Value) -> Result<(), Alarm> {
        unreachable!("only plain microwords are specialised")
    }

    fn input(&mut self, _: Value) -> Value {
        unreachable!("only plain microwords are specialised")
    }

    fn output(&mut self, _: Value, _: Value) {
        unreachable!("only plain microwords are specialised")
    }

    fn pending(&mut self) -> Value {
        Value::Number(self.shared.pending.into())
    }

    fn dispatched(&mut self, syllable: Option<u16>) {
        self.syllable = syllable;
        self.count(if syllable.is_some() { OPERATOR } else { 0 });
        self.registers[slot::BEGAN] = self.registers[slot::COUNTER];
    }
}
