//! The options that say which machine to build, shared by every command that needs one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use b6700_host::engine::{Engine, Stepping};
use b6700_host::{Configuration, Input, Machine};
use b6700_microcode::layout::MEMORY_WORDS;
use b6700_microcode::number::to_integer;
use b6700_os::{DEFAULT_TIME_SLICE, Dialect, JobPack, MIN_MEMORY_WORDS, Mode, System};
use b6700_source::Files;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};

use crate::drive::Drive;
use crate::failure::{Failure, Status};
use crate::files::{self, HostFiles};
use crate::pack::{self, Access, Pack};

/// Where the clock starts unless there is a terminal, so that runs repeat: 09:00 on 1 September 1975.
const FIXED_DATE: u64 = 178_794_000;

/// Levels 0 and 1.
#[derive(Args)]
pub struct SystemOptions {
    /// Add or replace operators with this microcode; may be given more than once
    #[arg(long, value_name = "FILE.mc")]
    pub microcode: Vec<PathBuf>,
    /// Compile the MCP from this folder's mcp.alg
    #[arg(long, value_name = "DIR")]
    pub os: Option<PathBuf>,
    /// Read ALGOL programs in this dialect [default: each in the one that it is written in]
    #[arg(long, value_parser = dialects(), ignore_case = true)]
    pub dialect: Option<Dialect>,
    #[arg(skip)]
    pub special: Option<SpecialSource>,
}

/// A program, a file of microcode or an MCP that is not to be read from the host's files at large.
pub struct SpecialSource {
    pub path: PathBuf,
    pub files: Arc<dyn Files + Send + Sync>,
}

fn dialects() -> impl TypedValueParser<Value = Dialect> {
    let values = Dialect::ALL.iter().map(|dialect| PossibleValue::new(dialect.name()).help(dialect.summary()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Dialect>())
}

impl SystemOptions {
    pub fn load(&self) -> Result<System, Failure> {
        // With stderr closed the programs can still do their work.
        let remark = |remark: &str| drop(writeln!(io::stderr(), "{remark}"));
        let microcode: Vec<_> = self.microcode.iter().map(|path| (path.as_path(), self.files_for(path))).collect();
        let os = self.os.as_deref().map(|folder| (folder, self.files_for(folder)));
        Ok(System::load(&microcode, os)?.reading(self.dialect, remark))
    }

    fn files_for(&self, path: &Path) -> &dyn Files {
        match &self.special {
            Some(special) if special.path == path => &*special.files,
            _ => &HostFiles,
        }
    }
}

#[derive(Args)]
pub struct MachineOptions {
    #[command(flatten)]
    pub system: SystemOptions,
    /// Keep files on this pack, which `b6700 disk new` has made [default: a new pack, if any file is saved]
    #[arg(long, value_name = "FILE")]
    pub disk: Option<PathBuf>,
    /// Keep none of the files that are written: make no new pack, and leave the pack of --disk as it is
    #[arg(long)]
    pub discard_files: bool,
    /// Cut the power once so many sectors of the pack have been written, with exit status 4
    #[arg(long, value_name = "SECTORS", requires = "disk", conflicts_with = "discard_files")]
    pub power_cut: Option<u64>,
    /// Words of memory, from 32768 to 1048576
    #[arg(long, value_name = "WORDS", default_value_t = MEMORY_WORDS as u32,
          value_parser = value_parser!(u32).range(MIN_MEMORY_WORDS as i64..=MEMORY_WORDS as i64))]
    pub memory: u32,
    /// Cycles that a task may run while another is ready
    #[arg(long, value_name = "CYCLES", default_value_t = DEFAULT_TIME_SLICE, value_parser = value_parser!(u32).range(1..))]
    pub time_slice: u32,
    /// How to run the microcode; every engine gives the same cycles and the same results
    #[arg(long, value_enum, default_value_t = EngineChoice::Fast, env = "B6700_ENGINE", hide_env_values = true)]
    pub engine: EngineChoice,
    /// Stop after this many cycles, with exit status 4
    #[arg(long, value_name = "N")]
    pub max_cycles: Option<u64>,
    /// Write the run's cycles, operators and digest to this file as JSON, however it ends
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum EngineChoice {
    /// One microword at a time
    Step,
    /// Compile the code that runs most to native code; where that cannot be done, step
    Fast,
    /// Compile almost everything, which takes longer; for testing the engine
    Eager,
}

