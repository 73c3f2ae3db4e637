//! The functions that are compiled in line.

use b6700_tree::{ElementFetch, Expression, ExpressionKind, Fetch, Primitive, Scaling, Type};

use super::categories::Category;
use super::closures::nil;
use super::meanings::{Function, Meaning};
use super::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, Name};

impl<'t> Checker<'t> {
    pub(super) fn function(
        &mut self,
        name: Name<'t>,
        function: Function,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Expression {
        let (role, at) = (format_args!("A parameter of `{}`", name.text), Some(name.span));
        let of_number = |this: &mut Self, number, primitive, ty| this.number(number, role).with(primitive, [], ty, at);
        match (function, actuals) {
            (Function::Deck(function), _) => self.deck_function(name, function, actuals),
            (Function::Large(function), _) => self.large_function(name, function, actuals),
            (Function::Name, [variable]) => self.reference_word(variable),
            (Function::IntegerT, [number]) => {
                let number = self.number(number, format_args!("The parameter of `{}`", name.text));
                self.exact_or_too_large(number).then(Primitive::Truncate, Type::Integer)
            }

            (Function::Double, [number]) => self.value_as(number, Type::Double, role),
            (Function::Double, [source, count]) if self.category(source) == Category::Pointer => self
                .characters_as(source, count, Primitive::ReadDigits, Type::Long, name)
                .then(Primitive::Extend, Type::Double),
            (Function::Double, [first, second]) => {
                let [first, second] = [first, second].map(|word| self.value_as(word, Type::Real, role));
                first.with(Primitive::JoinWords, [second], Type::Double, at)
            }
            (Function::DInteger, [number]) => {
                let number = self.number(number, role);
                self.unrounded(number).with(Primitive::RoundToDouble, [], Type::Double, at)
            }
            (Function::Single, [number]) => of_number(self, number, Primitive::CutToSingle, Type::Real),
            (Function::FirstWord, [number]) => of_number(self, number, Primitive::FirstWord, Type::Real),
            (Function::SecondWord, [number]) => of_number(self, number, Primitive::SecondWord, Type::Real),
            (Function::ScaleLeft, [number, power]) => self.scaled(name, number, power, Scaling::Left),
            (Function::ScaleRight, [number, power]) => self.scaled(name, number, power, Scaling::RightRounded),
            (Function::ScaleRightT, [number, power]) => self.scaled(name, number, power, Scaling::RightTruncated),
            (Function::ScaleRightF, [number, power]) => self.scaled(name, number, power, Scaling::RightRemainder),

            (Function::Pointer, _) => Expression { ty: self.readable(Type::Pointer, name.span), ..erroneous() },
            (Function::Offset, [pointer]) => self.offset(pointer),
            (Function::Delta, [earlier, later]) => {
                self.offset(earlier).with(Primitive::Distance, [self.offset(later)], Type::Integer, None)
            }
            (Function::IntegerAt, [source, count]) => self
                .characters_as(source, count, Primitive::ReadDigits, Type::Long, name)
                .then(Primitive::Round, Type::Integer),
            (Function::RealAt, [source, count]) => {
                self.characters_as(source, count, Primitive::ReadCharacters, Type::Word, name)
            }

            (Function::SingleStep, [counter]) => {
                self.program_counter(counter).then(Primitive::SingleStep, Type::Boolean)
            }
            (Function::SetPc, [counter, label]) => {
                self.label(label).with(Primitive::SetCounter, [self.program_counter(counter)], Type::Nothing, None)
            }
            (Function::Same, [one, other]) => {
                self.closure(one).with(Primitive::Same, [self.closure(other)], Type::Boolean, None)
            }
            (Function::Nil, []) => nil(),

            _ => {
                self.check_count(name, parameters_of(function), actuals.len());
                erroneous()
            }
        }
    }

    fn scaled(&mut self, name: Name, number: Written<'t>, power: Written<'t>, scaling: Scaling) -> Expression {
        let number = self.number(number, format_args!("What `{}` scales", name.text));
        let ty = match number.ty {
            _ if scaling == Scaling::RightRemainder => Type::Word,
            Type::Double => Type::Double,
            _ => Type::Integer,
        };
        let power = self.index(power, format_args!("A power of ten"));
        self.in_integer_form(number).with(Primitive::Scale(scaling), [power], ty, Some(name.span))
    }

    fn offset(&mut self, pointer: Written<'t>) -> Expression {
        self.pointer(pointer).then(Primitive::Offset, Type::Integer)
    }

    fn characters_as(
        &mut self,
        source: Written<'t>,
        count: Written<'t>,
        read: Primitive,
        ty: Type,
        name: Name,
    ) -> Expression {
        self.pointer(source).with(read, [self.count(count)], ty, Some(name.span))
    }

    /// A stuffed reference to an identifier's own cell, or the descriptor of an element.
    fn reference_word(&mut self, written: Written<'t>) -> Expression {
        let name = match &written.kind {
            Syntax::Identifier(name) => *name,
            Syntax::Subscripted(name, subscripts) => {
                let Some(found) = self.element(*name, subscripts) else { return erroneous() };
                return Expression::new(ExpressionKind::Element(found.element, ElementFetch::Reference), Type::Word);
            }
            _ => return self.refuse("expected a variable", written.span, "Only what has a cell has a reference."),
        };
        let meaning = self.meaning(name);
        let symbol = match &meaning {
            Meaning::Variable(symbol, _)
            | Meaning::Formal(symbol, _)
            | Meaning::Switch(symbol)
            | Meaning::Label(symbol) => symbol,
            Meaning::Array(array) => &array.symbol,
            Meaning::Procedure(procedure) => &procedure.symbol,
            other => return self.misused(name, other, "a variable"),
        };
        Expression::variable(symbol, Fetch::Reference, Type::Word, None)
    }
}

/// How many parameters a message says that a function takes.
fn parameters_of(function: Function) -> usize {
    use Function::{Delta, IntegerAt, Nil, RealAt, Same, ScaleLeft, ScaleRight, ScaleRightF, ScaleRightT, SetPc};
    match function {
        Nil => 0,
        ScaleLeft | ScaleRight | ScaleRightT | ScaleRightF | Delta | IntegerAt | RealAt | SetPc | Same => 2,
        _ => 1,
    }
}
