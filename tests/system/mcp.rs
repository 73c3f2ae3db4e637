//! Tasks, virtual memory and protection. Most of the tests themselves are the ALGOL programs of `tests/mcp`.

use std::path::Path;
use std::sync::LazyLock;

use crate::common::{Folder, Outcome, files_in, repository, run_algol, text_of};

/// Runs a program beside the census, which has data of its own and counts free memory when the program has gone.
fn beside_the_census(program: &Path, options: &[&str], input: &str) -> Outcome {
    static CENSUS: LazyLock<String> = LazyLock::new(|| text_of(repository("tests/mcp/census.alg")));
    thread_local!(static ALONE: String = run_algol(&CENSUS, &[], "").ok());
    let alone = ALONE.with(String::clone);
    let check = text_of(repository("tests/algol/check.inc"));
    let folder = Folder::with(&[("census.alg", &CENSUS), ("check.inc", &check), ("test.alg", &text_of(program))]);
    let mut outcome = folder.b6700_given(&[&["run", "census.alg", "test.alg"], options].concat(), input);
    assert!(outcome.stdout.ends_with(&alone), "{}: wanted {alone}{outcome}", program.display());
    outcome.stdout.truncate(outcome.stdout.len() - alone.len());
    outcome
}

#[test]
fn every_system_call_does_what_it_says_and_gives_all_memory_back() {
    for program in files_in("tests/mcp/calls", "alg") {
        for options in [&[][..], &["--time-slice", "1"]] {
            assert_eq!(beside_the_census(&program, options, "").ok(), "passed\n", "{}", program.display());
        }
    }
}

#[test]
fn every_attack_ends_only_the_attacker() {
    for program in files_in("tests/mcp/attacks", "alg") {
        let text = text_of(&program);
        let cause = text.strip_prefix("comment expect ").unwrap().split(';').next().unwrap();
        let message = beside_the_census(&program, &[], "").failed(1);
        assert!(message.starts_with(cause), "{}\n{message}", program.display());
        assert!(message.contains(" at test.alg:") && message.contains("\n  in "), "{message}");
    }
}

#[test]
fn a_soak_of_two_hundred_tasks_neither_leaks_nor_hangs() {
    for (seed, slice) in [("1", "200000"), ("2", "3000")] {
        let outcome = beside_the_census(&repository("tests/mcp/soak.alg"), &["--time-slice", slice], seed);
        assert!(outcome.stdout.ends_with("alive at once 200 \n"), "{outcome}");
        let message = outcome.failed(1);
        assert!(message.lines().all(|line| line.starts_with("  ") || line.starts_with("invalid index")), "{message}");
    }
}

#[test]
fn an_array_four_times_the_size_of_memory_is_filled_and_summed() {
    let program = "begin integer array a[1:512, 1:512]; integer i, j, sum;
      for i := 1 step 1 until 512 do for j := 1 step 1 until 512 do a[i, j] := i * j;
      for i := 1 step 1 until 512 do for j := 1 step 1 until 512 do sum := sum + a[i, j];
      outinteger(1, sum) end";
    assert_eq!(run_algol(program, &["--memory", "65536"], "").ok(), format!("{} ", (512u64 * 513 / 2).pow(2)));
}

#[test]
fn a_long_row_is_paged_and_an_element_passed_by_name_follows_its_page_to_disk() {
    let program = "begin integer array a[1:500000]; integer i, sum;
      integer procedure churn; begin for i := 1 step 2000 until 500000 do a[i] := a[i] + i; churn := 7 end;
      procedure set(x); integer x; x := churn;
      set(a[2]); set(a[499999]);
      for i := 1 step 2000 until 500000, 2, 499999 do sum := sum + a[i];
      outinteger(1, sum) end";
    let wanted = 2 * (1..=500_000u64).step_by(2000).sum::<u64>() + 14;
    assert_eq!(run_algol(program, &["--memory", "49152"], "").ok(), format!("{wanted} "));
}

