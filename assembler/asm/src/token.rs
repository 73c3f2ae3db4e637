//! The smallest pieces of assembly, as nom parsers: names, punctuation, couples, numbers and strings.
//!
//! Each skips the blanks before it. One that does not match fails softly, so that another can be tried; one that
//! matches but is malformed fails for good, with its own explanation.

use b6700_microcode::code::Couple;
use b6700_microcode::number::{self, MAX_INTEGER};
use b6700_microcode::word::Word;
use b6700_object::spelling::{continues_name, starts_name};
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, digit0, digit1, one_of, satisfy};
use nom::combinator::{consumed, map_res, opt, recognize, value, verify};
use nom::error::{ErrorKind, FromExternalError, ParseError};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::syntax::Literal;

pub type Parsed<'a, T> = IResult<&'a str, T, Problem<'a>>;

/// A syntax error.
pub struct Problem<'a> {
    /// The text at fault, as a slice of the file.
    pub at: &'a str,
    pub cause: String,
    pub note: String,
}

impl<'a> ParseError<&'a str> for Problem<'a> {
    fn from_error_kind(input: &'a str, _: ErrorKind) -> Self {
        Problem { at: input, cause: String::new(), note: String::new() }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a, E> FromExternalError<&'a str, E> for Problem<'a> {
    fn from_external_error(input: &'a str, kind: ErrorKind, _: E) -> Self {
        Problem::from_error_kind(input, kind)
    }
}

/// Fails for good.
pub fn refuse<'a, T>(at: &'a str, cause: impl Into<String>, note: impl Into<String>) -> Parsed<'a, T> {
    Err(nom::Err::Failure(Problem { at, cause: cause.into(), note: note.into() }))
}

/// Runs a parser that must match, and otherwise says that `what` was expected.
pub fn expect<'a, T>(
    what: &'static str,
    note: &'static str,
    mut parser: impl Parser<&'a str, Output = T, Error = Problem<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match parser.parse(input) {
        Err(nom::Err::Error(_)) => refuse(next_token(input), format!("expected {what}"), note),
        outcome => outcome,
    }
}

/// The next word or character, for a caret to stand under.
fn next_token(input: &str) -> &str {
    let input = input.trim_start();
    let word = input.find(|character| !continues_name(character)).unwrap_or(input.len());
    &input[..word.max(input.chars().next().map_or(0, char::len_utf8))]
}

/// Runs a parser after any blanks.
pub fn spaced<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = Problem<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| parser.parse(input.trim_start())
}

pub fn symbol<'a>(character: char) -> impl FnMut(&'a str) -> Parsed<'a, char> {
    spaced(char(character))
}

fn unspaced_name(input: &str) -> Parsed<'_, &str> {
    recognize((satisfy(starts_name), take_while(continues_name))).parse(input)
}

pub fn name(input: &str) -> Parsed<'_, &str> {
    spaced(unspaced_name)(input)
}

/// A name, or several joined by dots.
pub fn path(input: &str) -> Parsed<'_, &str> {
    let further = nom::multi::many0_count((char('.'), unspaced_name));
    spaced(recognize((unspaced_name, further)))(input)
}

/// One particular word, in any letter case.
pub fn word<'a>(spelling: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Problem<'a>> {
    verify(name, move |found: &str| found.eq_ignore_ascii_case(spelling))
}

/// A number that fits a syllable.
pub fn count(input: &str) -> Parsed<'_, u16> {
    let (rest, digits) = spaced(digit1)(input)?;
    digits.parse().map_or_else(|_| refuse(digits, "number too large", "The most is 65535."), |count| Ok((rest, count)))
}

/// `[ll,d]`, and its text.
pub fn couple(input: &str) -> Parsed<'_, (&str, Couple)> {
    let inside = (spaced(digit1), symbol(','), spaced(digit1), symbol(']'));
    let whole = preceded(char('['), expect("a couple", "A couple is a level and an offset, such as `[2,3]`.", inside));
    let (rest, (text, (level, _, offset, _))) = spaced(consumed(whole))(input)?;
    match level.parse().ok().zip(offset.parse().ok()).and_then(|(level, offset)| Couple::new(level, offset)) {
        Some(couple) => Ok((rest, (text, couple))),
        None => {
            let (level, offset) = (Couple::MAX_LEVEL, Couple::MAX_OFFSET);
            refuse(text, "couple out of range", format!("The level is at most {level}, and the offset {offset}."))
        }
    }
}

