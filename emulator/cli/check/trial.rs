//! One case of one submission: running it, and finding what is wrong with the result.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use b6700_debugger::text::{grouped, printable};
use serde::Serialize;
use wait_timeout::ChildExt;

use super::spec::Case;
use crate::failure::Status;

/// The most that a case may print on each of stdout and stderr.
const OUTPUT_BYTES: u64 = 1 << 20;
/// Cycles bound all that the machine does. This is for what it does not, such as an include that never ends.
const PATIENCE: Duration = Duration::from_secs(20);
/// A host that manages fewer cycles a second than this may have a case cut off before its budget.
const SLOWEST_HOST: u64 = 2_000_000;
/// Reals agree if they differ by less than this share.
const TOLERANCE: f64 = 1e-8;
const QUOTED_LINES: usize = 8;
const QUOTED_CHARACTERS: usize = 160;

#[derive(Serialize)]
pub struct Verdict {
    pub name: String,
    pub passed: bool,
    pub cycles: Option<u64>,
    /// Empty if it passed.
    pub problem: String,
}

/// How a process ended.
struct Ending {
    /// `None` if it had to be stopped.
    status: Option<i32>,
    stdout: String,
    stderr: String,
    is_flood: bool,
    cycles: Option<u64>,
}

pub fn try_case(case: &Case, submission: &Path) -> io::Result<Verdict> {
    let verdict = |cycles, problem: Option<String>| Verdict {
        name: case.name.clone(),
        passed: problem.is_none(),
        cycles,
        problem: problem.unwrap_or_default(),
    };
    let scratch = tempfile::tempdir()?;
    let [input, script] = ["input", "script"].map(|name| scratch.path().join(name));
    fs::write(&input, &case.input)?;
    let run = |command: &str, script: Option<&Path>| -> io::Result<Ending> {
        let mut command = invocation(command, case, submission)?;
        command.args(script.into_iter().flat_map(|script| [Path::new("--script"), script])).stdin(File::open(&input)?);
        finish(command, case, &scratch.path().join("stats"))
    };
    if option_for(submission).is_some() != case.program.is_some() {
        let wanted = if case.program.is_some() { "microcode (.mc) or the folder of an MCP" } else { "a program" };
        return Ok(verdict(None, Some(format!("This case wants {wanted}."))));
    }

    let ending = run("run", None)?;
    let mut problem = judge(case, &ending);
    if let (None, Some(commands)) = (&problem, &case.script) {
        fs::write(&script, commands)?;
        let debugged = run("debug", Some(&script))?;
        let message = debugged.stderr.replace(&*script.to_string_lossy(), "script");
        problem = (debugged.status != Some(0)).then(|| format!("Under the debugger:\n{}", quote(&message)));
    }
    Ok(verdict(ending.cycles, problem))
}

/// The option that a submission is given by, unless it is itself the program.
fn option_for(submission: &Path) -> Option<&'static str> {
    let is_microcode =
        submission.extension().is_some_and(|own| own.eq_ignore_ascii_case("mc") || own.eq_ignore_ascii_case("mco"));
    if submission.is_dir() { Some("--os") } else { is_microcode.then_some("--microcode") }
}

/// It runs in the submission's own folder, so that messages name the student's file and nothing of the grader's.
fn invocation(subcommand: &str, case: &Case, submission: &Path) -> io::Result<Command> {
    let path = std::path::absolute(submission)?;
    let (folder, name) = (path.parent().filter(|folder| folder.is_dir()), path.file_name().unwrap_or_default());
    // A leading dot keeps a missing file from being taken for an example, and an odd name from being an option.
    let is_plain = path.exists() && !name.to_string_lossy().starts_with('-');
    let name = if folder.is_none() { path.clone() } else { Path::new(if is_plain { "" } else { "." }).join(name) };
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(folder.unwrap_or(Path::new("."))).arg(subcommand).args(option_for(submission)).arg(name);

    let from_spec = |word: &Path| Some(case.folder.join(word)).filter(|path| path.is_file()).unwrap_or(word.to_owned());
    command.args(case.program.as_deref().map(from_spec)).args(case.options.iter().map(|word| from_spec(word.as_ref())));
    command.args(["--max-cycles", &case.budget().to_string()]);
    Ok(command)
}

