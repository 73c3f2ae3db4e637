//! Each limit, at its bound and just past it.

use crate::{PROGRAMS, accepted, compile, compile_in, rejection};

/// `program(most)` compiles, and `program(most + 1)` is refused for this cause.
#[track_caller]
fn limit(most: usize, cause: &str, program: impl Fn(usize) -> String) {
    compile(&program(most));
    let report = rejection(&program(most + 1));
    assert!(report.starts_with(&format!("{cause} at test.alg:")), "{report}");
}

fn list(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[test]
fn levels() {
    limit(30, "nesting too deep", |n| "begin integer i; ".repeat(n) + &"end ".repeat(n));
    limit(29, "nesting too deep", |n| format!("begin {}{}; end", "procedure p; begin ".repeat(n), "end; ".repeat(n)));
}

#[test]
fn nesting_in_the_text() {
    limit(999, "nesting too deep", |n| "begin ".repeat(n) + &"end ".repeat(n));
    let within = |open: &str, close: &str, n: usize| {
        format!("begin real x; array a[1:1]; x := {}x{} end", open.repeat(n), close.repeat(n))
    };
    for (open, close) in [("(", ")"), ("a[", "]"), ("abs(", ")"), ("(x + x * x ^ ", ")")] {
        limit(997, "nesting too deep", |n| within(open, close, n));
    }
}

#[test]
fn thunks_inside_thunks_take_no_further_level() {
    let (open, close) = ("f(1 + ".repeat(500), ")".repeat(500));
    compile(&format!("begin real procedure f(x); real x; f := x; outreal(1, {open}1{close}) end"));
}

#[test]
fn cells() {
    limit(2046, "too much in one block", |n| format!("begin real {}; end", list(n, ",", |i| format!("x{i}"))));
    limit(2046, "too much in one block", |n| format!("begin {} end", list(n, "", |i| format!("procedure p{i};;"))));
}

#[test]
fn a_frame_never_runs_out_of_cells_for_thunks_or_blocks() {
    let statements = "p(1); begin real x; end;".repeat(3000);
    compile(&format!("begin procedure p(x); real x;; {statements} end"));
}

#[test]
fn lists() {
    let ones = |n| list(n, ",", |_| "1".into());
    limit(1000, "too many parameters", |n| format!("begin procedure p({});; end", list(n, ",", |i| format!("x{i}"))));
    limit(1000, "too many parameters", |n| format!("begin procedure p(f); f({}); end", ones(n)));
    limit(1000, "too many left parts", |n| format!("begin real x; {} 1 end", "x :=".repeat(n)));
    limit(16, "too many dimensions", |n| format!("begin array a[{}]; end", list(n, ",", |_| "1:1".into())));
    limit(16, "too many subscripts", |n| format!("begin procedure p(a); array a; a[{}] := 0; end", ones(n)));
    limit(3000, "too many for list elements", |n| format!("begin real x; for x := {} do x := 2 end", ones(n)));
    limit(3000, "too many cases", |n| {
        format!("begin real x; case x of begin {} end end", list(n, ";", |_| "x := 99".into()))
    });
    limit(3000, "too many switch entries", |n| format!("begin switch s := {}; l: end", list(n, ",", |_| "l".into())));
}

#[test]
fn defines() {
    limit(1000, "defines expand too far", |n| {
        let chain = list(n - 1, "", |i| format!(", d{} = d{i} #", i + 1));
        format!("begin define d0 = 1 #{chain}; outinteger(1, d{}) end", n - 1)
    });
    limit(1_000_000, "defines expand too far", |n| {
        format!(
            "begin define many = {} #, one = ; #; {} {} end",
            ";".repeat(1000),
            "many ".repeat(n / 1000),
            "one".repeat(n % 1000)
        )
    });
    let doubling = list(40, "", |i| format!(", d{} = d{i} + d{i} #", i + 1));
    let report = rejection(&format!("begin define d0 = 1 #{doubling}; outinteger(1, d40) end"));
    assert!(report.starts_with("defines expand too far"), "{report}");
}

#[test]
fn includes() {
    let program = |n| compile_in(&PROGRAMS, &format!("begin {} end", "include \"a\";".repeat(n)), &[("a", ";")]);
    accepted(program(1000));
    assert!(program(1001).is_err_and(|report| report.0.starts_with("too much included text")));
}

#[test]
fn included_text() {
    let main = "begin include \"a\"; end";
    let program = |size: usize| compile_in(&PROGRAMS, main, &[("a", " ".repeat(size - main.len()).as_str())]);
    accepted(program(8 << 20));
    assert!(program((8 << 20) + 1).is_err_and(|report| report.0.starts_with("too much included text")));
}

#[test]
fn microcode_that_no_string_could_hold_is_refused_before_more_is_read() {
    let text = format!("operator MINE (->)\n\"Does nothing.\"\ndone %{}", "x".repeat(400_000));
    let program = "begin microcode \"a.mc\"; microcode \"missing.mc\"; end";
    let report = compile_in(&PROGRAMS, program, &[("a.mc", text.as_str())]).map(drop).unwrap_err();
    assert!(report.0.starts_with("too much microcode at test.alg:1:17"), "{report}");
}

#[test]
fn strings() {
    limit(393_204, "string too long", |n| format!("begin outstring(1, \"{}\") end", "x".repeat(n)));
}

#[test]
fn a_long_body_continues_in_further_segments() {
    let body = "if i > 0 then i := i + 1 else goto top;\n".repeat(20_000);
    let object = compile(&format!("begin integer i; top: for i := 1, 2 do begin {body} end end"));
    assert!(object.segments().len() > 10);
}

#[test]
fn a_long_expression_needs_no_depth() {
    compile(&format!("begin real x; x := {}x end", "x + ".repeat(50_000)));
    compile(&format!("begin real x; x := {}x end", "if x > 0 then 1 else ".repeat(5_000)));
}

#[test]
fn a_for_list_cannot_multiply_its_variable_without_end() {
    let (subscript, elements) = ("i + ".repeat(10_000), "1, ".repeat(2_999));
    let report = rejection(&format!("begin integer i; array a[1:2]; for a[{subscript} i] := {elements} 1 do end"));
    assert!(report.starts_with("program too large"), "{report}");
}

#[test]
fn adapters_cannot_multiply_their_parameters_without_end() {
    let (formals, call) = (list(1000, ",", |i| format!("x{i}")), format!("f({}q)", "q,".repeat(999)));
    let sum = list(100, "+", |_| call.clone());
    let report = rejection(&format!("begin real x; procedure q({formals});; procedure p(f); x := {sum}; end"));
    assert!(report.starts_with("program too large"), "{report}");
}

#[test]
fn instructions() {
    // A call is three. The rest are the program's MPCW, PUSH and EXIT, and the procedure's EXIT.
    limit(2_000_000, "program too large", |n| {
        let (calls, others) = ((n - 4) / 3, "NOOP;".repeat((n - 4) % 3));
        let (defined, written) = ("many ".repeat(300), "p;".repeat(calls - 300_000));
        format!("begin define many = {} #; procedure p;; {defined} {written} {others} end", "p;".repeat(1000))
    });
}

#[test]
fn a_flood_of_words_is_refused_without_trying_to_join_them() {
    let report = rejection(&format!("begin real x; x := {}end", "x ".repeat(1_100_000)));
    assert!(report.starts_with("too many words in a row"), "{report}");
}

#[test]
fn symbols() {
    limit(1_000_000, "program too large", |n| format!("begin {}end", ";".repeat(n - 2)));
}
