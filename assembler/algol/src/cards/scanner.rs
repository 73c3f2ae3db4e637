//! A deck's characters to tokens.
//!
//! Identifiers stay in capitals. The words of the extensions that every dialect has are the exception: the parser knows
//! them in lower case.

use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::Diagnostic;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while};
use nom::character::complete::{alpha1, alphanumeric0, anychar, char, digit0, digit1, multispace0, one_of, satisfy};
use nom::combinator::{not, opt, recognize};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::deck::Deck;
use super::options::Options;
use super::{Machine, alphabet};
use crate::limits;
use crate::literal::{Numeral, Unfit};
use crate::scan::{Cutoff, Scan, ignored_statement};
use crate::token::{Kind, Number, Reserved, Symbol, Token};

pub(super) type Scanned<'s, T> = IResult<&'s str, T, ()>;

#[rustfmt::skip]
const SHARED_WORDS: &[&str] = &[
    "BY", "CASE", "DEFINE", "DIGITS", "DOUBLE", "IN", "MOD", "MUX", "OF", "POINTER", "REPLACE", "SCAN", "SDIGITS",
    "TRANSLATETABLE", "TRUTHSET", "WITH", "WORDS",
];
/// The options on a `$` card that change which text is compiled. The others only ask for listings and tapes.
const EDITING_OPTIONS: [&str; 4] = ["INCLUDE", "OMIT", "VOID", "VOIDT"];

pub fn scan(deck: &Deck) -> Scan {
    let Scan { tokens, errors, warnings } = Scan::default();
    let (rest, options) = (&deck.text, Options::default());
    let mut scanner =
        Scanner { deck, rest, tokens, errors, warnings, depth: 0, in_formats: false, in_pictures: false, options };
    let mut cutoff = Cutoff::default();
    while !cutoff.is_reached(&scanner.tokens, &mut scanner.errors) && scanner.skip_blanks() {
        match deck.machine {
            Machine::B5500 => scanner.token(),
            Machine::B6700 => scanner.large_token(),
        }
    }
    Scan { tokens: scanner.tokens, errors: scanner.errors, warnings: scanner.warnings }
}

pub struct Scanner<'s> {
    pub(super) deck: &'s Deck<'s>,
    pub(super) rest: &'s str,
    pub(super) tokens: Vec<Token>,
    errors: Vec<Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
    /// How many `BEGIN`s are open.
    depth: usize,
    /// Whether this is a declaration of formats, where a `(` begins editing phrases.
    pub(super) in_formats: bool,
    /// Whether this is a declaration of pictures, where a `(` begins one.
    pub(super) in_pictures: bool,
    pub(super) options: Options,
}

impl<'s> Scanner<'s> {
    pub(super) fn offset(&self) -> usize {
        self.deck.text.len() - self.rest.len()
    }

    /// Moves past what `parser` matches, if it does.
    pub(super) fn take<T>(&mut self, mut parser: impl Parser<&'s str, Output = T, Error = ()>) -> Option<T> {
        let (rest, output) = parser.parse(self.rest).ok()?;
        self.rest = rest;
        Some(output)
    }

    pub(super) fn complain(&mut self, cause: &str, start: usize, note: impl Into<String>) {
        self.errors.push(Diagnostic::new(cause, self.deck.span(start, self.offset())).note(note));
    }

    pub(super) fn skip_to_semicolon(&mut self) {
        self.take(take_till(|character| character == ';'));
    }

    /// Skips blanks, comments and `$` cards, and says whether a token follows.
    pub(super) fn skip_blanks(&mut self) -> bool {
        self.skip_blanks_and(true)
    }

    fn skip_blanks_and(&mut self, comments: bool) -> bool {
        loop {
            self.take(multispace0);
            let start = self.offset();
            if self.rest.starts_with('$') && self.deck.machine == Machine::B6700 {
                self.option_cards();
            } else if self.rest.starts_with(['%', '$']) {
                let remainder;
                (remainder, self.rest) = self.rest.split_at(self.deck.card(start).end - start);
                let edits = remainder.split([' ', '$', '\n']).any(|word| EDITING_OPTIONS.contains(&word));
                if remainder.starts_with("$$") || remainder.starts_with('$') && edits {
                    let note = "This card would bring in or leave out other cards. Make that change in the file.";
                    self.complain("`$$`, INCLUDE, OMIT and VOID cards are not supported", start, note);
                }
            } else if comments && self.take(keyword("COMMENT")).is_some() {
                self.skip_to_semicolon();
                if self.take(char(';')).is_none() {
                    self.complain("comment without an end", start, "A comment runs to the next `;`.");
                    self.push(Kind::Invalid, start);
                }
            } else {
                return !self.rest.is_empty();
            }
        }
    }

