//! What history costs: `cargo bench -p b6700-debugger`. It fails if a figure misses its target.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use b6700_debugger::{Debugger, NoStorage};
use b6700_host::Stop;
use b6700_os::System;
use b6700_runner::{Runner, Settings};

const CYCLES: u64 = 1_000_000_000;
/// The bare machine and the debugger take turns of this length, so that both meet the same noise.
const TURN: u64 = 1 << 22;
const STEPS_BACK: [&str; 4] = ["reverse-ustep", "reverse-stepi", "reverse-step", "reverse-next"];
const REPEATS: usize = 20;

/// Calls, and writes scattered over half of memory, which is the hard case for checkpoints.
const PROGRAM: &str = "begin
  integer array a[0:499999]; integer i, j, never;
  integer procedure fib(n); value n; integer n;
    fib := if n < 2 then n else fib(n - 1) + fib(n - 2);
  while true do
  begin
    j := (j + 7919) mod 500000;
    a[j] := a[j] + fib(5);
    if j < 0 then
      never := 1
  end
end";

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() -> ExitCode {
    let system = System::standard();
    let program = system.translate("load.alg", PROGRAM.as_bytes(), &[]).unwrap();
    let runner = Runner::boot(system, vec![program], &Settings::default()).unwrap();
    let mut bare = runner.machine().clone();
    let mut debugger = Debugger::new(runner, NoStorage);
    let mut perform =
        |line: &str| (timed(|| debugger.perform(line).unwrap()), debugger.machine().cycles(), debugger.history_bytes());
    let [.., (_, started, _)] = ["break 10", "start", "watch never"].map(&mut perform);
    assert_eq!(bare.run_until(started), Stop::Reached);

    let (mut ratios, mut most_bytes) = (Vec::new(), 0);
    while bare.cycles() < CYCLES {
        let (with_history, cycle, bytes) = perform(&format!("ustep {TURN}"));
        let without = timed(|| assert_eq!(bare.run_until(bare.cycles() + TURN), Stop::Reached));
        assert_eq!(cycle, bare.cycles());
        ratios.push(without.as_secs_f64() / with_history.as_secs_f64());
        most_bytes = most_bytes.max(bytes);
    }
    ratios.sort_by(f64::total_cmp);
    let (speed, megabytes) = (ratios[ratios.len() / 2] * 100.0, most_bytes >> 20);
    println!("speed with history, a breakpoint and a watchpoint: {speed:.0}% of the bare machine's (median turn)");
    println!("history at its largest in {CYCLES} cycles: {megabytes} MB");

    // Each step starts just short of a checkpoint, so it has the longest replay that there is. No two share one.
    let mut slowest = Duration::ZERO;
    for (index, command) in STEPS_BACK.into_iter().enumerate() {
        let from = |repeat| (CYCLES >> 20 << 20) - (((index * REPEATS + repeat) as u64) << 20) - 5000;
        let mut times: Vec<_> = (0..REPEATS)
            .map(|repeat| [format!("goto {}", from(repeat)), command.into()].map(|line| perform(&line))[1].0)
            .collect();
        times.sort();
        println!("{command}: median {:.1?}, worst {:.1?}", times[REPEATS / 2], times[REPEATS - 1]);
        slowest = slowest.max(times[REPEATS / 2]);
    }
    println!("goto 500,000,000: {:.1?}", perform("goto 500,000,000").0);
    let holds = speed >= 70.0 && megabytes < 256 && slowest < Duration::from_millis(50);
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
