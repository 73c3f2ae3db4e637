//! What the firmware exports: the declarations from which assemblers and compilers learn its operators.

use serde::{Deserialize, Serialize};

use crate::code::Couple;

/// An operator, as its declaration in microcode describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operator {
    /// As declared; the firmware's are in capitals.
    pub name: String,
    /// Where its entry word stands, which is also the syllable that runs it.
    pub couple: Couple,
    /// The operands that follow it in the code.
    pub inline: Vec<InlineOperand>,
    /// What it takes from the stack, deepest first.
    pub takes: Vec<StackOperand>,
    /// What it leaves there, deepest first.
    pub leaves: Vec<StackOperand>,
    /// Whether only assembly, compiled code and the MCP may use it. A user's ALGOL may name all others.
    pub private: bool,
    /// One sentence that says what it does.
    pub description: String,
}

/// An operand that follows its operator in the code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlineOperand {
    /// For documentation.
    pub name: String,
    /// How it is written and encoded.
    pub kind: Inline,
}

/// The kinds of inline operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Inline {
    /// An address couple.
    Couple,
    /// A number from 0 to 65,535.
    Number,
    /// A position in the same segment.
    Target,
    /// Any 48 bits.
    Literal,
    /// The 48 bits of a PCW. Its segment index counts from the segment that holds the operand, modulo 2^14, so code
    /// needs no relocation.
    Entry,
    /// A string: the index of its pool, counted as in an entry, then the word of the pool at which it starts. That word
    /// holds the length, and the characters follow.
    Text,
}

impl Inline {
    /// How many syllables it occupies.
    pub const fn syllables(self) -> usize {
        match self {
            Inline::Couple | Inline::Number | Inline::Target => 1,
            Inline::Text => 2,
            Inline::Literal | Inline::Entry => 3,
        }
    }
}

/// An operand or result on the stack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StackOperand {
    /// For documentation.
    pub name: String,
    /// Its type when ALGOL calls the operator by name.
    pub kind: ValueType,
}

/// The type of a value, as ALGOL sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ValueType {
    /// Any number.
    Real,
    /// A number with exponent zero.
    Integer,
    /// True if bit 0 is set.
    Boolean,
    /// A word of any tag, passed without conversion.
    Word,
    /// Something for tasks to wait on. Only the MCP reads the operand that stands for it.
    Event,
    /// A handle on a process or coroutine. Only the MCP reads the operand that stands for it.
    Task,
    /// A number of two words.
    Double,
    /// A place among the characters of a row.
    Pointer,
    /// A procedure with its environment, which lasts as long as anything can reach it.
    Closure,
    /// A character's code, from 0 to 255.
    Character,
    /// A reference to some characters on the heap, with a position among them. Zero has none.
    Text,
    /// A reference to an object, or zero for none.
    Object,
    /// A character of four bits. Only an array's elements can be so.
    Hex,
}
