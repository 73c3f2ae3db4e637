//! Simula's primaries, and the tests of an object's class.

use nom::Parser;
use nom::combinator::{cut, opt};

use crate::limits;
use crate::parser::expressions::{actual_parameter_part, primary};
use crate::parser::input::{Expected, Parsed, Tokens, identifier};
use crate::syntax::{Expression, ExpressionKind, SimulaExpression};
use crate::token::{Keyword, Kind, Symbol};

fn spanning<'t>(start: Tokens<'t>, rest: Tokens<'t>, kind: SimulaExpression<'t>) -> Expression<'t> {
    Expression::new(ExpressionKind::Simula(Box::new(kind)), start.span_to(rest))
}

/// remote = simple primary { "." identifier [ actual parameter part ] | "qua" identifier }
///
/// Each dot puts all that stands before it one level further down the tree, with any dots in its parentheses.
pub fn remote(input: Tokens) -> Parsed<Expression> {
    let levels = &input.context().nested_remotes;
    let beside = levels.take();
    let (mut rest, mut object) = simple_primary(input)?;
    while levels.get() < limits::NESTING {
        let kind;
        (rest, kind) = match rest.next().kind {
            Kind::Symbol(Symbol::Dot) => {
                let (rest, (name, actuals)) = (cut(identifier), opt(actual_parameter_part)).parse(rest.advance())?;
                (rest, SimulaExpression::Remote(object, name, actuals.unwrap_or_default()))
            }
            Kind::Keyword(Keyword::Qua) => cut(identifier)
                .parse(rest.advance())
                .map(|(rest, class)| (rest, SimulaExpression::Qua(object, class)))?,
            _ => {
                levels.set(levels.get().max(beside));
                return Ok((rest, object));
            }
        };
        object = spanning(input, rest, kind);
        levels.set(levels.get() + 1);
    }
    levels.set(beside);
    rest.bare_failure(Expected::LessNesting)
}

/// simple primary = primary | character | string | "none" | "notext" | "this" identifier
///     | "new" identifier [ actual parameter part ]
fn simple_primary(input: Tokens) -> Parsed<Expression> {
    let after = input.advance();
    let (rest, kind) = match &input.next().kind {
        Kind::Character(code) => (after, SimulaExpression::Character(*code)),
        Kind::Text(bytes) => (after, SimulaExpression::Text(bytes)),
        Kind::Keyword(Keyword::None) => (after, SimulaExpression::None),
        Kind::Keyword(Keyword::NoText) => (after, SimulaExpression::NoText),
        Kind::Keyword(Keyword::This) => cut(identifier).map(SimulaExpression::This).parse(after)?,
        Kind::Keyword(Keyword::New) => (cut(identifier), opt(actual_parameter_part))
            .map(|(class, actuals)| SimulaExpression::New(class, actuals.unwrap_or_default()))
            .parse(after)?,
        Kind::Symbol(Symbol::Integer | Symbol::Real | Symbol::Boolean) => {
            return input.error(Expected::Phrase("an expression"));
        }
        _ => return primary(input),
    };
    Ok((rest, spanning(input, rest, kind)))
}

/// class test = object [ ( "is" | "in" ) identifier ], where the object has been read from `start` up to `input`
pub fn class_test<'t>(start: Tokens<'t>, input: Tokens<'t>, object: Expression<'t>) -> Parsed<'t, Expression<'t>> {
    let test = match input.next().keyword() {
        Some(Keyword::Is) => SimulaExpression::Is,
        Some(Keyword::In) => SimulaExpression::In,
        _ => return Ok((input, object)),
    };
    let (rest, class) = cut(identifier).parse(input.advance())?;
    Ok((rest, spanning(start, rest, test(object, class))))
}
