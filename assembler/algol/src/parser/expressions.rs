//! Expressions. One grammar serves arithmetic, Boolean and designational ones, and the checker checks the types.

use b6700_tree::Relation;
use nom::Parser;
use nom::combinator::cut;
use nom::multi::many0;
use nom::sequence::{delimited, separated_pair};

use super::burroughs::expressions::{self as deck, Brackets};
use super::input::{Expected, Parsed, Tokens, expect, identifier, list, nested, symbol};
use super::large::expressions as large;
use super::pointers::character_test;
use super::simula::expressions as simula;
use crate::syntax::{Bits, Expression, ExpressionKind, Infix, Link, Name, Prefix};
use crate::token::Symbol::*;
use crate::token::{Keyword, Kind, Token};

type Rule<'t> = fn(Tokens<'t>) -> Parsed<'t, Expression<'t>>;

pub fn spanning<'t>(start: Tokens<'t>, rest: Tokens<'t>, kind: ExpressionKind<'t>) -> Parsed<'t, Expression<'t>> {
    Ok((rest, Expression::new(kind, start.span_to(rest))))
}

/// expression = { if clause simple expression "else" } simple expression
pub fn expression(input: Tokens) -> Parsed<Expression> {
    nested(input, |input| {
        if !input.next().is(If) {
            return simple_expression(input);
        }
        let otherwise = expect(Else, "A conditional expression has a value either way: `if B then x else y`.");
        let consequence = if input.in_deck() || input.in_simula() { expression } else { simple_expression };
        let arm = (if_clause, cut(consequence), otherwise).map(|(condition, value, _)| (condition, value));
        let (rest, (arms, last)) = (many0(arm), cut(simple_expression)).parse(input)?;
        spanning(input, rest, ExpressionKind::Conditional(arms, Box::new(last)))
    })
}

/// if clause = "if" expression "then"
pub fn if_clause(input: Tokens) -> Parsed<Expression> {
    delimited(symbol(If), cut(expression), expect(Then, "A condition is written `if B then`.")).parse(input)
}

/// simple expression = Boolean tertiary { "or else" Boolean tertiary }
fn simple_expression(input: Tokens) -> Parsed<Expression> {
    if input.in_simula() {
        chain(input, boolean_tertiary, boolean_tertiary, &[Infix::OrElse])
    } else {
        equivalence(input)
    }
}

/// Boolean tertiary = equivalence { "and then" equivalence }
fn boolean_tertiary(input: Tokens) -> Parsed<Expression> {
    chain(input, equivalence, equivalence, &[Infix::AndThen])
}

/// equivalence = implication { "equiv" implication }
fn equivalence(input: Tokens) -> Parsed<Expression> {
    chain(input, implication, implication, &[Infix::Equivalent])
}

/// implication = Boolean term { "impl" Boolean term }
fn implication(input: Tokens) -> Parsed<Expression> {
    chain(input, boolean_term, boolean_term, &[Infix::Implies])
}

/// Boolean term = Boolean factor { "or" Boolean factor }
fn boolean_term(input: Tokens) -> Parsed<Expression> {
    chain(input, boolean_factor, boolean_factor, &[Infix::Or])
}

/// Boolean factor = Boolean secondary { "and" Boolean secondary }
fn boolean_factor(input: Tokens) -> Parsed<Expression> {
    chain(input, boolean_secondary, boolean_secondary, &[Infix::And])
}

/// Boolean secondary = "not" Boolean secondary | relation
fn boolean_secondary(input: Tokens) -> Parsed<Expression> {
    if !matches!(input.next().symbol(), Some(Not | Caret | Exclamation)) {
        return relation(input);
    }
    let (rest, operand) = nested(input.advance(), |rest| cut(boolean_secondary).parse(rest))?;
    spanning(input, rest, ExpressionKind::Prefixed(Prefix::Not, Box::new(operand)))
}

/// relation = sum [ ( "<" | "<=" | "=" | ">=" | ">" | "!=" ) sum ] | character test
///
/// A longer chain is parsed too, so that the checker can say what is wrong with `a < b < c`.
fn relation(input: Tokens) -> Parsed<Expression> {
    use Relation::*;
    let relations = [Less, NotGreater, Equal, NotLess, Greater, NotEqual].map(Infix::Relation);
    if input.in_simula() {
        let (rest, first) = chain(input, identity, identity, &relations)?;
        return simula::class_test(input, rest, first);
    }
    let side = if input.in_large() { large::side } else { sum };
    let (rest, first) = chain(input, side, side, &relations)?;
    character_test(input, rest, first)
}

