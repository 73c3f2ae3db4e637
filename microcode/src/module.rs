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

/// The bits of an action: its kind, then its distance.
const ACTION_BITS: usize = 3 + MICROSTORE_WORDS.ilog2() as usize;
/// A packed microword ends with its two actions, which lie across the join of its last two words. The loader takes the
/// 24 bits on each side of that join as one word, and this many of them lie below the actions.
const SPARE_BITS: usize = PACKED_WORDS * 8 * Word::CHARACTERS - Microword::WIDTH - 24;
const _: () = assert!(SPARE_BITS + 2 * ACTION_BITS <= 8 * Word::CHARACTERS);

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
        let own = &whole.sources()[Firmware::standard().sources().len()..];
        if own.iter().map(|source| source.text.len()).sum::<usize>() > MAX_MODULE_BYTES {
            let note = "A program carries the file's text, with its includes and its microwords, as one string.";
            return Err(Diagnostic::new("too much microcode", span).note(note));
        }
        Ok(Module { whole })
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
        let origin = Firmware::standard().words().len() as u16;
        let own = &self.whole.words()[origin.into()..];
        let is_loaded_at = |start: u16| {
            own.iter().zip(0..).all(|(&(mut microword), index)| {
                for action in [&mut microword.otherwise, &mut microword.then] {
                    if let Action::Goto(distance) | Action::Call(distance) | Action::Table(distance) = action
                        && (origin + index).wrapping_add_signed(*distance) % (MICROSTORE_WORDS as u16) < origin
                    {
                        *distance = Action::wrap(i32::from(*distance) + i32::from(origin) - i32::from(start));
                    }
                }
                microword == microstore(start + index)
            })
        };
        let index = (0..own.len() as u16).find(|&index| address.checked_sub(index).is_some_and(is_loaded_at))?;
        Some(origin + index)
    }

    /// The string that the MCP loads it from.
    pub fn image(&self) -> Vec<u8> {
        let standard = Firmware::standard();
        let origin = standard.words().len();
        let own = &self.whole.words()[origin..];
        let mut words =
            vec![Word::ZERO.with(OPERATORS, self.operators().len() as u64).with(MICROWORDS, own.len() as u64)];
        words.extend(self.whole.entries.iter().map(|entry| Word::operand(u64::from(entry.program) - origin as u64)));
        for (here, &microword) in (origin..).zip(own) {
            let (mut microword, mut outward) = (microword, 0);
            for (place, action) in [&mut microword.otherwise, &mut microword.then].into_iter().enumerate() {
                let (Action::Goto(distance) | Action::Call(distance) | Action::Table(distance)) = action else {
                    continue;
                };
                if (here + MICROSTORE_WORDS).wrapping_add_signed((*distance).into()) % MICROSTORE_WORDS < origin {
                    *distance = Action::wrap(i32::from(*distance) + origin as i32);
                    let top = SPARE_BITS + place * ACTION_BITS + MICROSTORE_WORDS.ilog2() as usize - 1;
                    outward = outward << 8 | top as u64;
                }
            }
            words.extend(microword.pack());
            words.push(Word::operand(outward));
        }
        let source = Patch { sources: self.whole.sources()[standard.sources().len()..].to_vec() }.to_bytes();
        MAGIC.iter().copied().chain(words.into_iter().flat_map(Word::characters)).chain(source).collect()
    }
}
