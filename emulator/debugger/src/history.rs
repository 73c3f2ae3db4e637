//! The checkpoints from which any past cycle can be reached.
//!
//! One is taken every [`INTERVAL`] cycles, on replay as on the first run. When they grow too many or too large they are
//! thinned, most where they are furthest from the present. So a step back always has one close behind it, and a jump to
//! long ago takes new ones as it arrives.

use b6700_host::Checkpoint;

/// The most memory that checkpoints may take.
pub(crate) const HISTORY_BYTES: usize = 192 << 20;
/// The cycles between checkpoints, and so the most that a step back must replay.
pub(crate) const INTERVAL: u64 = 1 << 20;
/// Thinning looks at every checkpoint, so their number is bounded even when they are small.
const MAX_CHECKPOINTS: usize = 1024;

/// A state that the machine has been in.
pub(crate) struct SavedState {
    pub checkpoint: Checkpoint,
    /// How many entries of the journal had been applied.
    pub applied: usize,
    /// What it holds that the one before it does not.
    bytes: usize,
}

/// Saved states in order of cycle. The first is never dropped.
pub(crate) struct History {
    states: Vec<SavedState>,
    pub cap: usize,
}

impl History {
    pub fn new(origin: Checkpoint) -> History {
        let bytes = origin.bytes_beyond(None);
        History { states: vec![SavedState { checkpoint: origin, applied: 0, bytes }], cap: HISTORY_BYTES }
    }

    pub fn origin(&self) -> &Checkpoint {
        &self.states[0].checkpoint
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn bytes(&self) -> usize {
        self.states.iter().map(|saved| saved.bytes).sum()
    }

    fn count_until(&self, cycle: u64) -> usize {
        self.states.partition_point(|saved| saved.checkpoint.cycle() <= cycle).max(1)
    }

    /// The last saved state at or before a cycle.
    pub fn before(&self, cycle: u64) -> &SavedState {
        &self.states[self.count_until(cycle) - 1]
    }

    /// Keeps a checkpoint of the present.
    pub fn insert(&mut self, checkpoint: Checkpoint, applied: usize) {
        let now = checkpoint.cycle();
        let index = self.count_until(now);
        self.states.insert(index, SavedState { checkpoint, applied, bytes: 0 });
        self.weigh(index);
        self.weigh(index + 1);
        self.thin(now);
    }

    /// Forgets all that comes after a cycle.
    pub fn truncate(&mut self, cycle: u64) {
        self.states.truncate(self.count_until(cycle));
    }

    pub fn thin(&mut self, now: u64) {
        while self.states.len() > MAX_CHECKPOINTS || self.bytes() > self.cap {
            let cycle = |index: usize| self.states[index].checkpoint.cycle();
            // A state is worth more the wider the gap that dropping it would leave, and the nearer it is to the present.
            let worth = |index: usize| {
                let end = if index + 1 < self.len() { cycle(index + 1) } else { cycle(index).saturating_add(INTERVAL) };
                (end - cycle(index - 1)) as f64 / cycle(index).abs_diff(now).saturating_add(INTERVAL) as f64
            };
            let nearest = self.count_until(now) - 1;
            let spare = (1..self.len()).filter(|&index| index != nearest).map(|index| (worth(index), index));
            let Some((_, index)) = spare.min_by(|one, other| one.0.total_cmp(&other.0)) else { return };
            self.states.remove(index);
            self.weigh(index);
        }
    }

    fn weigh(&mut self, index: usize) {
        if let Some([earlier, saved]) = self.states.get_mut(index - 1..=index) {
            saved.bytes = saved.checkpoint.bytes_beyond(Some(&earlier.checkpoint));
        }
    }
}

#[cfg(test)]
mod tests {
    use b6700_host::{Configuration, Machine};
    use b6700_microcode::Firmware;

    use super::*;

    /// A history of so many checkpoints, and the machine that has come to the last.
    fn history_of(count: usize) -> (History, Machine) {
        let text = "dispatch\ndone\ndone\ndone\nspin: goto spin\n".to_owned();
        let firmware =
            Firmware::empty().patched(b6700_source::Source { name: "spin.mc".to_owned(), text }, &[]).unwrap();
        let mut machine =
            Machine::new(Configuration { microwords: firmware.words(), memory_words: 16, ..Configuration::default() });
        let mut history = History::new(machine.checkpoint());
        (1..count).for_each(|_| extend(&mut history, &mut machine));
        (history, machine)
    }

    fn extend(history: &mut History, machine: &mut Machine) {
        machine.run_until(machine.cycles() + 1);
        history.insert(machine.checkpoint(), 0);
    }

    #[test]
    fn there_are_1024_checkpoints_at_most_and_the_first_and_the_last_stay() {
        let (mut history, mut machine) = history_of(1024);
        assert_eq!(history.len(), 1024);
        extend(&mut history, &mut machine);
        assert_eq!(
            (history.len(), history.origin().cycle(), history.before(u64::MAX).checkpoint.cycle()),
            (1024, 0, 1024)
        );
    }

    #[test]
    fn checkpoints_take_192_mib_at_most() {
        let (mut history, machine) = history_of(3);
        history.states[1].bytes += (192 << 20) - history.bytes();
        history.thin(machine.cycles());
        assert_eq!(history.len(), 3);
        history.states[1].bytes += 1;
        history.thin(machine.cycles());
        assert_eq!(history.len(), 2);
    }
}
