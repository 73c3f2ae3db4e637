//! `b6700 debug` with scripts, the tutorial, and the reports on an MCP that has been broken.

use crate::common::{Folder, Outcome, repository};
use crate::transcripts::{assert_has_lines, assert_page_is_true};

const DOUBLE: &str = "begin\n  integer n;\n  ininteger(0, n);\n  outinteger(1, 2 * n)\nend\n";

fn debug(script: &str, options: &[&str], input: &str) -> Outcome {
    let folder = Folder::with(&[("double.alg", DOUBLE), ("script", script), ("bad.mc", "operator\n")]);
    folder.b6700_given(&[&["debug", "double.alg", "--script", "script"], options].concat(), input)
}

#[test]
fn a_script_ends_in_the_state_that_run_does_and_prints_output_once() {
    let folder = Folder::with(&[("double.alg", DOUBLE)]);
    folder.b6700_given(&["run", "double.alg", "--stats", "stats.json"], "21\r\n").ok();
    let script = "\u{FEFF}# There and back\r\n\r\n\tCONTINUE\r\ndigest\r\nreverse-continue\r\nrun\r\ndigest\r\n";
    let said = debug(script, &[], "21\r\n").ok();
    assert_eq!(said.lines().filter(|&line| folder.stats()["digest"] == line).count(), 2, "{said}");
    assert_eq!(said.lines().filter(|line| line.trim() == "42").count(), 1, "{said}");
}

#[test]
fn a_failing_line_is_named_and_ends_the_script() {
    let cases = [
        ("next\nassert n = 4\necho never", 1, "assertion `n = 4` failed at script:2"),
        ("\n\nfrobnicate\necho never", 2, "unknown command `frobnicate` at script:3"),
        ("restore missing", 2, "missing: ... at script:1"),
        ("load bad.mc", 3, "... at bad.mc:1:..."),
    ];
    for (script, status, message) in cases {
        let outcome = debug(script, &[], "3\n");
        assert!(!outcome.stdout.contains("never"));
        assert_has_lines(&outcome.failed(status), [message]);
    }
    assert_has_lines(
        &debug("goto 0\ncontinue", &["--at", "5", "--max-cycles", "99"], "").failed(4),
        ["cycle limit reached at script:2"],
    );
    Folder::new().b6700(&["debug", "--script", "missing"]).failed(2);
}

#[test]
fn init_runs_first_and_a_piped_script_types_its_own_input() {
    let folder = Folder::with(&[("double.alg", DOUBLE), ("init", "break 4\ninput 8\n"), ("data", "9\n")]);
    let said = folder
        .b6700_given(&["debug", "double.alg", "--init", "init", "--script", "-"], "c\nprint n\nquit\nnonsense")
        .ok();
    assert_has_lines(&said, ["Breakpoint 1: double.alg:4 in double", "n = 8"]);
    folder.b6700_given(&["debug", "double.alg", "--input", "data", "--script", "-"], "next\nassert n = 9").ok();
}

#[test]
fn with_no_program_it_starts_in_the_bootstrap_and_steps_through_the_mcp_that_was_given() {
    let folder = Folder::new();
    folder.copy("os/mcp", "mine");
    folder.edit("mine/mcp.alg", "  openQueues;\n", "  openQueues;\n  lastMixNumber := 700;\n");
    let script = "assert $cycle = 0\nmicrocode\nbreak openQueues\ncontinue\nfinish\nnext\nassert lastMixNumber = 700";
    let said = folder.b6700_given(&["debug", "--os", "mine", "--script", "-"], script).ok();
    assert_has_lines(&said, ["> ... goto halt_load", "cycle ...: MCP at mine...mcp.alg:..."]);
}

#[test]
fn the_tutorial_is_true() {
    assert_page_is_true(&repository("docs/debugger.md"), &Folder::new());
}

