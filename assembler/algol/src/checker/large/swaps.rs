//! Exchanging values: the statement `A :=: B`, and the intrinsic `READLOCK`.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{Assignment, Expression, Fetch, StatementKind, Type};

use crate::checker::actuals::Site;
use crate::checker::assignments::Afterwards;
use crate::checker::categories::Category;
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{assignment_to, statement_of};
use crate::checker::{Checker, Written};
use crate::syntax::{ExpressionKind as Syntax, Name};

impl<'t> Checker<'t> {
    /// Both variables are found and read before either is changed, so `I :=: A[I]` does what it seems to.
    pub(super) fn swap(&mut self, first: Written<'t>, second: Written<'t>, span: Span) -> StatementKind {
        let [(saving_first, old_first), (saving_second, old_second)] = [first, second].map(|side| self.saved(side));
        let mut stores = [self.swapped_into(first, old_second, span), self.swapped_into(second, old_first, span)];
        // The bits of a field may be given by the other variable.
        if matches!(second.kind, Syntax::PartialWord(..)) {
            stores.reverse();
        }
        let assignments = [saving_first, saving_second].into_iter().chain(stores);
        StatementKind::Compound(assignments.map(|one| statement_of(StatementKind::Assignment(one), span)).collect())
    }

    /// What copies one side of a swap to a hidden variable, and the value of that variable.
    fn saved(&mut self, side: Written<'t>) -> (Assignment, Expression) {
        self.keep_subscripts(side, |_, subscript| subscript.constant.is_none());
        let value =
            if self.category(side) == Category::Pointer { self.pointer(side) } else { self.value_of_left_part(side) };
        let (kind, ty) = match value.ty {
            Type::Pointer => (ValueType::Pointer, Type::Pointer),
            Type::Double => (ValueType::Double, Type::Double),
            Type::Boolean => (ValueType::Boolean, Type::Boolean),
            other => (ValueType::Real, other),
        };
        let variable = self.hidden_variable("swapped", kind, side.span);
        let fetch = if ty == Type::Pointer { Fetch::Contents } else { Fetch::Value };
        (assignment_to(&variable, value), Expression::variable(&variable, fetch, ty, None))
    }

    fn swapped_into(&mut self, side: Written<'t>, value: Expression, span: Span) -> Assignment {
        if value.ty == Type::Pointer {
            return Assignment { targets: self.pointer_target(side).into_iter().collect(), value };
        }
        let left_part = self.left_part(side);
        self.check(value.ty, left_part.ty, span, format_args!("The value for `{}`", self.text.slice(side.span)));
        self.assigned(&[left_part], value, Afterwards::Dropped)
    }

    /// Stores a value in a variable and gives the old one, with no other task coming between.
    pub(super) fn read_lock(&mut self, name: Name, value: Written<'t>, variable: Written<'t>) -> Expression {
        self.refuse_value_array(variable);
        let kind = match (&variable.kind, self.find_named(variable)) {
            (Syntax::Subscripted(..), _) => self.array_of(variable).map(|array| array.element),
            (_, Some(Meaning::Variable(_, kind) | Meaning::Formal(_, Specification::Simple(kind)))) => Some(kind),
            _ => None,
        };
        let Some(kind @ (ValueType::Real | ValueType::Integer | ValueType::Boolean)) = kind else {
            let note = "READLOCK changes a real, integer or Boolean variable, as in `READLOCK(1, LOCK)`.";
            return self.refuse("expected a variable", variable.span, note);
        };
        let value = self.value_as(value, kind.into(), format_args!("What READLOCK stores"));
        let site = Site { procedure: name.text, formal: "variable" };
        let (variable, _) = self.passed(variable, Specification::Simple(kind), site);
        self.library_call("exchangeWord", [value, variable], name.span).retyped(kind.into())
    }
}
