//! Marks in the forms that course systems import. `docs/grading.md` says how each is used.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use b6700_grading::Points;
use b6700_source::display::printable;
use clap::Args;
use serde_json::{Value, json};

use super::class::Submission;
use super::grade::{Grade, Outcome, Reader, Verdict};
use super::identity::CourseSystem;
use super::lab::Lab;
use crate::failure::{Failure, Status};
use crate::files;

#[derive(Args)]
#[command(next_help_heading = "Gradebooks")]
pub struct Gradebooks {
    /// Write a grading worksheet for Moodle, with each student's feedback
    #[arg(long, value_name = "FILE.csv")]
    moodle: Option<PathBuf>,
    /// Write a file for Canvas's gradebook
    #[arg(long, value_name = "FILE.csv", requires = "assignment")]
    canvas: Option<PathBuf>,
    /// The assignment's name in Canvas
    #[arg(long, value_name = "NAME", requires = "canvas")]
    assignment: Option<String>,
    /// Write one student's results for a Gradescope autograder
    #[arg(long, value_name = "FILE.json")]
    gradescope: Option<PathBuf>,
    /// Write one student's results for GitHub Classroom's reporter
    #[arg(long, value_name = "FILE.json")]
    github: Option<PathBuf>,
    /// Scale the marks in the files for Moodle and Canvas to this maximum
    #[arg(long, value_name = "POINTS")]
    out_of: Option<Points>,
}

impl Gradebooks {
    /// Whether a file is asked for that holds only one student's results.
    pub fn are_for_one(&self) -> bool {
        self.gradescope.is_some() || self.github.is_some()
    }

    /// Refuses, before any grading, a file that could not be filled in.
    pub fn check(&self, submissions: &[Submission]) -> Result<(), Failure> {
        let refuse = |path: &Path, why: String| Err(files::unwritable(path, why));
        if let Some(path) = self.gradescope.as_ref().or(self.github.as_ref()).filter(|_| submissions.len() != 1) {
            return refuse(path, "it holds one student's results, and there are several submissions".to_owned());
        }
        for (path, system) in [(&self.moodle, CourseSystem::Moodle), (&self.canvas, CourseSystem::Canvas)] {
            let Some(path) = path else { continue };
            let mut seen = HashSet::new();
            if let Some(id) =
                submissions.iter().filter_map(|one| one.identity.id_in(system)).find(|&id| !seen.insert(id))
            {
                return refuse(
                    path,
                    format!("the student {id} has two submissions\n  Give the download itself, and only one."),
                );
            }
            if seen.is_empty() {
                let advice = format!("Give the download as it came from {system}, since the numbers are in its names.");
                return refuse(path, format!("no submission has a student's number from {system}\n  {advice}"));
            }
        }
        Ok(())
    }

    /// Each is tried whatever became of the others.
    pub fn write(&self, lab: &Lab, grades: &[Grade]) -> Result<(), Failure> {
        let scale = Scale { total: lab.spec.total(), out_of: self.out_of.unwrap_or(lab.spec.total()) };
        let assignment = self.assignment.as_deref().unwrap_or_default();
        // With no results at all, the system reports that the autograder has failed, and gives no mark.
        let only = grades.first().filter(|grade| !matches!(grade.outcome, Outcome::NotGraded(_)));
        let wanted = [
            self.moodle.as_ref().map(|path| (path, moodle(grades, scale))),
            self.canvas.as_ref().map(|path| (path, canvas(grades, scale, assignment))),
            self.gradescope.as_ref().zip(only).map(|(path, grade)| (path, format!("{:#}\n", gradescope(grade)))),
            self.github.as_ref().zip(only).map(|(path, grade)| (path, format!("{:#}\n", github(grade, scale.total)))),
        ];
        let written = wanted.iter().flatten().map(|(path, text)| files::write(path, text.as_bytes()));
        let omissions = [(&self.moodle, CourseSystem::Moodle), (&self.canvas, CourseSystem::Canvas)];
        let omissions =
            omissions.into_iter().filter_map(|(path, system)| Some(omissions_from(path.as_ref()?, system, grades)));
        written.chain(omissions).fold(Ok(()), Failure::both)
    }
}

