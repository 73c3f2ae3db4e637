//! The code for each construct. Couples are left out, since they move whenever the firmware gains an operator.

use b6700_object::{Object, disassemble};
use insta::assert_snapshot;

use crate::{compile, words};

pub fn code(object: &Object) -> String {
    let text = disassemble(object);
    let lines = text.lines().map(|line| line.split('%').next().unwrap_or_default().trim_end());
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_function_returns_from_its_last_assignments() {
    assert_snapshot!(code(&compile(
        "begin integer procedure fib(n); value n; integer n; fib := if n < 2 then n else fib(n - 1) + fib(n - 2);
           outinteger(1, fib(10)) end"
    )));
}

#[test]
fn actual_parameters_become_references_thunks_and_adapters() {
    assert_snapshot!(code(&compile(
        "begin integer i; procedure p(k, term, f); integer k; real term; real procedure f; k := f(term);
           p(i, i / 2, sqrt) end"
    )));
}

#[test]
fn arrays_cache_their_rows_and_fold_their_bounds() {
    assert_snapshot!(code(&compile("begin integer i; begin array a, b[i:9, 1:3]; a[i, 2] := b[i, i + 1] end end")));
}

#[test]
fn only_a_go_to_from_another_frame_calls_the_mcp() {
    assert_snapshot!(code(&compile("begin procedure p; goto out; again: p; goto again; out: end")));
}

#[test]
fn a_task_starts_from_a_finished_call() {
    assert_snapshot!(code(&compile(
        "begin task t; event e; procedure p(e); event e; continue; call p(e) [t]; continue(t) end"
    )));
}

#[test]
fn spellings_of_one_program_give_the_same_code() {
    let plain = compile("begin real x; procedure p(a, b); real a, b; goto l; l: p(x, 1500.0); x := 14 end");
    for other in [
        "comment first; begin real x; procedure p(a) and then: (b); real a, b; go to l; l: p(x) with:(1.5e3); x := 14 end done",
        "\u{feff}begin\r\n\treal x; % a remark\r\nprocedure p(a, b); real a, b; goto l; l: p(x, .15E+4); x := 2 * (3 + 4) end;\r\n",
        "begin define n = 4\"E\" #, set(v) = v := n #; real x; procedure p(a, b); real a, b; goto l; l: p(x, 15e2); set(x) end",
    ] {
        assert_eq!(words(&compile(other)), words(&plain), "{other}");
    }
}

#[test]
fn an_exponent_part_is_a_number_unless_it_is_declared() {
    let same = |one: &str, other: &str| assert_eq!(words(&compile(one)), words(&compile(other)), "{one}");
    same("begin real x; x := e3 * e-4 - e+2 end", "begin real x; x := 1e3 * 1e-4 - 1e2 end");
    same(
        "begin procedure p; e3 := e-4; real e, e3; goto e1; e1: end",
        "begin procedure p; y := x - 4; real x, y; goto l; l: end",
    );
}
