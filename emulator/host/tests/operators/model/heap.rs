//! Records on the heap, objects, coroutines, and the cutting back of a stack for a handler.

use b6700_microcode::cells::HEAP_TABLE;
use b6700_microcode::layout::*;
use b6700_microcode::word::{Field, Tag, Word};

use super::Model;
use super::exact::integer;
use super::references::{End, is_procedure};
use crate::state::{Cause, Frame, Outcome, State, require, retag, tagged, word};

/// A request for no more words than this passes over a hole that is too small.
pub const SMALL_RECORD: u64 = 32;
pub const REACTIVATION_CELL: u64 = 2;
/// The bit that tells an object's reference from other words of tag 6, when `IS_OBJECT` is set.
const NOT_AN_OBJECT: Field = Field::new(46, 1);
const OLD_BASE: Field = Field::new(19, 20);
const NEWEST_MARK: Field = Field::new(39, 20);

pub fn model(name: &str) -> Option<Model> {
    Some(match name {
        "ALOC" => |state| {
            let (length, kind) = (state.peek(0).bits(), state.peek(1).bits());
            let record = state.new_record(kind, length)?;
            state.s -= 2;
            state.give(Ok(vec![word(Tag::Descriptor, &[(PRESENT, 1), (COPY, 1), (LENGTH, length), (ADDRESS, record)])]))
        },
        "MAKE" => |state| {
            let (cells, class) = (state.syllable(), state.syllable());
            state.make_frame(cells, class)
        },
        "MARK" => State::mark_records,
        "THIS" => |state| {
            let level = word(Tag::Reference, &[(COUPLE, state.syllable())]).get(LEVEL);
            state.give(Ok(vec![object_at(state.display[level as usize].environment)]))
        },
        "LDAT" => |state| {
            let (offset, object) = (state.syllable(), state.pop());
            state.read(record_of(object)? + offset).map(|contents| state.push(contents))
        },
        "ATTR" => |state| {
            let (offset, object) = (state.syllable(), state.pop());
            record_of(object).map(|record| {
                state.push(word(Tag::Reference, &[(STUFFED, 1), (ENVIRONMENT, record), (OFFSET, offset)]))
            })
        },
        "CLAS" => |state| {
            let object = state.pop();
            state.class_of(object).map(|class| state.push(Word::operand(class)))
        },
        "ISIN" => |state| {
            let (holds, _) = (state.top_is_in_range(), state.pop());
            state.give(Ok(vec![Word::operand(holds.into())]))
        },
        "QUAL" => |state| require(state.top_is_in_range() || !is_object(state.peek(0)), Cause::WrongClass),
        "RCVR" => |state| state.read(state.f + 1).map(|object| state.push(object)),
        "ENTM" => |state| {
            let method = state.pop();
            state.enter_method(method)
        },
        "ENTD" => |state| {
            let method = Word::new(Tag::Program, (0..3).fold(0, |bits, _| bits << 16 | state.syllable()));
            state.enter_method(method.with(SEGMENT, method.get(SEGMENT) + state.p.get(SEGMENT)).with(CONTROL, 0))
        },
        "SEND" => |state| {
            let (table, slot) = (word(Tag::Reference, &[(COUPLE, state.syllable())]), state.syllable());
            let (table, index) = (state.step(table)?.word, slot + state.class_of(state.read(state.f + 1)?)?);
            require(index < table.get(LENGTH), Cause::InvalidIndex)?;
            state.enter_method(state.read(table.get(ADDRESS) + index)?)
        },
        "DTCH" => State::detach,
        "ATCH" => State::attach,
        "ACTV" => |state| {
            let (offset, object) = (state.syllable(), state.pop());
            state.read(state.activation_of(object)? + offset).map(|contents| state.push(contents))
        },
        "DMRK" => |state| {
            let mark = state.read(state.f)?;
            require(mark.tag() == Tag::Control && !mark.has(ENTERED), Cause::Sequence)?;
            (state.s, state.f) = (state.f - 1, state.f - mark.get(DF));
            Ok(())
        },
        "CUTS" => |state| {
            state.privileged()?;
            let (top, mark, place) = (integer(state.pop())?, state.pop(), tagged(state.pop(), Tag::Program)?);
            (state.s, state.f, state.p) = (top as u64, mark.bits(), Word::operand(place.get(PLACE)));
            state.resume()
        },
        _ => return None,
    })
}

