//! Classes, and what is done with their objects.

use b6700_source::Span;
use serde::Serialize;

use crate::{Block, Expression, Parameter, Symbol};

/// An index into [`Program::classes`](crate::Program::classes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "String")]
pub struct ClassId(pub usize);

impl ClassId {
    /// What every object is in. It is not in the list.
    pub const ANY: ClassId = ClassId(usize::MAX);
}

impl From<ClassId> for String {
    fn from(class: ClassId) -> String {
        if class == ClassId::ANY { "any class".into() } else { format!("class {}", class.0) }
    }
}

/// An object has the parameters and declarations of its class's prefixes and then of its class, all in one frame. It
/// runs the statements of the outermost prefix, and those of each subclass in the place of the `Inner` among them.
#[derive(Serialize)]
pub struct Class {
    pub symbol: Symbol,
    pub id: ClassId,
    /// It is declared in the same frame, or in a prefix of the class that declares this one.
    pub prefix: Option<ClassId>,
    pub parameters: Vec<Parameter>,
    /// The virtual procedures that it adds to its prefix's.
    pub virtuals: Vec<Symbol>,
    pub matches: Vec<Match>,
    /// Whether it is a block with a prefix, whose one object cannot detach.
    pub is_block: bool,
    /// Whether anything detaches an object that is known to be in this class.
    pub detaches: bool,
    pub body: Block,
}

/// What a virtual quantity means in a class and its subclasses, unless they match it again.
#[derive(Serialize)]
pub enum Match {
    Procedure {
        virtual_procedure: Symbol,
        procedure: Symbol,
    },
    /// A virtual label or switch is a variable, which is given this one when the object is made.
    Jump {
        variable: Symbol,
        target: Symbol,
    },
}

/// A cell of an object.
#[derive(Serialize)]
pub struct Attribute {
    pub symbol: Symbol,
    pub object: Expression,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum AttributeFetch {
    Word,
    Double,
    Reference,
}

/// A call that finds its procedure by the class of its object.
#[derive(Serialize)]
pub struct VirtualCall {
    pub virtual_procedure: Symbol,
    /// What the object is known to be in.
    pub class: ClassId,
    pub object: Expression,
}

/// What an actual parameter is, for a procedure that must check that when it is called. `simula/objects.alg` in the
/// MCP's library has the rules, and these numbers.
#[derive(Clone, Copy, Serialize)]
pub struct Shape {
    pub form: Form,
    #[serde(rename = "of")]
    pub ty: crate::Type,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Form {
    Simple = 0,
    Array = 1,
    Procedure = 2,
    Label = 3,
    Switch = 4,
}
