//! A fault in a user's microcode names the operator and its line.

use crate::common::Folder;
use crate::transcripts::assert_has_lines;

const MICROCODE: &str = "operator SPIN (->)
    \"Never ends.\"
.again: goto .again
operator REFUSE (->)
    \"Refuses.\"
    T := 1
    goto invalid_operand
operator HELPED (->)
    \"Has a subroutine fail.\"
    call helper
    done
helper:
    T := 0x7FFFF
    U := M[T]
    return
";

/// Each operator, the cause that it is reported with, and the line of the microcode.
const FAULTS: [(&str, &str, &str); 3] = [
    ("SPIN", "loop", "3 | .again: goto .again"),
    ("REFUSE", "invalid operand", "7 | goto invalid_operand"),
    ("HELPED", "invalid address", "14 | U := M[T]"),
];

fn place(operator: &str, line: &str) -> String {
    format!("The microcode of {operator} had reached my.mc:{}", line.split(' ').next().unwrap())
}

#[test]
fn in_a_patch_and_in_a_blocks_own_microcode() {
    for (declaration, options) in [("", &["--microcode", "my.mc"][..]), ("microcode \"my.mc\";", &[])] {
        for (operator, cause, line) in FAULTS {
            let program = format!("begin {declaration} integer n; ininteger(0, n);\n{operator}\nend");
            let folder = Folder::with(&[("my.mc", MICROCODE), ("a.alg", &program), ("script", "continue\n")]);
            let arguments = |command: &[&'static str]| [command, &["a.alg", "--memory", "65536"], options].concat();
            for command in ["run", "profile"] {
                let message = folder.b6700_given(&arguments(&[command]), "1\n").failed(1);
                assert!(message.starts_with(&format!("{cause} at a.alg:2\n")), "{message}");
                assert_has_lines(&message, [place(operator, line).as_str(), line]);
            }
            let shown = folder.b6700_given(&arguments(&["debug", "--script", "script"]), "1\n").ok();
            assert_has_lines(&shown, [format!("Fault: {cause}").as_str(), &place(operator, line), line]);
        }
    }
}

#[test]
fn at_the_console_and_only_for_the_task_that_met_it() {
    let programs = [("a.alg", "begin REFUSE end"), ("b.alg", "begin integer n; n := 1 div n end")];
    let folder = Folder::with(&[("my.mc", MICROCODE), programs[0], programs[1]]);
    let outcome = folder.b6700_given(&["boot", "--microcode", "my.mc", "a.alg", "b.alg"], "run a\nrun b\n");
    assert_has_lines(
        &outcome.stderr,
        ["invalid operand at a.alg:1", &place("REFUSE", "7"), "divide by zero at b.alg:1"],
    );
    assert_eq!(outcome.stderr.matches("The microcode of").count(), 1);
}

#[test]
fn watching_for_it_changes_nothing_in_the_machine() {
    let folder =
        Folder::with(&[("my.mc", MICROCODE), ("a.alg", "begin REFUSE end"), ("script", "continue\ncontinue\n")]);
    let digests = [&["run"][..], &["debug", "--script", "script"]].map(|command| {
        folder.b6700(&[command, &["a.alg", "--microcode", "my.mc", "--stats", "stats.json"]].concat());
        folder.stats()["digest"].clone()
    });
    assert_eq!(digests[0], digests[1]);
}
