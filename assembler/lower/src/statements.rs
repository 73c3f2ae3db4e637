//! Statements, and the choices among them.

use b6700_object::Label;
use b6700_tree::{Condition, Expression, ExpressionKind, Operation, Primitive, Statement, StatementKind, deeper};

use crate::code::When;
use crate::operators::Op::*;
use crate::{Lowering, Then};

impl<'t> Lowering<'t> {
    pub(crate) fn statements(&mut self, statements: &'t [Statement], then: Then) {
        let last = statements.iter().rposition(|statement| !matches!(statement.kind, StatementKind::Empty));
        for (index, statement) in statements.iter().enumerate() {
            self.statement(statement, if Some(index) == last { then } else { Then::Continue });
        }
    }

    pub(crate) fn statement(&mut self, statement: &'t Statement, then: Then) {
        if self.has_given_up() {
            return;
        }
        statement.labels.iter().for_each(|label| self.place_declared(label));
        self.routine(self.frame).release_shared_cells();
        // A debugger steps to the statements inside these, and not to the whole.
        if !matches!(
            statement.kind,
            StatementKind::Empty
                | StatementKind::Compound(_)
                | StatementKind::DoUntil(..)
                | StatementKind::Inner
                | StatementKind::Connection { .. }
                | StatementKind::Guard(_)
        ) {
            self.mark(statement.span);
        }
        deeper(|| match &statement.kind {
            StatementKind::Empty => {}
            StatementKind::Assignment(assignment) => self.assignment_statement(assignment, then),
            StatementKind::Call { call, discards } => {
                self.expression(call);
                if *discards {
                    self.emit(DLET);
                }
            }
            StatementKind::Bind(bindings) => self.bind_cells(bindings),
            StatementKind::TailCall(call) => self.tail_call(call),
            StatementKind::Goto { label, out_of_range } => self.go_to(label, *out_of_range),
            StatementKind::Compound(statements) => self.statements(statements, then),
            StatementKind::Block(block) => self.inner_block(block),
            StatementKind::If { arms, otherwise } => self.if_statement(arms, otherwise.as_deref(), then),
            StatementKind::Case { index, arms } => {
                self.expression(index);
                self.alternatives(arms, |this, arm| this.statement(arm, then));
            }
            StatementKind::For(statement) => self.for_statement(statement),
            StatementKind::While(condition, body) => self.while_statement(condition, body),
            StatementKind::DoUntil(body, condition) => self.do_statement(body, condition),
            StatementKind::Repeat { count, body } => self.repeat_statement(count, body),
            StatementKind::StartTask(start) => self.start_task(start),
            StatementKind::Replace(replacement) => self.replacement(replacement),
            StatementKind::Inner => self.inner(),
            StatementKind::Connection { variable, class, body } => self.connection(variable, *class, body, then),
            StatementKind::Try(statement) => self.try_statement(statement),
            StatementKind::Throw(throw) => self.throw(throw),
            StatementKind::Guard(guard) => self.guard(guard),
            StatementKind::Instruction { .. } => unreachable!("only a guest's body has instructions"),
        });
    }

    /// Branches to `label` if the condition's value is `sense`. A last `not` only changes the kind of branch.
    pub(crate) fn branch_if(&mut self, condition: &'t Expression, mut sense: bool, label: Label) {
        let (first, mut operations) = match &condition.kind {
            ExpressionKind::Operations(first, operations) => (&**first, &operations[..]),
            _ => (condition, &[][..]),
        };
        while let [earlier @ .., Operation { primitive: Primitive::Not, .. }] = operations {
            (operations, sense) = (earlier, !sense);
        }
        if operations.is_empty() && matches!(first.kind, ExpressionKind::Logical(value) if value == sense) {
            return self.branch(When::Always, label);
        }
        if let ([], ExpressionKind::ShortCircuit(decisive, conditions)) = (operations, &first.kind) {
            return deeper(|| self.short_circuit(*decisive, conditions, sense, label));
        }
        self.expression(first);
        operations.iter().for_each(|operation| self.operation(operation));
        self.branch(if sense { When::True } else { When::False }, label);
    }

    /// Branches to `label` if the result is `sense`, which it is as soon as a condition is `decisive`.
    fn short_circuit(&mut self, decisive: bool, conditions: &'t [Expression], sense: bool, label: Label) {
        let decided = if decisive == sense { label } else { self.builder.label() };
        let (last, earlier) = conditions.split_last().expect("there is a condition");
        earlier.iter().for_each(|condition| self.branch_if(condition, decisive, decided));
        self.branch_if(last, sense, label);
        if decisive != sense {
            self.place(decided);
        }
    }

    /// Pushes the value of a condition that is evaluated by branches.
    pub(crate) fn truth_by_branching(&mut self, condition: &'t Expression) {
        let [fails, done] = self.labels();
        self.branch_if(condition, false, fails);
        self.emit(ONE);
        self.branch(When::Always, done);
        self.place(fails);
        self.emit(ZERO);
        self.place(done);
    }

    fn if_statement(&mut self, arms: &'t [(Condition, Statement)], otherwise: Option<&'t Statement>, then: Then) {
        let mut join = None;
        for (index, (condition, consequence)) in arms.iter().enumerate() {
            if index > 0 {
                self.routine(self.frame).release_shared_cells();
                self.mark(condition.span);
            }
            let next = self.builder.label();
            self.branch_if(&condition.test, false, next);
            self.statement(consequence, then);
            if index + 1 < arms.len() || otherwise.is_some() {
                self.branch_to_join(&mut join);
            }
            self.place(next);
        }
        otherwise.into_iter().for_each(|alternative| self.statement(alternative, then));
        self.place_join(join);
    }

    /// Takes an index from 0, and runs the code that `generate` makes for that one of `arms`.
    pub(crate) fn alternatives<T>(&mut self, arms: &'t [T], mut generate: impl FnMut(&mut Self, &'t T)) {
        let labels: Vec<_> = arms.iter().map(|_| self.builder.label()).collect();
        self.branch_by_index(&labels);
        let mut join = None;
        for (arm, label) in arms.iter().zip(labels) {
            self.branch_to_join(&mut join);
            self.place(label);
            generate(self, arm);
        }
        self.place_join(join);
    }

    /// Runs the code that `generate` makes for the first arm whose condition holds, or else for `last`.
    pub(crate) fn choose(
        &mut self,
        arms: &'t [(Expression, Expression)],
        last: &'t Expression,
        mut generate: impl FnMut(&mut Self, &'t Expression),
    ) {
        let mut join = None;
        for (condition, arm) in arms {
            let next = self.builder.label();
            self.branch_if(condition, false, next);
            generate(self, arm);
            self.branch_to_join(&mut join);
            self.place(next);
        }
        generate(self, last);
        self.place_join(join);
    }
}
