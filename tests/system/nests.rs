//! Manthey's seven problems. Besides running each example, a test breaks the mechanism that it claims to rest on, and
//! sees the answer change.

use crate::common::{Folder, repository, run_algol, text_of};
use crate::docs::blocks;
use crate::transcripts::assert_page_is_true;

/// A folder with its own copy of the examples and the guest machines, which a test may then alter.
fn copies() -> Folder {
    let folder = Folder::new();
    folder.copy("os/programs", ".");
    folder.copy("os/machines", "machines");
    folder
}

fn example(name: &str) -> String {
    Folder::new().b6700(&["run", name]).ok()
}

/// The number after each occurrence of some words.
fn numbers_after(text: &str, words: &str) -> Vec<u64> {
    text.split(words).skip(1).map(|rest| rest.split_whitespace().next().unwrap().parse().unwrap()).collect()
}

#[test]
fn p0_each_of_the_three_interpreters_is_the_one_that_runs() {
    let shown = example("p0");
    assert_eq!((numbers_after(&shown, " = "), numbers_after(&shown, "depth ")), (vec![21; 3], vec![1, 1, 2]));

    let program = "begin include \"machines/x.alg\";
        integer procedure f; on x; begin take(6); times(7); put(f) end;
        x := xonhost; outinteger(1, f); x := xinalgol; outinteger(1, f); x := xiny; outinteger(1, f);
        y := yinz; outinteger(1, f) end";
    let changes = [
        ("machines/x.mc", "goto MULT", "goto ADD", "13 42 42 42 "),
        ("machines/x.alg", "accumulator * x", "accumulator + x", "42 13 42 42 "),
        ("machines/x.alg", "multiply(accumulator, x)", "add(accumulator, x)", "42 42 13 13 "),
        ("machines/y.alg", "b; a := a * b", "b; a := a + b", "42 42 13 42 "),
        ("machines/z.alg", "a := b * c", "a := b + c", "42 42 42 13 "),
    ];
    for (file, old, new, answers) in changes {
        let folder = copies();
        folder.write("test.alg", program);
        folder.edit(file, old, new);
        assert_eq!(folder.b6700(&["run", "test.alg"]).ok(), answers, "{new} in {file}");
    }
}

#[test]
fn p1_microcode_is_called_passed_and_assigned() {
    let shown = example("p1");
    assert_eq!(numbers_after(&shown, " = "), [1, 1, 96, 96, 21, 21]);
    let cycles = numbers_after(&shown, " in ");
    assert!(2 * cycles[0] < cycles[1] && 2 * cycles[2] < cycles[3], "{shown}");

    let folder = copies();
    folder.edit("microcode/gcd.mc", "AROF := 0; done", "B := B + 100; AROF := 0; done");
    assert_eq!(numbers_after(&folder.b6700(&["run", "p1.alg"]).ok(), " = "), [101, 1, 0, 96, 121, 121]);
}

#[test]
fn p2_one_fred_runs_on_every_nest() {
    let folder = copies();
    folder.b6700(&["build", "p2.alg", "-o", "p2.obj"]).ok();
    let shown = folder.b6700(&["run", "p2.obj"]).ok();
    let answer: u64 = (1..=20).map(|k| (2 * k - 1) * (2 * k - 1)).sum();
    assert_eq!(shown.matches(&format!("{answer} from ALGOL, {answer} from Z")).count(), 4, "{shown}");
    assert_eq!(numbers_after(&shown, "depth "), [1, 1, 2, 3]);
    let cycles = numbers_after(&shown, " in ");
    assert!(cycles[0] < cycles[1] && 2 * cycles[1] < cycles[2] && 2 * cycles[2] < cycles[3], "{shown}");

    // There is one FRED, in guest code, and its disassembly is a program that does the same.
    let assembly = folder.b6700(&["dis", "p2.obj"]).ok();
    assert_eq!(assembly.matches("procedure fred(").count(), 1);
    let fred = assembly.split("procedure fred(").nth(1).unwrap().split("end fred").next().unwrap();
    let code = fred.split("[31,0]").nth(1).unwrap().lines().map(str::trim);
    let instructions: Vec<_> = code.filter(|line| !line.is_empty() && !line.ends_with(':')).collect();
    assert!(instructions.len() == 13 && instructions.iter().all(|line| line.starts_with("[31,")), "{fred}");
    folder.write("again.asm", assembly);
    assert_eq!(numbers_after(&folder.b6700(&["run", "again.asm"]).ok(), "from ALGOL, "), [answer; 4]);
}

