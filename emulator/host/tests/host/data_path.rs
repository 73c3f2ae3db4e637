//! What one microword does.

use b6700_host::Input;
use b6700_microcode::layout::{PIR, PSR};
use b6700_microcode::microword::{Register::*, Vector};
use b6700_microcode::word::Word;

use crate::bench::*;

const LOW_48: u64 = (1 << 48) - 1;

fn shift(value: u64, left_by: i128) -> u64 {
    match left_by {
        0..64 => value << left_by,
        -63..0 => value >> -left_by,
        _ => 0,
    }
}

#[test]
fn the_arithmetic_unit_agrees_with_plain_rust() {
    type Model = fn(u64, u64) -> u64;
    let functions: [(&str, Model); 21] = [
        ("U + V", u64::wrapping_add),
        ("U - V", u64::wrapping_sub),
        ("U and V", |u, v| u & v),
        ("U or V", |u, v| u | v),
        ("U xor V", |u, v| u ^ v),
        ("U without V", |u, v| u & !v),
        ("U signed V", |u, v| if v % 2 == 1 { u.wrapping_neg() } else { u }),
        ("U << V", |u, v| shift(u, v.into())),
        ("U >> V", |u, v| shift(u, -i128::from(v))),
        ("U rotated V", |u, v| (0..(v as i64).rem_euclid(48)).fold(u & LOW_48, |u, _| (u << 1 | u >> 47) & LOW_48)),
        ("U scaled V", |u, v| shift(u, 3 * i128::from(v as i64))),
        ("zeros U", |u, _| 13_u64.wrapping_sub(format!("{u:o}").trim_start_matches('0').len() as u64)),
        ("surplus U", |u, _| format!("{u:o}").len().saturating_sub(13) as u64),
        ("U rounded V", |u, v| {
            let unit = 8_u128.pow(v.min(30) as u32);
            ((u128::from(u << 1 >> 1) + unit / 2) / unit) as u64
        }),
        ("U min V", |u, v| (u as i64).min(v as i64) as u64),
        ("bits U", |u, _| format!("{u:b}").trim_start_matches('0').len() as u64),
        ("ones U", |u, _| u.count_ones().into()),
        ("U * V", u64::wrapping_mul),
        ("U high V", |u, v| ((u128::from(u) * u128::from(v)) >> 39) as u64),
        ("U / V", |u, v| u.checked_div(v).unwrap_or(0)),
        ("U mod V", |u, v| u.checked_rem(v).unwrap_or(u)),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || match random.u8(..4) {
        0 => random.i64(-70..70) as u64,
        1 => (1_u64 << random.u8(..64)).wrapping_sub(random.u64(..2)),
        _ => random.u64(..) >> random.u8(..64),
    };
    for (function, model) in functions {
        let mut machine = machine(&format!("T := {function}; goto test"));
        for _ in 0..2000 {
            let (u, v) = (number(), number());
            set(&mut machine, U, u);
            set(&mut machine, V, v);
            machine.step_microword();
            assert_eq!(machine.register(T), model(u, v), "{function} with {u:#x} and {v:#x}");
        }
    }
}

#[test]
fn transfers_read_the_old_values_and_the_test_sees_the_new() {
    let machine = after("U := 1; V := 2\nU := V; V := U; W := U + V; M[U] := V; if U = 2 goto stop\nW := 0");
    assert_eq!([U, V, W].map(|register| machine.register(register)), [2, 1, 3]);
    assert_eq!(machine.word(1), Some(Word::operand(2)));
}

#[test]
fn comparisons_are_signed() {
    for (relation, holds) in [("=", 0b010), ("!=", 0b101), ("<", 0b100), ("<=", 0b110), (">", 0b001), (">=", 0b011)] {
        for (number, bit) in [("-1", 0b100), ("0", 0b010), ("1", 0b001)] {
            let machine = after(&format!("U := {number}; T := 1; if U {relation} 0 goto stop\nT := 0"));
            assert_eq!(machine.register(T) == 1, holds & bit != 0, "{number} {relation} 0");
        }
    }
}

#[test]
fn a_write_to_a_field_leaves_the_rest_and_memory_keeps_51_bits() {
    let machine = after("T := -1\nT.[7:4] := 0x12\nM[5] := T\nU := M[5]");
    assert_eq!(machine.register(T), 0xFFFF_FFFF_FFFF_FF2F);
    assert_eq!(machine.register(U), 0x7_FFFF_FFFF_FF2F);
}

#[test]
fn the_display_register_is_selected_before_anything_is_written() {
    let machine = after("K := 35\nK := 4; D[K] := 7; if D[K] = 7 goto stop\nD3 := 0");
    assert_eq!((machine.register(D3), machine.register(D4)), (7, 0));
}

#[test]
fn each_unit_costs_its_latency() {
    let halt = after("goto stop").cycles() - 1;
    for (line, cycles) in [("T := U + V", 1), ("T := M[0]", 2), ("T := U * V; M[0] := U", 4), ("T := U / V", 8)] {
        assert_eq!(after(line).cycles() - halt, cycles, "{line}");
    }
}

#[test]
fn done_leaves_nothing_dead_behind() {
    let mut machine = machine("A := 1; B := 2; BROF := 1; call .on\n.on: T := 3; Z := 4; done");
    machine.run_until(2);
    assert_eq!([A, B, T, Z].map(|register| machine.register(register)), [0, 2, 0, 0]);
    assert!(machine.is_between_operators() && machine.micro_returns().is_empty());
}

#[test]
fn a_table_jump_adds_its_index() {
    assert_eq!(after("K := 1; goto .table + K\n.table: T := 5; goto stop\nT := 6").register(T), 6);
}

#[test]
fn dispatch_and_fetch_walk_the_syllables() {
    let mut machine = with_code("LT16 513 LT16 514 ADD NOOP");
    while machine.operators() < 4 {
        machine.step_microword();
    }
    assert_eq!(machine.register(B), 1027);
    let place = |register| (PIR.of(machine.register(register)), PSR.of(machine.register(register)));
    assert_eq!((place(Start), place(P)), ((1, 2), (2, 0)));
}

#[test]
fn a_syllable_that_names_no_microcode_goes_to_its_vector() {
    let mut machine = with_code("900");
    put(&mut machine, 900, [Word::operand(77)]);
    machine.step_microword();
    assert_eq!(machine.microaddress(), Vector::NotMicrocode as u16);
    assert_eq!((machine.register(T), machine.register(U)), (900, 77));
}

#[test]
fn a_microword_loaded_from_memory_runs_next() {
    let lines = "microstore[K] := M[100]\nT := 1";
    let next = firmware(lines).address_of("test").unwrap() + 1;
    let replacement = firmware("T := 0\nT := 2").words()[usize::from(next)];

    let mut loaded = machine(lines);
    set(&mut loaded, K, next.into());
    put(&mut loaded, 100, replacement.pack());
    finish(&mut loaded);

    let mut patched = machine("T := 0\nT := 1");
    patched.apply(&Input::Microwords(next, vec![replacement]));
    finish(&mut patched);
    assert_eq!((loaded.register(T), patched.register(T)), (2, 2));
}