    pub(super) fn push(&mut self, kind: Kind, start: usize) {
        self.tokens.push(Token::new(kind, self.deck.span(start, self.offset())));
    }

    fn token(&mut self) {
        let start = self.offset();
        let follows_comma = self.tokens.last().is_some_and(|last| last.is(Symbol::Comma));
        let kind = if self.rest.starts_with('(') && self.in_formats || self.rest.starts_with('<') && follows_comma {
            self.format().map_or(Kind::Invalid, Kind::Format)
        } else if let Some(symbol) = self.compound_symbol() {
            Kind::Symbol(symbol)
        } else if self.tokens.last().is_some_and(|last| last.is_word("in")) && self.take(keyword("ALPHA")).is_some() {
            Kind::Identifier("alpha".into())
        } else if let Some(word) = self.take(word) {
            classify(word)
        } else if let Some((base, digits)) = self.take(radix_string) {
            self.bits(digits, if base == '3' { 8 } else { 16 }, start)
        } else if let Some(numeral) = self.take(unsigned_number) {
            self.decimal(&numeral, start)
        } else if let Some(text) = self.string() {
            Kind::String(text.into())
        } else {
            self.take(anychar).and_then(punctuation).map_or_else(|| self.stray(start), Kind::Symbol)
        };
        self.add(kind, start);
    }

    /// A symbol that may have blanks inside it.
    pub(super) fn compound_symbol(&mut self) -> Option<Symbol> {
        self.take(alt((
            (keyword("GO"), opt((multispace0, keyword("TO")))).map(|_| Symbol::Goto),
            parameter_delimiter.map(|_| Symbol::Comma),
            (char(':'), multispace0, char('=')).map(|_| Symbol::Becomes),
        )))
    }

    /// Adds a token, and notes what it says of the text that follows.
    pub(super) fn add(&mut self, kind: Kind, start: usize) {
        self.push(kind, start);
        match self.tokens[self.tokens.len() - 1].kind {
            Kind::Reserved(Reserved::Format) => self.in_formats = true,
            Kind::Reserved(Reserved::Stream) => self.refuse_stream_procedure(start),
            Kind::Symbol(Symbol::Semicolon) => self.in_formats = false,
            Kind::Symbol(Symbol::Begin) => self.depth += 1,
            Kind::Symbol(Symbol::End) => self.end_comment(),
            _ => {}
        }
    }

    fn stray(&mut self, start: usize) -> Kind {
        self.complain("unexpected character", start, "This file is read as a B5500 deck, where it has no meaning.");
        Kind::Invalid
    }

    /// The body is in another language, so nothing after it can be read.
    fn refuse_stream_procedure(&mut self, start: usize) {
        let note = "They are the B5500's character mode, which the B6700 dropped. Use pointers, REPLACE and SCAN.";
        self.complain("stream procedures are not supported", start, note);
        self.tokens.pop();
        self.push(Kind::Invalid, start);
        self.rest = "";
    }

    /// Skips the text after `END`. A period there ends the program, and what follows may be its data.
    fn end_comment(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        let mut is_first = true;
        // On the B6700, `END OF COMMENT;` keeps its semicolon.
        while self.skip_blanks_and(self.deck.machine == Machine::B5500) {
            let Ok((rest, piece)) = alt((word, recognize(anychar))).parse(self.rest) else { return };
            let assigns = (piece == "~" || self.rest.starts_with(":=")) && !is_first;
            if assigns && self.warnings.len() < limits::ERRORS {
                self.warnings.push(ignored_statement(self.deck.span(self.offset(), self.offset() + 1)));
            }
            self.rest = match piece {
                ";" | "END" | "ELSE" | "UNTIL" | "#" => return,
                ")" if self.deck.machine == Machine::B6700 => return,
                "." if is_first || self.depth == 0 => "",
                _ => rest,
            };
            is_first = false;
        }
    }

    /// An integer that is too long is a real.
    pub(super) fn decimal(&mut self, numeral: &Numeral, start: usize) -> Kind {
        let (word, decimal) = (if numeral.is_double { Ok(Word::ZERO) } else { numeral.word() }, numeral.decimal());
        if numeral.is_double && !decimal.fits_double() {
            self.complain("number out of range", start, "A double lies between about 1@@-29580 and 1@@29603.");
        } else if word == Err(Unfit::TooLarge) {
            self.complain("number too large", start, "The largest real is about 4.31@68.");
        }
        let number = Number { word: word.unwrap_or_default(), kind: numeral.kind(), decimal };
        Kind::from(if number.is_long_integer() { Number { kind: ValueType::Real, ..number } } else { number })
    }

