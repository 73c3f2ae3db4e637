//! Built microcode: a patch that is known to assemble, with everything that it includes, in one file.
//!
//! The file holds text and not microwords. Assembling it again binds the firmware's routines by name, so the patch
//! outlives the firmware that it was built against, and the debugger still has its lines to show.

use std::cell::RefCell;
use std::io;
use std::path::Path;

use b6700_source::stored::{Format, FormatError};
use b6700_source::{Files, Rejection, Source};

use crate::firmware::Firmware;

/// Microcode that adds operators to a firmware, or replaces them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The main file, then one for each `include`, in the order in which they are read.
    pub(crate) sources: Vec<Source>,
}

impl Patch {
    /// The envelope of its file.
    pub const FORMAT: Format = Format { noun: "microcode file", magic: b"B6700MIC", version: 1 };

    /// Checks that `source` assembles after the standard firmware, and gathers what it includes.
    pub fn build(source: Source, files: &dyn Files) -> Result<Patch, Rejection> {
        let standard = Firmware::standard();
        Ok(Patch { sources: standard.patched(source, files)?.sources.split_off(standard.sources.len()) })
    }

    /// `base` with this patch added. It reads no file.
    pub fn apply(&self, base: &Firmware) -> Result<Firmware, Rejection> {
        base.patched(self.sources[0].clone(), &SourcesInOrder(RefCell::new(self.sources[1..].iter())))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        Patch::FORMAT.seal(&self.sources)
    }

    /// Reads and checks the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Patch, FormatError> {
        let sources: Vec<Source> = Patch::FORMAT.open(bytes)?;
        if sources.is_empty() {
            return Err(Patch::FORMAT.inconsistent("it holds no microcode"));
        }
        Ok(Patch { sources })
    }
}

/// Answers each `include` with the next source. Paths are not compared, since another system may have spelt them.
struct SourcesInOrder<'p>(RefCell<std::slice::Iter<'p, Source>>);

impl Files for SourcesInOrder<'_> {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        let next = self.0.borrow_mut().next();
        next.map(|source| source.text.clone().into_bytes()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
