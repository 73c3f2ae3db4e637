//! Whole programs under the MCP: task switches, moving stacks, overlaid code and nests of interpreters.

use std::path::{Path, PathBuf};

use b6700_fast::Tuning;
use b6700_host::{Configuration, Input, Machine, Stop, Written};
use b6700_os::{JobPack, Mode, System};

use crate::lockstep::Pair;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn programs_in(folder: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|suffix| suffix == "alg")).collect();
    paths.sort();
    paths
}

fn machine(system: &System, jobs: &JobPack, memory_words: usize) -> Machine {
    let (microwords, system_pack, job_pack) = (system.firmware().words(), system.pack(), jobs.words());
    Machine::new(Configuration { microwords, memory_words, system_pack, job_pack, ..Default::default() })
}

/// How to run some programs, all at once.
struct Trial<'a> {
    memory_words: usize,
    time_slice: u32,
    /// The answer to every read.
    input: &'a str,
    /// When to give up, if they have not ended.
    cycles: u64,
    /// Whether the machine waits for the compiler.
    waits: bool,
    /// The memory of each encapsulated machine, the innermost first.
    inner_memories: &'a [usize],
}

const USUAL: Trial = Trial {
    memory_words: 1 << 17,
    time_slice: 20_000,
    input: "1\n",
    cycles: 25_000_000,
    waits: true,
    inner_memories: &[],
};

impl Trial<'_> {
    /// Compares the engines all the way, and gives the share that ran natively.
    fn run(&self, programs: &[PathBuf]) -> f64 {
        let system = System::standard();
        let objects = programs.iter().map(|path| {
            system.program(path, &|path: &Path| std::fs::read(path)).unwrap_or_else(|error| panic!("{error}"))
        });
        let mut jobs = JobPack::new(Mode::Run, self.time_slice, objects.collect()).unwrap();
        self.inner_memories.iter().for_each(|&words| jobs.encapsulate(&system, words).unwrap());
        let machine = machine(&system, &jobs, self.memory_words);
        let mut pair = Pair::new(machine, Tuning { heat: 60, waits: self.waits, ..Tuning::EAGER }, 1);
        while pair.stepping.cycles() < self.cycles {
            // One program takes over a billion cycles, so the stops thin out once the others have ended.
            let stride = if pair.stepping.cycles() < 60_000_000 { 100_000 } else { 20_000_000 };
            match pair.advance(stride).unwrap() {
                Stop::Reached => {}
                Stop::NeedsInput(unit) => pair.apply(&Input::Characters(unit, self.input.into())),
                Stop::Halted { status } if status.bits() <= 1 => break,
                stop => panic!("{stop:?}"),
            }
        }
        pair.native_share()
    }
}

/// In halves, so that two processors can share the work.
fn half_of_the_conformance_programs(which: usize) {
    let programs: Vec<_> = programs_in("tests/conformance/algol").into_iter().skip(which).step_by(2).collect();
    let share = Trial { cycles: u64::MAX, ..USUAL }.run(&programs);
    assert!(share > 0.5, "{share}");
}

#[test]
fn the_even_conformance_programs() {
    half_of_the_conformance_programs(0);
}

#[test]
fn the_odd_conformance_programs() {
    half_of_the_conformance_programs(1);
}

#[test]
fn the_soak() {
    let share = Trial { memory_words: 1 << 20, time_slice: 3000, ..USUAL }.run(&[repository("tests/mcp/soak.alg")]);
    assert!(share > 0.3, "{share}");
}

#[test]
fn the_benchmarks_in_a_memory_too_small_for_them() {
    let programs = ["tests/bench", "tests/bench/reals", "tests/bench/unlike"].map(programs_in).concat();
    let share = Trial { memory_words: 49_152, ..USUAL }.run(&programs);
    assert!(share > 0.3, "{share}");
}

#[test]
fn the_nests() {
    let examples = ["p0", "p1", "p2", "p3", "p4", "p5", "p6", "lambda"].map(PathBuf::from);
    let share =
        Trial { memory_words: 1 << 18, ..USUAL }.run(&[&examples[..], &programs_in("tests/bench/system")].concat());
    assert!(share > 0.3, "{share}");
}

/// Code is overlaid and tasks are switched while fragments are with the compiler.
#[test]
fn native_code_may_arrive_at_any_time() {
    Trial { memory_words: 49_152, waits: false, ..USUAL }.run(&programs_in("tests/bench/unlike"));
}

#[test]
fn the_benchmarks_in_a_machine_within_a_machine() {
    let trial = Trial { memory_words: 150_000, inner_memories: &[49_152, 100_000], cycles: 40_000_000, ..USUAL };
    let share = trial.run(&[programs_in("tests/bench"), vec!["philosophers".into()]].concat());
    assert!(share > 0.3, "{share}");
}

#[test]
fn a_loop_that_only_pushes_is_reported_and_spares_the_mcp() {
    let system = System::standard();
    for body in ["ONE", "ONE; MKST; NAMC nothing; ENTR"] {
        let text = format!("program p\nprocedure nothing\nEXIT\nend\nagain: {body}; BRUN again\nend\n");
        let object = system.program(Path::new("p.asm"), &[("p.asm", text.as_str())]).unwrap();
        let jobs = JobPack::new(Mode::Run, USUAL.time_slice, vec![object]).unwrap();
        let mut pair = Pair::new(machine(&system, &jobs, 1 << 20), Tuning::EAGER, 1);
        let mut report = Vec::new();
        pair.each(|machine| {
            assert_eq!(machine.run_until(USUAL.cycles), Stop::Halted { status: 1.into() }, "{body}");
            for output in machine.take_output() {
                if let Written::Characters(characters) = output.written {
                    report.extend(characters);
                }
            }
        });
        let report = String::from_utf8_lossy(&report);
        assert!(report.starts_with("sequence error at p.asm:5"), "{report}");
        assert_eq!(pair.fast.digest(), pair.stepping.digest());
    }
}
