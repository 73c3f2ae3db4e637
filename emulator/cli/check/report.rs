//! Grades, for the student and for the mark book.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use b6700_debugger::text::{self, printable};
use serde::Serialize;

use super::spec::Spec;
use super::trial::{Verdict, try_case};

#[derive(Serialize)]
pub struct Grade {
    submission: String,
    pub passed: bool,
    points: u64,
    out_of: u64,
    cases: Vec<Verdict>,
}

impl Grade {
    pub fn of(spec: &Spec, submission: &Path) -> io::Result<Grade> {
        let cases = spec.cases.iter().map(|case| try_case(case, submission)).collect::<io::Result<Vec<_>>>()?;
        let points = || spec.cases.iter().map(|case| u64::from(case.points));
        Ok(Grade {
            submission: submission.display().to_string(),
            passed: cases.iter().all(|verdict| verdict.passed),
            points: points().zip(&cases).filter(|(_, verdict)| verdict.passed).map(|(points, _)| points).sum(),
            out_of: points().sum(),
            cases,
        })
    }

    /// The score, and what went wrong with each case that failed. A problem that they share is given once.
    pub fn account(&self) -> String {
        let mut account = format!("{}: {} of {}\n", printable(&self.submission), self.points, self.out_of);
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
        let cases = grade.cases.iter().map(|verdict| if verdict.passed { "pass" } else { "fail" }.to_owned());
        [grade.submission.clone(), grade.points.to_string(), grade.out_of.to_string()]
            .into_iter()
            .chain(cases)
            .collect()
    };
    text::csv(std::iter::once(heading.map(str::to_owned).collect()).chain(grades.iter().map(record)))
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
