//! Arithmetic and Boolean expressions.
//!
//! A double is two words. Only [`Checker::any_value`] gives one unasked, so a rule that knows nothing of doubles is
//! always given a single.

use std::fmt::Arguments;

use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{Bits, Expression, ExpressionKind, Fetch, Primitive, Symbol, Type, deeper};

use super::calls::Purpose;
use super::meanings::Meaning;
use super::nodes::logical;
use super::types::{Rules, as_specified};
use super::{Checker, Written, erroneous};
use crate::literal::Decimal;
use crate::syntax::{self, ExpressionKind as Syntax, Name, Prefix};
use crate::token::Number;

/// The pairs of condition and value in a conditional expression.
type Arms<'t> = &'t [(syntax::Expression<'t>, syntax::Expression<'t>)];

impl<'t> Checker<'t> {
    /// A value, converted to `wanted`. `role` says what it is for.
    pub(super) fn value_as(&mut self, written: Written<'t>, wanted: Type, role: Arguments) -> Expression {
        let value = match (&written.bare().kind, wanted) {
            (_, Type::Pointer) => return self.pointer(written),
            // Each arm is converted by itself, since many need nothing.
            (Syntax::Conditional(arms, last), Type::Integer | Type::Double) => {
                return self.conditional(arms, last, wanted, |this, arm| this.value_as(arm, wanted, role));
            }
            (Syntax::Number(number), Type::Integer) if number.is_long_integer() => {
                let note = format!("An integer is wanted here, and the largest is {MAX_INTEGER}.");
                return self.refuse("integer too large", written.span, note);
            }
            (_, Type::Double) => self.precise_value(written),
            _ => self.any_value(written),
        };
        let value = self.require(value, wanted, written.span, role);
        self.convert(value, wanted)
    }

    /// A number of either precision.
    pub(super) fn number(&mut self, written: Written<'t>, role: Arguments) -> Expression {
        let value = self.any_value(written);
        self.require(value, Type::Real, written.span, role)
    }

    /// A number for an operator that rounds it to an integer by itself.
    pub(super) fn index(&mut self, written: Written<'t>, role: Arguments) -> Expression {
        let value = self.value_as(written, Type::Real, role);
        self.exact_or_too_large(value)
    }

    /// A whole number, which may be too large for an integer.
    pub(super) fn whole_value(&mut self, written: Written<'t>, role: Arguments) -> Expression {
        let value = self.value_as(written, Type::Real, role);
        self.made_whole(value)
    }

    pub(super) fn made_whole(&self, value: Expression) -> Expression {
        if value.ty == Type::Wide { self.exact_or_too_large(value) } else { self.convert(value, Type::Integer) }
    }

    /// A value of one word and of any type, so a double is rounded.
    pub(super) fn single_value(&mut self, written: Written<'t>) -> Expression {
        let value = self.any_value(written);
        self.convert(value, Type::Unspecified)
    }

    /// The same, for a place that looks at its bits.
    pub(super) fn bits_of(&mut self, written: Written<'t>) -> Expression {
        let value = self.single_value(written);
        self.in_integer_form(value)
    }

    /// As [`Checker::any_value`], where a double is wanted. A real number keeps all the digits that were written.
    pub(super) fn precise_value(&mut self, written: Written<'t>) -> Expression {
        match &written.bare().kind {
            Syntax::Number(number) if number.kind == ValueType::Real => double_literal(number.decimal, Type::Double),
            Syntax::Prefixed(Prefix::Minus, operand) if operand.is_real_literal() => {
                deeper(|| self.precise_value(operand)).then(Primitive::Negate, Type::Double)
            }
            _ => self.any_value(written),
        }
    }