fn omissions_from(path: &Path, system: CourseSystem, grades: &[Grade]) -> Result<(), Failure> {
    let unknown = grades.iter().filter(|grade| grade.submission.identity.id_in(system).is_none());
    let note = |grade: &Grade| {
        let (label, path) = (printable(&grade.submission.label), path.display());
        Err(Failure::new(Status::Done, format!("{label} is left out of {path}: its name has no student's number")))
    };
    unknown.filter(|grade| grade.outcome.points().is_some()).map(note).fold(Ok(()), Failure::both)
}

#[derive(Clone, Copy)]
struct Scale {
    total: Points,
    out_of: Points,
}

impl Scale {
    fn mark(self, grade: &Grade) -> Option<String> {
        grade.outcome.points().map(|points| points.rescaled(self.total, self.out_of).to_string())
    }
}

fn record<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(str::to_owned).into()
}

/// Moodle refuses a worksheet that lacks the column of dates, and passes over an empty grade. A comment is HTML.
fn moodle(grades: &[Grade], scale: Scale) -> String {
    let heading =
        record(["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments"]);
    let row = |grade: &Grade| {
        let identity = &grade.submission.identity;
        let participant = format!("Participant {}", identity.id_in(CourseSystem::Moodle)?);
        let comment = format!("<pre>{}</pre>", html_escape::encode_text(grade.account(Reader::Student).trim_end()));
        let mark = scale.mark(grade).unwrap_or_default();
        Some(record([&participant, &identity.name, &mark, &scale.out_of.to_string(), "", &comment]))
    };
    let graded = grades.iter().filter(|grade| !matches!(grade.outcome, Outcome::NotGraded(_)));
    b6700_study::csv([heading].into_iter().chain(graded.filter_map(row)))
}

/// Canvas wants these columns in this order. An empty mark would erase one that is there, so it has no row.
fn canvas(grades: &[Grade], scale: Scale, assignment: &str) -> String {
    let heading = record(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment]);
    let possible = record(["Points Possible", "", "", "", "", &scale.out_of.to_string()]);
    let row = |grade: &Grade| {
        let identity = &grade.submission.identity;
        Some(record([&identity.name, identity.id_in(CourseSystem::Canvas)?, "", "", "", &scale.mark(grade)?]))
    };
    b6700_study::csv([heading, possible].into_iter().chain(grades.iter().filter_map(row)))
}

/// Students may submit as often as they like, so they see nothing of a hidden case until the marks are published.
fn gradescope(grade: &Grade) -> Value {
    let test = |verdict: &Verdict| {
        json!({ "name": verdict.case.name, "score": verdict.points(), "max_score": verdict.case.points(),
            "output": verdict.feedback(),
            "visibility": if verdict.case.hidden { "after_published" } else { "visible" } })
    };
    match &grade.outcome {
        Outcome::Marked(verdicts) => json!({ "tests": verdicts.iter().map(test).collect::<Value>() }),
        outcome => {
            json!({ "score": 0, "output": format!("{}\n{}", outcome.score(), outcome.details(Reader::Student)) })
        }
    }
}

fn github(grade: &Grade, total: Points) -> Value {
    let status = |passed| if passed { "pass" } else { "fail" };
    let test = |name: &str, passed, points: Points, message: String| json!({ "name": name, "status": status(passed), "score": points, "message": message, "line_no": 0 });
    let of_case = |one: &Verdict| test(&one.case.name, one.passed(), one.points(), one.feedback());
    let tests: Value = match &grade.outcome {
        Outcome::Marked(verdicts) => verdicts.iter().map(of_case).collect(),
        outcome => json!([test(&outcome.score(), false, Points::ZERO, outcome.details(Reader::Student))]),
    };
    json!({ "version": 1, "status": status(grade.outcome.passed()), "max_score": total, "tests": tests })
}
