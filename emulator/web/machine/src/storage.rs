//! The files that the debugger's commands can name: the project's, and those passing to or from the user's computer.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use b6700_debugger::Storage;
use b6700_source::Files;
use b6700_source::stored::Format;

use crate::project::Project;

/// Clones share the files in transit, so the session can take what the debugger has written.
#[derive(Clone)]
pub struct BrowserStorage {
    project: Arc<Project>,
    in_transit: Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>,
}

impl BrowserStorage {
    pub fn new(project: Project) -> BrowserStorage {
        BrowserStorage { project: Arc::new(project), in_transit: Arc::default() }
    }

    pub fn in_transit(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<u8>>> {
        self.in_transit.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for BrowserStorage {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.in_transit().get(path).cloned().map_or_else(|| self.project.read(path), Ok)
    }
}

impl Storage for BrowserStorage {
    fn read_stored(&self, path: &Path, _: Format) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.in_transit().insert(path.to_owned(), bytes.to_vec());
        Ok(())
    }

    /// What is written becomes a download, so it never overwrites anything.
    fn exists(&self, _: &Path) -> bool {
        false
    }
}
