//! The fragments in use, and discarding those whose microcode or object code has changed.

use std::task::Poll;
use std::time::Duration;

use b6700_host::engine::{Core, Processor};
use b6700_host::log::{Entry, Stretch};
use rustc_hash::FxHashMap;

use crate::emit::{Exit, FIRST_EXIT};
use crate::fragment::{Cause, Dependencies, MAX_SITES, OPERATOR, Size, slot};
use crate::native::Native;
use crate::profile::{Cursor, Profile, SiteId};
use crate::recorder::Recorder;
use crate::specialise::specialise;
use crate::term::{Node, evaluate};

/// A fragment that is in use.
pub struct Compiled {
    /// Its longest path, in cycles. It is entered only if it is sure to finish before the next timer or device is due.
    pub longest: u64,
    /// How often it has been left for a reason that compiling it again might remove.
    pub misses: u64,
    pub size: Size,
    dependencies: Dependencies,
}

/// Where native code stopped.
pub enum Outcome {
    /// At a site that has no native code, or whose code might not finish in time.
    Site(SiteId),
    /// At an exit of the fragment that begins at `head`. Recording can go on from `cursor`.
    Exit { head: SiteId, cause: Cause, cursor: Option<Cursor> },
}

/// All that the engine has learnt and compiled. When it grows too large, all of it is dropped.
#[derive(Default)]
pub struct Cache {
    pub profile: Profile,
    pub recorder: Recorder,
    fragments: FxHashMap<SiteId, Compiled>,
    /// Made when the first fragment is.
    native: Option<Native>,
    /// The head of the one fragment that is with the compiler. It is among the others, so that it can be discarded.
    awaited: Option<SiteId>,
    code_bytes: usize,
    exits: Vec<Exit>,
    table_bytes: usize,
    /// How often each word that was relied on has changed.
    changes: FxHashMap<u32, u32>,
    /// The values of the terms from which an exit recovers the machine's state.
    recovered: Vec<u64>,
}

impl Cache {
    pub fn code_bytes(&self) -> usize {
        self.code_bytes
    }

    /// Whether its code keeps a log although the machine does not, or the reverse.
    pub fn logs_wrongly(&self, core: &Core) -> bool {
        self.native.as_ref().is_some_and(|native| native.logs() != core.log.is_some())
    }

    /// The bytes of native code, tables and profile.
    pub fn bytes(&self) -> usize {
        self.code_bytes() + self.table_bytes + self.profile.bytes() + self.recorder.bytes()
    }

    /// Whether it has outgrown `most_bytes` or its table of links.
    pub fn must_be_cleared(&self, most_bytes: usize) -> bool {
        self.bytes() > most_bytes || self.profile.sites() > MAX_SITES * 7 / 8
    }

    /// Forgets everything.
    pub fn clear(&mut self, core: &mut Core) {
        core.memory.rely_on_nothing();
        *self = Cache::default();
    }

    pub fn fragment(&mut self, head: SiteId) -> Option<&mut Compiled> {
        // No fragment begins at most sites, and the flag says so more quickly than a look-up would.
        (self.profile[head].is_head && self.awaited != Some(head)).then(|| self.fragments.get_mut(&head))?
    }

    pub fn is_compiling(&self) -> bool {
        self.awaited.is_some()
    }

    /// Makes the fragment that begins at a site, in place of any that it has, and sends it to be compiled. Says how
    /// many microwords that took, or `None` if this system cannot run native code.
    pub fn compile(&mut self, core: &mut Core, head: SiteId) -> Option<u64> {
        if self.native.is_none() {
            self.native = Some(Native::new(core.memory.size(), core.log.is_some())?);
        }
        let old = self.fragments.get(&head).map(|old| old.size);
        self.discard(head);
        self.recorder.flush_counts(&mut self.profile);
        let mut fragment = specialise(core, &mut self.profile, &self.changes, head);
        // The old fragment kept failing, and this one is the same. So one of its guesses is wrong: make it without them.
        if old == Some(fragment.size()) && !std::mem::replace(&mut self.profile[head].cautious, true) {
            fragment = specialise(core, &mut self.profile, &self.changes, head);
        }
        let (size, dependencies) = (fragment.size(), std::mem::take(&mut fragment.dependencies));
        let compiled = Compiled { longest: fragment.longest, misses: 0, size, dependencies };
        if self.native.as_mut()?.submit(head, fragment).is_none() {
            (self.profile[head].heat, self.profile[head].generation) = (0, self.profile[head].generation + 1);
            return Some(size.microwords);
        }
        compiled.dependencies.words.iter().for_each(|&address| core.memory.rely_on(address));
        for &site in &compiled.dependencies.sites {
            (self.profile[site].copies, self.profile[site].heat) = (self.profile[site].copies + 1, 0);
        }
        self.fragments.insert(head, compiled);
        self.awaited = Some(head);
        Some(size.microwords)
    }