pub fn is_object(word: Word) -> bool {
    word.tag() == Tag::Software && word.has(IS_OBJECT) && !word.has(NOT_AN_OBJECT)
}

pub fn object_at(record: u64) -> Word {
    word(Tag::Software, &[(IS_OBJECT, 1), (ENVIRONMENT, record)])
}

fn record_of(object: Word) -> Outcome<u64> {
    require(is_object(object), Cause::NoneReference).map(|()| object.get(RECORD))
}

pub fn header(kind: u64, words: u64) -> Word {
    word(Tag::StepIndex, &[(RECORD_KIND, kind), (LENGTH, words)])
}

impl State {
    /// Takes a record of so many words from the first hole. Unless it is for characters, it is cleared.
    fn new_record(&mut self, kind: u64, length: u64) -> Outcome<u64> {
        let (words, table) = (length + 1, self.read(self.display[1].address + u64::from(HEAP_TABLE.offset()))?);
        let list = self.read(table.get(ADDRESS) + self.snr)?.bits();
        self.absent = Word::operand(words);
        require(list != 0 && self.read(list)? != Word::ZERO, Cause::HeapFull)?;
        let place = self.read(list)?.bits();
        let hole = self.read(place)?;
        match hole.get(LENGTH).checked_sub(words) {
            None => {
                require(words <= SMALL_RECORD, Cause::HeapFull)?;
                self.in_pieces = true;
                return self.write(list, Word::operand(hole.get(ADDRESS))).and_then(|()| self.new_record(kind, length));
            }
            Some(0) => self.write(list, Word::operand(hole.get(ADDRESS)))?,
            Some(left) => self
                .write(place + words, hole.with(LENGTH, left))
                .and(self.write(list, Word::operand(place + words)))?,
        }
        self.write(place, header(kind, words))?;
        if kind != RecordKind::Characters as u64 {
            self.memory[place as usize + 1..][..length as usize].fill(Word::ZERO);
        }
        Ok(place + 1)
    }

    pub fn make_frame(&mut self, cells: u64, class: u64) -> Outcome {
        let body = self.peek(0);
        require(is_procedure(body), Cause::InvalidOperand)?;
        let (record, mark) = (self.new_record(RecordKind::Frame as u64, 2 + cells)?, self.read(self.f)?);
        self.pop();
        self.write(record, mark.with(CLASS, class))?;
        self.write(record + 1, retag(self.p, Tag::Control))?;
        self.p = Word::operand(body.get(PLACE));
        self.write(self.f, mark.with(ENVIRONMENT, record).with(LL, body.get(LL)))?;
        self.write(self.f + 1, self.read(self.f + 1)?.with(ACTIVATION, 1))?;
        self.resume()
    }

    fn mark_records(&mut self) -> Outcome {
        self.privileged()?;
        let (count, first, mut list) = (integer(self.pop())? as u64, self.pop().bits(), self.pop().bits());
        for address in (first..first + count).rev() {
            let Some(record) = record_named(self.read(address)?).filter(|&record| record != 0) else { continue };
            let header = self.read(record - 1)?;
            if header.tag() == Tag::StepIndex && !header.has(MARKED) {
                self.write(record - 1, header.with(MARKED, 1).with(ADDRESS, list))?;
                list = record;
            }
        }
        self.give(Ok(vec![Word::operand(list)]))
    }

    fn class_of(&self, object: Word) -> Outcome<u64> {
        self.read(record_of(object)?).map(|mark| mark.get(CLASS))
    }

