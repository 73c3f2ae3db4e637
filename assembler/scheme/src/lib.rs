//! The front end for Scheme: source text to a checked tree, which `b6700-lower` then makes into an [`Object`].
//!
//! `reader` turns characters into data. `expander` resolves names and reduces the many forms to the few of `core`, with
//! as much of the library as the program uses. `environments` decides where each variable and procedure is kept, and
//! `generator` writes the tree. Start reading at `translate`, below.
//!
//! The front end knows no procedure of Scheme, not even `car`: the library defines them all, by naming operators. It
//! must never know a cell, and reads files only through [`Files`].

mod core;
mod datum;
mod environments;
mod expander;
mod generator;
mod loops;
mod reader;

use b6700_lower::Options;
use b6700_object::{Environment, Object};
use b6700_source::{Diagnostic, Files, Rejection, Source, Span};
use b6700_tree::{Program, outline, with_room_for_a_tree};

pub use crate::datum::{Datum, DatumKind};
pub use crate::reader::read;

/// What a program is compiled with.
#[derive(Clone, Copy)]
pub struct Context<'c> {
    /// The files of the library, whose names begin with [`Source::LIBRARY`].
    pub library: &'c [Source],
    /// Where included files come from.
    pub files: &'c dyn Files,
    /// The firmware and the MCP.
    pub environment: &'c Environment,
    /// Among them, how closures are kept.
    pub options: Options,
}

/// Compiles a program.
///
/// # Errors
/// The first error in the text's brackets and literals, or else the first in each of its top-level forms.
pub fn compile(source: Source, context: Context<'_>) -> Result<Object, Rejection> {
    with_tree(source, context, |tree, sources| b6700_lower::lower(&tree, sources, context.environment, context.options))
}

/// The checked tree of a program without the library, as text for people to read.
///
/// # Errors
/// As for [`compile`].
pub fn show_tree(source: Source, context: Context<'_>) -> Result<String, Rejection> {
    with_tree(source, context, |mut tree, sources| {
        let is_own = |span: Span| !sources[usize::from(span.file)].is_library();
        tree.body.declarations.retain(|declaration| is_own(generator::declared(declaration).span()));
        tree.body.statements.retain(|statement| is_own(statement.span));
        Ok(outline(&tree))
    })
}

/// The data that a file holds, one to a line.
///
/// # Errors
/// The first error in its brackets and literals.
pub fn show_data(source: Source) -> Result<String, Rejection> {
    with_room_for_a_tree(|| {
        let data = read(&source.text, 0).map_err(|error| Rejection::new(std::slice::from_ref(&source), &[error]))?;
        Ok(data.iter().map(|datum| format!("{datum}\n")).collect())
    })
}

fn with_tree<T>(
    source: Source,
    context: Context<'_>,
    finish: impl FnOnce(Program, &[Source]) -> Result<T, Vec<Diagnostic>>,
) -> Result<T, Rejection> {
    let mut sources = vec![source];
    with_room_for_a_tree(|| translate(&mut sources, context).and_then(|tree| finish(tree, &sources)))
        .map_err(|errors| Rejection::new(&sources, &errors))
}

/// The passes. `sources` has the program's own file, and gains those that it includes and then the library's.
fn translate(sources: &mut Vec<Source>, context: Context<'_>) -> Result<Program, Vec<Diagnostic>> {
    let forms = expander::read_with_includes(sources, context.files).map_err(|error| vec![error])?;
    let mut library = Vec::new();
    for file in context.library {
        sources.push(file.clone());
        library.extend(read(&file.text, sources.len() as u16 - 1).map_err(|error| vec![error])?);
    }
    let program = expander::expand(&forms, &library, context.environment)?;
    let environments = environments::arrange(&program, context.options.closures);
    generator::generate(&program, &environments, sources, context.environment)
}
