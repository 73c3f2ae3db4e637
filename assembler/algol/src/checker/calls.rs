//! Calls: of procedures, of formal procedures, of operators by name, and as new tasks.

use std::rc::Rc;

use b6700_microcode::operator::{Inline, Operator, ValueType};
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{
    Call, Callee, ElementFetch, Expression, ExpressionKind, Fetch, StatementKind, Symbol, TaskStart, Type,
};

use super::actuals::Site;
use super::meanings::{Meaning, Procedure};
use super::nodes::{for_effect, statement_of};
use super::types::{Rules, as_specified};
use super::{Checker, Written, counted, erroneous};
use crate::limits;
use crate::syntax::{self, ExpressionKind as Syntax, Initiation, Name};

/// Why a procedure is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Value,
    /// As a statement, so any result is dropped.
    Effect,
    /// For the closure that it gives.
    Closure,
}

type Actuals<'t> = &'t [syntax::Expression<'t>];

impl<'t> Checker<'t> {
    pub(super) fn call_statement(&mut self, name: Name<'t>, actuals: Actuals<'t>, span: Span) -> StatementKind {
        let Some(calls) = self.calls_for_each(name, actuals) else {
            return for_effect(self.call(name, actuals, Purpose::Effect));
        };
        StatementKind::Compound(calls.into_iter().map(|call| statement_of(for_effect(call), span)).collect())
    }

    pub(super) fn call(&mut self, name: Name<'t>, actuals: Actuals<'t>, purpose: Purpose) -> Expression {
        if !self.within_limit(actuals.len(), limits::PARAMETERS, "parameters", name.span) {
            return erroneous();
        }
        let meaning = self.meaning(name);
        let call = match (&meaning, meaning.holding(ValueType::Closure)) {
            (_, Some(closure)) => self.call_closure(name, closure, actuals, purpose),
            (Meaning::Procedure(procedure), _) => {
                let procedure = self.variant(name, procedure, actuals.len());
                let actuals = self.actuals_for(name, &procedure, actuals);
                call_of(&procedure, actuals, name.span)
            }
            (Meaning::Formal(_, Specification::Procedure(None)), _) if purpose == Purpose::Value => {
                return self.misused(name, &meaning, "a value");
            }
            (Meaning::Formal(formal, specified @ (Specification::Procedure(_) | Specification::Unspecified)), _) => {
                let result = if let Specification::Procedure(result) = *specified { result } else { None };
                let (callee, actuals) = (Callee::Formal(formal.clone()), self.actuals_by_name(name, actuals));
                let call =
                    Call { callee, actuals, gives_double: result == Some(ValueType::Double), at: Some(name.span) };
                let giving = |ty| Expression::new(ExpressionKind::Call(Box::new(call)), ty);
                match result.filter(|_| purpose == Purpose::Value) {
                    Some(kind) => as_specified(kind, giving),
                    None => giving(Type::Unspecified),
                }
            }
            (Meaning::Operator(symbol, operator, _), _) => self.operator_call(name, symbol, operator, actuals),
            (Meaning::Function(function), _) => self.function(name, *function, actuals),
            _ => {
                self.actuals_by_name(name, actuals);
                self.misused(name, &meaning, "a procedure")
            }
        };
        match (purpose, call.ty) {
            (Purpose::Value, Type::Nothing) => self.misused(name, &meaning, "a value"),
            (Purpose::Value, Type::Closure) => self.if_readable(call, name.span),
            _ => call,
        }
    }

    /// The MCP's `p` may have a variant `p2` for calls with two parameters, and so on.
    fn variant(&self, name: Name, procedure: &Rc<Procedure>, given: usize) -> Rc<Procedure> {
        let variant =
            (procedure.signature.formals.len() != given).then(|| self.companion(name, procedure, &given.to_string()));
        variant.flatten().unwrap_or_else(|| procedure.clone())
    }

    /// The MCP's procedure whose name is that of another of its procedures and a suffix, even if it is private.
    fn companion(&self, name: Name, procedure: &Procedure, suffix: &str) -> Option<Rc<Procedure>> {
        let found = match self.system {
            _ if !procedure.is_system => None,
            true => self.find(&format!("{}{suffix}", name.text)),
            false => {
                self.environment.export(&format!("{}{suffix}", procedure.symbol.name())).and_then(Meaning::of_export)
            }
        };
        if let Meaning::Procedure(companion) = found? { Some(companion) } else { None }
    }

    /// The MCP's `p` takes any number of parameters if it has the companions `pstring`, `pinteger`, `preal` and
    /// `pboolean`. One of them is called for each parameter, by its type, and then `p` is called with none.
    fn calls_for_each(&mut self, name: Name<'t>, actuals: Actuals<'t>) -> Option<Vec<Expression>> {
        let Some(Meaning::Procedure(last)) = self.find(name.text).filter(|_| !actuals.is_empty()) else { return None };
        let companion = |suffix| self.companion(name, &last, suffix).filter(|_| last.signature.formals.is_empty());
        let [string, integer, real, boolean] =
            [companion("string")?, companion("integer")?, companion("real")?, companion("boolean")?];
        let role = format_args!("A parameter of `{}`", name.text);
        let mut call_for = |actual: Written<'t>| {
            if self.is_string(actual) {
                return call_of(&string, vec![self.string(actual)], name.span);
            }
            let value = self.single_value(actual);
            let (procedure, wanted) = match value.ty {
                Type::Boolean => (&boolean, Type::Boolean),
                ty if ty.is_integer() => (&integer, Type::Integer),
                _ => (&real, Type::Real),
            };
            let value = self.require(value, wanted, actual.span, role);
            call_of(procedure, vec![self.convert(value, wanted)], name.span)
        };
        Some(actuals.iter().map(&mut call_for).chain([call_of(&last, Vec::new(), name.span)]).collect())
    }

    pub(super) fn check_count(&mut self, name: Name, wanted: usize, given: usize) -> bool {
        if wanted != given {
            let (whereabouts, wanted) = (self.whereabouts(name), counted(wanted, "parameter"));
            let note = format!("`{}`{whereabouts} takes {wanted}, but is given {given}.", name.text);
            self.error("wrong number of parameters", name.span, note);
        }
        wanted == given
    }

    fn actuals_for(&mut self, name: Name<'t>, procedure: &Procedure, actuals: Actuals<'t>) -> Vec<Expression> {
        if !self.check_count(name, procedure.signature.formals.len(), actuals.len()) {
            return self.actuals_by_name(name, actuals);
        }
        actuals
            .iter()
            .zip(&procedure.signature.formals)
            .map(|(actual, formal)| self.actual(actual, formal, name.text))
            .collect()
    }

    /// Nothing is known of a formal procedure's parameters. Its adapter evaluates those called by value.
    pub(super) fn actuals_by_name(&mut self, name: Name<'t>, actuals: Actuals<'t>) -> Vec<Expression> {
        let site = Site { procedure: name.text, formal: "" };
        actuals.iter().map(|actual| self.by_name(actual, Specification::Unspecified, site)).collect()
    }

    /// An operator's parameters are its stack operands, deepest first, and then its inline ones.
    fn operator_call(&mut self, name: Name, symbol: &Symbol, operator: &Operator, actuals: Actuals<'t>) -> Expression {
        let ty = match operator.leaves.first().map(|result| result.kind) {
            // To the MCP the result of LAND or INSR is bits, which must not be rounded.
            Some(ValueType::Real) if self.system => Type::Word,
            result => result.map_or(Type::Nothing, Type::from),
        };
        if operator.leaves.len() > 1 || operator.inline.iter().any(|operand| operand.kind != Inline::Number) {
            let note = "An operator called from ALGOL leaves at most one word, and its inline operands are numbers.";
            return Expression { ty, ..self.refuse("operator cannot be called by name", name.span, note) };
        }
        if !self.check_count(name, operator.takes.len() + operator.inline.len(), actuals.len()) {
            return Expression { ty, ..erroneous() };
        }
        let (stacked, inline) = actuals.split_at(operator.takes.len());
        let stacked = stacked.iter().zip(&operator.takes).map(|(actual, operand)| {
            let wanted = if operand.kind == ValueType::Word { Type::Unspecified } else { operand.kind.into() };
            let value =
                self.value_as(actual, wanted, format_args!("The operand `{}` of `{}`", operand.name, name.text));
            self.in_integer_form(value)
        });
        let stacked = stacked.collect();
        let inline = inline.iter().map(|actual| self.inline_operand(actual)).collect();
        Expression::call(Callee::Operator(symbol.clone(), inline), stacked, ty, Some(name.span))
    }

    fn inline_operand(&mut self, actual: Written) -> u16 {
        actual.constant.and_then(|value| value.try_into().ok()).unwrap_or_else(|| {
            let note = "This operand stands in the code, so it is an integer constant from 0 to 65535.";
            self.error("expected a constant", actual.span, note);
            0
        })
    }

    pub(super) fn task_start(&mut self, initiation: &'t Initiation<'t>) -> StatementKind {
        let Initiation { coroutine, procedure: name, ref actuals, ref task } = *initiation;
        if !self.within_limit(actuals.len(), limits::PARAMETERS, "parameters", name.span) {
            return StatementKind::Empty;
        }
        let (callee, actuals) = match self.meaning(name) {
            Meaning::Procedure(procedure) if procedure.signature.result.is_none() => {
                (Callee::Procedure(procedure.symbol.clone()), self.actuals_for(name, &procedure, actuals))
            }
            Meaning::Formal(formal, Specification::Procedure(None) | Specification::Unspecified) => {
                (Callee::Formal(formal), self.actuals_by_name(name, actuals))
            }
            other => return for_effect(self.misused(name, &other, "a procedure with no value")),
        };
        let call = Call { callee, actuals, gives_double: false, at: Some(name.span) };
        StatementKind::StartTask(Box::new(TaskStart {
            call,
            coroutine,
            task: task.as_ref().map(|task| self.task_variable(task)),
        }))
    }

    fn task_variable(&mut self, task: Written<'t>) -> Expression {
        let reference = |symbol, fetch| Expression::variable(symbol, fetch, Type::Reference, None);
        match &task.kind {
            Syntax::Identifier(name) => match &self.meaning(*name) {
                Meaning::Variable(variable, ValueType::Task) => reference(variable, Fetch::Reference),
                Meaning::Formal(formal, Specification::Simple(ValueType::Task) | Specification::Unspecified) => {
                    reference(formal, Fetch::LastReference)
                }
                other => self.misused(*name, other, "a task"),
            },
            Syntax::Subscripted(name, subscripts) => {
                let Some(found) = self.element(*name, subscripts) else { return erroneous() };
                self.check(found.ty, Type::Task, task.span, format_args!("What stands in the brackets"));
                Expression::new(ExpressionKind::Element(found.element, ElementFetch::Reference), Type::Reference)
            }
            _ => self.refuse("expected a task", task.span, "The brackets hold a variable declared as in `task t`."),
        }
    }
}

/// The call of a declared procedure, with actual parameters that suit it.
pub fn call_of(procedure: &Procedure, actuals: Vec<Expression>, span: Span) -> Expression {
    let symbol = procedure.symbol.clone();
    let callee = if procedure.is_operator { Callee::Operator(symbol, Vec::new()) } else { Callee::Procedure(symbol) };
    Expression::call(callee, actuals, procedure.signature.result.map_or(Type::Nothing, Type::from), Some(span))
}
