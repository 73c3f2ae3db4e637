//! Assignments inside expressions, concatenation, array rows, and bits counted from the left.

use b6700_microcode::word::Word;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::parser::expressions::{expression, partial_word, sum};
use crate::parser::input::{Expected, Parsed, Tokens, expect, identifier, list, nested, symbol};
use crate::syntax::{ArrayRow, Bits, Expression, ExpressionKind, Infix, Insertion, Link};
use crate::token::Number;
use crate::token::Symbol::*;

/// operand = variable ":=" expression | partial word { insertion }
///
/// What is assigned ends where the variable's type says, so `I := I + 1 = N` compares the new `I` with `N`.
pub fn operand(input: Tokens) -> Parsed<Expression> {
    let (rest, first) = partial_word(input)?;
    if !input.in_large()
        && input.next().is_word("case")
        && rest.next().symbol().is_none()
        && rest.ahead(1).is_word("of")
    {
        return input.refuse("CASE as an expression is not supported", "Use a case statement, or IF and ELSE.");
    }
    let (rest, form) = match rest.next().symbol() {
        Some(Becomes) => {
            let rule = if input.next().boolean || rest.ahead(1).is(If) { expression } else { sum };
            let (rest, value) = nested(rest.advance(), |value| cut(rule).parse(value))?;
            (rest, ExpressionKind::Assignment(Box::new(first), Box::new(value)))
        }
        Some(Ampersand) => {
            let (rest, insertions) = many0(insertion).parse(rest)?;
            (rest, ExpressionKind::Concatenation(Box::new(first), insertions))
        }
        _ => return Ok((rest, first)),
    };
    Ok((rest, Expression::new(form, input.span_to(rest))))
}

/// insertion = "&" operand "[" expression ":" [ expression ":" ] expression "]"
fn insertion(input: Tokens) -> Parsed<Insertion> {
    const FORM: &str = "A concatenation is written `X & Y [to:from:width]`.";
    let (start, _) = symbol(Ampersand)(input)?;
    let (rest, source) = nested(start, |start| cut(if start.in_large() { sum } else { operand }).parse(start))?;
    let bits = (cut(expression), expect(Colon, FORM), cut(expression), opt(preceded(symbol(Colon), cut(expression))));
    let (rest, (_, (to, _, second, third), _)) =
        (expect(LeftBracket, FORM), bits, expect(RightBracket, FORM)).parse(rest)?;
    let (from, width) = match third {
        Some(width) => (Some(bit_number(input, second)), width),
        None => (None, second),
    };
    Ok((rest, Insertion { source, field: Bits { top: bit_number(input, to), width }, from }))
}

/// A bit's number, counted from the right. Only the B5500 counts from the left.
pub fn bit_number<'t>(input: Tokens, bit: Expression<'t>) -> Expression<'t> {
    if !input.in_deck() || input.in_large() {
        return bit;
    }
    let span = bit.span;
    let leftmost = Expression::new(ExpressionKind::Number(Number::of_bits(Word::VALUE.top().into())), span);
    Expression::new(
        ExpressionKind::Chain(Box::new(leftmost), vec![Link { operator: Infix::Minus, span, operand: bit }]),
        span,
    )
}

/// What the `[` that stands next turns out to hold.
#[derive(PartialEq)]
pub enum Brackets {
    Subscripts,
    /// It ends in `*]`.
    Row,
    /// It has a `:`, so it belongs to a concatenation.
    Bits,
}

pub fn brackets(input: Tokens) -> Brackets {
    let mut depth = 0usize;
    for pair in input.rest().windows(2).take_while(|pair| !pair[0].is(Semicolon)) {
        match pair[0].symbol() {
            Some(LeftBracket) if depth < crate::limits::NESTING => depth += 1,
            Some(RightBracket) if depth > 1 => depth -= 1,
            Some(LeftBracket | RightBracket) => break,
            Some(star) if star == input.star() && depth == 1 && pair[1].is(RightBracket) => return Brackets::Row,
            Some(Colon) if depth == 1 => return Brackets::Bits,
            _ => {}
        }
    }
    Brackets::Subscripts
}

pub fn begins_row(input: Tokens) -> bool {
    input.next().identifier().is_some() && input.ahead(1).is(LeftBracket) && brackets(input.advance()) == Brackets::Row
}

/// array row = identifier "[" { expression "," } "*" { "," "*" } "]"
pub fn array_row(input: Tokens) -> Parsed<ArrayRow> {
    const FORM: &str = "A row is written `A[*]` or `A[I,*]`, with the stars last.";
    let (rest, (name, _, all, _)) =
        (identifier, expect(LeftBracket, FORM), list(star_or_expression), expect(RightBracket, FORM)).parse(input)?;
    let open = all.iter().rev().take_while(|subscript| subscript.is_none()).count();
    let given = all.len() - open;
    let subscripts: Vec<_> = all.into_iter().flatten().collect();
    if open == 0 || subscripts.len() != given {
        return input.failure(Expected::Phrase("an array row"), FORM);
    }
    Ok((rest, ArrayRow { name, subscripts, open }))
}

pub fn star_or_expression(input: Tokens) -> Parsed<Option<Expression>> {
    if input.next().is(input.star()) { Ok((input.advance(), None)) } else { expression.map(Some).parse(input) }
}
