//! The writable microstore.

use std::sync::{Arc, OnceLock};

use b6700_microcode::microword::{MICROSTORE_WORDS, Microword};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::decode::Decoded;
use crate::integers::handler;

/// The microwords up to the last that has been written. Checkpoints share them until one changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<Microword>", into = "Vec<Microword>")]
pub struct Microstore {
    words: Arc<Vec<Microword>>,
    decoded: Arc<Vec<Decoded>>,
    unwritten: Decoded,
    /// Packing the words takes longer than hashing all of memory, so it is done once.
    hash: OnceLock<u64>,
}

impl Microstore {
    /// The microword at an address, ready to run.
    #[inline(always)]
    pub fn decoded(&self, address: u16) -> &Decoded {
        self.decoded.get(usize::from(address)).unwrap_or(&self.unwritten)
    }

    pub(crate) fn table(&self) -> Arc<Vec<Decoded>> {
        Arc::clone(&self.decoded)
    }

    pub(crate) fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| xxh3_64(&postcard::to_stdvec(&self.words).expect("plain data can be serialised")))
    }

    pub(crate) fn word(&self, address: u16) -> Microword {
        self.words.get(usize::from(address)).copied().unwrap_or_default()
    }

    /// Stores a microword, and says whether that changed anything.
    pub(crate) fn store(&mut self, address: u16, word: Microword) -> bool {
        let index = usize::from(address);
        if index >= MICROSTORE_WORDS || self.word(address) == word {
            return false;
        }
        let (words, decoded) = (Arc::make_mut(&mut self.words), Arc::make_mut(&mut self.decoded));
        words.resize(words.len().max(index + 1), Microword::default());
        decoded.resize(words.len(), self.unwritten);
        (words[index], decoded[index]) = (word, Decoded::new(word, address, handler));
        self.hash.take();
        true
    }

    /// The addresses at which the two differ.
    pub(crate) fn differences<'a>(&'a self, other: &'a Microstore) -> impl Iterator<Item = u16> + 'a {
        let end = if Arc::ptr_eq(&self.words, &other.words) { 0 } else { self.words.len().max(other.words.len()) };
        (0..end as u16).filter(|&address| self.word(address) != other.word(address))
    }

    pub(crate) fn bytes_beyond(&self, other: Option<&Microstore>) -> usize {
        let shared = other.is_some_and(|other| Arc::ptr_eq(&self.words, &other.words));
        if shared { 0 } else { self.words.len() * (size_of::<Microword>() + size_of::<Decoded>()) }
    }
}

impl From<Vec<Microword>> for Microstore {
    fn from(mut words: Vec<Microword>) -> Microstore {
        words.truncate(MICROSTORE_WORDS);
        let decoded = words.iter().zip(0..).map(|(&word, address)| Decoded::new(word, address, handler)).collect();
        let unwritten = Decoded::new(Microword::default(), 0, handler);
        Microstore { words: Arc::new(words), decoded: Arc::new(decoded), unwritten, hash: OnceLock::new() }
    }
}

impl From<Microstore> for Vec<Microword> {
    fn from(microstore: Microstore) -> Vec<Microword> {
        Arc::unwrap_or_clone(microstore.words)
    }
}
