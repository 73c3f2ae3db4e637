//! `debug`: the machine under the debugger, driven by a script or from the screen.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use b6700_debugger::{Debugger, Error, ErrorKind, Finish, Request};
use b6700_inspect::mcp_symbols::Variable;
use b6700_os::Mode;
use b6700_source::display::printable;
use b6700_source::{MAX_SOURCE_BYTES, Source};
use b6700_tui::{RawTerminal, Screen};
use clap::Args;

use crate::failure::{Failure, Status};
use crate::keyboard::Keyboard;
use crate::options::MachineOptions;
use crate::pack::Access;
use crate::storage::DiskStorage;
use crate::terminal_text::TerminalText;
use crate::{drive, files, interruption};

#[derive(Args)]
pub struct Arguments {
    /// A file of ALGOL (.alg), Simula (.sim), Scheme (.scm), assembly (.asm) or object code (.obj), or the name of an example
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// Run these debugger commands with no screen, and exit; - reads them from stdin
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Run these debugger commands first
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    /// Start at this cycle [default: the program's first statement, or halt/load with no program]
    #[arg(long, value_name = "CYCLE")]
    at: Option<u64>,
    /// Read the machine's keyboard from this file [default: stdin, if that is not a terminal or the script]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Boot to the operator's console, as `boot` does, even with programs
    #[arg(long)]
    boot: bool,
    /// Boot to the console without its prompts, as `boot` does from a pipe
    #[arg(long, requires = "boot")]
    unprompted: bool,
    #[command(flatten)]
    options: MachineOptions,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error.kind {
            ErrorKind::Assertion => Status::Faulted,
            ErrorKind::Usage => Status::Usage,
            ErrorKind::Rejected => Status::Rejected,
            ErrorKind::CycleLimit => Status::CycleLimit,
            ErrorKind::Interrupted => Status::Interrupted,
        };
        Failure::new(status, error)
    }
}

pub fn debug(arguments: &Arguments) -> Result<(), Failure> {
    let options = &arguments.options;
    let console = if arguments.unprompted { Mode::UnpromptedConsole } else { Mode::Console };
    let mode = if arguments.boot || arguments.programs.is_empty() { console } else { Mode::Run };
    let runner = options.start(mode, &arguments.programs, Access::Copy)?.runner;
    let mut debugger = Debugger::new(runner, DiskStorage::default());
    let mut screen = Screen::new();
    let mut outcome = take_commands(&mut debugger, &mut screen, arguments, mode);
    outcome = Failure::both(outcome, keep_edits(debugger.unwritten_edits().chain(screen.draft()), options));
    // The machine has gone back and forth, so only the pack that it is left with can be kept.
    let has_files =
        debugger.runner().home_inspector().mcp_integer(Variable::FilesOnPack).is_some_and(|files| files > 0);
    if has_files && options.disk.is_none() && !options.discard_files {
        outcome = Failure::both(outcome, drive::keep_copy(debugger.runner().machine()));
    }
    options.conclude(Some(debugger.machine()), outcome)
}

/// Writes microcode that was edited on the screen to new files, and names them.
pub fn keep_edits(edits: impl IntoIterator<Item = Source>, options: &MachineOptions) -> Result<(), Failure> {
    let keep = |edit: Source| {
        let stem = printable(&Path::new(&edit.name).file_stem().unwrap_or_default().to_string_lossy());
        let path = files::create_numbered(&format!("{stem}-edited"), "mc", edit.text.as_bytes())?;
        Err(Failure::new(Status::Done, format!("Your edit of {} is kept in {}", printable(&edit.name), path.display())))
    };
    edits.into_iter().filter(|_| !options.discard_files).map(keep).fold(Ok(()), Failure::both)
}

fn take_commands(
    debugger: &mut Debugger,
    screen: &mut Screen,
    arguments: &Arguments,
    mode: Mode,
) -> Result<(), Failure> {
    let [init, script] = [&arguments.init, &arguments.script].map(|path| path.as_deref().map(read_script).transpose());
    let (init, script) = (init?, script?);
    connect_keyboard(debugger, arguments)?;
    debugger.stop_scripts_at(interruption::flag());

    let opening = match arguments.at {
        Some(cycle) => format!("goto {cycle}"),
        None if mode == Mode::Run => "start".to_owned(),
        None => "halt-load".to_owned(),
    };
    let opening = Source { name: "the command line".to_owned(), text: opening };
    let (mut out, mut messages): (Box<dyn io::Write>, Box<dyn io::Write>) = match script {
        Some(_) => (Box::new(TerminalText::new(io::stdout())), Box::new(TerminalText::new(io::stderr()))),
        // The screen shows the console and the place for itself.
        None => (Box::new(io::sink()), Box::new(io::sink())),
    };
    // Only an MCP of the user's own can lack a name.
    let warning =
        arguments.options.system.os.as_ref().and_then(|_| debugger.runner().programs().mcp_symbols().warning());
    if let Some(warning) = warning {
        let _ = writeln!(messages, "{warning}");
        screen.warn(&warning);
    }
    let mut for_screen = Vec::new();
    for commands in [Some(&opening), init.as_ref(), script.as_ref()].into_iter().flatten() {
        match debugger.run_script(commands, &mut out, &mut messages).map_err(Failure::output)? {
            Finish::Done { quit: true, .. } => return Ok(()),
            Finish::Done { requests, .. } => for_screen.extend(requests),
            Finish::Failed(error) => return Err(error.into()),
        }
    }
    if script.is_some() { Ok(()) } else { show(screen, debugger, for_screen) }
}

/// Hands the debugger over to the person at the terminal, with what `--init` has asked of the screen.
fn show(screen: &mut Screen, debugger: &mut Debugger, requests: Vec<Request>) -> Result<(), Failure> {
    if !io::stdout().is_terminal() || !b6700_tui::has_escapes() {
        let message = "there is no terminal to draw on\n  Give commands with --script FILE, or --script -.";
        return Err(Failure::new(Status::Usage, message));
    }
    requests.into_iter().for_each(|request| screen.handle_request(debugger, request));
    let terminal = RawTerminal::open(interruption::flag()).map_err(Failure::terminal)?;
    screen.show(debugger, &terminal).map(drop).map_err(Failure::terminal)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn read_script(path: &Path) -> Result<Source, Failure> {
    if !is_stdin(path) {
        return files::source(path);
    }
    let bytes = files::read(io::stdin(), MAX_SOURCE_BYTES as u64 + 1);
    Ok(Source::decode("stdin", &bytes.map_err(|error| files::unreadable(Path::new("stdin"), error))?)?)
}

/// With no file or pipe to read, the machine waits for the command `input`, or for typing in the console pane.
fn connect_keyboard(debugger: &mut Debugger, arguments: &Arguments) -> Result<(), Failure> {
    let is_taken = [&arguments.script, &arguments.init].into_iter().flatten().any(|path| is_stdin(path));
    let mut keyboard = match &arguments.input {
        Some(path) => Keyboard::new(files::open(path).map_err(|error| files::unreadable(path, error))?),
        None if is_taken || io::stdin().is_terminal() => return Ok(()),
        None => Keyboard::new(io::stdin()),
    };
    debugger.read_input_from(move || keyboard.line().ok().flatten().unwrap_or_default());
    Ok(())
}
