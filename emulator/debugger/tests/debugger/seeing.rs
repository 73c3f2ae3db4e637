//! `print` and the views.

use b6700_inspect::view::Views;
use b6700_inspect::{FrameId, WordLocation};

use crate::common::{FIB, JENSEN, Session};

const MAN_OR_BOY: &str = "begin
  real procedure A(k, x1, x2, x3, x4, x5); value k; integer k; real x1, x2, x3, x4, x5;
  begin
    real procedure B;
    begin k := k - 1; B := A := A(k, B, x1, x2, x3, x4) end;
    if k <= 0 then A := x4 + x5 else B
  end;
  outreal(1, A(4, 1, -1, -1, 1, 0))
end";

#[test]
fn print_knows_names_subscripts_fields_couples_and_registers() {
    let mut session = Session::on(JENSEN);
    assert_eq!(session.value("m"), "[0:1, -1:1] ((0, 0, 0), (0, 0, 0))");
    session.run("break 7 if k = 3; continue");
    let before = session.digest();
    let cases = [
        ("s", "2.5"),
        ("a", "[1:4] (0.5, 1.0, 1.5, 2.0)"),
        ("a[k - 1] * 2 ^ 3", "8"),
        ("m[1]", "[-1:1] (0, 7, 0)"),
        ("m[1, 0].[2:2]", "3"),
        ("ok and not high < 4", "true"),
        ("-7 div 2 + 7 mod 4", "0"),
        ("4\"FF\" + 0x1 + 1e2", "356"),
        ("k", "3 (by name: i in p0)"),
        ("term", "4.5 (by name: thunk `a[i] * i` in p0)"),
        ("title", "\"moments\""),
        ("sum", "procedure sum, line 3"),
        ("[3,3]", "4"),
        ("[3,2]", "SIRW: i in p0"),
        ("M[D[3]].ll", "3"),
        ("LL", "3"),
        ("state[running] = active", "true"),
    ];
    for (expression, value) in cases {
        assert_eq!(session.value(expression), value, "{expression}");
    }
    session.says("locals", "k = 3\nhigh = 4\nterm = 4.5\ns = 2.5");
    assert_eq!(session.digest(), before);
}

#[test]
fn a_real_just_beyond_the_integers_is_shown_with_all_its_digits() {
    assert_eq!(Session::booting(&[]).value("2 ^ 39 / 1"), "549755813888.0");
}

#[test]
fn print_says_what_is_wrong() {
    Session::on(JENSEN)
        .refuses("print s", "`s` is not in reach\ndeclared in sum, which is not active")
        .says("until 7; up", "#1 p0")
        .refuses("print s", "in reach of sum, which `frame 0` selects")
        .refuses("print a[5]", "subscript 5 is outside 1:4")
        .refuses("print a[1, 1]", "too many subscripts")
        .refuses("print a + 1", "an array needs its subscripts")
        .refuses("print sum(1)", "cannot be called")
        .refuses("print 1 div 0", "divide by zero")
        .refuses("print (1 +", "ends too soon")
        .refuses("print i.[3:9]", "cannot make sense")
        .refuses("print M[70000]", "no such word")
        .refuses("print runing", "Did you mean `running`?")
        .refuses(&format!("print {}1", "(".repeat(100)), "expression too large")
        .refuses("assert i + 1 = 5", "assertion `i + 1 = 5` failed\nThe left side is 2.");
}

#[test]
fn the_two_chains_differ_and_activations_are_told_apart() {
    let mut session = Session::on(MAN_OR_BOY);
    session.run("break B; continue 5");
    let views = session.views();
    let (stack, display) = (views.stack(), views.display());
    let [callee, caller] = [&stack.frames[0], &stack.frames[1]];
    let parent = stack.frames.iter().find(|one| Some(one.frame.id) == callee.frame.parent).unwrap();
    assert_eq!([&callee.title, &caller.title, &parent.title], ["B (5th)", "A (5th)", "A (1st)"]);
    assert_eq!([callee.in_display, caller.in_display, parent.in_display], [true, false, true]);
    assert_eq!(
        display.registers[1].frame,
        FrameId::of(views.inspector.read(WordLocation::Memory(callee.frame.address)).unwrap())
    );
    session.says(
        "backtrace",
        "#0   B (5th)\n#1   A (5th) with k = 0, x1 = B\nStatic chain\nlevel 3  A (1st)\nlevel 2  p0\nlevel 1  MCP",
    );
    session.says("print k", "k = 3").says("up; print k", "k = 0").says("print x4", "by name: B in A (1st)");
}

#[test]
fn the_stack_marks_what_has_changed_and_what_has_been_popped() {
    let mut session = Session::on(FIB);
    session.says(
        "until 6; next; stack",
        "-- fib, D[3]\n+ ... sum ... operand  1\n[3,2]  n\nRCW ... to p0, line 12\nMSCW ... static link to p0",
    );
    assert_eq!(session.run("stack").lines().filter(|line| line.starts_with('+')).count(), 1);
    session.says("finish; stack", "-  ... operand  1\n-  ... RCW\n-  ... MSCW\n-- p0, D[2]\n+  B ... operand  1");
}

