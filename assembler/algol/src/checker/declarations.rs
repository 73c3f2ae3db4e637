//! Blocks and what they declare.
//!
//! A declaration holds throughout its block, even in the declarations before it. So they are gone through twice: first
//! to give every name a meaning, and then to check their bodies and bounds.

use b6700_object::ExportKind;
use b6700_source::Span;
use b6700_tree::{Block, ClassId, Declaration, Export, Statement, Storage, Symbol};

use super::Checker;
use super::handlers::Handlers;
use super::meanings::{Frame, Meaning};
use crate::scanner::comment_text;
use crate::syntax::{self, Declared, ProcedureKind};

/// What remains to be checked of a declaration, once all the names of its block have been declared.
pub type Pending<'t> = Box<dyn FnOnce(&mut Checker<'t>) -> Declaration + 't>;

/// A declaration of which nothing remains to be checked.
pub fn complete<'t>(declaration: Declaration) -> Pending<'t> {
    Box::new(|_| declaration)
}

/// Checks one statement. A guest's are checked by other rules than the rest.
pub type StatementRule<'r, 't> = &'r mut dyn FnMut(&mut Checker<'t>, &'t syntax::Statement<'t>) -> Statement;

/// What the statements of a frame add to it.
#[derive(Default)]
pub struct Locals {
    pub labels: Vec<Symbol>,
    /// Hidden variables, and the classes of prefixed blocks.
    pub declarations: Vec<Declaration>,
    /// Whether a class is declared in it, or anywhere inside it. An object may outlive the frames around its class.
    pub holds_class: bool,
    /// The class whose frame it is, if any.
    pub class: Option<ClassId>,
    pub inner: Inner,
    /// Hidden arrays, which must be made before anything else is done on entry.
    pub arrays: Vec<Declaration>,
    /// What the B6700's `ON` statements have asked for.
    pub handlers: Option<Handlers>,
}

/// Whether `inner` may stand next.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Inner {
    Expected,
    #[default]
    Refused,
}

impl<'t> Checker<'t> {
    /// Runs `check` on text that has a frame of its own.
    pub(super) fn in_frame<T>(&mut self, frame: Frame, check: impl FnOnce(&mut Self) -> T) -> T {
        let outside = std::mem::replace(&mut self.frame, frame);
        let checked = check(self);
        self.frame = outside;
        checked
    }

    /// The program, or a procedure's body. It acts as a block whatever its form.
    pub(super) fn body(&mut self, body: &'t syntax::Statement<'t>) -> Block {
        self.body_by(body, &mut Self::statement)
    }

    pub(super) fn body_by(&mut self, body: &'t syntax::Statement<'t>, rule: StatementRule<'_, 't>) -> Block {
        if let Some(block) = body.as_block() {
            return self.block_by(block, rule);
        }
        self.block_of(body.span, body.last_symbol(), |this| (Vec::new(), vec![this.with_local_labels(body, rule)]))
    }

    /// The block whose declarations and statements `check` gives, with all that those add to its frame.
    pub(super) fn block_of(
        &mut self,
        begin: Span,
        end: Span,
        check: impl FnOnce(&mut Self) -> (Vec<Declaration>, Vec<Statement>),
    ) -> Block {
        let outside = std::mem::take(&mut self.locals);
        let (mut declarations, statements) = check(self);
        let statements = self.guarded(statements, end);
        let mut locals = std::mem::replace(&mut self.locals, outside);
        declarations.splice(..0, locals.arrays);
        declarations.append(&mut locals.declarations);
        self.locals.holds_class |= locals.holds_class;
        let retained = self.frame.is_on_heap() || (locals.holds_class && self.frame != Frame::OUTER);
        Block { retained, declarations, labels: locals.labels, statements, begin, end }
    }

