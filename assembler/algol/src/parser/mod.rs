//! Tokens to a syntax tree. Each function is named after the grammar rule that stands above it.
//!
//! The grammar needs no backtracking. A parser that has not consumed anything answers with an error, and one that is
//! committed answers with a failure. Failures travel up to the nearest list of statements, where [`recovery`] reports
//! them and skips to the next statement.

mod burroughs;
mod declarations;
mod expressions;
mod input;
mod large;
mod machines;
mod pointers;
mod recovery;
mod simula;
mod statements;

use b6700_source::{Diagnostic, Span};

use self::input::{Context, Parsed, Tokens, expect};
use crate::syntax::{Block, Declaration, Statement, StatementKind, Unit};
use crate::text::Text;
use crate::token::{Kind, Symbol, Token};

/// Parses a program and its other modules, and then runs `work` if all of them are fit to check. `system` says whether
/// the words of the system dialect are recognised.
pub fn with_syntax<T>(
    modules: &[Vec<Token>],
    text: &Text,
    system: bool,
    errors: &mut Vec<Diagnostic>,
    work: impl FnOnce(Unit, &mut Vec<Diagnostic>) -> T,
) -> Option<T> {
    b6700_tree::with_room_for_a_tree(|| {
        let contexts: Vec<_> = modules.iter().map(|tokens| Context::new(tokens, text, system)).collect();
        if text.is_simula {
            // Every file is parsed, so that all their errors are reported together.
            let parsed: Vec<_> = contexts.iter().map(|context| simula::module(context, errors)).collect();
            return Some(work(Unit::Simula(&parsed.into_iter().collect::<Option<Vec<_>>>()?), errors));
        }
        let main = program(&contexts[0], errors)?;
        Some(match contexts.get(1) {
            Some(library) => work(Unit::Large { program: &main, library: &program(library, errors)? }, errors),
            None => work(Unit::Algol(&main), errors),
        })
    })
}

/// program = { procedure declaration ";" } { label ":" } block [ ";" ]
///
/// Syntax errors are added to `errors`. The tree is returned if checking it would still give true messages, which is
/// when nothing that was skipped could have declared a name.
fn program<'t>(context: &'t Context<'t>, errors: &mut Vec<Diagnostic>) -> Option<Statement<'t>> {
    let start = Tokens::new(context);
    let (input, declarations) = leading_procedures(start).unwrap_or_else(|mismatch| {
        context.abandon(mismatch);
        (start, Vec::new())
    });
    let labels = input.rest().chunks(2).take_while(|pair| pair.get(1).is_some_and(|colon| colon.is(Symbol::Colon)));
    let first = input.ahead(2 * labels.count());
    let mut program = None;
    if input.in_large() && first.kind == Kind::EndOfText && !declarations.is_empty() {
        let span = start.span_to(input);
        let run = large::statements::run(&declarations, span);
        program = Some(inside(declarations, run, span));
    } else if first.is(Symbol::Begin) {
        match statements::statement(input) {
            Ok((rest, statement)) => {
                end_of_text(rest, &statement);
                program = Some(inside(declarations, statement, start.span_to(rest)));
            }
            Err(mismatch) => context.abandon(mismatch),
        }
    } else if context.error_count() == 0 {
        context.report(recovery::no_program(context, first));
    }
    let intact = context.finish(errors);
    program.filter(|_| intact)
}

/// The procedures that stand before the program, as MARST allows.
fn leading_procedures(mut input: Tokens) -> Parsed<Vec<Declaration>> {
    let mut procedures = Vec::new();
    while input.next().symbol().is_some_and(Symbol::is_declarator)
        && (0..2).any(|n| input.ahead(n).is(Symbol::Procedure))
    {
        let semicolon = expect(Symbol::Semicolon, "A `;` separates each procedure from what follows it.");
        let (rest, procedure) = declarations::declaration(input)?;
        procedures.push(procedure);
        input = if rest.next().kind == Kind::EndOfText { rest } else { semicolon(rest)?.0 };
    }
    Ok((input, procedures))
}

/// The program, within a block of those declarations if there are any.
fn inside<'t>(declarations: Vec<Declaration<'t>>, program: Statement<'t>, span: Span) -> Statement<'t> {
    if declarations.is_empty() {
        return program;
    }
    let (begin, end) = (Span { end: span.start, ..span }, Span { start: span.end - 1, ..span });
    let block = Block { declarations, statements: vec![program], begin, end };
    Statement { labels: Vec::new(), kind: StatementKind::Block(block), span }
}

fn end_of_text(input: Tokens, program: &Statement) {
    let Some(extra) = input.rest().iter().find(|token| !token.is(Symbol::Semicolon)) else { return };
    if let StatementKind::Block(block) = &program.kind
        && extra.kind != Kind::EndOfText
    {
        input.context().damage();
        input.context().report(recovery::text_after_program(input.context(), block, extra));
    }
}
