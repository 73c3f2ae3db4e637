//! Nests of interpreters, read from their ip records.

use b6700_host::CodeAddress;
use b6700_microcode::code::{Couple, Position};
use b6700_microcode::layout::{ENTRIES, MICROCODED, OFFSET};
use b6700_microcode::microword::Register;
use b6700_microcode::nest::{self, GUEST_LEVEL, IpCell};
use b6700_microcode::word::{Tag, Word};
use b6700_object::Location;
use b6700_object::spelling::guest_marker;
use b6700_source::display::printable;

use super::{Frame, FrameId, Inspector};
use crate::programs::{Place, Programs, Scope};

/// Where the microcode is about to fetch a guest's instruction, with P at it and K at the interpreter's frame. This is
/// to a guest what the dispatch is to the boss machine.
pub const GUEST_FETCH_LABEL: &str = "guest_instruction";
/// The operators that point P at a guest's code for a few cycles, to read it.
const GUEST_READERS: [&str; 4] = ["STEP", "FTCH", "PERF", "SETP"];

impl Programs {
    /// Whether the instruction at a place is a guest machine's.
    pub fn is_guest_code(&self, place: &Place) -> bool {
        let syllable = self.syllables_around(place).and_then(|code| code.get(usize::from(place.location.position.0)));
        syllable.is_some_and(|&syllable| Couple::from_syllable(syllable).level() == GUEST_LEVEL)
    }

    /// All the code of the segment that a place is in.
    fn syllables_around(&self, place: &Place) -> Option<&[u16]> {
        Some(self.object(place.program).segments().get(usize::from(place.location.segment))?.code()?.syllables())
    }

    /// Whether a routine is an interpreter, or is declared in one.
    pub fn is_interpreting(&self, scope: Scope) -> bool {
        let object = self.object(scope.program);
        let first_cell = |id| object.routine(id).cell(IpCell::Counter.offset());
        object.outward(scope.routine).filter_map(first_cell).any(|cell| cell.name == IpCell::Counter.title())
    }
}

/// An ip record, which goes by the address of its interpreter's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IpRecord(u32);

