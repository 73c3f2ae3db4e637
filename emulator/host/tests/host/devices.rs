//! Ports, transfers and interrupts.

use b6700_host::{Configuration, DEVICE_LATENCY, Input, Machine, Stop, Written};
use b6700_microcode::layout::CONTROL;
use b6700_microcode::microword::{Register::*, Vector};
use b6700_microcode::port::Unit;
use b6700_microcode::word::{Tag, Word};

use crate::bench::*;

/// Lines that run one command to its end, and leave the count in T and the interrupting unit in U.
pub fn transfer(unit: &str, command: &str, address: i32, count: i32, position: i32) -> String {
    format!(
        "K := {unit} * ports_per_unit
         port[K + address_port] := {address}
         port[K + count_port] := {count}
         port[K + position_port] := {position}
         port[K + command_port] := {command}
         sleep
         U := port[interrupt_port]
         T := port[K + count_port]\n"
    )
}

fn text(machine: &Machine, address: u64) -> String {
    let characters = (address..).flat_map(|address| machine.word(address).unwrap().characters());
    characters.take_while(|&character| character != 0).map(char::from).collect()
}

fn typed(text: &str) -> Input {
    Input::Characters(Unit::Keyboard, text.into())
}

const PACK: [Word; 3] = [Word::new(Tag::Control, 1), Word::new(Tag::Program, 2), Word::operand(3)];

fn with_packs(lines: &str) -> Machine {
    let packs = Configuration { system_pack: &PACK, job_pack: &PACK, user_pack: &PACK, ..Default::default() };
    let mut machine = configured(lines, packs);
    finish(&mut machine);
    machine
}

#[test]
fn a_disk_moves_its_words_when_its_latency_has_passed() {
    let packs = Configuration { job_pack: &PACK, ..Default::default() };
    let mut machine = configured(&transfer("job_pack", "read", 10, 2, 1), packs);
    while !machine.is_asleep() {
        machine.step_microword();
    }
    let due = machine.cycles() + DEVICE_LATENCY + 2;
    assert_eq!(machine.next_event(), Some(due));
    machine.run_until(due);
    assert_eq!(machine.word(10), Some(Word::ZERO));
    finish(&mut machine);
    assert_eq!([10, 11, 12].map(|address| machine.word(address).unwrap()), [PACK[1], PACK[2], Word::ZERO]);
    assert_eq!((machine.register(T), machine.register(U)), (2, Unit::JobPack as u64));
}

#[test]
fn the_overlay_disk_keeps_tags_across_pages() {
    let there = transfer("system_pack", "read", 10, 3, 0) + &transfer("overlay_disk", "write", 10, 3, 1023);
    let mut machine = with_packs(&(there + &transfer("overlay_disk", "read", 20, 4, 1022)));
    assert_eq!([21, 22, 23].map(|address| machine.word(address).unwrap()), PACK);
    assert_eq!(machine.disk_word(Unit::OverlayDisk, 1024), Some(PACK[1]));
    assert_eq!(machine.take_output(), []);
}

#[test]
fn a_write_to_the_users_pack_is_reported() {
    let mut machine =
        with_packs(&format!("M[10] := 9\n{}V := port[K + capacity_port]", transfer("user_pack", "write", 10, 1, 2)));
    let written: Vec<_> = machine.take_output().into_iter().map(|output| (output.unit, output.written)).collect();
    assert_eq!(written, [(Unit::UserPack, Written::Words { position: 2, words: vec![Word::operand(9)] })]);
    assert_eq!((machine.disk_word(Unit::UserPack, 2), machine.register(V)), (Some(Word::operand(9)), 3));
}

#[test]
fn a_transfer_that_cannot_be_made_moves_nothing() {
    let refused = [
        transfer("system_pack", "write", 10, 1, 0),
        transfer("job_pack", "write", 10, 1, 0),
        transfer("job_pack", "read", 10, 3, 1),
        transfer("job_pack", "read", 4095, 2, 0),
        transfer("user_pack", "read", 10, -1, 1),
        transfer("user_pack", "write", 10, 1, -1),
        transfer("printer", "write", 4095, 7, 0),
        transfer("printer", "read", 10, 1, 0),
        transfer("keyboard", "write", 10, 1, 0),
    ];
    for lines in refused {
        let mut machine = with_packs(&lines);
        assert_eq!((machine.register(T), machine.take_output()), (0, vec![]), "{lines}");
        assert_eq!([10, 4095].map(|address| machine.word(address).unwrap()), [Word::ZERO; 2]);
        assert_eq!([Unit::SystemPack, Unit::JobPack].map(|unit| machine.disk_word(unit, 0).unwrap()), [PACK[0]; 2]);
    }
}

