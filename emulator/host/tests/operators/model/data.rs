//! Scheme's values: atoms, pairs, vectors, exact and inexact arithmetic, closures and tail calls.
//!
//! The cases always leave room on the heap. What happens when it is full is tested by running programs with a
//! collection before every allocation.

use b6700_microcode::cells::{HEAP_TABLE, MISUSE_PROCEDURE};
use b6700_microcode::datum::{DatumType, Misuse, Special, atom};
use b6700_microcode::layout::*;
use b6700_microcode::word::{Field, Tag, Word};

use super::Model;
use super::exact::Precision::Single;
use super::exact::{Exact, Number};
use super::heap::{header, is_object};
use super::references::End;
use crate::state::{Cause, Outcome, State, require, word};

/// In a closure's PCW.
pub const HEADING: Field = Field::new(45, 10);
pub const TAKES_MORE: u64 = 256;
const KEEPS_CALLER: u64 = 512;
pub const NO_VALUE: Word = Word::new(Tag::Software, 0);
const LONGEST_VECTOR: u64 = 1 << 18;

/// Why an operator stops short.
enum Stop {
    /// It refuses this value, for a reason that is a type or a `Misuse`.
    Refusal(u64, Word),
    Fault(Cause),
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Stop {
        Stop::Fault(cause)
    }
}

type Done<T = ()> = Result<T, Stop>;

pub fn model(name: &str) -> Option<Model> {
    Some(match name {
        "LDCL" => |state| {
            let cell = state.cell_after();
            state.push(Word::ZERO);
            state.replace_top(1, |state, _| defined(state.read(cell)?))
        },
        "STCL" => |state| {
            let (cell, value) = (state.cell_after(), state.pop());
            state.write(cell, value)
        },
        "UNBX" => |state| state.replace_top(1, |state, top| defined(state.read(top[0].get(RECORD))?)),
        "ATOM" => |state| state.replace_top(0, |state, _| Ok(state.atom_after())),
        "ISAT" => |state| state.replace_top(1, |state, top| Ok(truth(top[0] == state.atom_after()))),
        "BOOL" => |state| state.replace_top(1, |_, top| Ok(atom(DatumType::Special, top[0].bits() as u32 & 1))),
        "ISTY" => |state| state.replace_top(1, |state, top| Ok(truth(typed(top[0], state.syllable()).is_ok()))),
        "MKAT" => |state| {
            state.replace_top(1, |state, top| {
                let kind = state.syllable();
                Ok(value_of(kind, 0).with(ATOM_CODE, below(top[0], ATOM_CODE.mask() + 1)?))
            })
        },
        "CODE" => |state| {
            state.replace_top(1, |state, top| Ok(Word::operand(typed(top[0], state.syllable())?.get(ATOM_CODE))))
        },
        "CONS" => |state| state.replace_top(2, |state, top| Ok(state.new_datum(DatumType::Pair as u64, top))),
        "CAR" => |state| state.replace_top(1, |state, top| Ok(state.read(pair(top[0])?)?)),
        "CDR" => |state| state.replace_top(1, |state, top| Ok(state.read(pair(top[0])? + 1)?)),
        "SETR" => |state| {
            state.replace_top(2, |state, top| {
                let half = state.syllable() % 2;
                state.write(pair(top[0])? + half, top[1])?;
                Ok(special(Special::Unspecified))
            })
        },
        "VNEW" => |state| {
            state.replace_top(2, |state, top| {
                let (length, kind) = (below(top[0], LONGEST_VECTOR + 1)?, state.syllable());
                Ok(state.new_datum(kind, &vec![top[1]; length as usize]))
            })
        },
        "VLEN" => |state| state.replace_top(1, |state, top| state.elements(top[0]).map(Word::operand)),
        "VREF" => |state| {
            state.replace_top(2, |state, top| {
                let index = below(top[1], state.elements(top[0])?)?;
                Ok(state.read(top[0].get(RECORD) + index)?)
            })
        },
        "VSET" => |state| {
            state.replace_top(3, |state, top| {
                let index = below(top[1], state.elements(top[0])?)?;
                Ok(state.write(top[0].get(RECORD) + index, top[2]).map(|()| top[0])?)
            })
        },

        "XADD" => |state| state.replace_top(2, |_, top| arithmetic(top, false, |b, a| Ok(b.plus(a)))),
        "XSUB" => |state| state.replace_top(2, |_, top| arithmetic(top, false, |b, a| Ok(b.minus(a)))),
        "XMUL" => |state| state.replace_top(2, |_, top| arithmetic(top, false, |b, a| Ok(b.times(a)))),
        "XDIV" => |state| state.replace_top(2, |_, top| arithmetic(top, true, Exact::over)),
        "XQUO" => |state| state.replace_top(2, |_, top| division(top, |b, a| b / a)),
        "XREM" => |state| state.replace_top(2, |_, top| division(top, |b, a| b % a)),
        "XMOD" => |state| state.replace_top(2, |_, top| division(top, |b, a| (b % a + a) % a)),

        "CLOS" => |state| {
            state.replace_top(1, |state, top| {
                let frame = state.display[LEVEL.of(state.syllable()) as usize];
                let link = word(Tag::Reference, &[(STUFFED, 1), (ENVIRONMENT, frame.environment)]);
                let pcw = top[0].with(HEADING, state.syllable());
                Ok(state.new_datum(DatumType::Procedure as u64, &[link, pcw]))
            })
        },
        "FLAT" => |state| {
            let count = state.syllable() as usize;
            state.replace_top(count + 1, |state, top| {
                let mscw = word(Tag::Control, &[(ENTERED, 1), (LL, 3), (ENVIRONMENT, state.display[2].environment)]);
                let contents = [&[mscw, top[count].with(HEADING, state.syllable())], &top[..count]].concat();
                Ok(state.new_datum(DatumType::Procedure as u64, &contents))
            })
        },
        "CALL" => |state| state.refusing(0, |state| Ok(state.enter(state.open_closure()?)?)),
        "TAIL" => |state| state.refusing(0, State::tail_call),
        "REST" => |state| {
            let parameters = state.syllable();
            state.in_pieces = true;
            while state.s - state.display[state.level()].address - 1 > parameters {
                state.replace_top(2, |state, top| Ok(state.new_datum(DatumType::Pair as u64, top)))?;
            }
            Ok(())
        },
        "SPRD" => |state| {
            state.in_pieces = true;
            while let Ok(record) = pair(state.peek(0)) {
                state.poke(0, state.read(record)?);
                state.push(state.read(record + 1)?);
            }
            state.refusing(1, |state| match state.peek(0) {
                end if end == special(Special::EmptyList) => {
                    state.pop();
                    Ok(())
                }
                other => Err(Stop::Refusal(Misuse::CannotSpread as u64, other)),
            })
        },
        _ => return None,
    })
}

