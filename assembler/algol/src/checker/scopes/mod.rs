//! Finding what a name means.
//!
//! A name is sought in the program's blocks from the inside out, then among the MCP's exports, then among the
//! extensions' functions, and last among the operators. So a program may declare any of those names for itself.

mod undeclared;

use std::collections::HashMap;

use b6700_source::Span;
use b6700_tree::{Expression, Symbol};

use self::undeclared::{Closed, Undeclared};
use super::meanings::{Frame, Function, Meaning, Table};
use super::{Checker, Written, erroneous};
use crate::syntax::{ExpressionKind as Syntax, Name};

#[derive(Default)]
pub struct Scopes<'t> {
    /// The declarations of each name that are in force, outermost first.
    bindings: HashMap<&'t str, Vec<Binding<'t>>>,
    open: Vec<Scope<'t>>,
    /// For each name, every declaration whose scope has closed.
    closed: HashMap<&'t str, Vec<Closed>>,
    undeclared: Vec<Undeclared<'t>>,
    /// Whether an array's bounds are being checked, which may not use the innermost scope.
    pub in_bounds: bool,
}

struct Binding<'t> {
    depth: usize,
    declared: Span,
    meaning: Meaning<'t>,
}

struct Scope<'t> {
    text: Span,
    names: Vec<Name<'t>>,
}

impl<'t> Checker<'t> {
    /// Runs `check` in a new scope, which covers `text`.
    pub(super) fn in_scope<T>(&mut self, text: Span, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open.push(Scope { text, names: Vec::new() });
        let checked = check(self);
        for name in self.scopes.open.pop().into_iter().flat_map(|scope| scope.names) {
            let binding = self.scopes.bindings.get_mut(name.text).and_then(Vec::pop);
            let is_label = matches!(binding, Some(Binding { meaning: Meaning::Label(_), .. }));
            self.scopes.closed.entry(name.text).or_default().push(Closed {
                declared: name.span,
                scope: text,
                is_label,
            });
        }
        checked
    }

    /// Runs `check` on text that stands in only so many of the scopes that are open.
    pub(super) fn in_outer_scope<T>(&mut self, depth: usize, check: impl FnOnce(&mut Self) -> T) -> T {
        let (inner, in_bounds) = (self.scopes.open.split_off(depth), std::mem::take(&mut self.scopes.in_bounds));
        let names = inner.iter().rev().flat_map(|scope| &scope.names);
        let hidden: Vec<_> =
            names.filter_map(|name| Some((name.text, self.scopes.bindings.get_mut(name.text)?.pop()?))).collect();
        let checked = check(self);
        hidden
            .into_iter()
            .rev()
            .for_each(|(name, binding)| self.scopes.bindings.entry(name).or_default().push(binding));
        self.scopes.open.extend(inner);
        self.scopes.in_bounds = in_bounds;
        checked
    }

    pub(super) fn scope_depth(&self) -> usize {
        self.scopes.open.len()
    }

    /// All that the innermost scope declares.
    pub(super) fn names_in_scope(&self) -> Vec<(Name<'t>, Meaning<'t>)> {
        let names = self.scopes.open.last().into_iter().flat_map(|scope| &scope.names);
        names.filter_map(|&name| Some((name, self.binding(name.text)?.meaning.clone()))).collect()
    }

