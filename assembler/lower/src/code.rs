//! A routine's instructions, held back until it is complete.
//!
//! Then they go to the builder, cut into as many segments as they need. A branch cannot leave its segment, so one that
//! would becomes a dynamic branch to a PCW. The rest of the lowering never thinks about length.

use std::collections::HashMap;

use b6700_microcode::code::{Couple, Position};
use b6700_object::{Builder, Entry, Label, Operand};
use b6700_source::Span;

use crate::operators::Op::{self, *};
use crate::operators::Operators;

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
    /// The text that the next instruction comes from.
    pub span: Span,
    /// Whether the next instruction is the first of a statement.
    pub starts_statement: bool,
}

struct Item {
    step: Step,
    span: Span,
    starts_statement: bool,
}

pub enum Step {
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

    pub fn push(&mut self, step: Step) {
        let starts_statement = !matches!(step, Step::Place(_)) && std::mem::take(&mut self.starts_statement);
        self.items.push(Item { step, span: self.span, starts_statement });
    }

    /// Whether control can pass from the last instruction to the next.
    pub fn falls_through(&self) -> bool {
        !self.items.last().is_some_and(|Item { step, .. }| {
            step.leaves() || matches!(step, Step::Branch(When::Always, _) | Step::Case(_) | Step::Operator(TAIL, _))
        })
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
        let mut piece_of_label = HashMap::new();
        for (number, piece) in pieces.iter().enumerate() {
            for item in *piece {
                if let Step::Place(label) = item.step {
                    piece_of_label.insert(label, number);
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
                item.write(builder, operators, |label| piece_of_label.get(&label) == Some(&number));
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
                // Each entry of the table must be a near branch, so one for another segment goes by way of a far one.
                let mut far_targets = Vec::new();
                for &label in labels {
                    let near = if is_near(label) { label } else { builder.label() };
                    near_branch(builder, operators, When::Always, near);
                    far_targets.extend((near != label).then_some((near, label)));
                }
                for (near, label) in far_targets {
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
