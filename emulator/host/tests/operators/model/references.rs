//! Reading and writing through references.

use b6700_microcode::layout::*;
use b6700_microcode::word::{Tag, Word};

use super::Model;
use super::arithmetic::halves;
use super::exact::{self, Number, Precision, narrowed};
use super::heap::is_object;
use crate::state::{Cause, Frame, Outcome, State, require, tagged, word};

pub fn model(name: &str) -> Option<Model> {
    Some(match name {
        "VALC" => |state| state.value_call(false),
        "VALD" => |state| state.value_call(true),
        "STFF" => |state| {
            let top = state.peek(0);
            if top.tag() == Tag::Reference && !top.has(STUFFED) {
                let frame = state.display[top.get(LEVEL) as usize];
                state.poke(0, top.with(STUFFED, 1).with(ENVIRONMENT, frame.environment).with(LEVEL, 0));
            }
            Ok(())
        },
        "EVAL" => |state| {
            if state.peek(0).tag() == Tag::Reference {
                let end = state.follow(state.peek(0))?;
                if end.is_procedure() {
                    return state.enter_for_reference(end);
                }
                state.poke(0, if end.word.tag() == Tag::Descriptor { end.seen() } else { end.last });
            }
            Ok(())
        },
        "LOAD" => |state| {
            let address = state.address_of(state.peek(0))?;
            let found = state.read(address)?;
            state.pop();
            state.give(match found.tag() {
                Tag::Control | Tag::Program => Err(state.blame(found, Cause::InvalidOperand)),
                Tag::Descriptor => Ok(vec![copy(found, address)]),
                Tag::Double => state.operand_at(address),
                _ => Ok(vec![found]),
            })
        },
        "LODT" => |state| {
            let address = match state.peek(0) {
                top if top.tag() != Tag::Operand => state.address_of(top)?,
                top => state.privileged().and_then(|()| exact::integer(top))? as u64,
            };
            state.write(state.s, state.read(address)?)
        },
        "GKND" => |state| state.kind_in_cell().map(|kind| state.push(Word::operand(kind))),
        "CKND" => |state| {
            let (recorded, wanted) = (state.kind_in_cell()?, state.pop().bits());
            require(recorded == 0 || wanted == 0 || recorded == wanted, Cause::InvalidOperand)
        },
        "SKND" => |state| {
            let (wanted, actual) = (state.pop().bits(), state.pop());
            let is_heading = actual.tag() == Tag::Descriptor && !actual.has(INDEXED) && !actual.has(SIZE);
            state.push(match recorded_kind(actual) {
                recorded if wanted == 0 || recorded == wanted => actual,
                0 if actual.tag() == Tag::Reference => actual.with(ACTUAL_KIND, wanted),
                0 if is_heading => actual.with(SIZE, wanted),
                0 => actual,
                _ => word(Tag::Reference, &[(STUFFED, 1), (OFFSET, 1)]),
            });
            Ok(())
        },
        "STOD" => |state| state.store(false),
        "STON" => |state| state.store(true),
        "OVRD" => |state| state.overwrite(|_, _| vec![]),
        "OVRN" => |state| state.overwrite(|new, _| vec![new]),
        "RDLK" => |state| state.overwrite(|_, old| vec![old]),
        _ => return None,
    })
}

/// The end of a chain of IRWs and SIRWs.
#[derive(Clone, Copy)]
pub struct End {
    pub word: Word,
    pub address: u64,
    /// The frame that holds it.
    pub frame: Frame,
    /// The reference that names it.
    pub last: Word,
}

impl End {
    pub fn seen(self) -> Word {
        seen(self.word, self.address)
    }

    pub fn is_procedure(self) -> bool {
        is_procedure(self.word)
    }
}

pub fn is_procedure(word: Word) -> bool {
    word.tag() == Tag::Program && !word.has(LABEL) && !word.has(MICROCODED)
}

