//! What is declared around the program: the library in `os/simula`, and external classes and procedures.
//!
//! A declaration of the library is checked only once something names it, and then joins the program's outer block. So a
//! program carries only what it uses. Names that begin with `_` are the library's own. If it has not declared one, that
//! is the MCP's.

use std::collections::HashMap;
use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_object::{ExportKind, Passing, Specification};
use b6700_source::Span;
use b6700_tree::{ClassId, Declaration, Form, Symbol, Type};

use crate::checker::Checker;
use crate::checker::declarations::{Pending, complete};
use crate::checker::meanings::quantities::{Formal, Kind, Mode, Owner, Procedure, Quantity, Signature};
use crate::checker::meanings::{Frame, Meaning};
use crate::syntax::{self, Declared, Module, Name, SimulaDeclaration};

/// An external declaration hides one of the library's from the program, but not from the library.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    External,
    Library,
}

#[derive(Default)]
pub struct Library<'t> {
    /// For each source, by name.
    written: [HashMap<&'t str, (&'t str, &'t SimulaDeclaration<'t>)>; 2],
    declared: HashMap<(Source, &'t str), Meaning<'t>>,
    /// Those that the program's own files have, which are checked even if nothing names them.
    externals: Vec<Name<'t>>,
    pending: Vec<Pending<'t>>,
    /// Classes whose attributes have yet to be listed. That waits until no other declaration is half made.
    undescribed: Vec<ClassId>,
    is_declaring: bool,
}

impl<'t> Library<'t> {
    /// What a program can name.
    pub fn names(&self) -> impl Iterator<Item = &'t str> {
        let mut names: Vec<_> =
            self.written.iter().flat_map(HashMap::keys).copied().filter(|name| !name.starts_with('_')).collect();
        names.sort_unstable();
        names.into_iter()
    }
}

