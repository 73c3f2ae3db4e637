//! Every command of every lesson runs, each exercise fails its spec, and each solution passes.

use crate::common::Folder;
use crate::transcripts::{assert_page_is_true, blocks};

fn work_through(number: u32) {
    let folder = Folder::new();
    folder.b6700(&["examples", &format!("lesson-{number}"), ".", "--solutions"]).ok();
    let page = folder.path("README.md");
    assert_page_is_true(&page, &folder);

    // A solution is a file, or a change to the MCP that the page shows.
    let suffix = ["alg", "asm", "mc", "sim", "scm"]
        .into_iter()
        .find(|suffix| folder.path(&format!("exercise.{suffix}")).exists());
    let [exercise, solution] =
        ["exercise", "solution"].map(|stem| suffix.map_or("mcp".to_owned(), |suffix| format!("{stem}.{suffix}")));
    folder.b6700(&["check", "spec.toml", &exercise]).failed(1);
    for pair in blocks(&page).windows(2) {
        if let Some((_, file)) = pair[0].0.split_once(" replace=") {
            folder.edit(file, &pair[0].1, &pair[1].1);
        }
    }
    folder.b6700(&["check", "spec.toml", &solution]).ok();
}

macro_rules! lessons {
    ($($name:ident = $number:literal),*) => { $(#[test] fn $name() { work_through($number) })* };
}

lessons! {
    the_stack = 1, one_operator = 2, the_display = 3, the_two_chains = 4, call_by_name = 5, descriptors = 6,
    halt_load = 7, tasks = 8, your_own_operator = 9, nests = 10, objects = 11, exceptions = 12, towers = 13
}

#[test]
fn everything_listed_can_be_copied_and_nothing_is_overwritten() {
    let folder = Folder::new();
    let listing = folder.b6700(&["examples"]).ok();
    assert!(listing.contains("  man-or-boy ") && listing.contains("  lesson-9 ") && listing.contains("  mcp "));

    folder.b6700(&["examples", "philosophers"]).ok();
    assert_eq!(folder.b6700(&["run", "philosophers.alg"]).ok(), Folder::new().b6700(&["run", "philosophers"]).ok());
    folder.b6700(&["examples", "operator"]).ok();
    assert_eq!(folder.b6700(&["run", "operator/try.alg", "--microcode", "operator/operator.mc"]).ok(), "8 8 ");

    folder.write("mine/program.alg", "my work");
    assert!(folder.b6700(&["examples", "lesson-1", "mine"]).failed(2).contains("program.alg"));
    assert_eq!((folder.read("mine/program.alg").as_str(), folder.path("mine/README.md").exists()), ("my work", false));
    assert!(folder.b6700(&["examples", "lesson1"]).failed(2).contains("did you mean `lesson-1`?"));
}