/// A copy of the descriptor at this address.
pub fn copy(descriptor: Word, address: u64) -> Word {
    let is_absent_mom = !descriptor.has(COPY) && !descriptor.has(PRESENT);
    if is_absent_mom { descriptor.with(ADDRESS, address) } else { descriptor }.with(COPY, 1)
}

/// The word at this address as it may lie on a stack, where a descriptor is always a copy.
pub fn seen(word: Word, address: u64) -> Word {
    if word.tag() == Tag::Descriptor { copy(word, address) } else { word }
}

fn recorded_kind(actual: Word) -> u64 {
    match actual.tag() {
        Tag::Reference => actual.get(ACTUAL_KIND),
        _ if of_words(actual).is_ok() && !actual.has(INDEXED) => actual.get(SIZE),
        _ => 0,
    }
}

pub fn has_size(descriptor: Word, size: Size) -> bool {
    descriptor.get(SIZE) == size as u64
}

pub fn is_pointer(word: Word) -> bool {
    word.tag() == Tag::Descriptor && has_size(word, Size::Pointer)
}

/// A descriptor of words, as against characters.
pub fn of_words(word: Word) -> Outcome<Word> {
    require(!is_pointer(word) && !has_size(word, Size::Characters), Cause::InvalidOperand)?;
    tagged(word, Tag::Descriptor)
}

impl State {
    /// One step along a chain.
    pub fn step(&self, reference: Word) -> Outcome<End> {
        let frame = match reference.has(STUFFED) {
            true => self.frame_named(reference)?,
            false => self.display[reference.get(LEVEL) as usize],
        };
        let address = frame.address + reference.get(OFFSET);
        Ok(End { word: self.read(address)?, address, frame, last: reference })
    }

    pub fn follow(&self, reference: Word) -> Outcome<End> {
        let end = self.step(tagged(reference, Tag::Reference)?)?;
        if end.word.tag() != Tag::Reference {
            return Ok(end);
        }
        self.require_of(end.word, end.word.has(STUFFED) || !reference.has(STUFFED), Cause::InvalidOperand)?;
        self.follow(end.word)
    }

    /// A copy made present, if its mom is.
    pub fn present(&mut self, copy: Word) -> Outcome<Word> {
        if copy.has(PRESENT) {
            return Ok(copy);
        }
        let mom = self.read(copy.get(ADDRESS))?;
        self.absent = copy;
        require(mom.has(PRESENT), Cause::Presence).map(|()| copy.with(PRESENT, 1).with(ADDRESS, mom.get(ADDRESS)))
    }

    pub fn address_of(&mut self, reference: Word) -> Outcome<u64> {
        if reference.tag() == Tag::Reference {
            return self.step(reference).map(|end| end.address);
        }
        self.element_address(reference)
    }

    pub fn element_address(&mut self, element: Word) -> Outcome<u64> {
        self.require_of(element, of_words(element).is_ok() && element.has(INDEXED), Cause::InvalidOperand)?;
        self.present(element).map(|element| element.get(ADDRESS) + element.get(INDEX))
    }

    pub fn require_writable(&mut self, reference: Word) -> Outcome<Word> {
        if reference.tag() == Tag::Reference {
            return Ok(reference);
        }
        let element = self.present(reference)?;
        self.require_of(element, !element.has(READ_ONLY), Cause::MemoryProtect)
    }

    /// The words of a single or a double.
    pub fn operand_at(&self, address: u64) -> Outcome<Vec<Word>> {
        let first = self.read(address)?;
        if first.tag() == Tag::Operand {
            return Ok(vec![first]);
        }
        self.require_of(seen(first, address), first.tag() == Tag::Double, Cause::InvalidOperand)?;
        Ok(vec![first, tagged(self.read(address + 1)?, Tag::Double)?])
    }

    /// The operand or object at an address, or in the element that a descriptor there names.
    pub fn value_at(&mut self, address: u64) -> Outcome<Vec<Word>> {
        match self.read(address)? {
            descriptor if descriptor.tag() == Tag::Descriptor => self.element_value(copy(descriptor, address)),
            object if is_object(object) => Ok(vec![object]),
            _ => self.operand_at(address),
        }
    }