pub fn special(code: Special) -> Word {
    atom(DatumType::Special, code as u32)
}

fn value_of(kind: u64, record: u64) -> Word {
    word(Tag::Software, &[(IS_OBJECT, 1), (RECORD, record), (DATUM_TYPE, kind)])
}

fn truth(holds: bool) -> Word {
    Word::operand(holds.into())
}

fn defined(value: Word) -> Done<Word> {
    if value == NO_VALUE { Err(Stop::Refusal(Misuse::Unassigned as u64, Word::ZERO)) } else { Ok(value) }
}

fn typed(value: Word, kind: u64) -> Done<Word> {
    if is_object(value) && value.get(DATUM_TYPE) == kind { Ok(value) } else { Err(Stop::Refusal(kind, value)) }
}

/// The address of a pair's first word.
fn pair(value: Word) -> Done<u64> {
    typed(value, DatumType::Pair as u64).map(|pair| pair.get(RECORD))
}

fn exact_integer(value: Word) -> Done<i64> {
    let is_exact = value.tag() == Tag::Operand && !value.has(INEXACT);
    let integer = b6700_microcode::number::to_integer(value).filter(|_| is_exact);
    integer.ok_or(Stop::Refusal(Misuse::NotAnInteger as u64, value))
}

fn below(value: Word, limit: u64) -> Done<u64> {
    let index = u64::try_from(exact_integer(value)?).ok().filter(|&index| index < limit);
    index.ok_or(Stop::Refusal(Misuse::OutOfRange as u64, value))
}

fn arithmetic(top: &[Word], always_real: bool, operation: fn(&Exact, &Exact) -> Outcome<Exact>) -> Done<Word> {
    let number = |value| Number::from_words(&[value]).map_err(|_| Stop::Refusal(Misuse::NotANumber as u64, value));
    let result = operation(&number(top[0])?.value, &number(top[1])?.value)?;
    Ok(if always_real || top.iter().any(|operand| operand.has(INEXACT)) {
        result.to_words_or_zero(Single, Exact::nearest)?[0].with(INEXACT, 1)
    } else {
        Single.integer(&result.cut())?[0]
    })
}

