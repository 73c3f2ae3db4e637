//! The process in which one case runs. `check` starts it as a hidden subcommand, in an empty folder of its own.
//!
//! It ends by writing an [`Outcome`] there. So if there is none, the grader has failed and not the student.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use b6700_os::Mode;
use b6700_runner::ReportedFault;
use clap::Parser;
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

use super::confined::Confined;
use super::spec;
use crate::failure::{Failure, Status};
use crate::options::ConfinedSource;
use crate::pace::Speed;
use crate::{debug, files, interruption, run};

pub const SUBCOMMAND: &str = "check-case";
pub const OUTCOME_FILE: &str = "outcome.json";
/// Cycles bound all that the machine does. This much processor time is for the rest, such as translation.
const LEAST_TIME: Duration = Duration::from_secs(20);
/// A host that manages fewer cycles a second than this may have a case cut off before its budget.
const SLOWEST_HOST: u64 = 2_000_000;

#[derive(Parser)]
#[group(id = "case")]
pub struct Arguments {
    #[arg(long)]
    submission: PathBuf,
    #[arg(long)]
    own: PathBuf,
    #[arg(long)]
    spec_folder: PathBuf,
    #[arg(long)]
    handed: Vec<PathBuf>,
    #[arg(long)]
    script: Option<PathBuf>,
    /// The case's own options, and its program.
    #[command(flatten)]
    run: run::Arguments,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// `None` if it ran out of processor time.
    pub status: Option<Status>,
    pub cycles: Option<u64>,
    /// The faults that the MCP has reported, if they could be watched for.
    pub faults: Option<Vec<ReportedFault>>,
}

/// What a submission is, by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Program,
    Microcode,
    Mcp,
}

impl Kind {
    pub fn of(submission: &Path) -> Kind {
        let has_suffix = |suffix| submission.extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix));
        match submission.is_dir() {
            true => Kind::Mcp,
            false if has_suffix("mc") || has_suffix("mco") => Kind::Microcode,
            false => Kind::Program,
        }
    }
}

pub fn run_case(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { submission, own, spec_folder, handed, script, mut run } = arguments;
    limit_time(LEAST_TIME + Duration::from_secs(run.options.max_cycles.unwrap_or(0) / SLOWEST_HOST));
    spec::anchor(&mut run, &spec_folder);
    run.options.discard_files = true;

    // It goes by its bare name, so that messages name the student's file and nothing of the grader's.
    let (name, kind) = (PathBuf::from(submission.file_name().unwrap_or_default()), Kind::of(&submission));
    match kind {
        Kind::Program => run.programs.insert(0, name.clone()),
        Kind::Microcode => run.options.system.microcode.insert(0, name.clone()),
        Kind::Mcp => run.options.system.os = Some(name.clone()),
    }
    // The host may spell it in other letters than the teacher has. There is no link in it to follow.
    let own = own.canonicalize().unwrap_or(own);
    let files = Arc::new(Confined { folder: submission.with_file_name(""), own, spec_folder, handed });
    run.options.system.confined = Some(ConfinedSource { path: name, files });

    let (mut cycles, mut faults) = (None, None);
    let ending = match script {
        Some(script) => debug::debug(&debug::Arguments::scripted(run.programs, run.options, script)),
        None => run.operate(Mode::Run, |session| {
            // Under a student's microcode or MCP the program is the teacher's, and its word can be taken.
            if kind == Kind::Program {
                session.runner.watch_faults();
            }
            let ending = run::from_stdin(session, Speed::Full, false);
            cycles = Some(session.runner.now());
            faults = session.runner.reported_faults().filter(|_| kind == Kind::Program).map(<[_]>::to_vec);
            ending
        }),
    };
    let status = Some(ending.as_ref().map_or_else(|failure| failure.status, |()| Status::Done));
    Failure::both(ending, Outcome { status, cycles, faults }.write())
}

impl Outcome {
    fn write(&self) -> Result<(), Failure> {
        let written = serde_json::to_vec(self).map_err(Into::into).and_then(|json| std::fs::write(OUTCOME_FILE, json));
        written.map_err(|error| files::unwritable(Path::new(OUTCOME_FILE), error))
    }
}

/// Time in which the process is suspended, or waits for a busy host, does not count.
fn limit_time(limit: Duration) {
    std::thread::spawn(move || {
        while ProcessTime::now().as_duration() < limit {
            std::thread::sleep(10 * interruption::POLL_INTERVAL);
        }
        // If this cannot be written the case is reported as the grader's failure, which it then is.
        let _ = Outcome { status: None, cycles: None, faults: None }.write();
        std::process::exit(Status::CycleLimit.code().into());
    });
}
