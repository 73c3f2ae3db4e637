//! The statements that Simula adds.

use b6700_source::Span;
use b6700_tree::{Condition, Expression, Fetch, Primitive, Relation, Statement, StatementKind, Symbol, Type};

use super::assignments::Sign;
use super::calls::invocation;
use super::designators::Whose;
use super::types::none;
use crate::checker::declarations::Inner;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Owner, cell_for};
use crate::checker::nodes::{compared, for_effect, logical, statement_of, word_assignment_to};
use crate::checker::{Checker, Written};
use crate::syntax::{self, Activation, Case, Choice, Inspection, Name, SimulaExpression, SimulaStatement, Timing};

impl<'t> Checker<'t> {
    pub fn simula_statement(&mut self, written: &'t SimulaStatement<'t>, span: Span) -> StatementKind {
        match written {
            SimulaStatement::Denotes(left_parts, value) => self.simula_assignment(left_parts, Sign::Denotes, value),
            SimulaStatement::Evaluate(call) => self.evaluation(call),
            SimulaStatement::PrefixedBlock(class, actuals) => self.prefixed_block(class, actuals),
            SimulaStatement::Inspect(inspection) => self.inspection(inspection),
            SimulaStatement::Inner => self.inner(span),
            SimulaStatement::Activate(activation) => self.activation(activation, span),
            SimulaStatement::Try(attempt) => self.try_statement(attempt, span),
            SimulaStatement::Throw(object) => self.throw(object),
            SimulaStatement::Switch(choice) => self.choice(choice),
        }
    }

    fn inner(&mut self, span: Span) -> StatementKind {
        if std::mem::replace(&mut self.locals.inner, Inner::Refused) == Inner::Refused {
            let note =
                "`inner` stands at most once in a class, and not in an inner block, a procedure or a try statement.";
            self.error("misplaced `inner`", span, note);
        }
        StatementKind::Inner
    }

    /// A variable that is given a value, and the statement that gives it.
    fn kept(&mut self, name: &str, value: Expression, span: Span) -> (Symbol, Statement) {
        let variable = self.hidden_variable(name, cell_for(value.ty), span);
        let assignment = word_assignment_to(&variable, value);
        (variable, statement_of(StatementKind::Assignment(assignment), span))
    }

    /// A part of a statement. No go to can lead into it.
    fn clause_body(&mut self, written: &'t syntax::Statement<'t>) -> Statement {
        self.with_local_labels(written, &mut Self::statement)
    }

