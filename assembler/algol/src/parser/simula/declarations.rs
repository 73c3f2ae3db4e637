//! Simula's declarations, and the headings of its procedures and classes.

use b6700_microcode::operator::ValueType;
use b6700_tree::Form;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};

use super::keyword;
use crate::parser::declarations::{bound_pair, switch_declaration};
use crate::parser::expressions::expression;
use crate::parser::input::{Expected, Parsed, Tokens, expect, identifier, list, nested, parenthesized_list, symbol};
use crate::parser::statements::statement;
use crate::syntax::{
    ArraySegment, Class, Declared, Expression, Heading, Name, SimulaDeclaration, SimulaProcedure, SimulaType, Specified,
};
use crate::token::Symbol::*;
use crate::token::{Keyword, Kind, Token};

const HEADING_FORM: &str = "A heading is written as in `procedure p(a, b); name b; integer a; real b;`.";

fn begins_type(token: &Token) -> bool {
    use Keyword::{Character, Long, Ref, Short, Text};
    matches!(token.kind, Kind::Symbol(Integer | Real | Boolean) | Kind::Keyword(Character | Long | Ref | Short | Text))
}

pub fn begins_declaration(input: Tokens) -> bool {
    let (first, second) = (input.next(), input.ahead(1));
    begins_type(first)
        || matches!(first.kind, Kind::Symbol(Array | Procedure) | Kind::Keyword(Keyword::Class | Keyword::External))
        || (first.is(Switch) && !second.is(LeftParenthesis))
        || (first.identifier().is_some() && second.is_keyword(Keyword::Class))
}

/// declaration = type item { "," item } | [ type ] "array" array segment { "," array segment } | switch declaration
///     | [ type ] procedure declaration | [ identifier ] class declaration | external declaration
pub fn declaration(input: Tokens) -> Parsed<Declared> {
    let (rest, of) = opt(simula_type).parse(input)?;
    let (rest, declared) = match (&rest.next().kind, of) {
        (Kind::Symbol(Switch), None) => return switch_declaration(rest),
        (Kind::Symbol(Procedure), _) => procedure(input).map(|(rest, it)| (rest, SimulaDeclaration::Procedure(it)))?,
        (Kind::Symbol(Array), _) => {
            let (rest, segments) = list(array_segment)(rest.advance())?;
            (rest, SimulaDeclaration::Arrays(of.unwrap_or(SimulaType::Plain(ValueType::Real)), segments))
        }
        (_, Some(of)) => {
            let (rest, items) = list(item)(rest)?;
            if rest.next().is(LeftParenthesis) {
                return rest.failure(Expected::Symbol(Semicolon), "An array is declared as in `real array a(1:10)`.");
            }
            (rest, SimulaDeclaration::Variables(of, items))
        }
        (Kind::Keyword(Keyword::External), None) => external(rest.advance())?,
        (_, None) => class(rest).map(|(rest, class)| (rest, SimulaDeclaration::Class(Box::new(class))))?,
    };
    Ok((rest, Declared::Simula(declared)))
}

/// item = identifier [ "=" expression ]
fn item(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, Option<Expression<'_>>)> {
    (identifier, opt(preceded(symbol(Equal), cut(expression)))).parse(input)
}

/// type = [ "short" ] "integer" | [ "long" ] "real" | "Boolean" | "character" | "text" | "ref" "(" identifier ")"
fn simula_type(input: Tokens) -> Parsed<SimulaType> {
    const FORM: &str = "A reference names its class, as in `ref(Point) p`.";
    let rest = input.advance();
    let (rest, kind) = match input.next().kind {
        Kind::Symbol(Integer) => (rest, ValueType::Integer),
        Kind::Symbol(Real) => (rest, ValueType::Real),
        Kind::Symbol(Boolean) => (rest, ValueType::Boolean),
        Kind::Keyword(Keyword::Character) => (rest, ValueType::Character),
        Kind::Keyword(Keyword::Text) => (rest, ValueType::Text),
        Kind::Keyword(Keyword::Short) => (expect(Integer, "The type is `short integer`.")(rest)?.0, ValueType::Integer),
        Kind::Keyword(Keyword::Long) => (expect(Real, "The type is `long real`.")(rest)?.0, ValueType::Double),
        Kind::Keyword(Keyword::Ref) => {
            return delimited(expect(LeftParenthesis, FORM), cut(identifier), expect(RightParenthesis, FORM))
                .map(SimulaType::Ref)
                .parse(rest);
        }
        _ => return input.error(Expected::Phrase("a type")),
    };
    Ok((rest, SimulaType::Plain(kind)))
}

/// array segment = identifier { "," identifier } "(" bound pair { "," bound pair } ")"
fn array_segment(input: Tokens) -> Parsed<ArraySegment> {
    const FORM: &str = "An array has a lower and an upper bound in each dimension, as in `a(1:10, 0:n)`.";
    let bounds = parenthesized_list(bound_pair, FORM);
    (list(identifier), bounds).map(|(names, bounds)| ArraySegment { names, bounds }).parse(input)
}

