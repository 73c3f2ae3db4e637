//! Assignments: of values by `:=`, and of references by `:-`.
//!
//! Each left part is given what the one to its right has been given. To assign a value to a text is to change its
//! characters, so there the left part need not be a variable.

use b6700_microcode::operator::ValueType;
use b6700_source::Span;
use b6700_tree::{Assignment, Expression, ExpressionKind, Fetch, Place, StatementKind, Symbol, Type};

use super::designators::{Designator, Whose, cell_of_object, is_designator};
use crate::checker::arrays::Holder;
use crate::checker::assignments::{Afterwards, LeftPart};
use crate::checker::meanings::quantities::Kind;
use crate::checker::nodes::{as_expression, for_effect, integer_in, system_call, word_assignment_to};
use crate::checker::{Checker, Written, erroneous};
use crate::limits;
use crate::syntax;

/// Which sign an assignment has.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Becomes,
    Denotes,
}

enum Destination {
    /// If it is a reference that is called by name, the hidden parameter with the actual's shape comes too.
    Variable(LeftPart, Option<Symbol>),
    /// The characters of this text.
    Characters(Expression),
}

impl Destination {
    fn ty(&self) -> Type {
        match self {
            Destination::Variable(left_part, _) => left_part.ty,
            Destination::Characters(_) => Type::Text,
        }
    }
}

