//! Statements and blocks.

use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{Err, Parser};

use super::burroughs::statements::deck_statement;
use super::declarations::{begins_declaration, declaration};
use super::expressions::{actual_parameter_part, expression, if_clause, partial_word};
use super::input::{Expected, Parsed, Tokens, expect, identifier, list, nested, symbol};
use super::large::statements as large;
use super::pointers::{begins_replacement, replacement};
use super::recovery::{late_declaration, recover};
use super::simula::statements::simula_statement;
use crate::limits;
use crate::syntax::{Block, ExpressionKind, For, ForElement, Initiation, Statement, StatementKind};
use crate::token::Symbol::{self, *};
use crate::token::{Keyword, Kind};

/// statement = { label ":" } unlabelled statement
pub fn statement(input: Tokens) -> Parsed<Statement> {
    nested(input, |input| {
        let (start, labels) = many0(terminated(identifier, symbol(Colon))).parse(input)?;
        let (rest, kind) = dialect_statement(start).unwrap_or_else(|| unlabelled_statement(start))?;
        Ok((rest, Statement { labels, kind, span: start.span_to(rest) }))
    })
}

/// The statement that stands next, if it is one that only the text's own dialect has.
fn dialect_statement(input: Tokens) -> Option<Parsed<StatementKind>> {
    if input.in_large() {
        large::statement(input)
    } else if input.in_deck() {
        let parsed = deck_statement.map(|statement| StatementKind::Deck(Box::new(statement))).parse(input);
        Some(parsed).filter(|parsed| !matches!(parsed, Err(Err::Error(_))))
    } else if input.in_simula() {
        simula_statement(input)
    } else {
        None
    }
}

/// unlabelled statement = block | go to statement | conditional statement | for statement | while statement
///     | do statement | case statement | initiation | replacement | assignment or call | empty
fn unlabelled_statement(input: Tokens) -> Parsed<StatementKind> {
    match input.next().kind {
        Kind::Symbol(Begin) => block.map(StatementKind::Block).parse(input),
        Kind::Symbol(Goto) => go_to_statement(input),
        Kind::Symbol(If) => conditional_statement(input),
        Kind::Symbol(Symbol::For) => for_statement(input, statement),
        Kind::Symbol(While) => while_statement(input),
        Kind::Symbol(Do) if !input.in_simula() => do_statement(input),
        Kind::Identifier(_) if begins_case(input) => case_statement(input),
        Kind::Identifier(_) if begins_initiation(input) => initiation(input),
        Kind::Identifier(_) if begins_replacement(input) => replacement(input),
        Kind::Identifier(_) => assignment_or_call(input),
        Kind::Symbol(Semicolon | End | Else | Until) | Kind::EndOfText => Ok((input, StatementKind::Dummy)),
        Kind::Number(_) if input.ahead(1).is(Colon) => {
            input.refuse("number as a label", "A label is an identifier, such as `l10`.")
        }
        _ => input.bare_failure(Expected::Phrase("a statement")),
    }
}

/// block = "begin" { declaration ";" } statement { ";" statement } "end"
fn block(input: Tokens) -> Parsed<Block> {
    let context = input.context();
    let (mut rest, begin) = symbol(Begin)(input)?;
    let (mut declarations, mut statements) = (Vec::new(), Vec::new());
    loop {
        let start = rest;
        let parsed = if begins_declaration(start) {
            if !statements.is_empty() && context.error_count() < limits::ERRORS {
                context.damage();
                context.report(late_declaration(start, begin));
                // The declarations that follow this one are late for the same reason.
                statements.clear();
            }
            let parsed = terminated(declaration, terminator).parse(start);
            parsed.map(|(rest, declaration)| (rest, declarations.push(declaration))).inspect_err(|_| context.damage())
        } else {
            let parsed = terminated(statement, terminator).parse(start);
            parsed.map(|(rest, statement)| (rest, statements.push(statement)))
        };
        (rest, ()) = parsed.or_else(|error| {
            // Two identifiers in a row may be a declaration with its type misspelt.
            if start.next().identifier().is_some() && start.ahead(1).identifier().is_some() {
                context.damage();
            }
            recover(start, error)
        })?;
        if rest.next().is(End) {
            return Ok((rest.advance(), Block { declarations, statements, begin, end: rest.next().span }));
        }
        rest = rest.advance();
    }
}

