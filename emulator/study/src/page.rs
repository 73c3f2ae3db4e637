//! One HTML page that steps through a run, with the source beside its pictures.
//!
//! Each step is a section, and the one that the address names is the only one shown. So the page needs no script, and
//! the browser's own back button works too. A browser that does not know `:has` drops the rules that use it, and shows
//! every step, one beneath another. The links have no access keys, since Chrome gives a key to the last link that
//! claims it, whether or not that is shown.

use std::fmt::Write;

use b6700_inspect::text::grouped;
use b6700_source::display::{printable, truncate};

use crate::html;
use crate::tracer::{Dispatch, Observer};

/// Lines of source shown on each side of the statement, and the most of each.
const CONTEXT: u32 = 15;
const LINE_WIDTH: usize = 200;
const STYLE: &str = "body{font-family:sans-serif;margin:1em}\
    body:has(:target) section:not(:target),body:not(:has(:target)) section~section{display:none}\
    body:has(:target) section{scroll-margin-top:100vh}\
    nav{margin-bottom:1em}nav a,nav span{display:inline-block;padding:.4em 1em;border:1px solid #999;margin-right:.3em}\
    nav span{color:#999}section>div{display:flex;flex-wrap:wrap;gap:1.5em;align-items:start}\
    pre{margin:0;padding:.5em;background:#f4f4f4}mark{display:inline-block;width:100%}svg{max-width:100%;height:auto}";

/// The observer that makes the page.
pub struct Page {
    steps: Vec<String>,
    limit: usize,
    is_cut: bool,
}

impl Page {
    /// A page of at most so many statements.
    pub fn new(limit: usize) -> Page {
        Page { steps: Vec::new(), limit, is_cut: false }
    }

    /// The page. The last step has what the program printed.
    pub fn finish(mut self, title: &str, output: &[u8]) -> String {
        let ending = match self.is_cut {
            true => format!("The run was cut off at the limit of {} statements. --limit sets another.", self.limit),
            false => "The run is over.".to_owned(),
        };
        self.steps.push(format!("<p>{ending} It printed:</p>{}", html::printout(&String::from_utf8_lossy(output))));

        let (mut page, title) = (html::head(title, STYLE), html::escaped(title));
        let last = self.steps.len();
        for (step, number) in self.steps.iter().zip(1..) {
            let link = |to: usize, label: &str| match to != number && (1..=last).contains(&to) {
                true => format!("<a href=\"#step{to}\">{label}</a>"),
                false => format!("<span>{label}</span>"),
            };
            let links = [link(1, "first"), link(number - 1, "back"), link(number + 1, "next"), link(last, "last")];
            let _ = writeln!(
                page,
                "<section id=\"step{number}\"><nav>{} {title}: step {number} of {last}</nav>{step}</section>",
                links.concat()
            );
        }
        page
    }
}

impl Observer for Page {
    fn operator(&mut self, dispatch: &Dispatch) {
        let (inspector, Some(place)) =
            (dispatch.inspector, dispatch.in_program().filter(|_| dispatch.starts_statement()))
        else {
            return;
        };
        self.is_cut = self.steps.len() == self.limit;
        if self.is_cut {
            return;
        }
        let (here, text) = (place.row.source.line, inspector.programs.source(&place).map_or("", |source| &source.text));
        let first = here.saturating_sub(CONTEXT).max(1);
        let mut step = format!(
            "<p>{}, cycle {}</p><div><pre>",
            html::escaped(&inspector.programs.file_and_line(&place).to_string()),
            grouped(inspector.machine.cycles())
        );
        for (line, number) in text.lines().zip(1..=first + 2 * CONTEXT).skip(first as usize - 1) {
            let line = format!("{number:4}  {}", printable(truncate(line, LINE_WIDTH)));
            let _ = if number == here {
                writeln!(step, "<mark>{}</mark>", html::escaped(&line))
            } else {
                writeln!(step, "{}", html::escaped(&line))
            };
        }
        self.steps.push(format!("{step}</pre>{}</div>", inspector.pictures_of(dispatch.stack)));
    }

    fn needs_control_state(&self) -> bool {
        false
    }

    fn has_seen_enough(&self) -> bool {
        self.is_cut
    }
}
