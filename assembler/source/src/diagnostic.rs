//! Errors in source text, and how they are printed.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::display::{clip, printable};
use crate::span::Span;
use crate::spelling::nearest;
use crate::text::Source;

/// A report lists no more errors than this, since later ones are mostly echoes.
pub const MAX_DIAGNOSTICS: usize = 20;
/// How much of a line a diagnostic shows on each side of the error, in bytes.
const CONTEXT: usize = 100;
/// A message may quote the user's text, which may be huge, so each of its lines is clipped to this width.
const MESSAGE_WIDTH: usize = 400;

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
        let start = boundary_before(text, self.span.start as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |offset| offset + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |offset| start + offset);
        let line = source.line_at(start);
        let column = text[line_start..start].chars().count() + 1;

        let from = line_start.max(boundary_before(text, start.saturating_sub(CONTEXT)));
        let to = line_end.min(boundary_before(text, start + CONTEXT));
        let end = boundary_before(text, self.span.end as usize).clamp(start, to);
        let caret = AnnotationKind::Primary.span(start - from..end - from);
        let snippet = Snippet::source(&text[from..to]).line_start(line).annotation(caret);
        let picture = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);

        let (cause, name) = (clip(&self.cause, MESSAGE_WIDTH), printable(&source.name));
        let mut out = format!("{cause} at {name}:{line}:{column}\n");
        // The renderer replaces the control characters of ASCII, but lets the others through.
        let pictured = picture.lines().filter(|row| row.trim() != "|").map(printable);
        let notes = self.notes.iter().flat_map(|note| note.lines()).map(|line| clip(line, MESSAGE_WIDTH));
        for row in pictured.chain(notes) {
            let _ = writeln!(out, "  {row}");
        }
        out
    }
}

/// The last character boundary at or before `offset`.
fn boundary_before(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}

/// Why a source was refused, ready to print. It begins with the first cause and its `FILE:LINE`.
///
/// After the text come the errors that it shows, each with the name of its file, for an editor to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection(pub String, pub Vec<(String, Diagnostic)>);

impl Rejection {
    /// A refusal that points at no stretch of text.
    pub fn plain(text: String) -> Rejection {
        Rejection(text, Vec::new())
    }

    /// Renders `diagnostics` in the order given. Their spans index `sources`.
    pub fn new(sources: &[Source], diagnostics: &[Diagnostic]) -> Rejection {
        let shown = diagnostics.iter().take(MAX_DIAGNOSTICS);
        let located = shown.clone().map(|one| (sources[usize::from(one.span.file)].name.clone(), one.clone()));
        let mut reports: Vec<_> = shown.map(|one| one.render(&sources[usize::from(one.span.file)])).collect();
        if diagnostics.len() > MAX_DIAGNOSTICS {
            reports.push(format!("Only the first {MAX_DIAGNOSTICS} errors are shown.\n"));
        }
        Rejection(reports.join("\n"), located.collect())
    }
}

impl std::fmt::Display for Rejection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Rejection {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_files_name_nor_its_text_can_command_the_terminal() {
        let source = Source { name: "a\u{1B}[2J.alg".to_owned(), text: "x \u{9B}2J \u{1B}[2J".to_owned() };
        let report = Rejection::new(&[source], &[Diagnostic::new("mistake", Span::new(0, 0..1))]).0;
        assert!(report.starts_with("mistake at a␛[2J.alg:1:1\n  1 | x "), "{report}");
        assert!(!report.contains(|character: char| character.is_control() && character != '\n'), "{report:?}");
    }
}
