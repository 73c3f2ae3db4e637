//! `b6700 stage`: what the transformers make does what its source does, and has lost what they were to remove.
//!
//! A case of `tests/staging/cases.toml` applies its `steps` in turn, the first to its `file` and each later one to what
//! the last printed. For each of its `inputs`, the result must give what `same_as` gives in `file`. After `generate` or
//! `regenerate`, the result is first run on the early inputs, and the program that it returns on the late ones. No word
//! of `absent` may remain in the program that takes the last inputs.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::common::{Folder, Outcome, repository, text_of};
use crate::transcripts::{assert_page_is_true, words_of};

/// Runs a subcommand on a program. `command` is its name, and then whatever follows the file.
pub fn stage(program: &str, command: &[&str]) -> Outcome {
    Folder::with(&[("p.scm", program)]).b6700(&[&["stage", command[0], "p.scm"], &command[1..]].concat())
}

pub fn evaluate(program: &str, expression: &str) -> Outcome {
    Folder::with(&[("p.scm", &format!("{program}\n{expression}"))]).b6700(&["run", "p.scm"])
}

fn words(program: &str) -> Vec<&str> {
    program.split(|c: char| c.is_whitespace() || "()'`,@".contains(c)).filter(|word| !word.is_empty()).collect()
}

/// A call of the program's first definition.
pub fn call(program: &str, inputs: &[&str]) -> String {
    format!("({} {})", words(program)[1], inputs.join(" "))
}

pub fn value_of(program: &str, inputs: &[&str]) -> Outcome {
    evaluate(program, &format!("(write {})", call(program, inputs)))
}

/// The program that a generating extension gives.
pub fn generated_by(generator: &str, inputs: &[&str]) -> String {
    evaluate(generator, &format!("(for-each write {})", call(generator, inputs))).ok()
}

#[track_caller]
fn assert_lacks(program: &str, absent: &[&str]) {
    assert!(!words(program).iter().any(|word| absent.contains(word)), "one of {absent:?} is left in\n{program}");
}

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    file: String,
    steps: Vec<Vec<String>>,
    same_as: String,
    inputs: Vec<BTreeMap<String, String>>,
    #[serde(default)]
    absent: Vec<String>,
}

impl Case {
    fn check(&self) {
        let source = text_of(repository("tests/staging").join(&self.file));
        let result = self.steps.iter().fold(source.clone(), |program, step| {
            stage(&program, &step.iter().map(String::as_str).collect::<Vec<_>>()).ok()
        });
        let last = self.steps.last().and_then(|step| step.last()).unwrap();
        for given in &self.inputs {
            let inputs_in = |text: &str| {
                let mut names = Vec::new();
                for name in words(text).into_iter().filter(|word| given.contains_key(*word)) {
                    names.extend((!names.contains(&name)).then_some(name));
                }
                names.iter().map(|name| given[*name].as_str()).collect::<Vec<_>>()
            };
            let (program, late) = match last.strip_prefix("((").and_then(|staging| staging.split_once(')')) {
                Some((early, late)) => (generated_by(&result, &inputs_in(early)), inputs_in(late)),
                None => (result.clone(), inputs_in(last)),
            };
            let bindings: String = given.iter().map(|(name, value)| format!("({name} {value})")).collect();
            let expected = evaluate(&source, &format!("(write (let ({bindings}) {}))", self.same_as)).ok();
            assert_eq!(value_of(&program, &late).ok(), expected, "{}:\n{program}", self.name);
            assert_lacks(&program, &self.absent.iter().map(String::as_str).collect::<Vec<_>>());
        }
    }
}

fn check_cases_that_end_with(command: &str) {
    let cases: Cases = toml::from_str(&text_of(repository("tests/staging/cases.toml"))).unwrap();
    let chosen: Vec<_> = cases.case.iter().filter(|case| case.steps.last().unwrap()[0] == command).collect();
    assert!(!chosen.is_empty());
    chosen.into_iter().for_each(Case::check);
}

#[test]
fn the_specialiser_passes_its_cases() {
    check_cases_that_end_with("specialise");
}

#[test]
fn the_composer_passes_its_cases() {
    check_cases_that_end_with("compose");
}

#[test]
fn generating_extensions_pass_their_cases() {
    check_cases_that_end_with("generate");
}

#[test]
fn the_regenerator_passes_its_cases() {
    check_cases_that_end_with("regenerate");
}

