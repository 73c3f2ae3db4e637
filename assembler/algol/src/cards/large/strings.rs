//! String literals. A number before the quote says how many bits each character has, and strings side by side are one.

use b6700_microcode::word::Word;
use b6700_source::Diagnostic;
use nom::character::complete::{anychar, char, digit0};
use nom::sequence::terminated;

use crate::cards::alphabet;
use crate::cards::scanner::Scanner;
use crate::limits;
use crate::token::{Kind, Number, Symbol};

/// In EBCDIC, every character that can be printed has at least this code.
const FIRST_GRAPHIC: u8 = 0x40;

/// The most tokens that are searched for the start of a statement.
const LOOK_BACK: usize = 200;

impl Scanner<'_> {
    /// string = piece { piece }
    pub(super) fn large_string(&mut self) -> Option<Kind> {
        let start = self.offset();
        let is_left_justified =
            ["40\"", "70\"", "80\"", "470\"", "480\""].iter().any(|code| self.rest.starts_with(code));
        let first = self.piece()?;
        let mut string = self.joined_with_next_pieces(first, start);
        if is_left_justified && !self.is_in_replacement() {
            string = at_left_of_word(&string).map_or(string, |bits| Number::of_bits(bits).into());
        }
        Some(match string {
            Kind::Text(bytes) => {
                str::from_utf8(&bytes).map_or(Kind::Text(bytes.clone()), |text| Kind::String(text.into()))
            }
            other => other,
        })
    }

    /// Hexadecimal pieces are joined digit by digit, until a piece of another kind makes characters of them.
    fn joined_with_next_pieces(&mut self, first: Kind, start: usize) -> Kind {
        let (mut joined, mut is_hex) = match &first {
            Kind::Hex(digits) => (digits.to_vec(), true),
            Kind::Text(bytes) => (bytes.to_vec(), false),
            _ => return first,
        };
        while let Some(next) = self.next_piece() {
            if let (Kind::Hex(digits), true) = (&next, is_hex) {
                joined.extend_from_slice(digits);
                continue;
            }
            let so_far = if is_hex { pairs(&joined) } else { Some(joined) };
            let Some((so_far, more)) = so_far.zip(bytes_of(&next)) else {
                return self.malformed(start, "Strings side by side must each have whole characters of 8 bits.");
            };
            (joined, is_hex) = (so_far, false);
            joined.extend(more);
        }
        if is_hex { Kind::Hex(joined.into()) } else { Kind::Text(joined.into()) }
    }

    /// The piece that stands next, with only blanks and remarks before it. If there is none, nothing is passed.
    fn next_piece(&mut self) -> Option<Kind> {
        let before = self.rest;
        self.skip_spaces_and_remarks();
        let piece = self.piece();
        if piece.is_none() {
            self.rest = before;
        }
        piece
    }

    /// Whether a `BY` has lately been passed in this statement. There a string is its characters, however it is justified.
    fn is_in_replacement(&self) -> bool {
        let recent = self.tokens.iter().rev().take(LOOK_BACK);
        recent.take_while(|token| !token.is(Symbol::Semicolon)).any(|token| token.is_word("by"))
    }

    /// Skips blanks and what follows a `%`, but no card of options, since in a format `$` is a modifier.
    pub(super) fn skip_spaces_and_remarks(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('%') {
            self.rest = self.deck.text[self.deck.card(self.offset()).end..].trim_start();
        }
    }

    /// piece = [ code ] '"' { character } '"'
    pub(super) fn piece(&mut self) -> Option<Kind> {
        let start = self.offset();
        let code = self.take(terminated(digit0, char('"')))?;
        let text = self.quoted(start);
        let digits = |radix| text.chars().map(|digit| Some(digit.to_digit(radix)? as u8)).collect::<Option<Vec<_>>>();
        Some(match code {
            "" | "7" | "8" | "70" | "80" => Kind::Text(text.as_bytes().into()),
            "1" | "2" | "3" => self.bits(&text, 1 << (code.as_bytes()[0] - b'0'), start),
            "6" if text.len() <= alphabet::PER_WORD => {
                Kind::from(Number::of_bits(alphabet::pack(text.to_ascii_uppercase().as_bytes())))
            }
            "4" | "40" => match digits(16).filter(|digits| !digits.is_empty()) {
                Some(digits) => Kind::Hex(digits.into()),
                None => self.malformed(start, "After a 4, a string has only the digits 0 to 9 and A to F."),
            },
            "47" | "48" | "470" | "480" => match digits(16).and_then(|digits| bytes_of(&Kind::Hex(digits.into()))) {
                Some(bytes) => self.by_codes(bytes, code.starts_with("48"), start),
                None => self.malformed(start, "After 47 or 48, each character is two hexadecimal digits."),
            },
            _ => self.malformed(start, "Before a string may stand 1, 2, 3, 4, 7, 8, 47 or 48, or 6 if it fits a word."),
        })
    }

    fn malformed(&mut self, start: usize, note: &str) -> Kind {
        self.complain("malformed literal", start, note);
        Kind::Invalid
    }

    fn by_codes(&mut self, bytes: Vec<u8>, is_ebcdic: bool, start: usize) -> Kind {
        let spells_text = is_ebcdic && bytes.iter().any(|byte| (FIRST_GRAPHIC..u8::MAX).contains(byte));
        if spells_text && self.warnings.len() < limits::ERRORS {
            let note =
                "These codes are kept as they are, but characters here are ASCII. If you mean text, write it out.";
            self.warnings.push(Diagnostic::new("EBCDIC codes", self.deck.span(start, self.offset())).note(note));
        }
        Kind::Text(bytes.into())
    }

    /// What follows an opening quote, as it was typed. The first character may be a quote itself.
    pub(super) fn quoted(&mut self, start: usize) -> String {
        let mut text = String::new();
        let card = &self.deck.text[self.offset()..self.deck.card(start).end.max(self.offset())];
        let is_empty = card.strip_prefix('"').is_some_and(|rest| !rest.contains('"')) && card.ends_with('\n');
        loop {
            let at = self.offset();
            let character = self.take(anychar);
            match (character, character.filter(|&end| end == '\n').and_then(|_| self.deck.blanks_for(at))) {
                (Some('"'), _) if !text.is_empty() || is_empty => return text,
                (Some('\n'), Some(blanks)) if text.len() < limits::CARD_STRING => {
                    text.extend(std::iter::repeat_n(' ', blanks));
                }
                (None | Some('\n'), _) => {
                    self.complain("string without an end", start, "A string ends with `\"`.");
                    return text;
                }
                (Some(_), _) => text.push(self.deck.typed(at)),
            }
        }
    }
}

/// The word that begins with a string's characters, if they fit one.
fn at_left_of_word(string: &Kind) -> Option<u64> {
    let (characters, width) = match string {
        Kind::Text(bytes) => (bytes, 8),
        Kind::Hex(digits) => (digits, 4),
        _ => return None,
    };
    let spare = (Word::VALUE.width() as usize).checked_sub(width * characters.len())?;
    Some(characters.iter().fold(0, |bits, &character| bits << width | u64::from(character)) << spare)
}

/// The 8-bit characters of a string, if it has a whole number of them.
pub(super) fn bytes_of(string: &Kind) -> Option<Vec<u8>> {
    match string {
        Kind::Text(bytes) => Some(bytes.to_vec()),
        Kind::Hex(digits) => pairs(digits),
        _ => None,
    }
}

/// Hexadecimal digits, two to a character, unless one would be left over.
pub fn pairs(digits: &[u8]) -> Option<Vec<u8>> {
    digits.len().is_multiple_of(2).then(|| padded_pairs(digits))
}

/// The same, with a zero after a digit that is left over.
pub fn padded_pairs(digits: &[u8]) -> Vec<u8> {
    digits.chunks(2).map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&0)).collect()
}
