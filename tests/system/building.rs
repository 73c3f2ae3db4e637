//! `build` and `dis`.

use b6700_microcode::operator::Operator;

use crate::common::Folder;

#[test]
fn a_listing_is_assembly_that_runs() {
    let folder = Folder::new();
    let listing = folder.b6700(&["build", "man-or-boy", "--listing"]).ok();
    assert!(!folder.path("man-or-boy.obj").exists());
    folder.write("listed.asm", &listing);
    assert_eq!(folder.b6700(&["run", "listed.asm"]).ok(), folder.b6700(&["run", "man-or-boy"]).ok());
}

#[test]
fn a_listing_has_source_couples_and_names() {
    let program =
        "begin\n  integer procedure twice(n); integer n; twice := n + n;\n  integer i;\n  i := twice(i + 1)\nend\n";
    let listing = Folder::with(&[("twice.alg", program)]).b6700(&["build", "twice.alg", "--listing"]).ok();

    // An operator's couple moves whenever the firmware gains one before it.
    let operators = b6700_microcode::Firmware::standard().operators().iter();
    let named = |text: String, operator: &Operator| {
        text.replace(&operator.couple.to_string(), &format!("[0,{}]", operator.name))
    };
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    insta::assert_snapshot!(operators.fold(listing, named).lines().map(squeezed).collect::<String>());
}

#[test]
fn a_refused_source_leaves_the_old_object_file() {
    let folder = Folder::with(&[("test.alg", "begin outinteger(1, 7) end")]);
    folder.b6700(&["build", "test.alg"]).ok();
    folder.write("test.alg", "begin outinteger(1, seven) end");
    folder.b6700(&["build", "test.alg"]).failed(3);
    assert_eq!(folder.b6700(&["run", "test.obj"]).ok(), "7 ");
}

#[test]
fn the_source_is_never_overwritten() {
    let folder = Folder::with(&[("test.alg", "begin end")]);
    folder.b6700(&["build", "test.alg", "-o", "./test.alg"]).failed(2);
    assert_eq!(folder.read("test.alg"), "begin end");
}

#[test]
fn the_assembly_in_the_manual_prints_what_it_says() {
    let manual = crate::common::text_of(crate::common::repository("docs/assembly.md"));
    let (example, after) = manual.split_once("```asm").unwrap().1.split_once("```").unwrap();
    let printed = Folder::with(&[("example.asm", example)]).b6700(&["run", "example.asm"]).ok();
    assert!(after.trim_start().starts_with(&format!("This prints `{}`", printed.trim())), "{printed}");
}

#[test]
fn each_stage_of_the_compiler_can_be_printed() {
    let program =
        "begin integer i; real array a[1:3];\n  for i := 1 step 1 until 3 do a[i] := i / 2;\n  outreal(1, a[2])\nend";
    let folder = Folder::with(&[("p.alg", program), ("wrong.alg", "begin x := 1 end")]);
    let stages = ["tokens", "syntax", "tree"].map(|stage| folder.b6700(&["build", "p.alg", "--emit", stage]).ok());
    // The MCP's cells move whenever it grows.
    let (before, after) = stages[2].split_once("outreal[1,").unwrap();
    let tree = format!("{before}outreal[1,n{}", after.trim_start_matches(char::is_numeric));
    insta::assert_snapshot!([&stages[0], &stages[1], &tree].map(String::as_str).join("\n"));

    assert!(folder.b6700(&["build", "wrong.alg", "--emit", "syntax"]).ok().contains("Assignment"));
    assert!(folder.b6700(&["build", "wrong.alg", "--emit", "tree"]).failed(3).starts_with("undeclared identifier"));
    assert!(folder.b6700(&["build", "man-or-boy", "--emit", "tree"]).ok().contains("Thunk"));
    assert_eq!(folder.names(), ["p.alg", "wrong.alg"]);
}

#[test]
fn assembly_that_would_use_up_a_variable_is_refused_at_its_line() {
    let build = |code: &str| {
        let text = format!("program p\n integer n = 3\n procedure q; end\n procedure f; ONE; RETN; end\n {code}\nend");
        Folder::with(&[("p.asm", &text)]).b6700(&["build", "p.asm"])
    };
    for wrong in [
        "VALC n; MULT; NAMC n; STOD",
        "MKST; NAMC q; ENTR; VALC n; MULT",
        "MKST; NAMC outinteger; ONE; ONE; ENTR; ONE; MULT",
        "ONE; again: VALC n; BRTR again; MULT",
    ] {
        let refusal = build(wrong).failed(3);
        assert!(refusal.starts_with("too few operands on the stack at p.asm:5"), "{refusal}");
        assert!(refusal.contains("`MULT` takes 2 from the stack, and only 1 has been pushed."), "{refusal}");
    }
    build("MKST; NAMC f; ENTR; VALC n; MULT; DLET").ok();
    build("again: ONE; VALC n; BRTR again; MULT").ok();
}

#[test]
fn a_guests_listing_names_its_instructions() {
    let listing = Folder::new().b6700(&["build", "p2", "--listing"]).ok();
    let named = |name| {
        listing
            .lines()
            .any(|line| line.trim_start().starts_with("[31,") && line.split('|').next().unwrap().contains(name))
    };
    assert!(named("  take") && named("  call1") && named("(end of code)"), "{listing}");
}

/// They were built by the first release from the sources that they carry, and use names that the MCP no longer has.
#[test]
fn object_files_of_the_first_version_still_run() {
    for object in crate::common::files_in("tests/objects", "obj") {
        let printed = Folder::new().b6700(&["run", object.to_str().unwrap()]).ok();
        assert_eq!(printed, crate::common::text_of(object.with_extension("out")), "{}", object.display());
    }
}
