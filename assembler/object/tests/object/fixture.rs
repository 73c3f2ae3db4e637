//! A small firmware and MCP to build against, so that these tests do not change when the real ones do.

use b6700_microcode::code::Couple;
use b6700_microcode::operator::{Inline, InlineOperand, Operator, ValueType};
use b6700_object::{Environment, Export, ExportKind, Formal, Passing, Signature, Specification};
use proptest::test_runner::{Config, RngSeed};

pub fn couple(level: u8, offset: u16) -> Couple {
    Couple::new(level, offset).unwrap()
}

type Heading<'a> = (&'a str, &'a [(&'a str, Inline)]);

pub fn operators() -> Vec<Operator> {
    let plain = ["ADD", "ZERO", "ONE", "STOD", "PUSH", "MKST", "ENTR", "EXIT", "RETN", "DBUN", "STFF"];
    let shaped: [(_, &[_]); 10] = [
        ("VALC", &[("cell", Inline::Couple)]),
        ("NAMC", &[("cell", Inline::Couple)]),
        ("LT16", &[("n", Inline::Number)]),
        ("LT48", &[("bits", Inline::Literal)]),
        ("BRUN", &[("to", Inline::Target)]),
        ("BRFL", &[("to", Inline::Target)]),
        ("MPCW", &[("code", Inline::Entry)]),
        ("MSTR", &[("string", Inline::Text)]),
        ("ISOL", &[("top", Inline::Number), ("width", Inline::Number)]),
        // A user's microcode may call an operator anything, even a keyword of assembly.
        ("SWITCH", &[("cell", Inline::Couple), ("to", Inline::Target)]),
    ];
    let declare = |((name, inline), offset): (Heading, u16)| Operator {
        name: name.to_owned(),
        couple: couple(0, offset),
        inline: inline.iter().map(|&(name, kind)| InlineOperand { name: name.to_owned(), kind }).collect(),
        takes: Vec::new(),
        leaves: Vec::new(),
        private: false,
        description: String::new(),
    };
    plain.map(|name| (name, [].as_slice())).into_iter().chain(shaped).zip(5..).map(declare).collect()
}

pub fn exports() -> Vec<Export> {
    let integer = |name: &str| Formal {
        name: name.to_owned(),
        passing: Passing::Value,
        specification: Specification::Simple(ValueType::Integer),
    };
    let outinteger = Signature { result: None, formals: vec![integer("channel"), integer("n")] };
    let declarations = [
        ("stacks", ExportKind::Array(ValueType::Word)),
        ("clock", ExportKind::Variable(ValueType::Integer)),
        ("outinteger", ExportKind::Procedure(outinteger)),
    ];
    let export = |((name, kind), offset): ((&str, _), _)| Export {
        name: name.to_owned(),
        couple: couple(1, offset),
        private: false,
        description: String::new(),
        kind,
    };
    declarations.into_iter().zip(2..).map(export).collect()
}

pub fn environment() -> Environment {
    Environment::with_exports(&operators(), &exports())
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6700), failure_persistence: None, ..Config::default() }
}
