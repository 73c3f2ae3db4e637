//! `b6700 debug` on a pseudo-terminal, seen through a terminal emulator.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use b6700_debugger::{Debugger, NoStorage};
use b6700_os::System;
use b6700_runner::{Runner, Settings};
use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize};
use vt100::{Color, MouseProtocolMode};

use crate::common::{BINARY, Folder};
use crate::docs::keep_current;

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
const CAPTURE: &str = "<!-- capture: ";
const FOR_EVER: &str = "begin integer i; again: i := 1 - i; go to again end";

pub struct Terminal {
    master: Box<dyn MasterPty>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    child: Box<dyn Child + Send + Sync>,
    /// The line discipline before the command began.
    settings: String,
    has_had_escapes: bool,
}

fn cells(count: u16) -> NonZeroU16 {
    NonZeroU16::new(count).unwrap()
}

fn debug(folder: &Folder, arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(BINARY);
    command.arg("debug");
    command.args(arguments);
    command.cwd(folder.path(""));
    command.env_remove("NO_COLOR");
    command
}

impl Terminal {
    pub fn running(mut command: CommandBuilder) -> Terminal {
        // The tests may themselves be run from a dumb terminal.
        if command.iter_extra_env_as_str().all(|(name, _)| name != "TERM") {
            command.env("TERM", "xterm");
        }
        let pair = portable_pty::native_pty_system().openpty(PtySize::default()).unwrap();
        let (master, (sender, output)) = (pair.master, mpsc::channel());
        let settings = format!("{:?}", master.get_termios().unwrap());
        let (child, mut reader) = (pair.slave.spawn_command(command).unwrap(), master.try_clone_reader().unwrap());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader.read(&mut bytes).is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok()) {
            }
        });
        let keyboard = master.take_writer().unwrap();
        Terminal {
            master,
            keyboard,
            output,
            emulator: vt100::Parser::new(cells(24), cells(80), 0),
            child,
            settings,
            has_had_escapes: false,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn text(&self) -> String {
        let screen = self.emulator.screen();
        screen.rows(0, screen.size().1.get()).map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    pub fn until(&mut self, wanted: &str) -> &mut Terminal {
        while !self.text().contains(wanted) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                _ = self.child.kill();
                panic!("`{wanted}` never came:\n{}", self.text());
            };
            self.show(&bytes);
        }
        self
    }

    /// Waits for the command to end, checks that the terminal is as it was found, and returns the exit status.
    #[track_caller]
    pub fn restored(&mut self) -> u32 {
        let status = self.ended();
        assert_eq!(status.signal(), None, "{}", self.text());
        status.exit_code()
    }

    /// The same for a command that dies of a signal, with the signal's description.
    #[track_caller]
    pub fn killed(&mut self) -> String {
        self.ended().signal().unwrap_or_else(|| panic!("no signal ended it:\n{}", self.text())).to_owned()
    }

    #[track_caller]
    fn ended(&mut self) -> ExitStatus {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.show(&bytes);
        }
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste(), "{}", self.text());
        assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios().unwrap()), self.settings);
        self.child.wait().unwrap()
    }

    fn show(&mut self, bytes: &[u8]) {
        self.has_had_escapes |= bytes.contains(&0x1B);
        self.emulator.process(bytes);
    }

    pub fn has_had_escapes(&self) -> bool {
        self.has_had_escapes
    }

    pub fn signal(&mut self, name: &str) -> &mut Terminal {
        crate::signals::send(name, self.child.process_id().unwrap());
        self
    }

    /// Clears the screen, as a shell might while the command is stopped.
    pub fn wipe(&mut self) -> &mut Terminal {
        self.emulator.process(b"\x1b[2J\x1b[H");
        self
    }

    fn has_colour(&self) -> bool {
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        cells
            .filter_map(|(row, column)| self.emulator.screen().cell(row, column))
            .any(|cell| cell.fgcolor() != Color::Default)
    }
}

#[test]
fn a_session_steps_resizes_and_quits() {
    let folder = Folder::new();
    let mut terminal = Terminal::running(debug(&folder, &["man-or-boy"]));
    assert!(terminal.until("? help").has_colour() && terminal.emulator.screen().alternate_screen());
    // The release of `q`, as a terminal that reports releases would send it, and then a click in the margin.
    terminal.press("\x1b[113;1:3u").press("\x1b[<0;1;5M").until("●▶16").press("bc").until("1 0 -2 0");
    terminal.emulator.screen_mut().set_size(cells(30), cells(120));
    terminal.master.resize(PtySize { rows: 30, cols: 120, ..PtySize::default() }).unwrap();
    assert_eq!(terminal.until("q quit").press("q").restored(), 0);
}

