//! Source text, and its lines.

use serde::{Deserialize, Serialize};

/// One file of text. Its lines end in a bare line feed, however they were saved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The path, as the user gave it.
    pub name: String,
    /// The whole text.
    pub text: String,
}

impl Source {
    /// The folder that a language's own library is said to lie in. No user has one of this name.
    pub const LIBRARY: &str = "<library>";

    /// Whether it is part of a language's own library.
    pub fn is_library(&self) -> bool {
        self.name.starts_with(Source::LIBRARY)
    }

    /// Whether a debugger's step passes over its statements, as it passes over the MCP's. That is so for the files in a
    /// library's `basic` folder. A student may want to follow the rest of the library.
    pub fn is_stepped_over(&self) -> bool {
        self.name.strip_prefix(Source::LIBRARY).is_some_and(|path| path.contains("/basic/"))
    }

    /// The line that holds the byte at `offset`, counting from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// The letters, digits and underscores that begin at `offset`.
    pub fn word_at(&self, offset: usize) -> &str {
        let rest = self.text.get(offset..).unwrap_or_default();
        rest.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or_default()
    }

    /// An index for turning many offsets into line numbers.
    pub fn lines(&self) -> Lines {
        Lines(self.text.bytes().zip(0..).filter(|&(byte, _)| byte == b'\n').map(|(_, offset)| offset).collect())
    }
}

/// Where the lines of a [`Source`] end.
pub struct Lines(Vec<u32>);

impl Lines {
    /// The line that holds the byte at `offset`, counting from 1.
    pub fn number(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| (end as usize) < offset) as u32 + 1
    }

    /// The offset at which that line begins.
    pub fn start(&self, offset: usize) -> usize {
        self.0[..self.number(offset) as usize - 1].last().map_or(0, |&end| end as usize + 1)
    }
}
