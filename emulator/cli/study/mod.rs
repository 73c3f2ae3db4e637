//! `trace` and `profile`: running programs under an observer, and writing what it saw.

pub mod profile;
pub mod trace;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use b6700_inspect::{Programs, Speaker};
use b6700_microcode::Firmware;
use b6700_os::Mode;
use b6700_source::has_suffix;
use b6700_study::{Observer, Tracer};
use clap::Args;

use crate::failure::Failure;
use crate::keyboard::Keyboard;
use crate::options::MachineOptions;
use crate::progress::Progress;
use crate::session::{Console, Session};
use crate::terminal_text::TerminalText;
use crate::{files, output_file};

/// A document that quotes a program's output has only so much of it.
const KEPT_OUTPUT_BYTES: usize = 1 << 20;

#[derive(Args)]
pub struct Subject {
    /// A file of ALGOL (.alg), Simula (.sim), Scheme (.scm), assembly (.asm) or object code (.obj), or the name of an
    /// example
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<PathBuf>,
    /// Write to this file, and leave stdout to the program
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: MachineOptions,
}

/// What becomes of the programs' output when stdout has the document.
#[derive(Clone, Copy)]
enum Output {
    /// The document has it, so it is not shown again.
    Quoted,
    /// It goes to stderr.
    Apart,
}

/// A machine that is ready to be watched.
struct Study<'a> {
    session: Session,
    firmware: &'a Firmware,
    programs: &'a Programs,
    printout: Printout,
    /// How the run ended. What was seen until then is written all the same.
    outcome: Result<(), Failure>,
}

impl Subject {
    /// `work` runs the study and writes the document.
    fn study(
        &self,
        output: Output,
        work: impl FnOnce(&mut Study, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.study_if(|_| Ok(()), output, work)
    }

    /// The same, unless `check` objects to the programs. Then no document is begun, and an older one stays as it is.
    fn study_if(
        &self,
        check: impl FnOnce(&Programs) -> Result<(), Failure>,
        output: Output,
        work: impl FnOnce(&mut Study, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        if let Err(failure) = self.refuse_misleading_name() {
            return self.options.conclude(None, Err(failure));
        }
        let mut session = self.options.start(Mode::Run, &self.programs, self.options.access())?;
        let (microprogram, programs) =
            (Arc::clone(session.runner.microprogram()), Arc::clone(session.runner.programs()));
        if let Err(failure) = check(&programs) {
            return self.options.conclude(Some(session.runner.machine()), Err(failure));
        }
        let shown: Box<dyn Write> = match (&self.output, output) {
            (Some(_), _) => Box::new(TerminalText::new(io::stdout())),
            (None, Output::Quoted) => Box::new(io::sink()),
            (None, Output::Apart) => Box::new(TerminalText::new(io::stderr())),
        };
        session.progress = Progress::on_stderr();
        let printout = Printout { shown, kept: Vec::new() };
        let mut study =
            Study { session, firmware: &microprogram.firmware, programs: &programs, printout, outcome: Ok(()) };
        let written = match &self.output {
            Some(path) => output_file::write_with(path, |file| work(&mut study, file))
                .map_err(|error| files::unwritable(path, error)),
            None => {
                let mut stdout = BufWriter::new(io::stdout());
                work(&mut study, &mut stdout).and_then(|()| stdout.flush()).map_err(Failure::output)
            }
        };
        self.options.finish(study.session, written.and(study.outcome))
    }

    /// No document is a raster image or a PDF, so none is written under such a name.
    fn refuse_misleading_name(&self) -> Result<(), Failure> {
        const NEVER_WRITTEN: [&str; 7] = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "pdf"];
        let Some(path) = &self.output else { return Ok(()) };
        match NEVER_WRITTEN.iter().find(|suffix| has_suffix(path, suffix)) {
            Some(suffix) => {
                let why = format!("nothing is written as {}\n  --help lists the formats.", suffix.to_uppercase());
                Err(files::unwritable(path, why))
            }
            None => Ok(()),
        }
    }

    fn title(&self) -> String {
        self.programs.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ")
    }
}

impl Study<'_> {
    /// Runs to the end, or until the observer has seen enough. Returns the cycle.
    fn run(&mut self, observer: &mut dyn Observer) -> u64 {
        self.outcome = self.follow(observer);
        self.session.progress.withdraw();
        if self.printout.kept.last().is_some_and(|&last| last != b'\n') && io::stderr().is_terminal() {
            // The document must not start in the middle of the program's last line.
            let _ = writeln!(io::stderr());
        }
        self.session.runner.now()
    }

    fn follow(&mut self, observer: &mut dyn Observer) -> Result<(), Failure> {
        let (session, mut keyboard) = (&mut self.session, Keyboard::new(io::stdin()));
        let mut tracer = Tracer::new(self.firmware, self.programs).at_depth(session.runner.home().depth());
        while !observer.has_seen_enough() {
            let run = |machine: &mut _, limit| tracer.run_until(machine, limit, observer);
            let slice = session.runner.run_with(session.end_of_slice(), run);
            let state = session.finish_slice(slice, &mut self.printout)?;
            if session.has_finished(state, |session| session.read_line(&mut keyboard))? {
                break;
            }
        }
        Ok(())
    }
}

/// Where the programs' output goes while stdout may be taken by a document.
struct Printout {
    shown: Box<dyn Write>,
    kept: Vec<u8>,
}

impl Console for Printout {
    fn write(&mut self, speaker: Speaker, bytes: &[u8]) -> Result<(), Failure> {
        match speaker {
            Speaker::Program => {
                self.kept.extend(bytes.iter().take(KEPT_OUTPUT_BYTES - self.kept.len()));
                self.shown.write_all(bytes).map_err(Failure::output)?;
            }
            // With stderr closed the document can still be written.
            Speaker::Supervisor => _ = TerminalText::new(io::stderr()).write_all(bytes),
            Speaker::Keyboard => {}
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Failure> {
        self.shown.flush().map_err(Failure::output)
    }
}