impl EngineChoice {
    fn engine(self) -> Box<dyn Engine> {
        match self {
            #[cfg(feature = "fast")]
            EngineChoice::Fast => Box::new(b6700_fast::Fast::default()),
            #[cfg(feature = "fast")]
            EngineChoice::Eager => Box::new(b6700_fast::Fast::new(b6700_fast::Tuning::EAGER)),
            _ => Box::new(Stepping),
        }
    }
}

/// A machine at cycle 0, and what is on its packs.
pub struct Installation {
    pub system: System,
    pub jobs: JobPack,
    pub machine: Machine,
    /// The file of the user's pack changes only when a driver passes on the machine's writes.
    pub drive: Drive,
}

impl MachineOptions {
    /// Translates the programs and builds a machine to run them. If any is refused, all the reasons are given.
    pub fn install(&self, mode: Mode, programs: &[PathBuf]) -> Result<Installation, Failure> {
        self.install_with(mode, programs, if self.discard_files { Access::Copy } else { Access::Write })
    }

    pub fn install_with(&self, mode: Mode, programs: &[PathBuf], access: Access) -> Result<Installation, Failure> {
        let system = self.system.load()?;
        let (mut objects, mut failures) = (Vec::new(), Vec::new());
        for path in programs {
            match system.program(path, self.system.files_for(path)) {
                Ok(object) => objects.push(object),
                Err(error) => failures.push(Failure::from(error)),
            }
        }
        if let Some(failure) = failures.into_iter().reduce(Failure::and) {
            return Err(failure);
        }
        let mut jobs = JobPack::new(mode, self.time_slice, objects)?;
        let (mut pack, words) = self.disk.as_deref().map(|path| Pack::open(path, access)).transpose()?.unzip();
        if let Some(pack) = &mut pack {
            pack.power_left = self.power_cut;
            jobs.note_named_pack();
        }
        if self.discard_files {
            jobs.note_discarded_files();
        }
        let mut machine = Machine::new(Configuration {
            microwords: system.firmware().words(),
            memory_words: self.memory as usize,
            system_pack: system.pack(),
            job_pack: jobs.words(),
            user_pack: &words.unwrap_or_default(),
            user_pack_words: pack.as_ref().map_or(pack::capacity_words(pack::USUAL_KIB), Pack::capacity_words),
        });
        machine.set_engine(self.engine.engine());
        machine.apply(&Input::Date(FIXED_DATE));
        let drive = match pack {
            _ if access == Access::Copy => Drive::Discarding,
            Some(pack) => Drive::Named(pack),
            None => Drive::Empty,
        };
        Ok(Installation { system, jobs, machine, drive })
    }

    /// Says where the run's files have been kept, and concludes it.
    pub fn finish(&self, installation: Installation, outcome: Result<(), Failure>) -> Result<(), Failure> {
        let Installation { system, machine, drive, .. } = installation;
        let files = system.address_of("filesOnPack").and_then(|address| to_integer(machine.word(address as u64)?));
        self.conclude(Some(&machine), Failure::both(outcome, drive.close(files)))
    }

    /// Writes `--stats`, if it was asked for, and passes on how the run ended. A run that never began has a machine
    /// with nothing in it.
    pub fn conclude(&self, machine: Option<&Machine>, outcome: Result<(), Failure>) -> Result<(), Failure> {
        let Some(path) = &self.stats else { return outcome };
        let empty = || Machine::new(Configuration { memory_words: 0, ..Configuration::default() });
        let status = outcome.as_ref().map_or_else(|failure| failure.status, |()| Status::Done);
        let stats = machine.map_or_else(|| stats(&empty(), status), |machine| stats(machine, status));
        Failure::both(outcome, files::write(path, format!("{stats:#}\n").as_bytes()))
    }
}

fn stats(machine: &Machine, status: Status) -> serde_json::Value {
    let engine = machine.statistics();
    serde_json::json!({
        "cycles": machine.cycles(),
        "operators": machine.operators(),
        "digest": format!("{:016x}", machine.digest()),
        "status": status.code(),
        "native_share": engine.native_cycles as f64 / machine.cycles().max(1) as f64,
        "exits": serde_json::Map::from_iter(engine.exits.iter().map(|&(cause, count)| (cause.into(), count.into()))),
        "compile_seconds": engine.compiling.as_secs_f64(),
        "code_bytes": engine.code_bytes,
    })
}
