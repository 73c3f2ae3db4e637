//! The manual is true: its commands print what it shows, its links lead somewhere, and what is generated is current.

use std::path::{Path, PathBuf};

use crate::common::{Folder, files_in, repository, run_algol, text_of};

fn pages() -> Vec<PathBuf> {
    let mut pages = files_in("docs", "md");
    pages.push(repository("README.md"));
    pages
}

/// The text of each fenced block in this language.
pub fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = text_of(page).replace("\r\n", "\n");
    let blocks = text.split("\n```").skip(1).step_by(2);
    blocks.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned())).collect()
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

/// Runs the `console` blocks of a page in one folder. In what a command is shown to print, a line of `...` stands for
/// any lines.
pub fn run_transcripts(page: &Path, folder: &Folder) -> usize {
    let mut count = 0;
    for block in blocks(page, "console") {
        for exchange in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let arguments = command.strip_prefix("b6700 ").or(command.strip_prefix("cargo run --release -- "));
            let arguments = arguments.unwrap_or_else(|| panic!("{}: cannot run `{command}`", page.display()));
            let outcome = folder.b6700(&arguments.split_whitespace().collect::<Vec<_>>());
            let printed = format!("{}{}", outcome.stdout, outcome.stderr);
            let lines = |text: &str| text.lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
            assert!(fits(&lines(&printed), &lines(shown)), "{}: `{command}`\n{outcome}", page.display());
            assert!(outcome.status == 0 || !shown.is_empty(), "{}: `{command}`\n{outcome}", page.display());
            count += 1;
        }
    }
    count
}

fn fits(printed: &[String], shown: &[String]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [gap, rest @ ..] if gap == "..." => (0..=printed.len()).any(|skipped| fits(&printed[skipped..], rest)),
        [line, rest @ ..] => printed.first() == Some(line) && fits(&printed[1..], rest),
    }
}

#[test]
fn commands_print_what_the_pages_show() {
    let pages = [repository("README.md"), repository("docs/command-line.md")];
    assert!(pages.iter().all(|page| run_transcripts(page, &Folder::new()) > 0));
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
