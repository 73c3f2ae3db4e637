//! The instructions of a guard, which leave native code unless a check holds.

use b6700_host::engine::Primitive;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{self, Endianness, InstBuilder, MemFlags};

use super::{Emitter, Test};
use crate::facts::Known;
use crate::fragment::{Address, Cause, Check, SnapshotId, slot};
use crate::term::{Term, Value};

impl Emitter<'_, '_> {
    pub(super) fn guard(&mut self, check: &Check, snapshot: SnapshotId) {
        let cause = if matches!(check, Check::Unmarked { .. }) { Cause::MarkedWord } else { Cause::Guard };
        let exit = self.exit(snapshot, cause);
        let test = match *check {
            Check::Equals(term, number) => self.equals(term, number),
            Check::Outside(term, least, most) => Test::Zero(self.between(term, least, most)),
            Check::Under(term, offset, limit) => {
                let (value, limit) = (self.plus(term, offset), self.term(limit));
                Test::NonZero(self.builder.ins().icmp(IntCC::SignedLessThan, value, limit))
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

    /// Tests the marks of up to eight words with one load. `words` has a bit for each one that matters.
    fn unmarked(&mut self, first: Address, words: u8) -> Test {
        let marks = self.inherited(|scope| scope.marks).unwrap_or_else(|| self.slot(slot::MARKS));
        self.scopes[self.current.0].marks = Some(marks);
        let (pointer, offset) = self.address::<u8>(marks, first);
        let width = match words.ilog2() {
            0 => I8,
            1 => I16,
            2 | 3 => I32,
            _ => I64,
        };
        let flags = MemFlags::new().with_notrap().with_endianness(Endianness::Little);
        let bytes = self.builder.ins().load(width, flags, pointer, offset);
        if words.count_ones() == width.bytes() {
            return Test::Zero(bytes);
        }
        let mask = (0..8).filter(|word| words >> word & 1 == 1).fold(0, |mask, word| mask | 0x7F << (8 * word));
        Test::Zero(self.builder.ins().band_imm(bytes, mask))
    }

    /// Tests the bits that are known `after` the guard, and were not known `before` it.
    fn has_bits(&mut self, term: Term, before: Known, after: Known) -> Test {
        let (value, mask) = (self.term(term), after.mask() & !before.mask());
        if after.ones & mask == 0 {
            return Test::Zero(self.builder.ins().band_imm(value, mask as i64));
        }
        let shift = mask.trailing_zeros();
        let mut field = if shift == 0 { value } else { self.builder.ins().ushr_imm(value, i64::from(shift)) };
        let mask = if !after.mask() >> shift == 0 { u64::MAX } else { mask };
        if mask != u64::MAX {
            field = self.builder.ins().band_imm(field, (mask >> shift) as i64);
        }
        Test::NonZero(self.builder.ins().icmp_imm(IntCC::Equal, field, ((after.ones & mask) >> shift) as i64))
    }

    /// Tests whichever ends of the range have moved.
    fn has_range(&mut self, term: Term, before: Known, after: Known) -> Test {
        let value = self.term(term);
        let condition = if after.least == before.least {
            self.builder.ins().icmp_imm(IntCC::SignedLessThanOrEqual, value, after.most)
        } else if after.most == before.most {
            self.builder.ins().icmp_imm(IntCC::SignedGreaterThanOrEqual, value, after.least)
        } else {
            self.between(term, after.least, after.most)
        };
        Test::NonZero(condition)
    }

    /// Whether a term lies in a signed range. Counted from the range's start, that is one unsigned comparison.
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
}
