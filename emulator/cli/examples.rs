//! `examples`: listing what is shipped, and copying it out to be worked on.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use b6700_os::{Example, MCP_SOURCES, STAGE_SOURCES};
use b6700_source::display::clip;
use b6700_source::nearest;
use clap::Args;
use include_dir::{Dir, DirEntry, include_dir};

use crate::failure::{Failure, Status};
use crate::files;

static LESSONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs/lessons");
static OPERATOR: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs/operator-template");
const SUMMARY_WIDTH: usize = 92;

#[derive(Args)]
pub struct Arguments {
    /// What to copy; with none, everything is listed
    name: Option<String>,
    /// Where to put it [default: here for an example, and otherwise a new folder of its name]
    folder: Option<PathBuf>,
}

/// Something that can be copied.
struct Item {
    heading: &'static str,
    name: String,
    summary: String,
    source: Source,
}

enum Source {
    Example(Example),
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
            source: Source::Folder(folder),
        }
    });
    let sources = [
        ("operator", "A template for an operator of your own, for --microcode", &OPERATOR),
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
    let (contents, usual) = match item.source {
        Source::Example(example) => (example.files(), ""),
        Source::Folder(folder) => (files_under(folder, folder.path()), item.name.as_str()),
    };
    let folder = arguments.folder.as_deref().unwrap_or(Path::new(usual));
    copy(&contents, folder)?;
    files::print(&match &contents[..] {
        [(path, _)] => format!("Wrote {}.\n", folder.join(path).display()),
        _ => format!(
            "Wrote {} files in {}.\n",
            contents.len(),
            if folder == Path::new("") { Path::new(".") } else { folder }.display()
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

fn files_under(folder: &'static Dir, top: &Path) -> Vec<(PathBuf, &'static [u8])> {
    let contents = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) => files_under(inner, top),
        DirEntry::File(file) => {
            vec![(file.path().strip_prefix(top).unwrap_or(file.path()).to_owned(), file.contents())]
        }
    };
    folder.entries().iter().flat_map(contents).collect()
}

/// Writes nothing at all if a file is in the way. One that already has the same contents is not.
fn copy(contents: &[(PathBuf, &[u8])], folder: &Path) -> Result<(), Failure> {
    let mut wanted: Vec<_> = contents.iter().map(|(path, bytes)| (folder.join(path), *bytes)).collect();
    wanted.retain(|(path, bytes)| !(path.is_file() && std::fs::read(path).is_ok_and(|there| there == *bytes)));
    if let Some((path, _)) = wanted.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Failure::new(
            Status::Usage,
            format!("cannot write {}: it exists, so nothing was copied", path.display()),
        ));
    }
    wanted.iter().try_for_each(|(path, bytes)| {
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| File::create_new(path)?.write_all(bytes)).map_err(|error| files::unwritable(path, error))
    })
}
