//! Expressions. Each gives one item, which is a word or a double, and evaluates its operands from left to right.
//!
//! An `at` is the text at which a fault is reported. Without one, that is wherever the last one was.

use std::rc::Rc;

use b6700_microcode::layout::ActualKind;
use b6700_microcode::number::to_integer;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::Span;
use serde::Serialize;

use crate::outline::{as_number, as_text};
use crate::{
    Assignment, Attribute, AttributeFetch, ClassId, Closure, Parameter, Primitive, Procedure, Shape, Statement, Symbol,
    VirtualCall,
};

#[derive(Serialize)]
pub struct Expression {
    #[serde(flatten)]
    pub kind: ExpressionKind,
    #[serde(rename = "type")]
    pub ty: Type,
}

/// What an expression gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Integer,
    /// An integer sum or product. If it has outgrown a word's 39 bits, it has been rounded to a real.
    Wide,
    /// A number that takes two words if one would lose digits, and is exact if it is an integer.
    Long,
    Real,
    Double,
    /// Integer or real, as only the running program can tell.
    Number,
    Boolean,
    /// Bits that are never converted.
    Word,
    Event,
    Task,
    Pointer,
    Closure,
    Character,
    Text,
    /// A reference to an object that is in this class, or none.
    Object(ClassId),
    /// The reference to no object.
    None,
    /// Anything that leads to something else: a label, a string, an array, or a parameter called by name.
    Reference,
    /// Whatever an actual parameter turns out to be.
    Unspecified,
    /// What a proper procedure gives.
    Nothing,
}

