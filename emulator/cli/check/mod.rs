//! `check`: grading a class's submissions against a file of cases.
//!
//! Each case of each submission runs in a process of its own, with limits on its cycles, its output, its time and what
//! it may read. So whatever one does, the others are graded as if it had not been there.

pub mod child;
mod confined;
mod report;
mod spec;
mod trial;

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use clap::Args;

use self::confined::Submission;
use self::report::Grade;
use self::spec::Spec;
use crate::failure::{Failure, Status};
use crate::{files, interruption};

#[derive(Args)]
pub struct Arguments {
    /// A TOML file of cases
    spec: PathBuf,
    /// ALGOL, assembly or object code; microcode (.mc); or a folder that holds an MCP
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<PathBuf>,
    /// Write a record for each submission to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write every case's result to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write each submission's account to a file of its own in this folder
    #[arg(long, value_name = "DIR")]
    reports: Option<PathBuf>,
    /// Each submission has a folder to itself, and may include any file in it
    #[arg(long)]
    own_folders: bool,
    /// Submissions to grade at once [default: one for each processor]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn check(arguments: &Arguments) -> Result<(), Failure> {
    let spec = Spec::read(&arguments.spec)?;
    let grades = grade_all(&spec, arguments)?;

    // Each output is tried whatever became of the others, so that the grading need not be done again.
    let csv = arguments.csv.iter().map(|path| files::write(path, report::csv(&spec, &grades).as_bytes()));
    let json = format!("{:#}\n", serde_json::json!({ "submissions": grades }));
    let json = arguments.json.iter().map(|path| files::write(path, json.as_bytes()));
    let reports = arguments.reports.iter().map(|folder| write_reports(folder, &grades));
    let written = csv.chain(json).chain(reports).fold(Ok(()), Failure::both);
    let printed = files::print(&grades.iter().map(Grade::account).collect::<String>());
    Failure::both(Failure::both(written, printed), summary(&grades))
}

fn write_reports(folder: &Path, grades: &[Grade]) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, error))?;
    let mut named = grades.iter().zip(report::file_names(grades));
    named.try_for_each(|(grade, name)| files::write(&folder.join(name), grade.account().as_bytes()))
}

fn summary(grades: &[Grade]) -> Result<(), Failure> {
    let count = |is_counted: fn(&&Grade) -> bool| grades.iter().filter(is_counted).count();
    let failure =
        |status, what, count| Err(Failure::new(status, format!("{what} {count} of {} submissions", grades.len())));
    match (count(|grade| grade.error.is_some()), count(|grade| !grade.passed)) {
        (0, 0) => Ok(()),
        (0, failed) => failure(Status::Faulted, "failed cases in", failed),
        (ungraded, _) => failure(Status::Usage, "the grader itself failed, and gave no mark, on", ungraded),
    }
}

/// The grades, in the order of the submissions.
fn grade_all(spec: &Spec, arguments: &Arguments) -> Result<Vec<Grade>, Failure> {
    let submissions = &Submission::class(&arguments.submissions, &arguments.spec, arguments.own_folders)?;
    let next = AtomicUsize::new(0);
    let workers = arguments.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (sender, receiver) = mpsc::channel();
    let mut grades: Vec<_> = std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers.min(submissions.len())) {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let turns = turns.take_while(|_| !interruption::has_come());
            let mut mine = turns.map_while(|index| Some((index, submissions.get(index)?)));
            scope.spawn(move || mine.try_for_each(|(index, one)| sender.send((index, Grade::of(spec, one)))));
        }
        receiver
            .iter()
            .zip(1..)
            .inspect(|&(_, done)| show_progress(done, submissions.len()))
            .map(|(one, _)| one)
            .collect()
    });
    if interruption::has_come() {
        // The cases that were running have been interrupted too, so their grades would be wrong.
        let message = format!(
            "interrupted after {} of {} submissions; no grade has been written",
            grades.len(),
            submissions.len()
        );
        return Err(Failure::new(Status::Interrupted, message));
    }
    grades.sort_by_key(|&(index, _)| index);
    Ok(grades.into_iter().map(|(_, grade)| grade).collect())
}

/// A terminal has one line that is rewritten. A log has a line for every twenty.
fn show_progress(done: usize, all: usize) {
    let mut stderr = io::stderr();
    // `eprint!` would panic if nobody is reading, and the grades would be lost.
    let _ = match stderr.is_terminal() {
        true => write!(stderr, "\rgraded {done} of {all}{}", if done == all { "\n" } else { "" }),
        false if done.is_multiple_of(20) => writeln!(stderr, "graded {done} of {all}"),
        false => Ok(()),
    };
}
