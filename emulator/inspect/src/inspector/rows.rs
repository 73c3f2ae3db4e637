//! Following references and descriptors as the microcode would, but with no side effect: a thunk is not run, and an
//! absent row is read where it lies.

use b6700_microcode::code::Couple;
use b6700_microcode::layout::{
    ADDRESS, COPY, COUPLE, INDEX, INDEXED, LENGTH, OFFSET, PAGE_WORDS, PAGED, PRESENT, SIZE, STUFFED, Size,
};
use b6700_microcode::microword::Register;
use b6700_microcode::number::to_integer;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{ArrayPart, CellKind};

use super::{Frame, FrameId, Inspector, WordLocation};

/// A chain of references that is longer than this has closed on itself.
const LONGEST_CHAIN: usize = 1 << 12;
/// The most dimensions that a heading is believed to have.
const MAX_DIMENSIONS: u64 = 1 << 11;

/// Where an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// It is kept here.
    At(WordLocation),
    /// Its row has never been touched, so the MCP has not made it yet. It will be zero. The address is that of the
    /// absent descriptor which is to have the row, or the row of descriptors that leads to it.
    Unmade(Option<u32>),
}

/// An ALGOL array, or what is left of one after some subscripts.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// Where the descriptor of its rows is.
    pub rows: Referent,
    /// The lower bound and length of each dimension. The length is unknown beneath a dimension of no elements.
    pub bounds: Vec<(i64, Option<u64>)>,
}

fn element_words(row: Word) -> u64 {
    if row.get(SIZE) == Size::Doubles as u64 { 2 } else { 1 }
}

