//! Object files: whole, cut short, damaged, and altered with a checksum to match.

use b6700_object::{Object, disassemble, listing};
use b6700_source::stored::Flaw;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::fixture::{environment, seeded};
use crate::sample::sample;

const HEADER: usize = 20;

fn bytes() -> Vec<u8> {
    sample(&environment()).to_bytes()
}

fn open(bytes: &[u8]) -> Result<Object, Flaw> {
    Object::from_bytes(bytes).map_err(|error| error.flaw)
}

/// Puts right the length and checksum, so that only the check of the contents stands in the way.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (length, checksum) = ((bytes.len() - HEADER) as u32, crc32fast::hash(&bytes[HEADER..]));
    bytes[12..16].copy_from_slice(&length.to_le_bytes());
    bytes[16..HEADER].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// Asks an object everything that a loader or a debugger would.
fn exercise(mut object: Object) {
    assert!(listing(&object).len() >= disassemble(&object).len());
    for segment in 0..object.segments().len() as u16 {
        for instruction in object.instructions(segment) {
            assert!(instruction.operands.iter().all(|operand| !object.show(operand).contains(char::is_control)));
        }
    }
    for (id, routine) in object.routines() {
        assert_eq!(object.row_at(routine.entry()).map(|row| row.routine), Some(id));
        assert!(object.cell_named(id, "k").is_none_or(|cell| cell.couple.level() <= routine.level));
    }
    let sizes = |object: &Object| object.segments().iter().map(|segment| segment.words().len()).collect::<Vec<_>>();
    let before = sizes(&object);
    let _ = object.bind(&environment());
    assert_eq!(sizes(&object), before);
}

#[test]
fn an_object_survives_its_file() {
    assert_eq!(open(&bytes()), Ok(sample(&environment())));
}

#[test]
fn a_file_of_version_1_still_opens() {
    assert_eq!(open(include_bytes!("version-1.obj")), Ok(sample(&environment())));
}

#[test]
fn each_kind_of_bad_file_is_named() {
    let bytes = bytes();
    assert_eq!(open(b""), Err(Flaw::WrongKind));
    assert_eq!(open(b"begin outinteger(1, 2) end"), Err(Flaw::WrongKind));
    assert_eq!(open(&[&bytes[..8], &[2, 0, 0, 0]].concat()), Err(Flaw::Newer(2)));
    assert_eq!(open(&[&bytes[..], b"\n"].concat()), Err(Flaw::Damaged));
    for length in 8..bytes.len() {
        assert_eq!(open(&bytes[..length]), Err(Flaw::Truncated));
    }
    let empty = resealed([&bytes[..HEADER], &[0; 5]].concat());
    assert_eq!(open(&empty), Err(Flaw::Inconsistent("no outer block")));
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    let mut bytes = bytes();
    for bit in 0..bytes.len() * 8 {
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(open(&bytes).is_err(), "bit {bit}");
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn every_small_change_under_a_true_checksum_is_refused_or_usable() {
    let (bytes, mut refused, mut usable) = (bytes(), 0, 0);
    for index in HEADER..bytes.len() {
        for byte in [0, 1, 0x7F, 0xFF, bytes[index].wrapping_add(1), bytes[index].wrapping_sub(1)] {
            let mut altered = bytes.clone();
            altered[index] = byte;
            match open(&resealed(altered)) {
                Ok(object) => {
                    exercise(object);
                    usable += 1;
                }
                Err(Flaw::Inconsistent(_)) => refused += 1,
                Err(other) => panic!("byte {index} gave: {other:?}"),
            }
        }
    }
    assert!(refused > 1000 && usable > 1000, "{refused} refused, {usable} usable");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn spliced_files_are_refused_or_usable(edits in vec((any::<Index>(), 0..3usize, vec(any::<u8>(), 0..3)), 1..4)) {
        let mut bytes = bytes();
        for (at, removed, inserted) in edits {
            let at = HEADER + at.index(bytes.len() - HEADER - removed);
            bytes.splice(at..at + removed, inserted);
        }
        if let Ok(object) = open(&resealed(bytes)) {
            exercise(object);
        }
    }
}
