//! A machine with no MCP, on which any code runs for ever: a fault starts it again, and the timer only winds itself up.

use b6700_host::{Configuration, Input, Machine};
use b6700_microcode::Firmware;
use b6700_microcode::cells::FIRST_OPERATOR;
use b6700_microcode::code::{Position, pack};
use b6700_microcode::encapsulation::RecordCell;
use b6700_microcode::layout::{ADDRESS, LENGTH};
use b6700_microcode::microword::{Register, Slot, Vector};
use b6700_microcode::word::Word;
use b6700_source::Source;
use strum::VariantArray;

/// Where the code lies. The display is all zeros, so `VALC 900` reads address 900.
pub const CODE: u32 = 1024;

/// Where an encapsulated machine lies. Its record is at address 0.
pub const BASE: u32 = 501;

const HANDLERS: &str = "
    restart: P := 0; S := 3072; FULL := 0; done
    wind_up: port[timer_port] := 4001; S := 3072; done
    monitor: port[machine_port] := 0; goto monitor
";

pub fn firmware(microcode: &str) -> Firmware {
    let source = Source { name: "test.mc".into(), text: format!("{HANDLERS}{microcode}") };
    Firmware::standard().patched(source, &[]).unwrap_or_else(|rejection| panic!("{rejection}"))
}

/// Operators' names, numbers, and `@n` for a branch to syllable n.
pub fn code(firmware: &Firmware, text: &str) -> Vec<Word> {
    let syllable =
        |token: &str| match (firmware.operators().iter().find(|one| one.name == token), token.strip_prefix('@')) {
            (Some(operator), _) => operator.couple.syllable(),
            (_, Some(target)) => Position(target.parse().unwrap()).syllable(),
            _ => token.parse().unwrap(),
        };
    pack(&text.split_whitespace().map(syllable).collect::<Vec<_>>()).collect()
}

pub fn machine(firmware: &Firmware, text: &str) -> Machine {
    let address = |label| firmware.address_of(label).unwrap();
    let [restart, wind_up] = ["restart", "wind_up"].map(|label| firmware.words()[usize::from(address(label))]);
    let mut inputs = vec![
        Input::Microwords(Vector::NotMicrocode as u16, vec![restart, wind_up, restart]),
        Input::Microwords(address("interrupt"), vec![restart]),
        Input::Jump(address("wind_up")),
    ];
    let code = code(firmware, text);
    let pbr = Word::ZERO.with(ADDRESS, CODE.into()).with(LENGTH, code.len() as u64);
    inputs.extend(
        [(Register::Pbr, pbr.bits()), (Register::Losr, 3200)].map(|(one, n)| Input::Register(Slot::whole(one), n)),
    );
    let words = (FIRST_OPERATOR.offset().into()..).zip(firmware.entry_words()).chain((CODE..).zip(code));
    inputs.extend(words.map(|(address, word)| Input::Word(address, word)));

    let mut machine =
        Machine::new(Configuration { microwords: firmware.words(), memory_words: 4096, ..Default::default() });
    inputs.iter().for_each(|input| machine.apply(input));
    machine
}

/// The same machine inside another, whose monitor does nothing but enter it again.
pub fn encapsulated(firmware: &Firmware, inner: &Machine) -> Machine {
    let words = inner.memory_words() as u32;
    let microwords: Vec<_> = (0..firmware.words().len() as u16).map(|address| inner.microword(address)).collect();
    let memory_words = (words + 2 * BASE) as usize;
    let mut outer = Machine::new(Configuration { microwords: &microwords, memory_words, ..Default::default() });
    let cells = [RecordCell::Base, RecordCell::Limit, RecordCell::Allowance, RecordCell::Microaddress];
    for (cell, number) in cells.into_iter().zip([BASE, words, 4001, inner.microaddress().into()]) {
        outer.apply(&Input::Word(cell as u32, Word::operand(number.into())));
    }
    let memory = (0..words).map(|address| Input::Word(address, inner.word(address.into()).unwrap()));
    let registers =
        Register::VARIANTS[..Register::COUNT].iter().map(|&one| Input::Register(Slot::whole(one), inner.register(one)));
    let view = outer.at_depth(0).inner(0).unwrap();
    let inputs: Vec<_> = memory.chain(registers).flat_map(|input| view.translate(input)).collect();
    inputs.iter().chain([&Input::Jump(firmware.address_of("monitor").unwrap())]).for_each(|input| outer.apply(input));
    outer
}