/// Insists that `;` or `end` comes next, and leaves it there.
pub fn terminator(input: Tokens) -> Parsed<()> {
    match input.next().kind {
        Kind::Symbol(Semicolon | End) => Ok((input, ())),
        Kind::EndOfText => input.bare_failure(Expected::End),
        Kind::Symbol(Else) => input.refuse(
            "`else` without an `if`",
            "Between `then` and `else` stands one statement. Put `begin` and `end` round several.",
        ),
        _ => input
            .failure(Expected::Phrase("`;` or `end`"), "A `;` separates each declaration or statement from the next."),
    }
}

/// go to statement = "goto" expression
fn go_to_statement(input: Tokens) -> Parsed<StatementKind> {
    preceded(symbol(Goto), cut(expression)).map(StatementKind::Goto).parse(input)
}

/// conditional statement = if clause unconditional statement [ "else" statement ] | if clause for statement
fn conditional_statement(input: Tokens) -> Parsed<StatementKind> {
    let (mut rest, mut arms) = (input, Vec::new());
    loop {
        let (start, condition) = if_clause(rest)?;
        let (after, consequence) = statement(start)?;
        let dangles = match consequence.kind {
            // There an `else` belongs to the nearest `if`.
            _ if input.in_deck() => false,
            StatementKind::For(_) | StatementKind::While(..) | StatementKind::Conditional(..) if input.in_simula() => {
                false
            }
            StatementKind::Conditional(..) => {
                let note =
                    "Put `begin` and `end` round the inner conditional, to show which `if` an `else` belongs to.";
                return start.refuse("`if` after `then`", note);
            }
            StatementKind::For(_) | StatementKind::While(..) => after.next().is(Else),
            _ => false,
        };
        if dangles {
            return after.refuse("`else` after a loop", "Put `begin` and `end` round the loop.");
        }
        arms.push((condition, consequence));
        if !(after.next().is(Else) && after.ahead(1).is(If)) {
            let (rest, otherwise) = opt(preceded(symbol(Else), statement)).parse(after)?;
            return Ok((rest, StatementKind::Conditional(arms, otherwise.map(Box::new))));
        }
        rest = after.advance();
    }
}

const FOR_FORM: &str =
    "A for statement is written `for i := 1 step 1 until n do S`, or with a list such as `1, 2, x while B`.";

/// for statement = "for" variable ":=" for list element { "," for list element } "do" body
///
/// The body is a statement, or in a deck's list another element. Simula has `:-` for references.
pub fn for_statement<'t>(
    input: Tokens<'t>,
    body: fn(Tokens<'t>) -> Parsed<'t, Statement<'t>>,
) -> Parsed<'t, StatementKind<'t>> {
    let (rest, variable) = cut(partial_word).parse(input.advance())?;
    let denotes = rest.next().is_keyword(Keyword::Denotes);
    let rest = if denotes { rest.advance() } else { expect(Becomes, FOR_FORM)(rest)?.0 };
    let (rest, (elements, _, body)) = (list(for_list_element), expect(Do, FOR_FORM), body).parse(rest)?;
    Ok((rest, StatementKind::For(Box::new(For { variable, denotes, elements, body }))))
}

/// for list element = expression [ "step" expression "until" expression | "while" expression ]
fn for_list_element(input: Tokens) -> Parsed<ForElement> {
    let (rest, first) = expression(input)?;
    match rest.next().symbol() {
        Some(Step) => {
            let (rest, step) = expression(rest.advance())?;
            if rest.in_deck() && rest.next().is(While) {
                let (rest, condition) = expression(rest.advance())?;
                return Ok((rest, ForElement::StepWhile { first, step, condition }));
            }
            let (rest, limit) = preceded(expect(Until, FOR_FORM), expression).parse(rest)?;
            Ok((rest, ForElement::StepUntil { first, step, limit }))
        }
        Some(While) => {
            let (rest, condition) = expression(rest.advance())?;
            Ok((rest, ForElement::While { value: first, condition }))
        }
        _ => Ok((rest, ForElement::Once(first))),
    }
}

