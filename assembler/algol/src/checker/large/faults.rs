//! `ON` statements.
//!
//! A block that has any is guarded by one handler, which the MCP's unwinding finds as it does a try statement's. Each
//! fault has a hidden variable, with the number of the `ON` statement that last named it. The handler goes to that
//! statement's action, which stands where it was written and is otherwise passed over.

use std::collections::BTreeMap;

use b6700_microcode::operator::ValueType;
use b6700_source::Span;
use b6700_tree::{
    Assignment, Condition, Expression, ExpressionKind, Fetch, Guard, OutOfRange, Statement, StatementKind, Store,
    Symbol, Type,
};

use super::cases::holds;
use crate::checker::Checker;
use crate::checker::assignments::Afterwards;
use crate::checker::handlers::Handlers;
use crate::checker::nodes::{
    assignment_to, for_effect, integer_in, logical, plain_target, proper_system_call, statement_of, system_call,
};
use crate::syntax::{Fault, On};

fn go_to(label: &Symbol, span: Span) -> Statement {
    let label = Expression::variable(label, Fetch::Reference, Type::Reference, None);
    statement_of(StatementKind::Goto { label, out_of_range: OutOfRange::Faults }, span)
}

fn thrown(exception: &Symbol) -> Expression {
    Expression::variable(exception, Fetch::Word, Type::Word, None)
}

/// The number of the fault, or 0 for a go to that is passing.
fn fault_number(exception: &Symbol) -> Expression {
    system_call("faultnumber", [thrown(exception)], Type::Integer, None)
}

impl<'t> Checker<'t> {
    fn hidden_label(&mut self, name: &str, span: Span) -> Symbol {
        let label = self.symbol(&format!("{name}{}", self.symbols), span);
        self.locals.labels.push(label.clone());
        label
    }

    pub(super) fn on_statement(&mut self, on: &'t On<'t>, span: Span) -> StatementKind {
        let mut handlers = self.locals.handlers.take().unwrap_or_else(|| Handlers {
            exception: self.hidden_variable("fault", ValueType::Word, span),
            pass_on: self.hidden_label("pass_on", span),
            choices: BTreeMap::new(),
            actions: Vec::new(),
        });
        let mut choice_for = |&fault: &Fault| {
            let choice =
                handlers.choices.entry(fault).or_insert_with(|| self.hidden_variable("on", ValueType::Integer, span));
            plain_target(choice, Store::Operand, span)
        };
        let targets = on.faults.iter().map(&mut choice_for).collect();
        let label = on.action.as_ref().map(|_| self.hidden_label("on", span));
        handlers.actions.extend(label.clone());
        let value = Expression::integer(if label.is_some() { handlers.actions.len() as i64 } else { 0 });
        let (exception, pass_on) = (handlers.exception.clone(), handlers.pass_on.clone());
        self.locals.handlers = Some(handlers);

        let arming = StatementKind::Assignment(Assignment { targets, value });
        let Some((label, action)) = label.zip(on.action.as_ref()) else { return arming };
        let mut statements = self.fault_information(on, &exception);
        statements.push(self.statement(action));
        statements.extend((!on.resumes).then(|| go_to(&pass_on, span)));
        let action = Statement { kind: StatementKind::Compound(statements), labels: vec![label], span };
        let never =
            StatementKind::If { arms: vec![(Condition { test: logical(false), span }, action)], otherwise: None };
        StatementKind::Compound([arming, never].map(|kind| statement_of(kind, span)).into())
    }

    /// What fills the places in an `ON` statement's brackets.
    fn fault_information(&mut self, on: &'t On<'t>, exception: &Symbol) -> Vec<Statement> {
        let history = on.history.as_ref().map(|place| {
            statement_of(
                for_effect(proper_system_call("tellfault", [thrown(exception), self.pointer(place)])),
                place.span,
            )
        });
        let number = on.number.as_ref().map(|variable| {
            let left_part = self.left_part(variable);
            self.check(left_part.ty, Type::Real, variable.span, format_args!("What gets a fault's number"));
            let assignment = self.assigned(&[left_part], fault_number(exception), Afterwards::Dropped);
            statement_of(StatementKind::Assignment(assignment), variable.span)
        });
        history.into_iter().chain(number).collect()
    }

    /// A block's statements, with a handler round them if any is an `ON` statement.
    pub(in crate::checker) fn guarded(&mut self, statements: Vec<Statement>, span: Span) -> Vec<Statement> {
        let Some(Handlers { exception, pass_on, choices, actions }) = self.locals.handlers.take() else {
            return statements;
        };
        let number = self.hidden_variable("fault number", ValueType::Integer, span);
        let choices = choices.iter().map(|(&fault, choice)| (holds(&number, fault as i64), integer_in(choice)));
        let choice = ExpressionKind::Conditional(choices.collect(), Box::new(Expression::integer(0)));
        let arms = [&pass_on].into_iter().chain(&actions).map(|label| go_to(label, span)).collect();
        let handler = vec![
            statement_of(StatementKind::Assignment(assignment_to(&number, fault_number(&exception))), span),
            statement_of(StatementKind::Case { index: Expression::new(choice, Type::Integer), arms }, span),
            Statement { kind: StatementKind::Empty, labels: vec![pass_on], span },
        ];
        let handler = statement_of(StatementKind::Compound(handler), span);
        vec![statement_of(StatementKind::Guard(Box::new(Guard { statements, exception, handler })), span)]
    }
}
