//! The rules that an object read from a file must keep, so that no query, listing or loader need doubt its tables.
//!
//! Each step relies on those before it. None asks what the code does: the machine itself catches that.

use b6700_microcode::code::{Couple, Position};
use b6700_microcode::word::Tag;

use crate::builder::link::max_segments;
use crate::decode::{Decoded, Instruction};
use crate::imports::Shape;
use crate::object::{Code, MAX_POOL_WORDS, Object, PROGRAM_LEVEL, SYSTEM_LEVEL, Segment};
use crate::tables::{Extent, Location, Routine, RoutineId, RoutineKind, SourceLine};

/// The rule that is broken, as a phrase.
type Checked = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Object {
    pub(crate) fn check(&self) -> Checked {
        self.check_nesting()?;
        require(self.segments.len() <= max_segments(self.level()), "too many segments")?;
        self.check_outer_names()?;
        let line_counts: Vec<_> = self.sources.iter().map(|source| source.text.split('\n').count()).collect();
        let has_line = |at: SourceLine| {
            line_counts.get(usize::from(at.file)).is_some_and(|&count| (1..=count).contains(&(at.line as usize)))
        };
        for segment in &self.segments {
            match segment {
                Segment::Code(code) => self.check_rows(code, &has_line)?,
                Segment::Pool(words) => {
                    let plain = words.iter().all(|word| word.tag() == Tag::Operand);
                    require(plain && (1..=MAX_POOL_WORDS).contains(&words.len()), "a malformed string pool")?;
                }
            }
        }
        self.check_extents()?;

        let decoded = (0..).zip(&self.segments).map(|(index, segment)| match segment {
            Segment::Code(_) => self.decode(index).ok_or("an operand that leads nowhere"),
            Segment::Pool(_) => Ok(Vec::new()),
        });
        let decoded = Segments { object: self, instructions: decoded.collect::<Result<_, _>>()? };
        for (id, routine) in self.routines() {
            require(has_line(routine.declared), "a routine declared outside the sources")?;
            require(!matches!(routine.kind, RoutineKind::Subclass(prefix) if prefix >= id), "a misplaced prefix")?;
            self.check_cells(id, routine)?;
            let placed = routine.labels.iter().all(|label| decoded.can_reach(id, label.location));
            require(placed, "a label outside its routine")?;
        }
        decoded.check_instructions()
    }

    fn check_nesting(&self) -> Checked {
        let (outer, inner) = self.routines.split_first().ok_or("no outer block")?;
        let is_unit = outer.kind == RoutineKind::Program && matches!(outer.level, SYSTEM_LEVEL | PROGRAM_LEVEL);
        require(is_unit && outer.parent.is_none(), "a malformed outer block")?;
        let nested = (1..).zip(inner).all(|(index, routine)| {
            let parent = routine.parent.and_then(|parent| self.routines[..index].get(parent.index()));
            let is_inner = routine.kind != RoutineKind::Program && routine.level <= Couple::MAX_LEVEL;
            is_inner && parent.is_some_and(|parent| parent.level + 1 == routine.level)
        });
        require(nested, "routines that do not nest")
    }

    fn check_outer_names(&self) -> Checked {
        let ordered = self.imports.is_sorted_by(|one, next| one.couple < next.couple);
        let outer = self.imports.iter().all(|import| import.couple.level() < self.level());
        require(ordered && outer, "malformed imports")?;
        require(self.exports.iter().all(|export| export.couple.level() == self.level()), "malformed exports")
    }

    fn check_rows(&self, code: &Code, has_line: &dyn Fn(SourceLine) -> bool) -> Checked {
        let size = code.syllables.len();
        let described: usize = code.roles.iter().map(|role| role.syllables()).sum();
        require((1..=Position::LIMIT).contains(&size) && described == size, "a malformed code segment")?;
        let from_start = code.rows.first().is_some_and(|row| row.position.0 == 0);
        let ordered = code.rows.is_sorted_by(|one, next| one.position < next.position);
        let known = code.rows.iter().all(|row| {
            let in_text =
                has_line(row.source) && row.offset as usize <= self.sources[row.source.file as usize].text.len();
            in_text && row.routine.index() < self.routines.len()
        });
        require(from_start && ordered && known, "a malformed line table")
    }

    /// The routines' extents must be exactly the runs of rows that belong to one routine.
    fn check_extents(&self) -> Checked {
        let mut runs = vec![Vec::new(); self.routines.len()];
        for (segment, code) in (0..).zip(&self.segments).filter_map(|(index, segment)| Some((index, segment.code()?))) {
            let mut end = Position(code.syllables.len() as u16);
            for run in code.rows.chunk_by(|one, next| one.routine == next.routine).rev() {
                runs[run[0].routine.index()].push(Extent { segment, start: run[0].position, end });
                end = run[0].position;
            }
        }
        let agree = self.routines.iter().zip(&runs).all(|(routine, runs)| {
            !runs.is_empty() && routine.extents == *runs && runs.is_sorted_by(|one, next| one.segment < next.segment)
        });
        require(agree, "routines that do not match the line table")?;
        let start = Location { segment: 0, position: Position(0) };
        require(self.routine(RoutineId::OUTER).entry() == start, "an outer block that does not come first")
    }

    fn check_cells(&self, frame: RoutineId, routine: &Routine) -> Checked {
        let exists = |id: RoutineId| id.index() < self.routines.len();
        let sound = routine.cells.iter().all(|cell| {
            let in_scope = exists(cell.scope) && self.frame_at(cell.scope, cell.couple.level()) == Some(frame);
            in_scope && cell.kind.routine().is_none_or(exists)
        });
        require(sound && routine.cells.is_sorted_by_key(|cell| cell.couple), "a malformed table of cells")
    }
}

/// Every instruction of an object whose tables are sound.
struct Segments<'o> {
    object: &'o Object,
    instructions: Vec<Vec<Instruction<'o>>>,
}

impl Segments<'_> {
    /// Whether an instruction of the routine starts or ends here.
    fn can_reach(&self, routine: RoutineId, location: Location) -> bool {
        let Some(instructions) = self.instructions.get(usize::from(location.segment)) else { return false };
        let next = instructions.partition_point(|instruction| instruction.position < location.position);
        let starts = |one: &Instruction| one.routine == routine && one.position == location.position;
        let ends = |one: &Instruction| {
            one.routine == routine && usize::from(one.position.0) + one.syllables.len() == location.position.0.into()
        };
        instructions.get(next).is_some_and(starts) || instructions[..next].last().is_some_and(ends)
    }

    fn check_instructions(&self) -> Checked {
        for (segment, instructions) in (0..).zip(&self.instructions) {
            let aligned = self.object.rows(segment).iter().all(|row| {
                instructions.binary_search_by_key(&row.position, |instruction| instruction.position).is_ok()
            });
            require(aligned, "a line that starts inside an instruction")?;
            for instruction in instructions {
                if let Some(Shape::Operator { inline, .. }) =
                    self.object.import_at(instruction.operator).map(|import| &import.shape)
                {
                    let kinds = instruction.operands.iter().map(Decoded::kind);
                    require(kinds.eq(inline.iter().copied()), "an operator with the wrong operands")?;
                }
                let lands = instruction.operands.iter().all(|operand| match *operand {
                    Decoded::Target(position) => self.can_reach(instruction.routine, Location { segment, position }),
                    Decoded::Entry { location, routine, .. } => self.can_reach(routine, location),
                    _ => true,
                });
                require(lands, "a branch that misses its routine's instructions")?;
            }
        }
        Ok(())
    }
}
