//! Main memory, and the one path by which anything writes to it.
//!
//! Beside each word is a byte of marks. While it is zero a write is just a store. A mark sends the write the slow way,
//! which tells whoever set the mark: the debugger, the fast engine, or the next checkpoint.
//!
//! The processor and the engines see memory through a [`Window`], which is all of it unless an encapsulated machine is
//! running. Devices, watches and checkpoints use *real* addresses.

use std::ops::Range;

use b6700_microcode::layout::MEMORY_WORDS;
use b6700_microcode::microword::Alarm;
use b6700_microcode::word::Word;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::breakpoints::Hit;
use crate::pages::{self, PAGE_WORDS, Pages};

/// The word's page has not been written since the last checkpoint.
const CLEAN: u8 = 1;
/// The debugger wants to hear of writes.
const WATCHED: u8 = 2;
/// An engine relies on the word staying as it is.
const RELIED_ON: u8 = 4;

/// The part of real memory that is all the memory of one machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    /// The real address of its word 0.
    pub base: u32,
    /// How many words it has.
    pub limit: u32,
}

impl Window {
    /// So many words from one of its addresses, if it has them all.
    pub(crate) fn part(self, address: u64, count: u64) -> Option<Window> {
        (address.checked_add(count)? <= self.limit.into())
            .then(|| Window { base: self.base + address as u32, limit: count as u32 })
    }

    /// The real addresses of its words.
    pub fn addresses(self) -> Range<u32> {
        self.base..self.base + self.limit
    }
}

/// Words of 51 bits.
#[derive(Clone, Debug)]
pub struct Memory {
    /// The words, while the window is all of memory, and otherwise nothing. So the real machine pays for no second check.
    direct: Box<[u64]>,
    /// The words, at any other time.
    windowed: Box<[u64]>,
    marks: Box<[u8]>,
    window: Window,
    /// The last checkpoint, which is still right for every clean page.
    saved: Pages,
    /// Writes to watched words that have not been reported yet.
    pub(crate) hits: Vec<Hit>,
    /// The real addresses of the words that were relied on, and have changed.
    changed: Vec<u32>,
}

impl Memory {
    /// Marks past the last word, so that native code can test eight at once anywhere.
    pub const SPARE_MARKS: usize = 8;

    pub(crate) fn new(size: usize) -> Memory {
        let size = size.min(MEMORY_WORDS);
        let (words, marks) = (vec![0; size].into(), vec![0; size + Memory::SPARE_MARKS].into());
        let window = Window { base: 0, limit: size as u32 };
        Memory {
            direct: words,
            windowed: Box::default(),
            marks,
            window,
            saved: Pages::zeros(size),
            hits: Vec::new(),
            changed: Vec::new(),
        }
    }

    /// The number of words in the window.
    pub fn size(&self) -> usize {
        self.window.limit as usize
    }

    /// What the running machine can reach.
    #[inline]
    pub fn window(&self) -> Window {
        self.window
    }

    pub(crate) fn whole(&self) -> Window {
        Window { base: 0, limit: self.all().len() as u32 }
    }

    /// A window that does not lie in memory shows nothing.
    pub(crate) fn set_window(&mut self, window: Window) {
        self.window = self.whole().part(window.base.into(), window.limit.into()).unwrap_or_default();
        if (self.window == self.whole()) == self.direct.is_empty() {
            std::mem::swap(&mut self.direct, &mut self.windowed);
        }
    }

    /// All of memory, by real address.
    #[inline(always)]
    fn all(&self) -> &[u64] {
        if self.direct.is_empty() { &self.windowed } else { &self.direct }
    }

    #[inline(always)]
    fn all_mut(&mut self) -> &mut [u64] {
        if self.direct.is_empty() { &mut self.windowed } else { &mut self.direct }
    }

    /// The limit check, and the only place where the base is added.
    #[inline(always)]
    fn real(&self, address: u64) -> Option<u32> {
        (address < self.window.limit.into()).then(|| self.window.base + address as u32)
    }

    /// The word at an address.
    #[inline(always)]
    pub fn read(&self, address: u64) -> Result<u64, Alarm> {
        match usize::try_from(address).ok().and_then(|index| self.direct.get(index)) {
            Some(&word) => Ok(word),
            None => self.read_windowed(address).ok_or(Alarm::InvalidAddress),
        }
    }

    #[inline(always)]
    fn read_windowed(&self, address: u64) -> Option<u64> {
        self.windowed.get(self.real(address)? as usize).copied()
    }

    pub(crate) fn read_real(&self, address: u32) -> Option<u64> {
        self.all().get(address as usize).copied()
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, address: u64, value: u64) -> Result<(), Alarm> {
        let (index, bits) = (usize::try_from(address).unwrap_or(usize::MAX), Word::STORED.of(value));
        let (Some(word), Some(&marks)) = (self.direct.get_mut(index), self.marks.get(index)) else {
            return self.write_windowed(address, value);
        };
        let old = std::mem::replace(word, bits);
        if marks != 0 {
            self.report(index, old);
        }
        Ok(())
    }

