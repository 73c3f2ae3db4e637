//! Seeded random programs, and random microcode.

use b6700_fast::Tuning;
use b6700_host::Input;
use b6700_microcode::Firmware;
use b6700_microcode::number::{compose, from_integer};
use b6700_microcode::word::Word;
use fastrand::Rng;

use crate::bare;
use crate::lockstep::Pair;

/// Set `SEEDS` to search further than the test suite has time for.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn pick<'a>(random: &mut Rng, choices: &'a str) -> &'a str {
    random.choice(choices.split_whitespace().collect::<Vec<_>>()).unwrap()
}

/// Runs a program on data that changes from time to time, and gives the share that ran natively. With one seed in
/// four it is encapsulated, so that native code has a base and a limit to keep to.
fn compare(firmware: &Firmware, code: &str, seed: u64) -> f64 {
    let real = bare::machine(firmware, code);
    let (machine, base) = if seed % 4 == 3 { (bare::encapsulated(firmware, &real), bare::BASE) } else { (real, 0) };
    let mut pair = Pair::new(machine, Tuning::EAGER, seed);
    for _ in 0..3 {
        for address in 900..916 {
            let random = &mut pair.random;
            let word = match random.u8(..40) {
                0 => Some(Word::from_bits(random.u64(..))),
                1..15 => compose(random.bool(), random.u64(..1 << 39) >> random.u8(..39), random.i32(-14..4)),
                _ => from_integer(random.i64(-9..99)),
            };
            pair.apply(&Input::Word(base + address, word.unwrap()));
        }
        pair.run(15_000).unwrap_or_else(|divergence| panic!("seed {seed}: {divergence:?}"));
    }
    pair.native_share()
}

fn expression(random: &mut Rng, depth: u32) -> String {
    match random.u8(if depth == 0 { 0..3 } else { 0..12 }) {
        0 => format!("LT8 {}", random.u8(..)),
        1 | 2 => format!("VALC {}", random.u16(900..916)),
        3 | 4 => {
            format!("{} {}", expression(random, depth - 1), pick(random, "CHSN NTIA NTGR LNOT CBON LOG2 RTAG PUSH"))
        }
        _ => {
            let operator = pick(random, "ADD ADD SUBT SUBT MULT DIVD IDIV RDIV LESS EQUL GREQ LAND LOR");
            format!("{} {} {operator}", expression(random, depth - 1), expression(random, depth - 1))
        }
    }
}

#[test]
fn random_programs() {
    let firmware = bare::firmware("");
    let shares = seeds(16).map(|seed| {
        let (random, mut code) = (&mut Rng::with_seed(seed), String::new());
        for _ in 0..random.u8(1..7) {
            let statement = match random.u8(..8) {
                0 => random.choice(firmware.operators()).unwrap().name.clone(),
                _ => format!("{} NAMC {} STOD", expression(random, 3), random.u16(900..908)),
            };
            let test = expression(random, 1);
            let after = format!("{code} {test} BRFL @0 {statement}").split_whitespace().count();
            code += &format!(" {test} {} @{after} {statement}", pick(random, "BRFL BRTR"));
        }
        compare(&firmware, &(code + " BRUN @0"), seed)
    });
    assert!(shares.collect::<Vec<_>>().iter().filter(|&&share| share > 0.5).count() >= 8);
}

fn register(random: &mut Rng, register: &str) -> String {
    let top = random.u8(..64);
    if random.bool() { register.to_owned() } else { format!("{register}.[{top}:{}]", random.u8(1..=top + 1)) }
}

fn source(random: &mut Rng) -> String {
    match (random.u8(..5), pick(random, "T U V W K A B S D7 D8 D[K.[1:2]] START")) {
        (0, _) => random.i32(-3..70).to_string(),
        (_, name) => register(random, name),
    }
}

fn microword(random: &mut Rng, line: usize, lines: usize) -> String {
    let mut names = ["T", "U", "V", "W", "K", "A", "B", "D7", "D8", "D9"];
    random.shuffle(&mut names);
    let [x, y, z] = [0, 1, 2].map(|index| register(random, names[index]));
    let [a, b, c, d, e] = [(); 5].map(|()| source(random));
    let address = match random.u8(..12) {
        0 => source(random),
        1..4 => format!("S + {}", random.u8(..3)),
        4..6 => random.u16(900..904).to_string(),
        _ => format!("{}.[2:3] + 900", pick(random, "T U K D7")),
    };
    let function = pick(random, "+ + - - and or xor without signed << >> rotated scaled rounded min * high / mod");
    let relation = pick(random, "= != < <= > >=");
    let clauses = [
        match random.u8(..8) {
            0 => format!("{x} := {} {a}", pick(random, "zeros surplus bits ones")),
            _ => format!("{x} := {a} {function} {b}"),
        },
        format!("{y} := {c}"),
        if random.bool() { format!("{z} := M[{address}]") } else { format!("M[{address}] := {d}") },
        pick(random, "S:=S+1 S:=S-1 AROF:=0 AROF:=1 BROF:=0 BROF:=1").to_owned(),
        match random.u8(..8) {
            0 => format!("E := E + 1; if E < 4 goto .at{}", random.usize(..=line)),
            1 => format!("if {e} {relation} {a} call shared"),
            2 => format!("goto .table + {}.[0:1]", pick(random, "T U D7")),
            _ => format!("if {e} {relation} {a} goto .at{}", random.usize(line + 1..=lines)),
        },
    ];
    // Counting in E needs the arithmetic unit for itself.
    let first = usize::from(clauses[4].starts_with('E'));
    let chosen: Vec<_> = clauses[first..].iter().filter(|_| random.u8(..3) > 0).cloned().collect();
    format!(".at{line}: {}\n", if chosen.is_empty() { "D9 := D9 + 1".to_owned() } else { chosen.join("; ") })
}

#[test]
fn random_microcode() {
    let shares = seeds(40).map(|seed| {
        let (random, mut microcode) = (&mut Rng::with_seed(seed), "shared: D7 := D7 + T; return\n".to_owned());
        for number in 0..4 {
            let lines = random.usize(2..10);
            microcode +=
                &format!("operator OP{number} (->)\n\"Does something.\"\nT := M[90{number}]; U := D7; K := D8\n");
            (0..lines).for_each(|line| microcode += &microword(random, line, lines));
            microcode += &format!(".at{lines}: D7 := D7 + V; done\n.table: D8 := D8 + 1\nD8 := D8 xor W; done\n");
        }
        let code: Vec<_> = (0..6).map(|_| pick(random, "OP0 OP1 OP2 OP3 OP0 OP1 OP2 OP3 ADD DUPL DLET ONE")).collect();
        compare(&bare::firmware(&microcode), &(code.join(" ") + " BRUN @0"), seed)
    });
    assert!(shares.collect::<Vec<_>>().iter().filter(|&&share| share > 0.5).count() >= 20);
}
