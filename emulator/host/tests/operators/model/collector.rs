//! The collector's inner loops.

use b6700_microcode::layout::*;
use b6700_microcode::word::{Tag, Word};

use super::Model;
use crate::state::{Outcome, State, word};

const LONGEST_SCANNED: u64 = 256;
const WORDS_IN_A_SCAN: u64 = 512;
const SMALLEST_HOLE: u64 = 3;

pub fn model(name: &str) -> Option<Model> {
    Some(match name {
        "SCAN" => State::scan_records,
        "SWEP" => State::sweep_records,
        _ => return None,
    })
}

impl State {
    /// Only Scheme's values are in the records. MARK's cases have the other words that lead to one.
    fn scan_records(&mut self) -> Outcome {
        self.privileged()?;
        let (mut list, mut words) = (self.pop().bits(), 0);
        while list != 0 && words < WORDS_IN_A_SCAN && self.read(list - 1)?.get(LENGTH) <= LONGEST_SCANNED {
            let (record, header) = (list, self.read(list - 1)?);
            (list, words) = (header.get(ADDRESS), words + header.get(LENGTH));
            if header.get(RECORD_KIND) == RecordKind::Characters as u64 {
                continue;
            }
            for address in (record..record + header.get(LENGTH) - 1).rev() {
                let value = self.read(address)?;
                let target = value.get(RECORD);
                if value.tag() == Tag::Software && target != 0 && !self.read(target - 1)?.has(MARKED) {
                    self.write(target - 1, self.read(target - 1)?.with(MARKED, 1).with(ADDRESS, list))?;
                    list = target;
                }
            }
        }
        self.give_value(list as i64)
    }

    fn sweep_records(&mut self) -> Outcome {
        self.privileged()?;
        self.in_pieces = true;
        let [limit, mut place, mut kept, holes] = [(); 4].map(|()| self.pop().bits());
        let mut records = Vec::new();
        while place < limit {
            records.push((place, self.read(place)?));
            place += self.read(place)?.get(LENGTH);
        }
        for run in records.chunk_by(|(_, one), (_, next)| !one.has(MARKED) && !next.has(MARKED)) {
            let ((start, first), length) = (run[0], run.iter().map(|(_, header)| header.get(LENGTH)).sum());
            let hole = word(Tag::StepIndex, &[(LENGTH, length)]);
            if first.has(MARKED) || length < SMALLEST_HOLE {
                kept += length;
                self.write(start, if first.has(MARKED) { first.with(MARKED, 0) } else { hole })?;
            } else {
                self.write(start, hole.with(ADDRESS, self.read(holes)?.bits()))?;
                self.write(holes, Word::operand(start))?;
            }
        }
        self.give_value(kept as i64)
    }
}
