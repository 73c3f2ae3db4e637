//! An assembled microprogram: the microstore's contents, the operators that it exports, and its debug tables.

mod assemble;

use std::path::Path;
use std::sync::LazyLock;

use b6700_source::{Files, Rejection, Source};
use include_dir::{Dir, include_dir};

use self::assemble::{Names, assemble};
use crate::layout::{MICROCODED, PROGRAM_ENTRY, SYSTEM_ENTRY};
use crate::microword::Microword;
use crate::operator::Operator;
use crate::word::{Tag, Word};

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/firmware");
const MAIN_FILE: &str = "boss.mc";

/// Microcode that is ready to load.
#[derive(Clone, Debug)]
pub struct Firmware {
    pub(crate) words: Vec<Microword>,
    pub(crate) origins: Vec<Origin>,
    pub(crate) sources: Vec<Source>,
    /// The index of each source that was not included by another.
    pub(crate) main_files: Vec<usize>,
    /// In order of address. A local label has its routine's name before its dot.
    pub(crate) labels: Vec<(String, u16)>,
    pub(crate) operators: Vec<Operator>,
    /// One for each operator.
    pub(crate) entries: Vec<Entry>,
    pub(crate) names: Names,
}

/// A line of microcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// An index into [`Firmware::sources`].
    pub file: u16,
    /// Counting from 1.
    pub line: u32,
}

/// Where an operator starts. The MCP keeps its own entry, so that a broken replacement cannot take it down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub program: u16,
    pub system: u16,
    pub heading: Origin,
}

impl Firmware {
    /// No microcode at all. A whole firmware is a patch to this one.
    pub fn empty() -> Firmware {
        Firmware {
            words: Vec::new(),
            origins: Vec::new(),
            sources: Vec::new(),
            main_files: Vec::new(),
            labels: Vec::new(),
            operators: Vec::new(),
            entries: Vec::new(),
            names: Names::predefined(),
        }
    }

    /// The boss machine, as shipped.
    pub fn standard() -> &'static Firmware {
        static STANDARD: LazyLock<Firmware> = LazyLock::new(|| {
            let bytes = SOURCES.read(Path::new(MAIN_FILE)).expect("the firmware is embedded");
            Source::decode(MAIN_FILE, &bytes)
                .and_then(|main| assemble(Firmware::empty(), main, &SOURCES))
                .unwrap_or_else(|rejection| panic!("the standard firmware does not assemble:\n{rejection}"))
        });
        &STANDARD
    }

    /// This firmware with more microcode after it, which may add operators, replace them, and call any routine.
    pub fn patched(&self, source: Source, files: &dyn Files) -> Result<Firmware, Rejection> {
        assemble(self.clone(), source, files)
    }

    /// The microstore's contents, from address 0.
    pub fn words(&self) -> &[Microword] {
        &self.words
    }

    /// The operators, in the order of their couples.
    pub fn operators(&self) -> &[Operator] {
        &self.operators
    }

    /// The word that stands in each operator's cell, in the same order.
    pub fn entry_words(&self) -> impl Iterator<Item = Word> {
        self.entries.iter().map(|entry| {
            Word::new(Tag::Program, 0)
                .with(MICROCODED, 1)
                .with(PROGRAM_ENTRY, entry.program.into())
                .with(SYSTEM_ENTRY, entry.system.into())
        })
    }

    /// Every file that went into it, comments and all.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The same files, in groups: the firmware's and then each patch's, with the main file first.
    pub fn layers(&self) -> impl Iterator<Item = &[Source]> {
        let ends = self.main_files.iter().copied().skip(1).chain([self.sources.len()]);
        self.main_files.iter().zip(ends).map(|(&start, end)| &self.sources[start..end])
    }

    /// The line from which the microword at `address` was assembled.
    pub fn origin(&self, address: u16) -> Option<Origin> {
        self.origins.get(usize::from(address)).copied()
    }

    /// Every label and operator name with its address, in order of address. A local label reads `routine.label`.
    pub fn labels(&self) -> impl DoubleEndedIterator<Item = (&str, u16)> {
        self.labels.iter().map(|(name, address)| (name.as_str(), *address))
    }

    /// The address of a label or operator. If a patch has declared the name again, the patch's.
    pub fn address_of(&self, label: &str) -> Option<u16> {
        self.labels().rev().find(|(name, _)| name.eq_ignore_ascii_case(label)).map(|(_, address)| address)
    }

    /// The operator or subroutine within which `address` lies.
    pub fn routine_at(&self, address: u16) -> Option<&str> {
        self.origin(address)?;
        self.labels().rev().find(|&(name, start)| start <= address && !name.contains('.')).map(|(name, _)| name)
    }
}
