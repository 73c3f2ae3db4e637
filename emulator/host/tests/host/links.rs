//! A mark is never pushed so far above the last that its dynamic link could not lead back.

use b6700_host::{Configuration, Input, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::code::{Couple, pack};
use b6700_microcode::interrupt::Cause;
use b6700_microcode::layout::*;
use b6700_microcode::microword::Register;
use b6700_microcode::nest::{self, IpCell};
use b6700_microcode::word::{Field, Tag, Word};

use crate::bench::{STACK, load_code, put, set};

/// The frame of level 2.
const FRAME: u32 = 600;
const PROCEDURE: Word = Word::new(Tag::Program, 0);

/// A machine with no MCP, about to run this code with so many words above its mark. Address 900 has a procedure.
fn with_words_above_mark(words: u64, code: &str) -> Machine {
    let configuration =
        Configuration { microwords: Firmware::standard().words(), memory_words: 1 << 15, ..Default::default() };
    let mut machine = load_code(Machine::new(configuration), code);
    set(&mut machine, Register::F, STACK);
    set(&mut machine, Register::S, STACK + words);
    set(&mut machine, Register::Losr, 30_000);
    set(&mut machine, Register::D2, FRAME.into());
    put(&mut machine, 900, [PROCEDURE]);
    machine
}

fn crowded(code: &str) -> Machine {
    with_words_above_mark(DF.mask(), code)
}

/// With no MCP, a fault halts the machine with its cause. The fault's own mark must be within reach of the last one.
#[track_caller]
fn assert_refused(machine: &mut Machine) {
    let Stop::Halted { status } = machine.run_until(1000) else { panic!("there was no fault") };
    assert_eq!(Cause::from_parameter(status).map(|cause| cause.name), Some("sequence error"));
    assert!((1..=DF.mask()).contains(&(machine.register(Register::F) - STACK)));
}

#[test]
fn a_call_faults_however_it_is_made() {
    for code in ["MKST", "MKSD", "IMKS", "VALC 900", "NAMC 900 EVAL", "900", "NEST 900 0", "NVLD"] {
        assert_refused(&mut crowded(code));
    }
}

#[test]
fn the_report_of_a_misuse_faults() {
    let mut machine = crowded("ONE CAR");
    put(&mut machine, FRAME + u32::from(Couple::FIRST_CELL), [PROCEDURE]);
    assert_refused(&mut machine);
}

#[test]
fn attaching_an_object_faults() {
    let mut machine = crowded("VALC 901 ATCH");
    let reference = |record| Word::new(Tag::Software, 0).with(RECORD, record);
    put(&mut machine, 901, [reference(800).with(IS_OBJECT, 1)]);
    put(&mut machine, 802, [reference(850)]);
    put(&mut machine, 849, [Word::new(Tag::StepIndex, 0).with(LENGTH, 5)]);
    assert_refused(&mut machine);
}

#[test]
fn a_guests_instruction_faults() {
    let mut machine = crowded(&format!("NAMC {} STEP", Couple::new(2, IpCell::Counter.offset()).unwrap().syllable()));
    let cell = |cell: IpCell| FRAME + u32::from(cell.offset());
    put(&mut machine, cell(IpCell::Counter), [Word::new(Tag::Control, 0).with(Field::new(47, 3), 1)]);
    put(&mut machine, cell(IpCell::Optable), [Word::new(Tag::Reference, 0).with(ENTRIES, 1)]);
    // The guest's code is segment 0, whose descriptor is at address 0.
    put(&mut machine, 0, [Word::new(Tag::Control, 700).with(PRESENT, 1).with(LENGTH, 1)]);
    put(&mut machine, 700, pack(&[nest::instruction(0).unwrap().syllable()]));
    assert_refused(&mut machine);
}

#[test]
fn a_units_interrupt_faults_and_stays_pending() {
    let mut machine = crowded("NOOP");
    machine.apply(&Input::Attention);
    assert_refused(&mut machine);
    assert!(machine.will_be_interrupted());
}

#[test]
fn a_link_that_nearly_fills_its_field_is_made() {
    let words = 16_375;
    let mut machine = with_words_above_mark(words, "MKST NOOP");
    while machine.operators() < 2 {
        machine.step_microword();
    }
    assert_eq!(machine.word(machine.register(Register::F)).map(|mark| mark.get(DF)), Some(words + 1));
}
