//! One case of one submission: running it, and finding what is wrong with the result.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use b6700_inspect::text::grouped;
use b6700_study::{difference, quote};
use serde::Serialize;
use wait_timeout::ChildExt;

use super::child::{self, Kind, Outcome};
use super::confined::Submission;
use super::spec::{Case, Spec};
use crate::failure::Status;
use crate::interruption;

/// The most that a case may print on each of stdout and stderr.
const OUTPUT_BYTES: u64 = 1 << 20;
const OUT_OF_TIME: &str = "It used too much processor time, and was stopped.";

#[derive(Serialize)]
pub struct Verdict {
    pub name: String,
    pub passed: bool,
    pub cycles: Option<u64>,
    /// Empty if it passed.
    pub problem: String,
}

/// How a case's process ended, and what it printed.
struct Ending {
    outcome: Outcome,
    stdout: String,
    stderr: String,
    is_flood: bool,
}

/// An error is the grader's own failure, and says nothing of the submission.
pub fn try_case(spec: &Spec, case: &Case, submission: &Submission) -> io::Result<Verdict> {
    let verdict = |cycles, problem: Option<String>| Verdict {
        name: case.name.clone(),
        passed: problem.is_none(),
        cycles,
        problem: problem.unwrap_or_default(),
    };
    if let Some(problem) = unfit(case, &submission.path) {
        return Ok(verdict(None, Some(problem)));
    }
    let ending = run(spec, case, submission, None)?;
    let mut problem = judge(case, &ending);
    if let (None, Some(script)) = (&problem, &case.script) {
        let debugged = run(spec, case, submission, Some(script))?;
        problem = match debugged.outcome.status {
            _ if debugged.is_flood => Some(format!("Under the debugger: {}", flood())),
            Some(Status::Done) => None,
            Some(_) => Some(format!("Under the debugger:\n{}", quote(&debugged.stderr))),
            None => Some(format!("Under the debugger: {OUT_OF_TIME}")),
        };
    }
    Ok(verdict(ending.outcome.cycles, problem))
}

/// Why a submission cannot be run in this case at all.
fn unfit(case: &Case, submission: &Path) -> Option<String> {
    let flaw = match submission.metadata() {
        Ok(metadata) if (metadata.is_file() || metadata.is_dir()) && !submission.ancestors().any(Path::is_symlink) => {
            None
        }
        Ok(_) => Some("It is a link, a pipe or a device, and not a file or a folder.".to_owned()),
        Err(error) => Some(error.to_string()),
    };
    let wanted = if case.program.is_some() { "microcode (.mc) or the folder of an MCP" } else { "a program" };
    let is_wanted = (Kind::of(submission) == Kind::Program) == case.program.is_none();
    flaw.map(|flaw| format!("It could not be run.\n{}", quote(&flaw)))
        .or_else(|| (!is_wanted).then(|| format!("This case wants {wanted}.")))
}

/// Runs the case, under the debugger if there is a script, in a folder that nothing else uses.
fn run(spec: &Spec, case: &Case, submission: &Submission, script: Option<&str>) -> io::Result<Ending> {
    let scratch = tempfile::tempdir()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(scratch.path()).arg(child::SUBCOMMAND);
    command.arg("--submission").arg(&submission.path).arg("--own").arg(&submission.own);
    command.arg("--spec-folder").arg(&spec.folder);
    command.args(spec.files.iter().flat_map(|file| [Path::new("--handed"), file]));
    if let Some(script) = script {
        fs::write(scratch.path().join("script"), script)?;
        command.args(["--script", "script"]);
    }
    fs::write(scratch.path().join("input"), &case.input)?;
    command.args(case.arguments()).stdin(File::open(scratch.path().join("input"))?);

    let (status, [stdout, stderr]) = finish(command)?;
    let is_flood = stdout.len().max(stderr.len()) as u64 > OUTPUT_BYTES;
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let outcome = fs::read(scratch.path().join(child::OUTCOME_FILE)).ok().filter(|_| status.code().is_some());
    let outcome = outcome.and_then(|json| serde_json::from_slice(&json).ok());
    let crash = || io::Error::other(format!("its process ended with {status}\n{}", quote(&stderr).trim_end()));
    Ok(Ending { outcome: outcome.ok_or_else(crash)?, stdout, stderr, is_flood })
}

