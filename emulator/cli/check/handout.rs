//! `handout`: trying a lab's own answers, and then writing the part of it that students are given.
//!
//! Only files that the students' spec needs, or that the teacher lists, are copied. So a file that is forgotten in the
//! lab's folder stays private.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use b6700_grading::{Flaw, Launcher};
use b6700_os::System;
use b6700_source::Files;
use b6700_source::display::printable;
use clap::Args;

use super::archive::list;
use super::grade::{Outcome, Reader};
use super::lab::Lab;
use super::launcher::{Launchers, arguments_of};
use super::names::resolved;
use super::work::Kind;
use crate::failure::{Failure, Status};
use crate::files::{self, Disk, text_of};

#[derive(Args)]
pub struct Arguments {
    /// A TOML file of cases, which names a starter and a solution
    spec: PathBuf,
    /// Where to put the students' files
    folder: PathBuf,
}

/// What one of the teacher's own submissions is there for.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Role {
    Solution,
    Starter,
    #[strum(to_string = "wrong answer")]
    Wrong,
}

pub fn handout(arguments: &Arguments) -> Result<(), Failure> {
    let lab = Lab::read(&arguments.spec)?;
    let mistake = |why: String| Failure::new(Status::Usage, format!("bad spec at {}\n  {why}", lab.path.display()));
    let (Some(starter), Some(solution)) = (&lab.spec.starter, &lab.spec.solution) else {
        return Err(mistake("A handout needs the keys `starter` and `solution` at the top.".to_owned()));
    };
    let wrong = lab.spec.wrong.iter().map(|path| (Role::Wrong, path));
    let roles = [(Role::Solution, solution), (Role::Starter, starter)].into_iter().chain(wrong);
    let tried = roles.map(|(role, path)| try_own(&lab, role, path)).fold(Ok(()), Failure::both);
    tried.map_err(|failure| failure.and(Failure::new(Status::Done, "No handout has been written.")))?;
    for case in &lab.faulting {
        let (name, fault) = (printable(&case.name), printable(case.fault.as_deref().unwrap_or_default()));
        files::print(&format!("The answer to `{name}` is the fault `{fault}`, since the solution ends with that.\n"))?;
    }

    let contents = contents(&lab, starter, solution).map_err(mistake)?;
    files::write_new(contents.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice())), &arguments.folder)?;
    let tops: BTreeSet<_> =
        contents.keys().filter_map(|path| path.iter().next()).map(|top| files::shown(top.as_ref())).collect();
    files::print(&format!("Wrote {} in {}.\n", Vec::from_iter(tops).join(", "), files::shown(&arguments.folder)))
}

fn try_own(lab: &Lab, role: Role, path: &Path) -> Result<(), Failure> {
    let outcome = Outcome::of(lab, lab.teachers_work(path)?);
    let name = format!("{role} {}", files::shown(path));
    let failures: Vec<_> = outcome.verdicts().iter().filter(|verdict| !verdict.passed()).collect();
    let never_runs = failures
        .iter()
        .filter_map(|verdict| verdict.problem.as_ref())
        .any(|problem| matches!(problem.flaw, Flaw::DoesNotCompile | Flaw::CannotRun));
    let (status, complaint) = match role {
        _ if outcome.points().is_none() => (Status::Usage, "could not be graded"),
        Role::Solution if !failures.is_empty() => (Status::Faulted, "should pass every case"),
        Role::Starter | Role::Wrong if failures.is_empty() => {
            (Status::Faulted, "should fail a case, and passes them all")
        }
        Role::Wrong if never_runs => (Status::Faulted, "does not run, so it shows nothing about the cases"),
        _ => {
            let remark = match failures[..] {
                [] => "",
                _ if never_runs => ", since it does not compile",
                _ if failures.iter().all(|verdict| verdict.case.hidden) => ", and passes every case that students see",
                _ => "",
            };
            return files::print(&format!("{name}: {}{remark}\n", outcome.score()));
        }
    };
    Err(Failure::new(status, format!("the {name} {complaint}\n{}", outcome.details(Reader::Teacher))))
}

