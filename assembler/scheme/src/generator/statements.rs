//! Expressions as statements, which do something with the value and leave nothing on the stack.

use b6700_microcode::datum::Special;
use b6700_source::Span;
use b6700_tree::{
    self as tree, Assignment, Condition, Fetch, OutOfRange, Place, Primitive, Statement, StatementKind, Store, Symbol,
    Target, Type, deeper,
};

use super::nodes::{bind, contents, labelled, statement};
use super::{Generator, Goal, Outcome};
use crate::core::{Call, Expression, Form, Loop, Origin, VariableId};

impl<'p> Generator<'p> {
    pub(super) fn statements(&mut self, expression: &'p Expression, goal: Goal, list: &mut Vec<Statement>) {
        let span = expression.span;
        deeper(|| match &expression.form {
            Form::Constant(_) if goal == Goal::Discard => {}
            Form::Sequence(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    self.statements(part, if index + 1 == parts.len() { goal } else { Goal::Discard }, list);
                }
            }
            Form::Conditional(..) | Form::And(_) | Form::Or(_) => self.choice(expression, goal, list),
            Form::Loop(repeated) => self.start_loop(repeated, goal, span, list),
            Form::Call(call) => self.call_statement(call, goal, span, list),
            Form::Declaration(_) | Form::Definition(..) | Form::Assignment(..) => {
                list.extend(self.change(expression));
                if goal != Goal::Discard {
                    let nothing = self.special(Special::Unspecified, span);
                    list.push(self.deliver(nothing, goal, span));
                }
            }
            _ => {
                let value = self.value(expression);
                list.push(self.deliver(value, goal, span));
            }
        });
    }

    fn deliver(&mut self, value: tree::Expression, goal: Goal, span: Span) -> Statement {
        match goal {
            Goal::Return => {
                let place = Place::Variable(self.frame().result.clone().expect("the top level has no tail position"));
                let targets = vec![Target { place, field: None, conversion: None, store: Store::Word, span }];
                statement(StatementKind::Assignment(Assignment { targets, value }), span)
            }
            Goal::Discard => statement(StatementKind::Call { call: value, discards: true }, span),
            Goal::Hold => bind(vec![(self.scratch(span), value)], span),
        }
    }

    fn choice(&mut self, expression: &'p Expression, goal: Goal, list: &mut Vec<Statement>) {
        let (choices, last) = self.choices(expression);
        if choices.is_empty() {
            return self.statements(last, goal, list);
        }
        let mut arm = |outcome, span| {
            let mut inner = Vec::new();
            match outcome {
                Outcome::Evaluated(consequence) => self.statements(consequence, goal, &mut inner),
                Outcome::Known(_) if goal == Goal::Discard => {}
                Outcome::Known(value) => inner.push(self.deliver(value, goal, span)),
            }
            statement(StatementKind::Compound(inner), span)
        };
        let arms =
            choices.into_iter().map(|(test, span, outcome)| (Condition { test, span }, arm(outcome, span))).collect();
        let otherwise = Some(Box::new(arm(Outcome::Evaluated(last), last.span)))
            .filter(|last| !matches!(&last.kind, StatementKind::Compound(inner) if inner.is_empty()));
        list.push(statement(StatementKind::If { arms, otherwise }, expression.span));
    }

    /// What a declaration, a definition or an assignment does to a cell, if anything.
    fn change(&mut self, expression: &'p Expression) -> Option<Statement> {
        let span = expression.span;
        let (variable, value) = match &expression.form {
            &Form::Declaration(variable) if self.environments.variables[variable].is_boxed => {
                let no_value = tree::Expression::integer(0).then(Primitive::MakeClosure, Type::Word);
                return Some(bind(vec![(self.cell(variable), self.new_box(no_value, span))], span));
            }
            Form::Definition(variable, value) => (*variable, self.definition(*variable, value)?),
            Form::Assignment(variable, value) => (*variable, self.value(value)),
            _ => return None,
        };
        let is_new =
            matches!(expression.form, Form::Definition(..)) && self.program.variables[variable].origin == Origin::Bound;
        let cell = self.cell(variable);
        Some(match (self.environments.variables[variable].is_boxed, is_new) {
            (false, _) => bind(vec![(cell, value)], span),
            (true, true) => bind(vec![(cell, self.new_box(value, span))], span),
            (true, false) => {
                let stored = self.operate(contents(&cell, span), ("SETR", Some(0)), [value], span);
                self.deliver(stored, Goal::Discard, span)
            }
        })
    }

    /// The value for a variable's cell. A procedure that is only ever called directly needs neither.
    fn definition(&mut self, variable: VariableId, value: &'p Expression) -> Option<tree::Expression> {
        let place = &self.environments.variables[variable];
        let value = match place.procedure.filter(|_| place.is_called_directly) {
            Some(lambda) => {
                self.declare_procedure(lambda, true);
                place.is_read.then(|| self.closure(lambda))?
            }
            None => self.value(value),
        };
        if self.declared.insert(variable) {
            self.declare(variable);
        }
        Some(value)
    }

    fn start_loop(&mut self, repeated: &'p Loop, goal: Goal, span: Span, list: &mut Vec<Statement>) {
        let label = self.cells[repeated.name].clone();
        self.frame().labels.push(label.clone());
        self.loops.insert(repeated.name, &repeated.variables);
        repeated.variables.iter().for_each(|&variable| self.declare(variable));
        list.push(self.rebind(&repeated.variables, &repeated.initial, span));
        let mut body = Vec::new();
        self.statements(&repeated.body, goal, &mut body);
        list.push(labelled(&label, body, span));
    }

    /// Gives variables new values all at once. One that is given its own is left alone.
    fn rebind(&mut self, variables: &[VariableId], values: &'p [Expression], span: Span) -> Statement {
        let mut bindings = Vec::new();
        for (&variable, value) in variables.iter().zip(values) {
            let is_steady = !self.program.variables[variable].is_assigned;
            if !(is_steady && matches!(value.form, Form::Reference(same) if same == variable)) {
                bindings.push((self.cell(variable), self.value(value)));
            }
        }
        bind(bindings, span)
    }

    fn call_statement(&mut self, call: &'p Call, goal: Goal, span: Span, list: &mut Vec<Statement>) {
        if let Some((variables, label)) = self.jump(call, goal) {
            let rebind = self.rebind(variables, &call.arguments, span);
            let label = tree::Expression::variable(&label, Fetch::Reference, Type::Reference, None);
            list.push(rebind);
            return list.push(statement(StatementKind::Goto { label, out_of_range: OutOfRange::Faults }, span));
        }
        let made = Box::new(self.call(call, span));
        list.push(if goal == Goal::Return && !self.enters_library(call, span) {
            statement(StatementKind::TailCall(made), span)
        } else {
            self.deliver(tree::Expression::new(tree::ExpressionKind::Call(made), Type::Word), goal, span)
        });
    }

    /// If a call can be a jump, the variables that get its arguments, and the label. A procedure may jump to its own
    /// start unless a closure could be keeping its frame.
    fn jump(&mut self, call: &Call, goal: Goal) -> Option<(&'p [VariableId], Symbol)> {
        let callee = call.callee_variable()?;
        if let Some(variables) = self.loops.get(&callee) {
            return Some((variables, self.cells[callee].clone()));
        }
        let lambda = self.environments.variables[callee].procedure?;
        let is_own = goal == Goal::Return && lambda.id == self.frame().id;
        let fits = !lambda.is_variadic && lambda.parameters.len() == call.arguments.len();
        if !is_own || !fits || self.environments.procedures[lambda.id].is_retained {
            return None;
        }
        let start = self.frame().start.clone().unwrap_or_else(|| self.new_symbol("start", lambda.span));
        Some((&lambda.parameters, self.frame().start.insert(start).clone()))
    }

    /// A fault in the library is reported at the program's line, so the program's frame has to stay under it. That
    /// costs one frame at most, since only `apply` calls back in tail position.
    fn enters_library(&self, call: &Call, span: Span) -> bool {
        let callee = call.callee_variable().map(|variable| &self.program.variables[variable]);
        callee.is_some_and(|callee| callee.origin == Origin::Library && callee.name != "apply")
            && !self.sources[usize::from(span.file)].is_library()
    }
}
