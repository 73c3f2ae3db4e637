//! The debug tables: which line and routine each syllable belongs to, and what each cell of a frame is called.

use std::fmt;

use b6700_microcode::code::{Couple, Position};
use b6700_microcode::operator::ValueType;
use serde::{Deserialize, Serialize};

use crate::exports::{Passing, Specification};

/// The cell of a Scheme program's outer block that holds the names of its symbols. No variable's name has a space.
pub const SYMBOL_NAMES: &str = "_symbol names";

/// Names one routine of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoutineId(pub(crate) u32);

impl RoutineId {
    /// The unit's outer block.
    pub const OUTER: RoutineId = RoutineId(0);

    pub(crate) fn new(index: usize) -> RoutineId {
        RoutineId(index as u32)
    }

    /// Routines are numbered from 0 in order of declaration.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Code that runs in a frame of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routine {
    /// As declared. A thunk's is the text of its actual parameter.
    pub name: String,
    /// Why it exists.
    pub kind: RoutineKind,
    /// The lexical level of its frame, one more than its parent's.
    pub level: u8,
    /// The routine that encloses it in the text. Only the outer block has none.
    pub parent: Option<RoutineId>,
    /// Where it is declared.
    pub declared: SourceLine,
    /// Its code: one stretch, and another for each time that it continues in a new segment.
    pub extents: Vec<Extent>,
    /// The named cells of its frame, in order of offset.
    pub cells: Vec<Cell>,
    /// The named labels in its code.
    pub labels: Vec<NamedLabel>,
}

impl Routine {
    /// How the name ends of the class that a block with a prefix is. The name of the prefix comes before it.
    pub const PREFIXED_BLOCK: &str = " block";

    /// How the name of a block that is an activation begins. No identifier has a space.
    pub const ACTIVATION: &str = "statements of";

    /// Whether it runs the statements of its parent, whose frame is on the heap. It has no cells of its own.
    pub fn is_activation(&self) -> bool {
        self.kind == RoutineKind::Block && self.name.starts_with(Routine::ACTIVATION)
    }

    /// Its first instruction.
    pub fn entry(&self) -> Location {
        Location { segment: self.extents[0].segment, position: self.extents[0].start }
    }

    /// The named cell at this distance from the frame's MSCW. Where a cell has several names, this is the first.
    pub fn cell(&self, offset: u16) -> Option<&Cell> {
        let index = self.cells.partition_point(|cell| cell.couple.offset() < offset);
        self.cells.get(index).filter(|cell| cell.couple.offset() == offset)
    }
}

/// The kinds of routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum RoutineKind {
    /// The outer block of a program or the MCP.
    Program,
    /// A declared procedure.
    Procedure,
    /// An inner block.
    Block,
    /// An actual parameter called by name.
    Thunk,
    /// What a formal procedure calls on the way to the actual one.
    Adapter,
    /// A switch declaration.
    Switch,
    /// An operator written in boss code.
    Instruction,
    /// A class. Its cells are an object's attributes, with those of its prefixes.
    Class,
    /// A class or a block that has this prefix, which is an earlier routine.
    #[strum(to_string = "class")]
    Subclass(RoutineId),
}

impl RoutineKind {
    /// The others share the segment of the procedure around them while they fit.
    pub(crate) fn has_own_segment(self) -> bool {
        matches!(self, RoutineKind::Program | RoutineKind::Procedure | RoutineKind::Instruction) || self.is_class()
    }

    /// Whether it is a class, with a prefix or without.
    pub fn is_class(self) -> bool {
        matches!(self, RoutineKind::Class | RoutineKind::Subclass(_))
    }
}

/// Consecutive instructions of one routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    /// Counted from the unit's first segment.
    pub segment: u16,
    /// The first syllable.
    pub start: Position,
    /// The position after the last.
    pub end: Position,
}

/// A label that the programmer wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedLabel {
    /// As written.
    pub name: String,
    /// Where it stands.
    pub location: Location,
}

impl NamedLabel {
    /// How the names begin of the two labels around a catch clause's statement. The offset of its variable follows.
    pub const CATCH: [&str; 2] = ["catch into cell ", "end of catch into cell "];
    /// The same for a statement in which an object's attributes can be named without a dot. What follows is the offset
    /// of the variable that refers to the object, a blank, and the name of the class whose attributes they are.
    pub const CONNECTION: [&str; 2] = ["inspect cell ", "end of inspect cell "];
}

