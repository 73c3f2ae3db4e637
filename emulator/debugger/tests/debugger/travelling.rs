//! However a cycle is reached, the machine is in the same state there.

use std::collections::BTreeMap;

use tempfile::TempDir;

use crate::common::Session;

/// Reads now and then, prints, and touches rows for the first time. Two of it are switched by the timer.
const WORKER: &str = "begin
  integer array a[1:50, 1:40]; integer i, n, x;
  integer procedure twice(e); integer e; twice := e + e;
  for i := 1, i + 1 while true do
  begin
    if i mod 300 = 2 then begin ininteger(0, n); outinteger(1, x) end;
    x := twice(x + n + i) mod 1000;
    a[i mod 50 + 1, 7] := x
  end
end";

const SLOWER_ADD: &str = "operator ADD (x, y -> sum)\n    \"Negates, and subtracts.\"\n    if FULL != both call fill_ab
    A.sign := A.sign xor 1; goto SUBT\n";

#[test]
fn random_travel_across_interrupts_input_and_patches_always_meets_the_same_states() {
    let folder = TempDir::new().unwrap();
    let patch = folder.path().join("slower.mc");
    std::fs::write(&patch, SLOWER_ADD).unwrap();
    let (mut revisits, mut futures) = (0, 0);
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut session = Session::booting(&[WORKER, WORKER]);
        // With so little room, checkpoints are being thinned all the time.
        session.run("history 1; start");
        let mut seen = BTreeMap::from([(session.cycle(), session.digest())]);
        for _ in 0..120 {
            let back = if random.u8(..3) == 0 { "reverse-" } else { "" };
            let command = match random.u8(..16) {
                0..=2 => format!("{back}ustep {}", 1 << random.u8(..21)),
                3 => format!("{back}stepi {}", random.u16(1..2000)),
                4 => format!("{back}step {}", random.u8(1..100)),
                5 => format!("{back}next {}", random.u8(1..10)),
                6 => "goto end".to_owned(),
                7 | 8 => format!("input {}", random.u8(..)),
                9 => random
                    .choice([format!("load {}", patch.display()), "unload".to_owned(), "set x := 5".to_owned()])
                    .unwrap(),
                _ => format!("goto {}", random.choice(seen.keys()).unwrap()),
            };
            let Ok(reply) = session.perform(&command) else { continue };
            if ["load", "unload", "set"].iter().any(|change| command.starts_with(change))
                && !reply.text.contains("already")
            {
                futures += usize::from(reply.text.contains("new future"));
                seen.split_off(&session.cycle());
            }
            if let Some(first) = seen.insert(session.cycle(), session.digest()) {
                assert_eq!(session.digest(), first, "seed {seed}: `{command}` to cycle {}", session.cycle());
                revisits += 1;
            }
        }
        session.says("goto end; input 1; input 2; ustep 1000000; console 1000", "< ");
        assert!(session.views().timeline(50).slices.iter().filter(|slice| slice.stack == 19).count() > 2);
    }
    assert!(revisits > 100 && futures > 3, "{revisits} revisits, {futures} new futures");
}

#[test]
fn the_state_at_each_operator_of_a_read_does_not_depend_on_having_been_beyond_it() {
    let mut session = Session::on("begin integer n; ininteger(0, n) end");
    session.says("continue", "waiting for input").run("reverse-stepi 100; set $T := 0");
    let visit = |_| {
        session.run("stepi");
        (session.cycle(), session.digest())
    };
    let states: Vec<_> = (0..110).map(visit).collect();
    session.says("input 5; continue", "halted with status 0");
    for (cycle, digest) in states {
        session.run(&format!("goto {cycle}"));
        assert_eq!(session.digest(), digest, "cycle {cycle}");
    }
}

#[test]
fn history_keeps_to_its_cap_and_still_reaches_everywhere() {
    let source = "begin integer array a[0:15999]; integer j; while true do begin j := (j + 523) mod 16000; a[j] := a[j] + 1 end end";
    let mut session = Session::on(source);
    session.run("history 2");
    let visit = |_| {
        session.run("ustep 1500000");
        assert!(session.history_bytes() <= 2 << 20);
        (session.cycle(), session.digest())
    };
    let states: Vec<_> = (0..14).map(visit).collect();
    assert!(session.history_bytes() > 3 << 19, "the cap was never felt");
    for &(cycle, digest) in states.iter().rev().step_by(4) {
        session.run(&format!("goto {cycle}"));
        assert_eq!(session.digest(), digest);
    }
}
