//! Operators between operands.

use b6700_source::Span;
use b6700_tree::{Expression, Primitive, Type};

use super::categories::Category;
use super::nodes::system_call;
use super::types::Rules;
use super::{Checker, Written, erroneous};
use crate::limits;
use crate::syntax::{Infix, Link};

impl<'t> Checker<'t> {
    /// Operators of one precedence, applied from left to right.
    pub(super) fn chain(&mut self, first: Written<'t>, links: &'t [Link<'t>]) -> Expression {
        if let [link @ Link { operator: Infix::Relation(relation), .. }] = links
            && [first, &link.operand].into_iter().any(|side| self.category(side) == Category::Pointer)
        {
            return self.pointer_relation(first, *relation, link);
        }
        if let [Link { operator: Infix::Relation(relation), operand, .. }] = links
            && (self.is_string_expression(first) || self.is_string_expression(operand))
        {
            return self.string_relation(first, *relation, operand);
        }
        let ((operands, has_double), below) = self.measuring_nesting(|this| this.operands(first, links));
        let operator = links.first().map(|link| link.operator);
        let is_double_power = has_double && operator == Some(Infix::Power);
        // Each of these is a call or a choice inside the next. Any other chain stays a list.
        let nests = is_double_power || matches!(operator, Some(Infix::AndThen | Infix::OrElse));
        if !self.may_nest(below + if nests { links.len() } else { 0 }, first.span) {
            return erroneous();
        }
        let mut operands = operands.into_iter();
        let (mut left, mut span) = (operands.next().unwrap_or_else(erroneous), first.span);
        for (index, (link, right)) in links.iter().zip(operands).enumerate() {
            left = if self.is_simula_operation(left.ty, link) {
                self.simula_operation(left, span, link, right)
            } else {
                let [left, right] = self.required_by(link, index, [left, right], span);
                if is_double_power { self.double_power(left, link, right) } else { self.apply(left, link, right) }
            };
            span = span.to(link.operand.span);
        }
        left
    }

    /// What `check` gives, and the most operators that each lie inside the next in all that it checks.
    pub(super) fn measuring_nesting<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, usize) {
        let beside = std::mem::take(&mut self.nested_operators);
        let checked = check(self);
        (checked, std::mem::replace(&mut self.nested_operators, beside))
    }

    /// Says whether so many operators may each lie inside the next, and complains if not. The parser's limit does not
    /// cover these, since in the text they stand in a row.
    pub(super) fn may_nest(&mut self, operators: usize, span: Span) -> bool {
        let may = self.within_limit(operators, limits::NESTING, "operators in a row", span);
        if may {
            self.nested_operators = self.nested_operators.max(operators);
        }
        may
    }

    /// The two operands of a chain's link number `index`, which must have the type that its operator takes.
    fn required_by(
        &mut self,
        link: &Link,
        index: usize,
        [mut left, right]: [Expression; 2],
        left_span: Span,
    ) -> [Expression; 2] {
        if self.text.is_simula && link.operator == Infix::Div {
            self.check_dividend(left.ty, left_span);
            self.check_dividend(right.ty, link.operand.span);
        }
        let role = format_args!("An operand of `{}`", self.text.slice(link.span));
        let is_logical = matches!(link.operator, Infix::And | Infix::Or | Infix::Implies | Infix::Equivalent);
        let wanted = if is_logical { Type::Boolean } else { Type::Real };
        if index > 0 && matches!(link.operator, Infix::Relation(_)) {
            self.error("relations in a row", link.span, "A relation compares two numbers. Write `a < b and b < c`.");
        } else {
            left = self.require(left, wanted, left_span, role);
        }
        let role = if link.operator == Infix::Power { format_args!("An exponent") } else { role };
        [left, self.require(right, wanted, link.operand.span, role)]
    }

    /// A chain's operands, and whether it is worked out in double precision. If so, real numbers keep all their digits.
    fn operands(&mut self, first: Written<'t>, links: &'t [Link<'t>]) -> (Vec<Expression>, bool) {
        let written = || std::iter::once(first).chain(links.iter().map(|link| &link.operand));
        let others: Vec<_> = written().map(|one| (!one.is_real_literal()).then(|| self.any_value(one))).collect();
        let has_double = links.iter().any(|link| link.operator == Infix::Mux)
            || others.iter().flatten().any(|operand| operand.ty == Type::Double);
        let literal = if has_double { Self::precise_value } else { Self::any_value };
        (written().zip(others).map(|(one, other)| other.unwrap_or_else(|| literal(self, one))).collect(), has_double)
    }

    fn apply(&self, left: Expression, link: &Link, right: Expression) -> Expression {
        let sum = self.sum_type(left.ty, right.ty);
        let (primitive, ty) = match link.operator {
            Infix::Power => return self.power(left, link, right),
            Infix::Div => return self.division(Primitive::Quotient, left, right, link.span),
            Infix::Mod => return self.division(Primitive::Remainder, left, right, link.span),
            Infix::Relation(relation) => {
                let (left_type, right_type) = (left.ty, right.ty);
                let (left, right) = (self.compared_with(left, right_type), self.compared_with(right, left_type));
                return left.with(Primitive::Compare(relation), [right], Type::Boolean, Some(link.span));
            }
            Infix::Plus => (Primitive::Add, sum),
            Infix::Minus => (Primitive::Subtract, sum),
            Infix::Times => (Primitive::Multiply, sum),
            Infix::Mux => (Primitive::DoubleProduct, Type::Double),
            Infix::Divide => (Primitive::Divide, if sum == Type::Double { sum } else { Type::Real }),
            Infix::AndThen | Infix::OrElse | Infix::Concatenate | Infix::Identical | Infix::NotIdentical => {
                unreachable!("Simula has its own rule")
            }
            Infix::And => (Primitive::And, Type::Boolean),
            Infix::Or => (Primitive::Or, Type::Boolean),
            Infix::Implies => (Primitive::Implies, Type::Boolean),
            Infix::Equivalent => (Primitive::Equivalent, Type::Boolean),
        };
        left.with(primitive, [right], ty, Some(link.span))
    }

    /// The Modified Report's 3.3.4.3. The MCP has a procedure for each case.
    fn power(&self, base: Expression, link: &Link, exponent: Expression) -> Expression {
        if link.operand.constant == Some(2) {
            let ty = self.sum_type(base.ty, base.ty);
            return base.with(Primitive::Square, [], ty, Some(link.span));
        }
        let is_negative = link.operand.constant.is_some_and(|exponent| exponent < 0);
        let (procedure, ty) = match (base.ty, exponent.ty) {
            _ if self.text.is_deck => ("deckpower", Type::Number),
            (_, Type::Real) => ("expr", Type::Real),
            (_, whole) if whole.is_integer() && (base.ty == Type::Real || is_negative) => ("expn", Type::Real),
            (_, whole) if whole.is_integer() && base.ty.is_integer() => ("expi", Type::Integer),
            (Type::Real, _) => ("expany", Type::Real),
            _ => ("expany", Type::Number),
        };
        let base = if ty == Type::Real { base } else { self.in_integer_form(self.exact_or_too_large(base)) };
        let exponent = self.in_integer_form(self.exact_or_too_large(exponent));
        base.with(Primitive::System(procedure), [exponent], ty, Some(link.span))
    }

    fn double_power(&self, base: Expression, link: &Link, exponent: Expression) -> Expression {
        let operands = [base, exponent].map(|operand| self.convert(operand, Type::Double));
        system_call("dpower", operands, Type::Double, Some(link.span))
    }
}
