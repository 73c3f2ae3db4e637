//! Small machines for the targets to run things on.

use std::sync::LazyLock;

use b6700_debugger::{Debugger, NoStorage};
use b6700_host::{Configuration, Input, Machine, Stop};
use b6700_microcode::word::Word;
use b6700_object::Object;
use b6700_os::{JobPack, MIN_MEMORY_WORDS, System};
use b6700_runner::{Runner, Settings};

pub static SYSTEM: LazyLock<System> = LazyLock::new(System::standard);

pub fn machine(jobs: &JobPack, user_pack: &[Word], user_pack_words: usize) -> Machine {
    Machine::new(Configuration {
        microwords: SYSTEM.firmware().words(),
        memory_words: 2 * MIN_MEMORY_WORDS,
        system_pack: SYSTEM.pack(),
        job_pack: jobs.words(),
        user_pack,
        user_pack_words,
    })
}

pub fn boot(program: Object, cycle_limit: u64) -> Option<Runner> {
    let settings = Settings {
        time_slice: 20_000,
        memory_words: 2 * MIN_MEMORY_WORDS,
        cycle_limit: Some(cycle_limit),
        ..Settings::default()
    };
    Runner::boot(SYSTEM.clone(), vec![program], &settings).ok()
}

pub fn debugger(program: Object, cycle_limit: u64) -> Option<Debugger> {
    Some(Debugger::new(boot(program, cycle_limit)?, NoStorage))
}

/// Runs, giving these answers to whatever asks for input. The MCP must not fail.
pub fn run_soundly(mut machine: Machine, cycles: u64, mut answers: impl Iterator<Item = Vec<u8>>) {
    loop {
        match machine.run_until(cycles) {
            Stop::NeedsInput(unit) => {
                machine.apply(&answers.next().map_or(Input::EndOfInput(unit), |line| Input::Characters(unit, line)));
            }
            Stop::Reached => return,
            Stop::Halted { status } if status.bits() <= 1 => return,
            stop => panic!("the MCP has failed at cycle {}: {stop:?}", machine.cycles()),
        }
    }
}
