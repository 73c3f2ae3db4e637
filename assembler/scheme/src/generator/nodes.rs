//! Short ways to make the tree's usual nodes.

use b6700_source::Span;
use b6700_tree::{self as tree, ExpressionKind, Statement, StatementKind, Symbol, Type};

pub fn word(kind: ExpressionKind) -> tree::Expression {
    tree::Expression::new(kind, Type::Word)
}

pub fn contents(cell: &Symbol, span: Span) -> tree::Expression {
    word(ExpressionKind::Defined(cell.clone(), span))
}

pub fn statement(kind: StatementKind, span: Span) -> Statement {
    Statement { kind, labels: Vec::new(), span }
}

pub fn bind(bindings: Vec<(Symbol, tree::Expression)>, span: Span) -> Statement {
    statement(if bindings.is_empty() { StatementKind::Empty } else { StatementKind::Bind(bindings) }, span)
}

pub fn labelled(label: &Symbol, statements: Vec<Statement>, span: Span) -> Statement {
    Statement { kind: StatementKind::Compound(statements), labels: vec![label.clone()], span }
}
