//! Laying out segments and filling in addresses.
//!
//! The layout depends only on the tree of routines and their sizes, never on the order in which code was emitted or
//! strings were pooled. That is why a disassembly, which shows just the tree, builds back to the same words.

use b6700_microcode::code::{self, Position};
use b6700_microcode::layout::{
    CONTROL, FIRST_PROGRAM_SEGMENT, INLINE_OPERANDS, LABEL, LAST_CELL, LL, POSITION, SEGMENT, STACK_OPERANDS,
};
use b6700_microcode::word::{Field, Tag, Word};
use b6700_source::{Lines, MAX_DIAGNOSTICS, Source, Span};

use crate::bind;
use crate::builder::{Buffer, Builder, Destination, Draft, Entry, EntryForm, Hole, Label, Operand, Text};
use crate::error::{BuildError, BuildErrorKind};
use crate::object::{Code, Object, SYSTEM_LEVEL, Segment};
use crate::tables::{Extent, Location, NamedLabel, Routine, RoutineId, Row, SourceLine, children};

/// A program's share of the segment table.
const MAX_PROGRAM_SEGMENTS: usize = 15_000;
/// A pool is read into memory whole, so only a single long string makes one larger than this.
const USUAL_POOL_WORDS: usize = 2048;

/// The most segments in a unit at this level.
pub(crate) fn max_segments(level: u8) -> usize {
    if level == SYSTEM_LEVEL { FIRST_PROGRAM_SEGMENT.into() } else { MAX_PROGRAM_SEGMENTS }
}

pub(crate) fn link(builder: Builder, sources: &[Source]) -> Result<Object, Vec<BuildError>> {
    let plan = Plan::new(&builder).map_err(|error| vec![error])?;
    let mut linker = Linker {
        builder: &builder,
        plan: &plan,
        lines: sources.iter().map(Source::lines).collect(),
        pools: Vec::new(),
        pooled: vec![None; builder.texts.len()],
        errors: Vec::new(),
    };
    let mut segments: Vec<_> = (0..plan.segments.len()).map(|index| Segment::Code(linker.code(index))).collect();
    let routines = linker.routines();
    if !linker.errors.is_empty() {
        return Err(linker.errors);
    }
    segments.extend(linker.pools.into_iter().map(Segment::Pool));
    let imports = bind::imports(&segments, builder.environment);
    Ok(Object { segments, routines, imports, exports: builder.exports, sources: sources.to_vec() })
}

/// Where each buffer goes.
struct Plan {
    segments: Vec<PlannedSegment>,
    /// For each routine, where each of its buffers starts.
    starts: Vec<Vec<Location>>,
    extents: Vec<Vec<Extent>>,
}

#[derive(Default)]
struct PlannedSegment {
    buffers: Vec<(RoutineId, usize)>,
    size: usize,
}

impl Plan {
    fn new(builder: &Builder) -> Result<Plan, BuildError> {
        let count = builder.drafts.len();
        let mut plan = Plan { segments: vec![], starts: vec![vec![]; count], extents: vec![vec![]; count] };
        let children = children(builder.drafts.iter().map(|draft| draft.parent));
        plan.add_tree(builder, &children, RoutineId::OUTER, &mut None)?;
        Ok(plan)
    }

    /// Places a routine and all inside it. `open` is the segment that the enclosing procedure is filling.
    fn add_tree(
        &mut self,
        builder: &Builder,
        children: &[Vec<RoutineId>],
        routine: RoutineId,
        open: &mut Option<usize>,
    ) -> Result<(), BuildError> {
        let draft = &builder.drafts[routine.index()];
        let mut own = None;
        let open = if draft.kind.has_own_segment() { &mut own } else { open };
        self.add_buffer(builder, routine, 0, open)?;
        for continuation in 1..draft.buffers.len() {
            *open = None;
            self.add_buffer(builder, routine, continuation, open)?;
        }
        children[routine.index()].iter().try_for_each(|&child| self.add_tree(builder, children, child, open))
    }

