//! Reading real files.

use std::io::{self, Read};
use std::path::Path;

use b6700_source::{Files, MAX_SOURCE_BYTES};

/// The host's own file system.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // One byte past the limit is enough to refuse a source, however long it is. An object file carries its sources,
        // so it may be longer than any of them.
        let is_object = path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("obj")) && path.is_file();
        let (most, mut bytes) = (if is_object { u64::MAX } else { MAX_SOURCE_BYTES as u64 + 1 }, Vec::new());
        std::fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
