//! What one submission has come to, and the account of it that its student reads.

use b6700_grading::{Case, Points, Problem, Trial};
use b6700_source::display::printable;

use super::child::try_cases;
use super::class::Submission;
use super::finder::listed;
use super::lab::Lab;
use super::work::Work;

pub const NOT_FOUND: &str = "could not find the work";

pub struct Grade<'a> {
    pub submission: &'a Submission,
    /// The student's files that were taken for the work, where there was a choice.
    pub taken: Vec<String>,
    pub outcome: Outcome<'a>,
}

pub enum Outcome<'a> {
    Marked(Vec<Verdict<'a>>),
    /// Nothing was run, for this reason. That is not a mark of zero.
    NotFound(String),
    /// The grader itself has failed so.
    NotGraded(String),
}

pub struct Verdict<'a> {
    pub case: &'a Case,
    pub cycles: Option<u64>,
    pub problem: Option<Problem>,
}

/// Who reads an account.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Student,
    /// Is told all about hidden cases.
    Teacher,
}

impl Verdict<'_> {
    pub fn passed(&self) -> bool {
        self.problem.is_none()
    }

    pub fn points(&self) -> Points {
        if self.passed() { self.case.points() } else { Points::ZERO }
    }

    /// Empty if it passed.
    pub fn feedback(&self) -> String {
        self.problem.as_ref().map(|problem| self.case.feedback(problem)).unwrap_or_default()
    }
}

impl<'a> Outcome<'a> {
    pub fn of(lab: &'a Lab, work: Work) -> Outcome<'a> {
        let verdict = |(case, Trial { cycles, problem })| Verdict { case, cycles, problem };
        match try_cases(&lab.confined(work), &lab.spec.cases) {
            Ok(trials) => Outcome::Marked(lab.spec.cases.iter().zip(trials).map(verdict).collect()),
            Err(error) => Outcome::NotGraded(error),
        }
    }

    /// There are none unless it was marked.
    pub fn verdicts(&self) -> &[Verdict<'a>] {
        if let Outcome::Marked(verdicts) = self { verdicts } else { &[] }
    }

    pub fn points(&self) -> Option<Points> {
        matches!(self, Outcome::Marked(_)).then(|| self.verdicts().iter().map(Verdict::points).sum())
    }

    pub fn passed(&self) -> bool {
        self.points().is_some() && self.verdicts().iter().all(Verdict::passed)
    }

    /// A word or two for a column of results.
    pub fn result(&self) -> &'static str {
        match self {
            Outcome::Marked(_) if self.passed() => "pass",
            Outcome::Marked(_) => "fail",
            Outcome::NotFound(_) => "not found",
            Outcome::NotGraded(_) => "not graded",
        }
    }

    pub fn score(&self) -> String {
        let out_of: Points = self.verdicts().iter().map(|verdict| verdict.case.points()).sum();
        match self.points() {
            Some(points) => format!("{points} of {out_of}"),
            None if matches!(self, Outcome::NotFound(_)) => NOT_FOUND.to_owned(),
            None => self.result().to_owned(),
        }
    }

    /// What went wrong with each case that failed, indented. A problem that they share is given once.
    pub fn details(&self, reader: Reader) -> String {
        let verdicts = match self {
            Outcome::Marked(verdicts) => verdicts,
            Outcome::NotFound(why) => return format!("  {}\n", printable(why)),
            Outcome::NotGraded(error) => return format!("  The grader failed {}\n", error.trim_end()),
        };
        let told = |Verdict { case, problem, .. }: &Verdict<'a>| match reader {
            Reader::Student => Some((*case, case.told(problem.as_ref()?))),
            Reader::Teacher => Some((*case, problem.as_ref()?.text.clone())),
        };
        let failures: Vec<_> = verdicts.iter().filter_map(told).collect();
        let mut details = String::new();
        for alike in failures.chunk_by(|one, other| one.1 == other.1) {
            alike.iter().for_each(|(case, _)| details += &format!("  failed: {}\n", printable(&case.name)));
            let mut hints: Vec<_> = alike.iter().filter_map(|(case, _)| case.hint()).collect();
            hints.dedup();
            let lines = [&alike[0].1].into_iter().chain(&hints).flat_map(|text| text.lines());
            lines.for_each(|line| details += &format!("    {line}\n"));
        }
        details
    }
}

impl<'a> Grade<'a> {
    pub fn of(lab: &'a Lab, submission: &'a Submission) -> Grade<'a> {
        match submission.find(&lab.finder) {
            Ok(found) => Grade { submission, taken: found.taken, outcome: Outcome::of(lab, found.work) },
            Err(why) => Grade { submission, taken: Vec::new(), outcome: Outcome::NotFound(why) },
        }
    }

    pub fn account(&self, reader: Reader) -> String {
        let taken = match printable(&listed(self.taken.iter().map(String::as_str))) {
            files if files.is_empty() => files,
            files => format!("  graded: {files}\n"),
        };
        format!(
            "{}: {}\n{taken}{}",
            printable(&self.submission.label),
            self.outcome.score(),
            self.outcome.details(reader)
        )
    }
}