    pub(super) fn block_by(&mut self, block: &'t syntax::Block<'t>, rule: StatementRule<'_, 't>) -> Block {
        let check = |this: &mut Self| {
            let pending =
                if this.text.is_simula { this.declare_simula(&block.declarations) } else { this.declare_all(block) };
            let declare_labels = |this: &mut Self| block.statements.iter().for_each(|one| this.declare_labels(one));
            // A retained procedure's declarations outlast its statements, so they must not go to its labels.
            let may_see_labels = !this.frame.is_on_heap();
            if may_see_labels {
                declare_labels(this);
            }
            let declarations = pending.into_iter().map(|finish| finish(this)).collect();
            if !may_see_labels {
                declare_labels(this);
            }
            (declarations, block.statements.iter().map(|statement| rule(this, statement)).collect())
        };
        self.block_of(block.begin, block.end, |this| this.in_scope(block.begin.to(block.end), check))
    }

    /// Instructions come first, so that an interpreter's lie in a row as its OPTABLE, and machines last, since they need
    /// to know their interpreters.
    fn declare_all(&mut self, block: &'t syntax::Block<'t>) -> Vec<Pending<'t>> {
        let mut declarations: Vec<_> = block.declarations.iter().collect();
        declarations.sort_by_key(|declaration| match &declaration.declared {
            Declared::Procedure(procedure) if procedure.kind == ProcedureKind::Instruction => 0,
            Declared::Machines(_) => 2,
            _ => 1,
        });
        let mut pending = Vec::new();
        declarations.into_iter().for_each(|declaration| self.declare_one(declaration, &mut pending));
        pending
    }

    pub(super) fn declare_one(&mut self, declaration: &'t syntax::Declaration<'t>, pending: &mut Vec<Pending<'t>>) {
        match &declaration.declared {
            Declared::Variables { own, kind, names } => {
                let storage = if *own { Storage::Own } else { Storage::Local };
                for &name in names {
                    let symbol = self.declare_new(name, |symbol| Meaning::Variable(symbol, *kind));
                    self.export(declaration, &symbol, ExportKind::Variable(*kind));
                    pending.push(complete(Declaration::Variable { symbol, kind: *kind, storage }));
                }
            }
            Declared::Arrays { own, kind, segments } => {
                for segment in segments {
                    let (symbols, storage) = self.declare_arrays(segment, *kind, *own);
                    symbols.iter().for_each(|symbol| self.export(declaration, symbol, ExportKind::Array(*kind)));
                    pending.push(Box::new(move |this| this.arrays(segment, symbols, *kind, storage)));
                }
            }
            Declared::Procedure(written) => {
                let Some(procedure) = self.declare_procedure(written) else { return };
                self.export(declaration, &procedure.symbol, ExportKind::Procedure(procedure.signature.clone()));
                pending
                    .push(Box::new(move |this| Declaration::Procedure(Box::new(this.procedure(written, &procedure)))));
            }
            Declared::Switch { name, entries } => {
                let symbol = self.declare_new(*name, Meaning::Switch);
                pending.push(Box::new(move |this| this.switch_of_labels(symbol, entries)));
            }
            Declared::Simula(_) => unreachable!("Simula's blocks have a rule of their own"),
            Declared::Deck(parts) => self.declare_parts(parts, pending),
            Declared::Large(large) => self.declare_large(large, pending),
            Declared::Tables(kind, tables) => tables.iter().for_each(|table| self.declare_table(*kind, table)),
            Declared::Machines(machines) => {
                pending.extend(
                    machines.iter().filter_map(|&(name, first)| self.declare_machine(name, first)).map(complete),
                );
            }
            Declared::Microcode(file) => pending.extend(self.declare_microcode(None, *file).map(complete)),
            Declared::MicrocodedInterpreter(name, file) => {
                pending.extend(self.declare_microcode(Some(*name), *file).map(complete));
            }
        }
    }

    /// Whether declarations are now those of the MCP's outer block.
    pub(super) fn at_system_level(&self) -> bool {
        self.system && self.frame == Frame::OUTER
    }

    fn export(&mut self, declaration: &syntax::Declaration, symbol: &Symbol, kind: ExportKind) {
        if self.at_system_level() {
            let description = declaration.comment.map(|span| comment_text(self.text.slice(span))).unwrap_or_default();
            self.exports.push(Export { symbol: symbol.clone(), private: declaration.private, description, kind });
        }
    }
}
