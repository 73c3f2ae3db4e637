//! READ, WRITE and the other statements that only a deck has.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};

use super::expressions::{array_row, begins_row};
use super::optional_word;
use crate::parser::expressions::expression;
use crate::parser::input::{Expected, Parsed, Tokens, expect, identifier, list, nested, symbol};
use crate::parser::statements::{for_statement, statement};
use crate::syntax::{Block, DeckStatement, Editing, Expression, FilePart, Statement, StatementKind, Transput, Verb};
use crate::token::Reserved;
use crate::token::Symbol::*;

/// deck statement = transput | "READ" "SEEK" "(" file part ")" | rewind | fill | thru statement
pub fn deck_statement(input: Tokens) -> Parsed<DeckStatement> {
    let (after, has_parameters) = (input.advance(), input.ahead(1).is(LeftParenthesis));
    match (input.next().reserved(), input.next().identifier()) {
        (Some(Reserved::Read), _) if after.next().is_word("SEEK") => {
            let (open, close) = (expect(LeftParenthesis, SEEK_FORM), expect(RightParenthesis, SEEK_FORM));
            delimited(open, cut(file_part), close).map(DeckStatement::Seek).parse(after.advance())
        }
        (Some(Reserved::Read), _) => {
            let (rest, reverse) = optional_word("REVERSE")(after)?;
            transput(if reverse { Verb::ReadReverse } else { Verb::Read }, input, rest)
        }
        (Some(Reserved::Write), _) => transput(Verb::Write, input, after),
        (Some(Reserved::Fill), _) => fill(after),
        (_, Some("SPACE")) if has_parameters => transput(Verb::Space, input, after),
        (_, Some("REWIND" | "CLOSE" | "LOCK")) if has_parameters => rewind(after),
        _ if begins_thru(input) => thru(input),
        (_, Some("double")) if has_parameters => {
            input.refuse("the DOUBLE statement is not supported", "Declare the variables DOUBLE, as on the B6700.")
        }
        (_, Some("FIELD")) if input.ahead(2).is(Equal) => {
            input.refuse("FIELD is not supported", "A define does the same, as in `DEFINE LOW = [33:15] #`.")
        }
        (_, Some("TASK" | "EVENT")) if after.next().identifier().is_some() => {
            input.refuse("tasks and events in a deck are not supported", "Plain ALGOL 60 has them, in capitals too.")
        }
        (_, Some("ZIP")) if has_parameters || after.next().is_word("with") => {
            input.refuse("ZIP is not supported", "It gave control cards to the B5500's MCP.")
        }
        _ => input.error(Expected::Phrase("a statement")),
    }
}

pub fn begins_thru(input: Tokens) -> bool {
    let next = input.ahead(1).symbol();
    input.next().is_standard("THRU")
        && next.is_none_or(|symbol| matches!(symbol, LeftParenthesis | If | Plus | Minus | Integer | Real))
}

/// thru statement = "THRU" expression "DO" statement
pub fn thru(input: Tokens) -> Parsed<DeckStatement> {
    (cut(expression), expect(Do, "A thru statement is written `THRU N DO S`."), statement)
        .map(|(count, _, body)| DeckStatement::Thru(count, body))
        .parse(input.advance())
}

const SEEK_FORM: &str = "A disk file is set at a record by `READ SEEK(F[N])`.";
const TRANSPUT_FORM: &str = "The usual form is `READ(file, format, list) [end of file label]`, and likewise WRITE.";

/// transput = verb "(" file part [ "," editing { "," list element } ] ")" [ action labels ]
fn transput<'t>(verb: Verb, start: Tokens<'t>, input: Tokens<'t>) -> Parsed<'t, DeckStatement<'t>> {
    if input.next().identifier().is_some() {
        return input.refuse("data communications are not supported", STATIONS);
    }
    let rest = opt((preceded(symbol(Comma), cut(editing)), many0(preceded(symbol(Comma), cut(list_element)))));
    let (open, close) = (expect(LeftParenthesis, TRANSPUT_FORM), expect(RightParenthesis, TRANSPUT_FORM));
    let (rest, (_, file, others, _, labels)) = (open, cut(file_part), rest, close, opt(action_labels)).parse(input)?;
    let (editing, list) = others.unzip();
    let (list, action_labels, span) = (list.unwrap_or_default(), labels.unwrap_or_default(), start.span_to(rest));
    Ok((rest, DeckStatement::Transput(Transput { verb, file, editing, list, action_labels, span })))
}

