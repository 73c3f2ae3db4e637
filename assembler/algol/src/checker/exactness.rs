//! Integer arithmetic is exact, or it faults.
//!
//! The machine rounds an integer sum or product that outgrows a word, and carries on in reals. That is right where a
//! real is wanted. Elsewhere the expression is changed, once it is known what uses it, in one of two ways.
//!
//! - Where the result must fit a word, one that has been rounded is too large, and will fault. It could hide only by
//!   cancelling against another term. So it is enough to check each term of a sum: see [`with_terms_checked`].
//! - Under `mod` and `div`, and in a comparison, a large result is no mistake. There the arithmetic is done by operators
//!   that go on in double precision: see [`lengthened`].
//!
//! None of this holds in the MCP, which keeps its integers small, or in a deck, since the B5500 rounded.

use b6700_microcode::number::MAX_INTEGER;
use b6700_source::Span;
use b6700_tree::{Expression, ExpressionKind, Fetch, Operation, Primitive, Type, deeper};

use super::Checker;
use super::types::Rules;

/// The largest integer that a double holds together with all smaller ones.
const MAX_LONG: u128 = (1 << (2 * MAX_INTEGER.count_ones())) - 1;

/// What becomes of a number that outgrows even a double, if only the running program can tell that it is an integer.
#[derive(Clone, Copy, PartialEq)]
enum Beyond {
    Faults,
    /// It may well be wanted as a real, so it is rounded.
    Rounds,
}

impl Checker<'_> {
    fn is_exact(&self) -> bool {
        !self.system && !self.text.is_deck
    }

    /// A number for a place that rounds it to an integer by itself, as a subscript does. It is exact, or too large.
    pub(super) fn exact_or_too_large(&self, value: Expression) -> Expression {
        match value.ty {
            Type::Wide if self.is_exact() => with_terms_checked(value),
            Type::Number if self.is_exact() && may_cancel(&value) => round(lengthened(value, Beyond::Faults).0),
            _ => value,
        }
    }

    /// The nearest integer.
    pub(super) fn rounded(&self, value: Expression) -> Expression {
        let exact = self.exact_or_too_large(value);
        if exact.ty == Type::Integer { exact } else { round(exact) }
    }

    /// A value whose bits matter, so that an integer must be in integer form.
    pub(super) fn in_integer_form(&self, value: Expression) -> Expression {
        if value.ty == Type::Wide && self.is_exact() { self.rounded(value) } else { value }
    }

    /// A number for a place that can take a double, and may want either an integer or a real.
    pub(super) fn unrounded(&self, value: Expression) -> Expression {
        if self.is_exact() && value.ty != Type::Unspecified { lengthened(value, Beyond::Rounds).0 } else { value }
    }

    /// One of two numbers that are to be compared. One that has been rounded is still larger than any plain integer.
    pub(super) fn compared_with(&self, value: Expression, other: Type) -> Expression {
        let matters = may_be_rounded(other) || (may_cancel(&value) && !matches!(other, Type::Real | Type::Double));
        if self.is_exact() && matters { lengthened(value, Beyond::Rounds).0 } else { value }
    }

    /// A [`Primitive::Quotient`] or a [`Primitive::Remainder`].
    pub(super) fn division(&self, primitive: Primitive, left: Expression, right: Expression, at: Span) -> Expression {
        let (sum, divisor) = (self.sum_type(left.ty, right.ty), right.ty);
        let exact = |value| if self.is_exact() { lengthened(value, Beyond::Faults).0 } else { value };
        let was_narrow = left.ty == Type::Integer && divisor == Type::Integer;
        let (left, right) = (exact(left), exact(right));
        let is_long = left.ty == Type::Long || right.ty == Type::Long;
        let ty = match primitive {
            _ if sum == Type::Double => sum,
            _ if is_long => Type::Long,
            Primitive::Quotient => Type::Integer,
            _ if was_narrow => Type::Integer,
            _ => sum,
        };
        let result = left.with(primitive, [right], ty, Some(at));
        match primitive {
            _ if ty != Type::Long => result,
            Primitive::Quotient => result.then(Primitive::Narrow, Type::Wide),
            // A remainder is smaller than its divisor.
            _ if sum.is_integer() && divisor == Type::Integer => round(result),
            _ => result.then(Primitive::Narrow, sum),
        }
    }
}

