//! The file of cases. `docs/grading.md` describes it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use b6700_debugger::Command;
use b6700_os::{Example, LoadError, System};
use b6700_source::{Files, Source};
use clap::{Args, FromArgMatches};
use serde::Deserialize;

use crate::failure::{Failure, Status};
use crate::files::HostFiles;
use crate::pack::{Access, Pack};
use crate::run;

const DEFAULT_CYCLES: u64 = 50_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// For the cases that do not give their own.
    program: Option<PathBuf>,
    cycles: Option<u64>,
    /// The files and folders that every submission may read.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    #[serde(rename = "case")]
    pub cases: Vec<Case>,
    /// The folder of the spec, from which paths in it count.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The packs that the cases copy. They are held so that nobody changes them while the class is graded.
    #[serde(skip)]
    packs: Vec<Pack>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    /// What is run on submitted microcode, or under a submitted MCP.
    pub program: Option<PathBuf>,
    /// Further options of `run`.
    #[serde(default)]
    pub options: Vec<String>,
    #[serde(default)]
    pub input: String,
    pub output: Option<String>,
    /// How the report of the fault must begin.
    pub fault: Option<String>,
    /// Debugger commands, which must all succeed.
    pub script: Option<String>,
    cycles: Option<u64>,
    #[serde(default = "one")]
    pub points: u32,
    /// Whether `fault` is one that the machine or the MCP raises, and so one that a program may not just claim.
    #[serde(skip)]
    pub expects_system_fault: bool,
}

fn one() -> u32 {
    1
}

impl Case {
    pub fn budget(&self) -> u64 {
        self.cycles.unwrap_or(DEFAULT_CYCLES)
    }

    /// The arguments of `run` that it gives, to which the submission is added.
    pub fn arguments(&self) -> Vec<OsString> {
        let options = [format!("--max-cycles={}", self.budget())].into_iter().chain(self.options.iter().cloned());
        let program = self.program.iter().flat_map(|program| [OsString::from("--"), program.into()]);
        options.map(OsString::from).chain(program).collect()
    }

    /// Finds the mistakes that would otherwise count against every student. Gives the pack that the case uses.
    fn check(&mut self, folder: &Path) -> Result<Option<Pack>, String> {
        let words = ["run", "--stats=-", "--discard-files"].map(OsString::from).into_iter().chain(self.arguments());
        let parser = run::Arguments::augment_args(clap::Command::new("run"));
        let parsed = parser.try_get_matches_from(words).and_then(|matches| run::Arguments::from_arg_matches(&matches));
        let mut run = parsed.map_err(|error| {
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
        })?;
        anchor(&mut run, folder);
        let mut lines = self.script.iter().flat_map(|script| script.lines());
        lines.try_for_each(|line| Command::of_line(line).map(drop).map_err(|error| error.message))?;

        // With a student's microcode or MCP still to come, the teacher's sources may lack nothing but names.
        let is_excused = |message: &str| self.program.is_some() && lacks_a_name(message);
        let system = match run.options.system.load() {
            Ok(system) => system,
            Err(failure) if is_excused(&failure.message) => System::standard(),
            Err(failure) => return Err(failure.message),
        };
        let errors = run.programs.iter().filter_map(|path| system.program(path, &HostFiles).err());
        if let Some(message) = errors.map(|error| error.to_string()).find(|message| !is_excused(message)) {
            return Err(message);
        }
        self.expects_system_fault = self.fault.as_ref().is_some_and(|fault| is_system_fault(&system, fault));
        let pack = run.options.disk.map(|path| Pack::open(&path, Access::Copy)).transpose();
        Ok(pack.map_err(|failure| failure.message)?.map(|(pack, _)| pack))
    }
}

/// Whether a source was refused for something that other microcode or another MCP might declare.
fn lacks_a_name(message: &str) -> bool {
    !["cannot read", "cannot open", "cannot include", "bytes that are not text", "source too large", "expected "]
        .iter()
        .any(|cause| message.starts_with(cause))
}

/// Whether a report that begins so could be the MCP's own. Its causes are found among the strings of its source, so
/// that no list of them has to be kept up.
fn is_system_fault(system: &System, fault: &str) -> bool {
    let fault = fault.to_lowercase();
    let sources = system.mcp().sources().iter().filter(|source| !source.name.contains("console"));
    let strings = sources.flat_map(|source| source.text.lines()).flat_map(|line| line.split('"').skip(1).step_by(2));
    let mut causes = strings.filter(|text| text.starts_with(|first: char| first.is_ascii_lowercase()));
    let goes_on = |cause: &str, rest: &str| rest.starts_with(" at") || cause.ends_with(':');
    !fault.is_empty()
        && causes.any(|cause| {
            cause.starts_with(&fault) || fault.strip_prefix(cause).is_some_and(|rest| goes_on(cause, rest))
        })
}

/// Makes the paths in a case's arguments count from the spec's folder.
pub fn anchor(run: &mut run::Arguments, folder: &Path) {
    let is_example = |path: &PathBuf| !folder.join(path).is_file() && Example::named(&path.to_string_lossy()).is_some();
    let (system, programs) = (&mut run.options.system, run.programs.iter_mut().filter(|path| !is_example(path)));
    for path in programs.chain(&mut system.microcode).chain(&mut system.os).chain(&mut run.options.disk) {
        *path = folder.join(&path);
    }
}

impl Spec {
    pub fn read(path: &Path) -> Result<Spec, Failure> {
        let name = path.display().to_string();
        let refuse = |message: String| Failure::new(Status::Usage, message);
        let bytes = HostFiles.read(path).map_err(|error| LoadError::Unreadable(name.clone(), error))?;
        let source = Source::decode(&name, &bytes).map_err(|rejection| refuse(rejection.0))?;
        let mut spec: Spec = toml::from_str(&source.text).map_err(|error| {
            let line = source.lines().number(error.span().map_or(0, |span| span.start));
            refuse(format!("bad spec at {name}:{line}\n  {}", error.message()))
        })?;
        if spec.cases.is_empty() {
            return Err(refuse(format!("bad spec at {name}:1\n  It has no [[case]].")));
        }
        let folder = std::path::absolute(path).map_err(|error| LoadError::Unreadable(name.clone(), error))?;
        spec.folder = folder.with_file_name("");
        for file in &mut spec.files {
            let refusal = |error| refuse(format!("bad spec at {name}\n  cannot read {}: {error}", file.display()));
            *file = spec.folder.join(&file).canonicalize().map_err(refusal)?;
        }
        for case in &mut spec.cases {
            case.program = case.program.take().or(spec.program.clone());
            case.cycles = case.cycles.or(spec.cycles);
            let pack = case.check(&spec.folder).map_err(|why| {
                refuse(format!("bad spec at {name}, in the case `{}`\n  {}", case.name, why.replace('\n', "\n  ")))
            })?;
            spec.packs.extend(pack);
        }
        Ok(spec)
    }
}
