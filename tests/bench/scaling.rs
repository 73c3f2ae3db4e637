//! Time and memory at the usual size and at ten times it: `cargo bench --bench scaling`.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

/// The files that a job of some size needs: a program, and its input.
type Subject = fn(usize) -> (String, String);

/// A program of so many lines, in procedures of a hundred that are each called once.
fn long_program(lines: usize) -> (String, String) {
    let statement = |line: usize| match line % 3 {
        0 => format!("  a[{}] := x + {line};\n", line % 10),
        1 => format!("  if x > {line} then x := x - a[{}] else x := x + 1;\n", line % 10),
        _ => format!("  for i := 1, 2 do x := entier((x + i) / {line});\n"),
    };
    let procedure =
        |number| format!("procedure p{number}; begin\n{}end;\n", (1..98).map(statement).collect::<String>());
    let procedures: String = (0..lines / 100).map(procedure).collect();
    let calls: String = (0..lines / 100).map(|number| format!("p{number};\n")).collect();
    (format!("begin integer i, x; integer array a[0:9];\n{procedures}{calls}outinteger(1, x) end"), String::new())
}

fn much_output(lines: usize) -> (String, String) {
    let body = r#"begin outinteger(1, i); outstring(1, "is a line\n") end"#;
    (format!("begin integer i; for i := 1 step 1 until {lines} do {body} end"), String::new())
}

fn much_input(bytes: usize) -> (String, String) {
    let body = "begin ininteger(0, n); sum := sum + n end";
    let program =
        format!("begin integer i, n, sum; for i := 1 step 1 until {} do {body}; outinteger(1, sum) end", bytes / 5);
    (program, "1234\n".repeat(bytes / 5))
}

/// The seconds of processor time that a command takes, and its megabytes.
fn measure(command: &str, folder: &Path) -> (f64, f64) {
    let mut b6700 = Command::new(env!("CARGO_BIN_EXE_b6700"));
    b6700.args(command.split(' ')).arg("program.alg").current_dir(folder);
    b6700.stdin(File::open(folder.join("input")).unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
    let ending = b6700.spawn().unwrap().wait4().unwrap();
    assert!(ending.status.success(), "{command}: {}", ending.status);
    ((ending.rusage.utime + ending.rusage.stime).as_secs_f64(), ending.rusage.maxrss as f64 / 1e6)
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("script"), "continue\nreverse-step 10\nbacktrace\nreverse-continue\n").unwrap();
    let commands = ["build", "run", "trace --limit 100000000", "debug --script script"];
    let subjects: [(&str, Subject, usize, &[&str]); 3] = [
        ("lines of source", long_program, 2000, &commands),
        ("lines of output", much_output, 10_000, &commands[1..]),
        ("bytes of input", much_input, 10_000, &commands[1..]),
    ];
    for (noun, subject, size, commands) in subjects {
        println!("| {size} and {} {noun} | seconds | MB |", 10 * size);
        for command in commands {
            let [usual, tenfold] = [size, 10 * size].map(subject).map(|(program, input)| {
                fs::write(folder.join("program.alg"), program).unwrap();
                fs::write(folder.join("input"), input).unwrap();
                measure(command, folder)
            });
            println!("| `{command}` | {:.2}, {:.2} | {:.0}, {:.0} |", usual.0, tenfold.0, usual.1, tenfold.1);
        }
    }
}
