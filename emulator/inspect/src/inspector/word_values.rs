//! The value of each kind of word, in plain English.

use b6700_host::CodeAddress;
use b6700_microcode::code::{self, Couple};
use b6700_microcode::layout::*;
use b6700_microcode::word::{Tag, Word};
use b6700_object::RoutineKind;
use b6700_object::spelling::hexadecimal;
use b6700_source::display::printable;

use super::{Frame, FrameId, Inspector, Referent, WordKind, WordLocation};
use crate::text::{counted, decimal};

/// The most of a string that a word's value shows.
const SHOWN_CHARACTERS: usize = 40;

fn location_of(referent: Option<Referent>) -> Option<WordLocation> {
    if let Some(Referent::At(location)) = referent { Some(location) } else { None }
}

impl Inspector<'_> {
    /// What a word says by its kind alone, and where it leads.
    pub(super) fn word_value(
        &self,
        word: Word,
        kind: WordKind,
        address: Option<u32>,
        holder: Option<Frame>,
    ) -> (String, Option<WordLocation>) {
        let seen_from = holder.map_or(self.running_stack().number, |frame| frame.id.stack);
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
            WordKind::Descriptor => self.data_descriptor(word, holder),
            WordKind::Segment => (self.row_text(word), location_of(self.row(word))),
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
            WordKind::Double | WordKind::Software => (hexadecimal(word), None),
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

    /// A string, a pointer, one element, or a whole row.
    fn data_descriptor(&self, word: Word, holder: Option<Frame>) -> (String, Option<WordLocation>) {
        let has_size = |size: Size| word.get(SIZE) == size as u64;
        if !word.has(INDEXED) && !has_size(Size::Pointer) {
            return (self.row_text(word), location_of(self.row(word)));
        }
        let (target, index) = (self.target(word, holder), word.get(INDEX));
        let text = match target {
            _ if has_size(Size::Characters) => self.string(word).unwrap_or_else(|| "a string".to_owned()),
            None if has_size(Size::Pointer) => "a pointer to nowhere".to_owned(),
            _ if has_size(Size::Pointer) => format!("character {index} of the row {}", self.row_location_text(word)),
            _ => {
                let contents = target.and_then(|element| self.fetch(element)).filter(|word| word.tag() == Tag::Operand);
                let contents = contents.map_or(String::new(), |word| format!(" = {}", decimal(word)));
                format!("element {index} {}{contents}", self.row_location_text(word))
            }
        };
        (text, location_of(target))
    }

    fn row_text(&self, word: Word) -> String {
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
