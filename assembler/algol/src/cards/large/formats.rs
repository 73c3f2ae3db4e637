//! Editing phrases, compiled to seven bytes each for the library to follow. `os/large/basic/phrases.alg` draws them.

use std::sync::Arc;

use b6700_microcode::word::Field;
use nom::character::complete::{char, one_of};

use super::strings::bytes_of;
use crate::cards::formats::{Flaw, too_large};
use crate::cards::scanner::Scanner;
use crate::limits;

/// Only the widths of these matter. A number of all ones stands for `*`.
const COUNT: Field = Field::new(15, 16);
const PLACES: Field = Field::new(7, 8);

/// The bits of a phrase's modifiers.
const COMMAS: u8 = 1;
const DOLLAR: u8 = 2;
const NEGATIVE: u8 = 4;

const PHRASES: &str = "The phrases are Aw, Cw, Dw.d, Ew.d, Fw.d, Gw.d, Hw, Iw, J, Kw, Lw, O, Rw.d, Sn, Tn, U, Vw, Xw, `/`, strings and groups.";

#[derive(Clone, Copy)]
struct Phrase {
    /// A group with a count is between `(` and `)`, and one without between `<` and `>`. A string's is `"`.
    letter: char,
    modifiers: u8,
    repeat: u16,
    width: u16,
    places: u8,
}

impl Phrase {
    const BYTES: usize = 7;

    fn of(letter: char) -> Phrase {
        Phrase { letter, modifiers: 0, repeat: 1, width: 0, places: 0 }
    }

    fn bytes(self) -> Vec<u8> {
        let head = [self.letter as u8, self.modifiers];
        [&head[..], &self.repeat.to_be_bytes(), &self.width.to_be_bytes(), &[self.places]].concat()
    }
}

/// The format of a statement that has none, and only passes over a record.
pub fn empty() -> Vec<u8> {
    [Phrase::of('<').bytes(), Phrase::of('>').bytes()].concat()
}

/// A group that has yet to be closed: where its phrase is, and the character that will close it.
type Open = (usize, char);

impl Scanner<'_> {
    /// format = "(" phrases ")" | "<" phrases ">"
    /// phrases = { "," | "/" | [ count ] ( string | "(" phrases ")" | { "P" | "$" } letter [ count [ "." count ] ] ) }
    pub(super) fn large_format(&mut self) -> Option<Arc<[u8]>> {
        let closer = if self.take(one_of("(<")) == Some('<') { '>' } else { ')' };
        let (mut bytes, mut open) = (Phrase::of('<').bytes(), vec![(0, closer)]);
        while !open.is_empty() {
            self.skip_spaces_and_remarks();
            if self.begins_option_card() {
                self.option_cards();
                continue;
            }
            let start = self.offset();
            if let Err(flaw) = self.large_phrase(&mut bytes, &mut open) {
                self.abandon(flaw, start);
                return None;
            }
        }
        Some(bytes.into())
    }

    /// In a format `$` is also a modifier, but then no word of a card follows it.
    fn begins_option_card(&self) -> bool {
        let card = self.rest.strip_prefix('$').map(str::trim_start);
        card.is_some_and(|card| ["SET", "RESET", "POP"].iter().any(|verb| card.starts_with(verb)))
    }

    fn large_phrase(&mut self, bytes: &mut Vec<u8>, open: &mut Vec<Open>) -> Result<(), Flaw> {
        if bytes.len() >= Phrase::BYTES * limits::FORMAT_PHRASES || open.len() > limits::FORMAT_NESTING {
            return Err(too_large());
        }
        let has_code = ["4\"", "7\"", "8\"", "47\"", "48\""].iter().any(|code| self.rest.starts_with(code));
        let repeat = if has_code { None } else { self.number(COUNT)? };
        let repeated = |phrase| Phrase { repeat: repeat.unwrap_or(1), ..phrase };
        if let Some(string) = self.piece() {
            let text = bytes_of(&string).filter(|text| text.len() < COUNT.mask() as usize);
            let text = text.ok_or(("malformed string in a format", "It has up to 65,534 whole characters.".into()))?;
            bytes.extend(repeated(Phrase { width: text.len() as u16, ..Phrase::of('"') }).bytes());
            bytes.extend(text);
            return Ok(());
        }
        let (innermost, closer) = open[open.len() - 1];
        let phrase = match (self.take(one_of("(/,)>")), repeat) {
            (Some(','), None) => return Ok(()),
            (Some(sign), None) if sign == closer => {
                open.pop();
                // The group's own phrase learns how far to skip when its count is 0.
                let length = (bytes.len() - innermost) as u16;
                bytes[innermost + 4..][..2].copy_from_slice(&length.to_be_bytes());
                Phrase::of(if bytes[innermost] == b'(' { ')' } else { '>' })
            }
            (Some('('), _) => {
                open.push((bytes.len(), ')'));
                Phrase::of(if repeat.is_some() { '(' } else { '<' })
            }
            (Some('/'), _) => Phrase::of('/'),
            (None, _) => self.lettered_phrase(closer)?,
            _ => return Err(expected_phrase(closer)),
        };
        bytes.extend(repeated(phrase).bytes());
        Ok(())
    }

    fn lettered_phrase(&mut self, closer: char) -> Result<Phrase, Flaw> {
        let mut modifiers = 0;
        while let Some(modifier) = self.take(one_of("P$")) {
            modifiers |= if modifier == 'P' { COMMAS } else { DOLLAR };
        }
        let letter = self.take(one_of("ACDEFGHIJKLORSTUVXZ")).ok_or_else(|| expected_phrase(closer))?;
        let incomplete = || ("incomplete editing phrase", PHRASES.into());
        if letter == 'S' && self.take(one_of("+-")) == Some('-') {
            modifiers |= NEGATIVE;
        }
        let width = match letter {
            'Z' => return Err(("the Z phrase is not supported", PHRASES.into())),
            'O' => 0,
            'J' | 'U' | 'V' => self.number(COUNT)?.unwrap_or(0),
            _ => self.number(COUNT)?.ok_or_else(incomplete)?,
        };
        let mut places = 0;
        if "DEFGR".contains(letter) || "UV".contains(letter) && self.rest.starts_with('.') {
            self.take(char('.')).ok_or_else(incomplete)?;
            places = self.number(PLACES)?.ok_or_else(incomplete)? as u8;
        }
        Ok(Phrase { modifiers, width, places, ..Phrase::of(letter) })
    }

    fn number(&mut self, field: Field) -> Result<Option<u16>, Flaw> {
        self.skip_spaces_and_remarks();
        let number = self.bare_count(field)?;
        self.skip_spaces_and_remarks();
        Ok(number.map(|number| number as u16))
    }
}

fn expected_phrase(closer: char) -> Flaw {
    ("expected an editing phrase", format!("{PHRASES} A `{closer}` is still to come."))
}
