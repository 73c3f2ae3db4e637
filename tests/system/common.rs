//! Running the binary in a folder of its own.

use std::cell::Cell;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_b6700");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a folder of the repository that have this suffix, in order. There must be some.
pub fn files_in(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|own| own == suffix)).collect();
    paths.sort();
    assert!(!paths.is_empty(), "no .{suffix} files in {folder}");
    paths
}

pub fn text_of(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// How a command ended.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The output of a command that must have succeeded in silence.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.status == 0 && self.stderr.is_empty(), "{self}");
        self.stdout
    }

    /// The output of a command that must have succeeded, perhaps with warnings from the compiler.
    #[track_caller]
    pub fn ok_with_warnings(self) -> String {
        let is_warning = |line: &str| line.starts_with("warning: ") || line.starts_with("  ") || line.is_empty();
        assert!(self.status == 0 && self.stderr.lines().all(is_warning), "{self}");
        self.stdout
    }

    /// The message of a command that must have ended with this status.
    #[track_caller]
    pub fn failed(self, status: i32) -> String {
        assert!(self.status == status && !self.stderr.is_empty(), "wanted status {status}\n{self}");
        self.stderr
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "status {}\n--- stdout\n{}--- stderr\n{}", self.status, self.stdout, self.stderr)
    }
}

thread_local! {
    /// Whether this test runs each of its machines inside another.
    pub static IS_ENCAPSULATING: Cell<bool> = const { Cell::new(false) };
}

/// The same arguments at depth 1. If they give a size of memory, the inner machine has it.
fn encapsulated(arguments: &[&str]) -> Vec<String> {
    let mut arguments: Vec<_> = arguments.iter().chain(&["--encapsulate", "1"]).map(|&word| word.to_owned()).collect();
    if let Some(option) = arguments.iter().position(|word| word == "--memory") {
        let wanted = arguments[option + 1].parse().ok();
        arguments[option + 1] = (0..).find(|&outer| b6700_os::dedicated_memory(outer) >= wanted).unwrap().to_string();
    }
    arguments
}

/// A temporary folder in which commands run.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        text_of(self.path(name))
    }

    /// The names of all that is here, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Copies a folder of the repository here, under `name`.
    pub fn copy(&self, from: &str, name: &str) {
        for entry in std::fs::read_dir(repository(from)).unwrap().map(Result::unwrap) {
            let file = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                self.copy(&format!("{from}/{file}"), &format!("{name}/{file}"));
            } else {
                self.write(&format!("{name}/{file}"), std::fs::read(entry.path()).unwrap());
            }
        }
    }

    /// Replaces the one place where `old` stands in a file.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_eq!(text.matches(old).count(), 1, "`{old}` in {name}");
        self.write(name, text.replace(old, new));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        match IS_ENCAPSULATING.get() {
            true => command.args(encapsulated(arguments)),
            false => command.args(arguments),
        };
        command.current_dir(self.0.path());
        command
    }

    pub fn b6700(&self, arguments: &[&str]) -> Outcome {
        self.b6700_given(arguments, "")
    }

    pub fn b6700_given(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // The command need not read all of its input.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().expect("no signal ends the emulator");
        Outcome { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// What a command with no input writes to stdout and stderr, in the order that it writes it.
    pub fn interleaved(&self, arguments: &[&str]) -> String {
        let (reader, writer) = std::io::pipe().unwrap();
        let spawned =
            self.command(arguments).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn();
        let (mut child, written) = (spawned.unwrap(), std::io::read_to_string(reader).unwrap());
        child.wait().unwrap();
        written
    }

    /// What `--stats stats.json` wrote.
    pub fn stats(&self) -> serde_json::Value {
        serde_json::from_str(&self.read("stats.json")).unwrap()
    }
}

/// Runs an ALGOL program, as `test.alg`.
pub fn run_algol(source: &str, options: &[&str], input: &str) -> Outcome {
    Folder::with(&[("test.alg", source)]).b6700_given(&[&["run", "test.alg"], options].concat(), input)
}
