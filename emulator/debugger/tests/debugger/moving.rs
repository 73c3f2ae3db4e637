//! Each move, forwards and backwards.

use b6700_debugger::Progress;

use crate::common::{FIB, JENSEN, Session};

#[test]
fn step_enters_procedures_and_skips_the_mcp() {
    let mut session = Session::on(FIB);
    assert_eq!(session.lines("step", 13), [12, 6, 7, 9, 12, 6, 7, 8, 6, 7, 9, 6, 7]);
    assert_eq!(session.lines("reverse-step", 6), [6, 9, 7, 6, 8, 7]);
    session.says("start; until 13; step", "p0.alg:14").says("step", "halted with status 0");
}

#[test]
fn step_enters_thunks() {
    Session::on(JENSEN).says("until 7; step", "thunk `a[i] * i` at p0.alg:12").says("finish", "returned 0.5\nsum with");
}

#[test]
fn each_reverse_step_undoes_its_forward_one() {
    for command in ["ustep", "stepi", "step", "next"] {
        let mut session = Session::on(FIB);
        session.run("next");
        let mut states = Vec::new();
        for _ in 0..if command == "next" { 4 } else { 25 } {
            states.push((session.cycle(), session.digest()));
            session.run(command);
        }
        for state in states.into_iter().rev() {
            session.run(&format!("reverse-{command}"));
            assert_eq!((session.cycle(), session.digest()), state, "{command}");
        }
    }
}

#[test]
fn a_count_is_so_many_single_steps() {
    for command in ["ustep", "stepi", "step", "next", "reverse-ustep", "reverse-stepi", "reverse-step", "reverse-next"]
    {
        let mut session = Session::on(FIB);
        session.run(&format!("next 2; step 3; until 8; bookmark here; {command} 3"));
        let at_once = session.cycle();
        session.run(&format!("goto here; {command}; {command}; {command}"));
        assert_eq!(session.cycle(), at_once, "{command}");
    }
}

#[test]
fn next_passes_over_recursive_calls_and_a_second_call_from_one_statement() {
    let mut session = Session::on(FIB);
    session.run("tbreak 8 if n = 3; continue; next");
    assert_eq!([session.value("$line"), session.value("n"), session.value("sum")], ["9", "3", "2"]);
    // From the end of fib(2), the next statement of a frame that is still there is fib(3)'s, and not fib(1)'s.
    session.run("reverse-next; step; next 3");
    assert_eq!([session.value("$line"), session.value("n")], ["9", "2"]);
    session.run("next");
    assert_eq!([session.value("$line"), session.value("n")], ["9", "3"]);
    // And likewise backward, from the start of fib(1).
    session.run("tbreak 6; reverse-continue; assert n = 1; reverse-next");
    assert_eq!([session.value("$line"), session.value("n")], ["8", "3"]);
}

#[test]
fn next_enters_blocks_and_follows_a_go_to_out_of_a_call() {
    let source = "begin
      procedure escape; go to out;
      begin integer k;
        k := 1;
        escape;
        k := 2
      end;
      out: outinteger(1, 0)
    end";
    assert_eq!(Session::on(source).lines("next", 3), [4, 5, 8]);
}

#[test]
fn finish_shows_the_result_and_its_reverse_finds_the_call() {
    let mut session = Session::on(FIB);
    session.run("tbreak fib if n = 1 and $depth = 4; continue; bookmark deep");
    session.says("up 2; finish", "fib returned 2.\nfib with n = 4, at p0.alg:8");
    session.says("goto deep; reverse-finish", "with n = 2, at p0.alg:8\nENTR enters");
    session.says("stepi; backtrace", "#0   fib (4th) with n = 1");
}

#[test]
fn until_leaves_a_loop_in_either_direction() {
    let mut session = Session::on(FIB);
    assert_eq!(session.lines("until", 2), [12, 13]);
    assert_eq!(session.lines("reverse-until", 2), [12, 11]);
    session.says("until fib", "fib with n = 1").says("until 13", "p0 at p0.alg:12");
}

#[test]
fn the_mcp_is_entered_on_request_and_from_a_breakpoint_in_it() {
    let mut session = Session::on(FIB);
    session.run("until 13; bookmark printing");
    session.says("mcp on; tbreak outinteger; continue; step", "at mcp/");
    session.says("mcp off; goto printing; tbreak outinteger; continue; step", "at mcp/");
    session.says("goto printing; mcp off; step", "p0 at p0.alg:14");
}

#[test]
fn history_reaches_back_to_halt_load_and_output_is_not_repeated() {
    let mut session = Session::on(FIB);
    let first = Session::booting(&[FIB]).digest();
    session.says("continue", "halted");
    let (last, printed) = (session.digest(), session.run("console"));
    assert_eq!(printed.trim(), "7");
    session.says("reverse-continue", "beginning of history\ncycle 0");
    assert_eq!((session.digest(), session.run("console").as_str()), (first, ""));
    session.run("continue");
    assert_eq!((session.digest(), session.run("console")), (last, printed));
}

#[test]
fn a_long_move_comes_in_pieces_and_can_be_interrupted() {
    let mut session = Session::on("begin integer i;\nagain: i := i + 1; go to again end");
    session.execute("continue").unwrap();
    for _ in 0..30 {
        let before = session.cycle();
        assert_eq!(session.advance(100_000), Progress::Moving);
        assert!((1..=100_000).contains(&(session.cycle() - before)));
    }
    assert!(session.interrupt().unwrap().text.contains("p0.alg:2"));
    let end = session.cycle();
    session.execute("reverse-continue").unwrap();
    (0..15).for_each(|_| assert_eq!(session.advance(100_000), Progress::Moving));
    session.interrupt().unwrap();
    assert!((1..end).contains(&session.cycle()) && !session.is_moving());
}

#[test]
fn an_animated_run_beats_at_its_pace_and_heeds_breakpoints() {
    let mut session = Session::on(FIB);
    session.run("break 9");
    session.execute("run 5 statements").unwrap();
    let mut beats = Vec::new();
    let stop = loop {
        match session.advance(1 << 20) {
            Progress::Moving => {}
            Progress::Stepped => beats.push(session.views().source().unwrap().current.unwrap()),
            Progress::Stopped(reply) => break reply,
        }
    };
    assert_eq!((beats, stop.brief.as_str()), (vec![12, 6, 7], "Breakpoint 1: p0.alg:9 in fib"));

    session.execute("run 1 microword").unwrap();
    let before = session.cycle();
    assert_eq!((session.advance(100), session.cycle() - before), (Progress::Stepped, 3));
    session.execute("pace faster").unwrap();
    assert!(session.is_moving() && session.pace().interval().as_millis() == 250);
}
