//! Dividing what `check` was given among the students: single files and folders, and the downloads of a whole class.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::archive::{Entry, gather, is_zip, list};
use super::finder::{Finder, Found, included_names};
use super::given::Given;
use super::identity::Identity;
use super::names::{Name, file_name, without_suffix};
use super::work::{Kind, Owner};
use crate::failure::Failure;
use crate::files::{text_of, unreadable};

/// How many folders, one in another, may wrap a download.
const WRAPPING_FOLDERS: usize = 16;

/// What one student has handed in.
pub struct Submission {
    /// Where it is: a path as the teacher spelt it, and then its place in the download if it is part of one.
    pub place: String,
    /// What its account calls it.
    pub label: String,
    pub identity: Identity,
    parts: Parts,
}

enum Parts {
    File { path: PathBuf, own: PathBuf },
    Several(Vec<Entry>),
    Unreadable(String),
}

/// The entries in a folder, under the first part of their paths. Each keeps the rest of its path.
type Groups = BTreeMap<String, Vec<Entry>>;

impl Submission {
    /// With `is_single`, no path is taken for a download.
    pub fn all(paths: &[Given], finder: &Finder, is_single: bool) -> Result<Vec<Submission>, Failure> {
        let mut all: Vec<Submission> = Vec::new();
        for given in paths {
            let (spelt, identity) = (given.spelt.display().to_string(), identity_of(given));
            let (is_alone, may_be_class) = (paths.len() == 1, !is_single && identity.id.is_none());
            let parts = match &given.path {
                path if path.ancestors().any(Path::is_symlink) => Parts::Unreadable("It is a link.".to_owned()),
                // A download whose name is mistyped must not replace the class's marks with one empty record.
                path if path.is_dir() || is_zip(path) || (is_alone && !path.exists()) => match list(path) {
                    Ok(entries) => Parts::Several(entries),
                    Err(error) if is_alone && may_be_class => {
                        return Err(unreadable(&given.spelt, error));
                    }
                    Err(error) => Parts::Unreadable(format!("It cannot be read: {error}.")),
                },
                path => Parts::File { path: path.clone(), own: given.own.clone() },
            };
            if let (Parts::Several(entries), true) = (&parts, may_be_class)
                && let Some(class) = divide(entries, &spelt, &file_name(&given.path), finder, is_alone, 0)
            {
                all.extend(class);
                continue;
            }
            // Moodle gives a student one folder for files and another for text that was typed in.
            let same = all.last_mut().filter(|last| identity.id.is_some() && last.identity == identity);
            match (same.map(|same| &mut same.parts), parts) {
                (Some(Parts::Several(earlier)), Parts::Several(more)) => earlier.extend(more),
                (_, parts) => all.push(Submission { place: spelt.clone(), label: spelt, identity, parts }),
            }
        }
        Ok(all)
    }

    /// The error says why the work could not be found.
    pub fn find(&self, finder: &Finder) -> Result<Found, String> {
        match &self.parts {
            Parts::File { path, own } => finder.in_file(path, own, Owner::Student),
            Parts::Several(entries) => finder.among(entries, Owner::Student),
            Parts::Unreadable(why) => Err(why.clone()),
        }
    }
}

/// Who a path on the command line belongs to, by its own name or by that of the folder that it is in.
fn identity_of(given: &Given) -> Identity {
    let names: Vec<_> = given.path.ancestors().take(3).map(file_name).chain([const { String::new() }; 2]).collect();
    let by_folder = |at: usize| {
        let moodle = Identity::of_moodle(&names[at]).map(|(identity, _)| identity);
        moodle.or_else(|| Identity::of_github(&names[at + 1], &names[at]))
    };
    let canvas = || Identity::of_canvas(&names[0]).filter(|_| given.path.is_file()).map(|(identity, _)| identity);
    let own = file_name(&given.own);
    let unknown = || Identity::unknown(if given.own.is_dir() { &own } else { without_suffix(&own) });
    by_folder(1).or_else(|| by_folder(0)).or_else(canvas).unwrap_or_else(unknown)
}

fn grouped(entries: &[Entry]) -> Groups {
    let mut groups = Groups::new();
    for mut entry in entries.iter().cloned() {
        let whole = std::mem::take(&mut entry.path);
        let (top, rest) = whole.split_once('/').unwrap_or((&whole, ""));
        entry.path = rest.to_owned();
        groups.entry(top.to_owned()).or_default().push(entry);
    }
    groups.remove("");
    groups
}

fn is_file(group: &[Entry]) -> bool {
    group.iter().all(|entry| !entry.is_folder && entry.path.is_empty())
}

