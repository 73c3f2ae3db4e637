//! Checkpoints and the digest.

use b6700_host::{Checkpoint, Configuration, Input, Machine};
use b6700_microcode::microword::{Microword, Register};
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;

use crate::bench::*;
use crate::breakpoints::COUNTER;
use crate::devices::transfer;

#[test]
fn a_snapshot_from_any_cycle_runs_on_to_the_same_end() {
    let lines = format!(
        "M[10] := 5; W := 9 / 2\n{}{}",
        transfer("overlay_disk", "write", 10, 1, 7),
        transfer("overlay_disk", "read", 600, 1, 7)
    );
    let (mut machine, end) = (machine(&lines), after(&lines));
    for cycle in (0..end.cycles()).filter(|cycle| cycle % 200 < 45) {
        machine.run_until(cycle);
        let mut other = Machine::new(Configuration { memory_words: 1, ..Default::default() });
        let mut checkpoint = machine.checkpoint();
        if cycle % 16 == 0 {
            checkpoint = postcard::from_bytes(&postcard::to_stdvec(&checkpoint).unwrap()).unwrap();
        }
        other.restore(&checkpoint);
        finish(&mut other);
        assert_eq!((other.cycles(), other.word(600)), (end.cycles(), Some(Word::operand(5))));
        assert!(cycle % 16 != 0 || other.digest() == end.digest(), "from cycle {cycle}");
    }
}

#[test]
fn checkpoints_restore_in_any_order() {
    let (mut machine, mut random) = (with_code(COUNTER), fastrand::Rng::with_seed(2));
    let mut saved: Vec<(Checkpoint, u64)> = Vec::new();
    for _ in 0..60 {
        machine.run_until(machine.cycles() + random.u64(..300));
        put(&mut machine, random.u32(2200..4096), [Word::operand(random.u64(..2))]);
        if saved.is_empty() || random.bool() {
            saved.push((machine.checkpoint(), machine.digest()));
        } else {
            let (checkpoint, digest) = random.choice(&saved).unwrap();
            machine.restore(checkpoint);
            assert_eq!((machine.cycles(), machine.digest()), (checkpoint.cycle(), *digest));
        }
    }
}

#[test]
fn a_checkpoint_costs_what_changed() {
    let mut machine = machine("T := 0");
    put(&mut machine, 0, [Word::operand(1); MEMORY]);
    let (first, same) = (machine.checkpoint(), machine.checkpoint());
    put(&mut machine, 0, [Word::operand(2)]);
    let changed = machine.checkpoint();
    assert!(first.bytes_beyond(None) > 8 * MEMORY);
    assert_eq!(same.bytes_beyond(Some(&first)), size_of::<Checkpoint>());
    assert!((4096..8192).contains(&changed.bytes_beyond(Some(&same))));
}

#[test]
fn every_input_changes_the_digest() {
    let mut machine = machine("T := 0");
    let mut digests = vec![machine.digest()];
    for input in [
        Input::Characters(Unit::Keyboard, b"x".into()),
        Input::EndOfInput(Unit::Compiler),
        Input::Attention,
        Input::Date(1),
        Input::Word(4095, Word::operand(1)),
        Input::Register(b6700_microcode::microword::Slot::whole(Register::D31), 1),
        Input::Microwords(3, vec![Microword::default()]),
        Input::Jump(9),
    ] {
        machine.apply(&input);
        assert!(!digests.contains(&machine.digest()), "{input:?}");
        digests.push(machine.digest());
    }
    let packed = configured("T := 0", Configuration { user_pack: &[Word::ZERO], ..Default::default() });
    assert_ne!(packed.digest(), digests[0]);
}
