//! Why a file could not be made ready to run.

use std::io;

use b6700_object::BindError;
use b6700_source::Rejection;
use b6700_source::stored::FormatError;

/// Each names the file at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// A translator refused the source.
    #[error("{}", .0.to_string().trim_end())]
    Rejected(#[from] Rejection),
    /// The file could not be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    /// It is neither a file nor a shipped example.
    #[error("cannot read {0}: there is no such file or example{hint}", hint = hint(.1))]
    Unknown(String, Option<&'static str>),
    /// A stored file is damaged, or from a later version.
    #[error("cannot open {0}: {1}")]
    Damaged(String, FormatError),
    /// An object file does not fit this firmware and MCP.
    #[error("cannot run {0}: {1}")]
    Unbound(String, Box<BindError>),
    /// It is sound, but the machine has no room for it.
    #[error("cannot load {0}: {1}")]
    TooLarge(String, String),
    /// Memory has no room for so many MCPs.
    #[error("cannot encapsulate {depth} deep: {memory_words} words of memory allow a depth of at most {most}")]
    TooDeep {
        /// What was asked for.
        depth: usize,
        /// The real machine's memory.
        memory_words: usize,
        /// The greatest depth that would fit.
        most: usize,
    },
}

fn hint(nearest: &Option<&str>) -> String {
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
