//! What a word means: its kind, its value in plain words, its fields, and where it leads.

use std::fmt;

use b6700_host::CodeAddress;
use b6700_microcode::cells::{MCP, SEGMENT_TABLE, TRUNK};
use b6700_microcode::code::{self, Couple};
use b6700_microcode::layout::{self, *};
use b6700_microcode::microword::Register;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::{Field, Tag, Word};
use b6700_object::{ArrayPart, CellKind, RoutineKind, Specification};
use b6700_source::display::printable;
use serde::Serialize;

use super::{Frame, FrameId, Inspector, Referent, WordLocation};
use crate::text::{counted, decimal, excerpt, operand};

/// The most of a string or a name that a word's value shows.
const SHOWN_CHARACTERS: usize = 40;

/// The kinds of word. Those with tag 3 are told apart by where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize)]
#[strum(serialize_all = "UPPERCASE")]
pub enum WordKind {
    /// A number or a Boolean.
    #[strum(to_string = "operand")]
    Operand,
    /// An indirect reference word.
    Irw,
    /// A stuffed one.
    Sirw,
    /// A mark stack control word.
    Mscw,
    /// A return control word.
    Rcw,
    /// The top of stack control word, at the base of a stack that is not running.
    Toscw,
    /// A segment descriptor.
    #[strum(to_string = "segment")]
    Segment,
    /// Three syllables, or any other word with tag 3.
    #[strum(to_string = "code")]
    Code,
    /// A data or string descriptor.
    #[strum(to_string = "descriptor")]
    Descriptor,
    /// A program control word.
    Pcw,
    /// A microcode entry word.
    #[strum(to_string = "microcode")]
    Microcode,
    /// A step index word.
    Siw,
    /// Half of a double-precision number.
    #[strum(to_string = "double")]
    Double,
    /// A word with tag 6.
    #[strum(to_string = "software")]
    Software,
}

