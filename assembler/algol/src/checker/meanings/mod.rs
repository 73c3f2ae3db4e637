//! All that a name can mean.

mod functions;
pub mod quantities;

use std::cell::OnceCell;
use std::rc::Rc;

use b6700_microcode::operator::{Operator, ValueType};
use b6700_object::{Export, ExportKind, Formal, Passing, Signature, Specification};
use b6700_tree::{ClassId, Symbol};

pub use self::functions::{DeckFunction, Function, LargeFunction};
use self::quantities::{Kind, Owner, Quantity};
use crate::picture::MicroOperator;
use crate::syntax::{Part, TableKind};

pub const CLOSURE: Specification = Specification::Simple(ValueType::Closure);
pub const POINTER: Specification = Specification::Simple(ValueType::Pointer);
/// The B6700's `STRING`, which is kept in an array.
pub const STRING_VARIABLE: Specification = Specification::Array(ValueType::Text);

#[derive(Clone)]
pub enum Meaning<'t> {
    /// A simple variable, or a simple parameter called by value.
    Variable(Symbol, ValueType),
    /// A variable of the MCP, which a program may only read.
    Constant(Symbol, ValueType),
    /// A parameter that is neither a variable nor an array. Its cell holds what the caller passed.
    Formal(Symbol, Specification),
    Array(Rc<Array>),
    Procedure(Rc<Procedure>),
    /// The firmware's, or one whose microcode a block of this frame loads.
    Operator(Symbol, &'t Operator, Frame),
    Interpreter(Machine),
    Machine(Machine),
    Label(Symbol),
    Switch(Symbol),
    Function(Function),
    Table(Table),
    /// A deck's file or list.
    Part(Part, Symbol),
    /// A deck's format, compiled.
    Format(&'t [u8]),
    /// One of the B6700's pictures.
    Picture(&'t [MicroOperator]),
    /// One of the B6700's procedures that give a string.
    StringProcedure(Rc<Procedure>),
    /// A deck's switch of files, formats or lists.
    PartSwitch(Part, Symbol),
    /// Anything of Simula's but a label or a switch.
    Quantity(Rc<Quantity>, Owner),
    /// The variable that holds what a handler has caught, and the class of its clause.
    Exception(Symbol, Option<ClassId>),
    /// Something that has been complained about.
    Erroneous,
}

/// What the rules of the language need to know of the block or procedure that declares something.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    /// How many lie around it.
    pub depth: usize,
    /// Whether it lasts as long as anything can reach it.
    pub is_retained: bool,
    /// Whether its instruction procedures belong to a guest machine.
    pub has_optable: bool,
}

pub struct Array {
    pub symbol: Symbol,
    pub element: ValueType,
    pub origin: Origin,
    /// One for each dimension, if it is a constant. A formal has as many as its first use has subscripts.
    pub lower_bounds: OnceCell<Vec<Option<i64>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Declared,
    Formal(Passing),
    /// One row in the MCP's outer block, with no heading.
    Save,
}

pub struct Procedure {
    pub symbol: Symbol,
    pub signature: Signature,
    /// The variable for a function's result.
    pub result: Option<Symbol>,
    /// The frame that declares it.
    pub frame: Frame,
    /// Whether it is called by naming its cell as an operator.
    pub is_operator: bool,
    /// Whether it is in the MCP's outer block.
    pub is_system: bool,
}

/// The names and operands of a machine's instructions, in the order of its OPTABLE.
pub type InstructionSet = Vec<(Rc<str>, Rc<[Formal]>)>;

/// An interpreter or a machine variable.
#[derive(Clone)]
pub struct Machine {
    pub symbol: Symbol,
    /// The frame that declares it.
    pub frame: Frame,
    pub instructions: Rc<InstructionSet>,
}

/// For each character, its translation, or 1 if it is in the set.
pub type Entries = [u8; 256];

#[derive(Clone)]
pub struct Table {
    pub kind: TableKind,
    pub entries: Rc<Entries>,
}

impl Array {
    /// Whether it is one of the B6700's character arrays or strings.
    pub fn holds_characters(&self) -> bool {
        stored(self.element) != self.element
    }

    /// A formal of which nothing is known yet is taken to have one.
    pub fn dimensions(&self) -> usize {
        self.lower_bounds.get().map_or(1, Vec::len)
    }
}

/// The type that an array's elements have in memory, where the B6700's characters are packed into words.
pub fn stored(element: ValueType) -> ValueType {
    if matches!(element, ValueType::Character | ValueType::Hex | ValueType::Text) { ValueType::Word } else { element }
}

impl Frame {
    /// That of the program's outer block, and of all that surrounds it.
    pub const OUTER: Frame = Frame { depth: 0, is_retained: true, has_optable: false };

    pub fn is_on_heap(self) -> bool {
        self.is_retained && self != Frame::OUTER
    }

    pub fn inner(self) -> Frame {
        Frame { depth: self.depth + 1, is_retained: false, has_optable: false }
    }
}

impl Meaning<'_> {
    pub fn of_export(export: &Export) -> Option<Self> {
        let symbol = Symbol::outside(&export.name, export.couple);
        match &export.kind {
            ExportKind::Variable(kind @ (ValueType::Integer | ValueType::Real | ValueType::Boolean)) => {
                Some(Meaning::Constant(symbol, *kind))
            }
            ExportKind::Variable(_) | ExportKind::Array(_) => None,
            ExportKind::Procedure(signature) => {
                let (signature, frame) = (signature.clone(), Frame::OUTER);
                let procedure =
                    Procedure { symbol, signature, result: None, frame, is_operator: false, is_system: true };
                Some(Meaning::Procedure(Rc::new(procedure)))
            }
        }
    }

    /// A variable or a parameter that is specified so.
    pub fn holding(&self, wanted: ValueType) -> Option<&Symbol> {
        match self {
            Meaning::Variable(symbol, kind) | Meaning::Formal(symbol, Specification::Simple(kind))
                if *kind == wanted =>
            {
                Some(symbol)
            }
            _ => None,
        }
    }

    /// The same, or else an unspecified formal.
    pub fn perhaps_holding(&self, wanted: ValueType) -> Option<&Symbol> {
        match self {
            Meaning::Formal(symbol, Specification::Unspecified) => Some(symbol),
            _ => self.holding(wanted),
        }
    }

    /// Whether reading it runs no code.
    pub fn is_simple_variable(&self) -> bool {
        match self {
            Meaning::Quantity(quantity, Owner::Block | Owner::This(_)) => {
                matches!(quantity.kind, Kind::Variable | Kind::Parameter | Kind::Constant)
            }
            other => matches!(other, Meaning::Variable(..)),
        }
    }

    pub fn gives_closure(&self) -> bool {
        matches!(self, Meaning::Procedure(procedure) if procedure.signature.result == Some(ValueType::Closure))
    }

    /// How a message says what it is, unless it has been complained about.
    pub fn describe(&self) -> Option<String> {
        Some(match self {
            Meaning::Erroneous => return None,
            Meaning::Variable(_, kind) => described(Specification::Simple(*kind)) + " variable",
            Meaning::Constant(..) => "a constant of the MCP".into(),
            Meaning::Formal(_, specification) => described(*specification) + " parameter",
            Meaning::Array(array) => described(Specification::Array(array.element)),
            Meaning::Procedure(procedure) if procedure.signature.result.is_none() => "a procedure with no value".into(),
            Meaning::Procedure(procedure) => described(Specification::Procedure(procedure.signature.result)),
            Meaning::Operator(..) => "an operator".into(),
            Meaning::Interpreter(_) => "an interpreter".into(),
            Meaning::Machine(_) => "a machine".into(),
            Meaning::Label(_) => "a label".into(),
            Meaning::Switch(_) => "a switch".into(),
            Meaning::Function(_) => "a function that is compiled in line".into(),
            Meaning::Table(_) => "a table of characters".into(),
            Meaning::Part(part, _) => format!("a {part}"),
            Meaning::Format(_) => "a format".into(),
            Meaning::Picture(_) => "a picture".into(),
            Meaning::StringProcedure(_) => "a string procedure".into(),
            Meaning::Quantity(quantity, _) => quantity.describe().into(),
            Meaning::Exception(..) => "an exception".into(),
            Meaning::PartSwitch(part, _) => format!("a switch {part}"),
        })
    }
}

