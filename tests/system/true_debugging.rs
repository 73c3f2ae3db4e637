//! What is done in the debugger takes effect, and changes nothing else.

use std::collections::HashSet;

use crate::common::Folder;
use crate::transcripts::assert_has_lines;

const SUM: &str = "begin integer a, b;\nininteger(0, a);\nininteger(0, b);\noutinteger(1, a + b); newline(1)\nend";

fn debug(folder: &Folder, options: &[&str], script: &str) -> String {
    folder.b6700_given(&[&["debug", "a.alg", "--script", "-"], options].concat(), script.replace("; ", "\n")).ok()
}

#[test]
fn a_snapshot_keeps_its_place_in_the_input() {
    let folder = Folder::with(&[("a.alg", SUM), ("in", "10\n20\n300\n"), ("rest", "7\n")]);
    for script in [
        "save first; next; restore first; continue",
        "next; save middle; continue; restore middle; continue",
        "next 2; reverse-next; save past; restore first; restore past; continue",
        "restore middle; continue",
        "restore past; continue",
        "restore middle; save again; restore again; continue",
    ] {
        let shown = debug(&folder, &["--input", "in"], script);
        assert_has_lines(shown.rsplit("Restored").next().unwrap(), ["30"]);
    }
    assert_has_lines(&debug(&folder, &["--input", "rest"], "restore middle; continue"), ["17"]);

    // A line that was typed is no part of the file.
    debug(&folder, &["--input", "in"], "input 1; next; save typed");
    assert_has_lines(&debug(&folder, &["--input", "in"], "restore typed; continue"), ["11"]);
}

#[test]
fn loading_microcode_keeps_what_was_set_within_the_operator() {
    let patch = "operator SUBT (x, y -> sum)\n\"Adds.\"\ngoto ADD\n";
    let folder = Folder::with(&[
        ("a.alg", "begin integer a, b;\na := 1;\noutinteger(1, a - b); newline(1)\nend"),
        ("x.mc", patch),
    ]);
    assert_has_lines(&debug(&folder, &[], "ustep; set b := 5; load x.mc; print b; continue"), ["b = 5", "b = 5", "6"]);
}

#[test]
fn an_element_is_set_in_a_row_that_has_never_been_touched() {
    let program = "begin integer n; integer array a[1:3], m[1:2, 1:2, 1:2]; array long[1:200000]; Boolean array b[0:1];
        procedure show(v); integer array v; outinteger(1, v[3]);
        n := 0;
        ininteger(0, n);
        show(a); outinteger(1, m[2, 1, 2] + m[1, 1, 2]); outreal(1, long[150000]);
        if b[1] then outinteger(1, n); newline(1)
    end";
    let folder = Folder::with(&[("a.alg", program)]);
    let sets = "set a[3] := 7; set m[2, 1, 2] := 8; set long[150000] := 2.5; set b[1] := true";
    // Between operators, within one, and while the processor idles on another stack.
    for place in ["until 4", "until 4; ustep 3", "continue"] {
        let shown =
            debug(&folder, &[], &format!("{place}; {sets}; input 9; continue; digest; goto 0; goto end; digest"));
        assert_has_lines(&shown, ["a[3] = 7", "m[2, 1, 2] = 8", "7 8 2.5 9", "The machine has halted with status 0."]);
        let digests: Vec<_> = shown.lines().filter(|line| line.len() == 16 && !line.contains(' ')).collect();
        assert!(digests.len() == 2 && digests[0] == digests[1], "{shown}");
    }
    assert_has_lines(&debug(&folder, &[], "input 9; break show; continue; set v[3] := 6; continue"), ["6 0 0"]);
}

#[test]
fn an_element_is_set_when_memory_is_full_and_rows_are_overlaid() {
    let program = "begin integer i, sum; integer array a[1:60, 1:1000];
        for i := 1 step 1 until 50 do a[i, 1] := 1;
        for i := 1 step 1 until 60 do sum := sum + a[i, 1];
        outinteger(1, sum); newline(1)
    end";
    let sets: String = [1].into_iter().chain(51..=60).map(|row| format!("set a[{row}, 1] := 100; ")).collect();
    let script = format!("until 3; examine a[1, 1]; {sets}continue");
    let shown = debug(&Folder::with(&[("a.alg", program)]), &["--memory", "32768"], &script);
    assert_has_lines(&shown, ["...overlay...", "1149", "The machine has halted with status 0."]);
}

#[test]
fn integer_arithmetic_is_exact_and_an_integer_is_never_set_to_a_real() {
    let folder = Folder::with(&[("a.alg", SUM)]);
    let shown = debug(&folder, &[], "print 123456789 * 987654321 mod 1000000007; assert 2 ^ 70 + 1 > 2 ^ 70");
    assert_has_lines(&shown, ["... = 259106859"]);
    let refusal = folder.b6700_given(&["debug", "a.alg", "--script", "-"], "set a := 1000000 * 1000000\n").failed(2);
    assert!(refusal.starts_with("integer overflow"), "{refusal}");
}

#[test]
fn a_command_may_end_in_a_comment() {
    let script =
        "input 1; input 2; break 4 # note; continue % to the sum; print a # the first; echo # 1; save \"a #b\" # there";
    let folder = Folder::with(&[("a.alg", SUM)]);
    assert_has_lines(&debug(&folder, &[], script), ["Breakpoint 1: a.alg:4...", "a = 1", "# 1"]);
    assert!(folder.path("a #b").exists());
}

#[test]
fn no_two_dotted_lines_of_a_picture_overlap() {
    let program = "begin event e; procedure deep(n); value n; integer n; if n > 0 then deep(n - 1) else\nwait(e);
        process deep(3); process deep(3); deep(3) end";
    let folder = Folder::with(&[("a.alg", program)]);
    debug(&folder, &[], "break 2; continue 2; picture stack stack.svg; picture cactus cactus.svg");
    for name in ["stack.svg", "cactus.svg"] {
        let (text, mut covered) = (folder.read(name), HashSet::new());
        for line in roxmltree::Document::parse(&text)
            .unwrap()
            .descendants()
            .filter(|node| node.has_attribute("stroke-dasharray"))
        {
            let numbers: Vec<i32> =
                line.attribute("points").unwrap().split([' ', ',']).map(|one| one.parse().unwrap()).collect();
            for stretch in numbers.as_chunks::<2>().0.windows(2) {
                let ([x, y], [to_x, to_y]) = (stretch[0].min(stretch[1]), stretch[0].max(stretch[1]));
                let mut steps = (x..to_x).map(|x| (x, y, 'h')).chain((y..to_y).map(|y| (x, y, 'v')));
                assert!(steps.all(|step| covered.insert(step)), "{name}: {stretch:?}");
            }
        }
        assert!(covered.len() > 100, "{name}");
    }
}

#[test]
fn a_trace_table_shows_the_whole_of_a_double() {
    let program = "begin double d; double array a[1:1]; d := 1; d := d / 3; a[1] := d end";
    let table = Folder::with(&[("a.alg", program)]).b6700(&["trace", "a.alg"]).ok();
    assert_has_lines(&table, ["... d | 1.0 0.33333333333333...", "... a[1] | 0.33333333333333..."]);
}
