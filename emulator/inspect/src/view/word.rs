//! Single words: as a row of a stack or of memory, and taken apart into fields.

use std::fmt;

use b6700_microcode::layout::{DF, DISPLACEMENT, STACK};
use b6700_microcode::word::{Field, Word};
use serde::Serialize;

use super::Views;
use crate::inspector::{FrameId, Links, Meaning, WordLocation};
use crate::text::table;

/// A word as one row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WordView {
    /// Where it is kept. Its `Display` is an expression for `examine`, `follow`, `watch` and `set`.
    pub location: WordLocation,
    /// Its couple, name, kind and value.
    pub meaning: Meaning,
    /// The frame that holds it, in a view of a stack.
    pub frame: Option<FrameId>,
    /// Whether it has changed, or been pushed, since the last stop.
    pub changed: bool,
    /// Whether it lies above the top of its stack, and is only what was left there.
    pub popped: bool,
}

impl WordView {
    /// `-` if it has been popped, `+` if it has changed, and otherwise a blank.
    pub fn mark(&self) -> &'static str {
        match (self.popped, self.changed) {
            (true, _) => "-",
            (_, true) => "+",
            _ => " ",
        }
    }

    /// Marks, address, couple, name, tag, kind and value.
    pub fn columns(&self) -> [String; 7] {
        let Meaning { word, kind, couple, name, value, .. } = &self.meaning;
        let (address, name) = match self.location {
            WordLocation::Memory(address) => (address.to_string(), name.as_str()),
            WordLocation::Overlay(position) => (format!("disk {position}"), ""),
            WordLocation::Register(register) => (register.name().to_owned(), ""),
        };
        let couple = couple.map_or(String::new(), |couple| couple.to_string());
        [
            self.mark().to_owned(),
            address,
            couple,
            name.to_owned(),
            word.get(Word::TAG).to_string(),
            kind.to_string(),
            value.clone(),
        ]
    }
}

/// A word taken apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WordDetail {
    /// Where it is kept, unless it is the value of an expression.
    pub location: Option<WordLocation>,
    /// Its couple, name, kind and value, and where it leads.
    pub meaning: Meaning,
    /// Its fields, from the top bit down.
    pub fields: Vec<FieldView>,
}

/// One field of a word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FieldView {
    /// As microcode and `print` spell it.
    pub name: String,
    /// Its bits.
    pub field: Field,
    /// What they hold.
    pub value: u64,
}

impl WordDetail {
    /// Takes apart a word whose meaning is known.
    pub fn new(location: Option<WordLocation>, meaning: Meaning) -> WordDetail {
        let view = |(name, field): (&str, Field)| FieldView {
            name: name.to_lowercase(),
            field,
            value: meaning.word.get(field),
        };
        WordDetail { location, fields: meaning.kind.fields(meaning.word).into_iter().map(view).collect(), meaning }
    }
}

impl fmt::Display for WordDetail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Meaning { word, kind, couple, name, value, links, leads_to } = &self.meaning;
        let location = self.location.filter(|location| !matches!(location, WordLocation::Register(_)));
        let parts = [
            location.map(|location| location.to_string()),
            couple.map(|couple| couple.to_string()),
            Some(name.clone()),
        ];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).try_for_each(|part| write!(f, "{part}  "))?;
        writeln!(f, "{word:?}  {kind}  {value}")?;
        let link = |field: Field| match links.as_ref()? {
            Links { static_link, .. } if field == STACK => Some(format!("the stack that holds {static_link}")),
            Links { static_link, .. } if field == DISPLACEMENT => Some(format!("the static link, to {static_link}")),
            Links { dynamic_link: Some(caller), .. } if field == DF => Some(format!("the dynamic link, to {caller}")),
            _ => None,
        };
        let row = |one: &FieldView| {
            [format!("  {}", one.field), one.name.clone(), one.value.to_string(), link(one.field).unwrap_or_default()]
        };
        f.write_str(&table(self.fields.iter().map(row)))?;
        leads_to.iter().try_for_each(|location| writeln!(f, "It leads to {location}."))
    }
}

impl Views<'_> {
    /// The word at a location, taken apart. To follow it, ask for its `meaning.leads_to`.
    pub fn word(&self, location: WordLocation) -> Option<WordDetail> {
        Some(WordDetail::new(Some(location), self.inspector.meaning(location)?))
    }

    /// Up to `count` consecutive words, lowest first.
    pub fn memory(&self, first: WordLocation, count: u32) -> Vec<WordView> {
        let view = |location| {
            Some(WordView {
                location,
                meaning: self.inspector.meaning(location)?,
                frame: None,
                changed: false,
                popped: false,
            })
        };
        (0..count).map_while(|index| view(first.plus(index)?)).collect()
    }
}
