//! Scheme's values, written as Scheme writes them.

use b6700_host::CodeAddress;
use b6700_microcode::datum::{DatumType, Special};
use b6700_microcode::layout::{ATOM_CODE, DATUM_TYPE, EXPONENT, INEXACT, IS_OBJECT, RECORD};
use b6700_microcode::word::{Tag, Word};
use b6700_object::{RoutineId, SYMBOL_NAMES};
use b6700_source::display::printable;
use strum::VariantArray;

use super::{Frame, Inspector};
use crate::text::decimal;

/// How many elements of one value are shown, and how many characters of each string. A value may be a circle.
const SHOWN_PARTS: usize = 200;

/// Writes one value.
struct Writer<'a> {
    inspector: &'a Inspector<'a>,
    /// The program's vector of the names of symbols.
    names: Word,
    parts_left: usize,
}

impl Inspector<'_> {
    /// A word as a value of Scheme's, if the frame that holds it runs Scheme and the word is one.
    pub fn datum(&self, word: Word, holder: Option<Frame>) -> Option<String> {
        if !matches!(word.tag(), Tag::Operand | Tag::Software) {
            return None;
        }
        // Most programs have no library, which spares a search of their cells for every word that is shown.
        let object = self.programs.object(holder?.scope?.program);
        object.sources().last().filter(|source| source.is_library())?;
        let cell = object.routine(RoutineId::OUTER).cells.iter().find(|cell| cell.name == SYMBOL_NAMES)?;
        let names = self.cell_address(holder?, cell.couple).and_then(|address| self.word(address));
        Writer { inspector: self, names: names.unwrap_or_default(), parts_left: SHOWN_PARTS }.value(word)
    }
}

fn type_of(word: Word) -> Option<DatumType> {
    let is_datum = word.tag() == Tag::Software && word.has(IS_OBJECT);
    DatumType::VARIANTS.iter().copied().find(|&kind| is_datum && kind as u64 == word.get(DATUM_TYPE))
}

fn special(word: Word) -> Option<Special> {
    let is_special = type_of(word) == Some(DatumType::Special);
    Special::VARIANTS.iter().copied().find(|&code| is_special && code as u64 == word.get(ATOM_CODE))
}

fn character(word: Word) -> char {
    char::from_u32(word.get(ATOM_CODE) as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Writer<'_> {
    fn length(&self, record: Word) -> Option<u64> {
        self.inspector.record_length(record.get(RECORD) as u32).map(u64::from)
    }

    fn element(&self, record: Word, index: u64) -> Option<Word> {
        self.inspector.word((record.get(RECORD) + index) as u32).filter(|_| Some(index) < self.length(record))
    }

    /// Whether there is room for one more part.
    fn take_part(&mut self) -> bool {
        self.parts_left = self.parts_left.saturating_sub(1);
        self.parts_left > 0
    }

    fn value(&mut self, word: Word) -> Option<String> {
        if word.tag() == Tag::Operand {
            return Some(decimal(word) + if word.has(INEXACT) && !word.has(EXPONENT) { ".0" } else { "" });
        }
        if word == Word::new(Tag::Software, 0) {
            return Some("not yet defined".to_owned());
        }
        Some(match type_of(word)? {
            DatumType::Special => match special(word)? {
                Special::False => "#f",
                Special::True => "#t",
                Special::EmptyList => "()",
                Special::Unspecified => "#<unspecified>",
                Special::EndOfFile => "#<eof>",
                Special::InputPort | Special::OutputPort | Special::ErrorPort => "#<port>",
            }
            .to_owned(),
            DatumType::Symbol => printable(&self.characters(self.element(self.names, word.get(ATOM_CODE))?)?),
            DatumType::Character => match character(word) {
                ' ' => "#\\space".to_owned(),
                '\n' => "#\\newline".to_owned(),
                other if other.is_control() => format!("#\\x{:x}", u32::from(other)),
                other => printable(&format!("#\\{other}")),
            },
            DatumType::String => {
                let text = self.characters(word)?.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                format!("\"{}\"", printable(&text))
            }
            DatumType::Pair => self.list(word)?,
            DatumType::Vector => self.vector(word)?,
            DatumType::Procedure => {
                let place = self.inspector.place(CodeAddress::of(self.element(word, 1)?))?;
                format!("#<procedure {}>", self.inspector.programs.title(place.scope()))
            }
        })
    }

    fn characters(&self, string: Word) -> Option<String> {
        let length = self.length(string)?;
        let shown = (0..length.min(SHOWN_PARTS as u64)).map(|index| self.element(string, index).map(character));
        Some(shown.collect::<Option<String>>()? + if length > SHOWN_PARTS as u64 { "..." } else { "" })
    }

    fn list(&mut self, mut rest: Word) -> Option<String> {
        let mut parts = Vec::new();
        while type_of(rest) == Some(DatumType::Pair) {
            if !self.take_part() {
                parts.push("...".to_owned());
                return Some(format!("({})", parts.join(" ")));
            }
            parts.push(self.value(self.element(rest, 0)?)?);
            rest = self.element(rest, 1)?;
        }
        if special(rest) != Some(Special::EmptyList) {
            parts.push(format!(". {}", self.value(rest)?));
        }
        Some(format!("({})", parts.join(" ")))
    }

    fn vector(&mut self, vector: Word) -> Option<String> {
        let mut parts = Vec::new();
        for index in 0..self.length(vector)? {
            if !self.take_part() {
                parts.push("...".to_owned());
                break;
            }
            parts.push(self.value(self.element(vector, index)?)?);
        }
        Some(format!("#({})", parts.join(" ")))
    }
}
