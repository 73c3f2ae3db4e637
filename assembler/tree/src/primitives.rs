//! What can be done to a value. Where a primitive has further operands, they are given in parentheses.

use b6700_microcode::code::Couple;
use serde::Serialize;

use crate::ClassId;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Primitive {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    /// (divisor) Gives a remainder the sign of its divisor. That may be evaluated twice.
    TakeSign,
    Square,
    Negate,
    /// A product in double precision.
    DoubleProduct,
    /// These four give a double where two integers would otherwise give a rounded real.
    LongAdd,
    LongSubtract,
    LongMultiply,
    LongSquare,
    /// Faults if even a double could not hold every digit.
    CheckLong,
    /// The MCP's function of this name, with the value so far as its first parameter.
    System(&'static str),
    /// (any operands) The operator at this couple, with the number that follows it in the code, if any.
    Operator(Couple, Option<u16>),

    Compare(Relation),
    /// Whether two words agree in every bit.
    Same,
    Different,
    Not,
    And,
    Or,
    Implies,
    Equivalent,

    /// Changes nothing but the type.
    Retype,
    /// To the nearest integer.
    Round,
    /// Toward zero, to an integer.
    Truncate,
    /// To the nearest double that is an integer.
    RoundToDouble,
    /// A single to a double.
    Extend,
    /// A double to the nearest single.
    Narrow,
    /// A double to a single, toward zero.
    CutToSingle,
    /// (second word)
    JoinWords,
    FirstWord,
    SecondWord,
    /// (power of ten)
    Scale(Scaling),

    /// The field with this top bit and width.
    Isolate(u16, u16),
    /// (top, width)
    IsolateComputed,
    /// (source) Copies a field from the source: to this top bit, from this one, and so wide.
    Insert(u16, u16, u16),
    /// (source, to, from, width)
    InsertComputed,
    /// (source, to, width) The same, from the source's lowest bits.
    InsertLowest,

    /// (characters) Moves a pointer on.
    Skip,
    /// (characters)
    SkipBack,
    /// Moves a pointer up to the start of a word.
    Align,
    /// Makes a pointer to 8-bit characters one to 4-bit characters, at the same place.
    ToFourBits,
    /// Copies a number's sign to the sign flag, and leaves the number.
    NoteSign,
    /// How many characters lie before a pointer in its row.
    Offset,
    /// (later offset) How far that lies beyond this one.
    Distance,
    /// (count) The number that so many characters spell.
    ReadDigits,
    /// (count) The bits of so many characters.
    ReadCharacters,
    /// (character) Makes it the first of a word's six.
    InsertFirstCharacter,
    /// (source, count)
    CompareCharacters(Relation),
    /// (count, set)
    AllInSet,
    /// (limit) Faults if the value is greater, and otherwise leaves it.
    AtMost,

    /// Makes a reference one through which a store rounds to an integer.
    SetRounding,
    /// As the last act of a thunk, makes whatever is read or stored through a reference an integer.
    RoundThrough,
    /// (kind) Records in an actual parameter what kind it is taken to be. If it is known to be of another, it becomes
    /// one whose every use is a fault.
    SetKind,
    MakeClosure,
    /// Makes a closure fit to be called or passed as a procedure.
    OpenClosure,
    /// Makes an opened closure one that is called for a closure and not for a value.
    ForClosure,

    /// Whether an object is of just this class.
    Is(ClassId),
    /// Whether an object is of this class or a subclass.
    In(ClassId),
    /// Faults unless a reference is none, or its object is in this class.
    Qualify(ClassId),
    /// Faults if a reference is none.
    RequireObject,
    /// Suspends an object, and goes on from where it was made or attached. It gives nothing.
    Detach,
    /// Lets a detached object go on until it detaches again or ends, and gives it.
    Attach,
    /// (other) Drops the value so far, and gives the other.
    Then,
    /// (other) The same, when there is no value so far.
    Next,

    /// Runs the next instruction of the guest whose program counter this is, and gives whether there was one.
    SingleStep,
    /// (program counter) Makes a guest go to this label, and gives nothing.
    SetCounter,
}

/// The lowering lists each family of comparing operators in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Relation {
    Less,
    NotGreater,
    Equal,
    NotLess,
    Greater,
    NotEqual,
}

/// Multiplying or dividing an integer by a power of ten.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Scaling {
    Left,
    RightRounded,
    RightTruncated,
    /// Gives the digits that are shifted out, four bits to each.
    RightRemainder,
}

impl Relation {
    /// The one that holds exactly when this does not.
    #[must_use]
    pub fn opposite(self) -> Relation {
        match self {
            Relation::Less => Relation::NotLess,
            Relation::NotGreater => Relation::Greater,
            Relation::Equal => Relation::NotEqual,
            Relation::NotLess => Relation::Less,
            Relation::Greater => Relation::NotGreater,
            Relation::NotEqual => Relation::Equal,
        }
    }

    /// The one that says the same with its operands exchanged.
    #[must_use]
    pub fn converse(self) -> Relation {
        match self {
            Relation::Less => Relation::Greater,
            Relation::NotGreater => Relation::NotLess,
            Relation::NotLess => Relation::NotGreater,
            Relation::Greater => Relation::Less,
            Relation::Equal | Relation::NotEqual => self,
        }
    }
}
