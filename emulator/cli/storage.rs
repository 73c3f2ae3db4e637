//! The files that the debugger's commands read and write.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use b6700_debugger::Storage;
use b6700_source::Files;
use b6700_source::stored::Format;

use crate::files::Disk;
use crate::output_file;

/// The host's file system. Pipes and devices are not read, since the screen could not break off a wait for one.
#[derive(Default)]
pub struct DiskStorage {
    /// Where microcode is read from instead, as for a submission that is being graded.
    pub confined: Option<Arc<dyn Files + Send + Sync>>,
}

fn require_ordinary(path: &Path) -> io::Result<()> {
    if path.metadata()?.is_file() { Ok(()) } else { Err(io::Error::other("it is not an ordinary file")) }
}

impl Files for DiskStorage {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match &self.confined {
            Some(files) => files.read(path),
            None => require_ordinary(path).and_then(|()| Disk.read(path)),
        }
    }
}

impl Storage for DiskStorage {
    fn read_stored(&self, path: &Path, format: Format) -> io::Result<Vec<u8>> {
        require_ordinary(path)?;
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(format.magic.len() as u64).read_to_end(&mut bytes)?;
        if format.recognises(&bytes) {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        output_file::write(path, bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_stream(&self, path: &Path) -> bool {
        output_file::is_stream(path)
    }
}