/// Rounds to an integer. A long number need not be narrowed first.
fn round(value: Expression) -> Expression {
    match value.kind {
        ExpressionKind::Operations(first, mut operations) => {
            undo_narrowing(&first, &mut operations);
            applied(*first, operations)
        }
        _ => value,
    }
    .then(Primitive::Round, Type::Integer)
}

fn may_be_rounded(ty: Type) -> bool {
    matches!(ty, Type::Wide | Type::Number | Type::Unspecified)
}

/// Whether an operation is integer arithmetic that carries on from a rounded operand, or may round.
fn may_round(operation: &Operation) -> bool {
    use Primitive::{Add, Multiply, Negate, Square, Subtract};
    may_be_rounded(operation.ty) && matches!(operation.primitive, Add | Subtract | Multiply | Square | Negate)
}

fn is_sum(operation: &Operation) -> bool {
    matches!(operation.primitive, Primitive::Add | Primitive::Subtract)
}

/// Where the last run of operations that may round begins. What comes before has been dealt with by whatever ended it.
fn start_of_last_run(operations: &[Operation]) -> usize {
    operations.iter().rposition(|operation| !may_round(operation)).map_or(0, |before| before + 1)
}

fn applied(first: Expression, operations: Vec<Operation>) -> Expression {
    match operations.last() {
        Some(&Operation { ty, .. }) => Expression::new(ExpressionKind::Operations(Box::new(first), operations), ty),
        None => first,
    }
}

/// Takes off a last operation that narrows a long number, and says whether there was one.
fn undo_narrowing(first: &Expression, operations: &mut Vec<Operation>) -> bool {
    let before = operations.iter().nth_back(1).map_or(first.ty, |operation| operation.ty);
    operations.pop_if(|last| last.primitive == Primitive::Narrow && before == Type::Long).is_some()
}

/// Whether a term that has been rounded could be brought back into range by another.
fn may_cancel(value: &Expression) -> bool {
    deeper(|| match &value.kind {
        ExpressionKind::Conditional(arms, last) => may_cancel(last) || arms.iter().any(|(_, arm)| may_cancel(arm)),
        ExpressionKind::Operations(first, operations) => {
            let start = start_of_last_run(operations);
            let before = |at: usize| at.checked_sub(1).map_or(first.ty, |earlier| operations[earlier].ty);
            let cancels = |at: usize| {
                let operands = &operations[at].operands;
                let has_rounded_term =
                    may_be_rounded(before(at)) || operands.iter().any(|term| may_be_rounded(term.ty));
                (is_sum(&operations[at]) && has_rounded_term) || operands.iter().any(may_cancel)
            };
            (start..operations.len()).any(cancels) || (start == 0 && may_cancel(first))
        }
        _ => false,
    })
}

/// Makes each term of a sum fault if it has outgrown a word.
fn with_terms_checked(value: Expression) -> Expression {
    let term = |value: Expression| if value.ty == Type::Wide { round(value) } else { value };
    deeper(|| match value.kind {
        _ if value.ty != Type::Wide => value,
        ExpressionKind::Conditional(arms, last) => {
            let arms = arms.into_iter().map(|(condition, arm)| (condition, with_terms_checked(arm))).collect();
            Expression::new(ExpressionKind::Conditional(arms, Box::new(with_terms_checked(*last))), value.ty)
        }
        ExpressionKind::Operations(first, mut operations) => {
            let run = operations.split_off(start_of_last_run(&operations));
            let start = if operations.is_empty() { with_terms_checked(*first) } else { applied(*first, operations) };
            run.into_iter().fold(start, |so_far, operation| {
                let checked = |value| if is_sum(&operation) { term(value) } else { value };
                let (so_far, is_sum) = (checked(so_far), is_sum(&operation));
                let operands = operation.operands.into_iter().map(with_terms_checked);
                let operands: Vec<_> = if is_sum { operands.map(term).collect() } else { operands.collect() };
                so_far.with(operation.primitive, operands, operation.ty, operation.at)
            })
        }
        _ => value,
    })
}

