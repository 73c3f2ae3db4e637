//! Linking native code and calling it.
//!
//! Fragments reach one another by tail calls through the context's table of links, so a fragment is put in or taken out
//! of use by writing one slot.

use std::sync::mpsc::TryRecvError;
use std::task::Poll;

use b6700_host::engine::Memory;
use b6700_host::log::{Entry, Stretch};

use crate::compiler::{Code, Compiler};
use crate::fragment::{Ending, Fragment, MAX_SITES, slot};
use crate::logging::ENTRY_SLOTS;
use crate::profile::SiteId;

/// The longest run of native code that keeps a log. An entry stands for at least one cycle, so there is room for them all.
pub const LOGGED_CYCLES: u64 = 1 << 18;

type Trampoline = unsafe extern "C" fn(*mut u64, *mut u64, u64, u64) -> u64;

/// The native code of one cache, and the context that it runs in.
pub struct Native {
    compiler: Compiler,
    context: Vec<u64>,
    /// The size of memory that the code's checks assume.
    memory_words: usize,
    /// Whether the code keeps a log.
    logs: bool,
}

impl Native {
    /// `None` if this system cannot run native code.
    pub fn new(memory_words: usize, logs: bool) -> Option<Native> {
        let log_slots = if logs { ENTRY_SLOTS * LOGGED_CYCLES as usize } else { 0 };
        Some(Native { compiler: Compiler::start()?, context: vec![0; slot::LOG + log_slots], memory_words, logs })
    }

    /// Sends a fragment to be compiled. `None` if it could not be linked.
    pub fn submit(&mut self, head: SiteId, fragment: Fragment) -> Option<()> {
        let targets = fragment.blocks.iter().filter_map(|block| match block.ending {
            Some(Ending::Link(site, ..)) => Some(site),
            _ => None,
        });
        for site in targets.chain([head]) {
            let link = self.context[slot::LINKS..][..MAX_SITES].get_mut(site.0 as usize)?;
            *link = if *link == 0 { self.compiler.unlinked } else { *link };
        }
        self.compiler.fragments.send((head, fragment)).ok()
    }

    /// The code of the fragment that was sent last, which is `None` if it could not be compiled.
    pub fn answer(&mut self, waits: bool) -> Poll<Option<Code>> {
        match self.compiler.answers.try_recv() {
            Err(TryRecvError::Empty) if waits => Poll::Ready(self.compiler.answers.recv().ok().flatten()),
            Err(TryRecvError::Empty) => Poll::Pending,
            answer => Poll::Ready(answer.ok().flatten()),
        }
    }

    pub fn link(&mut self, head: SiteId, code: &Code) {
        self.context[slot::LINKS + head.0 as usize] = code.entry();
    }

    pub fn unlink(&mut self, head: SiteId) {
        self.context[slot::LINKS + head.0 as usize] = self.compiler.unlinked;
    }

    pub fn logs(&self) -> bool {
        self.logs
    }

    /// The context, apart from its links and its log.
    pub fn slots(&mut self) -> &mut [u64] {
        &mut self.context[..slot::LINKS]
    }

    /// The entries of the last run, once its slots have been brought up to date.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let entries = self.context[slot::LOG..self.context[slot::LOG_END] as usize].chunks_exact(ENTRY_SLOTS);
        entries.map(|entry| Entry { stretch: Stretch(entry[0] as u32), frame: entry[1] })
    }

    /// Runs native code from a site that has some, and gives the number of the site or exit at which it stopped.
    #[expect(unsafe_code, reason = "native code is called")]
    pub fn run(&mut self, head: SiteId, memory: &mut Memory, counter: u64) -> u64 {
        let (code, (words, marks)) = (self.context[slot::LINKS + head.0 as usize], memory.raw());
        assert!(code != 0 && code != self.compiler.unlinked, "the site has native code");
        assert!(words.len() == self.memory_words && marks.len() >= words.len() + Memory::SPARE_MARKS);
        assert!(!self.logs || counter <= LOGGED_CYCLES, "the log has room");
        (self.context[slot::MARKS], self.context[slot::LOG_END]) = (marks.as_ptr() as u64, slot::LOG as u64);
        // SAFETY: the trampoline was compiled with this signature, and it and every link stay alive as long as the
        // compiler. `submit` has filled each link that a fragment follows. Fragments touch the context at fixed places
        // within it and in the log, and memory and its marks only at addresses that `Symbols::locate` has checked
        // against `memory_words`.
        unsafe {
            let trampoline = std::mem::transmute::<*const u8, Trampoline>(self.compiler.trampoline as *const u8);
            trampoline(self.context.as_mut_ptr(), words.as_mut_ptr(), counter, code)
        }
    }
}
