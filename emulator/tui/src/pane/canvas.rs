//! The part of the screen that one pane draws on, a row at a time.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::paint::text::{clip, fold, indented, put};
use crate::paint::theme::{ALARM, CHOSEN, CURRENT, FAINT};
use crate::viewport::{DrawnRow, Target, Viewport};

#[derive(Clone, Default)]
pub struct Row {
    /// What stays put when the pane is moved sideways.
    pub margin: Line<'static>,
    pub body: Line<'static>,
    /// Its number among the items of the pane's window.
    pub item: Option<usize>,
    pub target: Target,
}

impl Row {
    pub fn text(body: impl Into<Line<'static>>) -> Row {
        Row { body: body.into(), ..Row::default() }
    }
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub area: Rect,
    pub viewport: &'a mut Viewport,
    /// Whether the keys act here, so that the cursor is shown.
    pub focused: bool,
}

impl Canvas<'_> {
    pub fn width(&self) -> usize {
        self.area.width.into()
    }

    pub fn height(&self) -> usize {
        self.area.height.into()
    }

    /// Draws a row over whatever is there, and notes what it stands for.
    pub fn put(&mut self, at: usize, row: Row) {
        if at >= self.height() {
            return;
        }
        let area = Rect { y: self.area.y + at as u16, height: 1, ..self.area };
        let body = indented(area, row.margin.width());
        put(self.buffer, area, 0, &row.margin);
        put(self.buffer, body, 0, &clip(&row.body, self.viewport.left, body.width.into()));
        if self.focused && row.item.is_some() && row.item == self.viewport.cursor {
            self.buffer.set_style(area, CHOSEN);
        }
        self.viewport.rows.push(DrawnRow { area, item: row.item, margin: body.x - area.x, target: row.target });
    }

    pub fn put_all(&mut self, rows: impl IntoIterator<Item = Row>) {
        rows.into_iter().take(self.height()).enumerate().for_each(|(at, row)| self.put(at, row));
    }

    /// Shows a list that is already made, following one of its rows.
    pub fn list(&mut self, subject: &str, rows: Vec<Row>, focus: Option<usize>) {
        let window = self.viewport.window(subject, rows.len(), focus, self.height());
        let numbered = rows.into_iter().enumerate().map(|(item, row)| Row { item: Some(item), ..row });
        self.put_all(numbered.skip(window.start));
    }

    /// Says why there is nothing to show.
    pub fn placeholder(&mut self, text: &str) {
        let rows = fold(&Line::styled(text, FAINT), self.width().saturating_sub(1), 0);
        self.put_all(rows.into_iter().map(|body| Row { margin: " ".into(), ..Row::text(body) }));
    }
}

/// The two columns that open a row of source or code.
pub fn marks(has_breakpoint: bool, is_current: bool) -> Vec<Span<'static>> {
    let mark = |wanted, symbol, style| if wanted { Span::styled(symbol, style) } else { Span::raw(" ") };
    vec![mark(has_breakpoint, "●", ALARM), mark(is_current, "▶", CURRENT)]
}
