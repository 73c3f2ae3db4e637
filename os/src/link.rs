//! The line between the MCP and the host. `mcp/console/link.alg` is its other end.
//!
//! Each write of the MCP's is a [`Message`]. When it then reads, it is given an answer to all that it has sent since
//! the last message that opened a request. So nothing here has any state, and a machine that has been stepped backwards
//! gets the same answers again.

use std::cell::RefCell;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use b6700_microcode::encapsulation::MAX_DEPTH;
use b6700_source::display::clip;
use b6700_source::{Files, nearest};

use crate::error::LoadError;
use crate::inner_system::{is_mcp, system_name};
use crate::job_pack::JobPack;
use crate::line_table::Numbering;
use crate::shipped::Example;
use crate::system::System;

/// The largest sequence number that CANDE gives a line.
const LAST_LINE_NUMBER: u32 = 999_999;
/// The most text in a reply to an encapsulated machine, since its monitor holds all of a reply in one buffer.
const LONGEST_RELAYED_TEXT: usize = 20_000;

/// What a message is. The first four and the last two open a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum MessageKind {
    /// The name of a file, whose text is to be compiled.
    Program = 1,
    /// The name of an example to compile.
    Example,
    /// The name of an example whose source is wanted.
    Source,
    /// The names of the examples are wanted.
    Catalogue,
    /// The name of the file that the compiler last asked for.
    Included,
    /// There is no such file.
    Absent,
    /// More of the text of the last file that was named.
    Text,
    /// One more line of it, with its sequence number.
    Line,
    /// The sequence number of the first of its lines that has none yet.
    Number,
    /// The name of a system to boot an encapsulated machine from, or none for the running one. The reply is its
    /// position, or 0.
    System,
    /// The texts that follow hold the writes of an encapsulated machine that was booted from the system at this position.
    Relay,
}

/// One write to the compiler's unit: a word with the kind and a number, and then characters.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    /// What it is.
    pub kind: MessageKind,
    /// A line's sequence number.
    pub number: u32,
    /// The characters.
    pub text: &'a [u8],
}

impl<'a> Message<'a> {
    /// The message in a write, if it is one.
    pub fn parse(bytes: &'a [u8]) -> Option<Message<'a>> {
        let (&[kind, _, number @ ..], text) = bytes.split_first_chunk::<6>()?;
        Some(Message { kind: MessageKind::from_repr(kind)?, number: u32::from_be_bytes(number), text })
    }

    /// Whether this write opens a request, so that those before it no longer matter.
    pub fn opens_request(bytes: &[u8]) -> bool {
        Message::parse(bytes).is_some_and(|message| {
            use MessageKind::{Catalogue, Example, Program, Relay, Source, System};
            matches!(message.kind, Program | Example | Source | Catalogue | System | Relay)
        })
    }

    /// The characters as a name, which may be filled out with zeros.
    pub fn name(&self) -> String {
        String::from_utf8_lossy(self.text).trim_end_matches('\0').replace(char::is_control, "?")
    }
}

/// The word that opens whatever goes to the MCP.
pub fn heading(kind: u8, number: usize) -> Vec<u8> {
    [[kind, 0].as_slice(), &(number as u32).to_be_bytes()].concat()
}

/// A heading that counts some characters, and those characters.
pub fn counted(kind: u8, text: &[u8]) -> Vec<u8> {
    [heading(kind, text.len()).as_slice(), text].concat()
}

#[repr(u8)]
enum Reply {
    /// The position of a code file on the job pack.
    Code = 1,
    /// Characters to print, or the source that was asked for.
    Text,
    /// The name of a file that the compiler needs, or of the source that follows.
    Name,
    /// Two words with the ends of the stretch of the job pack that an encapsulated machine may now read, and then the
    /// reply to it.
    Relayed,
}

fn say(text: &str) -> Vec<u8> {
    counted(Reply::Text as u8, format!("{}\n", text.trim_end()).as_bytes())
}

/// A file as the MCP sent it.
#[derive(Clone, Default)]
struct Sent {
    name: String,
    /// `None` if there is no such file.
    text: Option<Vec<u8>>,
    numbers: Vec<u32>,
}

impl Sent {
    /// The text with empty lines put in, so that each line's place in it is its sequence number.
    fn spread(&self) -> Sent {
        let Some(text) = self.text.as_ref().filter(|_| !self.numbers.is_empty()) else { return self.clone() };
        let (mut spread, mut last) = (Vec::new(), 0);
        for (line, &number) in text.split_inclusive(|&byte| byte == b'\n').zip(&self.numbers) {
            spread.resize(spread.len() + number.min(LAST_LINE_NUMBER).saturating_sub(last + 1) as usize, b'\n');
            spread.extend(line);
            last = number.clamp(last, LAST_LINE_NUMBER);
        }
        Sent { text: Some(spread), ..self.clone() }
    }
}

/// The included files that have been sent. They answer the paths that the compiler asks for, in the order that it asks.
struct Included<'a> {
    sent: &'a [Sent],
    asked: RefCell<Vec<PathBuf>>,
}