impl<'t> Checker<'t> {
    pub(super) fn list_outer_declarations(&mut self, modules: &'t [Module<'t>]) {
        for syntax::Declaration { declared, .. } in modules.iter().flat_map(|module| &module.declarations) {
            let Declared::Simula(written) = declared else { continue };
            let names: Vec<Name> = match written {
                SimulaDeclaration::Variables(_, items) => items.iter().map(|(name, _)| *name).collect(),
                SimulaDeclaration::Arrays(_, segments) => segments.iter().flat_map(|one| one.names.clone()).collect(),
                SimulaDeclaration::Procedure(procedure) => vec![procedure.heading.name],
                SimulaDeclaration::Class(class) => vec![class.heading.name],
                SimulaDeclaration::External => Vec::new(),
            };
            for name in names {
                let source = self.source_of(name.span);
                if self.simula.library.written[source as usize].insert(name.text, (name.text, written)).is_some() {
                    // Each of these is a module of its own, and to compile a module again is to replace it.
                    let note = format!("This takes the place of an earlier `{}` outside the program.", name.text);
                    self.warn("module declared again", name.span, note);
                }
                self.simula.library.externals.extend(Some(name).filter(|_| source == Source::External));
            }
        }
    }

    fn source_of(&self, span: Span) -> Source {
        if self.text.source(span).is_library() { Source::Library } else { Source::External }
    }

    pub fn outer_names(&self) -> impl Iterator<Item = &'t str> {
        self.simula.library.names()
    }

    /// What a name means that no block of the program declares.
    pub fn find_around_program(&mut self, name: Name<'t>) -> Option<Meaning<'t>> {
        let intrinsic = || {
            let (symbol, kind) =
                (Symbol::new(usize::MAX, name.text, name.span), Kind::Intrinsic(name.text.parse().ok()?));
            Some(Quantity { symbol, ty: Type::Unspecified, kind }.meaning())
        };
        self.outer_declaration(self.source_of(name.span), name.text)
            .or_else(|| self.outer_declaration(Source::Library, name.text))
            .or_else(intrinsic)
            .or_else(|| self.system_quantity(name.text.strip_prefix('_')?))
            .or_else(|| self.attribute_of_standard_file("sysout", name))
            .or_else(|| self.attribute_of_standard_file("sysin", name))
    }

    /// Something of the library's, whatever the program has declared under its name.
    pub(super) fn library_quantity(&mut self, name: &str) -> Option<Rc<Quantity>> {
        if let Meaning::Quantity(quantity, _) = self.outer_declaration(Source::Library, name)? {
            Some(quantity)
        } else {
            None
        }
    }

    pub(super) fn library_declares(&self, name: &str) -> bool {
        self.simula.library.written[Source::Library as usize].contains_key(name)
    }

    /// Every program behaves as if it stood in `inspect sysin do inspect sysout do`.
    fn attribute_of_standard_file(&mut self, file: &str, name: Name<'t>) -> Option<Meaning<'t>> {
        let file = self.library_quantity(file)?;
        let Type::Object(class) = file.ty else { return None };
        let Meaning::Quantity(quantity, _) = self.attribute(class, name.text).ok()?.meaning else { return None };
        Some(Meaning::Quantity(quantity, Owner::Standard(file.symbol.clone(), class)))
    }

    fn outer_declaration(&mut self, source: Source, name: &str) -> Option<Meaning<'t>> {
        let &(name, written) = self.simula.library.written[source as usize].get(name)?;
        let key = (source, name);
        if !self.simula.library.declared.contains_key(&key) {
            self.at_outer_level(|this| this.declare_outside(key, written));
        }
        self.simula.library.declared.get(&key).cloned()
    }

    fn declare_outside(&mut self, key: (Source, &'t str), written: &'t SimulaDeclaration<'t>) {
        let is_first = !std::mem::replace(&mut self.simula.library.is_declaring, true);
        // Until the declaration has been made, any use of its name is in its own heading.
        self.simula.library.declared.insert(key, Meaning::Erroneous);
        let mut pending = Vec::new();
        if let SimulaDeclaration::Class(written) = written {
            if let Some(class) = self.new_class(written, 0) {
                let meaning = self.class_meaning(class);
                self.simula.library.declared.insert(key, meaning);
                self.find_prefix(class, &mut pending);
                self.simula.library.undescribed.push(class);
                pending.push(Box::new(move |this| this.class_declaration(class)));
            }
        } else {
            let declared = self.in_scope(Span::default(), |this| {
                this.declare_quantities(written, &mut pending);
                this.names_in_scope()
            });
            self.simula
                .library
                .declared
                .extend(declared.into_iter().map(|(name, meaning)| ((key.0, name.text), meaning)));
        }
        self.simula.library.pending.append(&mut pending);
        if is_first {
            while let Some(class) = self.simula.library.undescribed.pop() {
                self.describe_class(class);
            }
            self.simula.library.is_declaring = false;
        }
    }

    fn at_outer_level<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let locals = std::mem::take(&mut self.locals);
        let checked = self.in_outer_scope(0, |this| this.in_frame(Frame::OUTER, check));
        let made = std::mem::replace(&mut self.locals, locals).declarations;
        self.simula.library.pending.extend(made.into_iter().map(complete));
        checked
    }

    /// Checks all that has been named, and all that it names in turn.
    pub(super) fn finish_outer_declarations(&mut self) -> Vec<Declaration> {
        for name in std::mem::take(&mut self.simula.library.externals) {
            self.outer_declaration(Source::External, name.text);
        }
        let mut declarations = Vec::new();
        while !self.simula.library.pending.is_empty() {
            for finish in std::mem::take(&mut self.simula.library.pending) {
                declarations.push(self.at_outer_level(finish));
            }
        }
        declarations
    }

    /// A procedure or a constant of the MCP. To Simula its words may be anything.
    fn system_quantity(&self, name: &str) -> Option<Meaning<'t>> {
        let export = self.environment.export(name)?;
        let type_of = |kind: ValueType| if kind == ValueType::Word { Type::Unspecified } else { kind.into() };
        let formal = |formal: &b6700_object::Formal| {
            let (ty, mode) = match (formal.passing, formal.specification) {
                (Passing::Value, Specification::Simple(kind)) => (type_of(kind), Mode::Value),
                (_, Specification::String) => (Type::Text, Mode::String),
                _ => (Type::Unspecified, Mode::Name),
            };
            Formal { name: formal.name.clone(), form: Form::Simple, ty, mode }
        };
        let (ty, kind) = match &export.kind {
            ExportKind::Variable(kind) => (type_of(*kind), Kind::Constant),
            ExportKind::Array(_) => return None,
            ExportKind::Procedure(heading) => {
                let signature =
                    Rc::new(Signature { formals: heading.formals.iter().map(formal).collect(), throws: None });
                (heading.result.map_or(Type::Nothing, type_of), Kind::Procedure(Procedure { signature, result: None }))
            }
        };
        Some(Quantity { symbol: Symbol::outside(name, export.couple), ty, kind }.meaning())
    }
}
