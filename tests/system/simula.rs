//! Simula: the conformance programs under every lowering, the programs of `tests/simula`, and what objects cost.

use std::path::{Path, PathBuf};

use crate::common::{Folder, Outcome, files_in, repository, text_of};
use crate::conformance::{agree, run_case};

fn conformance_programs() -> Vec<PathBuf> {
    [files_in("tests/conformance/simula", "sim"), files_in("tests/conformance/exceptions", "sim")].concat()
}

fn own_program(name: &str) -> String {
    repository("tests/simula").join(name).to_str().unwrap().to_owned()
}

fn run(source: &str) -> Outcome {
    Folder::with(&[("p.sim", source)]).b6700(&["run", "p.sim"])
}

fn all_print_their_answers(options: &[&str], is_wanted: fn(&Path) -> bool) {
    for program in conformance_programs().iter().filter(|program| is_wanted(program)) {
        let got = run_case(&Folder::new(), program, program, options).ok();
        assert_eq!(got, text_of(program.with_extension("out")), "{} {options:?}", program.display());
    }
}

#[test]
fn programs_print_their_answers() {
    all_print_their_answers(&[], |_| true);
}

#[test]
fn every_lowering_gives_the_same_answers_on_every_engine() {
    let has_choices = |program: &Path| ["virtual", "try", "resume"].iter().any(|word| text_of(program).contains(word));
    all_print_their_answers(&["--dispatch=table", "--unwind=chain", "--engine=step"], has_choices);
    all_print_their_answers(&["--dispatch=displacement", "--no-devirtualise"], has_choices);
    all_print_their_answers(&["--dispatch=cache", "--no-devirtualise", "--unwind=chain"], has_choices);
}

#[test]
fn a_collection_at_every_allocation_changes_nothing() {
    all_print_their_answers(&["--collect-eagerly"], |program| !program.ends_with("garbage_ring.sim"));
}

#[test]
fn wrong_programs_are_refused_or_fault_at_their_line() {
    for program in files_in("tests/conformance/simula-errors", "sim") {
        let text = text_of(&program);
        let (what, line) =
            text.strip_prefix("! expect ").unwrap().split(':').next().unwrap().split_once(" at line ").unwrap();
        let outcome = run_case(&Folder::new(), &program, &program, &[]);
        assert!(!outcome.stdout.contains("NOT REACHED"), "{outcome}");
        let message = outcome.failed(if what == "fault" { 1 } else { 3 });
        let (_, place) = message.lines().next().unwrap().split_once(program.to_str().unwrap()).unwrap();
        assert_eq!(place.split(':').nth(1), Some(line), "{message}");
    }
}

#[test]
fn programs_that_check_themselves_pass() {
    for name in ["parameters.sim", "unwinding.sim", "library.sim", "capacity.sim"] {
        assert_eq!(Folder::new().b6700(&["run", &own_program(name)]).ok(), "passed\n", "{name}");
    }
    assert_eq!(Folder::new().b6700(&["run", "--unwind=chain", &own_program("unwinding.sim")]).ok(), "passed\n");
}

#[test]
fn random_graphs_in_several_tasks_match_their_models_and_leak_nothing() {
    let graphs = own_program("graphs.sim");
    let arguments = ["run", "--memory", "131072", "--time-slice", "3000", &graphs, &graphs, &graphs];
    assert_eq!(Folder::new().b6700_given(&arguments, "11\n4711\n90001\n").ok(), "passed\n".repeat(3));
}

#[test]
fn a_program_that_fills_memory_does_not_harm_its_neighbour() {
    let folder =
        Folder::with(&[("hog.sim", "begin class C(n); ref(C) n;; ref(C) l;\nwhile true do l :- new C(l) end")]);
    let outcome = folder.b6700_given(&["run", "--memory", "131072", "hog.sim", &own_program("graphs.sim")], "5\n");
    assert_eq!(outcome.stdout, "passed\n", "{outcome}");
    assert!(outcome.failed(1).starts_with("out of memory at hog.sim"));
}

