//! The areas into which the MCP divides memory.

use b6700_microcode::layout::LENGTH;
use b6700_microcode::word::{Field, Tag};
use serde::Serialize;

use super::{Inspector, TRUNK_STACK};
use crate::mcp_symbols::{Constant, Variable};

/// The two link words before each area. See `areas.alg`.
const LINK_WORDS: u32 = 2;
/// In the first of them, what the area is used for.
pub const AREA_KIND: Field = Field::new(47, 3);
const AREA_SIZE: Field = LENGTH;
/// In the second, the first stack of the job that it belongs to.
const AREA_OWNER: Field = Field::new(47, 8);

/// What a stretch of memory is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray, Serialize)]
#[strum(serialize_all = "lowercase")]
pub enum AreaKind {
    /// The trunk, the resident code, the segment table and the MCP's arrays.
    #[strum(to_string = "MCP")]
    Mcp,
    /// A task's stack.
    Stack,
    /// Headings, dope vectors and whatever else may not move.
    Save,
    /// Code that can be dropped and read again.
    Code,
    /// Array rows that can be overlaid.
    Rows,
    /// On its way to or from a disk.
    Moving,
    /// Unused.
    Free,
}

/// Neighbouring areas of one kind and owner, with their link words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Area {
    /// The first address.
    pub start: u32,
    /// How many words.
    pub words: u32,
    /// What they are used for.
    pub kind: AreaKind,
    /// The stack that this is, or the first stack of the job that a save area belongs to.
    pub owner: Option<u16>,
}

impl Inspector<'_> {
    /// All of memory, in order of address. It stops short while the MCP is changing a link.
    pub(crate) fn areas(&self) -> Vec<Area> {
        let bound = |name| {
            self.mcp_integer(name).and_then(|address| u32::try_from(address).ok()).filter(|&at| at >= LINK_WORDS)
        };
        let Some((mut area, last)) = bound(Variable::FirstArea).zip(bound(Variable::LastArea)) else {
            return Vec::new();
        };
        let stacks: Vec<_> = self.stacks().collect();
        let mut areas = vec![Area { start: 0, words: area, kind: AreaKind::Mcp, owner: None }];
        area += LINK_WORDS;
        while let Some(link) = self.word(area - LINK_WORDS).filter(|link| link.tag() == Tag::Control && area < last) {
            let is = |name| self.mcp_constant(name) == Some(link.get(AREA_KIND) as i64);
            let owner = self.word(area - 1).map(|word| word.get(AREA_OWNER) as u16).filter(|&job| job != TRUNK_STACK);
            let (kind, owner) = match stacks.iter().find(|stack| stack.base == area) {
                _ if is(Constant::FreeArea) => (AreaKind::Free, None),
                _ if is(Constant::RowArea) => (AreaKind::Rows, None),
                _ if is(Constant::CodeArea) => (AreaKind::Code, None),
                Some(stack) => (AreaKind::Stack, Some(stack.number)),
                None if is(Constant::SaveArea) => (AreaKind::Save, owner),
                None => (AreaKind::Moving, None),
            };
            let words = link.get(AREA_SIZE) as u32 + LINK_WORDS;
            match areas.last_mut().filter(|before| (before.kind, before.owner) == (kind, owner)) {
                Some(before) => before.words += words,
                None => areas.push(Area { start: area - LINK_WORDS, words, kind, owner }),
            }
            area += words;
        }
        areas
    }
}
