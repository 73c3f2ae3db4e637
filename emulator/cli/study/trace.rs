//! `trace`: trace tables, event traces and the stepping page.

use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use b6700_inspect::Programs;
use b6700_source::nearest;
use b6700_study::{EventKind, EventLog, Page, Selection, TableFormat, TableRecorder, Waveform};
use clap::{Args, ValueEnum};

use super::{Output, Subject};
use crate::failure::{Failure, Status};
use crate::files;

const TABLE_VALUES: u64 = 10_000;
const PAGE_STATEMENTS: u64 = 300;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// What to write [default: text, or jsonl with --events]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write each of these as it happens, in place of a table
    #[arg(long, value_enum, conflicts_with_all = ["worksheet", "procedure", "variable", "lines"])]
    events: Option<Events>,
    /// Leave the table's values blank
    #[arg(long)]
    worksheet: bool,
    /// Write the worksheet's answers to this file
    #[arg(long, value_name = "FILE", requires = "worksheet")]
    key: Option<PathBuf>,
    /// Only the activations of these procedures
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = identifier)]
    procedure: Vec<String>,
    /// Only these variables, parameters and arrays
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = identifier)]
    variable: Vec<String>,
    /// Only the values that these lines assign or pass, such as 10-14
    #[arg(long, value_name = "FIRST-LAST", value_parser = line_range)]
    lines: Option<RangeInclusive<u32>>,
    /// Include the MCP's own events
    #[arg(long)]
    mcp: bool,
    /// Stop after so many values, statements or events [default: 10000 for a table, 300 for a page, none for events]
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
    Html,
    /// One HTML page that steps through the source and its pictures
    Page,
    /// Events, as JSON Lines
    Jsonl,
    /// Microwords, for a waveform viewer
    Vcd,
    /// Task switches, in the Chrome trace format
    Chrome,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Events {
    #[value(alias = "line")]
    Lines,
    #[value(alias = "operator")]
    Operators,
    #[value(alias = "microword")]
    Microwords,
    #[value(alias = "switch")]
    Switches,
}

/// Spaces are no part of a name.
fn identifier(text: &str) -> Result<String, Infallible> {
    Ok(text.replace(' ', ""))
}

fn line_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("write a line or a range of lines, such as 12 or 10-14")
}

pub fn trace(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { subject, mcp, limit, .. } = arguments;
    let events = |kind| {
        subject.study(Output::Apart, |study, out| {
            let mut log = EventLog::new(kind, study.firmware, *mcp, limit.unwrap_or(u64::MAX), out);
            let cycle = study.run(&mut log);
            log.finish(cycle)
        })
    };
    match (arguments.format, arguments.events) {
        (None | Some(Format::Text), None) => table(arguments, TableFormat::Text),
        (Some(Format::Markdown), None) => table(arguments, TableFormat::Markdown),
        (Some(Format::Csv), None) => table(arguments, TableFormat::Csv),
        (Some(Format::Json), None) => table(arguments, TableFormat::Json),
        (Some(Format::Html), None) => table(arguments, TableFormat::Html),
        _ if arguments.worksheet
            || arguments.lines.is_some()
            || !(arguments.procedure.is_empty() && arguments.variable.is_empty()) =>
        {
            Err(Failure::new(Status::Usage, "--worksheet, --procedure, --variable and --lines are for tables only"))
        }
        (Some(Format::Page), None) => subject.study(Output::Quoted, |study, out| {
            let mut page = Page::new(count(limit.unwrap_or(PAGE_STATEMENTS)));
            study.run(&mut page);
            out.write_all(page.finish(&subject.title(), &study.printout.kept).as_bytes())
        }),
        (Some(Format::Jsonl), None) | (None | Some(Format::Jsonl), Some(Events::Lines)) => events(EventKind::Lines),
        (None | Some(Format::Jsonl), Some(Events::Operators)) => events(EventKind::Operators),
        (None | Some(Format::Jsonl), Some(Events::Microwords)) => events(EventKind::Microwords),
        (Some(Format::Chrome), None) | (None | Some(Format::Chrome), Some(Events::Switches)) => {
            events(EventKind::Switches)
        }
        (Some(Format::Vcd), None | Some(Events::Microwords)) => subject.study(Output::Apart, |study, out| {
            let mut waveform = Waveform::new(study.firmware, *mcp, limit.unwrap_or(u64::MAX), out)?;
            study.run(&mut waveform);
            waveform.finish()
        }),
        _ => Err(Failure::new(
            Status::Usage,
            "these events have no such format\n  Lines and operators are written as jsonl, microwords as jsonl or vcd, and switches as chrome.",
        )),
    }
}

fn count(limit: u64) -> usize {
    limit.try_into().unwrap_or(usize::MAX)
}

fn table(arguments: &Arguments, format: TableFormat) -> Result<(), Failure> {
    let output = if format == TableFormat::Csv { Output::Apart } else { Output::Quoted };
    let check = |programs: &Programs| require_names(arguments, programs);
    arguments.subject.study_if(check, output, |study, out| {
        let mut recorder = TableRecorder::new(Selection {
            procedures: arguments.procedure.clone(),
            variables: arguments.variable.clone(),
            lines: arguments.lines.clone(),
            limit: count(arguments.limit.unwrap_or(TABLE_VALUES)),
        });
        study.run(&mut recorder);
        let table = recorder.finish(&study.printout.kept);
        if let Some(Err(failure)) = arguments.key.as_ref().map(|key| files::write(key, table.render(format).as_bytes()))
        {
            study.outcome = Err(failure);
        }
        out.write_all(
            if arguments.worksheet { table.worksheet(study.programs) } else { table }.render(format).as_bytes(),
        )
    })
}

/// A name that matches nothing would give an empty table, and no hint of why.
fn require_names(arguments: &Arguments, programs: &Programs) -> Result<(), Failure> {
    let routines =
        || programs.code_files().iter().flat_map(|(_, object)| object.routines()).map(|(_, routine)| routine);
    let procedures: Vec<_> = routines().map(|routine| routine.name.as_str()).collect();
    let cells: Vec<_> = routines().flat_map(|routine| &routine.cells).map(|cell| cell.name.as_str()).collect();
    for (noun, wanted, known) in
        [("procedure", &arguments.procedure, procedures), ("variable", &arguments.variable, cells)]
    {
        if let Some(name) = wanted.iter().find(|name| !known.iter().any(|one| one.eq_ignore_ascii_case(name))) {
            let hint = nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Err(Failure::new(Status::Usage, format!("the program has no {noun} `{name}`{hint}")));
        }
    }
    Ok(())
}
