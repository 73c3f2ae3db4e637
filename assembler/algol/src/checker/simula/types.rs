//! Simula's types, and which references may stand for which.

use std::fmt::Arguments;

use b6700_microcode::word::Word;
use b6700_source::Span;
use b6700_tree::{ClassId, Expression, ExpressionKind, Primitive, Type};

use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::Kind;
use crate::checker::types::Rules;
use crate::checker::{Checker, Written};
use crate::syntax::{Name, SimulaType};

impl<'t> Checker<'t> {
    pub(super) fn resolve(&mut self, written: Option<SimulaType<'t>>) -> Type {
        match written {
            None => Type::Nothing,
            Some(SimulaType::Plain(kind)) => kind.into(),
            Some(SimulaType::Ref(name)) => self.class_named(name).map_or(Type::Unspecified, Type::Object),
        }
    }

    pub(super) fn class_named(&mut self, name: Name<'t>) -> Option<ClassId> {
        let meaning = self.meaning(name);
        if let Meaning::Quantity(quantity, _) = &meaning
            && let Kind::Class(class) = quantity.kind
        {
            return Some(class);
        }
        self.misused(name, &meaning, "a class");
        None
    }

    /// The class comes first, and its outermost prefix last.
    pub(super) fn class_and_prefixes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |class| self.simula.classes[class.0].prefix)
    }

    pub(super) fn is_in(&self, class: ClassId, outer: ClassId) -> bool {
        self.class_and_prefixes(class).any(|layer| layer == outer)
    }

    /// Whether an object can be in both.
    pub(super) fn are_related(&self, one: ClassId, other: ClassId) -> bool {
        self.is_in(one, other) || self.is_in(other, one)
    }

    /// Whether a value of one type may stand for the other, perhaps after a conversion or a check.
    pub fn agrees(&self, found: Type, wanted: Type) -> bool {
        match (found, wanted) {
            (Type::Object(found), Type::Object(wanted)) => self.are_related(found, wanted),
            (Type::None, Type::Object(_)) => true,
            _ => found.suits(wanted),
        }
    }

    /// The type of something that is one of two references, if both are references and there is such a type.
    pub fn either_reference(&self, one: Type, other: Type) -> Option<Type> {
        match (one, other) {
            (Type::None, Type::None | Type::Object(_)) => Some(other),
            (Type::Object(_), Type::None) => Some(one),
            (Type::Object(one), Type::Object(other)) => {
                self.class_and_prefixes(one).find(|&layer| self.is_in(other, layer)).map(Type::Object)
            }
            _ => None,
        }
    }

    /// A value that agrees with `wanted`. If its object need not be in the class that is wanted, that is checked.
    pub fn qualified(&self, value: Expression, wanted: Type, span: Span) -> Expression {
        match (value.ty, wanted) {
            (Type::Object(found), Type::Object(class)) if !self.is_in(found, class) => checked_for(value, wanted, span),
            _ => value,
        }
    }

    /// A reference, and the class that it is known to be in, unless it is `none` or has been complained about.
    pub(super) fn object(&mut self, written: Written<'t>, role: Arguments) -> (Expression, Option<ClassId>) {
        let value = self.any_value(written);
        let class = self.qualification(value.ty, written.span, role);
        (value, class)
    }

    pub(super) fn qualification(&mut self, ty: Type, span: Span, role: Arguments) -> Option<ClassId> {
        if !matches!(ty, Type::Object(_) | Type::None | Type::Unspecified) {
            let note = format!("{role} must be a reference to an object, but this is {}.", self.type_name(ty));
            self.error("type mismatch", span, note);
        }
        if let Type::Object(class) = ty { Some(class) } else { None }
    }

    /// How a message says what a value is.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Object(class) => format!("a `ref({})`", self.class_name(class)),
            other => other.describe().to_owned(),
        }
    }

    /// As its declaration spells it.
    pub(super) fn class_name(&self, class: ClassId) -> &str {
        self.text.slice(self.simula.classes[class.0].symbol.span())
    }
}

/// A value of which nothing is known but that it is of the same sort as `wanted`. A reference has its class checked.
pub fn checked_for(value: Expression, wanted: Type, span: Span) -> Expression {
    match wanted {
        Type::Object(class) => value.with(Primitive::Qualify(class), [], wanted, Some(span)),
        _ => value,
    }
}

/// `none`, or `notext`.
pub fn none(ty: Type) -> Expression {
    Expression::new(ExpressionKind::Literal(Word::ZERO), ty)
}
