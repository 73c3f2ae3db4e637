//! A file of ALGOL, assembly or microcode, with the current line and the breakpoints marked.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use b6700_object::{RoutineId, SourceLine};
use b6700_source::Source;
use b6700_source::display::{printable, truncate, width};
use serde::Serialize;

use super::Views;
use crate::programs::{Place, ProgramId};
use crate::text::flag;

/// The lines on each side of the current one in the text form.
const CONTEXT: u32 = 5;
/// The most characters of one line that are shown.
const LINE_WIDTH: usize = 500;

/// A source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourceView<'a> {
    /// Its name. `break NAME:LINE` sets a breakpoint in it.
    pub name: String,
    /// The line to keep in sight, counting from 1.
    pub focus: u32,
    /// The line that is running, if it is in this file.
    pub current: Option<u32>,
    /// The column at which the running statement starts on that line, counting printable characters from 0.
    pub column: Option<usize>,
    /// The lines that have an enabled breakpoint.
    pub breakpoints: BTreeSet<u32>,
    /// All of the file. It is not made printable, as [`SourceView::lines`] are.
    text: &'a str,
}

impl<'a> SourceView<'a> {
    pub(super) fn new(source: &'a Source, focus: u32, current: Option<u32>, breakpoints: BTreeSet<u32>) -> Self {
        SourceView { name: printable(&source.name), focus, current, column: None, breakpoints, text: &source.text }
    }

    /// How many lines there are.
    pub fn line_count(&self) -> u32 {
        self.text.lines().count() as u32
    }

    /// The number and printable text of each line in a range.
    pub fn lines(&self, range: RangeInclusive<u32>) -> impl Iterator<Item = (u32, String)> + use<'a> {
        let (first, last) = range.into_inner();
        let wanted = (1..=last).zip(self.text.lines()).skip_while(move |&(number, _)| number < first);
        wanted.map(|(number, text)| (number, printable(truncate(text, LINE_WIDTH))))
    }

    /// Some lines as text, with `*` at a breakpoint and `>` at the current line.
    pub fn excerpt(&self, range: RangeInclusive<u32>) -> String {
        let line = |(number, text): (u32, String)| {
            let is_current = self.current == Some(number);
            let marks = [flag(self.breakpoints.contains(&number), '*'), flag(is_current, '>')];
            let row = format!("{}{} {number:4}  {text}", marks[0], marks[1]).trim_end().to_owned();
            let indent = text.chars().take_while(|&character| character == ' ').count();
            match self.column.filter(|&column| is_current && column > indent && column < LINE_WIDTH) {
                Some(column) => {
                    let margin = row.len() - text.trim_end().len();
                    let before: String = text.chars().take(column).collect();
                    format!("{row}\n{}^\n", " ".repeat(margin + width(&before)))
                }
                None => row + "\n",
            }
        };
        self.lines(range).map(line).collect()
    }
}

impl fmt::Display for SourceView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\n{}",
            self.name,
            self.excerpt(self.focus.saturating_sub(CONTEXT)..=self.focus.saturating_add(CONTEXT))
        )
    }
}

impl<'a> Views<'a> {
    /// The source of the selected frame, or what `list` has asked for since. Before any code runs it is the first
    /// program's, or the MCP's. There is none on the bench.
    pub fn source(&self) -> Option<SourceView<'a>> {
        let (program, line) = self.shown_line()?;
        self.source_at(program, line, self.focus.selected_place(&self.inspector))
    }

    /// The program and line that [`Views::source`] shows.
    pub fn shown_line(&self) -> Option<(ProgramId, SourceLine)> {
        let here = || self.focus.selected_place(&self.inspector).map(|place| (place.program, place.row.source));
        let outer = || {
            let (program, object) = self.inspector.programs.all().next().filter(|_| !self.run.is_bench)?;
            Some((program, object.routine(RoutineId::OUTER).declared))
        };
        self.focus.line.or_else(here).or_else(outer)
    }

    /// The file that holds a line, with `here` marked as running if it is in that file.
    pub fn source_at(&self, program: ProgramId, line: SourceLine, here: Option<Place>) -> Option<SourceView<'a>> {
        let source = self.inspector.programs.object(program).sources().get(usize::from(line.file))?;
        let in_file = |place: &Place| place.program == program && place.row.source.file == line.file;
        let marked = self.run.breakpoints.iter().filter(|place| in_file(place));
        let here = here.filter(in_file);
        let current = here.map(|place| place.row.source.line);
        let mut view = SourceView::new(source, line.line, current, marked.map(|place| place.row.source.line).collect());
        let before = here
            .filter(|place| place.row.starts_statement)
            .and_then(|place| source.text.get(..place.row.offset as usize));
        view.column = before.and_then(|text| text.rsplit('\n').next()).map(|text| printable(text).chars().count());
        Some(view)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_stands_under_its_statement_after_wide_characters() {
        let source = Source { name: "a.alg".to_owned(), text: "p(\"日本\"); q".to_owned() };
        let view = SourceView { column: Some(9), ..SourceView::new(&source, 1, Some(1), BTreeSet::new()) };
        let lines: Vec<_> = view.excerpt(1..=1).lines().map(width).collect();
        assert_eq!(lines, [21, 21]);
    }
}
