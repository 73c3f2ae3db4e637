//! The microcode that the user is working on, and the files that it came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use b6700_microcode::{Firmware, Patch};
use b6700_runner::{Layer, Microprogram};
use b6700_source::{Files, Source};

use crate::error::{Error, Result};
use crate::storage::Storage;

/// The microcode as the user last left it. It does not go back in time with the machine, so that `reload` can apply it
/// at an earlier cycle.
#[derive(Clone, Debug)]
pub(crate) struct EditedMicrocode {
    pub layers: Vec<Layer>,
    /// For each source that has a file, where that is and what it held when it was last read or written.
    files: BTreeMap<String, (PathBuf, String)>,
}

fn read_source(name: &str, path: &Path, files: &dyn Files) -> Result<Source> {
    Ok(Source::decode(name, &files.read(path).map_err(|error| Error::file(path, error))?)?)
}

impl EditedMicrocode {
    pub fn new(microprogram: &Microprogram, files: &dyn Files) -> EditedMicrocode {
        let mut microcode = EditedMicrocode { layers: Vec::new(), files: BTreeMap::new() };
        microcode.adopt(microprogram, files);
        microcode
    }

    /// Takes up microcode that has assembled, and notes which of its patches' sources are files.
    pub fn adopt(&mut self, microprogram: &Microprogram, files: &dyn Files) {
        self.layers.clone_from(&microprogram.layers);
        for source in self.layers.iter().skip(1).filter(|layer| !layer.is_copy).flat_map(|layer| &layer.sources) {
            let path = Path::new(&source.name);
            if read_source(&source.name, path, files).is_ok_and(|on_disk| on_disk == *source) {
                self.files.insert(source.name.clone(), (path.to_owned(), source.text.clone()));
            }
        }
    }

    /// The latest text of a source.
    pub fn source(&self, name: &str) -> Option<&Source> {
        self.layers.iter().rev().flat_map(|layer| &layer.sources).find(|source| source.name == name)
    }

    /// Adds a patch, or replaces the one that came from the same file.
    pub fn load(&mut self, path: &Path, everywhere: bool, files: &dyn Files) -> Result<()> {
        let bytes = files.read(path).map_err(|error| Error::file(path, error))?;
        let sources = if Patch::FORMAT.recognises(&bytes) {
            let built =
                Patch::from_bytes(&bytes).map_err(|error| Error::file(path, error))?.apply(Firmware::standard())?;
            built.layers().last().unwrap_or_default().to_vec()
        } else {
            vec![Source::decode(&path.to_string_lossy(), &bytes)?]
        };
        let layer = Layer { sources, everywhere, is_copy: false };
        match self.layers.iter_mut().skip(1).find(|old| !old.is_copy && old.sources[0].name == layer.sources[0].name) {
            Some(old) => *old = layer,
            None => self.layers.push(layer),
        }
        Ok(())
    }

    /// Gives a source new text.
    pub fn replace(&mut self, edited: Source) -> Result<()> {
        let holds = |layer: &Layer| layer.sources.iter().any(|source| source.name == edited.name);
        let mut index =
            self.layers.iter().rposition(holds).ok_or_else(|| Error::unknown("microcode file", &edited.name, []))?;
        if index == 0 {
            self.layers.insert(1, Layer { is_copy: true, ..self.layers[0].clone() });
            index = 1;
        }
        let sources = self.layers[index].sources.iter_mut();
        sources.filter(|source| source.name == edited.name).for_each(|source| source.text.clone_from(&edited.text));
        Ok(())
    }

    /// Reads again each file that has changed on disk. One that has not keeps any edits made here.
    pub fn reread(&mut self, files: &dyn Files) -> Result<()> {
        for (name, (path, known)) in self.files.clone() {
            if self.source(&name).is_some() {
                let source = read_source(&name, &path, files)?;
                if source.text != known {
                    self.files.insert(name, (path, source.text.clone()));
                    self.replace(source)?;
                }
            }
        }
        Ok(())
    }

    /// Writes a source to a file, which `reload` reads from then on. Only its own file is ever overwritten.
    pub fn write(&mut self, source: &Source, path: Option<&Path>, storage: &dyn Storage) -> Result<PathBuf> {
        let own = self.files.get(&source.name);
        let path = path.or(own.map(|(path, _)| path.as_path())).unwrap_or(Path::new(&source.name)).to_owned();
        let is_unchanged =
            |known: &str| read_source(&source.name, &path, storage).is_ok_and(|on_disk| on_disk.text == known);
        if storage.exists(&path) && !own.is_some_and(|(own, known)| *own == path && is_unchanged(known)) {
            return Err(Error::file(&path, "it exists, with text that would be lost").note("Name another file."));
        }
        storage.write(&path, source.text.as_bytes()).map_err(|error| Error::file(&path, error))?;
        self.files.insert(source.name.clone(), (path.clone(), source.text.clone()));
        Ok(path)
    }
}
