//! Writing a file that the user has named, so that nothing changes but its contents.
//!
//! The contents are first gathered in a file with no name, so a process that dies meanwhile leaves nothing behind and
//! the old file whole. They are then put in place by a rename, which no reader sees half of. Where a rename would lose
//! something, such as a second link or another owner, the old file is written over instead.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Makes `bytes` the contents of the file at `path`.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// The same, for contents that are made as they are written. `fill` is not called if the file cannot be written.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let buffered = |file: &mut dyn Write| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer).and_then(|()| writer.flush())
    };
    match Destination::of(path) {
        Destination::Stdout => buffered(&mut io::stdout()),
        Destination::Stderr => buffered(&mut io::stderr()),
        Destination::Stream => buffered(&mut File::options().append(true).open(path)?),
        Destination::File(path) => {
            let old = path.try_exists()?.then(|| open_writable(&path)).transpose()?;
            let mut contents = match tempfile::tempfile_in(folder_of(&path)) {
                Err(_) if old.is_some() => tempfile::tempfile()?,
                beside => beside?,
            };
            buffered(&mut contents)?;
            put_in_place(&path, old, &mut contents)
        }
    }
}

/// Makes a file where there is none, and waits until it and its name are on the disk.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    if let Err(error) = file.write_all(bytes).and_then(|()| file.sync_all()) {
        drop(file);
        return fs::remove_file(path).and(Err(error));
    }
    sync_folder_of(path);
    Ok(())
}

/// Opens a file to be written over. One that is marked read-only is refused even to a user whom the host would let.
pub fn open_writable(path: &Path) -> io::Result<File> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path)
}

/// Whether writing to `output` would destroy what is in `other`, or what has just been written to that name.
pub fn would_overwrite(output: &Path, other: &Path) -> bool {
    match (Destination::of(output), Destination::of(other)) {
        (Destination::File(output), _) if output.exists() => {
            other.is_file() && same_file::is_same_file(output, other).unwrap_or(false)
        }
        (Destination::File(output), Destination::File(other)) => output == other,
        _ => false,
    }
}

/// Whether `path` names a device, a pipe or one of this process's own streams, which are added to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    !matches!(Destination::of(path), Destination::File(_))
}

enum Destination {
    /// The shell has opened these already, perhaps to append, and other output shares their position.
    Stdout,
    Stderr,
    /// A device, a pipe, or a name such as `/dev/fd/3` for a file that the shell has opened.
    Stream,
    /// An ordinary file, which need not exist, by a path with no links in it.
    File(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> Destination {
        let is = |stream: io::Result<same_file::Handle>| {
            stream.is_ok_and(|stream| same_file::Handle::from_path(path).is_ok_and(|named| named == stream))
        };
        match path.metadata() {
            Ok(metadata) if !metadata.is_file() => return Destination::Stream,
            Ok(_) if is(same_file::Handle::stdout()) => return Destination::Stdout,
            Ok(_) if is(same_file::Handle::stderr()) => return Destination::Stderr,
            _ => {}
        }
        // `canonicalize` would not do, since it fails on a link to a file that has yet to be made.
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let Ok(folder) = folder_of(&path).canonicalize() else { break };
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder == Path::new("/dev/fd")) {
                return Destination::Stream;
            }
            let Some(name) = path.file_name().filter(|_| !ends_in_separator(&path)) else { break };
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) => return Destination::File(folder.join(name)),
            }
        }
        Destination::File(path)
    }
}

fn ends_in_separator(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn put_in_place(path: &Path, old: Option<File>, contents: &mut File) -> io::Result<()> {
    // Opened as any new file is, so that it gets the usual permissions and not a temporary file's.
    let new = tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name));
    let mut new = match (new, old) {
        (new, None) => new?,
        (Ok(new), Some(old)) if can_stand_in(new.as_file(), &old) => new,
        (new, Some(old)) => {
            drop(new);
            return write_over(old, contents);
        }
    };
    contents.rewind()?;
    io::copy(contents, new.as_file_mut())?;
    new.as_file().sync_all()?;
    match new.persist(path) {
        Ok(_) => sync_folder_of(path),
        // A file that is mounted by itself, as in a container, can be written but not replaced.
        Err(_) if path.is_file() => write_over(open_writable(path)?, contents)?,
        Err(refusal) => return Err(refusal.error),
    }
    Ok(())
}

/// Gives a new, empty file the permissions of an old one, and says whether a rename would then lose nothing.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &File) -> bool {
    use std::os::unix::fs::MetadataExt;

    // Access control lists are extended attributes.
    #[cfg(target_os = "linux")]
    if [new, old].into_iter().any(|file| rustix::fs::flistxattr(file, &mut [0_u8; 0]).is_ok_and(|bytes| bytes > 0)) {
        return false;
    }
    let (Ok(made), Ok(kept)) = (new.metadata(), old.metadata()) else { return false };
    kept.nlink() == 1
        && (made.uid(), made.gid()) == (kept.uid(), kept.gid())
        && new.set_permissions(kept.permissions()).is_ok()
}

/// The standard library can read neither a file's links nor its access control list on Windows.
#[cfg(not(unix))]
fn can_stand_in(_: &File, _: &File) -> bool {
    false
}

/// The part that makes the file longer goes first, so that a full disk is met while the old contents are whole.
fn write_over(mut old: File, contents: &mut File) -> io::Result<()> {
    let (old_length, new_length) = (old.seek(SeekFrom::End(0))?, contents.metadata()?.len());
    contents.seek(SeekFrom::Start(old_length))?;
    if let Err(error) = io::copy(contents, &mut old) {
        return old.set_len(old_length).and(Err(error));
    }
    contents.rewind()?;
    old.rewind()?;
    io::copy(&mut io::Read::take(contents, old_length), &mut old)?;
    old.set_len(new_length)?;
    old.sync_all()
}

/// A new name outlasts a power cut only once its folder is on the disk. The file is written by now, so it is no error
/// that some hosts and some file systems cannot open or sync a folder.
fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}
