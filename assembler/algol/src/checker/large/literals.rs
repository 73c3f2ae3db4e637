//! Characters that are written out in the program.

use b6700_tree::Expression;

use crate::cards::large::pairs;
use crate::checker::Written;
use crate::checker::nodes::packed_string;
use crate::checker::pointers::first_character;
use crate::syntax::LargeExpression;

/// A pointer to some characters that are known now, and their number.
pub fn literal_text(text: &[u8]) -> [Expression; 2] {
    [first_character(packed_string(text)), Expression::integer(text.len() as i64)]
}

/// The 8-bit characters that a hexadecimal string spells. If it has a digit over, each digit is a character.
pub fn hexadecimal_characters(written: Written) -> Vec<u8> {
    let Some(LargeExpression::Hex(digits)) = written.large() else { return Vec::new() };
    pairs(digits).unwrap_or_else(|| digits.to_vec())
}
