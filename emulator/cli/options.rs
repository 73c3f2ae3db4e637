//! The options that say which machine to build, shared by every command that needs one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use b6700_host::{Configuration, Machine};
use b6700_inspect::mcp_symbols::Variable;
use b6700_microcode::layout::MEMORY_WORDS;
use b6700_object::Object;
use b6700_os::{
    Closures, DEFAULT_TIME_SLICE, Dialect, Dispatch, Lowering, MIN_MEMORY_WORDS, Mode, System, Unwind, system_name,
};
use b6700_runner::{Encapsulation, EngineKind, Runner, Settings, UserPack};
use b6700_source::Files;
use b6700_source::display::printable;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};

use crate::drive::Drive;
use crate::failure::{Failure, Status, say};
use crate::files::{self, HostFiles};
use crate::pack::{self, Access, Pack};
use crate::progress::Progress;
use crate::session::Session;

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
    #[command(flatten)]
    pub lowering: LoweringOptions,
    #[arg(skip)]
    pub confined: Option<ConfinedSource>,
}

/// The compiler's choices. All give the same results.
#[derive(Args, Clone, Copy, Default)]
pub struct LoweringOptions {
    /// How a call finds a virtual procedure
    #[arg(long, help_heading = LOWERING, default_value_t, value_parser = one_of::<Dispatch>(), value_name = "HOW")]
    dispatch: Dispatch,
    /// How a throw finds its handler
    #[arg(long, help_heading = LOWERING, default_value_t, value_parser = one_of::<Unwind>(), value_name = "HOW")]
    unwind: Unwind,
    /// How a Scheme procedure keeps the variables around it
    #[arg(long, help_heading = LOWERING, default_value_t, value_parser = one_of::<Closures>(), value_name = "HOW")]
    closures: Closures,
    /// Look a virtual procedure up even where only one is possible
    #[arg(long, help_heading = LOWERING)]
    no_devirtualise: bool,
    /// Collect garbage before every allocation, which is slow
    #[arg(long, help_heading = LOWERING)]
    collect_eagerly: bool,
}

const LOWERING: &str = "Compiling objects, exceptions and closures";

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

impl From<LoweringOptions> for Lowering {
    fn from(
        LoweringOptions { dispatch, unwind, closures, no_devirtualise, collect_eagerly }: LoweringOptions,
    ) -> Lowering {
        Lowering { dispatch, unwind, closures, devirtualise: !no_devirtualise, collect_eagerly }
    }
}

/// A program, a file of microcode or an MCP that is not to be read from the host's files at large.
pub struct ConfinedSource {
    pub path: PathBuf,
    pub files: Arc<dyn Files + Send + Sync>,
}

