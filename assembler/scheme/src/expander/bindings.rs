//! The forms that bind variables: definitions, `lambda`, the kinds of `let`, and `do`.

use std::collections::HashSet;

use b6700_source::{Diagnostic, MAX_DIAGNOSTICS, Span};
use b6700_tree::{Closure, deeper};

use super::choices::conditional;
use super::{Expanded, Expander, call, malformed, name_of};
use crate::core::{Expression, Form, Lambda, Loop, Origin, VariableId};
use crate::datum::{Datum, DatumKind};
use crate::loops::is_loop;

/// The parts of a `define` form.
#[derive(Clone, Copy)]
pub struct Definition<'d> {
    pub name: &'d Datum,
    /// Those of a procedure, if it is defined by a heading.
    pub formals: Option<Formals<'d>>,
    pub body: &'d [Datum],
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Formals<'d> {
    pub required: &'d [Datum],
    pub rest: Option<&'d Datum>,
}

impl<'d> Definition<'d> {
    /// `parts` are those after the keyword.
    pub fn new(parts: &'d [Datum], span: Span) -> Expanded<Definition<'d>> {
        let (name, formals, body) = match parts {
            [Datum { kind: DatumKind::List(heading, rest), .. }, body @ ..] if !heading.is_empty() => {
                (&heading[0], Some(Formals { required: &heading[1..], rest: rest.as_deref() }), body)
            }
            [name, _] => (name, None, &parts[1..]),
            _ => return Err(malformed("define", span)),
        };
        name_of(name)?;
        Ok(Definition { name, formals, body, span })
    }
}

impl<'d> Expander<'d> {
    /// Every global variable is in scope throughout the program, so they are all found first.
    pub(super) fn top_level(&mut self, data: &'d [Datum]) -> Result<Vec<Expression>, Vec<Diagnostic>> {
        let mut forms = Vec::new();
        self.splice(data, &mut forms);
        forms.retain(|form| !is_standard_import(form));
        for form in &forms {
            let definition = form.after("define").and_then(|parts| Definition::new(parts, form.span).ok());
            if let Some((name, span)) = definition.and_then(|one| Some((one.name.symbol()?, one.name.span))) {
                match self.globals.get(name) {
                    Some(&variable) => self.variables[variable].is_assigned = true,
                    None => {
                        let variable = self.new_variable(name, span, Origin::Global);
                        self.globals.insert(name, variable);
                    }
                }
            }
        }
        let (mut expanded, mut errors) = (Vec::new(), Vec::new());
        for form in forms {
            match self.definition_or_expression(form) {
                Ok(expression) => expanded.push(expression),
                Err(_) if errors.len() > MAX_DIAGNOSTICS => break,
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(expanded) } else { Err(errors) }
    }

    /// Lists some forms, with those of each `begin` in its place.
    fn splice(&self, data: &'d [Datum], forms: &mut Vec<&'d Datum>) {
        for datum in data {
            match self.after_keyword("begin", datum) {
                Some(inner) => deeper(|| self.splice(inner, forms)),
                None => forms.push(datum),
            }
        }
    }

    fn definition_or_expression(&mut self, form: &'d Datum) -> Expanded {
        let Some(parts) = self.after_keyword("define", form) else { return self.expression(form) };
        let definition = Definition::new(parts, form.span)?;
        let variable = self.variable(definition.name)?;
        self.definition(variable, definition)
    }

    pub(super) fn definition(&mut self, variable: VariableId, definition: Definition<'d>) -> Expanded {
        let Definition { name, formals, body, span } = definition;
        let value = match formals {
            Some(formals) => deeper(|| self.procedure(name_of(name)?, formals, body, span))?,
            None => self.expression(&body[0])?,
        };
        Ok(self.define(variable, value, span))
    }

    /// Gives a variable its value. A procedure with no name of its own takes the variable's.
    pub(super) fn define(&mut self, id: VariableId, mut value: Expression, span: Span) -> Expression {
        let variable = &mut self.variables[id];
        variable.is_defined = true;
        if let Form::Lambda(lambda) = &mut value.form {
            lambda.name.clone_from(&variable.name);
        }
        Expression { form: Form::Definition(id, Box::new(value)), span }
    }

    /// Definitions and expressions. What is defined is in scope throughout.
    fn body(&mut self, data: &'d [Datum], span: Span) -> Expanded {
        let mut forms = Vec::new();
        self.splice(data, &mut forms);
        if forms.last().is_none_or(|last| self.after_keyword("define", last).is_some()) {
            return Err(Diagnostic::new("body without a value", span).note("A body must end with an expression."));
        }
        let defined =
            forms.iter().filter_map(|form| Some(Definition::new(self.after_keyword("define", form)?, form.span)));
        let names = defined.map(|definition| Ok(definition?.name)).collect::<Expanded<Vec<_>>>()?;
        self.scoped(|this| {
            let declared = this.bind_all(names, Origin::Internal)?;
            let mut parts = declarations(&declared, span);
            for form in forms {
                parts.push(this.definition_or_expression(form)?);
            }
            Ok(Expression::sequence(parts, span))
        })
    }

    fn bind_all(&mut self, names: impl IntoIterator<Item = &'d Datum>, origin: Origin) -> Expanded<Vec<VariableId>> {
        let mut seen = HashSet::new();
        let bind = |name: &'d Datum| {
            if !seen.insert(name_of(name)?) {
                return Err(Diagnostic::new(format!("{name} is bound twice"), name.span));
            }
            self.bind(name, origin)
        };
        names.into_iter().map(bind).collect()
    }

