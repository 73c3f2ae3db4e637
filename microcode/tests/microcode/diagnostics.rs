//! What the micro-assembler says about each kind of mistake.

use b6700_microcode::Firmware;
use b6700_microcode::microword::MICROSTORE_WORDS;
use b6700_source::{Files, Source};
use insta::assert_snapshot;

use crate::{patched, source};

fn refusal(text: &str) -> String {
    patched(text).map(drop).unwrap_err().to_string()
}

fn cause(text: &str) -> String {
    refusal(text).lines().next().unwrap().to_owned()
}

#[test]
fn two_uses_of_one_unit_are_both_named() {
    assert_snapshot!(refusal(
        "T := A + B; U := A - B
T := M[S]; M[F] := A
T := syllable; U := port[clock_port]
goto round; if T done
T := D[LL]; U := D[K]
T := A; U := B; V := C; W := E + 1
T.sign := 1; T := A
T := syllable; PIR := 0
dispatch; T := 0"
    ));
}

#[test]
fn misspelt_names_get_suggestions() {
    assert_snapshot!(refusal("T := A.mantisa\nT := BORS\nif FULL != both call fil_ab\n.again: goto .agian"));
}

#[test]
fn syntax_errors_say_what_belonged_there() {
    assert_snapshot!(refusal(
        "T = A
T := A +
T := M[S
T := A.[64:1]
T := D[3]
if T = 0 then done
T := A B
include names.mc
operator SQR x -> y
\"unclosed"
    ));
}

#[test]
fn terms_that_no_microword_can_hold_are_refused() {
    assert_snapshot!(refusal("T := 123456789\n3 := T\nT := LL.sign\nT := M[S - K]\ndone"));
}

#[test]
fn declarations_are_checked() {
    assert_snapshot!(refusal(
        "constant both = 7
constant T = 1
constant x = A
operator QUIET (->)
    done
    \"Stray.\"
operator ADD (x -> y)
twice: done
Twice: done"
    ));
}

#[test]
fn microcode_must_end_properly() {
    assert_eq!(cause("% nothing\n"), "no microcode in this file at patch.mc:1:1");
    assert_eq!(cause(""), "no microcode in this file at patch.mc:1:1");
    assert_eq!(cause("done\nlast:"), "no microword follows this name at patch.mc:2:1");
    for last in ["T := 1", "if T done", "call round"] {
        assert_eq!(cause(last), "the microcode runs off its end at patch.mc:1:1");
    }
}

#[test]
fn includes_may_not_go_round_or_astray() {
    let files = [("a.mc", "include \"b.mc\""), ("b.mc", "done\ninclude \"a.mc\"\ninclude \"c.mc\"")];
    assert_snapshot!(Firmware::standard().patched(source("include \"a.mc\""), &files).map(drop).unwrap_err());
}

#[test]
fn includes_that_double_at_each_step_stop_at_the_limit() {
    let texts: [_; 40] = std::array::from_fn(|n| (format!("{n}.mc"), format!("include \"{}.mc\"\n", n + 1).repeat(2)));
    let mut files = texts.each_ref().map(|(name, text)| (name.as_str(), text.as_str()));
    files[39].1 = "done";
    let refusal = Firmware::standard().patched(source("include \"0.mc\""), &files).map(drop).unwrap_err();
    assert!(refusal.0.starts_with("too many includes"), "{refusal}");
}

/// `text(most)` assembles with `files`, and `text(most + 1)` is refused for this cause.
#[track_caller]
fn limit(most: usize, cause: &str, files: &dyn Files, text: impl Fn(usize) -> String) {
    let attempt = |count| Firmware::standard().patched(source(&text(count)), files).map(drop);
    assert_eq!(attempt(most), Ok(()));
    let refusal = attempt(most + 1).unwrap_err();
    assert!(refusal.0.starts_with(cause), "{refusal}");
}

#[test]
fn includes_lines_and_labels_go_to_their_limits_and_no_further() {
    let (files, include) = ([("a.mc", "done")], "include \"a.mc\"\n");
    limit(100, "too many includes", &files, |n| include.repeat(n));
    limit(8 << 20, "source too large", &files, |n| include.to_owned() + &"%".repeat(n - include.len() - "done".len()));
    limit(2000, "line too long", &[], |n| format!("{}: done % remark", "x".repeat(n - ": done".len())));
    limit(32_768, "too many labels", &[], |n| (0..n).map(|i| format!("l{i}:\n")).collect::<String>() + "done");
}

#[test]
fn the_microstore_fills_to_its_last_word_and_no_further() {
    let room = MICROSTORE_WORDS - Firmware::standard().words().len();
    assert_eq!(patched(&"goto round\n".repeat(room)).unwrap().words().len(), MICROSTORE_WORDS);
    assert_eq!(cause(&"done\n".repeat(room + 1)), format!("the microstore is full at patch.mc:{}:1", room + 1));
}

#[test]
fn a_report_stays_short() {
    let report = refusal(&format!("T := {}\n", "x".repeat(1900)).repeat(100));
    assert!(report.len() < 20_000 && report.ends_with("Only the first 20 errors are shown."), "{report}");
}

#[test]
fn bytes_that_are_not_text_are_placed() {
    let refusal = Source::decode("patch.mc", b"done\n\xFF\n").unwrap_err();
    assert!(refusal.0.starts_with("bytes that are not text at patch.mc:2"), "{refusal}");
}