fn finish(mut command: Command, case: &Case, stats: &Path) -> io::Result<Ending> {
    let mut child = command.arg("--stats").arg(stats).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pipes: [Option<Box<dyn Read + Send>>; 2] =
        [child.stdout.take().map(|pipe| Box::new(pipe) as _), child.stderr.take().map(|pipe| Box::new(pipe) as _)];
    // A pipe that has given too much is closed, which ends a flood.
    let drain = |pipe: Option<Box<dyn Read + Send>>| {
        let mut bytes = Vec::new();
        pipe.map_or(Ok(0), |pipe| pipe.take(OUTPUT_BYTES + 1).read_to_end(&mut bytes)).map(|_| bytes)
    };
    let (status, [stdout, stderr]) = std::thread::scope(|scope| {
        let readers = pipes.map(|pipe| scope.spawn(move || drain(pipe)));
        let status = child.wait_timeout(PATIENCE + Duration::from_secs(case.budget() / SLOWEST_HOST));
        if !matches!(status, Ok(Some(_))) {
            // It may have ended by itself meanwhile.
            let _ = child.kill().and_then(|()| child.wait());
        }
        (status, readers.map(|reader| reader.join().expect("reading does not panic")))
    });
    let (stdout, stderr) = (stdout?, stderr?);
    let stats = fs::read(stats).ok().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
    Ok(Ending {
        status: status?.and_then(|status| status.code()),
        is_flood: stdout.len().max(stderr.len()) as u64 > OUTPUT_BYTES,
        stdout: String::from_utf8_lossy(&stdout).into_owned(),
        stderr: String::from_utf8_lossy(&stderr).into_owned(),
        cycles: stats.and_then(|stats| stats["cycles"].as_u64()),
    })
}

fn judge(case: &Case, ending: &Ending) -> Option<String> {
    let is = |status: Status| ending.status == Some(status as i32);
    let stderr = ending.stderr.split("\nTo see it in the debugger").next().unwrap_or_default();
    // A program may write to stderr too. The last report comes after that, and only its first line is not indented.
    let cause = stderr.lines().rfind(|line| line.starts_with(|first: char| !first.is_whitespace())).unwrap_or_default();
    let said = quote(stderr);
    match &case.fault {
        _ if ending.is_flood => Some(format!("It printed more than {} bytes.", grouped(OUTPUT_BYTES))),
        _ if ending.status.is_none() => Some("It did not end, and was stopped.".to_owned()),
        _ if is(Status::CycleLimit) => Some(format!("It took more than {} cycles.\n{said}", grouped(case.budget()))),
        _ if is(Status::Rejected) => Some(format!("It does not compile.\n{said}")),
        Some(fault) if is(Status::Done) => Some(format!("It should have ended with the fault `{fault}`.")),
        Some(fault) if is(Status::Faulted) && !cause.to_lowercase().starts_with(&fault.to_lowercase()) => {
            Some(format!("It should have ended with the fault `{fault}`, and not with:\n{said}"))
        }
        None if is(Status::Faulted) => Some(format!("It ended with a fault.\n{said}")),
        _ if !is(Status::Done) && !is(Status::Faulted) => Some(format!("It could not be run.\n{said}")),
        _ => difference(&ending.stdout, case.output.as_ref()?),
    }
}

/// Where two outputs first differ. They are compared word by word, and numbers by value.
fn difference(printed: &str, wanted: &str) -> Option<String> {
    let mut words = printed
        .lines()
        .zip(1..)
        .flat_map(|(line, number)| line.split_whitespace().map(move |word| (word, line, number)));
    let mut expected = wanted.split_whitespace();
    loop {
        return match (words.next(), expected.next()) {
            (None, None) => None,
            (Some((word, ..)), Some(wanted)) if agree(word, wanted) => continue,
            (None, Some(wanted)) => {
                Some(format!("The output ends where `{}` should come.\n{}", clip(wanted), quote(printed)))
            }
            (Some((word, line, number)), wanted) => {
                let wanted =
                    wanted.map_or("it should end".to_owned(), |wanted| format!("`{}` should be", clip(wanted)));
                Some(format!("Line {number} of the output has `{}` where {wanted}.\n{}", clip(word), quote(line)))
            }
        };
    }
}

fn agree(word: &str, wanted: &str) -> bool {
    match (word.parse::<i64>(), wanted.parse::<i64>(), word.parse::<f64>(), wanted.parse::<f64>()) {
        (Ok(one), Ok(other), ..) => one == other,
        (.., Ok(one), Ok(other)) if other.is_finite() => (one - other).abs() <= TOLERANCE * other.abs().max(0.01),
        _ => word == wanted,
    }
}

fn clip(line: &str) -> String {
    let kept = printable(&line.trim_end().chars().take(QUOTED_CHARACTERS).collect::<String>());
    if line.trim_end().chars().nth(QUOTED_CHARACTERS).is_some() { kept + "..." } else { kept }
}

/// The start of a student's text, indented, and with nothing in it that could command the grader's terminal.
fn quote(text: &str) -> String {
    let mut lines = text.lines().map(|line| format!("  {}\n", clip(line)));
    let start: String = lines.by_ref().take(QUOTED_LINES).collect();
    if lines.next().is_some() { start + "  ...\n" } else { start }
}
