//! Editing phrases, compiled to one word each for the MCP to interpret. `library/burroughs/phrases.alg` draws the word.

use std::sync::Arc;

use b6700_microcode::word::{Field, Word};
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};

use super::alphabet;
use super::scanner::Scanner;
use crate::limits;

const CODE: Field = Field::new(47, 8);
/// In these three, a field of all ones stands for `*`.
const REPEAT: Field = Field::new(39, 16);
const WIDTH: Field = Field::new(23, 12);
const PLACES: Field = Field::new(11, 12);
const TEXT_LENGTH: Field = Field::new(39, 4);
const TEXT: Field = Field::new(35, 36);

/// What a phrase does. Those from `Alpha` on each take an item of the list.
#[derive(Clone, Copy, PartialEq)]
enum Code {
    /// A left parenthesis with a count, and its right one.
    Open,
    Close,
    /// One without a count. Its right one ends the record, and repeats for as long as the list lasts.
    OpenEndless,
    CloseEndless,
    Slash,
    Text,
    Blanks,
    Tab,
    Scale,
    Ignore,
    Alpha,
    Integer,
    Fixed,
    Exponent,
    Real,
    Logical,
    Octal,
    /// The `/` that stands in place of a format.
    FreeField,
}

fn phrase(code: Code) -> Word {
    Word::ZERO.with(CODE, code as u64).with(REPEAT, 1)
}

fn bytes(phrases: &[Word]) -> Arc<[u8]> {
    phrases.iter().flat_map(|phrase| phrase.characters()).collect()
}

/// The format for `/`, which needs no columns.
pub fn free_field() -> Arc<[u8]> {
    bytes(&[phrase(Code::FreeField)])
}

/// The format for a statement that has none, and only passes over a record.
pub fn empty() -> Arc<[u8]> {
    bytes(&[phrase(Code::OpenEndless), phrase(Code::CloseEndless)])
}

/// The cause of an error in a format, and its note.
pub(super) type Flaw = (&'static str, String);

const PHRASES: &str = "The phrases are Aw, Ew.d, Fw.d, Iw, Lw, Rw.d, Sn, Tn, Xw, D, O, `/`, strings and groups.";

pub(super) fn too_large() -> Flaw {
    let (most, deepest) = (limits::FORMAT_PHRASES, limits::FORMAT_NESTING);
    ("format too large", format!("A format has at most {most} phrases, nested {deepest} deep."))
}

impl Scanner<'_> {
    /// Reports a flaw in the phrase at `start`, and gives up the rest of the declaration or statement.
    pub(super) fn abandon(&mut self, (cause, note): Flaw, start: usize) {
        self.complain(cause, start, note);
        self.skip_to_semicolon();
    }

    /// format = "(" phrases ")" | "<" phrases ">"
    /// phrases = { "," | "/" | string | [ count ] ( "(" phrases ")" | letter [ count [ "." count ] ] ) }
    pub(super) fn format(&mut self) -> Option<Arc<[u8]>> {
        let closer = if self.take(one_of("(<")) == Some('<') { '>' } else { ')' };
        let (mut phrases, mut open) = (vec![phrase(Code::OpenEndless)], vec![(0, closer)]);
        while !open.is_empty() {
            self.skip_blanks();
            let start = self.offset();
            if let Err(flaw) = self.phrase(&mut phrases, &mut open) {
                self.abandon(flaw, start);
                return None;
            }
        }
        Some(bytes(&phrases))
    }

    /// Adds the next phrase. `open` has the place of each left parenthesis, and the character that will close it.
    fn phrase(&mut self, phrases: &mut Vec<Word>, open: &mut Vec<(usize, char)>) -> Result<(), Flaw> {
        if phrases.len() >= limits::FORMAT_PHRASES || open.len() > limits::FORMAT_NESTING {
            return Err(too_large());
        }
        if let Some(text) = self.string() {
            let piece = |piece: &[u8]| {
                phrase(Code::Text).with(TEXT_LENGTH, piece.len() as u64).with(TEXT, alphabet::pack(piece))
            };
            phrases.extend(text.as_bytes().chunks(usize::from(TEXT.width()) / alphabet::BITS).map(piece));
            return Ok(());
        }
        let repeat = self.count(REPEAT)?;
        let (innermost, closer) = open[open.len() - 1];
        let letter = self.take(one_of("ABDEFILORSTUVX(/,)>"));
        let word = match (letter, repeat) {
            (Some(','), None) => return Ok(()),
            (Some(letter), None) if letter == closer => {
                open.pop();
                // The left parenthesis learns how far to skip when its count is 0.
                phrases[innermost] = phrases[innermost].with(WIDTH, (phrases.len() - innermost) as u64);
                phrase(if phrases[innermost].get(CODE) == Code::Open as u64 { Code::Close } else { Code::CloseEndless })
            }
            (Some('('), _) => {
                open.push((phrases.len(), ')'));
                phrase(if repeat.is_some() { Code::Open } else { Code::OpenEndless })
            }
            (Some('/'), _) => phrase(Code::Slash),
            (Some(letter @ 'A'..='X'), _) => self.editing_phrase(letter)?,
            _ => return Err(("expected an editing phrase", format!("{PHRASES} A `{closer}` is still to come."))),
        };
        phrases.push(word.with(REPEAT, repeat.unwrap_or(1)));
        Ok(())
    }

    fn editing_phrase(&mut self, letter: char) -> Result<Word, Flaw> {
        let code = match letter {
            'D' => return Ok(phrase(Code::Ignore)),
            'O' => return Ok(phrase(Code::Octal).with(WIDTH, alphabet::PER_WORD as u64)),
            'A' => Code::Alpha,
            'E' => Code::Exponent,
            'F' => Code::Fixed,
            'I' => Code::Integer,
            'L' => Code::Logical,
            'R' => Code::Real,
            'S' => Code::Scale,
            'T' => Code::Tab,
            'X' => Code::Blanks,
            _ => return Err(("the U, V and B phrases are not supported", PHRASES.into())),
        };
        let incomplete = || ("incomplete editing phrase", PHRASES.into());
        let is_negative = code == Code::Scale && self.take(opt(one_of("+-"))) == Some(Some('-'));
        let width = self.count(WIDTH)?.ok_or_else(incomplete)?;
        let places = if matches!(code, Code::Exponent | Code::Fixed | Code::Real) {
            self.take(char('.')).ok_or_else(incomplete)?;
            self.count(PLACES)?.ok_or_else(incomplete)?
        } else {
            is_negative.into()
        };
        Ok(phrase(code).with(WIDTH, width).with(PLACES, places))
    }

    /// count = digits | "*"
    fn count(&mut self, field: Field) -> Result<Option<u64>, Flaw> {
        self.skip_blanks();
        let count = self.bare_count(field);
        self.skip_blanks();
        count
    }

    pub(super) fn bare_count(&mut self, field: Field) -> Result<Option<u64>, Flaw> {
        let count = self.take(alt((digit1, recognize(char('*')))).map(|count: &str| match count {
            "*" => Ok(field.mask()),
            digits => digits.parse().ok().filter(|&count| count < field.mask()).ok_or_else(|| {
                ("number too large for a format", format!("The most that can stand here is {}.", field.mask() - 1))
            }),
        }));
        count.transpose()
    }
}
