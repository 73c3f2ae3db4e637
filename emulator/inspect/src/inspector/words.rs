//! What a word means: its kind, its name, its value in plain words, and where it leads.

use std::fmt;

use b6700_microcode::cells::{MCP, SEGMENT_TABLE, TRUNK};
use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_object::{ArrayPart, CellKind, Specification};
use serde::Serialize;

use super::{Frame, Inspector, WordKind, WordLocation};
use crate::text::{excerpt, operand};

/// The most of a cell's name that is shown.
const NAME_WIDTH: usize = 40;

/// All that can be said of one word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Meaning {
    /// The word itself.
    pub word: Word,
    /// What kind it is.
    pub kind: WordKind,
    /// Its couple, if it is a control word or a named cell of a frame.
    pub couple: Option<Couple>,
    /// Its name in the source, or the register's. Empty if it has none.
    pub name: String,
    /// Its value in plain words.
    pub value: String,
    /// For an MSCW, the frames that it links to.
    pub links: Option<Links>,
    /// The word that it refers to, the row that it describes, or the frame that it links to.
    pub leads_to: Option<WordLocation>,
}

/// The two links of a frame, each as the title of the frame that it leads to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Links {
    /// The frame that declared it.
    pub static_link: String,
    /// The frame that called it. A frame on the heap has none, and nor has the first of a stack.
    pub dynamic_link: Option<String>,
}

impl fmt::Display for Links {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "static link to {}", self.static_link)?;
        self.dynamic_link.iter().try_for_each(|caller| write!(f, ", dynamic link to {caller}"))
    }
}

impl Inspector<'_> {
    /// The links of a frame, unless it is the outermost.
    pub fn links(&self, frame: &Frame) -> Option<Links> {
        Some(Links {
            static_link: self.title_of(frame.parent?, frame.id.stack),
            dynamic_link: self.caller(frame).map(|caller| self.title(&caller)),
        })
    }

    /// The meaning of the word that is kept somewhere.
    pub fn meaning(&self, location: WordLocation) -> Option<Meaning> {
        let holder = match location {
            WordLocation::Memory(address) => self.frame_holding(address),
            WordLocation::Register(_) => self.running_frame(),
            WordLocation::Overlay(_) => None,
        };
        Some(self.meaning_in(self.read(location)?, Some(location), holder))
    }

    /// The meaning of a word, given where it is kept and the frame that holds it.
    pub fn meaning_in(&self, word: Word, location: Option<WordLocation>, holder: Option<Frame>) -> Meaning {
        let (address, mut name) = match location {
            Some(WordLocation::Memory(address)) => (Some(address), String::new()),
            Some(WordLocation::Register(register)) => (None, register.name().to_owned()),
            _ => (None, String::new()),
        };
        let offset = holder.zip(address).and_then(|(frame, address)| address.checked_sub(frame.address));
        let mut couple = None;
        let mut declared_type = None;
        if let Some((frame, offset)) = holder.zip(offset) {
            name = self.cell_name(&frame, offset).unwrap_or_default();
            declared_type = self.cell(&frame, offset).and_then(|cell| value_type(cell.kind));
            let is_cell =
                offset < Couple::FIRST_CELL.into() || frame.scope.is_none() || self.cell(&frame, offset).is_some();
            couple = u16::try_from(offset).ok().filter(|_| is_cell).and_then(|offset| Couple::new(frame.level, offset));
        }
        let kind = self.word_kind(word, address, offset);
        // The second word of a double has no name, and the pair is shown at the first.
        let double = || self.double_text(location.filter(|_| couple.is_some() && !name.is_empty())?);
        let (value, leads_to) = self.language_value(word, holder).unwrap_or_else(|| match kind {
            WordKind::Operand => (operand(word, declared_type), None),
            _ => double().map_or_else(|| self.word_value(word, kind, address, holder), |value| (value, None)),
        });
        let begun = holder.filter(|_| kind == WordKind::Mscw && offset == Some(0) && leads_to.is_some());
        let links = begun.and_then(|frame| self.links(&frame));
        let value = links.as_ref().map_or(value, Links::to_string);
        Meaning { word, kind, couple, name, value, links, leads_to }
    }

    /// The value of a word that a language gives a meaning beyond its kind, and where it leads. Such are Scheme's data,
    /// objects, texts, closures and the program counters of guests.
    fn language_value(&self, word: Word, holder: Option<Frame>) -> Option<(String, Option<WordLocation>)> {
        let on_heap = self.heap_reference(word);
        match self.datum(word, holder) {
            Some(datum) => Some((datum, on_heap.and_then(|(_, record)| record))),
            None => on_heap.or_else(|| Some((self.nest_word(word, holder?.id.stack)?, None))),
        }
    }

    /// The name of a cell of a frame.
    pub(super) fn cell_name(&self, frame: &Frame, offset: u32) -> Option<String> {
        if frame.level == 0 {
            return Some(match Couple::new(0, offset.try_into().ok()?)? {
                SEGMENT_TABLE => "segment table".to_owned(),
                TRUNK => "trunk".to_owned(),
                MCP => "MCP".to_owned(),
                couple => self.operator_at(couple)?.name.clone(),
            });
        }
        let cell = self.cell(frame, offset)?;
        let name = excerpt(&cell.name, NAME_WIDTH);
        Some(match cell.kind {
            CellKind::Array { part: ArrayPart::Rows, .. } => format!("{name} rows"),
            CellKind::Array { part: ArrayPart::LowerBound(dimension), .. } => format!("{name} low {dimension}"),
            CellKind::Result(_) => "result".to_owned(),
            CellKind::Thunk(_) => String::new(),
            _ => name,
        })
    }
}

/// The type of the value that a cell holds or leads to.
pub fn value_type(kind: CellKind) -> Option<ValueType> {
    match kind {
        CellKind::Variable(value)
        | CellKind::Result(value)
        | CellKind::Parameter(_, Specification::Simple(value) | Specification::Array(value))
        | CellKind::Array { part: ArrayPart::Heading | ArrayPart::SaveRow { .. }, element: value, .. } => Some(value),
        _ => None,
    }
}
