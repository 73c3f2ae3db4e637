//! The words of an ip activation record, and the form of a guest's code. `firmware/nest.mc` builds and reads both.

use crate::code::Couple;
use crate::word::{Field, Tag, Word};

/// The cells of an ip record (Manthey's figure 12), which lie where an interpreter's parameters would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case", prefix = "ip_")]
pub enum IpCell {
    /// The guest's program counter: the place of its next instruction.
    Counter = 2,
    /// The interpreter's ep, as an SIRW of the counter. It is what the interpreter knows as its `pc`.
    Interpreter,
    /// The program's ep, as an SIRW of the guest's frame.
    Program,
    /// The record of the machine that runs this interpreter, or zero if that is the boss machine or the host.
    Static,
    /// The same within a nest. At its foot, the foot of the nest that was running when this one began, or zero.
    Dynamic,
    /// An SIRW of the OPTABLE's first entry, with the number of entries.
    Optable,
    /// The same for the entries that the guest's own blocks have added.
    Added,
    /// An SIRW of the entry for the instruction that was last fetched, or zero.
    Instruction,
}

impl IpCell {
    /// Its distance from the interpreter's MSCW.
    pub const fn offset(self) -> u16 {
        self as u16
    }

    /// What a debugger calls it.
    pub const fn title(self) -> &'static str {
        match self {
            IpCell::Counter => "program counter",
            IpCell::Interpreter => "interpreter's ep",
            IpCell::Program => "program's ep",
            IpCell::Static => "static ip link",
            IpCell::Dynamic => "dynamic ip link",
            IpCell::Optable => "OPTABLE",
            IpCell::Added => "OPTABLE, added",
            IpCell::Instruction => "instruction",
        }
    }
}

/// The level of a couple that begins a guest's instruction. No guest is declared so deep, so no operand has it.
pub const GUEST_LEVEL: u8 = Couple::MAX_LEVEL;
/// The most instructions in an OPTABLE, the added ones included.
pub const MAX_INSTRUCTIONS: usize = 255;
/// Stands before and after a guest's code.
pub const END_OF_CODE: Couple = Couple::known(GUEST_LEVEL, 0);
/// Followed by a cell of the guest's frame and a number, it makes so many cells from there the OPTABLE's added entries.
pub const SET_ADDED: Couple = Couple::known(GUEST_LEVEL, 1);

/// The couple that runs this entry of an OPTABLE, counting from 0.
pub fn instruction(index: usize) -> Option<Couple> {
    (index < MAX_INSTRUCTIONS).then(|| Couple::known(GUEST_LEVEL, Couple::FIRST_CELL + index as u16))
}

/// Whether a word is a guest's program counter, so that the frame whose first cell it is belongs to an interpreter.
pub fn is_counter(word: Word) -> bool {
    word.tag() == Tag::Control && word.get(Field::new(47, 3)) == 1
}
