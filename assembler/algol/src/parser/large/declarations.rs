//! Files with attributes, arrays of characters, value arrays, equivalences, strings and pictures.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::preceded;

use crate::parser::burroughs::declarations::array_specification;
use crate::parser::burroughs::statements::list_element;
use crate::parser::declarations::{
    BOUNDS_FORM, Specified, bound_pair, identifier_list, procedure_declaration, specifier, value_type,
};
use crate::parser::expressions::{expression, partial_word};
use crate::parser::input::{Expected, Parsed, Tokens, expect, identifier, list, nested, parenthesized_list, symbol};
use crate::picture::MicroOperator;
use crate::syntax::{
    ArrayItem, ArraySegment, Constant, Declared, Dump, Expression, LargeDeclaration, Name, ProcedureKind, STRING_RESULT,
};
use crate::token::Symbol::*;
use crate::token::{Kind, Reserved};

const LINKING: (&str, &str) =
    ("libraries and external procedures are not supported", "The real MCP linked them. Use `$ INCLUDE` for the text.");

/// The cause and the note for a declarator of what is left out.
fn refusal(word: &str) -> Option<(&'static str, &'static str)> {
    Some(match word {
        "LIBRARY" | "EXPORT" | "IMPORTED" => LINKING,
        "MESSAGE" | "QUEUE" => ("data communications are not supported", "Messages and queues are DCALGOL's."),
        "DATABASE" | "DICTIONARY" => ("DMSII is not supported", "There is no data base system here. Use a disk file."),
        "DIRECT" => ("direct input and output is not supported", "Leave out DIRECT, and use READ and WRITE as usual."),
        "INTERRUPT" => ("software interrupts are not supported", "Have a task wait for the event instead."),
        "MONITOR" => ("MONITOR is not supported", "Take it out, and watch in `b6700 debug` instead."),
        "COMPLEX" => ("COMPLEX is not supported", "It came with later machines. Use two reals."),
        "BCL" => ("BCL arrays and pointers are not supported", "Characters have 8 bits or 4."),
        "EXCEPTION" | "EPILOG" | "PROLOG" | "INTERLOCK" | "STRUCTURE" | "CONNECTION" | "TYPE" => {
            ("this declaration of later machines is not supported", "The language here is that of the B6700 and B7900.")
        }
        _ => return None,
    })
}

/// The word that stands next, if the program has not declared it and more of a declaration follows.
fn declarator(input: Tokens<'_>) -> Option<&str> {
    let (first, next) = (input.next(), input.ahead(1));
    let goes_on = next.identifier().is_some()
        || next.reserved() == Some(Reserved::File)
        || next.symbol().is_some_and(|symbol| symbol.is_declarator() || symbol == Value);
    first.identifier().filter(|_| goes_on && !first.declared)
}

pub fn begins_declaration(input: Tokens) -> bool {
    const WORDS: [&str; 8] = ["EBCDIC", "ASCII", "HEX", "LONG", "SAVE", "STRING", "PICTURE", "DUMP"];
    declarator(input).is_some_and(|word| WORDS.contains(&word) || refusal(word).is_some())
        || input.next().is(Value) && input.ahead(1).is(Array)
}

/// Whether what stands for a procedure's body says that it is somewhere else.
pub fn begins_linking(input: Tokens) -> bool {
    input.next().is_standard("EXTERNAL") || input.next().is_standard("LIBRARY")
}

pub fn refuse_linking<T>(input: Tokens) -> Parsed<T> {
    input.refuse(LINKING.0, LINKING.1)
}

/// large declaration = "FILE" file list | "PICTURE" picture list | dump | string procedure | [ "OWN" ] type variable list
///     | [ "OWN" ] [ type ] "ARRAY" [ "REFERENCE" ] array list | [ type ] "VALUE" "ARRAY" value list
pub fn declaration(input: Tokens) -> Option<Parsed<Declared>> {
    if let Some((cause, note)) = declarator(input).and_then(refusal) {
        return Some(input.refuse(cause, note));
    }
    if let (rest, Some(ValueType::Text)) = large_type(input)
        && rest.next().is(Procedure)
    {
        return Some(string_procedure(rest));
    }
    let parsed = match declarator(input) {
        Some("PICTURE") => list(picture).map(LargeDeclaration::Pictures).parse(input.advance()),
        Some("DUMP") => dump(input.advance()),
        _ if input.next().reserved() == Some(Reserved::File) => {
            list(file).map(LargeDeclaration::Files).parse(input.advance())
        }
        _ => data(input)?,
    };
    Some(parsed.map(|(rest, declaration)| (rest, Declared::Large(declaration))))
}

