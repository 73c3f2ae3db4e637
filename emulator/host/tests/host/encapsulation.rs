//! Encapsulated machines: what traps, and that nothing inside one reaches what is outside.

use std::collections::BTreeSet;

use b6700_host::{Configuration, Input, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::encapsulation::{EXCHANGE_CYCLES, MAX_DEPTH, RECORD_WORDS, RecordCell, Trap};
use b6700_microcode::microword::{Alarm, Bus, Register, Slot};
use b6700_microcode::port::{ProcessorPort, Unit};
use b6700_microcode::word::Word;
use fastrand::Rng;
use strum::VariantArray;

use crate::bench::*;
use crate::random::{mutant, number};

const RECORD: u32 = 100;
const BASE: u32 = 1000;
const REAL_MEMORY: u32 = 2 * BASE + MEMORY as u32;
/// The monitor enters the machine once, and halts when it traps.
const ENTER_ONCE: &str = "port[machine_port] := 100";

fn pattern(address: u32) -> Word {
    Word::operand(0xA5_0000_0000 + u64::from(address))
}

fn set_cell(machine: &mut Machine, cell: RecordCell, number: u64) {
    machine.apply(&Input::Word(RECORD + cell as u32, Word::operand(number)));
}

fn cell(machine: &Machine, cell: RecordCell) -> u64 {
    machine.at_depth(0).word((RECORD + cell as u32).into()).unwrap().bits()
}

/// A machine that is about to run the microcode of `monitor`. It has a pattern in its memory, around a copy of `inner`.
fn around(inner: &Machine, monitor: &str) -> Machine {
    let firmware = firmware(monitor);
    let memory_words = REAL_MEMORY as usize;
    let mut machine = Machine::new(Configuration { microwords: firmware.words(), memory_words, ..Default::default() });
    machine.apply(&Input::Jump(firmware.address_of("test").unwrap()));
    put(&mut machine, 0, (0..REAL_MEMORY).map(pattern));
    put(&mut machine, RECORD, [Word::ZERO; RECORD_WORDS]);
    put(&mut machine, BASE, (0..MEMORY as u64).map(|address| inner.word(address).unwrap()));
    let cells = [RecordCell::Base, RecordCell::Limit, RecordCell::Allowance, RecordCell::Microaddress];
    for (cell, number) in cells.into_iter().zip([BASE.into(), MEMORY as u64, 5000, inner.microaddress().into()]) {
        set_cell(&mut machine, cell, number);
    }
    for &register in &Register::VARIANTS[..Register::COUNT] {
        let change = Input::Register(Slot::whole(register), inner.register(register));
        let inputs = machine.at_depth(0).inner(RECORD.into()).unwrap().translate(change);
        inputs.iter().for_each(|input| machine.apply(input));
    }
    machine
}

/// The machine once these operators, run in control state, have trapped.
fn trapped(code: &str) -> Machine {
    let mut machine = around(&with_code(&format!("DEXI {code}")), ENTER_ONCE);
    finish(&mut machine);
    machine
}

/// Why it trapped, with the port and the value.
fn request(machine: &Machine) -> (Trap, u64, u64) {
    let trap = Trap::from_repr(cell(machine, RecordCell::Trap)).unwrap();
    (trap, cell(machine, RecordCell::Port), cell(machine, RecordCell::Value))
}

/// Popek and Goldberg's condition. `RUNM` is sensitive too, but the host itself keeps it within the machine that runs it.
#[test]
fn every_sensitive_operator_traps() {
    let [timer, halt] = [ProcessorPort::TimerPort, ProcessorPort::HaltPort].map(|port| port as u64);
    let sensitive = [
        ("LT8 2 SCNI", Trap::Input, Some(2), None),
        ("LT8 27 LT8 2 SCNO", Trap::Output, Some(27), Some(2)),
        ("LT8 99 SINT", Trap::Output, Some(timer), Some(99)),
        ("HALT", Trap::Output, Some(halt), Some(0)),
        ("IDLE", Trap::Sleep, None, None),
        ("LT8 9 LT8 50 WMIC", Trap::Microstore, Some(9), Some(50)),
    ];
    let mut routines = BTreeSet::from(["RUNM", "read_pack", "external_interrupt", "interrupt"]);
    for (code, trap, port, value) in sensitive {
        let mut machine = trapped(code);
        let found = request(&machine);
        assert_eq!(found, (trap, port.unwrap_or(found.1), value.unwrap_or(found.2)), "{code}");
        assert_eq!((machine.next_event(), machine.take_output()), (None, Vec::new()), "{code}");
        assert_eq!(machine.microword(9), Firmware::standard().words()[9]);
        routines.extend(code.split(' ').next_back());
    }

    // No other microcode reaches past registers and memory.
    let firmware = Firmware::standard();
    let is_sensitive = |bus| matches!(bus, Bus::Input | Bus::Output | Bus::Sleep | Bus::Load);
    let words = (0..).zip(firmware.words()).filter(|(_, word)| is_sensitive(word.bus));
    assert_eq!(words.map(|(address, _)| firmware.routine_at(address).unwrap()).collect::<BTreeSet<_>>(), routines);
}

#[test]
fn a_read_of_a_port_gives_the_monitors_answer_and_takes_its_usual_cycles() {
    let code = "DEXI LT8 2 SCNI SINT";
    let mut machine = around(&with_code(code), &format!("{ENTER_ONCE}\nD5 := M[107]\n{ENTER_ONCE}"));
    set_cell(&mut machine, RecordCell::Answer, 77);
    finish(&mut machine);
    assert_eq!(request(&machine), (Trap::Output, ProcessorPort::TimerPort as u64, 77));

    let mut real = with_code(code);
    while real.next_event().is_none() {
        real.step_microword();
    }
    assert_eq!(machine.register(Register::D5) + cell(&machine, RecordCell::Used), real.cycles());
}

#[test]
fn control_state_does_not_hold_off_the_monitor_or_a_real_interrupt() {
    let looping = with_code("DEXI BRUN 0");
    let mut machine = around(&looping, ENTER_ONCE);
    finish(&mut machine);
    assert_eq!(request(&machine).0, Trap::Preemption);
    assert!((5000..5050).contains(&cell(&machine, RecordCell::Used)));

    let mut machine = around(&looping, ENTER_ONCE);
    machine.run_until(1000);
    machine.apply(&Input::Attention);
    finish(&mut machine);
    assert!(machine.cycles() < 1050 + u64::from(EXCHANGE_CYCLES));
}

#[test]
fn the_monitors_interrupt_is_taken_only_outside_control_state() {
    let mut machine = around(&with_code("NOOP NOOP"), ENTER_ONCE);
    set_cell(&mut machine, RecordCell::Pending, 1);
    finish(&mut machine);
    assert_eq!((request(&machine).0, request(&machine).1), (Trap::Input, ProcessorPort::InterruptPort as u64));

    let mut inner = with_code("IDLE");
    inner.apply(&Input::Register(Slot::named("N").unwrap(), 1));
    let mut machine = around(&inner, ENTER_ONCE);
    set_cell(&mut machine, RecordCell::Pending, 1);
    finish(&mut machine);
    assert_eq!(request(&machine).0, Trap::Sleep);
}

#[test]
fn an_address_at_the_limit_is_an_alarm_inside_and_a_second_alarm_traps() {
    let mut inner = with_code("ONE ONE ONE");
    set(&mut inner, Register::S, MEMORY as u64 - 1);
    set(&mut inner, Register::Losr, 2 * MEMORY as u64);
    let mut machine = around(&inner, ENTER_ONCE);
    finish(&mut machine);
    assert_eq!(request(&machine).0, Trap::DoubleAlarm);
    assert_eq!(cell(&machine, RecordCell::Alarm), 1 << Alarm::InvalidAddress as u8);
    assert_eq!(machine.word((BASE + MEMORY as u32).into()), Some(pattern(BASE + MEMORY as u32)));
}

#[test]
fn a_machine_that_does_not_lie_within_its_monitors_memory_is_an_alarm() {
    let mut machine = around(&with_code("NOOP"), ENTER_ONCE);
    set_cell(&mut machine, RecordCell::Limit, (REAL_MEMORY - BASE + 1).into());
    machine.step_microword();
    assert_eq!((machine.depth(), machine.alarm()), (0, Some(Alarm::InvalidAddress)));
}

#[test]
fn machines_go_32_deep_and_no_deeper() {
    // Each machine starts a few words further on than its monitor, and has its own record ready at the same address.
    let mut machine = machine(ENTER_ONCE);
    let (entry, step) = (machine.microaddress().into(), 12);
    let record = |depth: u64| [step, MEMORY as u64 - step * (depth + 1), 1 << 30, 0, 0, 0, 0, 0, 0, 0, 0, entry];
    for depth in 0..=MAX_DEPTH as u64 {
        // Entering writes over the records further on, so each is written just before it is used.
        put(&mut machine, RECORD + (step * depth) as u32, record(depth).map(Word::operand));
        assert_eq!(machine.depth() as u64, depth);
        machine.step_microword();
    }
    assert_eq!((machine.depth(), machine.alarm()), (MAX_DEPTH, Some(Alarm::InvalidAddress)));
}

/// Enters the machine again and again, with its timer running. However the machine behaves, the monitor must keep
/// getting the processor, and find all that is its own as it was.
fn stays_confined(inner: &Machine, random: &mut Rng, microcode: bool) {
    const CYCLES: u64 = 40_000;
    let monitor =
        "D5 := 1234\nport[timer_port] := 0xFFF000\nagain: port[machine_port] := 100\nD6 := D6 + 1; goto again";
    let mut inner = inner.clone();
    for &register in Register::VARIANTS.iter().filter(|_| microcode) {
        set(&mut inner, register, number(random));
    }
    let mut whole = around(&inner, monitor);
    set_cell(&mut whole, RecordCell::Allowance, 300);
    if microcode {
        whole.apply(&Input::Microwords(8000, (0..150).map(|_| mutant(random)).collect()));
    }
    let (mut pieces, microstore) = (whole.clone(), (0..8192).map(|at| whole.microword(at)).collect::<Vec<_>>());
    for cycle in (2000..=CYCLES).step_by(2000) {
        assert_eq!(whole.run_until(cycle), Stop::Reached);
        while pieces.cycles() < cycle {
            pieces.run_until(cycle.min(pieces.cycles() + random.u64(1..40)));
        }
        // A machine that is stuck is sent somewhere else.
        if whole.depth() == 0 {
            let start = if microcode { 8000 + random.u64(..150) } else { 0 };
            [&mut whole, &mut pieces].into_iter().for_each(|one| set_cell(one, RecordCell::Microaddress, start));
        }
    }
    assert_eq!(whole.digest(), pieces.digest());

    // Only microcode that never dispatches can hold the processor, and only until the second loop alarm.
    let deadline = CYCLES + 3 * b6700_host::LOOP_CYCLES;
    while whole.depth() > 0 && whole.cycles() < deadline {
        whole.step_microword();
    }
    assert_eq!((whole.depth(), whole.register(Register::D5)), (0, 1234));
    let is_own = |address: &u32| {
        !(RECORD..RECORD + RECORD_WORDS as u32).contains(address) && !(BASE..BASE + MEMORY as u32).contains(address)
    };
    assert_eq!((0..REAL_MEMORY).filter(is_own).find(|&at| whole.word(at.into()) != Some(pattern(at))), None);
    assert!(
        (BASE..BASE + MEMORY as u32).all(|at| whole.word(at.into()).unwrap().bits() >> 32 != 0xA5),
        "the pattern was read"
    );
    assert_eq!((cell(&whole, RecordCell::Base), cell(&whole, RecordCell::Limit)), (BASE.into(), MEMORY as u64));
    assert!((0..).zip(microstore).all(|(at, word)| whole.microword(at) == word));
    assert!(
        whole.next_event() > Some(0xFFF000) && whole.take_output().is_empty() && !whole.awaits_input(Unit::Keyboard)
    );
}

fn random_inner(random: &mut Rng) -> Machine {
    let (operators, mut machine) = (Firmware::standard().operators(), with_code(&"NOOP ".repeat(300)));
    let code: Vec<_> = (0..300).map(|_| random.choice(operators).unwrap().couple.syllable()).collect();
    put(&mut machine, CODE, b6700_microcode::code::pack(&code));
    // Addresses lie on both sides of the limit, as a forged descriptor's would.
    let word = |random: &mut Rng| {
        if random.bool() { number(random) } else { random.u64(..2 * MEMORY as u64) | random.u64(..4) << 46 }
    };
    put(&mut machine, 1500, (0..1000).map(|_| Word::from_bits(word(random) | random.u64(..8) << 48)));
    machine.apply(&Input::Register(Slot::named("N").unwrap(), 1));
    machine
}

#[test]
fn random_code_stays_confined() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        stays_confined(&random_inner(random), random, false);
    }
}

#[test]
fn random_microcode_stays_confined() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        stays_confined(&random_inner(random), random, true);
    }
}
