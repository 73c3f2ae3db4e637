//! The trace table of Wolber's "Tracing programs": a row for each cell, with the values that it has had in turn.

mod formats;
mod recorder;
mod titles;

use b6700_inspect::Programs;
use b6700_source::display::printable;
use serde::Serialize;

pub use self::formats::TableFormat;
pub use self::recorder::{Selection, TableRecorder};

/// What a run did to a program's variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TraceTable {
    /// The activations, in the order in which they began.
    pub(crate) stack: Vec<Group>,
    /// Arrays, objects and retained records, in the order in which they were first written.
    pub(crate) heap: Vec<Group>,
    /// The number of values at which the run was stopped, if it was.
    pub(crate) cut_at: Option<usize>,
    /// What the program printed.
    pub(crate) output: String,
    /// The program's text, which only a worksheet has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<SourceText>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct SourceText {
    pub name: String,
    pub lines: Vec<String>,
}

impl SourceText {
    /// Each line after its number.
    pub fn numbered(&self) -> impl Iterator<Item = String> {
        self.lines.iter().zip(1..).map(|(line, number)| format!("{number:4}  {line}").trim_end().to_owned())
    }
}

/// The cells of one activation, array or record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Group {
    pub title: String,
    /// Its static link and its dynamic link, which are both in its first word.
    pub links: Vec<Row>,
    pub rows: Vec<Row>,
}

impl Group {
    /// The links, and then the cells.
    pub fn all_rows(&self) -> impl Iterator<Item = &Row> {
        self.links.iter().chain(&self.rows)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Row {
    /// Where the cell was when it was first seen. A result that is only ever in register B has none.
    pub address: Option<u32>,
    pub couple: Option<String>,
    pub name: String,
    pub values: Vec<String>,
}

/// What a worksheet has in place of a value.
const BLANK: &str = "____";

impl TraceTable {
    /// The programs' source, and then the same table with a blank for each value. It lacks the output, which would give
    /// them away.
    pub fn worksheet(&self, programs: &Programs) -> TraceTable {
        let files = programs.code_files().iter().flat_map(|(_, object)| object.sources());
        let sources = files.filter(|source| !source.is_library()).map(|source| SourceText {
            name: printable(&source.name),
            lines: source.text.lines().map(|line| printable(&line.replace('\t', "    "))).collect(),
        });
        let mut sheet = TraceTable { output: String::new(), sources: sources.collect(), ..self.clone() };
        let groups = sheet.stack.iter_mut().chain(&mut sheet.heap);
        let rows = groups.flat_map(|group| group.links.iter_mut().chain(&mut group.rows));
        rows.for_each(|row| row.values.fill(BLANK.to_owned()));
        sheet
    }

    /// Each part of memory that has anything in it, with its name.
    pub(crate) fn regions(&self) -> impl Iterator<Item = (&'static str, &[Group])> {
        [("Stack", &self.stack[..]), ("Heap", &self.heap[..])].into_iter().filter(|(_, groups)| !groups.is_empty())
    }

    pub(crate) fn cut_notice(&self) -> Option<String> {
        self.cut_at.map(|limit| format!("The run was cut off at the limit of {limit} values. --limit sets another."))
    }
}

impl Row {
    pub const HEADINGS: [&str; 4] = ["address", "couple", "allocated to", "values"];

    pub fn cells(&self) -> [String; 4] {
        let address = self.address.map_or("B".to_owned(), |address| address.to_string());
        [address, self.couple.clone().unwrap_or_default(), self.name.clone(), self.values.join("  ")]
    }
}
