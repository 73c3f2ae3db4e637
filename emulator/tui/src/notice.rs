//! The last reply. A short one stands under the panes, and a long one is a page that lies over them.

use b6700_debugger::{COMMANDS, Command, key_name};
use b6700_source::display::{padded, printable};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use crate::paint::rules::{draw_rule, draw_title};
use crate::paint::text::{fitted, fold, indented, put, split_off};
use crate::paint::theme::{ALARM, FAINT, KEY, STRONG};

/// The width of one key and its label in the summary of keys.
const KEY_CELL: usize = 19;

#[derive(Default)]
pub struct Notice {
    /// What it is the reply to.
    pub title: String,
    text: Vec<Line<'static>>,
    is_help: bool,
    /// The first row in sight, if it is a page.
    page: Option<usize>,
    /// The rows that the page had when it was last drawn, and whether that was not enough.
    rows: usize,
    overflows: bool,
}

impl Notice {
    pub fn show(&mut self, text: &str) {
        self.set(text, STRONG);
    }

    pub fn show_error(&mut self, text: &str) {
        self.set(text, ALARM);
    }

    fn set(&mut self, text: &str, style: Style) {
        let mut text: Vec<_> = text.lines().map(|line| Line::raw(printable(line))).collect();
        let is_table = text.len() > 2 && style != ALARM;
        text.iter_mut().take(usize::from(!is_table)).for_each(|first| first.style = style);
        *self = Notice { title: std::mem::take(&mut self.title), text, ..Notice::default() };
    }

    pub fn help(&mut self) {
        *self = Notice { title: "Keys and commands".to_owned(), is_help: true, page: Some(0), ..Notice::default() };
    }

    pub fn clear(&mut self) {
        *self = Notice::default();
    }

    /// Whether it is a page that needs the keys, to be read to its end.
    pub fn is_open(&self) -> bool {
        self.page.is_some() && (self.overflows || self.is_help)
    }

    pub fn is_page(&self) -> bool {
        self.page.is_some()
    }

    pub fn scroll(&mut self, rows: isize, pages: isize) {
        let distance = rows + pages * self.rows.saturating_sub(1).max(1) as isize;
        self.page = self.page.map(|first| first.saturating_add_signed(distance));
    }

    /// Its rows, if they fit in so many. Otherwise it becomes a page.
    pub fn lines(&mut self, width: usize, most: usize) -> Vec<Line<'static>> {
        let rows = self.folded(width);
        if rows.len() > most {
            self.page.get_or_insert(0);
        }
        if self.page.is_some() { Vec::new() } else { rows }
    }

    fn folded(&self, width: usize) -> Vec<Line<'static>> {
        if self.is_help { help(width) } else { self.text.iter().flat_map(|line| fold(line, width, 2)).collect() }
    }

    /// Draws it over the bottom of an area, if it is a page.
    pub fn draw_page(&mut self, buffer: &mut Buffer, area: Rect) {
        let Some(first) = self.page else { return };
        let rows = self.folded(usize::from(area.width).saturating_sub(1));
        let area = split_off(area, rows.len() + 1).1;
        Clear.render(area, buffer);
        let inner = indented(draw_rule(buffer, area), 1);
        (self.rows, self.overflows) = (inner.height.into(), rows.len() > inner.height.into());
        let first = first.min(rows.len().saturating_sub(self.rows));
        self.page = Some(first);
        let extent = format!(", rows {} to {} of {}", first + 1, first + self.rows, rows.len());
        draw_title(buffer, area, &self.title, if self.overflows { &extent } else { "" }, true);
        rows[first..].iter().take(self.rows).enumerate().for_each(|(row, line)| put(buffer, inner, row, line));
    }
}

/// Every key at a glance, and then every command, all from the one table.
fn help(width: usize) -> Vec<Line<'static>> {
    let key = |command: &Command| Span::styled(format!("{:>5} ", command.key.map_or(String::new(), key_name)), KEY);
    let groups = || COMMANDS.chunk_by(|a, b| a.group == b.group);
    let mut rows = Vec::new();
    for group in groups() {
        let keyed: Vec<_> = group.iter().filter(|command| command.key.is_some()).collect();
        let cell = |command: &&Command| [key(command), Span::raw(fitted(command.label, KEY_CELL - 6))];
        rows.extend(keyed.chunks((width / KEY_CELL).max(1)).map(|some| some.iter().flat_map(cell).collect::<Line>()));
    }
    let others = "The digits choose layouts. Arrows, PgUp, PgDn and the wheel scroll. A click chooses a row, and in the \
                  margin sets a breakpoint. Type any command below after `:`.";
    rows.extend(fold(&Line::styled(others, FAINT), width, 0));
    for group in groups() {
        rows.extend([Line::default(), Line::styled(group[0].group.to_string(), STRONG)]);
        for command in group {
            let usage = padded(&(command.usage() + " "), 26);
            let line = Line::from(vec![key(command), Span::styled(usage, STRONG), Span::raw(command.help)]);
            rows.extend(fold(&line, width, 32));
        }
    }
    rows
}