/// identity = concatenation [ ( "==" | "=/=" ) concatenation ]
fn identity(input: Tokens) -> Parsed<Expression> {
    chain(input, concatenation, concatenation, &[Infix::Identical, Infix::NotIdentical])
}

/// concatenation = sum { "&" sum }
fn concatenation(input: Tokens) -> Parsed<Expression> {
    chain(input, sum, sum, &[Infix::Concatenate])
}

/// sum = signed term { ( "+" | "-" ) term }
pub fn sum(input: Tokens) -> Parsed<Expression> {
    chain(input, signed_term, term, &[Infix::Plus, Infix::Minus])
}

/// signed term = [ "+" | "-" ] term
fn signed_term(input: Tokens) -> Parsed<Expression> {
    let sign = match input.next().symbol() {
        Some(Plus) => Prefix::Plus,
        Some(Minus) => Prefix::Minus,
        _ => return term(input),
    };
    let (rest, operand) = cut(term).parse(input.advance())?;
    spanning(input, rest, ExpressionKind::Prefixed(sign, Box::new(operand)))
}

/// term = factor { ( "*" | "mux" | "/" | "div" | "mod" ) factor }
fn term(input: Tokens) -> Parsed<Expression> {
    chain(input, factor, factor, &[Infix::Times, Infix::Mux, Infix::Divide, Infix::Div, Infix::Mod])
}

/// factor = partial word { "^" partial word }
fn factor(input: Tokens) -> Parsed<Expression> {
    let operand = if input.in_deck() { deck::operand } else { partial_word };
    chain(input, operand, operand, &[Infix::Power])
}

/// chain = first { operator operand }
fn chain<'t>(input: Tokens<'t>, first: Rule<'t>, operand: Rule<'t>, operators: &[Infix]) -> Parsed<'t, Expression<'t>> {
    let (mut rest, first) = first(input)?;
    let mut links = Vec::new();
    while let Some(operator) = infix(rest.next()).filter(|operator| operators.contains(operator)) {
        let (after, operand) = cut(operand).parse(rest.advance())?;
        links.push(Link { operator, span: rest.next().span, operand });
        rest = after;
    }
    if links.is_empty() {
        Ok((rest, first))
    } else {
        spanning(input, rest, ExpressionKind::Chain(Box::new(first), links))
    }
}

/// No identifier can follow an operand, so there `mod` is the operator even if the program has declared it.
pub fn infix(token: &Token) -> Option<Infix> {
    let symbol = match &token.kind {
        Kind::Symbol(symbol) => symbol,
        Kind::Keyword(Keyword::AndThen) => return Some(Infix::AndThen),
        Kind::Keyword(Keyword::OrElse) => return Some(Infix::OrElse),
        Kind::Keyword(Keyword::Identical) => return Some(Infix::Identical),
        Kind::Keyword(Keyword::NotIdentical) => return Some(Infix::NotIdentical),
        _ => return token.is_word("mod").then_some(Infix::Mod).or(token.is_word("mux").then_some(Infix::Mux)),
    };
    Some(match symbol {
        Power | Caret => Infix::Power,
        Times => Infix::Times,
        Slash => Infix::Divide,
        Div => Infix::Div,
        Plus => Infix::Plus,
        Minus => Infix::Minus,
        Less => Infix::Relation(Relation::Less),
        NotGreater => Infix::Relation(Relation::NotGreater),
        Equal => Infix::Relation(Relation::Equal),
        NotLess => Infix::Relation(Relation::NotLess),
        Greater => Infix::Relation(Relation::Greater),
        NotEqual => Infix::Relation(Relation::NotEqual),
        And => Infix::And,
        Or | Exclamation => Infix::Or,
        Impl => Infix::Implies,
        Equiv => Infix::Equivalent,
        Ampersand => Infix::Concatenate,
        _ => return None,
    })
}

