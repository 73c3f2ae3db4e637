//! The files that make up a program, and how a place in them is named and ordered.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use b6700_microcode::Module;
use b6700_source::{Diagnostic, Files, Lines, Rejection, Source, Span};

use crate::dialect::{Dialect, Doubts, Reading};
use crate::syntax::MicrocodeFile;

/// Blanks beyond this many are not counted, since every `begin` on a line asks about that line.
const DEEPEST_INDENTATION: usize = 256;

/// The main file and all that it includes. A span's `file` is an index into them.
#[derive(Default)]
pub struct Text {
    sources: Vec<Source>,
    /// Made when first needed, which a reading that is dropped seldom comes to.
    lines: Vec<OnceLock<Lines>>,
    /// For each file, the `include` that brought it in.
    included_at: Vec<Option<Span>>,
    /// Whether the program is in Burroughs Extended ALGOL, for either machine.
    pub is_deck: bool,
    /// Whether it is in that of the large systems: the B6700 and its successors.
    pub is_large: bool,
    pub is_simula: bool,
    /// The microcode that it declares, by the file that names it and the path written there.
    modules: HashMap<(u16, String), Module>,
    /// How it is being read, and what might be read otherwise.
    pub reading: Reading,
    pub doubts: Doubts,
    /// What is legal, but probably a mistake.
    pub warnings: Vec<Diagnostic>,
}

impl Text {
    pub fn new(reading: Reading) -> Text {
        let is = |dialect| reading.dialect == Some(dialect);
        let (is_large, is_simula) = (is(Dialect::B6700), is(Dialect::Simula));
        Text { reading, is_deck: is_large || is(Dialect::Burroughs), is_large, is_simula, ..Text::default() }
    }

    /// Adds a file and returns its index.
    pub fn add(&mut self, source: Source, included_at: Option<Span>) -> u16 {
        self.lines.push(OnceLock::new());
        self.sources.push(source);
        self.included_at.push(included_at);
        (self.sources.len() - 1) as u16
    }

    /// Assembles the microcode that a declaration names, unless that has been done.
    pub fn add_microcode(&mut self, file: MicrocodeFile, files: &dyn Files) -> Result<(), Diagnostic> {
        if self.microcode(file).is_none() {
            let module = Module::declared(self.source(file.span), file.path, file.span, files, self.modules.len())?;
            self.modules.insert((file.span.file, file.path.to_owned()), module);
        }
        Ok(())
    }

    pub fn microcode(&self, file: MicrocodeFile) -> Option<&Module> {
        self.modules.get(&(file.span.file, file.path.to_owned()))
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn source(&self, span: Span) -> &Source {
        &self.sources[usize::from(span.file)]
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.source(span).text[span.range()]
    }

    fn lines(&self, span: Span) -> &Lines {
        self.lines[usize::from(span.file)].get_or_init(|| self.source(span).lines())
    }

    pub fn line(&self, span: Span) -> u32 {
        self.lines(span).number(span.start as usize)
    }

    /// How many blanks begin the line on which `span` starts.
    pub fn indentation(&self, span: Span) -> usize {
        let start = span.start as usize;
        let before = &self.source(span).text[self.lines(span).start(start)..start];
        before.chars().take(DEEPEST_INDENTATION).take_while(|c| c.is_whitespace()).count()
    }

    /// "line 6", with the file's name if a reader at `from` is looking at another.
    pub fn place(&self, span: Span, from: Span) -> String {
        match self.line(span) {
            line if span.file == from.file => format!("line {line}"),
            line => format!("line {line} of {}", self.source(span).name),
        }
    }

    /// `span`, then each `include` that leads to it, innermost first.
    pub fn inclusions(&self, span: Span) -> impl Iterator<Item = Span> {
        std::iter::successors(Some(span), |span| self.included_at[usize::from(span.file)])
    }

    /// The warnings, in the form that errors have, if there are any.
    pub fn report_warnings(&self) -> Option<Rejection> {
        let titled =
            |warning: &Diagnostic| Diagnostic { cause: format!("warning: {}", warning.cause), ..warning.clone() };
        (!self.warnings.is_empty()).then(|| self.reject(self.warnings.iter().map(titled).collect()))
    }

    /// Reports `errors` in the order in which a reader meets them.
    pub fn reject(&self, mut errors: Vec<Diagnostic>) -> Rejection {
        errors.sort_by_cached_key(|error| {
            let mut offsets: Vec<_> = self.inclusions(error.span).map(|span| span.start).collect();
            offsets.reverse();
            offsets
        });
        errors.dedup_by(|later, earlier| later.span == earlier.span && later.cause == earlier.cause);
        Rejection::new(&self.sources, &errors)
    }
}

/// A file of one of the languages' libraries, by its path among them.
pub fn library_file(path: &str, files: &dyn Files) -> Result<Source, Diagnostic> {
    let path = format!("{}/{path}", Source::LIBRARY);
    let source = files.read(Path::new(&path)).ok().and_then(|bytes| Source::decode(&path, &bytes).ok());
    source.ok_or_else(|| Diagnostic::new(format!("cannot include {path}"), Span::default()))
}
