//! The ALGOL 60 compiler: source text to an [`Object`].
//!
//! `scanner` turns characters into tokens, as `cards` does for a Burroughs deck. `expander` carries out defines and
//! includes, `parser` builds the tree of `syntax`, and `generator` walks that tree once, checking names and types as it
//! emits code. The compiler knows the firmware and the MCP only by the declarations in the [`Environment`].
//! Where a text could be read in several ways, `dialect` chooses one.

mod cards;
mod constant;
mod defines;
mod dialect;
mod expander;
mod exponents;
mod generator;
mod limits;
mod literal;
mod parser;
mod scanner;
mod syntax;
mod text;
mod token;

use b6700_microcode::source::{Diagnostic, Files, Rejection, Source};
use b6700_object::{Environment, Object};

use crate::dialect::Attempt;
pub use crate::dialect::{Compiled, Dialect};
use crate::text::Text;
use crate::token::Token;

/// Compiles `source` inside the blocks that `environment` describes. Included files come from `files`. In the
/// environment of the firmware alone, the source is the MCP and may use the system dialect.
///
/// # Errors
/// Every error that could be told apart from the echoes of another, in the order of the text.
pub fn compile(source: Source, files: &dyn Files, environment: &Environment) -> Result<Object, Rejection> {
    compile_as(None, &source, files, environment).map(|compiled| compiled.object)
}

/// Like [`compile`], but reads `source` in the dialect given. With none, it says if the choice was a close one.
///
/// # Errors
/// Those of the reading that made most sense of the text.
pub fn compile_as(
    dialect: Option<Dialect>,
    source: &Source,
    files: &dyn Files,
    environment: &Environment,
) -> Result<Compiled, Rejection> {
    let is_outer = |name: &str| environment.export(&name.to_ascii_lowercase()).is_some_and(|export| !export.private);
    dialect::choose(dialect, |reading| {
        let (mut text, mut errors) = (Text::default(), Vec::new());
        text.reading = reading;
        let tokens = expander::expand(source.clone(), files, &is_outer, &mut text, &mut errors);
        let translated =
            tokens.and_then(|tokens| on_a_deep_stack(|| translate(&tokens, &text, environment, &mut errors)));
        Attempt { text, errors, parsed: translated.is_some(), object: translated.flatten() }
    })
}

/// `None` if the syntax is too damaged for the rest to be checked, and otherwise the object if there is no error.
fn translate(
    tokens: &[Token],
    text: &Text,
    environment: &Environment,
    errors: &mut Vec<Diagnostic>,
) -> Option<Option<Object>> {
    let system = environment.level() == b6700_microcode::layout::STACK_VECTOR.level();
    let context = parser::Context::new(tokens, text, system);
    let program = parser::program(&context, errors)?;
    Some(generator::generate(&program, text, environment, system, errors))
}

/// The parser and the generator recurse as deeply as the program nests, which the caller's stack may not allow.
fn on_a_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::COMPILER_STACK).spawn_scoped(scope, work);
        let outcome = thread.expect("the host can start a thread").join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
