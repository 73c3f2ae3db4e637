//! All that a name can mean in Simula, apart from labels and switches, which are as in ALGOL.

use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_tree::{ArrayAccess, ClassId, Form, Symbol, Type};

use crate::checker::meanings::{Array, Meaning};

/// Something that is declared or specified.
pub struct Quantity {
    pub symbol: Symbol,
    /// That of its value, its elements or its result.
    pub ty: Type,
    pub kind: Kind,
}

pub enum Kind {
    Variable,
    /// A simple parameter that is not called by name.
    Parameter,
    Constant,
    /// A parameter called by name. If it is a reference, a hidden parameter has the shape of the actual.
    ByName(Option<Symbol>),
    Array(Array, ArrayAccess),
    Procedure(Procedure),
    FormalProcedure,
    Virtual(Virtual),
    Class(ClassId),
    Intrinsic(Intrinsic),
}

#[derive(Clone)]
pub struct Procedure {
    pub signature: Rc<Signature>,
    /// The variable for a function's result.
    pub result: Option<Symbol>,
}

#[derive(Clone)]
pub struct Virtual {
    /// The name in the virtual part.
    pub specified: Symbol,
    /// What follows `is` there. Without that, each match may have parameters of its own.
    pub signature: Option<Rc<Signature>>,
    /// The match in this class or its nearest prefix. The quantity then has that one's symbol and type.
    pub matched: Option<Procedure>,
}

/// What is compiled in line, since no procedure could do it or do it quickly.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Intrinsic {
    Mod,
    Rem,
    Rank,
    /// The library's way to make a character of a number.
    #[strum(serialize = "_character")]
    Character,
    SourceLine,
    LowerBound,
    UpperBound,
    Call,
    Resume,
    Throw,
    /// Every object has this as an attribute.
    #[strum(disabled)]
    Detach,
}

/// Whose a quantity is, when it is named without a dot.
#[derive(Clone)]
pub enum Owner {
    Block,
    /// The object whose class has the text.
    This(ClassId),
    /// The object that an inspect statement has put in this variable.
    Inspected(Symbol, ClassId),
    /// The file that this function gives: `sysin` or `sysout`.
    Standard(Symbol, ClassId),
}

#[derive(Default)]
pub struct Signature {
    pub formals: Vec<Formal>,
    /// What the heading says that it throws, if it says.
    pub throws: Option<Vec<ClassId>>,
}

#[derive(Clone)]
pub struct Formal {
    pub name: String,
    pub form: Form,
    pub ty: Type,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A text or an array is copied. Anything else that can be so passed is a value already.
    Value,
    Reference,
    Name,
    /// As ALGOL passes a string. Only the MCP's procedures have such parameters.
    String,
}

impl Quantity {
    pub fn meaning<'t>(self) -> Meaning<'t> {
        Meaning::Quantity(Rc::new(self), Owner::Block)
    }

    /// Whether it can be assigned to, after any subscripts.
    pub fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Variable | Kind::Parameter | Kind::ByName(_) | Kind::Array(..))
    }

    pub fn is_procedure(&self) -> bool {
        matches!(self.kind, Kind::Procedure(_) | Kind::FormalProcedure | Kind::Virtual(_))
    }

    /// The procedure that its name declares, or stands for in its class.
    pub fn declared_procedure(&self) -> Option<&Procedure> {
        match &self.kind {
            Kind::Procedure(procedure) => Some(procedure),
            Kind::Virtual(Virtual { matched, .. }) => matched.as_ref(),
            _ => None,
        }
    }

    /// What a call of it must suit, if that is known.
    pub fn signature(&self) -> Option<&Rc<Signature>> {
        match &self.kind {
            Kind::Procedure(procedure) => Some(&procedure.signature),
            Kind::Virtual(Virtual { signature, .. }) => signature.as_ref(),
            _ => None,
        }
    }

    /// How a message says what it is.
    pub fn describe(&self) -> &'static str {
        match self.kind {
            Kind::Variable => "a variable",
            Kind::Parameter | Kind::ByName(_) => "a parameter",
            Kind::Constant => "a constant",
            Kind::Array(..) => "an array",
            Kind::Class(_) => "a class",
            Kind::Intrinsic(_) => "a procedure that is compiled in line",
            _ if self.ty == Type::Nothing => "a procedure with no value",
            Kind::Procedure(_) | Kind::FormalProcedure | Kind::Virtual(_) => "a procedure",
        }
    }
}

impl Formal {
    /// Whether a hidden parameter follows it, with the shape of the actual.
    pub fn has_shape(&self) -> bool {
        self.mode == Mode::Name && self.form == Form::Simple && matches!(self.ty, Type::Object(_))
    }
}

/// The kind of cell that holds a value of this type.
pub fn cell_for(ty: Type) -> ValueType {
    match ty {
        Type::Integer | Type::Wide => ValueType::Integer,
        Type::Real | Type::Number => ValueType::Real,
        Type::Double | Type::Long => ValueType::Double,
        Type::Boolean => ValueType::Boolean,
        Type::Character => ValueType::Character,
        Type::Text => ValueType::Text,
        Type::Object(_) | Type::None => ValueType::Object,
        _ => ValueType::Word,
    }
}
