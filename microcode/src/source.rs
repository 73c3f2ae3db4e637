//! Source text and complaints about it, for microcode, assembly and ALGOL alike.

use std::fmt::Write;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

/// The most bytes in a source file.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;
/// A report lists no more errors than this, since later ones are mostly echoes.
pub const MAX_DIAGNOSTICS: usize = 20;
/// How much of a line a diagnostic shows on each side of the error, in bytes.
const CONTEXT: usize = 100;
/// Among more names of about the right length than this, a misspelling is not sought: it would take too long.
const MAX_CANDIDATES: usize = 5_000;

/// Where source files come from: the disk, a folder built into the binary, or the part of the disk that a graded
/// submission may see. Nothing that translates or loads a source reads a file in any other way.
pub trait Files {
    /// The bytes of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// The host's own file system.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // One byte past the limit is enough to refuse a source, however long it is. An object file carries its sources,
        // so it may be longer than any of them.
        let is_object = path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("obj")) && path.is_file();
        let (most, mut bytes) = (if is_object { u64::MAX } else { MAX_SOURCE_BYTES as u64 + 1 }, Vec::new());
        std::fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Files for include_dir::Dir<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get_file(path).map(|file| file.contents().to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Files held in memory, as pairs of path and text.
impl<const N: usize> Files for [(&str, &str); N] {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// One file of text. Its lines end in a bare line feed, however they were saved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The path, as the user gave it.
    pub name: String,
    /// The whole text.
    pub text: String,
}

impl Source {
    /// Decodes a file as UTF-8, or as its byte-order mark says.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Source, Rejection> {
        if bytes.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(Rejection(format!(
                "source too large at {name}:1\n  A source file holds at most {limit} MiB.\n"
            )));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let is_bad = |c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER);
        if let Some(offset) = text.find(is_bad) {
            let line = line_at(&text, offset);
            return Err(Rejection(format!("bytes that are not text at {name}:{line}\n  Save the file as UTF-8.\n")));
        }
        Ok(Source { name: name.to_owned(), text: text.replace("\r\n", "\n").replace('\r', "\n") })
    }

    /// The line that holds the byte at `offset`, counting from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        line_at(&self.text, offset)
    }

    /// An index for turning many offsets into line numbers.
    pub fn lines(&self) -> Lines {
        Lines(self.text.bytes().zip(0..).filter(|&(byte, _)| byte == b'\n').map(|(_, offset)| offset).collect())
    }

    /// Reads the file that an `include` at `span` in this one names. The path counts from this file's folder.
    pub fn include(&self, path: &str, span: Span, files: &dyn Files) -> Result<Source, Diagnostic> {
        let path = Path::new(&self.name).with_file_name(path);
        let refuse = |why: String| Diagnostic::new(format!("cannot include {}", path.display()), span).note(why);
        let bytes = files.read(&path).map_err(|error| refuse(error.to_string()))?;
        Source::decode(&path.to_string_lossy(), &bytes).map_err(|rejection| refuse(rejection.0.trim_end().to_owned()))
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

/// One error: its cause, its place, and the facts that the user is missing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A few words in lower case, such as `undeclared identifier`.
    pub cause: String,
    /// The text at fault.
    pub span: Span,
    /// Whole sentences, shown under the line.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error with no notes yet.
    pub fn new(cause: impl Into<String>, span: Span) -> Diagnostic {
        Diagnostic { cause: cause.into(), span, notes: Vec::new() }
    }

    /// Adds a sentence.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Adds a suggestion, if one of `known` looks like a slip of the finger away from `name`.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match nearest(name, known) {
            Some(near) => self.note(format!("Did you mean `{near}`?")),
            None => self,
        }
    }

    fn render(&self, source: &Source) -> String {
        let text = source.text.as_str();
        let start = floor(text, self.span.start as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |offset| offset + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |offset| start + offset);
        let line = source.line_at(start);
        let column = text[line_start..start].chars().count() + 1;

        let from = line_start.max(floor(text, start.saturating_sub(CONTEXT)));
        let to = line_end.min(floor(text, start + CONTEXT));
        let end = floor(text, self.span.end as usize).clamp(start, to);
        let caret = AnnotationKind::Primary.span(start - from..end - from);
        let snippet = Snippet::source(&text[from..to]).line_start(line).annotation(caret);
        let picture = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);

        let mut out = format!("{} at {}:{line}:{column}\n", clip(&self.cause), source.name);
        let pictured = picture.lines().filter(|row| row.trim() != "|").map(str::to_owned);
        for row in pictured.chain(self.notes.iter().flat_map(|note| note.lines()).map(clip)) {
            let _ = writeln!(out, "  {row}");
        }
        out
    }
}

/// The one of `known` that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (name, allowed) = (name.to_lowercase(), name.len().min(8) / 3);
    let comparable = known.into_iter().filter(|other| other.len() <= 64 && other.len().abs_diff(name.len()) <= allowed);
    let comparable: Vec<_> = comparable.take(MAX_CANDIDATES + 1).collect();
    if comparable.len() > MAX_CANDIDATES {
        return None;
    }
    let ranked = comparable.into_iter().map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other));
    ranked.min().filter(|&(distance, _)| distance <= allowed).map(|(_, other)| other)
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The last character boundary at or before `offset`.
fn floor(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}

/// A message may quote the user's text, which may be huge or hold control characters.
fn clip(message: &str) -> String {
    let end = floor(message, 4 * CONTEXT);
    let clipped = message[..end].replace(char::is_control, " ");
    if end < message.len() { clipped + "..." } else { clipped }
}

/// Why a source was refused, ready to print. It begins with the first cause and its `FILE:LINE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection(pub String);

impl Rejection {
    /// Renders `diagnostics` in the order given. Their spans index `sources`.
    pub fn new(sources: &[Source], diagnostics: &[Diagnostic]) -> Rejection {
        let shown = diagnostics.iter().take(MAX_DIAGNOSTICS);
        let mut reports: Vec<_> = shown.map(|one| one.render(&sources[usize::from(one.span.file)])).collect();
        if diagnostics.len() > MAX_DIAGNOSTICS {
            reports.push(format!("Only the first {MAX_DIAGNOSTICS} errors are shown.\n"));
        }
        Rejection(reports.join("\n"))
    }
}

impl std::fmt::Display for Rejection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Rejection {}