#[test]
fn keys_are_answered_at_full_speed_and_no_color_is_honoured() {
    let folder = Folder::with(&[("loop.alg", FOR_EVER)]);
    let mut command = debug(&folder, &["loop.alg"]);
    command.env("NO_COLOR", "1");
    let mut terminal = Terminal::running(command);
    terminal
        .until("? help")
        .press("c")
        .until("▶ continue")
        .press("8")
        .until("Memory")
        .press("\x03")
        .until("Interrupted");
    assert!(!terminal.has_colour());
    assert_eq!(terminal.press("q").restored(), 0);
}

#[test]
fn a_programs_control_characters_cannot_disturb_the_screen() {
    let echo =
        "begin comment \x07; integer i; for i := 1 step 1 until 3 do outstring(1, \"\x1b[?1049l\x1b[2J\u{9b}H!\") end";
    let folder = Folder::with(&[("echo.alg", echo)]);
    let mut terminal = Terminal::running(debug(&folder, &["echo.alg"]));
    terminal.until("? help").press("2c").until("H!␛[?1049l").until("halted").until("Source: echo.alg");
    assert!(terminal.emulator.screen().alternate_screen());
    assert_eq!(terminal.press("q").restored(), 0);
}

#[test]
fn a_signal_restores_the_terminal_and_is_reported() {
    let folder = Folder::with(&[("loop.alg", FOR_EVER)]);
    let mut terminal = Terminal::running(debug(&folder, &["loop.alg", "--stats", "stats.json"]));
    terminal.until("? help").press("c").until("▶ continue").child.clone_killer().kill().unwrap();
    assert!(terminal.killed().starts_with("Hangup"));
    terminal.until("ended by a signal");
    assert_eq!(folder.stats()["status"], 129);

    let mut terminal = Terminal::running(debug(&folder, &["loop.alg"]));
    assert!(terminal.until("? help").signal("INT").killed().starts_with("Interrupt"));
}

#[test]
fn a_hang_up_ends_the_process_even_if_it_brings_no_signal() {
    for is_controlling in [true, false] {
        let folder = Folder::with(&[("loop.alg", FOR_EVER)]);
        let mut command = debug(&folder, &["loop.alg"]);
        command.set_controlling_tty(is_controlling);
        let mut terminal = Terminal::running(command);
        // The reading thread lets go of the terminal at the next output, so there must be more to come.
        terminal.until("? help").press("c").until("▶ continue");
        let mut child = { terminal }.child;
        let (ended, status) = mpsc::channel();
        let mut killer = child.clone_killer();
        std::thread::spawn(move || ended.send(child.wait().unwrap()));
        let status = status.recv_timeout(PATIENCE).inspect_err(|_| _ = killer.kill()).unwrap();
        assert!(status.exit_code() == 2 || (is_controlling && status.signal().is_some()), "{status}");
    }
}

/// The binary has no way to be made to panic, so this test runs itself on the terminal, with a keyboard that does.
#[test]
fn a_panic_restores_the_terminal_before_it_is_reported() {
    const INSIDE: &str = "B6700_TEST_PANICS";
    if std::env::var_os(INSIDE).is_some() {
        let system = System::standard();
        let program = system.translate("in.alg", b"begin integer i; ininteger(0, i) end", &[]);
        let runner = Runner::boot(system, vec![program.unwrap()], &Settings::default()).unwrap();
        let mut debugger = Debugger::new(runner, NoStorage);
        debugger.read_input_from(|| panic!("the keyboard is on fire"));
        b6700_tui::Screen::new()
            .show(&mut debugger, &b6700_tui::RawTerminal::open(Default::default()).unwrap())
            .unwrap();
    }
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(["terminal::a_panic_restores", "--nocapture"]);
    command.env(INSIDE, "1");
    command.env("RUST_BACKTRACE", "0");
    let mut terminal = Terminal::running(command);
    assert_eq!(terminal.until("? help").press("c").restored(), 101);
    terminal.until("the keyboard is on fire");
}

#[test]
fn with_no_terminal_it_says_to_use_a_script() {
    assert!(Folder::new().b6700(&["debug", "man-or-boy"]).failed(2).contains("--script"));
}

/// The capture follows a comment that holds the commands which lead to it. `UPDATE_DOCS=1` takes it again.
#[test]
fn the_captures_in_the_readme_and_the_manual_are_current() {
    let retaken = |part: &str| {
        let (recipe, rest) = part.split_once(" -->\n```text\n").unwrap();
        let (program, commands) = recipe.split_once("; ").unwrap();
        let folder = Folder::with(&[("init", &commands.replace("; ", "\n"))]);
        let mut terminal = Terminal::running(debug(&folder, &[program, "--init", "init"]));
        let capture = terminal.until("? help").text();
        terminal.press("q").restored();
        format!("{CAPTURE}{recipe} -->\n```text\n{capture}{}", &rest[rest.find("```").unwrap()..])
    };
    for page in ["README.md", "docs/debugger.md"] {
        keep_current(page, |text| {
            let (opening, parts) = text.split_once(CAPTURE).unwrap();
            opening.to_owned() + &parts.split(CAPTURE).map(retaken).collect::<String>()
        });
    }
}
