//! The bench: one operator, on a stack that the user has typed, in a machine that has not been booted.
//!
//! Memory holds the frames of levels 0, 1 and 2, and one segment with the instruction in it. The operands are the
//! cells of level 2, so `[2,2]` is a reference to the first. There is no MCP, so an interrupt halts the machine.

use std::sync::Arc;

use b6700_host::{Configuration, Input, Machine};
use b6700_inspect::text::counted;
use b6700_microcode::cells::INTERRUPT_PROCEDURE;
use b6700_microcode::code::{self, Couple, Position};
use b6700_microcode::layout::*;
use b6700_microcode::microword::{Register, Slot, Vector};
use b6700_microcode::number::to_integer;
use b6700_microcode::operator::{Inline, Operator};
use b6700_microcode::word::{Tag, Word};
use b6700_runner::{Microprogram, Runner};

use crate::debugger::Debugger;
use crate::error::{Error, Result};
use crate::expression::{Evaluator, Expression, bracket_step};
use crate::run::ReversibleRun;

/// The stack lies below this address. Above it are the segment table, and then the code and any rows.
const STACK_WORDS: u64 = 1 << 13;
const MEMORY: usize = 1 << 15;
/// The most operands, and the most elements in all their rows.
const MAX_WORDS: usize = 1000;

/// Memory as it is being filled.
struct Layout {
    stack: Vec<Word>,
    /// What lies after the segment table.
    heap: Vec<Word>,
    display: Vec<Word>,
}

impl Layout {
    const HEAP: u64 = STACK_WORDS + FIRST_PROGRAM_SEGMENT as u64 + 1;

    fn open_frame(&mut self) {
        let (address, parent) = (self.stack.len() as u64, self.display.last().copied());
        let mscw = Word::new(Tag::Control, 0).with(ENTERED, 1).with(LL, self.display.len() as u64);
        let linked =
            |parent: Word| mscw.with(ENVIRONMENT, parent.get(ENVIRONMENT)).with(DF, address - parent.get(ADDRESS));
        let rcw = Word::new(Tag::Control, 0).with(LL, mscw.get(LL).saturating_sub(1));
        self.stack.extend([parent.map_or(mscw, linked), rcw.with(SEGMENT, FIRST_PROGRAM_SEGMENT.into())]);
        self.display.push(Word::ZERO.with(DISPLACEMENT, address).with(ADDRESS, address));
    }

    fn row(&mut self, tag: Tag, words: Vec<Word>) -> Word {
        let descriptor = present(tag, Layout::HEAP + self.heap.len() as u64, words.len() as u64);
        self.heap.extend(words);
        descriptor
    }
}

fn present(tag: Tag, address: u64, length: u64) -> Word {
    Word::new(tag, 0).with(PRESENT, 1).with(LENGTH, length).with(ADDRESS, address)
}

