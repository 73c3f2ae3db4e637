//! Simula's statements.
//!
//! The words of the try statement are not reserved. Each is known by standing before something that no identifier can.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::{many0, many1};
use nom::sequence::{delimited, preceded, terminated};

use super::expressions::remote;
use super::{keyword, word};
use crate::parser::expressions::expression;
use crate::parser::input::{Expected, Parsed, Tokens, expect, identifier, list, symbol};
use crate::parser::statements::statement;
use crate::syntax::{
    Activation, Choice, Class, ExpressionKind, Heading, Inspection, SimulaExpression, SimulaStatement, StatementKind,
    Timing, Try,
};
use crate::token::Symbol::*;
use crate::token::{Keyword, Kind, Token};

/// The statement that stands next, unless it is one that Simula has in common with ALGOL.
pub fn simula_statement(input: Tokens) -> Option<Parsed<StatementKind>> {
    let rest = input.advance();
    let parsed = match input.next().kind {
        Kind::Keyword(Keyword::When | Keyword::Otherwise) => return Some(Ok((input, StatementKind::Dummy))),
        _ if continues_try(input) => return Some(Ok((input, StatementKind::Dummy))),
        Kind::Keyword(Keyword::Inspect) => inspection(rest),
        Kind::Keyword(Keyword::Inner) => Ok((rest, SimulaStatement::Inner)),
        Kind::Keyword(Keyword::Activate | Keyword::Reactivate) => activation(input),
        Kind::Symbol(Switch) => choice(rest),
        _ if input.next().is_word("try") && begins_statement(rest.next()) => try_statement(rest),
        _ if input.next().is_word("throw") && begins_object(rest.next()) && !continues_try(rest) => {
            cut(expression).map(SimulaStatement::Throw).parse(rest)
        }
        Kind::Identifier(_)
        | Kind::Keyword(Keyword::New | Keyword::This)
        | Kind::Symbol(LeftParenthesis)
        | Kind::Text(_) => {
            return Some(assignment_or_call(input));
        }
        _ => return None,
    };
    Some(parsed.map(|(rest, own)| (rest, StatementKind::Simula(Box::new(own)))))
}

fn begins_object(token: &Token) -> bool {
    matches!(
        token.kind,
        Kind::Identifier(_) | Kind::Keyword(Keyword::New | Keyword::This | Keyword::None) | Kind::Symbol(If)
    )
}

fn begins_statement(token: &Token) -> bool {
    use Keyword::{Activate, Inner, Inspect, Reactivate};
    begins_object(token)
        || matches!(
            token.kind,
            Kind::Symbol(Begin | For | While | Goto | Switch) | Kind::Keyword(Activate | Reactivate | Inspect | Inner)
        )
}

/// Whether a `catch` or a `finally` stands next.
fn continues_try(input: Tokens) -> bool {
    (input.next().is_word("catch") && input.ahead(1).identifier().is_some())
        || (input.next().is_word("finally") && begins_statement(input.ahead(1)))
}

/// assignment or call = left part { ":=" left part } ":=" expression | the same with ":-" | remote | prefixed block
/// prefixed block = identifier [ actual parameter part ] block
fn assignment_or_call(input: Tokens) -> Parsed<StatementKind> {
    let own = |rest, statement| Ok((rest, StatementKind::Simula(Box::new(statement))));
    let (mut rest, mut last) = remote(input)?;
    let (sign, mut left_parts) = (&rest.next().kind, Vec::new());
    while matches!(sign, Kind::Symbol(Becomes) | Kind::Keyword(Keyword::Denotes)) && rest.next().kind == *sign {
        left_parts.push(last);
        (rest, last) = cut(expression).parse(rest.advance())?;
    }
    let is_call = match &last.kind {
        ExpressionKind::Simula(inner) => matches!(**inner, SimulaExpression::Remote(..) | SimulaExpression::New(..)),
        kind => matches!(kind, ExpressionKind::Identifier(_) | ExpressionKind::Call(..)),
    };
    let (prefix, actuals) = match (sign, last.kind) {
        (Kind::Symbol(Begin), ExpressionKind::Identifier(prefix)) => (prefix, Vec::new()),
        (Kind::Symbol(Begin), ExpressionKind::Call(prefix, actuals)) => (prefix, actuals),
        (_, kind) => {
            last.kind = kind;
            return match sign {
                Kind::Symbol(Becomes) => Ok((rest, StatementKind::Assignment(left_parts, last))),
                Kind::Keyword(Keyword::Denotes) => own(rest, SimulaStatement::Denotes(left_parts, last)),
                _ if is_call && *sign != Kind::Symbol(Equal) => own(rest, SimulaStatement::Evaluate(last)),
                _ => rest.failure(
                    Expected::Symbol(Becomes),
                    "An assignment is written `x := 1`, or `p :- q` for a reference.",
                ),
            };
        }
    };
    let (rest, body) = statement(rest)?;
    let (protected, hidden, virtuals) = Default::default();
    own(
        rest,
        SimulaStatement::PrefixedBlock(
            Class { prefix: Some(prefix), heading: Heading::of(prefix), protected, hidden, virtuals, body },
            actuals,
        ),
    )
}

