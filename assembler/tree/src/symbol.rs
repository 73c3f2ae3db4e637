//! What a name has been resolved to.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use b6700_microcode::code::Couple;
use b6700_source::Span;
use serde::{Serialize, Serializer};

/// One declared thing. Its declaration and all its uses hold the same symbol, and no other is equal to it.
#[derive(Clone)]
pub struct Symbol(Rc<Declared>);

struct Declared {
    name: Box<str>,
    span: Span,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Program(usize),
    Outside(Couple),
}

impl Symbol {
    /// Something that the program declares. A front end numbers these from 0.
    pub fn new(number: usize, name: &str, span: Span) -> Symbol {
        Symbol(Rc::new(Declared { name: name.into(), span, origin: Origin::Program(number) }))
    }

    /// An operator of the firmware, or a declaration of the MCP.
    pub fn outside(name: &str, cell: Couple) -> Symbol {
        Symbol(Rc::new(Declared { name: name.into(), span: Span::default(), origin: Origin::Outside(cell) }))
    }

    /// What listings and the debugger call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where it is declared.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// Its number if the program declares it, and otherwise its cell.
    pub fn number(&self) -> Result<usize, Couple> {
        match self.0.origin {
            Origin::Program(number) => Ok(number),
            Origin::Outside(cell) => Err(cell),
        }
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Symbol) -> bool {
        self.0.origin == other.0.origin
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.origin.hash(state);
    }
}

/// As `total#3`, so that two declarations of one name can be told apart, or as `outreal[1,40]`.
impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.origin {
            Origin::Program(number) => serializer.collect_str(&format_args!("{}#{number}", self.name())),
            Origin::Outside(cell) => serializer.collect_str(&format_args!("{}{cell}", self.name())),
        }
    }
}
