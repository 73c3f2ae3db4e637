//! Times each benchmark on both engines, and beside its twin if `lua5.4` or `luajit` is installed:
//! `cargo bench --bench engines`. Names given as arguments choose among the programs.
//!
//! A program reads its number of rounds, and prints the same answer for any number. The rounds are raised until a run
//! takes half a second, start-up and compiling included, and again until it takes three. A program with an `.in` file
//! has its answer only for the rounds given there, so it is run with just those, and is not stepped.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

const FOLDERS: [&str; 6] = ["", "reals", "unlike", "objects", "scheme", "system"];
const SHORT: f64 = 0.5;
const LONG: f64 = 3.0;
const TRIES: usize = 2;

struct Benchmark<'a> {
    program: &'a Path,
    answer: f64,
    fixed_rounds: Option<u64>,
    scratch: &'a Path,
}

/// The seconds of one run. Processor time suffers less from other work than the clock does, and counts both threads.
#[derive(Clone, Copy)]
struct Timing {
    processor: f64,
    wall: f64,
    rounds: f64,
}

impl Timing {
    fn per_round(self) -> f64 {
        self.processor / self.rounds
    }
}

impl Benchmark<'_> {
    /// `None` if the command is not installed, or refuses the program, as LuaJIT does one that has Lua 5.4's `//`.
    fn run(&self, command: &mut Command, rounds: u64) -> Option<Timing> {
        let [input, output] = ["rounds", "answer"].map(|name| self.scratch.join(name));
        std::fs::write(&input, format!("{rounds}\n")).unwrap();
        command.stdin(File::open(input).unwrap()).stdout(File::create(&output).unwrap()).stderr(Stdio::null());
        let began = Instant::now();
        let usage = Some(command.spawn().ok()?.wait4().unwrap()).filter(|ended| ended.status.success())?.rusage;
        let (processor, wall) = ((usage.utime + usage.stime).as_secs_f64(), began.elapsed().as_secs_f64());
        let printed = std::fs::read_to_string(output).unwrap();
        let is_right = |number: f64| (number - self.answer).abs() <= 1e-8 * self.answer.abs();
        assert!(printed.trim().parse().is_ok_and(is_right), "{command:?}: {printed}");
        Some(Timing { processor, wall, rounds: rounds as f64 })
    }

    /// The best of a few runs that take at least so long.
    fn measure(&self, command: &mut Command, least: f64) -> Option<Timing> {
        let mut rounds = self.fixed_rounds.unwrap_or(1);
        loop {
            let first = self.run(command, rounds)?;
            if first.processor > least || self.fixed_rounds.is_some() {
                let others = (1..TRIES).filter_map(|_| self.run(command, rounds));
                return others.chain([first]).min_by(|one, other| one.processor.total_cmp(&other.processor));
            }
            rounds = (first.rounds * (1.4 * least / first.processor).min(20.0)).ceil() as u64;
        }
    }

    /// The timing, and the millions of cycles a second.
    fn on_engine(&self, engine: &str, least: f64) -> (Timing, f64) {
        let (mut command, stats) = (Command::new(env!("CARGO_BIN_EXE_b6700")), self.scratch.join("stats.json"));
        command.args(["run", "--engine", engine, "--stats"]).args([&stats, self.program]);
        let timing = self.measure(&mut command, least).unwrap();
        let stats: serde_json::Value = serde_json::from_slice(&std::fs::read(&stats).unwrap()).unwrap();
        (timing, stats["cycles"].as_f64().unwrap() / timing.processor / 1e6)
    }

    /// The figures of the program's row, in the order of the heading.
    fn figures(&self) -> [Option<f64>; 6] {
        let (short, speed) = self.on_engine("fast", SHORT);
        let [stepping, long] = [("step", SHORT), ("fast", LONG)]
            .map(|(engine, least)| self.fixed_rounds.is_none().then(|| self.on_engine(engine, least)));
        let twin = Some(self.program.with_extension("lua")).filter(|twin| twin.exists());
        let [lua, luajit] = ["lua5.4", "luajit"]
            .map(|peer| Some(self.measure(Command::new(peer).arg(twin.as_ref()?), SHORT)?.per_round()));
        [
            stepping.map(|(_, stepping)| stepping),
            stepping.map(|(_, stepping)| speed / stepping),
            lua.map(|lua| short.per_round() / lua),
            lua.map(|lua| short.wall / short.rounds / lua),
            lua.zip(long).map(|(lua, (long, _))| long.per_round() / lua),
            luajit.map(|luajit| short.per_round() / luajit),
        ]
    }
}

fn print_row(name: &str, figures: [Option<f64>; 6]) {
    let cell = |figure: f64| if figure < 10.0 { format!("{figure:.2}") } else { format!("{figure:.0}") };
    println!("| {name} | {} |", figures.map(|figure| figure.map(cell).unwrap_or_default()).join(" | "));
}

fn programs_in(folder: &str, wanted: &[String]) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bench").join(folder)).unwrap();
    let is_program = |path: &PathBuf| {
        path.extension().is_some_and(|suffix| ["alg", "sim", "scm"].iter().any(|known| suffix == *known))
            && path.with_extension("out").exists()
            && (wanted.is_empty() || wanted.iter().any(|name| path.file_stem() == Some(name.as_ref())))
    };
    let mut programs: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(is_program).collect();
    programs.sort();
    programs
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let scratch = tempfile::tempdir().unwrap();
    println!("| program | stepping, M cycles/s | times stepping | / Lua | by the clock | long run | / LuaJIT |");
    for folder in FOLDERS {
        let mut rows = Vec::new();
        for program in programs_in(folder, &wanted) {
            let read = |suffix| std::fs::read_to_string(program.with_extension(suffix));
            let answer = read("out").unwrap().trim().parse().unwrap();
            let fixed_rounds = read("in").ok().map(|rounds| rounds.trim().parse().unwrap());
            let figures = Benchmark { program: &program, answer, fixed_rounds, scratch: scratch.path() }.figures();
            print_row(&program.file_stem().unwrap().to_string_lossy(), figures);
            rows.push(figures);
        }
        if rows.len() > 2 {
            let mean = |column: usize| {
                let logarithms: Option<f64> = rows.iter().map(|row| row[column].map(f64::ln)).sum();
                logarithms.map(|sum| (sum / rows.len() as f64).exp())
            };
            print_row("**geometric mean**", std::array::from_fn(mean));
        }
    }
}
