//! `check`: grading a class's submissions against a spec. The judging of one case is in `b6700-grading`.
//!
//! `class.rs` divides a download among its students, `finder.rs` finds each one's work, and `child.rs` runs it in a
//! process of its own, with limits on its cycles, its output, its time and what it may read. So whatever one
//! submission does, the others are graded as if it had not been there.

mod archive;
pub mod child;
mod class;
mod finder;
mod given;
mod grade;
mod gradebooks;
pub mod handout;
mod identity;
mod lab;
mod launcher;
mod mcp_files;
mod names;
mod records;
mod work;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use self::class::Submission;
use self::given::Given;
use self::grade::{Grade, NOT_FOUND, Outcome, Reader};
use self::gradebooks::Gradebooks;
pub use self::lab::Lab;
use self::work::Kind;
use crate::failure::{Failure, Status, say};
use crate::{files, interruption};

#[derive(Args)]
pub struct Arguments {
    /// A TOML file of cases
    spec: PathBuf,
    /// A student's file, folder or zip, or a download from Moodle, Canvas or GitHub Classroom [default: the spec's
    /// starter]
    #[arg(value_name = "SUBMISSION")]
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
    /// Print all about the hidden cases that fail; the files that are written still keep them hidden
    #[arg(long)]
    reveal: bool,
    /// Take each folder or zip for one student's work, and never for a class
    #[arg(long)]
    single: bool,
    /// Each file has a folder to itself, and may include any file in it
    #[arg(long)]
    own_folders: bool,
    /// Submissions to grade at once [default: one for each processor]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    gradebooks: Gradebooks,
}

pub fn check(arguments: &Arguments) -> Result<(), Failure> {
    let lab = Lab::read(&arguments.spec)?;
    let is_single = arguments.single || arguments.submissions.is_empty() || arguments.gradebooks.are_for_one();
    let submissions = Submission::all(&given(&lab, arguments)?, &lab.finder, is_single)?;
    arguments.gradebooks.check(&submissions)?;
    let grades = grade_all(&lab, &submissions, arguments.jobs)?;

    // Each output is tried whatever became of the others, so that the grading need not be done again.
    let csv = arguments.csv.iter().map(|path| files::write(path, records::csv(&lab.spec, &grades).as_bytes()));
    let json = arguments.json.iter().map(|path| files::write(path, records::json(&lab.spec, &grades).as_bytes()));
    let reports = arguments.reports.iter().map(|folder| write_reports(folder, &grades));
    let written = csv.chain(json).chain(reports).fold(arguments.gradebooks.write(&lab, &grades), Failure::both);

    let reader = if arguments.reveal { Reader::Teacher } else { Reader::Student };
    let accounts = grades.iter().map(|grade| grade.account(reader));
    let summary = (grades.len() > 1).then(|| records::summary(&lab.spec, &grades));
    let printed = files::print(&accounts.chain(summary).collect::<String>());
    Failure::both(Failure::both(written, printed), ending(&grades))
}

fn given(lab: &Lab, arguments: &Arguments) -> Result<Vec<Given>, Failure> {
    if !arguments.submissions.is_empty() {
        return Given::class(&arguments.submissions, &arguments.spec, arguments.own_folders);
    }
    let Some(starter) = &lab.spec.starter else {
        let message =
            format!("nothing to check: {} has no `starter`, so name a submission after it", lab.path.display());
        return Err(Failure::new(Status::Usage, message));
    };
    // This is a student, trying the spec of a handout, and the whole folder is theirs.
    let (spelt, path) = (lab.path.with_file_name("").join(starter), lab.folder.join(starter));
    if lab.finder.wants(Kind::Mcp) && !path.exists() {
        let message = format!("there is no folder {0} to check\n  `b6700 examples mcp {0}` makes it.", spelt.display());
        return Err(Failure::new(Status::Usage, message));
    }
    Ok(vec![Given { spelt, path, own: lab.folder.clone() }])
}

fn write_reports(folder: &Path, grades: &[Grade]) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, error))?;
    let mut named = grades.iter().zip(records::file_names(grades));
    named.try_for_each(|(grade, name)| files::write(&folder.join(name), grade.account(Reader::Student).as_bytes()))
}

fn ending(grades: &[Grade]) -> Result<(), Failure> {
    let complaint = |status, what: &str, is_counted: fn(&Outcome) -> bool| match grades
        .iter()
        .filter(|grade| is_counted(&grade.outcome))
        .count()
    {
        0 => Ok(()),
        count => Err(Failure::new(status, format!("{what} {count} of {} submissions", grades.len()))),
    };
    let complaints = [
        complaint(Status::Faulted, "failed cases in", |outcome| outcome.points().is_some() && !outcome.passed()),
        complaint(Status::Faulted, &format!("{NOT_FOUND} in"), |outcome| matches!(outcome, Outcome::NotFound(_))),
        complaint(Status::Usage, "the grader itself failed, and gave no mark, on", |outcome| {
            matches!(outcome, Outcome::NotGraded(_))
        }),
    ];
    complaints.into_iter().fold(Ok(()), Failure::both)
}

/// The grades, in the order of the submissions.
fn grade_all<'a>(
    lab: &'a Lab,
    submissions: &'a [Submission],
    jobs: Option<NonZeroUsize>,
) -> Result<Vec<Grade<'a>>, Failure> {
    let next = AtomicUsize::new(0);
    let workers = jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (sender, receiver) = mpsc::channel();
    let bar = progress_bar(submissions.len());
    let mut grades: Vec<_> = std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers.min(submissions.len())) {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let turns = turns.take_while(|_| !interruption::has_come());
            let mut mine = turns.map_while(|index| Some((index, submissions.get(index)?)));
            scope.spawn(move || mine.try_for_each(|(index, one)| sender.send((index, Grade::of(lab, one))).ok()));
        }
        receiver.iter().inspect(|_| advance(&bar, submissions.len())).collect()
    });
    bar.finish_and_clear();
    if interruption::has_come() {
        // The cases that were running have been interrupted too, so their grades would be wrong.
        let (done, all) = (grades.len(), submissions.len());
        let message = format!("interrupted after {done} of {all} submissions; no grade has been written");
        return Err(Failure::new(Status::Interrupted, message));
    }
    grades.sort_by_key(|&(index, _)| index);
    Ok(grades.into_iter().map(|(_, grade)| grade).collect())
}

fn progress_bar(submissions: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("graded {pos} of {len} [{wide_bar}] {eta} left");
    let bar =
        ProgressBar::new(submissions as u64).with_style(style.expect("the template is sound").progress_chars("=> "));
    bar.tick();
    bar
}

/// The bar is drawn only on a terminal. A log has a line for every twenty.
fn advance(bar: &ProgressBar, all: usize) {
    bar.inc(1);
    if bar.is_hidden() && bar.position().is_multiple_of(20) {
        say(&format!("graded {} of {all}", bar.position()));
    }
}
