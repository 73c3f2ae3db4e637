//! Declarations, and the headings of procedures.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::{delimited, separated_pair, terminated};

use super::burroughs::declarations as deck;
use super::expressions::expression;
use super::input::{Expected, Parsed, Tokens, expect, identifier, list, symbol};
use super::large::declarations as large;
use super::machines;
use super::pointers::table_declaration;
use super::simula::declarations as simula;
use super::statements::statement;
use crate::syntax::{self, ArraySegment, BoundPair, DeckDeclaration, Declaration, Declared, Name, ProcedureKind};
use crate::token::Reserved;
use crate::token::Symbol::{self, *};

/// Whether `word`, which is not reserved, stands next with more of a declaration after it.
pub fn at_qualifier(input: Tokens, word: &str) -> bool {
    let after = input.ahead(1);
    input.next().is_word(word) && (after.identifier().is_some() || after.symbol().is_some_and(Symbol::is_declarator))
}

/// Takes `word` if it stands next as a word of the system dialect, and says whether it did.
fn system_word<'t>(word: &'static str) -> impl Fn(Tokens<'t>) -> Parsed<'t, bool> {
    move |input| match at_qualifier(input, word) {
        true if input.context().system => Ok((input.advance(), true)),
        true => input.refuse(
            "system dialect in a user's program",
            "Only the MCP may use `private`, `control` and the type `word`.",
        ),
        false => Ok((input, false)),
    }
}

pub fn begins_declaration(input: Tokens) -> bool {
    if input.in_simula() {
        return simula::begins_declaration(input);
    }
    input.next().symbol().is_some_and(Symbol::is_declarator)
        || input.next().reserved().is_some_and(Reserved::is_declarator)
        || ["private", "control", "word", "event", "task", "double", "pointer", "truthset", "translatetable"]
            .iter()
            .any(|word| at_qualifier(input, word))
        || machines::begins_declaration(input)
        || input.in_large() && large::begins_declaration(input)
}

/// declaration = a dialect's own declaration | a machine's declaration | common declaration
pub fn declaration(input: Tokens) -> Parsed<Declaration> {
    let undocumented = |private| move |(rest, declared)| (rest, Declaration { declared, private, comment: None });
    if input.in_simula() {
        return simula::declaration(input).map(undocumented(false));
    }
    if let Some(parsed) = input.in_large().then(|| large::declaration(input)).flatten() {
        return parsed.map(undocumented(input.next().private));
    }
    let input = deck::skip_advice(input);
    if input.in_deck()
        && let (rest, Some(declared)) = opt(deck::declaration).parse(input)?
    {
        return Ok((rest, Declaration { declared: Declared::Deck(declared), private: false, comment: None }));
    }
    machines::declaration(input).map_or_else(|| common_declaration(input), |parsed| parsed.map(undocumented(false)))
}

/// common declaration = [ "private" ] ( [ "own" ] type identifier list | [ "own" ] [ type ] array declaration
///     | switch declaration | table declaration | [ "control" | "retained" ] [ type ] procedure declaration )
fn common_declaration(input: Tokens) -> Parsed<Declaration> {
    let retained = at_qualifier(input, "retained");
    let mut qualifiers = (system_word("private"), system_word("control"), opt(symbol(Own)), value_type);
    let (rest, (private, control, own, kind)) = qualifiers.parse(if retained { input.advance() } else { input })?;
    let form = machines::form(rest).unwrap_or(ProcedureKind::Plain);
    let own = own.is_some();
    let (rest, declared) = match (rest.next().symbol(), kind) {
        (Some(Procedure), _) if retained && !own => {
            procedure_declaration(rest, control, kind, ProcedureKind::Retained)?
        }
        _ if retained => return rest.failure(Expected::Symbol(Procedure), "Only a procedure can be `retained`."),
        (symbol, _) if !own && (symbol == Some(Procedure) || form != ProcedureKind::Plain) => {
            procedure_declaration(rest, control, kind, form)?
        }
        _ if control => return rest.failure(Expected::Symbol(Procedure), "Only a procedure can be `control`."),
        (Some(Array), _) => {
            let (rest, segments) = list(array_segment)(rest.advance())?;
            (rest, Declared::Arrays { own, kind: kind.unwrap_or(ValueType::Real), segments })
        }
        (_, None) if at_qualifier(rest, "truthset") || at_qualifier(rest, "translatetable") => table_declaration(rest)?,
        (Some(Switch), None) if !own => switch_declaration(rest)?,
        (_, Some(kind)) => {
            let (rest, names) = list(identifier)(rest)?;
            if rest.next().is(LeftBracket) {
                return rest.failure(Expected::Symbol(Semicolon), "An array is declared as in `real array a[1:10]`.");
            }
            (rest, Declared::Variables { own, kind, names })
        }
        _ if own => return rest.failure(Expected::Phrase("a type"), "Only variables and arrays can be `own`."),
        _ => {
            let note = "`label` and `string` specify parameters. A label needs no declaration, and no variable holds a string.";
            return rest.failure(Expected::Phrase("a declaration"), note);
        }
    };
    let first = input.next();
    Ok((rest, Declaration { declared, private: private || first.private, comment: first.comment }))
}

/// type = "real" | "integer" | "Boolean" | "event" | "closure" | "task" | "double" | "pointer" | "word"
pub fn value_type(input: Tokens) -> Parsed<Option<ValueType>> {
    let kind = match input.next().symbol() {
        Some(Real) => ValueType::Real,
        Some(Integer) => ValueType::Integer,
        Some(Boolean) => ValueType::Boolean,
        _ if at_qualifier(input, "event") => ValueType::Event,
        _ if at_qualifier(input, "closure") => ValueType::Closure,
        _ if at_qualifier(input, "task") => ValueType::Task,
        _ if at_qualifier(input, "double") => ValueType::Double,
        _ if at_qualifier(input, "pointer") => ValueType::Pointer,
        _ => return system_word("word").map(|found| found.then_some(ValueType::Word)).parse(input),
    };
    Ok((input.advance(), Some(kind)))
}

pub const BOUNDS_FORM: &str = "An array has a lower and an upper bound in each dimension, as in `a[1:10, 0:n]`.";

/// array segment = identifier { "," identifier } "[" bound pair { "," bound pair } "]"
fn array_segment(input: Tokens) -> Parsed<ArraySegment> {
    let bounds = delimited(expect(LeftBracket, BOUNDS_FORM), list(bound_pair), expect(RightBracket, BOUNDS_FORM));
    (list(identifier), bounds).map(|(names, bounds)| ArraySegment { names, bounds }).parse(input)
}

/// bound pair = expression ":" expression
pub fn bound_pair(input: Tokens) -> Parsed<BoundPair> {
    separated_pair(expression, expect(Colon, BOUNDS_FORM), expression)
        .map(|(lower, upper)| BoundPair { lower, upper })
        .parse(input)
}

/// switch declaration = "switch" identifier ":=" expression { "," expression }
pub fn switch_declaration(input: Tokens) -> Parsed<Declared> {
    let becomes = expect(Becomes, "A switch is declared as in `switch s := first, second`.");
    (symbol(Switch), cut(identifier), becomes, list(expression))
        .map(|(_, name, _, entries)| Declared::Switch { name, entries })
        .parse(input)
}

const HEADING_FORM: &str = "A procedure begins as in `procedure p(a, b); value a; integer a; real b;`.";

/// procedure declaration = ( "procedure" | "instruction" | "interpreter" ) identifier [ "(" identifier list ")" ] ";"
///     [ "value" identifier list ";" ] { specifier identifier list ";" } machine part statement
pub fn procedure_declaration(
    input: Tokens,
    control: bool,
    result: Option<ValueType>,
    form: ProcedureKind,
) -> Parsed<Declared> {
    let formal_part = delimited(symbol(LeftParenthesis), list(identifier), expect(RightParenthesis, HEADING_FORM));
    let (rest, (name, formals, _)) =
        (cut(identifier), opt(formal_part), expect(Semicolon, HEADING_FORM)).parse(input.advance())?;
    let (rest, values) = opt((symbol(Value), identifier_list).map(|(_, names)| names)).parse(rest)?;
    let (rest, specifications) = many0(specification).parse(rest)?;
    if rest.next().reserved() == Some(Reserved::Forward) {
        return Ok((rest.advance(), Declared::Deck(DeckDeclaration::Announcement)));
    }
    if rest.in_large() && large::begins_linking(rest) {
        return large::refuse_linking(rest);
    }
    let (specifications, lower_bounds): (_, Vec<_>) = specifications.into_iter().unzip();
    let lower_bounds = lower_bounds.into_iter().flatten().collect();
    if rest.next().is(Value) {
        return rest.refuse("misplaced value part", "One `value` list comes first, before the types.");
    }
    let (rest, machine) = machines::machine_part(rest)?;
    let (rest, body) = statement(rest)?;
    let (formals, values) = (formals.unwrap_or_default(), values.unwrap_or_default());
    let procedure = syntax::Procedure {
        name,
        control,
        kind: form,
        machine,
        result,
        formals,
        values,
        specifications,
        lower_bounds,
        body,
    };
    Ok((rest, Declared::Procedure(Box::new(procedure))))
}

/// A specifier with its names, and the bounds that a deck gives them.
pub type Specified<'t> = ((Specification, Vec<Name<'t>>), Vec<syntax::LowerBounds<'t>>);