pub fn literal(input: &str) -> Parsed<'_, Literal> {
    let (rest, (text, literal)) = spaced(consumed(alt((hexadecimal, decimal, string.map(Literal::Text)))))(input)?;
    if rest.starts_with(|next| continues_name(next) || next == '.') && !matches!(literal, Literal::Text(_)) {
        return refuse(text, "malformed number", "Numbers look like `-12`, `2.5`, `1e-9`, `4\"FF\"` or `0xFF`.");
    }
    Ok((rest, literal))
}

fn hexadecimal(input: &str) -> Parsed<'_, Literal> {
    let digits = || take_while1(|character: char| character.is_ascii_hexdigit());
    let closed = expect("hexadecimal digits and a closing quote", "", terminated(digits(), char('"')));
    let (rest, digits) = alt((preceded(tag("4\""), closed), preceded(tag_no_case("0x"), digits()))).parse(input)?;
    match u64::from_str_radix(digits, 16) {
        Ok(bits) if bits <= Word::VALUE.mask() => Ok((rest, Literal::Bits(Word::operand(bits)))),
        _ => refuse(digits, "literal too large for a word", "A word holds twelve hexadecimal digits."),
    }
}

fn decimal(input: &str) -> Parsed<'_, Literal> {
    let digits = recognize(alt(((digit0, char('.'), digit1).map(drop), digit1.map(drop))));
    let exponent = opt((one_of("eE"), opt(one_of("+-")), digit1));
    let (rest, (text, (_, digits, exponent))) = consumed((opt(one_of("+-")), digits, exponent)).parse(input)?;
    if exponent.is_none() && !digits.contains('.') {
        return match text.parse().ok().filter(|&integer| number::from_integer(integer).is_some()) {
            Some(integer) => Ok((rest, Literal::Integer(integer))),
            None => {
                let note = format!("The largest integer is {MAX_INTEGER}. Write a larger number with an exponent.");
                refuse(text, "literal too large for a word", note)
            }
        };
    }
    let real: f64 = text.parse().unwrap_or(f64::INFINITY);
    let vanished = real == 0.0 && digits.contains(|digit| matches!(digit, '1'..='9'));
    match number::from_f64(real).filter(|_| !vanished) {
        Some(word) => Ok((rest, Literal::Real(word))),
        None if real.abs() < 1.0 => refuse(text, "literal too small for a word", "It would round to zero."),
        None => refuse(text, "literal too large for a word", "The largest real is about 4.3e68."),
    }
}

pub fn string(input: &str) -> Parsed<'_, Vec<u8>> {
    let start = input.trim_start();
    let (mut rest, _) = char('"')(start)?;
    let mut bytes = Vec::new();
    loop {
        let (after, plain) = take_while(|character| !matches!(character, '"' | '\\'))(rest)?;
        bytes.extend(plain.as_bytes());
        if let Some(after) = after.strip_prefix('"') {
            return Ok((after, bytes));
        }
        if after.is_empty() {
            return refuse(start, "string not closed", "A string ends on its own line. Write a line feed as `\\n`.");
        }
        let Ok((after, byte)) = escape(after) else {
            return refuse(&after[..1], "unknown escape", r#"The escapes are \n \r \t \" \\ and \x with two digits."#);
        };
        bytes.push(byte);
        rest = after;
    }
}

fn escape(input: &str) -> Parsed<'_, u8> {
    let pair = take_while_m_n(2, 2, |character: char| character.is_ascii_hexdigit());
    let byte = alt((
        value(b'\n', char('n')),
        value(b'\r', char('r')),
        value(b'\t', char('t')),
        value(b'"', char('"')),
        value(b'\\', char('\\')),
        preceded(char('x'), map_res(pair, |digits| u8::from_str_radix(digits, 16))),
    ));
    preceded(char('\\'), byte).parse(input)
}
