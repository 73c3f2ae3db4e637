//! Numbers: their digits, which spaces may group, and the many stand-ins for the subscript ten.

use b6700_microcode::word::Word;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{char, digit1, multispace0, multispace1, one_of, space0};
use nom::combinator::{not, opt, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};

use super::keywords::Stropping;
use super::{Scanned, Scanner};
use crate::literal::{Numeral, Unfit};
use crate::token::{Kind, Number};

impl<'s> Scanner<'s> {
    /// Reads a number, if one is next.
    pub(super) fn number(&mut self) -> Option<Kind> {
        // Every sign comes by here, and the grammar below is slow to say no.
        if !self.rest.starts_with(|first: char| first.is_ascii_digit() || ".@₁'⏨#\"".contains(first)) {
            return None;
        }
        let start = self.offset();
        // In `4"DO"` the quotes may be a keyword's.
        if self.stropping != Stropping::Quotes
            && let Some(digits) = self.take(hexadecimal)
        {
            return Some(self.hexadecimal(digits, start));
        }
        let quote_is_ten = self.stropping == Stropping::Quotes;
        let numeral = self.take(|input| unsigned_number(input, quote_is_ten))?;
        Some(self.decimal(&numeral, start))
    }

    /// Whether the quote that is next is a subscript ten, as in `gap := "-3`, and does not open a string such as `"-3"`.
    /// It is if the next quote after it has another use.
    pub(super) fn at_quote_for_ten(&self) -> bool {
        let is_ten = |text| (char('"'), space0, exponent).parse(text).is_ok();
        let opens = |text: &'s str| self.stropping.keyword(text).is_some() || text.starts_with("\"(\"") || is_ten(text);
        self.stropping == Stropping::Quotes
            && is_ten(self.rest)
            && self.rest[1..].find('"').is_none_or(|next| opens(&self.rest[1 + next..]))
    }

    /// An integer that is too long is kept rounded, for the places where a real is wanted.
    fn decimal(&mut self, numeral: &Numeral, start: usize) -> Kind {
        let (word, decimal) = (if numeral.is_double { Ok(Word::ZERO) } else { numeral.word() }, numeral.decimal());
        if numeral.is_double && !decimal.fits_double() {
            self.complain("number out of range", start, "A double lies between about 1e-29580 and 1e29603.");
        } else if word == Err(Unfit::TooLarge) {
            self.complain("number too large", start, "The largest real is about 4.31e68.");
        }
        // Zero is as near as the machine can come to a number that is too small.
        Kind::from(Number { word: word.unwrap_or_default(), kind: numeral.kind(), decimal })
    }

    fn hexadecimal(&mut self, digits: &str, start: usize) -> Kind {
        let bits = u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= Word::VALUE.mask());
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            self.complain("malformed hexadecimal literal", start, "Its digits are 0 to 9 and A to F, as in `4\"1F\"`.");
        } else if bits.is_none() {
            self.complain("hexadecimal literal too large", start, "A word holds twelve hexadecimal digits.");
        }
        Kind::from(Number::of_bits(bits.unwrap_or(0)))
    }
}

/// unsigned number = decimal number [ ( "e" | ten ) exponent ] | ten exponent
/// decimal number = digits [ "." digits ] | "." digits
fn unsigned_number(input: &str, quote_is_ten: bool) -> Scanned<'_, Numeral> {
    let scale_factor = |input| scale_factor(input, quote_is_ten);
    let mantissa = (opt(digits), opt(preceded((multispace0, char('.'), multispace0), digits)));
    let mantissa = verify(mantissa, |(whole, fraction)| whole.is_some() || fraction.is_some());
    let scale = alt(((recognize(one_of("eE")), exponent), preceded(multispace0, scale_factor)));
    let alone = scale_factor.map(|scale| ((Some("1".to_owned()), None), Some(scale)));
    alt(((mantissa, opt(scale)), alone))
        .map(|((whole, fraction), scale)| Numeral {
            whole: whole.unwrap_or_default(),
            fraction,
            exponent: scale.map(|(_, exponent)| exponent),
            is_double: scale.is_some_and(|(ten, _)| ten == "@@"),
        })
        .parse(input)
}

/// A ten that is not a letter, and its exponent.
fn scale_factor(input: &str, quote_is_ten: bool) -> Scanned<'_, (&str, i64)> {
    let ten = alt((tag("@@"), tag("₁₀"), tag("'10'"), recognize(one_of(if quote_is_ten { "⏨#@'\"" } else { "⏨#@'" }))));
    (ten, preceded(space0, exponent)).parse(input)
}

/// exponent = [ "+" | "-" ] digits
fn exponent(input: &str) -> Scanned<'_, i64> {
    let (rest, (sign, digits)) = (opt((one_of("+-−"), space0)), digits).parse(input)?;
    let magnitude = digits.parse().unwrap_or(i64::MAX);
    Ok((rest, if matches!(sign, Some(('-' | '−', _))) { -magnitude } else { magnitude }))
}

/// digits = digit { [ white space ] digit }
fn digits(input: &str) -> Scanned<'_, String> {
    let group = (multispace1, not(hexadecimal), digit1);
    recognize((digit1, many0_count(group))).map(|text: &str| text.replace(char::is_whitespace, "")).parse(input)
}

/// hexadecimal = '4"' { hexadecimal digit } '"'
fn hexadecimal(input: &str) -> Scanned<'_, &str> {
    delimited(tag("4\""), take_till(|c| c == '"' || c == '\n'), char('"')).parse(input)
}
