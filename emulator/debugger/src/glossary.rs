//! The manual's glossary, whose tables `help` reads.

/// A copy of `docs/glossary.md`, since a packaged crate has only the files in its own folder. A test keeps it current.
const PAGE: &str = include_str!("../glossary.md");

/// One row of a table.
pub struct Entry {
    /// The term, and any other names for the same thing, with commas between.
    pub terms: &'static str,
    /// In Markdown.
    meaning: &'static str,
}

impl Entry {
    /// Every row, in the page's order.
    pub fn all() -> impl Iterator<Item = Entry> {
        let rows = PAGE.lines().filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | "));
        rows.filter(|(terms, _)| !["term", "---"].contains(terms)).map(|(terms, meaning)| Entry { terms, meaning })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.terms.split(", ")
    }

    /// The meaning as plain text, without emphasis or the targets of links.
    pub fn meaning(&self) -> String {
        let mut rest = self.meaning;
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once("](") {
            text.extend(before.rsplitn(2, '[').collect::<Vec<_>>().into_iter().rev());
            rest = after.split_once(')').map_or("", |(_, after)| after);
        }
        (text + rest).replace('*', "")
    }
}