fn division(top: &[Word], operation: fn(i64, i64) -> i64) -> Done<Word> {
    let (dividend, divisor) = (exact_integer(top[0])?, exact_integer(top[1])?);
    require(divisor != 0, Cause::DivideByZero)?;
    Ok(Single.integer(&operation(dividend, divisor).into())?[0])
}

impl State {
    /// Replaces the top words, which `result` is given deepest first.
    fn replace_top(&mut self, count: usize, result: impl FnOnce(&mut State, &[Word]) -> Done<Word>) -> Outcome {
        self.refusing(count as u64, |state| {
            let top = state.memory[state.s as usize + 1 - count..][..count].to_vec();
            let result = result(state, &top)?;
            state.s -= count as u64;
            state.push(result);
            Ok(())
        })
    }

    /// A refusal calls the program's first procedure, and leaves anything in the place of the operands.
    fn refusing(&mut self, operands: u64, work: impl FnOnce(&mut State) -> Done) -> Outcome {
        match work(self) {
            Ok(()) => Ok(()),
            Err(Stop::Fault(cause)) => Err(cause),
            Err(Stop::Refusal(reason, value)) => {
                let reporter = self.step(word(Tag::Reference, &[(COUPLE, MISUSE_PROCEDURE.syllable().into())]))?;
                require(reporter.is_procedure(), Cause::InvalidOperand)?;
                self.dead.push(self.s + 1 - operands..self.s + 1);
                self.mark();
                self.push_item(&[Word::ZERO, Word::operand(reason), value]);
                self.enter(reporter)
            }
        }
    }

    fn cell_after(&mut self) -> u64 {
        let couple = self.syllable();
        self.display[LEVEL.of(couple) as usize].address + OFFSET.of(couple)
    }

    fn atom_after(&mut self) -> Word {
        Word::from_bits(special(Special::False).bits() | self.syllable())
    }

    /// How many elements a value has, which must be of the type in the next syllable.
    fn elements(&mut self, value: Word) -> Done<u64> {
        let record = typed(value, self.syllable())?.get(RECORD);
        Ok(self.read(record - 1)?.get(LENGTH) - 1)
    }

    /// Takes a record from the front of the first hole.
    pub fn new_datum(&mut self, kind: u64, contents: &[Word]) -> Word {
        let table = self.memory[self.display[1].address as usize + usize::from(HEAP_TABLE.offset())];
        let holes = self.memory[(table.get(ADDRESS) + self.snr) as usize].bits() as usize;
        let (place, length) = (self.memory[holes].bits() as usize, contents.len() + 1);
        let hole = self.memory[place];
        self.memory[place + length] = hole.with(LENGTH, hole.get(LENGTH) - length as u64);
        self.memory[holes] = Word::operand((place + length) as u64);
        self.memory[place] = header(RecordKind::Row as u64, length as u64);
        self.memory[place + 1..][..contents.len()].copy_from_slice(contents);
        value_of(kind, place as u64 + 1)
    }

    fn open_closure(&self) -> Done<End> {
        let closure = typed(self.read(self.f + 1)?, DatumType::Procedure as u64)?;
        let (address, given) = (closure.get(RECORD), self.s - self.f - 1);
        let (link, pcw) = (self.read(address)?, self.read(address + 1)?);
        let required = pcw.get(HEADING) % TAKES_MORE;
        if given < required || (given > required && pcw.get(HEADING) & TAKES_MORE == 0) {
            return Err(Stop::Refusal(Misuse::WrongArgumentCount as u64, Word::operand(given)));
        }
        let frame = self.frame_named(if link.tag() == Tag::Reference { link } else { closure })?;
        Ok(End { word: pcw, address: address + 1, frame, last: closure })
    }

    fn tail_call(&mut self) -> Done {
        let callee = self.read(self.f + 1)?;
        let end = if callee.tag() == Tag::Reference { self.follow(callee)? } else { self.open_closure()? };
        require(end.is_procedure(), Cause::InvalidOperand)?;
        if callee.tag() != Tag::Reference && end.word.get(HEADING) & KEEPS_CALLER != 0 {
            return Ok(self.enter(end)?);
        }
        let frame = self.display[self.level()].address;
        let back = self.read(frame + 1)?.with(ACTIVATION, 0);
        require(!back.has(OWNS), Cause::Sequence)?;

        // The same as a call from the place that the running procedure would have returned to.
        let arguments = self.memory[self.f as usize + 2..=self.s as usize].to_vec();
        (self.f, self.s, self.p) = (frame, frame + 1, Word::operand(back.get(PLACE)).with(CONTROL, 0));
        self.push_item(&arguments);
        let entered = self.enter(end);
        self.write(frame + 1, back)?;
        Ok(entered?)
    }
}
