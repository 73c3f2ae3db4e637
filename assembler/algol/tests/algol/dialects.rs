//! Rules of Simula and of the B6700's ALGOL that need nothing of their libraries.

use std::io;
use std::path::Path;

use b6700_algol::{Dialect, Stage};
use b6700_source::Source;

use crate::PROGRAMS;

/// The checked tree or the errors, with a library that is all but empty.
fn checked(dialect: Dialect, text: &str) -> Result<String, String> {
    let library = if dialect == Dialect::Simula { "" } else { "BEGIN DOUBLE PROCEDURE LARGERDOUBLE(A, B);; END." };
    let files = |_: &Path| -> io::Result<Vec<u8>> { Ok(library.into()) };
    let source = Source::decode("test", text.as_bytes()).unwrap();
    b6700_algol::show(Stage::Tree, Some(dialect), &source, &files, &PROGRAMS).map_err(|report| report.to_string())
}

#[track_caller]
fn assert_refused(dialect: Dialect, text: &str, cause: &str) {
    let report = checked(dialect, text).map(drop).expect_err("the source is wrong");
    assert!(report.lines().any(|line| line.starts_with(&format!("{cause} at test:"))), "{report}");
}

#[test]
fn any_controlled_variable_may_be_given_a_reference() {
    for variable in ["t", "row(1)", "box.t"] {
        let tree = |sign| {
            let declarations = "class Holder; begin text t; end; text t; text array row(1:2); ref(Holder) box;";
            checked(Dialect::Simula, &format!("begin {declarations} for {variable} {sign} \"a\" do end")).unwrap()
        };
        assert!(tree(":=").contains("assigntext") && !tree(":-").contains("assigntext"), "{variable}");
    }
}

#[test]
fn a_switch_statement_has_one_arm_for_the_rest() {
    let text = "begin integer i; switch (1:2) i begin when none do i := 1; when none do i := 2 end end";
    assert_refused(Dialect::Simula, text, "`when none` stands twice");
}

#[test]
fn parentheses_cannot_multiply_the_depth_of_operators_in_a_row() {
    let rows = |link: &str, length| format!("{}x{}", "(".repeat(20), (link.repeat(length) + ")").repeat(20));
    let simula = |declaration, value| format!("begin class C; begin ref(C) n; end; {declaration}; {value} end");
    let dots = |length| simula("ref(C) x", format!("x :- {}", rows(".n", length)));
    let tests = |length| simula("Boolean x", format!("x := {}", rows(" and then x", length)));
    let powers = |length| format!("BEGIN DOUBLE X; X := {} END.", rows(" ** X", length));
    assert_refused(Dialect::Simula, &dots(50), "nesting too deep");
    assert_refused(Dialect::Simula, &tests(51), "too many operators in a row");
    assert_refused(Dialect::B6700, &powers(51), "too many operators in a row");
    let largest = format!("BEGIN DOUBLE X; X := {}X{} END.", "DMAX(".repeat(20), (", X".repeat(51) + ")").repeat(20));
    assert_refused(Dialect::B6700, &largest, "too many operators in a row");
}

#[test]
fn rows_of_operators_side_by_side_do_not_add_up() {
    let (test, object) = (format!("(b{})", " and then b".repeat(50)), format!("x{} == none", ".n".repeat(50)));
    let value = [test, object].map(|operand| vec![operand; 30].join(" and ")).join(" and ");
    checked(Dialect::Simula, &format!("begin class C; begin ref(C) n; end; ref(C) x; Boolean b; b := {value} end"))
        .unwrap();
}

#[test]
fn a_controlled_variable_cannot_be_checked_again_without_end() {
    let (subscript, elements) = (format!("{}i{}", "(".repeat(900), ")".repeat(900)), "1, ".repeat(2_999));
    let sum = vec![subscript; 10].join(" + ");
    let text = format!("begin integer i; integer array a(1:2); for a({sum}) := {elements} 1 do end");
    assert_refused(Dialect::Simula, &text, "program too large");
}

#[test]
fn nothing_that_names_a_value_array_can_change_it() {
    for statement in ["V[0] := 1", "X := V[0] := 1", "FOR V[0] := 1 DO", "X :=: V[0]", "READ(E, <2I3>, X, V[0])"] {
        let text = format!("BEGIN VALUE ARRAY V(1, 2); REAL X; EBCDIC ARRAY E[0:9]; {statement} END.");
        assert_refused(Dialect::B6700, &text, "value array cannot be changed");
    }
}

#[test]
fn what_would_be_ignored_is_refused() {
    let digits = "BEGIN EBCDIC ARRAY E[0:9]; INTEGER I; REPLACE E BY 12 FOR I:3 DIGITS END.";
    assert_refused(Dialect::B6700, digits, "count cannot be updated");
    assert_refused(Dialect::B6700, "BEGIN TRUTHSET T(\"A\" !! \"B\"); END.", "expected a truthset");
}

#[test]
fn any_number_of_strings_may_stand_side_by_side() {
    let replacing = |source: String| checked(Dialect::B6700, &format!("BEGIN POINTER P; REPLACE P BY {source} END."));
    let joined = replacing(format!("\"{}\"", "AB".repeat(100_000))).unwrap();
    assert!(replacing("4\"4\" 4\"1\" \"B\" ".to_owned() + &"\"AB\" ".repeat(99_999)).unwrap() == joined);
    replacing("\"\"\" ".repeat(100_000)).unwrap();
    assert_refused(Dialect::B6700, "BEGIN POINTER P; REPLACE P BY 4\"4\" \"B\" END.", "malformed literal");
}
