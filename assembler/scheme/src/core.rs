//! The few forms that all others are reduced to.
//!
//! Names have been resolved, so there are no scopes here. A `let` is some definitions and then its body, and its
//! variables belong to the procedure that it lies in.

use b6700_microcode::datum::Special;
use b6700_source::Span;
use b6700_tree::Symbol;

use crate::datum::{Datum, DatumKind};

/// An index into [`Program::variables`]. They are numbered in the order in which their scopes begin.
pub type VariableId = usize;
/// Procedures are numbered from 1 in the same way.
pub type ProcedureId = usize;

/// The program itself, as the procedure around all others.
pub const TOP_LEVEL: ProcedureId = 0;
/// The vector of the names of the program's symbols, which the compiler fills and the library adds to.
pub const SYMBOL_NAMES: VariableId = 0;
/// The library's procedure that an operator calls when it refuses a value.
pub const REPORT_MISUSE: VariableId = 1;

pub struct Program {
    pub variables: Vec<Variable>,
    /// How many there are, with the top level.
    pub procedures: usize,
    /// The library's definitions, and then the program's own forms.
    pub forms: Vec<Expression>,
}

pub struct Variable {
    pub name: String,
    pub span: Span,
    pub origin: Origin,
    /// Whether it is the target of a `set!`, or of a second definition.
    pub is_assigned: bool,
    /// Whether any text that uses it comes before the end of its definition.
    pub is_used_early: bool,
    /// Whether the expander has passed the end of its definition.
    pub is_defined: bool,
    pub uses: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It has its value from the start of its scope.
    Bound,
    /// A definition in a body, or a `letrec`.
    Internal,
    Global,
    Library,
}

pub struct Expression {
    pub form: Form,
    pub span: Span,
}

pub enum Form {
    Constant(DatumKind),
    Reference(VariableId),
    Assignment(VariableId, Box<Expression>),
    /// The scope of a variable begins here, before its definition.
    Declaration(VariableId),
    Definition(VariableId, Box<Expression>),
    /// Pairs of test and consequence, and the alternative.
    Conditional(Vec<(Expression, Expression)>, Box<Expression>),
    /// Each of these three has at least one part.
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Sequence(Vec<Expression>),
    Lambda(Box<Lambda>),
    Call(Box<Call>),
    Loop(Box<Loop>),
    Primitive(Primitive, Vec<Expression>),
}

pub struct Lambda {
    pub id: ProcedureId,
    pub name: String,
    pub parameters: Vec<VariableId>,
    /// Whether the last parameter is a list of all further arguments.
    pub is_variadic: bool,
    /// Variables with lower numbers are bound outside it.
    pub first_variable: VariableId,
    pub span: Span,
    pub body: Expression,
}

pub struct Call {
    pub callee: Expression,
    pub arguments: Vec<Expression>,
    /// Whether the last argument is a list of arguments.
    pub spreads: bool,
}

/// A named `let` that needs no procedure. Each call of its name is a jump back to its start.
pub struct Loop {
    pub name: VariableId,
    pub variables: Vec<VariableId>,
    pub initial: Vec<Expression>,
    pub body: Expression,
}

/// What only the library can name.
pub enum Primitive {
    /// An operator, with the numbers that follow it in the code. A test leaves a Boolean of ALGOL's and not a value.
    Operator { operator: Symbol, inline: Vec<u16>, is_test: bool },
    /// A procedure of the MCP.
    System { procedure: Symbol, gives_value: bool },
}

impl Variable {
    pub fn is_global(&self) -> bool {
        matches!(self.origin, Origin::Global | Origin::Library)
    }
}

impl Lambda {
    pub fn required(&self) -> usize {
        self.parameters.len() - usize::from(self.is_variadic)
    }
}

impl Call {
    /// The variable that it calls, unless the callee or the number of arguments has to be computed.
    pub fn callee_variable(&self) -> Option<VariableId> {
        if let (Form::Reference(variable), false) = (&self.callee.form, self.spreads) { Some(*variable) } else { None }
    }
}

impl Expression {
    pub fn constant(datum: &Datum, span: Span) -> Expression {
        Expression { form: Form::Constant(datum.kind.clone()), span }
    }

    pub fn special(special: Special, span: Span) -> Expression {
        Expression { form: Form::Constant(DatumKind::Special(special)), span }
    }

    /// The value of the last, after the others have been evaluated.
    pub fn sequence(mut parts: Vec<Expression>, span: Span) -> Expression {
        match parts.len() {
            0 => Expression::special(Special::Unspecified, span),
            1 => parts.remove(0),
            _ => Expression { form: Form::Sequence(parts), span },
        }
    }

    /// The expressions directly inside it.
    pub fn parts(&self) -> Vec<&Expression> {
        match &self.form {
            Form::Constant(_) | Form::Reference(_) | Form::Declaration(_) => Vec::new(),
            Form::Assignment(_, value) | Form::Definition(_, value) => vec![value],
            Form::Conditional(arms, last) => arms.iter().flat_map(|(test, arm)| [test, arm]).chain([&**last]).collect(),
            Form::And(parts) | Form::Or(parts) | Form::Sequence(parts) | Form::Primitive(_, parts) => {
                parts.iter().collect()
            }
            Form::Lambda(lambda) => vec![&lambda.body],
            Form::Call(call) => [&call.callee].into_iter().chain(&call.arguments).collect(),
            Form::Loop(repeated) => repeated.initial.iter().chain([&repeated.body]).collect(),
        }
    }
}
