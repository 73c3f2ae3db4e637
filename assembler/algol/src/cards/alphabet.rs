//! The B5500's sixty-four characters, of six bits each.

/// In the order of their codes, with the usual stand-ins for those that ASCII lacks.
const CHARACTERS: &[u8; 64] = b"0123456789#@?:>}+ABCDEFGHI.[&(<~|JKLMNOPQR$*-);{ /STUVWXYZ,%!=]\"";
pub const BITS: usize = 6;
pub const PER_WORD: usize = 8;

/// The code of a character, if it has one.
pub fn code(character: u8) -> Option<u8> {
    CHARACTERS.iter().position(|&known| known == character).map(|code| code as u8)
}

/// The codes of some characters side by side, with the last in the lowest bits. They must fit a word.
pub fn pack(text: &[u8]) -> u64 {
    text.iter().filter_map(|&character| code(character)).fold(0, |bits, code| bits << BITS | u64::from(code))
}

/// What a keypunch would have made of a character. One that has no stand-in becomes DEL.
pub fn stand_in(character: char) -> char {
    match character {
        '←' | '_' => '~',
        '×' => '|',
        '≤' => '{',
        '≥' => '}',
        '≠' => '!',
        _ if character.is_whitespace() => ' ',
        _ if character.is_ascii() => character.to_ascii_uppercase(),
        _ => '\x7f',
    }
}
