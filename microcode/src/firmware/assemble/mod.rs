//! The micro-assembler.
//!
//! One line is one microword. The first pass reads the files, and gives every label and operator its address; the
//! second hands each line to [`schedule`]. Both add to an existing [`Firmware`], whose labels stay callable, so the
//! standard firmware is just a patch to an empty one.

mod names;
mod schedule;
mod syntax;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use b6700_source::{Diagnostic, Files, MAX_DIAGNOSTICS, MAX_SOURCE_BYTES, Rejection, Source, Span, nearest};
use nom::Offset;
use syntax::{Heading, Line};

use crate::cells::FIRST_OPERATOR;
use crate::code::Couple;
use crate::firmware::{Entry, Firmware, Origin};
use crate::microword::{Action, Bus, MICROSTORE_WORDS, Microword, Relation};
use crate::operator::Operator;

pub(crate) use names::Names;

/// How many times one assembly may include a file.
const MAX_INCLUDES: usize = 100;
/// The most labels in one assembly. Each local one holds a copy of its routine's name.
const MAX_LABELS: usize = 4 * MICROSTORE_WORDS;
/// The most bytes in a line, before its comment. This bounds both a name and the clauses of a microword.
const MAX_LINE_BYTES: usize = 2_000;

/// A diagnostic whose place is still a slice of the line.
pub(crate) struct Mistake<'a> {
    cause: String,
    at: &'a str,
    notes: Vec<String>,
}

impl<'a> Mistake<'a> {
    fn new(cause: impl Into<String>, at: &'a str) -> Mistake<'a> {
        Mistake { cause: cause.into(), at, notes: Vec::new() }
    }

    fn note(mut self, note: impl Into<String>) -> Mistake<'a> {
        self.notes.push(note.into());
        self
    }

    fn suggest<'k>(self, known: impl IntoIterator<Item = &'k str>) -> Mistake<'a> {
        match nearest(self.at, known) {
            Some(near) => self.note(format!("Did you mean `{near}`?")),
            None => self,
        }
    }

    fn locate(self, file: u16, text: &str) -> Diagnostic {
        Diagnostic { cause: self.cause, span: span(file, text, self.at), notes: self.notes }
    }
}

fn span(file: u16, text: &str, part: &str) -> Span {
    let start = text.offset(part);
    Span::new(file, start..start + part.len())
}

/// What a line holds, or `None` if that is at most a comment.
fn parse(text: &str) -> Result<Option<Line<'_>>, Mistake<'_>> {
    let code = &text[..text.bytes().take_while(|&byte| byte != b'%').count()];
    if code.bytes().all(|byte| matches!(byte, b' ' | b'\t')) {
        return Ok(None);
    }
    if code.trim_end().len() > MAX_LINE_BYTES {
        let note = format!("A line holds at most {MAX_LINE_BYTES} bytes before its comment.");
        return Err(Mistake::new("line too long", code).note(note));
    }
    syntax::line(text).map(Some).map_err(|unexpected| {
        let word = unexpected.rest.split([' ', '\t', ';']).next().unwrap_or(unexpected.rest);
        Mistake::new(format!("expected {}", unexpected.wanted.unwrap_or("a microword")), word)
    })
}

/// A microword that waits for the second pass.
struct Pending {
    file: u16,
    line: Range<usize>,
    /// The last label without a dot, to which local labels belong.
    routine: String,
}

struct Assembler<'f> {
    firmware: Firmware,
    files: &'f dyn Files,
    /// The index of this assembly's main file. The sources before it are those of the firmware that it adds to.
    first_file: usize,
    /// The names of the files that are being read, the outermost first.
    including: Vec<String>,
    pending: Vec<Pending>,
    /// The last label without a dot.
    routine: String,
    /// Labels declared in this assembly, in lower case.
    declared: HashSet<String>,
    /// An operator whose heading has been read, but not yet its description.
    undescribed: Option<(usize, Span)>,
    /// The last label, until a microword follows it.
    dangling: Option<Span>,
    errors: Vec<Diagnostic>,
}

