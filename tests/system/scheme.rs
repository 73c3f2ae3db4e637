//! Scheme: its answers under each choice of closures, its faults, its costs, and the commands that take it.

use fastrand::Rng;

use crate::common::{Folder, Outcome, files_in, repository, text_of};
use crate::conformance::run_case;
use crate::sittings::sit;
use crate::transcripts::{assert_has_lines, assert_page_is_true};

const CLOSURES: [[&str; 2]; 2] = [["--closures", "linked"], ["--closures", "flat"]];

fn run(source: &str, options: &[&str], input: &str) -> Outcome {
    Folder::with(&[("test.scm", source)]).b6700_given(&[&["run", "test.scm"], options].concat(), input)
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn programs_print_what_another_scheme_does() {
    for (program, closures) in
        files_in("tests/conformance/scheme", "scm").iter().flat_map(|one| CLOSURES.map(|how| (one, how)))
    {
        let got = run_case(&Folder::new(), program, program, &closures).ok();
        assert_eq!(got, text_of(program.with_extension("out")).replace("\r\n", "\n"), "{}", program.display());
    }
}

#[test]
fn programs_that_check_themselves_pass() {
    for (program, closures) in files_in("tests/scheme", "scm").iter().flat_map(|one| CLOSURES.map(|how| (one, how))) {
        assert_eq!(run_case(&Folder::new(), program, program, &closures).ok(), "passed\n", "{}", program.display());
    }
}

/// Every operator that makes a record is then interrupted, and run again.
#[test]
fn nothing_is_lost_when_every_allocation_collects() {
    for (name, closures) in ["closures", "data", "reading"].into_iter().flat_map(|one| CLOSURES.map(|how| (one, how))) {
        let program = repository(&format!("tests/conformance/scheme/{name}.scm"));
        let got = run_case(&Folder::new(), &program, &program, &[&closures[..], &["--collect-eagerly"]].concat()).ok();
        assert_eq!(got, text_of(program.with_extension("out")).replace("\r\n", "\n"), "{name}");
    }
}

#[test]
fn every_misuse_is_a_fault_at_the_programs_line() {
    let cases = [
        ("(car 5)", "wrong type", "This needs a pair, but was given 5"),
        ("(set-cdr! \"a\" 1)", "wrong type", "This needs a pair, but was given \"a\""),
        ("(+ 1 'a)", "wrong type", "This needs a number, but was given a"),
        ("(apply * '(1 #t))", "wrong type", "This needs a number, but was given #t"),
        ("(< 1 'a)", "invalid operand", ""),
        ("(quotient 1.5 2)", "wrong type", "This needs an exact integer, but was given 1.5"),
        ("(string-set! (make-string 1) 0 1)", "wrong type", "This needs a character, but was given 1"),
        ("(symbol->string '())", "wrong type", "This needs a symbol, but was given ()"),
        ("(map car '((1) 2))", "wrong type", "This needs a pair, but was given 2"),
        ("(length circle)", "wrong type", "This needs a list, but was given (1 ...)"),
        ("(apply + circle)", "wrong type", "This needs a list of at most 12,000 arguments"),
        ("(#(1) 0)", "wrong type", "This needs a procedure, but was given #(1)"),
        ("(display 1 2)", "wrong type", "This needs an output port, but was given 2"),
        ("(vector-ref (vector 1) 1)", "invalid index", "This is negative or too large: 1"),
        ("(make-vector -1 0)", "invalid index", "This is negative or too large: -1"),
        ("(substring \"abc\" 1 9)", "invalid index", "This is negative or too large: 3"),
        ("(fail 1)", "wrong number of arguments", "The procedure cannot take this many: 1"),
        ("(car)", "wrong number of arguments", "The procedure cannot take this many: 0"),
        ("((lambda (a . b) a))", "wrong number of arguments", "The procedure cannot take this many: 0"),
        ("later", "unassigned variable", "before its definition"),
        ("(letrec ((a ((lambda () b))) (b 1)) a)", "unassigned variable", "before its definition"),
        ("(* 549755813887 2)", "integer overflow", ""),
        ("(- -549755813887 1)", "integer overflow", ""),
        ("(expt 2 39)", "integer overflow", ""),
        ("(* 1e60 1e60)", "exponent overflow", ""),
        ("(modulo 1 0)", "divide by zero", ""),
        ("(error \"Too hot:\" 451 \"F\")", "error", "Too hot: 451 \"F\""),
        ("(error \"Long:\" (iota 9999))", "error", " ...\n"),
        ("(exit 2)", "failure", "status 2"),
        ("(read)", "unreadable input", "The input ends inside a datum."),
        ("(+ 1 (fail))", "stack overflow", ""),
        ("(set-car! circle circle) (write circle)", "stack overflow", ""),
        ("(do ((all '() (cons all all))) (#f))", "out of memory", ""),
    ];
    for ((wrong, cause, explanation), closures) in cases.into_iter().flat_map(|one| CLOSURES.map(|how| (one, how))) {
        let source = format!(
            "(define circle (list 1)) (set-cdr! circle circle)\n(define (fail)\n{wrong})\n(fail)\n(define later 0)"
        );
        let report = run(&source, &closures, "(1 (2").failed(1);
        assert!(report.starts_with(&format!("{cause} at test.scm:3\n")), "{wrong}\n{report}");
        assert!(report.contains(explanation) && !report.contains("library"), "{wrong}\n{report}");
    }
}

#[test]
fn what_is_wrong_or_left_out_is_refused_at_its_line() {
    let deep_closures = (0..40).map(|n| format!("(lambda (v{n}) ")).collect::<String>()
        + &format!("(list {})", (0..40).map(|n| format!("v{n} ")).collect::<String>())
        + &")".repeat(40);
    let cases = [
        ("(define-syntax swap! (syntax-rules ()))", "define-syntax is not supported", "no macros"),
        ("(call/cc (lambda (k) 1))", "call/cc is not supported", "no continuations"),
        ("(map call-with-current-continuation '())", "call-with-current-continuation is not", "no continuations"),
        ("549755813888", "big number", "no big numbers"),
        ("1/3", "rational number", ""),
        ("(lenght '())", "unbound variable lenght", "Did you mean `length`?"),
        ("(%operator CAR 1)", "unbound variable %operator", ""),
        ("(report-misuse 1 2)", "unbound variable report-misuse", ""),
        ("(set! car cdr)", "assignment to a standard procedure", ""),
        ("(if)", "malformed if", "(if test consequence alternative)"),
        ("(let ((a)) a)", "malformed let", ""),
        ("(lambda (a a) a)", "a is bound twice", ""),
        ("(lambda (1) 1)", "not a name", ""),
        ("(lambda () (define a 1))", "body without a value", ""),
        ("(+ 1 (define a 1))", "misplaced definition", ""),
        ("(cond (else 1) (#t 2))", "misplaced else", ""),
        ("`,@a", "misplaced ,@", ""),
        ("()", "empty call", ""),
        ("(display (+ 1 2)\n\n", "unclosed bracket", ""),
        ("(include \"missing.scm\")", "cannot include missing.scm", ""),
        ("(include \"test.scm\")", "includes nested too deeply", ""),
        (&format!("(cond {})", "(#f) ".repeat(5000)), "too many clauses", ""),
        (&format!("(list {})", "1 ".repeat(5000)), "too many arguments", ""),
        (&deep_closures, "", "level"),
    ];
    for (wrong, cause, note) in cases {
        let report = run(&format!("(newline)\n{wrong}"), &[], "").failed(3);
        let heading = report.lines().next().unwrap();
        assert!(heading.starts_with(cause) && heading.contains(" at test.scm:2:") && report.contains(note), "{report}");
    }
    run(&deep_closures, &CLOSURES[1], "").ok();
}

#[test]
fn long_and_deep_programs_run() {
    let definitions: String = (1..1500).map(|n| format!("(define (f{n} x) (f{} (+ x 1)))\n", n - 1)).collect();
    let clauses: String = (0..9000).map(|n| format!("((s{n}) {n}) ")).collect();
    let source = format!(
        "(define (f0 x) x) {definitions} (write (list (f1499 0) (case 's8999 {clauses}) (length '({})) {}0{}))",
        "a ".repeat(30_000),
        "(let ((x 1)) (+ x ".repeat(900),
        "))".repeat(900),
    );
    assert_eq!(run(&source, &[], "").ok(), "(1499 8999 30000 900)");
}

#[test]
fn files_from_other_editors_and_folders_are_read() {
    let main = "\u{feff}(include \"parts/one.scm\")\r\n\t(write (list one two (read) (read-line) (read-line)))\r\n";
    let folder = Folder::with(&[
        ("work/main.scm", main),
        ("work/parts/one.scm", "(define one \"a\r\nb\") (include \"two.scm\")"),
        ("work/parts/two.scm", "(define two 2)"),
    ]);
    let got = folder.b6700_given(&["run", "work/main.scm"], "\u{feff}\t(λ\r\n x)\r\nlast\r\n").ok();
    assert_eq!(got, "(\"a\\nb\" 2 (λ x) \"\" \"last\")");
}

/// The text of a random datum, in any of the ways that it may be written.
fn random_datum(rng: &mut Rng, depth: u32) -> String {
    const ATOMS: &str = r#"a set! + - ... -> +a 1+ a.b λ |two\x20;words| || |1| |.| |a\|b| #t #false -0 #x-1F #b101 .5 -2. 1E3 0.1
        6.02e23 -1.5e-30 123456789012345678.9 #\a #\( #\; #\space #\x3bb #\x1 #\x #\😀 "" "a;b" "\"\\\n\t\x7f;é""#;
    let parts = |rng: &mut Rng, least| {
        let gap = *rng.choice(&[" ", "\n\t", " ; )\n", " #|(#||#|# ", " #;(1) "]).unwrap();
        (0..rng.usize(least..5)).map(|_| random_datum(rng, depth - 1) + gap).collect::<String>()
    };
    match if depth == 0 { rng.u8(..3) } else { rng.u8(..9) } {
        0 => rng.i64(-549_755_813_887..=549_755_813_887).to_string(),
        1 | 2 => rng.choice(ATOMS.split_whitespace().collect::<Vec<_>>()).unwrap().to_owned(),
        3 => format!("#({})", parts(rng, 0)),
        4 => format!("[{}. {}]", parts(rng, 1), random_datum(rng, depth - 1)),
        5 => format!("{}{}", rng.choice(["'", "`", ",", ",@"]).unwrap(), random_datum(rng, depth - 1)),
        _ => format!("({})", parts(rng, 0)),
    }
}

#[test]
fn the_librarys_reader_agrees_with_the_compilers_and_reads_what_is_written() {
    let mut rng = Rng::with_seed(6700);
    let text: String = (0..200).map(|_| random_datum(&mut rng, 3) + "\n").collect();
    let source = format!(
        "(for-each (lambda (wanted)
                     (let ((got (read)))
                       (unless (equal? got wanted) (error \"They differ:\" got wanted))
                       (write got)
                       (newline)))
                   '({text}))
         (unless (eof-object? (read)) (error \"There is more.\"))"
    );
    let written = run(&source, &[], &text).ok();
    assert_eq!(written.lines().count(), 200);
    assert_eq!(run(&source, &[], &written).ok(), written);
}

#[test]
fn a_cons_costs_at_most_150_cycles_however_much_is_alive() {
    let source = "
        (define (cycles thunk) (let ((start (current-jiffy))) (thunk) (/ (- (current-jiffy) start) 1000000)))
        (define (without) (do ((i 0 (+ i 1)) (p 0 i)) ((= i 1000000))))
        (define (with) (do ((i 0 (+ i 1)) (p 0 (cons i i))) ((= i 1000000))))
        (define (scattered count) (map (lambda (i) (car (list i i))) (iota count)))
        (define kept '())
        (for-each (lambda (count)
                    (set! kept '())
                    (set! kept (scattered count))
                    (display (- (cycles with) (cycles without)))
                    (newline))
                  '(0 1000 10000 50000))";
    let costs = numbers(&run(source, &[], "").ok());
    assert!(costs.len() == 4 && costs.iter().all(|cost| (20.0..=150.0).contains(cost)), "{costs:?}");
}

#[test]
fn fib_costs_at_most_twice_what_it_does_in_algol() {
    let scheme = "(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
        (let* ((start (current-jiffy)) (answer (fib 25)))
          (for-each display (list (- (current-jiffy) start) \" \" answer)))";
    let algol = "begin real start; integer answer;
        integer procedure fib(n); value n; integer n; fib := if n < 2 then n else fib(n - 1) + fib(n - 2);
        start := processortime; answer := fib(25); outreal(1, processortime - start); outinteger(1, answer) end";
    let (scheme, algol) =
        (numbers(&run(scheme, &[], "").ok()), numbers(&crate::common::run_algol(algol, &[], "").ok()));
    assert!(scheme[1] == 75025.0 && algol[1] == 75025.0 && scheme[0] <= 2.0 * algol[0], "{scheme:?} {algol:?}");
}

#[test]
fn a_program_that_fills_its_heap_does_not_harm_another() {
    let folder = Folder::with(&[
        ("greedy.scm", "(define (grow all) (grow (cons (make-vector 100 all) all)))\n(grow '())"),
        (
            "modest.scm",
            "(define kept (iota 100))\n(do ((i 0 (+ i 1))) ((= i 3000)) (reverse kept))\n(write (apply + kept))",
        ),
    ]);
    let outcome = folder.b6700(&["run", "greedy.scm", "modest.scm"]);
    assert_eq!(outcome.stdout.trim(), "4950", "{outcome}");
    assert!(outcome.failed(1).starts_with("out of memory at greedy.scm:1"));
}

#[test]
fn the_debugger_writes_values_under_each_choice_of_closures() {
    let source = "(define sample (list 'a \"b\" #\\c 2.0 0.0 #t (vector 1 '()) (cons 1 2) (string->symbol \"made\")))
        (define circle (list 1))
        (set-cdr! circle circle)
        (define (make-adder first-term)
          (define (add! more?)
            (display (+ first-term more?)))
          add!)
        (define adder (make-adder 40))
        (adder 2)
        (define last* 0)";
    let script = "break 6\ncontinue\nprint sample\nprint circle\nprint adder\nprint first-term\nprint more? + 1\nprint |last*|\n\
                  set more? := 60\ncontinue\n";
    for closures in CLOSURES {
        let arguments = [&["debug", "test.scm", "--script", "-"], &closures[..]].concat();
        let said = Folder::with(&[("test.scm", source)]).b6700_given(&arguments, script).ok();
        let lines = [
            "sample = (a \"b\" #\\c 2.0 0.0 #t #(1 ()) (1 . 2) made)",
            "circle = (1 1 1 ... 1 ...)",
            "adder = #<procedure add!>",
            "first-term = 40",
            "more? + 1 = 3",
            "|last*| = not yet defined",
            "...100...",
        ];
        assert_has_lines(&said, lines);
    }
}

#[test]
fn the_other_commands_take_scheme() {
    let folder = Folder::with(&[("twice.scm", "(define (twice x)\n  (list x x))\n(write (twice 'a))")]);
    folder.b6700(&["build", "twice.scm"]).ok();
    assert_eq!(folder.b6700(&["run", "twice.obj"]).ok(), "(a a)");
    assert!(folder.b6700(&["dis", "twice.obj"]).ok().contains("CONS"));
    assert_has_lines(&folder.b6700(&["build", "twice.scm", "--emit", "syntax"]).ok(), ["(write (twice (quote a)))"]);
    assert!(folder.b6700(&["build", "twice.scm", "--emit", "tree"]).ok().contains("twice#"));
    assert!(folder.b6700(&["profile", "twice.scm"]).ok().contains("cycles"));
    assert_has_lines(&folder.b6700(&["trace", "twice.scm"]).ok(), ["twice", "... x | a"]);

    let typed = "make sum.scm\n100 (write (+ 1\n200 two))\nrun\n200 2))\nrun\nremove\nremove\n";
    assert_has_lines(&sit(&folder, &[], typed), ["unbound variable two at sum.scm:200:1", "3"]);
}

#[test]
fn the_manual_is_true_and_names_every_procedure() {
    let page = repository("docs/scheme.md");
    assert_page_is_true(&page, &Folder::new());
    let (page, mut exports) = (text_of(page), Vec::new());
    for file in files_in("os/scheme/basic", "scm") {
        let text = text_of(file);
        let names = text.split_once("\n(export").and_then(|(_, rest)| rest.split(')').next()).unwrap();
        exports.extend(names.split_whitespace().map(str::to_owned));
    }
    let is_shorthand =
        |name: &str| name.len() > 3 && name.trim_matches(['c', 'r']).chars().all(|one| "ad".contains(one));
    let missing: Vec<_> =
        exports.iter().filter(|name| !page.contains(&format!("`{name}`")) && !is_shorthand(name)).collect();
    assert!(missing.is_empty(), "{missing:?}");

    // As values they are all compiled, with all that they use.
    let all = format!("(write (length (filter procedure? (list {}))))", exports.join(" "));
    assert_eq!(run(&all, &[], "").ok(), exports.len().to_string());
}
