//! Doubles and pointers: what they print, how they fail, and that a pointer stays inside its row.

use crate::common::{repository, run_algol, text_of};

#[test]
fn doubles_print_as_they_were_written() {
    let numbers = ["0", "1", "-0.1", "0.00012", "1.5e-7", "100", "1e21", "1e22", "3.141592653589793238463", "-9.9e50"];
    let statements: String = numbers.iter().map(|number| format!("outdouble(1, {number});")).collect();
    let printed = run_algol(&format!("begin {statements} outdouble(1, 1 - 1@@-23) end"), &[], "").ok();
    assert_eq!(printed, numbers.join(" ").replace("1e21", &format!("1{:021}", 0)) + " 1 ");
}

#[test]
fn lines_are_read_however_they_end() {
    let program = "begin array a[0:1]; integer n;
        for n := intext(0, a, 4) while n >= 0 do begin outtext(1, a, n); outstring(1, \"|\") end end";
    for input in ["one\n\nfour\nlonger", "one\r\n\r\nfour\r\nlonger\r\n"] {
        assert_eq!(run_algol(program, &[], input).ok(), "one||four|long|er|");
    }
}

#[test]
fn a_fault_is_reported_at_the_line_that_commits_it() {
    for (statements, cause) in [
        ("d := 1@@29000; d := d * d", "exponent overflow"),
        ("d := 1@@100; x := d", "exponent overflow"),
        ("d := 1 / d", "divide by zero"),
        ("x := integer(1@@12)", "integer overflow"),
        ("x := scaleleft(1, 13)", "invalid operand"),
        ("x := dsqrt(-1)", "square root of a negative number"),
        ("begin double array v[1:2]; v[3] := 0 end", "invalid index"),
        ("replace p by \"x\"", "invalid operand"),
        ("replace a by \"x\" for 13", "invalid index"),
        ("replace pointer(a) + 600 by \"x\"", "invalid index"),
        ("p := pointer(a) - 1", "invalid index"),
        ("p := pointer(a[2])", "invalid index"),
        ("scan a until = \"x\"", "invalid index"),
        ("replace a by \"seven 7\" for 8", "invalid index"),
        ("replace a by 1 for 13 digits", "invalid operand"),
        ("scan a while in a[1]; replace a by \"~\" with a", "invalid index"),
        ("begin array inner[0:1]; p := inner end; replace p by \"x\"", "invalid operand"),
        ("begin array inner[0:1, 0:1]; p := inner[1, 0]; goto l end; l: x := real(p, 1)", "invalid operand"),
        (
            "begin task t; procedure q; begin array b[0:1]; p := b end; process q [t]; join(t) end; scan p while = 0",
            "invalid operand",
        ),
    ] {
        let program = format!("begin array a[0:1]; pointer p; double d; real x;\n{statements}\nend");
        let report = run_algol(&program, &[], "").failed(1);
        assert!(report.starts_with(&format!("{cause} at test.alg:2\n")), "{statements}: {report}");
    }
}

/// Through a formal procedure nothing is checked beforehand, so each use must refuse what does not suit it.
#[test]
fn no_parameter_turns_a_pointer_into_anything_else() {
    const ACTUALS: [&str; 8] = ["x", "d", "a[1]", "a", "m", "v", "p", "p + 9"];
    for (specification, statement, suitable) in [
        ("pointer u", "replace u by \"x\"", &["p", "p + 9"][..]),
        ("pointer u", "u := p", &["p"]),
        ("value u; pointer u", "x := offset(u)", &["p", "p + 9"]),
        ("array u", "replace u by \"x\"", &["a"]),
        ("double u", "u := u + 1", &["x", "d", "a[1]"]),
        ("double array u", "u[1] := u[2]", &["a", "v"]),
        ("integer u", "bump(u)", &["x", "d", "a[1]"]),
        ("string u", "outstring(2, u)", &[]),
    ] {
        for actual in ACTUALS {
            let program = format!(
                "begin real x; double d; array a[1:2], m[1:2, 1:2]; double array v[1:2]; pointer p;
                   procedure bump(y); real y; y := y + 1;
                   procedure use(u); {specification}; {statement};
                   procedure relay(f); procedure f; f({actual});
                   p := a; relay(use)
                 end"
            );
            let outcome = run_algol(&program, &[], "");
            assert_eq!(outcome.status, i32::from(!suitable.contains(&actual)), "{actual} in {statement}: {outcome}");
        }
    }
}

#[test]
fn pointers_and_doubles_survive_overlay() {
    let program = "begin array text[1:60, 0:999]; double array d[1:20, 1:400]; pointer first; integer i, wrong;
        first := text[1, 0];
        for i := 1 step 1 until 20 do d[i, 400] := i / 3@@0;
        replace first by \"kept\" for 6000;
        for i := 2 step 1 until 60 do replace text[i, 990] by first + 6 * i for 60;
        for i := 1 step 1 until 20 do
          if d[i, 400] != i / 3@@0 or pointer(text[3 * i, 990]) != first for 60 then wrong := wrong + 1;
        outtext(1, first + 5994, 4); outinteger(1, wrong)
      end";
    assert_eq!(run_algol(program, &["--memory", "49152"], "").ok(), "kept0 ");
}

#[test]
fn the_examples_in_the_manual_print_what_they_say() {
    let manual = text_of(repository("docs/burroughs.md"));
    for heading in ["## Double precision", "## Pointers"] {
        let section = manual.split_once(heading).unwrap().1;
        let (example, after) = section.split_once("```algol").unwrap().1.split_once("```").unwrap();
        let printed = run_algol(example, &[], "").ok();
        assert!(after.trim_start().starts_with(&format!("This prints `{}`", printed.trim())), "{printed}");
    }
}

#[test]
fn a_deck_has_them_too() {
    let deck = r#"BEGIN ARRAY A[0:1,0:3]; POINTER P; DOUBLE D; INTEGER N;
D ~ 1@@20 + 1; OUTDOUBLE(1, D | 2);
BEGIN TRANSLATETABLE T(EBCDIC TO EBCDIC, "AB" TO "XY");
REPLACE A[0,*] BY "ABC ", 12 FOR 3 DIGITS;
REPLACE P:POINTER(A[1,*]) BY A[0,*] FOR 7 WITH T END;
OUTTEXT(1, P - 7, OFFSET(P));
SCAN P:A[1,0] FOR N:7 WHILE IN ALPHA;
IF P NEQ " 013" THEN OUTINTEGER(1, 10 | INTEGER(P + 1, 3) + N)
END.
"#;
    assert_eq!(run_algol(deck, &[], "").ok(), "200000000000000000002 XYC 012124 ");
}
