//! Loadable microcode: operators that a block declares, and that the MCP puts in the microstore while the block runs.
//!
//! A program carries a module as a string, its *image*. `mcp/kernel/microstore.alg` reads that:
//!
//! | words | hold |
//! | --- | --- |
//! | 1 | [`MAGIC`] |
//! | 1 | the number of operators, above the number of microwords |
//! | 1 for each operator | the microword at which it starts |
//! | 8 for each microword | the microword as it would lie at address 0, then where its branches to the firmware are |
//! | the rest | the source, from which [`Module::relink`] binds the firmware's routines again by name |
//!
//! A branch holds a distance, so one within the module is right wherever that is loaded. One to the firmware is not.
//! The eighth word has a byte for each of those, which tells the loader the top bit of the distance to correct.

use b6700_source::{Diagnostic, Files, Source, Span};

use crate::firmware::Firmware;
use crate::microword::{Action, MICROSTORE_WORDS, Microword, PACKED_WORDS};
use crate::operator::Operator;
use crate::patch::Patch;
use crate::word::{Field, Word};

const MAGIC: &[u8; Word::CHARACTERS] = b"\0micro";
const MAX_MODULES: usize = 100;
/// An image holds its source, and no string is this long. Without this check, every oversized file that a program
/// declares would be assembled before the first was refused.
const MAX_MODULE_BYTES: usize = Word::CHARACTERS << u16::BITS;
const OPERATORS: Field = Field::new(31, 16);
const MICROWORDS: Field = Field::new(15, 16);

/// A packed microword ends with its two actions, which lie across the join of its last two words. The loader takes the
/// 24 bits on each side of that join as one word, and this many of them lie below the actions.
const SPARE_BITS: usize = PACKED_WORDS * 8 * Word::CHARACTERS - Microword::WIDTH - 24;
const _: () = assert!(SPARE_BITS + 2 * Action::BITS <= 8 * Word::CHARACTERS);
/// The top bits, in that word, of the distances of `otherwise` and of `then`.
const DISTANCE_TOPS: [usize; 2] =
    [SPARE_BITS + Action::DISTANCE_BITS - 1, SPARE_BITS + Action::BITS + Action::DISTANCE_BITS - 1];

/// Microcode that runs wherever it is loaded. Its operators add to the firmware's, and never replace them.
#[derive(Clone, Debug)]
pub struct Module {
    /// The standard firmware without its operators, and then the module.
    whole: Firmware,
}

impl Module {
    /// Assembles the file that a declaration at `span` in `program` names, after so many `earlier` ones. It may use any
    /// routine of the standard firmware.
    pub fn declared(
        program: &Source,
        path: &str,
        span: Span,
        files: &dyn Files,
        earlier: usize,
    ) -> Result<Module, Diagnostic> {
        if earlier >= MAX_MODULES {
            let note = format!("A program declares at most {MAX_MODULES} files of it.");
            return Err(Diagnostic::new("too much microcode", span).note(note));
        }
        let whole = Module::base().patched(program.include(path, span, files)?, files).map_err(|rejection| {
            rejection.to_string().lines().fold(Diagnostic::new("microcode rejected", span), Diagnostic::note)
        })?;
        let module = Module { whole };
        if module.own_sources().iter().map(|source| source.text.len()).sum::<usize>() > MAX_MODULE_BYTES {
            let note = "A program carries the file's text, with its includes and its microwords, as one string.";
            return Err(Diagnostic::new("too much microcode", span).note(note));
        }
        Ok(module)
    }

    /// The module that a string is the image of, bound to today's firmware.
    pub fn from_image(image: &[u8]) -> Option<Module> {
        let counts = Word::pack(image.strip_prefix(MAGIC)?).next()?;
        let words = 2 + counts.get(OPERATORS) as usize + (PACKED_WORDS + 1) * counts.get(MICROWORDS) as usize;
        let patch = Patch::from_bytes(image.get(words * Word::CHARACTERS..)?).ok()?;
        Some(Module { whole: patch.apply(&Module::base()).ok()? })
    }

    /// Whether a string begins like an image.
    pub fn recognises(first_word: Word) -> bool {
        first_word.characters() == *MAGIC
    }

    /// An image for today's firmware, as long as the old one. `None` if its source no longer assembles.
    pub fn relink(image: &[u8]) -> Option<Vec<u8>> {
        Some(Module::from_image(image)?.image()).filter(|new| new.len() == image.len())
    }

    fn base() -> Firmware {
        Firmware { operators: Vec::new(), entries: Vec::new(), ..Firmware::standard().clone() }
    }

    /// The address of its first microword as it was assembled, just after the firmware's last.
    fn origin() -> u16 {
        Firmware::standard().words().len() as u16
    }

    fn own_words(&self) -> &[Microword] {
        &self.whole.words()[Module::origin().into()..]
    }

    fn own_sources(&self) -> &[Source] {
        &self.whole.sources()[Firmware::standard().sources().len()..]
    }

    /// Its microwords as they are when it is loaded at `start`. Each comes with whether its `otherwise` and its `then`
    /// lead to the firmware.
    fn loaded_at(&self, start: u16) -> impl Iterator<Item = (Microword, [bool; 2])> {
        let origin = Module::origin();
        self.own_words().iter().zip(origin..).map(move |(&(mut microword), here)| {
            let leads_to_firmware = |distance| here.wrapping_add_signed(distance) % (MICROSTORE_WORDS as u16) < origin;
            let corrected = [&mut microword.otherwise, &mut microword.then].map(|action| match action.distance_mut() {
                Some(distance) if leads_to_firmware(*distance) => {
                    *distance = Action::wrap(i32::from(*distance) + i32::from(origin) - i32::from(start));
                    true
                }
                _ => false,
            });
            (microword, corrected)
        })
    }

    /// Its operators, in order of declaration. Their couples mean nothing: the block that declares them allots cells.
    pub fn operators(&self) -> &[Operator] {
        self.whole.operators()
    }

    /// The standard firmware's microwords and then the module's, with the labels and lines of both.
    pub fn assembled(&self) -> &Firmware {
        &self.whole
    }

    /// If a microstore has this module loaded over `address`, the same microword's address in [`Module::assembled`].
    pub fn locate(&self, address: u16, microstore: impl Fn(u16) -> Microword) -> Option<u16> {
        let is_loaded_at = |start| self.loaded_at(start).zip(start..).all(|((word, _), at)| word == microstore(at));
        let mut indices = 0..self.own_words().len() as u16;
        Some(Module::origin() + indices.find(|&index| address.checked_sub(index).is_some_and(is_loaded_at))?)
    }

    /// The string that the MCP loads it from.
    pub fn image(&self) -> Vec<u8> {
        let (operators, microwords) = (self.operators().len() as u64, self.own_words().len() as u64);
        let mut words = vec![Word::ZERO.with(OPERATORS, operators).with(MICROWORDS, microwords)];
        words.extend(self.whole.entries.iter().map(|entry| Word::operand((entry.program - Module::origin()).into())));
        for (microword, corrected) in self.loaded_at(0) {
            let top_bits = DISTANCE_TOPS.into_iter().zip(corrected).filter(|&(_, is_corrected)| is_corrected);
            words.extend(microword.pack());
            words.push(Word::operand(top_bits.fold(0, |bytes, (top, _)| bytes << 8 | top as u64)));
        }
        let source = Patch { sources: self.own_sources().to_vec() }.to_bytes();
        MAGIC.iter().copied().chain(words.into_iter().flat_map(Word::characters)).chain(source).collect()
    }
}
