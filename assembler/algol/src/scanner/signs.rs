//! The symbols that are not words: the Report's own, and what keyboards have put in their place.

use std::cmp::Reverse;
use std::sync::LazyLock;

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
    (Becomes, &[":=", ".=", "..=", "≔", "←"]),
    (Plus, &["+"]),
    (Minus, &["-", "−"]),
    (Times, &["*", "×"]),
    (Slash, &["/"]),
    (Div, &["%", "÷", "//"]),
    (Power, &["**", "↑"]),
    (Caret, &["^"]),
    (Exclamation, &["!"]),
    (Less, &["<"]),
    (NotGreater, &["<=", "≤", "⩽"]),
    (Equal, &["="]),
    (NotLess, &[">=", "≥", "⩾"]),
    (Greater, &[">"]),
    (NotEqual, &["!=", "\\=", "^=", "~=", "¬=", "/=", "<>", "≠"]),
    (Not, &["~", "¬"]),
    (And, &["&", "/\\", "∧", "⋀"]),
    (Or, &["|", "\\/", "∨", "⋁"]),
    (Impl, &["->", "=>", "⊃", "→"]),
    (Equiv, &["==", "≡"]),
    (Dot, &["."]),
    (Crosshatch, &["#"]),
];

/// The spellings between whose two characters blanks may stand, as they could on systems that ignored all blanks.
const SEPARABLE: &[&str] = &[":=", "<=", ">=", "!=", "^=", "¬=", "\\=", "**", "//"];

/// The spellings that begin with each byte, longest first.
static BY_FIRST_BYTE: LazyLock<[Vec<(&str, Symbol)>; 256]> = LazyLock::new(|| {
    let mut table = [const { Vec::new() }; 256];
    for &(symbol, spellings) in SIGNS {
        spellings.iter().for_each(|&spelling| table[usize::from(spelling.as_bytes()[0])].push((spelling, symbol)));
    }
    table.iter_mut().for_each(|signs| signs.sort_by_key(|(spelling, _)| Reverse(spelling.len())));
    table
});

/// The symbol with the longest spelling that `input` begins with.
pub fn sign(input: &str) -> Scanned<'_, Symbol> {
    let mut signs = input.bytes().take(1).flat_map(|first| &BY_FIRST_BYTE[usize::from(first)]);
    signs.find_map(|&(spelling, symbol)| Some((after(spelling, input)?, symbol))).ok_or(nom::Err::Error(()))
}

/// What follows `spelling`, if `input` begins with it.
fn after<'s>(spelling: &str, input: &'s str) -> Option<&'s str> {
    input.strip_prefix(spelling).or_else(|| {
        let (first, second) = spelling.split_at_checked(spelling.len() - 1)?;
        input.strip_prefix(first)?.trim_start().strip_prefix(second).filter(|_| SEPARABLE.contains(&spelling))
    })
}
