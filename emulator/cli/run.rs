//! `run`: the machine, with its keyboard on stdin, its printer on stdout and its supervisor on stderr. `boot` is the
//! same when it has no terminal.

use std::io::{self, BufWriter, IsTerminal, Stderr, Stdout, Write};
use std::path::PathBuf;

use b6700_host::Input;
use b6700_inspect::Speaker;
use b6700_os::Mode;
use clap::Args;

use crate::failure::Failure;
use crate::keyboard::{Keyboard, at_terminal};
use crate::options::MachineOptions;
use crate::pace::{Pacer, Speed};
use crate::progress::Progress;
use crate::session::{Console, Session};
use crate::terminal_text::TerminalText;

#[derive(Args)]
pub struct Arguments {
    /// A file of ALGOL (.alg), Simula (.sim), Scheme (.scm), assembly (.asm) or object code (.obj), or the name of an
    /// example
    #[arg(value_name = "PROGRAM")]
    pub programs: Vec<PathBuf>,
    /// How fast to run; the cycles and the results are the same
    #[arg(long, value_enum, default_value_t = Speed::Full)]
    pub speed: Speed,
    #[command(flatten)]
    pub options: MachineOptions,
}

impl Arguments {
    /// Builds the machine, has it driven, and writes `--stats`.
    pub fn operate(&self, mode: Mode, drive: impl FnOnce(&mut Session) -> Result<(), Failure>) -> Result<(), Failure> {
        let mut session = self.options.start(mode, &self.programs, self.options.access())?;
        let outcome = drive(&mut session);
        session.progress.withdraw();
        self.options.finish(session, outcome)
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    arguments.operate(Mode::Run, |session| from_stdin(session, arguments.speed, false))
}

/// Runs to the end. With `echo`, each line of input is printed as the machine takes it.
pub fn from_stdin(session: &mut Session, speed: Speed, echo: bool) -> Result<(), Failure> {
    let (mut keyboard, mut streams) = (Keyboard::new(io::stdin()), Streams::new());
    session.progress = Progress::on_stderr();
    let mut pacer = Pacer::new(session, speed, at_terminal());
    loop {
        std::thread::sleep(pacer.rest());
        let state = pacer.run(session, &mut streams)?;
        let read = |session: &mut Session| {
            let input = session.read_line(&mut keyboard)?;
            if echo {
                let line = if let Input::Characters(_, line) = &input { line.as_slice() } else { &[] };
                streams.write(Speaker::Program, &[line.strip_suffix(b"\n").unwrap_or(line), b"\n"].concat())?;
            }
            pacer.give_date(session);
            Ok(input)
        };
        if session.has_finished(state, read)? {
            return Ok(());
        }
    }
}

/// The printer on stdout, and the supervisor's console on stderr.
pub struct Streams {
    printer: BufWriter<TerminalText<Stdout>>,
    supervisor: BufWriter<TerminalText<Stderr>>,
    is_on_terminal: bool,
}

impl Streams {
    pub fn new() -> Streams {
        let printer = BufWriter::new(TerminalText::new(io::stdout()));
        let supervisor = BufWriter::new(TerminalText::new(io::stderr()));
        Streams { printer, supervisor, is_on_terminal: io::stdout().is_terminal() }
    }
}

/// Each stream is flushed before the other is written, so they keep their order. With stderr closed the programs can still
/// work.
impl Console for Streams {
    fn write(&mut self, speaker: Speaker, bytes: &[u8]) -> Result<(), Failure> {
        match speaker {
            Speaker::Program => {
                let _ = self.supervisor.flush();
                self.printer.write_all(bytes).map_err(Failure::output)
            }
            Speaker::Supervisor => {
                self.printer.flush().map_err(Failure::output)?;
                let _ = self.supervisor.write_all(bytes);
                Ok(())
            }
            Speaker::Keyboard => Ok(()),
        }
    }

    fn flush(&mut self) -> Result<(), Failure> {
        let _ = self.supervisor.flush();
        self.printer.flush().map_err(Failure::output)
    }

    fn is_on_terminal(&self) -> bool {
        self.is_on_terminal
    }
}