    fn top_is_in_range(&mut self) -> bool {
        let range = self.syllable()..=self.syllable();
        self.class_of(self.peek(0)).is_ok_and(|class| range.contains(&class))
    }

    pub fn enter_method(&mut self, method: Word) -> Outcome {
        let record = record_of(self.read(self.f + 1)?)?;
        require(is_procedure(method), Cause::UnmatchedVirtual)?;
        self.enter(End {
            word: method,
            address: 0,
            frame: Frame { environment: record, address: record },
            last: Word::ZERO,
        })
    }

    fn activation_of(&self, object: Word) -> Outcome<u64> {
        let (record, mut frame) = (record_of(object)?, self.f);
        loop {
            let mark = self.read(frame)?;
            if mark.get(ENVIRONMENT) == record && self.read(frame + 1)?.has(ACTIVATION) {
                return Ok(frame);
            }
            require(mark.has(DF), Cause::ObjectNotOperating)?;
            frame -= mark.get(DF);
        }
    }

    pub fn detach(&mut self) -> Outcome {
        let (result, object) = (self.peek(0), self.peek(1));
        let cell = record_of(object)? + REACTIVATION_CELL;
        if self.read(cell)? == Word::operand(1) {
            self.s -= 2;
            return Ok(());
        }
        let frame = self.activation_of(object)?;
        let frames = self.memory[frame as usize..=self.s as usize - 2].to_vec();
        let saved = self.new_record(RecordKind::Stack as u64, 2 + frames.len() as u64)?;
        let whereabouts = word(Tag::Operand, &[(OLD_BASE, frame - self.bosr), (NEWEST_MARK, self.f - frame)]);
        let contents = [retag(self.p, Tag::Control), whereabouts].into_iter().chain(frames);
        (saved..).zip(contents).try_for_each(|(address, word)| self.write(address, word))?;
        self.write(cell, word(Tag::Software, &[(RECORD, saved)]))?;
        self.leave_frame(frame, &[result])
    }

    fn attach(&mut self) -> Outcome {
        let cell = record_of(self.peek(0))? + REACTIVATION_CELL;
        let link = self.read(cell)?;
        require(
            link.tag() == Tag::Software && !link.has(IS_OBJECT) && !link.has(NOT_AN_OBJECT),
            Cause::ObjectNotDetached,
        )?;
        let (saved, base) = (link.get(RECORD), self.s);
        let words = self.read(saved - 1)?.get(LENGTH) - 3;
        require(base + words - 1 < self.losr, Cause::StackLimit)?;
        self.write(cell, Word::ZERO)?;
        let (place, whereabouts) = (self.read(saved)?, self.read(saved + 1)?);
        self.pop();
        for address in saved + 2..saved + 2 + words {
            let word = self.read(address)?;
            let names_a_frame = matches!(word.tag(), Tag::Reference | Tag::Control) && word.has(STUFFED);
            let within = word.get(DISPLACEMENT).checked_sub(whereabouts.get(OLD_BASE));
            let moved = within.filter(|_| names_a_frame && word.get(STACK) == self.snr);
            self.push(moved.map_or(word, |within| word.with(DISPLACEMENT, base - self.bosr + within)));
        }
        self.write(base, self.read(base)?.with(DF, base - self.f))?;
        self.write(base + 1, retag(self.p, Tag::Control).with(ACTIVATION, 1))?;
        (self.f, self.p) = (base + whereabouts.get(NEWEST_MARK), Word::operand(place.get(PLACE)));
        self.resume()
    }
}

/// The address on the heap that a word may lead to.
fn record_named(word: Word) -> Option<u64> {
    match word.tag() {
        Tag::Descriptor => word.has(PRESENT).then(|| word.get(ADDRESS)),
        Tag::Control if !word.has(ENTERED) => None,
        Tag::Control | Tag::Reference | Tag::Software => {
            (word.get(STACK) < FIRST_TASK_STACK.into()).then(|| word.get(ENVIRONMENT))
        }
        _ => None,
    }
}
