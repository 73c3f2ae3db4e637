//! Signals, slow pipes and odd terminals.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};

use portable_pty::CommandBuilder;
use signal_hook::consts::{SIGINT, SIGTERM};
use wait_timeout::ChildExt;

use crate::common::{BINARY, Folder};
use crate::terminal::{PATIENCE, Terminal};

const FOR_EVER: &str = "begin integer i; outstring(1, \"begun\\n\");\nagain: i := 1 - i; go to again end";

pub fn send(signal: &str, process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {process}")]).status().unwrap().success());
}

/// Starts a command, gives it some input without ending that, and waits until it has printed a line that has `wanted`.
pub fn start(command: &mut Command, input: &[u8], wanted: &str) -> Child {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input).unwrap();
    let (stdout, wanted, (found, finding)) =
        (child.stdout.take().unwrap(), wanted.to_owned(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let mut stdout = BufReader::new(stdout);
        let has_come = stdout.by_ref().lines().any(|line| line.unwrap().contains(&wanted));
        found.send(has_come.then(|| stdout.into_inner()))
    });
    child.stdout = finding.recv_timeout(PATIENCE).ok().flatten();
    assert!(child.stdout.is_some() || child.kill().is_err(), "the line never came");
    child
}

/// How a process ends, and what it has written to stderr. Its input stays open meanwhile.
pub fn ending(mut child: Child) -> (ExitStatus, String) {
    let _input = child.stdin.take();
    let status = child.wait_timeout(PATIENCE).unwrap();
    assert!(status.is_some() || child.kill().is_err(), "it did not end");
    (status.unwrap(), std::io::read_to_string(child.stderr.take().unwrap()).unwrap())
}

fn on_terminal(folder: &Folder, kind: &str, arguments: &[&str]) -> Terminal {
    let mut command = CommandBuilder::new(BINARY);
    command.args(arguments);
    command.cwd(folder.path(""));
    command.env("TERM", kind);
    Terminal::running(command)
}

#[test]
fn a_signal_ends_a_run_with_its_files_written_and_is_then_raised_again() {
    for (name, number) in [("TERM", SIGTERM), ("INT", SIGINT)] {
        let folder = Folder::with(&[("loop.alg", FOR_EVER)]);
        let mut command = folder.command(&["profile", "loop.alg", "-o", "profile", "--stats", "stats.json"]);
        let child = start(&mut command, b"", "begun");
        send(name, child.id());
        assert_eq!(ending(child).0.signal(), Some(number));
        assert_eq!(folder.stats()["status"], 128 + number);
        assert_eq!(folder.names(), ["loop.alg", "profile", "stats.json"]);
    }
}

#[test]
fn a_process_that_is_killed_leaves_the_old_file_and_no_other() {
    let folder = Folder::with(&[("loop.alg", FOR_EVER), ("events", "old")]);
    let mut child =
        start(&mut folder.command(&["trace", "loop.alg", "--events", "lines", "-o", "events"]), b"", "begun");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!((folder.names(), folder.read("events")), (vec!["events".into(), "loop.alg".into()], "old".into()));
}

#[test]
fn a_signal_ends_a_wait_for_a_fifo_and_for_a_reader() {
    let folder = Folder::with(&[("flood.alg", "begin while true do outstring(1, \"flood flood flood\\n\") end")]);
    folder.b6700(&["disk", "new", "p"]).ok();
    assert!(Command::new("mkfifo").arg(folder.path("fifo")).status().unwrap().success());
    for arguments in [&["disk", "put", "p", "fifo"][..], &["run", "fifo"], &["debug", "man-or-boy", "--script", "fifo"]]
    {
        let child = folder.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
        // This returns once the command has opened the other end.
        let _writer = std::fs::File::options().write(true).open(folder.path("fifo")).unwrap();
        send("INT", child.id());
        assert_eq!(ending(child).0.signal(), Some(SIGINT), "{arguments:?}");
    }
    let message = folder.b6700_given(&["debug", "man-or-boy", "--script", "-"], "load fifo\n").failed(2);
    assert!(message.contains("not an ordinary file"), "{message}");

    let child = start(&mut folder.command(&["run", "flood.alg"]), b"", "flood");
    send("TERM", child.id());
    assert_eq!(ending(child).0.signal(), Some(SIGTERM));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = Folder::with(&[("ask.alg", "begin integer n; outstring(1, \"n?\\n\"); ininteger(0, n) end")]);
    let mut command = Command::new("sh");
    command.args(["-c", "trap '' HUP; exec \"$0\" run ask.alg", BINARY]).current_dir(folder.path(""));
    let mut child = start(&mut command, b"", "n?");
    send("HUP", child.id());
    child.stdin.as_mut().unwrap().write_all(b"1\n").unwrap();
    assert_eq!(ending(child).0.code(), Some(0));
}