impl Inspector<'_> {
    /// The word that one reference names. An IRW means something only to the frame that holds it.
    pub fn target(&self, reference: Word, holder: Option<Frame>) -> Option<Referent> {
        let address = match reference.tag() {
            Tag::Reference if reference.has(STUFFED) => {
                self.frame_address(FrameId::of(reference))? + reference.get(OFFSET) as u32
            }
            Tag::Reference => self.cell_address(holder?, Couple::from_syllable(reference.get(COUPLE) as u16))?,
            Tag::Descriptor if reference.has(INDEXED) => {
                let per_word = if reference.get(SIZE) == Size::Pointer as u64 { Word::CHARACTERS as u64 } else { 1 };
                return self.word_of_row(reference, reference.get(INDEX) / per_word);
            }
            _ => return None,
        };
        Some(Referent::At(WordLocation::Memory(address)))
    }

    /// The end of the chain of SIRWs and indexed descriptors that starts at `location`.
    pub fn follow_references(&self, mut location: WordLocation) -> Option<Referent> {
        for _ in 0..LONGEST_CHAIN {
            let word = self.read(location)?;
            let is_text = [Size::Characters, Size::Pointer].map(|size| size as u64).contains(&word.get(SIZE));
            if word.tag() != Tag::Reference && !(word.tag() == Tag::Descriptor && word.has(INDEXED) && !is_text) {
                return Some(Referent::At(location));
            }
            match self.target(self.read_pointer(location)?, None)? {
                Referent::At(next) => location = next,
                unmade => return Some(unmade),
            }
        }
        None
    }

    /// Where a descriptor's row starts.
    pub fn row(&self, descriptor: Word) -> Option<Referent> {
        let address = (descriptor.has(COPY) && !descriptor.has(PRESENT)).then(|| descriptor.get(ADDRESS) as u32);
        let mom = address.map_or(Some(descriptor), |address| self.read_pointer(WordLocation::Memory(address)))?;
        if mom.has(PRESENT) {
            Some(Referent::At(WordLocation::Memory(mom.get(ADDRESS) as u32)))
        } else {
            self.absent_row(mom, address)
        }
    }

    /// The descriptor at `location` as the microcode would load it. A copy of an absent one has the original's address.
    fn descriptor_at(&self, location: WordLocation) -> Option<Word> {
        let word = self.read_pointer(location)?;
        Some(match location {
            WordLocation::Memory(address) if !word.has(PRESENT) && !word.has(COPY) => {
                word.with(COPY, 1).with(ADDRESS, address.into())
            }
            _ => word,
        })
    }

    fn word_of_row(&self, descriptor: Word, index: u64) -> Option<Referent> {
        match self.row(descriptor)? {
            Referent::At(first) => Some(Referent::At(first.plus(index as u32)?)),
            unmade => Some(unmade),
        }
    }

    /// The element of a row of words, paged or not, counting from 0. `None` if there is no such element.
    pub fn element(&self, descriptor: Word, index: u64) -> Option<Referent> {
        if descriptor.tag() != Tag::Descriptor || descriptor.has(INDEXED) || index >= descriptor.get(LENGTH) {
            return None;
        }
        if !descriptor.has(PAGED) {
            return self.word_of_row(descriptor, index);
        }
        match self.word_of_row(descriptor, index / PAGE_WORDS as u64)? {
            Referent::At(page) => self.word_of_row(self.descriptor_at(page)?, index % PAGE_WORDS as u64),
            unmade => Some(unmade),
        }
    }

    /// The length of a string, and its first `most` characters.
    ///
    /// A string names a word of a pool, through the pool's slot in the segment table. The text is taken from the object
    /// file, since the pool need not be in memory.
    pub fn characters(&self, string: Word, most: usize) -> Option<(usize, Vec<u8>)> {
        let is_string = string.tag() == Tag::Descriptor && string.get(SIZE) == Size::Characters as u64;
        let slot = (string.get(ADDRESS) as u32).checked_sub(self.address_in(Register::Segments));
        let slot = u16::try_from(slot?).ok().filter(|_| is_string && string.has(INDEXED) && !string.has(PRESENT))?;
        let word = u16::try_from(string.get(INDEX)).ok()?;
        let in_pool = |&(program, first): &(_, u16)| self.programs.object(program).text(slot.checked_sub(first)?, word);
        let mut text = self.loaded().iter().find_map(in_pool)?;
        let length = text.len();
        text.truncate(most);
        Some((length, text))
    }

    /// The array whose declared cell is at `location`.
    pub fn array(&self, location: WordLocation, kind: CellKind) -> Option<Array> {
        let (rows, lower_bounds) = match kind {
            CellKind::Array { part: ArrayPart::SaveRow { lower_bound }, .. } => {
                (Referent::At(location), vec![lower_bound])
            }
            _ => {
                let Referent::At(location) = self.follow_references(location)? else { return None };
                let heading =
                    self.read_pointer(location).filter(|word| (2..=MAX_DIMENSIONS).contains(&word.get(LENGTH)))?;
                let bound = |dimension| to_integer(self.fetch_pointer(self.element(heading, dimension)?)?);
                (self.element(heading, 0)?, (1..heading.get(LENGTH)).map(bound).collect::<Option<_>>()?)
            }
        };
        // Every row of a dimension has the same length, so the first tells it.
        let (mut bounds, mut row) = (Vec::new(), Some(rows));
        for lower_bound in lower_bounds {
            let descriptor = row.and_then(|row| self.fetch_pointer(row)).filter(|word| word.tag() == Tag::Descriptor);
            bounds.push((lower_bound, descriptor.map(|word| word.get(LENGTH) / element_words(word))));
            row = descriptor.and_then(|word| self.pattern_of(word).or_else(|| self.element(word, 0)));
        }
        bounds[0].1.map(|_| Array { rows, bounds })
    }

    /// Where the element or subarray with this first subscript is, or `None` if it is out of bounds.
    pub fn subscript(&self, array: &Array, subscript: i64) -> Option<Referent> {
        let (lower_bound, length) = array.bounds[0];
        let index = u64::try_from(subscript.checked_sub(lower_bound)?).ok()?;
        match array.rows {
            Referent::At(location) => {
                let row = self.descriptor_at(location)?;
                self.element(row, index.checked_mul(element_words(row))?)
            }
            unmade => length.is_none_or(|length| index < length).then_some(unmade),
        }
    }

    /// As [`Inspector::fetch`], for a word that points at something else.
    fn fetch_pointer(&self, referent: Referent) -> Option<Word> {
        if let Referent::At(location) = referent { self.read_pointer(location) } else { self.fetch(referent) }
    }

    /// The value of an element.
    pub fn fetch(&self, referent: Referent) -> Option<Word> {
        match referent {
            Referent::At(location) => self.read(location),
            Referent::Unmade(_) => Some(Word::ZERO),
        }
    }
}
