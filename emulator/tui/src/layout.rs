//! Which panes are shown, and where.
//!
//! A pane's area begins with the rule that bears its title and, unless it is at the screen's edge, with the rule to
//! its left. There is no outer frame, since 80 by 24 has no room for one.

use ratatui::layout::Constraint::{self, Fill, Length};
use ratatui::layout::{Direction, Rect};

use crate::pane::Pane;

/// From this size there is room for more panes.
const WIDE: u16 = 110;
const TALL: u16 = 30;

/// An arrangement of panes for one topic. The digit keys choose them in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Layout {
    /// Every level at once.
    #[default]
    Overview,
    /// For debugging an ALGOL program.
    Source,
    /// For calls, the display and the formats of words.
    Stack,
    /// For one operator at a time.
    Microcode,
    /// For one microword at a time.
    DataPath,
    /// For scheduling.
    Tasks,
    /// For the stacks of several tasks.
    Cactus,
    /// For allocation and overlay.
    Memory,
    /// For interpreters and retention.
    Nest,
    /// For objects, coroutines and exceptions.
    Objects,
}

enum Tile {
    One(Pane),
    Split(Direction, Vec<(Constraint, Tile)>),
}

impl From<Pane> for Tile {
    fn from(pane: Pane) -> Tile {
        Tile::One(pane)
    }
}

macro_rules! split {
    ($direction:ident: $($share:expr => $tile:expr),+ $(,)?) => {
        Tile::Split(Direction::$direction, vec![$(($share, Tile::from($tile))),+])
    };
}

impl Tile {
    fn place(self, area: Rect, places: &mut Vec<(Pane, Rect)>) {
        match self {
            Tile::One(pane) => places.push((pane, area)),
            Tile::Split(direction, parts) => {
                let areas = ratatui::layout::Layout::new(direction, parts.iter().map(|part| part.0)).split(area);
                parts.into_iter().zip(areas.iter()).for_each(|((_, tile), &area)| tile.place(area, places));
            }
        }
    }
}

impl Layout {
    /// The area of each pane, in the order that Tab visits them. While the user is `inspecting` a word, the word pane
    /// borrows the place of one that does not touch the stack's rows.
    pub(crate) fn places(self, area: Rect, inspecting: bool) -> Vec<(Pane, Rect)> {
        let mut places = Vec::new();
        self.tile(area, inspecting).place(area, &mut places);
        places
    }

    fn tile(self, area: Rect, inspecting: bool) -> Tile {
        use Pane::*;
        let (is_wide, is_tall) = (area.width >= WIDE, area.height >= TALL);
        let band = Length((area.height.saturating_mul(3) / 10).min(14));
        let twentieths = |count: u32| (u32::from(area.width) * count / 20) as u16;
        let stack = Length(twentieths(11).max(47).min(twentieths(12)));
        let or_word = |tile: Tile| if inspecting { Word.into() } else { tile };
        match self {
            Layout::Overview => split![Vertical:
                Fill(1) => split![Horizontal:
                    Fill(1) => split![Vertical: Fill(9) => Source, Fill(5) => Code],
                    stack => Stack,
                ],
                band => or_word(split![Horizontal: Fill(3) => Microcode, Fill(1) => Console]),
            ],
            Layout::Source => split![Vertical:
                Fill(1) => if is_wide { split![Horizontal: Fill(1) => Source, Length(47) => Stack] } else { Source.into() },
                band => or_word(split![Horizontal: Fill(3) => Calls, Fill(2) => Console]),
            ],
            Layout::Stack if is_wide => split![Horizontal:
                Fill(2) => split![Vertical: Fill(2) => Source, Fill(1) => Calls, Fill(2) => Word],
                Fill(3) => Stack,
            ],
            Layout::Stack => split![Vertical: Fill(1) => Stack, Length(5) => or_word(Source.into())],
            Layout::Microcode if is_wide => split![Horizontal:
                Fill(1) => split![Vertical: Fill(1) => Microcode, band => or_word(Code.into())],
                Length(47) => Stack,
            ],
            Layout::Microcode => split![Vertical:
                Fill(3) => split![Horizontal: Fill(1) => Code, stack => Stack],
                Fill(2) => or_word(Microcode.into()),
            ],
            Layout::DataPath if is_wide && is_tall => split![Vertical:
                Fill(1) => split![Horizontal: Fill(1) => Microcode, Length(47) => Stack],
                Length(16) => or_word(DataPath.into()),
            ],
            Layout::DataPath => split![Vertical: Fill(1) => Microcode, Length(12) => or_word(DataPath.into())],
            Layout::Tasks if is_wide => split![Vertical:
                Fill(1) => split![Horizontal:
                    Fill(2) => Source,
                    Fill(3) => split![Vertical: Fill(2) => Tasks, Fill(1) => Console],
                ],
                band => or_word(Timeline.into()),
            ],
            Layout::Tasks => split![Vertical: Fill(3) => Tasks, Fill(3) => Timeline, Fill(2) => or_word(Source.into())],
            Layout::Cactus if is_wide && is_tall => split![Vertical:
                Fill(1) => Cactus,
                Fill(1) => split![Horizontal: Fill(1) => or_word(Source.into()), stack => Stack],
            ],
            Layout::Cactus => split![Vertical: Fill(1) => Cactus, Length(5) => or_word(Source.into())],
            Layout::Nest if is_wide && is_tall => split![Vertical:
                Fill(2) => Nest,
                Fill(3) => split![Horizontal:
                    Fill(1) => split![Vertical: Fill(3) => Source, Fill(2) => or_word(Heap.into())],
                    stack => Stack,
                ],
            ],
            Layout::Nest => split![Vertical:
                Fill(3) => Nest,
                Fill(2) => or_word(split![Horizontal: Fill(3) => Source, Fill(2) => Heap]),
            ],
            Layout::Objects => split![Vertical:
                Fill(1) => split![Horizontal: Fill(1) => Source, Fill(1) => Heap],
                band => or_word(split![Horizontal: Fill(3) => Calls, Fill(1) => Console]),
            ],
            Layout::Memory => split![Vertical:
                Fill(1) => Memory,
                band => or_word(split![Horizontal: Fill(3) => Source, Fill(2) => Console]),
            ],
        }
    }
}