impl Inspector<'_> {
    /// The record in a frame, if that is an interpreter's.
    pub fn ip_record(&self, frame: &Frame) -> Option<IpRecord> {
        let record = IpRecord(frame.address);
        (frame.top > frame.address + 1 && nest::is_counter(self.ip(record, IpCell::Counter))).then_some(record)
    }

    /// The word in a cell of a record.
    pub(crate) fn ip(&self, record: IpRecord, cell: IpCell) -> Word {
        self.word(record.0 + u32::from(cell.offset())).unwrap_or_default()
    }

    /// The frame that a cell of a record leads into.
    pub fn ip_link(&self, record: IpRecord, cell: IpCell) -> Option<FrameId> {
        Some(self.ip(record, cell)).filter(|word| word.tag() == Tag::Reference).map(FrameId::of)
    }

    /// The record whose guest's next instruction is about to be fetched.
    pub fn fetching(&self) -> Option<IpRecord> {
        let is_there = self.labelled(GUEST_FETCH_LABEL).any(|address| address == self.machine.microaddress());
        is_there.then(|| IpRecord(self.address_in(Register::K)))
    }

    /// Whether P may be a guest's for the moment.
    pub(super) fn is_reading_guest(&self) -> bool {
        self.operator().is_some_and(|operator| GUEST_READERS.contains(&operator.name.as_str()))
    }

    /// The frame whose instruction is next: a guest's if one is being fetched, and otherwise the running one.
    pub fn current_frame(&self) -> Option<Frame> {
        let guest = self.fetching().and_then(|record| self.frame(self.ip_link(record, IpCell::Program)?));
        guest.or_else(|| self.running_frame())
    }

    /// How many interpreters stand under a record's guest.
    pub fn height(&self, record: IpRecord) -> usize {
        let below = |&record: &IpRecord| {
            let address = self.frame_address(self.ip_link(record, IpCell::Static)?)?;
            (address > record.0).then_some(IpRecord(address))
        };
        std::iter::successors(Some(record), below).count()
    }

    /// The record that runs a frame's code, unless the boss machine does.
    pub(crate) fn record_running(&self, frame: &Frame) -> Option<IpRecord> {
        let frames = self.frames(frame.id.stack);
        self.ip_record(frames.get(frames.partition_point(|newer| newer.id > frame.id).checked_sub(1)?)?)
    }

    /// The level of the tower at which a frame's code runs. That of the boss machine's is 0.
    pub(crate) fn tower_level(&self, frame: &Frame) -> usize {
        self.record_running(frame).map_or(0, |record| self.height(record))
    }

    /// The records of the nest that a stack is running, from the lowest up.
    pub fn tower(&self, stack: u16) -> Vec<IpRecord> {
        let newest = self.frames(stack).iter().find_map(|frame| self.ip_record(frame));
        // A program that is an interpreter, or is declared in one, is working for a guest higher up.
        let above = |&record: &IpRecord| {
            let program = self.frame(self.ip_link(record, IpCell::Program)?)?;
            self.static_chain(program).find_map(|frame| self.ip_record(&frame))
        };
        let mut tower = Vec::new();
        for record in std::iter::successors(newest, above) {
            if tower.contains(&record) {
                break;
            }
            tower.push(record);
        }
        tower
    }

    /// The guest's instruction that is under way, or else the one that is next.
    pub(crate) fn guest_address(&self, record: IpRecord) -> CodeAddress {
        if self.fetching() == Some(record) {
            return CodeAddress::of(self.register(Register::P));
        }
        let counter = CodeAddress::of(self.ip(record, IpCell::Counter));
        self.last_fetched(record).map_or(counter, |position| CodeAddress { position, ..counter })
    }

    /// Where the instruction stands that a guest last fetched.
    ///
    /// The record keeps only its entry of the OPTABLE. So it is an instruction with that entry which could have left
    /// the counter where it is: the one before the counter, or one that names a label there. `None` unless just one
    /// fits.
    fn last_fetched(&self, record: IpRecord) -> Option<Position> {
        let next = self.place(CodeAddress::of(self.ip(record, IpCell::Counter)))?;
        let (code, counter) = (self.programs.syllables_around(&next)?, usize::from(next.location.position.0));
        let couple = |at: usize| Couple::from_syllable(code[at]);
        let instruction_before = |end: usize| (0..end.min(code.len())).rfind(|&at| couple(at).level() == GUEST_LEVEL);
        let was_fetched =
            |&at: &usize| self.optable_entry(record, couple(at)) == Some(self.ip(record, IpCell::Instruction));

        let routine = self.programs.routine(next.scope());
        let names = routine.labels.iter().filter(|label| label.location == next.location).map(|label| &label.name);
        let cells = names.flat_map(|name| routine.cells.iter().filter(move |cell| cell.name == *name));
        let uses = cells.flat_map(|cell| (0..code.len()).filter(move |&at| couple(at) == cell.couple));
        // The segment may hold other procedures, in which the same couple means something else.
        let is_own = |&at: &usize| {
            let location = Location { position: Position(at as u16), ..next.location };
            self.programs.place(next.program, location).is_some_and(|place| place.scope() == next.scope())
        };
        let mut fitting = uses.filter(is_own).chain([counter]).filter_map(instruction_before).filter(was_fetched);
        let first = fitting.next()?;
        fitting.all(|other| other == first).then_some(Position(first as u16))
    }

    /// The name of the instruction that has moved a guest's counter, if [`Inspector::guest_address`] cannot tell where that
    /// instruction stands, and so gives the next.
    pub(crate) fn untraced_jump(&self, record: IpRecord) -> Option<String> {
        let entry = self.ip(record, IpCell::Instruction);
        let is_lost = entry.tag() == Tag::Reference && !self.is_reading_guest() && self.last_fetched(record).is_none();
        is_lost.then(|| self.actual(entry))
    }

    /// A reference to each entry of a record's OPTABLE.
    pub(crate) fn optable(&self, record: IpRecord) -> impl Iterator<Item = Word> {
        let entries = |table: Word| (0..table.get(ENTRIES)).map(move |k| table.with(OFFSET, table.get(OFFSET) + k));
        [IpCell::Optable, IpCell::Added].into_iter().flat_map(move |cell| entries(self.ip(record, cell)))
    }

    fn optable_entry(&self, record: IpRecord, couple: Couple) -> Option<Word> {
        self.optable(record).nth(couple.offset().checked_sub(Couple::FIRST_CELL)?.into())
    }

    /// What a couple of a guest's code is called, as its interpreter declares it.
    pub(crate) fn instruction_name(&self, record: IpRecord, couple: Couple) -> Option<String> {
        match guest_marker(couple) {
            Some(marker) => Some(marker.to_owned()),
            None if couple.level() == GUEST_LEVEL => self.optable_entry(record, couple).map(|entry| self.actual(entry)),
            None => None,
        }
    }

    /// The instruction at a place, with its operands. `record` is the one that runs it, if it is a guest's.
    pub(crate) fn instruction_text(&self, place: &Place, record: Option<IpRecord>) -> Option<String> {
        let (object, instruction) = (self.programs.object(place.program), self.programs.instruction_at(place)?);
        let guests = record.and_then(|record| self.instruction_name(record, instruction.operator));
        let name = guests.or(instruction.name.map(printable)).unwrap_or(instruction.operator.to_string());
        Some(instruction.operands.iter().fold(name, |text, operand| format!("{text} {}", object.show(operand))))
    }

    /// Whether a record's instructions are microcode, so that its guest runs on the host.
    pub(crate) fn is_microcoded(&self, record: IpRecord) -> bool {
        let entry = self
            .optable(record)
            .next()
            .and_then(|entry| self.word(self.frame_address(FrameId::of(entry))? + entry.get(OFFSET) as u32));
        entry.is_some_and(|word| word.tag() == Tag::Program && word.has(MICROCODED))
    }

    /// A closure, or a guest's program counter, in words.
    pub(super) fn nest_word(&self, word: Word, seen_from: u16) -> Option<String> {
        if nest::is_counter(word) {
            let place = self.place(CodeAddress::of(word))?;
            return Some(format!(
                "{} in {}, line {}",
                place.location,
                self.programs.title(place.scope()),
                place.row.source.line
            ));
        }
        self.closure_text(word, seen_from)
    }
}
