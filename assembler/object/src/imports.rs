//! Imports: the outer couples that a unit uses, kept by name so that a later firmware or MCP may move them.

use std::fmt;

use b6700_microcode::code::Couple;
use b6700_microcode::operator::{Inline, ValueType};
use serde::{Deserialize, Serialize};

use crate::exports::{Passing, Specification};

/// An operator or a level-1 cell that the code uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// As declared.
    pub name: String,
    /// The couple that stands for it in the code.
    pub couple: Couple,
    /// What the code takes it to be.
    pub shape: Shape,
}

/// As much of a declaration as the code that uses it depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// An operator of the firmware.
    Operator {
        /// The operands that follow it.
        inline: Vec<Inline>,
        /// How many words it takes from the stack.
        takes: usize,
        /// How many it leaves.
        leaves: usize,
    },
    /// A variable of the MCP.
    Variable(ValueType),
    /// An array of the MCP.
    Array(ValueType),
    /// A procedure of the MCP.
    Procedure {
        /// `None` for a proper procedure.
        result: Option<ValueType>,
        /// Its formal parameters.
        formals: Vec<(Passing, Specification)>,
    },
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shape::Operator { inline, takes, leaves } => {
                f.write_str("operator")?;
                inline.iter().try_for_each(|kind| write!(f, " {kind}"))?;
                write!(f, " ({takes} -> {leaves})")
            }
            Shape::Variable(value) => write!(f, "{value} variable"),
            Shape::Array(element) => write!(f, "{}", Specification::Array(*element)),
            Shape::Procedure { result, formals } => {
                let describe = |&(passing, specification)| match passing {
                    Passing::Value => format!("value {specification}"),
                    Passing::Name => format!("{specification}"),
                };
                let formals: Vec<_> = formals.iter().map(describe).collect();
                write!(f, "{}({})", Specification::Procedure(*result), formals.join(", "))
            }
        }
    }
}
