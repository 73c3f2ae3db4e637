//! The symbols of the B6700's ALGOL. Its cards are read as the B5500's are, but it has small letters and today's signs.

mod evidence;
pub mod formats;
mod options;
mod pictures;
mod strings;

use nom::character::complete::anychar;

pub use self::evidence::{Evidence, evidence};
pub use self::strings::{padded_pairs, pairs};
use super::scanner::{Scanner, classify, unsigned_number, word};
use crate::token::{Kind, Reserved, Symbol, Token};

/// The words that the parser knows in lower case, beyond those of the B5500.
const SHARED_WORDS: [&str; 4] = ["CALL", "EVENT", "PROCESS", "TASK"];

/// Longest first.
const SIGNS: [(&str, Symbol); 9] = [
    ("**", Symbol::Power),
    ("<=", Symbol::NotGreater),
    (">=", Symbol::NotLess),
    ("^=", Symbol::NotEqual),
    ("!!", Symbol::Catenate),
    ("||", Symbol::Catenate),
    ("^", Symbol::Not),
    ("!", Symbol::Or),
    ("|", Symbol::Or),
];

impl Scanner<'_> {
    pub(super) fn large_token(&mut self) {
        let start = self.offset();
        let kind = if self.begins_format() {
            self.large_format().map_or(Kind::Invalid, Kind::Format)
        } else if self.rest.starts_with('(') && self.in_pictures {
            self.picture().map_or(Kind::Invalid, Kind::Picture)
        } else if let Some(symbol) = self.compound_symbol() {
            Kind::Symbol(symbol)
        } else if let Some(word) = self.take(word) {
            self.large_word(word)
        } else if let Some(string) = self.large_string() {
            string
        } else if let Some(numeral) = self.take(unsigned_number) {
            self.decimal(&numeral, start)
        } else {
            self.sign(start)
        };
        self.in_pictures &= kind != Kind::Symbol(Symbol::Semicolon);
        self.add(kind, start);
    }

    fn last_is(&self, symbols: &[Symbol]) -> bool {
        self.tokens.last().and_then(Token::symbol).is_some_and(|last| symbols.contains(&last))
    }

    /// A `<` that has no operand before it cannot be a relation, unless it is all the text of a define.
    fn begins_format(&self) -> bool {
        use Symbol::{Comma, Equal, LeftParenthesis};
        let opens = self.rest.strip_prefix('<').is_some_and(|rest| !rest.trim_start().starts_with(['=', '#']));
        opens && self.last_is(&[Comma, LeftParenthesis, Equal]) || self.in_formats && self.rest.starts_with(['(', '<'])
    }

    fn large_word(&mut self, word: &str) -> Kind {
        use Symbol::{And, Begin, LeftParenthesis, Not, Or, Semicolon};
        let is_set =
            self.last_is(&[LeftParenthesis, And, Or, Not]) || self.tokens.last().is_some_and(|last| last.is_word("in"));
        let declares = self.last_is(&[Begin, Semicolon]) && self.rest.trim_start().starts_with(char::is_alphabetic);
        self.in_pictures |= declares && word == "PICTURE";
        match (word, classify(word)) {
            ("ALPHA", _) if is_set => Kind::Identifier("alpha".into()),
            ("CAT", _) if self.tokens.last().is_some_and(ends_string) && !self.names_something() => {
                Kind::Symbol(Symbol::Catenate)
            }
            ("INCLUDE" | "PRIVATE", _) if self.begins_inclusion() => Kind::Identifier(word.to_ascii_lowercase().into()),
            (_, kind @ Kind::Reserved(Reserved::File | Reserved::Format | Reserved::List | Reserved::Forward)) => kind,
            (_, Kind::Reserved(_)) => Kind::Identifier(word.into()),
            _ if SHARED_WORDS.contains(&word) => Kind::Identifier(word.to_ascii_lowercase().into()),
            (_, kind) => kind,
        }
    }

    /// Whether the word that has just been read is followed by what follows a name, and not by an operand.
    fn names_something(&self) -> bool {
        let begins_operand = self.rest.trim_start().starts_with(|next: char| next.is_alphanumeric() || next == '"');
        !begins_operand || self.tokens.last().is_some_and(|last| last.identifier().is_some_and(is_in_lower_case))
    }

    fn begins_inclusion(&self) -> bool {
        let rest = self.rest.trim_start();
        self.last_is(&[Symbol::Begin, Symbol::Semicolon]) && rest.starts_with("INCLUDE")
            || rest.starts_with('"') && !self.last_is(&[Symbol::Comma])
    }

    fn sign(&mut self, start: usize) -> Kind {
        if let Some((rest, symbol)) = SIGNS.iter().find_map(|(sign, is)| Some((self.rest.strip_prefix(sign)?, *is))) {
            self.rest = rest;
            return Kind::Symbol(symbol);
        }
        let symbol = self.take(anychar).and_then(|mark| mark.encode_utf8(&mut [0; 4]).parse().ok());
        symbol.map(Kind::Symbol).unwrap_or_else(|| {
            let note = "This file is read as the B6700's ALGOL, where it has no meaning.";
            self.complain("unexpected character", start, note);
            Kind::Invalid
        })
    }
}

fn ends_string(token: &Token) -> bool {
    token.ends_operand() || matches!(token.kind, Kind::String(_) | Kind::Text(_))
}

/// Whether it is one of the words that the parser knows, such as `by`.
fn is_in_lower_case(identifier: &str) -> bool {
    identifier.starts_with(char::is_lowercase)
}
