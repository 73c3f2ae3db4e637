//! Tasks, the cactus, memory and switches.

use b6700_inspect::AreaKind;

use crate::common::{FIB, Session};

const FAMILY: &str = "begin
  event done, go; integer shared;
  procedure child(n); value n; integer n;
  begin
    wait(go);
    shared := shared + n;
    if shared = 3 then cause(done)
  end;
  procedure parent;
  begin
    procedure inner;
      child(2);
    process child(1);
    process inner;
    delay(0.01);
    cause(go);
    wait(done)
  end;
  parent
end";

#[test]
fn tasks_wait_in_queues_and_hang_from_their_parents_frames() {
    let mut session = Session::on(FAMILY);
    session.run("break 16; continue");
    session.says("tasks", "16 ... undertaker ... waiting for work\n> 19 ... active ... p0.alg:16\n20 ... child ... waiting for event 1 ... p0.alg:5\nevent queue: 20, 21");
    session.says("cactus", "stack 0: the trunk\n>     stack 19: p0, from MCP\np0 > parent\n  stack 20: child, from p0\n  stack 21: inner, from parent");
    assert_eq!(
        session.views().cactus().branches.iter().map(|branch| branch.depth).collect::<Vec<_>>(),
        [0, 1, 1, 1, 2, 2]
    );
    session
        .says("task 21", "child with n = 2, at p0.alg:5")
        .says("backtrace", "inner at p0.alg:12\nlevel 2  p0 on stack 19");
    session
        .says("print shared", "shared = 0")
        .says("stack", "Stack 21: inner")
        .says("next", "stack 21: child with n = 2, at p0.alg:6");
    assert!(session.views().tasks().tasks.iter().filter(|one| one.task.stack != 16).all(|one| one.task.cycles > 0));
}

#[test]
fn a_switch_is_a_place_to_stop_and_a_mark_on_the_timeline() {
    let mut session = Session::on(FAMILY);
    session.says(
        "until 16; break switch if SNR > 19; continue",
        "switch to stack 20, child\nchild with n = 1, at p0.alg:5",
    );
    session.says("continue", "switch to stack 21, inner");
    let slices = session.views().timeline(100).slices;
    assert!(slices.windows(2).all(|pair| pair[0].start < pair[0].end && pair[0].end <= pair[1].start));
    let last = slices.last().unwrap();
    session.run(&format!("goto {}", last.start));
    assert_eq!((last.stack, session.value("SNR")), (21, "21".to_owned()));
    session.says("reverse-ustep; print SNR", "SNR = 0");
    assert_eq!(session.views().timeline(100).slices.len(), slices.len() - 1);
}

#[test]
fn the_memory_map_agrees_with_the_mcps_own_count() {
    let mut session = Session::on("begin integer array a[1:3000]; a[1] := 1;\na[2] := 2 end");
    session.run("next");
    let map = session.views().memory_map();
    let total = |kind| map.totals().into_iter().find(|&(one, _)| one == kind).unwrap().1;
    assert_eq!((total(AreaKind::Free).to_string(), total(AreaKind::Rows)), (session.value("freeWords"), 3002));
    assert!(map.areas.windows(2).all(|pair| pair[0].start + pair[0].words == pair[1].start));
    assert!(map.words - map.areas.iter().map(|area| area.words).sum::<u32>() < 4);
}

#[test]
fn a_deadlock_stops_the_machine_once_with_every_task_still_waiting() {
    let source = "begin event never; procedure p; wait(never); process p; p end";
    Session::on(source)
        .says("continue", "Fault: deadlock")
        .says("tasks", "19 ... waiting for event\n20 ... waiting for event")
        .says("continue", "halted with status 1");
}

#[test]
fn breakpoints_tell_programs_apart_that_take_turns_at_the_same_segments() {
    let mut session = Session::booting(&["begin integer i;\nfor i := 1, 2 do\ni := i end", FIB, FIB]);
    session.run("break p0.alg:3; break p1.alg:13");
    let stops: String = (0..4).map(|_| session.run("continue")).collect();
    assert_eq!(
        ["Breakpoint 1", "Breakpoint 2", "halted"].map(|stop| stops.matches(stop).count()),
        [2, 1, 1],
        "{stops}"
    );
}

#[test]
fn a_guest_stays_at_the_jump_that_has_set_its_counter_or_says_that_it_has_jumped() {
    let source = "begin include \"machines/x.alg\";
      integer procedure f(n); value n; integer n; on x;
      begin take(n);
        jump(once);
        minus(n);
      once: plus(n);
        jump(twice);
        jump(twice);
      twice: put(f)
      end;
      outinteger(1, f(6))
    end";
    Session::on(source)
        .says("break operator SETP; continue; stepi; nest", "1 f ... jump ... once p0.alg:4")
        .says("continue; nest", "1 f ... jump ... twice p0.alg:7")
        .says("stepi; nest", "1 f ... after jump: put ... p0.alg:9");
}

#[test]
fn the_shipped_mcp_declares_every_name_that_is_looked_for() {
    assert_eq!(Session::booting(&[]).runner().programs().mcp_symbols().missing(), [""; 0]);
}
