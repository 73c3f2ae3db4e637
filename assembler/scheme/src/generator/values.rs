//! Expressions whose value is wanted on the stack, or only to choose a branch.
//!
//! A *test* leaves a Boolean of ALGOL's, which is what operators give and branches take. It is made into `#t` or `#f`
//! only if something wants it as a value.

use b6700_microcode::datum::Special;
use b6700_source::Span;
use b6700_tree::{self as tree, Callee, Closure, ExpressionKind, StatementKind, Type, deeper};

use super::nodes::{bind, contents, statement, word};
use super::{Generator, Goal, Outcome};
use crate::core::{Call, Expression, Form, Lambda, Primitive};
use crate::datum::DatumKind;

type Choices<'p> = Vec<(tree::Expression, Span, Outcome<'p>)>;

impl<'p> Generator<'p> {
    pub(super) fn value(&mut self, expression: &'p Expression) -> tree::Expression {
        let span = expression.span;
        deeper(|| match &expression.form {
            Form::Constant(datum) => self.constant(datum, span),
            &Form::Reference(variable) => {
                let word = contents(&self.cell(variable), span);
                if self.environments.variables[variable].is_boxed {
                    self.operate(word, ("UNBX", None), [], span)
                } else {
                    word
                }
            }
            Form::Lambda(lambda) => {
                self.declare_procedure(lambda, false);
                self.closure(lambda)
            }
            Form::Call(call) => word(ExpressionKind::Call(Box::new(self.call(call, span)))),
            Form::Primitive(..) if is_test(expression) => {
                let truth = self.test(expression);
                self.operate(truth, ("BOOL", None), [], span)
            }
            Form::Primitive(primitive, operands) => self.primitive(primitive, operands, span),
            Form::Conditional(..) | Form::And(_) | Form::Or(_) => {
                let (choices, last) = self.choices(expression);
                let arms = choices.into_iter().map(|(test, _, outcome)| match outcome {
                    Outcome::Evaluated(consequence) => (test, self.value(consequence)),
                    Outcome::Known(value) => (test, value),
                });
                word(ExpressionKind::Conditional(arms.collect(), Box::new(self.value(last))))
            }
            Form::Sequence(parts) => {
                let (last, earlier) = parts.split_last().expect("a sequence is not empty");
                let mut statements = Vec::new();
                earlier.iter().for_each(|part| self.statements(part, Goal::Discard, &mut statements));
                word(ExpressionKind::Sequence(statements, Box::new(self.value(last))))
            }
            Form::Loop(_) | Form::Declaration(_) | Form::Definition(..) | Form::Assignment(..) => {
                let mut statements = Vec::new();
                self.statements(expression, Goal::Hold, &mut statements);
                word(ExpressionKind::Sequence(statements, Box::new(contents(&self.scratch(span), span))))
            }
        })
    }

    /// Whether an expression's value is other than `#f`.
    fn test(&mut self, expression: &'p Expression) -> tree::Expression {
        let truth = |kind| tree::Expression::new(kind, Type::Boolean);
        deeper(|| match &expression.form {
            Form::Constant(datum) => truth(ExpressionKind::Logical(!is_false(datum))),
            Form::And(parts) | Form::Or(parts) => {
                let tests = parts.iter().map(|part| self.test(part)).collect();
                truth(ExpressionKind::ShortCircuit(matches!(expression.form, Form::Or(_)), tests))
            }
            Form::Primitive(primitive, operands) if is_test(expression) => {
                self.primitive(primitive, operands, expression.span)
            }
            _ => {
                let value = self.value(expression);
                self.is_true(value, expression.span)
            }
        })
    }

    fn is_true(&mut self, value: tree::Expression, span: Span) -> tree::Expression {
        let bits = self.short_atom(&DatumKind::Special(Special::False));
        not(self.operate(value, ("ISAT", bits), [], span))
    }

