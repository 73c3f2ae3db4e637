//! The assembler: block-structured text to an [`Object`].
//!
//! `grammar` parses one statement, `reader` gathers the statements of all files into blocks, `scope` declares each
//! block's names and allots its cells, `depth` counts operands, and `emit` hands the instructions to the builder.
//! Start reading at [`assemble`]. Blocks are kept in a flat list and no pass recurses over them, so no depth of nesting
//! can overflow the stack.
//!
//! The assembler must never have a list of the operators that may be written. It knows them by the declarations in the
//! [`Environment`]. It names only those that it emits itself, and in `depth` those that branch, call or change frames.

mod depth;
mod emit;
mod grammar;
mod reader;
mod scope;
mod syntax;
mod token;

use b6700_object::{Environment, Object};
use b6700_source::{Diagnostic, Files, MAX_DIAGNOSTICS, Rejection, Source};

/// Assembles `source` inside the blocks that `environment` describes. Included files come from `files`.
///
/// # Errors
/// Every error that could be told apart from the echoes of another, in the order of the text.
pub fn assemble(source: Source, files: &dyn Files, environment: &Environment) -> Result<Object, Rejection> {
    let mut errors = Errors::default();
    let (sources, blocks) = reader::read(source, files, &mut errors);
    let object = blocks.and_then(|blocks| emit::emit(&blocks, &sources, environment, &mut errors));
    object.ok_or_else(|| {
        errors.0.sort_by_key(|error| (error.span.file, error.span.start));
        Rejection::new(&sources, &errors.0)
    })
}

/// The errors so far: as many as are shown, and one more so that the report can say that it is cut short.
#[derive(Default)]
struct Errors(Vec<Diagnostic>);

impl Errors {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn is_full(&self) -> bool {
        self.0.len() > MAX_DIAGNOSTICS
    }

    fn report(&mut self, error: Diagnostic) {
        if !self.is_full() {
            self.0.push(error);
        }
    }
}
