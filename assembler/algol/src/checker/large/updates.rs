//! `X := * + 1`, in which the star is the value of the left part, and assignments to pointers inside expressions.
//!
//! The left part is checked a second time for the star. So that its subscripts are evaluated only once, any that might
//! change something is kept in a hidden variable.

use std::collections::HashMap;

use b6700_microcode::operator::ValueType;
use b6700_tree::{Assignment, Expression, Fetch, Symbol, Type};

use crate::checker::categories::Category;
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{as_expression, integer_in, stored_in};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ArrayRow, ExpressionKind as Syntax, LargeExpression};

/// An expression, by where it lies in the syntax tree.
type Identity = *const ();

fn identity(written: Written) -> Identity {
    std::ptr::from_ref(written).cast()
}

#[derive(Default)]
pub struct Updates<'t> {
    /// The left part of each star.
    left_parts: HashMap<Identity, Written<'t>>,
    /// The subscripts that are to be kept, each with its variable once it has been checked.
    subscripts: HashMap<Identity, Option<Symbol>>,
}

/// The operand with which an expression begins.
fn first_operand(mut written: Written<'_>) -> Written<'_> {
    loop {
        written = match (&written.kind, written.large()) {
            (Syntax::Chain(first, _) | Syntax::Concatenation(first, _) | Syntax::PartialWord(first, _), _) => first,
            (Syntax::Large(_), Some(LargeExpression::Catenation(strings))) => &strings[0],
            _ => return written,
        };
    }
}

impl<'t> Checker<'t> {
    /// Prepares for a star at the start of `value`, if there is one.
    pub(in crate::checker) fn note_update(&mut self, left: Written<'t>, value: Written<'t>) {
        let star = first_operand(value);
        if !matches!(&star.kind, Syntax::Large(large) if matches!(**large, LargeExpression::Star)) {
            return;
        }
        self.large.updates.left_parts.insert(identity(star), left);
        self.keep_subscripts(left, |this, subscript| !this.is_quiet(subscript));
    }

    /// Prepares for a left part or a row to be checked twice. The chosen subscripts will be evaluated only once.
    pub(super) fn keep_subscripts(&mut self, left: Written<'t>, is_chosen: fn(&Self, Written<'t>) -> bool) {
        let (variable, fields) = match &left.kind {
            Syntax::PartialWord(whole, fields) => (&**whole, &fields[..]),
            _ => (left, &[][..]),
        };
        if !fields.iter().all(|syntax::Bits { top, width }| self.is_quiet(top) && self.is_quiet(width)) {
            return self.error("field cannot be updated", left.span, "Work out its bits in a statement of their own.");
        }
        if let Syntax::Subscripted(_, subscripts) | Syntax::Row(ArrayRow { subscripts, .. }) = &variable.kind {
            let kept: Vec<_> =
                subscripts.iter().filter(|one| is_chosen(self, one)).map(|one| (identity(one), None)).collect();
            self.large.updates.subscripts.extend(kept);
        }
    }

    /// A subscript that is to be kept. The first time this stores it in a hidden variable, and the second it reads that.
    pub(in crate::checker) fn kept_subscript(&mut self, written: Written<'t>) -> Option<Expression> {
        if let Some(variable) = self.large.updates.subscripts.remove(&identity(written))? {
            return Some(integer_in(&variable));
        }
        let value = self.value_as(written, Type::Integer, format_args!("A subscript"));
        let variable = self.hidden_variable("subscript", ValueType::Integer, written.span);
        self.large.updates.subscripts.insert(identity(written), Some(variable.clone()));
        Some(stored_in(&variable, value))
    }

    /// The left part that a star stands for, if this is such a star.
    pub(super) fn updated(&self, star: Written) -> Option<Written<'t>> {
        self.large.updates.left_parts.get(&identity(star)).copied()
    }

    pub(super) fn old_value(&mut self, star: Written<'t>) -> Expression {
        match self.updated(star) {
            Some(left) => self.value_of_left_part(left),
            None => self.refuse("misplaced `*`", star.span, "As an operand it stands first after `:=`: `N := * + 1`."),
        }
    }

    /// A function's name is its result here, and no call.
    pub(super) fn value_of_left_part(&mut self, left: Written<'t>) -> Expression {
        match (&left.kind, self.find_named(left)) {
            (Syntax::PartialWord(whole, fields), _) => {
                let whole = self.value_of_left_part(whole);
                fields.iter().fold(whole, |whole, field| self.isolate(whole, field))
            }
            (_, Some(Meaning::Procedure(function))) => match self.result_of(&function).zip(function.signature.result) {
                Some((result, kind)) => Expression::variable(&result, Fetch::Value, kind.into(), None),
                None => self.any_value(left),
            },
            _ => self.any_value(left),
        }
    }

    pub(in crate::checker) fn old_pointer(&mut self, star: Written<'t>) -> Expression {
        self.updated(star).map_or_else(erroneous, |left| self.pointer(left))
    }

    pub(in crate::checker) fn pointer_assignment(&mut self, left: Written<'t>, value: Written<'t>) -> Expression {
        self.note_update(left, value);
        let assignment =
            Assignment { targets: self.pointer_target(left).into_iter().collect(), value: self.pointer(value) };
        as_expression(assignment, Type::Pointer)
    }

    /// Whether an expression is a pointer for a reason that only this dialect has.
    pub(in crate::checker) fn is_large_pointer(&self, written: Written) -> bool {
        let is_pointer = |left| self.category(left) == Category::Pointer;
        self.text.is_large
            && match &written.kind {
                Syntax::Assignment(left, _) => is_pointer(left),
                Syntax::Large(_) => self.updated(written).is_some_and(is_pointer),
                _ => self.character_array(written).is_some_and(|array| array.element != ValueType::Text),
            }
    }
}
