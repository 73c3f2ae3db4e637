//! Encapsulated machines: the tower, selecting a machine, stepping through a trap, and going back across one.

use tempfile::TempDir;

use crate::common::{FIB, Session};

fn on_fib(depth: usize) -> Session {
    let mut session = Session::encapsulated(&[FIB], depth);
    session.run("start");
    session
}

#[test]
fn a_program_is_debugged_as_on_the_real_machine() {
    let (mut real, mut inner) = (on_fib(0), on_fib(2));
    for command in [
        "step",
        "step 3",
        "break 9; continue",
        "finish",
        "next",
        "delete; watch total; continue",
        "reverse-continue",
        "reverse-step",
    ] {
        assert_eq!(inner.lines(command, 1), real.lines(command, 1), "{command}");
        assert_eq!(inner.run("backtrace"), real.run("backtrace"), "{command}");
    }
    inner.says("delete; start; set total := 100; continue; console", "107");
}

#[test]
fn the_tower_is_shown_and_any_machine_can_be_selected() {
    let mut session = on_fib(2);
    session.says("machine", "0 mcp 0 ... monitoring\n1 mcp ... monitoring\n> 1.1 mcp ... running p0.alg:11");
    session.says("status", "cycle ..., machine 1.1");
    session.says(
        "machine 1",
        "machine 1: monitor\nRUNM(record)\nMachine 1 is running a machine inside it. Machine 1.1 has the processor.",
    );
    session.says("backtrace", "monitor\ndedicateMachine\ncontroller").says("tasks", "17 ... controller");
    let limit = session.value("limit");
    assert_eq!(session.says("machine 1.1", "p0.alg:11").value("memorySize"), limit);
    session.refuses("machine 1.2", "there is no machine 1.2").refuses("machine inner", "there is no machine");
}

#[test]
fn a_trap_is_stepped_into_the_monitor_and_back() {
    let mut session = on_fib(1);
    session.run("mcp on; tbreak startTransfer; continue; tbreak operator SCNO; continue");
    let before = session.digest();
    session
        .says("stepi", "machine 0: monitor")
        .says("machine", "> 0 ... running\n1 ... writing ... to the ... address_port");
    session.says("reverse-stepi", "machine 1: startTransfer");
    assert_eq!(session.digest(), before);
    session.says("ustep 60", "machine 1").says("status", "Machine 1 has trapped");
    session.says("break trap; continue", "Breakpoint ...: machine 1 is writing ... address_port\nmachine 0: monitor");
    session.says("delete; step 3", "machine 0: writePort");
}

#[test]
fn a_breakpoint_in_the_mcp_belongs_to_the_machine_that_was_selected() {
    let mut session = on_fib(2);
    session.says("machine 1; break startTransfer; continue", "machine 1: startTransfer");
    session.says("continue", "machine 1: startTransfer").says("reverse-continue", "machine 1: startTransfer");
    session.says("delete; machine 0; break p0.alg:13; reverse-continue", "beginning of history");
    session.says("continue", "machine 1.1: p0 ... p0.alg:13");
}

#[test]
fn a_machine_that_is_not_running_can_be_changed() {
    let mut session = on_fib(1);
    session.run("next; break trap; continue; delete; machine 1; set $D9 := 12345");
    assert_eq!(session.value("$D9.[19:20]"), "12345");
    assert_ne!(session.says("machine 0", "monitor").value("$D9.[19:20]"), "12345");
}

#[test]
fn a_machine_that_a_program_starts_is_found_and_its_programs_are_stepped() {
    let mut session = Session::encapsulated(&["begin\nencapsulate(33000, \"\", \"\")\nend"], 1);
    session.says("start; input compile man-or-boy; continue; input run man-or-boy; step", "machine 1.1: man-or-boy");
    session
        .says("machine 1", "machine 1: p0 ... p0.alg:2")
        .says("machine 1.1; break 9; continue", "machine 1.1 ... man-or-boy.alg:9");
}

#[test]
fn a_snapshot_keeps_the_tower_even_in_mid_exchange() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("tower");
    let mut first = on_fib(2);
    first.says("break trap; continue; delete; reverse-ustep 30; status", "has trapped");
    first.run(&format!("save {}; mcp off; continue", path.display()));
    let mut second = Session::booting(&[]);
    second.says(&format!("restore {}; machine", path.display()), "> 1.1 ... running").run("continue");
    assert_eq!(second.digest(), first.digest());
    second.says("start", "machine 1.1: p0");
}
