//! Finding the quantity that a text names, and the object that has it.

use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_tree::{
    Attribute, AttributeFetch, Callee, ClassId, Element, ElementFetch, Expression, ExpressionKind, Fetch, Primitive,
    Type, deeper,
};

use super::types::checked_for;
use crate::checker::actuals::reference_to;
use crate::checker::expressions::formal_value;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Formal, Kind, Mode, Owner, Quantity, cell_for};
use crate::checker::types::as_specified;
use crate::checker::{Checker, Written, erroneous};
use crate::limits;
use crate::syntax::{self, ExpressionKind as Syntax, Name, SimulaExpression};

/// A name, with whatever stands before its dot and in its parentheses.
pub struct Designator<'t> {
    pub name: Name<'t>,
    pub quantity: Rc<Quantity>,
    pub whose: Whose,
    /// Subscripts or actual parameters.
    pub actuals: &'t [syntax::Expression<'t>],
}

/// What a quantity belongs to, and so how it is reached.
pub enum Whose {
    Block,
    /// The object whose class has the text. Its cells are reached through the display, as a block's are.
    This(ClassId),
    Object(Expression),
    /// An attribute of a text is a procedure of the library, and this is its first parameter.
    Text(Expression),
}

/// An expression, before it is known whether its value is wanted or its place.
pub enum Operand<'t> {
    Variable(Designator<'t>),
    Value(Expression),
}

impl Operand<'_> {
    pub fn ty(&self) -> Type {
        match self {
            Operand::Variable(designator) => designator.quantity.ty,
            Operand::Value(value) => value.ty,
        }
    }
}

impl Whose {
    pub fn of(owner: &Owner) -> Whose {
        match owner {
            Owner::Block => Whose::Block,
            Owner::This(class) => Whose::This(*class),
            Owner::Inspected(variable, class) => {
                Whose::Object(Expression::variable(variable, Fetch::Value, Type::Object(*class), None))
            }
            Owner::Standard(function, class) => Whose::Object(Expression::call(
                Callee::Procedure(function.clone()),
                Vec::new(),
                Type::Object(*class),
                None,
            )),
        }
    }

    /// What its object is known to be in, if it has one.
    pub fn class(&self) -> Option<ClassId> {
        match *self {
            Whose::This(class) | Whose::Object(Expression { ty: Type::Object(class), .. }) => Some(class),
            _ => None,
        }
    }

    pub fn object(self) -> Option<Expression> {
        match self {
            Whose::This(class) => Some(Expression::new(ExpressionKind::This(class), Type::Object(class))),
            Whose::Object(object) => Some(object),
            Whose::Block | Whose::Text(_) => None,
        }
    }
}

/// The formals whose actuals stand in a call's parentheses. A text's attribute has one more, for the text.
pub fn written_formals<'q>(procedure: &'q Quantity, whose: &Whose) -> &'q [Formal] {
    procedure.signature().map_or(&[], |signature| &signature.formals[usize::from(matches!(whose, Whose::Text(_)))..])
}

pub fn is_designator(written: Written) -> bool {
    match &written.kind {
        Syntax::Simula(inner) => matches!(**inner, SimulaExpression::Remote(..)),
        kind => matches!(kind, Syntax::Identifier(_) | Syntax::Call(..)),
    }
}

