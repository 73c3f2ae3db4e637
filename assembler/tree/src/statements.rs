//! Statements.

use std::rc::Rc;

use b6700_microcode::word::Word;
use b6700_source::Span;
use serde::Serialize;

use crate::outline::as_number;
use crate::{
    Attribute, Call, ClassId, Declaration, Element, Expression, Guard, OutOfRange, Primitive, Relation, Symbol, Throw,
    Try,
};

/// All that runs in one frame.
#[derive(Serialize)]
pub struct Block {
    /// Whether its frame is on the heap, and lasts as long as anything can reach it. So is every frame around such a
    /// one, but for the program's own.
    pub retained: bool,
    pub declarations: Vec<Declaration>,
    /// Every label of its statements, apart from those in inner blocks.
    #[serde(skip)]
    pub labels: Vec<Symbol>,
    pub statements: Vec<Statement>,
    #[serde(skip)]
    pub begin: Span,
    #[serde(skip)]
    pub end: Span,
}

impl Block {
    /// The body of a procedure that a front end has made itself, which declares nothing.
    pub fn of(statements: Vec<Statement>, span: Span) -> Block {
        Block { retained: false, declarations: Vec::new(), labels: Vec::new(), statements, begin: span, end: span }
    }
}

#[derive(Serialize)]
pub struct Statement {
    #[serde(flatten)]
    pub kind: StatementKind,
    pub labels: Vec<Symbol>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Serialize)]
pub enum StatementKind {
    Empty,
    Assignment(Assignment),
    /// An expression that is evaluated for its effect. It may leave a value to be discarded.
    Call {
        call: Expression,
        discards: bool,
    },
    /// The values are computed from left to right, and only then put in the cells, bit for bit.
    Bind(Vec<(Symbol, Expression)>),
    /// A call whose result is the running procedure's, and whose frame takes the place of that procedure's.
    TailCall(Box<Call>),
    Goto {
        label: Expression,
        out_of_range: OutOfRange,
    },
    Compound(Vec<Statement>),
    Block(Box<Block>),
    /// Runs the first statement whose condition holds.
    If {
        arms: Vec<(Condition, Statement)>,
        otherwise: Option<Box<Statement>>,
    },
    /// Runs the statement of this number, counting from 0.
    Case {
        index: Expression,
        arms: Vec<Statement>,
    },
    For(Box<For>),
    While(Condition, Box<Statement>),
    DoUntil(Box<Statement>, Condition),
    /// Runs a statement so many times.
    Repeat {
        count: Expression,
        body: Box<Statement>,
    },
    StartTask(Box<TaskStart>),
    Replace(Box<Replacement>),
    /// Among the statements of a class, those of its subclass.
    Inner,
    /// A statement that names the attributes of the object in a variable, as one of this class. It only runs its body,
    /// and is marked so that a debugger can give those names the same meaning.
    Connection {
        variable: Symbol,
        class: ClassId,
        body: Box<Statement>,
    },
    Try(Box<Try>),
    Throw(Throw),
    Guard(Box<Guard>),
    /// The instruction of this number in a guest machine's OPTABLE.
    Instruction {
        number: usize,
        operands: Vec<GuestOperand>,
    },
}

#[derive(Serialize)]
pub struct Condition {
    #[serde(flatten)]
    pub test: Expression,
    #[serde(skip)]
    pub span: Span,
}

/// The targets are found from left to right, then the value is computed, and then it is stored from right to left.
#[derive(Serialize)]
pub struct Assignment {
    pub targets: Vec<Target>,
    pub value: Expression,
}

#[derive(Clone, Serialize)]
pub struct Target {
    #[serde(flatten)]
    pub place: Place,
    /// If only some bits are to change.
    pub field: Option<Rc<Field>>,
    /// What is done to the value just before it is stored here.
    pub conversion: Option<Primitive>,
    pub store: Store,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Serialize)]
