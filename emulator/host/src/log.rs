//! A log of every microword that has run, in few enough entries for native code to keep it. A profile is made from it.
//!
//! A *stretch* is a sequence of microwords whose operators all begin in the same frame. Each different stretch is kept
//! once, under a number. An entry is only that number and the frame, however long the stretch is.
//!
//! Engines may cut the same run into different stretches. The microwords, and the frame of each dispatch, are the same.

use b6700_microcode::microword::Bus;
use rustc_hash::FxHashMap;

use crate::breakpoints::CodeAddress;

/// A microword that has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    /// Where it was stored.
    pub microaddress: u16,
    /// How long it took.
    pub cycles: u8,
    /// What it did with the memory bus.
    pub bus: Bus,
    /// Whether it gave a display register a new address.
    pub updates_display: bool,
    /// If it was a dispatch, where P pointed, and the syllable there. That is `None` if an interrupt was taken instead.
    pub dispatch: Option<(CodeAddress, Option<u16>)>,
}

/// The number of a stretch. The default one is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stretch(pub u32);

/// One run through a stretch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    /// What ran.
    pub stretch: Stretch,
    /// The display register of the running level, as each of its dispatches found it.
    pub frame: u64,
}

/// What a machine has done since its entries were last taken. It is no part of the machine's state.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// Each stretch but the empty one, as a shorter stretch and one more event.
    stretches: Vec<(Stretch, Event)>,
    numbers: FxHashMap<(Stretch, Event), Stretch>,
    entries: Vec<Entry>,
    /// The entry to which stepping is still adding.
    open: Entry,
    pub(crate) cycles_asleep: u64,
}

impl Log {
    /// The stretch that has one more event.
    pub fn extended(&mut self, stretch: Stretch, event: Event) -> Stretch {
        *self.numbers.entry((stretch, event)).or_insert_with(|| {
            self.stretches.push((stretch, event));
            Stretch(self.stretches.len() as u32)
        })
    }

    /// The events of a stretch, in order.
    pub fn events(&self, stretch: Stretch) -> Vec<Event> {
        let link = |Stretch(number): Stretch| Some(self.stretches[(number as usize).checked_sub(1)?]);
        let mut events: Vec<_> =
            std::iter::successors(link(stretch), |&(shorter, _)| link(shorter)).map(|(_, event)| event).collect();
        events.reverse();
        events
    }

    /// Adds what native code has done.
    pub fn append(&mut self, entries: impl Iterator<Item = Entry>) {
        self.close();
        self.entries.extend(entries);
    }

    /// Replaces `entries` by those that have been made since the last call.
    pub fn take_entries(&mut self, entries: &mut Vec<Entry>) {
        self.close();
        entries.clear();
        std::mem::swap(&mut self.entries, entries);
    }

    /// The cycles that have passed with no microword running, since the log began.
    pub fn cycles_asleep(&self) -> u64 {
        self.cycles_asleep
    }

    /// Adds a microword that has been stepped. A jump backward ends the stretch, or each count of a loop would make a
    /// new one. So does the end of an operator, which is such a jump.
    pub(crate) fn stepped(&mut self, event: Event, frame: u64, next: u16) {
        if event.dispatch.is_some() {
            self.close();
            self.open.frame = frame;
        }
        self.open.stretch = self.extended(self.open.stretch, event);
        if next <= event.microaddress {
            self.close();
        }
    }

    fn close(&mut self) {
        if self.open.stretch != Stretch::default() {
            self.entries.push(std::mem::take(&mut self.open));
        }
    }
}
