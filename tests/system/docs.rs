//! The manual is true: its commands print what it shows, its links lead somewhere, and what is generated is current.

use std::path::{Path, PathBuf};

use crate::common::{Folder, files_in, repository, run_algol, text_of};
use crate::transcripts::assert_page_is_true;

fn pages() -> Vec<PathBuf> {
    let mut pages = files_in("docs", "md");
    pages.push(repository("README.md"));
    pages
}

/// The text of each fenced block in this language.
pub fn blocks(page: &Path, language: &str) -> Vec<String> {
    let all = crate::transcripts::blocks(page).into_iter();
    all.filter(|(kind, _)| kind == language).map(|(_, text)| text).collect()
}

/// Checks that a page is as `generated` makes it from its own text, or with UPDATE_DOCS=1 makes it so.
#[track_caller]
pub fn keep_current(page: &str, generated: impl FnOnce(&str) -> String) {
    let text = text_of(repository(page)).replace("\r\n", "\n");
    let current = generated(&text);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(repository(page), current).unwrap();
    } else {
        assert!(text == current, "{page} is out of date: run this test again with UPDATE_DOCS=1");
    }
}

#[test]
fn commands_print_what_the_pages_show() {
    assert_page_is_true(&repository("README.md"), &Folder::new());
    for page in [
        "command-line",
        "course",
        "lecturers",
        "simula",
        "objects",
        "encapsulation",
        "b6700-algol",
        "algol",
        "assembly",
        "spellings",
        "machine",
        "environments",
        "microcode",
    ] {
        assert_page_is_true(&repository(&format!("docs/{page}.md")), &Folder::new());
    }
}

#[test]
fn the_tour_runs_and_names_every_file_of_the_kernel() {
    let page = repository("docs/mcp.md");
    assert_eq!(run_algol(&blocks(&page, "algol")[0], &[], "").ok(), "144 ");
    for file in files_in("os/mcp/kernel", "alg") {
        let name = file.file_name().unwrap().to_str().unwrap();
        assert!(text_of(&page).contains(&format!("{name}`")), "docs/mcp.md does not mention {name}");
    }
}

#[test]
fn the_reference_of_system_calls_is_current() {
    let reference = b6700_os::System::standard().reference();
    assert!(!reference.contains("| . |"), "a public procedure has no comment:\n{reference}");
    keep_current("docs/system-calls.md", |page| format!("{}{reference}", page.split("\n## ").next().unwrap()));
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    for page in pages() {
        for link in text_of(&page).split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let is_file = link.ends_with(".md") || link.ends_with(".svg");
            assert!(!is_file || page.with_file_name(link).exists(), "{}: {link}", page.display());
        }
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || text_of(repository("README.md")).contains(&format!("(docs/{name})")), "{name}");
    }
}
