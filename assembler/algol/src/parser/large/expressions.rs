//! Attributes, case expressions, strings, and the operators `IS` and `!!`.

use nom::Parser;
use nom::combinator::cut;
use nom::multi::many1;
use nom::sequence::{delimited, preceded};

use super::transput::{begins_transput, transput};
use crate::parser::expressions::{self, expression, spanning, sum};
use crate::parser::input::{Expected, Parsed, Tokens, expect, identifier, nested, parenthesized_list, symbol};
use crate::syntax::{CaseId, Expression, ExpressionKind, LargeExpression};
use crate::token::Kind;
use crate::token::Symbol::*;

fn large<'t>(start: Tokens<'t>, rest: Tokens<'t>, form: LargeExpression<'t>) -> Parsed<'t, Expression<'t>> {
    spanning(start, rest, ExpressionKind::Large(Box::new(form)))
}

/// side = sum { "!!" sum } | sum ( "IS" | "ISNT" ) sum
pub fn side(input: Tokens) -> Parsed<Expression> {
    let (rest, first) = sum(input)?;
    let is = rest.next().is_standard("IS");
    if is || rest.next().is_standard("ISNT") {
        let (rest, second) = cut(sum).parse(rest.advance())?;
        return large(input, rest, LargeExpression::Same(first, is, second));
    }
    if !rest.next().is(Catenate) {
        return Ok((rest, first));
    }
    let (rest, others) = many1(preceded(symbol(Catenate), cut(sum))).parse(rest)?;
    large(input, rest, LargeExpression::Catenation(std::iter::once(first).chain(others).collect()))
}

/// primary = simple primary [ "." attribute ]
pub fn primary(input: Tokens) -> Parsed<Expression> {
    let (rest, whole) = simple_primary(input)?;
    match identifier(rest.advance()) {
        Ok((after, name)) if rest.next().is(Dot) => large(input, after, LargeExpression::Attribute(whole, name)),
        _ => Ok((rest, whole)),
    }
}

/// simple primary = "*" | string | "VALUE" "(" mnemonic ")" | transput | case expression | ALGOL 60's primary
fn simple_primary(input: Tokens) -> Parsed<Expression> {
    let after = input.advance();
    match &input.next().kind {
        Kind::Symbol(Times) => large(input, after, LargeExpression::Star),
        Kind::Hex(digits) => large(input, after, LargeExpression::Hex(digits)),
        Kind::Text(bytes) => spanning(input, after, ExpressionKind::String(bytes)),
        Kind::Symbol(Value) => {
            const FORM: &str = "The number of a mnemonic is written as in `VALUE(DISK)`.";
            let (open, close) = (expect(LeftParenthesis, FORM), expect(RightParenthesis, FORM));
            let (rest, name) = delimited(open, cut(identifier), close).parse(after)?;
            large(input, rest, LargeExpression::Mnemonic(name))
        }
        _ if input.next().is_standard("EMPTY") => spanning(input, after, ExpressionKind::String(&[])),
        _ if input.next().is_standard("case") => nested(input, case_expression),
        _ if begins_transput(input) => {
            let (rest, transput) = nested(input, transput)?;
            large(input, rest, LargeExpression::Transput(transput))
        }
        _ => expressions::primary(input),
    }
}

/// case expression = "CASE" expression "OF" "(" expression "," expression { "," expression } ")"
fn case_expression(input: Tokens) -> Parsed<Expression> {
    const FORM: &str = "A case expression is written `CASE I OF (A, B, C)`, with at least two to choose from.";
    let (rest, index) = cut(expression).parse(input.advance())?;
    if !rest.next().is_word("of") {
        return rest.failure(Expected::Phrase("`OF`"), FORM);
    }
    let (after, mut values) = parenthesized_list(expression, FORM)(rest.advance())?;
    let (arms, case, span) = (values.len(), CaseId(input.behind().len()), index.span);
    let Some(last) = values.pop().filter(|_| arms > 1) else { return rest.failure(Expected::Symbol(Comma), FORM) };
    let mut index = Some(index);
    let selects = |arm| {
        let selects = LargeExpression::Selects { index: index.take(), arm, arms, case };
        Expression::new(ExpressionKind::Large(Box::new(selects)), span)
    };
    spanning(input, after, ExpressionKind::Conditional((0..).map(selects).zip(values).collect(), Box::new(last)))
}