/// external declaration = "external" ( "class" | [ type ] "procedure" ) external item { "," external item }
/// external item = identifier [ "=" string ]
fn external(input: Tokens) -> Parsed<SimulaDeclaration> {
    if input.next().identifier().is_some() {
        let note = "Only classes and procedures that are written in Simula can run here.";
        return input.refuse("external procedure in another language", note);
    }
    let (rest, _) = opt(simula_type).parse(input)?;
    if !rest.next().is_keyword(Keyword::Class) && !rest.next().is(Procedure) {
        return rest.failure(Expected::Phrase("`class` or `procedure`"), "Write it as in `external class Stack;`.");
    }
    let (rest, _) = list(item)(rest.advance())?;
    Ok((rest, SimulaDeclaration::External))
}

/// procedure declaration = [ type ] "procedure" heading [ "throws" identifier list ";" ] statement
fn procedure(input: Tokens) -> Parsed<Box<SimulaProcedure>> {
    let (rest, (result, _, heading)) = (opt(simula_type), expect(Procedure, HEADING_FORM), heading).parse(input)?;
    let has_throws = rest.next().is_word("throws") && rest.ahead(1).identifier().is_some();
    let (rest, throws) = if has_throws { identifier_list.map(Some).parse(rest.advance())? } else { (rest, None) };
    let (rest, body) = statement(rest)?;
    Ok((rest, Box::new(SimulaProcedure { heading, result, throws, body })))
}

/// class declaration = [ identifier ] "class" heading { protection } [ "virtual" ":" { specification } ] statement
/// protection = ( "hidden" [ "protected" ] | "protected" [ "hidden" ] ) identifier list ";"
fn class(input: Tokens) -> Parsed<Class> {
    let (mut rest, (prefix, (), heading)) = (opt(identifier), cut(keyword(Keyword::Class)), heading).parse(input)?;
    let (mut protected, mut hidden) = (Vec::new(), Vec::new());
    loop {
        let mut words =
            (opt(keyword(Keyword::Hidden)), opt(keyword(Keyword::Protected)), opt(keyword(Keyword::Hidden)));
        let (after, (hidden_first, is_protected, hidden_last)) = words.parse(rest)?;
        let is_hidden = hidden_first.or(hidden_last);
        if is_protected.or(is_hidden).is_none() {
            break;
        }
        let names;
        (rest, names) = identifier_list(after)?;
        protected.extend(names.iter().filter(|_| is_protected.is_some()));
        hidden.extend(names.iter().filter(|_| is_hidden.is_some()));
    }
    let colon = expect(Colon, "The virtual part is written as in `virtual: procedure draw;`.");
    let (rest, virtuals) = opt(preceded((keyword(Keyword::Virtual), colon), many0(specification))).parse(rest)?;
    let (rest, body) = statement(rest)?;
    Ok((rest, Class { prefix, heading, protected, hidden, virtuals: virtuals.unwrap_or_default(), body }))
}

/// heading = identifier [ "(" identifier list ")" ] ";" { ( "value" | "name" ) identifier list ";" } { specification }
fn heading(input: Tokens) -> Parsed<Heading> {
    let formal_part = delimited(symbol(LeftParenthesis), list(identifier), expect(RightParenthesis, HEADING_FORM));
    let (mut rest, (name, formals, _)) =
        (cut(identifier), opt(formal_part), expect(Semicolon, HEADING_FORM)).parse(input)?;
    let mut heading = Heading::of(name);
    heading.formals = formals.unwrap_or_default();
    loop {
        let names = match rest.next().kind {
            Kind::Symbol(Value) => &mut heading.by_value,
            Kind::Keyword(Keyword::Name) => &mut heading.by_name,
            _ => match opt(specification).parse(rest)? {
                (after, Some(specified)) => {
                    heading.specifications.push(specified);
                    rest = after;
                    continue;
                }
                (_, None) => return Ok((rest, heading)),
            },
        };
        let (after, listed) = identifier_list(rest.advance())?;
        names.extend(listed);
        rest = after;
    }
}

/// specification = ( type | [ type ] "array" | [ type ] "procedure" | "label" | "switch" ) identifier list
///     [ "is" procedure declaration ] ";"
fn specification(input: Tokens) -> Parsed<Specified> {
    let (rest, of) = opt(simula_type).parse(input)?;
    let (rest, form) = match (rest.next().symbol(), of) {
        (Some(Array), _) => (rest.advance(), Form::Array),
        (Some(Procedure), _) => (rest.advance(), Form::Procedure),
        (_, Some(_)) => (rest, Form::Simple),
        (Some(Label), None) => (rest.advance(), Form::Label),
        (Some(Switch), None) if !rest.ahead(1).is(LeftParenthesis) => (rest.advance(), Form::Switch),
        _ => return input.error(Expected::Phrase("a specifier")),
    };
    let is = opt(preceded(keyword(Keyword::Is), |input| nested(input, procedure)));
    let semicolon =
        expect(Semicolon, "A heading lists bare identifiers. After `is` comes a heading, and an empty body.");
    (list(identifier), is, semicolon).map(|(names, is, _)| Specified { form, of, names, is }).parse(rest)
}

fn identifier_list(input: Tokens) -> Parsed<Vec<Name>> {
    terminated(list(identifier), expect(Semicolon, HEADING_FORM)).parse(input)
}