    pub(super) fn bits(&mut self, digits: &str, radix: u32, start: usize) -> Kind {
        let bits = u64::from_str_radix(digits, radix).ok().filter(|&bits| bits <= Word::VALUE.mask());
        if bits.is_none() {
            self.complain("malformed literal", start, "A word is 16 octal digits after 3, or 12 hexadecimal after 4.");
        }
        Kind::from(Number::of_bits(bits.unwrap_or(0)))
    }

    /// Reads a string if one stands here. It has at least one character, which may be a quote.
    pub(super) fn string(&mut self) -> Option<String> {
        let (start, mut text) = (self.offset(), String::new());
        self.take(char('"'))?;
        loop {
            let at = self.offset();
            let character = self.take(anychar);
            match (character, character.filter(|&end| end == '\n').and_then(|_| self.deck.blanks_for(at))) {
                (Some('"'), _) if !text.is_empty() => return Some(text),
                (_, Some(blanks)) if text.len() < limits::CARD_STRING => text.extend(std::iter::repeat_n(' ', blanks)),
                (None | Some('\n'), _) => {
                    self.complain("string without an end", start, "A string ends with `\"`.");
                    return Some(text);
                }
                (Some(character), _) if alphabet::code(character as u8).is_some() => text.push(character),
                (Some(_), _) if self.errors.len() < limits::ERRORS => {
                    let note = "A string in a deck holds letters, digits, blanks and #@?:>}+.[&(<~|$*-);{/,%!=]\".";
                    self.complain("character that the B5500 lacks", at, note);
                    text.push('?');
                }
                (Some(_), _) => return Some(text),
            }
        }
    }
}

pub(super) fn classify(word: &str) -> Kind {
    use Symbol::*;
    Kind::Symbol(match word {
        "ALPHA" => Real,
        _ if SHARED_WORDS.contains(&word) => {
            return Kind::Identifier(word.to_ascii_lowercase().into());
        }
        _ => match (word.parse(), word.to_ascii_lowercase().parse()) {
            (Ok(reserved), _) => return Kind::Reserved(reserved),
            (_, Ok(String | Impl | Equiv) | Err(_)) => return Kind::Identifier(word.into()),
            (_, Ok(symbol)) => symbol,
        },
    })
}

fn punctuation(mark: char) -> Option<Symbol> {
    Some(match mark {
        '~' => Symbol::Becomes,
        '|' => Symbol::Times,
        '*' => Symbol::Power,
        '{' => Symbol::NotGreater,
        '}' => Symbol::NotLess,
        '!' => Symbol::NotEqual,
        '^' => return None,
        _ => return mark.encode_utf8(&mut [0; 4]).parse().ok(),
    })
}

/// word = letter { letter | digit | "_" }
///
/// On the B5500's cards an underline has already become an arrow.
pub(super) fn word(input: &str) -> Scanned<'_, &str> {
    recognize((alpha1, take_while(continues_word))).parse(input)
}

fn continues_word(next: char) -> bool {
    next.is_ascii_alphanumeric() || next == '_'
}

fn keyword<'s>(wanted: &'static str) -> impl Parser<&'s str, Output = &'s str, Error = ()> {
    terminated(tag(wanted), not(satisfy(continues_word)))
}

/// unsigned number = [ digits ] [ "." [ digits ] ] [ "@" [ "@" ] [ "+" | "-" ] digits ], with a digit or an exponent
pub(super) fn unsigned_number(input: &str) -> Scanned<'_, Numeral> {
    let fraction = preceded(terminated(char('.'), not(char('['))), digit0);
    let ten = delimited(multispace0, alt((tag("@@"), tag("@"))), multispace0);
    let scale = (ten, opt(one_of("+-")), preceded(multispace0, digit1));
    let (rest, (whole, fraction, scale)) = (digit0, opt(fraction), opt(scale)).parse(input)?;
    let is_double = scale.is_some_and(|(ten, ..)| ten == "@@");
    let exponent =
        scale.map(|(_, sign, digits)| digits.parse().unwrap_or(i64::MAX) * if sign == Some('-') { -1 } else { 1 });
    match (whole, fraction, exponent) {
        ("", None, Some(exponent)) => Ok((rest, Numeral::power_of_ten(exponent, is_double))),
        ("", None | Some(""), _) => Err(nom::Err::Error(())),
        _ => Ok((rest, Numeral { whole: whole.into(), fraction: fraction.map(String::from), exponent, is_double })),
    }
}

/// radix string = ( "3" | "4" ) '"' { letter | digit } '"'
fn radix_string(input: &str) -> Scanned<'_, (char, &str)> {
    (one_of("34"), delimited(char('"'), alphanumeric0, char('"'))).parse(input)
}

/// parameter delimiter = ")" string "("
fn parameter_delimiter(input: &str) -> Scanned<'_, &str> {
    let letters = take_till1(|character| character == '"');
    delimited((char(')'), multispace0, char('"')), letters, (char('"'), multispace0, char('('))).parse(input)
}