#[test]
fn the_manual_is_true_and_its_cycles_are_within_a_third() {
    let (page, folder) = (repository("docs/staging.md"), Folder::new());
    assert_page_is_true(&page, &folder);

    let text = text_of(page);
    let table = text.lines().skip_while(|line| !line.starts_with("| in the paper")).skip(2);
    let rows: Vec<_> = table.take_while(|line| line.starts_with('|')).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        folder.b6700(&[&["stage"], &words_of(cells[2])[..], &["--stats", "stats.json"]].concat()).ok();
        let ratio = folder.stats()["cycles"].as_f64().unwrap() / 1e6 / cells[3].parse::<f64>().unwrap();
        assert!((0.67..1.33).contains(&ratio), "{row}: {}", folder.stats()["cycles"]);
    }
}

#[test]
fn a_computation_that_may_fault_is_neither_dropped_nor_repeated() {
    let source = "(define (first a b) a) (define (twice a) (+ a a))
                  (define (f n x) (first (twice (car x)) (quotient 10 n)))";
    for command in ["specialise", "compose"] {
        let program = stage(source, &[command, "(f n x)"]).ok();
        for primitive in ["car", "quotient"] {
            assert_eq!(words(&program).iter().filter(|word| **word == primitive).count(), 1, "{program}");
        }
        assert_eq!(value_of(&program, &["5", "'(4)"]).ok(), "8");
        value_of(&stage(source, &[command, "(f 0 x)"]).ok(), &["'(4)"]).failed(1);
    }
}

#[test]
fn a_real_where_an_integer_is_wanted_faults_only_on_the_path_that_needs_it() {
    let source = "(define (f n x) (cond ((= x 0) 7) ((= x 1) (quotient n 2)) ((= x 2) (gcd 2 n)) (else (odd? n))))";
    let program = stage(source, &["specialise", "(f 4.0 x)"]).ok();
    assert_eq!(value_of(&program, &["0"]).ok(), "7");
    assert!(value_of(&program, &["1"]).failed(1).starts_with("wrong type"));
}

#[test]
fn an_early_overflow_faults_only_on_the_path_that_needs_it() {
    let program = stage("(define (f n x) (if (= x 0) 7 (* n n n)))", &["specialise", "(f 100000 x)"]).ok();
    assert_eq!(value_of(&program, &["0"]).ok(), "7");
    assert!(value_of(&program, &["1"]).failed(1).contains("overflow"));
}

#[test]
fn what_would_not_end_is_generalised_or_stopped_with_the_argument_that_grows() {
    let tested = "(define (walk n x) (if (= x 0) (if (even? n) (+ n x) x) (walk (+ n 1) (- x 1))))";
    assert_eq!(value_of(&stage(tested, &["specialise", "(walk 0 x)"]).ok(), &["700"]).ok(), "700");

    let generator = stage(tested, &["generate", "(walk n x)", "((gen n) x)"]).ok();
    let report = evaluate(&generator, "(gen 0)").failed(1);
    assert!(report.contains("`walk` passes the limit of 500 versions; its argument `n`"), "{report}");

    let power = "(define (power n x) (if (= n 0) 1 (* x (power (- n 1) x))))";
    assert_eq!(value_of(&stage(power, &["specialise", "(power 3000 x)"]).ok(), &["-1"]).ok(), "1");
    let generator = stage(power, &["generate", "(power n x)", "((gen n) x)"]).ok();
    assert_eq!(value_of(&generated_by(&generator, &["495"]), &["-1"]).ok(), "-1");
    let report = evaluate(&generator, "(gen -1)").failed(1);
    assert!(report.contains("`power` passes the depth limit of 100,000") && report.contains("`n`"), "{report}");

    let endless =
        "(define (f n x) (if (= x 0) 7 (fib n))) (define (fib n) (if (= n 0) 1 (+ (fib (- n 1)) (fib (- n 2)))))";
    assert_eq!(value_of(&stage(endless, &["specialise", "(f -1 x)"]).ok(), &["0"]).ok(), "7");

    let long = "(define (f n x) (+ x (total n 0))) (define (total n sum) (if (= n 0) sum (total (- n 1) (+ sum n))))";
    assert_eq!(stage(long, &["specialise", "(f 2000 x)"]).ok(), "(define (f x) (+ x 2001000))\n");
}

