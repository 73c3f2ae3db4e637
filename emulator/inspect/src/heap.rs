//! The heap: how its records are laid out, and which of them can be reached. No other file knows that layout.
//!
//! The MCP's `kernel/heap.alg` and the firmware's `heap.mc` and `coroutine.mc` are what this must agree with.

use b6700_host::{CodeAddress, Machine};
use b6700_microcode::code::Position;
use b6700_microcode::layout::{
    ACTIVATION, ADDRESS, DF, DISPLACEMENT, ENTERED, FIRST_TASK_STACK, IS_OBJECT, LENGTH, LL, OFFSET, PRESENT, RECORD,
    RECORD_KIND, RecordKind, STUFFED,
};
use b6700_microcode::microword::Register;
use b6700_microcode::number::to_integer;
use b6700_microcode::word::{Field, Tag, Word};
use b6700_source::display::printable;
use strum::VariantArray;

use crate::inspector::{Frame, FrameId, Inspector};
use crate::mcp_symbols::{Column, Constant, Variable};
use crate::programs::{Place, Scope};

/// In a heap's head, the word that leads to its first chunk, and the words that are roots for the collector.
const FIRST_CHUNK: u32 = 1;
const ROOTS: std::ops::Range<u32> = 6..9;
/// The cell of a detached object that leads to its saved frames.
const REACTIVATION_CELL: u32 = 2;
/// Saved frames come after the place to go on from, and a word that says how far up the newest mark is.
const FIRST_SAVED_WORD: u32 = 2;
const NEWEST_MARK: Field = Field::new(39, 20);
/// In a text, the characters that its position has passed. In its record, which part of the row it has.
const CHARACTERS_PASSED: Field = Field::new(19, 20);
const TEXT_START: Field = Field::new(39, 20);
const TEXT_LENGTH: Field = Field::new(19, 20);

impl FrameId {
    /// The environment pointer of a frame on the heap. The stack numbers below the tasks' divide all memory between them.
    pub fn on_heap(address: u32) -> FrameId {
        FrameId { stack: (address >> DISPLACEMENT.width()) as u16, displacement: address & DISPLACEMENT.mask() as u32 }
    }

    /// The reverse of [`FrameId::on_heap`]. The trunk starts at address 0, so its frames have such an address too.
    fn heap_address(self) -> Option<u32> {
        (self.stack < FIRST_TASK_STACK).then(|| (u32::from(self.stack) << DISPLACEMENT.width()) + self.displacement)
    }

    /// The frame on the running stack in which this one's statements run: itself, unless it is on the heap.
    pub fn running_activation(self, machine: &Machine) -> FrameId {
        let [stack, base, mut mark] = [Register::Snr, Register::Bosr, Register::F].map(|one| machine.register(one));
        if self.stack >= FIRST_TASK_STACK || stack < FIRST_TASK_STACK.into() {
            return self;
        }
        while let Some(mscw) = machine.word(mark).filter(|mscw| mscw.has(DF) && mark > base) {
            if FrameId::of(mscw) == self && machine.word(mark + 1).is_some_and(|rcw| rcw.has(ACTIVATION)) {
                return FrameId { stack: stack as u16, displacement: (mark - base) as u32 };
            }
            mark = mark.saturating_sub(mscw.get(DF));
        }
        self
    }
}

/// One record, as its header describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// The address of the word after the header.
    pub address: u32,
    /// Its words, with the header.
    pub words: u32,
    pub kind: RecordKind,
}

/// The records that the collector would keep if it ran now.
pub struct Reachable {
    /// One bit for each address.
    marks: Vec<u64>,
    /// How many words were read to find them.
    pub words_read: u64,
}

impl Reachable {
    /// Whether the record at an address is among them.
    pub fn contains(&self, address: u32) -> bool {
        self.marks.get(address as usize / 64).is_some_and(|bits| bits >> (address % 64) & 1 == 1)
    }
}

/// The value of a Simula text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// As many of its characters as were asked for.
    pub characters: Vec<u8>,
    /// How many it has.
    pub length: usize,
    /// The number of the next to be read or written, counting from 1.
    pub position: u64,
}

