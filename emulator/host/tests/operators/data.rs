//! Cases for the operators on Scheme's values, and for the collector's loops. Each needs a heap in good order.

use b6700_microcode::cells::{HEAP_TABLE, MISUSE_PROCEDURE};
use b6700_microcode::code::Couple;
use b6700_microcode::datum::{DatumType, Special, atom};
use b6700_microcode::layout::*;
use b6700_microcode::number::from_integer;
use b6700_microcode::operator::Operator;
use b6700_microcode::word::{Tag, Word};

use crate::model::data::{ARITY, NO_VALUE, TAKES_MORE, special};
use crate::model::{collector, data};
use crate::operands::Case;
use crate::state::{SEGMENTS, word};
use crate::world::World;

/// The heap lies in the part of the segment table that no segment uses: a table, the head of the holes, and a chunk.
const TABLE: u64 = SEGMENTS + 10;
const HOLES: u64 = TABLE + 20;
const CHUNK: u64 = HOLES + 1;
const CHUNK_WORDS: u64 = 950;

impl World {
    /// A case for an operator, if it is one of these.
    pub fn data_case(&mut self, operator: &Operator) -> Option<Case> {
        let name = operator.name.as_str();
        data::model(name).or(collector::model(name))?;
        self.open_data_heap();
        let floor = self.state.s;
        self.push_values(4);
        let syllables = [vec![operator.couple.syllable()], self.data_operands(name)].concat();
        self.write_code(&syllables);
        Some(Case { full: self.rng.u64(..4), state: self.state.clone(), floor })
    }

    fn open_data_heap(&mut self) {
        let table = word(Tag::Descriptor, &[(PRESENT, 1), (LENGTH, HOLES - TABLE), (ADDRESS, TABLE)]);
        self.set_cell(HEAP_TABLE, table);
        self.set(TABLE + self.state.snr, Word::operand(HOLES));
        self.set(HOLES, Word::operand(CHUNK));
        self.set(CHUNK, word(Tag::StepIndex, &[(LENGTH, CHUNK_WORDS)]));
        let reporter = if self.chance(8) { Word::ZERO } else { self.procedure(2) };
        self.set_cell(MISUSE_PROCEDURE, reporter);
    }

    fn set_cell(&mut self, cell: Couple, contents: Word) {
        self.set(self.state.display[usize::from(cell.level())].address + u64::from(cell.offset()), contents);
    }

    /// Pushes an operator's operands, and gives the syllables that follow it.
    fn data_operands(&mut self, name: &str) -> Vec<u16> {
        let sequence = self.pick(&[DatumType::Vector, DatumType::String]);
        let simple = self.pick(&[DatumType::Symbol, DatumType::Character]);
        let (any, pair, index) = (self.any_datum(), self.mostly(DatumType::Pair), self.index());
        let (stack, inline) = match name {
            "LDCL" | "STCL" => {
                // The first free cell of level 1 has the heap's table.
                let cell = Couple::new(self.rng.u8(1..=self.state.level() as u8), self.rng.u16(5..12)).unwrap();
                let contents = self.pick(&[any, pair, NO_VALUE]);
                self.set_cell(cell, contents);
                (vec![index], vec![cell.syllable()])
            }
            "UNBX" => {
                let contents = self.pick(&[any, NO_VALUE]);
                (vec![self.state.new_datum(DatumType::Pair as u64, &[contents, Word::ZERO])], vec![])
            }
            "ATOM" | "ISAT" => (vec![any], vec![self.pick(&[any, pair]).bits() as u16]),
            "BOOL" => (vec![Word::operand(self.rng.u64(..))], vec![]),
            "ISTY" | "CODE" => (vec![self.mostly(simple)], vec![simple as u16]),
            "MKAT" => (vec![index], vec![simple as u16]),
            "CAR" | "CDR" => (vec![pair], vec![]),
            "CONS" | "SETR" => (vec![pair, any], vec![self.rng.u16(..2)]),
            "VNEW" => (vec![index, any], vec![sequence as u16]),
            "VLEN" => (vec![self.mostly(sequence)], vec![sequence as u16]),
            "VREF" => (vec![self.mostly(sequence), index], vec![sequence as u16]),
            "VSET" => (vec![self.mostly(sequence), index, any], vec![sequence as u16]),
            "CLOS" => (vec![self.procedure(2)], vec![self.couple().syllable(), self.rng.u16(..1024)]),
            "FLAT" => (vec![self.procedure(3)], vec![self.rng.u16(..4), self.rng.u16(..1024)]),
            "CALL" | "TAIL" => {
                self.begin_data_call(name == "TAIL");
                (vec![], vec![])
            }
            "REST" => {
                let on_stack = self.state.s - self.state.display[self.state.level()].address;
                (vec![special(Special::EmptyList)], vec![on_stack as u16 - self.rng.u16(..4)])
            }
            "SPRD" => {
                let end = self.pick(&[special(Special::EmptyList), any]);
                let length = self.rng.u8(..4);
                let cons = |rest, _| self.state.new_datum(DatumType::Pair as u64, &[index, rest]);
                (vec![(0..length).fold(end, cons)], vec![])
            }
            "SCAN" => (vec![self.records_to_scan()], vec![]),
            "SWEP" => (self.records_to_sweep(), vec![]),
            _ => {
                let first = self.number();
                let second = if self.chance(8) { first } else { self.number() };
                (vec![first, second], vec![])
            }
        };
        self.state.push_item(&stack);
        inline
    }