    /// A value, which has two words if it is a double.
    pub(super) fn any_value(&mut self, written: Written<'t>) -> Expression {
        if let Some(constant) = written.constant {
            return Expression::integer(constant);
        }
        if !self.has_room_for(written) {
            return erroneous();
        }
        deeper(|| match &written.kind {
            Syntax::Number(number) => self.literal(number, written.span),
            Syntax::Logical(value) => logical(*value),
            Syntax::String(text) if self.system => Expression::new(ExpressionKind::String(text.to_vec()), Type::Word),
            Syntax::String(text) if self.text.is_deck => self.alpha_value(text, written.span),
            Syntax::String(_) => {
                self.refuse("string used as a value", written.span, "A string can only be an actual parameter.")
            }
            Syntax::Row(_) | Syntax::Format(_) => {
                self.refuse("expected a value", written.span, "A row or a format can only be passed on.")
            }
            Syntax::Identifier(_) | Syntax::Call(..) if self.text.is_simula => self.simula_value(written),
            Syntax::Identifier(name) => self.identifier(*name),
            Syntax::Subscripted(name, subscripts) => self.subscripted(*name, subscripts),
            Syntax::Call(name, actuals) => self.call(*name, actuals, Purpose::Value),
            Syntax::Parenthesized(inner) => self.any_value(inner),
            Syntax::Prefixed(prefix, operand) => self.prefixed(*prefix, operand, written.span),
            Syntax::Chain(first, links) => self.chain(first, links),
            Syntax::Conditional(arms, last) => self.conditional_value(arms, last, written.span),
            Syntax::PartialWord(whole, fields) => {
                let whole = self.bits_of(whole);
                fields.iter().fold(whole, |whole, field| self.isolate(whole, field))
            }
            Syntax::Assignment(left, value) => self.assignment_value(left, value),
            Syntax::Concatenation(first, insertions) => self.concatenation(first, insertions),
            Syntax::Large(large) => self.large_value(written, large),
            Syntax::Simula(_) => self.simula_value(written),
            Syntax::CharacterTest(test) => self.character_test(test),
        })
    }

    fn literal(&mut self, number: &Number, span: Span) -> Expression {
        if number.kind == ValueType::Double {
            return double_literal(number.decimal, Type::Double);
        }
        if number.is_long_integer() {
            return double_literal(number.decimal, Type::Long).then(Primitive::Narrow, Type::Wide);
        }
        if number.word == Word::ZERO && !number.decimal.is_zero() {
            let note = "No real is smaller than about 1.27e-57, so this is taken as 0. A double can hold it.";
            self.warn("number too small", span, note);
        }
        Expression::new(ExpressionKind::Literal(number.word), number.kind.into())
    }

    /// Whether evaluating it plainly changes nothing and runs no other code.
    pub(super) fn is_quiet(&self, written: Written) -> bool {
        let is_simple = |operand: Written| {
            self.find_named(operand.bare()).is_some_and(|meaning| meaning.is_simple_variable())
                || matches!(operand.bare().kind, Syntax::Number(_))
                || operand.constant.is_some()
        };
        match &written.bare().kind {
            Syntax::Chain(first, links) => is_simple(first) && links.iter().all(|link| is_simple(&link.operand)),
            _ => is_simple(written),
        }
    }

    fn identifier(&mut self, name: Name<'t>) -> Expression {
        let value = match &self.meaning(name) {
            meaning if meaning.holding(ValueType::Closure).is_some() => self.call(name, &[], Purpose::Value),
            // A word may be a reference, which must not be followed.
            Meaning::Variable(variable, ValueType::Word) => {
                Expression::variable(variable, Fetch::Word, Type::Word, None)
            }
            Meaning::Variable(variable, kind) | Meaning::Constant(variable, kind) => {
                Expression::variable(variable, Fetch::Value, (*kind).into(), None)
            }
            Meaning::Formal(formal, Specification::Simple(kind) | Specification::Procedure(Some(kind))) => {
                formal_value(formal, *kind, Some(name.span))
            }
            Meaning::Formal(formal, Specification::Unspecified) => {
                Expression::variable(formal, Fetch::Value, Type::Unspecified, Some(name.span))
            }
            Meaning::Formal(string, Specification::String) if self.system => {
                Expression::variable(string, Fetch::Contents, Type::Word, None)
            }
            Meaning::Array(array) if self.system => {
                Expression::variable(&array.symbol, Fetch::Contents, Type::Word, None)
            }
            Meaning::Procedure(_) | Meaning::Operator(..) | Meaning::Function(_) => {
                self.call(name, &[], Purpose::Value)
            }
            other => self.misused(name, other, "a value"),
        };
        self.if_readable(value, name.span)
    }

