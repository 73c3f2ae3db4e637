//! What each unit of the data path can be told to do, and how long it takes.

use std::fmt;

use super::{Encoded, MICROSTORE_WORDS, PACKED_WORDS};

/// Cycles spent waiting for memory or a port.
const MEMORY_LATENCY: u8 = 1;
const MULTIPLIER_LATENCY: u8 = 3;
const DIVIDER_LATENCY: u8 = 7;

/// An enum that fills a field of the microword, whose first variant means that the unit is idle.
macro_rules! unit {
    ($(#[$doc:meta])+ $name:ident: $width:literal bits { $($(#[$about:meta])+ $variant:ident,)+ }) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::FromRepr, strum::Display)]
        #[strum(serialize_all = "UPPERCASE")]
        #[repr(u8)]
        pub enum $name {
            #[default]
            $($(#[$about])+ $variant,)+
        }

        impl Encoded for $name {
            const WIDTH: usize = $width;

            fn encode(self) -> u32 {
                self as u32
            }

            fn decode(bits: u32) -> Option<Self> {
                Self::from_repr(bits as u8)
            }
        }
    };
}

unit! {
    /// The arithmetic unit, with its shifter, digit counter, multiplier and divider. It works on 64 bits.
    Alu: 5 bits {
        /// Unused.
        Idle,
        /// `left`.
        Pass,
        /// `left + right`.
        Add,
        /// `left - right`.
        Subtract,
        /// `left and right`.
        And,
        /// `left or right`.
        Or,
        /// `left xor right`.
        Xor,
        /// `left`, with the bits that are set in `right` cleared.
        Without,
        /// `left`, negated if bit 0 of `right` is set.
        Signed,
        /// `left << right`.
        Left,
        /// `left >> right`, filling with zeros.
        Right,
        /// The low 48 bits of `left`, rotated left by `right` modulo 48.
        Rotated,
        /// `left` moved `right` octal digits to the left, or to the right if that is negative.
        Scaled,
        /// The leading zeros of `left` as 13 octal digits; negative if it has more digits than that.
        Zeros,
        /// The number of the highest one in `left`, plus one.
        Bits,
        /// The number of ones in `left`.
        Ones,
        /// The low 64 bits of `left * right`.
        Multiply,
        /// `left * right` without its low 13 octal digits.
        High,
        /// `left / right`, unsigned; zero if `right` is.
        Divide,
        /// What that division leaves over.
        Remainder,
        /// The lesser of `left` and `right`, as signed numbers: a conditional move.
        Min,
        /// How many more than 13 octal digits `left` has, or zero.
        Surplus,
        /// The low 63 bits of `left` moved `right` octal digits to the right, with a half rounded up.
        Rounded,
    }
}

impl Alu {
    /// The cycles to wait for the result.
    pub fn latency(self) -> u8 {
        match self {
            Alu::Multiply | Alu::High => MULTIPLIER_LATENCY,
            Alu::Divide | Alu::Remainder => DIVIDER_LATENCY,
            _ => 0,
        }
    }
}

unit! {
    /// The one bus to memory and devices.
    Bus: 4 bits {
        /// Unused.
        Idle,
        /// Reads a word of memory.
        Read,
        /// Writes a word of memory.
        Write,
        /// Reads the syllable that P points at, and advances P.
        Fetch,
        /// Reads a port.
        Input,
        /// Writes a port.
        Output,
        /// Copies a packed microword from memory at `offset` to the microstore at `base`.
        Load,
        /// Waits until a unit has an interrupt pending.
        Sleep,
        /// Begins an operator: fetches a syllable, reads the word that it names and jumps to its microcode. The rest
        /// of the microword is ignored. See [`Vector`] for the exceptions.
        Dispatch,
    }
}

impl Bus {
    /// The cycles to wait for the transfer.
    pub fn latency(self) -> u8 {
        match self {
            Bus::Idle | Bus::Sleep => 0,
            Bus::Read | Bus::Write | Bus::Fetch | Bus::Input | Bus::Output => MEMORY_LATENCY,
            Bus::Dispatch => 2 * MEMORY_LATENCY,
            Bus::Load => PACKED_WORDS as u8 * MEMORY_LATENCY,
        }
    }

    /// Whether the `data` field is a destination.
    pub fn delivers(self) -> bool {
        matches!(self, Bus::Read | Bus::Fetch | Bus::Input)
    }
}

unit! {
    /// The counter on register S.
    Count: 2 bits {
        /// Unused.
        Hold,
        /// `S := S + 1`.
        Up,
        /// `S := S - 1`.
        Down,
    }
}

unit! {
    /// What becomes of AROF or BROF.
    Flag: 2 bits {
        /// It stays as it is.
        Hold,
        /// The register is now empty.
        Clear,
        /// The register is now full.
        Set,
    }
}

unit! {
    /// The comparator, which takes its inputs as signed 64-bit numbers.
    Relation: 3 bits {
        /// No test is made, and `then` is taken.
        Always,
        /// `=`.
        Equal,
        /// `!=`.
        Unequal,
        /// `<`.
        Less,
        /// `<=`.
        AtMost,
        /// `>`.
        Greater,
        /// `>=`.
        AtLeast,
    }
}

/// What the sequencer does next. Distances count from this microword, so a routine runs wherever it is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    /// Raises [`Alarm::UnknownOperator`]. As `then`, it marks a microword that was never written, which does nothing.
    #[default]
    Trap,
    /// The following microword.
    Next,
    /// The microword at this distance.
    Goto(i16),
    /// The same, after pushing the following microword's address on the micro-return stack.
    Call(i16),
    /// The microword at this distance plus the value of `tested`.
    Table(i16),
    /// The address popped from the micro-return stack.
    Return,
    /// Ends the operator.
    Done,
}

impl Encoded for Action {
    const WIDTH: usize = Action::BITS;

    fn encode(self) -> u32 {
        let (kind, distance) = match self {
            Action::Trap => (0, 0),
            Action::Next => (1, 0),
            Action::Goto(distance) => (2, distance),
            Action::Call(distance) => (3, distance),
            Action::Table(distance) => (4, distance),
            Action::Return => (5, 0),
            Action::Done => (6, 0),
        };
        (kind << Action::DISTANCE_BITS) | (distance as u32 % MICROSTORE_WORDS as u32)
    }

    fn decode(bits: u32) -> Option<Action> {
        let distance = Action::wrap(bits as i32);
        let kinds = [
            Action::Trap,
            Action::Next,
            Action::Goto(distance),
            Action::Call(distance),
            Action::Table(distance),
            Action::Return,
            Action::Done,
        ];
        kinds.get((bits >> Action::DISTANCE_BITS) as usize).copied()
    }
}

impl Action {
    pub(crate) const DISTANCE_BITS: usize = MICROSTORE_WORDS.ilog2() as usize;
    /// Three bits for its kind, and then its distance.
    pub(crate) const BITS: usize = 3 + Action::DISTANCE_BITS;

    /// Its distance, if it has one.
    pub(crate) fn distance_mut(&mut self) -> Option<&mut i16> {
        match self {
            Action::Goto(distance) | Action::Call(distance) | Action::Table(distance) => Some(distance),
            Action::Trap | Action::Next | Action::Return | Action::Done => None,
        }
    }

    /// The distance as a microword holds it. Micro-addresses wrap round, so every word can reach every other.
    pub(crate) fn wrap(distance: i32) -> i16 {
        (distance << (32 - Action::DISTANCE_BITS) >> (32 - Action::DISTANCE_BITS)) as i16
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Trap => f.write_str("TRAP"),
            Action::Next => f.write_str("NEXT"),
            Action::Goto(distance) => write!(f, "GOTO{distance:+}"),
            Action::Call(distance) => write!(f, "CALL{distance:+}"),
            Action::Table(distance) => write!(f, "TABLE{distance:+}"),
            Action::Return => f.write_str("RETURN"),
            Action::Done => f.write_str("DONE"),
        }
    }
}

/// The micro-addresses to which the host itself jumps. The firmware begins with one microword for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Vector {
    /// An operator has ended.
    NextOperator,
    /// Dispatch found something other than a microcode entry word. T is the syllable, and U the word that it names.
    NotMicrocode,
    /// Dispatch, outside control state, found an interrupt pending or S at LOSR.
    Interrupt,
    /// A microword could not be carried out, and has changed nothing. C has the bit of the [`Alarm`] set.
    Alarm,
    /// The machine has been switched on.
    HaltLoad,
}

/// Faults that the host finds by itself. The value is the cause's bit in the interrupt's first parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Alarm {
    /// One operator has run for too long.
    Loop = 0,
    /// An address lies outside memory, or a syllable outside its segment.
    InvalidAddress = 3,
    /// The sequencer reached an unwritten microword, or ran off either end of the micro-return stack.
    UnknownOperator = 5,
}
