//! The instructions that compute a term.

use b6700_host::engine::Primitive;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};

use super::{Emitter, Test};
use crate::term::{Node, Part, Term, Value, moved};

impl Emitter<'_, '_> {
    pub(super) fn number(&mut self, number: u64) -> ir::Value {
        self.builder.ins().iconst(I64, number as i64)
    }

    pub(super) fn value(&mut self, value: Value) -> ir::Value {
        match value {
            Value::Number(number) => self.number(number),
            Value::Term(term) => self.term(term),
        }
    }

    pub(super) fn term(&mut self, term: Term) -> ir::Value {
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
                let (condition, nonzero, zero) = self.equals(condition, 0).arrange(otherwise, then);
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

    /// Whether a term is this number. A comparison is made again wherever it is used, so that it stays next to its branch.
    pub(super) fn equals(&mut self, term: Term, number: u64) -> Test {
        match self.fragment.terms[term] {
            Node::Apply(Primitive::Equal, Value::Term(inner), Value::Number(wanted)) if number <= 1 => {
                self.equals(inner, wanted).is(number == 1)
            }
            Node::Apply(primitive @ (Primitive::Equal | Primitive::Less | Primitive::Below), left, right)
                if number <= 1 =>
            {
                Test::NonZero(self.compare(primitive, left, right)).is(number == 1)
            }
            _ if number == 0 => Test::Zero(self.term(term)),
            _ => Test::NonZero(self.compare(Primitive::Equal, Value::Term(term), Value::Number(number))),
        }
    }

    pub(super) fn compare(&mut self, primitive: Primitive, left: Value, right: Value) -> ir::Value {
        let code = match primitive {
            Primitive::Less => IntCC::SignedLessThan,
            Primitive::Below => IntCC::UnsignedLessThan,
            _ => IntCC::Equal,
        };
        let (left, right) = (self.value(left), self.value(right));
        self.builder.ins().icmp(code, left, right)
    }
}
