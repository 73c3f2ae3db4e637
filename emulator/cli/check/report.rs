//! Grades, for the student and for the mark book.

use std::collections::HashSet;

use b6700_source::display::printable;
use serde::Serialize;

use super::confined::Submission;
use super::spec::{Case, Spec};
use super::trial::{Verdict, try_case};

#[derive(Serialize)]
pub struct Grade {
    submission: String,
    pub passed: bool,
    /// `None` if it could not be graded.
    points: Option<u64>,
    out_of: u64,
    cases: Vec<Verdict>,
    /// How the grader itself has failed on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Grade {
    pub fn of(spec: &Spec, submission: &Submission) -> Grade {
        let attempt = |case: &Case| {
            try_case(spec, case, submission)
                .map_err(|error| format!("in the case `{}`, {error}", printable(&case.name)))
        };
        let (cases, error) = match spec.cases.iter().map(attempt).collect::<Result<Vec<_>, _>>() {
            Ok(cases) => (cases, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let points = || spec.cases.iter().map(|case| u64::from(case.points));
        let earned = points().zip(&cases).filter(|(_, verdict)| verdict.passed).map(|(points, _)| points).sum();
        Grade {
            submission: submission.given.display().to_string(),
            passed: error.is_none() && cases.iter().all(|verdict| verdict.passed),
            points: error.is_none().then_some(earned),
            out_of: points().sum(),
            cases,
            error,
        }
    }

    /// The score, and what went wrong with each case that failed. A problem that they share is given once.
    pub fn account(&self) -> String {
        let name = printable(&self.submission);
        if let Some(error) = &self.error {
            return format!("{name}: not graded\n  The grader failed {}\n", error.trim_end());
        }
        let mut account = format!("{name}: {} of {}\n", self.points.unwrap_or_default(), self.out_of);
        let failures: Vec<_> = self.cases.iter().filter(|verdict| !verdict.passed).collect();
        for alike in failures.chunk_by(|one, other| one.problem == other.problem) {
            alike.iter().for_each(|verdict| account += &format!("  failed: {}\n", printable(&verdict.name)));
            alike[0].problem.lines().for_each(|line| account += &format!("    {line}\n"));
        }
        account
    }
}

pub fn csv(spec: &Spec, grades: &[Grade]) -> String {
    let heading =
        ["submission", "points", "out of"].into_iter().chain(spec.cases.iter().map(|case| case.name.as_str()));
    let record = |grade: &Grade| {
        let mark = |verdict: &Verdict| if verdict.passed { "pass" } else { "fail" };
        let cases = (0..spec.cases.len()).map(|index| grade.cases.get(index).map_or("not graded", mark).to_owned());
        let points = grade.points.map(|points| points.to_string()).unwrap_or_default();
        [grade.submission.clone(), points, grade.out_of.to_string()].into_iter().chain(cases).collect()
    };
    b6700_study::csv(std::iter::once(heading.map(str::to_owned).collect()).chain(grades.iter().map(record)))
}

/// A name for each account, made from its submission's path. No two are the same, even where letter case is ignored.
pub fn file_names(grades: &[Grade]) -> impl Iterator<Item = String> {
    let mut taken = HashSet::new();
    grades.iter().map(move |grade| {
        let parts = grade.submission.split(|character: char| !character.is_alphanumeric() && character != '_');
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        let stem: String = parts[parts.len().saturating_sub(6)..].join("-").chars().take(60).collect();
        let mut names = (1..).map(|copy| if copy == 1 { format!("{stem}.txt") } else { format!("{stem}-{copy}.txt") });
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    })
}
