//! What may stand for what, and how it is converted.
//!
//! An integer is a real with exponent zero, so the only conversion between them is rounding, which also finds overflow.

use std::fmt::Arguments;

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{Expression, Primitive, Type};

use super::{Checker, erroneous};

/// ALGOL's rules about the types of the tree.
pub trait Rules: Copy {
    fn is_integer(self) -> bool;
    fn is_arithmetic(self) -> bool;
    /// Whether an expression may not look inside it.
    fn is_opaque(self) -> bool;
    fn suits(self, wanted: Type) -> bool;
    /// The type of something that is one of two values, which suit each other.
    fn either(self, other: Type) -> Type;
    /// How a message says what a value is.
    fn describe(self) -> &'static str;
}

impl Rules for Type {
    fn is_integer(self) -> bool {
        matches!(self, Type::Integer | Type::Wide)
    }

    fn is_arithmetic(self) -> bool {
        self.is_integer() || matches!(self, Type::Long | Type::Real | Type::Double | Type::Number | Type::Word)
    }

    fn is_opaque(self) -> bool {
        matches!(self, Type::Event | Type::Task | Type::Closure)
    }

    fn suits(self, wanted: Type) -> bool {
        self == wanted
            || self == Type::Unspecified
            || wanted == Type::Unspecified
            || (self.is_arithmetic() && wanted.is_arithmetic())
    }

    fn either(self, other: Type) -> Type {
        match (self, other) {
            _ if self == other => self,
            (Type::Boolean, _) | (_, Type::Boolean) => Type::Boolean,
            (Type::Double, _) | (_, Type::Double) => Type::Double,
            (Type::Real, _) | (_, Type::Real) => Type::Real,
            (Type::Unspecified | Type::Number, _) | (_, Type::Unspecified | Type::Number) => Type::Number,
            (Type::Word, Type::Wide) | (Type::Wide, Type::Word) => Type::Number,
            (Type::Word, _) | (_, Type::Word) => Type::Word,
            _ => Type::Wide,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Type::Boolean => "Boolean",
            Type::Event => "an event",
            Type::Task => "a task",
            Type::Pointer => "a pointer",
            Type::Closure => "a closure",
            Type::Character => "a character",
            Type::Text => "a text",
            Type::Object(_) => "a reference",
            Type::None => "`none`",
            Type::Unspecified => "unspecified",
            _ => "arithmetic",
        }
    }
}

/// Whether what is declared or specified as `actual` may be passed for `formal`.
pub fn may_stand_for(actual: Specification, formal: Specification) -> bool {
    use Specification::{Array, Procedure, Simple, Unspecified};
    match (actual, formal) {
        (Unspecified, _) | (_, Unspecified) | (Procedure(_), Procedure(None)) => true,
        (Simple(is) | Procedure(Some(is)), Simple(wanted))
        | (Array(is), Array(wanted))
        | (Procedure(Some(is)), Procedure(Some(wanted))) => Type::from(is).suits(wanted.into()),
        _ => actual == formal,
    }
}

/// What makes a value of type `found` fit where `wanted` is, if anything must, and what it then is.
pub fn conversion(found: Type, wanted: Type) -> Option<(Primitive, Type)> {
    match (found, wanted) {
        (Type::Integer | Type::Word, Type::Integer) | (Type::Double, Type::Double) => None,
        (_, Type::Integer) => Some((Primitive::Round, Type::Integer)),
        (_, Type::Double) => Some((Primitive::Extend, Type::Double)),
        (Type::Double, _) => Some((Primitive::Narrow, Type::Real)),
        _ => None,
    }
}

/// What `read` gets from the actual parameter for a formal of type `kind`, as that type. The actual's may differ.
pub fn as_specified(kind: ValueType, read: impl FnOnce(Type) -> Expression) -> Expression {
    match conversion(Type::Number, kind.into()) {
        Some((primitive, ty)) => read(Type::Number).then(primitive, ty),
        None => read(kind.into()),
    }
}

impl Checker<'_> {
    /// Complains unless the text at `span` suits what `role` needs. `role` begins a sentence.
    pub(super) fn check(&mut self, found: Type, wanted: Type, span: Span, role: Arguments) {
        if !self.agrees(found, wanted) {
            let note = format!("{role} must be {}, but this is {}.", self.type_name(wanted), self.type_name(found));
            self.error("type mismatch", span, note);
        }
    }

    /// The same for a value. If only the running program can tell whether it suits, the check is made then.
    pub(super) fn require(&mut self, value: Expression, wanted: Type, span: Span, role: Arguments) -> Expression {
        self.check(value.ty, wanted, span, role);
        self.qualified(self.checked_when_run(value, wanted, span), wanted, span)
    }

    /// A value that suits `wanted`, converted to it.
    pub(super) fn convert(&self, value: Expression, wanted: Type) -> Expression {
        match conversion(value.ty, wanted) {
            None => value,
            Some((Primitive::Round, _)) => self.rounded(value),
            Some((Primitive::Extend, ty)) => self.unrounded(value).then(Primitive::Extend, ty),
            Some((primitive, ty)) => value.then(primitive, ty),
        }
    }

    /// The type of a sum, difference or product. The MCP is trusted to keep its integers small.
    pub(super) fn sum_type(&self, left: Type, right: Type) -> Type {
        match left.either(right) {
            Type::Integer if !self.system => Type::Wide,
            Type::Word if !self.system => Type::Number,
            Type::Unspecified | Type::Boolean => Type::Number,
            other => other,
        }
    }

    /// `ty`, unless it is one that has no value to read or write.
    pub(super) fn readable(&mut self, ty: Type, span: Span) -> Type {
        match ty {
            Type::Pointer => {
                self.error(
                    "pointer used as a value",
                    span,
                    "Its characters are read by `real(p, n)` or `integer(p, n)`.",
                );
            }
            Type::Closure => {
                let note = "A closure can be assigned to a closure, passed, called, and compared by `same(f, g)`.";
                self.error("closure used as a value", span, note);
            }
            Type::Event => self.refuse_opaque(ValueType::Event, span),
            Type::Task => self.refuse_opaque(ValueType::Task, span),
            _ => return ty,
        }
        Type::Unspecified
    }

    /// `value`, unless its type is one that has no value to read.
    pub(super) fn if_readable(&mut self, value: Expression, span: Span) -> Expression {
        if self.readable(value.ty, span) == value.ty { value } else { erroneous() }
    }

    /// Complains if `kind` is that of pointers, which only simple variables and parameters can have.
    pub(super) fn refuse_pointer(&mut self, kind: ValueType, span: Span) {
        if kind == ValueType::Pointer {
            self.error("misplaced `pointer`", span, "Only a simple variable or parameter can be a pointer.");
        }
    }

    /// Complains that an event or a task is used as a value, if `kind` is one.
    pub(super) fn refuse_opaque(&mut self, kind: ValueType, span: Span) {
        if matches!(kind, ValueType::Event | ValueType::Task) {
            let note = "Events and tasks cannot be read, assigned or copied. They are only passed by name.";
            self.error(&format!("{kind} used as a value"), span, note);
        }
    }
}
