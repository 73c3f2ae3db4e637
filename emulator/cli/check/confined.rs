//! What a submission may read: its own files, and those that the spec hands it.
//!
//! Every translator reads through [`Files`], so this one implementation closes every route. Paths are compared once
//! their links and `..` have been followed.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use b6700_source::Files;

use crate::failure::{Failure, Status};
use crate::files::Disk;

pub struct Confined {
    /// The folder in which the submission lies, from which its paths count.
    pub folder: PathBuf,
    /// The file or the folder that is the student's.
    pub own: PathBuf,
    /// The spec's folder, and the files and folders that it hands to every submission.
    pub spec_folder: PathBuf,
    pub handed: Vec<PathBuf>,
}

impl Files for Confined {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let is_handed = |real: &PathBuf| self.handed.iter().any(|handed| real.starts_with(handed));
        let ordinary_file = |folder: &Path| folder.join(path).canonicalize().ok().filter(|real| real.is_file());
        let beside = ordinary_file(&self.folder).filter(|real| real.starts_with(&self.own) || is_handed(real));
        match beside.or_else(|| ordinary_file(&self.spec_folder).filter(is_handed)) {
            Some(real) => Disk.read(&real),
            // The answer is the same whether or not there is such a file, so that it tells the student nothing.
            None => Err(io::Error::new(io::ErrorKind::NotFound, self.refusal())),
        }
    }
}

impl Confined {
    fn refusal(&self) -> String {
        let rule = "It is not one of the submission's own files, nor among the `files` of the spec.";
        let hint = "\nThe files beside a submission are its own if it is graded with --own-folders.";
        format!("{rule}{}", if self.own.is_dir() { "" } else { hint })
    }
}

/// A submission, and how much around it is the student's.
pub struct Submission {
    /// As the teacher spelt it.
    pub given: PathBuf,
    /// With no links in it, except any that the student has made.
    pub path: PathBuf,
    /// That path, or its folder.
    pub own: PathBuf,
}

impl Submission {
    /// A file owns its folder only if the teacher says so, or if the class shows it by having one file name in folders
    /// side by side. A folder that holds the spec or another submission is nobody's.
    pub fn class(given: &[PathBuf], spec: &Path, own_folders: bool) -> Result<Vec<Submission>, Failure> {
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
            Ok(Submission { given: given.clone(), path: path.clone(), own: own.to_owned() })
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