pub enum Place {
    /// A cell, or whatever the reference in it leads to when the value is stored.
    Variable(Symbol),
    /// What a parameter called by name stands for, which is found before the value is computed.
    Parameter(Symbol),
    Element(Rc<Element>),
    Attribute(Rc<Attribute>),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Store {
    /// As an operand, which a row of integers rounds.
    Operand,
    /// The same, into an actual parameter. Its type may differ, so the next target gets the value as it was before.
    IntoActual,
    /// Bit for bit, whatever is there.
    Word,
    Closure,
}

/// Some bits of a word.
#[derive(Serialize)]
pub struct Field {
    pub bits: Bits,
    /// Whether the rest of the word may have any tag, and so must be read without following it.
    pub of_any_word: bool,
}

/// The number of a field's top bit, and its width.
#[derive(Serialize)]
pub enum Bits {
    Constant(u16, u16),
    Computed(Expression, Expression),
}

#[derive(Serialize)]
pub struct For {
    /// The value of the controlled variable.
    pub variable: Expression,
    pub elements: Vec<ForElement>,
    pub body: Statement,
    /// That of the controlled variable.
    #[serde(skip)]
    pub span: Span,
}

/// In the last two, `next` is where the sum of the variable and the step goes.
#[derive(Serialize)]
pub enum ForElement {
    Once(Assignment),
    While(Assignment, Expression),
    StepWhile { first: Assignment, step: Expression, next: Target, condition: Expression },
    StepUntil { first: Assignment, step: Step, next: Target, limit: Expression },
}

#[derive(Serialize)]
pub enum Step {
    /// An integer that is not zero.
    Constant(i64),
    /// Any other number whose sign is known.
    Signed { value: Expression, upward: bool },
    /// A variable that cannot change between the addition and the test.
    Steady(Symbol),
    /// Evaluated once before each test.
    Computed { value: Expression, double: bool },
}

/// A call that runs on a stack of its own.
#[derive(Serialize)]
pub struct TaskStart {
    pub call: Call,
    /// Whether it takes turns with its parent, and does not run beside it.
    pub coroutine: bool,
    /// A reference to the variable that is to name the task.
    pub task: Option<Expression>,
}

/// Characters are moved to a destination from each source in turn. With no destination they are only passed over.
#[derive(Serialize)]
pub struct Replacement {
    pub destination: Option<Cursor>,
    pub transfers: Vec<Transfer>,
}

/// Where characters come from or go to, and the pointer variable that is to get the place where that stops.
#[derive(Serialize)]
pub struct Cursor {
    pub start: Expression,
    pub update: Option<Target>,
}

#[derive(Serialize)]
pub struct Transfer {
    pub source: Cursor,
    /// The most characters to take.
    pub count: Expression,
    pub manner: Manner,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Serialize)]
pub enum Manner {
    Characters,
    /// The destination first moves up to the start of a word.
    Words,
    /// The source is a number, to be written in decimal.
    Digits {
        signed: bool,
    },
    /// By this table.
    Translated(Expression),
    /// By these edits in turn. The count means nothing.
    Edited(Vec<Edit>),
    /// While each character passes a test against `operand`. What is left of the count goes to `remainder`.
    While {
        test: CharacterTest,
        operand: Expression,
        remainder: Option<Target>,
    },
}

#[derive(Serialize)]
pub enum Edit {
    /// A pointer to a table of micro-operators.
    Table(Expression),
    /// One micro-operator, and its count.
    Single(#[serde(serialize_with = "as_number")] Word, Expression),
}

#[derive(Clone, Copy, Serialize)]
pub enum CharacterTest {
    Related(Relation),
    InSet,
    NotInSet,
}

/// An instruction's operand is always a cell of the guest's environment.
#[derive(Serialize)]
pub enum GuestOperand {
    Cell(Symbol),
    /// A number or a Boolean, which the instruction may not assign to. `kind` is as for [`Primitive::SetKind`].
    Constant {
        #[serde(serialize_with = "as_number")]
        word: Word,
        kind: Option<b6700_microcode::layout::ActualKind>,
        #[serde(skip)]
        text: Symbol,
    },
    /// An actual parameter, which is put in a cell on entry to the procedure.
    Actual {
        value: Expression,
        #[serde(skip)]
        text: Symbol,
    },
}