/// inspection = "inspect" expression ( "do" statement | when clause { when clause } ) [ "otherwise" statement ]
/// when clause = "when" identifier "do" statement
fn inspection(input: Tokens) -> Parsed<SimulaStatement> {
    const FORM: &str = "An inspection is written `inspect x do S`, or `inspect x when C do S when D do T`.";
    let (rest, object) = cut(expression).parse(input)?;
    let (rest, clauses) = if rest.next().is_keyword(Keyword::When) {
        many1((delimited(keyword(Keyword::When), cut(identifier).map(Some), expect(Do, FORM)), statement))
            .parse(rest)?
    } else {
        preceded(expect(Do, FORM), statement).map(|body| vec![(None, body)]).parse(rest)?
    };
    let (rest, otherwise) = opt(preceded(keyword(Keyword::Otherwise), statement)).parse(rest)?;
    Ok((rest, SimulaStatement::Inspect(Inspection { object, clauses, otherwise })))
}

/// activation = ( "activate" | "reactivate" ) expression [ ( "at" | "delay" | "before" | "after" ) expression [ "prior" ] ]
fn activation(input: Tokens) -> Parsed<SimulaStatement> {
    let (rest, process) = cut(expression).parse(input.advance())?;
    let (rest, timing) = match rest.next().identifier().and_then(|word| word.parse::<Timing>().ok()) {
        Some(timing) => cut(expression).map(|value| Some((timing, value))).parse(rest.advance())?,
        None => (rest, None),
    };
    let (rest, prior) = opt(word("prior")).parse(rest)?;
    let reactivates = input.next().is_keyword(Keyword::Reactivate);
    Ok((rest, SimulaStatement::Activate(Activation { reactivates, process, timing, prior: prior.is_some() })))
}

/// try statement = "try" statement { "catch" identifier identifier "do" statement } [ "finally" statement ]
fn try_statement(input: Tokens) -> Parsed<SimulaStatement> {
    const FORM: &str = "A try statement is written `try S catch C x do T finally U`, with no `;` between its parts.";
    let clause = (word("catch"), cut(identifier), cut(identifier), expect(Do, FORM), statement)
        .map(|((), class, variable, _, handler)| (class, variable, handler));
    let (rest, (body, clauses, finally)) =
        (statement, many0(clause), opt(preceded(word("finally"), statement))).parse(input)?;
    if clauses.is_empty() && finally.is_none() {
        return rest.failure(Expected::Phrase("`catch` or `finally`"), FORM);
    }
    Ok((rest, SimulaStatement::Try(Try { body, clauses, finally })))
}

/// switch statement = "switch" "(" expression ":" expression ")" expression "begin" { arm ";" } "end"
/// arm = "when" case { "," case } "do" statement
fn choice(input: Tokens) -> Parsed<SimulaStatement> {
    const FORM: &str = "A switch statement is written `switch (1:9) n begin when 1, 3:5 do S; when none do T end`.";
    let range = (
        expect(LeftParenthesis, FORM),
        cut(expression),
        expect(Colon, FORM),
        cut(expression),
        expect(RightParenthesis, FORM),
    );
    let cases = list(|input| (expression, opt(preceded(symbol(Colon), cut(expression)))).parse(input));
    let arm =
        (delimited(keyword(Keyword::When), cases, expect(Do, FORM)), terminated(statement, many0(symbol(Semicolon))));
    (range, cut(expression), expect(Begin, FORM), many0(arm), expect(End, FORM))
        .map(|((_, low, _, high, _), key, _, arms, _)| {
            SimulaStatement::Switch(Choice { range: (low, Some(high)), key, arms })
        })
        .parse(input)
}
