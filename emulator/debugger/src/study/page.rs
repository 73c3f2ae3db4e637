//! One HTML page that steps through a run, with the source beside its pictures.
//!
//! Each step is a section, and the one that the address names is the only one shown. So the page needs no script, and
//! the browser's own back button works too.

use std::fmt::Write;

use html_escape::encode_text;

use super::follower::{Moment, Observer};
use crate::text::{grouped, printable};

/// Lines of source shown on each side of the statement, and the most of each.
const CONTEXT: u32 = 15;
const LINE_WIDTH: usize = 200;
const STYLE: &str = "body{font-family:sans-serif;margin:1em}section{display:none}\
    section:target,body:not(:has(:target)) section:first-of-type{display:block}\
    nav{margin-bottom:1em}nav a,nav span{display:inline-block;padding:.4em 1em;border:1px solid #999;margin-right:.3em}\
    nav span{color:#999}section{scroll-margin-top:100vh}main{display:flex;flex-wrap:wrap;gap:1.5em;align-items:start}\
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
        let lines: Vec<_> = String::from_utf8_lossy(output).lines().map(printable).collect();
        self.steps.push(format!("<p>{ending} It printed:</p><pre>{}</pre>", encode_text(&lines.join("\n"))));

        let title = encode_text(title);
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{STYLE}</style>\n"
        );
        let last = self.steps.len();
        for (step, number) in self.steps.iter().zip(1..) {
            let link = |to: usize, label: &str, key: char| match to != number && (1..=last).contains(&to) {
                true => format!("<a href=\"#step{to}\" accesskey=\"{key}\">{label}</a>"),
                false => format!("<span>{label}</span>"),
            };
            let links = [
                link(1, "first", 'f'),
                link(number - 1, "back", 'b'),
                link(number + 1, "next", 'n'),
                link(last, "last", 'l'),
            ];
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
    fn operator(&mut self, moment: &Moment) {
        let (scene, Some(place)) = (moment.scene, moment.in_program().filter(|_| moment.starts_statement())) else {
            return;
        };
        self.is_cut = self.steps.len() == self.limit;
        if self.is_cut {
            return;
        }
        let (here, text) = (place.row.source.line, scene.programs.source(&place).map_or("", |source| &source.text));
        let first = here.saturating_sub(CONTEXT).max(1);
        let mut step = format!(
            "<p>{}, cycle {}</p><main><pre>",
            encode_text(&scene.programs.file_and_line(&place)),
            grouped(scene.machine.cycles())
        );
        for (line, number) in text.lines().zip(1..=first + 2 * CONTEXT).skip(first as usize - 1) {
            let line = format!("{number:4}  {}", printable(&line.chars().take(LINE_WIDTH).collect::<String>()));
            let _ = if number == here {
                writeln!(step, "<mark>{}</mark>", encode_text(&line))
            } else {
                writeln!(step, "{}", encode_text(&line))
            };
        }
        self.steps.push(format!("{step}</pre>{}</main>", scene.pictures_of(moment.stack)));
    }

    fn has_seen_enough(&self) -> bool {
        self.is_cut
    }
}
