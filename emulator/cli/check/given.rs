//! The paths that `check` is given, and how much around each belongs to the same student.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Status};

/// A file or a folder on the command line.
pub struct Given {
    /// As the teacher spelt it.
    pub spelt: PathBuf,
    /// With no links in it, except any that the student has made.
    pub path: PathBuf,
    /// That path, or its folder.
    pub own: PathBuf,
}

impl Given {
    /// A file owns its folder only if the teacher says so, or if the class shows it by having one file name in folders
    /// side by side. A folder that holds the spec or another submission is nobody's.
    pub fn class(given: &[PathBuf], spec: &Path, own_folders: bool) -> Result<Vec<Given>, Failure> {
        let whole: Vec<_> = given.iter().map(|path| absolute(path)).collect();
        let mut namesakes = HashMap::<_, HashSet<_>>::new();
        let place_in_class =
            |path: &Path| (path.ancestors().nth(2).map(Path::to_owned), path.file_name().map(OsStr::to_owned));
        for path in &whole {
            namesakes.entry(place_in_class(path)).or_default().insert(path.clone());
        }
        let has_folder: Vec<_> =
            whole.iter().map(|path| own_folders || namesakes[&place_in_class(path)].len() > 1).collect();
        let paths: Vec<_> =
            whole.iter().zip(&has_folder).map(|(path, &has)| located(path, 1 + usize::from(has))).collect();

        let spec = [located(&absolute(spec), 1), spec.canonicalize().unwrap_or_default()];
        let mut held = HashMap::<_, usize>::new();
        for folder in paths.iter().collect::<HashSet<_>>().into_iter().flat_map(|path| path.ancestors()) {
            *held.entry(folder).or_default() += 1;
        }
        let is_shared = |folder: &Path| held[folder] > 1 || spec.iter().any(|spec| spec.starts_with(folder));
        let submission = |((given, path), has_folder): ((&PathBuf, &PathBuf), bool)| {
            if path.is_dir() && is_shared(path) {
                let message = format!("cannot grade {}: it holds the spec or another submission", given.display());
                return Err(Failure::new(Status::Usage, message));
            }
            let own = path.parent().filter(|folder| has_folder && !is_shared(folder)).unwrap_or(path);
            Ok(Given { spelt: given.clone(), path: path.clone(), own: own.to_owned() })
        };
        given.iter().zip(&paths).zip(has_folder).map(submission).collect()
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Follows the links in a path, except in so many of its last parts, which a student may have made.
fn located(path: &Path, students_parts: usize) -> PathBuf {
    let real = match (path.parent().zip(path.file_name()), students_parts) {
        (Some((folder, name)), 1..) => return located(folder, students_parts - 1).join(name),
        _ => path.canonicalize(),
    };
    real.unwrap_or_else(|_| path.to_owned())
}
