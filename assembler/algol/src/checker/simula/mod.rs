//! Simula's rules for names, classes and parameters. Arithmetic, conditionals, loops and labels follow ALGOL's.
//!
//! `meanings::quantities` lists what a name can be. [`designators`] finds the one that a text names, and whose it is.
//! The rest read it, call it, pass it or assign to it.

mod actuals;
mod adapters;
mod assignments;
mod attributes;
mod calls;
mod classes;
mod declarations;
mod designators;
mod exceptions;
mod expressions;
mod intrinsics;
mod library;
mod procedures;
mod statements;
mod types;
mod variants;
mod virtuals;

use std::collections::HashMap;

use b6700_source::Span;
use b6700_tree::{Block, Class, ClassId, Declaration, Symbol};

pub use self::assignments::Sign;
use self::classes::ClassEntry;
use self::library::Library;
use super::Checker;
use crate::syntax::Module;

/// What the checker knows of a Simula program as a whole.
#[derive(Default)]
pub struct Simula<'t> {
    classes: Vec<ClassEntry<'t>>,
    library: Library<'t>,
    /// How many attributes those classes have from their prefixes.
    inherited_attributes: usize,
    /// The classes whose bodies hold the text being checked.
    within: Vec<ClassId>,
    /// What that text may throw, if its procedure's heading says.
    may_throw: Option<Vec<ClassId>>,
    /// The labels that match virtual ones, by the virtual label and the place where each is written.
    matching_labels: HashMap<(Symbol, Span), Symbol>,
    /// The table of the program's strings, and how many there are.
    constants: Option<(Symbol, i64)>,
    /// Whether a class is declared inside a procedure that takes a name, a procedure, a label or a switch. A detached
    /// object may then be left holding a reference into another coroutine's frames, which move when that one is attached
    /// again. So such a program has all of its frames on the heap, where nothing moves.
    pub objects_see_names: bool,
    /// The class of each quantity that holds references.
    pub qualifications: Vec<(Symbol, ClassId)>,
}

impl<'t> Checker<'t> {
    /// The outer block of the program that is in the first of these files, with all that it uses of the others.
    pub fn simula_program(&mut self, modules: &'t [Module<'t>]) -> Option<(Block, Vec<Class>, Span)> {
        self.list_outer_declarations(modules);
        let body = modules[0].program.as_ref().map(|program| (self.body(program), program.span));
        let mut declarations = self.finish_outer_declarations();
        let Some((mut body, span)) = body else {
            let note = "This file has only declarations. Name it in a program, as in `external class Stack;`.";
            self.error("no program", Span::default(), note);
            return None;
        };
        if let Some((symbol, parameter)) = self.simula.constants.take() {
            declarations.push(Declaration::Resource { symbol, maker: "newconstants", parameter });
        }
        body.declarations.splice(..0, declarations);
        Some((body, self.finished_classes()?, span))
    }

    /// The label that is written at `span`, where its name means `label`. The two differ if the name is virtual.
    pub fn label_at(&self, label: Symbol, span: Span) -> Symbol {
        self.simula.matching_labels.get(&(label.clone(), span)).cloned().unwrap_or(label)
    }
}
