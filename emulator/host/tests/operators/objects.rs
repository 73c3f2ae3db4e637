//! Worlds with a heap, and in them the cases of the operators that need one.

use b6700_microcode::cells::HEAP_TABLE;
use b6700_microcode::code::Couple;
use b6700_microcode::layout::*;
use b6700_microcode::word::{Tag, Word};

use crate::model::heap::{REACTIVATION_CELL, SMALL_RECORD, header, object_at};
use crate::model::references::End;
use crate::state::{SEGMENTS, word};
use crate::world::World;

/// These lie in a part of the segment table that no world uses.
const HEAP_OF_STACK: u64 = SEGMENTS + 10;
const LIST_OF_HOLES: u64 = SEGMENTS + 30;
const METHODS: u64 = SEGMENTS + 40;
const HEAP: u64 = SEGMENTS + 100;
const SECOND_HEAP: u64 = SEGMENTS + 400;

const CLASSES: u64 = 6;
const ATTRIBUTES: u64 = 4;

impl World {
    /// Sets up the operands of an operator that needs a heap, and gives the syllables that follow it.
    pub fn prepare_objects(&mut self, name: &str) -> Vec<u16> {
        self.give_holes(HEAP, &[250]);
        let object = self.running_object();
        let perhaps_none = if self.chance(6) { Word::ZERO } else { object };
        let range = vec![self.rng.u16(..CLASSES as u16), self.rng.u16(..2 * CLASSES as u16)];
        let (operands, inline) = match name {
            "ALOC" => {
                (vec![Word::operand(self.rng.u64(1..7)), Word::operand(self.rng.u64(..2 * SMALL_RECORD))], vec![])
            }
            "MAKE" => (vec![self.entered_for_making()], range),
            "MARK" => (self.words_to_mark(object), vec![]),
            "THIS" => (vec![], vec![Couple::new(self.state.level() as u8 - 1, 0).unwrap().syllable()]),
            "LDAT" | "ATTR" => (vec![perhaps_none], vec![self.rng.u16(..2 + ATTRIBUTES as u16)]),
            "CLAS" => (vec![perhaps_none], vec![]),
            "ISIN" | "QUAL" => (vec![perhaps_none], range),
            "RCVR" | "ENTM" | "ENTD" | "SEND" => self.method_call(name, perhaps_none),
            "ACTV" => (vec![self.suspended_or_not(object, perhaps_none)], vec![self.rng.u16(..3)]),
            "DTCH" => (vec![self.suspended_or_not(object, perhaps_none), self.single()], vec![]),
            "ATCH" => (vec![self.detached(object, perhaps_none)], vec![]),
            "DMRK" => (self.perhaps_marked(), vec![]),
            _ => (self.place_to_cut_to(), vec![]),
        };
        // An operator may take its operands from A and B, so there must be words to fill those with.
        self.state.push_item(&[Word::ZERO; 2]);
        self.state.push_item(&operands);
        self.few_holes();
        inline
    }

    fn give_holes(&mut self, mut place: u64, sizes: &[u64]) {
        let table = word(Tag::Descriptor, &[(PRESENT, 1), (LENGTH, 19), (ADDRESS, HEAP_OF_STACK)]);
        self.set(self.state.display[1].address + u64::from(HEAP_TABLE.offset()), table);
        self.set(HEAP_OF_STACK + self.state.snr, Word::operand(LIST_OF_HOLES));
        let mut next = 0;
        for &size in sizes {
            (place..place + size).for_each(|address| self.set(address, Word::operand(address)));
            self.set(place, header(RecordKind::Hole as u64, size).with(ADDRESS, next));
            (next, place) = (place, place + size);
        }
        self.set(LIST_OF_HOLES, Word::operand(next));
    }

    /// Some are too small, some fit exactly, and sometimes there are none.
    fn few_holes(&mut self) {
        let sizes: Vec<_> = (0..self.rng.u8(..4)).map(|_| self.pick(&[3, 5, 8, 20, 60, 100])).collect();
        self.give_holes(SECOND_HEAP, &sizes);
        if self.chance(20) {
            self.set(HEAP_OF_STACK + self.state.snr, Word::ZERO);
        }
    }

    /// A procedure of a segment that is present, declared at this level.
    fn present_procedure(&mut self, level: u64) -> Word {
        self.procedure(level).with(SEGMENT, self.pick(&[0, 1024]))
    }

    /// Enters a new frame, and gives the PCW of a body for it.
    fn entered_for_making(&mut self) -> Word {
        let level = self.state.level() as u64;
        self.state.mark();
        self.state.push(Word::ZERO);
        let (word, frame) = (self.present_procedure(level), self.state.display[level as usize]);
        self.state.enter(End { word, address: 0, frame, last: Word::ZERO }).unwrap();
        if self.chance(9) { Word::ZERO } else { self.procedure(level + 1) }
    }