impl Files for Included<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut asked = self.asked.borrow_mut();
        let index = asked.iter().position(|known| known == path).unwrap_or_else(|| {
            asked.push(path.to_owned());
            asked.len() - 1
        });
        let text = self.sent.get(index).and_then(|file| file.text.clone());
        text.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "Your pack has no such file."))
    }
}

impl JobPack {
    /// What the compiler says to these writes. A program that compiles is added to this pack, and the machine's copy of
    /// the pack must be lengthened to match before it reads the answer.
    pub fn answer<'a>(&mut self, system: &System, writes: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
        self.answer_at(0, system, &writes.into_iter().collect::<Vec<_>>())
    }

    /// The same, for writes that have been relayed by so many monitors.
    fn answer_at(&mut self, depth: usize, system: &System, writes: &[&[u8]]) -> Vec<u8> {
        let start = writes.iter().rposition(|bytes| Message::opens_request(bytes)).unwrap_or(writes.len());
        let messages: Vec<_> = writes[start..].iter().filter_map(|bytes| Message::parse(bytes)).collect();
        let Some(opening) = messages.first() else { return say("#The compiler has been sent no request.") };
        let name = opening.name();
        let answer = match (opening.kind, Example::named(&name)) {
            (MessageKind::Program, _) => self.compile(system, &files_in(&messages)),
            (MessageKind::System, _) => Ok(code_file(self.system_named(&name, system).unwrap_or(0))),
            (MessageKind::Relay, _) => Ok(self.relay(depth, system, &messages)),
            (MessageKind::Catalogue, _) => Ok(say(&catalogue())),
            (MessageKind::Source, Some(example)) => {
                let name = counted(Reply::Name as u8, example.path().to_string_lossy().as_bytes());
                Ok([name, counted(Reply::Text as u8, example.text().as_bytes())].concat())
            }
            (_, Some(example)) => system.example(example).and_then(|program| self.add(program)).map(code_file),
            (_, None) => {
                let hint = nearest(&name, Example::all().map(Example::name));
                let hint = hint.map_or("FILES and EXAMPLES list them.".into(), |near| format!("Did you mean {near}?"));
                Ok(say(&format!("#There is no file {}. {hint}", clip(&name, 48))))
            }
        };
        answer.unwrap_or_else(|error| say(&error.to_string()))
    }

    fn system_named(&mut self, name: &str, running: &System) -> Option<usize> {
        if name.is_empty() {
            return self.add_system(running).ok();
        }
        let mut systems = self.files().iter().filter(|(_, file)| is_mcp(file));
        systems.find(|(_, mcp)| system_name(mcp).eq_ignore_ascii_case(name)).map(|&(position, _)| position)
    }

    /// Answers an encapsulated machine. Its programs are compiled to run under its own MCP.
    fn relay(&mut self, depth: usize, outer: &System, messages: &[Message]) -> Vec<u8> {
        let mcp = self.files().iter().find(|(at, file)| *at == messages[0].number as usize && is_mcp(file));
        let system = mcp.filter(|_| depth < MAX_DEPTH).and_then(|(_, mcp)| outer.with_mcp(Some(mcp)).ok());
        let text: Vec<u8> = messages[1..].iter().flat_map(|message| message.text).copied().collect();
        let mut reply = match system {
            Some(system) => self.answer_at(depth + 1, &system, &relayed_writes(&text)),
            None => say("#The compiler does not know this machine's system."),
        };
        if reply.len() > LONGEST_RELAYED_TEXT && reply[0] != Reply::Relayed as u8 {
            let start = String::from_utf8_lossy(&reply[6..LONGEST_RELAYED_TEXT / 4]).replace('\0', "");
            reply = say(&format!("{start}\n#The rest is too long to send to an encapsulated machine."));
        }
        let Range { start, end } = self.granted_by(&reply);
        counted(Reply::Relayed as u8, &[heading(0, start), heading(0, end), reply].concat())
    }

    /// The stretch of this pack that a reply leads to.
    fn granted_by(&self, reply: &[u8]) -> Range<usize> {
        let number = |word: usize| reply.get(6 * word..6 * word + 6).map_or(0, word_value);
        match reply[0] {
            kind if kind == Reply::Code as u8 && number(0) != 0 => self.stretch(number(0)),
            kind if kind == Reply::Relayed as u8 => number(1)..number(2),
            _ => 0..0,
        }
    }

    fn compile(&mut self, system: &System, files: &[Sent]) -> Result<Vec<u8>, LoadError> {
        let translate = |files: &[Sent]| {
            let included = Included { sent: &files[1..], asked: RefCell::default() };
            let program = system.translate(&files[0].name, files[0].text.as_deref().unwrap_or_default(), &included);
            (program, included.asked.into_inner())
        };
        match translate(files) {
            (_, asked) if asked.len() >= files.len() => {
                Ok(counted(Reply::Name as u8, asked[files.len() - 1].to_string_lossy().as_bytes()))
            }
            (Ok(program), asked) => {
                let names = asked.iter().map(|path| path.to_string_lossy().into_owned());
                let names = std::iter::once(files[0].name.clone()).chain(names);
                let numbering: Numbering = names.zip(files.iter().map(|file| file.numbers.clone())).collect();
                self.add_numbered(program, &numbering).map(code_file)
            }
            // Diagnostics cite lines in their notes too, so the surest way to renumber them is to have them made again.
            (Err(error), _) if files.iter().any(|file| !file.numbers.is_empty()) => {
                Err(translate(&files.iter().map(Sent::spread).collect::<Vec<_>>()).0.err().unwrap_or(error))
            }
            (Err(error), _) => Err(error),
        }
    }
}

