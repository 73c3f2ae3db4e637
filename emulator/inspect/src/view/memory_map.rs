//! What each area of memory is used for.

use std::fmt;

use serde::Serialize;
use strum::VariantArray;

use super::Views;
use crate::inspector::{Area, AreaKind};
use crate::mcp_symbols::{Constant, Variable};
use crate::text::{counted, grouped, table};

/// The most areas that the text form lists.
const SHOWN_AREAS: usize = 60;

/// What memory is used for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MemoryMapView {
    /// The words of memory.
    pub words: u32,
    /// Its areas, in order of address.
    pub areas: Vec<Area>,
    /// The words of the overlay disk that are taken.
    pub overlaid: u64,
}

impl MemoryMapView {
    /// The words of each kind that there is any of.
    pub fn totals(&self) -> Vec<(AreaKind, u32)> {
        let total = |kind| self.areas.iter().filter(|area| area.kind == kind).map(|area| area.words).sum();
        AreaKind::VARIANTS.iter().map(|&kind| (kind, total(kind))).filter(|&(_, words)| words > 0).collect()
    }
}

impl fmt::Display for MemoryMapView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |area: &Area| {
            let of = if area.kind == AreaKind::Stack { "" } else { "for stack " };
            let owner = area.owner.map_or(String::new(), |stack| format!(" {of}{stack}"));
            [format!("{:7}", area.start), format!("{:>9}", grouped(area.words.into())), format!("{}{owner}", area.kind)]
        };
        let heading = ["address", "    words", "use"].map(str::to_owned);
        f.write_str(&table([heading].into_iter().chain(self.areas.iter().take(SHOWN_AREAS).map(row))))?;
        if self.areas.len() > SHOWN_AREAS {
            writeln!(f, "... and {}", counted((self.areas.len() - SHOWN_AREAS) as u64, "more area"))?;
        }
        let totals: Vec<_> =
            self.totals().iter().map(|(kind, words)| format!("{kind} {}", grouped((*words).into()))).collect();
        writeln!(f, "{}; on the overlay disk {}", totals.join("; "), grouped(self.overlaid))
    }
}

impl Views<'_> {
    /// The MCP's areas of memory.
    pub fn memory_map(&self) -> MemoryMapView {
        let inspector = &self.inspector;
        let sectors = inspector.mcp_integer(Variable::TakenSectors).zip(inspector.mcp_constant(Constant::SectorWords));
        let overlaid = sectors.map_or(0, |(taken, words)| taken.saturating_mul(words).max(0) as u64);
        MemoryMapView { words: inspector.machine.memory_words() as u32, areas: inspector.areas(), overlaid }
    }
}