    /// Puts the awaited fragment in use if its code has come, and says how long that took to make.
    pub fn receive(&mut self, waits: bool) -> Option<Duration> {
        let (head, native) = (self.awaited?, self.native.as_mut()?);
        let Poll::Ready(answer) = native.answer(waits) else { return None };
        self.awaited = None;
        let Some(code) = answer else {
            self.discard(head);
            return None;
        };
        if self.fragments.contains_key(&head) {
            native.link(head, &code);
        }
        let bytes = |exit: &Exit| {
            size_of::<Exit>() + size_of_val(&exit.writes[..]) + 2 * size_of::<Node>() * exit.recovery.len()
        };
        self.table_bytes += code.exits.iter().map(bytes).sum::<usize>();
        self.code_bytes += code.bytes;
        self.exits.extend(code.exits);
        Some(code.took)
    }

    /// Takes a fragment out of use, and gives the sites that it covered.
    fn discard(&mut self, head: SiteId) -> Vec<SiteId> {
        let (Some(compiled), Some(native)) = (self.fragments.remove(&head), &mut self.native) else {
            return Vec::new();
        };
        native.unlink(head);
        self.profile[head].generation += 1;
        compiled.dependencies.sites.iter().for_each(|&site| self.profile[site].copies -= 1);
        compiled.dependencies.sites
    }

    /// Discards every fragment whose dependencies are `stale`, and gives the sites that they covered.
    pub fn discard_where(&mut self, stale: impl Fn(&Dependencies) -> bool) -> Vec<SiteId> {
        let heads: Vec<_> =
            self.fragments.iter().filter(|(_, one)| stale(&one.dependencies)).map(|(&head, _)| head).collect();
        heads.into_iter().flat_map(|head| self.discard(head)).collect()
    }

    /// Discards what was made from these words of memory and of the microstore.
    pub fn invalidate(&mut self, words: &[u32], microaddresses: &[u16]) {
        words.iter().for_each(|&address| *self.changes.entry(address).or_default() += 1);
        self.discard_where(|dependencies| words.iter().any(|address| dependencies.words.contains(address)));
        // New microcode makes other tests, so the profile of the old would only mislead.
        for site in self.discard_where(|dependencies| {
            microaddresses.iter().any(|address| dependencies.microaddresses.contains(address))
        }) {
            self.profile.forget(site);
        }
    }

    /// Runs native code from a site that has some, with no microword ending after `deadline`.
    pub fn run(&mut self, core: &mut Core, head: SiteId, deadline: u64) -> Outcome {
        let native = self.native.as_mut().expect("a fragment has been compiled");
        let processor = &mut core.processor;
        let registers = &mut processor.registers.as_flattened_mut()[..slot::BEGAN];
        native.slots()[..slot::BEGAN].copy_from_slice(registers);
        native.slots()[slot::BEGAN] = deadline.wrapping_sub(processor.began);

        let number = native.run(head, &mut core.memory, deadline - processor.clock);
        let slots = native.slots();
        let exit = number.checked_sub(FIRST_EXIT).map(|index| &self.exits[index as usize]);
        if let Some(exit) = exit {
            self.recovered.clear();
            for node in &exit.recovery {
                self.recovered.push(node.evaluate(slots, &self.recovered));
            }
            exit.writes.iter().for_each(|&(slot, value)| slots[slot] = evaluate(value, &self.recovered));
        }
        registers.copy_from_slice(&slots[..slot::BEGAN]);
        settle_clock(processor, slots, deadline);
        if let Some(log) = &mut core.log {
            let frame = slots[slot::LOG_FRAME];
            let last = exit.map(|exit| Entry { stretch: exit.resumption.unlogged, frame });
            log.append(native.entries().chain(last.filter(|entry| entry.stretch != Stretch::default())));
        }
        match exit {
            Some(&Exit { head, cause, resumption, .. }) => {
                (processor.microaddress, processor.returns) = (resumption.microaddress, resumption.returns);
                Outcome::Exit { head, cause, cursor: resumption.cursor }
            }
            None => {
                let id = SiteId(number as u32);
                self.profile[id].site.restore(processor);
                Outcome::Site(id)
            }
        }
    }
}

/// Sets the processor's clock and counts from the counter, which holds the cycles that are left before the deadline.
fn settle_clock(processor: &mut Processor, slots: &[u64], deadline: u64) {
    processor.clock = deadline - slots[slot::COUNTER] % OPERATOR;
    processor.began = deadline.wrapping_sub(slots[slot::BEGAN] % OPERATOR);
    processor.operators = processor.operators.wrapping_add(slots[slot::COUNTER] / OPERATOR);
}
