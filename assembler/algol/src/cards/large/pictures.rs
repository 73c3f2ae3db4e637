//! Reading a picture.

use std::sync::Arc;

use b6700_microcode::word::Field;
use nom::character::complete::{anychar, char};

use crate::cards::formats::Flaw;
use crate::cards::scanner::Scanner;
use crate::limits;
use crate::picture::Code::{self, *};
use crate::picture::{Count, MicroOperator};

const REPEAT: Field = Field::new(15, 16);
const LETTERS: &str = "A picture has strings, and the letters 9 A D E F I J Q R S X Z and the signs : < >.";

/// The characters that a picture inserts. Each has a letter that changes it for the rest of the picture.
struct Insertions {
    blank: u8,
    comma: u8,
    minus: u8,
    point: u8,
    plus: u8,
    currency: u8,
}

impl Scanner<'_> {
    /// picture = "(" { string | ( "B" | "C" | "M" | "N" | "P" | "U" ) character | letter [ "(" count ")" ] } ")"
    pub(super) fn picture(&mut self) -> Option<Arc<[MicroOperator]>> {
        self.take(char('('));
        let mut insertions =
            Insertions { blank: b' ', comma: b',', minus: b'-', point: b'.', plus: b'+', currency: b'$' };
        // An edit that keeps its pointers may leave the float flag on.
        let mut operators = vec![MicroOperator { code: RSTF, count: Count::None, characters: Vec::new() }];
        loop {
            self.skip_spaces_and_remarks();
            let start = self.offset();
            if self.take(char(')')).is_some() {
                return Some(operators.into());
            }
            if let Err(flaw) = self.picture_symbol(&mut insertions, &mut operators) {
                self.abandon(flaw, start);
                return None;
            }
        }
    }

    fn picture_symbol(&mut self, given: &mut Insertions, operators: &mut Vec<MicroOperator>) -> Result<(), Flaw> {
        if operators.len() > limits::FORMAT_PHRASES {
            return Err(("picture too large", format!("A picture has at most {} parts.", limits::FORMAT_PHRASES)));
        }
        let start = self.offset();
        let letter = self.take(anychar).unwrap_or(';');
        let mut once = |code, characters: &[u8]| {
            add(operators, code, Count::None, characters);
            Ok(())
        };
        let (code, characters) = match letter {
            '"' => {
                self.quoted(start).bytes().for_each(|byte| add(operators, INSU, Count::Fixed(1), &[byte]));
                return Ok(());
            }
            'B' | 'C' | 'M' | 'N' | 'P' | 'U' => return self.introduction(letter, given),
            // The size of the characters, which the pointers know.
            '4' | '7' | '8' => return Ok(()),
            ':' => return once(RSTF, &[]),
            'J' => return once(ENDF, &[given.currency; 2]),
            'R' => return once(ENDF, &[given.minus, given.plus]),
            'S' => return once(INSG, &[given.minus, given.plus]),
            'Q' | '<' => (if letter == 'Q' { SRDC } else { SRSC }, vec![]),
            '9' => (MVNU, vec![]),
            'A' => (MCHR, vec![]),
            'D' => (INSC, vec![given.blank, given.comma]),
            'E' => (MFLT, vec![given.blank, given.minus, given.plus]),
            'F' => (MFLT, vec![given.blank, given.currency, given.currency]),
            'I' => (INSU, vec![given.point]),
            'X' => (SFDC, vec![]),
            'Z' => (MINS, vec![given.blank]),
            '>' => (SFSC, vec![]),
            _ => return Err(("expected a picture character", LETTERS.into())),
        };
        add(operators, code, self.repeat_part()?, &characters);
        if letter == 'Q' {
            add(operators, INOP, Count::None, &[]);
        }
        Ok(())
    }

    /// The new character follows its letter at once, or in quotes.
    fn introduction(&mut self, letter: char, given: &mut Insertions) -> Result<(), Flaw> {
        let at = self.offset();
        let text = match self.take(anychar) {
            Some('"') => self.quoted(at),
            Some('\n') | None => String::new(),
            Some(_) => self.deck.typed(at).into(),
        };
        let &[character] = text.as_bytes() else {
            return Err((
                "expected one character",
                format!("In a picture, `{letter}` is followed by one ASCII character."),
            ));
        };
        *match letter {
            'B' => &mut given.blank,
            'C' => &mut given.comma,
            'M' => &mut given.minus,
            'N' => &mut given.point,
            'P' => &mut given.plus,
            _ => &mut given.currency,
        } = character;
        Ok(())
    }

    fn repeat_part(&mut self) -> Result<Count, Flaw> {
        self.skip_spaces_and_remarks();
        if self.take(char('(')).is_none() {
            return Ok(Count::Fixed(1));
        }
        self.skip_spaces_and_remarks();
        let count = self.bare_count(REPEAT)?;
        self.skip_spaces_and_remarks();
        match count.zip(self.take(char(')'))) {
            Some((count, _)) if count == REPEAT.mask() => Ok(Count::Variable),
            Some((count, _)) => Ok(Count::Fixed(count)),
            None => Err(("malformed repeat", "A letter is repeated as in `9(5)` or `9(*)`.".into())),
        }
    }
}

/// Adds a micro-operator, or lengthens the last if that is the same.
fn add(operators: &mut Vec<MicroOperator>, code: Code, count: Count, characters: &[u8]) {
    if let Some(last) = operators.last_mut().filter(|last| last.code == code && last.characters == characters)
        && let (Count::Fixed(earlier), Count::Fixed(more)) = (last.count, count)
        && earlier + more < REPEAT.mask()
    {
        last.count = Count::Fixed(earlier + more);
    } else {
        operators.push(MicroOperator { code, count, characters: characters.to_vec() });
    }
}