/// partial word = primary { "." "[" expression ":" expression "]" }
pub fn partial_word(input: Tokens) -> Parsed<Expression> {
    const FORM: &str = "A partial word is written `x.[top:width]`, and a number has digits after its point.";
    if input.in_simula() {
        return simula::remote(input);
    }
    let (rest, whole) = if input.in_large() { large::primary(input)? } else { primary(input)? };
    if !rest.next().is(Dot) {
        return Ok((rest, whole));
    }
    if input.in_deck() && rest.ahead(1).identifier().is_some() {
        let note = "Only the B6700's files have attributes, and a partial word is written `X.[first:width]`.";
        return rest.refuse("file attributes and named fields are not supported", note);
    }
    let pair = separated_pair(cut(expression), expect(Colon, FORM), cut(expression));
    let bits = delimited((symbol(Dot), expect(LeftBracket, FORM)), pair, expect(RightBracket, FORM));
    let (rest, fields) =
        many0(bits.map(|(top, width)| Bits { top: deck::bit_number(input, top), width })).parse(rest)?;
    spanning(input, rest, ExpressionKind::PartialWord(Box::new(whole), fields))
}

/// primary = number | "true" | "false" | string | designator | [ type ] "(" expression ")"
pub fn primary(input: Tokens) -> Parsed<Expression> {
    let after = input.advance();
    let (rest, kind) = match &input.next().kind {
        Kind::Identifier(_) => designator(input)?,
        Kind::Number(number) => (after, ExpressionKind::Number(**number)),
        Kind::String(text) => (after, ExpressionKind::String(text.as_bytes())),
        Kind::Format(phrases) => (after, ExpressionKind::Format(phrases)),
        Kind::Symbol(True) => (after, ExpressionKind::Logical(true)),
        Kind::Symbol(False) => (after, ExpressionKind::Logical(false)),
        Kind::Symbol(LeftParenthesis) => parenthesized.map(ExpressionKind::Parenthesized).parse(input)?,
        Kind::Symbol(kind @ (Integer | Real | Boolean)) if after.next().is(LeftParenthesis) => {
            let transfer = match kind {
                Integer => Prefix::Round,
                Real => Prefix::AsReal,
                _ => Prefix::AsBoolean,
            };
            let (rest, mut actuals) = actual_parameter_part(after)?;
            let text = if *kind == Integer { "integer(p, n)" } else { "real(p, n)" };
            match actuals.len() {
                1 => (rest, ExpressionKind::Prefixed(transfer, Box::new(actuals.remove(0)))),
                _ => (rest, ExpressionKind::Call(Name { text, span: input.next().span }, actuals)),
            }
        }
        Kind::Symbol(Plus | Minus) => {
            let note = "A sign cannot follow an operator. Use parentheses, as in `a * (-b)`.";
            return input.refuse("misplaced sign", note);
        }
        Kind::Symbol(If) => {
            let note = "After an operator or `then`, a conditional expression needs parentheses.";
            return input.refuse("misplaced `if`", note);
        }
        _ => return input.error(Expected::Phrase("an expression")),
    };
    spanning(input, rest, kind)
}

fn parenthesized(input: Tokens) -> Parsed<Box<Expression>> {
    let close = expect(RightParenthesis, "A `(` is still open.");
    delimited(symbol(LeftParenthesis), cut(expression), close).map(Box::new).parse(input)
}

/// designator = identifier [ "[" expression { "," expression } "]" | actual parameter part ]
fn designator(input: Tokens) -> Parsed<ExpressionKind> {
    let (rest, name) = identifier(input)?;
    let brackets = (input.in_deck() && rest.next().is(LeftBracket)).then(|| deck::brackets(rest));
    match rest.next().symbol() {
        _ if brackets == Some(Brackets::Row) => deck::array_row.map(ExpressionKind::Row).parse(input),
        Some(LeftBracket) if brackets != Some(Brackets::Bits) => {
            let close = expect(RightBracket, "Subscripts are written `a[i, j]`.");
            delimited(symbol(LeftBracket), list(expression), close)
                .map(|all| ExpressionKind::Subscripted(name, all))
                .parse(rest)
        }
        Some(LeftParenthesis) => actual_parameter_part.map(|actuals| ExpressionKind::Call(name, actuals)).parse(rest),
        _ => Ok((rest, ExpressionKind::Identifier(name))),
    }
}

/// actual parameter part = "(" expression { "," expression } ")"
pub fn actual_parameter_part(input: Tokens) -> Parsed<Vec<Expression>> {
    let close = expect(RightParenthesis, "Parameters are written `p(a, b)`.");
    delimited(symbol(LeftParenthesis), list(expression), close).parse(input)
}
