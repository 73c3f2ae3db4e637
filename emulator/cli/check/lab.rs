//! A spec on the disk, with the files that it names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use b6700_grading::{Case, Spec, ask_solution};
use b6700_os::{LoadError, System};
use b6700_source::{Files, Source};

use super::archive::{gather, is_zip, list};
use super::finder::Finder;
use super::launcher::{Launchers, arguments_of};
use super::mcp_files::StarterMcp;
use super::work::{Confined, Contents, Handed, Kind, Owner, Work};
use crate::failure::{Failure, Status};
use crate::files::{Disk, HostFiles, text_of};
use crate::pack::{Access, Pack};

pub struct Lab {
    /// Every case has its answer.
    pub spec: Spec,
    /// The spec's file, as the teacher spelt it.
    pub path: PathBuf,
    /// Its folder, from which the paths in it count.
    pub folder: PathBuf,
    pub handed: Handed,
    pub finder: Finder,
    /// The cases whose answer is a fault that the solution happened to end with.
    pub faulting: Vec<Case>,
    /// The packs that the cases copy. They are held so that nobody changes them while the class is graded.
    packs: Vec<Pack>,
}

impl Lab {
    /// Finds the mistakes that would otherwise count against every student, and has the solution answer its cases.
    pub fn read(path: &Path) -> Result<Lab, Failure> {
        let name = path.display().to_string();
        let unreadable = |error| LoadError::Unreadable(name.clone(), error);
        let source = Source::decode(&name, &HostFiles.read(path).map_err(unreadable)?);
        let spec = source.map_err(|rejection| rejection.0).and_then(|source| Spec::parse(&source)).map_err(refusal)?;
        let folder = std::path::absolute(path).map_err(unreadable)?.with_file_name("");
        let folder = folder.canonicalize().unwrap_or(folder);

        let mistake = |why: String| refusal(format!("bad spec at {name}\n  {why}"));
        let handed = handed_by(&spec, &folder).map_err(mistake)?;
        let mcp = StarterMcp::new(changes_to_mcp(&spec, &folder).map_err(mistake)?);
        let finder = Finder::new(&spec, texts_handed_out(&spec, &folder), mcp);
        let mut lab =
            Lab { spec, path: path.to_owned(), folder, handed, finder, faulting: Vec::new(), packs: Vec::new() };
        lab.check_cases()?;
        lab.ask_solution()?;
        Ok(lab)
    }

    /// The starter, the solution or a wrong answer.
    pub fn teachers_work(&self, named: &Path) -> Result<Work, Failure> {
        if self.finder.wants(Kind::Mcp) && self.spec.starter.as_deref() == Some(named) {
            return Ok(self.finder.mcp.unchanged());
        }
        let found = self.folder.join(named).canonicalize().map_err(|error| error.to_string()).and_then(|path| {
            if path.is_dir() || is_zip(&path) {
                return self.finder.among(&list(&path).map_err(|error| error.to_string())?, Owner::Teacher);
            }
            // Beside the spec it reads no more than a student's would.
            let own = path.parent().filter(|folder| !self.folder.starts_with(folder)).unwrap_or(&path);
            self.finder.in_file(&path, own, Owner::Teacher)
        });
        let mistake =
            |why| refusal(format!("bad spec at {}\n  cannot use {}: {why}", self.path.display(), named.display()));
        Ok(found.map_err(mistake)?.work)
    }

    pub fn confined(&self, work: Work) -> Confined {
        Confined { work, handed: self.handed.clone() }
    }

    fn check_cases(&mut self) -> Result<(), Failure> {
        let (mut systems, mut packs) = (Vec::<(&Case, System)>::new(), Vec::new());
        for case in &self.spec.cases {
            let mistake = |why: String| refusal(Spec::mistake(&self.path.display().to_string(), case, &why));
            let is_alike =
                |(other, _): &(&Case, System)| other.options == case.options && other.program == case.program;
            if !systems.iter().any(is_alike) {
                let (system, pack) = check_sources(case, &self.folder).map_err(mistake)?;
                systems.push((case, system));
                packs.extend(pack);
            }
            let mut alike = systems.iter().filter(|&known| is_alike(known));
            alike.try_for_each(|(_, system)| case.check_operators(system)).map_err(mistake)?;
        }
        self.packs = packs;
        Ok(())
    }

