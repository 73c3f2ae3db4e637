//! The syntax tree. It borrows its identifiers and strings from the tokens.
//!
//! What a program can repeat without nesting (terms of a sum, `else if` arms, labels) is a list here, so the depth of
//! the tree is bounded by [`crate::limits::NESTING`] and the passes may recurse over it.

mod burroughs;
mod constant;
mod large;
mod pointers;
mod simula;

use b6700_microcode::layout::MANTISSA;
use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{Relation, as_text};
use serde::Serialize;

pub use self::burroughs::*;
pub use self::large::*;
pub use self::pointers::*;
pub use self::simula::*;
use crate::token::Number;

/// A program as it was written.
#[derive(Clone, Copy)]
pub enum Unit<'t> {
    Algol(&'t Statement<'t>),
    /// One in the B6700's ALGOL, and the block that declares that dialect's library.
    Large {
        program: &'t Statement<'t>,
        library: &'t Statement<'t>,
    },
    /// Its own file, and then the library's and those of its external declarations.
    Simula(&'t [Module<'t>]),
}

/// An identifier where it is written.
#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
pub struct Name<'t> {
    pub text: &'t str,
    #[serde(skip)]
    pub span: Span,
}

/// An arithmetic, Boolean or designational expression, or a string. Only declarations can tell them apart.
#[derive(Serialize)]
pub struct Expression<'t> {
    #[serde(flatten)]
    pub kind: ExpressionKind<'t>,
    #[serde(skip)]
    pub span: Span,
    /// Its value, if it is integer arithmetic on literals alone.
    #[serde(skip)]
    pub constant: Option<i64>,
}