/// The same number by arithmetic that keeps every digit of an integer, and the greatest magnitude that it can have.
fn lengthened(value: Expression, beyond: Beyond) -> (Expression, u128) {
    let long = |kind| Expression::new(kind, Type::Long);
    deeper(|| match value.kind {
        _ if !may_be_rounded(value.ty) => {
            let most = value.constant().map_or(MAX_INTEGER, i64::unsigned_abs);
            (value, most.into())
        }
        // The actual may be a product that has been lengthened for just this case.
        ExpressionKind::Variable { symbol, fetch: Fetch::Value, at } if value.ty == Type::Unspecified => {
            (long(ExpressionKind::Variable { symbol, fetch: Fetch::WholeValue, at }), MAX_LONG)
        }
        ExpressionKind::Checked { formal, kind, value, at } => {
            let (value, most) = lengthened(*value, beyond);
            let ty = value.ty;
            (Expression::new(ExpressionKind::Checked { formal, kind, value: Box::new(value), at }, ty), most)
        }
        ExpressionKind::Conditional(arms, last) => {
            let (last, mut most) = lengthened(*last, beyond);
            let arms = arms.into_iter().map(|(condition, arm)| {
                let (arm, its_most) = lengthened(arm, beyond);
                most = most.max(its_most);
                (condition, arm)
            });
            (long(ExpressionKind::Conditional(arms.collect(), Box::new(last))), most)
        }
        ExpressionKind::Operations(first, mut operations) => {
            let run = operations.split_off(start_of_last_run(&operations));
            let start =
                if operations.is_empty() { lengthened(*first, beyond) } else { resumed(*first, operations, beyond) };
            run.into_iter().fold(start, |so_far, operation| long_operation(so_far, operation, beyond))
        }
        _ => (value, MAX_INTEGER.into()),
    })
}

/// As [`lengthened`], for operations that end in something other than a sum or a product.
fn resumed(first: Expression, mut operations: Vec<Operation>, beyond: Beyond) -> (Expression, u128) {
    if undo_narrowing(&first, &mut operations) {
        let is_literal = operations.is_empty();
        let value = applied(first, operations);
        return (if is_literal { value.then(Primitive::CheckLong, Type::Long) } else { value }, MAX_LONG);
    }
    if let Some(power) = operations.last_mut().filter(|last| last.primitive == Primitive::System("expany"))
        && beyond == Beyond::Faults
    {
        power.primitive = Primitive::System("expexact");
    }
    (applied(first, operations), MAX_INTEGER.into())
}

fn long_operation((so_far, most): (Expression, u128), operation: Operation, beyond: Beyond) -> (Expression, u128) {
    let (operands, theirs): (Vec<_>, Vec<_>) =
        operation.operands.into_iter().map(|one| lengthened(one, beyond)).unzip();
    let (primitive, most) = match (operation.primitive, &theirs[..]) {
        (Primitive::Add, &[other]) => (Primitive::LongAdd, most + other),
        (Primitive::Subtract, &[other]) => (Primitive::LongSubtract, most + other),
        (Primitive::Multiply, &[other]) => (Primitive::LongMultiply, most.saturating_mul(other)),
        (Primitive::Square, _) => (Primitive::LongSquare, most.saturating_mul(most)),
        (other, _) => (other, most),
    };
    let result = so_far.with(primitive, operands, Type::Long, operation.at);
    let is_checked = most > MAX_LONG && (operation.ty == Type::Wide || beyond == Beyond::Faults);
    (if is_checked { result.then(Primitive::CheckLong, Type::Long) } else { result }, most.min(MAX_LONG))
}