#[test]
fn a_job_that_finds_memory_full_waits_for_the_greedy_one_or_else_has_it_ended() {
    let run = |then: &str| {
        let hoarder = format!(
            "begin event never; procedure hoard(n); value n; integer n;
             begin array a[1:500, 1:1]; a[1, 1] := 1; if freememory > 1048576 + 8000 then hoard(n + 1) else {then} end;
             hoard(0) end"
        );
        let modest = "begin delay(10); begin array a[1:6000, 1:1]; a[1, 1] := 1; outstring(1, \"served\") end end";
        let folder = Folder::with(&[("hoarder.alg", &hoarder), ("modest.alg", modest)]);
        folder.b6700(&["run", "hoarder.alg", "modest.alg", "--memory", "65536"])
    };
    assert_eq!(run("delay(100)").ok(), "served");
    let outcome = run("wait(never)");
    assert_eq!(outcome.stdout, "served");
    assert!(outcome.failed(1).starts_with("out of memory at hoarder.alg:2"));
}

#[test]
fn jobs_that_do_not_all_fit_take_turns() {
    let printed = Folder::new().b6700(&[&["run"][..], &["man-or-boy"; 150]].concat()).ok();
    assert_eq!(printed.matches("-67 \n").count(), 150);
}

#[test]
fn a_long_live_list_is_collected_and_one_that_outgrows_the_heap_ends_alone() {
    let run = |cells: &str| {
        let program = format!(
            "begin closure list; integer i;
               retained closure procedure cons(rest); value rest; closure rest; begin procedure p; ; cons := p end;
               for i := 1 step 1 until {cells} do list := cons(list);
               collect; outstring(1, \"done\") end"
        );
        Folder::with(&[("list.alg", &program)]).b6700(&["run", "list.alg", "man-or-boy"])
    };
    assert!(run("44000").ok().contains("done"));
    let outgrown = run("maxint");
    assert!(outgrown.stdout.ends_with("-67 \n") && outgrown.failed(1).starts_with("out of memory at list.alg"));
}

#[test]
fn a_task_that_loops_is_only_pre_empted() {
    let folder = Folder::with(&[("loops.alg", "begin while true do end")]);
    let outcome = folder.b6700(&["run", "loops.alg", "man-or-boy", "--max-cycles", "20000000"]);
    assert!(outcome.stdout.ends_with("-67 \n"));
    outcome.failed(4);
}

#[test]
fn a_job_that_prints_for_ever_shares_the_printer() {
    let chatter = "begin while true do outstring(1, \"chatter\\n\") end";
    let quiet = "begin delay(0.2); outstring(1, \"served\\n\") end";
    let folder = Folder::with(&[("chatter.alg", chatter), ("quiet.alg", quiet)]);
    let outcome = folder.b6700(&["run", "chatter.alg", "quiet.alg", "--max-cycles", "5000000"]);
    assert!(outcome.stdout.contains("chatter\nserved\nchatter\n"), "{outcome}");
}

#[test]
fn a_row_that_is_freed_while_it_is_read_is_given_back_once() {
    let [census, program] = ["census", "freed-on-its-way"].map(|name| repository(&format!("tests/mcp/{name}.alg")));
    let [census, program] = [&census, &program].map(|path| path.to_str().unwrap());
    let run = |programs: &[&str]| Folder::new().b6700(&[&["run", "--memory", "65536"], programs].concat());
    let outcome = run(&[census, program]);
    assert_eq!(outcome.stdout, run(&[census]).ok());
    assert!(outcome.failed(1).starts_with("invalid operand"));
}

#[test]
fn two_runs_of_one_program_share_its_code() {
    let program = "begin integer before; procedure p; ; if myself = 2 then delay(1);
                   before := presences; p; outinteger(1, presences - before); outstring(1, \"\\n\"); delay(2) end";
    let folder = Folder::with(&[("a.alg", program), ("b.alg", program)]);
    let second_run = |other| folder.b6700(&["run", "a.alg", other]).ok().lines().nth(1).unwrap().to_owned();
    assert_eq!([second_run("a.alg"), second_run("b.alg")], ["0 ", "1 "]);
}

#[test]
fn one_task_computes_while_another_waits_for_a_unit() {
    let program = "begin task t; integer spins; Boolean over;
      procedure spin; begin setpriority(0); while not over do spins := spins + 1 end;
      process spin [t]; delay(0.01); spins := 0;
      begin array a[1:40, 1:2000]; integer i, k; for k := 1, 2 do for i := 1 step 1 until 40 do a[i, 1] := i end;
      over := true; if spins > 0 then outstring(1, \"overlapped\"); join(t) end";
    assert_eq!(run_algol(program, &["--memory", "65536"], "").ok(), "overlapped");
}

#[test]
fn more_programs_than_tasks_wait_their_turn() {
    let folder = Folder::with(&[("t.alg", "begin delay(1); outstring(1, \"done\\n\") end")]);
    let arguments = [&["run"][..], &["t.alg"; 250]].concat();
    assert_eq!(folder.b6700(&arguments).ok(), "done\n".repeat(250));
}

#[test]
fn costs_stay_level_from_ten_tasks_to_two_hundred() {
    let costs = |tasks| -> Vec<f64> {
        let output = run_algol(&text_of(repository("tests/bench/mcp-costs.alg")), &[], tasks).ok();
        output.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
    };
    let (few, many) = (costs("10"), costs("200"));
    assert_eq!(few.len(), 4);
    assert!(few.iter().zip(&many).all(|(few, many)| *many < 1.15 * few), "{few:?} {many:?}");
}

#[test]
fn the_examples_show_what_they_say() {
    let run = |arguments: &[&str]| Folder::new().b6700(&[&["run"], arguments].concat());
    assert!(run(&["figure-3"]).ok().ends_with("user 2 has 303 \n"));
    assert!(run(&["producer-consumer"]).ok().ends_with("used 81 \n          used 100 \n"));
    assert_eq!(run(&["philosophers"]).ok().matches("eats").count(), 10);
    insta::assert_snapshot!("the_examples_show_what_they_say", run(&["philosophers-deadlock"]));
    assert_eq!(run(&["coroutines"]).ok().lines().nth(3), Some("disc 3 from 1 to 3 "));

    assert_eq!(run(&["race"]).ok().matches("200 of 200").count(), 2);
    let raced = run(&["race", "--time-slice", "1000"]).ok();
    assert!(!raced.contains("no lock: 200") && raced.contains("a lock:  200"), "{raced}");

    let thrashed = run(&["thrashing", "--memory", "65536"]).ok();
    let interrupts: Vec<u32> =
        thrashed.split("after ").skip(1).map(|rest| rest.split(' ').next().unwrap().parse().unwrap()).collect();
    assert!(interrupts[1] > 10 * interrupts[0], "{thrashed}");
}

/// The same tests, of an MCP that is inside another.
mod at_depth_1 {
    macro_rules! again {
        ($($test:ident,)*) => {$(
            #[test]
            fn $test() {
                crate::common::IS_ENCAPSULATING.set(true);
                super::$test();
            }
        )*};
    }

    again! {
        every_system_call_does_what_it_says_and_gives_all_memory_back,
        every_attack_ends_only_the_attacker,
        a_soak_of_two_hundred_tasks_neither_leaks_nor_hangs,
        an_array_four_times_the_size_of_memory_is_filled_and_summed,
        a_long_row_is_paged_and_an_element_passed_by_name_follows_its_page_to_disk,
        a_job_that_finds_memory_full_waits_for_the_greedy_one_or_else_has_it_ended,
        jobs_that_do_not_all_fit_take_turns,
        a_long_live_list_is_collected_and_one_that_outgrows_the_heap_ends_alone,
        a_task_that_loops_is_only_pre_empted,
        a_job_that_prints_for_ever_shares_the_printer,
        a_row_that_is_freed_while_it_is_read_is_given_back_once,
        two_runs_of_one_program_share_its_code,
        one_task_computes_while_another_waits_for_a_unit,
        more_programs_than_tasks_wait_their_turn,
        costs_stay_level_from_ten_tasks_to_two_hundred,
        the_examples_show_what_they_say,
    }
}

#[test]
fn a_failure_after_another_tasks_uncaught_exception_is_reported_at_its_own_line() {
    let folder = Folder::with(&[("test.alg", &text_of(repository("tests/mcp/two-failures.alg")))]);
    let message = folder.b6700(&["run", "test.alg"]).failed(1);
    assert!(message.starts_with("invalid index at test.alg:4\n"), "{message}");
    assert!(message.contains("\ndeadlock at test.alg:7\n"), "{message}");
}

#[test]
fn the_least_memory_has_room_for_twelve_subtasks() {
    let program = "begin event go; integer i, n;
        procedure child; begin wait(go); n := n + 1 end;
        begin for i := 1 step 1 until 12 do process child; cause(go) end;
        while n < 12 do delay(0.01);
        outinteger(1, n) end";
    assert_eq!(crate::common::run_algol(program, &["--memory", "32768"], "").ok().trim(), "12");
}