    pub(super) fn lambda(&mut self, name: &str, formals: &'d Datum, body: &'d [Datum], span: Span) -> Expanded {
        let formals = match &formals.kind {
            DatumKind::List(required, rest) => Formals { required, rest: rest.as_deref() },
            _ => Formals { required: &[], rest: Some(formals) },
        };
        self.procedure(name, formals, body, span)
    }

    fn procedure(&mut self, name: &str, formals: Formals<'d>, body: &'d [Datum], span: Span) -> Expanded {
        let parameters = formals.required.iter().chain(formals.rest).collect();
        let mut lambda = self.abstraction(name, parameters, span, |this, _| this.body(body, span))?;
        lambda.is_variadic = formals.rest.is_some();
        Ok(Expression { form: Form::Lambda(Box::new(lambda)), span })
    }

    /// A procedure whose body is what `expand` makes, given its parameters.
    fn abstraction(
        &mut self,
        name: &str,
        parameters: Vec<&'d Datum>,
        span: Span,
        expand: impl FnOnce(&mut Self, &[VariableId]) -> Expanded,
    ) -> Expanded<Lambda> {
        if parameters.len() > usize::from(Closure::MAX_REQUIRED) {
            let note = format!("A procedure has at most {}.", Closure::MAX_REQUIRED);
            return Err(Diagnostic::new("too many parameters", span).note(note));
        }
        let (id, first_variable) = (self.procedures, self.variables.len());
        self.procedures += 1;
        self.scoped(|this| {
            let parameters = this.bind_all(parameters, Origin::Bound)?;
            let body = expand(this, &parameters)?;
            Ok(Lambda { id, name: name.to_owned(), parameters, is_variadic: false, first_variable, span, body })
        })
    }

    /// `let` and `let*`. They differ only in when their names begin to stand for the new variables.
    pub(super) fn plain_let(&mut self, keyword: &str, bindings: &'d Datum, body: &'d [Datum], span: Span) -> Expanded {
        let bindings = binding_list(keyword, bindings)?;
        self.scoped(|this| {
            let mut parts = Vec::new();
            for group in bindings.chunks(if keyword == "let" { bindings.len().max(1) } else { 1 }) {
                let values = this.initial_values(group)?;
                let variables = this.bind_all(group.iter().map(|binding| &binding[0]), Origin::Bound)?;
                for ((variable, value), binding) in variables.into_iter().zip(values).zip(group) {
                    parts.push(this.define(variable, value, this.span(&binding[0])));
                }
            }
            parts.push(this.body(body, span)?);
            Ok(Expression::sequence(parts, span))
        })
    }

