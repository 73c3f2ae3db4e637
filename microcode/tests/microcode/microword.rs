//! Packing and unpacking microwords, and the constants that they can hold.

use b6700_microcode::Firmware;
use b6700_microcode::microword::{Action, Microword, Operand, PACKED_WORDS};
use b6700_microcode::word::Word;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

#[test]
fn the_whole_firmware_survives_packing() {
    for &word in Firmware::standard().words() {
        assert_eq!(Microword::unpack(&word.pack()), word);
    }
}

#[test]
fn empty_memory_and_nonsense_unpack_to_a_trap() {
    for word in [Word::ZERO, Word::operand(u64::MAX)] {
        assert_eq!(Microword::unpack(&[word; PACKED_WORDS]).then, Action::Trap);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn whatever_bits_unpack_to_survives_packing(
        word in select(Firmware::standard().words()),
        flips in vec((0..PACKED_WORDS, 0..48u32), 0..12),
    ) {
        let mut packed = word.pack();
        for (index, bit) in flips {
            packed[index] = Word::operand(packed[index].bits() ^ 1 << bit);
        }
        let unpacked = Microword::unpack(&packed);
        prop_assert_eq!(Microword::unpack(&unpacked.pack()), unpacked);
    }

    #[test]
    fn a_short_number_or_a_run_of_ones_fits_anywhere(number in -4096..4096i64, width in 0..64u32, shift in 0..64u32) {
        for value in [(number << shift) as u64, u64::MAX >> width << shift] {
            let word = Microword { left: Operand::constant(value).unwrap(), ..Microword::default() };
            prop_assert_eq!(Microword::unpack(&word.pack()).left.value(), Some(value));
        }
    }

    #[test]
    fn a_constant_is_exact_or_refused(value: u64, shift in 0..64u32) {
        let value = value >> shift;
        prop_assert!(Operand::constant(value).is_none_or(|constant| constant.value() == Some(value)));
    }
}
