//! Small machines for the targets to run things on.

use std::sync::LazyLock;

use b6700_debugger::{Debugger, Programs, Setup};
use b6700_host::{Configuration, Input, Machine, Stop};
use b6700_microcode::word::Word;
use b6700_object::Object;
use b6700_os::{JobPack, MIN_MEMORY_WORDS, Mode, System};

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

pub fn debugger(program: Object, cycle_limit: u64) -> Option<Debugger> {
    let jobs = JobPack::new(Mode::Run, 20_000, vec![program]).ok()?;
    let files = jobs.files().iter().map(|(position, object)| (*position, Object::clone(object)));
    let (firmware, programs) = (SYSTEM.firmware().clone(), Programs::new(SYSTEM.mcp().clone(), files));
    Some(Debugger::new(Setup { machine: machine(&jobs, &[], 0), firmware, programs, cycle_limit: Some(cycle_limit) }))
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
