//! Words kept in pages that copies share: the disks, and memory as a checkpoint holds it.

use std::sync::Arc;

use b6700_microcode::word::Word;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

pub(crate) const PAGE_WORDS: usize = 512;

/// Up to [`PAGE_WORDS`] words, or `None` for a page of zeros.
pub(crate) type Page = Option<Arc<[u64]>>;

/// The page that holds these words.
pub(crate) fn page(words: &[u64]) -> Page {
    words.iter().any(|&word| word != 0).then(|| words.into())
}

/// Whether two pages are one and the same in the host's memory.
pub(crate) fn is_shared(one: &Page, other: &Page) -> bool {
    one.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr)
}

/// Hashes a page so that zeros count for nothing, however they are kept.
pub(crate) fn hash_page(hasher: &mut Xxh3, index: usize, words: &[u64]) {
    if words.iter().fold(0, |any, word| any | word) != 0 {
        let mut bytes = [[0; 8]; PAGE_WORDS];
        bytes.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        hasher.update(&(index as u64).to_le_bytes());
        hasher.update(bytes.as_flattened());
    }
}

/// A row of words, cheap to clone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pages {
    len: usize,
    pages: Arc<Vec<Page>>,
}

impl Pages {
    pub fn zeros(len: usize) -> Pages {
        Pages { len, pages: Arc::default() }
    }

    pub fn new(words: &[Word]) -> Pages {
        let mut pages = Pages::zeros(words.len());
        pages.write(0, words);
        pages
    }

    /// With zeros after it, if it is shorter than this.
    pub fn widened(self, len: usize) -> Pages {
        Pages { len: len.max(self.len), ..self }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn page(&self, index: usize) -> &Page {
        self.pages.get(index).unwrap_or(&None)
    }

    pub fn set_page(&mut self, index: usize, page: Page) {
        if !is_shared(self.page(index), &page) {
            let pages = Arc::make_mut(&mut self.pages);
            pages.resize(pages.len().max(index + 1), None);
            pages[index] = page;
        }
    }

    pub fn get(&self, position: usize) -> Word {
        let page = self.page(position / PAGE_WORDS).as_deref().unwrap_or(&[]);
        Word::from_bits(page.get(position % PAGE_WORDS).copied().unwrap_or(0))
    }

    pub fn write(&mut self, mut position: usize, mut words: &[Word]) {
        while !words.is_empty() {
            let (index, offset) = (position / PAGE_WORDS, position % PAGE_WORDS);
            let (now, later) = words.split_at(words.len().min(PAGE_WORDS - offset));
            let mut contents: [u64; PAGE_WORDS] = std::array::from_fn(|at| self.get(index * PAGE_WORDS + at).bits());
            contents[offset..].iter_mut().zip(now).for_each(|(bits, word)| *bits = word.bits());
            self.set_page(index, page(&contents));
            (position, words) = (position + now.len(), later);
        }
    }

    pub fn hash(&self, hasher: &mut Xxh3) {
        hasher.update(&(self.len as u64).to_le_bytes());
        for (index, page) in self.pages.iter().enumerate() {
            hash_page(hasher, index, page.as_deref().unwrap_or(&[]));
        }
    }

    /// The bytes that this holds and `other` does not share.
    pub fn bytes_beyond(&self, other: Option<&Pages>) -> usize {
        if other.is_some_and(|other| Arc::ptr_eq(&self.pages, &other.pages)) {
            return 0;
        }
        let own = |&(index, page): &(usize, &Page)| !other.is_some_and(|other| is_shared(page, other.page(index)));
        let pages = self.pages.iter().enumerate().filter(own).filter_map(|(_, page)| page.as_deref());
        size_of_val(self.pages.as_slice()) + pages.map(size_of_val).sum::<usize>()
    }
}