    pub(super) fn letrec(&mut self, keyword: &str, bindings: &'d Datum, body: &'d [Datum], span: Span) -> Expanded {
        let bindings = binding_list(keyword, bindings)?;
        self.scoped(|this| {
            let variables = this.bind_all(bindings.iter().map(|binding| &binding[0]), Origin::Internal)?;
            let mut parts = declarations(&variables, span);
            for (variable, binding) in variables.into_iter().zip(bindings) {
                let value = this.expression(&binding[1])?;
                parts.push(this.define(variable, value, binding[0].span));
            }
            parts.push(this.body(body, span)?);
            Ok(Expression::sequence(parts, span))
        })
    }

    fn initial_values(&mut self, bindings: &[&'d [Datum]]) -> Expanded<Vec<Expression>> {
        bindings.iter().map(|binding| self.expression(&binding[1])).collect()
    }

    pub(super) fn named_let(
        &mut self,
        name: &'d Datum,
        bindings: &'d Datum,
        body: &'d [Datum],
        span: Span,
    ) -> Expanded {
        let bindings = binding_list("let", bindings)?;
        let initial = self.initial_values(&bindings)?;
        self.scoped(|this| {
            let variable = this.bind(name, Origin::Internal)?;
            let parameters = bindings.iter().map(|binding| &binding[0]).collect();
            let lambda = this.abstraction(name_of(name)?, parameters, span, |this, _| this.body(body, span))?;
            this.loop_or_call(variable, lambda, initial, span)
        })
    }

    /// A `do` is a named `let` whose name cannot be written.
    pub(super) fn do_loop(
        &mut self,
        bindings: &'d Datum,
        exit: &'d Datum,
        commands: &'d [Datum],
        span: Span,
    ) -> Expanded {
        let bindings = binding_list("do", bindings)?;
        let Some([test, results @ ..]) = exit.list() else { return Err(malformed("do", exit.span)) };
        let initial = self.initial_values(&bindings)?;
        let name = self.new_variable("do", span, Origin::Internal);
        let parameters = bindings.iter().map(|binding| &binding[0]).collect();
        let lambda = self.abstraction("do", parameters, span, |this, variables| {
            let finished = (this.expression(test)?, this.sequence(results, exit.span)?);
            let mut again = this.expressions(commands)?;
            let next = bindings.iter().zip(variables).map(|(binding, &variable)| match binding.get(2) {
                Some(step) => this.expression(step),
                None => Ok(this.reference(variable, span)),
            });
            let next = next.collect::<Expanded<_>>()?;
            again.push(call(this.reference(name, span), next, span)?);
            Ok(conditional(finished, Expression::sequence(again, span), exit.span))
        })?;
        self.loop_or_call(name, lambda, initial, span)
    }

    fn loop_or_call(&mut self, name: VariableId, lambda: Lambda, initial: Vec<Expression>, span: Span) -> Expanded {
        if is_loop(name, &lambda, &self.variables) {
            let repeated = Loop { name, variables: lambda.parameters, initial, body: lambda.body };
            return Ok(Expression { form: Form::Loop(Box::new(repeated)), span });
        }
        let mut parts = declarations(&[name], span);
        parts.push(self.define(name, Expression { form: Form::Lambda(Box::new(lambda)), span }, span));
        parts.push(call(self.reference(name, span), initial, span)?);
        Ok(Expression::sequence(parts, span))
    }
}

fn declarations(variables: &[VariableId], span: Span) -> Vec<Expression> {
    variables.iter().map(|&variable| Expression { form: Form::Declaration(variable), span }).collect()
}

/// Each has a name and an expression, and in a `do` perhaps another.
fn binding_list<'d>(keyword: &str, bindings: &'d Datum) -> Expanded<Vec<&'d [Datum]>> {
    let is_binding = |parts: &&[Datum]| parts.len() == 2 || (parts.len() == 3 && keyword == "do");
    let parts = |binding: &'d Datum| binding.list().filter(is_binding).ok_or_else(|| malformed(keyword, binding.span));
    bindings.list().ok_or_else(|| malformed(keyword, bindings.span))?.iter().map(parts).collect()
}

/// A portable program begins with such as `(import (scheme base))`. Here the whole library is always in scope.
fn is_standard_import(form: &Datum) -> bool {
    form.after("import").is_some_and(|sets| sets.iter().all(|set| set.after("scheme").is_some()))
}