#[derive(Serialize)]
pub enum ExpressionKind {
    Literal(#[serde(serialize_with = "as_number")] Word),
    /// Its two words.
    DoubleLiteral([Word; 2]),
    Logical(bool),
    String(#[serde(serialize_with = "as_text")] Vec<u8>),
    Variable {
        symbol: Symbol,
        fetch: Fetch,
        #[serde(skip)]
        at: Option<Span>,
    },
    Element(Rc<Element>, ElementFetch),
    Attribute(Rc<Attribute>, AttributeFetch),
    /// The object of this class, or of a subclass, whose text this is.
    This(ClassId),
    Shape(Shape),
    /// The row or rows that an array's first subscript chooses from.
    Rows(Symbol),
    /// What lies under some first subscripts of an array, as an array with so many dimensions.
    Subarray(Rc<Element>, usize),
    /// Gives an array whose storage is borrowed the rows of another. It leaves nothing.
    Borrow(Symbol, Box<Expression>),
    PointerToElement(Rc<Element>),
    /// A pointer to the first character of a row.
    PointerToRow(Box<Expression>, #[serde(skip)] Span),
    /// One of the running frame's flags. Reading that of overflow turns it off.
    Flag(Flag),
    /// A first operand, and what is then done to it.
    Operations(Box<Expression>, Vec<Operation>),
    /// Pairs of condition and value, and the value if no condition holds.
    Conditional(Vec<(Expression, Expression)>, Box<Expression>),
    /// It gives the value that it stores.
    Assignment(Box<Assignment>),
    Call(Box<Call>),
    /// An entry of a switch, or of a formal that stands for one.
    SwitchEntry(Symbol, Box<Expression>, #[serde(skip)] Span),
    /// A subscripted formal that may be an array or a switch: a reference to the element, or the label.
    ElementOrLabel(Symbol, Box<Expression>),

    /// An actual parameter that is evaluated each time that its formal is used.
    Thunk(Box<Thunk>),
    /// A reference to a copy of a value, which lasts until the statement ends.
    Copy(Box<Expression>),
    /// A function without parameters as an actual parameter, which is its own thunk.
    Function(Symbol),
    /// Any other procedure as an actual parameter.
    Adapter(Rc<Adapter>, #[serde(skip)] Span),
    /// A procedure that is declared where it is passed.
    Anonymous(Box<Procedure>),
    /// A reference to an adapter that lasts as long as the procedure's own environment, to make a closure of.
    LastingAdapter(Rc<Adapter>, #[serde(skip)] Span),

    /// The word in a cell. It is a fault if that is still the closure of no procedure.
    Defined(Symbol, #[serde(skip)] Span),
    Closure(Closure),
    /// Some statements, and then a value. No go to may enter or leave them.
    Sequence(Vec<Statement>, Box<Expression>),
    /// Conditions that are evaluated until one has this value. That is then the result, and otherwise its opposite is.
    ShortCircuit(bool, Vec<Expression>),

    /// A kind of actual parameter, as an operand.
    Kind(ActualKind),
    /// The kind of what has been passed for a formal.
    KindOf(Symbol),
    /// A value that uses an unspecified formal. It is a fault unless the actual has that kind.
    Checked {
        formal: Symbol,
        kind: Box<Expression>,
        value: Box<Expression>,
        #[serde(skip)]
        at: Option<Span>,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Flag {
    TrueFalse,
    Overflow,
}

/// What is wanted of a cell.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Fetch {
    /// Its value, after following references and running thunks. A double that a reference leads to is rounded.
    Value,
    /// The same, but a double stays whole.
    WholeValue,
    /// The closure that it leads to.
    Closure,
    /// The word that is in it, whatever that is.
    Word,
    /// The reference or descriptor that is in it, fit to be passed on.
    Contents,
    /// A reference to the cell, for an operator to use at once.
    Address,
    /// A reference to the cell, fit to be passed on.
    Reference,
    /// The last reference in the chain that starts at it.
    LastReference,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum ElementFetch {
    Value,
    Double,
    Word,
    Reference,
    /// There are further dimensions, so the element is itself a row.
    Row,
}

#[derive(Serialize)]
pub struct Element {
    pub array: Symbol,
    /// The object whose attribute the array is, unless that is among the frames around this text.
    pub object: Option<Expression>,
    pub access: ArrayAccess,
    pub subscripts: Vec<Subscript>,
    /// Whether the subscripts may be evaluated in any order.
    pub in_any_order: bool,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum ArrayAccess {
    /// It is declared or specified as an array.
    Declared,
    /// It is a formal that may be an array only on some calls.
    Unspecified,
    /// It is a variable that holds the descriptor of a row, whose elements count from 0.
    Descriptor,
}

/// A whole number plus a constant.
#[derive(Serialize)]
pub struct Subscript {
    #[serde(flatten)]
    pub value: Expression,
    pub plus: Option<i64>,
}

/// Applies a primitive to the value so far and to any further operands.
#[derive(Serialize)]
pub struct Operation {
    #[serde(flatten)]
    pub primitive: Primitive,
    #[serde(rename = "")]
    pub operands: Vec<Expression>,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(skip)]
    pub at: Option<Span>,
}

#[derive(Serialize)]
pub struct Call {
    #[serde(flatten)]
    pub callee: Callee,
    pub actuals: Vec<Expression>,
    /// Whether the result has two words.
    pub gives_double: bool,
    #[serde(skip)]
    pub at: Option<Span>,
}

#[derive(Serialize)]
pub enum Callee {
    Procedure(Symbol),
    /// A formal procedure. It takes every parameter by name, and always gives a result.
    Formal(Symbol),
    /// A procedure that a class declares, with the object that it is to run in.
    Method(Symbol, Expression),
    Virtual(VirtualCall),
    /// A new object. If its class is declared by another class, it belongs to this object of that.
    New(ClassId, Option<Expression>),
    /// An opened closure, which is called as a formal procedure is.
    Computed(Expression),
    /// A value that must be a [`Closure`], and must take as many parameters as it is given.
    Closure(Expression),
    /// An operator, with the numbers that follow it in the code.
    Operator(Symbol, Vec<u16>),
    /// The MCP's procedure of this name, whatever the program has declared.
    System(&'static str),
}

#[derive(Serialize)]
pub struct Thunk {
    /// What the debugger calls it.
    #[serde(skip)]
    pub text: String,
    #[serde(flatten)]
    pub value: Expression,
    /// Whether it must refuse to be called with parameters. It must if its formal may be used as a procedure, and if it
    /// gives a reference, which such a caller would take for a value.
    pub counts_parameters: bool,
    #[serde(skip)]
    pub span: Span,
}

/// What the call of a formal procedure enters. It takes its parameters by name and makes the real call.
#[derive(Serialize)]
pub struct Adapter {
    pub procedure: Symbol,
    pub parameters: Vec<Parameter>,
    pub call: Expression,
    pub gives: Gives,
}

/// What a call leaves.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Gives {
    Nothing,
    Value,
    Closure,
}

impl From<ValueType> for Type {
    fn from(kind: ValueType) -> Type {
        match kind {
            ValueType::Real => Type::Real,
            ValueType::Integer => Type::Integer,
            ValueType::Boolean => Type::Boolean,
            ValueType::Word => Type::Word,
            ValueType::Event => Type::Event,
            ValueType::Task => Type::Task,
            ValueType::Double => Type::Double,
            ValueType::Pointer => Type::Pointer,
            ValueType::Closure => Type::Closure,
            ValueType::Character | ValueType::Hex => Type::Character,
            ValueType::Text => Type::Text,
            ValueType::Object => Type::Object(ClassId::ANY),
        }
    }
}

impl Expression {
    pub fn new(kind: ExpressionKind, ty: Type) -> Expression {
        Expression { kind, ty }
    }

    /// An integer that fits a word.
    ///
    /// # Panics
    /// If it does not fit.
    pub fn integer(value: i64) -> Expression {
        let word = b6700_microcode::number::from_integer(value).expect("only constants that fit a word are folded");
        Expression::new(ExpressionKind::Literal(word), Type::Integer)
    }

    pub fn variable(symbol: &Symbol, fetch: Fetch, ty: Type, at: Option<Span>) -> Expression {
        Expression::new(ExpressionKind::Variable { symbol: symbol.clone(), fetch, at }, ty)
    }

    pub fn call(callee: Callee, actuals: Vec<Expression>, ty: Type, at: Option<Span>) -> Expression {
        Expression::new(
            ExpressionKind::Call(Box::new(Call { callee, actuals, gives_double: ty == Type::Double, at })),
            ty,
        )
    }

    /// Its value, if it is an integer literal.
    pub fn constant(&self) -> Option<i64> {
        match self.kind {
            ExpressionKind::Literal(word) if self.ty == Type::Integer => to_integer(word),
            _ => None,
        }
    }

    /// A primitive of one operand, applied to this.
    #[must_use]
    pub fn then(self, primitive: Primitive, ty: Type) -> Expression {
        self.with(primitive, [], ty, None)
    }

    /// A primitive, applied to this and to further operands.
    #[must_use]
    pub fn with(
        self,
        primitive: Primitive,
        operands: impl Into<Vec<Expression>>,
        ty: Type,
        at: Option<Span>,
    ) -> Expression {
        let (first, mut operations) = match self.kind {
            ExpressionKind::Operations(first, operations) => (first, operations),
            _ => (Box::new(self), Vec::new()),
        };
        operations.push(Operation { primitive, operands: operands.into(), ty, at });
        Expression::new(ExpressionKind::Operations(first, operations), ty)
    }

    /// The same item, taken to have another type.
    #[must_use]
    pub fn retyped(self, ty: Type) -> Expression {
        if ty == self.ty { self } else { self.then(Primitive::Retype, ty) }
    }
}
