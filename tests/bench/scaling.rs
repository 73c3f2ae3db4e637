//! Time and memory at the usual size and at ten times it: `cargo bench --bench scaling`.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use wait4::{ResourceUsage, Wait4};

/// The names and texts of the files for a job of some size. One that is called `input` is given as stdin.
type Files = Vec<(&'static str, String)>;

/// What grows, a job of any size, its usual size, and the commands to try on it.
struct Subject(&'static str, fn(usize) -> Files, usize, &'static [&'static str]);

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A program of so many lines, in procedures of a hundred that are each called once.
fn long_program(lines: usize) -> Files {
    let statement = |line: usize| match line % 3 {
        0 => format!("  a[{}] := x + {line};\n", line % 10),
        1 => format!("  if x > {line} then x := x - a[{}] else x := x + 1;\n", line % 10),
        _ => format!("  for i := 1, 2 do x := entier((x + i) / {line});\n"),
    };
    let procedures = each(lines / 100, |n| format!("procedure p{n}; begin\n{}end;\n", each(97, statement)));
    let calls = each(lines / 100, |n| format!("p{n};\n"));
    vec![("p.alg", format!("begin integer i, x; integer array a[0:9];\n{procedures}{calls}outinteger(1, x) end"))]
}

fn much_output(lines: usize) -> Files {
    let body = r#"begin outinteger(1, i); outstring(1, "is a line\n") end"#;
    vec![("p.alg", format!("begin integer i; for i := 1 step 1 until {lines} do {body} end"))]
}

fn much_input(bytes: usize) -> Files {
    let body = "begin ininteger(0, n); sum := sum + n end";
    let program =
        format!("begin integer i, n, sum; for i := 1 step 1 until {} do {body}; outinteger(1, sum) end", bytes / 5);
    vec![("p.alg", program), ("input", "1234\n".repeat(bytes / 5))]
}

fn many_classes(classes: usize) -> Files {
    let base = "class Shape; virtual: procedure area is integer procedure area;; begin end;";
    let declared = each(classes, |n| {
        format!(
            "Shape class C{n}; begin integer side; integer procedure area; try area := side + {n} finally side := 0; end;\n"
        )
    });
    let used = each(classes, |n| format!("s :- new C{n}; sum := sum + s.area;\n"));
    vec![("p.sim", format!("begin {base}\n{declared}ref(Shape) s; integer sum;\n{used}outint(sum, 0) end"))]
}

/// A chain of functions, each of which calls the next.
fn many_functions(functions: usize) -> Files {
    let function = |n| format!("(define (f{n} a b) (if (= a {n}) (* b {n}) (f{} a (+ b 1))))\n", n + 1);
    let definitions = each(functions, function) + &format!("(define (f{functions} a b) b)\n");
    vec![("p.scm", format!("{definitions}(display (f0 -1 0))")), ("f.scm", definitions)]
}

fn functions_and_their_generator(functions: usize) -> Files {
    let mut files = many_functions(functions);
    let (made, _) = run("stage generate f.scm (f0\ta\tb) ((gen\ta)\tb) -o g.scm", &files);
    files.push(("g.scm", fs::read_to_string(made.path().join("g.scm")).unwrap()));
    files
}

fn many_pictures(pictures: usize) -> Files {
    let procedure = |n| {
        let edit = format!("REPLACE E BY {n} WITH P; WRITE(F, <A12, I6>, E, {n})");
        format!("PROCEDURE P{n}; BEGIN PICTURE P(Z(5) 9); {edit} END;\n")
    };
    let (declared, calls) = (each(pictures, procedure), each(pictures, |n| format!("P{n};\n")));
    vec![("p.alg", format!("BEGIN FILE F(KIND=PRINTER); EBCDIC ARRAY E[0:11];\n{declared}{calls}END."))]
}

fn many_cases(cases: usize) -> Files {
    let case = format!("[[case]]\nname = \"pairs\"\ngenerate = {cases}\ninput = \"{{0..999}} {{0..999}}\"\n");
    let sum = "begin integer a, b; ininteger(0, a); ininteger(0, b); outinteger(1, a + b) end";
    let spec = format!("starter = \"start.alg\"\nsolution = \"p.alg\"\n{case}");
    vec![("spec.toml", spec), ("p.alg", sum.to_owned()), ("start.alg", "begin end".to_owned())]
}

const TRACE: &str = "trace --limit 100000000 p.alg";
const DEBUG: &str = "debug --script script p.alg";

const SUBJECTS: [Subject; 8] = [
    Subject("lines of ALGOL", long_program, 2000, &["build p.alg", "run p.alg", TRACE, DEBUG]),
    Subject("lines of output", much_output, 10_000, &["run p.alg", "run --encapsulate 1 p.alg", TRACE, DEBUG]),
    Subject("bytes of input", much_input, 10_000, &["run p.alg", TRACE, DEBUG]),
    Subject(
        "Simula classes",
        many_classes,
        50,
        &["run p.sim", "compare p.sim", "profile p.sim", "trace --limit 100000000 p.sim"],
    ),
    Subject("Scheme functions", many_functions, 150, &["run p.scm"]),
    Subject(
        "functions to transform",
        functions_and_their_generator,
        20,
        &[
            "stage specialise f.scm (f0\t-1\tb)",
            "stage compose f.scm (f0\ta\t(+\tb\t1))",
            "stage generate f.scm (f0\ta\tb) ((gen\ta)\tb)",
            "stage regenerate g.scm ((gen\ta)\tb) ((regen\tb)\ta)",
            "stage projections f.scm (f0\t-1\tb)",
            "stage tower --height 2 f.scm (f0\t-1\t0)",
        ],
    ),
    Subject("pictures and formats", many_pictures, 100, &["run p.alg"]),
    Subject("cases in a spec", many_cases, 100, &["check spec.toml p.alg", "handout spec.toml out"]),
];

/// Runs a command in a new folder that has these files. Only spaces part the command's words.
fn run(command: &str, files: &Files) -> (TempDir, ResourceUsage) {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| Path::join(scratch.path(), name);
    fs::write(path("script"), "continue\nreverse-step 10\nbacktrace\nreverse-continue\n").unwrap();
    fs::write(path("input"), "").unwrap();
    files.iter().for_each(|(name, text)| fs::write(path(name), text).unwrap());

    let mut b6700 = Command::new(env!("CARGO_BIN_EXE_b6700"));
    b6700.args(command.split(' ')).current_dir(scratch.path());
    b6700.stdin(File::open(path("input")).unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
    let ending = b6700.spawn().unwrap().wait4().unwrap();
    assert!(ending.status.success(), "{command}: {}", ending.status);
    (scratch, ending.rusage)
}

/// The seconds of processor time that a command takes, and its megabytes.
fn measure(command: &str, files: &Files) -> (f64, f64) {
    let (_, usage) = run(command, files);
    ((usage.utime + usage.stime).as_secs_f64(), usage.maxrss as f64 / 1e6)
}

fn main() {
    println!("| size | command | seconds | MB |\n| --- | --- | --- | --- |");
    for Subject(noun, job, size, commands) in SUBJECTS {
        let mut heading = format!("{size} and {} {noun}", 10 * size);
        let jobs = [size, 10 * size].map(job);
        for command in commands {
            let [usual, tenfold] = jobs.each_ref().map(|files| measure(command, files));
            let words = command.split(' ').take_while(|word| !word.contains('.'));
            let name = words.collect::<Vec<_>>().join(" ");
            let figures = format!("{:.2}, {:.2} | {:.0}, {:.0}", usual.0, tenfold.0, usual.1, tenfold.1);
            println!("| {} | `{name}` | {figures} |", std::mem::take(&mut heading));
        }
    }
}
