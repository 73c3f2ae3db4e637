//! A pane's window on its items: what is in sight, where the cursor is, and what each row stands for.
//!
//! A window moves only when what it follows would leave it, so that a step changes as little of the screen as it can.

use std::ops::Range;

use b6700_inspect::WordLocation;
use ratatui::layout::{Position, Rect};

/// What a row stands for, and so what the cursor or the mouse can do with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Nothing,
    /// Somewhere that the machine can stop, as `break` spells it.
    Place(String),
    Word(WordLocation),
    /// Something that Enter chooses, by this command.
    Choice(String),
}

/// One row, as it was last drawn.
#[derive(Clone, Debug)]
pub struct DrawnRow {
    pub area: Rect,
    /// The item on it, unless the cursor cannot go there.
    pub item: Option<usize>,
    /// How many of its columns are the margin, where a click sets a breakpoint.
    pub margin: u16,
    pub target: Target,
}

#[derive(Clone, Debug, Default)]
pub struct Viewport {
    /// The first item in sight.
    pub first: usize,
    /// The columns hidden to the left.
    pub left: usize,
    pub cursor: Option<usize>,
    /// Whether items count from the bottom, as a stack's do.
    pub upward: bool,
    pub rows: Vec<DrawnRow>,
    /// Whether the user has scrolled away from what the window follows.
    is_scrolled_away: bool,
    /// What the items are, and which of them the machine is at.
    subject: String,
    focus: Option<usize>,
    count: usize,
    height: usize,
}

impl Viewport {
    /// The items to show in so many rows. `subject` names the list, so that a new one gets a new window.
    pub fn window(&mut self, subject: &str, count: usize, focus: Option<usize>, height: usize) -> Range<usize> {
        let is_new = self.subject != subject;
        if is_new {
            *self = Viewport { upward: self.upward, subject: subject.to_owned(), ..Viewport::default() };
        } else if self.focus != focus && !self.upward {
            self.recentre();
        }
        (self.focus, self.count, self.height) = (focus, count, height);
        self.cursor = self.cursor.filter(|_| count > 0).map(|cursor| cursor.min(count - 1));
        match (self.cursor, focus) {
            _ if self.is_scrolled_away || height == 0 => {}
            (Some(cursor), _) => self.first = self.first.clamp((cursor + 1).saturating_sub(height), cursor),
            (None, Some(focus)) => self.follow(focus, is_new),
            (None, None) => {}
        }
        // A stack keeps the room above its top, to grow into.
        self.first = self.first.min(count.saturating_sub(if self.upward && focus.is_some() { 1 } else { height }));
        self.first..count.min(self.first + height)
    }

    fn follow(&mut self, focus: usize, is_new: bool) {
        let height = self.height;
        // The rows that should come before the focus: at least, at most, and after a move of the window.
        let (least, most, ideal) = if self.upward {
            (height / 2, height - 1, (height - 1) * 4 / 5)
        } else {
            (height / 5, height - 1 - height / 5, height / 3)
        };
        if is_new || !(focus.saturating_sub(most)..=focus.saturating_sub(least.min(ideal))).contains(&self.first) {
            self.first = focus.saturating_sub(ideal);
        }
    }

    /// Drops the cursor, and follows the machine again.
    pub fn recentre(&mut self) {
        (self.cursor, self.is_scrolled_away) = (None, false);
    }

    /// Goes back to how it would be if the user had never touched it.
    pub fn reset(&mut self) {
        *self = Viewport::default();
    }

    pub fn place_cursor(&mut self, item: usize) {
        (self.cursor, self.is_scrolled_away) = (Some(item), false);
    }

    /// Moves the cursor so many rows down the screen. It sets out from where the machine is, if that is in sight.
    pub fn move_cursor(&mut self, down: isize) {
        let in_sight = |item: &usize| (self.first..self.first + self.height).contains(item);
        self.place_cursor(match self.cursor.or(self.focus).filter(in_sight) {
            Some(from) if self.cursor.is_none() && self.upward => from,
            Some(from) => self.moved(from, down),
            None => self.first,
        });
    }

    /// Moves the window so many rows down, and leaves the cursor behind.
    pub fn scroll(&mut self, down: isize) {
        (self.first, self.is_scrolled_away) = (self.moved(self.first, down), true);
    }

    /// The rows that a page moves by.
    pub fn page(&self) -> isize {
        self.height.saturating_sub(1).max(1) as isize
    }

    fn moved(&self, item: usize, down: isize) -> usize {
        item.saturating_add_signed(if self.upward { -down } else { down }).min(self.count.saturating_sub(1))
    }

    /// What the cursor is on, or else what the machine is at.
    pub fn target(&self) -> Target {
        let item = self.cursor.or(self.focus);
        let row = self.rows.iter().find(|row| row.item.is_some() && row.item == item);
        row.map(|row| row.target.clone()).unwrap_or_default()
    }

    pub fn row_at(&self, position: Position) -> Option<&DrawnRow> {
        self.rows.iter().rfind(|row| row.area.contains(position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_that_breathes_in_sight_does_not_move() {
        let mut viewport = Viewport { upward: true, ..Viewport::default() };
        let first = viewport.window("stack", 101, Some(100), 20).start;
        for top in [101, 104, 98, 95, 103] {
            assert_eq!(viewport.window("stack", top + 1, Some(top), 20).start, first);
        }
        assert!(viewport.window("stack", 131, Some(130), 20).contains(&130));
    }

    #[test]
    fn what_is_followed_is_in_sight_at_every_height() {
        for (upward, height) in [false, true].into_iter().flat_map(|upward| (1..12).map(move |rows| (upward, rows))) {
            let mut viewport = Viewport { upward, ..Viewport::default() };
            for focus in [0, 1, 49, 48, 20, 21, 25, 3] {
                assert!(viewport.window("file", 50, Some(focus), height).contains(&focus), "{focus} in {height} rows");
            }
        }
    }
}