    fn push_values(&mut self, count: u64) {
        for _ in 0..count {
            let value = self.any_datum();
            self.state.push(value);
        }
    }

    fn number(&mut self) -> Word {
        let single = self.single();
        let integer = single.with(INEXACT, 0).with(EXPONENT_SIGN, 0).with(EXPONENT, 0);
        match self.rng.u8(..12) {
            0 => special(Special::True),
            1..=3 => single.with(INEXACT, 1),
            4..=6 => integer.with(MANTISSA, self.rng.u64(..50)),
            _ => integer,
        }
    }

    fn index(&mut self) -> Word {
        let small = Word::operand(self.rng.u64(..4));
        let wrong =
            [from_integer(-1).unwrap(), Word::operand(1 << 19), small.with(INEXACT, 1), special(Special::False)];
        if self.chance(4) { self.pick(&wrong) } else { small }
    }

    fn datum_of(&mut self, kind: DatumType) -> Word {
        let length = match kind {
            DatumType::Pair => 2,
            DatumType::Vector | DatumType::String => self.rng.usize(..5),
            _ => return atom(kind, self.rng.u32(..8)),
        };
        let contents: Vec<_> = (0..length).map(|_| self.number()).collect();
        self.state.new_datum(kind as u64, &contents)
    }

    /// Anything but a procedure.
    fn any_datum(&mut self) -> Word {
        use DatumType::*;
        let kind = self.pick(&[Special, Symbol, Character, Pair, Vector, String]);
        if self.chance(3) { self.number() } else { self.datum_of(kind) }
    }

    fn mostly(&mut self, kind: DatumType) -> Word {
        if self.chance(3) { self.any_datum() } else { self.datum_of(kind) }
    }

    /// A mark, a callee and its arguments. The callee's static link is never to the running frame.
    fn begin_data_call(&mut self, may_be_direct: bool) {
        let running = self.state.display[self.state.level()];
        let older: Vec<_> = self.frames.iter().copied().filter(|&(frame, _)| frame != running).collect();
        let ((parent, level), arity) = (self.pick(&older), self.rng.u64(..3) + TAKES_MORE * self.rng.u64(..2));
        let callee = match self.rng.u8(..8) {
            0 => self.any_datum(),
            1..=3 if may_be_direct => {
                let cell = Couple::new(self.rng.u8(1..self.state.level() as u8), 7).unwrap();
                let contents = if self.chance(8) { Word::ZERO } else { self.procedure(cell.level().into()) };
                self.set_cell(cell, contents);
                word(Tag::Reference, &[(COUPLE, cell.syllable().into())])
            }
            4 | 5 if self.state.level() > 2 => {
                let mscw =
                    word(Tag::Control, &[(ENTERED, 1), (LL, 3), (ENVIRONMENT, self.state.display[2].environment)]);
                let pcw = self.procedure(3).with(ARITY, arity);
                self.state.new_datum(DatumType::Procedure as u64, &[mscw, pcw])
            }
            _ => {
                let link = word(Tag::Reference, &[(STUFFED, 1), (ENVIRONMENT, parent.environment)]);
                let pcw = self.procedure(level).with(ARITY, arity);
                self.state.new_datum(DatumType::Procedure as u64, &[link, pcw])
            }
        };
        let back = self.state.memory[running.address as usize + 1].with(ACTIVATION, self.rng.u64(..2));
        self.set(running.address + 1, back);
        self.state.mark();
        self.state.push(callee);
        let arguments = self.rng.u64(..3);
        self.push_values(arguments);
    }

    /// Records that lead to earlier ones, and the list of those that are marked.
    fn records_to_scan(&mut self) -> Word {
        let (mut values, mut list) = (vec![self.number(), special(Special::False)], 0);
        let lengths = self.pick(&[&[][..], &[2, 2, 0, 3, 2, 5, 1, 2], &[2, 300, 2, 2], &[2, 200, 200, 200, 2]]);
        for &length in lengths {
            let contents: Vec<_> = (0..length).map(|_| self.pick(&values)).collect();
            let value = self.state.new_datum(DatumType::Vector as u64, &contents);
            let (record, kind) =
                (value.get(RECORD), if self.chance(6) { RecordKind::Characters } else { RecordKind::Row });
            let mut header = self.state.memory[record as usize - 1].with(RECORD_KIND, kind as u64);
            if self.chance(2) {
                (header, list) = (header.with(MARKED, 1).with(ADDRESS, list), record);
            }
            self.set(record - 1, header);
            values.push(value);
        }
        Word::operand(list)
    }

    /// A chunk of records, with runs of live and of dead ones that are sometimes longer than one piece of the work.
    fn records_to_sweep(&mut self) -> Vec<Word> {
        let (longest, change) = self.pick(&[(5, 2), (5, 9), (1, 2000)]);
        let (mut place, mut is_marked) = (CHUNK, self.chance(2));
        while place < CHUNK + 800 {
            let length = self.rng.u64(1..=longest);
            is_marked ^= self.chance(change);
            let fields =
                [(MARKED, is_marked.into()), (RECORD_KIND, 2), (LENGTH, length), (ADDRESS, self.rng.u64(..99))];
            self.set(place, word(Tag::StepIndex, &fields));
            place += length;
        }
        self.set(HOLES, Word::ZERO);
        [HOLES, self.rng.u64(..9), CHUNK, place].map(Word::operand).to_vec()
    }
}