#[test]
fn p3_operators_come_and_go_with_their_blocks() {
    insta::assert_snapshot!(example("p3"));
}

#[test]
fn p3_a_fault_gives_the_microstore_back_and_so_does_filling_it() {
    let folder = copies();
    folder.write("long.mc", format!("operator long (->)\n\"Waits.\"\n{}done\n", "T := 1\n".repeat(999)));
    folder.write(
        "test.alg",
        "begin integer before; task t;
           procedure faulty; begin microcode \"microcode/gcd.mc\"; gcd(-1, 1) end;
           procedure greedy; begin microcode \"long.mc\"; long; greedy end;
           before := freemicrostore;
           process faulty [t]; join(t); outinteger(1, before - freemicrostore);
           process greedy [t]; join(t); outinteger(1, before - freemicrostore)
         end",
    );
    let outcome = folder.b6700(&["run", "test.alg"]);
    assert_eq!(outcome.stdout.split_whitespace().collect::<Vec<_>>(), ["0", "0"]);
    let report = outcome.failed(1);
    assert!(report.starts_with("invalid operand at test.alg:2") && report.contains("out of microstore at test.alg:3"));
}

#[test]
fn p4_two_interpreters_allocate_many_memories_through_the_one_collector() {
    let typed = "let rec fact n = if n = 0 then 1 else n * fact (n - 1) in fact 10;";
    let shown = Folder::new().b6700_given(&["run", "p4", "--memory", "65536"], typed).ok();
    assert_eq!(numbers_after(&shown, "\n  = "), [48, 610, (1..=2100).map(|n| n * n).sum()]);
    assert!(shown.contains("over 6700") && shown.ends_with("\n3628800 \n"), "{shown}");
    let allocated = numbers_after(&shown, "allocated ");
    assert!(allocated.len() == 2 && allocated.iter().all(|&words| words > 3 * 65536), "{shown}");

    let folder = Folder::new();
    folder.copy("os/mcp", "mcp");
    folder.edit("mcp/kernel/collector.alg", "heap := heapOf[j];", "heap := 0;");
    let report = folder.b6700(&["run", "p4", "--memory", "65536", "--os", "mcp"]).failed(1);
    assert!(report.starts_with("out of memory"), "{report}");
}

#[test]
fn p4_the_functional_language_has_closures_and_survives_mistakes() {
    let typed = "let add x = fun y -> x + y in let inc = add 1 in let x = 50 in inc 2 * add 3 4;
        let x = 1 in let x = x + 1 in (fun y x -> x - y) x 10;
        let rec sum n = if n = 0 then 0 else n + sum (n - 1) in sum 300;
        let pair a b f = f a b in pair 7 9 (fun a b -> b);
        fun x -> x; y; 1 2; 1 / 0; (1 + ; let in; 1 ) 2; 99999999999999; if 1 < 2 then 5 else 6";
    insta::assert_snapshot!(Folder::new().b6700_given(&["run", "lambda"], typed).ok());
}

