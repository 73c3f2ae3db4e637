//! The programs of `tests/conformance`, whose answers come from other implementations of ALGOL 60.

use std::path::{Path, PathBuf};

use crate::common::{Folder, Outcome, files_in, repository, text_of};

pub fn programs() -> Vec<PathBuf> {
    files_in("tests/conformance/algol", "alg")
}

/// Runs a file with the input of the program `case`.
pub fn run_case(folder: &Folder, file: &Path, case: &Path, options: &[&str]) -> Outcome {
    let input = std::fs::read(case.with_extension("in")).unwrap_or_default();
    folder.b6700_given(&[&["run", file.to_str().unwrap()], options].concat(), input)
}

/// Whether two outputs have the same words, with reals equal to the precision that is left after some arithmetic.
pub fn agree(got: &str, wanted: &str) -> bool {
    let same = |(got, wanted): (&str, &str)| match (got.parse::<f64>(), wanted.parse::<f64>()) {
        (Ok(x), Ok(y)) if got.parse::<i64>().is_ok() && wanted.parse::<i64>().is_ok() => x == y,
        (Ok(x), Ok(y)) => (x - y).abs() <= f64::max(1e-8 * y.abs(), 1e-10),
        _ => got == wanted,
    };
    got.split_whitespace().count() == wanted.split_whitespace().count()
        && got.split_whitespace().zip(wanted.split_whitespace()).all(same)
}

fn all_print_their_answers(options: &[&str]) {
    for program in
        ["algol", "field", "large-system"].iter().flat_map(|kind| files_in(&format!("tests/conformance/{kind}"), "alg"))
    {
        let got = run_case(&Folder::new(), &program, &program, options).ok_with_warnings();
        assert!(agree(&got, &text_of(program.with_extension("out"))), "{}:\n{got}", program.display());
    }
}

#[test]
fn programs_print_their_answers() {
    all_print_their_answers(&[]);
}

#[test]
fn programs_print_their_answers_in_a_small_memory() {
    all_print_their_answers(&["--memory", "65536"]);
}

#[test]
fn programs_run_all_together_and_their_lines_stay_whole() {
    let cases: Vec<_> = programs().into_iter().filter(|program| !program.with_extension("in").exists()).collect();
    let mut arguments = vec!["run", "--time-slice", "2000", "--memory", "131072"];
    arguments.extend(cases.iter().map(|case| case.to_str().unwrap()));
    let together = Folder::new().b6700(&arguments).ok_with_warnings();

    let apart: Vec<_> = cases.iter().map(|case| run_case(&Folder::new(), case, case, &[]).ok_with_warnings()).collect();
    let (mut got, mut wanted): (Vec<_>, Vec<_>) =
        (together.lines().collect(), apart.iter().flat_map(|output| output.lines()).collect());
    assert_ne!(got, wanted, "the programs took turns");
    got.sort_unstable();
    wanted.sort_unstable();
    assert_eq!(got, wanted);
}

#[test]
fn wrong_programs_are_refused_or_fault_at_their_line() {
    for program in files_in("tests/conformance/algol-errors", "alg") {
        let text = text_of(&program);
        let expectation = text.strip_prefix("comment expect ").unwrap().split(';').next().unwrap();
        let (what, line) = expectation.split_once(" at line ").unwrap();
        let fault = what.strip_prefix("fault ").map(|fault| fault.replace('-', " "));
        let message = run_case(&Folder::new(), &program, &program, &[]).failed(if fault.is_some() { 1 } else { 3 });

        let (cause, place) = message.lines().next().unwrap().split_once(program.to_str().unwrap()).unwrap();
        assert!(cause.starts_with(&fault.unwrap_or_default()), "{message}");
        assert_eq!(place.split(':').nth(1), Some(line), "{message}");
    }
}

#[test]
fn programs_survive_build_dis_build() {
    for program in programs() {
        let folder = Folder::new();
        folder.b6700(&["build", program.to_str().unwrap(), "-o", "first.obj"]).ok_with_warnings();
        folder.write("again.asm", folder.b6700(&["dis", "first.obj"]).ok());
        folder.b6700(&["build", "again.asm"]).ok();

        let code = |name| {
            let object = b6700_object::Object::from_bytes(&std::fs::read(folder.path(name)).unwrap()).unwrap();
            object.segments().iter().map(b6700_object::Segment::words).collect::<Vec<_>>()
        };
        assert_eq!(code("first.obj"), code("again.obj"), "{}", program.display());
        let got = run_case(&folder, Path::new("again.obj"), &program, &[]).ok();
        assert!(agree(&got, &text_of(program.with_extension("out"))), "{}:\n{got}", program.display());
    }
}

#[test]
fn benchmarks_print_their_answers_and_reach_one_state_on_both_engines() {
    for answer in ["tests/bench", "tests/bench/reals", "tests/bench/unlike", "tests/bench/system"]
        .iter()
        .flat_map(|one| files_in(one, "out"))
    {
        let program = answer.with_extension("alg");
        let [stepped, fast] = ["step", "fast"].map(|engine| {
            let (folder, arguments) = (Folder::new(), ["run", "--engine", engine, "--stats", "stats.json"]);
            let got = folder.b6700_given(&[&arguments[..], &[program.to_str().unwrap()]].concat(), "1\n");
            assert!(got.status == 0 && agree(&got.stdout, &text_of(&answer)), "{}:\n{got}", program.display());
            folder.stats()
        });
        assert_eq!(stepped["digest"], fast["digest"], "{}", program.display());
        assert_eq!(stepped["native_share"], 0.0);
    }
}

#[test]
#[cfg(feature = "fast")]
fn the_default_engine_comes_to_run_a_long_program_natively() {
    let (folder, program) = (Folder::new(), repository("tests/bench/fib.alg"));
    let arguments = ["run", "--engine", "fast", "--stats", "stats.json", program.to_str().unwrap()];
    assert_eq!(folder.b6700_given(&arguments, "300\n").ok(), "17711 ");
    assert!(folder.stats()["native_share"].as_f64() > Some(0.5), "{}", folder.stats());
}

/// The vectors of `arithmetic.tsv` that do not fault, through the compiler. The host's tests run them all on microcode.
#[test]
fn arithmetic_written_in_algol_gives_the_vectors_answers() {
    let (mut program, mut count) = ("begin real a, b, r;\n".to_owned(), 0);
    for row in text_of(repository("tests/conformance/arithmetic.tsv")).lines() {
        let [operator, b, a, wanted, ..] = row.split_whitespace().collect::<Vec<_>>()[..] else { continue };
        let expression = match operator {
            "ADD" => "b + a",
            "SUBT" => "b - a",
            "MULT" => "b * a",
            "DIVD" => "b / a",
            "IDIV" => "b div a",
            "RDIV" => "b mod a",
            "NTIA" => "integert(a)",
            "NTGR" => "integer(a)",
            "LESS" => "if b < a then 1 else 0",
            "EQUL" => "if b = a then 1 else 0",
            _ => continue,
        };
        if !wanted.contains('-') {
            let (b, a) = (if b == "-" { a } else { b }, if a == "-" { b } else { a });
            program += &format!("b := 4\"{b}\"; a := 4\"{a}\"; r := {expression}; ");
            program += &format!("if r != 4\"{wanted}\" then fault(\"wrong answer\", r);\n");
            count += 1;
        }
    }
    assert!(count > 400);
    crate::common::run_algol(&(program + "end"), &[], "").ok();
}