impl<'t> Checker<'t> {
    /// What a text names. `None` if that has been complained about. `wanted` says what should stand there.
    pub(super) fn designate(&mut self, written: Written<'t>, wanted: &str) -> Option<Designator<'t>> {
        if !self.has_room_for(written) {
            return None;
        }
        match &written.kind {
            Syntax::Identifier(name) => return self.designate_name(*name, &[], wanted),
            Syntax::Call(name, actuals) => return self.designate_name(*name, actuals, wanted),
            Syntax::Simula(inner) => {
                if let SimulaExpression::Remote(object, name, actuals) = &**inner {
                    return deeper(|| self.designate_remote(object, *name, actuals, wanted));
                }
            }
            _ => {}
        }
        self.error(&format!("expected {wanted}"), written.span, "A name must stand here, perhaps after a dot.");
        None
    }

    pub(super) fn designate_name(
        &mut self,
        name: Name<'t>,
        actuals: &'t [syntax::Expression<'t>],
        wanted: &str,
    ) -> Option<Designator<'t>> {
        match self.meaning(name) {
            Meaning::Quantity(quantity, owner) => {
                Some(Designator { name, quantity, whose: Whose::of(&owner), actuals })
            }
            other => self.misused_as(name, &other, wanted),
        }
    }

    fn misused_as(&mut self, name: Name, meaning: &Meaning, wanted: &str) -> Option<Designator<'t>> {
        self.misused(name, meaning, wanted);
        None
    }

    pub(super) fn misplaced(&mut self, designator: &Designator, wanted: &str) -> Expression {
        self.misused(designator.name, &Meaning::Quantity(designator.quantity.clone(), Owner::Block), wanted)
    }

    fn designate_remote(
        &mut self,
        before: Written<'t>,
        name: Name<'t>,
        actuals: &'t [syntax::Expression<'t>],
        wanted: &str,
    ) -> Option<Designator<'t>> {
        let operand = self.operand(before);
        let class = match operand.ty() {
            Type::Object(class) => class,
            Type::Text => return self.attribute_of_text(operand, name, actuals),
            Type::Unspecified => return None,
            other => {
                let note = format!("Only an object or a text has attributes, but this is {}.", self.type_name(other));
                self.error("type mismatch", before.span, note);
                return None;
            }
        };
        let whose = Whose::Object(self.value_of(operand));
        match self.remote_attribute(class, name)? {
            Meaning::Quantity(quantity, _) => Some(Designator { name, quantity, whose, actuals }),
            other => self.misused_as(name, &other, wanted),
        }
    }

    /// One that moves the text's position takes it by name. Its place is found only once, all the same.
    fn attribute_of_text(
        &mut self,
        text: Operand<'t>,
        name: Name<'t>,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Option<Designator<'t>> {
        let Some(quantity) = self.library_quantity(&format!("_text_{}", name.text)) else {
            self.error("no such attribute", name.span, format!("A text has no attribute `{}`.", name.text));
            return None;
        };
        let first = match (quantity.signature()?.formals.first()?.mode, text) {
            (Mode::Name, Operand::Variable(variable)) => self.reference(variable),
            (Mode::Name, Operand::Value(value)) => {
                Expression::new(ExpressionKind::Copy(Box::new(value)), Type::Reference)
            }
            (_, text) => self.value_of(text),
        };
        Some(Designator { name, quantity, whose: Whose::Text(first), actuals })
    }

    pub(super) fn operand(&mut self, written: Written<'t>) -> Operand<'t> {
        if !is_designator(written) {
            return Operand::Value(self.any_value(written));
        }
        match self.designate(written, "a value") {
            Some(designator) if designator.quantity.is_variable() => Operand::Variable(designator),
            Some(designator) => Operand::Value(self.read(designator)),
            None => Operand::Value(erroneous()),
        }
    }

    pub(super) fn value_of(&mut self, operand: Operand<'t>) -> Expression {
        match operand {
            Operand::Variable(designator) => self.read(designator),
            Operand::Value(value) => value,
        }
    }

    /// The value of what has been named.
    pub(super) fn read(&mut self, designator: Designator<'t>) -> Expression {
        let (quantity, span) = (designator.quantity.clone(), designator.name.span);
        let Quantity { symbol, ty, kind } = &*quantity;
        match kind {
            Kind::Class(_) => self.misplaced(&designator, "a value"),
            Kind::Procedure(_) | Kind::FormalProcedure | Kind::Virtual(_) | Kind::Intrinsic(_) => {
                self.function_value(designator)
            }
            Kind::Array(..) => {
                let Some(element) = self.element_named(designator) else { return erroneous() };
                match ty {
                    // A double that has never been assigned to is a single zero.
                    Type::Double => as_specified(ValueType::Double, |ty| {
                        Expression::new(ExpressionKind::Element(element, ElementFetch::Double), ty)
                    }),
                    Type::Text | Type::Object(_) => {
                        Expression::new(ExpressionKind::Element(element, ElementFetch::Word), *ty)
                    }
                    _ => Expression::new(ExpressionKind::Element(element, ElementFetch::Value), *ty),
                }
            }
            _ if !designator.actuals.is_empty() => self.misplaced(&designator, "an array or a procedure"),
            Kind::ByName(_) => {
                let value = formal_value(symbol, cell_for(*ty), Some(span));
                checked_for(Expression { ty: *ty, ..value }, *ty, span)
            }
            Kind::Variable | Kind::Parameter | Kind::Constant => match cell_of_object(designator) {
                Some(cell) => {
                    let fetch = if *ty == Type::Double { AttributeFetch::Double } else { AttributeFetch::Word };
                    Expression::new(ExpressionKind::Attribute(cell, fetch), *ty)
                }
                None => Expression::variable(symbol, Fetch::Value, *ty, None),
            },
        }
    }

    /// A reference to a variable, as it is now.
    pub(super) fn reference(&mut self, designator: Designator<'t>) -> Expression {
        let quantity = designator.quantity.clone();
        let reference = |kind| Expression::new(kind, Type::Reference);
        match quantity.kind {
            Kind::Array(..) => self
                .element_named(designator)
                .map_or_else(erroneous, |element| reference(ExpressionKind::Element(element, ElementFetch::Reference))),
            _ if !designator.actuals.is_empty() => self.misplaced(&designator, "an array or a procedure"),
            Kind::ByName(_) => Expression::variable(&quantity.symbol, Fetch::LastReference, Type::Reference, None),
            _ => match cell_of_object(designator)
                .map(|cell| reference(ExpressionKind::Attribute(cell, AttributeFetch::Reference)))
            {
                Some(cell) if quantity.ty == Type::Integer => cell.then(Primitive::SetRounding, Type::Reference),
                Some(cell) => cell,
                None => reference_to(&quantity.symbol, cell_for(quantity.ty)),
            },
        }
    }

    pub(super) fn element_named(
        &mut self,
        Designator { name, quantity, whose, actuals }: Designator<'t>,
    ) -> Option<Rc<Element>> {
        let Kind::Array(array, access) = &quantity.kind else { return None };
        if actuals.is_empty() {
            let note = format!("`{0}` is an array. Name one of its elements, as in `{0}(1)`.", name.text);
            self.error("wrong number of subscripts", name.span, note);
        }
        if actuals.is_empty() || !self.within_limit(actuals.len(), limits::DIMENSIONS, "subscripts", name.span) {
            return None;
        }
        let mut element = Rc::into_inner(self.within(name, array, actuals, 0))?;
        element.access = *access;
        if let Whose::Object(object) = whose {
            element.object = Some(object);
        }
        Some(Rc::new(element))
    }
}

/// The cell that has been named, unless the display reaches it.
pub fn cell_of_object(Designator { name, quantity, whose, .. }: Designator) -> Option<Rc<Attribute>> {
    let Whose::Object(object) = whose else { return None };
    Some(Rc::new(Attribute { symbol: quantity.symbol.clone(), object, span: name.span }))
}
