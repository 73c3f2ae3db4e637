//! Labels, files, formats, lists and their switches, and a deck's way of specifying parameters.

use b6700_object::Specification;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};

use super::expressions::star_or_expression;
use super::optional_word;
use super::statements::list_element;
use crate::parser::expressions::expression;
use crate::parser::input::{Expected, Parsed, Tokens, expect, identifier, list, parenthesized_list, symbol};
use crate::syntax::{DeckDeclaration, Direction, Expression, File, LowerBounds, Medium, Name, Part, Statement};
use crate::token::Kind;
use crate::token::Reserved;
use crate::token::Symbol::*;

/// Passes `SAVE`, which asked that something never be overlaid, and the `ALPHA` of a file, which chose a tape's parity.
pub fn skip_advice(mut input: Tokens) -> Tokens {
    while input.next().reserved() == Some(Reserved::Save)
        || input.next().is(Real) && input.ahead(1).reserved() == Some(Reserved::File)
    {
        input = input.advance();
    }
    input
}

/// deck declaration = "LABEL" identifier list | "SWITCH" identifier "FORWARD" | "FILE" [ direction ] file { "," file }
///     | "FORMAT" [ direction ] identifier format { "," identifier format } | "LIST" list { "," list }
///     | "SWITCH" ( "FILE" | "FORMAT" | "LIST" ) identifier ":=" expression { "," expression }
pub fn declaration(input: Tokens) -> Parsed<DeckDeclaration> {
    let after = input.advance();
    if let Some(part) = part(after).filter(|_| input.next().is(Switch)) {
        let becomes = expect(Becomes, "Such a switch is declared as in `SWITCH FILE S := FIRST, SECOND`.");
        return (cut(identifier), becomes, list(expression))
            .map(|(name, _, entries)| DeckDeclaration::Switch(part, name, entries))
            .parse(after.advance());
    }
    match input.next().kind {
        Kind::Symbol(Label) => list(identifier).map(|_| DeckDeclaration::Announcement).parse(after),
        Kind::Symbol(Switch) if input.ahead(2).reserved() == Some(Reserved::Forward) => {
            Ok((after.advance().advance(), DeckDeclaration::Announcement))
        }
        Kind::Reserved(Reserved::File) => {
            let (rest, (direction, files)) = (direction, list(file)).parse(after)?;
            Ok((rest, DeckDeclaration::Files(files.into_iter().map(|file| File { direction, ..file }).collect())))
        }
        Kind::Reserved(Reserved::Format) => {
            preceded(direction, list(named_format)).map(DeckDeclaration::Formats).parse(after)
        }
        Kind::Reserved(Reserved::List) => list(named_list).map(DeckDeclaration::Lists).parse(after),
        Kind::Reserved(Reserved::Monitor | Reserved::Dump) => {
            input.refuse("MONITOR and DUMP are not supported", "Take them out, and watch in `b6700 debug` instead.")
        }
        _ => input.error(Expected::Phrase("a declaration")),
    }
}

fn part(input: Tokens) -> Option<Part> {
    match input.next().reserved()? {
        Reserved::File => Some(Part::File),
        Reserved::Format => Some(Part::Format),
        Reserved::List => Some(Part::List),
        _ => None,
    }
}

/// direction = "IN" | "OUT"
fn direction(input: Tokens) -> Parsed<Option<Direction>> {
    Ok(match (input.next().identifier(), input.ahead(1).identifier()) {
        (Some("in"), Some(_)) => (input.advance(), Some(Direction::In)),
        (Some("OUT"), Some(_)) => (input.advance(), Some(Direction::Out)),
        _ => (input, None),
    })
}

const FILE_FORM: &str = "A file is declared as in `FILE OUT LINE 1 (2, 15)`: its medium, buffers and words a record.";

/// file = identifier [ medium ] { string } "(" buffers "," size [ "," size ] [ "," "SAVE" expression ] ")"
fn file(input: Tokens) -> Parsed<File> {
    let (mut rest, (name, medium)) = (identifier, medium).parse(input)?;
    let mut title = name.text.to_owned();
    while let Kind::String(text) = &rest.next().kind {
        (title, rest) = (text.to_string(), rest.advance());
    }
    if rest.next().is(LeftParenthesis) && rest.ahead(2).is(Equal) {
        return rest
            .advance()
            .refuse("file attributes are not supported", "They are the B6700's: use `--dialect b6700`.");
    }
    let buffers = (expect(LeftParenthesis, FILE_FORM), cut(expression), expect(Comma, FILE_FORM));
    let (rest, sizes) = delimited(buffers, list(size), expect(RightParenthesis, FILE_FORM)).parse(rest)?;
    let sizes: Vec<_> = sizes.into_iter().flatten().collect();
    if !(1..=2).contains(&sizes.len()) {
        return input.refuse("malformed file declaration", FILE_FORM);
    }
    Ok((rest, File { name, title, direction: None, medium, sizes }))
}

