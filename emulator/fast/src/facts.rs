//! What is known of terms on one path: some of their bits, and their range.
//!
//! A test that has been passed is a fact from then on, so a second test of the same tag is compiled to nothing.

use b6700_host::engine::Primitive;
use rustc_hash::FxHashMap;

use crate::term::{Node, Term, Terms, Value, moved};

/// How far to look into a term for what is known of it.
const DEPTH: u32 = 4;

/// A set of numbers: those with these bits that lie in this signed range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    pub zeros: u64,
    pub ones: u64,
    pub least: i64,
    pub most: i64,
}

impl Known {
    pub const ANY: Known = Known { zeros: 0, ones: 0, least: i64::MIN, most: i64::MAX };

    pub fn exactly(number: u64) -> Known {
        Known { zeros: !number, ones: number, least: number as i64, most: number as i64 }
    }

    pub fn bits(zeros: u64, ones: u64) -> Known {
        Known { zeros, ones, ..Known::ANY }.tightened()
    }

    /// The numbers from `least` to `most`, or all of them if that range wraps round.
    pub fn between(least: impl Into<i128>, most: impl Into<i128>) -> Known {
        match (i64::try_from(least.into()), i64::try_from(most.into())) {
            (Ok(least), Ok(most)) => Known { least, most, ..Known::ANY }.tightened(),
            _ => Known::ANY,
        }
    }

    /// Narrows the range by the known bits, and the bits by the range.
    fn tightened(mut self) -> Known {
        let sign = 1 << 63;
        self.least = self.least.max((self.ones | sign & !self.zeros) as i64);
        self.most = self.most.min((!self.zeros & (!sign | self.ones)) as i64);
        let shared = !u64::MAX.checked_shr((self.least ^ self.most).leading_zeros()).unwrap_or(0);
        self.zeros |= shared & !self.least as u64;
        self.ones |= shared & self.least as u64;
        self
    }

    pub fn number(self) -> Option<u64> {
        (self.least == self.most).then_some(self.least as u64)
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most || self.zeros & self.ones != 0
    }

    /// Whether all of these numbers are plainly among the others.
    pub fn implies(self, other: Known) -> bool {
        self.least >= other.least && self.most <= other.most && other.zeros & !self.zeros | other.ones & !self.ones == 0
    }

    /// The bits that are known.
    pub fn mask(self) -> u64 {
        self.zeros | self.ones
    }

    /// What the bits say by themselves.
    pub fn just_bits(self) -> Known {
        Known::bits(self.zeros, self.ones)
    }

    /// What the range says by itself.
    pub fn just_range(self) -> Known {
        Known::between(self.least, self.most)
    }

    /// The ends of the range, with room to do arithmetic on them.
    pub fn ends(self) -> (i128, i128) {
        (self.least.into(), self.most.into())
    }

    /// The numbers in both.
    pub fn and(self, other: Known) -> Known {
        let (least, most) = (self.least.max(other.least), self.most.min(other.most));
        Known { zeros: self.zeros | other.zeros, ones: self.ones | other.ones, least, most }.tightened()
    }

    /// The numbers in either.
    pub fn or(self, other: Known) -> Known {
        let (least, most) = (self.least.min(other.least), self.most.max(other.most));
        Known { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, least, most }
    }

    pub fn plus(self, offset: u64) -> Known {
        let ((least, most), offset) = (self.ends(), i128::from(offset as i64));
        Known::between(least + offset, most + offset)
    }

    /// What is known of a primitive's result.
    pub fn apply(primitive: Primitive, left: Known, right: Known) -> Known {
        let ((a, b), (c, d)) = (left.ends(), right.ends());
        let natural = a >= 0 && c >= 0;
        let verdict = |always: bool, never: bool| Known::between(i64::from(always), i64::from(always || !never));
        match primitive {
            Primitive::Plus => Known::between(a + c, b + d),
            Primitive::Minus => Known::between(a - d, b - c),
            Primitive::Times => {
                let corners = [a * c, a * d, b * c, b * d];
                Known::between(corners.into_iter().fold(a * c, i128::min), corners.into_iter().fold(a * c, i128::max))
            }
            Primitive::TimesHigh if natural => Known::between((a * c) >> 64, (b * d) >> 64),
            Primitive::Quotient if natural => Known::between(a / d.max(1), b / c.max(1)),
            Primitive::And => Known::bits(left.zeros | right.zeros, left.ones & right.ones),
            Primitive::Or => Known::bits(left.zeros & right.zeros, left.ones | right.ones),
            Primitive::Xor => Known::bits(
                left.zeros & right.zeros | left.ones & right.ones,
                left.zeros & right.ones | left.ones & right.zeros,
            ),
            Primitive::ShiftLeft if natural && c.max(d) < 64 && d >= 0 => Known::between(a << c, b << d),
            Primitive::ShiftRight if natural && c.max(d) < 64 && d >= 0 => Known::between(a >> d, b >> c),
            Primitive::ShiftRight if a >= 0 => Known::between(0, b),
            Primitive::LeadingZeros if a >= 0 => Known::between(left.most.leading_zeros(), left.least.leading_zeros()),
            Primitive::LeadingZeros => Known::between(0, left.ones.leading_zeros()),
            Primitive::Ones => Known::between(0, 64),
            Primitive::Equal => verdict(a == b && (a, b) == (c, d), left.and(right).is_empty()),
            Primitive::Less => verdict(b < c, a >= d),
            Primitive::Below if natural => verdict(b < c, a >= d),
            Primitive::Below => verdict(a >= 0 && d < 0, b < 0 && c >= 0),
            _ => Known::ANY,
        }
    }
}