    /// Places one of a routine's buffers, in the open segment if there is room.
    fn add_buffer(
        &mut self,
        builder: &Builder,
        routine: RoutineId,
        buffer: usize,
        open: &mut Option<usize>,
    ) -> Result<(), BuildError> {
        let draft = &builder.drafts[routine.index()];
        let refuse = |kind| Err(BuildError { kind, span: draft.declared });
        let size = draft.buffers[buffer].syllables.len();
        if size == 0 {
            return refuse(BuildErrorKind::EmptyRoutine);
        }
        if size > Position::LIMIT {
            return refuse(BuildErrorKind::SegmentTooLarge(size));
        }
        let index = open.filter(|&index| self.segments[index].size + size <= Position::LIMIT).unwrap_or_else(|| {
            self.segments.push(PlannedSegment::default());
            self.segments.len() - 1
        });
        let most = max_segments(builder.environment.level());
        if index >= most {
            return refuse(BuildErrorKind::TooManySegments(most));
        }
        *open = Some(index);

        let (segment, planned) = (index as u16, &mut self.segments[index]);
        let start = Position(planned.size as u16);
        self.starts[routine.index()].push(Location { segment, position: start });
        planned.buffers.push((routine, buffer));
        planned.size += size;
        self.extents[routine.index()].push(Extent { segment, start, end: Position(planned.size as u16) });
        Ok(())
    }
}

struct Linker<'a> {
    builder: &'a Builder<'a>,
    plan: &'a Plan,
    lines: Vec<Lines>,
    pools: Vec<Vec<Word>>,
    /// For each string that has been used, its segment and word.
    pooled: Vec<Option<(u16, u16)>>,
    errors: Vec<BuildError>,
}