#[test]
fn p5_peripheral_processors_feed_and_exchange_the_central_one() {
    let deck = || (0..200_u64).map(|a| (a * a * 37 + a * 11) % 4001);
    let right = [deck().map(|card| card * card).sum(), deck().max().unwrap()];
    let shown = example("p5");
    let results = numbers_after(&shown, ": ");
    assert!(shown.contains(" 10 peripheral") && results[..2] == right && results[2] > 5, "{shown}");

    let folder = copies();
    folder.edit("p5.alg", "processors = 10", "processors = 3");
    assert_eq!(numbers_after(&folder.b6700(&["run", "p5.alg"]).ok(), ": ")[..2], right);

    // An exchange that leaves the X registers behind mixes the two programs up.
    folder.edit("machines/cdc6400.alg", "until packagewords - 1 do", "until packagex - 1 do");
    assert_ne!(numbers_after(&folder.b6700(&["run", "p5.alg"]).ok(), ": ").first(), right.first());
}

#[test]
fn p6_the_disjoint_nest_needs_retention() {
    let shown = example("p6");
    assert!(shown.starts_with("n = 2 at depth 1 and the eps are successive subsets\n"), "{shown}");
    assert!(
        shown.contains("n = 200 at depth 2 and the eps are disjoint\n") && shown.ends_with("has 0 words\n"),
        "{shown}"
    );

    let folder = copies();
    folder.edit("p6.alg", "retained procedure manufacture", "procedure manufacture");
    assert!(folder.b6700(&["run", "p6.alg"]).failed(3).starts_with("environment is not retained"));
}

#[test]
fn with_a_collection_at_every_allocation_the_answers_are_the_same_and_nothing_leaks() {
    let folder = copies();
    folder.edit("p4.alg", "rounds = 2100", "rounds = 5");
    folder.edit("p4.alg", "fib 15", "fib 4");
    folder.edit("p4.alg", "in twice twice twice", "in twice");
    for name in ["closures", "crossings"] {
        folder.write(&format!("{name}.alg"), text_of(repository(&format!("tests/algol/{name}.alg"))));
    }
    folder.write("check.inc", text_of(repository("tests/algol/check.inc")));
    // The MCP halts if a job is buried with any memory still its own, so ending well shows that nothing has leaked.
    let programs = ["p4.alg", "p6.alg", "closures.alg", "crossings.alg"];
    let answers = |text: String| text.lines().filter(|line| !line.contains("allocated")).collect::<Vec<_>>().join("\n");
    for name in programs {
        let (usual, eager) =
            (folder.b6700(&["run", name]).ok(), folder.b6700(&["run", name, "--collect-eagerly"]).ok());
        assert_eq!(answers(eager), answers(usual), "{name}");
    }
}

#[test]
fn a_nest_can_be_written_in_assembly() {
    assert_eq!(example("nest"), "5 4 3 2 1 5 4 3 2 1 ");
    let folder = copies();
    folder.edit("nest.asm", "take n; minus 1; put n", "take n; minus 5; put n");
    assert_eq!(folder.b6700(&["run", "nest.asm"]).ok(), "5 4 3 2 1 5 ");

    folder.write(
        "test.asm",
        "program test
           microcode \"microcode/gcd.mc\"
           machine m = plain
           interpreter plain(pc)
             instruction set (name a, name b); VALC b; NAMC a; STOD; end
           ifetch: NAMC pc; STEP; BRTR ifetch
           end
           procedure f on m
             integer result
             instruction reduce (name a); VALC a; LT8 14; gcd; NAMC a; STOD; end
             set result, 35; reduce result
           end
           MKST; NAMC outinteger; ONE; MKST; NAMC f; ENTR; ENTR
         end",
    );
    assert_eq!(folder.b6700(&["run", "test.asm"]).ok(), "7 ");
    folder.edit("test.asm", "set result, 35; reduce result", "sett result, 35; reduce; ADD");
    insta::assert_snapshot!(folder.b6700(&["run", "test.asm"]).failed(3));
}

