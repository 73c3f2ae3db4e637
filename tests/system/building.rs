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