    /// Makes an object, and leaves its statements running.
    fn running_object(&mut self) -> Word {
        self.entered_for_making();
        let (body, class) = (self.present_procedure(self.state.level() as u64), self.rng.u64(1..=CLASSES));
        self.state.push(body);
        self.state.make_frame(ATTRIBUTES, class).unwrap();
        let record = self.state.display[self.state.level() - 1].address;
        for address in record + 3..record + 2 + ATTRIBUTES {
            let value = self.single();
            self.set(address, value);
        }
        object_at(record)
    }

    fn words_to_mark(&mut self, object: Word) -> Vec<Word> {
        let (first, record) = (self.state.f, object.get(RECORD));
        let row = word(Tag::Descriptor, &[(PRESENT, self.rng.u64(..2)), (ADDRESS, record)]);
        let on_stack = self.reference_below(u64::MAX);
        self.state.push_item(&[row, object, on_stack, Word::new(Tag::Software, 0), Word::new(Tag::Program, 0)]);
        let first = first + self.rng.u64(..3);
        [self.rng.u64(..99), first, self.rng.u64(..=self.state.s + 1 - first)].map(Word::operand).to_vec()
    }

    fn method_call(&mut self, name: &str, receiver: Word) -> (Vec<Word>, Vec<u16>) {
        let level = self.state.level() as u64 - 1;
        for address in METHODS..METHODS + CLASSES + 2 {
            let method = if self.chance(5) { Word::ZERO } else { self.procedure(level) };
            self.set(address, method);
        }
        let table = Couple::new(1, 5).unwrap();
        let descriptor = word(Tag::Descriptor, &[(PRESENT, 1), (LENGTH, CLASSES + 2), (ADDRESS, METHODS)]);
        self.set(self.state.display[1].address + u64::from(table.offset()), descriptor);
        self.state.mark();
        self.state.push(receiver);
        match name {
            "ENTM" => (vec![self.state.memory[METHODS as usize]], vec![]),
            "ENTD" => {
                let method = self.procedure(level).with(SEGMENT, self.rng.u64(..2));
                (vec![], [32, 16, 0].map(|shift| (method.bits() >> shift) as u16).to_vec())
            }
            "SEND" => (vec![], vec![table.syllable(), self.rng.u16(..4)]),
            _ => (vec![], vec![]),
        }
    }

    /// Has the object call one of its methods, with words on the stack that name frames inside and outside it.
    fn call_deeper(&mut self, object: Word) {
        let (own, older) = (self.state.frame_at(self.state.f), self.state.frame_at(self.state.bosr + 1));
        let method = self.present_procedure(self.state.level() as u64 - 1);
        self.state.mark();
        self.state.push(object);
        self.state.enter_method(method).unwrap();
        for (tag, frame) in
            [(Tag::Reference, own), (Tag::Reference, older), (Tag::Descriptor, own), (Tag::Reference, own)]
        {
            let stuffed = (!self.chance(4)).into();
            self.state.push(word(tag, &[(STUFFED, stuffed), (ENVIRONMENT, frame.environment)]));
        }
    }

    /// The operand for an object that is mostly running, and otherwise detached or a prefixed block.
    fn suspended_or_not(&mut self, object: Word, operand: Word) -> Word {
        match self.rng.u8(..8) {
            0 => self.detach(object),
            1 => self.set(object.get(RECORD) + REACTIVATION_CELL, Word::operand(1)),
            2..5 => self.call_deeper(object),
            _ => {}
        }
        operand
    }

    fn detach(&mut self, object: Word) {
        self.state.push_item(&[object, object]);
        self.state.detach().unwrap();
    }

    /// The operand for an object that has mostly been detached, at another depth than the present one.
    fn detached(&mut self, object: Word, operand: Word) -> Word {
        if !self.chance(8) {
            self.call_deeper(object);
            self.state.push_item(&[Word::ZERO; 20]);
            self.detach(object);
            self.state.push_item(&[Word::ZERO; 3][..self.rng.usize(..=3)]);
        }
        if self.chance(8) {
            self.state.losr = self.state.s + 20;
        }
        operand
    }

    fn perhaps_marked(&mut self) -> Vec<Word> {
        if !self.chance(4) {
            self.state.mark();
        }
        Vec::new()
    }

    fn place_to_cut_to(&mut self) -> Vec<Word> {
        let (frame, level) = (self.state.f, self.state.level() as u64);
        let place = if self.chance(8) { Word::ZERO } else { self.procedure(level - 1) };
        self.running_object();
        vec![place, Word::operand(frame), Word::operand(frame + 1)]
    }
}