fn dialects() -> impl TypedValueParser<Value = Dialect> {
    let values = Dialect::ALL.iter().map(|dialect| PossibleValue::new(dialect.name()).help(dialect.summary()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Dialect>())
}

impl SystemOptions {
    pub fn load(&self) -> Result<System, Failure> {
        let microcode: Vec<_> = self.microcode.iter().map(|path| (path.as_path(), self.files_for(path))).collect();
        let os = self.os.as_deref().map(|folder| (folder, self.files_for(folder)));
        Ok(System::load(&microcode, os)?.reading(self.dialect, say).lowering(self.lowering.into()))
    }

    pub fn files_for(&self, path: &Path) -> &dyn Files {
        match &self.confined {
            Some(confined) if confined.path == path => &*confined.files,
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
    #[command(flatten)]
    pub encapsulation: EncapsulationOptions,
}

/// Machines inside the machine.
#[derive(Args)]
pub struct EncapsulationOptions {
    /// Run the MCP inside so many others; with --os, the innermost is that one
    #[arg(long, help_heading = ENCAPSULATION, value_name = "N", default_value_t = 0)]
    pub encapsulate: u32,
    /// Compile an MCP that ENCAPSULATE can boot by this folder's name; may be given more than once
    #[arg(long, help_heading = ENCAPSULATION, value_name = "DIR")]
    pub inner_os: Vec<PathBuf>,
    /// Let an encapsulated machine load microcode, into the microstore that all machines share
    #[arg(long, help_heading = ENCAPSULATION)]
    pub lend_microstore: bool,
}

const ENCAPSULATION: &str = "Encapsulated machines";

impl EncapsulationOptions {
    fn load(&self, outer: &System) -> Result<Encapsulation, Failure> {
        let mut systems: Vec<System> = Vec::new();
        for folder in &self.inner_os {
            let system = outer.with_mcp_from(folder, &HostFiles)?;
            let name = system_name(system.mcp());
            if systems.iter().any(|other| system_name(other.mcp()).eq_ignore_ascii_case(&name)) {
                let message = format!("two folders of --inner-os are called {}\n  Rename one.", printable(&name));
                return Err(Failure::new(Status::Usage, message));
            }
            systems.push(system);
        }
        Ok(Encapsulation { depth: self.encapsulate as usize, systems, lends_microstore: self.lend_microstore })
    }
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

impl From<EngineChoice> for EngineKind {
    fn from(choice: EngineChoice) -> EngineKind {
        match choice {
            EngineChoice::Step => EngineKind::Step,
            EngineChoice::Fast => EngineKind::Fast,
            EngineChoice::Eager => EngineKind::Eager,
        }
    }
}

impl MachineOptions {
    /// How a run that may save files opens the pack.
    pub fn access(&self) -> Access {
        if self.discard_files { Access::Copy } else { Access::Write }
    }

    /// Translates the programs and builds a machine to run them. If any is refused, all the reasons are given, and
    /// `--stats` is written.
    pub fn start(&self, mode: Mode, programs: &[PathBuf], access: Access) -> Result<Session, Failure> {
        self.build(mode, programs, access).map_err(|failure| self.never_began(failure))
    }

    /// The same for one Scheme program that is given as text, and includes its files from `files`.
    pub fn start_scheme(&self, name: &str, text: &str, files: &dyn Files) -> Result<Session, Failure> {
        let name = if name.ends_with(".scm") { name.to_owned() } else { format!("{name}.scm") };
        let started = self.system.load().and_then(|system| {
            let object = system.translate(&name, text.as_bytes(), files)?;
            self.boot(system, vec![object], Mode::Run, self.access())
        });
        started.map_err(|failure| self.never_began(failure))
    }

    /// Writes `--stats` for a run that this failure has prevented.
    pub fn never_began(&self, failure: Failure) -> Failure {
        match self.write_stats(None, failure.status) {
            Ok(()) => failure,
            Err(other) => failure.and(other),
        }
    }

    fn build(&self, mode: Mode, programs: &[PathBuf], access: Access) -> Result<Session, Failure> {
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
        self.boot(system, objects, mode, access)
    }

    /// Builds a machine to run programs that have been translated.
    pub fn boot(&self, system: System, objects: Vec<Object>, mode: Mode, access: Access) -> Result<Session, Failure> {
        let (mut pack, words) = self.disk.as_deref().map(|path| Pack::open(path, access)).transpose()?.unzip();
        pack.iter_mut().for_each(|pack| pack.power_left = self.power_cut);
        let settings = Settings {
            mode,
            time_slice: self.time_slice,
            memory_words: self.memory as usize,
            engine: self.engine.into(),
            user_pack: UserPack {
                words: words.unwrap_or_default(),
                capacity_words: pack.as_ref().map_or(pack::capacity_words(pack::USUAL_KIB), Pack::capacity_words),
                is_named: pack.is_some(),
                is_discarded: self.discard_files,
            },
            cycle_limit: self.max_cycles,
            encapsulation: self.encapsulation.load(&system)?,
        };
        let drive = match pack {
            _ if access == Access::Copy => Drive::Discarding,
            Some(pack) => Drive::Named(pack),
            None => Drive::Empty,
        };
        Ok(Session { runner: Runner::boot(system, objects, &settings)?, drive, progress: Progress::default() })
    }

    /// Says where the run's files have been kept, and concludes it.
    pub fn finish(&self, session: Session, outcome: Result<(), Failure>) -> Result<(), Failure> {
        let Session { runner, drive, .. } = session;
        let files = runner.home_inspector().mcp_integer(Variable::FilesOnPack);
        self.conclude(Some(runner.machine()), Failure::both(outcome, drive.close(files)))
    }

    /// Writes `--stats`, if it was asked for, and passes on how the run ended.
    pub fn conclude(&self, machine: Option<&Machine>, outcome: Result<(), Failure>) -> Result<(), Failure> {
        let written =
            self.write_stats(machine, outcome.as_ref().map_or_else(|failure| failure.status, |()| Status::Done));
        Failure::both(outcome, written)
    }

    /// A run that never began counts as a machine with nothing in it.
    fn write_stats(&self, machine: Option<&Machine>, status: Status) -> Result<(), Failure> {
        let Some(path) = &self.stats else { return Ok(()) };
        let empty = || Machine::new(Configuration { memory_words: 0, ..Configuration::default() });
        let stats = machine.map_or_else(|| stats(&empty(), status), |machine| stats(machine, status));
        files::write(path, format!("{stats:#}\n").as_bytes())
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
