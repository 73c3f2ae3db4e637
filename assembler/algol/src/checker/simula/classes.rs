//! Class declarations and prefixed blocks.
//!
//! A class is gone through three times. First it gets a name and a prefix, so that types can be compared. Then it is
//! *described*: its attributes are listed, so that any text can use them. Last its body is checked.
//!
//! A subclass shares its prefix's code, which finds its surroundings by their levels. So both must be declared at one
//! level. Where a class of the library, or an external one, is a prefix at another level, it is declared again there.

use std::collections::HashMap;

use b6700_object::Routine;
use b6700_tree::{
    Block, Callee, Class, ClassId, Declaration, Expression, ExpressionKind, Match, Parameter, StatementKind, Symbol,
    Type, deeper,
};

use super::attributes::Attribute;
use super::procedures::Unit;
use super::virtuals::OpenMatch;
use crate::checker::Checker;
use crate::checker::declarations::{Inner, Pending};
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Formal, Kind, Owner, Quantity};
use crate::checker::nodes::{for_effect, statement_of};
use crate::limits;
use crate::syntax::{self, Name};

pub struct ClassEntry<'t> {
    pub symbol: Symbol,
    pub written: &'t syntax::Class<'t>,
    pub prefix: Option<ClassId>,
    /// How many frames lie around it.
    level: usize,
    /// How many scopes lie around its text. None do, if it is declared outside the program.
    scopes: usize,
    /// The class that declares it, if one does.
    owner: Option<ClassId>,
    is_block: bool,
    /// Whether it has been declared again. In its own text its name then means the copy.
    is_copy: bool,
    is_described: bool,
    pub detaches: bool,
    /// Those of its prefixes, and then its own.
    pub formals: Vec<Formal>,
    /// Its own, and those of its prefixes' virtual quantities that it matches.
    pub attributes: HashMap<&'t str, Attribute<'t>>,
    pub virtuals: Vec<Symbol>,
    pub matches: Vec<Match>,
    pub open_matches: Vec<OpenMatch>,
    parameters: Vec<Parameter>,
    labels: Vec<Symbol>,
    pub pending: Vec<Pending<'t>>,
    body: Option<Block>,
}

impl<'t> Checker<'t> {
    pub(super) fn new_class(&mut self, written: &'t syntax::Class<'t>, scopes: usize) -> Option<ClassId> {
        let (name, id) = (written.heading.name, ClassId(self.simula.classes.len()));
        if !self.within_limit(id.0 + 1, limits::CLASSES, "classes", name.span) {
            return None;
        }
        let entry = ClassEntry {
            symbol: self.symbol_for(name),
            written,
            prefix: None,
            level: self.frame.depth,
            scopes,
            owner: self.locals.class,
            is_block: false,
            is_copy: false,
            is_described: false,
            detaches: false,
            formals: Vec::new(),
            attributes: HashMap::new(),
            virtuals: Vec::new(),
            matches: Vec::new(),
            open_matches: Vec::new(),
            parameters: Vec::new(),
            labels: Vec::new(),
            pending: Vec::new(),
            body: None,
        };
        self.simula.classes.push(entry);
        self.locals.holds_class = true;
        Some(id)
    }

