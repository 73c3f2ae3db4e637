//! Places in source text.

use std::ops::Range;

/// A stretch of text in one of a list of sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The index of the source in that list.
    pub file: u16,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes `range` of source number `file`.
    pub fn new(file: u16, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// The offsets covered.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`, or just this span if `last` does not follow it in one file.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        if last.file == self.file && last.end >= self.end { Span { end: last.end, ..self } } else { self }
    }
}