/// `base` with the microcode of `source` added.
pub(crate) fn assemble(mut base: Firmware, source: Source, files: &dyn Files) -> Result<Firmware, Rejection> {
    let first_file = base.sources.len();
    base.main_files.push(first_file);
    let mut assembler = Assembler {
        firmware: base,
        files,
        first_file,
        including: Vec::new(),
        pending: Vec::new(),
        routine: String::new(),
        declared: HashSet::new(),
        undescribed: None,
        dangling: None,
        errors: Vec::new(),
    };
    assembler.read(source);
    assembler.encode();
    let Assembler { firmware, mut errors, .. } = assembler;
    errors.sort_by_key(|error| (error.span.file, error.span.start));
    if errors.is_empty() { Ok(firmware) } else { Err(Rejection::new(&firmware.sources, &errors)) }
}

impl Assembler<'_> {
    /// The first pass, over one file and those that it includes.
    fn read(&mut self, source: Source) {
        let file = self.firmware.sources.len() as u16;
        self.firmware.sources.push(source.clone());
        self.including.push(source.name.clone());
        for (index, text) in source.text.lines().enumerate() {
            if self.errors.len() > MAX_DIAGNOSTICS {
                break;
            }
            let Some(outcome) = parse(text).transpose() else { continue };
            let origin = Origin { file, line: index as u32 + 1 };
            if let Err(mistake) = outcome.and_then(|line| self.declare(line, text, &source, origin)) {
                self.errors.push(mistake.locate(file, &source.text));
                (self.undescribed, self.dangling) = (None, None);
            }
        }
        self.require_description();
        self.including.pop();
    }

    fn declare<'a>(
        &mut self,
        line: Line<'a>,
        text: &'a str,
        source: &Source,
        origin: Origin,
    ) -> Result<(), Mistake<'a>> {
        let locate = |part| span(origin.file, &source.text, part);
        match line {
            Line::Include(path) => self.include(path, source, locate(path))?,
            Line::Constant(name, term) => self.firmware.names.declare_constant(name, &term)?,
            Line::Field(name, field) => self.firmware.names.declare_field(name, field)?,
            Line::Operator(heading) => {
                self.require_description();
                let name = heading.name;
                self.label(name, locate(name))?;
                self.undescribed = Some((self.operator(heading, origin)?, locate(name)));
            }
            Line::Description(description) => {
                let stray = || Mistake::new("a description belongs under an operator's heading", description);
                let (operator, _) = self.undescribed.take().ok_or_else(stray)?;
                self.firmware.operators[operator].description = description.to_owned();
            }
            Line::Microword(label, clauses) => {
                if let Some(label) = label {
                    self.label(label, locate(label))?;
                }
                if !clauses.is_empty() {
                    self.require_description();
                    if self.firmware.origins.len() == MICROSTORE_WORDS {
                        let note = format!("It holds {MICROSTORE_WORDS} microwords, the firmware's among them.");
                        return Err(Mistake::new("the microstore is full", text).note(note));
                    }
                    self.dangling = None;
                    self.firmware.origins.push(origin);
                    let routine = self.routine.clone();
                    self.pending.push(Pending { file: origin.file, line: locate(text).range(), routine });
                }
            }
        }
        Ok(())
    }

    fn include<'a>(&mut self, path: &'a str, from: &Source, span: Span) -> Result<(), Mistake<'a>> {
        if self.firmware.sources.len() - self.first_file > MAX_INCLUDES {
            return Err(Mistake::new("too many includes", path).note(format!("The limit is {MAX_INCLUDES} files.")));
        }
        let bytes: usize = self.firmware.sources[self.first_file..].iter().map(|source| source.text.len()).sum();
        match from.include(path, span, self.files) {
            Ok(source) if self.including.contains(&source.name) => {
                return Err(Mistake::new("include cycle", path).note(format!("{} is already being read.", source.name)));
            }
            Ok(source) if bytes + source.text.len() > MAX_SOURCE_BYTES => {
                let note = format!("A file and its includes hold at most {} MiB.", MAX_SOURCE_BYTES >> 20);
                return Err(Mistake::new("source too large", path).note(note));
            }
            Ok(source) => self.read(source),
            Err(diagnostic) => self.errors.push(diagnostic),
        }
        Ok(())
    }

    fn require_description(&mut self) {
        if let Some((_, span)) = self.undescribed.take() {
            let note = "On the next line, say in one quoted sentence what it does. The debugger shows that sentence.";
            self.errors.push(Diagnostic::new("operator without a description", span).note(note));
        }
    }

    fn label<'a>(&mut self, label: &'a str, span: Span) -> Result<(), Mistake<'a>> {
        if self.declared.len() == MAX_LABELS {
            return Err(Mistake::new("too many labels", label).note(format!("The limit is {MAX_LABELS}.")));
        }
        if !label.starts_with('.') {
            self.routine = label.to_owned();
        }
        let name = qualified(&self.routine, label);
        if !self.declared.insert(name.to_ascii_lowercase()) {
            return Err(Mistake::new("declared twice", label));
        }
        self.firmware.labels.push((name, self.firmware.origins.len() as u16));
        self.dangling = Some(span);
        Ok(())
    }

    /// Declares an operator, or replaces the one of that name, and gives its index.
    fn operator<'a>(&mut self, heading: Heading<'a>, origin: Origin) -> Result<usize, Mistake<'a>> {
        let Firmware { operators, entries, origins, .. } = &mut self.firmware;
        let address = origins.len() as u16;
        let Heading { name, private, everywhere, inline, takes, leaves } = heading;
        if let Some(index) = operators.iter().position(|old| old.name.eq_ignore_ascii_case(name)) {
            let old = &operators[index];
            let same_inline = old.inline.iter().map(|one| one.kind).eq(inline.iter().map(|one| one.kind));
            if !same_inline || (old.takes.len(), old.leaves.len()) != (takes.len(), leaves.len()) {
                return Err(Mistake::new("a replacement must keep the operator's shape", name)
                    .note(format!("Compiled code expects `{}`.", old.heading())));
            }
            let system = if everywhere { address } else { entries[index].system };
            entries[index] = Entry { program: address, system, heading: origin };
            return Ok(index);
        }
        let couple = Couple::new(0, FIRST_OPERATOR.offset() + operators.len() as u16)
            .ok_or_else(|| Mistake::new("too many operators", name).note("Level 0 has no cell left."))?;
        let description = String::new();
        operators.push(Operator { name: name.to_owned(), couple, inline, takes, leaves, private, description });
        entries.push(Entry { program: address, system: address, heading: origin });
        Ok(operators.len() - 1)
    }

    /// The second pass, which makes the microwords now that every label has its address.
    fn encode(&mut self) {
        let Firmware { words, labels, sources, names, .. } = &mut self.firmware;
        // A later label hides an earlier one, so a patch sees its own routines first.
        let addresses: HashMap<_, _> = labels.iter().map(|(name, at)| (name.to_ascii_lowercase(), *at)).collect();
        for Pending { file, line, routine } in &self.pending {
            if self.errors.len() > MAX_DIAGNOSTICS {
                return;
            }
            let text = &sources[usize::from(*file)].text;
            let Ok(Line::Microword(_, clauses)) = syntax::line(&text[line.clone()]) else { continue };
            let here = words.len() as i32;
            let distance = |label| match addresses.get(&qualified(routine, label).to_ascii_lowercase()) {
                Some(&address) => Ok(Action::wrap(i32::from(address) - here)),
                None => {
                    let known = labels.iter().map(|(name, _)| name.strip_prefix(routine.as_str()).unwrap_or(name));
                    Err(Mistake::new("unknown label", label).suggest(known))
                }
            };
            words.push(schedule::schedule(&clauses, names, &distance).unwrap_or_else(|mistake| {
                self.errors.push(mistake.locate(*file, text));
                Microword::default()
            }));
        }
        if self.errors.is_empty() {
            self.errors.extend(self.check_ending());
        }
    }

    fn check_ending(&self) -> Option<Diagnostic> {
        if let Some(span) = self.dangling {
            return Some(Diagnostic::new("no microword follows this name", span));
        }
        let Some(last) = self.pending.last() else {
            return Some(Diagnostic::new("no microcode in this file", Span::new(self.first_file as u16, 0..0)));
        };
        let word = self.firmware.words.last()?;
        let carries_on = |action| matches!(action, Action::Next | Action::Call(_));
        let falls = carries_on(word.then) || (word.test != Relation::Always && carries_on(word.otherwise));
        (falls && word.bus != Bus::Dispatch).then(|| {
            Diagnostic::new("the microcode runs off its end", Span::new(last.file, last.line.clone()))
                .note("End the last line with `done`, `return` or `goto`.")
        })
    }
}

/// A label that begins with a dot is local to its routine.
fn qualified(routine: &str, label: &str) -> String {
    if label.starts_with('.') { format!("{routine}{label}") } else { label.to_owned() }
}
