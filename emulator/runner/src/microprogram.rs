//! The microcode of a running machine, and changing it.
//!
//! The microstore holds layers: the firmware as it was at halt/load, and then the patches. To edit a file of the
//! firmware is to load a second, edited copy of all of it as the first patch. So a change to a shared routine reaches
//! every operator that calls it, while the MCP goes on running the original.

use std::io;
use std::path::Path;

use b6700_host::Input;
use b6700_microcode::Firmware;
use b6700_microcode::layout::{MICROCODED, PROGRAM_ENTRY, SYSTEM_ENTRY};
use b6700_microcode::microword::{Action, MICROSTORE_WORDS, Microword, Register, Vector};
use b6700_microcode::word::{Tag, Word};
use b6700_source::{Files, Rejection, Source};
use serde::{Deserialize, Serialize};

/// The firmware, or one patch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer {
    /// The main file, and then those that it includes.
    pub sources: Vec<Source>,
    /// Whether the MCP runs all of its operators too, whatever their headings say.
    pub everywhere: bool,
    /// Whether it is the edited copy of the firmware.
    pub is_copy: bool,
}

/// A layer's own files come before any others, since they may have been edited.
struct LayerFiles<'a>(&'a Layer, &'a dyn Files);

impl Files for LayerFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.sources.as_slice().read(path).or_else(|_| self.1.read(path))
    }
}

/// Layers, assembled.
#[derive(Clone, Debug)]
pub struct Microprogram {
    /// The firmware, and then the patches.
    pub layers: Vec<Layer>,
    /// All of them together, with their debug tables.
    pub firmware: Firmware,
    /// The microstore's contents.
    pub words: Vec<Microword>,
    /// Each operator's entry word.
    pub entries: Vec<Word>,
    /// The micro-addresses that follow a change of the running stack.
    pub(crate) switches: Vec<u16>,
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

    /// Assembles each layer on top of those before it. A file that a layer does not hold itself comes from `files`.
    pub fn assemble(mut layers: Vec<Layer>, files: &dyn Files) -> Result<Microprogram, Rejection> {
        let (mut firmware, mut entries, mut vectors) = (Firmware::empty(), Vec::<Word>::new(), 0);
        for layer in &mut layers {
            let main = layer.sources.first().ok_or_else(|| Rejection::plain("microcode with no source".to_owned()))?;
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
