//! Burroughs Extended ALGOL as it was punched: card images to tokens.
//!
//! It shares hardly any spelling with the other dialects, so it has a scanner of its own. [`deck`] joins the cards into
//! one text, [`scanner`] cuts that into tokens, [`formats`] compiles the editing phrases that stand among them, and
//! [`alphabet`] is the B5500's six-bit code. Where the B6700 differs, the rules are in [`large`].

pub mod alphabet;
mod deck;
pub mod formats;
pub mod large;
mod options;
mod scanner;

use b6700_source::Span;

use self::deck::Deck;
pub use self::large::{Evidence, evidence};
use crate::scan::Scan;
use crate::token::{Kind, Reserved, Symbol, Token};

/// The machine that cards are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Machine {
    B5500,
    B6700,
}

/// Scans source number `file`, up to its `END.`.
pub fn scan(text: &str, file: u16, machine: Machine) -> Scan {
    scanner::scan(&Deck::read(text, file, machine))
}

/// The operator that a word stands for, unless the program has declared it.
pub fn operator_called(word: &str) -> Option<Symbol> {
    Some(match word {
        "TIMES" => Symbol::Times,
        "IMP" => Symbol::Impl,
        "EQV" => Symbol::Equiv,
        "LSS" => Symbol::Less,
        "LEQ" => Symbol::NotGreater,
        "EQL" => Symbol::Equal,
        "GEQ" => Symbol::NotLess,
        "GTR" => Symbol::Greater,
        "NEQ" => Symbol::NotEqual,
        _ => return None,
    })
}

/// Whether a text is a deck. Capitals and `END.` prove nothing, and a wrong guess would turn products into powers. So
/// it must have sequence numbers, begin with a `$` card, declare a file, or assign with `~`.
pub fn recognise(text: &str) -> bool {
    let deck = Deck::read(text, 0, Machine::B5500);
    let is_evidence = |three: &[Token]| {
        let begins_item = three[0].is(Symbol::Semicolon) || three[0].is(Symbol::Begin);
        let is_tilde = three[2].is(Symbol::Becomes) && text[three[2].span.range()].starts_with('~');
        begins_item
            && match three[1].kind {
                Kind::Reserved(Reserved::File) => three[2].identifier().is_some(),
                Kind::Identifier(_) => is_tilde,
                _ => false,
            }
    };
    let may_have_evidence = || deck.text.contains("FILE") || text.contains('~');
    deck.is_numbered_throughout
        || deck.text.trim_start().starts_with('$')
        || may_have_evidence() && scanner::scan(&deck).tokens.windows(3).any(is_evidence)
}

/// What `*` means in a text.
#[derive(Clone, Copy)]
pub enum Stars {
    /// It multiplies with some other sign, so they are powers, as in a deck.
    Powers,
    /// They could be products or powers. This is the first.
    Doubtful(Span),
}

/// What the `*` operators of a text say of it, if it has any.
pub fn stars(text: &str) -> Option<Stars> {
    let star = first_star(text)?;
    let multiplies = |two: &[Token]| {
        two[0].ends_operand()
            && (two[1].is_word("TIMES") || two[1].is(Symbol::Times) && &text[two[1].span.range()] != "|")
    };
    let is_powers = scan(text, 0, Machine::B5500).tokens.windows(2).any(multiplies);
    Some(if is_powers { Stars::Powers } else { Stars::Doubtful(star) })
}

/// The first `*` that is an operator.
pub fn first_star(text: &str) -> Option<Span> {
    let tokens = text.contains('*').then(|| scan(text, 0, Machine::B5500).tokens)?;
    let is_star = |two: &&[Token]| {
        (two[0].ends_operand() || matches!(two[0].kind, Kind::String(_))) && &text[two[1].span.range()] == "*"
    };
    tokens.windows(2).find(is_star).map(|two| two[1].span)
}

/// The sign that begins the first partial word or concatenation.
pub fn first_bit_number(text: &str) -> Option<Span> {
    let tokens = scan(text, 0, Machine::B5500).tokens;
    tokens.iter().find(|token| token.is(Symbol::Dot) || token.is(Symbol::Ampersand)).map(|token| token.span)
}