    fn prefixed(&mut self, prefix: Prefix, operand: Written<'t>, span: Span) -> Expression {
        match prefix {
            Prefix::Plus => self.number(operand, format_args!("What follows a sign")),
            Prefix::Minus => {
                let value = self.number(operand, format_args!("What follows a sign"));
                let ty = if value.ty.is_arithmetic() { value.ty } else { Type::Number };
                value.then(Primitive::Negate, ty)
            }
            Prefix::Not => {
                let typed =
                    self.text.slice(Span { end: operand.span.start.clamp(span.start, span.end), ..span }).trim();
                let typed = if typed.is_empty() || operand.span.file != span.file { "not" } else { typed };
                self.value_as(operand, Type::Boolean, format_args!("What follows `{typed}`"))
                    .then(Primitive::Not, Type::Boolean)
            }
            Prefix::Round => {
                let value = self.number(operand, format_args!("The parameter of `integer`"));
                // A partial word can leave any bits in an integer variable, so even an integer is rounded.
                if value.ty == Type::Integer {
                    value.then(Primitive::Round, Type::Integer)
                } else {
                    self.rounded(value)
                }
            }
            Prefix::AsReal => {
                let value = self.single_value(operand);
                let ty = if value.ty == Type::Boolean { Type::Word } else { Type::Real };
                value.retyped(ty)
            }
            Prefix::AsBoolean => self.bits_of(operand).retyped(Type::Boolean),
        }
    }

    /// A conditional expression of this type, whose alternatives are what `check` makes of them.
    pub(super) fn conditional(
        &mut self,
        arms: Arms<'t>,
        last: Written<'t>,
        ty: Type,
        mut check: impl FnMut(&mut Self, Written<'t>) -> Expression,
    ) -> Expression {
        deeper(|| {
            let arms = arms.iter().map(|(condition, arm)| (self.condition(condition).test, check(self, arm))).collect();
            Expression::new(ExpressionKind::Conditional(arms, Box::new(check(self, last))), ty)
        })
    }

    fn conditional_value(&mut self, arms: Arms<'t>, last: Written<'t>, span: Span) -> Expression {
        let mut common: Option<Type> = None;
        let choice = self.conditional(arms, last, Type::Unspecified, |this, arm| {
            let (value, earlier) = (this.any_value(arm), common.unwrap_or(Type::Unspecified));
            if let Some(either) = this.either_reference(earlier, value.ty) {
                common = Some(either);
                return value;
            }
            this.check(value.ty, earlier, arm.span, format_args!("Like the one before it, this alternative"));
            common = Some(common.map_or(value.ty, |ty| if value.ty.suits(ty) { ty.either(value.ty) } else { ty }));
            value
        });
        match common.unwrap_or(Type::Unspecified) {
            Type::Unspecified => choice,
            // Any alternative that is an unspecified formal must turn out to be like the others.
            Type::Double => Expression { ty: Type::Number, ..self.checked_when_run(choice, Type::Real, span) }
                .then(Primitive::Extend, Type::Double),
            ty => Expression { ty, ..self.checked_when_run(choice, ty, span) },
        }
    }

    /// One field of a value. A field of a Boolean is Boolean.
    pub(super) fn isolate(&mut self, whole: Expression, field: &'t syntax::Bits<'t>) -> Expression {
        let ty = match whole.ty {
            Type::Boolean => Type::Boolean,
            _ if field.holds_integer() => Type::Integer,
            _ => Type::Word,
        };
        match self.bits(field) {
            Bits::Constant(top, width) => whole.then(Primitive::Isolate(top, width), ty),
            Bits::Computed(top, width) => whole.with(Primitive::IsolateComputed, [top, width], ty, None),
        }
    }

    pub(super) fn bits(&mut self, field: &'t syntax::Bits<'t>) -> Bits {
        let Some((top, width)) = field.top.constant.zip(field.width.constant) else {
            let top = self.index(&field.top, format_args!("A bit number"));
            return Bits::Computed(top, self.index(&field.width, format_args!("A field's width")));
        };
        if !(0..=Word::VALUE.top().into()).contains(&top) || !(0..=Word::VALUE.width().into()).contains(&width) {
            let order = if self.text.is_deck && !self.text.is_large { "0 up to 47" } else { "47 down to 0" };
            let note = format!("Bits are numbered from {order}, and a field has at most 48.");
            self.error("field outside the word", field.top.span.to(field.width.span), note);
        }
        Bits::Constant(top as u16, width as u16)
    }
}

/// The value of a formal that is called by name, as the type that it is specified to be.
pub fn formal_value(formal: &Symbol, kind: ValueType, at: Option<Span>) -> Expression {
    let fetch = if kind == ValueType::Double { Fetch::WholeValue } else { Fetch::Value };
    as_specified(kind, |ty| Expression::variable(formal, fetch, ty, at))
}

fn double_literal(decimal: Decimal, ty: Type) -> Expression {
    decimal.double().map_or_else(erroneous, |words| Expression::new(ExpressionKind::DoubleLiteral(words), ty))
}
