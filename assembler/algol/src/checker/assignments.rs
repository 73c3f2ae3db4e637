//! Assignments.

use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{Assignment, Expression, Field, Place, Primitive, StatementKind, Store, Symbol, Target, Type};

use super::arrays::Holder;
use super::categories::Category;
use super::meanings::Meaning;
use super::nodes::{as_expression, plain_target};
use super::types::{Rules, conversion};
use super::{Checker, Written};
use crate::limits;
use crate::syntax::{self, ExpressionKind as Syntax, Name};

/// A left part, before it is known what will be stored in it.
pub struct LeftPart {
    /// The type of the whole variable.
    pub ty: Type,
    place: Place,
    holder: Holder,
    field: Option<Rc<Field>>,
    /// Whether the field is narrow enough to be read as an integer.
    holds_integer: bool,
    span: Span,
}

/// What becomes of a value once it has been stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Afterwards {
    Dropped,
    /// It is wanted for another left part, or as the value of an expression.
    Kept,
}

impl LeftPart {
    /// All of a variable.
    pub fn whole(ty: Type, place: Place, holder: Holder, span: Span) -> LeftPart {
        LeftPart { ty, place, holder, field: None, holds_integer: false, span }
    }

    /// The type that a value must suit. A field takes any bits.
    fn wanted(&self) -> Type {
        if self.field.is_some() { Type::Unspecified } else { self.ty }
    }

    /// The formal that it is, or is an element of, if nothing says what that holds.
    fn unspecified_formal(&self) -> Option<&Symbol> {
        let symbol = match &self.place {
            Place::Variable(symbol) | Place::Parameter(symbol) => symbol,
            Place::Element(element) => &element.array,
            Place::Attribute(attribute) => &attribute.symbol,
        };
        (self.ty == Type::Unspecified && self.field.is_none()).then_some(symbol)
    }

    /// The same, when nothing will run between finding it and the store. Then the store itself can find a parameter.
    pub fn found_late(mut self) -> LeftPart {
        if let (Place::Parameter(formal), None) = (&self.place, &self.field) {
            self.place = Place::Variable(formal.clone());
        }
        self
    }
}

