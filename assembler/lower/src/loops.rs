//! Loops. Each tests at the bottom, so that an iteration takes one branch.

use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use b6700_object::Label;
use b6700_tree::{Assignment, Condition, Expression, For, ForElement, Statement, Step, Target};

use crate::code::When;
use crate::operators::Op::*;
use crate::{Lowering, Then};

/// Generates what one iteration of a loop does.
type Iteration<'a, 't> = &'a mut dyn FnMut(&mut Lowering<'t>);

impl<'t> Lowering<'t> {
    /// Generates the body of a loop that is entered at its test, which must come next. Returns the label of the body.
    fn loop_body(&mut self, iteration: impl FnOnce(&mut Self)) -> Label {
        let [top, test] = self.labels();
        self.branch(When::Always, test);
        self.place(top);
        iteration(self);
        self.place(test);
        top
    }

    pub(crate) fn while_statement(&mut self, condition: &'t Condition, body: &'t Statement) {
        let top = self.loop_body(|this| this.statement(body, Then::Continue));
        self.at(condition.span);
        self.branch_if(&condition.test, true, top);
    }

    pub(crate) fn do_statement(&mut self, body: &'t Statement, condition: &'t Condition) {
        let top = self.builder.label();
        self.place(top);
        self.statement(body, Then::Continue);
        self.mark(condition.span);
        self.branch_if(&condition.test, false, top);
    }

    pub(crate) fn repeat_statement(&mut self, count: &'t Expression, body: &'t Statement) {
        let heading = self.position();
        self.with_temporary(|this, left| {
            this.expression(count);
            let top = this.loop_body(|this| {
                this.statement(body, Then::Continue);
                this.at(heading);
                this.value_call(left);
                this.add_constant(-1);
            });
            this.name_call(left, &[STON, ZERO, GRTR]);
            this.branch(When::True, top);
        });
    }

    pub(crate) fn for_statement(&mut self, statement: &'t For) {
        if let [element] = statement.elements.as_slice() {
            return self.for_element(statement, element, &mut |this| this.statement(&statement.body, Then::Continue));
        }
        // The elements share one copy of the body, and a cell says which of them to go back to.
        self.with_temporary(|this, way_back| {
            let [shared, done] = this.labels();
            let mut returns = Vec::new();
            for element in &statement.elements {
                if this.has_given_up() {
                    return;
                }
                this.routine(this.frame).release_shared_cells();
                this.for_element(statement, element, &mut |this| {
                    this.integer(returns.len() as i64);
                    this.name_call(way_back, &[STOD]);
                    this.branch(When::Always, shared);
                    let back = this.builder.label();
                    this.place(back);
                    returns.push(back);
                });
            }
            this.branch(When::Always, done);
            this.place(shared);
            this.statement(&statement.body, Then::Continue);
            this.at(statement.span);
            this.value_call(way_back);
            this.branch_by_index(&returns);
            this.place(done);
        });
    }

    fn for_element(&mut self, statement: &'t For, element: &'t ForElement, iteration: Iteration<'_, 't>) {
        let assign = |this: &mut Self, assignment: &'t Assignment| {
            this.at(statement.span);
            this.assignment_statement(assignment, Then::Continue);
        };
        match element {
            ForElement::Once(assignment) => {
                assign(self, assignment);
                iteration(self);
            }
            ForElement::While(assignment, condition) => {
                let top = self.loop_body(iteration);
                assign(self, assignment);
                self.branch_if(condition, true, top);
            }
            ForElement::StepWhile { first, step, next, condition } => {
                assign(self, first);
                let top = self.loop_body(|this| {
                    iteration(this);
                    this.find(next);
                    this.expression(&statement.variable);
                    this.expression(step);
                    this.emit(ADD);
                    this.store(next);
                });
                self.branch_if(condition, true, top);
            }
            ForElement::StepUntil { first, step, next, limit } => {
                assign(self, first);
                self.with_cell_of_step(step, |this, cell| {
                    this.step_until(statement, (step, cell), next, limit, iteration)
                });
            }
        }
    }

    /// Runs `generate` with the cell that holds the step, unless its value is known.
    fn with_cell_of_step(&mut self, step: &Step, generate: impl FnOnce(&mut Self, Option<Couple>)) {
        let cell = match step {
            Step::Constant(_) | Step::Signed { .. } => None,
            Step::Steady(variable) => Some(self.cell(variable)),
            Step::Computed { double: false, .. } => {
                return self.with_temporary(|this, cell| generate(this, Some(cell)));
            }
            Step::Computed { double: true, .. } => {
                let span = self.position();
                Some(self.variable_cell(self.frame, ValueType::Double, span))
            }
        };
        generate(self, cell);
    }

    /// The Modified Report's 4.6.4.2: the step is evaluated once before each test, and the limit in each test.
    fn step_until(
        &mut self,
        statement: &'t For,
        (step, cell): (&'t Step, Option<Couple>),
        next: &'t Target,
        limit: &'t Expression,
        iteration: Iteration<'_, 't>,
    ) {
        let evaluate_step = |this: &mut Self| {
            if let (Step::Computed { value, .. }, Some(cell)) = (step, cell) {
                this.expression(value);
                this.name_call(cell, &[STOD]);
            }
        };
        evaluate_step(self);
        let top = self.loop_body(|this| {
            iteration(this);
            this.at(statement.span);
            evaluate_step(this);
            this.find(next);
            this.expression(&statement.variable);
            match step {
                Step::Constant(amount) => this.add_constant(*amount),
                Step::Signed { value, .. } => {
                    this.expression(value);
                    this.emit(ADD);
                }
                Step::Steady(_) | Step::Computed { .. } => {
                    cell.into_iter().for_each(|cell| this.value_call(cell));
                    this.emit(ADD);
                }
            }
            this.store(next);
        });
        self.expression(&statement.variable);
        self.expression(limit);
        match (step, cell) {
            (_, Some(cell)) => self.compare_by_sign(cell),
            (Step::Constant(1..) | Step::Signed { upward: true, .. }, None) => self.emit(LSEQ),
            (_, None) => self.emit(GREQ),
        }
        self.branch(When::True, top);
    }

    /// Takes the variable's value and the limit, and leaves whether to go on. A step of zero always does.
    fn compare_by_sign(&mut self, step: Couple) {
        let [upward, downward] = self.labels();
        for (relation, label) in [(GRTR, upward), (LESS, downward)] {
            self.value_call(step);
            self.emit_all(&[ZERO, relation]);
            self.branch(When::True, label);
        }
        self.emit_all(&[DLET, DUPL]);
        self.place(downward);
        self.emit(EXCH);
        self.place(upward);
        self.emit(LSEQ);
    }
}
