//! Tokens to a syntax tree. Each function is named after the grammar rule that stands above it.
//!
//! The grammar needs no backtracking. A parser that has not consumed anything answers with an error, and one that is
//! committed answers with a failure. Failures travel up to the nearest list of statements, where [`recovery`] reports
//! them and skips to the next statement.

mod burroughs;
mod declarations;
mod expressions;
mod input;
mod machines;
mod pointers;
mod recovery;
mod statements;

use b6700_microcode::source::Diagnostic;

pub use self::input::Context;
use self::input::Tokens;
use crate::syntax::{Action, Statement};
use crate::token::{Kind, Symbol};

/// program = { label ":" } block [ ";" ]
///
/// Syntax errors are added to `errors`. The tree is returned if checking it would still give true messages, which is
/// when nothing that was skipped could have declared a name.
pub fn program<'t>(context: &'t Context<'t>, errors: &mut Vec<Diagnostic>) -> Option<Statement<'t>> {
    let input = Tokens::new(context);
    let labels = input.rest().chunks(2).take_while(|pair| pair.get(1).is_some_and(|colon| colon.is(Symbol::Colon)));
    let first = input.ahead(2 * labels.count());
    let mut program = None;
    if first.is(Symbol::Begin) {
        match statements::statement(input) {
            Ok((rest, statement)) => {
                end_of_text(rest, &statement);
                program = Some(statement);
            }
            Err(mismatch) => context.abandon(mismatch),
        }
    } else {
        context.report(recovery::no_program(first));
    }
    let intact = context.finish(errors);
    program.filter(|_| intact)
}

fn end_of_text(input: Tokens, program: &Statement) {
    let Some(extra) = input.rest().iter().find(|token| !token.is(Symbol::Semicolon)) else { return };
    if let Action::Block(block) = &program.action
        && extra.kind != Kind::EndOfText
    {
        input.context().damage();
        input.context().report(recovery::text_after_program(input.context(), block, extra));
    }
}
