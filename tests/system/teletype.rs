//! `b6700 boot` on a pseudo-terminal.

use portable_pty::CommandBuilder;

use crate::common::{BINARY, Folder};
use crate::sittings::{SPIN, pack_with};
use crate::terminal::Terminal;

const BREAK: &str = "\x03";
const DEBUG: &str = "\x14";

fn boot(folder: &Folder) -> Terminal {
    let mut command = CommandBuilder::new(BINARY);
    command.args(["boot", "--disk", "p"]);
    command.cwd(folder.path(""));
    let mut terminal = Terminal::running(command);
    terminal.until("shut down.\n>");
    terminal
}

#[test]
fn ctrl_c_ends_the_foreground_job_and_nothing_else() {
    let folder =
        pack_with(&[("spin.alg", SPIN), ("ask.alg", "begin integer n; outstring(1, \"n? \"); ininteger(0, n) end")]);
    let mut terminal = boot(&folder);
    terminal.press("start spin\rrun spin\r").until("#2 BOJ spin").press("dropped").press(BREAK);
    terminal.until("#2 DS-ED spin\n>\n").press("run ask\r").until("n?").press(BREAK).until("#3 DS-ED ask\n>\n");
    terminal.press("half a li").until("> half a li").press(BREAK).until("> ^C\n>\n").press("mix\r").until("active");
    assert_eq!(terminal.press("bye\r").until("#1 DS-ED spin").restored(), 0);
}

#[test]
fn lines_are_edited_and_recalled_and_news_does_not_disturb_them() {
    let folder = pack_with(&[("late.alg", "begin integer n; ininteger(0, n); delay(0.2); outinteger(1, n) end")]);
    let mut terminal = boot(&folder);
    terminal.press("mke é\x01\x1b[Ca\r").until("> make é\n#Work file é.alg");
    terminal.press("\x1b[A\x7fb\r").until("> make b\n#Work file b.alg");
    terminal.press("make dx\x08\x1bbc\r\n").until("> make cd\n#Work file cd.alg");
    terminal
        .press("start late\r")
        .until("#1 ACCEPT late\n>")
        .press("ax 1 7\r100 en")
        .until("7\n#1 EOJ late\n> 100 en\n");
    terminal.press("d\rdate\r").until("> 100 end\n> date\n#The date is 2");
    assert_eq!(terminal.press("\x04").until("not saved").restored(), 0);
}

#[test]
fn a_long_paste_loses_nothing() {
    let line = |number: usize| format!("{number}\tcomment {}é;\n", "x".repeat(number % 300));
    let text: String = (0..700).map(line).collect();
    assert!(text.len() > 100_000);
    let folder = pack_with(&[]);
    let mut terminal = boot(&folder);
    terminal.press(&format!("make paste\nseq\n{text}.\nsave\nbye\n").replace('\n', "\r"));
    assert_eq!(terminal.until("700 lines, saved").restored(), 0);
    assert!(folder.b6700(&["disk", "get", "p", "paste", "-o", "-"]).ok() == text);
}

#[test]
fn the_debugger_is_entered_and_left_and_the_pack_stays_sound() {
    let note = "begin integer n, f;\n  outstring(1, \"n? \"); ininteger(0, n);\n  f := createfile(\"note\"); outinteger(f, n)\nend";
    let folder = pack_with(&[("note.alg", note)]);
    let mut terminal = boot(&folder);

    // What is done there by going forward is taken up by the console, and reaches the pack.
    terminal.press("run note\r").until("n?").press(DEBUG).until("? help");
    terminal.press(":input 42\r").press("c").until("input>").press("\x1b").until("? help").press("o");
    terminal.until("n? 42\n#1 EOJ note\n>").press("list note\r").until("> list note\n42\n");

    // Going back to before the file was saved takes nothing back.
    terminal
        .press(DEBUG)
        .until("? help")
        .press(":goto 1234\r")
        .until("1,234")
        .press("o")
        .until("goes on from where it was");
    terminal.press("make a\r1 b\rsave\r").until("1 line, saved");
    assert_eq!(terminal.press("bye\r").restored(), 0);
    assert!(folder.b6700(&["disk", "check", "p"]).ok().starts_with("3 files"));
    assert_eq!(folder.b6700(&["disk", "get", "p", "note", "-o", "-"]).ok(), "42 ");
}
