//! Looking things up in an object's debug tables.

use b6700_microcode::code::Couple;

use crate::object::Object;
use crate::tables::{Cell, Location, Routine, RoutineId, Row};

impl Object {
    /// The rows of a segment, in order of position. The first is at 0, and a pool has none.
    pub fn rows(&self, segment: u16) -> &[Row] {
        self.code(segment).map_or(&[], |code| &code.rows)
    }

    /// The row that covers a syllable. A return address is past its call, so ask for the syllable before it.
    pub fn row_at(&self, location: Location) -> Option<&Row> {
        let code =
            self.code(location.segment).filter(|code| usize::from(location.position.0) < code.syllables.len())?;
        code.rows[..code.rows.partition_point(|row| row.position <= location.position)].last()
    }

    /// Whether a statement starts exactly here.
    pub fn starts_statement(&self, location: Location) -> bool {
        self.row_at(location).is_some_and(|row| row.starts_statement && row.position == location.position)
    }

    /// One routine.
    ///
    /// # Panics
    /// It may, if the id comes from another object.
    pub fn routine(&self, id: RoutineId) -> &Routine {
        &self.routines[id.index()]
    }

    /// Every routine, each after the one that encloses it.
    pub fn routines(&self) -> impl ExactSizeIterator<Item = (RoutineId, &Routine)> {
        self.routines.iter().enumerate().map(|(index, routine)| (RoutineId::new(index), routine))
    }

    /// A routine and then those around it, as on its static chain.
    pub fn outward(&self, from: RoutineId) -> impl Iterator<Item = RoutineId> {
        std::iter::successors(Some(from), |&id| self.routine(id).parent)
    }

    /// The routine whose frame is at `level` of the display while `from` runs.
    pub fn frame_at(&self, from: RoutineId, level: u8) -> Option<RoutineId> {
        self.outward(from).find(|&id| self.routine(id).level == level)
    }

    /// The cell that a couple means to the code of `from`, if it is a named one of this unit's.
    pub(crate) fn cell_at(&self, from: RoutineId, couple: Couple) -> Option<&Cell> {
        self.routine(self.frame_at(from, couple.level())?).cell(couple.offset())
    }

    /// The cells whose names a routine declares: those of its frame, then its own variables.
    pub fn cells_declared_by(&self, scope: RoutineId) -> impl Iterator<Item = &Cell> {
        self.outward(scope).flat_map(|frame| &self.routine(frame).cells).filter(move |cell| cell.scope == scope)
    }

    /// The cell that a name means in the text of `from`. For an array it is the heading. A procedure's body shares the
    /// frame of its parameters, so of two declarations in one routine the later hides the earlier.
    pub fn cell_named(&self, from: RoutineId, name: &str) -> Option<&Cell> {
        self.outward(from).find_map(|scope| {
            self.cells_declared_by(scope).filter(|cell| cell.name == name && cell.kind.is_declared()).last()
        })
    }
}
