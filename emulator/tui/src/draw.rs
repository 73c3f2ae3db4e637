//! Drawing the whole screen: the panes, the rules between them, and whatever lies on top.

use b6700_debugger::Debugger;
use b6700_inspect::view::Views;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::footer;
use crate::paint::rules::draw_title;
use crate::paint::text::{indented, put, split_off};
use crate::paint::theme::{self, FAINT, STRONG};
use crate::paint::wires::Wires;
use crate::pane::{Canvas, Pane, display};
use crate::screen::{Mode, Screen};

/// The width from which the stack stays beside the editor.
const ROOM_BESIDE_EDITOR: u16 = 150;

impl Screen {
    /// Draws everything. The cursor and the mouse act on what was last drawn, so draw after each event.
    pub fn draw(&mut self, debugger: &Debugger, buffer: &mut Buffer) {
        let (views, whole) = (debugger.views(), buffer.area);
        let status = views.status();
        self.arrange_for_bench(status.bench);
        let (area, foot) = split_off(whole, footer::height(whole));
        self.places = match self.mode {
            Mode::Editor if area.width < ROOM_BESIDE_EDITOR => Vec::new(),
            Mode::Editor => vec![(Pane::Stack, indented(area, usize::from(area.width) - 47))],
            _ if self.zoomed => vec![(self.focused(), area)],
            _ => self.layout.places(area, self.word().is_some()),
        };
        let mut rules = Wires::default();
        rules.lay(&[(foot.x, foot.y), (foot.right(), foot.y)], FAINT);
        for &(_, place) in &self.places {
            rules.lay(&[(place.x, place.y), (place.right(), place.y)], FAINT);
            if place.x > area.x {
                rules.lay(&[(place.x, place.y), (place.x, place.bottom())], FAINT);
            }
        }
        rules.draw(buffer, whole);
        for (pane, place) in self.places.clone() {
            self.draw_pane(pane, indented(place, usize::from(place.x > area.x)), &views, buffer);
        }
        if let Some(editor) = self.editor.as_mut().filter(|_| self.mode == Mode::Editor) {
            editor.draw(
                buffer,
                Rect { width: self.places.first().map_or(area.width, |(_, stack)| stack.x - area.x), ..area },
            );
        }
        self.draw_footer(debugger, &status, buffer, foot);
        self.notice.draw_page(buffer, area);
        if self.colourless {
            theme::strip_colours(buffer);
        }
    }

    fn draw_pane(&mut self, pane: Pane, place: Rect, views: &Views, buffer: &mut Buffer) {
        let (mut rule, area) = split_off(place, usize::from(place.height).saturating_sub(1));
        let (focused, word) = (self.focused() == pane && self.mode != Mode::Editor, self.word());
        let viewport = self.viewport(pane);
        viewport.rows.clear();
        let detail = pane.draw(&mut Canvas { buffer, area, viewport, focused }, views, word);
        if pane == Pane::Stack {
            put(buffer, rule, 0, &Line::styled(" Display ", STRONG));
            rule = indented(rule, display::width(rule.width).into());
        }
        draw_title(buffer, rule, &pane.title(), &detail, focused);
    }
}
