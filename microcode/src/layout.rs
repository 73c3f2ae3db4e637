//! The named fields of each kind of word.
//!
//! This is the only definition of them: microcode uses these names in lower case (`T.length`), the MCP has them as
//! defines (`d.lengthBits`), and the debugger shows them. A name means the same bits in every kind of word.

use crate::word::{Field, Word};

macro_rules! fields {
    ($($(#[$doc:meta])+ $name:ident = [$top:literal : $width:literal];)+) => {
        $($(#[$doc])+ pub const $name: Field = Field::new($top, $width);)+

        /// Every field above, with its name.
        pub const FIELDS: &[(&str, Field)] =
            &[("TAG", Word::TAG), ("VALUE", Word::VALUE), $((stringify!($name), $name)),+];
    };
}

fields! {
    /// Operand: set if negative.
    SIGN = [46:1];
    /// Operand: set if the exponent is negative.
    EXPONENT_SIGN = [45:1];
    /// Operand: the power of eight.
    EXPONENT = [44:6];
    /// Operand: thirteen octal digits, with the point at the right.
    MANTISSA = [38:39];
    /// Second word of a double: the bits of the exponent above the first word's six.
    HIGH_EXPONENT = [47:9];

    /// Syllable or IRW: a whole address couple.
    COUPLE = [15:16];
    /// Syllable or IRW: the couple's lexical level.
    LEVEL = [15:5];
    /// Syllable, IRW or SIRW: the cell's distance from its frame's MSCW.
    OFFSET = [10:11];
    /// Reference: set in an SIRW.
    STUFFED = [46:1];
    /// SIRW: the variable is an integer, so a store through this reference rounds.
    ROUNDS = [19:1];
    /// SIRW: it names a constant, so a store through it is a fault.
    UNASSIGNABLE = [47:1];
    /// SIRW or closure: what kind of value its target gives, if that has been recorded. See [`ActualKind`].
    ACTUAL_KIND = [18:3];
    /// SIRW in an ip record: how many entries the OPTABLE has from here on.
    ENTRIES = [18:8];

    /// SIRW, MSCW or display register: an environment pointer, which names a frame by stack and displacement.
    ENVIRONMENT = [45:26];
    /// Environment pointer: the stack number.
    STACK = [45:10];
    /// Environment pointer: the distance of the frame's MSCW from the base of that stack.
    DISPLACEMENT = [35:16];

    /// MSCW: the call has been entered, and is no longer collecting parameters.
    ENTERED = [46:1];
    /// MSCW: the caller wants a value, so a returned reference must be followed.
    WANTS_VALUE = [19:1];
    /// MSCW: the caller has room for a double, so a returned one is not rounded to a single.
    WANTS_DOUBLE = [47:1];
    /// MSCW: the distance to the previous MSCW, which is the dynamic link. TOSCW: S minus F.
    DF = [13:14];

    /// PCW or RCW: all that says where and how code runs, laid out as in register P.
    PLACE = [35:36];
    /// PCW or RCW: the position in the segment, laid out as in a branch's operand.
    POSITION = [35:16];
    /// PCW or RCW: the syllable in the word.
    PSR = [35:3];
    /// PCW or RCW: the word in the segment.
    PIR = [32:13];
    /// PCW, RCW or TOSCW: control state.
    CONTROL = [19:1];
    /// PCW, RCW, MSCW or TOSCW: the lexical level.
    LL = [18:5];
    /// PCW or RCW: the index into the segment table.
    SEGMENT = [13:14];
    /// RCW: the frame owns something that the MCP must take back, so leaving it raises the block exit interrupt.
    OWNS = [47:1];
    /// RCW: the sign flag of this frame, which an edit reads.
    SIGN_FLAG = [43:1];
    /// RCW: the float flag, which says that an edit has met a significant digit.
    FLOAT_FLAG = [42:1];
    /// RCW: the true/false flag, which scans and comparisons of characters set.
    TRUE_FLAG = [41:1];
    /// RCW: the overflow flag, which says that digits have been lost in scaling.
    OVERFLOW_FLAG = [40:1];
    /// PCW: a label, which can be jumped to but not entered.
    LABEL = [47:1];
    /// Label PCW: the offset of the last cell of the label's frame.
    LAST_CELL = [46:11];
    /// PCW that is not a label: a microcode entry word.
    MICROCODED = [46:1];
    /// PCW of an instruction procedure: how many operands it takes from the stack.
    STACK_OPERANDS = [45:5];
    /// PCW of an instruction procedure: how many syllables follow it in the code.
    INLINE_OPERANDS = [40:5];
    /// Microcode entry word: where the operator starts when a program runs it.
    PROGRAM_ENTRY = [31:16];
    /// Microcode entry word: where the operator starts when the MCP runs it.
    SYSTEM_ENTRY = [15:16];

    /// Descriptor: the row or segment is in memory.
    PRESENT = [47:1];
    /// Descriptor: a copy, not the mom.
    COPY = [46:1];
    /// Data descriptor: it names one element, whose index has replaced the length.
    INDEXED = [45:1];
    /// Data descriptor: the row is kept in pages, and the address is that of their moms.
    PAGED = [44:1];
    /// Pointer: its characters have four bits, and not eight.
    FOUR_BIT = [44:1];
    /// Data descriptor: stores are refused.
    READ_ONLY = [43:1];
    /// Data descriptor: what the elements are. See [`Size`].
    SIZE = [42:3];
    /// Descriptor: the number of elements.
    LENGTH = [39:20];
    /// Indexed descriptor: the element.
    INDEX = [39:20];
    /// Descriptor or display register: the address in memory. In an absent copy, the address of the mom.
    ADDRESS = [19:20];

    /// Tag 6: it is a reference to an object or a text, and no closure.
    IS_OBJECT = [47:1];
    /// Tag 6: the address of the record on the heap. It is the low part of an environment pointer.
    RECORD = [39:20];
    /// MSCW on the heap: the number of the object's class, or 0 for a frame that is no object.
    CLASS = [13:14];
    /// RCW: this frame runs the statements of the frame on the heap that its static link names.
    ACTIVATION = [44:1];
    /// Header of a record on the heap: the collector has found that it can be reached.
    MARKED = [47:1];
    /// Header: what the record holds. See [`RecordKind`].
    RECORD_KIND = [46:3];

    /// Operand: it is one of Scheme's reals, even if its value is whole.
    INEXACT = [47:1];
    /// Tag 6: the type of a Scheme value. See [`DatumType`](crate::datum::DatumType).
    DATUM_TYPE = [2:3];
    /// Tag 6: which symbol, character or special value it is.
    ATOM_CODE = [19:17];

    /// Step index word: what each step adds.
    INCREMENT = [47:12];
    /// Step index word: the last value.
    FINAL = [35:16];
    /// Step index word: the present value.
    CURRENT = [15:16];
}

/// What the elements of a row are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Size {
    /// Single-precision words.
    Words = 0,
    /// Doubles, of two words each. The row's length and an element's index count words.
    Doubles = 1,
    /// Eight-bit characters, six to a word.
    Characters = 4,
    /// The characters of any row, as a pointer sees them. A pointer is always an absent copy, so it leads to its row's
    /// mom, and its index counts characters. One that is not indexed points nowhere.
    Pointer = 5,
    /// Single-precision words that a store rounds to integers.
    Integers = 7,
}

/// What an actual parameter gives, where its formal's specification does not say. Zero means that it is not known.
///
/// An array's heading records this in its size, so the numbers are ones that no [`Size`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, strum::VariantArray)]
pub enum ActualKind {
    /// An integer, a real or a double.
    Number = 2,
    /// True or false.
    Boolean = 3,
    /// No value at all: it is a proper procedure, an event or a task.
    Nothing = 6,
}

/// What a record on the heap holds. Its header has tag 4, and has its [`LENGTH`], the header included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::VariantArray, strum::IntoStaticStr)]
pub enum RecordKind {
    /// Nothing: it is free, and its [`ADDRESS`] is that of the next hole's header.
    #[strum(serialize = "hole_record")]
    Hole = 0,
    /// An object, or the frame of a block or procedure.
    #[strum(serialize = "frame_record")]
    Frame = 1,
    /// A row of an array, an array's heading, or a table.
    #[strum(serialize = "row_record")]
    Row = 2,
    /// Words that lead nowhere, which the collector does not look at.
    #[strum(serialize = "characters_record")]
    Characters = 3,
    /// The frames of a detached object.
    #[strum(serialize = "stack_record")]
    Stack = 4,
    /// Which part of some characters a text has.
    #[strum(serialize = "text_record")]
    Text = 5,
    /// An exception on its way to a handler.
    #[strum(serialize = "exception_record")]
    Exception = 6,
}

/// Words in a page of a paged row.
pub const PAGE_WORDS: usize = 256;
/// Words of memory that an address can reach.
pub const MEMORY_WORDS: usize = 1 << ADDRESS.width();
/// Stack numbers below this one are reserved. They lie end to end across memory, so an environment pointer that uses
/// one is simply an address. Stack 0 is the trunk, which holds the frames of levels 0 and 1.
pub const FIRST_TASK_STACK: u16 = 16;
/// Segment indices below this one are the MCP's.
pub const FIRST_PROGRAM_SEGMENT: u16 = 1024;
