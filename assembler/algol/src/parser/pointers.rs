//! The statements, tests and declarations that go with pointers. None of their words is reserved.

use b6700_tree::Relation;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::preceded;

use super::expressions::{expression, infix, sum};
use super::input::{Expected, Parsed, Tokens, identifier, list, parenthesized_list};
use crate::syntax::{
    CharacterTest, Declared, Expression, ExpressionKind, Infix, Link, Manner, Replacement, SourcePart, StatementKind,
    TableDeclaration, TableKind, Updated,
};
use crate::token::Symbol::*;

const REPLACE_FORM: &str = "Characters are moved as in `replace p by \"total \", n for 5 digits, q for 20`.";
const SCAN_FORM: &str = "Characters are passed over as in `scan q:p for left:80 while = \" \"`.";

fn word_in_any_case<'t>(wanted: &'static str) -> impl Fn(Tokens<'t>) -> Parsed<'t, ()> {
    move |input| {
        if input.next().identifier().is_some_and(|found| found.eq_ignore_ascii_case(wanted)) {
            Ok((input.advance(), ()))
        } else {
            input.error(Expected::Identifier)
        }
    }
}

fn relation_of(operator: Infix) -> Option<Relation> {
    if let Infix::Relation(relation) = operator { Some(relation) } else { None }
}

pub fn begins_replacement(input: Tokens) -> bool {
    (input.next().is_word("replace") || input.next().is_word("scan")) && begins_pointer(input.advance())
}

/// Only on the B6700 are the words reserved, so that a parenthesis or a condition may follow.
fn begins_pointer(input: Tokens) -> bool {
    input.next().identifier().is_some() || input.in_large() && (input.next().is(LeftParenthesis) || input.next().is(If))
}

/// replacement = "replace" updated "by" source part { "," source part } | "scan" source part
pub fn replacement(input: Tokens) -> Parsed<StatementKind> {
    let (rest, destination, sources) = if input.next().is_word("scan") {
        let (rest, source) = cut(source_part).parse(input.advance())?;
        if !matches!(source.manner, Manner::WhileRelated(..) | Manner::WhileMember(..)) {
            return rest.failure(Expected::Phrase("`while` or `until`"), SCAN_FORM);
        }
        (rest, None, vec![source])
    } else {
        let (rest, destination) = cut(updated).parse(input.advance())?;
        let (rest, ()) =
            word_in_any_case("by")(rest).or_else(|_| rest.failure(Expected::Phrase("`by`"), REPLACE_FORM))?;
        let (rest, sources) = list(source_part)(rest)?;
        (rest, Some(destination), sources)
    };
    Ok((rest, StatementKind::Replace(Box::new(Replacement { destination, sources }))))
}

/// updated = [ identifier ":" ] expression
fn updated(input: Tokens) -> Parsed<Updated> {
    let (rest, variable) = match identifier(input) {
        Ok((rest, name)) if rest.next().is(Colon) => (rest.advance(), Some(Expression::from(name))),
        _ => (input, None),
    };
    expression(rest).map(|(rest, value)| (rest, Updated { variable, value }))
}

/// source part = updated [ "for" updated [ "words" | "digits" | "sdigits" ] ] [ "with" expression | condition ]
fn source_part(input: Tokens) -> Parsed<SourcePart> {
    let (rest, source) = updated(input)?;
    let (rest, count) = after_for(rest, updated)?;
    let (rest, manner) = match rest.next().identifier() {
        Some("words") if count.is_some() => (rest.advance(), Manner::Words),
        Some(unit @ ("digits" | "sdigits")) if count.is_some() => {
            (rest.advance(), Manner::Digits { signed: unit == "sdigits" })
        }
        Some("NUMERIC") if count.is_some() && rest.in_large() => (rest.advance(), Manner::Numeric),
        Some("with") => cut(expression).map(Manner::Translated).parse(rest.advance())?,
        _ => condition(rest)?,
    };
    Ok((rest, SourcePart { source, count, manner }))
}

/// condition = [ ( "while" | "until" ) ( relational operator | "in" ) sum ]
fn condition(input: Tokens) -> Parsed<Manner> {
    let (is_while, operand) = (input.next().is(While), input.advance().advance());
    if !is_while && !input.next().is(Until) {
        return Ok((input, Manner::Characters));
    }
    match infix(input.ahead(1)).and_then(relation_of) {
        Some(relation) => cut(sum)
            .map(|delimiter| Manner::WhileRelated(if is_while { relation } else { relation.opposite() }, delimiter))
            .parse(operand),
        None if input.ahead(1).is_word("in") && operand.next().identifier().is_some() => {
            cut(sum).map(|set| Manner::WhileMember(is_while, set)).parse(operand)
        }
        None if is_while => input.advance().failure(Expected::Phrase("a relation or `in`"), SCAN_FORM),
        // This `until` ends a do statement.
        None => Ok((input, Manner::Characters)),
    }
}

/// A `for` that begins a for statement means that a `;` is missing, and is left for the block to complain about.
fn after_for<'t, T>(input: Tokens<'t>, count: fn(Tokens<'t>) -> Parsed<'t, T>) -> Parsed<'t, Option<T>> {
    if input.next().is(For) && (input.in_large() || !input.ahead(2).is(Becomes)) {
        return cut(count).map(Some).parse(input.advance());
    }
    Ok((input, None))
}

/// character test = sum "in" sum [ "for" sum ] | sum relational operator sum "for" sum
///
/// `first` has been parsed from `start` up to `input`, and is given back if nothing of a test follows it.
pub fn character_test<'t>(start: Tokens<'t>, input: Tokens<'t>, first: Expression<'t>) -> Parsed<'t, Expression<'t>> {
    let is_relation = match &first.kind {
        ExpressionKind::Chain(_, links) => matches!(links[..], [Link { operator: Infix::Relation(_), .. }]),
        _ => false,
    };
    let (rest, set) = opt(preceded(word_in_any_case("in"), sum)).parse(input)?;
    let (rest, count) = if is_relation || set.is_some() { after_for(rest, sum)? } else { (rest, None) };
    let test = match (first, set) {
        (subject, Some(other)) => CharacterTest { subject, relation: None, other, count },
        (Expression { kind: ExpressionKind::Chain(subject, mut links), .. }, None) if count.is_some() => {
            let Link { operator, operand, .. } = links.remove(0);
            CharacterTest { subject: *subject, relation: relation_of(operator), other: operand, count }
        }
        (first, None) => return Ok((input, first)),
    };
    Ok((rest, Expression::new(ExpressionKind::CharacterTest(Box::new(test)), start.span_to(rest))))
}

/// table declaration = ( "truthset" | "translatetable" ) table { "," table }
pub fn table_declaration(input: Tokens) -> Parsed<Declared> {
    let kind = if input.next().is_word("truthset") { TableKind::Truthset } else { TableKind::Translation };
    list(table).map(|tables| Declared::Tables(kind, tables)).parse(input.advance())
}

/// table = identifier "(" entry { "," entry } ")"
fn table(input: Tokens) -> Parsed<TableDeclaration> {
    const FORM: &str = "Tables are declared as in `truthset signs(\"+-\")` and `translatetable up(\"ab\" to \"AB\")`.";
    let entries = parenthesized_list(entry, FORM);
    (identifier, entries).map(|(name, entries)| TableDeclaration { name, entries }).parse(input)
}

/// entry = expression [ "to" expression ]
fn entry(input: Tokens<'_>) -> Parsed<'_, (Expression<'_>, Option<Expression<'_>>)> {
    (expression, opt(preceded(word_in_any_case("to"), cut(expression)))).parse(input)
}
