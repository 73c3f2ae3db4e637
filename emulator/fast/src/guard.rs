//! Guards, and making few of them.
//!
//! Native code is mostly checks, so its speed is the number of its branches. A guard leaves for a snapshot, which means
//! that it may check more than its own microword asked, and sooner. So each new demand on a term is folded into the
//! guard that the term already has. If that guard is in an earlier block, it may now fail on a path that would never
//! have made the demand. That is slow but never wrong, and a cautious fragment does not do it.

use b6700_host::engine::Primitive;
use b6700_microcode::microword::Register;

use crate::facts::Known;
use crate::fragment::{Address, Check, Step};
use crate::path::Symbols;
use crate::term::{Node, Term, Value, moved};

/// Which earlier guards a demand may be folded into.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Those of the same block, for a demand that depends on the way taken.
    Block,
    /// Any, for a demand that a sound program always meets.
    Fragment,
}

impl Symbols<'_, '_> {
    pub(crate) fn guard(&mut self, check: Check) {
        let place = self.step(Step::Guard(check, self.path.snapshot));
        self.path.snapshot_used = true;
        self.path.guards.extend((!matches!(check, Check::Equals(..))).then_some(place));
    }

    /// Makes a check by tightening an earlier guard, if `absorb` can, or else with a guard of its own.
    fn require(&mut self, check: Check, reach: Reach, mut absorb: impl FnMut(&mut Check) -> bool) {
        let (blocks, anywhere) = (&mut self.shared.fragment.blocks, reach == Reach::Fragment && !self.shared.cautious);
        let mut earlier = self.path.guards.iter().rev().filter(|&&(block, _)| anywhere || block == self.path.block);
        let absorbed = earlier.any(|&(block, index)| match &mut blocks[block.0].steps[index] {
            Step::Guard(check, _) => absorb(check),
            _ => false,
        });
        if !absorbed {
            self.guard(check);
        }
    }

    /// Makes sure that a term is one of `wanted`, and says whether it can be.
    fn fit(&mut self, term: Term, wanted: Known, reach: Reach) -> bool {
        let before = self.of(Value::Term(term));
        let after = before.and(wanted);
        if after != before && !after.is_empty() {
            self.require(Check::Fits { term, before, wanted }, reach, |check| match check {
                Check::Fits { term: same, before, wanted: all }
                    if *same == term && !before.and(*all).and(wanted).is_empty() =>
                {
                    *all = all.and(wanted);
                    true
                }
                _ => false,
            });
            self.learn(term, wanted);
        }
        !after.is_empty()
    }

    /// Makes sure that a term is one of `wanted`, by a demand on what it is made from if one says the same.
    fn demand(&mut self, term: Term, wanted: Known) {
        let before = self.of(Value::Term(term));
        let after = before.and(wanted);
        match self.shared.fragment.terms[term].clone() {
            _ if after == before => return,
            Node::Offset(base, offset)
                if before.and(after.just_range()).implies(after) && after.plus(offset.wrapping_neg()) != Known::ANY =>
            {
                self.demand(base, after.plus(offset.wrapping_neg()));
            }
            // Bits that must be zero are so in every part. A one must be traced to a single part.
            Node::Bits(_, parts)
                if before.and(after.just_bits()).implies(after) && (parts.len() == 1 || after.ones == before.ones) =>
            {
                for part in parts {
                    let back = |bits: u64| moved(bits & part.mask & !before.mask(), -part.shift);
                    self.demand(part.source, Known::bits(back(after.zeros), back(after.ones)));
                }
            }
            _ => {}
        }
        if !self.fit(term, wanted, Reach::Block) {
            // The path can never be taken, and what is known on it no longer says anything.
            self.guard(Check::Fits { term, before: Known::ANY, wanted });
        }
    }

