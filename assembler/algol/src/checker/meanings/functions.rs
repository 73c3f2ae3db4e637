//! The functions that are compiled in line, by the names that they have until a program declares those.

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Function {
    IntegerT,
    Double,
    Single,
    DInteger,
    FirstWord,
    SecondWord,
    ScaleLeft,
    ScaleRight,
    ScaleRightT,
    ScaleRightF,

    Pointer,
    Offset,
    Delta,
    /// The parser gives these two their names.
    #[strum(serialize = "integer(p, n)")]
    IntegerAt,
    #[strum(serialize = "real(p, n)")]
    RealAt,

    SingleStep,
    SetPc,
    Same,
    Nil,

    /// Only the MCP has this.
    #[strum(disabled)]
    Name,
    /// Only a deck has these.
    #[strum(disabled)]
    Deck(DeckFunction),
    #[strum(disabled)]
    Large(LargeFunction),
}

/// The B5500's intrinsics. The B6700 has `MAX` and `MIN` too.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum DeckFunction {
    Max,
    Min,
    Time,
    /// These are known only to be refused.
    #[strum(serialize = "STATUS", serialize = "SEEK", serialize = "SEARCH", serialize = "DELAY", serialize = "WHEN")]
    #[strum(serialize = "SORT", serialize = "MERGE", serialize = "RELEASE", serialize = "BREAK", serialize = "WAIT")]
    LeftOut,
}

/// Those of the B6700's intrinsics that no procedure of its library could be.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum LargeFunction {
    Size,
    Resize,
    Deallocate,
    #[strum(serialize = "MASKSEARCH", serialize = "ARRAYSEARCH")]
    MaskSearch,
    ReadLock,
    DMax,
    DMin,
    Toggle,
    Overflow,
    Display,
    Length,

    Open,
    Close,
    Lock,
    Rewind,
    Space,
    Seek,

    /// These give strings.
    #[strum(serialize = "STRING", serialize = "STRING7", serialize = "STRING8")]
    String,
    Take,
    Drop,
    Head,
    Tail,
    Repeat,
    Translate,

    /// These are known only to be refused.
    #[strum(serialize = "SORT", serialize = "MERGE", serialize = "PROGRAMDUMP", serialize = "CHANGEFILE")]
    #[strum(serialize = "MYJOB", serialize = "LINKLIBRARY", serialize = "FREEZE", serialize = "DCWRITE")]
    #[strum(serialize = "GETSTATUS", serialize = "CHECKPOINT", serialize = "PROCESSID", serialize = "CHECKSUM")]
    #[strum(serialize = "COMPILETIME", serialize = "LINENUMBER", serialize = "WAITANDRESET", serialize = "AVAILABLE")]
    #[strum(serialize = "SET", serialize = "FIX", serialize = "FREE")]
    LeftOut,
}
