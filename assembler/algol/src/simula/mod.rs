//! Reading a Simula program: its own file, those of its external declarations, and the library.
//!
//! From there on Simula shares ALGOL's parser and checker. Each has a `simula` folder for what the language adds.

mod scanner;

use std::collections::HashSet;
use std::path::Path;

use b6700_source::{Diagnostic, Files, MAX_SOURCE_BYTES, Source, Span, has_suffix};

use crate::dialect::{Dialect, Reading};
use crate::limits;
use crate::scan::Tokenised;
use crate::text::{Text, library_file};
use crate::token::{Keyword, Kind, Symbol, Token};

/// The files of the standard's environment, which are in `os/simula`.
const LIBRARY: [&str; 12] = [
    "basic/arithmetic",
    "basic/texts",
    "basic/editing",
    "basic/drawing",
    "basic/tables",
    "basic/files",
    "basic/image_files",
    "basic/direct_files",
    "basic/byte_files",
    "basic/system",
    "simset",
    "simulation",
];

/// Whether a file is to be read as Simula.
pub fn is_meant(dialect: Option<Dialect>, source: &Source) -> bool {
    dialect == Some(Dialect::Simula) || has_suffix(&source.name, "sim")
}

/// Scans `source`, and all that it needs.
pub fn read(source: &Source, files: &dyn Files) -> Tokenised {
    let text = Text::new(Reading { dialect: Some(Dialect::Simula), ..Reading::default() });
    let mut reader = Reader { files, text, tokens: Vec::new(), errors: Vec::new(), declared: HashSet::new() };
    let outcome = reader.read_all(source);
    Tokenised::new(reader.text, outcome.map(|()| reader.tokens), reader.errors)
}

struct Reader<'f> {
    files: &'f dyn Files,
    text: Text,
    tokens: Vec<Vec<Token>>,
    errors: Vec<Diagnostic>,
    /// The classes and procedures that the files so far declare outside any block.
    declared: HashSet<String>,
}

/// A name in an external declaration, and the file that is given for it.
struct External {
    span: Span,
    name: String,
    path: Option<String>,
}

impl Reader<'_> {
    fn read_all(&mut self, main: &Source) -> Result<(), Diagnostic> {
        self.add(main.clone(), None)?;
        for name in LIBRARY {
            self.add(library_file(&format!("simula/{name}.sim"), self.files)?, None)?;
        }
        let mut file = 0;
        while let Some(tokens) = self.tokens.get(file) {
            for external in externals(tokens) {
                if !self.declared.contains(&external.name) {
                    self.add_external(&external)?;
                }
            }
            file += 1;
        }
        Ok(())
    }

    fn add(&mut self, source: Source, included_at: Option<Span>) -> Result<(), Diagnostic> {
        let file = self.text.add(source, included_at);
        let mut scan = scanner::scan(&self.text.sources()[usize::from(file)], file);
        scan.warnings.extend(supply_last_end(&mut scan.tokens));
        self.errors.append(&mut scan.errors);
        self.text.warnings.append(&mut scan.warnings);
        self.declared.extend(outermost_names(&scan.tokens));
        let last = scan.tokens[scan.tokens.len() - 1].span;
        self.tokens.push(scan.tokens);
        let own = self.text.sources().iter().zip(&self.tokens).filter(|(source, _)| !source.is_library());
        let (bytes, symbols) = own
            .fold((0, 0), |(bytes, symbols), (source, tokens)| (bytes + source.text.len(), symbols + tokens.len() - 1));
        if symbols > limits::SYMBOLS || bytes > MAX_SOURCE_BYTES || self.tokens.len() > limits::INCLUDES {
            let (symbols, size, files) = (limits::SYMBOLS, MAX_SOURCE_BYTES >> 20, limits::INCLUDES);
            let note = format!(
                "With its external declarations a program has at most {symbols} symbols, {size} MiB and {files} files."
            );
            return Err(Diagnostic::new(limits::TOO_LARGE, last).note(note));
        }
        Ok(())
    }

    /// The file lies beside the one that names it. A name's case does not count, but a file's may.
    fn add_external(&mut self, External { span, name, path }: &External) -> Result<(), Diagnostic> {
        let given = path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()?.split('.').next());
        let stem = given.unwrap_or(self.text.slice(*span)).to_owned();
        let capitalised: String =
            stem.chars().take(1).flat_map(char::to_uppercase).chain(stem.to_lowercase().chars().skip(1)).collect();
        let spellings = [stem.clone(), stem.to_lowercase(), capitalised, stem.to_uppercase()];
        let mut paths =
            ["sim", "SIM"].iter().flat_map(|suffix| spellings.iter().map(move |stem| format!("{stem}.{suffix}")));
        let from = self.text.source(*span);
        let is_there = |path: &String| self.files.read(&Path::new(&from.name).with_file_name(path)).is_ok();
        let found = paths.find(is_there).unwrap_or(format!("{stem}.sim"));
        let source = from.include(&found, *span, self.files).map_err(|error| {
            error.note("An external class or procedure is read from the file of its name, beside this one.")
        })?;
        self.add(source, Some(*span))?;
        if self.declared.contains(name) {
            return Ok(());
        }
        let note = format!("{found} declares no class or procedure `{}`.", self.text.slice(*span));
        Err(Diagnostic::new("external declaration not found", *span).note(note))
    }
}

