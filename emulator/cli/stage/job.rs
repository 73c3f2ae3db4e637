//! One run of the machine on a Scheme program that can include the transformers.

use std::fmt::Write;
use std::path::Path;

use b6700_host::Input;
use b6700_microcode::port::Unit;
use b6700_os::STAGE_SOURCES;
use b6700_scheme::{Datum, DatumKind, read};
use b6700_source::{Diagnostic, Rejection, Source, Span};
use b6700_tree::with_room_for_a_tree;

use crate::failure::{Failure, Status};
use crate::files;
use crate::options::MachineOptions;
use crate::printed::printed_by;
use crate::progress::Progress;
use crate::session::Session;

/// A static computation may take any time, so even one that is within the transformers' own limits is stopped here.
pub const USUAL_CYCLE_LIMIT: u64 = 10_000_000_000;

/// The user's program, and then each argument of the command. All are known to be well bracketed.
pub struct Inputs(pub Vec<Source>);

impl Inputs {
    pub fn read(path: &Path, arguments: &[&str]) -> Result<Inputs, Failure> {
        let mut sources = vec![files::source(path)?];
        for (number, argument) in (1..).zip(arguments) {
            let source = Source::decode(&format!("<configuration {number}>"), argument.as_bytes())?;
            match count_data(&source) {
                Ok(1) => sources.push(source),
                Ok(_) => {
                    let message = format!("`{argument}` is not one configuration; put it in brackets and quote it");
                    return Err(Failure::new(Status::Usage, message));
                }
                Err(rejection) => return Err(Failure::new(Status::Usage, rejection)),
            }
        }
        count_data(&sources[0])?;
        Ok(Inputs(sources))
    }

    /// The definition of `arguments`. Each text ends its line, in case it ends with a comment.
    fn as_definition(&self) -> String {
        let rest: String = self.0[1..].iter().map(|source| format!("{}\n", source.text)).collect();
        format!("(define arguments '(({}\n)\n{rest}))\n", self.0[0].text)
    }

    /// A refusal, shown at the form to which `place` leads. See `os/stage/report.scm`.
    fn refusal(&self, place: &[usize], message: &str) -> Failure {
        let Some((&input, within)) = place.split_first() else { return Failure::new(Status::Rejected, message) };
        let span = with_room_for_a_tree(|| {
            let data = read(&self.0.get(input)?.text, input as u16).ok()?;
            // The program is a list of its forms, but any other input is one datum.
            if input == 0 { span_at(&data, within) } else { span_at(&data, &[&[0], within].concat()) }
        });
        match span {
            Some(span) => Rejection::new(&self.0, &[Diagnostic::new(message, span)]).into(),
            None => Failure::new(Status::Rejected, message),
        }
    }
}

fn count_data(source: &Source) -> Result<usize, Rejection> {
    with_room_for_a_tree(|| read(&source.text, 0).map(|data| data.len()))
        .map_err(|error| Rejection::new(std::slice::from_ref(source), &[error]))
}

fn span_at(items: &[Datum], place: &[usize]) -> Option<Span> {
    let (mut items, mut span) = (items, None);
    for &index in place {
        let item = items.get(index)?;
        span = Some(item.span);
        items = if let DatumKind::List(inner, _) = &item.kind { inner } else { &[] };
    }
    span
}

/// A program, and the name by which a fault will refer to it.
pub struct Job {
    pub name: String,
    pub text: String,
}

impl Job {
    pub fn new(text: String) -> Job {
        Job { name: "stage.scm".to_owned(), text }
    }

    /// A program that evaluates `expression` among the transformers, which can see the files `texts` as data.
    pub fn command(expression: &str, inputs: &Inputs, texts: &[&str]) -> Job {
        let mut program =
            String::from("(include \"commands.scm\" \"report.scm\")\n(define (text-of name) (case name\n");
        for name in texts {
            let _ = writeln!(program, "(({name}) '({}))", shipped_text(&format!("{name}.scm")));
        }
        Job::new(format!("{program}(else '())))\n{}{expression}\n", inputs.as_definition()))
    }

    /// What it prints. `--stats` is written if it has not been already.
    pub fn run(&self, options: &mut MachineOptions) -> Result<String, Failure> {
        self.run_then(options, Ok)
    }

    /// The same for a command, which may say that it has failed.
    pub fn answer(&self, inputs: &Inputs, options: &mut MachineOptions) -> Result<String, Failure> {
        self.run_then(options, |printed| {
            let (first, message) = printed.split_once('\n').unwrap_or_default();
            let mut words = first.split(' ');
            match words.next() {
                Some("refused") => Err(inputs.refusal(&words.flat_map(str::parse).collect::<Vec<_>>(), message)),
                Some("stopped") => Err(Failure::new(Status::CycleLimit, format!("stopped: {message}"))),
                _ => Ok(printed),
            }
        })
    }

    fn run_then(
        &self,
        options: &mut MachineOptions,
        judge: impl FnOnce(String) -> Result<String, Failure>,
    ) -> Result<String, Failure> {
        let mut session = options.start_scheme(&self.name, &self.text, &STAGE_SOURCES)?;
        session.progress = Progress::on_stderr();
        let answer = output_of(&mut session).and_then(judge);
        session.progress.withdraw();
        let mut text = String::new();
        let outcome = options.finish(session, answer.map(|answer| text = answer));
        options.stats = None;
        outcome.map(|()| text)
    }
}

/// A shipped file, with those that it includes.
fn shipped_text(name: &str) -> String {
    with_includes(STAGE_SOURCES.get_file(name).and_then(|file| file.contents_utf8()).unwrap_or_default())
}

/// Puts the text of a shipped file in the place of each line that includes one.
pub fn with_includes(text: &str) -> String {
    let expanded = |line: &str| match line.strip_prefix("(include \"").and_then(|rest| rest.strip_suffix("\")")) {
        Some(included) => format!("{}\n\n", shipped_text(included).trim_end()),
        None => format!("{line}\n"),
    };
    text.lines().map(expanded).collect::<String>().trim_end().to_owned() + "\n"
}

/// The output is held back, so that a command that fails prints no part of a program.
fn output_of(session: &mut Session) -> Result<String, Failure> {
    let mut faults = Vec::new();
    match printed_by(session, &mut faults, |_| Ok(Input::EndOfInput(Unit::Keyboard))) {
        Ok(printed) => Ok(String::from_utf8_lossy(&printed).into_owned()),
        Err(failure) => Err(Failure::new(failure.status, String::from_utf8_lossy(&faults)).and(failure)),
    }
}
