//! Reading sources: where their bytes come from, and how those become text.

use std::io;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Rejection};
use crate::display::printable;
use crate::span::Span;
use crate::text::Source;

/// The most bytes in a source file.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;

/// Whether a file's name ends in a dot and `suffix`, in either letter case.
pub fn has_suffix(path: impl AsRef<Path>, suffix: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix))
}

/// Where source files come from: the disk, a folder built into the binary, or the part of the disk that a graded
/// submission may see. Nothing that translates or loads a source reads a file in any other way.
pub trait Files {
    /// The bytes of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// Any function that reads a file, such as `|path: &Path| std::fs::read(path)`.
impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Files for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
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

/// Sources that have been read before, by their names.
impl Files for &[Source] {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.iter().find(|source| Path::new(&source.name) == path);
        found.map(|source| source.text.clone().into_bytes()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Source {
    /// Decodes a file as UTF-8, or as its byte-order mark says.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Source, Rejection> {
        let refuse = |cause: &str, line: usize, note: &str| {
            Err(Rejection::plain(format!("{cause} at {}:{line}\n  {note}\n", printable(name))))
        };
        if bytes.len() > MAX_SOURCE_BYTES {
            let note = format!("A source file holds at most {} MiB.", MAX_SOURCE_BYTES >> 20);
            return refuse("source too large", 1, &note);
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Source { name: name.to_owned(), text: text.replace("\r\n", "\n").replace('\r', "\n") };
        let is_bad = |character| character == '\0' || (malformed && character == char::REPLACEMENT_CHARACTER);
        match source.text.find(is_bad) {
            Some(offset) => refuse("bytes that are not text", source.line_at(offset), "Save the file as UTF-8."),
            None => Ok(source),
        }
    }

    /// Reads the file that an `include` at `span` in this one names. The path counts from this file's folder.
    pub fn include(&self, path: &str, span: Span, files: &dyn Files) -> Result<Source, Diagnostic> {
        // The folder keeps its own last separator. Names reach the machine's memory, and Windows would put in a `\`.
        let folder = self.name.trim_end_matches(|character| !std::path::is_separator(character));
        let path = Path::new(folder).join(path);
        let refuse = |why: String| Diagnostic::new(format!("cannot include {}", path.display()), span).note(why);
        let bytes = files.read(&path).map_err(|error| refuse(error.to_string()))?;
        Source::decode(&path.to_string_lossy(), &bytes).map_err(|rejection| refuse(rejection.0.trim_end().to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_byte_is_on_the_same_line_however_the_lines_end() {
        for end in ["\n", "\r\n", "\r"] {
            let bytes = [end.repeat(3).as_bytes(), b"\xFF"].concat();
            let report = Source::decode("a\u{1B}.alg", &bytes).unwrap_err().0;
            assert!(report.starts_with("bytes that are not text at a␛.alg:4\n"), "{report:?}");
        }
    }
}