#[test]
fn input_outside_the_subset_is_refused_with_its_line() {
    let bodies = [
        ("(set! x 1)", "`set!` is outside the subset"),
        ("(lambda (y) y)", "`lambda` is outside the subset"),
        ("(x 1)", "`x` is a variable"),
        ("(cons f x)", "`f` is used as a value"),
        ("(+ x y)", "`y` is not defined"),
        ("(display x)", "`display` is neither defined nor a primitive"),
        ("(f x x)", "`f` has the wrong number of operands"),
        ("(let (x) x)", "`let` is not written correctly"),
    ];
    for (body, complaint) in bodies {
        let source = format!("\u{feff}; A comment.\r\n(define (f x)\r\n\t{body})\r\n");
        let report = stage(&source, &["specialise", "(f x)"]).failed(3);
        assert!(report.contains(complaint) && report.contains("p.scm:3:"), "{report}");
    }
    assert!(stage("(define (f x) x)\n(f 1)", &["compose", "(f x)"]).failed(3).contains("p.scm:2:"));
    assert!(stage("(define (f x) x", &["compose", "(f x)"]).failed(3).contains("p.scm:1:"));
}

#[test]
fn a_bad_configuration_is_explained() {
    let source = "(define (f x y) x)";
    stage(source, &["specialise", "(f x"]).failed(2);
    assert!(stage(source, &["specialise", "f"]).failed(3).contains("a configuration is a call"));
    assert!(stage(source, &["specialise", "(g 1)"]).failed(3).contains("`g` is neither defined"));
    assert!(
        stage(source, &["generate", "(f x y)", "((gen x))"]).failed(3).contains("`y` must be either early or late")
    );
    assert!(stage(source, &["regenerate", "((gen x) y)", "((regen) x y)"]).failed(3).contains("early inputs"));
}

#[test]
fn the_result_and_the_statistics_go_to_files() {
    let folder = Folder::with(&[("p.scm", "(define (f a b) (+ a b))")]);
    let printed =
        folder.b6700(&["stage", "specialise", "p.scm", "(f 1 b)", "-o", "r.scm", "--stats", "stats.json"]).ok();
    assert_eq!((printed.as_str(), folder.read("r.scm").as_str()), ("", "(define (f b) (+ 1 b))\n"));
    assert!(folder.stats()["cycles"].as_u64().unwrap() > 100_000);
    assert!(folder.b6700(&["stage", "specialise", "p.scm", "(f 1 b)", "-o", "p.scm"]).failed(2).contains("the source"));
}