/// A named word of a frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// As declared. All the cells of an array have the array's name.
    pub name: String,
    /// Where it is.
    pub couple: Couple,
    /// What it holds.
    pub kind: CellKind,
    /// The routine that declares the name. That is the frame's own routine, except for an own variable.
    pub scope: RoutineId,
}

impl Cell {
    /// How the name of a variable begins that the translator has declared for itself. No identifier has a space.
    pub const HIDDEN: &str = "hidden ";
    /// How the name begins of the hidden parameter that gives the class of another, whose name follows.
    pub const CLASS_OF: &str = "class of ";
    /// How the second name begins of a cell that holds references. The name of the class that they must be in follows.
    pub const QUALIFICATION: &str = "ref ";
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CellKind {
    /// A formal parameter.
    Parameter(Passing, Specification),
    /// A simple variable.
    Variable(ValueType),
    /// The result of the function whose frame this is.
    Result(ValueType),
    /// One of the cells through which an array is reached.
    Array {
        /// Which of them.
        part: ArrayPart,
        /// The type of the elements.
        element: ValueType,
        /// How many subscripts it takes.
        dimensions: u16,
    },
    /// The PCW of a procedure or an instruction procedure.
    Procedure(RoutineId),
    /// The PCW of a routine that has no name in the source: a thunk, an adapter or a block.
    Thunk(RoutineId),
    /// A label PCW.
    Label,
    /// The PCW of a switch.
    Switch(RoutineId),
    /// A string descriptor.
    String,
    /// Something of the translator's own.
    Temporary,
}

/// The cells of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArrayPart {
    /// The descriptor whose element 0 is the mom of the rows, and whose element k is the lower bound of dimension k.
    Heading,
    /// A copy of the descriptor of the rows.
    Rows,
    /// The lower bound of this dimension, counting from 1.
    LowerBound(u16),
    /// The only cell of an array in the MCP's outer block: the descriptor of its one row.
    SaveRow {
        /// The subscript of the first element.
        lower_bound: i64,
    },
}

impl CellKind {
    /// The routine that the cell's PCW enters.
    pub fn routine(self) -> Option<RoutineId> {
        match self {
            CellKind::Procedure(routine) | CellKind::Thunk(routine) | CellKind::Switch(routine) => Some(routine),
            _ => None,
        }
    }

    /// Whether the cell is what its name means in the source, and not one that the translator has added. A function's
    /// name means its PCW, and not the cell of its result.
    pub fn is_declared(self) -> bool {
        match self {
            CellKind::Array { part, .. } => matches!(part, ArrayPart::Heading | ArrayPart::SaveRow { .. }),
            CellKind::Result(_) | CellKind::Thunk(_) | CellKind::Temporary => false,
            _ => true,
        }
    }
}

/// A line of one of a unit's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceLine {
    /// An index into [`Object::sources`](crate::Object::sources).
    pub file: u16,
    /// Counted from 1.
    pub line: u32,
}

/// The origin of the code from one position up to the next row's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The first instruction that the row covers.
    pub position: Position,
    /// The routine that the code belongs to.
    pub routine: RoutineId,
    /// The line that it was translated from.
    pub source: SourceLine,
    /// The byte of the file at which its text starts, which tells apart the statements of one line.
    pub offset: u32,
    /// Whether a statement starts at `position`.
    pub starts_statement: bool,
}

/// For each routine, those directly inside it, given each one's parent.
pub(crate) fn children(parents: impl ExactSizeIterator<Item = Option<RoutineId>>) -> Vec<Vec<RoutineId>> {
    let mut children = vec![Vec::new(); parents.len()];
    for (index, parent) in parents.enumerate() {
        if let Some(parent) = parent {
            children[parent.index()].push(RoutineId::new(index));
        }
    }
    children
}

/// A place in a unit's code, shown as `segment:word:syllable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// Counted from the unit's first segment.
    pub segment: u16,
    /// The place in that segment.
    pub position: Position,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.segment, self.position))
    }
}
