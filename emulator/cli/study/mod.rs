//! `trace` and `profile`: running programs under an observer, and writing what it saw.

pub mod profile;
pub mod trace;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use b6700_debugger::Programs;
use b6700_debugger::output_file;
use b6700_debugger::study::{Follower, Observer};
use b6700_microcode::Firmware;
use b6700_microcode::port::Unit;
use b6700_os::Mode;
use clap::Args;

use crate::driver::{Driver, Paper, Pause};
use crate::failure::{Failure, Status};
use crate::keyboard::Keyboard;
use crate::options::MachineOptions;
use crate::{debug, files};

/// A document that quotes a program's output has only so much of it.
const KEPT_OUTPUT_BYTES: usize = 1 << 20;

#[derive(Args)]
pub struct Subject {
    /// A file of ALGOL (.alg), assembly (.asm) or object code (.obj), or the name of an example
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
    driver: Driver<'a>,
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

    /// The same, unless `vet` objects to the programs. Then no document is begun, and an older one stays as it is.
    fn study_if(
        &self,
        vet: impl FnOnce(&Programs) -> Result<(), Failure>,
        output: Output,
        work: impl FnOnce(&mut Study, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        if let Err(failure) = self.refuse_misleading_name() {
            return self.options.conclude(None, Err(failure));
        }
        let mut installation = match self.options.install(Mode::Run, &self.programs) {
            Ok(installation) => installation,
            Err(failure) => return self.options.conclude(None, Err(failure)),
        };
        let firmware = installation.system.firmware().clone();
        let programs = debug::programs(&installation.system, installation.jobs.files());
        if let Err(failure) = vet(&programs) {
            return self.options.conclude(Some(&installation.machine), Err(failure));
        }
        let shown: Box<dyn Write> = match (&self.output, output) {
            (Some(_), _) => Box::new(io::stdout()),
            (None, Output::Quoted) => Box::new(io::sink()),
            (None, Output::Apart) => Box::new(io::stderr()),
        };
        let mut driver = Driver::new(&mut installation, self.options.max_cycles);
        driver.attend();
        let printout = Printout { shown, kept: Vec::new() };
        let mut study = Study { driver, firmware: &firmware, programs: &programs, printout, outcome: Ok(()) };
        let written = match &self.output {
            Some(path) => output_file::write_with(path, |file| work(&mut study, file))
                .map_err(|error| files::unwritable(path, error)),
            None => {
                let mut stdout = BufWriter::new(io::stdout());
                work(&mut study, &mut stdout).and_then(|()| stdout.flush()).map_err(Failure::output)
            }
        };
        let outcome = written.and({ study }.outcome);
        self.options.finish(installation, outcome)
    }

    /// No document is a raster image or a PDF, so none is written under such a name.
    fn refuse_misleading_name(&self) -> Result<(), Failure> {
        const NEVER_WRITTEN: [&str; 7] = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "pdf"];
        let Some(path) = &self.output else { return Ok(()) };
        match NEVER_WRITTEN.iter().find(|suffix| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix))) {
            Some(suffix) => {
                let why = format!("nothing is written as {}\n  --help lists the formats.", suffix.to_uppercase());
                Err(files::unwritable(path, io::Error::other(why)))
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
        self.driver.make_way();
        if self.printout.kept.last().is_some_and(|&last| last != b'\n') && io::stderr().is_terminal() {
            // The document must not start in the middle of the program's last line.
            let _ = writeln!(io::stderr());
        }
        self.driver.machine.cycles()
    }

    fn follow(&mut self, observer: &mut dyn Observer) -> Result<(), Failure> {
        let (mut follower, mut keyboard) = (Follower::new(self.firmware, self.programs), Keyboard::new(io::stdin()));
        let driver = &mut self.driver;
        while !observer.has_seen_enough() {
            let limit = driver.limit.min(driver.machine.cycles().saturating_add(driver.stretch()));
            let stop = follower.run_until(driver.machine, limit, observer);
            match driver.settle(stop, &mut self.printout)? {
                Pause::Going => {}
                Pause::Wants(Unit::Compiler) => driver.compile(),
                Pause::Wants(unit) => {
                    let input = driver.listen(unit, &mut keyboard)?;
                    driver.apply(input);
                }
                Pause::Idle => {
                    return Err(Failure::new(Status::Faulted, "the MCP idles, and nothing will ever wake it"));
                }
                Pause::Done => break,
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

impl Paper for Printout {
    fn write(&mut self, _: u64, unit: Unit, bytes: &[u8]) -> Result<(), Failure> {
        if unit != Unit::Printer {
            // With stderr closed the document can still be written.
            let _ = io::stderr().write_all(bytes);
            return Ok(());
        }
        self.kept.extend(bytes.iter().take(KEPT_OUTPUT_BYTES - self.kept.len()));
        self.shown.write_all(bytes).map_err(Failure::output)
    }

    fn flush(&mut self) -> Result<(), Failure> {
        self.shown.flush().map_err(Failure::output)
    }
}
