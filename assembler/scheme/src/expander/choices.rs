//! `cond` and `case`.

use b6700_microcode::datum::Special;
use b6700_source::{Diagnostic, Span};
use b6700_tree::deeper;

use super::{Expanded, Expander, call, malformed};
use crate::core::{Expression, Form, Origin, VariableId};
use crate::datum::Datum;

/// Clauses of a `cond` can nest with no brackets, so the reader's limit does not bound them.
const MAX_OPEN_CLAUSES: usize = 500;

pub fn conditional(arm: (Expression, Expression), alternative: Expression, span: Span) -> Expression {
    choice(vec![arm], alternative, span)
}

fn choice(arms: Vec<(Expression, Expression)>, alternative: Expression, span: Span) -> Expression {
    if arms.is_empty() {
        alternative
    } else {
        Expression { form: Form::Conditional(arms, Box::new(alternative)), span }
    }
}

impl<'d> Expander<'d> {
    pub(super) fn cond(&mut self, clauses: &'d [Datum], span: Span) -> Expanded {
        let mut arms = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            let (later, here) = (&clauses[index + 1..], self.span(clause));
            let Some([test, body @ ..]) = clause.list() else { return Err(malformed("cond", clause.span)) };
            let last = if self.is_else(test, later)? {
                self.sequence(body, here)?
            } else if let Some(receiver) = self.receiver(clause) {
                let (value, definition) = self.held(test)?;
                let arm = (self.reference(value, here), self.received(receiver, value)?);
                Expression::sequence(vec![definition, conditional(arm, self.later_clauses(later, span)?, here)], here)
            } else if body.is_empty() {
                Expression {
                    form: Form::Or(vec![self.expression(test)?, self.later_clauses(later, span)?]),
                    span: here,
                }
            } else {
                arms.push((self.expression(test)?, self.sequence(body, here)?));
                continue;
            };
            return Ok(choice(arms, last, span));
        }
        Ok(choice(arms, Expression::special(Special::Unspecified, span), span))
    }

    /// The clauses after one that uses the value of its test, which nest inside that one.
    fn later_clauses(&mut self, clauses: &'d [Datum], span: Span) -> Expanded {
        if self.open_clauses == MAX_OPEN_CLAUSES {
            let note = format!("At most {MAX_OPEN_CLAUSES} that have `=>`, or only a test, may come before another.");
            return Err(Diagnostic::new("too many clauses", span).note(note));
        }
        self.open_clauses += 1;
        let expanded = deeper(|| self.cond(clauses, span));
        self.open_clauses -= 1;
        expanded
    }

    pub(super) fn case(&mut self, key: &'d Datum, clauses: &'d [Datum], span: Span) -> Expanded {
        let (key, mut parts) = match key.symbol().and_then(|name| self.own_variable(name)) {
            Some(variable) => (variable, Vec::new()),
            None => self.held(key).map(|(variable, definition)| (variable, vec![definition]))?,
        };
        let (mut arms, mut last) = (Vec::new(), Expression::special(Special::Unspecified, span));
        for (index, clause) in clauses.iter().enumerate() {
            let here = self.span(clause);
            let Some([data, body @ ..]) = clause.list() else { return Err(malformed("case", clause.span)) };
            let consequence = match self.receiver(clause) {
                Some(receiver) => self.received(receiver, key)?,
                None => self.sequence(body, here)?,
            };
            if self.is_else(data, &clauses[index + 1..])? {
                last = consequence;
                continue;
            }
            let mut tests = Vec::new();
            for datum in data.list().ok_or_else(|| malformed("case", data.span))? {
                let operands = vec![self.reference(key, here), Expression::constant(datum, here)];
                tests.push(self.library_call("eqv?", operands, here)?);
            }
            if tests.is_empty() {
                tests.push(Expression::special(Special::False, here));
            }
            arms.push((Expression { form: Form::Or(tests), span: here }, consequence));
        }
        parts.push(choice(arms, last, span));
        Ok(Expression::sequence(parts, span))
    }

    fn is_else(&self, test: &'d Datum, later: &[Datum]) -> Expanded<bool> {
        let is_else = self.free_name(test) == Some("else");
        if is_else && !later.is_empty() {
            return Err(Diagnostic::new("misplaced else", test.span).note("Only the last clause may have it."));
        }
        Ok(is_else)
    }

    /// The procedure in a clause such as `(test => procedure)`.
    fn receiver(&self, clause: &'d Datum) -> Option<&'d Datum> {
        let [_, arrow, receiver] = clause.list()? else { return None };
        (self.free_name(arrow) == Some("=>")).then_some(receiver)
    }

    fn received(&mut self, receiver: &'d Datum, value: VariableId) -> Expanded {
        let span = self.span(receiver);
        call(self.expression(receiver)?, vec![self.reference(value, span)], span)
    }

    /// A new variable that has no name in the text, and its definition.
    fn held(&mut self, datum: &'d Datum) -> Expanded<(VariableId, Expression)> {
        let (value, span) = (self.expression(datum)?, self.span(datum));
        let variable = self.new_variable("hidden key", span, Origin::Bound);
        Ok((variable, self.define(variable, value, span)))
    }
}
