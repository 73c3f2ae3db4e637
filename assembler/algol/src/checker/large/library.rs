//! The library in `os/large`, which is written in this dialect and declared around the program.
//!
//! One of its declarations is checked only once something names it, and then joins the program's outer block. So a
//! program carries only what it uses. What the library includes privately, only the library and the checker can name.

use std::collections::HashMap;

use b6700_source::Span;
use b6700_tree::{Block, Expression};

use super::Large;
use crate::checker::Checker;
use crate::checker::calls::call_of;
use crate::checker::declarations::Pending;
use crate::checker::meanings::{DeckFunction, Function, Meaning, Table};
use crate::syntax;

#[derive(Default)]
pub struct Library<'t> {
    entries: HashMap<&'t str, Entry<'t>>,
    /// What remains to be checked of each declaration, until something names it.
    unused: Vec<Vec<Pending<'t>>>,
    used: Vec<Pending<'t>>,
    /// Whether its own text is being checked.
    is_open: bool,
}

struct Entry<'t> {
    meaning: Meaning<'t>,
    private: bool,
    /// Its place in `unused`.
    declaration: usize,
}

impl Large<'_> {
    pub fn is_in_library(&self) -> bool {
        self.library.is_open
    }

    /// Has a declaration of the library checked, if this is its name.
    pub fn note_use(&mut self, name: &str) {
        if let Some(entry) = self.library.entries.get(name) {
            self.library.used.append(&mut self.library.unused[entry.declaration]);
        }
    }
}

impl<'t> Checker<'t> {
    pub(in crate::checker) fn large_program(
        &mut self,
        program: &'t syntax::Statement<'t>,
        library: &'t syntax::Statement<'t>,
    ) -> Block {
        library.as_block().into_iter().flat_map(|block| &block.declarations).for_each(|one| self.list_in_library(one));
        let mut body = self.body(program);
        self.large.library.is_open = true;
        let mut declarations = Vec::new();
        while let Some(finish) = self.large.library.used.pop() {
            declarations.push(finish(self));
        }
        declarations.append(&mut self.large.outermost);
        body.declarations.splice(..0, declarations);
        body
    }

    fn list_in_library(&mut self, declaration: &'t syntax::Declaration<'t>) {
        let mut pending = Vec::new();
        let declared = self.in_scope(Span::default(), |this| {
            this.declare_one(declaration, &mut pending);
            this.names_in_scope()
        });
        let library = &mut self.large.library;
        for (name, meaning) in declared {
            let entry = Entry { meaning, private: declaration.private, declaration: library.unused.len() };
            library.entries.insert(name.text, entry);
        }
        library.unused.push(pending);
    }

    /// What a name means that the program has not declared, unless it is the MCP's.
    pub(in crate::checker) fn find_large(&self, name: &str) -> Option<Meaning<'t>> {
        let entry = self.large.library.entries.get(name).filter(|entry| !entry.private || self.large.is_in_library());
        let shared = || name.parse().ok().filter(|shared| matches!(shared, DeckFunction::Max | DeckFunction::Min));
        let function = || name.parse().ok().map(Function::Large).or_else(|| shared().map(Function::Deck));
        (entry.map(|entry| entry.meaning.clone()))
            .or_else(|| function().map(Meaning::Function))
            .or_else(|| Table::large(name).map(Meaning::Table))
    }

    /// A call of one of the library's procedures, whatever the program has declared under its name.
    pub(super) fn library_call(&mut self, name: &str, actuals: impl Into<Vec<Expression>>, at: Span) -> Expression {
        let name = name.to_ascii_uppercase();
        self.large.note_use(&name);
        let Some(Entry { meaning: Meaning::Procedure(procedure), .. }) = self.large.library.entries.get(&*name) else {
            return self.refuse("incomplete library", at, format!("This needs its procedure `{name}`."));
        };
        call_of(procedure, actuals.into(), at)
    }
}