    pub fn element_value(&mut self, element: Word) -> Outcome<Vec<Word>> {
        self.element_address(element).and_then(|address| self.value_at(address))
    }

    fn kind_in_cell(&mut self) -> Outcome<u64> {
        let reference = word(Tag::Reference, &[(COUPLE, self.syllable())]);
        self.step(reference).map(|end| recorded_kind(end.word))
    }

    fn value_call(&mut self, wants_double: bool) -> Outcome {
        let reference = word(Tag::Reference, &[(COUPLE, self.syllable())]);
        let end = self.follow(reference)?;
        if end.is_procedure() {
            return self.enter_for_value(end, wants_double);
        }
        self.require_of(end.word, !(wants_double && is_object(end.word)), Cause::InvalidOperand)?;
        let (value, is_direct) = (self.value_at(end.address)?, end.last == reference && end.word.tag() == Tag::Double);
        self.give(if wants_double || is_direct || is_object(value[0]) { Ok(value) } else { narrowed(&value) })
    }

    fn store(&mut self, keep: bool) -> Outcome {
        let (top, second) = (self.pop_item(), self.pop_item());
        let is_swapped = Number::from_words(&top).is_ok();
        let (reference, mut value) = if is_swapped { (second, top) } else { (top, second) };
        self.push_item(&[&value[..], &reference].concat());
        let &[mut reference] = &reference[..] else { return Err(Cause::InvalidOperand) };
        require(is_pointer(value[0]) || Number::from_words(&value).is_ok(), Cause::InvalidOperand)?;

        let (address, size, is_constant) = loop {
            let (address, size, is_constant) = if reference.tag() == Tag::Reference || is_pointer(value[0]) {
                let end = self.follow(reference)?;
                if end.is_procedure() {
                    return self.enter_for_reference(end);
                }
                let size = if end.last.has(ROUNDS) { Size::Integers } else { Size::Words };
                (end.address, size as u64, end.last.has(UNASSIGNABLE) && end.word.tag() != Tag::Double)
            } else {
                (self.element_address(reference)?, self.require_writable(reference)?.get(SIZE), false)
            };
            reference = self.read(address)?;
            let leads_on =
                reference.tag() == Tag::Reference || reference.tag() == Tag::Descriptor && reference.has(INDEXED);
            if is_pointer(value[0]) || !leads_on {
                break (address, size, is_constant);
            }
        };

        let (target, is_even) = (self.read(address)?, |word: Word| word.get(Word::TAG).is_multiple_of(2));
        let stored = if is_pointer(value[0]) {
            require(is_pointer(target), Cause::InvalidOperand).map(|()| value.clone())?
        } else if !is_even(target) {
            return Err(self.blame(seen(target, address), Cause::MemoryProtect));
        } else if is_constant {
            return Err(Cause::InvalidOperand);
        } else if target.tag() == Tag::Double || size == Size::Doubles as u64 {
            require(is_even(self.read(address + 1)?), Cause::MemoryProtect).map(|()| halves(&value, Tag::Double))?
        } else if size == Size::Integers as u64 {
            Precision::Single.integer(&Number::from_words(&value)?.value.rounded())?
        } else {
            narrowed(&value)?
        };
        (address..).zip(&stored).try_for_each(|(address, &word)| self.write(address, word))?;
        self.s -= 1 + value.len() as u64;
        if value.len() == stored.len() {
            value = stored;
        }
        self.give(Ok(if keep { value } else { vec![] }))
    }

    fn overwrite(&mut self, leaves: fn(Word, Word) -> Vec<Word>) -> Outcome {
        let depth = u64::from(self.peek(0).tag() == Tag::Operand);
        let (reference, new) = (self.peek(depth), self.peek(1 - depth));
        let address = self.address_of(reference)?;
        let old = self.read(address)?;
        self.s -= 2;
        self.require_writable(reference)?;
        self.write(address, new)?;
        self.give(Ok(leaves(new, old)))
    }
}
