//! Numbers that are only an exponent part, such as `e3` or `e-4`.
//!
//! With `e` for the Report's subscript ten they look like identifiers. So they are numbers only in a program that
//! nowhere declares that identifier, which is known once all its tokens have been seen.

use std::collections::HashSet;

use b6700_microcode::number::to_integer;
use b6700_microcode::operator::ValueType;

use crate::literal;
use crate::token::{Kind, Number, Symbol, Token};

/// Replaces each such number's tokens by one. `is_declared` need not know of labels.
pub fn recognise(tokens: Vec<Token>, is_declared: impl Fn(&str) -> bool) -> Vec<Token> {
    let is_label = |three: &&[Token]| {
        three[2].is(Symbol::Colon) && !matches!(three[0].symbol(), Some(Symbol::LeftBracket | Symbol::Comma))
    };
    let labels: HashSet<_> = tokens.windows(3).filter(is_label).filter_map(|three| three[1].identifier()).collect();
    let (mut output, mut rest) = (Vec::with_capacity(tokens.len()), tokens.as_slice());
    while let Some(first) = rest.first() {
        let is_free = |name: &str| !is_declared(name) && !labels.contains(name);
        let (token, length) = match number(rest).filter(|_| first.identifier().is_some_and(is_free)) {
            Some((number, length)) => (Token::new(Kind::Number(number), first.span.to(rest[length - 1].span)), length),
            None => (first.clone(), 1),
        };
        output.push(token);
        rest = &rest[length..];
    }
    output
}

/// The number that `tokens` could begin with, and how many of them it takes.
fn number(tokens: &[Token]) -> Option<(Number, usize)> {
    let (exponent, length) = match (tokens[0].identifier()?.strip_prefix(['e', 'E'])?, tokens) {
        ("", [e, sign, Token { kind: Kind::Number(digits), span, .. }, ..])
            if digits.kind == ValueType::Integer && e.span.end + 1 == span.start =>
        {
            let magnitude = to_integer(digits.word)?;
            match sign.symbol()? {
                Symbol::Plus => (magnitude, 3),
                Symbol::Minus => (-magnitude, 3),
                _ => return None,
            }
        }
        (digits, _) => (digits.parse().ok()?, 1),
    };
    // What is assigned to, subscripted or called was meant as an identifier.
    let next = tokens.get(length).and_then(Token::symbol);
    if matches!(next, Some(Symbol::Becomes | Symbol::LeftBracket | Symbol::LeftParenthesis)) {
        return None;
    }
    let decimal = literal::Decimal::new("1", "", exponent);
    Some((Number { word: literal::real("1", "", exponent).ok()?, kind: ValueType::Real, decimal }, length))
}
