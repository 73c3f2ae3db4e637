//! What the grader reads: a lecturer's spec, and the zip that a course system gives.

#![allow(dead_code, reason = "the command line uses the rest of these modules")]

#[path = "../../../emulator/cli/check/archive.rs"]
mod archive;
#[path = "../../../emulator/cli/check/identity.rs"]
mod identity;
#[path = "../../../emulator/cli/check/names.rs"]
mod names;
#[path = "../../../emulator/cli/check/work.rs"]
mod work;

use b6700_grading::{Case, Spec};
use b6700_source::Source;
use tempfile::NamedTempFile;

use self::identity::Identity;

/// The students' copy of a spec must be a spec too, with just the cases that are not hidden.
pub fn spec(bytes: &[u8]) {
    let Ok(Ok(spec)) = Source::decode("spec.toml", bytes).map(|source| Spec::parse(&source)) else { return };
    spec.total();
    if spec.cases.iter().any(Case::needs_solution) {
        return;
    }
    if let Ok(Some(text)) = spec.for_students() {
        let copy = Spec::parse(&Source { name: "copy.toml".to_owned(), text }).unwrap();
        assert_eq!(copy.cases.len(), spec.cases.iter().filter(|case| !case.hidden).count());
    }
}

/// No name in a zip may lead out of it.
pub fn download(bytes: &[u8]) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(entries) = archive::list(file.path()) else { return };
    for entry in &entries {
        let (folder, name) = entry.path.split_once('/').unwrap_or((&entry.path, ""));
        drop((Identity::of_moodle(folder), Identity::of_canvas(folder), Identity::of_github(folder, name)));
    }
    let Ok(gathered) = archive::gather(&entries, work::Owner::Student) else { return };
    for path in gathered.files.keys() {
        assert_eq!(names::resolved(path).as_ref(), Some(path));
    }
}
