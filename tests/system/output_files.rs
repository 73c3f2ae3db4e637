//! Writing a file changes its contents and nothing else.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::common::{BINARY, Folder};

const HELLO: &str = "begin outstring(1, \"hello\\n\") end";

fn folder() -> Folder {
    Folder::with(&[("a.alg", HELLO), ("spec.toml", "[[case]]\nname = \"a\"\noutput = \"hello\"\n")])
}

fn shell(folder: &Folder, line: &str) {
    let output = Command::new("sh").args(["-c", line, BINARY]).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_stream_that_the_shell_has_opened_is_added_to() {
    for (command, wanted) in [
        ("run a.alg --stats /dev/stdout >>log", "hello\n{\n"),
        ("run a.alg --stats /dev/stderr 2>>log", "\"digest\""),
        ("run a.alg --stats /dev/fd/3 3>>log", "\"digest\""),
        ("profile a.alg -o /dev/stdout >>log", "cycles, of which"),
        ("check spec.toml a.alg --csv /dev/stdout --json /dev/stdout >>log", "a.alg,1,1,pass"),
    ] {
        let folder = folder();
        folder.write("log", "earlier\n");
        shell(&folder, &format!("\"$0\" {command}"));
        let log = folder.read("log");
        assert!(log.starts_with("earlier\n") && log.contains(wanted), "{command}:\n{log}");
    }
    let folder = folder();
    shell(&folder, "\"$0\" run a.alg --stats /dev/stdout >log");
    assert!(folder.read("log").starts_with("hello\n{\n"));
}

#[test]
fn a_file_keeps_its_mode_and_its_links() {
    let folder = folder();
    let grade = |name| folder.b6700(&["check", "spec.toml", "a.alg", "--csv", name]).ok();
    folder.write("marks.csv", "old");
    set_mode(&folder, "marks.csv", 0o600);
    grade("marks.csv");
    let marks = folder.read("marks.csv");
    assert_eq!(folder.path("marks.csv").metadata().unwrap().mode() & 0o777, 0o600);

    for old in ["short".to_owned(), "long ".repeat(100)] {
        let _ = fs::remove_file(folder.path("twin.csv"));
        folder.write("marks.csv", old);
        fs::hard_link(folder.path("marks.csv"), folder.path("twin.csv")).unwrap();
        grade("marks.csv");
        assert_eq!(folder.read("twin.csv"), marks);
    }

    symlink("later.csv", folder.path("link.csv")).unwrap();
    grade("link.csv");
    assert!(folder.path("link.csv").is_symlink() && folder.read("later.csv") == marks);
}

#[test]
fn a_read_only_file_and_a_second_name_for_the_source_are_refused() {
    let folder = folder();
    folder.write("kept", "old");
    set_mode(&folder, "kept", 0o444);
    assert!(folder.b6700(&["build", "a.alg", "-o", "kept"]).failed(2).contains("read-only"));
    assert_eq!(folder.read("kept"), "old");

    fs::hard_link(folder.path("a.alg"), folder.path("twin")).unwrap();
    assert!(folder.b6700(&["run", "a.alg", "--stats", "twin"]).failed(2).contains("it is the source"));
    assert!(folder.b6700(&["profile", "a.alg", "-o", "new", "--stats", "./new"]).failed(2).contains("also given"));
    assert_eq!(folder.read("a.alg"), HELLO);
}

#[test]
fn a_writable_file_is_written_in_a_folder_that_is_not() {
    const NOBODY: u32 = 65534;
    let folder = folder();
    folder.write("shut/stats.json", "old");
    // Root may write in any folder, so it runs a copy of the binary as another user.
    fs::copy(BINARY, folder.path("b6700")).unwrap();
    for (name, mode) in [("", 0o755), ("a.alg", 0o644), ("shut/stats.json", 0o666), ("shut", 0o555)] {
        set_mode(&folder, name, mode);
    }
    let is_root = folder.path("").metadata().unwrap().uid() == 0;
    let mut command = Command::new(if is_root { folder.path("b6700") } else { BINARY.into() });
    if is_root {
        command.uid(NOBODY).gid(NOBODY);
    }
    command.args(["run", "a.alg", "--stats", "shut/stats.json"]).current_dir(folder.path(""));
    // A process that another test is starting may still hold the copy open for writing.
    let is_busy = |error: &std::io::Error| error.kind() == std::io::ErrorKind::ExecutableFileBusy;
    let output = std::iter::repeat_with(|| command.output()).find(|output| !output.as_ref().is_err_and(is_busy));
    set_mode(&folder, "shut", 0o755);
    assert!(folder.read("shut/stats.json").contains("digest"), "{output:?}");
}

#[test]
fn no_document_is_written_under_the_name_of_another_format() {
    let folder = folder();
    let message = folder.b6700_given(&["debug", "a.alg", "--script", "-"], "picture stack s.png\n").failed(2);
    assert!(message.contains("only as SVG"), "{message}");
    assert!(folder.b6700(&["profile", "a.alg", "--format", "flame", "-o", "s.png"]).failed(2).contains("PNG"));
    assert!(!folder.path("s.png").exists());
}
