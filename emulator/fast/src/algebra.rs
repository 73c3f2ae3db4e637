//! Building terms, as simply as the facts allow.
//!
//! A term that is built here may equal what was asked for only where those facts hold, so it stays on their path.

use b6700_host::engine::Primitive::{self, *};

use crate::facts::{Facts, Known};
use crate::term::{Node, Part, Term, Terms, Value, moved};

/// The most parts in one term. Beyond it, spreading an operation over the parts costs more than it saves.
const MAX_PARTS: usize = 6;

pub struct Algebra<'a> {
    pub terms: &'a mut Terms,
    pub facts: &'a mut Facts,
}

impl Algebra<'_> {
    pub fn known(&self, value: Value) -> Known {
        self.facts.of(self.terms, value)
    }

    /// The value as a number, if the facts leave it only one.
    pub fn settled(&self, value: Value) -> Value {
        self.known(value).number().map_or(value, Value::Number)
    }

    #[inline]
    pub fn compute(&mut self, primitive: Primitive, left: Value, right: Value) -> Value {
        match (primitive, left, right) {
            (_, Value::Number(left), Value::Number(right)) => Value::Number(primitive.apply(left, right)),
            (Plus | Minus | Or | Xor | ShiftLeft | ShiftRight, _, Value::Number(0)) => left,
            (And, _, Value::Number(u64::MAX)) | (Times | Quotient, _, Value::Number(1)) => left,
            (And | Times, _, Value::Number(0)) => right,
            (Or, Value::Number(0), _) => right,
            _ => match (self.settled(left), self.settled(right)) {
                settled if settled == (left, right) => self.simplify(primitive, left, right),
                (left, right) => self.compute(primitive, left, right),
            },
        }
    }

    fn simplify(&mut self, primitive: Primitive, left: Value, right: Value) -> Value {
        let commutes = matches!(primitive, Plus | And | Or | Xor | Times | TimesHigh | Equal);
        if commutes && left < right {
            return self.compute(primitive, right, left);
        }
        match (primitive, right) {
            (Plus | Minus, _) => self.sum(primitive, left, right),
            (And, Value::Number(mask)) => self.reshaped(left, 0, mask),
            (ShiftLeft, Value::Number(count)) => self.reshaped(left, (count % 64) as i8, u64::MAX),
            (ShiftRight, Value::Number(count)) => self.reshaped(left, -((count % 64) as i8), u64::MAX),
            (Times, Value::Number(factor)) if factor.is_power_of_two() => {
                self.reshaped(left, factor.ilog2() as i8, u64::MAX)
            }
            (Quotient, Value::Number(divisor)) if divisor.is_power_of_two() => {
                self.reshaped(left, -(divisor.ilog2() as i8), u64::MAX)
            }
            (Or, _) => {
                let ((ones, mut parts), (more_ones, more)) = (self.parts(left), self.parts(right));
                parts.extend(more);
                let (ones, parts) = self.simplified(ones | more_ones, parts);
                if parts.len() <= MAX_PARTS { self.bits(ones, parts) } else { self.apply(Or, left, right) }
            }
            (Equal, _) if left == right => Value::Number(1),
            (Less | Below | Xor, _) if left == right => Value::Number(0),
            (Equal, Value::Number(number)) => self.equal(left, number),
            _ => self.apply(primitive, left, right),
        }
    }

    fn apply(&mut self, primitive: Primitive, left: Value, right: Value) -> Value {
        let known = Known::apply(primitive, self.known(left), self.known(right));
        self.noted(Node::Apply(primitive, left, right), known)
    }

    fn noted(&mut self, node: Node, known: Known) -> Value {
        if let Some(number) = known.number() {
            return Value::Number(number);
        }
        let term = self.terms.intern(node);
        self.facts.note(term, known);
        self.settled(Value::Term(term))
    }

    pub fn choose(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        match self.settled(condition) {
            Value::Number(0) => otherwise,
            Value::Term(condition) if then != otherwise => {
                let known = self.known(then).or(self.known(otherwise));
                self.noted(Node::Choose(condition, then, otherwise), known)
            }
            _ => then,
        }
    }

    /// Adds or subtracts the bases and the offsets apart.
    fn sum(&mut self, primitive: Primitive, left: Value, right: Value) -> Value {
        let ((base, offset), (other, more)) = (self.terms.split(left), self.terms.split(right));
        let or_zero = |base: Option<Term>| base.map_or(Value::Number(0), Value::Term);
        let bases = match other {
            None => or_zero(base),
            Some(_) if primitive == Minus && base == other => Value::Number(0),
            Some(other) => match (self.negated(other), base) {
                (Some(inner), None) if primitive == Minus => inner,
                (Some(inner), Some(base)) => {
                    self.apply(if primitive == Plus { Minus } else { Plus }, Value::Term(base), inner)
                }
                _ => self.apply(primitive, or_zero(base), Value::Term(other)),
            },
        };
        let sum = match (bases, primitive.apply(offset, more)) {
            (_, 0) => bases,
            (Value::Number(number), offset) => Value::Number(number.wrapping_add(offset)),
            (Value::Term(base), offset) => Value::Term(self.terms.intern(Node::Offset(base, offset))),
        };
        if other.is_some() {
            let known = Known::apply(primitive, self.known(left), self.known(right));
            self.facts.learn(self.terms, sum, known);
        }
        sum
    }

    /// What a term is the negative of. A number that is packed as sign and magnitude and unpacked again is negated twice.
    fn negated(&self, term: Term) -> Option<Value> {
        match self.terms[term] {
            Node::Apply(Minus, Value::Number(0), inner) => Some(inner),
            _ => None,
        }
    }

    /// Tests a field for zero where it lies, without moving it first.
    fn equal(&mut self, value: Value, number: u64) -> Value {
        let plain = self.apply(Equal, value, Value::Number(number));
        let (ones, parts) = self.parts(value);
        if plain.number().is_some() || (number, ones) != (0, 0) || parts.iter().all(|part| part.shift >= 0) {
            return plain;
        }
        let in_place = |part: Part| Part { shift: 0, mask: moved(part.mask, -part.shift), ..part };
        let (ones, parts) = self.simplified(0, parts.into_iter().map(in_place).collect());
        let unmoved = self.bits(ones, parts);
        self.apply(Equal, unmoved, Value::Number(0))
    }

    fn parts(&self, value: Value) -> (u64, Vec<Part>) {
        match value {
            Value::Number(number) => (number, Vec::new()),
            Value::Term(source) => match &self.terms[source] {
                Node::Bits(ones, parts) => (*ones, parts.clone()),
                _ => (0, vec![Part { source, shift: 0, mask: u64::MAX }]),
            },
        }
    }

    /// `value << shift & mask`.
    fn reshaped(&mut self, value: Value, shift: i8, mask: u64) -> Value {
        if shift == 0 && !self.known(value).zeros & !mask == 0 {
            return value;
        }
        let (ones, mut parts) = self.parts(value);
        for part in &mut parts {
            // Two shifts that overflow leave nothing under the mask, and the part is dropped.
            (part.shift, part.mask) = (part.shift.saturating_add(shift), moved(part.mask, shift) & mask);
        }
        let (ones, parts) = self.simplified(moved(ones, shift) & mask, parts);
        self.bits(ones, parts)
    }

    /// Joins the parts that move one source alike, and drops those whose bits are all known.
    fn simplified(&self, mut ones: u64, mut parts: Vec<Part>) -> (u64, Vec<Part>) {
        parts.sort_unstable();
        parts.dedup_by(|later, earlier| {
            let alike = (later.source, later.shift) == (earlier.source, earlier.shift);
            earlier.mask |= if alike { later.mask } else { 0 };
            alike
        });
        parts.retain(|part| {
            let known = self.known(Value::Term(part.source));
            let open = moved(!(known.zeros | known.ones), part.shift) & part.mask != 0;
            ones |= if open { 0 } else { moved(known.ones, part.shift) & part.mask };
            open
        });
        (ones, parts)
    }

    /// The term for tidied parts. A mask that removes nothing is widened, so that no instruction applies it.
    fn bits(&mut self, mut ones: u64, mut parts: Vec<Part>) -> Value {
        for part in &mut parts {
            let known = self.known(Value::Term(part.source));
            let (possible, certain) = (moved(!known.zeros, part.shift), moved(known.ones, part.shift));
            if possible & !part.mask & !(certain & ones) == 0 {
                part.mask = moved(u64::MAX, part.shift);
                ones &= !certain;
            }
        }
        match parts[..] {
            [] => Value::Number(ones),
            [Part { source, shift: 0, mask: u64::MAX }] if ones == 0 => Value::Term(source),
            _ => Value::Term(self.terms.intern(Node::Bits(ones, parts))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::evaluate;

    const PRIMITIVES: &[Primitive] = <Primitive as strum::VariantArray>::VARIANTS;

    fn number(random: &mut fastrand::Rng) -> u64 {
        match random.u8(..4) {
            0 => random.i64(-3..70) as u64,
            1 => (u64::MAX >> random.u8(..64)) << random.u8(..64),
            2 => (1_u64 << random.u8(..64)).wrapping_sub(random.u64(..2)),
            _ => random.u64(..) >> random.u8(..64),
        }
    }

    /// Builds random terms beside the numbers that they stand for, and learns true facts about them as it goes.
    #[test]
    fn simplifying_and_learning_never_change_a_value() {
        for seed in 0..6000 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let (mut terms, mut facts, mut values) = (Terms::default(), Facts::default(), Vec::new());
            let slots = [(); 3].map(|()| number(random));
            let mut pool: Vec<_> =
                (0..).zip(slots).map(|(at, n)| (Value::Term(terms.intern(Node::Slot(at))), n)).collect();
            let mut algebra = Algebra { terms: &mut terms, facts: &mut facts };
            for _ in 0..40 {
                let [left, right, third] = [4, 2, 2].map(|odds| match (random.u8(..odds), number(random)) {
                    (0, number) => (Value::Number(number), number),
                    _ => pool[random.usize(..pool.len())],
                });
                let primitive = PRIMITIVES[random.usize(..PRIMITIVES.len() + 7) % PRIMITIVES.len()];
                let (mut value, mut wanted) =
                    (algebra.compute(primitive, left.0, right.0), primitive.apply(left.1, right.1));
                if matches!(primitive, Equal | Less | Below) && random.u8(..4) == 0 {
                    (value, wanted) =
                        (algebra.choose(value, left.0, third.0), if wanted == 1 { left.1 } else { third.1 });
                } else if matches!(primitive, Equal | Less | Below) || random.u8(..30) == 0 {
                    algebra.facts.learn(algebra.terms, value, Known::exactly(wanted));
                }
                pool.extend(value.term().map(|_| (value, wanted)));

                for node in &algebra.terms.nodes()[values.len()..] {
                    values.push(node.evaluate(&slots, &values));
                }
                assert_eq!(evaluate(value, &values), wanted, "seed {seed}: {primitive:?} {left:?} {right:?}");
                for &(value, number) in &pool {
                    assert!(!algebra.known(value).and(Known::exactly(number)).is_empty(), "seed {seed}: {value:?}");
                }
            }
        }
    }
}