impl<'t> Checker<'t> {
    pub fn simula_assignment(
        &mut self,
        left_parts: &'t [syntax::Expression<'t>],
        sign: Sign,
        value: Written<'t>,
    ) -> StatementKind {
        let Some((first, value)) = self.destination_and_value(left_parts, sign, value) else {
            return StatementKind::Empty;
        };
        match self.give(first, value, left_parts[0].span, Afterwards::Dropped) {
            Expression { kind: ExpressionKind::Assignment(assignment), .. } => StatementKind::Assignment(*assignment),
            call => for_effect(call),
        }
    }

    /// The assignment of one element of a for list.
    pub fn simula_control(&mut self, variable: Written<'t>, sign: Sign, value: Written<'t>) -> Assignment {
        let given = self.destination_and_value(std::slice::from_ref(variable), sign, value);
        match given.map_or_else(erroneous, |(left, value)| self.give(left, value, variable.span, Afterwards::Dropped)) {
            Expression { kind: ExpressionKind::Assignment(assignment), .. } => *assignment,
            value => {
                let unused = self.hidden_variable("text", ValueType::Text, variable.span);
                word_assignment_to(&unused, value)
            }
        }
    }

    /// The first left part, and what the rest of the assignment gives it.
    fn destination_and_value(
        &mut self,
        left_parts: &'t [syntax::Expression<'t>],
        sign: Sign,
        value: Written<'t>,
    ) -> Option<(Destination, Expression)> {
        if !self.within_limit(left_parts.len(), limits::NESTING, "left parts", left_parts[0].span) {
            return None;
        }
        let destinations: Vec<_> = left_parts.iter().map(|left| self.destination(left, sign)).collect();
        let wanted = destinations.last()?.as_ref().map_or(Type::Unspecified, Destination::ty);
        let role = |this: &Self, left: Written| format!("The value for `{}`", this.text.slice(left.span));
        let mut value = self.value_as(value, wanted, format_args!("{}", role(self, left_parts.last()?)));
        let mut destinations: Vec<_> = destinations.into_iter().collect::<Option<_>>()?;
        let mut destination = destinations.pop()?;
        while let Some(next) = destinations.pop() {
            let (left, right) = (&left_parts[destinations.len()], &left_parts[destinations.len() + 1]);
            let given = self.give(destination, value, right.span, Afterwards::Kept);
            let given = self.require(given, next.ty(), right.span, format_args!("{}", role(self, left)));
            (value, destination) = (self.convert(given, next.ty()), next);
        }
        Some((destination, value))
    }

    fn give(&self, destination: Destination, value: Expression, span: Span, afterwards: Afterwards) -> Expression {
        match destination {
            Destination::Characters(text) => system_call("assigntext", [text, value], Type::Text, Some(span)),
            Destination::Variable(left_part, shape) => {
                let ty = left_part.ty;
                let value = match shape.as_ref().map(integer_in) {
                    Some(shape) => system_call("checkclass", [value, shape], ty, Some(span)),
                    None => value,
                };
                as_expression(self.assigned(&[left_part], value, afterwards), ty)
            }
        }
    }

    fn destination(&mut self, left: Written<'t>, sign: Sign) -> Option<Destination> {
        if sign == Sign::Becomes && !is_designator(left) {
            return Some(Destination::Characters(self.value_as(
                left,
                Type::Text,
                format_args!("A left part that is no variable"),
            )));
        }
        let designator = self.designate(left, "a variable")?;
        let quantity = designator.quantity.clone();
        let note = match (sign, quantity.ty) {
            (Sign::Becomes, Type::Text) => {
                let result = self
                    .result_named(&designator)
                    .map(|result| Expression::variable(&result, Fetch::Value, Type::Text, None));
                return Some(Destination::Characters(result.unwrap_or_else(|| self.read(designator))));
            }
            (Sign::Becomes, Type::Object(_)) => Some("A reference is assigned by `:-`."),
            (Sign::Denotes, Type::Object(_) | Type::Text | Type::Unspecified | Type::Nothing) | (Sign::Becomes, _) => {
                None
            }
            (Sign::Denotes, _) => Some("`:-` assigns only references and texts. A value is assigned by `:=`."),
        };
        note.into_iter().for_each(|note| self.error("wrong kind of assignment", left.span, note));
        let shape = if let Kind::ByName(shape) = &quantity.kind { shape.clone() } else { None };
        Some(Destination::Variable(self.variable_named(designator, left.span).filter(|_| note.is_none())?, shape))
    }

    /// The controlled variable of a for statement.
    pub fn simula_left_part(&mut self, left: Written<'t>) -> LeftPart {
        let found =
            self.designate(left, "a variable").and_then(|designator| self.variable_named(designator, left.span));
        found.unwrap_or_else(|| {
            LeftPart::whole(Type::Unspecified, Place::Variable(self.symbol("", left.span)), Holder::Plain, left.span)
        })
    }

    /// The variable for a function's result, if the function's own body has named it.
    fn result_named(&self, Designator { quantity, whose, actuals, .. }: &Designator) -> Option<Symbol> {
        let is_inside = self.enclosing.iter().any(|around| around.procedure == quantity.symbol);
        let is_connected = |object: &Expression| matches!(object.kind, ExpressionKind::Variable { .. });
        let is_plain = actuals.is_empty() && !matches!(whose, Whose::Object(object) if !is_connected(object));
        quantity.declared_procedure()?.result.clone().filter(|_| is_inside && is_plain)
    }

    fn variable_named(&mut self, designator: Designator<'t>, span: Span) -> Option<LeftPart> {
        let quantity = designator.quantity.clone();
        let (place, holder) = match (&quantity.kind, self.result_named(&designator)) {
            (_, Some(result)) => (Place::Variable(result), Holder::Plain),
            (Kind::Array(..), _) => (Place::Element(self.element_named(designator)?), Holder::Row),
            (Kind::ByName(_), _) if designator.actuals.is_empty() => {
                (Place::Parameter(quantity.symbol.clone()), Holder::Actual)
            }
            (Kind::Variable | Kind::Parameter, _) if designator.actuals.is_empty() => (
                cell_of_object(designator).map_or(Place::Variable(quantity.symbol.clone()), Place::Attribute),
                Holder::Plain,
            ),
            _ => {
                self.misplaced(&designator, if designator.actuals.is_empty() { "a variable" } else { "an array" });
                return None;
            }
        };
        Some(LeftPart::whole(quantity.ty, place, holder, span))
    }
}