impl Table {
    /// The tables that need no declaration.
    pub fn standard(name: &str) -> Option<Table> {
        let entries =
            (name == "alpha").then(|| each_character(|character| character.is_ascii_alphanumeric().into()))?;
        Some(Table { kind: TableKind::Truthset, entries: Rc::new(entries) })
    }

    /// Those that the B6700 has besides. EBCDIC and ASCII are one character set here.
    pub fn large(name: &str) -> Option<Table> {
        let entry: fn(u8) -> u8 = match name {
            "ALPHA7" | "ALPHA8" => return Table::standard("alpha"),
            "EBCDICTOASCII" | "ASCIITOEBCDIC" => |character| character,
            "HEXTOEBCDIC" | "HEXTOASCII" => |digit| b"0123456789ABCDEF"[usize::from(digit % 16)],
            "EBCDICTOHEX" | "ASCIITOHEX" => {
                |character| char::from(character).to_digit(16).map_or(15, |digit| digit as u8)
            }
            _ => return None,
        };
        Some(Table { kind: TableKind::Translation, entries: Rc::new(each_character(entry)) })
    }
}

pub fn each_character(entry: impl Fn(u8) -> u8) -> Entries {
    std::array::from_fn(|character| entry(character as u8))
}

/// "an integer array", "a label".
pub fn described(specification: Specification) -> String {
    if specification == STRING_VARIABLE {
        return "a string variable".into();
    }
    let words = specification.to_string().replace("boolean", "Boolean");
    format!("{} {words}", if words.starts_with(['e', 'i', 'u']) { "an" } else { "a" })
}
