//! Files that are saved with no pack named, and work files that are never saved, are not lost.

use crate::common::{Folder, repository};
use crate::sittings::{pack_with, sit};

const WRITER: &str = "begin integer f; f := createfile(\"note\"); outstring(f, \"kept\") end";
const TYPING: &str = "make draft\n200 outinteger(1, 42)\n100 begin\n300 end\n";
const LISTING: &str = "100 begin\n200 outinteger(1, 42)\n300 end\n";

/// What the next boot of a pack lists, once it has said that it has recovered a work file.
#[track_caller]
fn recovered(folder: &Folder, pack: &str) -> String {
    let shown = folder.b6700_given(&["boot", "--disk", pack], "list\n").ok();
    let (_, rest) = shown.split_once(", recovered and not saved.\n").unwrap_or_else(|| panic!("{shown}"));
    rest.split("#Work file").next().unwrap().to_owned()
}

#[test]
fn files_go_on_a_new_pack_that_overwrites_nothing() {
    let commands = [&["run"][..], &["profile"], &["debug", "--script", "script"]];
    for command in commands {
        let folder = Folder::with(&[("a.alg", WRITER), ("b6700-1.pack", "mine"), ("script", "continue\n")]);
        let outcome = folder.b6700(&[command, &["a.alg"]].concat());
        assert!(outcome.status == 0 && outcome.stderr.contains("b6700-2.pack"), "{outcome}");
        assert_eq!(folder.b6700(&["disk", "get", "b6700-2.pack", "note", "-o", "-"]).ok(), "kept");
        assert_eq!(folder.read("b6700-1.pack"), "mine");

        folder.b6700(&[command, &["a.alg", "--discard-files"]].concat()).ok();
        assert!(!folder.path("b6700-3.pack").exists());
    }
}

#[test]
fn a_run_that_leaves_no_file_leaves_no_pack() {
    let tidy = "begin integer f; f := createfile(\"x\"); outstring(f, \"x\"); closefile(f); removefile(\"x\") end";
    let folder = Folder::with(&[("a.alg", tidy)]);
    folder.b6700(&["run", "a.alg", "man-or-boy"]).ok();
    folder.b6700_given(&["boot"], format!("{TYPING}bye\nbye\n")).ok();
    folder.b6700_given(&["boot", "--discard-files"], format!("{TYPING}save\n1 more\n")).ok();
    assert_eq!(folder.names(), ["a.alg"]);
}

#[test]
fn discarding_leaves_a_named_pack_as_it_is() {
    let folder = pack_with(&[("a.alg", WRITER)]);
    let before = std::fs::read(folder.path("p")).unwrap();
    folder.b6700(&["run", "a.alg", "--disk", "p", "--discard-files"]).ok();
    assert_eq!(std::fs::read(folder.path("p")).unwrap(), before);
}

#[test]
fn a_work_file_outlives_the_end_of_input() {
    let folder = Folder::new();
    let outcome = folder.b6700_given(&["boot"], TYPING);
    assert!(outcome.status == 0 && outcome.stderr.contains("b6700-1.pack"), "{outcome}");
    assert!(folder.b6700(&["disk", "list", "b6700-1.pack"]).ok().starts_with("0 files, an unsaved work file, and"));
    assert_eq!(recovered(&folder, "b6700-1.pack"), LISTING);

    folder.b6700_given(&["boot", "--disk", "b6700-1.pack"], "save\n").ok();
    assert!(folder.b6700(&["disk", "check", "b6700-1.pack"]).ok().starts_with("1 file, and"));
    assert!(!folder.b6700(&["boot", "--disk", "b6700-1.pack"]).ok().contains("recovered"));
}

#[cfg(unix)]
#[test]
fn a_work_file_outlives_every_signal() {
    use crate::signals::{ending, send, start};
    for signal in ["INT", "TERM", "KILL"] {
        let folder = Folder::new();
        let typed = "make draft\nseq\nbegin\noutinteger(1, 42)\nend\n";
        // The machine asks for a line only once it has kept the last.
        let child = start(&mut folder.command(&["boot", "--echo"]), format!("{typed}\n").as_bytes(), "400");
        send(signal, child.id());
        assert!(ending(child).1.contains("b6700-1.pack") || signal == "KILL");
        assert!(recovered(&folder, "b6700-1.pack").starts_with(LISTING), "{signal}");
    }
}

