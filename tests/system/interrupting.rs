//! Progress on a terminal, and Ctrl-C.

use portable_pty::CommandBuilder;

use crate::common::{BINARY, Folder};
use crate::terminal::Terminal;

const FOR_EVER: &str = "begin integer i; outstring(1, \"begun\\n\");\nagain: i := 1 - i; go to again end";

fn start(folder: &Folder, arguments: &[&str]) -> Terminal {
    let mut command = CommandBuilder::new(BINARY);
    command.args(arguments);
    command.args(["--stats", "stats.json"]);
    command.cwd(folder.path(""));
    command.env("TERM", "xterm");
    Terminal::running(command)
}

#[track_caller]
fn interrupt(folder: &Folder, terminal: &mut Terminal) -> String {
    assert!(terminal.press("\x03").killed().starts_with("Interrupt"), "{}", terminal.text());
    assert_eq!(folder.stats()["status"], 130);
    terminal.text()
}

#[test]
fn a_long_run_shows_progress_and_ctrl_c_says_where_it_was() {
    let folder = Folder::with(&[("loop.alg", FOR_EVER)]);
    let text = interrupt(&folder, start(&folder, &["run", "loop.alg"]).until("Ctrl-C stops it]"));
    assert!(text.starts_with("begun\n") && text.contains("interrupted at loop.alg:2"), "{text}");
    assert!(!text.contains("stops it"), "{text}");
}

#[test]
fn ctrl_c_ends_a_wait_for_input() {
    let folder = Folder::with(&[("ask.alg", "begin integer i; outstring(1, \"number?\\n\");\nininteger(0, i) end")]);
    let text = interrupt(&folder, start(&folder, &["run", "ask.alg"]).until("number?"));
    assert!(text.contains("interrupted at ask.alg:"), "{text}");
}

#[test]
fn an_interrupted_profile_is_written() {
    let folder = Folder::with(&[("loop.alg", FOR_EVER)]);
    interrupt(&folder, start(&folder, &["profile", "loop.alg", "-o", "profile"]).until("begun"));
    assert!(folder.read("profile").contains("loop.alg:2"));
}

#[test]
fn ctrl_c_ends_a_script() {
    let folder = Folder::with(&[("loop.alg", FOR_EVER), ("script", "continue\necho never\n")]);
    let text = interrupt(&folder, start(&folder, &["debug", "loop.alg", "--script", "script"]).until("\nbegun"));
    assert!(text.contains("interrupted at script:1") && !text.contains("never"), "{text}");
}

#[test]
fn a_pack_is_whole_after_ctrl_c() {
    let writer = "begin integer i;
      again: begin integer f; outstring(createfile(\"note\"), \"whole\") end; i := i + 1; if i = 3 then outstring(1, \"saved\\n\"); go to again end";
    let folder = Folder::with(&[("writer.alg", writer)]);
    folder.b6700(&["disk", "new", "my.pack"]).ok();
    interrupt(&folder, start(&folder, &["run", "writer.alg", "--disk", "my.pack"]).until("saved"));
    folder.b6700(&["disk", "check", "my.pack"]).ok();
    assert_eq!(folder.b6700(&["disk", "get", "my.pack", "note", "-o", "-"]).ok(), "whole");
}
