//! `run` and `boot`: the machine, with its keyboard on stdin, its printer on stdout and its supervisor on stderr.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

use b6700_debugger::Watchdog;
use b6700_host::{Input, Machine, Stop, Written};
use b6700_microcode::port::Unit;
use b6700_os::Mode;
use clap::Args;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::debug;
use crate::failure::{Failure, Status};
use crate::options::{Installation, MachineOptions};

/// Cycles between looks at the output: a few hundredths of a second when stepping.
const STRETCH: u64 = 1 << 22;
/// A longer line of input goes to the machine in pieces.
const LINE_BYTES: u64 = 1 << 16;

#[derive(Args)]
pub struct Arguments {
    /// A file of ALGOL (.alg), assembly (.asm) or object code (.obj), or the name of an example
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    #[command(flatten)]
    options: MachineOptions,
}

pub fn run(arguments: &Arguments, mode: Mode) -> Result<(), Failure> {
    let options = &arguments.options;
    match options.install(mode, &arguments.programs) {
        Ok(mut installation) => {
            let outcome = drive(&mut installation, options.max_cycles.unwrap_or(u64::MAX));
            options.conclude(Some(&installation.machine), outcome)
        }
        Err(failure) => options.conclude(None, Err(failure)),
    }
}

fn drive(installation: &mut Installation, limit: u64) -> Result<(), Failure> {
    let Installation { system, jobs, machine } = installation;
    let mut keyboard = decoded(io::stdin());
    let mut watchdog = Watchdog::new(|| (system.firmware().clone(), debug::programs(system, jobs)));
    loop {
        let stop = machine.run_until(limit.min(machine.cycles().saturating_add(STRETCH)));
        print(machine).map_err(Failure::output)?;
        if let Some(report) = watchdog.examine(machine, &stop) {
            return Err(debug::mcp_failure(&report, machine.cycles()));
        }
        match stop {
            Stop::Reached if machine.cycles() >= limit => {
                let report = watchdog.stopped(machine, &format!("cycle limit of {limit} reached"));
                return Err(Failure::new(Status::CycleLimit, report));
            }
            Stop::Reached | Stop::Break(_) => {}
            Stop::NeedsInput(unit) => machine.apply(&next_line(unit, &mut keyboard)?),
            Stop::Halted { status } if status.bits() == 0 => return Ok(()),
            // The MCP has reported the fault itself. Any other stop has been reported by the watchdog.
            Stop::Halted { .. } | Stop::Idle | Stop::DoubleAlarm { .. } => {
                return Err(Failure::new(Status::Faulted, ""));
            }
        }
    }
}

/// Input as UTF-8, whatever its byte-order mark says.
pub fn decoded(input: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

fn print(machine: &mut Machine) -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    for output in machine.take_output() {
        match (output.unit, output.written) {
            (Unit::Printer, Written::Characters(bytes)) => stdout.write_all(&bytes)?,
            (Unit::Supervisor, Written::Characters(bytes)) => {
                stdout.flush()?;
                // With stderr closed the programs can still do their work.
                let _ = io::stderr().write_all(&bytes);
            }
            _ => {}
        }
    }
    stdout.flush()
}

/// The next line of stdin, with a bare line feed at its end however it was saved.
pub fn next_line(unit: Unit, keyboard: &mut impl BufRead) -> Result<Input, Failure> {
    let mut line = Vec::new();
    let read = keyboard.take(LINE_BYTES).read_until(b'\n', &mut line);
    read.map_err(|error| Failure::new(Status::Usage, format!("cannot read the input: {error}")))?;
    if line.ends_with(b"\r\n") {
        line.remove(line.len() - 2);
    }
    Ok(if line.is_empty() { Input::EndOfInput(unit) } else { Input::Characters(unit, line) })
}
