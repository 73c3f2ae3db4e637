//! `save` and `restore`.

use std::path::Path;

use b6700_debugger::Debugger;
use b6700_host::{Configuration, Machine};
use b6700_inspect::Programs;
use b6700_microcode::Firmware;
use b6700_runner::{Microprogram, Runner};
use b6700_source::Source;
use tempfile::TempDir;

use crate::common::{BROKEN_ADD, Disk, FIB, SYSTEM, Session};

#[test]
fn a_restored_machine_runs_on_to_the_same_digest_and_back_to_the_same_past() {
    let folder = TempDir::new().unwrap();
    let (snapshot, patch) = (folder.path().join("a b.snap"), folder.path().join("broken.mc"));
    std::fs::write(&patch, BROKEN_ADD).unwrap();
    let mut first = Session::on(
        "begin integer a, b;\nininteger(0, a);\noutinteger(1, a);\nininteger(0, b);\noutinteger(1, a + b)\nend",
    );
    let start = first.digest();
    first.run(&format!("input 50; input 8; next; load {}; next; bookmark second", patch.display()));
    first.run("tbreak startTransfer; continue; finish");
    first.run(&format!("save \"{}\"; mcp off; continue", snapshot.display()));
    std::fs::remove_file(patch).unwrap();

    let mut second = Session::on(FIB);
    second.says(&format!("break 6; restore {}", snapshot.display()), "Restored").says("breakpoints", "Bookmark second");
    assert!(second.machine().next_event().is_some());
    second.says("continue; console", "< 50\n< 8\n42");
    assert_eq!((second.cycle(), second.digest()), (first.cycle(), first.digest()));
    second.says("goto second; print a", "a = 50").run("reverse-step 2");
    assert_eq!(second.digest(), start);
}

#[test]
fn a_bad_file_is_refused_and_nothing_is_lost() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    let (save, restore) = (format!("save {}", path.display()), format!("restore {}", path.display()));
    let mut session = Session::on(FIB);
    session.refuses(&restore, "file: ").run(&save);
    let sound = std::fs::read(&path).unwrap();
    let altered = |at: usize| [&sound[..at], &[sound[at] + 1], &sound[at + 1..]].concat();
    let cases = [
        (altered(8), "newer format"),
        (altered(sound.len() - 1), "damaged"),
        (sound[..99].to_vec(), "truncated"),
        (FIB.into(), "not a b6700 snapshot"),
    ];
    for (bytes, message) in cases {
        std::fs::write(&path, bytes).unwrap();
        session.refuses(&restore, message);
    }
    session
        .refuses(&save, "is not a snapshot")
        .refuses(&format!("save {}/missing/file", folder.path().display()), "missing/file: ");
    assert_eq!(std::fs::read_to_string(path).unwrap(), FIB);
}

/// A machine small enough to keep in the repository. It counts into memory while its timer runs.
fn toy() -> Debugger {
    let microcode =
        "dispatch\ndone\ndone\ndone\nport[timer_port] := 4000\ncount: T := T + 1\nM[T.[3:4]] := T; goto count\n";
    let firmware = Firmware::empty().patched(Source::decode("toy.mc", microcode.as_bytes()).unwrap(), &Disk).unwrap();
    let machine =
        Machine::new(Configuration { microwords: firmware.words(), memory_words: 16, ..Configuration::default() });
    let programs = Programs::new(SYSTEM.translate("toy.alg", b"begin end", &[]).unwrap().into(), &[]);
    Debugger::new(Runner::new(machine, Microprogram::of(firmware), programs.into()), Disk)
}

/// The newest sample is made again by `UPDATE_SAMPLES=1`, which is right only until its version has been released.
#[test]
fn a_snapshot_of_every_version_is_still_read() {
    let samples = ["version-1.snapshot", "version-2.snapshot"];
    let samples = samples.map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/debugger").join(name));
    let run = |debugger: &mut Debugger, lines: &[&str]| {
        lines.iter().map(|line| debugger.perform(line).unwrap().text).collect::<String>()
    };
    let mut fresh = toy();
    run(&mut fresh, &["ustep 50", "set T := 1000", "ustep 50"]);
    if std::env::var_os("UPDATE_SAMPLES").is_some() {
        run(&mut fresh, &[&format!("save {}", samples[1].display())]);
    }
    let tour = ["digest", "ustep 500", "digest", "goto 49", "digest", "goto 50", "print T", "digest"];
    let expected = run(&mut fresh, &tour);
    for sample in samples {
        let mut restored = Session::booting(&[]);
        restored.run(&format!("restore {}", sample.display()));
        assert_eq!(run(&mut restored, &tour), expected);
    }
}

#[test]
fn a_snapshot_that_sets_bits_outside_a_register_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("forged");
    let mut debugger = toy();
    for line in ["ustep 50", "set T := 85", &format!("save {}", path.display())] {
        debugger.perform(line).unwrap();
    }
    // The journal has the field [63:64] and then the value. The file's checksum is put right after the change.
    let mut bytes = std::fs::read(&path).unwrap();
    let field = bytes.windows(3).position(|three| three == [63, 64, 85]).unwrap();
    bytes[field] = 200;
    let checksum = crc32fast::hash(&bytes[20..]);
    bytes[16..20].copy_from_slice(&checksum.to_le_bytes());
    std::fs::write(&path, bytes).unwrap();
    Session::on(FIB).refuses(&format!("restore {}", path.display()), "cannot be decoded");
}
