//! READ and WRITE.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::parser::burroughs::statements::list_element;
use crate::parser::expressions::expression;
use crate::parser::input::{Parsed, Tokens, expect, identifier, symbol};
use crate::syntax::{Control, Expression, LargeEditing, LargeTransput};
use crate::token::Symbol::*;

const FORM: &str = "The usual form is `READ(file, format, list) [end of file label]`, and likewise WRITE.";

pub fn begins_transput(input: Tokens) -> bool {
    (input.next().is_standard("READ") || input.next().is_standard("WRITE")) && input.ahead(1).is(LeftParenthesis)
}

/// transput = ( "READ" | "WRITE" ) "(" medium [ control ] [ "," editing { "," list element } ] ")"
pub fn transput(input: Tokens) -> Parsed<LargeTransput> {
    let others = opt((preceded(symbol(Comma), cut(editing)), many0(preceded(symbol(Comma), cut(list_element)))));
    let (rest, (medium, control, others, _)) =
        (cut(medium), control, others, expect(RightParenthesis, FORM)).parse(input.advance().advance())?;
    let ((editing, list), writes) = (others.unzip(), input.next().is_word("WRITE"));
    let (list, span) = (list.unwrap_or_default(), input.span_to(rest));
    Ok((rest, LargeTransput { writes, medium, control, editing, list, span }))
}

/// medium = expression
fn medium(input: Tokens) -> Parsed<Expression> {
    let word = input.ahead(2);
    let is_control = word.identifier().is_some_and(|word| word.parse::<Control>().is_ok() || is_for_stations(word));
    // A declared word may be a subscript, but not if a number or a name follows it.
    if input.ahead(1).is(LeftBracket) && is_control && (!word.declared || input.ahead(3).symbol().is_none()) {
        return identifier.map(Expression::from).parse(input);
    }
    expression(input)
}

fn is_for_stations(word: &str) -> bool {
    matches!(word, "STATION" | "SUBFILE" | "TIMELIMIT" | "DONTWAIT" | "URGENT")
}

/// control = "[" ( "NO" | "STOP" | "DBL" | "PAGE" | ( "SPACE" | "SKIP" | "LINE" ) expression | expression ) "]"
fn control(input: Tokens<'_>) -> Parsed<'_, Option<(Control, Option<Expression<'_>>)>> {
    if !input.next().is(LeftBracket) {
        return Ok((input, None));
    }
    let (word, inside) = (input.ahead(1).identifier().unwrap_or_default(), input.advance());
    if is_for_stations(word) {
        let note = "A terminal is a plain file here: there are no stations, ports or time limits.";
        return inside.refuse("data communications are not supported", note);
    }
    let (control, start) = word.parse().map_or((Control::Record, inside), |control| (control, inside.advance()));
    let (rest, (number, _)) = (opt(expression), expect(RightBracket, FORM)).parse(start)?;
    Ok((rest, Some((control, number))))
}

/// editing = "*" | [ "*" ] "/" [ "/" ] | expression
fn editing(input: Tokens) -> Parsed<LargeEditing> {
    match (opt(symbol(Times)), opt(symbol(Slash)), opt(symbol(Slash))).parse(input)? {
        (rest, (star, Some(_), second)) => {
            Ok((rest, LargeEditing::FreeField { names: star.is_some(), commas: second.is_none() }))
        }
        (rest, (Some(_), ..)) => Ok((rest, LargeEditing::Binary)),
        _ => expression.map(LargeEditing::Given).parse(input),
    }
}

/// action labels = "[" [ expression ] [ ":" [ expression ] [ ":" expression ] ] "]"
pub fn action_labels(input: Tokens) -> Parsed<[Option<Expression>; 3]> {
    if !input.next().is(LeftBracket) {
        return Ok((input, [None, None, None]));
    }
    let further = || opt(preceded(symbol(Colon), opt(expression))).map(Option::flatten);
    let close = expect(RightBracket, "Action labels are written `[end of file : parity error : bad data]`.");
    (opt(expression), further(), further(), close)
        .map(|(end, parity, data, _)| [end, parity, data])
        .parse(input.advance())
}
