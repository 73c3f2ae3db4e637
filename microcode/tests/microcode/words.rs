//! Fields, code and numbers as words.

use b6700_microcode::code::{self, Couple, Position};
use b6700_microcode::number::{self, MAX_INTEGER};
use b6700_microcode::word::{Field, Word};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn what_would_wrap_round_is_refused() {
    assert_eq!([Couple::new(32, 0), Couple::new(0, 2048)], [None; 2]);
    assert_eq!([Field::checked(64, 1), Field::checked(3, 5), Field::checked(3, 0)], [None; 3]);
    assert_eq!(number::from_integer(MAX_INTEGER as i64 + 1), None);
    assert_eq!([1e69, 1e-58, f64::NAN, f64::INFINITY].map(number::from_f64), [None; 4]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_field_holds_its_value_and_spares_its_neighbours(bits: u64, value: u64, top in 0..64u8, width in 0..64u8) {
        let field = Field::new(top, width % (top + 1) + 1);
        prop_assert_eq!(field.of(field.put(bits, value)), value & field.mask());
        prop_assert_eq!(field.put(field.put(bits, value), field.of(bits)), bits);
    }

    #[test]
    fn code_and_characters_come_back(syllables: [u16; 3], characters: [u8; 6], at in 0..=Position::LIMIT as u16) {
        prop_assert_eq!(code::pack(&syllables).map(code::syllables).collect::<Vec<_>>(), [syllables]);
        prop_assert_eq!(Word::pack(&characters).map(Word::characters).collect::<Vec<_>>(), [characters]);
        prop_assert_eq!(Position::from_syllable(Position(at).syllable()), Position(at));
    }

    #[test]
    fn every_operand_keeps_its_value_through_a_float(bits: u64) {
        let value = number::to_f64(Word::operand(bits));
        prop_assert_eq!(number::from_f64(value).map(number::to_f64), Some(value));
    }
}