#[test]
fn a_work_file_outlives_a_failure_of_the_mcp() {
    let folder = pack_with(&[]);
    folder.copy("os/mcp", "mcp");
    folder.edit("mcp/console/keeping.alg", "  printDirectory\n", "  panic\n");
    let message = folder.b6700_given(&["boot", "--disk", "p", "--os", "mcp"], format!("{TYPING}files\n")).failed(1);
    assert!(message.starts_with("the MCP has faulted"), "{message}");
    assert_eq!(recovered(&folder, "p"), LISTING);
}

#[test]
fn every_kind_of_change_is_recovered() {
    let (mut random, mut typed) = (fastrand::Rng::with_seed(6700), "get man-or-boy\n".to_owned());
    let folder = pack_with(&[]);
    for last in ["5 x", "fix /x/y/", "reseq 3 +3", "del 3-30", "33", "seq 9000\n\nlast\n."] {
        for _ in 0..25 {
            let length = if random.u8(..10) == 0 { 1990 } else { random.usize(..90) };
            typed += &format!("{} {}\n", random.u32(1..60), "x".repeat(length));
        }
        let shown = folder.b6700_given(&["boot", "--disk", "p"], format!("{typed}{last}\nversion\nlist\n")).ok();
        let again = recovered(&folder, "p");
        assert!(
            again.len() > 1000 && shown.contains(&format!("CANDE\n{again}#Work file")),
            "{last}:\n{shown}\n{again}"
        );
        typed.clear();
    }
}

#[test]
fn a_power_cut_leaves_the_lines_that_were_typed_before_it() {
    let lines: Vec<_> = (1..=4).map(|number| format!("{number} {}\n", number.to_string().repeat(700))).collect();
    let mut counts = Vec::new();
    for sectors in (12..42).map(|sectors| sectors.to_string()) {
        let folder = pack_with(&[]);
        folder.b6700_given(&["boot", "--disk", "p", "--power-cut", &sectors], format!("make a\n{}", lines.concat()));
        folder.b6700(&["disk", "check", "p"]).ok();
        let shown = folder.b6700_given(&["boot", "--disk", "p"], "list\n").ok();
        let listed: Vec<_> = shown.split_inclusive('\n').filter(|line| line.starts_with(char::is_numeric)).collect();
        assert_eq!(listed, lines[..listed.len()], "{sectors}");
        counts.push(listed.len());
    }
    assert!(counts.is_sorted() && (1..=4).all(|count| counts.contains(&count)), "{counts:?}");
}

#[test]
fn a_script_that_expects_no_work_file_sets_a_recovered_one_aside() {
    let folder = pack_with(&[]);
    for _ in 0..2 {
        folder.b6700_given(&["boot", "--disk", "p"], TYPING).ok();
    }
    let shown = sit(&folder, &["--disk", "p"], "make other\n150 begin end\nlist\nsave\nbye\n");
    assert!(
        shown.contains("#Work file recovered-2.alg: 3 lines, saved.") && shown.contains("> list\n150 begin end\n>")
    );
    assert_eq!(folder.b6700(&["disk", "get", "p", "recovered-1", "-o", "-"]).ok(), "begin\noutinteger(1, 42)\nend\n");
}

#[test]
fn on_a_full_pack_the_copy_gives_way_to_the_file_and_what_cannot_be_kept_is_printed() {
    let folder = Folder::new();
    folder.b6700(&["disk", "new", "p", "--size", "8K"]).ok();
    assert!(sit(&folder, &["--disk", "p"], format!("{TYPING}save\n")).contains("3 lines, saved."));
    let shown = sit(&folder, &["--disk", "p"], "make other\n1 one\n2 two\n");
    assert_eq!(shown.matches("cannot take a copy").count(), 1, "{shown}");
    assert!(shown.contains("so here it is.\n1 one\n2 two\n"), "{shown}");
}

#[test]
fn the_sample_of_a_pack_with_a_work_file_is_still_recovered() {
    let folder = Folder::new();
    folder.write("p", std::fs::read(repository("tests/packs/version-1-work-file.pack")).unwrap());
    assert_eq!(recovered(&folder, "p"), LISTING);
}
