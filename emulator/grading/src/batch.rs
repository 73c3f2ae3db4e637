//! Running a program to its end with nobody at the keyboard, for a trace table, a profile or an exercise.

use b6700_host::{Input, Machine, Stop};
use b6700_inspect::Speaker;
use b6700_microcode::port::Unit;
use b6700_runner::{Ending, Outcome, Output, Runner};

const SLICE_CYCLES: u64 = 1 << 20;
/// A run that prints more than this is stopped.
pub(crate) const OUTPUT_BYTES: usize = 1 << 20;

/// What a run has come to.
#[derive(Default)]
pub struct BatchRun {
    /// The programs' output.
    pub printed: Vec<u8>,
    /// What the MCP has said to the operator, such as the report of a fault.
    pub reported: Vec<u8>,
    /// `None` if the run was cut short, by its output or by its observer.
    pub ending: Option<Ending>,
}

/// Gives the lines of an input in turn, and then empty ones. Each ends in a bare line feed, unless it is the last.
pub fn line_reader(input: &str) -> impl FnMut() -> Vec<u8> + Send + use<> {
    let input = input.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<_> = input.split_inclusive('\n').map(|line| line.as_bytes().to_vec()).collect();
    let mut lines = lines.into_iter();
    move || lines.next().unwrap_or_default()
}

/// `run` takes the machine toward a cycle, and says whether it has seen enough.
pub fn run_to_end(
    runner: &mut Runner,
    mut next_line: impl FnMut() -> Vec<u8>,
    mut run: impl FnMut(&mut Machine, u64) -> (Stop, bool),
) -> BatchRun {
    let (mut batch, mut has_seen_enough) = (BatchRun::default(), false);
    while batch.ending.is_none() && !has_seen_enough && batch.printed.len() + batch.reported.len() <= OUTPUT_BYTES {
        let machine = runner.machine();
        let waking = machine.next_event().filter(|_| machine.is_asleep()).unwrap_or(0);
        let slice = runner.run_with(waking.max(runner.now()).saturating_add(SLICE_CYCLES), |machine, limit| {
            let stop;
            (stop, has_seen_enough) = run(machine, limit);
            stop
        });
        for output in slice.output {
            match output {
                Output::Console(entry) if entry.speaker == Speaker::Program => batch.printed.extend(entry.bytes),
                Output::Console(entry) if entry.speaker == Speaker::Supervisor => batch.reported.extend(entry.bytes),
                _ => {}
            }
        }
        match slice.outcome {
            Outcome::Paused => {}
            Outcome::NeedsInput(Unit::Compiler) => runner.answer(Unit::Compiler),
            Outcome::NeedsInput(unit) => runner.supply([match next_line() {
                line if line.is_empty() => Input::EndOfInput(unit),
                line => Input::Characters(unit, line),
            }]),
            Outcome::Ended(ending) => batch.ending = Some(ending),
        }
    }
    batch.ending.take_if(|_| batch.printed.len() + batch.reported.len() > OUTPUT_BYTES);
    batch
}