#[test]
fn every_form_of_the_subset_keeps_its_meaning() {
    let source = "
        (define size 3)
        (define (rows n marks)
          (let outer ((i 0) (done '()))
            (if (< -1 i n)
                (let* ((n (* n 2)) (list (+ i size)))
                  (let loop ((j 0) (done done))
                    (cond ((>= j list) (outer (+ i 1) done))
                          ((memv j marks))
                          (else (loop (+ j 1) (cons `(,i ,@marks . ,n) done))))))
                (do ((count 0 (+ count 1)) (rest done (cdr rest)))
                    ((null? rest)
                     (case count ((0) 'none) ((1 2) (- count)) (else (unless (= n 1) (vector count done)))))))))";
    for (n, marks) in [("2", "'(7)"), ("0", "'()"), ("3", "'(9 3)")] {
        let expected = evaluate(source, &format!("(write (rows {n} {marks}))")).ok();
        for command in ["specialise", "compose"] {
            let program = stage(source, &[command, &format!("(rows {n} marks)")]).ok();
            assert_eq!(value_of(&program, &[marks]).ok(), expected, "{program}");
        }
    }
}

#[test]
fn generators_written_by_hand_leave_no_interpretation() {
    let generators = [
        // Code is passed to a helper, and the generated program has a `let`.
        "(define (gen n) `((define (p x) ,(code n 'x))))
         (define (squared e) `(let ((y ,e)) (* y y)))
         (define (code n v) (cond ((= n 0) 1) ((even? n) (squared (code (quotient n 2) v))) (else `(* ,v ,(code (- n 1) v)))))",
        // Code is accumulated.
        "(define (gen n) `((define (p x) ,(code n 1))))
         (define (code n e) (if (= n 0) e (code (- n 1) (list '* 'x e))))",
        // The operands are spliced in.
        "(define (gen n) `((define (p x) (* ,@(factors n)))))
         (define (factors n) (if (= n 0) '() (cons 'x (factors (- n 1)))))",
        // The generated program has a loop of its own.
        "(define (gen n) `((define (p x) (loop ',n x)) (define (loop i x) (cond ((= i 0) 1) (else (* x (loop (- i 1) x)))))))",
    ];
    for generator in generators {
        let program = generated_by(&stage(generator, &["regenerate", "((gen n) x)", "((regen x) n)"]).ok(), &["3"]);
        assert_eq!(value_of(&program, &["5"]).ok(), "243", "{program}");
        assert_lacks(&program, &["cons", "list", "car", "cdr"]);
    }
}

#[test]
fn a_generator_that_cannot_be_followed_is_wrapped() {
    let generator = "(define (gen body) `((define (f x) ,body)))";
    let body = "'(let loop ((i x) (a 1)) (if (= i 0) a (loop (- i 1) (* a x))))";
    let late = stage(generator, &["regenerate", "((gen body) x)", "((regen x) body)"]).ok();
    assert_eq!(value_of(&generated_by(&late, &["3"]), &[body]).ok(), "27");

    let early = stage(generator, &["regenerate", "((gen body) x)", "((regen x body))"]).ok();
    let program = generated_by(&early, &["3", body]);
    assert_eq!(value_of(&program, &[]).ok(), "27");
    assert_lacks(&program, &["interpret"]);
}

#[test]
fn the_scheme_of_figure_1_removes_its_interpreter() {
    let generator = text_of(repository("os/stage/examples/polynomial.scm"));
    let stagings = ["((gen coefficients) x)", "((regen x) coefficients)"];
    let regenerated = stage(&generator, &["regenerate", stagings[0], stagings[1], "--method", "compose"]).ok();
    let program = generated_by(&regenerated, &["10"]);
    assert_eq!(value_of(&program, &["'(3 2 1)"]).ok(), "123");
    assert_lacks(&program, &["cons", "list", "eq?", "symbol?"]);
}

#[test]
fn a_self_interpreter_specialises_to_its_program_within_a_tenth_in_cycles() {
    let lists = text_of(repository("tests/staging/lists.scm")) + "(define (total n) (sum (squares (upto 1 n))))";
    let arithmetic = text_of(repository("tests/staging/arithmetic.scm"));
    let interpreter = text_of(repository("tests/staging/while.scm"));
    let gcd = "(run '((A B T) (WHILE B (THEN (ASSIGN T (REST A B)) (THEN (ASSIGN A B) (ASSIGN B T))))) 1071 462)";
    for (source, call) in [(&lists, "(total 50)"), (&arithmetic, "(ackermann 2 5)"), (&interpreter, gcd)] {
        let table = stage(source, &["tower", call, "--height", "1"]).ok();
        let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split_whitespace().rev().collect()).collect();
        let cycles = |row: usize| rows[row][1].replace(',', "").parse::<f64>().unwrap();
        assert!(rows.iter().all(|row| row[0] == rows[0][0]), "{table}");
        assert!(cycles(1) > 5.0 * cycles(0) && cycles(2) < 1.1 * cycles(0), "{table}");
    }
}

#[test]
fn a_program_of_more_functions_than_one_may_have_versions_has_a_generator() {
    let branch = |n| format!("(define (f{n} b) (+ (f{} b) (f{} b)))\n", 2 * n + 1, 2 * n + 2);
    let tree: String = (0..255).map(branch).chain((255..511).map(|n| format!("(define (f{n} b) b)\n"))).collect();
    let generator = stage(&(tree + "(define (f a b) (* a (f0 b)))"), &["generate", "(f a b)", "((gen a) b)"]).ok();
    assert_eq!(value_of(&generated_by(&generator, &["3"]), &["7"]).ok(), (3 * 256 * 7).to_string());
}

#[test]
fn a_generator_that_must_interpret_its_program_carries_one_copy_of_it() {
    let link = |n| format!("(define (f{n} a b) (if (= a {n}) (* b {n}) (f{} a (+ b 1))))\n", n + 1);
    let chain = (0..60).map(link).collect::<String>() + "(define (f60 a b) b)";
    let generator = stage(&chain, &["generate", "(f0 a b)", "((gen a) b)"]).ok();
    // The new generator has the name that the function with the copy would otherwise get.
    let regenerated = stage(&generator, &["regenerate", "((gen a) b)", "((annotated-program b) a)"]).ok();
    assert_eq!(regenerated.matches("'59)").count(), 2, "{regenerated}");
    assert_eq!(value_of(&generated_by(&regenerated, &["3"]), &["7"]).ok(), "70");
}

#[test]
fn the_recursive_functions_are_those_in_a_cycle_and_not_those_between_two() {
    let calls = "(top () (even)) (even () (odd)) (odd () (+ (even) (between))) (between () (self))
                 (self () (+ (self) (leaf))) (leaf () '0)";
    let check = format!(
        "(include \"library.scm\" \"common.scm\")
         (define program '({calls}))
         (for-each (lambda (order) (write (intersection (firsts program) (recursive-functions order))))
                   (list program (reverse program)))"
    );
    let folder = Folder::new();
    folder.b6700(&["examples", "stage"]).ok();
    folder.write("stage/check.scm", check);
    assert_eq!(folder.b6700(&["run", "stage/check.scm"]).ok(), "(even odd self)(even odd self)");
}
