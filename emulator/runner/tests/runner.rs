//! Driving a machine as a face does, with no debugger.

use b6700_inspect::Speaker;
use b6700_os::System;
use b6700_runner::{Ending, Outcome, Output, Runner, Settings};

const DOUBLER: &str = "begin integer n; ininteger(0, n); outinteger(1, 2 * n) end";

fn doubler(settings: &Settings) -> Runner {
    let system = System::standard();
    let program = system.translate("doubler.alg", DOUBLER.as_bytes(), &[]).unwrap();
    Runner::boot(system, vec![program], settings).unwrap()
}

/// Runs in slices of at most so many cycles, and gives the ending and what programs printed.
fn run(runner: &mut Runner, cycles: u64) -> (Ending, String) {
    let mut printed = String::new();
    loop {
        let limit = runner.now() + cycles;
        let slice = runner.run_until(limit);
        assert!(runner.now() <= limit);
        for output in slice.output {
            match output {
                Output::Console(entry) if entry.speaker == Speaker::Program => {
                    printed += &String::from_utf8_lossy(&entry.bytes);
                }
                _ => {}
            }
        }
        match slice.outcome {
            Outcome::Paused => {}
            Outcome::NeedsInput(unit) => runner.answer(unit),
            Outcome::Ended(ending) => return (ending, printed.trim().to_owned()),
        }
    }
}

#[test]
fn the_size_of_the_slices_changes_nothing() {
    let [short, long] = [97, 1 << 30].map(|cycles| {
        let mut runner = doubler(&Settings::default());
        runner.type_in(b"21\n");
        (run(&mut runner, cycles).1, runner.now(), runner.machine().digest())
    });
    assert_eq!((short.0.as_str(), &short), ("42", &long));
}

#[test]
fn a_run_follows_its_clone_and_gives_the_output_on_the_way() {
    let mut runner = doubler(&Settings::default());
    runner.start_recording();
    let earlier = runner.clone();
    assert_eq!(run(&mut runner, 1 << 20).0, Ending::WantsInput);
    let mut clone = runner.clone();
    clone.type_in(b"4\n");
    let result = run(&mut clone, 1 << 20);

    assert!(!runner.follow(&earlier));
    assert!(runner.follow(&clone));
    assert_eq!((run(&mut runner, 1 << 20), runner.machine().digest()), (result, clone.machine().digest()));
}

#[cfg(feature = "fast")]
#[test]
fn a_clone_keeps_the_engine_that_compiles() {
    let mut clone = doubler(&Settings { engine: b6700_runner::EngineKind::Eager, ..Settings::default() }).clone();
    run(&mut clone, 1 << 20);
    assert!(clone.machine().statistics().native_cycles > 0);
}