#[derive(Serialize)]
pub enum ExpressionKind<'t> {
    Number(Number),
    Logical(bool),
    String(#[serde(serialize_with = "as_text")] &'t [u8]),
    Identifier(Name<'t>),
    /// An array element or a switch designator.
    Subscripted(Name<'t>, Vec<Expression<'t>>),
    Call(Name<'t>, Vec<Expression<'t>>),
    Parenthesized(Box<Expression<'t>>),
    Prefixed(Prefix, Box<Expression<'t>>),
    /// Operators of one precedence, applied from left to right.
    Chain(Box<Expression<'t>>, Vec<Link<'t>>),
    /// Pairs of condition and value, then the value after the last `else`.
    Conditional(Vec<(Expression<'t>, Expression<'t>)>, Box<Expression<'t>>),
    /// A primary, then each field taken from it in turn.
    PartialWord(Box<Expression<'t>>, Vec<Bits<'t>>),
    /// A left part and its value. This form and the next three are a deck's alone.
    Assignment(Box<Expression<'t>>, Box<Expression<'t>>),
    Concatenation(Box<Expression<'t>>, Vec<Insertion<'t>>),
    Row(ArrayRow<'t>),
    /// Compiled phrases.
    Format(#[serde(serialize_with = "as_text")] &'t [u8]),
    CharacterTest(Box<CharacterTest<'t>>),
    #[serde(untagged)]
    Large(Box<LargeExpression<'t>>),
    #[serde(untagged)]
    Simula(Box<SimulaExpression<'t>>),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Prefix {
    Plus,
    Minus,
    Not,
    /// `integer(x)`.
    Round,
    /// `real(b)`.
    AsReal,
    /// `Boolean(x)`.
    AsBoolean,
}

/// An operator and its right operand.
#[derive(Serialize)]
pub struct Link<'t> {
    #[serde(flatten)]
    pub operator: Infix,
    /// The operator's own span.
    #[serde(skip)]
    pub span: Span,
    #[serde(rename = "")]
    pub operand: Expression<'t>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Infix {
    Power,
    Times,
    /// A product in double precision.
    Mux,
    Divide,
    Div,
    Mod,
    Plus,
    Minus,
    Relation(Relation),
    And,
    Or,
    Implies,
    Equivalent,
    /// This and the rest are Simula's.
    AndThen,
    OrElse,
    Concatenate,
    Identical,
    NotIdentical,
}

/// The `[top:width]` of a partial word.
#[derive(Serialize)]
pub struct Bits<'t> {
    pub top: Expression<'t>,
    pub width: Expression<'t>,
}

#[derive(Serialize)]
pub struct Statement<'t> {
    #[serde(flatten)]
    pub kind: StatementKind<'t>,
    pub labels: Vec<Name<'t>>,
    /// Without the labels.
    #[serde(skip)]
    pub span: Span,
}

#[derive(Serialize)]
pub enum StatementKind<'t> {
    Dummy,
    /// The left parts, then the value.
    Assignment(Vec<Expression<'t>>, Expression<'t>),
    Goto(Expression<'t>),
    Call(Name<'t>, Vec<Expression<'t>>),
    /// A compound statement is a block without declarations.
    Block(Block<'t>),
    /// Pairs of condition and statement, then the statement after the last `else`.
    Conditional(Vec<(Expression<'t>, Statement<'t>)>, Option<Box<Statement<'t>>>),
    For(Box<For<'t>>),
    While(Expression<'t>, Box<Statement<'t>>),
    DoUntil(Box<Statement<'t>>, Expression<'t>),
    Case(Expression<'t>, Vec<Statement<'t>>),
    Initiate(Box<Initiation<'t>>),
    Deck(Box<DeckStatement<'t>>),
    Replace(Box<Replacement<'t>>),
    #[serde(untagged)]
    Large(Box<LargeStatement<'t>>),
    #[serde(untagged)]
    Simula(Box<SimulaStatement<'t>>),
}

/// A call that runs on a stack of its own.
#[derive(Serialize)]
pub struct Initiation<'t> {
    /// Whether it is a `call`, and not a `process`.
    pub coroutine: bool,
    pub procedure: Name<'t>,
    pub actuals: Vec<Expression<'t>>,
    pub task: Option<Expression<'t>>,
}

#[derive(Serialize)]
pub struct Block<'t> {
    pub declarations: Vec<Declaration<'t>>,
    pub statements: Vec<Statement<'t>>,
    #[serde(skip)]
    pub begin: Span,
    #[serde(skip)]
    pub end: Span,
}

#[derive(Serialize)]
pub struct For<'t> {
    pub variable: Expression<'t>,
    /// Whether it has Simula's `:-`.
    pub denotes: bool,
    pub elements: Vec<ForElement<'t>>,
    pub body: Statement<'t>,
}

#[derive(Serialize)]
pub enum ForElement<'t> {
    Once(Expression<'t>),
    StepUntil { first: Expression<'t>, step: Expression<'t>, limit: Expression<'t> },
    StepWhile { first: Expression<'t>, step: Expression<'t>, condition: Expression<'t> },
    While { value: Expression<'t>, condition: Expression<'t> },
}

#[derive(Serialize)]
pub struct Declaration<'t> {
    #[serde(flatten)]
    pub declared: Declared<'t>,
    pub private: bool,
    #[serde(skip)]
    pub comment: Option<Span>,
}

#[derive(Serialize)]
pub enum Declared<'t> {
    Variables {
        own: bool,
        kind: ValueType,
        names: Vec<Name<'t>>,
    },
    Arrays {
        own: bool,
        kind: ValueType,
        segments: Vec<ArraySegment<'t>>,
    },
    Switch {
        name: Name<'t>,
        entries: Vec<Expression<'t>>,
    },
    Procedure(Box<Procedure<'t>>),
    Deck(DeckDeclaration<'t>),
    Tables(TableKind, Vec<TableDeclaration<'t>>),
    /// Machine variables, each with the interpreter that it starts with.
    Machines(Vec<(Name<'t>, Name<'t>)>),
    Microcode(MicrocodeFile<'t>),
    MicrocodedInterpreter(Name<'t>, MicrocodeFile<'t>),
    #[serde(untagged)]
    Large(LargeDeclaration<'t>),
    #[serde(untagged)]
    Simula(SimulaDeclaration<'t>),
}

/// The string after `microcode`.
#[derive(Clone, Copy, Serialize)]
pub struct MicrocodeFile<'t> {
    pub path: &'t str,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum ProcedureKind {
    Plain,
    Retained,
    Instruction,
    Interpreter,
}

/// Arrays that share one list of bounds.
#[derive(Serialize)]
pub struct ArraySegment<'t> {
    pub names: Vec<Name<'t>>,
    pub bounds: Vec<BoundPair<'t>>,
}

#[derive(Serialize)]
pub struct BoundPair<'t> {
    pub lower: Expression<'t>,
    pub upper: Expression<'t>,
}

#[derive(Serialize)]
pub struct Procedure<'t> {
    pub name: Name<'t>,
    pub control: bool,
    pub kind: ProcedureKind,
    /// What it runs on, if not the boss machine.
    pub machine: Option<Name<'t>>,
    pub result: Option<ValueType>,
    pub formals: Vec<Name<'t>>,
    pub values: Vec<Name<'t>>,
    pub specifications: Vec<(Specification, Vec<Name<'t>>)>,
    pub lower_bounds: Vec<LowerBounds<'t>>,
    pub body: Statement<'t>,
}

impl<'t> Expression<'t> {
    pub fn new(kind: ExpressionKind<'t>, span: Span) -> Expression<'t> {
        Expression { constant: constant::fold(&kind), kind, span }
    }

    /// The expression inside any parentheses.
    pub fn bare(&self) -> &Expression<'t> {
        let mut expression = self;
        while let ExpressionKind::Parenthesized(inner) = &expression.kind {
            expression = inner;
        }
        expression
    }

    /// What it is, if it has one of the forms that only the B6700 has.
    pub fn large(&self) -> Option<&LargeExpression<'t>> {
        if let ExpressionKind::Large(large) = &self.bare().kind { Some(large) } else { None }
    }

    /// Whether it is a real number as written, perhaps with a minus sign.
    pub fn is_real_literal(&self) -> bool {
        let mut expression = self.bare();
        while let ExpressionKind::Prefixed(Prefix::Minus, operand) = &expression.kind {
            expression = operand.bare();
        }
        matches!(expression.kind, ExpressionKind::Number(number) if number.kind == ValueType::Real)
    }
}

impl<'t> From<Name<'t>> for Expression<'t> {
    fn from(name: Name<'t>) -> Expression<'t> {
        Expression::new(ExpressionKind::Identifier(name), name.span)
    }
}

impl<'t> Statement<'t> {
    /// The block or compound statement that it is, unless it has labels of its own.
    pub fn as_block(&self) -> Option<&Block<'t>> {
        match &self.kind {
            StatementKind::Block(block) if self.labels.is_empty() => Some(block),
            _ => None,
        }
    }

    /// Where it ends: its `end`, or its last character.
    pub fn last_symbol(&self) -> Span {
        match &self.kind {
            StatementKind::Block(block) => block.end,
            _ => Span { start: self.span.end.saturating_sub(1), ..self.span },
        }
    }
}

impl<'t> Block<'t> {
    /// The instruction procedures that it declares.
    pub fn instructions(&self) -> impl Iterator<Item = &Procedure<'t>> {
        self.declarations.iter().filter_map(|declaration| match &declaration.declared {
            Declared::Procedure(procedure) if procedure.kind == ProcedureKind::Instruction => Some(&**procedure),
            _ => None,
        })
    }
}

impl Bits<'_> {
    /// Whether the field is known to be no wider than a mantissa.
    pub fn holds_integer(&self) -> bool {
        self.width.constant.is_some_and(|width| width <= MANTISSA.width().into())
    }
}