/// The process limits its own time, so this waits for as long as it takes, unless a signal comes.
fn finish(mut command: Command) -> io::Result<(ExitStatus, [Vec<u8>; 2])> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pipes: [Option<Box<dyn Read + Send>>; 2] =
        [child.stdout.take().map(|pipe| Box::new(pipe) as _), child.stderr.take().map(|pipe| Box::new(pipe) as _)];
    // A pipe that has given too much is closed, which ends a flood.
    let drain = |pipe: Option<Box<dyn Read + Send>>| {
        let mut bytes = Vec::new();
        pipe.map_or(Ok(0), |pipe| pipe.take(OUTPUT_BYTES + 1).read_to_end(&mut bytes)).map(|_| bytes)
    };
    let (status, [stdout, stderr]) = std::thread::scope(|scope| {
        let readers = pipes.map(|pipe| scope.spawn(move || drain(pipe)));
        while !interruption::has_come() && matches!(child.wait_timeout(interruption::POLL_INTERVAL), Ok(None)) {}
        // This does nothing to a process that has ended.
        let status = child.kill().and_then(|()| child.wait());
        (status, readers.map(|reader| reader.join().expect("reading does not panic")))
    });
    Ok((status?, [stdout?, stderr?]))
}

fn flood() -> String {
    format!("It printed more than {} bytes.", grouped(OUTPUT_BYTES))
}

fn judge(case: &Case, ending: &Ending) -> Option<String> {
    let said = quote(&ending.stderr);
    match (ending.outcome.status, &case.fault) {
        _ if ending.is_flood => Some(flood()),
        (None, _) => Some(OUT_OF_TIME.to_owned()),
        (Some(Status::CycleLimit), _) => Some(format!("It took more than {} cycles.\n{said}", grouped(case.budget()))),
        (Some(Status::Rejected), _) => Some(format!("It does not compile.\n{said}")),
        (Some(Status::Usage | Status::Interrupted), _) => Some(format!("It could not be run.\n{said}")),
        (Some(Status::Done), Some(fault)) => Some(format!("It should have ended with the fault `{fault}`.")),
        (Some(Status::Faulted), None) => Some(format!("It ended with a fault.\n{said}")),
        (Some(Status::Faulted), Some(fault)) if !has_fault(ending, fault) => {
            Some(format!("It should have ended with the fault `{fault}`, and not with:\n{said}"))
        }
        (Some(Status::Faulted), Some(fault)) if case.expects_system_fault && is_claimed(ending) => {
            Some(format!("It should have met the fault `{fault}`, and not have called `fault` with those words."))
        }
        _ => difference(&ending.stdout, case.output.as_ref()?),
    }
}

/// Whether the last report begins so. A program can write anything to stderr, so the text there is believed only as
/// far as the MCP was seen to report it.
fn has_fault(ending: &Ending, fault: &str) -> bool {
    let (fault, stderr) = (fault.to_lowercase(), ending.stderr.to_lowercase());
    // Only the first line of a report is not indented.
    let mut headings = stderr.lines().filter(|line| line.starts_with(|first: char| !first.is_whitespace()));
    let Some(faults) = &ending.outcome.faults else {
        return headings.next_back().is_some_and(|heading| heading.starts_with(&fault));
    };
    faults.last().map(|last| last.cause.to_lowercase()).is_some_and(|cause| {
        cause.starts_with(&fault) || (fault.starts_with(&cause) && headings.any(|heading| heading.starts_with(&fault)))
    })
}

fn is_claimed(ending: &Ending) -> bool {
    ending.outcome.faults.iter().filter_map(|faults| faults.last()).any(|last| last.is_programs_own)
}
