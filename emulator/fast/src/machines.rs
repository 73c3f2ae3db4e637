//! The caches of the machines that are not running.
//!
//! Native code has a machine's addresses and its size of memory folded into it. So each encapsulated machine has a cache
//! of its own, and nothing else in the engine needs to know that there is more than one.

use b6700_host::Window;

use crate::cache::Cache;

/// Beyond so many, the cache that has waited longest is dropped.
const MOST_WAITING: usize = 15;

#[derive(Default)]
pub struct Machines {
    /// The memory of the machine whose cache is in use.
    window: Window,
    /// The one that ran last is last.
    waiting: Vec<(Window, Cache)>,
}

impl Machines {
    /// Puts the cache for this window in use, and says whether that was a change.
    #[inline]
    pub fn switch(&mut self, window: Window, in_use: &mut Cache) -> bool {
        if window == self.window {
            return false;
        }
        let known = self.waiting.iter().rposition(|&(other, _)| other == window);
        let cache = known.map_or_else(Cache::default, |index| self.waiting.remove(index).1);
        self.waiting.push((std::mem::replace(&mut self.window, window), std::mem::replace(in_use, cache)));
        if self.waiting.len() > MOST_WAITING {
            self.waiting.remove(0);
        }
        true
    }

    /// The caches that are not in use.
    pub fn waiting(&self) -> impl Iterator<Item = &Cache> {
        self.waiting.iter().map(|(_, cache)| cache)
    }

    /// Every cache, with its window.
    pub fn all<'a>(&'a mut self, in_use: &'a mut Cache) -> impl Iterator<Item = (Window, &'a mut Cache)> {
        self.waiting.iter_mut().map(|(window, cache)| (*window, cache)).chain([(self.window, in_use)])
    }

    /// Discards from every cache what was made from the words at these real addresses, and from these microwords.
    pub fn invalidate(&mut self, in_use: &mut Cache, words: &[u32], microaddresses: &[u16]) {
        for (window, cache) in self.all(in_use) {
            let own = words.iter().filter(|address| window.addresses().contains(address));
            cache.invalidate(&own.map(|address| address - window.base).collect::<Vec<_>>(), microaddresses);
        }
    }

    /// Drops the caches that are not in use.
    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}
