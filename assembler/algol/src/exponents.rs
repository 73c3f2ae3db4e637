//! Numbers that are only an exponent part, such as `e3` or `e-4`.
//!
//! With `e` for the Report's subscript ten they look like identifiers. In a program that declares `e1`, an
//! undeclared `e2` is far likelier a slip than a hundred. So they are numbers only in a program that declares no name
//! of that form, which is known once all its tokens have been seen.

use b6700_microcode::number::to_integer;
use b6700_microcode::operator::ValueType;

use crate::literal::Numeral;
use crate::token::{self, Kind, Number, Symbol, Token};

const TENS: [char; 2] = ['e', 'E'];

/// Whether an identifier is `e`, alone or before digits.
pub fn resembles(name: &str) -> bool {
    name.strip_prefix(TENS).is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))
}

/// Replaces each such number's tokens by one. `declared` need not have the labels.
pub fn recognise<'d>(tokens: &mut Vec<Token>, mut declared: impl Iterator<Item = &'d str>) {
    let is_label = |three: &&[Token]| {
        three[2].is(Symbol::Colon) && !matches!(three[0].symbol(), Some(Symbol::LeftBracket | Symbol::Comma))
    };
    let mut labels = tokens.windows(3).filter(is_label).filter_map(|three| three[1].identifier());
    if declared.any(resembles) || labels.any(resembles) {
        return;
    }
    // Only the first token of such a number is an identifier, so no two overlap.
    let starts = (0..tokens.len()).filter(|&at| tokens[at].identifier().is_some_and(resembles));
    let merger = |at| number(&tokens[at..]).map(|(number, length)| (at..at + length, number.into()));
    let mergers = starts.filter_map(merger).collect();
    token::merge(tokens, mergers);
}

/// The number that `tokens` could begin with, and how many of them it takes.
fn number(tokens: &[Token]) -> Option<(Number, usize)> {
    let (exponent, length) = match (tokens[0].identifier()?.strip_prefix(TENS)?, tokens) {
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
    let numeral = Numeral::power_of_ten(exponent, false);
    Some((Number { word: numeral.word().ok()?, kind: numeral.kind(), decimal: numeral.decimal() }, length))
}
