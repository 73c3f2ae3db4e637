//! Operators that move or combine words without asking what they mean: stack, literal, logical and field.

use b6700_microcode::layout::*;
use b6700_microcode::word::{Tag, Word};

use super::Model;
use super::exact::within;
use crate::state::{Cause, Outcome, SEGMENTS, State, require, word};

pub fn model(name: &str) -> Option<Model> {
    Some(match name {
        "DUPL" => |state| state.rearrange(1, &[0, 0]),
        "DLET" => |state| state.rearrange(1, &[]),
        "EXCH" => |state| state.rearrange(2, &[1, 0]),
        "RSUP" => |state| state.rearrange(3, &[1, 2, 0]),
        "RSDN" => |state| state.rearrange(3, &[2, 0, 1]),
        "PUSH" | "NOOP" => |_| Ok(()),

        "ZERO" | "WHOI" => |state| state.give_value(0),
        "ONE" => |state| state.give_value(1),
        "LT8" => |state| {
            let number = state.syllable();
            require(number < 256, Cause::InvalidOperand).map(|()| state.push(Word::operand(number)))
        },
        "LT16" => |state| state.literal(1, |_, bits| Word::operand(bits)),
        "LT48" => |state| state.literal(3, |_, bits| Word::operand(bits)),
        "NAMC" => |state| state.literal(1, |_, couple| Word::new(Tag::Reference, couple)),
        "MPCW" => |state| {
            state.literal(3, |p, bits| {
                let pcw = Word::new(Tag::Program, bits).with(SEGMENT, bits + p.get(SEGMENT));
                pcw.with(CONTROL, pcw.get(CONTROL) & p.get(CONTROL))
            })
        },
        "MSTR" => |state| {
            state.literal(2, |p, bits| {
                let pool = SEGMENTS + SEGMENT.of((bits >> 16) + p.get(SEGMENT));
                let flags = [(COPY, 1), (INDEXED, 1), (READ_ONLY, 1), (SIZE, Size::Characters as u64)];
                word(Tag::Descriptor, &flags).with(INDEX, bits & 0xFFFF).with(ADDRESS, pool)
            })
        },

        "LAND" => |state| state.combine(|b, a| b & a),
        "LOR" => |state| state.combine(|b, a| b | a),
        "LEQV" => |state| state.combine(|b, a| !(b ^ a)),
        "LNOT" => |state| state.replace(|x| x.with(Word::VALUE, !x.bits())),
        "CBON" => |state| state.replace(|x| Word::operand(x.get(Word::VALUE).count_ones().into())),
        "LOG2" => |state| {
            state.replace(|x| Word::operand((0..48).filter(|bit| x.get(Word::VALUE) >> bit != 0).count() as u64))
        },
        "RTAG" => |state| state.replace(|x| Word::operand(x.tag() as u64)),
        "SAME" => |state| {
            let same = state.pop() == state.pop();
            state.give_value(same)
        },

        "BSET" => |state| state.inline(47).and_then(|bit| state.insert(ALL, bit, 1)),
        "BRST" => |state| state.inline(47).and_then(|bit| state.insert(Word::ZERO, bit, 1)),
        "DBST" => |state| state.stacked(47).and_then(|bit| state.insert(ALL, bit, 1)),
        "DBRS" => |state| state.stacked(47).and_then(|bit| state.insert(Word::ZERO, bit, 1)),
        "ISOL" => |state| {
            let (top, width) = (state.inline(47)?, state.inline(48)?);
            state.replace(|x| isolate(x, top, width))
        },
        "DISO" => |state| {
            let (width, top) = (state.stacked(48)?, state.stacked(47)?);
            state.replace(|x| isolate(x, top, width))
        },
        "INSR" => |state| {
            let (source, top, width) = (state.pop(), state.inline(47)?, state.inline(48)?);
            state.insert(source, top, width)
        },
        "DINS" => |state| {
            let (source, width, top) = (state.pop(), state.stacked(48)?, state.stacked(47)?);
            state.insert(source, top, width)
        },
        "FLTR" => |state| {
            let (to, from, width, source) = (state.inline(47)?, state.inline(47)?, state.inline(48)?, state.pop());
            state.insert(isolate(source, from, width), to, width)
        },
        "DFTR" => |state| {
            let (width, from, to, source) = (state.stacked(48)?, state.stacked(47)?, state.stacked(47)?, state.pop());
            state.insert(isolate(source, from, width), to, width)
        },
        _ => return None,
    })
}

const ALL: Word = Word::operand(u64::MAX);

/// The numbers of a field's bits, from its lowest. A field wraps round from bit 0 to bit 47.
fn places(top: u64, width: u64) -> impl Iterator<Item = u64> {
    (0..width).rev().map(move |step| (top + 48 - step) % 48)
}

fn isolate(source: Word, top: u64, width: u64) -> Word {
    Word::operand(places(top, width).zip(0..).map(|(place, bit)| (source.bits() >> place & 1) << bit).sum())
}

impl State {
    /// Takes some items, and pushes those with these numbers, the deepest being 0.
    fn rearrange(&mut self, count: usize, order: &[usize]) -> Outcome {
        let items: Vec<_> = (0..count).map(|_| self.pop_item()).collect();
        self.give(Ok(order.iter().flat_map(|number| items[count - 1 - number].clone()).collect()))
    }

    fn literal(&mut self, syllables: usize, make: fn(Word, u64) -> Word) -> Outcome {
        let bits = (0..syllables).fold(0, |bits, _| bits << 16 | self.syllable());
        self.give(Ok(vec![make(self.p, bits)]))
    }

    fn replace(&mut self, change: impl Fn(Word) -> Word) -> Outcome {
        self.write(self.s, change(self.peek(0)))
    }

    fn combine(&mut self, operation: fn(u64, u64) -> u64) -> Outcome {
        let a = self.pop();
        self.replace(|b| b.with(Word::VALUE, operation(b.bits(), a.bits())))
    }

    fn inline(&mut self, most: u64) -> Outcome<u64> {
        let number = self.syllable();
        require(number <= most, Cause::InvalidOperand).map(|()| number)
    }

    fn stacked(&mut self, most: i64) -> Outcome<u64> {
        within(self.pop(), most, Cause::InvalidOperand)
    }

    fn insert(&mut self, source: Word, top: u64, width: u64) -> Outcome {
        let put = |bits: u64, (place, bit): (u64, u64)| bits & !(1 << place) | (source.bits() >> bit & 1) << place;
        self.replace(|x| Word::from_bits(places(top, width).zip(0..).fold(x.bits(), put)))
    }
}