    /// What a name means in each scope that declares it, from the inside out.
    pub(super) fn meanings_of(&self, name: &str) -> impl Iterator<Item = &Meaning<'t>> {
        self.scopes.bindings.get(name).into_iter().flatten().rev().map(|binding| &binding.meaning)
    }

    /// Gives a name a meaning in the innermost scope, whether or not it has one there.
    pub(super) fn bind(&mut self, name: Name<'t>, meaning: Meaning<'t>) {
        let depth = self.scope_depth();
        match self.scopes.bindings.get_mut(name.text).and_then(|all| all.last_mut()).filter(|last| last.depth == depth)
        {
            Some(binding) => binding.meaning = meaning,
            None => self.declare(name, meaning),
        }
    }

    /// Declares a name as a new symbol.
    pub(super) fn declare_new(&mut self, name: Name<'t>, meaning: impl FnOnce(Symbol) -> Meaning<'t>) -> Symbol {
        let symbol = self.symbol(name.text, name.span);
        self.declare(name, meaning(symbol.clone()));
        symbol
    }

    pub(super) fn declare(&mut self, name: Name<'t>, meaning: Meaning<'t>) {
        let depth = self.scopes.open.len();
        let bindings = self.scopes.bindings.entry(name.text).or_default();
        if let Some(earlier) = bindings.last_mut().filter(|earlier| earlier.depth == depth) {
            earlier.meaning = Meaning::Erroneous;
            let place = self.text.place(earlier.declared, name.span);
            let note = format!("`{}` is already declared in this block, at {place}.", name.text);
            return self.error("identifier declared twice", name.span, note);
        }
        bindings.push(Binding { depth, declared: name.span, meaning });
        self.scopes.open[depth - 1].names.push(name);
    }

    fn binding(&self, name: &str) -> Option<&Binding<'t>> {
        self.scopes.bindings.get(name)?.last()
    }

    /// How many scopes lie around the declaration of a name.
    pub(super) fn depth_of(&self, name: &str) -> usize {
        self.binding(name).map_or(0, |binding| binding.depth)
    }

    /// What a name means, if anything.
    pub(super) fn find(&self, name: &str) -> Option<Meaning<'t>> {
        let declared = self.binding(name).map(|binding| binding.meaning.clone());
        declared.or_else(|| match self.text.is_deck {
            _ if self.text.is_simula => None,
            _ if self.text.is_large => self.find_large(name).or_else(|| self.find_outside(&name.to_ascii_lowercase())),
            true => {
                let own = name.parse().ok().map(|function| Meaning::Function(Function::Deck(function)));
                own.or_else(|| self.find_outside(&name.to_ascii_lowercase()))
            }
            // Only the program's own names have a case that matters: `OUTREAL` and `NLCR` are the MCP's.
            // Some operators have the names of its procedures, and in a program in capitals the procedures come first.
            false if self.text.doubts.capitals && !self.system => {
                self.find_outside(&name.to_ascii_lowercase()).or_else(|| self.find_outside(name))
            }
            false => self.find_outside(name).or_else(|| self.find_outside(&name.to_ascii_lowercase())),
        })
    }

    /// What an expression means, if it is just a name.
    pub(super) fn find_named(&self, expression: Written) -> Option<Meaning<'t>> {
        let Syntax::Identifier(name) = expression.kind else { return None };
        self.find(name.text)
    }

    /// What a name means around the program.
    fn find_outside(&self, name: &str) -> Option<Meaning<'t>> {
        let exported = self.environment.export(name).filter(|export| !export.private || self.large.is_in_library());
        let exported = exported.and_then(Meaning::of_export);
        let function = || if name == "name" && self.system { Some(Function::Name) } else { name.parse().ok() };
        let operator = || self.environment.operator(name).filter(|found| self.system || !found.private);
        exported
            .or_else(|| function().map(Meaning::Function))
            .or_else(|| Table::standard(name).map(Meaning::Table))
            .or_else(|| {
                operator().map(|found| Meaning::Operator(Symbol::outside(name, found.couple), found, Frame::OUTER))
            })
    }

    /// What a name means where it is used. If it cannot be used there, that is reported.
    pub(super) fn meaning(&mut self, name: Name<'t>) -> Meaning<'t> {
        let is_ready =
            |found: &Binding| matches!(&found.meaning, Meaning::Quantity(quantity, _) if quantity.is_ready_for(name));
        if self.scopes.in_bounds
            && self.binding(name.text).is_some_and(|found| found.depth == self.scope_depth() && !is_ready(found))
        {
            let note = format!("`{}` is declared in the same block, so it has no value yet.", name.text);
            self.error("local identifier in a bound", name.span, note + " Declare the array in an inner block.");
            return Meaning::Erroneous;
        }
        if self.text.is_large && self.binding(name.text).is_none() {
            self.large.note_use(name.text);
        }
        let found = self.find(name.text).or_else(|| self.text.is_simula.then(|| self.find_around_program(name))?);
        found.unwrap_or_else(|| {
            self.note_undeclared(name);
            Meaning::Erroneous
        })
    }

    /// ", declared at line 6," if the program declares the name.
    pub(super) fn whereabouts(&self, name: Name) -> String {
        let place = |binding: &Binding| format!(", declared at {},", self.text.place(binding.declared, name.span));
        self.binding(name.text).map(place).unwrap_or_default()
    }

    /// Complains that `name` stands where `wanted` should.
    pub(super) fn misused(&mut self, name: Name, meaning: &Meaning, wanted: &str) -> Expression {
        let Some(is) = meaning.describe() else { return erroneous() };
        let note = format!("`{}`{} is {is}.", name.text, self.whereabouts(name));
        self.refuse(&format!("expected {wanted}"), name.span, note)
    }
}
