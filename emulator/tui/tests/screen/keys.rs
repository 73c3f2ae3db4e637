//! Keys and the mouse among the panes.

use std::collections::HashSet;
use std::time::Duration;

use b6700_debugger::{COMMANDS, Group};
use b6700_tui::{Exit, Screen};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind};

use crate::harness::Harness;

const ROW: &str = "begin integer array a[1:3];\na[1] := 111; a[2] := 222;\na[3] := 333\nend";

#[test]
fn no_key_has_two_commands_and_the_screen_knows_all_of_its_own() {
    let mut keys: HashSet<_> = ('0'..='9').collect();
    assert!(COMMANDS.iter().filter_map(|command| command.key).all(|key| keys.insert(key)));
    let mut tui = Harness::on(ROW);
    for command in COMMANDS.iter().filter(|command| command.group == Group::Screen) {
        tui.command(command.name).lacks("this screen has no").keys("\u{1B}");
    }
}

#[test]
fn the_help_lists_every_command() {
    let mut tui = Harness::on(ROW);
    tui.resize(200, 200).keys("?");
    COMMANDS.iter().for_each(|command| _ = tui.shows(&command.usage()));
    tui.resize(80, 24).lacks("Leave the debugger").keys("J").lacks("rows 1 to").keys("q").shows("Source");
    assert_eq!(tui.screen.take_exit(), None);
}

#[test]
fn a_key_does_what_its_command_does_and_shift_undoes_it() {
    let (mut by_key, mut by_name) = (Harness::on_man_or_boy(), Harness::on_man_or_boy());
    by_key.keys("s");
    by_name.command("step");
    for (key, name) in [("s", "step"), ("i", "stepi"), ("u", "ustep")] {
        let before = by_key.cycle();
        assert_eq!(by_key.keys(key).text(), by_name.command(name).text());
        assert!(by_key.cycle() > before);
        assert_eq!(by_key.keys(&key.to_uppercase()).shows(" back ").cycle(), before);
        by_key.keys(key);
    }
}

#[test]
fn a_key_acts_when_it_is_pressed_or_repeats_and_not_when_it_is_released() {
    let mut tui = Harness::on(ROW);
    for (kind, moves) in [(KeyEventKind::Press, true), (KeyEventKind::Repeat, true), (KeyEventKind::Release, false)] {
        let before = tui.cycle();
        tui.event(Event::Key(KeyEvent::new_with_kind(KeyCode::Char('i'), KeyModifiers::NONE, kind)));
        assert_eq!(tui.cycle() > before, moves, "{kind:?}");
    }
}

#[test]
fn run_keeps_its_pace_and_keys_do_not_stop_it() {
    let mut tui = Harness::on_man_or_boy();
    tui.command("delete").command("run 2 operators").shows("▶ 2 operators a second");
    let first = tui.debugger.machine().operators();
    let mut operators_after = |milliseconds, keys| {
        tui.keys(keys).wait(Duration::from_millis(milliseconds)).debugger.machine().operators() - first
    };
    assert_eq!([operators_after(499, ""), operators_after(1, ""), operators_after(500, "3z\tj")], [0, 1, 2]);
    tui.keys("+").shows("▶ 4 operators a second").keys("---").shows("▶ 1 microword a second");
    assert!(!tui.keys(" ").debugger.is_moving());
    assert!(tui.keys(" ").debugger.is_moving());
    assert!(!tui.control('c').debugger.is_moving());
}

#[test]
fn enter_follows_a_descriptor_and_backspace_comes_back() {
    let mut tui = Harness::on(ROW);
    tui.keys("ss").command("examine [2,2]").shows("present").shows("length");
    while !tui.text().contains("operand 111") {
        tui.keys("\n").lacks("leads nowhere").lacks("nothing here");
    }
    tui.shows("mantissa").keys("j").shows("operand 222").keys("=9\n").command("print a[2]").shows("a[2] = 9");
    tui.keys("\u{8}").shows("length").keys(".").shows("Microcode");
}

#[test]
fn enter_follows_a_static_link_down_the_stack() {
    let mut tui = Harness::on_man_or_boy();
    tui.click("[4,0]").shows("[4,0] MSCW static link to A (2nd)");
    tui.keys("\n").shows("[3,0] MSCW static link to man-or-boy").keys("k").shows("[3,1] RCW");
}

#[test]
fn the_cursor_sets_breakpoints_at_every_level_and_runs_to_a_line() {
    let mut tui = Harness::on(ROW);
    tui.keys("sjb").shows("● 3").keys("b").lacks("●").keys("g").shows("▶3").keys("S");
    tui.command("focus code").keys("jb").shows("●").keys("b").lacks("●");
    tui.command("focus microcode").keys("b").shows("●▷").keys("b").lacks("●");
    tui.command("examine a[2]").keys("b").shows("Watchpoint").keys(".c").shows("222");
}

#[test]
fn the_mouse_sets_breakpoints_scrolls_and_presses_keys() {
    let mut tui = Harness::on_man_or_boy();
    tui.click("10 ").shows("● 10").click("● 10").lacks("● 10");
    let source = tui.find("k := k - 1");
    tui.lacks("comment Knuth").mouse(MouseEventKind::ScrollUp, source).mouse(MouseEventKind::ScrollUp, source);
    tui.shows("comment Knuth").click("s step").lacks("comment Knuth").shows("▶10");
    tui.keys("2").click("#1").shows("▶12");
}

#[test]
fn zoom_fills_the_screen_and_tab_goes_through_every_pane() {
    let mut tui = Harness::on_man_or_boy();
    tui.keys("z")
        .shows("Source")
        .lacks("Stack")
        .keys("\t\t")
        .shows("Display")
        .lacks("Source")
        .keys("z")
        .shows("Source");
    tui.command("layout nonsense").shows("there is no layout `nonsense`").command("layout mem").shows("Memory");
}

#[test]
fn the_bench_has_its_own_layout_and_gives_the_machine_back() {
    let mut tui = Harness::on_man_or_boy();
    let before = tui.cycle();
    tui.keys("BMULT 6 7\n").lacks("Source").keys("i").shows("opnd 42").command("bench off").shows("Source");
    assert_eq!(tui.cycle(), before);
}

#[test]
fn only_a_screen_over_the_console_can_go_back_to_it() {
    let mut tui = Harness::on(ROW);
    assert_eq!(tui.lacks("o console").keys("o").screen.take_exit(), None);
    tui.screen = Screen::over_console();
    assert_eq!(tui.resize(80, 24).shows("o console").keys("o").screen.take_exit(), Some(Exit::Console));
    assert_eq!(tui.keys("q").screen.take_exit(), Some(Exit::Quit));
}