    fn inspection(&mut self, Inspection { object, clauses, otherwise }: &'t Inspection<'t>) -> StatementKind {
        let (value, known) = self.object(object, format_args!("What is inspected"));
        let (ty, span) = (value.ty, object.span);
        let (variable, keep) = self.kept("inspected", Expression { ty: Type::None, ..value }, span);
        let clause = |(name, body): &'t (Option<Name<'t>>, syntax::Statement<'t>)| {
            let (class, inspected) = (
                name.map_or(known, |name| self.class_named(name)),
                Expression::variable(&variable, Fetch::Value, ty, None),
            );
            let test = match name.and(class) {
                Some(class) => inspected.then(Primitive::In(class), Type::Boolean),
                None => inspected.with(Primitive::Different, [none(Type::None)], Type::Boolean, None),
            };
            // If the class is not known, that has been complained about, and every attribute would be as well.
            let empty = statement_of(StatementKind::Empty, span);
            let body = class.map_or(empty, |class| {
                self.in_scope(body.span, |this| {
                    this.bind_attributes(Some(class), &Owner::Inspected(variable.clone(), class));
                    let (variable, body) = (variable.clone(), Box::new(this.clause_body(body)));
                    let span = body.span;
                    statement_of(StatementKind::Connection { variable, class, body }, span)
                })
            });
            (Condition { test, span: name.map_or(span, |name| name.span) }, body)
        };
        let arms = clauses.iter().map(clause).collect();
        let kind = StatementKind::If {
            arms,
            otherwise: otherwise.as_ref().map(|otherwise| Box::new(self.statement(otherwise))),
        };
        StatementKind::Compound(vec![keep, statement_of(kind, span)])
    }

    /// It is a call of `_activate`, which the class Simulation declares.
    fn activation(
        &mut self,
        Activation { reactivates, process, timing, prior }: &'t Activation<'t>,
        span: Span,
    ) -> StatementKind {
        let name = Name { text: "_activate", span };
        let Some(Meaning::Quantity(procedure, owner)) = self.find(name.text) else {
            self.error(
                "activation outside a simulation",
                span,
                "Processes are activated inside `Simulation begin ... end`.",
            );
            return StatementKind::Empty;
        };
        let process_type = procedure
            .signature()
            .and_then(|signature| signature.formals.first())
            .map_or(Type::Unspecified, |formal| formal.ty);
        let process = self.value_as(process, process_type, format_args!("What is activated"));
        let (mut time, mut neighbour) = (Expression::integer(0), none(Type::None));
        match timing {
            Some((Timing::At | Timing::Delay, value)) => {
                time = self.value_as(value, Type::Real, format_args!("A time"))
            }
            Some((_, other)) => {
                neighbour = self.value_as(other, process_type, format_args!("What a process is put beside"))
            }
            None => {}
        }
        let timing = Expression::integer(timing.as_ref().map_or(0, |(timing, _)| *timing as i64));
        let actuals = vec![process, logical(*reactivates), timing, time, neighbour, logical(*prior)];
        for_effect(invocation(name, &procedure, Whose::of(&owner), actuals))
    }

    fn choice(&mut self, Choice { range, key, arms }: &'t Choice<'t>) -> StatementKind {
        let value = self.any_value(key);
        let ty = if value.ty == Type::Character { Type::Character } else { Type::Integer };
        let value = self.require(value, ty, key.span, format_args!("What a switch statement chooses by"));
        let (variable, keep) = self.kept("key", self.convert(value, ty), key.span);
        let (mut tested, mut otherwise) = (Vec::new(), None);
        for (cases, body) in arms {
            let tests: Vec<_> =
                cases.iter().filter(|case| !is_rest(case)).map(|case| self.case_test(&variable, ty, case)).collect();
            match tests.into_iter().reduce(|one, other| one.with(Primitive::Or, [other], Type::Boolean, None)) {
                Some(test) if !cases.iter().any(is_rest) => {
                    tested.push((Condition { test, span: cases[0].0.span }, self.clause_body(body)))
                }
                _ => {
                    if otherwise.replace(Box::new(self.clause_body(body))).is_some() {
                        self.error("`when none` stands twice", cases[0].0.span, "A switch statement has only one.");
                    }
                }
            }
        }
        let chosen = statement_of(StatementKind::If { arms: tested, otherwise }, key.span);
        let is_in_range = Condition { test: self.case_test(&variable, ty, range), span: key.span };
        let checked = StatementKind::If { arms: vec![(is_in_range, chosen)], otherwise: self.range_fault(key.span) };
        StatementKind::Compound(vec![keep, statement_of(checked, key.span)])
    }

    fn range_fault(&mut self, span: Span) -> Option<Box<Statement>> {
        let name = Name { text: "_keyoutofrange", span };
        let procedure = self.library_quantity(name.text)?;
        Some(Box::new(statement_of(for_effect(invocation(name, &procedure, Whose::Block, Vec::new())), span)))
    }

    fn case_test(&mut self, key: &Symbol, ty: Type, (first, last): &'t Case<'t>) -> Expression {
        let mut key_is = |relation, bound: Written<'t>| {
            let bound = self.value_as(bound, ty, format_args!("A case"));
            compared(Expression::variable(key, Fetch::Value, ty, None), relation, bound)
        };
        let Some(last) = last else { return key_is(Relation::Equal, first) };
        key_is(Relation::NotLess, first).with(Primitive::And, [key_is(Relation::NotGreater, last)], Type::Boolean, None)
    }
}

/// Whether a case is `none`, which stands for all that no other case has.
fn is_rest((first, _): &Case) -> bool {
    matches!(&first.kind, syntax::ExpressionKind::Simula(own) if matches!(**own, SimulaExpression::None))
}
