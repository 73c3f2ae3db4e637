//! The microcode of a running machine, and changing it.
//!
//! The microstore holds layers: the firmware as it was at halt/load, and then the patches. To edit a file of the
//! firmware is to load a second, edited copy of all of it as the first patch. So a change to a shared routine reaches
//! every operator that calls it, while the MCP goes on running the original.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::Disk;
use crate::output_file;
use b6700_host::Input;
use b6700_microcode::layout::{MICROCODED, PROGRAM_ENTRY, SYSTEM_ENTRY};
use b6700_microcode::microword::{Action, MICROSTORE_WORDS, Microword, Register, Vector};
use b6700_microcode::word::{Tag, Word};
use b6700_microcode::{Firmware, Patch};
use b6700_source::{Files, Rejection, Source};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The firmware, or one patch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Layer {
    /// The main file, and then those that it includes.
    pub sources: Vec<Source>,
    /// Whether the MCP runs all of its operators too, whatever their headings say.
    pub everywhere: bool,
    /// Whether it is the edited copy of the firmware.
    pub is_copy: bool,
}

/// The disk, without its pipes and devices. A wait for one of those could not be broken off from the screen.
pub(crate) struct OrdinaryFiles;

impl Files for OrdinaryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        require_ordinary(path).and_then(|()| Disk.read(path))
    }
}

pub(crate) fn require_ordinary(path: &Path) -> io::Result<()> {
    if path.metadata()?.is_file() { Ok(()) } else { Err(io::Error::other("it is not an ordinary file")) }
}

/// A layer's own files come before any others, since they may have been edited.
struct LayerFiles<'a>(&'a Layer, &'a dyn Files);

impl Files for LayerFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let own = self.0.sources.iter().find(|source| Path::new(&source.name) == path);
        own.map_or_else(|| self.1.read(path), |source| Ok(source.text.clone().into_bytes()))
    }
}

/// Layers, assembled.
#[derive(Clone, Debug)]
pub(crate) struct Microprogram {
    pub layers: Vec<Layer>,
    pub firmware: Firmware,
    /// The microstore's contents, and each operator's entry word.
    pub words: Vec<Microword>,
    pub entries: Vec<Word>,
    /// The micro-addresses that follow a change of the running stack.
    pub switches: Vec<u16>,
}

impl Microprogram {
    /// A firmware as it stands.
    pub fn of(firmware: Firmware) -> Microprogram {
        let layer = |sources: &[Source]| Layer { sources: sources.to_vec(), everywhere: false, is_copy: false };
        let writes_snr = |word: &Microword| word.writes().any(|slot| slot.register == Register::Snr);
        let successor = |(word, at): (&Microword, u16)| match word.then {
            Action::Next => Some(at + 1),
            Action::Goto(distance) | Action::Call(distance) => Some(at.wrapping_add_signed(distance)),
            _ => None,
        };
        Microprogram {
            layers: firmware.layers().map(layer).collect(),
            words: firmware.words().to_vec(),
            entries: firmware.entry_words().collect(),
            switches: firmware
                .words()
                .iter()
                .zip(0..)
                .filter(|(word, _)| writes_snr(word))
                .filter_map(successor)
                .collect(),
            firmware,
        }
    }

    pub fn assemble(mut layers: Vec<Layer>, files: &dyn Files) -> std::result::Result<Microprogram, Rejection> {
        let (mut firmware, mut entries, mut vectors) = (Firmware::empty(), Vec::<Word>::new(), 0);
        for layer in &mut layers {
            let main = layer.sources.first().ok_or_else(|| Rejection("microcode with no source".to_owned()))?;
            let patched = firmware.patched(main.clone(), &LayerFiles(layer, files))?;
            layer.sources = patched.sources()[firmware.sources().len()..].to_vec();
            let mut before = firmware.entry_words();
            for (index, new) in patched.entry_words().enumerate() {
                match before.next() {
                    None => entries.push(new),
                    Some(old) if old == new => {}
                    Some(_) if layer.everywhere => entries[index] = new.with(SYSTEM_ENTRY, new.get(PROGRAM_ENTRY)),
                    Some(old) if old.get(SYSTEM_ENTRY) != new.get(SYSTEM_ENTRY) => entries[index] = new,
                    Some(_) => entries[index] = entries[index].with(PROGRAM_ENTRY, new.get(PROGRAM_ENTRY)),
                }
            }
            drop(before);
            if layer.is_copy && layer.everywhere {
                vectors = firmware.words().len() as i16;
            }
            firmware = patched;
        }
        let mut microprogram = Microprogram { layers, entries, ..Microprogram::of(firmware) };
        // The host enters by fixed addresses, so a copy that is to serve everyone must be reached from those.
        for vector in [Vector::NotMicrocode, Vector::Interrupt, Vector::Alarm].into_iter().filter(|_| vectors > 0) {
            microprogram.words[vector as usize] = Microword { then: Action::Goto(vectors), ..Microword::default() };
        }
        Ok(microprogram)
    }

    /// What turns a machine that runs `old` into one that runs this. Level 0 keeps the cells that it had at halt/load,
    /// when it held `booted`'s operators and lay at `level_0`.
    pub fn changes(&self, old: &Microprogram, booted: &Firmware, level_0: u32) -> Vec<Input> {
        let mut words = self.words.clone();
        words.resize(words.len().max(old.words.len()), Microword::default());
        let nowhere = MICROSTORE_WORDS as u64 - 1;
        let gone =
            Word::new(Tag::Program, 0).with(MICROCODED, 1).with(PROGRAM_ENTRY, nowhere).with(SYSTEM_ENTRY, nowhere);
        let entries = booted.operators().iter().map(|operator| {
            let index = self.firmware.operators().iter().position(|one| one.name == operator.name);
            Input::Word(level_0 + u32::from(operator.couple.offset()), index.map_or(gone, |index| self.entries[index]))
        });
        entries.chain([Input::Microwords(0, words)]).collect()
    }
}

/// The microcode as the user last left it. It does not go back in time with the machine, so that `reload` can apply it
/// at an earlier cycle.
#[derive(Clone, Debug)]
pub(crate) struct Workshop {
    pub layers: Vec<Layer>,
    /// For each source that has a file, where that is and what it held when it was last read or written.
    files: BTreeMap<String, (PathBuf, String)>,
}

fn read_source(name: &str, path: &Path, files: &dyn Files) -> Result<Source> {
    Ok(Source::decode(name, &files.read(path).map_err(|error| Error::file(path, error))?)?)
}

impl Workshop {
    pub fn new(microprogram: &Microprogram, files: &dyn Files) -> Workshop {
        let mut workshop = Workshop { layers: Vec::new(), files: BTreeMap::new() };
        workshop.adopt(microprogram, files);
        workshop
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
    pub fn write(&mut self, source: &Source, path: Option<&Path>) -> Result<PathBuf> {
        let own = self.files.get(&source.name);
        let path = path.or(own.map(|(path, _)| path.as_path())).unwrap_or(Path::new(&source.name)).to_owned();
        let is_unchanged =
            |known: &str| read_source(&source.name, &path, &OrdinaryFiles).is_ok_and(|on_disk| on_disk.text == known);
        if path.exists() && !own.is_some_and(|(own, known)| *own == path && is_unchanged(known)) {
            return Err(Error::file(&path, "it exists, with text that would be lost").note("Name another file."));
        }
        output_file::write(&path, source.text.as_bytes()).map_err(|error| Error::file(&path, error))?;
        self.files.insert(source.name.clone(), (path.clone(), source.text.clone()));
        Ok(path)
    }
}
