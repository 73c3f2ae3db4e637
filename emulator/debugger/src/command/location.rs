//! Reading a place in a program, as `break`, `until` and `list` take one.

use std::collections::HashSet;
use std::path::Path;

use b6700_inspect::text::excerpt;
use b6700_inspect::{Place, ProgramId, Programs, Scope};
use b6700_microcode::code::{Position, SYLLABLES_PER_WORD};
use b6700_object::{Location, RoutineKind, SourceLine};
use b6700_source::Source;
use b6700_source::display::printable;

use super::number;
use crate::debugger::Debugger;
use crate::error::{Error, Result};

/// A line, as it was written.
pub(super) struct Line<'a> {
    pub file: Option<&'a str>,
    pub line: u32,
    column: usize,
}

impl Line<'_> {
    /// `[FILE:]LINE[:COLUMN]`. A file's name may have colons of its own.
    pub fn parse(text: &str) -> Option<Line<'_>> {
        fn split(text: &str) -> Option<(Option<&str>, u32)> {
            let (before, last) = text.rsplit_once(':').map_or((None, text), |(before, last)| (Some(before), last));
            Some((before, last.parse().ok()?))
        }
        let (before, last) = split(text)?;
        Some(match before.and_then(split) {
            Some((file, line)) => Line { file, line, column: last as usize },
            None => Line { file: before, line: last, column: 0 },
        })
    }
}

/// Whether a source is the one meant by a name, which may leave out its folders.
pub(super) fn is_named(source: &Source, name: &str) -> bool {
    Path::new(&source.name).ends_with(name) || printable(&source.name) == name
}

impl Debugger {
    /// The file that a line is in. A bare number is not taken to be the MCP's just because the machine is passing
    /// through.
    pub(super) fn source_line(&self, line: &Line) -> Result<(ProgramId, SourceLine)> {
        let programs = self.run.programs();
        let files = || {
            programs
                .all()
                .flat_map(|(id, object)| object.sources().iter().zip(0..).map(move |(one, file)| (id, file, one)))
        };
        let (program, file) = match (line.file, self.views().shown_line()) {
            (Some(name), _) => {
                let exact = files().find(|(.., source)| source.name == name);
                let found = exact.or_else(|| files().find(|(.., source)| is_named(source, name)));
                let known = files().filter_map(|(.., source)| Path::new(&source.name).file_name()?.to_str());
                found.map(|(id, file, _)| (id, file)).ok_or_else(|| Error::unknown("file", name, known))?
            }
            (None, Some((program, shown))) if !program.is_mcp() || self.enters_mcp() || self.focus.line.is_some() => {
                (program, shown.file)
            }
            (None, _) => {
                let caller = self.run.inspector().newest_program_frame().and_then(|frame| frame.place);
                let first = || programs.all().next().map_or((ProgramId::MCP, 0), |(id, _)| (id, 0));
                caller.map_or_else(first, |place| (place.program, place.row.source.file))
            }
        };
        Ok((program, SourceLine { file, line: line.line }))
    }

    /// The instructions at which the machine should stop for a place.
    pub(super) fn places(&self, text: &str) -> Result<Vec<Place>> {
        let programs = self.run.programs();
        if let Some(location) = text.strip_prefix('*') {
            return self.instruction(location).map(|place| vec![place]);
        }
        if let Some(line) = Line::parse(text) {
            let (program, wanted) = self.source_line(&line)?;
            return statements_from(programs, program, wanted, line.column);
        }
        let in_programs = programs.all().filter(|(id, _)| !id.is_mcp()).flat_map(|(id, _)| named(programs, id, text));
        let found = Some(in_programs.collect::<Vec<_>>()).filter(|places| !places.is_empty());
        let found = found
            .or_else(|| Some(named(programs, ProgramId::MCP, text).collect::<Vec<_>>()).filter(|all| !all.is_empty()));
        let known = programs.all().flat_map(|(_, object)| object.routines()).map(|(_, routine)| routine.name.as_str());
        found.ok_or_else(|| {
            Error::unknown("procedure or label", text, known).note("`help places` shows how to write a place.")
        })
    }

    fn instruction(&self, text: &str) -> Result<Place> {
        let missing = || {
            Error::usage(format!("no instruction starts at `{}`", excerpt(text, 60)))
                .note("`code` shows where they do.")
        };
        let parts = text.split(':').map(|part| number::<u16>(part.trim())).collect::<Result<Vec<_>>>()?;
        let (&[segment, word, syllable], Some((program, _))) = (&parts[..], self.views().shown_line()) else {
            return Err(missing());
        };
        let position = usize::from(word) * SYLLABLES_PER_WORD + usize::from(syllable);
        let instructions = self.run.programs().object(program).instructions(segment);
        let found = instructions.iter().find(|one| usize::from(one.position.0) == position);
        let location = found.map(|one| Location { segment, position: Position(one.position.0) });
        location.and_then(|location| self.run.programs().place(program, location)).ok_or_else(missing)
    }
}

/// The first statement of each procedure on the first line that has any, from a line and column on.
fn statements_from(programs: &Programs, program: ProgramId, from: SourceLine, column: usize) -> Result<Vec<Place>> {
    let source = programs.object(program).sources().get(usize::from(from.file));
    let (name, text) = source.map_or(("", ""), |source| (&source.name, &source.text));
    let mut lines = text.split_inclusive('\n');
    let line_start: usize = lines.by_ref().take((from.line as usize).saturating_sub(1)).map(str::len).sum();
    let within: usize = lines.next().unwrap_or("").chars().take(column.saturating_sub(1)).map(char::len_utf8).sum();
    let is_later =
        |place: &Place| place.row.source.file == from.file && place.row.offset as usize >= line_start + within;

    let mut places: Vec<_> = programs.statements(program).filter(is_later).collect();
    places.sort_by_key(|place| (place.row.offset, place.location));
    let first = places.first().map(|place| place.row.source).filter(|_| line_start < text.len());
    let first = first
        .ok_or_else(|| Error::usage(format!("{} has no statement at or after line {}", printable(name), from.line)))?;
    let mut bodies = HashSet::new();
    places.retain(|place| place.row.source == first && bodies.insert(programs.body(place.scope())));
    Ok(places)
}

/// The procedures, classes and labels of a program that have a name.
fn named(programs: &Programs, program: ProgramId, name: &str) -> impl Iterator<Item = Place> {
    programs.object(program).routines().flat_map(move |(id, routine)| {
        let is_same = move |one: &str, other: &str| programs.is_same_name(program, one, other);
        let is_method = |(class, method): (&str, &str)| {
            let owner = routine.parent.map(|parent| programs.object(program).routine(parent));
            is_same(&routine.name, method) && owner.is_some_and(|owner| is_same(&owner.name, class))
        };
        let has_statements = routine.kind.is_class()
            || matches!(routine.kind, RoutineKind::Procedure | RoutineKind::Instruction | RoutineKind::Program);
        let is_called = has_statements && (is_same(&routine.name, name) || name.split_once('.').is_some_and(is_method));
        let first =
            || programs.first_statement(Scope { program, routine: id }).or(programs.place(program, routine.entry()));
        let labels = routine.labels.iter().filter(move |label| is_same(&label.name, name));
        is_called
            .then(first)
            .flatten()
            .into_iter()
            .chain(labels.filter_map(move |label| programs.place(program, label.location)))
    })
}
