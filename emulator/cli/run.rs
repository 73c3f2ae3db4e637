//! `run`: the machine, with its keyboard on stdin, its printer on stdout and its supervisor on stderr. `boot` is the
//! same when it has no terminal.

use std::io::{self, BufWriter, IsTerminal, Stderr, Stdout, Write};
use std::path::PathBuf;

use b6700_host::Input;
use b6700_microcode::port::Unit;
use b6700_os::Mode;
use clap::Args;

use crate::driver::{Driver, Paper, Pause};
use crate::failure::{Failure, Status};
use crate::keyboard::Keyboard;
use crate::options::MachineOptions;
use crate::pace::{Pacer, Speed};

#[derive(Args)]
pub struct Arguments {
    /// A file of ALGOL (.alg), assembly (.asm) or object code (.obj), or the name of an example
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
    pub fn operate(&self, mode: Mode, drive: impl FnOnce(&mut Driver) -> Result<(), Failure>) -> Result<(), Failure> {
        match self.options.install(mode, &self.programs) {
            Ok(mut installation) => {
                let outcome = drive(&mut Driver::new(&mut installation, self.options.max_cycles));
                self.options.finish(installation, outcome)
            }
            Err(failure) => self.options.conclude(None, Err(failure)),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    arguments.operate(Mode::Run, |driver| from_stdin(driver, arguments.speed, false))
}

/// Whether a person is there, so that the machine's time should be theirs.
pub fn at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Runs to the end. With `echo`, each line of input is printed as the machine takes it.
pub fn from_stdin(driver: &mut Driver, speed: Speed, echo: bool) -> Result<(), Failure> {
    let (mut keyboard, mut streams) = (Keyboard::new(io::stdin()), Streams::new());
    driver.attend();
    let mut pacer = Pacer::new(driver, speed, at_terminal());
    loop {
        std::thread::sleep(pacer.rest());
        match pacer.run(driver, &mut streams)? {
            Pause::Going => {}
            Pause::Wants(Unit::Compiler) => driver.compile(),
            Pause::Wants(unit) => {
                let input = driver.listen(unit, &mut keyboard)?;
                if echo {
                    let line = if let Input::Characters(_, line) = &input { line.as_slice() } else { &[] };
                    streams.write(0, Unit::Printer, &[line.strip_suffix(b"\n").unwrap_or(line), b"\n"].concat())?;
                }
                pacer.give(driver, input);
            }
            Pause::Idle => return Err(Failure::new(Status::Faulted, "the MCP idles, and nothing will ever wake it")),
            Pause::Done => return Ok(()),
        }
    }
}

/// The printer on stdout, and the supervisor's console on stderr.
pub struct Streams {
    printer: BufWriter<Stdout>,
    supervisor: BufWriter<Stderr>,
    is_on_terminal: bool,
}

impl Streams {
    pub fn new() -> Streams {
        let (printer, supervisor) = (BufWriter::new(io::stdout()), BufWriter::new(io::stderr()));
        Streams { printer, supervisor, is_on_terminal: io::stdout().is_terminal() }
    }
}

/// Only one stream at a time holds anything back, so they keep their order. With stderr closed the programs can still
/// work.
impl Paper for Streams {
    fn write(&mut self, _: u64, unit: Unit, bytes: &[u8]) -> Result<(), Failure> {
        if unit == Unit::Printer {
            let _ = self.supervisor.flush();
            return self.printer.write_all(bytes).map_err(Failure::output);
        }
        self.printer.flush().map_err(Failure::output)?;
        let _ = self.supervisor.write_all(bytes);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Failure> {
        let _ = self.supervisor.flush();
        self.printer.flush().map_err(Failure::output)
    }

    fn is_on_terminal(&self) -> bool {
        self.is_on_terminal
    }
}