/// A size, or else the days for which the file was to be saved.
fn size(input: Tokens) -> Parsed<Option<Expression>> {
    match input.next().reserved() {
        Some(Reserved::Save) => expression.map(|_| None).parse(input.advance()),
        _ => expression.map(Some).parse(input),
    }
}

/// medium = number | "*" | "PRINT" | "PUNCH" | "REMOTE" | "SPO" | "DISK" [ access ] [ "[" areas ":" records "]" ]
fn medium(input: Tokens) -> Parsed<Option<Medium>> {
    let medium = match &input.next().kind {
        Kind::Number(number) => match number.word.bits() {
            2 | 3 | 5 | 9 => Medium::Tape,
            10 | 12 | 13 => Medium::Disk,
            11 => Medium::Supervisor,
            _ => Medium::Paper,
        },
        Kind::Symbol(Power) => return Ok((input.advance(), None)),
        _ => match input.next().identifier() {
            Some("PRINT" | "PUNCH" | "REMOTE") => Medium::Paper,
            Some("SPO") => Medium::Supervisor,
            Some("DISK") => Medium::Disk,
            _ => return Ok((input, None)),
        },
    };
    let access = (optional_word("SERIAL"), optional_word("RANDOM"), optional_word("UPDATE"));
    let areas = (symbol(LeftBracket), cut(expression), expect(Colon, FILE_FORM), cut(expression));
    (access, opt((areas, expect(RightBracket, FILE_FORM)))).map(|_| Some(medium)).parse(input.advance())
}

fn named_format<'t>(input: Tokens<'t>) -> Parsed<'t, (Name<'t>, &'t [u8])> {
    let (rest, name) = identifier(input)?;
    match &rest.next().kind {
        Kind::Format(phrases) => Ok((rest.advance(), (name, phrases))),
        _ => rest.failure(Expected::Symbol(LeftParenthesis), "A format is declared as in `FORMAT F (I5, F10.2)`."),
    }
}

/// list = identifier "(" list element { "," list element } ")"
fn named_list<'t>(input: Tokens<'t>) -> Parsed<'t, (Name<'t>, Vec<Statement<'t>>)> {
    const FORM: &str = "A list is declared as in `LIST L (N, FOR I := 1 STEP 1 UNTIL N DO A[I])`.";
    let elements = parenthesized_list(list_element, FORM);
    (identifier, elements).parse(input)
}

/// specifier = "FILE" | "FORMAT" | "LIST"
pub fn specifier(input: Tokens) -> Parsed<Specification> {
    match part(input) {
        Some(part) => Ok((direction(input.advance())?.0, part.specification())),
        None if input.next().is(Switch) && part(input.advance()).is_some() => {
            let note = "Pass one of its elements, or let the procedure name the switch itself.";
            input.refuse("a switch of files, formats or lists as a parameter is not supported", note)
        }
        None => input.error(Expected::Phrase("a specifier")),
    }
}

/// array specification = identifier list "[" lower bound { "," lower bound } "]" { "," ... } ";"
pub fn array_specification(input: Tokens) -> Parsed<Vec<LowerBounds>> {
    const FORM: &str = "In a deck a formal array has its lower bounds, as in `ARRAY A[0], B[1,*]`.";
    fn lower_bound(input: Tokens) -> Parsed<Option<i64>> {
        match star_or_expression(input)? {
            (rest, None) => Ok((rest, None)),
            (rest, Some(Expression { constant: Some(bound), .. })) => Ok((rest, Some(bound))),
            _ => input.failure(Expected::Phrase("an integer or `*`"), FORM),
        }
    }
    let segment = || (list(identifier), expect(LeftBracket, FORM), list(lower_bound), expect(RightBracket, FORM));
    let (rest, (first, others, _)) =
        (segment(), many0(preceded(symbol(Comma), segment())), expect(Semicolon, FORM)).parse(input)?;
    Ok((rest, std::iter::once(first).chain(others).map(|(names, _, bounds, _)| (names, bounds)).collect()))
}