/// The number in the last four of a word's six characters.
fn word_value(word: &[u8]) -> usize {
    word[2..].iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// Each write is a word with its length, and then its characters, filled out to whole words.
fn relayed_writes(mut text: &[u8]) -> Vec<&[u8]> {
    let mut writes = Vec::new();
    while let Some((write, rest)) =
        text.split_at_checked(6).and_then(|(word, rest)| rest.split_at_checked(word_value(word)))
    {
        writes.push(write);
        text = rest.get(write.len().next_multiple_of(6) - write.len()..).unwrap_or_default();
    }
    writes
}

fn code_file(position: usize) -> Vec<u8> {
    heading(Reply::Code as u8, position)
}

/// The program, and then the files that it includes.
fn files_in(messages: &[Message]) -> Vec<Sent> {
    let mut files: Vec<Sent> = Vec::new();
    for message in messages {
        match (message.kind, files.last_mut()) {
            (MessageKind::Absent, _) => files.push(Sent::default()),
            (MessageKind::Text | MessageKind::Line | MessageKind::Number, Some(file)) => {
                let ending = (message.kind == MessageKind::Line).then_some(&b'\n');
                file.text.get_or_insert_default().extend(message.text.iter().chain(ending));
                file.numbers.extend((message.kind != MessageKind::Text).then_some(message.number));
            }
            _ => files.push(Sent { name: message.name(), text: Some(Vec::new()), numbers: Vec::new() }),
        }
    }
    files
}

/// The names of the examples, in columns.
fn catalogue() -> String {
    let mut names: Vec<_> = Example::all().map(Example::name).collect();
    names.sort_unstable();
    let row = |names: &[&str]| names.iter().map(|name| format!("  {name:<22}")).collect::<String>();
    names.chunks(3).map(|names| row(names).trim_end().to_owned() + "\n").collect()
}
