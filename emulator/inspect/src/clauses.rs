//! Finding the clauses of try and inspect statements, by the pair of labels that the lowering puts around each.

use b6700_object::{Cell, Location, NamedLabel};

use crate::programs::{Place, ProgramId, Programs, Scope};

/// The statement of a catch clause.
#[derive(Clone, Copy, Debug)]
pub struct CatchClause<'a> {
    /// Its first instruction.
    pub start: Place,
    end: Location,
    /// The variable that has what was caught.
    pub variable: &'a Cell,
}

impl CatchClause<'_> {
    /// Whether an instruction is part of it, not counting its inner blocks.
    pub fn holds(&self, place: &Place) -> bool {
        place.scope() == self.start.scope() && (self.start.location..self.end).contains(&place.location)
    }
}

/// A clause of an inspect statement.
#[derive(Clone, Copy, Debug)]
pub struct Connection<'a> {
    /// Its first instruction.
    pub start: Location,
    /// The offset of the variable that refers to the object.
    pub offset: u16,
    /// The name of the class whose attributes can be named in it.
    pub class: &'a str,
}

impl Programs {
    /// Every catch clause of a program.
    pub fn catch_clauses(&self, program: ProgramId) -> impl Iterator<Item = CatchClause<'_>> {
        let [opening, closing] = NamedLabel::CATCH;
        self.object(program).routines().flat_map(move |(id, routine)| {
            routine.labels.iter().filter_map(move |label| {
                let offset = label.name.strip_prefix(opening)?;
                let end = routine.labels.iter().find(|other| other.name.strip_prefix(closing) == Some(offset))?;
                let frame = self.routine(self.owner_of_cells(Scope { program, routine: id }));
                let (start, variable) = (self.place(program, label.location)?, frame.cell(offset.parse().ok()?)?);
                Some(CatchClause { start, end: end.location, variable })
            })
        })
    }

    /// The clauses of inspect statements that an instruction is part of, innermost first. Those around its block are
    /// not among them.
    pub fn connections_at(&self, place: &Place) -> Vec<Connection<'_>> {
        let ([opening, closing], labels) = (NamedLabel::CONNECTION, &self.routine(place.scope()).labels);
        let mut connections = Vec::new();
        for label in labels.iter().filter(|label| label.location <= place.location) {
            let Some(rest) = label.name.strip_prefix(opening) else { continue };
            let is_its_end = |other: &NamedLabel| other.name.strip_prefix(closing) == Some(rest);
            let passed = label.location..=place.location;
            if !labels.iter().any(|other| is_its_end(other) && passed.contains(&other.location)) {
                let parts = rest.split_once(' ').and_then(|(offset, class)| Some((offset.parse().ok()?, class)));
                connections.extend(parts.map(|(offset, class)| Connection { start: label.location, offset, class }));
            }
        }
        connections.sort_by_key(|connection| std::cmp::Reverse(connection.start));
        connections
    }
}
