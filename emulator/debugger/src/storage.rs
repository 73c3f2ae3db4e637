//! The interface through which commands read and write files.

use std::io;
use std::path::Path;

use b6700_source::Files;
use b6700_source::stored::Format;

/// The files that commands can name. Microcode is read through [`Files::read`].
pub trait Storage: Files + Send {
    /// All of a file, however long. If its first bytes show that it is not of this format, those are enough.
    fn read_stored(&self, path: &Path, format: Format) -> io::Result<Vec<u8>>;

    /// Makes `bytes` the contents of a file.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Whether anything has this name.
    fn exists(&self, path: &Path) -> bool;

    /// Whether it is the name of a pipe or a device, which has no contents that a write could destroy.
    fn is_stream(&self, _: &Path) -> bool {
        false
    }
}

/// For a debugger that may use no files.
pub struct NoStorage;

fn refuse<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "this debugger has no files"))
}

impl Files for NoStorage {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        refuse()
    }
}

impl Storage for NoStorage {
    fn read_stored(&self, _: &Path, _: Format) -> io::Result<Vec<u8>> {
        refuse()
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        refuse()
    }

    fn exists(&self, _: &Path) -> bool {
        false
    }
}
