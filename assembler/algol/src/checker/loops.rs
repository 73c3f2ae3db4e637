//! For statements.

use b6700_microcode::number::to_f64;
use b6700_microcode::operator::ValueType;
use b6700_tree::{Assignment, Expression, For, ForElement, Step, Target, Type};

use super::assignments::{Afterwards, LeftPart};
use super::meanings::Meaning;
use super::simula::Sign;
use super::types::Rules;
use super::{Checker, Written, erroneous};
use crate::limits;
use crate::syntax::{self, ExpressionKind as Syntax, ForElement as Element, Prefix};

/// The controlled variable of the statement being checked.
struct Controlled<'t> {
    written: Written<'t>,
    left_part: LeftPart,
    sign: Sign,
    /// The type of its value.
    ty: Type,
}

impl<'t> Checker<'t> {
    pub(super) fn for_statement(
        &mut self,
        syntax::For { variable: written, denotes, elements, body }: &'t syntax::For<'t>,
    ) -> For {
        if let (Syntax::Identifier(name), Some(procedure @ Meaning::Procedure(_))) =
            (&written.kind, self.find_named(written))
        {
            self.misused(*name, &procedure, "a variable");
        }
        self.within_limit(elements.len(), limits::TABLE_ENTRIES, "for list elements", written.span);
        let is_read = elements.iter().any(|one| matches!(one, Element::StepUntil { .. } | Element::StepWhile { .. }));
        let left_part = if self.text.is_simula { self.simula_left_part(written) } else { self.left_part(written) };
        if is_read || !self.text.is_simula {
            self.check(left_part.ty, Type::Real, written.span, format_args!("A controlled variable"));
        }
        let variable = if is_read { self.any_value(written) } else { erroneous() };
        let variable = self.checked_when_run(variable, Type::Real, written.span);
        let controlled = Controlled {
            written,
            left_part,
            sign: if *denotes { Sign::Denotes } else { Sign::Becomes },
            ty: variable.ty,
        };
        let elements = elements.iter().map(|element| self.for_element(&controlled, element)).collect();
        // A deck declares the labels of a for statement in the block around it, so a go to can lead inside.
        let body =
            if self.text.is_deck { self.statement(body) } else { self.with_local_labels(body, &mut Self::statement) };
        For { variable, elements, body, span: written.span }
    }

    fn for_element(&mut self, variable: &Controlled<'t>, element: &'t Element<'t>) -> ForElement {
        match element {
            Element::Once(value) => ForElement::Once(self.control(variable, value)),
            Element::While { value, condition } => {
                ForElement::While(self.control(variable, value), self.condition(condition).test)
            }
            Element::StepWhile { first, step, condition } => ForElement::StepWhile {
                first: self.control(variable, first),
                step: self.step_value(variable, step),
                next: self.next_value(variable, Type::Real),
                condition: self.condition(condition).test,
            },
            Element::StepUntil { first, step, limit } => {
                let first = self.control(variable, first);
                let (step, added) = self.step(variable, step, limit);
                let limit = self.value_as(limit, precision_of(variable), format_args!("A limit"));
                // The variable's own value always fits a word.
                let held = if variable.ty == Type::Unspecified { Type::Integer } else { variable.ty };
                let limit = self.compared_with(limit, held);
                ForElement::StepUntil { first, step, next: self.next_value(variable, added), limit }
            }
        }
    }

    fn control(&mut self, variable: &Controlled<'t>, value: Written<'t>) -> Assignment {
        if self.text.is_simula {
            return self.simula_control(variable.written, variable.sign, value);
        }
        let wanted = if matches!(variable.left_part.ty, Type::Integer | Type::Double) {
            variable.left_part.ty
        } else {
            Type::Real
        };
        let value = self.value_as(value, wanted, format_args!("A for list element"));
        self.assigned(std::slice::from_ref(&variable.left_part), value, Afterwards::Dropped)
    }

    /// Where the sum of the variable and a step of type `added` goes. It may have outgrown an integer.
    fn next_value(&self, variable: &Controlled, added: Type) -> Target {
        let is_trusted = self.system && variable.ty.is_integer() && added.is_integer();
        self.target(
            &variable.left_part,
            if is_trusted { Type::Integer } else { variable.ty.either(Type::Real) },
            Afterwards::Dropped,
        )
        .0
    }

    /// A step, and its type.
    fn step(&mut self, variable: &Controlled<'t>, step: Written<'t>, limit: Written) -> (Step, Type) {
        let is_positive =
            |number: Written| matches!(number.bare().kind, Syntax::Number(literal) if to_f64(literal.word) > 0.0);
        let is_own_step = matches!((&step.bare().kind, &variable.written.kind),
            (Syntax::Identifier(step), Syntax::Identifier(controlled)) if step.text == controlled.text);
        let is_steady = matches!(variable.written.kind, Syntax::Identifier(_))
            && !is_own_step
            && self.is_quiet(variable.written)
            && self.is_quiet(limit);
        let value = self.step_value(variable, step);
        let (ty, double) = (value.ty, variable.ty == Type::Double);
        let checked = match (step.constant, &step.bare().kind, self.find_named(step.bare())) {
            _ if double => Step::Computed { value, double },
            (Some(amount), ..) if amount != 0 => Step::Constant(amount),
            _ if is_positive(step) => Step::Signed { value, upward: true },
            (_, Syntax::Prefixed(Prefix::Minus, magnitude), _) if is_positive(magnitude) => {
                Step::Signed { value, upward: false }
            }
            (.., Some(Meaning::Variable(symbol, ValueType::Integer | ValueType::Real))) if is_steady => {
                Step::Steady(symbol)
            }
            _ => Step::Computed { value, double },
        };
        (checked, ty)
    }

    fn step_value(&mut self, variable: &Controlled, step: Written<'t>) -> Expression {
        let value = self.value_as(step, precision_of(variable), format_args!("A step"));
        if matches!(variable.ty, Type::Real | Type::Double) {
            value
        } else {
            self.in_integer_form(self.exact_or_too_large(value))
        }
    }
}

fn precision_of(variable: &Controlled) -> Type {
    if variable.ty == Type::Double { Type::Double } else { Type::Real }
}
