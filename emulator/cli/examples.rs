//! `examples`: listing what is shipped, and copying it out to be worked on.

use std::path::{Path, PathBuf};

use b6700_os::{Example, MCP_SOURCES, STAGE_SOURCES};
use b6700_source::display::clip;
use b6700_source::nearest;
use clap::Args;
use include_dir::{Dir, include_dir};

use crate::check::Lab;
use crate::failure::{Failure, Status};
use crate::files;

static LESSONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs/lessons");
static OPERATOR: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs/operator-template");
static LAB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs/lab-template");
const SUMMARY_WIDTH: usize = 92;

#[derive(Args)]
pub struct Arguments {
    /// What to copy; with none, everything is listed
    name: Option<String>,
    /// Where to put it [default: here for an example, and otherwise a new folder of its name]
    folder: Option<PathBuf>,
    /// Copy a lesson with its solutions and its hidden cases
    #[arg(long, requires = "name")]
    solutions: bool,
}

type Contents = Vec<(PathBuf, Vec<u8>)>;

/// Something that can be copied.
struct Item {
    heading: &'static str,
    name: String,
    summary: String,
    source: Source,
}

enum Source {
    Example(Example),
    Lesson(&'static Dir<'static>),
    Folder(&'static Dir<'static>),
}

fn items() -> Vec<Item> {
    let examples = Example::all().map(|example| Item {
        heading: "Programs, which `b6700 run NAME` runs",
        name: example.name().to_owned(),
        summary: example.summary(),
        source: Source::Example(example),
    });
    let lessons = LESSONS.dirs().map(|folder| {
        let number = folder.path().to_str().and_then(|name| name.split_once('-')?.0.parse::<u32>().ok());
        let number = number.expect("the name of a lesson's folder begins with its number");
        let page = folder.get_file(folder.path().join("README.md")).and_then(|file| file.contents_utf8());
        let title = page.and_then(|page| page.lines().next()?.split_once(": ")).map_or("", |(_, title)| title);
        Item {
            heading: "Lessons",
            name: format!("lesson-{number}"),
            summary: title.to_owned(),
            source: Source::Lesson(folder),
        }
    });
    let sources = [
        ("operator", "A template for an operator of your own, for --microcode", &OPERATOR),
        ("lab", "A template for a lab of your own, for `b6700 handout` and `b6700 check`", &LAB),
        ("mcp", "The source of the operating system, for --os", &MCP_SOURCES),
        ("stage", "The program transformers of `b6700 stage`, and programs to try them on", &STAGE_SOURCES),
    ];
    let sources = sources.map(|(name, summary, folder)| Item {
        heading: "Sources to change",
        name: name.to_owned(),
        summary: summary.to_owned(),
        source: Source::Folder(folder),
    });
    examples.chain(lessons).chain(sources).collect()
}

pub fn examples(arguments: &Arguments) -> Result<(), Failure> {
    let items = items();
    let Some(name) = &arguments.name else { return files::print(&listing(&items)) };
    let Some(item) = items.iter().find(|item| item.name.eq_ignore_ascii_case(name)) else {
        let hint =
            nearest(name, items.iter().map(|item| item.name.as_str())).map(|near| format!("; did you mean `{near}`?"));
        return Err(Failure::new(
            Status::Usage,
            format!("nothing shipped is called `{name}`{}", hint.unwrap_or_default()),
        ));
    };
    let owned = |files: Vec<(PathBuf, &[u8])>| files.into_iter().map(|(path, bytes)| (path, bytes.to_vec())).collect();
    let (contents, usual): (Contents, _) = match item.source {
        Source::Example(example) => (owned(example.files()), ""),
        Source::Lesson(folder) if !arguments.solutions => (for_students(folder)?, item.name.as_str()),
        Source::Lesson(folder) | Source::Folder(folder) => (owned(files::embedded(folder)), item.name.as_str()),
    };
    let folder = arguments.folder.as_deref().unwrap_or(Path::new(usual));
    files::write_new(contents.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice())), folder)?;
    files::print(&match &contents[..] {
        [(path, _)] => format!("Wrote {}.\n", files::shown(&folder.join(path))),
        _ => format!(
            "Wrote {} files in {}.\n",
            contents.len(),
            files::shown(if folder == Path::new("") { Path::new(".") } else { folder })
        ),
    })
}

fn listing(items: &[Item]) -> String {
    let width = items.iter().map(|item| item.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for alike in items.chunk_by(|one, other| one.heading == other.heading) {
        text += &format!("{}:\n", alike[0].heading);
        for Item { name, summary, .. } in alike {
            text += &format!("  {name:width$}  {}\n", clip(summary, SUMMARY_WIDTH));
        }
        text.push('\n');
    }
    text + "`b6700 examples NAME [FOLDER]` copies one.\n"
}

/// A lesson without its solutions. Its specs are those of a handout, so they need none.
fn for_students(lesson: &'static Dir) -> Result<Contents, Failure> {
    let all = files::embedded(lesson);
    // A spec is read from the disk, with the files that it names.
    let scratch = tempfile::tempdir().map_err(|error| files::unwritable(&std::env::temp_dir(), error))?;
    files::write_new(all.iter().map(|(path, bytes)| (path.as_path(), *bytes)), scratch.path())?;
    let is_solution =
        |path: &Path| path.starts_with("solutions") || path.file_stem().is_some_and(|stem| stem == "solution");
    let mut contents = Contents::new();
    for (path, bytes) in all.into_iter().filter(|(path, _)| !is_solution(path)) {
        let rewritten = match path.extension().and_then(|suffix| suffix.to_str()) {
            Some("toml") => {
                let text = Lab::read(&scratch.path().join(&path))?.spec.for_students();
                text.expect("no lesson has so large a limit").map(String::into_bytes)
            }
            Some("md") => Some(without_solutions(&files::text_of(bytes)).into_bytes()),
            _ => Some(bytes.to_vec()),
        };
        contents.extend(rewritten.map(|bytes| (path, bytes)));
    }
    Ok(contents)
}

fn without_solutions(page: &str) -> String {
    let sections = page.split("\n## ").filter(|section| section.lines().next() != Some("Solutions"));
    sections.collect::<Vec<_>>().join("\n## ")
}
