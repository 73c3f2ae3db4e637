//! Simula's characters to tokens. Case never matters, so identifiers are put into lower case here.

use std::ops::Range;

use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::{Diagnostic, Source, Span};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while, take_while_m_n, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{map_res, not, opt, peek, recognize, value};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::limits;
use crate::literal::Numeral;
use crate::scan::{Cutoff, Scan, ignored_statement};
use crate::token::{Keyword, Kind, Number, Symbol, Token};

type Scanned<'s, T> = IResult<&'s str, T, ()>;

/// The longer of two that begin alike comes first.
const SIGNS: &[(&str, Kind)] = &[
    ("=/=", Kind::Keyword(Keyword::NotIdentical)),
    ("==", Kind::Keyword(Keyword::Identical)),
    (":=", Kind::Symbol(Symbol::Becomes)),
    ("**", Kind::Symbol(Symbol::Power)),
    ("//", Kind::Symbol(Symbol::Div)),
    ("<=", Kind::Symbol(Symbol::NotGreater)),
    (">=", Kind::Symbol(Symbol::NotLess)),
    ("<>", Kind::Symbol(Symbol::NotEqual)),
    ("\\=", Kind::Symbol(Symbol::NotEqual)),
    ("^=", Kind::Symbol(Symbol::NotEqual)),
    ("^", Kind::Symbol(Symbol::Power)),
    ("+", Kind::Symbol(Symbol::Plus)),
    ("-", Kind::Symbol(Symbol::Minus)),
    ("*", Kind::Symbol(Symbol::Times)),
    ("/", Kind::Symbol(Symbol::Slash)),
    ("<", Kind::Symbol(Symbol::Less)),
    ("=", Kind::Symbol(Symbol::Equal)),
    (">", Kind::Symbol(Symbol::Greater)),
    ("&", Kind::Symbol(Symbol::Ampersand)),
    (",", Kind::Symbol(Symbol::Comma)),
    (":", Kind::Symbol(Symbol::Colon)),
    (";", Kind::Symbol(Symbol::Semicolon)),
    (".", Kind::Symbol(Symbol::Dot)),
    ("(", Kind::Symbol(Symbol::LeftParenthesis)),
    ("[", Kind::Symbol(Symbol::LeftParenthesis)),
    (")", Kind::Symbol(Symbol::RightParenthesis)),
    ("]", Kind::Symbol(Symbol::RightParenthesis)),
];

/// Scans source number `file`. The tokens end with [`Kind::EndOfText`].
pub fn scan(source: &Source, file: u16) -> Scan {
    // A line that begins with `%` is for the compiler, and counts for nothing even inside a comment.
    let blanked = |line: &'_ str| if line.starts_with('%') { " ".repeat(line.len()) } else { line.to_owned() };
    let text = source.text.split('\n').map(blanked).collect::<Vec<_>>().join("\n");
    let mut scanner = Scanner {
        text: &text,
        rest: &text,
        file,
        is_library: source.is_library(),
        scan: Scan::default(),
        open_parentheses: 0,
        in_try: vec![false],
    };
    let mut cutoff = Cutoff::default();
    while !cutoff.is_reached(&scanner.scan.tokens, &mut scanner.scan.errors) && scanner.skip_blanks() {
        scanner.token();
    }
    let last = scanner.scan.tokens.last().map_or(Span::new(file, 0..0), |last| last.span);
    scanner.scan.tokens.push(Token::new(Kind::EndOfText, last));
    scanner.scan
}

struct Scanner<'s> {
    text: &'s str,
    rest: &'s str,
    file: u16,
    /// Only the library's names may begin with `_`, so no program can name its private parts.
    is_library: bool,
    scan: Scan,
    open_parentheses: usize,
    /// For the text outside every `begin`, and then for each open one: whether its present statement has had a `try`.
    in_try: Vec<bool>,
}