#[test]
fn a_line_is_answered_without_waiting_for_more_input() {
    let folder = Folder::with(&[("a.alg", "begin integer n; ininteger(0, n); outinteger(1, n + 1); newline(1) end")]);
    for input in [&b"5\n"[..], b"5\r", b"\xEF\xBB\xBF5\r\n", b"\xFF\xFE5\0\n\0"] {
        assert_eq!(ending(start(&mut folder.command(&["run", "a.alg"]), input, "6")).0.code(), Some(0));
    }
}

#[test]
fn a_signal_restores_the_consoles_terminal_even_after_a_visit_to_the_debugger() {
    let folder = Folder::new();
    let mut terminal = on_terminal(&folder, "xterm", &["boot"]);
    terminal.until("shut down.\n>").press("\x14").until("? help").press("o").until("shut down.\n>");
    terminal.press("make a\r1 begin end\rwhat\r").until("not saved").signal("TERM");
    assert!(terminal.killed().starts_with("Terminated"));
    terminal.until("b6700-1.pack");
}

#[test]
fn a_hang_up_ends_the_console_even_if_its_signal_is_ignored() {
    let folder = Folder::new();
    let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let mut command = CommandBuilder::new("sh");
    command.args(["-c", "trap '' HUP; exec \"$0\" boot", BINARY]);
    command.cwd(folder.path(""));
    let mut child = pair.slave.spawn_command(command).unwrap();
    assert!(BufReader::new(pair.master.try_clone_reader().unwrap()).bytes().any(|byte| byte.unwrap() == b'>'));
    drop(pair);
    let (process, (ended, status)) = (child.process_id().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || ended.send(child.wait().unwrap().exit_code()));
    assert_eq!(status.recv_timeout(PATIENCE).inspect_err(|_| send("KILL", process)), Ok(2));
}

#[test]
fn the_screen_and_the_prompt_are_drawn_again_after_a_stop() {
    let folder = Folder::new();
    let mut terminal = on_terminal(&folder, "xterm", &["debug", "man-or-boy"]);
    terminal.until("? help").signal("STOP").wipe().signal("CONT").until("? help");
    assert_eq!(terminal.press("q").restored(), 0);

    let mut terminal = on_terminal(&folder, "xterm", &["boot"]);
    terminal.until("shut down.\n>").press("by").until("> by").signal("STOP").wipe().signal("CONT").until("> by");
    assert_eq!(terminal.press("e\r").restored(), 0);
}

#[test]
fn a_dumb_terminal_gets_no_escapes() {
    let folder = Folder::new();
    let mut terminal = on_terminal(&folder, "dumb", &["boot"]);
    terminal.until("shut down.\n>").press("byx").until("> byx").press("\x7f\x14").until("TERM is `dumb`");
    assert_eq!(terminal.until("\n> by\n").press("e\r").restored(), 0);
    assert!(!terminal.has_had_escapes());

    let mut terminal = on_terminal(&folder, "dumb", &["debug", "man-or-boy"]);
    assert_eq!(terminal.restored(), 2);
    assert!(!terminal.until("--script").has_had_escapes());
}

#[test]
fn a_key_that_comes_with_esc_is_not_lost() {
    let folder = Folder::new();
    let mut terminal = on_terminal(&folder, "xterm", &["boot"]);
    assert_eq!(terminal.until("shut down.\n>").press("\x1bby\x1be\r").restored(), 0);
    let mut terminal = on_terminal(&folder, "xterm", &["debug", "man-or-boy"]);
    assert_eq!(terminal.until("? help").press(":echo\x1bq").restored(), 0);
}

#[test]
fn an_edit_of_microcode_that_no_file_has_is_kept() {
    let folder = Folder::new();
    let mut terminal = on_terminal(&folder, "xterm", &["debug", "man-or-boy"]);
    terminal
        .until("? help")
        .press(":edit update_display\r")
        .until("Editor")
        .press("% applied\r\x13")
        .until("new microcode");
    terminal.press(":edit ADD\r").until("Editor").press("% a draft\r").until("a draft").signal("TERM").killed();
    terminal.until("is kept in display-edited-1.mc");
    let texts: Vec<_> = folder.names().iter().map(|name| folder.read(name)).collect();
    assert!(["% applied", "% a draft"].iter().all(|edit| texts.iter().any(|text| text.contains(edit))), "{texts:?}");
}
