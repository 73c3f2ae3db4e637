//! Statements.

use b6700_tree::{Condition, Statement, StatementKind, Type, deeper};

use super::meanings::Meaning;
use super::simula::Sign;
use super::{Checker, Written};
use crate::limits;
use crate::syntax::{self, StatementKind as Syntax};

impl<'t> Checker<'t> {
    pub(super) fn statement(&mut self, written: &'t syntax::Statement<'t>) -> Statement {
        self.labelled(written, |this| match &written.kind {
            Syntax::Dummy => StatementKind::Empty,
            Syntax::Assignment(left_parts, value) if this.text.is_simula => {
                this.simula_assignment(left_parts, Sign::Becomes, value)
            }
            Syntax::Assignment(left_parts, value) if this.text.is_large => this.large_assignment(left_parts, value),
            Syntax::Assignment(left_parts, value) => this.assignment(left_parts, value),
            Syntax::Goto(destination) => this.go_to(destination),
            Syntax::Call(name, attributes) if this.is_large_file(*name) => this.attribute_statement(*name, attributes),
            Syntax::Call(name, actuals) => this.call_statement(*name, actuals, written.span),
            Syntax::Block(block) if block.declarations.is_empty() => {
                StatementKind::Compound(this.statements(&block.statements))
            }
            Syntax::Block(block) => {
                let block = this.in_frame(this.frame.inner(), |this| this.block_by(block, &mut Self::statement));
                StatementKind::Block(Box::new(block))
            }
            Syntax::Conditional(arms, otherwise) => StatementKind::If {
                arms: arms.iter().map(|(condition, arm)| (this.condition(condition), this.statement(arm))).collect(),
                otherwise: otherwise.as_ref().map(|otherwise| Box::new(this.statement(otherwise))),
            },
            Syntax::Case(index, arms) => {
                this.within_limit(arms.len(), limits::TABLE_ENTRIES, "cases", index.span);
                StatementKind::Case {
                    index: this.index(index, format_args!("A case index")),
                    arms: this.statements(arms),
                }
            }
            Syntax::For(statement) => StatementKind::For(Box::new(this.for_statement(statement))),
            Syntax::While(condition, body) => {
                StatementKind::While(this.condition(condition), Box::new(this.statement(body)))
            }
            Syntax::DoUntil(body, condition) => {
                StatementKind::DoUntil(Box::new(this.statement(body)), this.condition(condition))
            }
            Syntax::Initiate(initiation) => this.task_start(initiation),
            Syntax::Simula(statement) => this.simula_statement(statement, written.span),
            Syntax::Deck(statement) => this.deck_statement(statement),
            Syntax::Large(statement) => this.large_statement(statement, written.span),
            Syntax::Replace(statement) if this.text.is_large => this.large_replacement(statement),
            Syntax::Replace(statement) => StatementKind::Replace(Box::new(this.replacement(statement))),
        })
    }

    /// What `check` makes of a statement, with its labels.
    pub(super) fn labelled(
        &mut self,
        written: &syntax::Statement,
        check: impl FnOnce(&mut Self) -> StatementKind,
    ) -> Statement {
        let label = |name: &syntax::Name| {
            if let Meaning::Label(label) = self.find(name.text)? { Some(self.label_at(label, name.span)) } else { None }
        };
        let labels: Vec<_> = written.labels.iter().filter_map(label).collect();
        let kind = if self.has_given_up() { StatementKind::Empty } else { deeper(|| check(self)) };
        Statement { kind: self.after_dumps(&labels, kind, written.span), labels, span: written.span }
    }

    pub(super) fn statements(&mut self, written: &'t [syntax::Statement<'t>]) -> Vec<Statement> {
        written.iter().map(|statement| self.statement(statement)).collect()
    }

    pub(super) fn condition(&mut self, written: Written<'t>) -> Condition {
        Condition { test: self.value_as(written, Type::Boolean, format_args!("A condition")), span: written.span }
    }
}