impl<'s> Scanner<'s> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    /// Moves past what `parser` matches, if it does.
    fn take<T>(&mut self, mut parser: impl Parser<&'s str, Output = T, Error = ()>) -> Option<T> {
        let (rest, output) = parser.parse(self.rest).ok()?;
        self.rest = rest;
        Some(output)
    }

    fn complain(&mut self, cause: &str, start: usize, note: &str) -> Kind {
        self.scan.errors.push(Diagnostic::new(cause, self.span(start..self.offset())).note(note));
        Kind::Invalid
    }

    /// Skips white space and comments, and says whether a token follows.
    fn skip_blanks(&mut self) -> bool {
        loop {
            self.take(take_while(|c: char| c.is_whitespace() || c == '\x1a'));
            let start = self.offset();
            let comment = word(self.rest).ok().filter(|(_, word)| word.eq_ignore_ascii_case("comment"));
            if let Some(rest) = comment.map(|(rest, _)| rest).or(self.rest.strip_prefix('!')) {
                self.rest = rest;
                if self.take((take_until(";"), char(';'))).is_none() {
                    let kind = self.complain("comment without an end", start, "A comment runs to the next `;`.");
                    self.push(kind, start);
                    self.rest = "";
                }
            } else if self.take((tag("--"), take_till(|c| c == '\n'))).is_none() {
                return !self.rest.is_empty();
            }
        }
    }

    fn token(&mut self) {
        let start = self.offset();
        let kind = if let Some(word) = self.take(word) {
            self.word(&word.to_lowercase(), start)
        } else if let Some(kind) = self.number(start) {
            kind
        } else if self.take(char('"')).is_some() {
            self.string(start)
        } else if self.take(char('\'')).is_some() {
            self.character(start)
        } else if self.open_parentheses == 0 && self.take(tag(":-")).is_some() {
            // Between parentheses these are the colon and the sign of a bound pair.
            Kind::Keyword(Keyword::Denotes)
        } else if let Some((_, kind)) = SIGNS.iter().find(|(sign, _)| self.take(tag(*sign)).is_some()) {
            kind.clone()
        } else {
            let note = match self.take(anychar) {
                Some('%') => "`%` begins a comment only in the first column. Elsewhere write `! ... ;`.",
                _ => "It can stand only in a string or a comment.",
            };
            self.complain("unknown character", start, note)
        };
        self.push(kind, start);
    }

    /// Adds a token, unless it is the second part of the one before.
    fn push(&mut self, kind: Kind, start: usize) {
        let span = self.span(start..self.offset());
        let last = self.scan.tokens.last_mut();
        let merged = match (last.as_ref().map(|last| &last.kind), &kind) {
            (Some(Kind::Symbol(Symbol::And)), Kind::Symbol(Symbol::Then)) => Some(Kind::Keyword(Keyword::AndThen)),
            (Some(Kind::Symbol(Symbol::Or)), Kind::Symbol(Symbol::Else)) => Some(Kind::Keyword(Keyword::OrElse)),
            (Some(Kind::Identifier(go)), Kind::Identifier(to)) if &**go == "go" && &**to == "to" => {
                Some(Kind::Symbol(Symbol::Goto))
            }
            _ => None,
        };
        if let Some((merged, last)) = merged.zip(last) {
            return *last = Token::new(merged, last.span.to(span));
        }
        let token = Token::new(kind, span);
        let innermost = self.in_try.len() - 1;
        match token.symbol() {
            Some(Symbol::LeftParenthesis) => self.open_parentheses += 1,
            Some(Symbol::RightParenthesis) => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            Some(Symbol::Semicolon) => (self.open_parentheses, self.in_try[innermost]) = (0, false),
            Some(Symbol::Begin) => self.in_try.push(false),
            Some(Symbol::End) => {
                self.in_try.truncate(innermost.max(1));
                self.end_comment();
            }
            _ => self.in_try[innermost] |= token.is_word("try"),
        }
        self.scan.tokens.push(token);
    }

    /// Skips the text after `end`, up to a `;` or a word that could follow a statement.
    fn end_comment(&mut self) {
        let in_try = self.in_try.last() == Some(&true);
        let ends = |word: &str| {
            let is = |known: &&str| word.eq_ignore_ascii_case(known);
            ["end", "else", "when", "otherwise"].iter().any(is) || (in_try && ["catch", "finally"].iter().any(is))
        };
        let start = self.offset();
        while !self.rest.is_empty() && !self.rest.starts_with(';') && !word(self.rest).is_ok_and(|(_, word)| ends(word))
        {
            self.take(alt((take_while1(continues_word), recognize(anychar))));
        }
        let comment = &self.text[start..self.offset()];
        if let Some(at) =
            comment.find(":=").or(comment.find(":-")).filter(|_| self.scan.warnings.len() < limits::ERRORS)
        {
            self.scan.warnings.push(ignored_statement(self.span(start + at..start + at + 2)));
        }
    }

    fn word(&mut self, word: &str, start: usize) -> Kind {
        use Symbol::*;
        Kind::Symbol(match word {
            _ if word.starts_with('_') && !self.is_library => {
                return self.complain("malformed identifier", start, "An identifier begins with a letter.");
            }
            "eqv" => Equiv,
            "imp" => Impl,
            "lt" => Less,
            "le" => NotGreater,
            "eq" => Equal,
            "ge" => NotLess,
            "gt" => Greater,
            "ne" => NotEqual,
            _ => match (word.parse(), word.parse()) {
                (Ok(Div | Equiv | Impl | Own | String) | Err(_), Err(_)) => return Kind::Identifier(word.into()),
                (_, Ok(keyword)) => return Kind::Keyword(keyword),
                (Ok(symbol), _) => symbol,
            },
        })
    }

    /// number = digits "R" radix digits | [ digits ] [ "." digits ] [ ( "&" | "&&" ) [ sign ] digits ]
    fn number(&mut self, start: usize) -> Option<Kind> {
        if let Some((radix, _, digits)) = self.take((digit1, one_of("rR"), take_while1(continues_word))) {
            let radix = radix.parse().ok().filter(|radix| [2, 4, 8, 16].contains(radix));
            let value = radix.and_then(|radix| u64::from_str_radix(&digits.replace('_', ""), radix).ok());
            return Some(match value {
                Some(value) => self.decimal(
                    &Numeral { whole: value.to_string(), fraction: None, exponent: None, is_double: false },
                    start,
                ),
                None => self.complain("malformed number", start, "The radix is 2, 4, 8 or 16, as in `16R1F`."),
            });
        }
        // After an operand, `&` joins texts.
        let follows_operand =
            self.scan.tokens.last().is_some_and(|last| last.ends_operand() || matches!(last.kind, Kind::Text(_)));
        let (whole, fraction) = (self.take(digits), self.take(preceded(char('.'), digits)));
        let has_digits = whole.is_some() || fraction.is_some();
        let ten = alt((tag("&&"), recognize(one_of(if has_digits { "&eE" } else { "&" }))));
        let scale = (has_digits || !follows_operand).then(|| self.take((ten, opt(one_of("+-")), digits))).flatten();
        let is_double = matches!(scale, Some(("&&", ..)));
        let exponent =
            scale.map(|(_, sign, digits)| digits.parse().unwrap_or(i64::MAX) * if sign == Some('-') { -1 } else { 1 });
        let numeral = match has_digits {
            true => Numeral { whole: whole.unwrap_or_default(), fraction, exponent, is_double },
            false => Numeral::power_of_ten(exponent?, is_double),
        };
        Some(self.decimal(&numeral, start))
    }

    /// A number that no real can hold is taken for a long real.
    fn decimal(&mut self, numeral: &Numeral, start: usize) -> Kind {
        let decimal = numeral.decimal();
        match numeral.word() {
            Ok(word) if !numeral.is_double => Number { word, kind: numeral.kind(), decimal }.into(),
            _ if decimal.fits_double() => Number { word: Word::ZERO, kind: ValueType::Double, decimal }.into(),
            _ => self.complain("number out of range", start, "A long real lies between about 1&&-29580 and 1&&29603."),
        }
    }

    /// The rest of a string, and of any that follow it, with which it is joined.
    fn string(&mut self, start: usize) -> Kind {
        let mut bytes = Vec::new();
        loop {
            while let Some(piece) = self.take(alt((iso_code.map(|code| vec![code]), string_character))) {
                bytes.extend(piece);
            }
            if self.take(char('"')).is_none() {
                return self.complain("string without an end", start, "A string ends on the line where it begins.");
            }
            let after = self.rest;
            let errors = self.scan.errors.len();
            if !(self.skip_blanks() && self.take(char('"')).is_some()) {
                if errors == self.scan.errors.len() {
                    self.rest = after;
                }
                return Kind::Text(bytes.into());
            }
        }
    }

    fn character(&mut self, start: usize) -> Kind {
        let plain = satisfy(|c| c.is_ascii() && c != '\n').map(|c| c as u8);
        match self.take((alt((iso_code, plain)), char('\''))) {
            Some((code, _)) => Kind::Character(code),
            None => {
                self.take((take_till(|c| c == '\'' || c == '\n'), opt(char('\''))));
                self.complain(
                    "malformed character",
                    start,
                    "It is one byte, as in 'a' or '!10!'. Longer ones go in a string.",
                )
            }
        }
    }
}

fn continues_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word(input: &str) -> Scanned<'_, &str> {
    recognize((satisfy(|c| c.is_alphabetic() || c == '_'), take_while(continues_word))).parse(input)
}

/// digits = digit { digit | "_" }
fn digits(input: &str) -> Scanned<'_, String> {
    recognize((digit1, take_while(|c: char| c.is_ascii_digit() || c == '_')))
        .map(|text: &str| text.replace('_', ""))
        .parse(input)
}

/// ISO code = "!" a number from 0 to 255 "!"
fn iso_code(input: &str) -> Scanned<'_, u8> {
    delimited(char('!'), map_res(take_while_m_n(1, 3, |c: char| c.is_ascii_digit()), str::parse), char('!'))
        .parse(input)
}

fn string_character(input: &str) -> Scanned<'_, Vec<u8>> {
    let other = preceded(not(peek(one_of("\"\n"))), recognize(anychar));
    alt((value("\"", tag("\"\"")), other)).map(|text: &str| text.into()).parse(input)
}
