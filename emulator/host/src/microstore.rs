//! The writable microstore. A microword is decoded when it is stored, not when it runs.

use std::sync::{Arc, OnceLock};

use b6700_microcode::microword::{
    Action, Alu, Bus, Count, Flag, MICROSTORE_WORDS, Microword, Operand, Register, Relation, Slot,
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::cycle::microaddress;
use crate::integers::{Handler, handler};
use crate::processor::Processor;

/// Where the sequencer goes when it runs off either end of the micro-return stack. It lies just past the microstore,
/// so it is never written, and raises the alarm.
pub(crate) const NOWHERE: u16 = MICROSTORE_WORDS as u16;

/// An operand, decoded: the bits `register >> shift & mask`. A constant taps a register that holds all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tap {
    pub(crate) mask: u64,
    pub(crate) register: u8,
    pub(crate) shift: u8,
}

impl Tap {
    fn source(operand: Operand) -> Tap {
        match operand.slot() {
            Some(Slot { register, field }) => {
                Tap { mask: field.mask(), register: register as u8, shift: field.shift() }
            }
            None => Tap { mask: operand.value().unwrap_or(0), register: Processor::ONES, shift: 0 },
        }
    }

    /// A destination that is not a register has no bits to write.
    fn destination(operand: Operand) -> Tap {
        Tap::source(if operand.slot().is_some() { operand } else { Operand::default() })
    }
}

/// An [`Action`], with its distance turned into an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Jump {
    To(u16),
    Call(u16),
    Table(u16),
    Return,
    Done,
}

/// Which units a microword uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub traps: bool,
    pub bus: Bus,
    pub selects: bool,
    pub computes: bool,
    /// How many of the transfer buses.
    pub moves: u8,
    /// The counter on S, or the flags of A and B.
    pub adjusts: bool,
}

/// A microword, ready to run at the address where it was stored.
#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    pub(crate) handler: Handler,
    pub(crate) cycles: u8,
    /// Its cycles if it is plain, and otherwise more than a sprint ever has, so that one test settles both.
    pub(crate) price: u64,
    pub(crate) shape: Shape,
    pub(crate) alu: Alu,
    pub(crate) test: Relation,
    pub(crate) count: i8,
    /// The bits of FULL to clear, and to set.
    pub(crate) emptied: u8,
    pub(crate) filled: u8,
    pub(crate) then: Jump,
    pub(crate) otherwise: Jump,
    pub(crate) following: u16,
    pub(crate) tested: Tap,
    pub(crate) against: Tap,
    pub(crate) left: Tap,
    pub(crate) right: Tap,
    pub(crate) result: Tap,
    pub(crate) from: [Tap; 2],
    pub(crate) to: [Tap; 2],
    pub(crate) base: Tap,
    pub(crate) offset: Tap,
    pub(crate) data: Tap,
    pub(crate) select: Tap,
    destinations: u64,
}

impl Decoded {
    fn new(word: Microword, address: u16) -> Decoded {
        let at = |distance: i16| microaddress(u64::from(address.wrapping_add_signed(distance)));
        let jump = |action| match action {
            Action::Trap => Jump::To(NOWHERE),
            Action::Next => Jump::To(at(1)),
            Action::Goto(distance) => Jump::To(at(distance)),
            Action::Call(distance) => Jump::Call(at(distance)),
            Action::Table(distance) => Jump::Table(at(distance)),
            Action::Return => Jump::Return,
            Action::Done => Jump::Done,
        };
        let flags = |wanted: Flag| {
            let bit = |flag, slot: Slot| slot.field.put(0, u64::from(flag == wanted)) as u8;
            bit(word.arof, Slot::AROF) | bit(word.brof, Slot::BROF)
        };
        let compared = [word.tested, word.against].into_iter().filter_map(Operand::slot);
        let traps = word.then == Action::Trap;
        let shape = Shape {
            traps,
            bus: if traps { Bus::Idle } else { word.bus },
            selects: word.reads().chain(word.writes()).chain(compared).any(|slot| slot.register == Register::Selected),
            computes: word.alu != Alu::Idle,
            moves: if word.to2.slot().is_some() { 2 } else { word.to1.slot().is_some().into() },
            adjusts: (word.count, word.arof, word.brof) != (Count::Hold, Flag::Hold, Flag::Hold),
        };
        let is_plain = !traps && !matches!(word.bus, Bus::Input | Bus::Output | Bus::Load | Bus::Sleep);
        Decoded {
            handler: handler(shape),
            cycles: word.cycles(),
            price: if is_plain { word.cycles().into() } else { u64::MAX },
            shape,
            alu: word.alu,
            test: word.test,
            count: i8::from(word.count == Count::Up) - i8::from(word.count == Count::Down),
            emptied: flags(Flag::Clear),
            filled: flags(Flag::Set),
            then: jump(word.then),
            otherwise: jump(word.otherwise),
            following: at(1),
            tested: Tap::source(word.tested),
            against: Tap::source(word.against),
            left: Tap::source(word.left),
            right: Tap::source(word.right),
            result: Tap::destination(word.result),
            from: [word.from1, word.from2].map(Tap::source),
            to: [word.to1, word.to2].map(Tap::destination),
            base: Tap::source(word.base),
            offset: Tap::source(word.offset),
            data: if word.bus.delivers() { Tap::destination(word.data) } else { Tap::source(word.data) },
            select: Tap::source(word.select),
            destinations: word.writes().fold(0, |set, slot| match slot.register {
                Register::Selected => set | u64::from(u32::MAX),
                register => set | 1 << register as u8,
            }),
        }
    }

    /// How many cycles it takes.
    pub fn cycles(&self) -> u64 {
        self.cycles.into()
    }

    /// Whether it begins an operator.
    pub fn dispatches(&self) -> bool {
        self.shape.bus == Bus::Dispatch
    }

    /// Whether it keeps to registers and memory, leaving devices and the microstore alone.
    pub fn is_plain(&self) -> bool {
        self.price != u64::MAX
    }

    /// Whether the arithmetic unit or a bus may deliver to this register.
    pub fn may_write(&self, register: Register) -> bool {
        self.destinations >> register as u8 & 1 == 1
    }
}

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
        (words[index], decoded[index]) = (word, Decoded::new(word, address));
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
        let decoded = words.iter().zip(0..).map(|(&word, address)| Decoded::new(word, address)).collect();
        let unwritten = Decoded::new(Microword::default(), 0);
        Microstore { words: Arc::new(words), decoded: Arc::new(decoded), unwritten, hash: OnceLock::new() }
    }
}

impl From<Microstore> for Vec<Microword> {
    fn from(microstore: Microstore) -> Vec<Microword> {
        Arc::unwrap_or_clone(microstore.words)
    }
}
