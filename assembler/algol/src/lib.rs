//! The front end for ALGOL 60 and Simula: source text to a checked tree, which `b6700-lower` then makes into an [`Object`].
//!
//! `scanner` turns characters into tokens, as `cards` does for a Burroughs deck and `simula` for Simula. `expander`
//! carries out defines and includes, `parser` builds the tree of `syntax`, and `checker` resolves its names and checks
//! its types. Where a text could be read in several ways, `readings` chooses one. Start there, at `Attempt::new`.
//!
//! Two words name dialects throughout. A *deck* is a program in Burroughs Extended ALGOL, which came on cards. *Large*
//! is what the B6700 added to the B5500's language: Burroughs called it and its successors the large systems.
//!
//! The front end must never know a cell, or an operator that the program does not name. It knows the firmware and the
//! MCP only by the declarations in the [`Environment`], and reads files only through [`Files`].

mod cards;
mod checker;
mod defines;
mod dialect;
mod expander;
mod exponents;
mod limits;
mod line_numbers;
mod literal;
mod parser;
mod picture;
mod readings;
mod scan;
mod scanner;
mod simula;
mod stages;
mod syntax;
mod text;
mod token;

use b6700_object::{Environment, Object};
use b6700_source::{Files, Rejection, Source};

pub use b6700_lower::{Closures, Dispatch, Options, Unwind};

pub use crate::dialect::Dialect;
pub use crate::expander::numeric_defines;
pub use crate::readings::Compiled;
use crate::readings::{Attempt, Progress};
pub use crate::stages::Stage;

/// Compiles `source` inside the blocks that `environment` describes. Included files come from `files`. In the
/// environment of the firmware alone, the source is the MCP and may use the system dialect.
///
/// # Errors
/// Every error that could be told apart from the echoes of another, in the order of the text.
pub fn compile(source: Source, files: &dyn Files, environment: &Environment) -> Result<Object, Rejection> {
    compile_as(None, Options::default(), &source, files, environment).map(|compiled| compiled.object)
}

/// Like [`compile`], but reads `source` in the dialect given, if one is, lowers it as `options` say, and gives the
/// warnings too. A file whose name ends in `.sim` is Simula.
///
/// # Errors
/// Those of the reading that made most sense of the text.
pub fn compile_as(
    dialect: Option<Dialect>,
    options: Options,
    source: &Source,
    files: &dyn Files,
    environment: &Environment,
) -> Result<Compiled, Rejection> {
    if simula::is_meant(dialect, source) {
        return Attempt::new(simula::read(source, files), environment, options).outcome();
    }
    best_attempt(dialect, options, source, files, environment).outcome()
}

/// What the compiler has made of `source` after one of its stages, as text for people to read.
///
/// # Errors
/// Those of that stage and the ones before it.
pub fn show(
    stage: Stage,
    dialect: Option<Dialect>,
    source: &Source,
    files: &dyn Files,
    environment: &Environment,
) -> Result<String, Rejection> {
    if simula::is_meant(dialect, source) {
        return stages::show(stage, simula::read(source, files), environment);
    }
    // Only the later stages can tell which reading of the text was meant.
    let best = best_attempt(dialect, Options::default(), source, files, environment);
    if let Progress::Ambiguous = best.progress {
        return Err(best.text.reject(best.errors));
    }
    stages::show(stage, expander::expand(source, files, environment, best.text.reading), environment)
}

fn best_attempt(
    dialect: Option<Dialect>,
    options: Options,
    source: &Source,
    files: &dyn Files,
    environment: &Environment,
) -> Attempt {
    readings::choose(dialect, &source.text, |reading| {
        Attempt::new(expander::expand(source, files, environment, reading), environment, options)
    })
}
