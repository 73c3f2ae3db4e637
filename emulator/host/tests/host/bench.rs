//! Setting up a bare machine.

use b6700_host::{Configuration, Input, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::cells::FIRST_OPERATOR;
use b6700_microcode::code::pack;
use b6700_microcode::layout::{ADDRESS, LENGTH};
use b6700_microcode::microword::{Register, Slot};
use b6700_microcode::word::Word;
use b6700_source::Source;

pub const MEMORY: usize = 4096;
/// Where [`with_code`] puts object code, and the stack.
pub const CODE: u32 = 1000;
pub const STACK: u64 = 2000;

/// The standard firmware, then these lines under the label `test`, then a halt.
pub fn firmware(lines: &str) -> Firmware {
    let text = format!("test:\n{lines}\nstop:\nport[halt_port] := 0; goto stop\n");
    let patched = Firmware::standard().patched(Source { name: "test.mc".into(), text }, &[]);
    patched.unwrap_or_else(|rejection| panic!("{rejection}"))
}

/// A machine that is about to run these lines.
pub fn configured(lines: &str, configuration: Configuration<'_>) -> Machine {
    let firmware = firmware(lines);
    let mut machine =
        Machine::new(Configuration { microwords: firmware.words(), memory_words: MEMORY, ..configuration });
    machine.apply(&Input::Jump(firmware.address_of("test").unwrap()));
    machine
}

pub fn machine(lines: &str) -> Machine {
    configured(lines, Configuration::default())
}

/// A machine that is about to dispatch the first of these operators and numbers, outside control state.
pub fn with_code(code: &str) -> Machine {
    load_code(machine("T := 0"), code)
}

/// The same, in a machine that has the standard firmware.
pub fn load_code(mut machine: Machine, code: &str) -> Machine {
    let firmware = Firmware::standard();
    let couple = |name| firmware.operators().iter().find(|operator| operator.name == name).unwrap().couple.syllable();
    let syllables: Vec<_> = code.split_whitespace().map(|one| one.parse().unwrap_or_else(|_| couple(one))).collect();
    put(&mut machine, FIRST_OPERATOR.offset().into(), firmware.entry_words());
    put(&mut machine, CODE, pack(&syllables));
    let pbr = Word::ZERO.with(ADDRESS, CODE.into()).with(LENGTH, pack(&syllables).count() as u64);
    set(&mut machine, Register::Pbr, pbr.bits());
    set(&mut machine, Register::S, STACK);
    set(&mut machine, Register::Losr, STACK + 100);
    machine.apply(&Input::Jump(0));
    machine
}

pub fn set(machine: &mut Machine, register: Register, value: u64) {
    machine.apply(&Input::Register(Slot::whole(register), value));
}

pub fn put(machine: &mut Machine, address: u32, words: impl IntoIterator<Item = Word>) {
    (address..).zip(words).for_each(|(address, word)| machine.apply(&Input::Word(address, word)));
}

#[track_caller]
pub fn finish(machine: &mut Machine) {
    assert_eq!(machine.run_until(10_000_000), Stop::Halted { status: Word::ZERO });
}

/// The machine after these lines have run.
#[track_caller]
pub fn after(lines: &str) -> Machine {
    let mut machine = machine(lines);
    finish(&mut machine);
    machine
}
