//! Integer arithmetic on literals, done by the compiler. What would fault or leave the integers is left to run time.

use b6700_microcode::number::{MAX_INTEGER, to_integer};
use b6700_microcode::operator::ValueType;

use super::{ExpressionKind, Infix, Prefix};

/// The value of an expression whose parts have been folded already.
pub fn fold(kind: &ExpressionKind) -> Option<i64> {
    match kind {
        // A hexadecimal literal with other bits set would lose them.
        ExpressionKind::Number(number)
            if matches!(number.kind, ValueType::Integer | ValueType::Word) && number.word.bits() <= MAX_INTEGER =>
        {
            to_integer(number.word)
        }
        ExpressionKind::Large(large) => large.bits().filter(|&bits| bits <= MAX_INTEGER).map(|bits| bits as i64),
        ExpressionKind::Parenthesized(inner) | ExpressionKind::Prefixed(Prefix::Plus, inner) => inner.constant,
        ExpressionKind::Prefixed(Prefix::Minus, inner) => inner.constant.map(|value| -value),
        ExpressionKind::Chain(first, links) => {
            links.iter().try_fold(first.constant?, |left, link| apply(left, link.operator, link.operand.constant?))
        }
        _ => None,
    }
}

/// One operator's result, if it is an integer that fits a word.
fn apply(left: i64, operator: Infix, right: i64) -> Option<i64> {
    let result = match operator {
        Infix::Plus => left.checked_add(right),
        Infix::Minus => left.checked_sub(right),
        Infix::Times => left.checked_mul(right),
        Infix::Div => left.checked_div(right),
        Infix::Mod => left.checked_rem(right),
        Infix::Power if (left, right) != (0, 0) => left.checked_pow(right.try_into().ok()?),
        _ => None,
    };
    result.filter(|value| value.unsigned_abs() <= MAX_INTEGER)
}
