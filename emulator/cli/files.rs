//! Reading and writing the files that the user has named, and stdout.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use b6700_source::display::printable;
use b6700_source::{Files, MAX_SOURCE_BYTES, Source, has_suffix};
use clap::ArgMatches;
use include_dir::{Dir, DirEntry};

use crate::failure::{Failure, Status};
use crate::{interruption, output_file};

/// The host's own file system.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // One byte past the limit is enough to refuse a source, however long it is. An object file carries its sources,
        // so it may be longer than any of them.
        let is_object = has_suffix(path, "obj") && path.is_file();
        let (most, mut bytes) = (if is_object { u64::MAX } else { MAX_SOURCE_BYTES as u64 + 1 }, Vec::new());
        std::fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The same, except that a signal ends the wait for a file that is a pipe.
pub struct HostFiles;

impl Files for HostFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.is_file() {
            return Disk.read(path);
        }
        let path = path.to_owned();
        interruption::unless_interrupted(move || Disk.read(&path))
    }
}

/// The text of a file that the user has named.
pub fn source(path: &Path) -> Result<Source, Failure> {
    let bytes = HostFiles.read(path).map_err(|error| unreadable(path, error))?;
    Ok(Source::decode(&path.to_string_lossy(), &bytes)?)
}

/// Opens a file that may be a pipe, and so may wait for a writer.
pub fn open(path: &Path) -> io::Result<File> {
    let path = path.to_owned();
    interruption::unless_interrupted(move || match path.is_dir() {
        true => Err(io::ErrorKind::IsADirectory.into()),
        false => File::open(path),
    })
}

/// At most so many bytes of a file or a pipe.
pub fn read(input: impl Read + Send + 'static, most: u64) -> io::Result<Vec<u8>> {
    interruption::unless_interrupted(move || {
        let mut bytes = Vec::new();
        input.take(most).read_to_end(&mut bytes).map(|_| bytes)
    })
}

/// Makes the first of `STEM-1.SUFFIX`, `STEM-2.SUFFIX` and so on that is free, for work that would otherwise be lost.
/// It goes in the current folder, or in the folder for temporary files if nothing can be made here.
pub fn create_numbered(stem: &str, suffix: &str, bytes: &[u8]) -> Result<PathBuf, Failure> {
    let create_in = |folder: &Path| {
        let mut number = 1_u64;
        loop {
            let path = folder.join(format!("{stem}-{number}.{suffix}"));
            match output_file::create(&path, bytes) {
                Ok(()) => return Ok(path),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(unwritable(&path, error)),
            }
        }
    };
    create_in(Path::new("")).or_else(|failure| create_in(&std::env::temp_dir()).map_err(|_| failure))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    output_file::write(path, bytes).map_err(|error| unwritable(path, error))
}

/// Writes files under a folder, or nothing at all if a file is in the way. One that has the same contents is not.
pub fn write_new<'a>(contents: impl Iterator<Item = (&'a Path, &'a [u8])>, folder: &Path) -> Result<(), Failure> {
    let mut wanted: Vec<_> = contents.map(|(path, bytes)| (folder.join(path), bytes)).collect();
    wanted.retain(|(path, bytes)| !(path.is_file() && std::fs::read(path).is_ok_and(|there| there == *bytes)));
    if let Some((path, _)) = wanted.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(unwritable(path, "it exists, so nothing was copied"));
    }
    wanted.iter().try_for_each(|(path, bytes)| {
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| File::create_new(path)?.write_all(bytes)).map_err(|error| unwritable(path, error))
    })
}

/// The files of a folder that is built into the binary, by their paths within it.
pub fn embedded(top: &'static Dir) -> Vec<(PathBuf, &'static [u8])> {
    let contents = |entry: &'static DirEntry| {
        let name = Path::new(entry.path().file_name().unwrap_or_default());
        match entry {
            DirEntry::Dir(inner) => embedded(inner).into_iter().map(|(path, bytes)| (name.join(path), bytes)).collect(),
            DirEntry::File(file) => vec![(name.to_owned(), file.contents())],
        }
    };
    top.entries().iter().flat_map(contents).collect()
}

/// A file's text, however it was saved, for comparing with another's.
pub fn text_of(bytes: &[u8]) -> String {
    Source::decode("", bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), |source| source.text)
}

/// Refuses a command line on which a file that is to be written is also given for something else.
pub fn refuse_clashes(arguments: &ArgMatches) -> Result<(), Failure> {
    const WRITTEN: [&str; 9] = ["output", "stats", "key", "csv", "json", "moodle", "canvas", "gradescope", "github"];
    let paths_of =
        |id| arguments.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten().map(move |path| (id, path));
    let paths: Vec<_> = arguments.ids().flat_map(|id| paths_of(id.as_str())).collect();
    for &(id, path) in paths.iter().filter(|(id, _)| WRITTEN.contains(id)) {
        let is_same = |&&(other, also): &&(&str, &PathBuf)| {
            let matters = other != id && (also.exists() || WRITTEN.contains(&other));
            matters && output_file::would_overwrite(path, also)
        };
        let role = match paths.iter().find(is_same).map(|&(other, _)| other) {
            None => continue,
            Some("source" | "programs" | "submissions" | "microcode") => "the source",
            Some("pack" | "disk") => "the pack",
            Some(_) => "also given for something else",
        };
        return Err(unwritable(path, format!("it is {role}")));
    }
    arguments.subcommand().map_or(Ok(()), |(_, inner)| refuse_clashes(inner))
}

/// A path as it may be shown on stdout.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub fn unreadable(path: &Path, why: impl Display) -> Failure {
    Failure::new(Status::Usage, format!("cannot read {}: {why}", path.display()))
}

pub fn unwritable(path: &Path, why: impl Display) -> Failure {
    Failure::new(Status::Usage, format!("cannot write {}: {why}", path.display()))
}

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(Failure::output)
}
