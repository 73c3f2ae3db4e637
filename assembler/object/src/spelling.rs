//! How names and literals are written in assembly. The disassembler writes by these rules and the assembler reads by
//! them, so the two cannot drift apart.

use std::fmt::Write;

use b6700_microcode::code::Couple;
use b6700_microcode::nest::{END_OF_CODE, SET_ADDED};
use b6700_microcode::number;
use b6700_microcode::word::Word;

/// Significant digits that tell any two operands apart.
const MAX_DIGITS: usize = 13;

/// The words that start a declaration or a directive, in any letter case. They are special only where an operator
/// could stand, so a cell or a label may be named after one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[expect(missing_docs, reason = "each is the word that it spells")]
pub enum Keyword {
    Program,
    System,
    Procedure,
    Instruction,
    Block,
    Thunk,
    Adapter,
    Switch,
    Begin,
    End,
    Integer,
    Real,
    Boolean,
    Word,
    String,
    Label,
    Constant,
    Include,
    Segment,
    Interpreter,
    Machine,
    Microcode,
    Class,
}

impl Keyword {
    /// Every keyword, in lower case.
    pub const SPELLINGS: &[&str] = <Keyword as strum::VariantNames>::VARIANTS;
}

/// Whether a name may begin with this character.
pub fn starts_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// Whether a name may hold this character after its first.
pub fn continues_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

pub(crate) fn is_operator_name(text: &str) -> bool {
    is_name(text) && text.parse::<Keyword>().is_err()
}

/// What a listing or a debugger shows for the couples of a guest's code that are not instructions of its machine.
pub fn guest_marker(couple: Couple) -> Option<&'static str> {
    match couple {
        END_OF_CODE => Some("(end of code)"),
        SET_ADDED => Some("(added instructions)"),
        _ => None,
    }
}

/// The plainest spelling that gives exactly these 48 bits.
pub(crate) fn literal(word: Word) -> String {
    if let Some(integer) = number::to_integer(word).filter(|&integer| number::from_integer(integer) == Some(word)) {
        return integer.to_string();
    }
    let value = number::to_f64(word);
    let mut roundings = (0..MAX_DIGITS).filter_map(|decimals| format!("{value:.decimals$e}").parse().ok());
    match roundings.find(|&rounded| number::from_f64(rounded) == Some(word)) {
        // The debug form always has a point or an exponent, so it is read back as a real.
        Some(rounded) => format!("{rounded:?}"),
        None => hexadecimal(word),
    }
}

/// The 48 bits under the tag, as in `4"00000000002A"`.
pub fn hexadecimal(word: Word) -> String {
    format!("4\"{:012X}\"", word.get(Word::VALUE))
}

/// A string in quotes. Whatever an editor or a terminal might alter or hide is escaped.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    let mut out = String::from('"');
    let escape = |out: &mut String, bytes: &[u8]| {
        for byte in bytes {
            let _ = write!(out, "\\x{byte:02X}");
        }
    };
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
                ' '..='~' => out.push(character),
                _ if character.is_alphanumeric() => out.push(character),
                _ => escape(&mut out, character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        escape(&mut out, chunk.invalid());
    }
    out + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_takes_its_plainest_exact_form() {
        let real = |value| literal(number::from_f64(value).unwrap());
        assert_eq!([real(-42.0), real(0.1), real(1e30), real(-2.5e-20)], ["-42", "0.1", "1e30", "-2.5e-20"]);
        let unnormalised_eight = number::compose(false, 1, 1).unwrap();
        assert_eq!(literal(unnormalised_eight), "4\"008000000001\"");
        let minus_zero = number::compose(true, 0, 0).unwrap();
        assert_eq!(literal(minus_zero), "4\"400000000000\"");
    }

    #[test]
    fn a_string_shows_letters_and_escapes_the_rest() {
        assert_eq!(quoted("é \"%\"\\\n\u{202E}\0".as_bytes()), r#""é \"%\"\\\n\xE2\x80\xAE\x00""#);
        assert_eq!(quoted(b"a\xFFb"), r#""a\xFFb""#);
    }
}
