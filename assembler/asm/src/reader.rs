//! Gathering statements into blocks, line by line and through included files.
//!
//! A statement with a syntax error is dropped and the next is read afresh. If it was an instruction, the blocks are
//! still sound and later passes can add their errors. If it was a declaration, all they could add would be echoes.

use std::path::Path;

use b6700_microcode::Module;
use b6700_object::RoutineKind;
use b6700_object::spelling::Keyword;
use b6700_source::{Diagnostic, Files, MAX_SOURCE_BYTES, Source, Span};

use crate::Errors;
use crate::grammar::Grammar;
use crate::syntax::{Block, Heading, Item, Statement, routine_kind};

/// How deep includes may nest. A cycle that spells its path a new way each time ends here.
const MAX_INCLUDE_DEPTH: usize = 16;
/// How many times a unit may include a file.
const MAX_INCLUDES: usize = 255;

/// Every file that was read, and the blocks if they are sound, the outer one first.
pub fn read(source: Source, files: &dyn Files, errors: &mut Errors) -> (Vec<Source>, Option<Vec<Block>>) {
    let mut reader = Reader {
        files,
        errors,
        sources: Vec::new(),
        including: Vec::new(),
        blocks: Vec::new(),
        open: Vec::new(),
        modules: 0,
        sound: true,
    };
    if reader.file(source).is_ok() && reader.blocks.is_empty() {
        reader.fail(no_heading(Span::default()));
    }
    (reader.sources, reader.sound.then_some(reader.blocks))
}

fn no_heading(span: Span) -> Diagnostic {
    Diagnostic::new("expected `program`", span).note("Assembly starts with `program NAME` and finishes with `end`.")
}

/// The rest of a line after a statement that cannot be parsed.
fn after_statement(line: &str) -> &str {
    let (mut in_string, mut escaped) = (false, false);
    let end = line.find(|character| {
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        !in_string && matches!(character, ';' | '%')
    });
    &line[end.unwrap_or(line.len())..]
}

/// Nothing more can be learned by reading on.
struct Stop;

struct Reader<'a> {
    files: &'a dyn Files,
    errors: &'a mut Errors,
    sources: Vec<Source>,
    /// The files being read, outermost first.
    including: Vec<usize>,
    blocks: Vec<Block>,
    /// The blocks that wait for their `end`, outermost first.
    open: Vec<usize>,
    /// How many files of microcode have been declared.
    modules: usize,
    sound: bool,
}