#[test]
fn objects_cost_no_more_than_is_promised() {
    let report = Folder::new().b6700(&["run", "object-costs"]).ok();
    let costs: Vec<f64> = report.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
    let [new, assigning, reading, ordinary, virtual_call, switch] = costs[..] else { panic!("{report}") };
    assert!(
        new <= 400.0 && reading - assigning <= 20.0 && virtual_call <= 1.5 * ordinary && switch <= 1000.0,
        "{report}"
    );
}

#[test]
fn the_default_lowering_is_the_fastest() {
    let table = Folder::new().b6700(&["compare", "shapes"]).ok();
    let cycles = |line: &str| line.split_whitespace().nth_back(3).unwrap().parse::<u64>().unwrap();
    let rows: Vec<_> = table.lines().skip(1).collect();
    assert!(rows.len() == 9 && rows[1..].iter().all(|row| cycles(row) > cycles(rows[0])), "{table}");
    assert!(rows.iter().all(|row| row.contains("cache") != row.ends_with(" 0")), "{table}");
}

#[test]
fn the_listing_says_where_a_call_has_been_made_direct() {
    let listing = |more: &[&str]| Folder::new().b6700(&[&["build", "shapes", "--listing"], more].concat()).ok();
    assert!(listing(&[]).contains("devirtualised_area"));
    assert!(!listing(&["--no-devirtualise"]).contains("devirtualised"));
}

#[test]
fn an_uncaught_exception_shows_its_class_and_the_calls_at_the_throw() {
    let outcome =
        run("begin class Oops;;\nprocedure p; throw new Oops;\nouttext(\"so far\");\ntry p finally outtext(\"!\") end");
    assert_eq!(outcome.stdout, "so far!\n");
    let message = outcome.failed(1);
    assert!(message.starts_with("uncaught exception") && message.contains("Oops"), "{message}");
    assert!(message.contains("in procedure p, p.sim:2") && message.contains("p.sim:4"), "{message}");
}

#[test]
fn mistakes_are_named() {
    for (source, cause) in [
        ("begin class A;; ref(A) x; x := none end", "wrong kind of assignment"),
        ("begin class A;; ref(A) x; if x = none then end", "type mismatch"),
        ("begin class A;; A class B(n); integer n;; ref(A) x; x.n := 1 end", "no such attribute"),
        ("begin A class B;; B class A;; end", "class is its own prefix"),
        ("begin class A;; begin A class B;; end end", "prefix from another block"),
        ("begin class A; begin procedure p; A begin end; end; end", "too many"),
        ("begin class A; begin inner; inner end; end", "misplaced `inner`"),
        (
            "begin class A; virtual: integer procedure p; begin real procedure p;; end; end",
            "virtual quantity matched wrongly",
        ),
        ("begin class A(p); procedure p;; end", "parameter cannot belong to a class"),
        ("begin class A;; class B;; procedure p; throws A; throw new B; end", "undeclared exception"),
        ("begin throw end", "nothing to throw"),
        ("begin integer n = m, m = 1; end", "local identifier in a bound"),
        ("begin integer i; i := 5.0 // 2 end", "type mismatch"),
        ("begin activate none end", "activation outside a simulation"),
        ("begin external class Absent; end", "cannot include"),
        ("begin begin end", "missing `end`"),
        ("begin integer i; i := 1\ni := 2 end", "expected `;`"),
        ("class A;;", "no program"),
    ] {
        let message = run(source).failed(3);
        assert!(message.starts_with(cause), "{source}\n{message}");
    }
}

#[test]
fn files_as_people_save_them_are_read() {
    let source =
        "\u{feff}BEGIN\r\n% a directive\r\n\tInteger I; ! a comment;\r\n\ti := ININT;\r\n\tOutInt(I, 0)\r\nEND.\r\n";
    assert_eq!(Folder::with(&[("P.SIM", source)]).b6700_given(&["run", "P.SIM"], "\r\n\t 42\r\n").ok(), "42\n");
}

