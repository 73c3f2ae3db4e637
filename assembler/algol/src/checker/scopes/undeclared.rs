//! Explaining why a name means nothing: it is misspelt, it is private, or its block lies elsewhere.

use b6700_source::{Diagnostic, Span};

use crate::checker::Checker;
use crate::syntax::Name;
use crate::{exponents, limits};

/// A declaration whose scope has closed.
#[derive(Clone, Copy)]
pub struct Closed {
    pub declared: Span,
    /// The text of its scope.
    pub scope: Span,
    pub is_label: bool,
}

/// The first use of a name that means nothing. It is reported last, since its declaration may be in a later block.
pub struct Undeclared<'t> {
    name: Name<'t>,
    /// The error, if no block declares the name at all.
    otherwise: Diagnostic,
    /// The text of each scope around the use, outermost first.
    around: Vec<Span>,
}

impl<'t> Checker<'t> {
    pub(super) fn note_undeclared(&mut self, name: Name<'t>) {
        let undeclared = &self.scopes.undeclared;
        if undeclared.len() >= limits::ERRORS || undeclared.iter().any(|earlier| earlier.name.text == name.text) {
            return;
        }
        let error = Diagnostic::new("undeclared identifier", name.span);
        let declared = self.scopes.open.iter().flat_map(|scope| &scope.names).map(|name| name.text);
        let otherwise = if self.text.is_simula {
            error.suggest(name.text, declared.chain(self.outer_names()))
        } else if self.environment.export(name.text).is_some() || self.environment.operator(name.text).is_some() {
            error.note(format!("`{}` is private to the system.", name.text))
        } else if exponents::resembles(name.text) {
            error.note(format!("Declare it, or if it begins a power of ten, write `1{}`.", name.text))
        } else if name.text == "inline" {
            error.note("MARST's `inline` holds a statement of C, which cannot run here.")
        } else {
            let exports = self.environment.exports().iter().filter(|export| !export.private);
            error.suggest(name.text, declared.chain(exports.map(|export| export.name.as_str())))
        };
        let around = self.scopes.open.iter().map(|scope| scope.text).collect();
        self.scopes.undeclared.push(Undeclared { name, otherwise, around });
    }

    pub(in crate::checker) fn report_undeclared(&mut self) {
        for Undeclared { name, otherwise, around } in std::mem::take(&mut self.scopes.undeclared) {
            let elsewhere = self.scopes.closed.get(name.text).into_iter().flatten();
            let here = elsewhere.filter(|one| one.declared.file == name.span.file && one.scope.file == name.span.file);
            let Some(&Closed { declared, scope, is_label }) =
                here.min_by_key(|one| one.declared.start.abs_diff(name.span.start))
            else {
                self.errors.push(otherwise);
                continue;
            };
            let place = |span| self.text.place(span, name.span);
            let bound = if scope.end <= name.span.start {
                format!("ends at {}", place(Span { start: scope.end - 1, ..scope }))
            } else {
                format!("only begins at {}", place(scope))
            };
            let mut error = Diagnostic::new(otherwise.cause, name.span).note(format!(
                "`{}` is declared at {}, but that block {bound}.",
                name.text,
                place(declared)
            ));
            let holds_both =
                |outer: &&Span| outer.file == declared.file && outer.range().contains(&declared.range().start);
            if is_label {
                error = error.note("A go to cannot lead into a block, a procedure or a for statement.");
            } else if let Some(&both) = around.iter().rev().find(holds_both) {
                error = error
                    .note(format!("Declare it in the block that begins at {} to use it in both places.", place(both)));
            }
            self.errors.push(error);
        }
    }
}