impl<'t> Checker<'t> {
    pub(super) fn assignment(&mut self, left_parts: &'t [syntax::Expression<'t>], value: Written<'t>) -> StatementKind {
        let first = &left_parts[0];
        if !self.within_limit(left_parts.len(), limits::PARAMETERS, "left parts", first.span) {
            return StatementKind::Empty;
        }
        StatementKind::Assignment(match (self.find_named(first), self.category(first)) {
            (Some(Meaning::Machine(machine)), _) if left_parts.len() == 1 => {
                let targets = vec![plain_target(&machine.symbol, Store::Word, first.span)];
                Assignment { targets, value: self.value_for_machine(&machine, value) }
            }
            (Some(_), Category::Closure) => {
                let value = self.closure(value);
                Assignment { targets: left_parts.iter().filter_map(|left| self.closure_target(left)).collect(), value }
            }
            (_, Category::Pointer) => {
                let value = self.pointer(value);
                Assignment { targets: left_parts.iter().filter_map(|left| self.pointer_target(left)).collect(), value }
            }
            _ => self.value_assignment(left_parts, value),
        })
    }

    fn value_assignment(&mut self, written: &'t [syntax::Expression<'t>], value: Written<'t>) -> Assignment {
        let is_direct = written.len() == 1 && value.constant.is_some();
        let left_parts = written.iter().map(|left| self.left_part(left));
        let left_parts: Vec<_> = left_parts.map(|left| if is_direct { left.found_late() } else { left }).collect();
        let role = format_args!("The value for `{}`", self.text.slice(written[0].span));
        let value = match (self.common_type(&left_parts), &left_parts[..]) {
            // A row of integers rounds and checks what is stored in it.
            (Type::Integer, [LeftPart { holder: Holder::Row, .. }]) => self.index(value, role),
            (wanted, _) => self.value_as(value, wanted, role),
        };
        self.assigned(&left_parts, value, Afterwards::Dropped)
    }

    /// An assignment inside an expression, as a deck may have.
    pub(super) fn assignment_value(&mut self, left: Written<'t>, value: Written<'t>) -> Expression {
        self.note_update(left, value);
        let left_part = self.left_part(left);
        let value =
            self.value_as(value, left_part.wanted(), format_args!("The value for `{}`", self.text.slice(left.span)));
        let ty = value.ty;
        as_expression(self.assigned(&[left_part], value, Afterwards::Kept), ty)
    }

    /// Stores a value that suits them in some left parts.
    pub(super) fn assigned(&self, left_parts: &[LeftPart], value: Expression, afterwards: Afterwards) -> Assignment {
        let (mut value, kind) = self.with_its_kind(value, left_parts[0].span);
        if left_parts.iter().any(|left| left.field.is_some()) {
            value = self.in_integer_form(value);
        } else if left_parts.iter().all(|left| left.ty == Type::Unspecified) {
            // The actual may be an integer or a real, and the store will see which.
            value = if left_parts.len() == 1 && afterwards == Afterwards::Dropped {
                self.unrounded(value)
            } else {
                self.exact_or_too_large(value)
            };
        }
        let mut ty = value.ty;
        let mut targets = Vec::new();
        for (index, left) in left_parts.iter().enumerate().rev() {
            let target;
            (target, ty) = self.target(left, ty, if index > 0 { Afterwards::Kept } else { afterwards });
            targets.push(target);
        }
        targets.reverse();
        let formals = left_parts.iter().filter_map(LeftPart::unspecified_formal);
        Assignment {
            targets,
            value: formals.fold(value, |value, formal| self.after_checking(formal, &kind, value, None)),
        }
    }

    fn common_type(&mut self, left_parts: &[LeftPart]) -> Type {
        let mut typed = left_parts.iter().filter(|left| left.wanted() != Type::Unspecified);
        let Some(first) = typed.next() else { return Type::Unspecified };
        let agree = |other: Type| other == first.ty || (self.system && other.suits(first.ty));
        if let Some(odd) = typed.find(|left| !agree(left.ty)) {
            let (first, other) = (self.text.slice(first.span), self.text.slice(odd.span));
            let note = format!("`{first}` and `{other}` differ in type, so assign to them separately.");
            self.error("left parts of different types", odd.span, note);
        }
        first.ty
    }

    pub(super) fn left_part(&mut self, left: Written<'t>) -> LeftPart {
        self.refuse_value_array(left);
        let (variable, field) = match &left.kind {
            Syntax::PartialWord(whole, fields) if fields.len() == 1 => (&**whole, Some(&fields[0])),
            _ => (left, None),
        };
        let found = match &variable.kind {
            Syntax::Identifier(name) => self.simple_left_part(*name),
            Syntax::Subscripted(name, subscripts) => {
                self.element(*name, subscripts).map(|found| (found.ty, Place::Element(found.element), found.holder))
            }
            _ => {
                let note = "Only a variable, an array element or one field of either can be assigned to.";
                self.error("expected a variable", left.span, note);
                None
            }
        };
        let (ty, place, holder) =
            found.unwrap_or_else(|| (Type::Unspecified, Place::Variable(self.symbol("", left.span)), Holder::Plain));
        if ty == Type::Double && field.is_some() {
            self.error("field of a double", left.span, "Build a double from its words by `double(first, second)`.");
        }
        let holds_integer = field.is_some_and(syntax::Bits::holds_integer);
        let field = field.map(|bits| Rc::new(Field { bits: self.bits(bits), of_any_word: ty == Type::Word }));
        LeftPart { ty: self.readable(ty, left.span), place, holder, field, holds_integer, span: left.span }
    }

    fn simple_left_part(&mut self, name: Name<'t>) -> Option<(Type, Place, Holder)> {
        let variable = |symbol, kind: ValueType| (kind.into(), Place::Variable(symbol), Holder::Plain);
        match self.meaning(name) {
            Meaning::Variable(symbol, kind) => Some(variable(symbol, kind)),
            Meaning::Formal(formal, Specification::Simple(kind)) => {
                Some((kind.into(), Place::Parameter(formal), Holder::Actual))
            }
            Meaning::Formal(formal, Specification::Unspecified) => {
                Some((Type::Unspecified, Place::Parameter(formal), Holder::Actual))
            }
            Meaning::Procedure(procedure) if procedure.signature.result.is_some() => {
                let result = self.result_of(&procedure);
                if result.is_none() {
                    let note = format!("Only the body of `{}` can give it a value.", name.text);
                    self.error("assignment to a function outside its body", name.span, note);
                }
                Some(variable(result?, procedure.signature.result?))
            }
            other => {
                self.misused(name, &other, "a variable");
                None
            }
        }
    }

    /// How a value of type `found` is stored in a left part, and what its type is afterwards if it is kept.
    pub(super) fn target(&self, left: &LeftPart, found: Type, afterwards: Afterwards) -> (Target, Type) {
        let converted = match left.field {
            // A field that is read as an integer is written as one.
            Some(_) if matches!(found, Type::Real | Type::Number) && left.holds_integer && !self.system => {
                Some((Primitive::Round, found))
            }
            Some(_) => None,
            None if left.holder == Holder::Row && afterwards == Afterwards::Dropped => None,
            None => conversion(found, left.ty),
        };
        let ty = converted.map_or(found, |(_, ty)| ty);
        // A row of integers must not round bits. In a program a word is an operand, so it is safe to write over one.
        let is_bits = left.field.is_some() || (ty == Type::Word && !self.system);
        let store = match left.holder {
            _ if matches!(left.ty, Type::Word | Type::Text | Type::Object(_)) => Store::Word,
            Holder::Row if is_bits => Store::Word,
            Holder::Actual => Store::IntoActual,
            Holder::Row | Holder::Plain => Store::Operand,
        };
        let conversion = converted.map(|(primitive, _)| primitive);
        (Target { place: left.place.clone(), field: left.field.clone(), conversion, store, span: left.span }, ty)
    }
}