#[derive(Clone, Default)]
pub struct Facts(FxHashMap<Term, Known>);

impl Facts {
    pub fn of(&self, terms: &Terms, value: Value) -> Known {
        match value {
            Value::Number(number) => Known::exactly(number),
            Value::Term(term) => self.look(terms, term, DEPTH),
        }
    }

    fn look(&self, terms: &Terms, term: Term, depth: u32) -> Known {
        let inner = |term| if depth == 0 { Known::ANY } else { self.look(terms, term, depth - 1) };
        let derived = match terms[term] {
            Node::Offset(base, offset) => inner(base).plus(offset),
            Node::Bits(ones, ref parts) => {
                let (mut possible, mut ones, mut range) = (ones, ones, Known::ANY);
                let alone = ones == 0 && parts.len() == 1;
                for part in parts {
                    let source = inner(part.source);
                    let unmasked = moved(!source.zeros, part.shift);
                    possible |= unmasked & part.mask;
                    ones |= moved(source.ones, part.shift) & part.mask;
                    if alone && unmasked & !part.mask == 0 {
                        let direction = if part.shift < 0 { Primitive::ShiftRight } else { Primitive::ShiftLeft };
                        range = Known::apply(direction, source, Known::exactly(part.shift.unsigned_abs().into()));
                    }
                }
                Known::bits(!possible, ones).and(range)
            }
            _ => return self.0.get(&term).copied().unwrap_or(Known::ANY),
        };
        self.0.get(&term).map_or(derived, |&known| known.and(derived))
    }

    /// Records what is known of a term, and nothing about its inputs.
    pub fn note(&mut self, term: Term, known: Known) {
        if known != Known::ANY {
            self.0.entry(term).and_modify(|old| *old = old.and(known)).or_insert(known);
        }
    }

    /// Records what has been found out about a value, and what follows for its inputs.
    pub fn learn(&mut self, terms: &Terms, value: Value, known: Known) {
        let Value::Term(term) = value else { return };
        let old = self.of(terms, value);
        let new = old.and(known);
        if new == old {
            return;
        }
        self.note(term, new);
        match terms[term] {
            Node::Offset(base, offset) => self.learn(terms, Value::Term(base), new.plus(offset.wrapping_neg())),
            Node::Bits(ones, ref parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let others = parts.iter().enumerate().filter(|&(other, _)| other != index);
                    let others = others.fold(ones, |bits, (_, other)| bits | other.mask);
                    let back = |bits: u64| moved(bits & part.mask, -part.shift);
                    self.learn(terms, Value::Term(part.source), Known::bits(back(new.zeros), back(new.ones & !others)));
                }
            }
            Node::Apply(primitive, left, right) => {
                if let Some(answer) = new.number() {
                    self.learn_comparison(terms, primitive, left, right, answer == 1);
                }
            }
            _ => {}
        }
    }

    fn learn_comparison(&mut self, terms: &Terms, primitive: Primitive, left: Value, right: Value, holds: bool) {
        let (of_left, of_right) = (self.of(terms, left), self.of(terms, right));
        let ((a, b), (c, d)) = (of_left.ends(), of_right.ends());
        let (for_left, for_right) = match (primitive, holds) {
            (Primitive::Equal, true) => (of_right, of_left),
            (Primitive::Equal, false) if c == d => {
                (Known::between(a + i128::from(a == c), b - i128::from(b == c)), Known::ANY)
            }
            (Primitive::Less, true) => (Known::between(a, d - 1), Known::between(a + 1, d)),
            (Primitive::Less, false) => (Known::between(c, b), Known::between(c, b)),
            (Primitive::Below, true) if c >= 0 => (Known::between(0, d - 1), Known::ANY),
            _ => return,
        };
        self.learn(terms, left, for_left);
        self.learn(terms, right, for_right);
    }

    /// Keeps only what is known on the other path too.
    pub fn join(&mut self, other: &Facts) {
        self.0.retain(|term, known| other.0.get(term).map(|&also| *known = known.or(also)).is_some());
    }
}
