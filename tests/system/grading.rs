//! `check`.

use crate::common::Folder;
use crate::transcripts::assert_has_lines;

const SPEC: &str = "\u{feff}cycles = 3_000_000\r\n[[case]]\r\nname = \"=doubles\"\r\ninput = \"21\"\r\noutput = \"42.0\"\r\n\
    script = \"next\\nassert n = 21\"\r\n";
const RIGHT: &str = "begin integer n; ininteger(0, n); outinteger(1, 2 * n) end";

#[test]
fn each_submission_is_graded_whatever_the_others_do() {
    let submissions = [
        ("hangs.alg", "begin while true do end", "It took more than 3,000,000 cycles."),
        (
            "wrong.alg",
            "begin outstring(1, \"\u{1b}[2J\") end",
            "Line 1 of the output has `␛[2J` where `42.0` should be.",
        ),
        ("faults.alg", "begin outreal(1, ln(0)) end", "It ended with a fault."),
        ("typo.alg", "begin outinteger(1, n) end", "It does not compile."),
        ("cheats.alg", "begin integer n; n := 1; outinteger(1, 42) end", "Under the debugger:"),
        ("silent.alg", "begin end", "The output ends where `42.0` should come."),
        ("wrecks.asm", "program wrecks\nZERO; NAMC [1,3]; OVRD; ZERO; ZERO; DIVD\nend", "It ended with a fault."),
    ];
    let folder = Folder::with(&[("spec.toml", SPEC), ("+right.alg", RIGHT), ("kind.mc", "")]);
    submissions.iter().for_each(|(name, text, _)| folder.write(name, text));
    let mut arguments =
        vec!["check", "spec.toml", "--csv", "marks.csv", "--json", "marks.json", "--reports", "reports"];
    arguments.extend(submissions.iter().map(|(name, ..)| *name).chain(["kind.mc", "man-or-boy", "+right.alg"]));
    let outcome = folder.b6700(&arguments);

    for (name, _, problem) in submissions {
        let account = folder.read(&format!("reports/{}.txt", name.replace('.', "-")));
        assert_has_lines(&account, [format!("{name}: 0 of 1").as_str(), "failed: =doubles", problem]);
        assert!(outcome.stdout.contains(&account));
    }
    assert_has_lines(
        &outcome.stdout,
        [
            "The spec wants a program, and there is only: kind.mc.",
            "man-or-boy: could not find the work",
            "+right.alg: 1 of 1",
        ],
    );
    assert_has_lines(
        &folder.read("marks.csv"),
        [
            "submission,points,out of,'=doubles,student,id,result",
            "kind.mc,,1,not found,kind,,not found",
            "'+right.alg,1,1,pass,'+right,,pass",
        ],
    );
    let marks: serde_json::Value = serde_json::from_str(&folder.read("marks.json")).unwrap();
    assert_eq!(marks["submissions"][0]["cases"][0]["cycles"], 3_000_000);
    assert!(outcome.failed(1).contains("failed cases in 7 of 10"));
}

#[test]
fn a_flood_of_output_is_cut_off() {
    let flood = "operator FLOOD (->)\n\"Prints for ever.\"\nK := printer * ports_per_unit\nport[K + count_port] := 4000\n\
        .again: port[K + command_port] := write\nsleep\nT := port[interrupt_port]; goto .again\n";
    let spec = "[[case]]\nname = \"quiet\"\nprogram = \"test.alg\"\n";
    let folder = Folder::with(&[("spec.toml", spec), ("flood.mc", flood), ("test.alg", "begin FLOOD end")]);
    assert!(folder.b6700(&["check", "spec.toml", "flood.mc"]).stdout.contains("It printed more than 1,048,576 bytes."));
}

#[test]
fn a_bad_spec_is_refused_at_its_line() {
    let folder = Folder::with(&[("spec.toml", "[[case]]\nname = \"a\"\nouput = \"1\"\n"), ("a.alg", RIGHT)]);
    let message = folder.b6700(&["check", "spec.toml", "a.alg"]).failed(2);
    assert!(message.starts_with("bad spec at spec.toml:3") && message.contains("`ouput`"), "{message}");
}

#[test]
fn a_spec_with_a_bad_option_or_command_blames_no_student() {
    for (key, slip) in [("options = [\"--bogus\"]", "--bogus"), ("script = \"frobnicate\"", "frobnicate")] {
        let folder = Folder::with(&[("spec.toml", &format!("[[case]]\nname = \"a\"\n{key}\n")), ("a.alg", RIGHT)]);
        let message = folder.b6700(&["check", "spec.toml", "a.alg"]).failed(2);
        assert!(message.starts_with("bad spec at spec.toml") && message.contains(slip), "{message}");
    }
}

#[test]
fn a_fault_is_told_from_what_the_program_writes_to_stderr() {
    let program = "begin outstring(2, \"input exhausted\"); outreal(1, 1 / ln(1)) end";
    let status = ["input exhausted", "divide by zero"].map(|fault| {
        let spec = format!("[[case]]\nname = \"a\"\nfault = \"{fault}\"\n");
        Folder::with(&[("spec.toml", &spec), ("a.alg", program)]).b6700(&["check", "spec.toml", "a.alg"]).status
    });
    assert_eq!(status, [1, 0]);
}
