//! A routine's instructions, held back until it is complete.
//!
//! Then they go to the builder, cut into as many segments as they need. A branch cannot leave its segment, so one that
//! would becomes a dynamic branch to a PCW. The rest of the lowering never thinks about length.

use std::collections::HashMap;

use b6700_microcode::code::{Couple, Position};
use b6700_microcode::number::from_integer;
use b6700_microcode::word::{Field, Tag, Word};
use b6700_object::{Builder, Entry, Label, Operand};
use b6700_source::Span;

use crate::operators::Op::{self, *};
use crate::operators::Operators;
use crate::{Lowering, MAX_INSTRUCTIONS, TOO_LARGE};

/// The syllables in MPCW, its operand and a dynamic branch.
const FAR_BRANCH: usize = 5;
/// The syllables in a branch or a CASE, with its operand.
const NEAR_BRANCH: usize = 2;

/// When a branch is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Always,
    True,
    False,
}

pub struct Code {
    items: Vec<Item>,
    span: Span,
    starts_statement: bool,
}

struct Item {
    step: Step,
    span: Span,
    starts_statement: bool,
}

enum Step {
    Operator(Op, Vec<Operand>),
    /// An operator that the program has named.
    Couple(Couple, Vec<Operand>),
    Branch(When, Label),
    /// CASE and its table.
    Case(Vec<Label>),
    Place(Label),
}

impl Step {
    fn leaves(&self) -> bool {
        matches!(self, Step::Operator(EXIT | RETN, _))
    }

    /// The most syllables that it can take.
    fn size(&self) -> usize {
        match self {
            Step::Operator(_, operands) | Step::Couple(_, operands) => {
                1 + operands.iter().map(|operand| operand.kind().syllables()).sum::<usize>()
            }
            Step::Branch(..) => FAR_BRANCH,
            Step::Case(labels) => NEAR_BRANCH + labels.len() * (NEAR_BRANCH + FAR_BRANCH),
            Step::Place(_) => 0,
        }
    }
}

impl Code {
    pub fn new(span: Span) -> Code {
        Code { items: Vec::new(), span, starts_statement: false }
    }

    pub fn append(&mut self, mut later: Code) {
        self.items.append(&mut later.items);
    }

    fn push(&mut self, step: Step) {
        let starts_statement = !matches!(step, Step::Place(_)) && std::mem::take(&mut self.starts_statement);
        self.items.push(Item { step, span: self.span, starts_statement });
    }

    /// A branch to an EXIT or a RETN may as well be one.
    fn leave_early(&mut self) {
        let (mut exits, mut next) = (HashMap::new(), None);
        for item in self.items.iter_mut().rev() {
            if let Step::Branch(When::Always, label) = item.step
                && let Some(&operator) = exits.get(&label)
            {
                item.step = Step::Operator(operator, Vec::new());
            }
            match item.step {
                Step::Place(label) => exits.extend(next.map(|operator| (label, operator))),
                Step::Operator(operator, _) if item.step.leaves() && !item.starts_statement => next = Some(operator),
                _ => next = None,
            }
        }
    }

    pub fn fits_one_segment(&self) -> bool {
        self.pieces().len() == 1
    }

    /// Runs of items that each fit a segment, with a branch to the next.
    fn pieces(&self) -> Vec<&[Item]> {
        let (mut pieces, mut start, mut size) = (Vec::new(), 0, FAR_BRANCH);
        for (index, item) in self.items.iter().enumerate() {
            if size + item.step.size() > Position::LIMIT {
                pieces.push(&self.items[start..index]);
                (start, size) = (index, FAR_BRANCH);
            }
            size += item.step.size();
        }
        pieces.push(&self.items[start..]);
        pieces
    }

    /// Emits it all into the builder's current routine.
    pub fn write(mut self, builder: &mut Builder, operators: &Operators) {
        self.leave_early();
        let pieces = self.pieces();
        let mut homes = HashMap::new();
        for (number, piece) in pieces.iter().enumerate() {
            for item in *piece {
                if let Step::Place(label) = item.step {
                    homes.insert(label, number);
                }
            }
        }
        for (number, piece) in pieces.iter().enumerate() {
            if number > 0 {
                let continuation = builder.label();
                far_branch(builder, operators, When::Always, continuation);
                builder.continue_in_new_segment();
                builder.place(continuation);
            }
            for item in *piece {
                item.write(builder, operators, |label| homes.get(&label) == Some(&number));
            }
        }
    }
}

impl Item {
    fn write(&self, builder: &mut Builder, operators: &Operators, is_near: impl Fn(Label) -> bool) {
        if self.starts_statement {
            builder.statement(self.span);
        } else {
            builder.at(self.span);
        }
        match self.step {
            Step::Operator(operator, ref operands) => operators.emit(builder, operator, operands),
            Step::Couple(couple, ref operands) => builder.emit_couple(couple, operands),
            Step::Branch(when, label) if is_near(label) => near_branch(builder, operators, when, label),
            Step::Branch(when, label) => far_branch(builder, operators, when, label),
            Step::Place(label) => builder.place(label),
            Step::Case(ref labels) => {
                operators.emit(builder, CASE, &[Operand::Number(labels.len() as u16)]);
                let mut stepping_stones = Vec::new();
                for &label in labels {
                    let near = if is_near(label) { label } else { builder.label() };
                    near_branch(builder, operators, When::Always, near);
                    stepping_stones.extend((near != label).then_some((near, label)));
                }
                for (near, label) in stepping_stones {
                    builder.place(near);
                    far_branch(builder, operators, When::Always, label);
                }
            }
        }
    }
}

fn near_branch(builder: &mut Builder, operators: &Operators, when: When, label: Label) {
    let operator = match when {
        When::Always => BRUN,
        When::True => BRTR,
        When::False => BRFL,
    };
    operators.emit(builder, operator, &[Operand::Target(label)]);
}

fn far_branch(builder: &mut Builder, operators: &Operators, when: When, label: Label) {
    let operator = match when {
        When::Always => DBUN,
        When::True => DBTR,
        When::False => DBFL,
    };
    operators.emit(builder, MPCW, &[Operand::Entry(Entry::branch(label))]);
    operators.emit(builder, operator, &[]);
}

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
            let note = format!("A program has at most {} instructions.", MAX_INSTRUCTIONS);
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
        let last = self.code().items.last().map(|item| &item.step);
        !last.is_some_and(|step| {
            step.leaves() || matches!(step, Step::Branch(When::Always, _) | Step::Case(_) | Step::Operator(TAIL, _))
        })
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