    pub(super) fn class_meaning(&self, class: ClassId) -> Meaning<'t> {
        let ClassEntry { symbol, owner, .. } = &self.simula.classes[class.0];
        let quantity = Quantity { symbol: symbol.clone(), ty: Type::Object(class), kind: Kind::Class(class) };
        Meaning::Quantity(quantity.into(), owner.map_or(Owner::Block, Owner::This))
    }

    pub(super) fn find_prefix(&mut self, class: ClassId, pending: &mut Vec<Pending<'t>>) {
        let ClassEntry { written, is_block, .. } = self.simula.classes[class.0];
        let Some((name, mut prefix)) = written.prefix.and_then(|name| Some((name, self.class_named(name)?))) else {
            return;
        };
        let ClassEntry { level, scopes, .. } = self.simula.classes[prefix.0];
        let is_inspected = matches!(self.find(name.text), Some(Meaning::Quantity(_, Owner::Inspected(..))));
        if is_inspected || (level != self.frame.depth && scopes > 0 && !is_block) {
            let note = format!(
                "`{}`{} belongs to another block. Declare its subclasses there.",
                name.text,
                self.whereabouts(name)
            );
            return self.error("prefix from another block", name.span, note);
        }
        if level != self.frame.depth {
            let Some(copy) = self.declared_again(prefix, name, pending) else { return };
            prefix = copy;
            if !is_block {
                self.bind(name, self.class_meaning(copy));
            }
        }
        if self.is_in(prefix, class) {
            return self.error(
                "class is its own prefix",
                name.span,
                "No chain of prefixes may lead back to its start.",
            );
        }
        self.simula.classes[class.0].prefix = Some(prefix);
    }

    /// A copy of a class and its prefixes, in the current frame.
    fn declared_again(&mut self, original: ClassId, name: Name, pending: &mut Vec<Pending<'t>>) -> Option<ClassId> {
        let ClassEntry { written, scopes, prefix, .. } = self.simula.classes[original.0];
        let copies = self.simula.classes.iter().filter(|entry| std::ptr::eq(entry.written, written)).count();
        if !self.within_limit(copies, limits::CLASS_COPIES, "inner blocks with this prefix", name.span) {
            return None;
        }
        let prefix = match prefix {
            Some(prefix) => Some(deeper(|| self.declared_again(prefix, name, pending))?),
            None => None,
        };
        let copy = self.new_class(written, scopes)?;
        let entry = &mut self.simula.classes[copy.0];
        (entry.prefix, entry.is_copy) = (prefix, true);
        pending.push(Box::new(move |this| this.class_declaration(copy)));
        Some(copy)
    }

    /// Runs `check` where a class's own text stands, with its prefixes' attributes in scope.
    fn in_class<T>(&mut self, class: ClassId, check: impl FnOnce(&mut Self) -> T) -> T {
        let ClassEntry { written, scopes, prefix, .. } = self.simula.classes[class.0];
        let text = written.heading.name.span.to(written.body.span);
        let may_throw = self.simula.may_throw.clone().filter(|_| self.simula.classes[class.0].is_block);
        let outside = std::mem::replace(&mut self.simula.may_throw, may_throw);
        self.simula.within.push(class);
        let inside = |this: &mut Self| {
            this.bind_attributes(prefix, &Owner::This(class));
            if this.simula.classes[class.0].is_copy {
                this.bind(written.heading.name, this.class_meaning(class));
            }
            this.in_scope(text, check)
        };
        let checked = deeper(|| {
            self.in_outer_scope(scopes, |this| this.in_frame(this.frame.inner(), |this| this.in_scope(text, inside)))
        });
        self.simula.within.pop();
        self.simula.may_throw = outside;
        checked
    }

    /// Lists a class's attributes, unless that has been done.
    pub(super) fn describe_class(&mut self, class: ClassId) {
        if std::mem::replace(&mut self.simula.classes[class.0].is_described, true) {
            return;
        }
        if !self.describe_prefixes(class) {
            self.simula.classes[class.0].prefix = None;
        }
        let ClassEntry { written, prefix, .. } = self.simula.classes[class.0];
        let outside = std::mem::take(&mut self.locals);
        self.locals.class = Some(class);
        self.in_class(class, |this| {
            let (declarations, statements) = parts_of(&written.body);
            let pending = this.declare_simula(declarations);
            let own = this.formals(&written.heading, Unit::Class);
            let parameters = this.declare_formals(&written.heading, &own, Unit::Class);
            statements.iter().for_each(|statement| this.declare_labels(statement));
            let inherited = prefix.map(|prefix| this.simula.classes[prefix.0].formals.clone()).unwrap_or_default();
            let entry = &mut this.simula.classes[class.0];
            (entry.formals, entry.parameters, entry.pending) = ([inherited, own].concat(), parameters, pending);
            this.list_attributes(class);
        });
        self.simula.classes[class.0].labels = std::mem::replace(&mut self.locals, outside).labels;
    }

    /// Says whether the class may have its prefixes, and all that they bring.
    fn describe_prefixes(&mut self, class: ClassId) -> bool {
        let ClassEntry { written, prefix: Some(prefix), .. } = self.simula.classes[class.0] else { return true };
        let span = written.heading.name.span;
        if !self.within_limit(self.class_and_prefixes(prefix).count(), limits::PREFIXES, "prefixes", span) {
            return false;
        }
        self.describe_class(prefix);
        let inherited: usize =
            self.class_and_prefixes(prefix).map(|one| self.simula.classes[one.0].attributes.len()).sum();
        self.simula.inherited_attributes += inherited;
        self.within_limit(self.simula.inherited_attributes, limits::INHERITED_ATTRIBUTES, "inherited attributes", span)
    }

    pub(super) fn class_declaration(&mut self, class: ClassId) -> Declaration {
        let written = &self.simula.classes[class.0].written.body;
        let begin = written.as_block().map_or(written.span, |block| block.begin);
        let check = |this: &mut Self| {
            this.bind_own_attributes(class);
            let entry = &mut this.simula.classes[class.0];
            (this.locals.labels, this.locals.class, this.locals.inner) =
                (std::mem::take(&mut entry.labels), Some(class), Inner::Expected);
            let pending = std::mem::take(&mut entry.pending);
            let mut declarations = pending.into_iter().map(|finish| finish(this)).collect();
            this.adapt_open_matches(class, &mut declarations);
            let mut statements = this.statements(parts_of(written).1);
            if this.locals.inner == Inner::Expected {
                statements.push(statement_of(StatementKind::Inner, written.last_symbol()));
            }
            (declarations, statements)
        };
        let body = self.in_class(class, |this| this.block_of(begin, written.last_symbol(), check));
        self.simula.classes[class.0].body = Some(body);
        Declaration::Class(class)
    }

    /// A block with a prefix is a class without a name, of which one object is made.
    pub(super) fn prefixed_block(
        &mut self,
        written: &'t syntax::Class<'t>,
        actuals: &'t [syntax::Expression<'t>],
    ) -> StatementKind {
        let Some(class) = self.new_class(written, self.scope_depth()) else { return StatementKind::Empty };
        let (name, mut pending) = (written.heading.name, Vec::new());
        let symbol = self.symbol(&format!("{}{}", self.text.slice(name.span), Routine::PREFIXED_BLOCK), name.span);
        let entry = &mut self.simula.classes[class.0];
        (entry.symbol, entry.is_block) = (symbol, true);
        self.find_prefix(class, &mut pending);
        self.describe_class(class);
        pending.push(Box::new(move |this| this.class_declaration(class)));
        for finish in pending {
            let declaration = finish(self);
            self.locals.declarations.push(declaration);
        }
        if self.simula.classes[class.0].prefix.is_none() {
            return StatementKind::Empty;
        }
        let owner = self.simula.classes[class.0]
            .owner
            .map(|owner| Expression::new(ExpressionKind::This(owner), Type::Object(owner)));
        for_effect(self.new_object(name, class, owner, actuals))
    }

    pub(super) fn new_object(
        &mut self,
        name: Name<'t>,
        class: ClassId,
        owner: Option<Expression>,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Expression {
        let formals = self.simula.classes[class.0].formals.clone();
        let actuals = self.simula_actuals(name, &formals, actuals);
        Expression::call(Callee::New(class, owner), actuals, Type::Object(class), Some(name.span))
    }

    pub(super) fn finished_classes(&mut self) -> Option<Vec<Class>> {
        let finished = |(id, entry): (usize, ClassEntry)| {
            let ClassEntry { symbol, prefix, parameters, virtuals, matches, is_block, detaches, body, .. } = entry;
            Some(Class {
                symbol,
                id: ClassId(id),
                prefix,
                parameters,
                virtuals,
                matches,
                is_block,
                detaches,
                body: body?,
            })
        };
        std::mem::take(&mut self.simula.classes).into_iter().enumerate().map(finished).collect()
    }
}

/// The declarations and the statements of a class's body, which need not be a block.
fn parts_of<'t>(body: &'t syntax::Statement<'t>) -> (&'t [syntax::Declaration<'t>], &'t [syntax::Statement<'t>]) {
    body.as_block().map_or((&[], std::slice::from_ref(body)), |block| (&block.declarations, &block.statements))
}
