//! Makes interpreters of a world's frames, with guest code for them to read.

use b6700_microcode::Firmware;
use b6700_microcode::code::{self, Couple, Position};
use b6700_microcode::layout::*;
use b6700_microcode::nest::{self, END_OF_CODE, GUEST_LEVEL, IpCell, SET_ADDED};
use b6700_microcode::word::{Tag, Word};

use crate::model::nests::{counter, sirw};
use crate::state::{Frame, SEGMENTS, retag};
use crate::world::{CELLS, SEGMENT_WORDS, World};

/// The two cells that a frame has left after an ip record.
const OPTABLE: u64 = CELLS;

impl World {
    /// For NEST: some of the frames are interpreters', and some of those are at the foot of a nest.
    pub fn scatter_records(&mut self) {
        for (frame, level) in self.frames.clone() {
            if level > 1 && self.chance(3) {
                self.make_record(frame, level);
            }
        }
    }

    /// The running frame is an interpreter's.
    pub fn start_interpreting(&mut self) {
        self.make_record(self.state.display[self.state.level()], self.state.level() as u64);
    }

    /// A reference to the running interpreter's program counter.
    pub fn own_counter(&self) -> Word {
        sirw(self.state.display[self.state.level()].environment, IpCell::Counter.offset().into())
    }

    /// A reference to a new label in the frame of the running interpreter's guest.
    pub fn guest_label(&mut self) -> Word {
        let record = self.state.display[self.state.level()].address;
        let program = self.state.memory[(record + u64::from(IpCell::Program.offset())) as usize];
        let label = retag(self.guest_place(), Tag::Program).with(LABEL, 1);
        self.set(self.state.frame_named(program).unwrap().address + CELLS + 1, label);
        program.with(OFFSET, CELLS + 1)
    }

    /// The start of a segment that is not the running one, and is sometimes absent.
    fn guest_place(&mut self) -> Word {
        let segment = (self.state.p.get(SEGMENT) ^ u64::from(FIRST_PROGRAM_SEGMENT)) + u64::from(self.chance(12));
        Word::ZERO.with(SEGMENT, segment).with(POSITION, Position(0).syllable().into())
    }

    fn make_record(&mut self, frame: Frame, level: u64) {
        let (program, program_level) = self.pick(&self.frames.clone());
        let (own, table) = (sirw(frame.environment, 2), sirw(frame.environment, OPTABLE).with(ENTRIES, 2));
        let below = if self.chance(2) { own } else { Word::ZERO };
        let last = if self.chance(9) { Word::ZERO } else { table };
        let place = self.guest_place();
        let record = [counter(place), own, sirw(program.environment, 0), below, below, table, Word::ZERO, last];
        let firmware = Firmware::standard();
        let one = firmware.operators().iter().zip(firmware.entry_words()).find(|(operator, _)| operator.name == "ONE");
        let entries = [(); 2].map(|()| if self.chance(3) { one.unwrap().1 } else { self.procedure(level) });
        (frame.address + 2..)
            .zip(record.into_iter().chain(entries))
            .for_each(|(address, word)| self.set(address, word));

        let mut syllables = Vec::new();
        while syllables.len() < 2 * SEGMENT_WORDS as usize {
            match self.rng.u8(..12) {
                0 => syllables.push(END_OF_CODE.syllable()),
                1 => syllables.push(self.rng.u16(..u16::from(GUEST_LEVEL)) << 11),
                2..=4 => syllables.extend([SET_ADDED.syllable(), OPTABLE as u16, self.rng.u16(..3)]),
                _ => {
                    syllables.push(nest::instruction(self.rng.usize(..4)).unwrap().syllable());
                    for _ in 0..self.rng.u8(..4) {
                        let level = self.rng.u8(1..=program_level as u8) + u8::from(self.chance(20));
                        syllables.push(Couple::new(level, self.rng.u16(4..2 + CELLS as u16)).unwrap().syllable());
                    }
                }
            }
        }
        syllables.push(END_OF_CODE.syllable());
        let segment = self.state.memory[(SEGMENTS + place.get(SEGMENT)) as usize];
        (segment.get(ADDRESS)..).zip(code::pack(&syllables)).for_each(|(address, word)| self.set(address, word));
    }
}
