//! Times each benchmark on both engines, and beside its twin if `lua5.4` is installed: `cargo bench --bench engines`.
//!
//! A program reads its number of rounds, and prints the same answer for any number. The rounds are raised until a run
//! takes half a second, start-up and compiling included. Names given as arguments choose among the programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wait4::Wait4;

const FOLDERS: [&str; 3] = ["tests/bench", "tests/bench/unlike", "tests/bench/system"];
const LEAST_SECONDS: f64 = 0.5;
const TRIES: usize = 3;

/// The processor time of one run, which suffers less from other work than the clock does. `None` if the command is not
/// installed.
fn run(command: &mut Command, rounds: u64, answer: f64, scratch: &Path) -> Option<f64> {
    let [input, output] = ["rounds", "answer"].map(|name| scratch.join(name));
    std::fs::write(&input, format!("{rounds}\n")).unwrap();
    command.stdin(File::open(input).unwrap()).stdout(File::create(&output).unwrap()).stderr(Stdio::null());
    let usage = command.spawn().ok()?.wait4().unwrap().rusage;
    let printed = std::fs::read_to_string(output).unwrap();
    let number = printed.trim().parse::<f64>();
    assert!(number.is_ok_and(|number| (number - answer).abs() <= 1e-8 * answer.abs()), "{command:?}: {printed}");
    Some((usage.utime + usage.stime).as_secs_f64())
}

/// The seconds of the best of a few runs that are long enough to trust, and their rounds.
fn measure(command: &mut Command, answer: f64, scratch: &Path) -> Option<(f64, f64)> {
    let mut rounds = 1;
    loop {
        let seconds = run(command, rounds, answer, scratch)?;
        if seconds > LEAST_SECONDS {
            let best = (1..TRIES).filter_map(|_| run(command, rounds, answer, scratch)).fold(seconds, f64::min);
            return Some((best, rounds as f64));
        }
        rounds = (rounds as f64 * (1.4 * LEAST_SECONDS / seconds).min(20.0)).ceil() as u64;
    }
}

/// Prints a program's row, and gives its time as a multiple of Lua's.
fn report(program: &Path, scratch: &Path) -> Option<f64> {
    let answer = std::fs::read_to_string(program.with_extension("out")).unwrap().trim().parse().unwrap();
    let stats = scratch.join("stats.json");
    let [(stepping, _, _), (fast, per_round, share)] = ["step", "fast"].map(|engine| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_b6700"));
        command.args(["run", "--engine", engine, "--stats"]).args([&stats, program]);
        let (seconds, rounds) = measure(&mut command, answer, scratch).unwrap();
        let stats: serde_json::Value = serde_json::from_slice(&std::fs::read(&stats).unwrap()).unwrap();
        (stats["cycles"].as_f64().unwrap() / seconds / 1e6, seconds / rounds, stats["native_share"].as_f64().unwrap())
    });
    let twin = Some(program.with_extension("lua")).filter(|twin| twin.exists());
    let lua = twin.and_then(|twin| measure(Command::new("lua5.4").arg(twin), answer, scratch));
    let ratio = lua.map(|(seconds, rounds)| per_round / (seconds / rounds));
    println!(
        "| {} | {stepping:.0} | {fast:.0} | {:.0} | {:.2}% | {} |",
        program.file_stem().unwrap().display(),
        fast / stepping,
        100.0 * share,
        ratio.map_or(String::new(), |ratio| format!("{ratio:.2}"))
    );
    ratio
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted =
        |path: &PathBuf| wanted.is_empty() || wanted.iter().any(|name| path.file_stem() == Some(name.as_ref()));
    let scratch = tempfile::tempdir().unwrap();
    println!("| program | stepping, M cycles/s | fast, M cycles/s | times stepping | native | time / Lua's |");
    for folder in FOLDERS {
        let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        let answers =
            entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("out".as_ref()));
        let mut programs: Vec<_> = answers.map(|answer| answer.with_extension("alg")).filter(is_wanted).collect();
        programs.sort();
        let ratios: Vec<_> = programs.iter().filter_map(|program| report(program, scratch.path())).collect();
        if !ratios.is_empty() {
            let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            println!("| geometric mean | | | | | {mean:.2} |");
        }
    }
}
