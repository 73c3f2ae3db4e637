//! The process in which one submission's cases run. `check` starts it as a hidden subcommand, in an empty folder.
//!
//! It writes each case's [`Trial`] there as soon as it has it. A case that runs out of processor time ends the process,
//! and a new one takes the rest. So if a process ends in any other way, the grader has failed and not the student.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use b6700_grading::{Case, Flaw, Problem, Trial, quote, try_case};
use b6700_source::display::printable;
use cpu_time::ProcessTime;
use wait_timeout::ChildExt;

use super::launcher::Launchers;
use super::work::Confined;
use crate::failure::{Failure, Status};
use crate::interruption;

pub const SUBCOMMAND: &str = "check-cases";
const ORDER_FILE: &str = "order.json";
/// Cycles bound all that the machine does. This much processor time is for the rest, such as translation.
const LEAST_TIME: Duration = Duration::from_secs(20);
/// A host that manages fewer cycles a second than this may have a case cut off before its limit.
const SLOWEST_HOST: u64 = 2_000_000;

fn trial_file(folder: &Path, index: usize) -> PathBuf {
    folder.join(format!("{index}.json"))
}

/// A trial for each case. An error is the grader's own failure, and says nothing of the submission.
pub fn try_cases(files: &Confined, cases: &[Case]) -> Result<Vec<Trial>, String> {
    let mut trials = Vec::new();
    while trials.len() < cases.len() {
        run_process(files, &cases[trials.len()..], &mut trials).map_err(|error| {
            format!("in the case `{}`, {error}", printable(&cases[trials.len().min(cases.len() - 1)].name))
        })?;
    }
    Ok(trials)
}

/// Adds at least one trial, or fails.
fn run_process(files: &Confined, cases: &[Case], trials: &mut Vec<Trial>) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let (folder, stderr) = (scratch.path(), scratch.path().join("stderr"));
    fs::write(folder.join(ORDER_FILE), serde_json::to_vec(&(files, cases))?)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(SUBCOMMAND).current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null());
    let mut child = command.stderr(File::create(&stderr)?).spawn()?;
    // The process limits its own time, so this waits for as long as it takes, unless a signal comes.
    while !interruption::has_come() && matches!(child.wait_timeout(interruption::POLL_INTERVAL), Ok(None)) {}
    // This does nothing to a process that has ended.
    let status = child.kill().and_then(|()| child.wait())?;

    let before = trials.len();
    trials.extend(
        (0..).map_while(|index| serde_json::from_slice::<Trial>(&fs::read(trial_file(folder, index)).ok()?).ok()),
    );
    if status.success() && trials.len() > before {
        return Ok(());
    }
    let said = quote(&String::from_utf8_lossy(&fs::read(stderr)?));
    Err(io::Error::other(format!("its process ended with {status}\n{}", said.trim_end())))
}

/// The other side: what that process does.
pub fn serve() -> Result<(), Failure> {
    serve_order().map_err(|error| Failure::new(Status::Usage, error))
}

/// The case under way, and the processor time by which it must be over.
type Deadline = Arc<Mutex<Option<(usize, Duration)>>>;

fn serve_order() -> io::Result<()> {
    let (files, cases): (Confined, Vec<Case>) = serde_json::from_slice(&fs::read(ORDER_FILE)?)?;
    let (folder, launchers, deadline) = (std::env::current_dir()?, Launchers::new(files), Deadline::default());
    let set_deadline = |next| *deadline.lock().unwrap_or_else(PoisonError::into_inner) = next;
    watch(Arc::clone(&deadline), folder.clone());
    for (index, case) in cases.iter().enumerate() {
        // A script may write files, so each has an empty folder.
        let own_folder = folder.join(index.to_string());
        fs::create_dir(&own_folder).and_then(|()| std::env::set_current_dir(&own_folder))?;
        let allowed = (LEAST_TIME + Duration::from_secs(case.cycle_limit() / SLOWEST_HOST)) * case.runs();
        set_deadline(Some((index, ProcessTime::now().as_duration() + allowed)));
        let trial = try_case(case, &launchers.for_case(case).map_err(io::Error::other)?);
        set_deadline(None);
        fs::write(trial_file(&folder, index), serde_json::to_vec(&trial)?)?;
    }
    Ok(())
}

/// Time in which the process is suspended, or waits for a busy host, does not count.
fn watch(deadline: Deadline, folder: PathBuf) {
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(10 * interruption::POLL_INTERVAL);
            // While this is held, the case cannot be ended by the other thread as well.
            let deadline = deadline.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some((index, _)) = deadline.filter(|&(_, end)| ProcessTime::now().as_duration() > end) {
                let problem = Problem::new(Flaw::DoesNotEnd, "It used too much processor time, and was stopped.");
                let trial = serde_json::to_vec(&Trial { cycles: None, problem: Some(problem) });
                let written =
                    trial.map_err(io::Error::from).and_then(|json| fs::write(trial_file(&folder, index), json));
                std::process::exit(written.is_err().into());
            }
        }
    });
}
