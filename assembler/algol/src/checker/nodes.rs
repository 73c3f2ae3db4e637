//! Short ways to make the nodes of the checked tree that many rules need. Nothing here checks anything.

use std::rc::Rc;

use b6700_object::{Passing, Specification};
use b6700_source::Span;
use b6700_tree::{
    Assignment, Block, Callee, Element, ElementFetch, Expression, ExpressionKind, Fetch, Parameter, Place, Primitive,
    Procedure, ProcedureKind, Relation, RunsOn, Statement, StatementKind, Store, Symbol, Target, Type,
};

pub fn logical(value: bool) -> Expression {
    Expression::new(ExpressionKind::Logical(value), Type::Boolean)
}

/// The descriptor of some bytes that are kept among the program's strings.
pub fn packed_string(bytes: &[u8]) -> Expression {
    Expression::new(ExpressionKind::String(bytes.to_vec()), Type::Reference)
}

/// The word in a cell, to be passed on as it is.
pub fn contents(symbol: &Symbol) -> Expression {
    Expression::variable(symbol, Fetch::Contents, Type::Reference, None)
}

pub fn integer_in(variable: &Symbol) -> Expression {
    Expression::variable(variable, Fetch::Value, Type::Integer, None)
}

/// The descriptor of what lies under an array's first subscripts, of which there may be none.
pub fn row_descriptor(within: Rc<Element>) -> Expression {
    let kind = match within.subscripts[..] {
        [] => ExpressionKind::Rows(within.array.clone()),
        _ => ExpressionKind::Element(within, ElementFetch::Row),
    };
    Expression::new(kind, Type::Reference)
}

/// A comparison that cannot fault, and so needs no place in the source.
pub fn compared(left: Expression, relation: Relation, right: Expression) -> Expression {
    left.with(Primitive::Compare(relation), [right], Type::Boolean, None)
}

/// `if test then yes else no`.
pub fn either_value(test: Expression, yes: Expression, no: Expression, ty: Type) -> Expression {
    Expression::new(ExpressionKind::Conditional(vec![(test, yes)], Box::new(no)), ty)
}

/// The call of one of the MCP's procedures.
pub fn system_call(name: &'static str, actuals: impl Into<Vec<Expression>>, ty: Type, at: Option<Span>) -> Expression {
    Expression::call(Callee::System(name), actuals.into(), ty, at)
}

/// The same for a proper procedure: one that gives no value.
pub fn proper_system_call(name: &'static str, actuals: impl Into<Vec<Expression>>) -> Expression {
    system_call(name, actuals, Type::Nothing, None)
}

/// A cell that is stored into with no conversion.
pub fn plain_target(symbol: &Symbol, store: Store, span: Span) -> Target {
    Target { place: Place::Variable(symbol.clone()), field: None, conversion: None, store, span }
}

/// Stores an operand in a variable, with no conversion.
pub fn assignment_to(variable: &Symbol, value: Expression) -> Assignment {
    Assignment { targets: vec![plain_target(variable, Store::Operand, variable.span())], value }
}

/// The same for a word that need not be an operand, such as a text or a reference to an object.
pub fn word_assignment_to(variable: &Symbol, value: Expression) -> Assignment {
    Assignment { targets: vec![plain_target(variable, Store::Word, variable.span())], value }
}

/// An assignment whose value is wanted afterwards.
pub fn as_expression(assignment: Assignment, ty: Type) -> Expression {
    Expression::new(ExpressionKind::Assignment(Box::new(assignment)), ty)
}

/// Gives an operand, and also stores it in a variable.
pub fn stored_in(variable: &Symbol, value: Expression) -> Expression {
    let ty = value.ty;
    as_expression(assignment_to(variable, value), ty)
}

/// A call as a statement.
pub fn for_effect(call: Expression) -> StatementKind {
    StatementKind::Call { discards: call.ty != Type::Nothing, call }
}

/// A statement without labels.
pub fn statement_of(kind: StatementKind, span: Span) -> Statement {
    Statement { kind, labels: Vec::new(), span }
}

pub fn parameter(symbol: Symbol, passing: Passing, specification: Specification) -> Parameter {
    Parameter { symbol, passing, specification, evaluation: None, lower_bounds: Vec::new() }
}

/// An ordinary procedure with no value, from which any other differs in a few fields.
pub fn procedure_node(symbol: Symbol, parameters: Vec<Parameter>, body: Block) -> Procedure {
    Procedure {
        symbol,
        kind: ProcedureKind::Plain,
        control: false,
        counts_parameters: false,
        parameters,
        result: None,
        runs_on: RunsOn::Boss,
        body,
    }
}