#[test]
fn a_fault_in_a_nest_is_traced_through_every_level() {
    let program = "begin include \"machines/x.alg\";
        integer procedure inverse(n); value n; integer n; inverse := 1 div n;
        procedure guest; on x; begin
          take(1);
          call1(inverse, 0)
        end;
        x := xiny; y := yinz;
        guest
      end";
    insta::assert_snapshot!(run_algol(program, &[], "").failed(1));
}

#[test]
fn misuse_ends_only_the_program_that_commits_it() {
    let common = "include \"machines/x.alg\"; closure f; real r; switch s := out;
        retained closure procedure maker(n); value n; integer n; begin procedure p; ; maker := p end;
        integer procedure one(n); integer n; one := 1;
        procedure read(v); r := LOR(v, 1);
        procedure write(v); v := 1;
        procedure apply(p); r := p(1);
        procedure steps(v); singlestep(v);
        procedure guest; on m; test(out);
        machine m := tester;";
    let cases = [
        ("", "f(1)", "invalid operand"),
        ("", "f := maker; r := f(1)", "invalid operand"),
        ("", "f := one; f := f(1)", "invalid operand"),
        ("", "f := one; read(f)", "invalid operand"),
        ("", "f := one; write(f); f(1)", "invalid operand"),
        ("", "apply(maker)", "invalid operand"),
        ("", "steps(r)", "invalid operand"),
        ("read(pc)", "guest", "invalid operand"),
        ("write(pc)", "guest", "memory protect"),
        ("apply(pc)", "guest", "invalid operand"),
        ("relocate(pc, location(pc) - 1)", "guest", "invalid address"),
        ("relocate(pc, 0)", "guest", "invalid address"),
        ("relocate(pc, 100000)", "guest", "invalid address"),
        ("relocate(r, 0)", "guest", "invalid operand"),
        ("guest", "guest", "stack overflow"),
        ("", "while true do f := chain(f)", "out of memory"),
    ];
    let folder = Folder::new();
    folder
        .write("bystander.alg", "begin integer i, n; for i := 1 step 1 until 9999 do n := n + i; outinteger(1, n) end");
    for (instruction, statement, cause) in cases {
        let interpreter =
            format!("interpreter tester(pc); begin instruction test(l); {instruction}; while singlestep(pc) do end;");
        let chain = "retained closure procedure chain(g); value g; closure g; begin procedure p; ; chain := p end;";
        folder.write("test.alg", format!("begin {common} {interpreter} {chain} {statement}; out: end"));
        let outcome = folder.b6700(&["run", "--memory", "65536", "bystander.alg", "test.alg"]);
        assert!(
            outcome.stdout.contains("49995000") && outcome.stderr.starts_with(cause),
            "{instruction}{statement}\n{outcome}"
        );
    }
}

#[test]
fn what_could_dangle_or_mislead_is_refused() {
    let program = "begin
  include \"machines/x.alg\";
  closure f; real r; closure array many[1:2];
  procedure plain; begin procedure inner; ; f := inner end;
  retained procedure byname(n); integer n; begin array a[1:2]; end;
  procedure outer; begin retained procedure inner; ; end;
  procedure local; begin interpreter i(pc); ; machine m := i; x := m end;
  closure procedure gives; gives := nil;
  procedure guest; on x; begin tke(1); take(1, 2); r := 1; jump(r + 1) end;
  procedure typed; on xinalgol; jump(r);
  interpreter odd(a, b); ;
  x := yinalgol; r := gives; f := 1; r := LOR(nil, 1); xinalgol(r); singlestep(r);
  begin microcode \"machines/x.mc\"; end; take(1)
end";
    insta::assert_snapshot!(run_algol(program, &[], "").failed(3));
    let folder = Folder::with(&[("test.alg", "begin microcode \"bad.mc\"; end"), ("bad.mc", "goto nowhere")]);
    let report = folder.b6700(&["run", "test.alg"]).failed(3);
    assert!(report.starts_with("microcode rejected at test.alg:1") && report.contains("bad.mc:1"), "{report}");
}

