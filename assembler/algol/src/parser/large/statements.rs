//! `ON`, numbered `CASE`, `FILL`, `:=:`, and the statements that are known only to be refused.

use b6700_source::Span;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::{delimited, preceded, terminated};

use super::declarations::constant;
use super::transput::{action_labels, begins_transput, transput};
use crate::parser::burroughs::statements::{begins_thru, thru};
use crate::parser::expressions::{expression, partial_word};
use crate::parser::input::{Expected, Parsed, Tokens, expect, list, symbol};
use crate::parser::statements::{self, terminator};
use crate::syntax::{
    CaseGroup, Declaration, Declared, Expression, Fault, LargeStatement, On, Statement, StatementKind,
};
use crate::token::Kind;
use crate::token::Symbol::*;

fn large(statement: LargeStatement) -> StatementKind {
    StatementKind::Large(Box::new(statement))
}

/// large statement = transput [ action labels ] | fill | on statement | thru statement | swap
pub fn statement(input: Tokens) -> Option<Parsed<StatementKind>> {
    by_first_word(input).or_else(|| swap(input))
}

/// swap = variable ":=:" variable
fn swap(input: Tokens) -> Option<Parsed<StatementKind>> {
    input.next().identifier()?;
    let (rest, first) =
        partial_word(input).ok().filter(|(rest, _)| rest.next().is(Becomes) && rest.ahead(1).is(Colon))?;
    let second = cut(partial_word).parse(rest.advance().advance());
    Some(second.map(|(rest, second)| (rest, large(LargeStatement::Swap(first, second)))))
}

/// A statement that begins with a word of its own, unless the program has declared that.
fn by_first_word(input: Tokens) -> Option<Parsed<StatementKind>> {
    let word = input.next().identifier().filter(|_| !input.next().declared)?;
    let has_subject = input.ahead(1).identifier().is_some();
    Some(match word {
        _ if begins_transput(input) => (transput, action_labels)
            .map(|(transput, labels)| large(LargeStatement::Transput(transput, labels)))
            .parse(input),
        _ if begins_thru(input) => thru.map(|thru| StatementKind::Deck(Box::new(thru))).parse(input),
        "FILL" if has_subject => fill(input.advance()),
        "ON" if has_subject => on_statement(input.advance()),
        "ATTACH" | "DETACH" | "ENABLE" | "DISABLE" if has_subject => {
            input.refuse("software interrupts are not supported", "Have a task wait for the event instead.")
        }
        "ZIP" | "RUN" if has_subject => {
            input.refuse("ZIP and RUN are not supported", "They had the real MCP start other programs.")
        }
        "TRY" if input.ahead(1).symbol().is_none_or(|next| next == Begin || next == LeftBracket) => {
            input.refuse("TRY is not supported", "It came with much later machines. Use an ON statement.")
        }
        "FIND" | "CREATE" | "STORE" | "DELETE" | "MODIFY" | "OPEN" | "CLOSE" | "LOCK" | "FREE" if has_subject => {
            input.refuse("DMSII is not supported", "There is no data base system here. Use a disk file.")
        }
        _ => return None,
    })
}

/// fill = "FILL" array row "WITH" constant { "," constant }
fn fill(input: Tokens) -> Parsed<StatementKind> {
    let (rest, row) = cut(partial_word).parse(input)?;
    if !rest.next().is_word("with") {
        return rest.failure(Expected::Phrase("`WITH`"), "A row is filled by `FILL A[*] WITH 1, 2, 3`.");
    }
    let (rest, constants) = list(constant)(rest.advance())?;
    Ok((rest, large(LargeStatement::Fill(row, constants))))
}

/// on statement = "ON" fault { "OR" fault } [ "[" [ expression ] [ ":" variable ] "]" ] [ ( "," | ":" ) statement ]
fn on_statement(mut input: Tokens) -> Parsed<StatementKind> {
    const FORM: &str = "A handler is written `ON ZERODIVIDE OR INVALIDINDEX [:NUMBER], GO TO TROUBLE`.";
    let mut faults = Vec::new();
    loop {
        let Some(named) = input.next().identifier().and_then(Fault::named) else {
            let note = "The usual ones are ANYFAULT, ZERODIVIDE, INVALIDINDEX, INTEGEROVERFLOW and EXPONENTOVERFLOW.";
            return input.failure(Expected::Phrase("the name of a fault"), note);
        };
        faults.extend(named);
        input = input.advance();
        if !input.next().is(Or) {
            break;
        }
        input = input.advance();
    }
    faults.sort_unstable();
    faults.dedup();
    let places = (opt(expression), opt(preceded(symbol(Colon), cut(partial_word))));
    let (rest, places) = opt(delimited(symbol(LeftBracket), places, expect(RightBracket, FORM))).parse(input)?;
    let ((history, number), resumes) = (places.unwrap_or_default(), rest.next().is(Colon));
    let (rest, action) = opt(preceded(symbol(Colon).or(symbol(Comma)), statements::statement)).parse(rest)?;
    Ok((rest, large(LargeStatement::On(On { faults, history, number, action, resumes }))))
}

/// No statement begins with a constant or a parenthesis, so only `ELSE` needs a second look.
pub fn begins_case_label(input: Tokens) -> bool {
    match input.next().kind {
        Kind::Number(_) | Kind::String(_) | Kind::Text(_) | Kind::Hex(_) => true,
        Kind::Symbol(LeftParenthesis | Value | Minus) => true,
        Kind::Symbol(Else) => input.ahead(1).is(Colon),
        _ => false,
    }
}

/// numbered statements = group { ";" group } "END"
/// group = ( expression | "ELSE" ) ":" { ( expression | "ELSE" ) ":" } statement { ";" statement }
pub fn numbered_case<'t>(mut input: Tokens<'t>, index: Expression<'t>) -> Parsed<'t, StatementKind<'t>> {
    const FORM: &str = "A numbered case is written `CASE N OF BEGIN 1: 2: S; 5: S; S; ELSE: S END`.";
    let mut groups = Vec::<CaseGroup>::new();
    loop {
        let mut group = CaseGroup { numbers: Vec::new(), is_otherwise: false, statements: Vec::new() };
        while begins_case_label(input) {
            let label = symbol(Else).map(|_| None).or(expression.map(Some));
            let (rest, number) = terminated(cut(label), expect(Colon, FORM)).parse(input)?;
            group.is_otherwise |= number.is_none();
            group.numbers.extend(number);
            input = rest;
        }
        groups.extend((group.is_otherwise || !group.numbers.is_empty()).then_some(group));
        let (rest, statement) = terminated(statements::statement, terminator).parse(input)?;
        groups.last_mut().expect("the first statement has a label").statements.push(statement);
        if rest.next().is(End) {
            return Ok((rest.advance(), large(LargeStatement::NumberedCase(index, groups))));
        }
        input = rest.advance();
    }
}

/// What stands for the statements of a program that is only procedures: a call of the last.
pub fn run<'t>(procedures: &[Declaration<'t>], span: Span) -> Statement<'t> {
    let name = procedures.iter().rev().find_map(|declaration| match &declaration.declared {
        Declared::Procedure(procedure) => Some(procedure.name),
        _ => None,
    });
    let kind = name.map_or(StatementKind::Dummy, |name| large(LargeStatement::Run(name)));
    Statement { kind, labels: Vec::new(), span: name.map_or(span, |name| name.span) }
}