impl Linker<'_> {
    fn code(&mut self, segment: usize) -> Code {
        let mut code = Code::default();
        for &(routine, index) in &self.plan.segments[segment].buffers {
            let buffer = &self.builder.drafts[routine.index()].buffers[index];
            let base = code.syllables.len();
            self.add_rows(&mut code, routine, buffer);
            code.syllables.extend(&buffer.syllables);
            code.roles.extend(&buffer.roles);
            for hole in &buffer.holes {
                match self.fill(hole, routine, segment as u16) {
                    Ok(filling) => code.syllables[base + hole.offset..][..filling.len()].copy_from_slice(&filling),
                    Err(_) if self.errors.len() > MAX_DIAGNOSTICS => {}
                    Err(kind) => self.errors.push(BuildError { kind, span: hole.span }),
                }
            }
        }
        code
    }

    fn add_rows(&self, code: &mut Code, routine: RoutineId, buffer: &Buffer) {
        for mark in &buffer.marks {
            let source = self.line(mark.span);
            let continues = code.rows.last().is_some_and(|last| last.routine == routine && last.source == source);
            if mark.starts_statement || !continues {
                let position = Position((code.syllables.len() + mark.offset) as u16);
                let (offset, starts_statement) = (mark.span.start, mark.starts_statement);
                code.rows.push(Row { position, routine, source, offset, starts_statement });
            }
        }
    }

    fn line(&self, span: Span) -> SourceLine {
        let line = self.lines.get(usize::from(span.file)).map_or(1, |lines| lines.number(span.start as usize));
        SourceLine { file: span.file, line }
    }

    /// The syllables for a hole in `routine`, which stands in `segment`.
    fn fill(&mut self, hole: &Hole, routine: RoutineId, segment: u16) -> Result<Vec<u16>, BuildErrorKind> {
        Ok(match hole.operand {
            Operand::Target(label) => match self.locate(label)? {
                (owner, to) if owner == routine && to.segment == segment => vec![to.position.syllable()],
                _ => return Err(BuildErrorKind::BranchOutOfReach),
            },
            Operand::Entry(entry) => code::syllables(self.pcw(entry, segment)?).to_vec(),
            Operand::Text(text) => {
                let (pool, word) = self.pool(text)?;
                vec![relative(pool, segment), word]
            }
            Operand::Couple(_) | Operand::Number(_) | Operand::Literal(_) => Vec::new(),
        })
    }

    fn locate(&self, label: Label) -> Result<(RoutineId, Location), BuildErrorKind> {
        let placed = self.builder.labels[label.0].ok_or(BuildErrorKind::UnplacedLabel)?;
        let start = self.plan.starts[placed.routine.index()][placed.buffer];
        Ok((placed.routine, Location { position: Position(start.position.0 + placed.offset as u16), ..start }))
    }

    fn pcw(&self, entry: Entry, holder: u16) -> Result<Word, BuildErrorKind> {
        let (routine, to) = match entry.to {
            Destination::Routine(routine) => (routine, self.plan.starts[routine.index()][0]),
            Destination::Label(label) => self.locate(label)?,
        };
        let word = Word::new(Tag::Program, 0)
            .with(POSITION, to.position.syllable().into())
            .with(SEGMENT, relative(to.segment, holder).into())
            .with(LL, self.builder.level(routine).into())
            .with(CONTROL, entry.control.into());
        let put = |word: Word, field: Field, count: u16, what| match field.mask() {
            most if u64::from(count) > most => Err(BuildErrorKind::EntryOutOfRange { what, most }),
            _ => Ok(word.with(field, count.into())),
        };
        match entry.form {
            EntryForm::Plain => Ok(word),
            EntryForm::Label { last_cell } => put(word.with(LABEL, 1), LAST_CELL, last_cell, "last cell"),
            EntryForm::Instruction { stack, inline } => {
                let word = put(word, STACK_OPERANDS, stack, "number of stack operands")?;
                put(word, INLINE_OPERANDS, inline, "number of inline operands")
            }
        }
    }

    /// The segment and word of a string, which joins a pool at its first use.
    fn pool(&mut self, text: Text) -> Result<(u16, u16), BuildErrorKind> {
        if let Some(place) = self.pooled[text.0] {
            return Ok(place);
        }
        let bytes = &self.builder.texts[text.0];
        let words = 1 + bytes.len().div_ceil(Word::CHARACTERS);
        if self.pools.last().is_none_or(|pool| pool.len() + words > USUAL_POOL_WORDS) {
            let most = max_segments(self.builder.environment.level());
            if self.plan.segments.len() + self.pools.len() == most {
                return Err(BuildErrorKind::TooManySegments(most));
            }
            self.pools.push(Vec::new());
        }
        let index = self.pools.len() - 1;
        let pool = &mut self.pools[index];
        let place = ((self.plan.segments.len() + index) as u16, pool.len() as u16);
        pool.push(Word::operand(bytes.len() as u64));
        pool.extend(Word::pack(bytes));
        self.pooled[text.0] = Some(place);
        Ok(place)
    }

    fn routines(&self) -> Vec<Routine> {
        let describe = |(draft, extents): (&Draft, &Vec<Extent>)| Routine {
            name: draft.name.clone(),
            kind: draft.kind,
            level: draft.level,
            parent: draft.parent,
            declared: self.line(draft.declared),
            extents: extents.clone(),
            cells: draft.cells.clone(),
            labels: Vec::new(),
        };
        let mut routines: Vec<_> = self.builder.drafts.iter().zip(&self.plan.extents).map(describe).collect();
        for routine in &mut routines {
            routine.cells.sort_by_key(|cell| cell.couple);
        }
        for (label, name) in &self.builder.label_names {
            if let Ok((routine, location)) = self.locate(*label) {
                routines[routine.index()].labels.push(NamedLabel { name: name.clone(), location });
            }
        }
        routines
    }
}

/// How code in segment `holder` names `segment`.
fn relative(segment: u16, holder: u16) -> u16 {
    segment.wrapping_sub(holder) & SEGMENT.mask() as u16
}

/// The segment that code in `holder` means by `relative`.
pub(crate) fn absolute(relative: u16, holder: u16) -> u16 {
    relative.wrapping_add(holder) & SEGMENT.mask() as u16
}
