//! The declarations that the MCP offers to programs.

use std::fmt;

use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use serde::{Deserialize, Serialize};

/// A declaration in the MCP's outer block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    /// As declared.
    pub name: String,
    /// Its cell at level 1.
    pub couple: Couple,
    /// Whether only assembly and the compiler's own calls may name it.
    pub private: bool,
    /// The comment before the declaration.
    pub description: String,
    /// What it is.
    pub kind: ExportKind,
}

impl Export {
    /// For a procedure, its result, name and parameters, as the manual writes them.
    pub fn heading(&self) -> Option<String> {
        let ExportKind::Procedure(signature) = &self.kind else { return None };
        let formals = signature.formals.iter().map(|formal| match (formal.passing, formal.specification) {
            (Passing::Name, Specification::Simple(_)) => format!("name {} {}", formal.specification, formal.name),
            _ => format!("{} {}", formal.specification, formal.name),
        });
        let formals = formals.collect::<Vec<_>>().join(", ");
        let result = signature.result.map(|result| format!("{result} ")).unwrap_or_default();
        Some(if formals.is_empty() {
            format!("{result}{}", self.name)
        } else {
            format!("{result}{}({formals})", self.name)
        })
    }
}

/// What an exported cell holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportKind {
    /// A simple variable.
    Variable(ValueType),
    /// The descriptor of one row of such elements.
    Array(ValueType),
    /// A PCW.
    Procedure(Signature),
}

/// How a procedure is called.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// `None` for a proper procedure.
    pub result: Option<ValueType>,
    /// Its formal parameters, in order.
    pub formals: Vec<Formal>,
}

/// A formal parameter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Formal {
    /// As declared.
    pub name: String,
    /// By value or by name.
    pub passing: Passing,
    /// What the heading says of it.
    pub specification: Specification,
}

/// How a parameter is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Passing {
    /// Evaluated once, on entry.
    Value,
    /// Evaluated at each use.
    Name,
}

/// What a procedure heading says of a formal parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Specification {
    /// A value of this type.
    Simple(ValueType),
    /// An array with elements of this type.
    Array(ValueType),
    /// A procedure, with its result type if it has one.
    Procedure(Option<ValueType>),
    /// A label.
    Label,
    /// A switch.
    Switch,
    /// A string.
    String,
    /// Nothing, as the Revised Report allows.
    Unspecified,
    /// A file of Burroughs Extended ALGOL.
    File,
    /// A format, likewise.
    Format,
    /// A list, likewise.
    List,
}

impl fmt::Display for Specification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Specification::Simple(value) => write!(f, "{value}"),
            Specification::Array(element) => write!(f, "{element} array"),
            Specification::Procedure(Some(result)) => write!(f, "{result} procedure"),
            Specification::Procedure(None) => f.write_str("procedure"),
            Specification::Label => f.write_str("label"),
            Specification::Switch => f.write_str("switch"),
            Specification::String => f.write_str("string"),
            Specification::File => f.write_str("file"),
            Specification::Format => f.write_str("format"),
            Specification::List => f.write_str("list"),
            Specification::Unspecified => f.write_str("unspecified"),
        }
    }
}
