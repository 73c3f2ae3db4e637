//! What the parser makes of the text. A name is kept as its span, and read from the source when it is needed.

use b6700_microcode::Module;
use b6700_microcode::code::Couple;
use b6700_microcode::word::Word;
use b6700_object::spelling::Keyword;
use b6700_object::{CellKind, Passing, RoutineKind, Specification};
use b6700_source::{Source, Span};

/// The text of a span.
pub fn text(sources: &[Source], span: Span) -> &str {
    &sources[usize::from(span.file)].text[span.range()]
}

/// What stands between two semicolons or line ends, after any labels.
pub enum Statement {
    Heading(Heading),
    /// With the name that it repeats, if any.
    End(Option<Span>),
    Include(Vec<u8>),
    Microcode(Vec<u8>),
    Items(Vec<Item>),
}

/// A routine: its heading, and all up to its `end`.
pub struct Block {
    pub heading: Heading,
    /// An index into the list of blocks, where a parent comes before its children.
    pub parent: Option<usize>,
    /// Whether the assembler adds no code to it, because its heading or one around it says `bare`.
    pub bare: bool,
    pub items: Vec<Item>,
    pub end: Span,
}

impl Block {
    /// Whether the assembler ends it with RETN.
    pub fn ends_with_result(&self) -> bool {
        matches!(self.heading.kind(), RoutineKind::Thunk | RoutineKind::Adapter | RoutineKind::Switch)
    }

    /// Whether a call of it may leave a result. A raw couple may be a RETN, and so may a guest's instruction.
    pub fn may_give_result(&self, sources: &[Source]) -> bool {
        let returns =
            |one: &Instruction| one.couple.is_some() || text(sources, one.operator).eq_ignore_ascii_case("RETN");
        self.ends_with_result()
            || self.heading.machine.is_some()
            || self.items.iter().any(|item| matches!(item, Item::Instruction(instruction) if returns(instruction)))
    }
}

pub struct Heading {
    pub keyword: Keyword,
    pub span: Span,
    /// Only `begin` may go without.
    pub name: Option<Span>,
    /// An instruction procedure's inline operands.
    pub inline: Vec<Span>,
    pub parameters: Vec<Parameter>,
    /// The name after `on`.
    pub machine: Option<Span>,
    pub at: Option<Place>,
    pub bare: bool,
}

impl Heading {
    /// A heading with nothing after its keyword.
    pub fn new(keyword: Keyword, span: Span) -> Heading {
        Heading {
            keyword,
            span,
            name: None,
            inline: Vec::new(),
            parameters: Vec::new(),
            machine: None,
            at: None,
            bare: false,
        }
    }

    pub fn kind(&self) -> RoutineKind {
        routine_kind(self.keyword).unwrap_or(RoutineKind::Block)
    }
}

/// The kind of routine that a keyword opens, if it opens one.
pub fn routine_kind(keyword: Keyword) -> Option<RoutineKind> {
    Some(match keyword {
        Keyword::Program | Keyword::System => RoutineKind::Program,
        Keyword::Procedure | Keyword::Interpreter => RoutineKind::Procedure,
        Keyword::Instruction => RoutineKind::Instruction,
        Keyword::Block | Keyword::Begin => RoutineKind::Block,
        Keyword::Class => RoutineKind::Class,
        Keyword::Thunk => RoutineKind::Thunk,
        Keyword::Adapter => RoutineKind::Adapter,
        Keyword::Switch => RoutineKind::Switch,
        _ => return None,
    })
}

pub struct Parameter {
    pub name: Span,
    pub passing: Passing,
    pub specification: Specification,
}

/// The couple after `at`.
#[derive(Clone, Copy)]
pub struct Place {
    pub couple: Couple,
    pub span: Span,
}

pub enum Item {
    Label(Span),
    Instruction(Instruction),
    Cell(Box<Cell>),
    Constant(Span, Literal),
    /// An index into the list of blocks.
    Routine(usize),
    Segment,
    /// A machine variable, and the interpreter that it starts with.
    Machine(Span, Span),
    Microcode(Box<Module>, Span),
}

pub struct Cell {
    pub name: Span,
    pub kind: CellKind,
    pub at: Option<Place>,
    pub initial: Option<Operand>,
}

pub struct Instruction {
    /// The operator's name, or its couple as written.
    pub operator: Span,
    pub couple: Option<Couple>,
    pub operands: Vec<Operand>,
}

impl Instruction {
    pub fn span(&self) -> Span {
        self.operands.last().map_or(self.operator, |last| self.operator.to(last.span))
    }
}

pub struct Operand {
    pub span: Span,
    pub form: Form,
}

pub enum Form {
    /// A name, or several joined by dots.
    Name,
    Couple(Couple),
    Literal(Literal),
    Entry(Box<Entry>),
}

pub enum Literal {
    Integer(i64),
    Real(Word),
    Bits(Word),
    Text(Vec<u8>),
}

/// A PCW written with `entry`, `label` or `control`.
pub struct Entry {
    pub path: Span,
    pub form: EntryForm,
    pub control: bool,
}

pub enum EntryForm {
    /// As the routine's heading says, or plain for a label.
    Declared,
    Instruction {
        stack: u16,
        inline: u16,
    },
    Label {
        last_cell: Option<u16>,
    },
}
