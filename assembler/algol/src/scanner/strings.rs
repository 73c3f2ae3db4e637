//! Strings: between `"` and `"` with C's escapes, or in the Report's manner, between quotes that nest.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while_m_n};
use nom::character::complete::{anychar, char, multispace0, one_of, satisfy};
use nom::combinator::{map_res, opt, peek, recognize, value};
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::keywords::Stropping;
use super::{Scanned, Scanner};
use crate::limits;
use crate::token::{Kind, Symbol, Token};

/// Opening and closing quotes. The longer of two that begin alike comes first.
const QUOTES: &[(&str, &str)] =
    &[("'('", "')'"), ("\"(\"", "\")\""), ("`", "'"), ("‘", "’"), ("“", "”"), ("«", "»"), ("{", "}"), ("'", "'")];

impl Scanner<'_> {
    /// Reads a string, if one is next.
    pub(super) fn string(&mut self) -> Option<Kind> {
        let previous = self.tokens.last().and_then(Token::symbol);
        let opens = |quote: &str| match quote {
            "'('" => self.stropping == Stropping::Apostrophes,
            "\"(\"" => self.stropping == Stropping::Quotes,
            // Anywhere but in a call, these are likelier to be slips.
            "{" | "'" => matches!(previous, Some(Symbol::LeftParenthesis | Symbol::Comma)),
            _ => true,
        };
        let first = self.rest.bytes().next();
        let stands_next = |open: &str| open.bytes().next() == first && self.rest.starts_with(open);
        match QUOTES.iter().find(|(open, _)| stands_next(open) && opens(open)) {
            Some((open, close)) => Some(self.nested_string(open, close)),
            None => (self.rest.starts_with('"') && !self.at_quote_for_ten()).then(|| self.escaped_string()),
        }
    }

    fn nested_string(&mut self, open: &str, close: &str) -> Kind {
        let start = self.offset();
        self.take(tag(open));
        let (inside, mut depth) = (self.offset(), 1usize);
        while !self.rest.is_empty() {
            let end = self.offset();
            match self.take(alt((tag(close), tag(open), recognize(anychar)))) {
                Some(quote) if quote == close => depth -= 1,
                Some(quote) if quote == open => depth += 1,
                _ => {}
            }
            if depth == 0 {
                return Kind::String(self.text[inside..end].replace("\\n", "\n").replace('␣', " ").into());
            }
        }
        self.complain("string without an end", start, format!("Each {open} in a string needs a {close} to close it."));
        Kind::Invalid
    }

    /// Reads a string between `"` and `"`, and any that follow it with only white space between.
    fn escaped_string(&mut self) -> Kind {
        let (first, mut bytes) = (self.offset(), Vec::new());
        while self.stropping.keyword(self.rest.trim_start()).is_none() && self.take((multispace0, char('"'))).is_some()
        {
            let start = self.offset() - 1;
            let spans_lines = self.take(peek(ends_a_parameter)).is_some();
            loop {
                let at = self.offset();
                if let Some(text) = self.take(is_not(if spans_lines { "\"\\" } else { "\"\\\n" })) {
                    bytes.extend(text.bytes());
                } else if let Some(byte) = self.take(escape) {
                    bytes.push(byte);
                } else if self.take((char('\\'), opt(satisfy(|c| c != '\n')))).is_none() {
                    break;
                } else if self.errors.len() < limits::ERRORS {
                    let note = r#"A string may hold `\n`, `\t`, `\r`, `\"`, `\\`, and `\x41` for a byte."#;
                    self.complain("unknown escape", at, note);
                }
            }
            if self.take(char('"')).is_none() {
                let note = "A string ends with `\"` on the line where it begins. Strings side by side are joined.";
                self.complain("string without an end", start, note);
                return Kind::Invalid;
            }
        }
        String::from_utf8(bytes).map(|text| Kind::String(text.into())).unwrap_or_else(|_| {
            self.complain("string that is not text", first, "The bytes that its escapes give must be UTF-8.");
            Kind::Invalid
        })
    }
}

/// The rest of a string, and then `,` or `)`. Only such a string may run over several lines: any other has more likely
/// lost its closing quote.
fn ends_a_parameter(input: &str) -> Scanned<'_, ()> {
    let piece = alt((is_not("\"\\"), recognize((char('\\'), anychar))));
    value((), (many0_count(piece), char('"'), multispace0, one_of(",)"))).parse(input)
}

/// escape = "\" ( letter | quote | "\" | "x" hexadecimal digits | octal digits )
fn escape(input: &str) -> Scanned<'_, u8> {
    let code = |radix, most| {
        map_res(take_while_m_n(1, most, move |c: char| c.is_digit(radix)), move |digits| {
            u8::from_str_radix(digits, radix)
        })
    };
    let named = one_of("abtnvfr\"'?\\").map(|c| "abtnvfr".find(c).map_or(c as u8, |place| b'\x07' + place as u8));
    preceded(char('\\'), alt((named, preceded(char('x'), code(16, 2)), code(8, 3)))).parse(input)
}
