//! `set`, microcode in the running machine, and the bench.

use b6700_debugger::{ErrorKind, Request};
use tempfile::TempDir;

use crate::common::{BROKEN_ADD, FIB, JENSEN, Session};

fn file(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

const SUM: &str = "begin integer x, y;\nx := 40;\ny := x + 2;\noutinteger(1, y)\nend";

#[test]
fn set_converts_as_an_assignment_would() {
    let mut session = Session::on(JENSEN);
    session
        .says("until 7; set high := 2.5", "high = 3")
        .says("set a[2] := 0.25", "a[2] = 0.25")
        .says("set ok := false", "ok = false");
    session
        .says("set k = 2; print i", "i = 2")
        .says("set m[1, 0].[3:1] := 1; print m[1, 0]", "= 15")
        .says("set $T := 9", "T = 9");
    session.says("set $T := 0; continue; console", "5");
    session.run("tbreak 7; reverse-continue");
    session.refuses("set term := 1", "a value, and not a variable").refuses("set sum := 1", "not a variable");
    session
        .refuses("set ok := 1", "true or false")
        .refuses("set i.[1:1] := 2", "does not fit")
        .says("set m[0, 0] := 1", "m[0, 0] = 1");
}

#[test]
fn a_change_in_the_past_starts_a_new_future_that_reads_the_same_input() {
    let mut session = Session::on("begin integer x, n;\nx := 1;\nininteger(0, n);\noutinteger(1, x * n)\nend");
    session.says("input 21; continue; bookmark old; console", "< 21\n21");
    session.says("start; next; set x := 2", "A new future starts here").refuses("goto old", "unknown bookmark");
    assert_eq!(session.run("continue; console").trim(), "< 21\n42");
    session.says("start; next; print x", "x = 2").says("reverse-ustep; print x", "x = 0");
}

#[test]
fn a_patch_spares_the_mcp_unless_it_is_for_everywhere() {
    let folder = TempDir::new().unwrap();
    let patch = file(&folder, "broken.mc", BROKEN_ADD);
    let mut session = Session::on(SUM);
    session
        .says(&format!("break micro ADD; load {patch}"), "Programs, but not the MCP, now run new microcode for ADD.");
    session.says("continue; microcode", "broken.mc\n> ... goto SUBT").says("status", "ADD subtracts, by mistake");
    session.says("continue; console", "38");
    session.says("delete; start; next; unload; continue; console", "42");
    session.says(&format!("start; load {patch} everywhere"), "Programs and the MCP");
    assert!(!session.run("ustep 2000000; console").contains("38"));
}

#[test]
fn reload_reads_an_outside_edit_and_an_error_leaves_the_store_alone() {
    let folder = TempDir::new().unwrap();
    let patch = file(&folder, "mine.mc", BROKEN_ADD);
    let mut session = Session::booting(&[SUM]);
    session.says(&format!("load {patch}"), "the machine is now at cycle").says("reload", "holds that already");
    session.says("break 3; continue; next; print y", "y = 38");
    file(&folder, "mine.mc", &BROKEN_ADD.replace("SUBT", "MULTI"));
    session.refuses("reload", "mine.mc:3:10\nDid you mean `MULT`?");
    file(&folder, "mine.mc", &BROKEN_ADD.replace("SUBT", "MULT").replace('\n', "\r\n"));
    session.says("reverse-continue; reload", "new future").says("next; print y", "y = 80");
}

#[test]
fn a_shared_routine_is_edited_in_mid_operator_and_run_again() {
    let mut session = Session::on(FIB);
    session.run("until 12; break micro update_display; continue");
    let Some(Request::Edit { name, text, line }) = session.perform("edit").unwrap().request else {
        panic!("no editor")
    };
    assert!(name == "display.mc" && text.lines().nth(line as usize - 1).unwrap().contains("K := LL - 1"));

    let before = session.digest();
    let error = session.apply_edit(&name, &text.replace("K := LL - 1", "K := LX - 1")).unwrap_err();
    assert_eq!((error.kind, error.line, session.digest()), (ErrorKind::Rejected, Some(line), before));

    let slower = text.replace("update_display:\n", "update_display:\n    Z := 1234\n");
    assert!(session.apply_edit(&name, &slower).unwrap().text.contains("between operators"));
    session.says("status", "ENTR enters").says("continue; microcode", "> ... Z := 1234").says("ustep; print Z", "1234");
    session.says("delete; continue; console", "7");
    session.says("start; until 12; reload everywhere", "Programs and the MCP").says("continue; console", "7");
}

#[test]
fn firmware_is_written_out_for_another_editor_and_never_over_other_text() {
    let folder = TempDir::new().unwrap();
    let (taken, copy) = (file(&folder, "taken.mc", "precious"), folder.path().join("copy.mc"));
    let mut session = Session::on(SUM);
    session
        .refuses(&format!("write ADD {taken}"), "would be lost")
        .says(&format!("write ADD {}", copy.display()), "Wrote");
    let text = std::fs::read_to_string(&copy).unwrap();
    let (heading, rest) = text.split_once("their sum.\"\n").unwrap();
    std::fs::write(&copy, format!("{heading}their sum.\"\n    goto MULT\n{rest}")).unwrap();
    session.refuses("write ADD", "would be lost").says("reload; continue; console", "80");
}

#[test]
fn the_bench_runs_one_operator_with_no_boot() {
    let mut session = Session::booting(&[]);
    let before = session.digest();
    session.says("bench add 1 2.5; continue", "The operator is done\nB ... operand  3.5");
    session.says("reverse-stepi; ustep 4; status", "cycle 4 of\nADD takes");
    session.says("bench NXLV 1 (10 20 30); stepi", "B ... operand  20");
    session.says("bench VALC [2,3] 7 [2,2]; stepi", "A ... operand  7");
    session.says("bench ISOL 47 8 0:AB0000000000; stepi", "operand  171");
    session.says("bench DIVD 1 0; continue", "Fault: divide by zero").says("continue", "no MCP to take an interrupt");
    session.refuses("bench ADD 1", "ADD needs 2 operands").refuses("bench ADDD 1 2", "Did you mean `ADD`?");
    session.refuses("bench ADD 9:1 2", "a tag from 0 to 7").refuses("bench VALC 3", "not a couple");

    let folder = TempDir::new().unwrap();
    let patch = file(
        &folder,
        "twice.mc",
        "operator TWICE (x -> y)\n    \"Doubles.\"\n    if not AROF call fill_a\n    A := A + A; done\n",
    );
    session.says(&format!("load {patch}; bench TWICE 21; stepi"), "operand  42");
    session.says("bench off", "at cycle 0. It does not have the latest microcode");
    assert_eq!(session.digest(), before);
}