#[test]
fn the_printer_writes_just_its_count() {
    let mut machine = machine(&transfer("printer", "write", 10, 8, 0));
    put(&mut machine, 10, Word::pack(b"Burroughs B6700"));
    finish(&mut machine);
    assert_eq!(machine.take_output()[0].written, Written::Characters(b"Burrough".into()));
}

#[test]
fn the_keyboard_stops_at_a_newline_and_the_compiler_does_not() {
    let reads = |unit| [10, 20, 30].map(|address| transfer(unit, "read", address, 8, 0)).concat();
    for (name, unit, wanted) in [
        ("keyboard", Unit::Keyboard, ["one\n", "and anot", "her"]),
        ("compiler", Unit::Compiler, ["one\nand ", "another", ""]),
    ] {
        let mut machine = machine(&reads(name));
        machine.apply(&Input::Characters(unit, b"one\nand another".into()));
        machine.apply(&Input::EndOfInput(unit));
        finish(&mut machine);
        assert_eq!([10, 20, 30].map(|address| text(&machine, address)), wanted);
        assert_eq!(machine.register(T), wanted[2].len() as u64);
    }
}

#[test]
fn input_that_is_asked_for_arrives_when_input_given_beforehand_would() {
    let mut asked = machine(&transfer("keyboard", "read", 10, 80, 0));
    let mut given = asked.clone();
    for _ in 0..2 {
        assert_eq!(asked.run_until(1000), Stop::NeedsInput(Unit::Keyboard));
    }
    for machine in [&mut asked, &mut given] {
        machine.apply(&typed("42\n"));
        finish(machine);
    }
    assert_eq!(asked.digest(), given.digest());
}

#[test]
fn a_read_that_is_put_off_waits_through_other_interrupts() {
    let mut machine = machine(&(transfer("keyboard", "read", 10, 80, 0) + "sleep\nV := port[interrupt_port]"));
    machine.run_until(1000);
    machine.apply(&Input::NotYet(Unit::Keyboard));
    assert_eq!(machine.run_until(1000), Stop::Idle);
    machine.apply(&Input::Attention);
    assert_eq!(machine.run_until(1000), Stop::Idle);
    assert!(machine.awaits_input(Unit::Keyboard));
    machine.apply(&typed("late"));
    finish(&mut machine);
    assert_eq!([U, V].map(|register| machine.register(register)), [Unit::Attention as u64, Unit::Keyboard as u64]);
    assert_eq!(text(&machine, 10), "late");
}

#[test]
fn a_cancelled_command_and_a_disarmed_timer_never_interrupt() {
    let start = "K := keyboard * ports_per_unit\nport[K + command_port] := read\nport[timer_port] := 99\n";
    let cancel = "T := port[K + command_port]\nport[K + command_port] := 0\nport[timer_port] := 0\nsleep";
    let mut machine = machine(&format!("{start}{cancel}"));
    assert_eq!((machine.run_until(1000), machine.register(T)), (Stop::Idle, 1));
}

#[test]
fn the_processor_reads_its_clock_its_memory_and_the_date() {
    let mut machine =
        machine("T := port[clock_port]\nU := port[memory_size_port]\nV := port[date_port]\nW := port[999]");
    machine.apply(&Input::Date(86_400));
    finish(&mut machine);
    assert_eq!([T, U, V, W].map(|register| machine.register(register)), [2, MEMORY as u64, 86_400, 0]);
}

#[test]
fn dispatch_takes_interrupts_only_outside_control_state() {
    let causes: [fn(&mut Machine); 2] =
        [|machine| machine.apply(&Input::Attention), |machine| set(machine, Losr, STACK)];
    for (cause, control) in causes.into_iter().flat_map(|cause| [(cause, 0), (cause, 1)]) {
        let mut machine = with_code("NOOP");
        set(&mut machine, P, CONTROL.put(0, control));
        cause(&mut machine);
        assert_eq!(machine.will_be_interrupted(), control == 0);
        machine.step_microword();
        assert_eq!((machine.microaddress() == Vector::Interrupt as u16, machine.operators()), (control == 0, control));
    }
}