impl Reader<'_> {
    fn fail(&mut self, error: Diagnostic) {
        self.errors.report(error);
        self.sound = false;
    }

    fn stop<T>(&mut self, error: Diagnostic) -> Result<T, Stop> {
        self.fail(error);
        Err(Stop)
    }

    fn file(&mut self, source: Source) -> Result<(), Stop> {
        let (file, text) = (self.sources.len(), source.text.clone());
        self.sources.push(source);
        self.including.push(file);
        for line in text.lines() {
            self.line(Grammar { file: file as u16, text: &text }, line)?;
        }
        self.including.pop();
        let Some(block) = self.open_in(file as u16) else { return Ok(()) };
        if !self.errors.is_empty() {
            // The `end` may have been lost in a statement that was dropped.
            self.sound = false;
            return Err(Stop);
        }
        let heading = &self.blocks[block].heading;
        let note = "It needs an `end` in this file. Write `end NAME` throughout to find which one is missing.";
        self.stop(Diagnostic::new(format!("`{}` never ended", heading.keyword), heading.span).note(note))
    }

    /// The innermost open block, if this file opened it.
    fn open_in(&self, file: u16) -> Option<usize> {
        self.open.last().copied().filter(|&block| self.blocks[block].heading.span.file == file)
    }

    /// line = [{label} [statement]] {";" {label} [statement]} ["%" comment]
    fn line<'t>(&mut self, grammar: Grammar<'t>, mut rest: &'t str) -> Result<(), Stop> {
        loop {
            if self.errors.is_full() {
                self.sound = false;
                return Err(Stop);
            }
            rest = rest.trim_start_matches(|character: char| character.is_whitespace() || character == ';');
            if rest.is_empty() || rest.starts_with('%') {
                return Ok(());
            }
            if let Some((after, label)) = grammar.label(rest) {
                self.accept(grammar, Statement::Items(vec![Item::Label(label)]), label)?;
                rest = after;
                continue;
            }
            match grammar.statement(rest) {
                Ok((after, statement)) => {
                    self.accept(grammar, statement, grammar.span(rest[..rest.len() - after.len()].trim_end()))?;
                    rest = after;
                }
                Err(error) => {
                    self.recover(grammar, rest, grammar.diagnostic(error))?;
                    rest = after_statement(rest);
                }
            }
        }
    }

    /// Reports a statement that could not be parsed. A broken heading still opens a block, and a broken `end` still
    /// closes one, so that the others keep their pairs.
    fn recover<'t>(&mut self, grammar: Grammar<'t>, statement: &'t str, error: Diagnostic) -> Result<(), Stop> {
        let keyword = grammar.keyword(statement);
        if self.blocks.is_empty() && !matches!(keyword, Some((_, Keyword::Program | Keyword::System, _))) {
            return self.stop(no_heading(grammar.span(statement)));
        }
        match keyword {
            None => {
                self.errors.report(error);
                Ok(())
            }
            Some((_, keyword, span)) => {
                self.fail(error);
                match keyword {
                    Keyword::End => self.accept(grammar, Statement::End(None), span),
                    _ if routine_kind(keyword).is_some() => self.begin(Heading::new(keyword, span)),
                    _ => Ok(()),
                }
            }
        }
    }

    fn accept(&mut self, grammar: Grammar, statement: Statement, span: Span) -> Result<(), Stop> {
        match (statement, self.open.last()) {
            (Statement::Heading(heading), _) => self.begin(heading),
            (_, None) => self.outside(span),
            (Statement::End(name), _) => self.end(grammar, name, span),
            (Statement::Include(path), _) => self.include(&String::from_utf8_lossy(&path), span),
            (Statement::Microcode(path), Some(&block)) => {
                let (source, path) = (&self.sources[usize::from(span.file)], String::from_utf8_lossy(&path));
                let module = Module::declared(source, &path, span, self.files, self.modules)
                    .or_else(|error| self.stop(error))?;
                self.modules += 1;
                self.blocks[block].items.push(Item::Microcode(Box::new(module), span));
                Ok(())
            }
            (Statement::Items(items), Some(&block)) => {
                self.blocks[block].items.extend(items);
                Ok(())
            }
        }
    }

    fn outside(&mut self, span: Span) -> Result<(), Stop> {
        let Some(outer) = self.blocks.first() else { return self.stop(no_heading(span)) };
        let note = format!("The `end` at line {} closes it.", self.line_of(outer.end));
        self.stop(Diagnostic::new("text after the end of the program", span).note(note))
    }

    fn line_of(&self, span: Span) -> usize {
        self.sources[usize::from(span.file)].line_at(span.start as usize)
    }

    fn begin(&mut self, heading: Heading) -> Result<(), Stop> {
        let (parent, is_unit) = (self.open.last().copied(), heading.kind() == RoutineKind::Program);
        if parent.is_none() && !(is_unit && self.blocks.is_empty()) {
            return self.outside(heading.span);
        }
        let index = self.blocks.len();
        if let Some(parent) = parent {
            if is_unit {
                let error = Diagnostic::new(format!("`{}` inside another block", heading.keyword), heading.span);
                self.fail(error.note("Only the outermost block has this heading. An included file has none."));
            }
            self.blocks[parent].items.push(Item::Routine(index));
        }
        let bare = heading.bare || parent.is_some_and(|parent| self.blocks[parent].bare);
        self.blocks.push(Block { end: heading.span, heading, parent, bare, items: Vec::new() });
        self.open.push(index);
        Ok(())
    }

    fn end(&mut self, grammar: Grammar, name: Option<Span>, span: Span) -> Result<(), Stop> {
        let Some(block) = self.open_in(grammar.file) else {
            let note = "An included file can close only the blocks that it opens.";
            return self.stop(Diagnostic::new("`end` with nothing to close", span).note(note));
        };
        let (heading, text) = (&self.blocks[block].heading, |span: Span| &grammar.text[span.range()]);
        // A heading that could not be parsed has lost its name.
        let is_whole = heading.name.is_some() || heading.keyword == Keyword::Begin;
        if is_whole && name.is_some_and(|name| heading.name.map(text) != Some(text(name))) {
            let note = format!("It closes `{}` at line {}.", text(heading.span), self.line_of(heading.span));
            return self.stop(Diagnostic::new("`end` names another block", span).note(note));
        }
        self.blocks[block].end = span;
        self.open.pop();
        Ok(())
    }

    fn include(&mut self, path: &str, span: Span) -> Result<(), Stop> {
        if self.including.len() > MAX_INCLUDE_DEPTH {
            let note = format!("Includes nest at most {MAX_INCLUDE_DEPTH} deep. Does a file include itself?");
            return self.stop(Diagnostic::new("includes nested too deep", span).note(note));
        }
        if self.sources.len() > MAX_INCLUDES {
            let note = format!("A program holds at most {MAX_INCLUDES} includes.");
            return self.stop(Diagnostic::new("too many includes", span).note(note));
        }
        let source = match self.sources[usize::from(span.file)].include(path, span, self.files) {
            Ok(source) => source,
            Err(error) => return self.stop(error),
        };
        if self.including.iter().any(|&file| Path::new(&self.sources[file].name) == Path::new(&source.name)) {
            let note = format!("{} is already being read.", source.name);
            return self.stop(Diagnostic::new("include cycle", span).note(note));
        }
        if self.sources.iter().chain([&source]).map(|source| source.text.len()).sum::<usize>() > MAX_SOURCE_BYTES {
            let note = format!("A program and its includes hold at most {} MiB.", MAX_SOURCE_BYTES >> 20);
            return self.stop(Diagnostic::new("source too large", span).note(note));
        }
        self.file(source)
    }
}
