//! What Simula adds to the syntax tree.

use b6700_microcode::operator::ValueType;
use b6700_tree::{Form, as_text};
use serde::Serialize;

use super::{ArraySegment, Declaration, Expression, Name, Statement};

/// One file: classes and procedures for other files to use, or a program, or both.
#[derive(Serialize)]
pub struct Module<'t> {
    pub declarations: Vec<Declaration<'t>>,
    pub program: Option<Statement<'t>>,
}

#[derive(Clone, Copy, Serialize)]
pub enum SimulaType<'t> {
    Ref(Name<'t>),
    #[serde(untagged)]
    Plain(ValueType),
}

#[derive(Serialize)]
pub enum SimulaDeclaration<'t> {
    /// One that is given a value is a constant.
    Variables(SimulaType<'t>, Vec<(Name<'t>, Option<Expression<'t>>)>),
    Arrays(SimulaType<'t>, Vec<ArraySegment<'t>>),
    Procedure(Box<SimulaProcedure<'t>>),
    Class(Box<Class<'t>>),
    /// The files that it names have been read already.
    External,
}

/// The name and the parameters of a procedure or a class.
#[derive(Serialize)]
pub struct Heading<'t> {
    pub name: Name<'t>,
    pub formals: Vec<Name<'t>>,
    pub by_value: Vec<Name<'t>>,
    pub by_name: Vec<Name<'t>>,
    pub specifications: Vec<Specified<'t>>,
}

/// What some formals or virtual quantities are.
#[derive(Serialize)]
pub struct Specified<'t> {
    pub form: Form,
    pub of: Option<SimulaType<'t>>,
    pub names: Vec<Name<'t>>,
    /// The heading that a procedure must have.
    pub is: Option<Box<SimulaProcedure<'t>>>,
}

#[derive(Serialize)]
pub struct SimulaProcedure<'t> {
    #[serde(flatten)]
    pub heading: Heading<'t>,
    pub result: Option<SimulaType<'t>>,
    pub throws: Option<Vec<Name<'t>>>,
    pub body: Statement<'t>,
}

#[derive(Serialize)]
pub struct Class<'t> {
    pub prefix: Option<Name<'t>>,
    #[serde(flatten)]
    pub heading: Heading<'t>,
    pub protected: Vec<Name<'t>>,
    pub hidden: Vec<Name<'t>>,
    pub virtuals: Vec<Specified<'t>>,
    pub body: Statement<'t>,
}

#[derive(Serialize)]
pub enum SimulaExpression<'t> {
    Character(u8),
    Text(#[serde(serialize_with = "as_text")] &'t [u8]),
    None,
    NoText,
    /// An attribute of an object or a text, with any subscripts or parameters.
    Remote(Expression<'t>, Name<'t>, Vec<Expression<'t>>),
    New(Name<'t>, Vec<Expression<'t>>),
    This(Name<'t>),
    Qua(Expression<'t>, Name<'t>),
    Is(Expression<'t>, Name<'t>),
    In(Expression<'t>, Name<'t>),
}

#[derive(Serialize)]
pub enum SimulaStatement<'t> {
    /// With `:-`. The left parts, then the value.
    Denotes(Vec<Expression<'t>>, Expression<'t>),
    /// A call, or the making of an object.
    Evaluate(Expression<'t>),
    /// The block is a class that has no parameters of its own. These are its prefix's.
    PrefixedBlock(Class<'t>, Vec<Expression<'t>>),
    Inspect(Inspection<'t>),
    Inner,
    Activate(Activation<'t>),
    Try(Try<'t>),
    Throw(Expression<'t>),
    Switch(Choice<'t>),
}

#[derive(Serialize)]
pub struct Inspection<'t> {
    pub object: Expression<'t>,
    /// The one that follows a plain `do` has no class.
    pub clauses: Vec<(Option<Name<'t>>, Statement<'t>)>,
    pub otherwise: Option<Statement<'t>>,
}

#[derive(Serialize)]
pub struct Activation<'t> {
    pub reactivates: bool,
    pub process: Expression<'t>,
    pub timing: Option<(Timing, Expression<'t>)>,
    pub prior: bool,
}

/// The numbers are those that the library's `simulation.sim` knows them by. None of them is 0.
#[derive(Clone, Copy, PartialEq, Serialize, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Timing {
    At = 1,
    Delay = 2,
    Before = 3,
    After = 4,
}

#[derive(Serialize)]
pub struct Try<'t> {
    pub body: Statement<'t>,
    /// Each has a class, a variable and a handler.
    pub clauses: Vec<(Name<'t>, Name<'t>, Statement<'t>)>,
    pub finally: Option<Statement<'t>>,
}

/// Portable Simula's switch statement.
#[derive(Serialize)]
pub struct Choice<'t> {
    /// All the values that the key may have.
    pub range: Case<'t>,
    pub key: Expression<'t>,
    pub arms: Vec<(Vec<Case<'t>>, Statement<'t>)>,
}

/// One value, or the first and the last of several. `none` stands for all that no other case has.
pub type Case<'t> = (Expression<'t>, Option<Expression<'t>>);

impl<'t> Heading<'t> {
    /// One without parameters.
    pub fn of(name: Name<'t>) -> Heading<'t> {
        Heading { name, formals: Vec::new(), by_value: Vec::new(), by_name: Vec::new(), specifications: Vec::new() }
    }
}

impl<'t> SimulaStatement<'t> {
    /// The statements inside it that run in the same frame.
    pub fn parts(&self) -> Vec<&Statement<'t>> {
        match self {
            SimulaStatement::Inspect(Inspection { clauses, otherwise, .. }) => {
                clauses.iter().map(|(_, part)| part).chain(otherwise).collect()
            }
            SimulaStatement::Try(Try { body, clauses, finally }) => {
                [body].into_iter().chain(clauses.iter().map(|(.., part)| part)).chain(finally).collect()
            }
            SimulaStatement::Switch(Choice { arms, .. }) => arms.iter().map(|(_, part)| part).collect(),
            _ => Vec::new(),
        }
    }
}
