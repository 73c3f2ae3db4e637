//! Actual parameters of the wrong kind, where only the running program can tell.

use crate::common::run_algol;

fn run(statement: &str) -> crate::common::Outcome {
    let program = format!(
        "begin real r; Boolean b; Boolean array flags[1:1]; real array numbers[1:1]; closure c;
           procedure proper; ; procedure proper1(x); ;
           Boolean procedure truth(x); truth := true; real procedure half(x); value x; real x; half := x / 2;
           procedure number(x); r := x + 1; procedure test(x); if x then r := 1; procedure set(x); x := 2;
           procedure element(x); r := x[1]; procedure apply(f); r := f(1); procedure onward(x); number(x);
           procedure pass(f, x); procedure f; f(x); procedure ignore(x); ;
           {statement}; outreal(1, r) end"
    );
    run_algol(&program, &[], "")
}

#[test]
fn a_boolean_is_no_number_and_a_proper_procedure_no_function() {
    for statement in [
        "number(true)",
        "number(b)",
        "number(r < 1)",
        "number(flags[1])",
        "number(proper)",
        "onward(b)",
        "test(1)",
        "test(r)",
        "set(b)",
        "element(flags)",
        "apply(proper1)",
        "apply(truth)",
        "pass(half, true)",
        "pass(number, b)",
        "pass(sqrt, b)",
        "c := proper1; r := c(1)",
    ] {
        assert!(run(statement).failed(1).starts_with("invalid operand at test.alg"), "{statement}");
    }
}

#[test]
fn the_right_kind_passes_and_so_does_one_that_is_never_used() {
    let statement = "test(not b); set(numbers[1]); element(numbers); onward(r); pass(number, r); pass(ignore, b)";
    assert_eq!(run(statement).ok(), "4 ");
    assert_eq!(run("apply(half)").ok(), "0.5 ");
}

#[test]
fn a_guest_cannot_assign_to_a_constant() {
    for machine in ["xinalgol", "xonhost", "xiny"] {
        let program = format!(
            "begin include \"machines/x.alg\"; real r;
               procedure guest; on {machine}; begin take(7); put(5); take(5); put(r) end;
               guest; outreal(1, r) end"
        );
        assert!(run_algol(&program, &[], "").failed(1).starts_with("invalid operand"), "{machine}");
    }
}