#[test]
fn a_program_that_retains_nothing_never_meets_the_heap() {
    let program = "begin include \"machines/x.alg\"; closure f;
        integer procedure g(n); value n; integer n; on x; begin take(n); put(g) end;
        f := g; outinteger(1, f(7)); outinteger(1, retainedwords + collections) end";
    assert_eq!(run_algol(program, &[], "").ok(), "7 0 ");
}

#[test]
fn the_debugger_shows_the_tower_and_steps_at_any_level_both_ways() {
    let program = "begin include \"machines/x.alg\";
  retained closure procedure keep(n); value n; integer n; begin integer procedure get; get := n; keep := get end;
  closure f;
  integer procedure fred(n); value n; integer n; on x; begin
    take(n);
    times(n);
    plus(f);
    put(fred)
  end;
  f := keep(5); x := xiny; y := yinz;
  outinteger(1, fred(6))
end";
    let script = "break 6 if n = 6\ncontinue\nnest\nlevel 3\nbacktrace\nstep\nreverse-step\nreverse-step\nstep\ndelete
        level 2\nstep\nstep\nnest\nlevel 1\nstep\nreverse-step\nlevel 3\nnext\nheap\nprint f\nlevel all
        break get\ncontinue\nprint n\nlevel 3\nfinish\n";
    let shown =
        Folder::with(&[("test.alg", program)]).b6700_given(&["debug", "test.alg", "--script", "-"], script).ok();
    // Cycles and addresses move with every change to the MCP.
    let mut steady = String::new();
    for line in shown.lines() {
        let is_host = line.trim_start().starts_with("host");
        let words = line.split(' ').scan("", |before, word| {
            let is_moving = ["cycle", "at"].contains(before) && word.starts_with(|first: char| first.is_ascii_digit());
            *before = word;
            Some(if is_moving { "N" } else { word })
        });
        steady += &if is_host { "  host\n".to_owned() } else { words.collect::<Vec<_>>().join(" ") + "\n" };
    }
    insta::assert_snapshot!(steady);
}

#[test]
fn the_tutorial_works_and_the_costs_are_those_that_the_manual_gives() {
    let page = repository("docs/nests.md");
    let listings = blocks(&page, "algol");
    assert!(listings.concat().lines().count() < 100);
    let (machine, program, tower) = (&listings[0], &listings[1], &listings[2]);
    let folder = Folder::with(&[("stack.alg", machine), ("powers.alg", program), ("tower.alg", tower)]);
    assert_page_is_true(&page, &folder);

    let manual = text_of(&page);
    let section = manual.split("\n## Costs").nth(1).unwrap().split("\n## ").next().unwrap();
    let given: Vec<u64> = section.split('|').filter_map(|cell| cell.trim().replace(',', "").parse().ok()).collect();
    let measured = numbers_after(&example("nest-costs"), ": ");
    let is_close = |(&given, &measured): (&u64, &u64)| 10 * given.abs_diff(measured) <= measured;
    assert!(given.len() == measured.len() && given.iter().zip(&measured).all(is_close), "{given:?} {measured:?}");
}

#[test]
fn an_interpreter_that_leaves_a_word_at_each_fetch_is_stopped_at_a_guests_call() {
    let program = "program p
        machine x = leaky
        adapter same(name n)
          VALC n
        end
        interpreter leaky
          microcode \"machines/x.mc\"
        ifetch: ZERO; FTCH ended; PERF ifetch
        ended:
        end
        procedure spin on x
        again: call1 same, 1; jump again
        end
        MKST; NAMC spin; ENTR
      end";
    let report = Folder::with(&[("p.asm", program)]).b6700(&["run", "p.asm", "--max-cycles", "100000000"]).failed(1);
    assert!(report.starts_with("sequence error at p.asm:8"), "{report}");
}
