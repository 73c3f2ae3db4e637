//! The declarations of the blocks that enclose a unit: all that a translator knows of the firmware and the MCP.

use std::collections::HashMap;

use b6700_microcode::code::Couple;
use b6700_microcode::operator::Operator;

use crate::exports::Export;
use crate::object::{Object, PROGRAM_LEVEL, SYSTEM_LEVEL};

/// The operators and level-1 declarations that a unit can name. Operators have a name space of their own.
#[derive(Clone, Debug)]
pub struct Environment {
    level: u8,
    operators: Vec<Operator>,
    exports: Vec<Export>,
    operator_names: HashMap<String, usize>,
    operator_capitals: HashMap<String, usize>,
    operator_couples: HashMap<Couple, usize>,
    export_names: HashMap<String, usize>,
    export_couples: HashMap<Couple, usize>,
}

impl Environment {
    /// What the MCP is compiled in: the firmware alone.
    pub fn for_system(operators: &[Operator]) -> Environment {
        Environment::new(SYSTEM_LEVEL, operators, &[])
    }

    /// What a user's program is compiled in: the firmware, and the outer block of `system`.
    pub fn for_programs(operators: &[Operator], system: &Object) -> Environment {
        Environment::with_exports(operators, system.exports())
    }

    /// As [`Environment::for_programs`], given just the MCP's exports.
    pub fn with_exports(operators: &[Operator], exports: &[Export]) -> Environment {
        Environment::new(PROGRAM_LEVEL, operators, exports)
    }

    fn new(level: u8, operators: &[Operator], exports: &[Export]) -> Environment {
        Environment {
            level,
            operator_names: operators.iter().map(|operator| operator.name.clone()).zip(0..).collect(),
            operator_capitals: operators.iter().map(|operator| operator.name.to_ascii_uppercase()).zip(0..).collect(),
            operator_couples: operators.iter().map(|operator| operator.couple).zip(0..).collect(),
            export_names: exports.iter().map(|export| export.name.clone()).zip(0..).collect(),
            export_couples: exports.iter().map(|export| export.couple).zip(0..).collect(),
            operators: operators.to_vec(),
            exports: exports.to_vec(),
        }
    }

    /// The level of the unit's outer block: 1 for the MCP, 2 for a program.
    pub fn level(&self) -> u8 {
        self.level
    }

    /// Whether the unit is the MCP.
    pub fn is_for_system(&self) -> bool {
        self.level == SYSTEM_LEVEL
    }

    /// Every operator.
    pub fn operators(&self) -> &[Operator] {
        &self.operators
    }

    /// The operator with exactly this name.
    pub fn operator(&self, name: &str) -> Option<&Operator> {
        self.operator_names.get(name).map(|&index| &self.operators[index])
    }

    /// The operator with this name, or failing that one that differs only in letter case.
    pub fn operator_in_any_case(&self, name: &str) -> Option<&Operator> {
        let folded = || self.operator_capitals.get(&name.to_ascii_uppercase()).map(|&index| &self.operators[index]);
        self.operator(name).or_else(folded)
    }

    /// The operator that this syllable runs.
    pub fn operator_at(&self, couple: Couple) -> Option<&Operator> {
        self.operator_couples.get(&couple).map(|&index| &self.operators[index])
    }

    /// Every declaration of the MCP's outer block, private ones too.
    pub fn exports(&self) -> &[Export] {
        &self.exports
    }

    /// The MCP's declaration of exactly this name.
    pub fn export(&self, name: &str) -> Option<&Export> {
        self.export_names.get(name).map(|&index| &self.exports[index])
    }

    /// The MCP's declaration in this cell.
    pub(crate) fn export_at(&self, couple: Couple) -> Option<&Export> {
        self.export_couples.get(&couple).map(|&index| &self.exports[index])
    }
}