/// Splits at blanks and commas, except within brackets.
fn items(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |character: char| {
        depth += bracket_step(character);
        depth == 0 && (character == ',' || character.is_whitespace())
    };
    let ends: Vec<_> = text.match_indices(separates).map(|(at, found)| (at, at + found.len())).collect();
    let starts = std::iter::once(0).chain(ends.iter().map(|&(_, after)| after));
    let pieces = starts.zip(ends.iter().map(|&(at, _)| at).chain([text.len()])).map(|(start, end)| &text[start..end]);
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// A number, a truth value, a couple, which is an IRW, or `TAG:HEXADECIMAL`.
fn word(evaluator: &Evaluator, text: &str) -> Result<Word> {
    if let Some((tag, digits)) = text.split_once(':').filter(|(tag, _)| tag.len() == 1) {
        let value = u64::from_str_radix(digits, 16).ok().filter(|&value| value <= Word::VALUE.mask());
        let tagged = tag.parse().ok().filter(|&tag| tag <= Word::TAG.mask()).zip(value);
        let tagged = tagged.map(|(tag, value)| Word::operand(value).with(Word::TAG, tag));
        return tagged.ok_or_else(|| {
            Error::usage("a tagged word is a tag from 0 to 7, a colon, and up to 12 hexadecimal digits")
        });
    }
    match Expression::parse(text)? {
        Expression::Couple(couple) => Ok(Word::new(Tag::Reference, couple.syllable().into())),
        expression => evaluator.word(&expression),
    }
}

fn inline(kind: Inline, operand: Word) -> Result<Vec<u16>> {
    let number =
        to_integer(operand).and_then(|number| u16::try_from(number).ok()).filter(|_| operand.tag() == Tag::Operand);
    let syllables = match kind {
        Inline::Couple => (operand.tag() == Tag::Reference).then(|| vec![operand.get(COUPLE) as u16]),
        Inline::Number => number.map(|number| vec![number]),
        Inline::Target => number.map(|number| vec![Position(number).syllable()]),
        Inline::Literal | Inline::Entry | Inline::Text => {
            Some(code::syllables(operand)[3 - kind.syllables()..].to_vec())
        }
    };
    syllables.ok_or_else(|| Error::usage(format!("that inline operand is not a {kind}")))
}

fn machine(
    microprogram: &Microprogram,
    operator: &Operator,
    operands: &[&str],
    evaluator: &Evaluator,
) -> Result<Machine> {
    let mut layout = Layout { stack: vec![Word::ZERO], heap: Vec::new(), display: Vec::new() };
    layout.open_frame();
    let table = present(Tag::Descriptor, STACK_WORDS, Layout::HEAP - STACK_WORDS);
    layout.stack.extend([table, present(Tag::Descriptor, 0, STACK_WORDS), Word::ZERO]);
    layout.stack.extend(&microprogram.entries);
    layout.open_frame();
    layout.stack.extend([Word::ZERO; (INTERRUPT_PROCEDURE.offset() + 1 - Couple::FIRST_CELL) as usize]);
    layout.open_frame();

    let (inline_operands, stack_operands) = operands.split_at(operator.inline.len());
    let mut syllables = vec![operator.couple.syllable()];
    for (declared, text) in operator.inline.iter().zip(inline_operands) {
        syllables.extend(inline(declared.kind, word(evaluator, text)?)?);
    }
    let segment = layout.row(Tag::Control, code::pack(&syllables).collect());
    let row_in = |text| str::strip_prefix(text, '(')?.strip_suffix(')').map(items);
    let rows: Vec<_> = stack_operands.iter().copied().map(row_in).collect();
    if rows.len().max(rows.iter().flatten().map(Vec::len).sum()) > MAX_WORDS {
        return Err(Error::usage(format!("the bench holds at most {MAX_WORDS} operands, and as many elements")));
    }
    for (text, row) in stack_operands.iter().zip(rows) {
        let operand = match row {
            Some(elements) => {
                let elements = elements.into_iter().map(|text| word(evaluator, text)).collect::<Result<_>>()?;
                layout.row(Tag::Descriptor, elements).with(COPY, 1)
            }
            None => word(evaluator, text)?,
        };
        layout.stack.push(operand);
    }

    let mut machine = Machine::new(Configuration {
        microwords: &microprogram.words,
        memory_words: MEMORY,
        ..Configuration::default()
    });
    let p = Word::ZERO.with(LL, 2).with(SEGMENT, FIRST_PROGRAM_SEGMENT.into()).bits();
    let registers = [
        (Register::S, layout.stack.len() as u64 - 1),
        (Register::F, layout.display[2].get(ADDRESS)),
        (Register::Losr, STACK_WORDS),
        (Register::P, p),
        (Register::Pbr, segment.bits()),
        (Register::Segments, STACK_WORDS),
    ];
    let display = (0..).zip(&layout.display).map(|(level, word)| (Register::display(level), word.bits()));
    let registers = display.chain(registers).map(|(register, value)| Input::Register(Slot::whole(register), value));
    let words =
        (0..).zip(layout.stack).chain((Layout::HEAP as u32 - 1..).zip([segment].into_iter().chain(layout.heap)));
    let inputs = registers.chain(words.map(|(address, word)| Input::Word(address, word)));
    inputs.chain([Input::Jump(Vector::NextOperator as u16)]).for_each(|input| machine.apply(&input));
    Ok(machine)
}

impl Debugger {
    /// Puts an operator on the bench. `text` has its name, its inline operands, and then the stack from the bottom up.
    pub(crate) fn mount_bench(&mut self, text: &str) -> Result<()> {
        let microprogram = Microprogram::assemble(self.microcode.layers.clone(), &*self.storage)?;
        let (items, operators) = (items(text), microprogram.firmware.operators());
        let (name, operands) =
            items.split_first().ok_or_else(|| Error::usage("`bench` needs an operator, as in `bench ADD 1 2`"))?;
        let operator = operators.iter().find(|operator| operator.name.eq_ignore_ascii_case(name));
        let operator =
            operator.ok_or_else(|| Error::unknown("operator", name, operators.iter().map(|one| one.name.as_str())))?;
        let needed = operator.inline.len() + operator.takes.len();
        if operands.len() < needed {
            let error = Error::usage(format!("{} needs {}", operator.name, counted(needed as u64, "operand")));
            return Err(error.note(format!("It is declared as `{}`.", operator.heading())));
        }
        let inspector = self.run.inspector();
        let machine =
            machine(&microprogram, operator, operands, &Evaluator::new(&inspector, self.selected_frame(&inspector)))?;
        let bench = Runner::new(machine, microprogram, Arc::clone(self.run.programs())).on_bench();
        let displaced = std::mem::replace(&mut self.run, ReversibleRun::new(bench));
        self.set_aside.get_or_insert(displaced);
        self.forget_stop();
        Ok(())
    }

    /// Goes back to the booted machine, and says whether it had been left.
    pub(crate) fn leave_bench(&mut self) -> bool {
        let Some(booted) = self.set_aside.take() else { return false };
        self.run = booted;
        self.forget_stop();
        true
    }
}
