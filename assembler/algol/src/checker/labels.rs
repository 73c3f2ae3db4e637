//! Labels, switches and go to.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_tree::{
    Declaration, Expression, ExpressionKind, Fetch, OutOfRange, Statement, StatementKind, Switch, SwitchEntry,
    SwitchKind, Symbol, Type, deeper,
};

use super::declarations::StatementRule;
use super::meanings::Meaning;
use super::{Checker, Written, erroneous};
use crate::limits;
use crate::syntax::{self, DeckStatement, ExpressionKind as Syntax, SimulaStatement, StatementKind as StatementSyntax};

impl<'t> Checker<'t> {
    /// Checks a statement that acts as a block, although it needs no frame.
    pub(super) fn with_local_labels(
        &mut self,
        statement: &'t syntax::Statement<'t>,
        rule: StatementRule<'_, 't>,
    ) -> Statement {
        let text = statement.labels.first().map_or(statement.span, |label| label.span.to(statement.span));
        self.in_scope(text, |this| {
            this.declare_labels(statement);
            rule(this, statement)
        })
    }

    /// Declares the labels in a statement, apart from those in its blocks and for statements.
    pub(super) fn declare_labels(&mut self, statement: &'t syntax::Statement<'t>) {
        for &name in &statement.labels {
            let label = self.declare_new(name, Meaning::Label);
            self.locals.labels.push(label);
        }
        let mut declare = |inner| deeper(|| self.declare_labels(inner));
        match &statement.kind {
            StatementSyntax::Block(block) if block.declarations.is_empty() => block.statements.iter().for_each(declare),
            StatementSyntax::Conditional(arms, otherwise) => {
                arms.iter().map(|(_, consequence)| consequence).chain(otherwise.as_deref()).for_each(declare);
            }
            StatementSyntax::While(_, body) | StatementSyntax::DoUntil(body, _) => declare(body),
            StatementSyntax::Case(_, arms) => arms.iter().for_each(declare),
            StatementSyntax::Deck(inner) => {
                if let DeckStatement::Thru(_, body) = &**inner {
                    declare(body);
                }
            }
            StatementSyntax::Large(inner) => inner.statements().for_each(declare),
            StatementSyntax::Simula(inner) => {
                if let SimulaStatement::Inspect(inspection) = &**inner {
                    inspection.otherwise.iter().for_each(declare);
                }
            }
            StatementSyntax::For(inner) if self.text.is_deck => deeper(|| self.declare_labels(&inner.body)),
            _ => {}
        }
    }

    /// In a deck a go to by a switch does nothing if the index is out of range.
    fn out_of_range(&self) -> OutOfRange {
        if self.text.is_deck { OutOfRange::DoesNothing } else { OutOfRange::Faults }
    }

    pub(super) fn go_to(&mut self, destination: Written<'t>) -> StatementKind {
        StatementKind::Goto { label: self.label(destination), out_of_range: self.out_of_range() }
    }

    /// A designational expression.
    pub(super) fn label(&mut self, expression: Written<'t>) -> Expression {
        let read = |symbol, fetch| Expression::variable(symbol, fetch, Type::Reference, None);
        match &expression.bare().kind {
            Syntax::Conditional(arms, last) => self.conditional(arms, last, Type::Reference, Self::label),
            Syntax::Identifier(name) => match &self.meaning(*name) {
                Meaning::Label(label) => read(label, Fetch::Reference),
                Meaning::Formal(formal, Specification::Label | Specification::Unspecified) => {
                    read(formal, Fetch::LastReference)
                }
                Meaning::Variable(variable, ValueType::Word) => read(variable, Fetch::Word),
                other => self.misused(*name, other, "a label"),
            },
            Syntax::Subscripted(name, subscripts) | Syntax::Call(name, subscripts)
                if self.is_switch_designator(expression) =>
            {
                match self.meaning(*name) {
                    Meaning::Switch(switch)
                    | Meaning::Formal(switch, Specification::Switch | Specification::Unspecified) => {
                        if let Some(extra) = subscripts.get(1) {
                            self.error("wrong number of subscripts", extra.span, "A switch takes one subscript.");
                        }
                        let index = self.whole_value(&subscripts[0], format_args!("A subscript"));
                        Expression::new(
                            ExpressionKind::SwitchEntry(switch, Box::new(index), name.span),
                            Type::Reference,
                        )
                    }
                    other => self.misused(*name, &other, "a switch"),
                }
            }
            _ => {
                let note = "A go to leads to a label, an element of a switch, or a conditional choice of them.";
                self.refuse("expected a label", expression.span, note)
            }
        }
    }

    /// Simula has parentheses where ALGOL has brackets.
    fn is_switch_designator(&self, expression: Written) -> bool {
        self.text.is_simula || matches!(expression.bare().kind, Syntax::Subscripted(..))
    }

    /// For an expression of unspecified formals, a reference that serves whether they are variables or labels.
    pub(super) fn variable_or_label(&mut self, expression: Written<'t>) -> Expression {
        let (name, subscript) = match &expression.bare().kind {
            Syntax::Conditional(arms, last) => {
                return self.conditional(arms, last, Type::Unspecified, Self::variable_or_label);
            }
            Syntax::Identifier(name) => (*name, None),
            Syntax::Subscripted(name, subscripts) => (*name, subscripts.first()),
            _ => return erroneous(),
        };
        let Meaning::Formal(formal, _) = self.meaning(name) else { return erroneous() };
        let Some(subscript) = subscript else {
            return Expression::variable(&formal, Fetch::Contents, Type::Unspecified, None);
        };
        let subscript = self.whole_value(subscript, format_args!("A subscript"));
        Expression::new(ExpressionKind::ElementOrLabel(formal, Box::new(subscript)), Type::Unspecified)
    }

    pub(super) fn switch_of_labels(&mut self, symbol: Symbol, entries: &'t [syntax::Expression<'t>]) -> Declaration {
        self.switch(symbol, SwitchKind::Labels(self.out_of_range()), entries, Self::label)
    }

    pub(super) fn switch(
        &mut self,
        symbol: Symbol,
        kind: SwitchKind,
        entries: &'t [syntax::Expression<'t>],
        check: impl Fn(&mut Self, Written<'t>) -> Expression,
    ) -> Declaration {
        self.within_limit(entries.len(), limits::TABLE_ENTRIES, "switch entries", entries[0].span);
        let entries = entries.iter().map(|entry| SwitchEntry { value: check(self, entry), span: entry.span }).collect();
        Declaration::Switch(Switch { symbol, kind, entries })
    }
}
