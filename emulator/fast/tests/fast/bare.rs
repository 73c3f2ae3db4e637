//! A machine with no MCP, on which any code runs for ever: a fault starts it again, and the timer only winds itself up.

use b6700_host::{Configuration, Input, Machine};
use b6700_microcode::Firmware;
use b6700_microcode::cells::FIRST_OPERATOR;
use b6700_microcode::code::{Position, pack};
use b6700_microcode::layout::{ADDRESS, LENGTH};
use b6700_microcode::microword::{Register, Slot, Vector};
use b6700_microcode::word::Word;
use b6700_source::Source;

/// Where the code lies. The display is all zeros, so `VALC 900` reads address 900.
pub const CODE: u32 = 1024;

const HANDLERS: &str = "
    restart: P := 0; S := 3072; FULL := 0; done
    wind_up: port[timer_port] := 4001; S := 3072; done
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