    /// Guards the answer to a question.
    pub(crate) fn expect(&mut self, term: Term, answer: u64) {
        let (terms, holds) = (&self.shared.fragment.terms, answer == 1);
        let (min, max) = (i128::from(i64::MIN), i128::from(i64::MAX));
        let signed = |number: u64| i128::from(number as i64);
        match terms[term] {
            Node::Apply(Primitive::Equal, Value::Term(left), Value::Number(number)) => {
                let ((least, most), signed) = (self.of(Value::Term(left)).ends(), signed(number));
                match holds {
                    true => self.demand(left, Known::exactly(number)),
                    false if matches!(terms[left], Node::Bits(..)) && most - least > 1 => {
                        self.guard(Check::Equals(term, answer))
                    }
                    false if signed == least => self.demand(left, Known::between(least + 1, max)),
                    false if signed == most => self.demand(left, Known::between(min, most - 1)),
                    false => self.guard(Check::Equals(term, answer)),
                }
            }
            Node::Apply(Primitive::Less, Value::Term(left), Value::Number(limit)) => {
                let limit = signed(limit);
                self.demand(left, if holds { Known::between(min, limit - 1) } else { Known::between(limit, max) });
            }
            Node::Apply(Primitive::Less, Value::Number(limit), Value::Term(right)) => {
                let limit = signed(limit);
                self.demand(right, if holds { Known::between(limit + 1, max) } else { Known::between(min, limit) });
            }
            Node::Apply(Primitive::Less, value, Value::Term(limit))
                if holds && terms[limit] == Node::Slot(Register::Losr as u16) =>
            {
                if !self.require_under(value, limit) {
                    self.guard(Check::Equals(term, answer));
                }
            }
            Node::Apply(Primitive::Equal | Primitive::Less | Primitive::Below, ..) => {
                self.guard(Check::Equals(term, answer))
            }
            _ => self.demand(term, Known::exactly(answer)),
        }
    }

    /// Every dispatch asks whether S is under LOSR, and one guard can answer them all if no sum overflows.
    fn require_under(&mut self, value: Value, limit: Term) -> bool {
        let (Some(base), offset) = self.shared.fragment.terms.split(value) else { return false };
        let Ok(offset) = i32::try_from(offset as i64).map(i64::from) else { return false };
        let possible = self.fit(base, Known::between(0, i32::MAX), Reach::Fragment);
        if possible {
            self.require(Check::Under(base, offset, limit), Reach::Fragment, |check| match check {
                Check::Under(same, most, _) if *same == base => {
                    *most = offset.max(*most);
                    true
                }
                _ => false,
            });
        }
        possible
    }

    /// Makes sure that an address lies in memory, if it can.
    pub(crate) fn require_inside(&mut self, (base, offset): Address) -> bool {
        let (size, offset) = (self.shared.core.memory.size() as i64, offset as i64);
        match base {
            Some(base) if size > 0 => self.fit(base, Known::between(-offset, size - 1 - offset), Reach::Fragment),
            _ => (0..size).contains(&offset),
        }
    }

    /// Makes sure that a word in memory has no marks.
    pub(crate) fn require_unmarked(&mut self, address: Address) {
        let below = self.range(address).least.max(0) as u64;
        self.require(Check::Unmarked { first: address, words: 1, below }, Reach::Fragment, |check| {
            let Check::Unmarked { first: (base, first), words, below } = check else { return false };
            let (up, down) = (address.1.wrapping_sub(*first), first.wrapping_sub(address.1));
            if *base == address.0 && up < 8 {
                *words |= 1 << up;
            } else if *base == address.0 && down <= u64::from(words.leading_zeros()).min(*below) {
                (*first, *words, *below) = (address.1, *words << down | 1, *below - down);
            } else {
                return false;
            }
            true
        });
    }

    /// Makes sure that two addresses from different bases are different words, if it can.
    pub(crate) fn require_apart(&mut self, one: Address, other: Address) -> bool {
        let [(low, low_offset), (high, high_offset)] = if one.0 < other.0 { [one, other] } else { [other, one] };
        let [low, high] = [low, high].map(|base| base.map_or(Value::Number(0), Value::Term));
        let Value::Term(distance) = self.algebra().compute(Primitive::Minus, high, low) else { return false };
        let clash = low_offset.wrapping_sub(high_offset) as i64;
        self.require(Check::Outside(distance, clash, clash), Reach::Fragment, |check| match check {
            Check::Outside(same, least, most) if *same == distance && clash.abs_diff(*least) < 64 => {
                (*least, *most) = (clash.min(*least), clash.max(*most));
                true
            }
            _ => false,
        });
        true
    }
}
