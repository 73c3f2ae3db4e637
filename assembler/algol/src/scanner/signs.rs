//! The symbols that are not words: the Report's own, and what keyboards have put in their place.

use super::Scanned;
use crate::token::Symbol::{self, *};

/// No spelling of one symbol is a well-formed use of others, so every dialect can have them all.
const SIGNS: &[(Symbol, &[&str])] = &[
    (LeftParenthesis, &["("]),
    (RightParenthesis, &[")"]),
    (LeftBracket, &["[", "(/"]),
    (RightBracket, &["]", "/)"]),
    (Comma, &[","]),
    (Semicolon, &[";", ".,"]),
    (Colon, &[":", ".."]),
    (Becomes, &[":=", ": =", ".=", "..=", "≔", "←"]),
    (Plus, &["+"]),
    (Minus, &["-", "−"]),
    (Times, &["*", "×"]),
    (Slash, &["/"]),
    (Div, &["%", "÷"]),
    (Power, &["^", "**", "↑"]),
    (Less, &["<"]),
    (NotGreater, &["<=", "≤", "⩽"]),
    (Equal, &["="]),
    (NotLess, &[">=", "≥", "⩾"]),
    (Greater, &[">"]),
    (NotEqual, &["!=", "\\=", "^=", "~=", "¬=", "/=", "<>", "≠"]),
    (Not, &["!", "~", "¬"]),
    (And, &["&", "/\\", "∧", "⋀"]),
    (Or, &["|", "\\/", "∨", "⋁"]),
    (Impl, &["->", "=>", "⊃", "→"]),
    (Equiv, &["==", "≡"]),
    (Dot, &["."]),
    (Crosshatch, &["#"]),
];

/// The symbol with the longest spelling that `input` begins with.
pub fn sign(input: &str) -> Scanned<'_, Symbol> {
    let mut longest = (input, None);
    for &(symbol, spellings) in SIGNS {
        for spelling in spellings {
            if spelling.as_bytes().first() == input.as_bytes().first()
                && let Some(rest) = input.strip_prefix(spelling)
                && rest.len() < longest.0.len()
            {
                longest = (rest, Some(symbol));
            }
        }
    }
    Ok((longest.0, longest.1.ok_or(nom::Err::Error(()))?))
}