/// Portable Simula lets the end of the file close a program that is one prefixed block, and some programs rely on that.
fn supply_last_end(tokens: &mut Vec<Token>) -> Option<Diagnostic> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.symbol() {
            Some(Symbol::Begin) => open.push(index),
            Some(Symbol::End) => _ = open.pop()?,
            _ => {}
        }
    }
    let (&[begin], last) = (&open[..], tokens.len() - 1) else { return None };
    let before = &tokens[begin.checked_sub(1)?];
    (before.identifier().is_some() || before.is(Symbol::RightParenthesis)).then(|| {
        tokens.insert(last, Token { kind: Kind::Symbol(Symbol::End), ..tokens[last - 1].clone() });
        Diagnostic::new("missing `end`", tokens[begin].span)
            .note("This `begin` is taken to be closed by the end of the file.")
    })
}

/// The classes and procedures that are declared outside any block, apart from external declarations.
fn outermost_names(tokens: &[Token]) -> Vec<String> {
    let (mut names, mut depth, mut is_external) = (Vec::new(), 0usize, false);
    for pair in tokens.windows(2) {
        match pair[0].kind {
            Kind::Symbol(Symbol::Begin) => depth += 1,
            Kind::Symbol(Symbol::End) => depth = depth.saturating_sub(1),
            Kind::Keyword(Keyword::External) => is_external = true,
            Kind::Symbol(Symbol::Semicolon) => is_external = false,
            Kind::Keyword(Keyword::Class) | Kind::Symbol(Symbol::Procedure) if depth == 0 && !is_external => {
                names.extend(pair[1].identifier().map(str::to_owned));
            }
            _ => {}
        }
    }
    names
}

/// What the external declarations of a file name. One of another language is left for the parser to refuse.
fn externals(tokens: &[Token]) -> Vec<External> {
    let mut found = Vec::new();
    for statement in tokens.split(|token| token.is(Symbol::Semicolon)) {
        let Some(start) = statement.iter().position(|token| token.is_keyword(Keyword::External)) else { continue };
        if statement.get(start + 1).is_some_and(|kind| kind.identifier().is_some()) {
            continue;
        }
        let items = statement[start..]
            .splitn(2, |token| token.is_keyword(Keyword::Class) || token.is(Symbol::Procedure))
            .nth(1);
        for item in items.unwrap_or_default().split(|token| token.is(Symbol::Comma)) {
            let path = match item.get(2).map(|token| &token.kind) {
                Some(Kind::Text(path)) => Some(String::from_utf8_lossy(path).into_owned()),
                _ => None,
            };
            found.extend(
                item.first().and_then(|name| Some(External { span: name.span, name: name.identifier()?.into(), path })),
            );
        }
    }
    found
}
