//! `debug`: the machine under the debugger, driven by a script or from the screen.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use b6700_debugger::text::printable;
use b6700_debugger::{Debugger, Error, ErrorKind, Finish, Programs, Request, Setup};
use b6700_object::Object;
use b6700_os::{LoadError, Mode, System};
use b6700_source::{Files, MAX_SOURCE_BYTES, Source};
use b6700_tui::{RawTerminal, Screen};
use clap::Args;

use crate::failure::{Failure, Status};
use crate::files::{self, HostFiles};
use crate::keyboard::Keyboard;
use crate::options::{Installation, MachineOptions};
use crate::pack::Access;
use crate::run::at_terminal;
use crate::{drive, interruption};

#[derive(Args)]
pub struct Arguments {
    /// A file of ALGOL (.alg), assembly (.asm) or object code (.obj), or the name of an example
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// Run these debugger commands with no screen, and exit; - reads them from stdin
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Run these debugger commands first
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    /// Start at this cycle [default: the program's first statement, or 0 with no program]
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

impl Arguments {
    /// As for `debug PROGRAM... --script FILE`.
    pub fn scripted(programs: Vec<PathBuf>, options: MachineOptions, script: PathBuf) -> Arguments {
        let script = Some(script);
        Arguments { programs, script, init: None, at: None, input: None, boot: false, unprompted: false, options }
    }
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
    let Installation { system, jobs, machine, .. } = match options.install_with(mode, &arguments.programs, Access::Copy)
    {
        Ok(installation) => installation,
        Err(failure) => return options.conclude(None, Err(failure)),
    };
    let (firmware, programs) = (system.firmware().clone(), programs(&system, jobs.files()));
    let mut debugger = Debugger::new(Setup { machine, firmware, programs, cycle_limit: options.max_cycles });
    if let Some(special) = &options.system.special {
        debugger.read_microcode_from(Arc::clone(&special.files));
    }
    let mut screen = Screen::new();
    let mut outcome = session(&mut debugger, &mut screen, arguments, mode);
    outcome = Failure::both(outcome, keep_edits(debugger.unwritten_edits().chain(screen.draft()), options));
    // The machine has gone back and forth, so only the pack that it is left with can be kept.
    if let Some(machine) = debugger.machine_with_files().filter(|_| options.disk.is_none() && !options.discard_files) {
        outcome = Failure::both(outcome, drive::keep_copy(machine));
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

/// The debug tables of all that is on the packs.
pub fn programs(system: &System, files: &[(usize, Arc<Object>)]) -> Programs {
    Programs::new(system.mcp().clone(), files.iter().map(|(position, object)| (*position, (**object).clone())))
}

fn session(debugger: &mut Debugger, screen: &mut Screen, arguments: &Arguments, mode: Mode) -> Result<(), Failure> {
    let [init, script] = [&arguments.init, &arguments.script].map(|path| path.as_deref().map(read_script).transpose());
    let (init, script) = (init?, script?);
    connect_keyboard(debugger, arguments)?;
    debugger.stop_scripts_at(interruption::flag());

    let opening = match arguments.at {
        Some(cycle) => format!("goto {cycle}"),
        None if mode == Mode::Run => "start".to_owned(),
        None => "goto 0".to_owned(),
    };
    let opening = Source { name: "the command line".to_owned(), text: opening };
    let (mut out, mut messages): (Box<dyn io::Write>, Box<dyn io::Write>) = match script {
        Some(_) => (Box::new(io::stdout().lock()), Box::new(io::stderr())),
        // The screen shows the console and the place for itself.
        None => (Box::new(io::sink()), Box::new(io::sink())),
    };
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
    requests.into_iter().for_each(|request| screen.grant(debugger, request));
    let terminal = RawTerminal::open(interruption::flag()).map_err(Failure::terminal)?;
    screen.show(debugger, &terminal).map(drop).map_err(Failure::terminal)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn read_script(path: &Path) -> Result<Source, Failure> {
    let (name, bytes) = match is_stdin(path) {
        true => ("stdin".into(), files::read(io::stdin(), MAX_SOURCE_BYTES as u64 + 1)),
        false => (path.to_string_lossy(), HostFiles.read(path)),
    };
    Ok(Source::decode(&name, &bytes.map_err(|error| LoadError::Unreadable(name.to_string(), error))?)?)
}

/// With no file or pipe to read, the machine waits for the command `input`, or for typing in the console pane.
fn connect_keyboard(debugger: &mut Debugger, arguments: &Arguments) -> Result<(), Failure> {
    let is_taken = [&arguments.script, &arguments.init].into_iter().flatten().any(|path| is_stdin(path));
    let mut keyboard = match &arguments.input {
        Some(path) => {
            Keyboard::new(files::open(path).map_err(|error| LoadError::Unreadable(path.display().to_string(), error))?)
        }
        None if is_taken || io::stdin().is_terminal() => return Ok(()),
        None => Keyboard::new(io::stdin()),
    };
    debugger.read_input_from(move || keyboard.line().ok().flatten().unwrap_or_default());
    Ok(())
}

/// A report of the MCP's failure, with the command that shows the same run under the debugger at that cycle.
pub fn mcp_failure(report: &str, cycle: u64) -> Failure {
    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let is_prompted = at_terminal() || std::env::args_os().any(|word| word == "--echo");
    let mode = match words.next().as_deref() {
        Some("run") => "",
        Some("boot") if is_prompted => " --boot",
        Some("boot") => " --boot --unprompted",
        _ => return Failure::new(Status::Faulted, report),
    };
    let mut command = format!("b6700 debug{mode} --at {cycle}");
    while let Some(word) = words.next() {
        let is_plain = word.chars().all(|character| character.is_alphanumeric() || "-_./\\=:".contains(character));
        match word.split_once('=').map_or((word.as_str(), false), |(name, _)| (name, true)) {
            ("--stats" | "--max-cycles" | "--speed", false) => _ = words.next(),
            ("--stats" | "--max-cycles" | "--speed", true) | ("--echo", _) => {}
            _ if is_plain => command += &format!(" {word}"),
            _ => command += &format!(" \"{word}\""),
        }
    }
    Failure::new(Status::Faulted, format!("{report}\nTo see it in the debugger, given the same input:\n  {command}"))
}