/// string procedure = "STRING" procedure declaration
///
/// A string lies in an array, which could not outlast the procedure. So the caller passes one to be filled.
fn string_procedure(input: Tokens) -> Parsed<Declared> {
    let (rest, declared) = procedure_declaration(input, false, None, ProcedureKind::Plain)?;
    let Declared::Procedure(mut procedure) = declared else { return Ok((rest, declared)) };
    let result = Name { text: STRING_RESULT, ..procedure.name };
    procedure.formals.push(result);
    procedure.specifications.push((Specification::Array(ValueType::Text), vec![result]));
    Ok((rest, Declared::Large(LargeDeclaration::StringProcedure(procedure))))
}

/// Passes `LONG` and `SAVE`, which asked that an array be neither paged nor overlaid.
fn skip_advice(mut input: Tokens) -> Tokens {
    while matches!(declarator(input), Some("LONG" | "SAVE")) {
        input = input.advance();
    }
    input
}

/// type = "EBCDIC" | "ASCII" | "HEX" | [ "EBCDIC" | "ASCII" | "HEX" ] ( "STRING" | "POINTER" ) | ALGOL 60's type
fn large_type(input: Tokens) -> (Tokens, Option<ValueType>) {
    let characters = match declarator(input) {
        Some("EBCDIC" | "ASCII") => Some(ValueType::Character),
        Some("HEX") => Some(ValueType::Hex),
        _ => None,
    };
    let rest = if characters.is_some() { input.advance() } else { input };
    match declarator(rest) {
        Some("STRING") => (rest.advance(), Some(ValueType::Text)),
        Some("double") => (rest.advance(), Some(ValueType::Double)),
        _ => value_type(rest).map_or((rest, characters), |(rest, kind)| (rest, kind.or(characters))),
    }
}

/// A declaration of variables or arrays, unless this is some other.
fn data(input: Tokens) -> Option<Parsed<LargeDeclaration>> {
    let start = skip_advice(input);
    let own = start.next().is(Own);
    let (rest, kind) = large_type(skip_advice(if own { start.advance() } else { start }));
    let element = kind.unwrap_or(ValueType::Real);
    Some(match (rest.next().symbol(), kind) {
        (Some(Array), Some(ValueType::Text)) => {
            rest.refuse("string arrays are not supported", "Use an EBCDIC array of two dimensions.")
        }
        (Some(Value), _) if rest.ahead(1).is(Array) => {
            list(value_array).map(|arrays| LargeDeclaration::Values(element, arrays)).parse(rest.advance().advance())
        }
        (Some(Array), _) => {
            let is_reference = declarator(rest.advance()) == Some("REFERENCE");
            let (item, start): (fn(_) -> _, _) =
                if is_reference { (array_reference, rest.advance()) } else { (array_item, rest) };
            list(item).map(|items| LargeDeclaration::Arrays { own, element, items }).parse(start.advance())
        }
        (_, Some(ValueType::Character | ValueType::Hex)) => {
            rest.failure(Expected::Symbol(Array), "Characters lie in arrays, as in `EBCDIC ARRAY LINE[0:79]`.")
        }
        (None, Some(kind)) => list(variable).map(|names| LargeDeclaration::Variables { own, kind, names }).parse(rest),
        _ => return None,
    })
}

/// variable = identifier [ "=" identifier | "FOR" identifier ]
///
/// `FOR` tells the compiler at what level a pointer's array may be. Here a pointer is checked when it is used.
fn variable(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, Option<Name<'_>>)> {
    let after = |sign| opt(preceded(symbol(sign), cut(identifier)));
    (identifier, after(Equal), after(For)).map(|(name, same, _)| (name, same)).parse(input)
}

/// array item = identifier list ( "[" bound pair list "]" | lower bounds "=" array )
fn array_item(input: Tokens) -> Parsed<ArrayItem> {
    let (inside, (names, _)) = (list(identifier), expect(LeftBracket, BOUNDS_FORM)).parse(input)?;
    if cut(expression).parse(inside)?.0.next().is(Colon) {
        let (rest, (bounds, _)) = (list(bound_pair), expect(RightBracket, BOUNDS_FORM)).parse(inside)?;
        return Ok((rest, ArrayItem::Segment(ArraySegment { names, bounds })));
    }
    let equals = expect(Equal, "An array has both bounds, as in `A[0:9]`, or is another name for one: `B[1] = A`.");
    let (rest, (bounds, _, source)) = (lower_bounds, equals, cut(partial_word)).parse(inside)?;
    Ok((rest, ArrayItem::Borrowing(names, bounds, Some(source))))
}

/// array reference = identifier list "[" lower bounds
fn array_reference(input: Tokens) -> Parsed<ArrayItem> {
    (list(identifier), expect(LeftBracket, LOWER_FORM), lower_bounds)
        .map(|(names, _, bounds)| ArrayItem::Borrowing(names, bounds, None))
        .parse(input)
}

const LOWER_FORM: &str = "An array that has another's rows has only lower bounds, which are integers: `R[0]`.";

