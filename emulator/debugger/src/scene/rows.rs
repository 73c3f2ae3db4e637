//! Following references and descriptors as the microcode would, but with no side effect: a thunk is not run, and an
//! absent row is read where it lies.

use b6700_microcode::code::Couple;
use b6700_microcode::layout::{
    ADDRESS, COPY, COUPLE, INDEX, INDEXED, LENGTH, OFFSET, PAGE_WORDS, PAGED, PRESENT, SIZE, STUFFED, Size,
};
use b6700_microcode::number::to_integer;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{ArrayPart, CellKind};

use super::{Frame, FrameId, Scene, Spot};

/// A chain of references that is longer than this has closed on itself.
const LONGEST_CHAIN: usize = 1 << 12;
/// The most dimensions that a heading is believed to have.
const MAX_DIMENSIONS: u64 = 1 << 11;

/// Where an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Referent {
    At(Spot),
    /// Its row has never been touched, so the MCP has not made it yet. It will be zero.
    Unmade,
}

/// An ALGOL array, or what is left of one after some subscripts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Array {
    /// Where the descriptor of its rows is.
    pub rows: Referent,
    /// The lower bound and length of each dimension. The length is unknown beneath a dimension of no elements.
    pub bounds: Vec<(i64, Option<u64>)>,
}

impl Scene<'_> {
    /// The word that one reference names. An IRW means something only to the frame that holds it.
    pub(crate) fn target(&self, reference: Word, holder: Option<Frame>) -> Option<Referent> {
        let address = match reference.tag() {
            Tag::Reference if reference.has(STUFFED) => {
                self.frame_address(FrameId::of(reference))? + reference.get(OFFSET) as u32
            }
            Tag::Reference => self.cell_address(holder?, Couple::from_syllable(reference.get(COUPLE) as u16))?,
            Tag::Descriptor if reference.has(INDEXED) => return self.word_of_row(reference, reference.get(INDEX)),
            _ => return None,
        };
        Some(Referent::At(Spot::Memory(address)))
    }

    /// The end of the chain of SIRWs and indexed descriptors that starts at `spot`.
    pub(crate) fn chase(&self, mut spot: Spot) -> Option<Referent> {
        for _ in 0..LONGEST_CHAIN {
            let word = self.read(spot)?;
            if word.tag() != Tag::Reference && !(word.tag() == Tag::Descriptor && word.has(INDEXED)) {
                return Some(Referent::At(spot));
            }
            match self.target(self.signpost(spot)?, None)? {
                Referent::At(next) => spot = next,
                Referent::Unmade => return Some(Referent::Unmade),
            }
        }
        None
    }

    /// Where a descriptor's row starts.
    pub(crate) fn row(&self, descriptor: Word) -> Option<Referent> {
        let mom = if descriptor.has(COPY) && !descriptor.has(PRESENT) {
            self.signpost(Spot::Memory(descriptor.get(ADDRESS) as u32))?
        } else {
            descriptor
        };
        if mom.has(PRESENT) { Some(Referent::At(Spot::Memory(mom.get(ADDRESS) as u32))) } else { self.absent_row(mom) }
    }

    fn word_of_row(&self, descriptor: Word, index: u64) -> Option<Referent> {
        match self.row(descriptor)? {
            Referent::At(first) => Some(Referent::At(first.plus(index as u32)?)),
            Referent::Unmade => Some(Referent::Unmade),
        }
    }

    /// The element of a row of words, paged or not, counting from 0. `None` if there is no such element.
    pub(crate) fn element(&self, descriptor: Word, index: u64) -> Option<Referent> {
        if descriptor.tag() != Tag::Descriptor || descriptor.has(INDEXED) || index >= descriptor.get(LENGTH) {
            return None;
        }
        if !descriptor.has(PAGED) {
            return self.word_of_row(descriptor, index);
        }
        match self.word_of_row(descriptor, index / PAGE_WORDS as u64)? {
            Referent::At(page) => self.word_of_row(self.signpost(page)?, index % PAGE_WORDS as u64),
            Referent::Unmade => Some(Referent::Unmade),
        }
    }

    /// The first `most` characters of a string.
    pub(crate) fn characters(&self, descriptor: Word, most: usize) -> Option<Vec<u8>> {
        if descriptor.get(SIZE) != Size::Characters as u64 || descriptor.has(INDEXED) {
            return None;
        }
        let Referent::At(first) = self.row(descriptor)? else { return None };
        let words = (0..).map_while(|index| self.read(first.plus(index)?));
        Some(words.flat_map(Word::characters).take(most.min(descriptor.get(LENGTH) as usize)).collect())
    }

    /// The array whose declared cell is at `spot`.
    pub(crate) fn array(&self, spot: Spot, kind: CellKind) -> Option<Array> {
        let (rows, lower_bounds) = match kind {
            CellKind::Array { part: ArrayPart::SaveRow { lower_bound }, .. } => (Referent::At(spot), vec![lower_bound]),
            _ => {
                let Referent::At(spot) = self.chase(spot)? else { return None };
                let heading = self.signpost(spot).filter(|word| (2..=MAX_DIMENSIONS).contains(&word.get(LENGTH)))?;
                let bound = |dimension| to_integer(self.fetch(self.element(heading, dimension)?)?);
                (self.element(heading, 0)?, (1..heading.get(LENGTH)).map(bound).collect::<Option<_>>()?)
            }
        };
        // Every row of a dimension has the same length, so the first tells it.
        let (mut bounds, mut row) = (Vec::new(), Some(rows));
        for lower_bound in lower_bounds {
            let descriptor = row.and_then(|row| self.fetch(row)).filter(|word| word.tag() == Tag::Descriptor);
            bounds.push((lower_bound, descriptor.map(|word| word.get(LENGTH))));
            row = descriptor.and_then(|word| self.pattern_of(word).or_else(|| self.element(word, 0)));
        }
        bounds[0].1.map(|_| Array { rows, bounds })
    }

    /// Where the element or subarray with this first subscript is, or `None` if it is out of bounds.
    pub(crate) fn subscript(&self, array: &Array, subscript: i64) -> Option<Referent> {
        let (lower_bound, length) = array.bounds[0];
        let index = u64::try_from(subscript.checked_sub(lower_bound)?).ok()?;
        match array.rows {
            Referent::At(spot) => self.element(self.signpost(spot)?, index),
            Referent::Unmade => length.is_none_or(|length| index < length).then_some(Referent::Unmade),
        }
    }

    pub(crate) fn fetch(&self, referent: Referent) -> Option<Word> {
        match referent {
            Referent::At(spot) => self.read(spot),
            Referent::Unmade => Some(Word::ZERO),
        }
    }
}
