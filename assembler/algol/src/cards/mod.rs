//! Burroughs Extended ALGOL as it was punched for the B5500: card images to tokens.
//!
//! It shares hardly any spelling with the other dialects, so it has a scanner of its own. [`deck`] joins the cards into
//! one text, [`scanner`] cuts that into tokens, [`formats`] compiles the editing phrases that stand among them, and
//! [`alphabet`] is the machine's six-bit code.

pub mod alphabet;
mod deck;
pub mod formats;
mod scanner;

use b6700_source::Span;

use self::deck::Deck;
use crate::token::{Kind, Reserved, Scan, Symbol, Token};

/// Scans source number `file`, up to its `END.`.
pub fn scan(text: &str, file: u16) -> Scan {
    scanner::scan(&Deck::read(text, file))
}

/// Whether a text is a deck. Capitals and `END.` prove nothing, and a wrong guess would turn products into powers. So
/// it must have sequence numbers, begin with a `$` card, declare a file, or assign with `~`.
pub fn recognise(text: &str) -> bool {
    let deck = Deck::read(text, 0);
    let is_telltale = |three: &[Token]| {
        let begins_item = three[0].is(Symbol::Semicolon) || three[0].is(Symbol::Begin);
        let is_tilde = three[2].is(Symbol::Becomes) && text[three[2].span.range()].starts_with('~');
        begins_item
            && match three[1].kind {
                Kind::Reserved(Reserved::File) => three[2].identifier().is_some(),
                Kind::Identifier(_) => is_tilde,
                _ => false,
            }
    };
    let may_tell = || deck.text.contains("FILE") || text.contains('~');
    deck.is_numbered_throughout
        || deck.text.trim_start().starts_with('$')
        || may_tell() && scanner::scan(&deck).tokens.windows(3).any(is_telltale)
}

/// What a text's `*` operators say of it, if it has any.
#[derive(Clone, Copy)]
pub enum Stars {
    /// It multiplies with some other sign, so they are powers, as in a deck.
    Powers,
    /// They could be products or powers. This is the first.
    Doubtful(Span),
}

pub fn stars(text: &str) -> Option<Stars> {
    let tokens = text.contains('*').then(|| scan(text, 0).tokens)?;
    let star = tokens.windows(2).find(|two| two[0].ends_operand() && &text[two[1].span.range()] == "*")?;
    let multiplies = |token: &Token| token.is(Symbol::Times) && &text[token.span.range()] != "|";
    Some(if tokens.iter().any(multiplies) { Stars::Powers } else { Stars::Doubtful(star[1].span) })
}
