//! The grammar that Simula adds. Blocks, conditionals, loops and arithmetic are ALGOL's rules.

pub mod declarations;
pub mod expressions;
pub mod statements;

use b6700_source::Diagnostic;

use super::input::{Context, Expected, Parsed, Tokens};
use crate::syntax::{Module, SimulaStatement, StatementKind};
use crate::token::{Keyword, Kind, Symbol};

/// module = { declaration ";" } [ program ] { ";" declaration }
///
/// As for [`super::program`], the tree is returned if checking it would still give true messages.
pub fn module<'t>(context: &'t Context<'t>, errors: &mut Vec<Diagnostic>) -> Option<Module<'t>> {
    let mut module = Module { declarations: Vec::new(), program: None };
    let mut input = Tokens::new(context);
    while input.next().kind != Kind::EndOfText {
        match item(input, &mut module) {
            Ok((rest, ())) => input = rest,
            Err(mismatch) => {
                context.abandon(mismatch);
                break;
            }
        }
    }
    context.finish(errors).then_some(module)
}

fn item<'t>(input: Tokens<'t>, module: &mut Module<'t>) -> Parsed<'t, ()> {
    if input.next().is(Symbol::Semicolon) {
        return Ok((input.advance(), ()));
    }
    if declarations::begins_declaration(input) {
        let (rest, declaration) = super::declarations::declaration(input)?;
        module.declarations.push(declaration);
        return Ok((rest, ()));
    }
    if module.program.is_some() {
        let note = "The program's last `end` comes before this. Is there an `end` too many, or a `begin` too few?";
        return input.refuse("text after the end of the program", note);
    }
    let (rest, program) = super::statements::statement(input)?;
    let is_prefixed =
        matches!(&program.kind, StatementKind::Simula(inner) if matches!(**inner, SimulaStatement::PrefixedBlock(..)));
    if !is_prefixed && !matches!(program.kind, StatementKind::Block(_)) {
        return input.failure(
            Expected::Symbol(Symbol::Begin),
            "A program is a block: `begin`, declarations, statements, `end`.",
        );
    }
    module.program = Some(program);
    Ok((rest, ()))
}

/// Matches one of Simula's own keywords.
fn keyword<'t>(wanted: Keyword) -> impl Fn(Tokens<'t>) -> Parsed<'t, ()> {
    move |input| {
        if input.next().is_keyword(wanted) {
            Ok((input.advance(), ()))
        } else {
            input.error(Expected::Phrase(wanted.into()))
        }
    }
}

/// Matches a word that is not reserved.
fn word<'t>(wanted: &'static str) -> impl Fn(Tokens<'t>) -> Parsed<'t, ()> {
    move |input| {
        if input.next().is_word(wanted) { Ok((input.advance(), ())) } else { input.error(Expected::Phrase(wanted)) }
    }
}
