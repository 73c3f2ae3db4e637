//! Adding instructions and labels to the code of the current routine.

use b6700_microcode::code::Couple;
use b6700_microcode::number::from_integer;
use b6700_microcode::word::{Field, Tag, Word};
use b6700_object::{Label, Operand};
use b6700_source::Span;

use crate::code::{Code, Step, When};
use crate::operators::Op::{self, *};
use crate::{Lowering, MAX_INSTRUCTIONS, TOO_LARGE};

impl Lowering<'_> {
    fn code(&mut self) -> &mut Code {
        &mut self.routines[self.current.index()].code
    }

    fn push(&mut self, step: Step) {
        self.instructions += 1;
        if self.instructions <= MAX_INSTRUCTIONS {
            self.code().push(step);
        } else if self.instructions == MAX_INSTRUCTIONS + 1 {
            let span = self.position();
            let note = format!("A program has at most {MAX_INSTRUCTIONS} instructions.");
            self.error(TOO_LARGE, span, note);
        }
    }

    /// Says which text the next instructions come from. A fault in them is reported there.
    pub(crate) fn at(&mut self, span: Span) {
        self.code().span = span;
    }

    pub(crate) fn at_if_given(&mut self, span: Option<Span>) {
        span.into_iter().for_each(|span| self.at(span));
    }

    /// The text that instructions now come from.
    pub(crate) fn position(&mut self) -> Span {
        self.code().span
    }

    /// As [`Lowering::at`], and a debugger's step stops at the next instruction.
    pub(crate) fn mark(&mut self, span: Span) {
        self.at(span);
        self.code().starts_statement = !self.sources[usize::from(span.file)].is_stepped_over();
    }

    pub(crate) fn emit(&mut self, operator: Op) {
        self.emit_with(operator, &[]);
    }

    pub(crate) fn emit_all(&mut self, operators: &[Op]) {
        operators.iter().for_each(|&operator| self.emit(operator));
    }

    pub(crate) fn emit_with(&mut self, operator: Op, operands: &[Operand]) {
        self.push(Step::Operator(operator, operands.to_vec()));
    }

    /// Emits an operator whose inline operands are numbers.
    pub(crate) fn emit_numbers<const N: usize>(&mut self, operator: Op, numbers: [u16; N]) {
        self.emit_with(operator, &numbers.map(Operand::Number));
    }

    /// Emits an operator whose inline operands are a field's top bit and width.
    pub(crate) fn emit_field(&mut self, operator: Op, field: Field) {
        self.emit_numbers(operator, [field.top().into(), field.width().into()]);
    }

    pub(crate) fn set_bit(&mut self, bit: Field) {
        self.emit_numbers(BSET, [bit.top().into()]);
    }

    /// Emits whatever a couple names as an operator.
    pub(crate) fn emit_couple(&mut self, couple: Couple, operands: &[Operand]) {
        match self.operators.at(couple) {
            Some(operator) => self.emit_with(operator, operands),
            None => self.push(Step::Couple(couple, operands.to_vec())),
        }
    }

    pub(crate) fn value_call(&mut self, cell: Couple) {
        self.emit_with(VALC, &[Operand::Couple(cell)]);
    }

    /// NAMC, and then the operators that use the reference.
    pub(crate) fn name_call(&mut self, cell: Couple, operators: &[Op]) {
        self.emit_with(NAMC, &[Operand::Couple(cell)]);
        self.emit_all(operators);
    }

    /// Pushes an operand by the shortest instruction.
    pub(crate) fn literal(&mut self, word: Word) {
        match u16::try_from(word.bits()) {
            Ok(0) => self.emit(ZERO),
            Ok(1) => self.emit(ONE),
            Ok(small @ ..256) => self.emit_with(LT8, &[Operand::Number(small)]),
            Ok(medium) => self.emit_with(LT16, &[Operand::Number(medium)]),
            Err(_) => self.emit_with(LT48, &[Operand::Literal(word)]),
        }
    }

    /// Pushes a count or a folded constant.
    pub(crate) fn integer(&mut self, value: i64) {
        self.literal(from_integer(value).expect("constants are folded only while they fit a word"));
    }

    pub(crate) fn string(&mut self, bytes: &[u8]) {
        let text = self.builder.text(bytes);
        self.emit_with(MSTR, &[Operand::Text(text)]);
    }

    /// Adds a constant to the top operand. Operators are quickest on operands without a sign.
    pub(crate) fn add_constant(&mut self, amount: i64) {
        if amount != 0 {
            self.integer(amount.abs());
            self.emit(if amount > 0 { ADD } else { SUBT });
        }
    }

    pub(crate) fn branch(&mut self, when: When, label: Label) {
        self.push(Step::Branch(when, label));
    }

    /// Takes the top item, and branches unless it has this tag.
    pub(crate) fn branch_unless_tag(&mut self, tag: Tag, label: Label) {
        self.emit(RTAG);
        self.integer(tag as i64);
        self.emit(EQUL);
        self.branch(When::False, label);
    }

    /// Takes an index from 0, and branches to that label.
    pub(crate) fn branch_by_index(&mut self, labels: &[Label]) {
        self.push(Step::Case(labels.to_vec()));
    }

    /// So many labels that stand nowhere yet.
    pub(crate) fn labels<const N: usize>(&mut self) -> [Label; N] {
        [(); N].map(|()| self.builder.label())
    }

    pub(crate) fn place(&mut self, label: Label) {
        self.push(Step::Place(label));
    }

    /// Whether control can pass from the last instruction to the next.
    pub(crate) fn falls_through(&mut self) -> bool {
        self.code().falls_through()
    }

    /// Ends one of several alternatives by a branch to where they meet. That label is made when first needed.
    pub(crate) fn branch_to_join(&mut self, join: &mut Option<Label>) {
        if self.falls_through() {
            let label = *join.get_or_insert_with(|| self.builder.label());
            self.branch(When::Always, label);
        }
    }

    pub(crate) fn place_join(&mut self, join: Option<Label>) {
        join.into_iter().for_each(|label| self.place(label));
    }
}
