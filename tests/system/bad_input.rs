//! What goes wrong is answered with the right status, and a message that begins with the cause and the place.

use std::io::Read;
use std::process::Stdio;

use crate::common::{Folder, run_algol};

#[track_caller]
fn assert_begins(message: &str, start: &str) {
    assert!(message.starts_with(start), "wanted `{start}`:\n{message}");
}

#[test]
fn sources_that_cannot_be_translated_are_rejected() {
    for source in [
        "",
        "begin outinteger(1, 1e99) end",
        "begin integer i; i := 4\"1234567890ABC\" end",
        "begin include \"test.alg\"; end",
        "begin define a = b #, b = a #; outinteger(1, a) end",
    ] {
        let message = run_algol(source, &[], "").failed(3);
        assert!(message.lines().next().unwrap().contains(" at test.alg:1"), "{message}");
    }
}

#[test]
fn bytes_that_are_not_text_are_rejected_at_their_line() {
    let folder = Folder::new();
    for name in ["test.alg", "test.asm", "test.mc"] {
        folder.write(name, b"begin\n\xff\xfe\x00\x01\nend");
        assert_begins(&folder.b6700(&["build", name]).failed(3), &format!("bytes that are not text at {name}:2"));
    }
}

#[test]
fn a_missing_file_or_a_folder_is_named_and_not_created() {
    let folder = Folder::with(&[("folder.alg/file", "")]);
    for command in ["run", "boot", "build", "dis"] {
        for name in ["missing.alg", "missing.obj", "folder.alg"] {
            assert_begins(&folder.b6700(&[command, name]).failed(2), &format!("cannot read {name}"));
        }
    }
    assert_begins(
        &folder.b6700(&["run", "man-or-boy", "--microcode", "missing.mc"]).failed(2),
        "cannot read missing.mc",
    );
    assert_begins(&folder.b6700(&["run", "man-or-boy", "--os", "missing"]).failed(2), "cannot read missing");
    assert!(folder.b6700(&["run", "man-or-buy"]).failed(2).contains("did you mean `man-or-boy`?"));
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_damaged_object_file_is_named_and_left_alone() {
    let folder = Folder::new();
    folder.b6700(&["build", "man-or-boy"]).ok();
    let sound = std::fs::read(folder.path("man-or-boy.obj")).unwrap();
    let flipped = |index: usize| [&sound[..index], &[sound[index] ^ 0x40], &sound[index + 1..]].concat();
    for bytes in [Vec::new(), sound[..sound.len() / 2].to_vec(), flipped(0), flipped(9), flipped(sound.len() - 20)] {
        folder.write("bad.obj", &bytes);
        for command in ["run", "dis"] {
            assert_begins(&folder.b6700(&[command, "bad.obj"]).failed(2), "cannot open bad.obj");
        }
        assert_eq!(std::fs::read(folder.path("bad.obj")).unwrap(), bytes);
    }
}

#[test]
fn memory_has_a_range() {
    let with =
        |words| run_algol("begin array a[1:100]; a[1] := sqrt(4); outreal(1, a[1]) end", &["--memory", words], "");
    assert_eq!([with("32768").ok(), with("1048576").ok()], ["2 ", "2 "]);
    for words in ["32767", "1048577", "0", "lots"] {
        assert!(with(words).failed(2).contains("--memory"));
    }
}

#[test]
fn a_fault_inside_the_mcp_is_reported_at_the_programs_line() {
    for (statement, input, cause) in [
        ("ininteger(0, i)", "", "input exhausted"),
        ("ininteger(0, i)", "12x", "input is not an integer"),
        ("ininteger(0, i)", "549755813888", "integer overflow"),
        ("inreal(0, x)", "-.", "input is not a number"),
        ("inreal(0, x)", "1e999", "exponent overflow"),
        ("inchar(0, \"ab\", i)", "", "input exhausted"),
        ("x := sqrt(-1)", "", "square root of a negative number"),
        ("x := ln(0)", "", "logarithm of a number that is not positive"),
        ("x := exp(1000)", "", "exponent overflow"),
        ("x := x ^ i", "", "invalid operand"),
        ("reversed[1] := 0", "", "invalid index"),
        ("outchar(1, \"ab\", 3)", "", "invalid index"),
        ("fault(\"my own cause\", 2.5)", "", "my own cause 2.5"),
    ] {
        let program = format!("begin integer i; real x; array reversed[1:0];\n  {statement}\nend");
        let message = run_algol(&program, &[], input).failed(1);
        assert_begins(&message, cause);
        assert!(message.lines().next().unwrap().ends_with(" at test.alg:2"), "{message}");
    }
}

#[test]
fn a_traceback_names_procedures_and_parameters() {
    let program = "begin
  array a[1:3];
  real procedure sum(term, n); value n; real term; integer n;
    sum := if n = 0 then term else sum(term, n - 1);
  outstring(1, \"so far\");
  begin
    integer i;
    outreal(1, sum(a[i], 30))
  end
end";
    insta::assert_snapshot!(run_algol(program, &[], ""));
}

#[test]
fn the_highest_status_counts_and_every_program_is_reported() {
    let folder = Folder::with(&[("faults.alg", "begin outreal(1, 1 / ln(1)) end"), ("wrong.alg", "begin x end")]);
    let outcome = folder.b6700(&["run", "faults.alg", "man-or-boy"]);
    assert!(outcome.stdout.ends_with("-67 \n"));
    assert_begins(&outcome.failed(1), "divide by zero at faults.alg:1");
    let message = folder.b6700(&["run", "missing.alg", "wrong.alg", "faults.alg"]).failed(3);
    assert!(message.contains("missing.alg") && message.contains("wrong.alg:1"));
}

#[test]
fn stats_are_written_however_the_run_ends() {
    let folder = Folder::with(&[
        ("done.alg", "begin end"),
        ("faults.alg", "begin outreal(1, ln(0)) end"),
        ("wrong.alg", "begin x end"),
        ("loops.alg", "begin again: go to again end"),
    ]);
    for (program, status) in [("done.alg", 0), ("faults.alg", 1), ("wrong.alg", 3), ("loops.alg", 4)] {
        let run = || {
            assert_eq!(
                folder.b6700(&["run", program, "--max-cycles", "2000000", "--stats", "stats.json"]).status,
                status
            );
            let stats = folder.stats();
            std::fs::remove_file(folder.path("stats.json")).unwrap();
            (stats["cycles"].as_u64().unwrap(), stats["operators"].as_u64().unwrap(), stats["digest"].to_string())
        };
        let (cycles, operators, digest) = run();
        assert_eq!((cycles == 0, cycles == 2_000_000), (status == 3, status == 4));
        assert_eq!(run(), (cycles, operators, digest), "the machine is deterministic");
    }
}

#[test]
fn input_is_the_same_however_it_was_saved() {
    let program =
        "begin integer i, c; ininteger(0, i); inchar(0, \"a\\n\", c); outinteger(1, c); inchar(0, \"a\\n\", c);
                   outinteger(1, c); ininteger(0, c); outinteger(1, i + c) end";
    for input in ["1\na\n2\n", "\u{feff}1\r\na\r\n2\r\n", "1\ra\r2\r", "\n\t1\na\n\n  2"] {
        assert_eq!(run_algol(program, &[], input).ok(), "1 2 3 ");
    }
}

#[test]
fn a_closed_stdout_is_a_quiet_end() {
    let folder = Folder::with(&[("yes.alg", "begin again: outstring(1, \"yes\\n\"); go to again end")]);
    let mut child = folder.command(&["run", "yes.alg"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn no_output_replaces_what_the_command_was_given() {
    let folder = Folder::with(&[("p.alg", "begin end"), ("spec.toml", "[[case]]\nname = \"a\"\n")]);
    folder.b6700(&["disk", "new", "pack"]).ok();
    for command in [
        "run p.alg --stats ./p.alg",
        "run p.alg --disk pack --stats pack",
        "disk list pack --stats pack",
        "trace p.alg -o p.alg",
        "trace p.alg --worksheet -o sheet --key sheet",
        "profile p.alg -o p.alg",
        "check spec.toml p.alg --csv p.alg",
        "check spec.toml p.alg --json spec.toml",
    ] {
        assert_begins(&folder.b6700(&command.split(' ').collect::<Vec<_>>()).failed(2), "cannot write");
    }
    folder.b6700_given(&["debug", "p.alg", "--script", "-"], "picture stack p.alg").failed(2);
    assert_eq!(folder.read("p.alg"), "begin end");
    folder.b6700(&["disk", "check", "pack"]).ok();
}

#[cfg(unix)]
#[test]
fn the_control_characters_of_a_name_do_not_reach_the_terminal() {
    let warned = "begin outreal(1, 1e-99) end";
    let folder = Folder::with(&[("wrong\x1b[2J.alg", "begin x end"), ("warned\x1b[2J.alg", warned)]);
    for (command, name) in [("run", "wrong"), ("run", "warned"), ("run", "missing"), ("dis", "missing")] {
        let said = folder.interleaved(&[command, &format!("{name}\x1b[2J.alg")]);
        assert!(said.contains(&format!("{name}␛[2J.alg")) && !said.contains('\x1b'), "{said:?}");
    }
    assert!(folder.b6700(&["examples", "p1", "here\x1b[2J"]).ok().contains("here␛[2J"));
}