fn specification(input: Tokens) -> Parsed<Specified> {
    if let Some(parsed) = input.in_large().then(|| large::specification(input)).flatten() {
        return parsed;
    }
    let start = deck::skip_advice(input);
    let (rest, specified) = nom::branch::alt((deck::specifier, specifier)).parse(start)?;
    if input.in_deck() && matches!(specified, Specification::Array(_)) {
        let (rest, bounds) = deck::array_specification(rest)?;
        return Ok((rest, ((specified, bounds.iter().flat_map(|(names, _)| names.clone()).collect()), bounds)));
    }
    identifier_list.map(|names| ((specified, names), Vec::new())).parse(rest)
}

/// The names in a value part or a specification, and the `;` after them.
pub fn identifier_list(input: Tokens) -> Parsed<Vec<Name>> {
    let note = "A heading lists bare identifiers. An array parameter brings its own bounds.";
    terminated(list(identifier), expect(Semicolon, note)).parse(input)
}

/// specifier = "string" | "label" | "switch" | type | [ type ] "array" | [ type ] "procedure"
pub fn specifier(input: Tokens) -> Parsed<Specification> {
    let (rest, kind) = value_type(input)?;
    let specifier = match (rest.next().symbol(), kind) {
        (Some(Array), _) => Specification::Array(kind.unwrap_or(ValueType::Real)),
        (Some(Procedure), _) => Specification::Procedure(kind),
        (_, Some(kind)) => return Ok((rest, Specification::Simple(kind))),
        (Some(String), None) => Specification::String,
        (Some(Label), None) => Specification::Label,
        (Some(Switch), None) => Specification::Switch,
        _ => return input.error(Expected::Phrase("a specifier")),
    };
    Ok((rest.advance(), specifier))
}
