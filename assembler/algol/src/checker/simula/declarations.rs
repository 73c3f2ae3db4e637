//! What a block or a class declares.

use std::rc::Rc;

use b6700_tree::{ArrayAccess, Assignment, ClassId, Declaration, Storage, Store, Symbol, Type};

use crate::checker::Checker;
use crate::checker::declarations::{Pending, complete};
use crate::checker::meanings::quantities::{Kind, Owner, Quantity, cell_for};
use crate::checker::meanings::{Array, Meaning, Origin};
use crate::checker::nodes::plain_target;
use crate::limits;
use crate::syntax::{self, ArraySegment, Declared, Name, SimulaDeclaration};

impl<'t> Checker<'t> {
    /// Classes come first, since types name them. Constants come next, so that they have their values before any bound
    /// is evaluated.
    pub fn declare_simula(&mut self, declarations: &'t [syntax::Declaration<'t>]) -> Vec<Pending<'t>> {
        let mut pending = Vec::new();
        let classes = self.declare_classes(declarations, &mut pending);
        let is_simple =
            |one: &&syntax::Declaration| matches!(one.declared, Declared::Simula(SimulaDeclaration::Variables(..)));
        let (simple, others): (Vec<_>, Vec<_>) = declarations.iter().partition(is_simple);
        for declaration in simple.into_iter().chain(others) {
            match &declaration.declared {
                Declared::Simula(written) => self.declare_quantities(written, &mut pending),
                _ => self.declare_one(declaration, &mut pending),
            }
        }
        classes.into_iter().for_each(|class| self.describe_class(class));
        pending
    }

    fn declare_classes(
        &mut self,
        declarations: &'t [syntax::Declaration<'t>],
        pending: &mut Vec<Pending<'t>>,
    ) -> Vec<ClassId> {
        let mut classes = Vec::new();
        for declaration in declarations {
            let Declared::Simula(SimulaDeclaration::Class(written)) = &declaration.declared else { continue };
            let class = self.new_class(written, self.scope_depth());
            self.declare(written.heading.name, class.map_or(Meaning::Erroneous, |class| self.class_meaning(class)));
            classes.extend(class);
        }
        for &class in &classes {
            self.find_prefix(class, pending);
            pending.push(Box::new(move |this| this.class_declaration(class)));
        }
        classes
    }

    /// Declares anything but a class.
    pub(super) fn declare_quantities(&mut self, written: &'t SimulaDeclaration<'t>, pending: &mut Vec<Pending<'t>>) {
        match written {
            SimulaDeclaration::Variables(of, items) => {
                let ty = self.resolve(Some(*of));
                for (name, value) in items {
                    let symbol =
                        self.declare_quantity(*name, ty, if value.is_some() { Kind::Constant } else { Kind::Variable });
                    pending.push(complete(Declaration::Variable {
                        symbol: symbol.clone(),
                        kind: cell_for(ty),
                        storage: Storage::Local,
                    }));
                    pending.extend(
                        value
                            .as_ref()
                            .map(|value| -> Pending { Box::new(move |this| this.constant(&symbol, ty, value)) }),
                    );
                }
            }
            SimulaDeclaration::Arrays(of, segments) => {
                let ty = self.resolve(Some(*of));
                for segment in segments {
                    let symbols = self.declare_segment(segment, ty);
                    pending.push(Box::new(move |this| this.arrays(segment, symbols, cell_for(ty), Storage::Heap)));
                }
            }
            SimulaDeclaration::Procedure(written) => {
                let quantity = Rc::new(self.procedure_quantity(written));
                self.declare(written.heading.name, Meaning::Quantity(quantity.clone(), Owner::Block));
                pending.push(Box::new(move |this| {
                    Declaration::Procedure(Box::new(this.simula_procedure(written, &quantity)))
                }));
            }
            SimulaDeclaration::Class(_) | SimulaDeclaration::External => {}
        }
    }

    /// A new symbol for a name. Case does not count, but listings and the debugger keep the declaration's.
    pub(super) fn symbol_for(&mut self, name: Name) -> Symbol {
        let text = self.text;
        self.symbol(text.slice(name.span), name.span)
    }

    /// The same for a variable, a parameter or an array, whose class is noted if it holds references.
    pub(super) fn typed_symbol_for(&mut self, name: Name, ty: Type) -> Symbol {
        let symbol = self.symbol_for(name);
        if let Type::Object(class) = ty {
            self.simula.qualifications.push((symbol.clone(), class));
        }
        symbol
    }

    pub(super) fn declare_quantity(&mut self, name: Name<'t>, ty: Type, kind: Kind) -> Symbol {
        let symbol = self.typed_symbol_for(name, ty);
        self.declare(name, Quantity { symbol: symbol.clone(), ty, kind }.meaning());
        symbol
    }

    fn declare_segment(&mut self, ArraySegment { names, bounds }: &'t ArraySegment<'t>, ty: Type) -> Vec<Symbol> {
        self.within_limit(bounds.len(), limits::DIMENSIONS, "dimensions", names[0].span);
        let lower_bounds: Vec<_> = bounds.iter().take(limits::DIMENSIONS).map(|pair| pair.lower.constant).collect();
        let mut declare = |name: Name<'t>| {
            let symbol = self.typed_symbol_for(name, ty);
            let array = Array {
                symbol: symbol.clone(),
                element: cell_for(ty),
                origin: Origin::Declared,
                lower_bounds: lower_bounds.clone().into(),
            };
            self.declare(
                name,
                Quantity { symbol: symbol.clone(), ty, kind: Kind::Array(array, ArrayAccess::Declared) }.meaning(),
            );
            symbol
        };
        names.iter().map(|&name| declare(name)).collect()
    }

    fn constant(&mut self, symbol: &Symbol, ty: Type, value: &'t syntax::Expression<'t>) -> Declaration {
        self.scopes.in_bounds = true;
        let value = self.value_as(value, ty, format_args!("The value of `{}`", symbol.name()));
        self.scopes.in_bounds = false;
        let store = if matches!(ty, Type::Text | Type::Object(_)) { Store::Word } else { Store::Operand };
        Declaration::Initialisation(Assignment { targets: vec![plain_target(symbol, store, symbol.span())], value })
    }
}

impl Quantity {
    /// Whether a bound or a constant that is written at `name`, in the block that declares this, can use it.
    pub fn is_ready_for(&self, name: Name) -> bool {
        match self.kind {
            Kind::Variable => false,
            Kind::Constant => self.symbol.span().start < name.span.start,
            Kind::Array(ref array, _) => array.origin != Origin::Declared,
            _ => true,
        }
    }
}
