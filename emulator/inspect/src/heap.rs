//! The heap of retained frames: how its records are laid out, and the view of them. No other file knows that layout.

use std::fmt;

use b6700_host::CodeAddress;
use b6700_microcode::layout::{ADDRESS, DF, DISPLACEMENT, ENTERED, FIRST_TASK_STACK, LENGTH, LL, OFFSET};
use b6700_microcode::word::{Tag, Word};
use b6700_object::CellKind;
use serde::Serialize;

use crate::inspector::{Frame, FrameId, Inspector, WordLocation};
use crate::mcp_symbols::Variable;
use crate::text::{counted, excerpt, table};
use crate::view::Views;

/// A retained frame has the collector's word before it, and the area's two link words before that.
const SIZE_WORD_BELOW: u32 = 3;
const VALUE_WIDTH: usize = 48;

impl FrameId {
    /// The environment pointer of a retained frame. The stack numbers below the tasks' divide all memory between them.
    pub fn on_heap(address: u32) -> FrameId {
        FrameId { stack: (address >> DISPLACEMENT.width()) as u16, displacement: address & DISPLACEMENT.mask() as u32 }
    }
}

impl Inspector<'_> {
    /// The frame on the heap that an environment pointer names.
    pub(crate) fn retained_frame(&self, id: FrameId) -> Option<Frame> {
        let address = self.frame_address(id).filter(|_| id.stack < FIRST_TASK_STACK)?;
        let is_copy =
            |word: &Word| word.tag() == Tag::Control && word.has(ENTERED) && !word.has(DF) && word.get(LL) > 2;
        let mscw = self.word(address).filter(is_copy)?;
        let words = self.word(address.checked_sub(SIZE_WORD_BELOW)?)?.get(LENGTH) as u32;
        Some(Frame {
            id,
            address,
            top: (address + words).saturating_sub(2).max(address),
            level: mscw.get(LL) as u8,
            parent: Some(FrameId::of(mscw)),
            place: None,
            scope: self.place(CodeAddress::of(self.word(address + 1)?)).map(|place| place.scope()),
            resumes: None,
            activation: (1, 1),
        })
    }

    /// The frames on the heap, newest first, whether or not anything can still reach them.
    pub fn retained_frames(&self) -> impl Iterator<Item = Frame> {
        let newest = self.mcp_integer(Variable::NewestRetained).and_then(|address| u32::try_from(address).ok());
        let records = std::iter::successors(newest, |&record| Some(self.word(record)?.get(ADDRESS) as u32));
        records
            .take(self.machine.memory_words() / 4)
            .map_while(move |record| self.retained_frame(FrameId::on_heap(record + 1)))
    }

    /// The description of a word, if it is a closure.
    pub(crate) fn closure_text(&self, word: Word, seen_from: u16) -> Option<String> {
        if word.tag() != Tag::Software {
            return None;
        }
        if word.get(Word::VALUE) == 0 {
            return Some("nil".to_owned());
        }
        // It names a pair of cells, of which one has the procedure's adapter.
        let frame = self.frame(FrameId::of(word))?;
        let cell = (0..2).find_map(|half| self.cell(&frame, word.get(OFFSET) as u32 + half))?;
        Some(format!(
            "closure of {} in {}",
            b6700_source::display::printable(&cell.name),
            self.title_of(frame.id, seen_from)
        ))
    }
}

/// The retained frames.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HeapView {
    /// How many there are, garbage included.
    pub count: usize,
    /// The words that they take.
    pub words: u64,
    /// The newest of them.
    pub records: Vec<RetainedView>,
}

/// A frame on the heap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RetainedView {
    /// The frame.
    pub frame: Frame,
    /// Its procedure and its address.
    pub title: String,
    /// Its static parent.
    pub parent: String,
    /// Its parameters and variables, as names and values.
    pub cells: Vec<(String, String)>,
}

impl fmt::Display for HeapView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count == 0 {
            return writeln!(f, "Nothing is retained.");
        }
        writeln!(
            f,
            "{} in {}, newest first:",
            counted(self.count as u64, "retained frame"),
            counted(self.words, "word")
        )?;
        for record in &self.records {
            writeln!(f, "{}, inside {}", record.title, record.parent)?;
            f.write_str(&table(record.cells.iter().map(|(name, value)| [format!("  {name}"), value.clone()])))?;
        }
        match self.count - self.records.len() {
            0 => Ok(()),
            more => writeln!(f, "... {} ...", counted(more as u64, "older frame")),
        }
    }
}

impl Views<'_> {
    /// The heap, with the contents of its `most` newest frames.
    pub fn heap(&self, most: usize) -> HeapView {
        let inspector = &self.inspector;
        let describe = |frame: Frame| {
            let cells = frame.scope.into_iter().flat_map(|scope| &inspector.programs.routine(scope).cells);
            let cells = cells.filter(|cell| matches!(cell.kind, CellKind::Parameter(..) | CellKind::Variable(_)));
            let cells = cells.filter_map(|cell| {
                let location = WordLocation::Memory(frame.address + u32::from(cell.couple.offset()));
                let meaning = inspector.meaning_in(inspector.read(location)?, Some(location), Some(frame));
                Some((meaning.name, excerpt(&meaning.value, VALUE_WIDTH)))
            });
            let parent = frame.parent.map(|parent| inspector.title_of(parent, parent.stack)).unwrap_or_default();
            RetainedView { frame, title: inspector.title(&frame), parent, cells: cells.collect() }
        };
        HeapView {
            count: inspector.retained_frames().count(),
            words: inspector.mcp_integer(Variable::HeapWords).unwrap_or(0).unsigned_abs(),
            records: inspector.retained_frames().take(most).map(describe).collect(),
        }
    }
}