    fn ask_solution(&mut self) -> Result<(), Failure> {
        let Some(solution) = self.spec.solution.as_ref().filter(|_| self.spec.cases.iter().any(Case::needs_solution))
        else {
            return Ok(());
        };
        let launchers = Launchers::new(self.confined(self.teachers_work(solution)?));
        for case in self.spec.cases.iter_mut().filter(|case| case.needs_solution()) {
            let had_fault = case.fault.is_some();
            let asked = launchers.for_case(case).and_then(|launcher| ask_solution(case, &launcher));
            asked.map_err(|why| refusal(Spec::mistake(&self.path.display().to_string(), case, &why)))?;
            self.faulting.extend((case.fault.is_some() && !had_fault).then(|| case.clone()));
        }
        Ok(())
    }
}

fn refusal(message: String) -> Failure {
    Failure::new(Status::Usage, message)
}

fn handed_by(spec: &Spec, folder: &Path) -> Result<Handed, String> {
    let real = |file: &PathBuf| {
        let real = folder.join(file).canonicalize().map_err(|error| format!("cannot read {}: {error}", file.display()));
        real.map(PathBuf::into_os_string)
    };
    let handed = Handed { folder: folder.into(), files: spec.files.iter().map(real).collect::<Result<_, _>>()? };
    match spec.solution.iter().find(|solution| real(solution).is_ok_and(|real| handed.covers(Path::new(&real)))) {
        Some(solution) => Err(format!("Its `files` would let any submission read {}.", solution.display())),
        None => Ok(handed),
    }
}

/// The files in the starter of an OS lab. There need be no such folder.
fn changes_to_mcp(spec: &Spec, folder: &Path) -> Result<Contents, String> {
    let starter = spec.starter.as_ref().filter(|_| Finder::kinds_for(spec).contains(&Kind::Mcp));
    match starter.map(|starter| folder.join(starter)) {
        Some(path) if path.is_dir() => {
            Ok(gather(&list(&path).map_err(|error| error.to_string())?, Owner::Teacher)?.files)
        }
        Some(path) if path.extension().is_some() => {
            Err("With a `program`, the `starter` is microcode (.mc), or a folder for an MCP, such as \"mcp\"."
                .to_owned())
        }
        _ => Ok(Contents::new()),
    }
}

fn texts_handed_out(spec: &Spec, folder: &Path) -> Vec<String> {
    let programs = spec.cases.iter().filter_map(|case| case.program.as_ref());
    let named: HashSet<_> = spec.starter.iter().chain(&spec.files).chain(&spec.handout).chain(programs).collect();
    let all = named.into_iter().flat_map(|path| walkdir::WalkDir::new(folder.join(path))).flatten();
    let files = all.filter(|entry| entry.path().is_file()).filter_map(|entry| Disk.read(entry.path()).ok());
    files.map(|bytes| text_of(&bytes)).collect()
}

/// Gives the system that the case's options describe, and the pack that it uses.
fn check_sources(case: &Case, folder: &Path) -> Result<(System, Option<Pack>), String> {
    let run = arguments_of(case, folder)?;
    // With a student's microcode or MCP still to come, the teacher's sources may lack nothing but names.
    let is_excused = |message: &str| case.program.is_some() && lacks_a_name(message);
    let system = match run.options.system.load() {
        Ok(system) => system.without_warnings(),
        Err(failure) if is_excused(&failure.message) => System::standard(),
        Err(failure) => return Err(failure.message),
    };
    let errors = run.programs.iter().filter_map(|path| system.program(path, &HostFiles).err());
    if let Some(message) = errors.map(|error| error.to_string()).find(|message| !is_excused(message)) {
        return Err(message);
    }
    let pack = run.options.disk.map(|path| Pack::open(&path, Access::Copy)).transpose();
    Ok((system, pack.map_err(|failure| failure.message)?.map(|(pack, _)| pack)))
}

/// Whether a source was refused for something that other microcode or another MCP might declare.
fn lacks_a_name(message: &str) -> bool {
    !["cannot read", "cannot open", "cannot include", "bytes that are not text", "source too large", "expected "]
        .iter()
        .any(|cause| message.starts_with(cause))
}