impl Inspector<'_> {
    fn record(&self, address: u32) -> Option<Record> {
        let header = self.word(address.checked_sub(1)?).filter(|word| word.tag() == Tag::StepIndex)?;
        let kind = *RecordKind::VARIANTS.iter().find(|&&kind| kind as u64 == header.get(RECORD_KIND))?;
        header.has(LENGTH).then_some(Record { address, words: header.get(LENGTH) as u32, kind })
    }

    /// The record of this kind that a word with tag 6 refers to.
    fn referent_of(&self, word: Word, kind: RecordKind) -> Option<Record> {
        let is_reference = word.tag() == Tag::Software && word.has(IS_OBJECT) == (kind != RecordKind::Stack);
        self.record(word.get(RECORD) as u32).filter(|record| is_reference && record.kind == kind)
    }

    /// The instruction that ends just before the place that a word names.
    fn place_before(&self, word: Word) -> Option<Place> {
        let after = CodeAddress::of(word);
        self.place(CodeAddress { position: Position(after.position.0.checked_sub(1)?), ..after })
    }

    /// How many words the record at an address has, not counting its header.
    pub(crate) fn record_length(&self, address: u32) -> Option<u32> {
        (self.word(address.checked_sub(1)?)?.get(LENGTH) as u32).checked_sub(1)
    }

    /// The object, retained frame or flat closure that an environment pointer names.
    pub(crate) fn frame_on_heap(&self, id: FrameId) -> Option<Frame> {
        self.flat_closure(id).or_else(|| self.retained_frame(id))
    }

    /// The frame on the heap that an environment pointer names: an object, or that of a retained procedure or block.
    pub fn retained_frame(&self, id: FrameId) -> Option<Frame> {
        let address = id.heap_address()?;
        self.record(address).filter(|record| record.kind == RecordKind::Frame)?;
        let owner = self.word(address + 1).filter(|word| word.tag() == Tag::Control)?;
        self.frame_in_record(address, self.place_before(owner).map(|place| place.scope()))
    }

    /// A flat closure is laid out as a frame. In the place of an RCW it has the PCW of the procedure inside it.
    fn flat_closure(&self, id: FrameId) -> Option<Frame> {
        let address = id.heap_address()?;
        let pcw = self.word(address + 1).filter(|word| word.tag() == Tag::Program)?;
        let procedure = self.place(CodeAddress::of(pcw))?.scope();
        self.frame_in_record(address, Some(Scope { routine: self.programs.routine(procedure).parent?, ..procedure }))
    }

    fn frame_in_record(&self, address: u32, scope: Option<Scope>) -> Option<Frame> {
        let mscw = self.word(address).filter(|word| word.tag() == Tag::Control && word.has(ENTERED))?;
        Some(Frame {
            id: FrameId::on_heap(address),
            address,
            top: address + self.record_length(address)?.saturating_sub(1),
            level: mscw.get(LL) as u8,
            parent: Some(FrameId::of(mscw)),
            place: None,
            scope,
            resumes: None,
            activation: (1, 1),
        })
    }

    /// The frame on the heap that holds the word at an address.
    pub(crate) fn retained_frame_holding(&self, address: u32) -> Option<Frame> {
        let starts = (address.saturating_sub(OFFSET.mask() as u32)..=address).rev();
        let record = starts.into_iter().find_map(|start| self.record(start))?;
        self.retained_frame(FrameId::on_heap(record.address)).filter(|frame| address <= frame.top)
    }

    /// The object that a word refers to.
    pub fn object(&self, reference: Word) -> Option<Frame> {
        self.retained_frame(FrameId::on_heap(self.referent_of(reference, RecordKind::Frame)?.address))
    }

    /// The word that refers to an object.
    pub fn reference_to(&self, object: &Frame) -> Word {
        Word::new(Tag::Software, 0).with(IS_OBJECT, 1).with(RECORD, object.address.into())
    }

    /// The text that a word is, with its first `most` characters. Zero is the text that has none.
    pub fn text(&self, word: Word, most: usize) -> Option<Text> {
        if word == Word::ZERO {
            return Some(Text { characters: Vec::new(), length: 0, position: 1 });
        }
        let record = self.referent_of(word, RecordKind::Text)?;
        let (part, row) = (self.word(record.address)?, self.word(record.address + 1)?.get(ADDRESS) as u32);
        let (start, length) = (part.get(TEXT_START) as usize, part.get(TEXT_LENGTH) as usize);
        let character =
            |at: usize| Some(self.word(row + (at / Word::CHARACTERS) as u32)?.characters()[at % Word::CHARACTERS]);
        let characters = (start..start + length.min(most)).map(character).collect::<Option<_>>()?;
        Some(Text { characters, length, position: word.get(CHARACTERS_PASSED) + 1 })
    }

    /// Whether a word leads to the frames of a detached object.
    pub(crate) fn leads_to_saved_frames(&self, word: Word) -> bool {
        !word.has(STUFFED) && self.referent_of(word, RecordKind::Stack).is_some()
    }

    fn saved_stack(&self, object: &Frame) -> Option<Record> {
        let cell = Some(object.address + REACTIVATION_CELL).filter(|&cell| cell <= object.top)?;
        self.referent_of(self.word(cell).filter(|word| !word.has(STUFFED))?, RecordKind::Stack)
    }

    /// Whether an object has detached, and has not been called or resumed since.
    pub fn is_detached(&self, object: &Frame) -> bool {
        self.saved_stack(object).is_some()
    }

    /// The frames that a detached object took off the stack, newest first. Their static links may be out of date.
    pub(crate) fn saved_frames(&self, object: &Frame) -> Vec<Frame> {
        let Some(record) = self.saved_stack(object) else { return Vec::new() };
        let word = |address| self.word(address).unwrap_or_default();
        let (first, mut frames) = (record.address + FIRST_SAVED_WORD, Vec::new());
        let mut mark = first + word(record.address + 1).get(NEWEST_MARK) as u32;
        let (mut resumes, mut top) = (word(record.address), (record.address + record.words).saturating_sub(2));
        while (first..=top).contains(&mark) && word(mark).tag() == Tag::Control {
            if word(mark).has(ENTERED) {
                let place = self.place_before(resumes);
                frames.push(Frame {
                    id: FrameId::on_heap(mark),
                    address: mark,
                    top,
                    level: word(mark).get(LL) as u8,
                    parent: Some(FrameId::of(word(mark))),
                    place,
                    scope: place.map(|place| place.scope()),
                    resumes: Some(CodeAddress::of(resumes)),
                    activation: (1, 1),
                });
                (resumes, top) = (word(mark + 1), mark - 1);
            }
            mark = mark.saturating_sub(word(mark).get(DF).max(1) as u32);
        }
        frames
    }

    /// The address of the head of each job's heap, or `None` if this MCP keeps its heaps in some other way.
    fn heaps(&self) -> Option<Vec<u32>> {
        self.programs.mcp_symbols().column(Column::HeapOf)?;
        let column = self.mcp_column(Column::HeapOf).into_iter().flatten();
        let mut heads: Vec<u32> = column.filter_map(|at| to_integer(self.word(at)?)?.try_into().ok()).collect();
        heads.retain(|&head| head != 0);
        heads.sort_unstable();
        heads.dedup();
        Some(heads)
    }

    /// Whether the collector has begun on a heap, and has not finished.
    pub(crate) fn is_collecting(&self) -> bool {
        self.mcp_integer(Variable::CollectedJob).is_some_and(|job| Some(job) != self.mcp_constant(Constant::Nobody))
    }

    /// Every record that is not free, in order of address. The collector takes the list of chunks apart, so while it
    /// works these are the records that it will keep.
    pub(crate) fn records(&self, reachable: &Reachable) -> Option<Vec<Record>> {
        let (heaps, memory) = (self.heaps()?, self.machine.memory_words());
        if self.is_collecting() {
            return Some(
                (0..memory as u32).filter(|&at| reachable.contains(at)).filter_map(|at| self.record(at)).collect(),
            );
        }
        let link = |address| self.word(address).map(|word| word.get(ADDRESS) as u32).filter(|&chunk| chunk != 0);
        let chunks =
            heaps.iter().flat_map(|head| std::iter::successors(link(head + FIRST_CHUNK), |&chunk| link(chunk)));
        // A damaged list may be a ring, and its chunks may overlap.
        let mut chunks: Vec<_> = chunks.take(memory).collect();
        chunks.sort_unstable();
        let (mut records, mut next) = (Vec::new(), 0);
        for chunk in chunks {
            let end = chunk + self.word(chunk).map_or(0, |word| word.get(LENGTH) as u32);
            next = next.max(chunk + 2);
            while let Some(record) = self.record(next).filter(|_| next <= end + 1) {
                records.extend(Some(record).filter(|record| record.kind != RecordKind::Hole));
                next += record.words;
            }
        }
        Some(records)
    }

    /// Marks what the programs' stacks lead to, by the rules of the operator MARK.
    pub fn reachable(&self) -> Reachable {
        let mut reachable = Reachable { marks: vec![0; self.machine.memory_words().div_ceil(64)], words_read: 0 };
        let stacks = self.task_stacks().filter(|&number| self.is_program_stack(number));
        let mut waiting: Vec<_> =
            stacks.filter_map(|one| self.stack(one)).map(|one| one.base + 1..one.top + 1).collect();
        waiting.extend(self.heaps().into_iter().flatten().map(|head| head + ROOTS.start..head + ROOTS.end));
        let mut mark = |word: Word, waiting: &mut Vec<_>| {
            reachable.words_read += 1;
            let Some(record) = destination(word).and_then(|address| self.record(address)) else { return };
            let Some(bits) = reachable.marks.get_mut(record.address as usize / 64) else { return };
            let bit = 1 << (record.address % 64);
            if *bits & bit == 0 && record.kind != RecordKind::Hole {
                *bits |= bit;
                if record.kind != RecordKind::Characters {
                    waiting.push(record.address..record.address + record.words - 1);
                }
            }
        };
        self.held_registers().for_each(|(register, _)| mark(self.register(register), &mut waiting));
        while let Some(addresses) = waiting.pop() {
            addresses.map_while(|address| self.word(address)).for_each(|word| mark(word, &mut waiting));
        }
        reachable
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
        Some(format!("closure of {} in {}", printable(&cell.name), self.title_of(frame.id, seen_from)))
    }
}

/// The address at which there may be a record that a word keeps alive.
fn destination(word: Word) -> Option<u32> {
    let has_environment = match word.tag() {
        Tag::Descriptor => return word.has(PRESENT).then(|| word.get(ADDRESS) as u32),
        Tag::Software | Tag::Reference => true,
        Tag::Control => word.has(ENTERED),
        _ => false,
    };
    (has_environment && FrameId::of(word).stack < FIRST_TASK_STACK).then(|| word.get(RECORD) as u32)
}
