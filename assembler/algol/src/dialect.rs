//! The families of spellings, and the questions that a text may leave open about its own.

use b6700_source::Span;

/// A family of spellings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Dialect {
    /// Reserved keywords, and `%` begins a comment.
    Plain,
    /// Reserved keywords, and `%` is `div`.
    Marst,
    /// Keywords in quotes or underlined.
    Stropped,
    /// Card images in the B5500's Extended ALGOL.
    Burroughs,
    /// The Extended ALGOL of the B6700 and its successors, which Burroughs called its large systems.
    B6700,
    /// ALGOL 60 with classes.
    Simula,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: &[Dialect] = <Dialect as strum::VariantArray>::VARIANTS;

    /// What a user calls it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// How to tell it from the others, in a few words.
    pub fn summary(self) -> &'static str {
        match self {
            Dialect::Plain => "Reserved keywords; % begins a comment",
            Dialect::Marst => "Reserved keywords; % is div",
            Dialect::Stropped => "Keywords in quotes or underlined",
            Dialect::Burroughs => "Card images for the B5500; * is a power",
            Dialect::B6700 => "The B6700's own ALGOL; * multiplies",
            Dialect::Simula => "Simula, which any file that ends in .sim is",
        }
    }
}

/// One answer to each question that a text may leave open.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// The main file's dialect, if that is settled.
    pub dialect: Option<Dialect>,
    /// Whether `%` is `div` in the files where it could be.
    pub percent_divides: bool,
    /// Whether a reserved keyword may be in another case than its file's first.
    pub mixes_case: bool,
}

/// What the scanner has seen that another reading would take differently.
#[derive(Default)]
pub struct Doubts {
    /// Each `%` that follows an operand, with all that was skipped from there to the next token.
    pub percents: Vec<Span>,
    /// If in some file they could all be `div`, the dialect in which they are.
    pub percent_divides_in: Option<Dialect>,
    /// Whether an identifier is a keyword but for its case.
    pub miscased_keyword: bool,
    /// Whether the main file's keywords are bare capitals.
    pub capitals: bool,
}