#[test]
fn the_cycle_limit_names_the_line() {
    let folder = Folder::with(&[("spin.alg", "begin\n  procedure spin;\n    while true do ;\n  spin\nend")]);
    let message = folder.b6700(&["run", "spin.alg", "--max-cycles", "2000000"]).failed(4);
    assert_has_lines(
        &message,
        ["cycle limit of 2000000 reached at spin.alg:3", "in spin at spin.alg:3", "in spin at spin.alg:4"],
    );
}

/// Runs two busy programs under an MCP with one thing changed in its scheduler. `HERE` in a pattern is that place.
fn plant(command: &str, old: &str, new: &str, patterns: &[&str]) {
    const SCHEDULER: &str = "mine/kernel/scheduler.alg";
    let busy = "begin integer i; for i := 1 step 1 until 5000 do ; outinteger(1, i) end";
    let folder = Folder::with(&[("busy.alg", busy)]);
    folder.copy("os/mcp", "mine");
    folder.edit(SCHEDULER, old, new);
    let line = folder.read(SCHEDULER).split(new).next().unwrap().matches('\n').count() + 1;
    let patterns: Vec<_> =
        patterns.iter().map(|pattern| pattern.replace("HERE", &format!("...scheduler.alg:{line}"))).collect();

    let report = folder
        .b6700(&[command, "--os", "mine", "--stats", "stats.json", "--time-slice=9000", "busy.alg", "busy.alg"])
        .failed(1);
    assert_has_lines(&report, patterns.iter().map(String::as_str));

    // The last line reopens the run where it failed.
    let reopen: Vec<_> = report.lines().last().unwrap().split_whitespace().skip(1).chain(["--script", "-"]).collect();
    let said = folder.b6700_given(&reopen, "digest").stdout;
    assert!(folder.stats()["digest"] == said.lines().last().unwrap(), "{said}");
}

#[test]
fn a_scheduler_that_indexes_wrongly_is_reported_at_that_line() {
    let patterns = [
        "the MCP has faulted: invalid index at HERE",
        "... | state[running + 1000] := active;",
        "in scheduler at HERE",
    ];
    plant("boot", "state[running] := active;", "state[running + 1000] := active;", &patterns);
}

#[test]
fn a_scheduler_that_switches_to_no_stack_is_reported_with_its_caller() {
    let patterns =
        ["the MCP has faulted: invalid index at ...", "in switchTo with stack = 116, at ...", "in scheduler at HERE"];
    plant("run", "switchTo(running);", "switchTo(running + 100);", &patterns);
}

#[test]
fn a_scheduler_whose_search_never_moves_on_is_reported_in_that_loop() {
    let patterns = [
        "the MCP loops with interrupts off at HERE",
        "in makeReady with t = ..., at HERE",
        "Interrupts have been off for ...",
    ];
    plant("run", "do place := previous[place];", "do place := place;", &patterns);
}

#[test]
fn a_scheduler_that_loops_through_calls_is_reported_too() {
    let patterns = ["the MCP loops with interrupts off at ...", "in scheduler at HERE"];
    plant("run", "sliceStart := now;", "while true do sliceStart := now;", &patterns);
}

#[test]
fn a_scheduler_that_forgets_a_preempted_task_is_reported_where_it_left_it() {
    let patterns = [
        "the MCP idles with work ready at ...",
        "Stack 19, busy, is active, and in no queue. It left the processor",
        "in preempt at HERE",
    ];
    plant("run", "makeReady(running);\n  switchTo(trunk);", "switchTo(trunk) ;", &patterns);
}

#[test]
fn a_scheduler_that_looks_in_the_wrong_queue_is_reported_idling_beside_the_right_one() {
    let patterns = [
        "the MCP idles with work ready at ...",
        "in scheduler at HERE",
        "Stack 16, undertaker, is ready, and in the ready queue...",
    ];
    plant("run", "if isEmpty(readyQueue) then idle", "if isEmpty(deadQueue) then IDLE", &patterns);
}
