//! `profile`: where the cycles go.

use std::path::{Path, PathBuf};

use b6700_study::{Profile, Profiler};
use clap::{Args, ValueEnum};

use super::{Output, Subject};
use crate::failure::Failure;
use crate::{files, interruption, keyboard};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Show what has changed since a run that was saved with --format json
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    against: Option<PathBuf>,
    /// Rows in each table of the report
    #[arg(long, value_name = "N", default_value_t = 12)]
    top: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// A line for each chain of calls
    Folded,
    /// A flame graph, as SVG
    #[value(alias = "svg")]
    Flame,
}

pub fn profile(arguments: &Arguments) -> Result<(), Failure> {
    let before = arguments.against.as_deref().map(read).transpose()?;
    arguments.subject.study(Output::Apart, |study, out| {
        let mut profiler = Profiler::default();
        let cycle = study.run(&mut profiler);
        let profile = profiler.finish(cycle, study.firmware, study.programs);
        out.write_all(&match (&before, arguments.format) {
            (Some(before), _) => profile.compared_with(before, arguments.top).into_bytes(),
            (None, Format::Text) => profile.text(arguments.top).into_bytes(),
            (None, Format::Json) => (serde_json::to_string_pretty(&profile)? + "\n").into_bytes(),
            (None, Format::Folded) => profile.folded().into_bytes(),
            (None, Format::Flame) => profile.flame_graph(&arguments.subject.title())?,
        })
    })
}

fn read(path: &Path) -> Result<Profile, Failure> {
    let parsed = files::open(path)
        .and_then(|file| interruption::unless_interrupted(|| Ok(serde_json::from_reader(keyboard::decoded(file)))));
    parsed
        .map_err(|error| files::unreadable(path, error))?
        .map_err(|error| files::unreadable(path, format!("it is not a profile in JSON ({error})")))
}
