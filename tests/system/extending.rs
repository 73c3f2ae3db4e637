//! The machine and its MCP can be changed with no change to Rust.

use crate::common::Folder;

const GCD: &str = r#"
operator GCD (integer b, integer a -> integer divisor)
    "Leaves the greatest common divisor of two non-negative integers."
    if FULL != both call fill_ab
.again:
    A := B mod A; B := A; if A goto .again
    AROF := 0; done
"#;

const ADD_THAT_MULTIPLIES: &str = r#"
operator ADD (b, a -> sum)
    "Multiplies."
    if FULL != both call fill_ab
    B := B * A; AROF := 0; done
"#;

fn with_a_new_system_call() -> Folder {
    let folder = Folder::with(&[("gcd.mc", GCD), ("test.alg", "begin outinteger(1, lcm(GCD(84, 36), 10)) end")]);
    folder.copy("os/mcp", "mcp");
    let lcm = "integer procedure lcm(a, b); value a, b; integer a, b; lcm := a * b div GCD(a, b);\n  % Memory\n";
    folder.edit("mcp/mcp.alg", "% Memory\n", lcm);
    folder
}

#[test]
fn a_new_operator_and_a_new_system_call_are_called_from_algol() {
    let folder = with_a_new_system_call();
    assert_eq!(folder.b6700(&["run", "test.alg", "--microcode", "gcd.mc", "--os", "mcp"]).ok(), "60 ");
    assert!(folder.b6700(&["run", "test.alg"]).failed(3).starts_with("undeclared identifier"));
}

#[test]
fn an_object_file_is_bound_again_to_an_mcp_that_has_moved_its_calls() {
    let folder = with_a_new_system_call();
    folder.b6700(&["build", "man-or-boy"]).ok();
    let moved = folder.b6700(&["run", "man-or-boy.obj", "--microcode", "gcd.mc", "--os", "mcp"]).ok();
    assert_eq!(moved, "1 0 -2 0 1 0 1 -1 -10 -30 -67 \n");

    folder.b6700(&["build", "test.alg", "--microcode", "gcd.mc", "--os", "mcp"]).ok();
    assert!(folder.b6700(&["run", "test.obj"]).failed(2).contains("the operator `GCD`"));
}

#[test]
fn replacing_the_microcode_of_add_changes_a_programs_answer() {
    let program = "begin integer a, b; a := 6; b := 7; outinteger(1, a + b) end";
    let folder = Folder::with(&[("add.mc", ADD_THAT_MULTIPLIES), ("test.alg", program)]);
    assert_eq!(folder.b6700(&["run", "test.alg"]).ok(), "13 ");
    assert_eq!(folder.b6700(&["run", "test.alg", "--microcode", "add.mc"]).ok(), "42 ");
    folder.b6700(&["build", "add.mc"]).ok();
    assert_eq!(folder.b6700(&["run", "test.alg", "--microcode", "add.mco"]).ok(), "42 ");
}

#[test]
fn microcode_that_loops_is_a_fault_of_the_program() {
    let spin = "operator SPIN (->)\n    \"Never ends.\"\n.again: goto .again\n";
    let folder = Folder::with(&[("spin.mc", spin), ("test.alg", "begin\n  SPIN\nend")]);
    assert!(folder.b6700(&["run", "test.alg", "--microcode", "spin.mc"]).failed(1).starts_with("loop at test.alg:2\n"));
}

#[test]
fn the_debugger_says_which_of_the_names_that_it_reads_an_mcp_lacks() {
    let folder = Folder::new();
    folder.copy("os/mcp", "mcp");
    folder.edit("mcp/kernel/hardware.alg", "integer progress;", "integer steps; define progress = steps #;");
    let outcome = folder.b6700_given(&["debug", "man-or-boy", "--os", "mcp", "--script", "-"], "tasks");
    let warning = "This MCP does not declare `progress`";
    assert!(outcome.stderr.contains(warning) && outcome.stdout.contains(warning), "{outcome}");
}
