//! The sources that are built into the binary.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

/// The MCP's source, with `mcp.alg` at the top.
pub static MCP_SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/mcp");
pub(crate) static PROGRAMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/programs");

/// A program that can be run by name from anywhere. Files that examples include lie in folders beside them.
#[derive(Clone, Copy, Debug)]
pub struct Example(&'static File<'static>);

impl Example {
    /// Every example.
    pub fn all() -> impl Iterator<Item = Example> {
        PROGRAMS.files().map(Example)
    }

    /// The example with this name, in either case, with or without its suffix.
    pub fn named(name: &str) -> Option<Example> {
        Example::all().find(|one| one.name().eq_ignore_ascii_case(name) || one.path() == Path::new(name))
    }

    /// What it is run by.
    pub fn name(self) -> &'static str {
        self.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// The name of its file.
    pub fn path(self) -> &'static Path {
        self.0.path()
    }

    /// Its source.
    pub fn text(self) -> &'static str {
        self.0.contents_utf8().unwrap_or_default()
    }
}