/// The students' files, by their paths from the handout's folder.
fn contents(lab: &Lab, starter: &Path, solution: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>, String> {
    let is_mcp = lab.finder.wants(Kind::Mcp);
    let mut paths = needed_by_visible_cases(lab, solution)?;
    for named in
        lab.spec.files.iter().chain(&lab.spec.handout).map(PathBuf::as_path).chain((!is_mcp).then_some(starter))
    {
        match lab.folder.join(named) {
            folder if folder.is_dir() => {
                let entries = list(&folder).map_err(|error| format!("cannot read {}: {error}", named.display()))?;
                paths.extend(entries.iter().filter(|entry| !entry.is_folder).map(|entry| folder.join(&entry.path)));
            }
            file => paths.push(file),
        }
    }

    let named_secrets = [solution].into_iter().chain(lab.spec.wrong.iter().map(PathBuf::as_path));
    let secrets = named_secrets.map(|path| lab.folder.join(path)).chain([lab.path.clone()]);
    let secrets: Vec<_> = secrets.filter_map(|path| path.canonicalize().ok()).collect();
    let mut contents = BTreeMap::new();
    for path in paths {
        let inner = inside(lab, &path)?;
        let unreadable = |error| format!("cannot read {}: {error}", inner.display());
        let real = path.canonicalize().map_err(unreadable)?;
        if secrets.iter().any(|secret| real.starts_with(secret)) {
            return Err(format!("The handout would give away {}.", inner.display()));
        }
        let bytes = std::fs::read(real).map_err(unreadable)?;
        contents.insert(inner, bytes);
    }
    if is_mcp {
        let folder = inside(lab, &lab.folder.join(starter))?;
        contents
            .extend(lab.finder.mcp.texts().iter().map(|(path, text)| (folder.join(path), text.clone().into_bytes())));
    } else if let Ok(solution) = Disk.read(&lab.folder.join(solution))
        && let Some((copy, _)) = contents.iter().find(|(_, bytes)| text_of(bytes) == text_of(&solution))
    {
        return Err(format!("The handout would give away {}, which is a copy of the solution.", copy.display()));
    }
    let spec = lab.spec.for_students()?.map(String::into_bytes);
    contents.extend(lab.path.file_name().map(PathBuf::from).zip(spec));
    Ok(contents)
}

fn inside(lab: &Lab, path: &Path) -> Result<PathBuf, String> {
    let inner = path.strip_prefix(&lab.folder).ok().and_then(|inner| resolved(inner.to_str()?));
    inner
        .map(PathBuf::from)
        .ok_or_else(|| format!("Students need {}, which is outside the spec's folder.", path.display()))
}

/// The disk, with a note of each file that has been read from it.
#[derive(Default)]
struct Noting(RefCell<Vec<PathBuf>>);

impl Files for Noting {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(path).inspect(|_| self.0.borrow_mut().push(path.to_owned()))
    }
}

/// The programs, microcode and packs of the visible cases, and all that they include, which is seen by translating them.
fn needed_by_visible_cases(lab: &Lab, solution: &Path) -> Result<Vec<PathBuf>, String> {
    let launchers = Launchers::new(lab.confined(lab.teachers_work(solution).map_err(|failure| failure.message)?));
    let (noting, mut seen) = (Noting::default(), BTreeSet::new());
    for case in lab.spec.cases.iter().filter(|case| !case.hidden && seen.insert((&case.program, &case.options))) {
        let run = arguments_of(case, &lab.folder)?;
        let system = launchers.for_case(case)?.system().map_err(|problem| problem.text)?;
        for program in &run.programs {
            system.program(program, &noting).map_err(|error| error.to_string())?;
        }
        // These may lack names that the solution declares, but by then their files have been read.
        let options = &run.options.system;
        let microcode: Vec<_> = options.microcode.iter().map(|path| (path.as_path(), &noting as &dyn Files)).collect();
        drop(System::load(&microcode, options.os.as_deref().map(|folder| (folder, &noting as &dyn Files))));
        noting.0.borrow_mut().extend(run.options.disk);
    }
    Ok(noting.0.into_inner())
}
