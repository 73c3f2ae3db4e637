//! Random memory and random microcode never panic the host, and stopping never changes what it does.

use b6700_host::{Configuration, Input, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::microword::{Microword, PACKED_WORDS, Register};
use b6700_microcode::word::Word;
use fastrand::Rng;
use strum::VariantArray;

use crate::bench::*;

pub fn number(random: &mut Rng) -> u64 {
    if random.bool() { random.u64(..100) } else { random.u64(..) >> random.u8(..64) }
}

/// One of the firmware's microwords, with some bits flipped.
pub fn mutant(random: &mut Rng) -> Microword {
    let mut packed = random.choice(Firmware::standard().words()).unwrap().pack();
    for _ in 0..random.u8(..8) {
        let word = &mut packed[random.usize(..PACKED_WORDS)];
        *word = Word::operand(word.bits() ^ 1 << random.u8(..48));
    }
    Microword::unpack(&packed)
}

/// Runs on through whatever stops the machine, answering as a driver would.
fn run(machine: &mut Machine, cycle: u64) {
    while machine.cycles() < cycle {
        match machine.run_until(cycle) {
            Stop::Reached => {}
            Stop::NeedsInput(unit) => machine.apply(&Input::Characters(unit, b"noise".into())),
            Stop::Idle => machine.apply(&Input::Attention),
            _ => machine.apply(&Input::Jump((machine.cycles() % 200) as u16)),
        }
        if matches!(machine.run_until(0), Stop::Halted { .. } | Stop::DoubleAlarm { .. }) {
            machine.apply(&Input::Jump((machine.cycles() % 200) as u16));
        }
    }
}

fn stopping_changes_nothing(mut whole: Machine, random: &mut Rng) {
    for &register in Register::VARIANTS {
        if random.bool() {
            set(&mut whole, register, number(random));
        }
    }
    let mut pieces = whole.clone();
    run(&mut whole, 20_000);
    while pieces.cycles() < 20_000 {
        let cycle = 20_000.min(pieces.cycles() + random.u64(1..9));
        run(&mut pieces, cycle);
    }
    assert_eq!((pieces.digest(), pieces.take_output()), (whole.digest(), whole.take_output()));
}

#[test]
fn random_microcode() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let microwords: Vec<_> = (0..200).map(|_| mutant(random)).collect();
        let pack: Vec<_> = (0..200).map(|_| Word::from_bits(number(random))).collect();
        let (microwords, pack, memory_words) = (&microwords, &pack, random.usize(..300));
        let configuration = Configuration {
            microwords,
            memory_words,
            system_pack: pack,
            job_pack: pack,
            user_pack: pack,
            ..Default::default()
        };
        stopping_changes_nothing(Machine::new(configuration), random);
    }
}

#[test]
fn random_code_and_memory_under_the_firmware() {
    let (operators, empty) = (Firmware::standard().operators(), with_code(&"NOOP ".repeat(300)));
    for seed in 0..60 {
        let (random, mut machine) = (&mut Rng::with_seed(seed), empty.clone());
        let code: Vec<_> = (0..300).map(|_| random.choice(operators).unwrap().couple.syllable()).collect();
        put(&mut machine, CODE, b6700_microcode::code::pack(&code));
        put(&mut machine, 1500, (0..1000).map(|_| Word::from_bits(number(random) | random.u64(..8) << 48)));
        stopping_changes_nothing(machine, random);
    }
}