const STATIONS: &str = "A terminal is a plain file here: there are no stations to name, seek or ask about.";

/// file part = array row | identifier { "[" expression "]" } [ "[" ( "NO" | "DBL" | "PAGE" ) "]" ]
fn file_part(input: Tokens) -> Parsed<FilePart> {
    if begins_row(input) {
        return array_row.map(FilePart::Row).parse(input);
    }
    let ((mut rest, name), mut brackets, mut carriage) = (identifier(input)?, Vec::new(), None);
    while rest.next().is(LeftBracket) && carriage.is_none() {
        carriage = rest.ahead(1).identifier().filter(|_| rest.ahead(2).is(RightBracket)).and_then(|c| c.parse().ok());
        let (after, (within, _)) = (cut(expression), expect(RightBracket, TRANSPUT_FORM)).parse(rest.advance())?;
        brackets.extend(carriage.is_none().then_some(within));
        rest = after;
    }
    match rest.next().symbol() {
        Some(LeftParenthesis) => rest.refuse("data communications are not supported", STATIONS),
        _ => Ok((rest, FilePart::File(name, brackets, carriage))),
    }
}

/// editing = "*" | "/" | expression
fn editing(input: Tokens) -> Parsed<Editing> {
    match input.next().symbol() {
        Some(Power) => Ok((input.advance(), Editing::Unedited)),
        Some(Slash) => Ok((input.advance(), Editing::FreeField)),
        _ => expression.map(Editing::Given).parse(input),
    }
}

/// action labels = "[" [ expression ] [ ":" expression ] "]"
fn action_labels(input: Tokens) -> Parsed<[Option<Expression>; 2]> {
    let close = expect(RightBracket, "Action labels are written `[end of file label : bad data label]`.");
    let labels = (opt(expression), opt(preceded(symbol(Colon), cut(expression))));
    delimited(symbol(LeftBracket), labels, close).map(<[_; 2]>::from).parse(input)
}

/// list element = expression | for clause list element | "[" list element { "," list element } "]"
pub fn list_element(input: Tokens) -> Parsed<Statement> {
    nested(input, |input| {
        let (rest, kind) = match input.next().symbol() {
            Some(For) => for_statement(input, |body| cut(list_element).parse(body))?,
            Some(LeftBracket) => {
                let close = expect(RightBracket, "Several elements after a `DO` stand in brackets: `[A[I], B[I]]`.");
                let (rest, (begin, statements, end)) = (symbol(LeftBracket), list(list_element), close).parse(input)?;
                (rest, StatementKind::Block(Block { declarations: Vec::new(), statements, begin, end }))
            }
            _ => expression.map(|item| StatementKind::Deck(Box::new(DeckStatement::Item(item)))).parse(input)?,
        };
        Ok((rest, Statement { labels: Vec::new(), kind, span: input.span_to(rest) }))
    })
}

/// rewind = ( "REWIND" | "CLOSE" | "LOCK" ) "(" file part [ "," ( "RELEASE" | "SAVE" | "PURGE" | "*" ) ] ")"
fn rewind(input: Tokens) -> Parsed<DeckStatement> {
    const FORM: &str = "A file is closed by `CLOSE(F)`, or by `CLOSE(F, how)` with RELEASE, SAVE, PURGE or `*`.";
    let (mut rest, file) = cut(file_part).parse(input.advance())?;
    let how = rest.ahead(1);
    let is_known = how.is(Power) || how.reserved() == Some(Reserved::Save) || how.is_word("RELEASE");
    let purges = rest.next().is(Comma) && how.is_word("PURGE");
    if rest.next().is(Comma) && is_known || purges {
        rest = rest.advance().advance();
    }
    Ok((expect(RightParenthesis, FORM)(rest)?.0, DeckStatement::Rewind(file, purges)))
}

/// fill = "FILL" array row "WITH" expression { "," expression }
fn fill(input: Tokens) -> Parsed<DeckStatement> {
    if input.ahead(1).is_word("with") {
        return input.refuse("FILL of a file's label is not supported", "Give the title in the file's declaration.");
    }
    let (rest, (row, has_with)) = (cut(array_row), optional_word("with")).parse(input)?;
    if !has_with {
        return rest.failure(Expected::Phrase("`WITH`"), "A row is filled by `FILL A[*] WITH 1, 2, 3`.");
    }
    let (rest, values) = list(expression)(rest)?;
    Ok((rest, DeckStatement::Fill(row, values)))
}
