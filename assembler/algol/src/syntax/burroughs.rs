//! The parts of the syntax tree that only a deck of Burroughs Extended ALGOL can have.

use b6700_object::Specification;
use b6700_source::Span;

use serde::Serialize;

use super::{Bits, Expression, Name, Statement};

/// `& source [to:from:width]`, with the bits numbered from the right.
#[derive(Serialize)]
pub struct Insertion<'t> {
    pub source: Expression<'t>,
    pub field: Bits<'t>,
    /// The top bit in the source. Without it, the lowest bits are taken.
    pub from: Option<Expression<'t>>,
}

/// `A[I,*]`: an array, with some last subscripts left open.
#[derive(Serialize)]
pub struct ArrayRow<'t> {
    pub name: Name<'t>,
    pub subscripts: Vec<Expression<'t>>,
    pub open: usize,
}

/// Formal arrays, and the lower bound that each dimension is to have. With `*` it is the actual's.
pub type LowerBounds<'t> = (Vec<Name<'t>>, Vec<Option<i64>>);

/// The three things that a `READ` or a `WRITE` brings together.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Part {
    File,
    Format,
    List,
}

#[derive(Serialize)]
pub enum DeckDeclaration<'t> {
    /// `LABEL` or `FORWARD`. The B5500's compiler read a program once, and needed to be told what was coming.
    Announcement,
    Files(Vec<File<'t>>),
    /// Each with its compiled phrases.
    Formats(Vec<(Name<'t>, &'t [u8])>),
    Lists(Vec<(Name<'t>, Vec<Statement<'t>>)>),
    Switch(Part, Name<'t>, Vec<Expression<'t>>),
}

#[derive(Serialize)]
pub struct File<'t> {
    pub name: Name<'t>,
    /// The name on its label. Files with one title share their records.
    pub title: String,
    pub direction: Option<Direction>,
    pub medium: Option<Medium>,
    /// The words in a record and perhaps in a block, in either order.
    pub sizes: Vec<Expression<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Direction {
    In,
    Out,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Medium {
    /// Any printer, punch or terminal.
    Paper,
    /// The operator's console.
    Supervisor,
    Tape,
    Disk,
}

#[derive(Serialize)]
pub enum DeckStatement<'t> {
    Transput(Transput<'t>),
    /// `REWIND`, `CLOSE` or `LOCK`, and whether the records are thrown away.
    Rewind(FilePart<'t>, bool),
    /// `READ SEEK`, which goes to a record and reads nothing.
    Seek(FilePart<'t>),
    Fill(ArrayRow<'t>, Vec<Expression<'t>>),
    Thru(Expression<'t>, Statement<'t>),
    /// An element of a list. The for clauses and brackets around it are ordinary statements.
    Item(Expression<'t>),
}

#[derive(Serialize)]
pub struct Transput<'t> {
    pub verb: Verb,
    pub file: FilePart<'t>,
    /// A format or a number of words, as only declarations can tell.
    pub editing: Option<Editing<'t>>,
    pub list: Vec<Statement<'t>>,
    /// Where to go at the end of the file, and on bad data.
    pub action_labels: [Option<Expression<'t>>; 2],
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Verb {
    Read,
    ReadReverse,
    Write,
    Space,
}

#[derive(Serialize)]
pub enum Editing<'t> {
    /// `*`.
    Unedited,
    /// `/`.
    FreeField,
    Given(Expression<'t>),
}

#[derive(Serialize)]
pub enum FilePart<'t> {
    /// A name and what follows it in brackets: the subscript of a switch, then a record's number or a channel.
    File(Name<'t>, Vec<Expression<'t>>, Option<Carriage>),
    Row(ArrayRow<'t>),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Carriage {
    No,
    Dbl,
    Page,
}

impl<'t> FilePart<'t> {
    pub fn name(&self) -> Name<'t> {
        let (FilePart::File(name, ..) | FilePart::Row(ArrayRow { name, .. })) = self;
        *name
    }
}

impl Part {
    pub fn specification(self) -> Specification {
        match self {
            Part::File => Specification::File,
            Part::Format => Specification::Format,
            Part::List => Specification::List,
        }
    }

    pub fn specified_by(specification: Specification) -> Option<Part> {
        [Part::File, Part::Format, Part::List].into_iter().find(|part| part.specification() == specification)
    }
}
