//! Writing files and stdout.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use crate::failure::{Failure, Status};

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    b6700_microcode::stored::write(path, bytes).map_err(|error| unwritable(path, error))
}

/// Refuses a command line on which a file that is to be written is also given for something else.
pub fn refuse_clashes(arguments: &ArgMatches) -> Result<(), Failure> {
    const WRITTEN: [&str; 5] = ["output", "stats", "key", "csv", "json"];
    let paths_of =
        |id| arguments.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten().map(move |path| (id, path));
    let paths: Vec<_> = arguments.ids().flat_map(|id| paths_of(id.as_str())).collect();
    for &(id, path) in paths.iter().filter(|(id, path)| WRITTEN.contains(id) && (path.is_file() || !path.exists())) {
        let is_same = |&&(other, also): &&(&str, &PathBuf)| match path.canonicalize() {
            Ok(path) => other != id && also.canonicalize().is_ok_and(|also| also == path),
            Err(_) => other != id && WRITTEN.contains(&other) && also == path,
        };
        let role = match paths.iter().find(is_same).map(|&(other, _)| other) {
            None => continue,
            Some("source" | "programs" | "submissions" | "microcode") => "the source",
            Some("pack" | "disk") => "the pack",
            Some(_) => "also given for something else",
        };
        return Err(Failure::new(Status::Usage, format!("cannot write {}: it is {role}", path.display())));
    }
    arguments.subcommand().map_or(Ok(()), |(_, inner)| refuse_clashes(inner))
}

pub fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::new(Status::Usage, format!("cannot write {}: {error}", path.display()))
}

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(Failure::output)
}