    #[cold]
    fn write_windowed(&mut self, address: u64, value: u64) -> Result<(), Alarm> {
        self.real(address).map(|address| self.write_real(address, value)).ok_or(Alarm::InvalidAddress)
    }

    /// Writes the word at a real address, if there is one.
    #[inline]
    pub(crate) fn write_real(&mut self, address: u32, value: u64) {
        let Some(word) = self.all_mut().get_mut(address as usize) else { return };
        let old = std::mem::replace(word, Word::STORED.of(value));
        if self.marks[address as usize] != 0 {
            self.report(address as usize, old);
        }
    }

    /// Tells whoever has marked a word that it has been written.
    #[cold]
    fn report(&mut self, index: usize, old: u64) {
        let (marks, new) = (self.marks[index], self.all()[index]);
        if marks & CLEAN != 0 {
            let page = self.page_range(index / PAGE_WORDS);
            self.marks[page].iter_mut().for_each(|marks| *marks &= !CLEAN);
        }
        if marks & WATCHED != 0 {
            self.hits.push(Hit::Word { address: index as u32, old: old.into(), new: new.into() });
        }
        if marks & RELIED_ON != 0 && old != new {
            self.marks[index] &= !RELIED_ON;
            self.changed.push(index as u32);
        }
    }

    pub(crate) fn watch(&mut self, address: u32, watched: bool) {
        self.mark(address, WATCHED, watched);
    }

    /// Asks to be told, once, through [`Memory::take_changed`], when a word changes.
    pub fn rely_on(&mut self, address: u32) {
        self.mark(self.window.base + address, RELIED_ON, true);
    }

    /// Withdraws every such request.
    pub fn rely_on_nothing(&mut self) {
        self.marks.iter_mut().for_each(|marks| *marks &= !RELIED_ON);
        self.changed.clear();
    }

    /// Whether [`Memory::take_changed`] has anything to give.
    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    fn mark(&mut self, address: u32, mark: u8, set: bool) {
        if let Some(marks) = self.marks.get_mut(address as usize) {
            *marks = if set { *marks | mark } else { *marks & !mark };
        }
    }

    /// The real addresses of the words that were relied on, and have changed since the last call.
    pub fn take_changed(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.changed)
    }

    /// The window's words and their marks, for native code. It may store 51 bits in a word whose marks are zero, and must
    /// leave every other write to the stepping engine.
    pub fn raw(&mut self) -> (&mut [u64], &[u8]) {
        let (base, limit) = (self.window.base as usize, self.size());
        let words = if self.direct.is_empty() { &mut self.windowed } else { &mut self.direct };
        (&mut words[base..][..limit], &self.marks[base..])
    }

    fn page_range(&self, page: usize) -> Range<usize> {
        page * PAGE_WORDS..self.all().len().min((page + 1) * PAGE_WORDS)
    }

    fn is_clean(&self, page: usize) -> bool {
        self.marks[page * PAGE_WORDS] & CLEAN != 0
    }

    fn mark_clean(&mut self, page: usize) {
        let range = self.page_range(page);
        self.marks[range].iter_mut().for_each(|marks| *marks |= CLEAN);
    }

    /// The contents, sharing with the last checkpoint every page that has not been written since.
    pub(crate) fn save(&mut self) -> Pages {
        for page in 0..self.all().len().div_ceil(PAGE_WORDS) {
            if !self.is_clean(page) {
                self.saved.set_page(page, pages::page(&self.all()[self.page_range(page)]));
                self.mark_clean(page);
            }
        }
        self.saved.clone()
    }

    /// Puts back saved contents, copying only the pages that may differ. Another size of memory has no watches.
    pub(crate) fn restore(&mut self, saved: &Pages) {
        if self.all().len() != saved.len() {
            let relied_on = (0..).zip(&self.marks).filter(|(_, marks)| *marks & RELIED_ON != 0);
            let changed = relied_on.map(|(address, _)| address).chain(self.changed.drain(..)).collect();
            *self = Memory { changed, ..Memory::new(saved.len()) };
        }
        for page in 0..self.all().len().div_ceil(PAGE_WORDS) {
            if !(self.is_clean(page) && pages::is_shared(self.saved.page(page), saved.page(page))) {
                for index in self.page_range(page) {
                    let word = saved.get(index).bits();
                    if self.all()[index] != word {
                        self.write_real(index as u32, word);
                    }
                }
                self.mark_clean(page);
            }
        }
        self.saved = saved.clone();
        self.hits.clear();
    }

    pub(crate) fn hash(&self, hasher: &mut Xxh3) {
        hasher.update(&(self.all().len() as u64).to_le_bytes());
        for (index, page) in self.all().chunks(PAGE_WORDS).enumerate() {
            pages::hash_page(hasher, index, page);
        }
    }
}
