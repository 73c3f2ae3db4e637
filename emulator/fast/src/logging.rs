//! Keeping the machine's log in native code.
//!
//! The microwords of a path are known when it is compiled, so it need write only one entry for each frame that it runs
//! in. The end of the log is kept like a register. So an exit that goes back to a snapshot drops the later entries.

use b6700_host::engine::{Decoded, Primitive};
use b6700_host::log::Stretch;
use b6700_microcode::layout::LL;
use b6700_microcode::microword::Register;

use crate::algebra::Algebra;
use crate::fragment::{Step, slot};
use crate::path::{FragmentBuilder, Path};
use crate::term::Value;

/// The slots that one entry takes.
pub const ENTRY_SLOTS: usize = 2;

impl FragmentBuilder<'_> {
    /// Adds the microword that a path has just run to what it has yet to log.
    pub fn log_microword(&mut self, path: &mut Path, word: &Decoded, syllable: Option<u16>) {
        if self.log.is_none() {
            return;
        }
        let place = path.registers[Register::Start as usize].number().unwrap_or(0);
        if word.dispatches() {
            let frame = path.registers[LL.of(place) as usize];
            if ![frame, self.slot(slot::LOG_FRAME)].contains(&path.registers[slot::LOG_FRAME]) {
                self.write_entry(path);
            }
            path.registers[slot::LOG_FRAME] = frame;
        }
        if let Some(log) = &mut self.log {
            path.at.unlogged = log.extended(path.at.unlogged, word.event(place, syllable));
        }
    }

    /// Has a path write all that it has yet to log, as it must before it meets another.
    pub fn write_entry(&mut self, path: &mut Path) {
        let (stretch, end) = (std::mem::take(&mut path.at.unlogged), path.registers[slot::LOG_END]);
        let (Value::Term(term), true) = (end, stretch != Stretch::default()) else { return };
        let no_frame = self.slot(slot::LOG_FRAME);
        let frame = std::mem::replace(&mut path.registers[slot::LOG_FRAME], no_frame);
        self.fragment.blocks[path.block.0].steps.push(Step::Log(term, stretch, frame));
        let mut algebra = Algebra { terms: &mut self.fragment.terms, facts: &mut path.facts };
        path.registers[slot::LOG_END] = algebra.compute(Primitive::Plus, end, Value::Number(ENTRY_SLOTS as u64));
    }
}