#[test]
fn a_word_is_taken_apart_and_followed() {
    let mut session = Session::on(JENSEN);
    session.says(
        "until 7; examine term",
        "SIRW  thunk `a[i] * i` in p0\n[46:1]   stuffed       1\n[45:10]  stack         19",
    );
    session.says("follow", "PCW  thunk `a[i] * i`\nsegment ... 1024").refuses("follow", "leads nowhere");
    session.says("follow a", "descriptor  4 words at").says("follow", "operand  0.5\nexponent_sign  1");
    session.says("examine -1", "0 400000000001\nsign           1");
}

#[test]
fn the_display_is_seen_being_rebuilt() {
    let mut session = Session::on(MAN_OR_BOY);
    session.says(
        "tbreak B; continue; break micro update_display.replace if LL = 4; continue",
        "update_display, micro-address",
    );
    session.says("status", "VALC [3,6] x4 pushes ... Now in update_display.");
    session.says("display", "D[4]  B\nD[3]  A ... stale");
    session
        .says("microcode", "update_display\ndisplay.mc\n*> ... V.address := BOSR + V.displacement\nalu=ADD left=BOSR");
    session.says("datapath", "ALU ... := BOSR ADD V.\ntest ... != SNR\nif so call locate\nV ... read, written");
    assert!(!session.run("delete; stepi; display").contains("stale"));
}

#[test]
fn the_console_keeps_a_programs_control_characters_harmless() {
    let mut session = Session::on("begin integer c; inchar(0, \"\u{1b}\", c); outstring(1, \"a\u{1b}[2Jb\\n\") end");
    session.says("continue", "waiting for input");
    assert!(session.views().console(5).wants_input);
    session.type_in(b"\x1b\n");
    assert_eq!(session.run("continue; console"), "< ␛\na␛[2Jb\n");
}

fn draw_everything(views: &Views) -> usize {
    let stack = views.stack();
    let source = views.source().map(|source| source.to_string()).unwrap_or_default();
    let texts = [source, views.code().to_string(), views.microcode().to_string(), views.data_path().to_string()];
    let more = [
        views.display().to_string(),
        views.stack_text(&stack, 12),
        views.backtrace(6).to_string(),
        views.status().to_string(),
    ];
    texts.iter().chain(&more).map(String::len).sum()
}

#[test]
fn every_frame_is_known_at_every_cycle_of_calls_thunks_and_interrupts() {
    let mut session = Session::on(MAN_OR_BOY);
    for start in ["start", "until B"] {
        session.run(start);
        for _ in 0..500 {
            session.run("ustep");
            let views = session.views();
            let stack = views.stack();
            let [.., root, _base] = &stack.frames[..] else { panic!("no frames at {}", session.cycle()) };
            assert_eq!(root.title, "p0");
            assert!(
                stack.frames.iter().rev().skip(1).all(|one| one.frame.place.is_some()),
                "cycle {}",
                session.cycle()
            );
            assert!(
                !session.machine().is_between_operators() || views.display().registers.iter().all(|one| !one.stale)
            );
        }
    }
}

#[test]
fn a_wrecked_machine_can_still_be_looked_at() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut session = Session::on(JENSEN);
    session.run("until 7; bookmark sound");
    for _ in 0..40 {
        session.run("goto sound; reverse-ustep; bookmark sound");
        for _ in 0..4 {
            let register = random.choice(["S", "F", "P", "BOSR", "SNR", "SEGMENTS", "D[1]", "D[2]", "D[3]"]).unwrap();
            let target = if random.bool() { register.to_owned() } else { format!("M[BOSR + {}]", random.u8(..30)) };
            let top = random.u8(8..=50);
            let _ = session.perform(&format!("set {target}.[{top}:8] := {}", random.u8(..)));
        }
        session.run(&format!("ustep {}", random.u16(1..300)));
        assert!(draw_everything(&session.views()) > 0);
        for command in ["locals", "print a", "print term", "tasks", "cactus", "memory", "dump S - 9 12", "follow [3,2]"]
        {
            let _ = session.perform(command);
        }
    }
}

#[test]
fn views_are_serialised_with_their_fields() {
    let mut session = Session::on(FIB);
    session.run("break 6; continue");
    let views = session.views();
    let all = serde_json::json!({
        "stack": views.stack(), "words": views.top_words(&views.stack(), 8), "display": views.display(),
        "calls": views.backtrace(8), "source": views.source(), "code": views.code(), "status": views.status(),
        "microcode": views.microcode(), "path": views.data_path(), "console": views.console(8), "nest": views.nest(),
        "tasks": views.tasks(), "cactus": views.cactus(), "memory": views.memory_map(), "turns": views.timeline(8),
        "heap": views.heap(8), "word": views.word(WordLocation::Memory(1)),
    });
    assert_eq!(all["stack"]["frames"][0]["title"], "fib");
    assert_eq!(all["source"]["current"], 6);
    assert_eq!(all["tasks"]["tasks"][2]["position"], serde_json::json!({ "file": "p0.alg", "line": 6 }));
}