/// A group's entries, with this name for the one that is the group itself.
fn named(group: &[Entry], name: &str) -> Vec<Entry> {
    let mut entries = group.to_vec();
    entries.iter_mut().filter(|entry| entry.path.is_empty()).for_each(|entry| name.clone_into(&mut entry.path));
    entries
}

/// The students in the folder `name`, or `None` if it is all one student's. Only the names at one level are read, so
/// nothing that students call their own files makes them someone else. `may_guess` allows a class that no course
/// system has named, and `depth` counts the folders that wrap this one.
fn divide(
    entries: &[Entry],
    place: &str,
    name: &str,
    finder: &Finder,
    may_guess: bool,
    depth: usize,
) -> Option<Vec<Submission>> {
    let groups = grouped(entries);
    let folder = name.strip_suffix(".zip").unwrap_or(name);
    let is_from_canvas = |top: &str| Identity::of_canvas(top).is_some() && Identity::of_moodle(top).is_none();
    let canvas_files = groups.iter().filter(|(top, group)| is_file(group) && is_from_canvas(top)).count();

    let read: for<'a> fn(&str, &'a str) -> Option<(Identity, &'a str)> =
        if groups.keys().any(|top| Identity::of_github(folder, top).is_some()) {
            |folder, top| Some((Identity::of_github(folder, top)?, top))
        } else if 2 * canvas_files > groups.len() {
            |_, top| Identity::of_canvas(top)
        } else if groups.keys().any(|top| Identity::of_moodle(top).is_some()) {
            |_, top| Identity::of_moodle(top)
        } else if let Some((top, group)) = only_folder(&groups).filter(|_| depth < WRAPPING_FOLDERS) {
            return divide(group, &format!("{}/{top}", place.trim_end_matches('/')), top, finder, may_guess, depth + 1);
        } else if may_guess && is_class(&groups, finder) {
            |_, _| None
        } else {
            return None;
        };

    // Whatever belongs to no known student is reported under its own name, so that nothing is left out in silence.
    let mut students = BTreeMap::<_, (&str, Vec<Entry>)>::new();
    for (top, group) in &groups {
        let known = read(folder, top);
        let stray = known.is_none().then_some(top);
        let (identity, file) =
            known.unwrap_or_else(|| (Identity::unknown(if is_file(group) { without_suffix(top) } else { top }), top));
        students.entry((identity, stray)).or_insert((top, Vec::new())).1.extend(named(group, file));
    }
    let submission = |((identity, stray), (top, entries)): ((Identity, Option<&String>), _)| Submission {
        place: format!("{}/{top}", place.trim_end_matches('/')),
        label: stray.cloned().unwrap_or_else(|| identity.label()),
        identity,
        parts: Parts::Several(entries),
    };
    Some(students.into_iter().map(submission).collect())
}

/// The folder that wraps all the rest, as when a download has been unpacked and zipped again.
fn only_folder(groups: &Groups) -> Option<(&String, &Vec<Entry>)> {
    let is_paperwork = |top: &str| ["csv", "json", "yml", "md"].contains(&Name::of(top).suffix.as_str());
    let mut others = groups.iter().filter(|(top, group)| !(is_file(group) && is_paperwork(top)));
    others.next().filter(|(_, group)| !is_file(group) && others.next().is_none())
}

/// Whether several of the files and folders could each be a student's work, and are not parts of one.
fn is_class(groups: &Groups, finder: &Finder) -> bool {
    let is_mcp_lab = finder.wants(Kind::Mcp);
    let is_root = |(top, group): (&String, &Vec<Entry>)| match is_file(group) {
        true => finder.is_expected(&Name::of(top)),
        false => is_mcp_lab && finder.mcp.has_folder(top),
    };
    let could_be_work = |path: &str, is_in_folder: bool| {
        let name = Name::of(path);
        let is_part_of_mcp = is_mcp_lab && name.suffix == "alg";
        name.is_zip()
            || finder.kind_by_suffix(&name).is_some()
            || (is_in_folder && (is_part_of_mcp || name.suffix.is_empty()))
    };
    let holds_work = |top: &str, group: &[Entry]| match is_file(group) {
        true => could_be_work(top, false),
        false => group.iter().any(|entry| !entry.is_folder && could_be_work(&entry.path, true)),
    };
    let sources =
        groups.iter().filter(|(top, group)| is_file(group) && finder.kind_by_suffix(&Name::of(top)).is_some());
    let gathered = sources.filter_map(|(top, group)| gather(&named(group, top), Owner::Student).ok());
    let texts: Vec<_> = gathered.flat_map(|one| one.files.into_values()).map(|bytes| text_of(&bytes)).collect();
    let included = included_names(texts.iter().map(String::as_str));
    let works = groups.iter().filter(|(top, group)| holds_work(top, group) && !included.contains(&top.to_lowercase()));
    !groups.iter().any(is_root) && works.count() > 1
}
