//! The horizontal microword: everything that the host does in one cycle.
//!
//! Each unit has its own fields. All units read the registers as they were when the cycle began, and write together
//! when it ends. The test then looks at the new values and chooses the next microword.
//!
//! The list in `microword!` below is the only definition of the fields. Packing, unpacking and display follow from it.

mod operand;
mod units;

use bitvec::prelude::*;

use crate::word::Word;
pub use operand::{Operand, Register, Slot};
pub use units::{Action, Alarm, Alu, Bus, Count, Flag, Relation, Vector};

/// Microwords in the microstore.
pub const MICROSTORE_WORDS: usize = 1 << 13;
/// How many micro-calls can be under way at once.
pub const RETURN_DEPTH: usize = 16;
/// How many words of memory one packed microword fills.
pub const PACKED_WORDS: usize = Microword::WIDTH.div_ceil(WORD_BITS);
const WORD_BITS: usize = Word::VALUE.width() as usize;

/// A value that fills one field of the microword. All zeros means that the field is unused.
trait Encoded: Copy + Default + PartialEq + std::fmt::Display {
    const WIDTH: usize;
    fn encode(self) -> u32;
    fn decode(bits: u32) -> Option<Self>;
}

macro_rules! microword {
    ($($(#[$doc:meta])+ $name:ident: $kind:ty,)+) => {
        /// One microword, unpacked. The default one is all zeros, like a word never written, and traps.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(from = "[Word; PACKED_WORDS]", into = "[Word; PACKED_WORDS]")]
        pub struct Microword {
            $($(#[$doc])+ pub $name: $kind,)+
        }

        impl Microword {
            /// The number of bits in a microword.
            pub const WIDTH: usize = 0 $(+ <$kind>::WIDTH)+;

            fn to_bits(self) -> BitVec<u32, Msb0> {
                let mut bits = BitVec::with_capacity(PACKED_WORDS * WORD_BITS);
                $(append(&mut bits, self.$name.encode().into(), <$kind>::WIDTH);)+
                bits
            }

            fn from_bits(mut bits: &BitSlice<u32, Msb0>) -> Option<Microword> {
                Some(Microword { $($name: take(&mut bits)?,)+ })
            }

            /// The name and value of each field that is in use.
            pub fn fields(&self) -> Vec<(&'static str, String)> {
                let all = [$((self.$name != <$kind>::default()).then(|| (stringify!($name), self.$name.to_string())),)+];
                all.into_iter().flatten().collect()
            }
        }
    };
}

microword! {
    /// What the arithmetic unit does with `left` and `right`.
    alu: Alu,
    /// The arithmetic unit's first input.
    left: Operand,
    /// The arithmetic unit's second input.
    right: Operand,
    /// Where its result goes.
    result: Operand,
    /// What the first transfer bus carries.
    from1: Operand,
    /// Where the first transfer bus delivers it.
    to1: Operand,
    /// What the second transfer bus carries.
    from2: Operand,
    /// Where the second transfer bus delivers it.
    to2: Operand,
    /// What the memory and I/O bus does.
    bus: Bus,
    /// The bus's address is `base + offset`.
    base: Operand,
    /// See `base`.
    offset: Operand,
    /// What the bus writes, or where it puts what it reads.
    data: Operand,
    /// Which display register [`Register::Selected`] stands for in this cycle.
    select: Operand,
    /// S has a counter of its own, so a push or pop leaves the arithmetic unit free.
    count: Count,
    /// Marks A as full or empty.
    arof: Flag,
    /// Marks B as full or empty.
    brof: Flag,
    /// How `tested` is compared with `against`.
    test: Relation,
    /// The comparator's first input, and the index of a table jump.
    tested: Operand,
    /// The comparator's second input.
    against: Operand,
    /// Where to go if the test holds.
    then: Action,
    /// Where to go if it does not.
    otherwise: Action,
}

fn append(bits: &mut BitVec<u32, Msb0>, value: u64, width: usize) {
    let start = bits.len();
    bits.resize(start + width, false);
    bits[start..].store_be(value);
}

fn take<T: Encoded>(bits: &mut &BitSlice<u32, Msb0>) -> Option<T> {
    let (field, rest) = bits.split_at(T::WIDTH);
    *bits = rest;
    T::decode(field.load_be())
}

impl Microword {
    /// The microword as it lies in memory, on its way to the microstore.
    pub fn pack(self) -> [Word; PACKED_WORDS] {
        let mut bits = self.to_bits();
        bits.resize(PACKED_WORDS * WORD_BITS, false);
        std::array::from_fn(|index| Word::operand(bits[index * WORD_BITS..][..WORD_BITS].load_be()))
    }

    /// The microword in these words. Bits that mean nothing give the microword that traps.
    pub fn unpack(words: &[Word; PACKED_WORDS]) -> Microword {
        let mut bits = BitVec::with_capacity(PACKED_WORDS * WORD_BITS);
        for word in words {
            append(&mut bits, word.get(Word::VALUE), WORD_BITS);
        }
        Microword::from_bits(&bits).unwrap_or_default()
    }

    /// How many cycles the microword takes: one, and then the wait for its slowest unit.
    pub fn cycles(&self) -> u8 {
        1 + self.alu.latency().max(self.bus.latency())
    }

    /// The register fields that the transfers read.
    pub fn reads(&self) -> impl Iterator<Item = Slot> + use<> {
        let data = if self.bus.delivers() { Operand::default() } else { self.data };
        let inputs = [self.left, self.right, self.from1, self.from2, self.base, self.offset, self.select, data];
        inputs.into_iter().filter_map(Operand::slot)
    }

    /// The register fields that the arithmetic unit and the three buses write.
    pub fn writes(&self) -> impl Iterator<Item = Slot> + use<> {
        let data = if self.bus.delivers() { self.data } else { Operand::default() };
        [self.result, self.to1, self.to2, data].into_iter().filter_map(Operand::slot)
    }
}

impl From<[Word; PACKED_WORDS]> for Microword {
    fn from(words: [Word; PACKED_WORDS]) -> Microword {
        Microword::unpack(&words)
    }
}

impl From<Microword> for [Word; PACKED_WORDS] {
    fn from(word: Microword) -> [Word; PACKED_WORDS] {
        word.pack()
    }
}

/// The fields in use, as `name=value`.
impl std::fmt::Display for Microword {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let fields: Vec<_> = self.fields().into_iter().map(|(name, value)| format!("{name}={value}")).collect();
        f.write_str(&fields.join(" "))
    }
}
