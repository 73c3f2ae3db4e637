//! The command line, the program's input and the microcode editor.

use crossterm::event::{Event, KeyCode, KeyModifiers};

use crate::harness::Harness;

const DOUBLER: &str = "begin integer number;\nininteger(0, number);\noutinteger(1, number + number)\nend";

#[test]
fn the_command_line_edits_completes_and_remembers() {
    let mut tui = Harness::on(DOUBLER);
    tui.keys(":pri\tnumb\t").shows(":print number").shows("print EXPRESSION").keys("+ 5\n").shows("= 5");
    tui.keys(":echo 13").key(KeyCode::Left).keys("2\n").shows("123");
    tui.keys(":draft").key(KeyCode::Up).key(KeyCode::Up).shows(":print number + 5");
    tui.key(KeyCode::Down).key(KeyCode::Down).shows(":draft").control('u').lacks("draft");
    tui.keys("layout s\t").shows("source  stack").keys("\t\t\n").shows("─ stack ─");
    tui.keys(":frobnicate\n").shows("unknown command `frobnicate`");
}

#[test]
fn alt_gr_types_and_caps_lock_does_not_change_a_chord() {
    let (alt_gr, shift) = (KeyModifiers::CONTROL | KeyModifiers::ALT, KeyModifiers::SHIFT);
    let mut tui = Harness::on(DOUBLER);
    for opening in [":", "t", "e"] {
        tui.keys(opening).chord(alt_gr, '[').chord(alt_gr | shift, '{').chord(shift, 'Q');
        tui.keys("!").shows("[{Q!").keys("\u{1B}");
    }
    tui.keys("e").control('S').shows("Not applied").keys("\u{1B}:echo").control('C').lacks(":echo");
}

#[cfg(unix)]
#[test]
fn a_key_hard_on_the_heels_of_esc_is_not_lost() {
    let mut tui = Harness::on(DOUBLER);
    tui.chord(KeyModifiers::ALT, '3').shows("─ stack ─");
    tui.keys(":echo").chord(KeyModifiers::ALT, '2').shows("─ source ─").lacks(":echo");
    tui.keys(":echo two").chord(KeyModifiers::ALT, 'b').keys("one ").shows(":echo one two");
}

#[test]
fn ctrl_c_hard_on_the_heels_of_esc_is_not_the_key_that_continues() {
    let mut tui = Harness::on(DOUBLER);
    let before = tui.cycle();
    assert_eq!(tui.chord(KeyModifiers::CONTROL | KeyModifiers::ALT, 'c').cycle(), before);
}

#[test]
fn a_line_feed_ends_a_line_unless_a_return_just_has() {
    let mut tui = Harness::on(DOUBLER);
    tui.keys(":print 6 * 78").control('h').control('j').shows("6 * 7 = 42");
    tui.keys("t1\n").control('j').keys("2").control('j');
    assert_eq!(tui.debugger.views().console(0).typed_ahead, "1␊2␊");
}

#[test]
fn a_paste_ends_the_round_of_completions() {
    Harness::on(DOUBLER).keys(":re\t").event(Event::Paste("sto".to_owned())).keys("\t").shows(":restore");
}

#[test]
fn a_long_reply_lies_over_the_panes_until_the_next_key() {
    let mut tui = Harness::on_man_or_boy();
    tui.command("backtrace")
        .shows("Dynamic chain:")
        .shows("Static chain:")
        .keys("s")
        .lacks("Static chain:")
        .shows("▶10");
}

#[test]
fn a_program_that_wants_input_gets_the_keys_and_goes_on() {
    let mut tui = Harness::on(DOUBLER);
    tui.keys("c").shows("input>").shows("▶2 ininteger").keys("21\n").shows("< 21").shows(" 42").lacks("input>");
    tui.command("start").lacks("< 21").keys("c").shows(" 42");
}

#[test]
fn a_step_that_waits_for_input_is_finished_by_it() {
    for key in ["s", "n"] {
        Harness::on(DOUBLER).keys(key).shows("input>").keys("21\n").shows("▶3").shows("opnd 21");
    }
}

#[test]
fn input_can_be_typed_ahead_pasted_and_ended() {
    let mut tui = Harness::on(DOUBLER);
    tui.keys("t").event(Event::Paste("4\r\n".to_owned())).shows("(unread)").keys("\u{1B}c").shows("│ 8");
    Harness::on(DOUBLER).keys("c").control('d').shows("Fault");
}

#[test]
fn pasted_text_is_not_taken_for_keys() {
    let mut tui = Harness::on(DOUBLER);
    let before = tui.cycle();
    tui.event(Event::Paste("quit\nsss".to_owned())).shows(":quit");
    assert_eq!((tui.cycle(), tui.screen.take_exit()), (before, None));
}

#[test]
fn an_edit_is_refused_at_its_line_and_then_changes_the_answer() {
    let mut tui = Harness::on("begin integer i; i := 20;\noutinteger(1, i + 3)\nend");
    let digest = tui.debugger.machine().digest();
    tui.command("edit ADD").key(KeyCode::End).keys("\nB := B - ; AROF := 0; done").key(KeyCode::PageDown).control('s');
    assert_eq!(tui.shows("Not applied").find("✗").1, tui.find("B := B - ;").1);
    assert_eq!(tui.debugger.machine().digest(), digest);
    tui.click("; AROF := 0; done").keys("A").control('s').lacks("Editor").keys("c").shows("│ 17");
}

#[test]
fn an_edit_that_is_put_aside_is_not_lost() {
    let mut tui = Harness::on(DOUBLER);
    tui.keys("e").key(KeyCode::End).keys(" % mine\u{1B}").shows("is not applied").keys("q");
    assert_eq!(tui.screen.take_exit(), None);
    tui.keys("e").shows("% mine").keys("!").control('z').lacks("mine!").keys("\u{1B}a").lacks("not applied").keys("q");
    assert!(tui.screen.take_exit().is_some());
}
