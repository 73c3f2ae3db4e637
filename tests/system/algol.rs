//! What compiled ALGOL does in the corners of the Reports, and when it goes wrong.

use crate::common::{Folder, files_in, repository, run_algol, text_of};

fn output(source: &str) -> String {
    run_algol(source, &[], "").ok()
}

#[test]
fn the_programs_that_check_themselves_pass() {
    for program in files_in("tests/algol", "alg") {
        let outcome = Folder::new().b6700(&["run", program.to_str().unwrap()]);
        assert_eq!(outcome.ok(), "passed\n", "{}", program.display());
    }
}

#[test]
fn the_example_in_the_manual_prints_what_it_says() {
    let manual = text_of(repository("docs/algol.md"));
    let (example, after) = manual.split_once("```algol").unwrap().1.split_once("```").unwrap();
    assert!(after.trim_start().starts_with(&format!("This prints `{}`", output(example).trim())));
}

#[test]
fn a_fault_is_reported_at_the_line_that_commits_it() {
    for (declarations, statements, cause) in [
        ("integer i", "i := maxint; i := i + 1", "integer overflow"),
        ("integer i", "i := 1e12", "integer overflow"),
        ("integer array a[1:1]", "a[1] := maxint * 2", "integer overflow"),
        ("integer i", "for i := 1 step i until 1e20 do", "integer overflow"),
        ("integer i", "i := 39; i := 2 ^ i", "integer overflow"),
        ("integer i", "i := -1; i := 2 ^ i", "invalid operand"),
        ("real x", "x := 0 ^ 0", "invalid operand"),
        ("real x", "x := 1 div 0", "divide by zero"),
        ("array a[1:2]", "a[0] := 1", "invalid index"),
        ("array a[-1:2]; integer i", "i := -1; a[i - 1] := 1", "invalid index"),
        ("array a[2:1]", "a[1] := 1", "invalid index"),
        ("switch s := l, l", "l: goto s[3]", "invalid index"),
        ("switch s := if true then l else l", "l: goto s[0]", "invalid index"),
        ("integer i", "case 2 of begin i := 0; i := 1 end", "invalid index"),
        ("integer i", "i := 48; i := i.[i:1]", "invalid operand"),
        ("integer i", "begin procedure p(x); real x; x := 1; p((i)) end", "invalid operand"),
        ("procedure q(x);", "begin procedure p(f); procedure f; f(1, 2); p(q) end", "wrong number of parameters"),
        ("integer i", "begin procedure p(f); f(1); p(i + 1) end", "wrong number of parameters"),
    ] {
        let report = run_algol(&format!("begin {declarations};\n{statements}\nend"), &[], "").failed(1);
        assert!(report.starts_with(&format!("{cause} at test.alg:2\n")), "{statements}: {report}");
    }
}

/// Through a formal procedure nothing is checked beforehand, so each use must refuse what does not suit it.
#[test]
fn no_actual_parameter_exposes_a_descriptor_or_a_control_word() {
    const ACTUALS: [&str; 9] = ["x", "a[1]", "a", "m", "\"text\"", "l", "s", "s[1]", "f"];
    for (specification, statement, suitable) in [
        ("real u", "x := u.[47:48]", &["x", "a[1]"][..]),
        ("real u", "u := 4\"F\"", &["x", "a[1]"]),
        ("real u", "u.[3:1] := 1", &["x", "a[1]"]),
        ("array u", "x := u[1].[47:48]", &["a"]),
        ("value u; array u", "u[1] := 4\"F\"", &["a"]),
        ("real procedure u", "x := u(1).[47:48]", &["f"]),
        ("value u; label u", "goto u", &["l", "s[1]"]),
        ("switch u", "goto u[1]", &["s"]),
    ] {
        for actual in ACTUALS {
            let program = format!(
                "begin real x; array a[1:2], m[1:2, 1:2]; switch s := l;
                   real procedure f(y); real y; f := y;
                   procedure use(u); {specification}; {statement};
                   procedure relay(p); procedure p; p({actual});
                   relay(use);
                 l: end"
            );
            let outcome = run_algol(&program, &[], "");
            assert_eq!(outcome.status, i32::from(!suitable.contains(&actual)), "{actual} in {statement}: {outcome}");
        }
    }
}

#[test]
fn branches_of_every_kind_cross_segments() {
    let padding = "n := n + 1;\n".repeat(5_000);
    let program = format!(
        "begin integer i, n; switch s := top, out; procedure leave; goto bottom;
         top: for i := 0, 1 do case i of begin begin {padding} end; if n < 0 then begin {padding} end end;
           leave; {padding}
         bottom: outinteger(1, n); goto s[n div 5000];
         out: outinteger(1, {}n)
         end",
        "i + ".repeat(10_000)
    );
    assert_eq!(output(&program), "5000 10000 20000 ");
}

#[test]
fn thunks_that_share_cells_stay_apart() {
    let statements =
        "n := add(add(n + 0, 1), add(2, add(3, 4))); begin integer m; m := add(n, 1); n := m end;\n".repeat(400);
    let program = format!(
        "begin integer n; integer procedure add(a, b); integer a, b; add := a + b + a - a; {statements} outinteger(1, n) end"
    );
    assert_eq!(output(&program), "4400 ");
}

#[test]
fn the_deepest_level_reaches_every_other() {
    let blocks: String = (3..=30).map(|level| format!("begin integer v{level}; v{level} := {level}; ")).collect();
    let (sum, ends) = ((3..=30).map(|level| format!(" + v{level}")).collect::<String>(), "end ".repeat(28));
    let program = format!(
        "begin procedure show(x); integer x; outinteger(1, x); {blocks} show({sum}); goto out {ends}; out: end"
    );
    assert_eq!(output(&program), "462 ");
}
