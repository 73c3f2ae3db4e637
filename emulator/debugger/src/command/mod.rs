//! Commands: finding one in the table, and carrying it out.

mod breaking;
mod changing;
mod drawing;
mod explaining;
mod help;
mod location;
mod machines;
mod moving;
mod nesting;
mod objects;
mod seeing;
mod table;
mod topics;

pub use explaining::explain;
pub use table::COMMANDS;

use b6700_inspect::text::excerpt;

use crate::debugger::Debugger;
use crate::error::{Error, Result};
use crate::goal::Direction;
use crate::reply::{Reply, Request};

/// One thing that the debugger can be asked to do.
#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// Its full name. Any start of it that no other command has will do.
    pub name: &'static str,
    /// Shorter names, which are gdb's where it has them.
    pub abbreviations: &'static [&'static str],
    /// What may follow it, with optional parts in brackets.
    pub arguments: &'static str,
    /// The key that gives it on the screen, with no arguments.
    pub key: Option<char>,
    /// A word or two for the key bar.
    pub label: &'static str,
    /// What it does, in a sentence or two.
    pub help: &'static str,
    /// Where the help lists it.
    pub group: Group,
    handler: Handler,
}

/// The sections of the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Group {
    /// Forwards through time.
    Moving,
    /// Backwards through time.
    #[strum(to_string = "Going back")]
    Reversing,
    /// Breakpoints and watchpoints.
    Stopping,
    /// Looking at a program and the processor.
    Seeing,
    /// Looking at the MCP's tasks and memory.
    #[strum(to_string = "The system")]
    System,
    /// Changing the machine.
    Changing,
    /// Snapshots, scripts, help and leaving.
    #[strum(to_string = "The session")]
    Session,
    /// Arranging the screen. A script skips these.
    #[strum(to_string = "The screen")]
    Screen,
}

/// The function that carries out a command.
#[derive(Clone, Copy, Debug)]
enum Handler {
    /// Changes nothing.
    Show(fn(&Debugger, &str) -> Result<Reply>),
    Do(fn(&mut Debugger, &str) -> Result<Reply>),
    Move(fn(&mut Debugger, &str, Direction) -> Result<()>, Direction),
    /// Is handed to the front end as [`Request::Screen`].
    Screen,
}

impl Command {
    /// The command that a word names.
    pub fn named(word: &str) -> Result<&'static Command> {
        let word = word.to_lowercase();
        let exact = COMMANDS.iter().find(|one| one.name == word || one.abbreviations.contains(&word.as_str()));
        match (exact, &COMMANDS.iter().filter(|one| one.name.starts_with(&word)).collect::<Vec<_>>()[..]) {
            (Some(command), _) | (None, &[command]) => Ok(command),
            (None, []) => {
                Err(Error::unknown("command", &word, COMMANDS.iter().map(|one| one.name))
                    .note("`help` lists them all."))
            }
            (None, several) => {
                let names: Vec<_> = several.iter().map(|one| one.name).collect();
                Err(Error::usage(format!("`{word}` could be {}", names.join(" or "))))
            }
        }
    }

    /// The command that a line gives, with its arguments. A blank line or a comment gives none.
    pub fn of_line(line: &str) -> Result<Option<(&'static Command, &str)>> {
        let (word, arguments) = first_word(line);
        if word.is_empty() || word.starts_with(COMMENT_MARKS) {
            return Ok(None);
        }
        let command = Command::named(word)?;
        let arguments = if command.arguments == "[TEXT]" { arguments } else { before_comment(arguments) };
        if command.arguments.is_empty() && !arguments.is_empty() {
            return Err(Error::usage(format!("`{}` takes nothing after it", command.name)));
        }
        Ok(Some((command, arguments)))
    }

    /// Whether it sets the machine going, so that repeating it makes sense.
    pub fn moves(&self) -> bool {
        matches!(self.handler, Handler::Move(..))
    }
}

/// What to call a key of the table of commands.
pub fn key_name(key: char) -> String {
    let names = [('\t', "Tab"), ('\n', "Enter"), ('\u{8}', "Bksp"), (' ', "Space")];
    names.iter().find(|named| named.0 == key).map_or(key.to_string(), |named| named.1.to_owned())
}

const COMMENT_MARKS: [char; 2] = ['#', '%'];

/// A comment begins with a mark at the start of a word, outside quotes. A command that takes free text has none.
fn before_comment(arguments: &str) -> &str {
    let (mut is_quoted, mut starts_word) = (false, true);
    let comment = arguments.find(|character: char| {
        is_quoted ^= character == '"';
        std::mem::replace(&mut starts_word, character.is_whitespace())
            && !is_quoted
            && COMMENT_MARKS.contains(&character)
    });
    arguments[..comment.unwrap_or(arguments.len())].trim_end()
}

/// The first word of a line, and the rest.
fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A whole number, which may be written with the commas that the debugger prints.
fn number<T: std::str::FromStr>(text: &str) -> Result<T> {
    let digits = text.replace([',', '_'], "");
    digits.parse().map_err(|_| match text {
        "" => Error::usage("a number is needed"),
        _ => Error::usage(format!("`{}` is not a whole number that will do here", excerpt(text, 60))),
    })
}

fn number_or<T: std::str::FromStr>(text: &str, default: T) -> Result<T> {
    if text.is_empty() { Ok(default) } else { number(text) }
}

/// A file's name, which may be in quotes.
fn path(text: &str) -> Result<&std::path::Path> {
    let bare = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    if bare.is_empty() { Err(Error::usage("the name of a file is needed")) } else { Ok(bare.as_ref()) }
}

impl Debugger {
    /// Carries out one line. A command that moves the machine only starts to: see [`Debugger::advance`].
    ///
    /// A move under way is interrupted first, unless the command is for the screen or the pace.
    pub fn execute(&mut self, line: &str) -> Result<Reply> {
        let Some((command, arguments)) = Command::of_line(line)? else { return Ok(Reply::default()) };
        if !matches!(command.handler, Handler::Screen) && !["pace", "input"].contains(&command.name) {
            self.interrupt();
        }
        match command.handler {
            Handler::Show(show) => show(self, arguments),
            Handler::Do(act) => act(self, arguments),
            Handler::Move(start, direction) => start(self, arguments, direction).map(|()| Reply::default()),
            Handler::Screen => {
                let request = Request::Screen { command: command.name, arguments: arguments.to_owned() };
                Ok(Reply { request: Some(request), ..Reply::default() })
            }
        }
    }
}
