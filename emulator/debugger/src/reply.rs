//! What a command gives back.

use b6700_inspect::WordLocation;
use serde::Serialize;

/// A command's answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Reply {
    /// All of it, in whole lines, as a script prints it.
    pub text: String,
    /// The part that a screen's panes do not show already. It may have several lines, or none.
    pub brief: String,
    /// What the front end must do about it.
    pub request: Option<Request>,
}

impl<T: Into<String>> From<T> for Reply {
    fn from(text: T) -> Reply {
        let brief = text.into().trim_end().to_owned();
        Reply { text: if brief.is_empty() { String::new() } else { format!("{brief}\n") }, brief, request: None }
    }
}

/// Something that only a front end can do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Request {
    /// End the session.
    Quit,
    /// Let the user edit a file of microcode, and hand it to [`Debugger::apply_edit`](crate::Debugger::apply_edit).
    Edit {
        /// The file's name.
        name: String,
        /// All of it, as it was written, so it may hold control characters.
        text: String,
        /// The line to start at, counting from 1.
        line: u32,
    },
    /// Show this word, taken apart.
    Examine(WordLocation),
    /// A command of [`Group::Screen`](crate::Group::Screen).
    Screen {
        /// Its full name.
        command: &'static str,
        /// The rest of the line.
        arguments: String,
    },
}
