//! The syntax tree. It borrows its identifiers and strings from the tokens.
//!
//! What a program can repeat without nesting (terms of a sum, `else if` arms, labels) is a list here, so the depth of
//! the tree is bounded by [`crate::limits::NESTING`] and the passes may recurse over it.

mod burroughs;
mod pointers;

use b6700_microcode::layout::MANTISSA;
use b6700_microcode::operator::ValueType;
use b6700_microcode::source::Span;
use b6700_object::Specification;

pub use self::burroughs::*;
pub use self::pointers::*;
use crate::token::Number;

/// An identifier where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Name<'t> {
    pub text: &'t str,
    pub span: Span,
}

/// An arithmetic, Boolean or designational expression, or a string. Only declarations can tell them apart.
#[derive(Debug)]
pub struct Expression<'t> {
    pub form: Form<'t>,
    pub span: Span,
    /// Its value, if it is integer arithmetic on literals alone.
    pub constant: Option<i64>,
}

#[derive(Debug)]
pub enum Form<'t> {
    Number(Number),
    Logical(bool),
    String(&'t str),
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
    Format(&'t [u8]),
    CharacterTest(Box<CharacterTest<'t>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Debug)]
pub struct Link<'t> {
    pub operator: Infix,
    /// The operator's own span.
    pub span: Span,
    pub operand: Expression<'t>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Less,
    NotGreater,
    Equal,
    NotLess,
    Greater,
    NotEqual,
    And,
    Or,
    Implies,
    Equivalent,
}

/// The `[top:width]` of a partial word.
#[derive(Debug)]
pub struct Bits<'t> {
    pub top: Expression<'t>,
    pub width: Expression<'t>,
}

#[derive(Debug)]
pub struct Statement<'t> {
    pub labels: Vec<Name<'t>>,
    pub action: Action<'t>,
    /// Without the labels.
    pub span: Span,
}

#[derive(Debug)]
pub enum Action<'t> {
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
}

/// A call that runs on a stack of its own.
#[derive(Debug)]
pub struct Initiation<'t> {
    /// Whether it is a `call`, and not a `process`.
    pub coroutine: bool,
    pub procedure: Name<'t>,
    pub actuals: Vec<Expression<'t>>,
    pub task: Option<Expression<'t>>,
}

#[derive(Debug)]
pub struct Block<'t> {
    pub declarations: Vec<Declaration<'t>>,
    pub statements: Vec<Statement<'t>>,
    pub begin: Span,
    pub end: Span,
}

#[derive(Debug)]
pub struct For<'t> {
    pub variable: Expression<'t>,
    pub elements: Vec<ForElement<'t>>,
    pub body: Statement<'t>,
}

#[derive(Debug)]
pub enum ForElement<'t> {
    Once(Expression<'t>),
    StepUntil { first: Expression<'t>, step: Expression<'t>, limit: Expression<'t> },
    StepWhile { first: Expression<'t>, step: Expression<'t>, condition: Expression<'t> },
    While { value: Expression<'t>, condition: Expression<'t> },
}

#[derive(Debug)]
pub struct Declaration<'t> {
    pub declared: Declared<'t>,
    pub private: bool,
    pub comment: Option<Span>,
}

#[derive(Debug)]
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
}

/// The string after `microcode`.
#[derive(Clone, Copy, Debug)]
pub struct MicrocodeFile<'t> {
    pub path: &'t str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcedureForm {
    Plain,
    Retained,
    Instruction,
    Interpreter,
}

/// Arrays that share one list of bounds.
#[derive(Debug)]
pub struct ArraySegment<'t> {
    pub names: Vec<Name<'t>>,
    pub bounds: Vec<BoundPair<'t>>,
}

#[derive(Debug)]
pub struct BoundPair<'t> {
    pub lower: Expression<'t>,
    pub upper: Expression<'t>,
}

#[derive(Debug)]
pub struct Procedure<'t> {
    pub name: Name<'t>,
    pub control: bool,
    pub form: ProcedureForm,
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
    pub fn new(form: Form<'t>, span: Span) -> Expression<'t> {
        Expression { constant: crate::constant::fold(&form), form, span }
    }

    /// The expression inside any parentheses.
    pub fn bare(&self) -> &Expression<'t> {
        match &self.form {
            Form::Parenthesized(inner) => inner.bare(),
            _ => self,
        }
    }
}

impl Bits<'_> {
    /// Whether the field is known to be no wider than a mantissa.
    pub fn holds_integer(&self) -> bool {
        self.width.constant.is_some_and(|width| width <= MANTISSA.width().into())
    }
}