/// lower bounds = integer { "," integer } "]"
fn lower_bounds(input: Tokens) -> Parsed<Vec<i64>> {
    fn integer(input: Tokens) -> Parsed<i64> {
        match expression(input)? {
            (rest, Expression { constant: Some(bound), .. }) => Ok((rest, bound)),
            _ => input.failure(Expected::Phrase("an integer"), LOWER_FORM),
        }
    }
    (list(integer), expect(RightBracket, LOWER_FORM)).map(|(bounds, _)| bounds).parse(input)
}

const VALUES_FORM: &str = "A value array is declared as in `VALUE ARRAY DAYS (31, 28, 31, 2(30, 31))`.";

/// value array = identifier "(" constant { "," constant } ")"
fn value_array(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, Vec<Constant<'_>>)> {
    (identifier, parenthesized_list(constant, VALUES_FORM)).parse(input)
}

/// constant = expression [ "(" constant { "," constant } ")" ]
pub fn constant(input: Tokens) -> Parsed<Constant> {
    let (rest, first) = expression(input)?;
    if !rest.next().is(LeftParenthesis) {
        return Ok((rest, Constant::One(first)));
    }
    let (rest, constants) = nested(rest, parenthesized_list(constant, VALUES_FORM))?;
    Ok((rest, Constant::Repeated(first, constants)))
}

/// file = identifier [ "(" attribute [ "=" expression ] { "," attribute [ "=" expression ] } ")" ]
fn file(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, Vec<Expression<'_>>)> {
    const FORM: &str = "A file is declared as in `FILE LINE (KIND=PRINTER, MAXRECSIZE=22)`.";
    let (rest, name) = identifier(input)?;
    if matches!(rest.next().symbol(), Some(Comma | Semicolon)) {
        return Ok((rest, (name, Vec::new())));
    }
    parenthesized_list(expression, FORM).map(|attributes| (name, attributes)).parse(rest)
}

fn picture(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, &[MicroOperator])> {
    let (rest, name) = identifier(input)?;
    match &rest.next().kind {
        Kind::Picture(operators) => Ok((rest.advance(), (name, operators))),
        _ => rest.failure(Expected::Symbol(LeftParenthesis), "A picture is declared as in `PICTURE CASH (ZZ9 I 99)`."),
    }
}

/// dump = "DUMP" file "(" list element { "," list element } ")" label [ ":" expression ] { "," label [ ... ] }
fn dump(input: Tokens) -> Parsed<LargeDeclaration> {
    const FORM: &str = "A dump is declared as in `DUMP LINE (X, Y) AGAIN:5`.";
    fn label(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, Option<Expression<'_>>)> {
        (identifier, opt(preceded(symbol(Colon), cut(expression)))).parse(input)
    }
    let file = identifier.map(Expression::from);
    (file, parenthesized_list(list_element, FORM), list(label))
        .map(|(file, list, labels)| LargeDeclaration::Dump(Dump { file, list, labels }))
        .parse(input)
}

/// specification = "REFERENCE" identifier list ";" | type identifier list ";" | type "ARRAY" array specification
///     | [ type ] "PROCEDURE" heading "FORMAL" ";"
pub fn specification(input: Tokens) -> Option<Parsed<Specified>> {
    let named = |specification| identifier_list.map(move |names| ((specification, names), Vec::new()));
    if declarator(input) == Some("REFERENCE") {
        return Some(
            identifier_list.map(|_| ((Specification::Unspecified, Vec::new()), Vec::new())).parse(input.advance()),
        );
    }
    if let Ok((rest, specification @ Specification::Procedure(_))) = specifier(input) {
        return formal_procedure(rest).map(|(rest, name)| Ok((rest, ((specification, vec![name]), Vec::new()))));
    }
    let (rest, kind) = large_type(skip_advice(input));
    Some(match (kind, rest.next().is(Array)) {
        (Some(ValueType::Text), false) => named(Specification::Array(ValueType::Text)).parse(rest),
        (Some(ValueType::Pointer), false) => named(Specification::Simple(ValueType::Pointer)).parse(rest),
        (_, true) => array_specification(rest.advance()).map(|(rest, bounds)| {
            let names = bounds.iter().flat_map(|(names, _)| names.clone()).collect();
            (rest, ((Specification::Array(kind.unwrap_or(ValueType::Real)), names), bounds))
        }),
        _ => return None,
    })
}

/// Passes a formal procedure's own heading, if it has one. Its parameters are checked when it is called.
fn formal_procedure(input: Tokens<'_>) -> Option<(Tokens<'_>, Name<'_>)> {
    let (mut rest, name) = identifier(input).ok()?;
    let has_heading = rest.next().is(LeftParenthesis) || rest.ahead(1).is_standard("FORMAL");
    let mut open = usize::from(has_heading);
    while open > 0 {
        open = match rest.next() {
            word if word.is_standard("FORMAL") => open - 1,
            word if word.is(Procedure) => open + 1,
            word if word.is(Begin) || word.kind == Kind::EndOfText => return None,
            _ => open,
        };
        rest = rest.advance();
    }
    (has_heading && rest.next().is(Semicolon)).then(|| (rest.advance(), name))
}