impl WordKind {
    /// The fields of such a word from the top down, with the names that microcode knows them by.
    pub fn fields(self, word: Word) -> Vec<(&'static str, Field)> {
        macro_rules! named {
            ($($field:ident),*) => { vec![("TAG", Word::TAG), $((stringify!($field), layout::$field)),*] };
        }
        match self {
            WordKind::Operand | WordKind::Double => named![SIGN, EXPONENT_SIGN, EXPONENT, MANTISSA],
            WordKind::Irw => named![STUFFED, LEVEL, OFFSET],
            WordKind::Sirw => named![STUFFED, STACK, DISPLACEMENT, ROUNDS, OFFSET],
            WordKind::Mscw => named![WANTS_DOUBLE, ENTERED, STACK, DISPLACEMENT, WANTS_VALUE, LL, DF],
            WordKind::Rcw => named![OWNS, PSR, PIR, CONTROL, LL, SEGMENT],
            WordKind::Toscw => named![DISPLACEMENT, CONTROL, LL, DF],
            WordKind::Segment => named![PRESENT, COPY, LENGTH, ADDRESS],
            WordKind::Descriptor if word.has(INDEXED) => {
                named![PRESENT, COPY, INDEXED, READ_ONLY, SIZE, INDEX, ADDRESS]
            }
            WordKind::Descriptor => named![PRESENT, COPY, INDEXED, PAGED, READ_ONLY, SIZE, LENGTH, ADDRESS],
            WordKind::Pcw if word.has(LABEL) => named![LABEL, LAST_CELL, PSR, PIR, CONTROL, LL, SEGMENT],
            WordKind::Pcw => named![LABEL, STACK_OPERANDS, INLINE_OPERANDS, PSR, PIR, CONTROL, LL, SEGMENT],
            WordKind::Microcode => named![MICROCODED, PROGRAM_ENTRY, SYSTEM_ENTRY],
            WordKind::Siw => named![INCREMENT, FINAL, CURRENT],
            WordKind::Software if word.has(IS_OBJECT) => named![IS_OBJECT, RECORD],
            WordKind::Code | WordKind::Software => vec![("TAG", Word::TAG), ("VALUE", Word::VALUE)],
        }
    }
}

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

    fn caller(&self, callee: &Frame) -> Option<Frame> {
        let frames = self.frames(callee.id.stack);
        let at = frames.binary_search_by(|frame| callee.id.cmp(&frame.id)).ok()?;
        frames.get(at + 1).copied()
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
        let kind = self.kind(word, address, offset);
        let in_nest = self.nest_word(word, holder.map_or(0, |frame| frame.id.stack)).filter(|_| holder.is_some());
        let on_heap = self.heap_reference(word);
        let datum = self.datum(word, holder);
        let (value, leads_to) = match kind {
            _ if datum.is_some() => (datum.unwrap_or_default(), on_heap.and_then(|(_, record)| record)),
            _ if on_heap.is_some() => on_heap.unwrap_or_default(),
            _ if in_nest.is_some() => (in_nest.unwrap_or_default(), None),
            WordKind::Operand => (operand(word, declared_type), None),
            WordKind::Double if couple.is_some() && !name.is_empty() => {
                match location.and_then(|location| self.double(location)) {
                    Some(value) => (format!("{value:?}"), None),
                    None => self.value(word, kind, address, holder),
                }
            }
            _ => self.value(word, kind, address, holder),
        };
        let begun = holder.filter(|_| kind == WordKind::Mscw && offset == Some(0) && leads_to.is_some());
        let links = begun.and_then(|frame| self.links(&frame));
        let value = links.as_ref().map_or(value, Links::to_string);
        Meaning { word, kind, couple, name, value, links, leads_to }
    }

    fn kind(&self, word: Word, address: Option<u32>, offset: Option<u32>) -> WordKind {
        let is_base = |address| self.stacks().any(|stack| stack.base == address);
        let segments = self.address_in(Register::Segments);
        let table = self.word(self.address_in(Register::D0) + u32::from(SEGMENT_TABLE.offset())).unwrap_or_default();
        let is_segment = |address| (segments..segments + table.get(LENGTH) as u32).contains(&address);
        match word.tag() {
            Tag::Operand => WordKind::Operand,
            Tag::Reference if word.has(STUFFED) => WordKind::Sirw,
            Tag::Reference => WordKind::Irw,
            Tag::Double => WordKind::Double,
            Tag::Control => match offset {
                Some(1) => WordKind::Rcw,
                Some(_) if b6700_microcode::nest::is_counter(word) => WordKind::Rcw,
                Some(_) => WordKind::Mscw,
                None if address.is_some_and(is_segment) => WordKind::Segment,
                None if address.is_some_and(is_base) => WordKind::Toscw,
                None => WordKind::Code,
            },
            Tag::StepIndex => WordKind::Siw,
            Tag::Descriptor => WordKind::Descriptor,
            Tag::Software => WordKind::Software,
            Tag::Program if word.has(MICROCODED) && !word.has(LABEL) => WordKind::Microcode,
            Tag::Program => WordKind::Pcw,
        }
    }

    /// The name of a cell of a frame.
    pub(crate) fn cell_name(&self, frame: &Frame, offset: u32) -> Option<String> {
        if frame.level == 0 {
            return Some(match Couple::new(0, offset.try_into().ok()?)? {
                SEGMENT_TABLE => "segment table".to_owned(),
                TRUNK => "trunk".to_owned(),
                MCP => "MCP".to_owned(),
                couple => self.operator_at(couple)?.name.clone(),
            });
        }
        let cell = self.cell(frame, offset)?;
        let name = excerpt(&cell.name, SHOWN_CHARACTERS);
        Some(match cell.kind {
            CellKind::Array { part: ArrayPart::Rows, .. } => format!("{name} rows"),
            CellKind::Array { part: ArrayPart::LowerBound(dimension), .. } => format!("{name} low {dimension}"),
            CellKind::Result(_) => "result".to_owned(),
            CellKind::Thunk(_) => String::new(),
            _ => name,
        })
    }

    fn value(
        &self,
        word: Word,
        kind: WordKind,
        address: Option<u32>,
        holder: Option<Frame>,
    ) -> (String, Option<WordLocation>) {
        let seen_from = holder.map_or(self.running_stack().number, |frame| frame.id.stack);
        let location_of = |referent| if let Some(Referent::At(location)) = referent { Some(location) } else { None };
        match kind {
            WordKind::Operand => (decimal(word), None),
            WordKind::Irw | WordKind::Sirw => {
                (self.reference(word, holder, seen_from), location_of(self.target(word, holder)))
            }
            WordKind::Mscw if holder.is_some_and(|frame| Some(frame.address) != address) && !word.has(ENTERED) => {
                ("a call, not yet entered".to_owned(), None)
            }
            WordKind::Mscw if !word.has(LL) => ("the outermost frame".to_owned(), None),
            WordKind::Mscw => {
                let parent = FrameId::of(word);
                (
                    format!("static link to {}", self.title_of(parent, seen_from)),
                    self.frame_address(parent).map(WordLocation::Memory),
                )
            }
            WordKind::Rcw if holder.is_some_and(|frame| self.retained_frame(frame.id).is_some()) => {
                ("the code that made this frame".to_owned(), None)
            }
            WordKind::Rcw => self.return_address(word, holder),
            WordKind::Toscw => (format!("{} in use", counted(word.get(DISPLACEMENT), "word")), None),
            WordKind::Descriptor if word.get(SIZE) == Size::Characters as u64 && word.has(INDEXED) => {
                (self.string(word).unwrap_or_else(|| "a string".to_owned()), location_of(self.target(word, holder)))
            }
            WordKind::Descriptor if word.get(SIZE) == Size::Pointer as u64 => match self.target(word, holder) {
                None => ("a pointer to nowhere".to_owned(), None),
                at => (
                    format!("character {} of the row {}", word.get(INDEX), self.row_location_text(word)),
                    location_of(at),
                ),
            },
            WordKind::Descriptor if word.has(INDEXED) => {
                let element = self.target(word, holder);
                let contents =
                    element.and_then(|element| self.fetch(element)).filter(|word| word.tag() == Tag::Operand);
                let contents = contents.map_or(String::new(), |word| format!(" = {}", decimal(word)));
                (
                    format!("element {} {}{contents}", word.get(INDEX), self.row_location_text(word)),
                    location_of(element),
                )
            }
            WordKind::Segment | WordKind::Descriptor => (self.descriptor(word), location_of(self.row(word))),
            WordKind::Pcw => (self.entry(word), None),
            WordKind::Microcode => {
                let (program, system) = (word.get(PROGRAM_ENTRY), word.get(SYSTEM_ENTRY));
                let apart = if program == system { String::new() } else { format!(", or {system} for the MCP") };
                (format!("micro-address {program}{apart}"), None)
            }
            WordKind::Siw => {
                (format!("{} step {} until {}", word.get(CURRENT), word.get(INCREMENT), word.get(FINAL)), None)
            }
            WordKind::Code => (code::syllables(word).map(|one| Couple::from_syllable(one).to_string()).join(" "), None),
            WordKind::Double | WordKind::Software => (format!("4\"{:012X}\"", word.get(Word::VALUE)), None),
        }
    }

    fn reference(&self, word: Word, holder: Option<Frame>, seen_from: u16) -> String {
        let offset = word.get(OFFSET) as u32;
        if !word.has(STUFFED) {
            let couple = Couple::from_syllable(word.get(COUPLE) as u16);
            let frame = holder.and_then(|from| self.static_chain(from).find(|frame| frame.level == couple.level()));
            let name = frame.and_then(|frame| self.cell_name(&frame, offset)).unwrap_or_default();
            return format!("{couple} {name}").trim_end().to_owned();
        }
        format!("{} in {}", self.actual(word), self.title_of(FrameId::of(word), seen_from))
    }

    /// The variable, procedure or thunk that an SIRW names.
    pub fn actual(&self, sirw: Word) -> String {
        let offset = sirw.get(OFFSET) as u32;
        let named = self.frame(FrameId::of(sirw)).and_then(|frame| {
            let name = self.cell_name(&frame, offset).filter(|name| !name.is_empty());
            let pcw = || self.word(frame.address + offset).filter(|word| word.tag() == Tag::Program);
            name.or_else(|| Some(self.programs.title(self.place(CodeAddress::of(pcw()?))?.scope())))
        });
        named.unwrap_or_else(|| format!("cell {offset}"))
    }

    fn return_address(&self, word: Word, holder: Option<Frame>) -> (String, Option<WordLocation>) {
        let caller = holder.and_then(|callee| self.caller(&callee));
        let Some(caller) = caller else { return ("nothing to return to".to_owned(), None) };
        let line = caller.place.map_or(String::new(), |place| format!(", line {}", place.row.source.line));
        let owns = if word.has(OWNS) { "; owns storage" } else { "" };
        (format!("to {}{line}{owns}", self.title(&caller)), Some(WordLocation::Memory(caller.address)))
    }

    fn string(&self, word: Word) -> Option<String> {
        let (length, characters) = self.characters(word, SHOWN_CHARACTERS)?;
        let rest = if length > characters.len() { "..." } else { "" };
        Some(format!("\"{}\"{rest}", printable(&String::from_utf8_lossy(&characters).replace('\n', "\\n"))))
    }

    /// The double whose first word is at `location`, to the 17 digits that an `f64` has.
    pub fn double(&self, location: WordLocation) -> Option<f64> {
        let [first, second] = [Some(location), location.plus(1)]
            .map(|location| self.read(location?).filter(|word| word.tag() == Tag::Double));
        let (first, second) = first.zip(second)?;
        let exponent = (second.get(HIGH_EXPONENT) << EXPONENT.width() | first.get(EXPONENT)) as i32;
        let mantissa = first.get(MANTISSA) as f64 + second.get(MANTISSA) as f64 / (MANTISSA.mask() + 1) as f64;
        let magnitude = mantissa * 8f64.powi(if first.has(EXPONENT_SIGN) { -exponent } else { exponent });
        Some(if first.has(SIGN) { -magnitude } else { magnitude })
    }

    fn descriptor(&self, word: Word) -> String {
        let length = word.get(LENGTH);
        let noun = match word.get(SIZE) {
            size if size == Size::Characters as u64 => "character",
            size if size == Size::Integers as u64 => "integer",
            _ => "word",
        };
        let paged = if word.has(PAGED) { ", paged" } else { "" };
        format!("{} {}{paged}", counted(length, noun), self.row_location_text(word))
    }

    fn row_location_text(&self, descriptor: Word) -> String {
        match self.row(descriptor) {
            Some(Referent::At(WordLocation::Memory(address))) => format!("at {address}"),
            Some(Referent::At(_)) => "on the overlay disk".to_owned(),
            Some(Referent::Unmade(_)) => "not yet touched".to_owned(),
            None => "not in memory".to_owned(),
        }
    }

    fn entry(&self, pcw: Word) -> String {
        let code = CodeAddress::of(pcw);
        let Some(place) = self.place(code) else { return format!("code at {}:{}", code.segment, code.position) };
        let (routine, title) = (self.programs.routine(place.scope()), self.programs.title(place.scope()));
        match routine.kind {
            _ if pcw.has(LABEL) => format!("label in {title}, line {}", place.row.source.line),
            RoutineKind::Block => title,
            RoutineKind::Thunk | RoutineKind::Adapter => format!("{title}, line {}", routine.declared.line),
            kind => format!("{kind} {title}, line {}", routine.declared.line),
        }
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
