//! Parsing an expression. Each function is named after the rule above it.

use b6700_inspect::text::excerpt;
use b6700_microcode::code::Couple;
use b6700_microcode::layout::FIELDS;
use b6700_microcode::number::from_f64;
use b6700_microcode::word::{Field, Word};
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_while};
use nom::character::complete::{char, digit1, hex_digit1, multispace0, one_of, satisfy, u8, u16};
use nom::combinator::{cut, map_opt, opt, recognize, value, verify};
use nom::multi::{many0, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use super::{Expression, Infix, Prefix};
use crate::error::{Error, Result};

/// The most characters in an expression. It bounds the depth of the parser's and the evaluator's recursion.
const MAX_CHARACTERS: usize = 400;
/// The most brackets that may be open at once.
const MAX_DEPTH: i32 = 32;

/// The binary operators, from those that bind least. A spelling comes before any that it begins with.
const LEVELS: [&[(&str, Infix)]; 6] = {
    use Infix::*;
    [
        &[("or", Or), ("||", Or), ("∨", Or)],
        &[("and", And), ("&&", And), ("∧", And)],
        &[
            ("==", Equal),
            ("=", Equal),
            ("!=", Unequal),
            ("<>", Unequal),
            ("≠", Unequal),
            ("<=", AtMost),
            ("≤", AtMost),
            ("<", Less),
            (">=", AtLeast),
            ("≥", AtLeast),
            (">", Greater),
        ],
        &[("+", Plus), ("-", Minus)],
        &[("*", Times), ("×", Times), ("/", Over), ("div", Div), ("÷", Div), ("mod", Mod)],
        &[("**", Power), ("^", Power), ("↑", Power)],
    ]
};
const RELATIONS: usize = 2;
const TERMS: usize = 4;

type Parsed<'a, T = Expression> = IResult<&'a str, T>;

/// How a character changes the number of brackets that are open.
pub(crate) fn bracket_step(character: char) -> i32 {
    i32::from("([".contains(character)) - i32::from(")]".contains(character))
}

impl Expression {
    pub fn parse(text: &str) -> Result<Expression> {
        let text = text.trim();
        let depths = text.chars().scan(0, |depth, character| {
            *depth += bracket_step(character);
            Some(*depth)
        });
        if text.chars().count() > MAX_CHARACTERS || depths.max() > Some(MAX_DEPTH) {
            let note = format!("It has at most {MAX_CHARACTERS} characters, and {MAX_DEPTH} brackets open at once.");
            return Err(Error::usage("expression too large").note(note));
        }
        let rest = match terminated(|text| binary(text, 0), multispace0).parse(text) {
            Ok(("", expression)) => return Ok(expression),
            Ok((rest, _)) => rest,
            Err(nom::Err::Error(error) | nom::Err::Failure(error)) => error.input,
            Err(nom::Err::Incomplete(_)) => "",
        };
        Err(match rest.trim() {
            "" if text.is_empty() => Error::usage("an expression is needed"),
            "" => Error::usage(format!("`{}` ends too soon", excerpt(text, 60))),
            rest if rest.starts_with('(') && rest != text => {
                Error::usage("a procedure cannot be called here").note("That would change the run.")
            }
            rest => Error::usage(format!("cannot make sense of `{}`", excerpt(rest, 60))),
        })
    }
}

fn blank<'a, P: Parser<&'a str, Error = nom::error::Error<&'a str>>>(
    parser: P,
) -> impl Parser<&'a str, Output = P::Output, Error = P::Error> {
    preceded(multispace0, parser)
}

fn name(text: &str) -> Parsed<'_, &str> {
    recognize((satisfy(char::is_alphabetic), take_while(|one: char| one.is_alphanumeric() || "_?".contains(one))))
        .parse(text)
}

/// A spelling in letters must be a whole word.
fn symbol<'a>(text: &'a str, spelling: &'static str) -> Parsed<'a, &'a str> {
    if spelling.starts_with(char::is_alphabetic) {
        blank(verify(name, |word: &str| word.eq_ignore_ascii_case(spelling))).parse(text)
    } else {
        blank(tag(spelling)).parse(text)
    }
}

