//! Writing files and stdout.

use std::io::{self, Write};
use std::path::Path;

use crate::failure::{Failure, Status};

/// Writes a file under a temporary name and renames it, so that no reader ever sees half of one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let attempt = || -> io::Result<()> {
        // A device or a pipe is not to be replaced, and a link is to be written through.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opened as any new file is, so that it gets the usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        file.write_all(bytes)?;
        file.persist(&path)?;
        Ok(())
    };
    attempt().map_err(|error| Failure::new(Status::Usage, format!("cannot write {}: {error}", path.display())))
}

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(Failure::output)
}
