//! The sources that are built into the binary.

use std::io;
use std::path::Path;

use b6700_microcode::source::Files;
use include_dir::{Dir, File, include_dir};

/// The MCP's source, with `mcp.alg` at the top.
pub static MCP_SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/mcp");
pub(crate) static PROGRAMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/programs");

static MACHINES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/machines");

/// Some files, and behind them the shipped guest machines, so that any program can include `machines/x.alg`.
pub(crate) struct WithMachines<'f>(pub &'f dyn Files);

impl Files for WithMachines<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path).or_else(|error| {
            let is_shipped = path.parent().is_some_and(|folder| folder.ends_with("machines"));
            let name = path.file_name().filter(|_| is_shipped && error.kind() == io::ErrorKind::NotFound);
            name.and_then(|name| MACHINES.read(Path::new(name)).ok()).ok_or(error)
        })
    }
}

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