/// binary = [not | sign] operand {operator operand}, where each operand is a binary of the next level.
fn binary(text: &str, level: usize) -> Parsed<'_> {
    let prefixes: &[_] = match level {
        RELATIONS => &[("not", Some(Prefix::Not)), ("!", Some(Prefix::Not)), ("¬", Some(Prefix::Not))],
        TERMS => &[("-", Some(Prefix::Minus)), ("+", None)],
        _ => &[],
    };
    if let Some((rest, prefix)) =
        prefixes.iter().find_map(|&(spelling, prefix)| Some((symbol(text, spelling).ok()?.0, prefix)))
    {
        let (rest, operand) = binary(rest, level)?;
        return Ok((
            rest,
            prefix.into_iter().fold(operand, |operand, prefix| Expression::Prefixed(prefix, operand.into())),
        ));
    }
    let Some(operators) = LEVELS.get(level) else { return suffixed(text) };
    let (mut text, mut left) = binary(text, level + 1)?;
    while let Some((rest, infix)) =
        operators.iter().find_map(|&(spelling, infix)| Some((symbol(text, spelling).ok()?.0, infix)))
    {
        let (rest, right) = binary(rest, level + 1)?;
        (text, left) = (rest, Expression::Binary(left.into(), infix, right.into()));
    }
    Ok((text, left))
}

enum Suffix {
    Subscripts(Vec<Expression>),
    Field(Field),
}

/// suffixed = primary {"[" binary {"," binary} "]" | "." field}
fn suffixed(text: &str) -> Parsed<'_> {
    let list = separated_list1(blank(char(',')), |text| binary(text, 0));
    let subscripts = preceded(blank(char('[')), cut(terminated(list, blank(char(']'))))).map(Suffix::Subscripts);
    let suffixes = many0(alt((subscripts, preceded(blank(char('.')), cut(blank(field))).map(Suffix::Field))));
    let attach = |operand: Expression, suffix| match suffix {
        Suffix::Subscripts(subscripts) => Expression::Subscripted(operand.into(), subscripts),
        Suffix::Field(field) => Expression::Partial(operand.into(), field),
    };
    (blank(primary), suffixes).map(|(primary, suffixes)| suffixes.into_iter().fold(primary, attach)).parse(text)
}

/// field = "[" top ":" width "]" | name
fn field(text: &str) -> Parsed<'_, Field> {
    let bits = delimited(char('['), separated_pair(blank(u8), blank(char(':')), blank(u8)), blank(char(']')));
    let named = |name: &str| FIELDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, field)| field);
    alt((map_opt(bits, |(top, width)| Field::checked(top, width)), map_opt(name, named))).parse(text)
}

/// primary = number | "true" | "false" | name | "|" characters "|" | "$" name | "[" level "," offset "]" | "(" binary ")"
fn primary(text: &str) -> Parsed<'_> {
    let couple = delimited(char('['), separated_pair(blank(u8), blank(char(',')), blank(u16)), blank(char(']')));
    alt((
        number.map(Expression::Number),
        value(Expression::Truth(true), |text| symbol(text, "true")),
        value(Expression::Truth(false), |text| symbol(text, "false")),
        name.map(|name| Expression::Name(name.to_owned())),
        delimited(char('|'), is_not("|"), char('|')).map(|name: &str| Expression::Name(name.to_owned())),
        preceded(char('$'), name).map(|name| Expression::Machine(name.to_owned())),
        map_opt(couple, |(level, offset)| Couple::new(level, offset).map(Expression::Couple)),
        preceded(char('('), cut(terminated(|text| binary(text, 0), blank(char(')'))))),
    ))
    .parse(text)
}

/// number = '4"' hexadecimal '"' | "0x" hexadecimal | decimal ["e" exponent]
fn number(text: &str) -> Parsed<'_, Word> {
    let digits = alt((delimited(tag("4\""), hex_digit1, char('"')), preceded(tag_no_case("0x"), hex_digit1)));
    let bits =
        |digits| u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= Word::VALUE.mask()).map(Word::operand);
    let fraction = || (char('.'), digit1);
    let mantissa = alt((recognize((digit1, opt(fraction()))), recognize(fraction())));
    let decimal = recognize((mantissa, opt((one_of("eE"), opt(one_of("+-")), digit1))));
    alt((map_opt(digits, bits), map_opt(decimal, |digits: &str| from_f64(digits.parse().ok()?)))).parse(text)
}