/// while statement = "while" expression "do" statement
fn while_statement(input: Tokens) -> Parsed<StatementKind> {
    (symbol(While), cut(expression), expect(Do, "A while statement is written `while B do S`."), statement)
        .map(|(_, condition, _, body)| StatementKind::While(condition, Box::new(body)))
        .parse(input)
}

/// do statement = "do" statement "until" expression
fn do_statement(input: Tokens) -> Parsed<StatementKind> {
    (symbol(Do), statement, expect(Until, "A do statement is written `do S until B`."), cut(expression))
        .map(|(_, body, _, condition)| StatementKind::DoUntil(Box::new(body), condition))
        .parse(input)
}

/// Whether `case` begins a case statement here, and is not a variable or procedure of that name.
fn begins_case(input: Tokens) -> bool {
    input.next().is_word("case")
        && match input.ahead(1).symbol() {
            Some(LeftParenthesis) => expression(input.advance()).is_ok_and(|(rest, _)| rest.next().is_word("of")),
            Some(Plus | Minus | If | Integer | Real) => true,
            Some(_) => false,
            None => true,
        }
}

/// case statement = "case" expression "of" "begin" statement { ";" statement } "end"
fn case_statement(input: Tokens) -> Parsed<StatementKind> {
    const FORM: &str = "A case statement is written `case E of begin S0; S1 end`.";
    let (rest, index) = cut(expression).parse(input.advance())?;
    if !(rest.next().is_word("of") && rest.ahead(1).is(Begin)) {
        return rest.failure(Expected::Phrase("`of begin`"), FORM);
    }
    if rest.in_large() && large::begins_case_label(rest.advance().advance()) {
        return large::numbered_case(rest.advance().advance(), index);
    }
    let (after, arms) = block(rest.advance())?;
    if !arms.declarations.is_empty() {
        return rest.advance().advance().failure(Expected::Phrase("a statement"), FORM);
    }
    Ok((after, StatementKind::Case(index, arms.statements)))
}

fn begins_initiation(input: Tokens) -> bool {
    (input.next().is_word("process") || input.next().is_word("call")) && input.ahead(1).identifier().is_some()
}

/// initiation = ( "process" | "call" ) identifier [ actual parameter part ] [ "[" expression "]" ]
fn initiation(input: Tokens) -> Parsed<StatementKind> {
    let close = expect(RightBracket, "A task is started by `process p(x) [t]` or `call p(x) [t]`.");
    let task = delimited(symbol(LeftBracket), cut(expression), close);
    let (rest, (procedure, actuals, task)) =
        (identifier, opt(actual_parameter_part), opt(task)).parse(input.advance())?;
    let (coroutine, actuals) = (input.next().is_word("call"), actuals.unwrap_or_default());
    Ok((rest, StatementKind::Initiate(Box::new(Initiation { coroutine, procedure, actuals, task }))))
}

/// assignment or call = variable ":=" { variable ":=" } expression | identifier [ actual parameter part ]
fn assignment_or_call(input: Tokens) -> Parsed<StatementKind> {
    let (mut rest, mut last) = partial_word(input)?;
    let mut left_parts = Vec::new();
    while rest.next().is(Becomes) {
        left_parts.push(last);
        (rest, last) = cut(expression).parse(rest.advance())?;
    }
    match last.kind {
        _ if !left_parts.is_empty() => Ok((rest, StatementKind::Assignment(left_parts, last))),
        ExpressionKind::Call(name, actuals) if !rest.next().is(Equal) => Ok((rest, StatementKind::Call(name, actuals))),
        ExpressionKind::Identifier(name) if !rest.next().is(Equal) => Ok((rest, StatementKind::Call(name, Vec::new()))),
        _ => rest.failure(Expected::Symbol(Becomes), "An assignment is written `x := 1`."),
    }
}