    /// A conditional, an `and` or an `or`, as tests with their outcomes, and the expression for when none holds.
    pub(super) fn choices(&mut self, expression: &'p Expression) -> (Choices<'p>, &'p Expression) {
        let parts = match &expression.form {
            Form::Conditional(arms, last) => {
                let choices = arms.iter().map(|(test, arm)| (self.test(test), test.span, Outcome::Evaluated(arm)));
                return (choices.collect(), last);
            }
            Form::And(parts) | Form::Or(parts) => parts,
            _ => return (Vec::new(), expression),
        };
        let (last, earlier) = parts.split_last().expect("it has a part");
        let choices = earlier.iter().map(|part| {
            let span = part.span;
            let (test, value) = if matches!(expression.form, Form::And(_)) {
                (not(self.test(part)), self.special(Special::False, span))
            } else if is_test(part) {
                (self.test(part), self.special(Special::True, span))
            } else {
                let scratch = self.scratch(span);
                let held = vec![bind(vec![(scratch.clone(), self.value(part))], span)];
                let value = word(ExpressionKind::Sequence(held, Box::new(contents(&scratch, span))));
                (self.is_true(value, span), contents(&scratch, span))
            };
            (test, span, Outcome::Known(value))
        });
        (choices.collect(), last)
    }

    fn primitive(&mut self, primitive: &Primitive, operands: &'p [Expression], span: Span) -> tree::Expression {
        match primitive {
            Primitive::Operator { operator, inline, .. } => {
                // `not`, `null?` and `case` all come to a comparison with an atom, which needs only one operator.
                if let ("SAME", [value, Expression { form: Form::Constant(datum), .. }]) = (operator.name(), operands) {
                    if is_false(datum) {
                        return not(self.test(value));
                    }
                    if let Some(bits) = self.short_atom(datum) {
                        let value = self.value(value);
                        return self.operate(value, ("ISAT", Some(bits)), [], span);
                    }
                }
                let operands = operands.iter().map(|operand| self.value(operand)).collect();
                tree::Expression::call(
                    Callee::Operator(operator.clone(), inline.clone()),
                    operands,
                    Type::Word,
                    Some(span),
                )
            }
            Primitive::System { procedure, gives_value } => {
                let actuals = operands.iter().map(|operand| match &operand.form {
                    Form::Constant(DatumKind::String(text)) => word(ExpressionKind::String(text.as_bytes().to_vec())),
                    _ => self.value(operand),
                });
                let call = tree::Expression::call(
                    Callee::Procedure(procedure.clone()),
                    actuals.collect(),
                    Type::Word,
                    Some(span),
                );
                if *gives_value {
                    return call;
                }
                let effect = statement(StatementKind::Call { call, discards: false }, span);
                word(ExpressionKind::Sequence(vec![effect], Box::new(self.special(Special::Unspecified, span))))
            }
        }
    }

    pub(super) fn call(&mut self, call: &'p Call, span: Span) -> tree::Call {
        let place = call.callee_variable().map(|variable| &self.environments.variables[variable]);
        let direct = place.filter(|place| place.is_called_directly && place.accepts(call.arguments.len()));
        let callee = match direct.and_then(|place| place.procedure) {
            Some(lambda) => Callee::Procedure(self.procedure_symbol(lambda)),
            None => Callee::Closure(self.value(&call.callee)),
        };
        let mut actuals: Vec<_> = call.arguments.iter().map(|argument| self.value(argument)).collect();
        if call.spreads {
            let spread = actuals.pop().map(|list| self.operate(list, ("SPRD", None), [], span));
            actuals.extend(spread);
        }
        tree::Call { callee, actuals, gives_double: false, at: Some(span) }
    }

    pub(super) fn closure(&mut self, lambda: &Lambda) -> tree::Expression {
        let copied = &self.environments.procedures[lambda.id].copies;
        let copies = copied.iter().map(|&variable| contents(&self.cell(variable), lambda.span)).collect();
        let (procedure, required) = (self.procedure_symbol(lambda), lambda.required() as u16);
        word(ExpressionKind::Closure(Closure { procedure, required, is_variadic: lambda.is_variadic, copies }))
    }
}

/// The opposite of a test. Only the lowest bit of the result counts.
fn not(test: tree::Expression) -> tree::Expression {
    test.then(tree::Primitive::Not, Type::Boolean)
}

fn is_test(expression: &Expression) -> bool {
    matches!(expression.form, Form::Primitive(Primitive::Operator { is_test: true, .. }, _))
}

fn is_false(datum: &DatumKind) -> bool {
    matches!(datum, DatumKind::Special(Special::False))
}