#[test]
fn damaged_programs_are_refused_or_run_but_never_crash_the_compiler() {
    let (system, mut random) = (b6700_os::System::standard(), fastrand::Rng::with_seed(67));
    let texts: Vec<_> = conformance_programs().iter().map(text_of).collect();
    let mut accepted = 0;
    for _ in 0..300 {
        let mut words: Vec<_> = texts[random.usize(..texts.len())].split_inclusive([' ', ';', '(', '.']).collect();
        let (from, to) = (random.usize(..words.len()), random.usize(..words.len()));
        words[to] = words[from];
        let no_files: [(&str, &str); 0] = [];
        accepted += usize::from(system.translate("p.sim", words.concat().as_bytes(), &no_files).is_ok());
    }
    assert!((30..270).contains(&accepted), "{accepted}");
}

#[test]
fn programs_survive_being_stored_and_disassembled() {
    for name in ["virtual_open.sim", "simulation_queue.sim"] {
        let (folder, program) = (Folder::new(), repository("tests/conformance/simula").join(name));
        folder.b6700(&["build", program.to_str().unwrap(), "-o", "first.obj"]).ok();
        folder.write("again.asm", folder.b6700(&["dis", "first.obj"]).ok());
        for file in ["first.obj", "again.asm"] {
            assert!(agree(&folder.b6700(&["run", file]).ok(), &text_of(program.with_extension("out"))), "{name}");
        }
    }
}

#[test]
fn both_engines_reach_one_state_through_collections() {
    let trees = repository("tests/bench/objects/trees.sim");
    let [stepped, fast] = ["step", "fast"].map(|engine| {
        let folder = Folder::new();
        let arguments = ["run", "--engine", engine, "--stats", "stats.json", trees.to_str().unwrap()];
        assert_eq!(folder.b6700_given(&arguments, "20\n").ok(), format!("{}\n", 20 * 2047 + 8191));
        folder.stats()
    });
    assert_eq!(stepped["digest"], fast["digest"]);
}

#[test]
fn an_empty_image_of_sysin_grows_to_hold_a_line() {
    let folder = Folder::with(&[("p.sim", "begin sysin.image :- notext; inimage; outtext(sysin.image) end")]);
    assert_eq!(folder.b6700_given(&["run", "p.sim"], "hello\n").ok(), "hello\n");
}

#[test]
fn a_reader_sees_what_has_been_written_under_the_same_name_in_another_case() {
    let program = r#"begin ref(Outfile) o; ref(Infile) i;
        o :- new Outfile("Notes"); o.open(blanks(20)); o.outtext("kept"); o.outimage;
        i :- new Infile("NOTES"); i.open(blanks(20)); i.inimage; outtext(i.image.strip);
        i.close; o.close end"#;
    assert_eq!(Folder::with(&[("p.sim", program)]).b6700(&["run", "--discard-files", "p.sim"]).ok(), "kept\n");
}

#[test]
fn a_switch_statement_faults_outside_its_range() {
    let program = "begin integer n; n := inint;
        switch (1:9) n begin when 1, 3:5 do outchar('a'); when none do outchar('b') end end";
    let folder = Folder::with(&[("p.sim", program), ("wrong.sim", &program.replace("1:9", "1:nosuch"))]);
    let run = |input| folder.b6700_given(&["run", "p.sim"], input);
    assert_eq!([run("1").ok(), run("9").ok()], ["a\n", "b\n"]);
    for input in ["0", "10"] {
        let message = run(input).failed(1);
        assert!(message.starts_with("invalid index at p.sim:2"), "{message}");
    }
    assert!(folder.b6700(&["run", "wrong.sim"]).failed(3).starts_with("undeclared identifier"));
}

#[test]
fn too_many_inherited_attributes_are_refused() {
    let virtuals: String = (0..2000).map(|n| format!("procedure v{n}; ")).collect();
    let subclasses: String = (0..600).map(|n| format!("A class B{n};; ")).collect();
    let folder = Folder::with(&[("p.sim", &format!("begin class A; virtual: {virtuals} begin end; {subclasses} end"))]);
    assert!(folder.b6700(&["build", "p.sim"]).failed(3).starts_with("too many inherited attributes"));
}
