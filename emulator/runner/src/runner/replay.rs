//! Recording a run, going back to a state in it, and taking on the future of another run.

use std::sync::Arc;

use b6700_host::{Breakpoints, Checkpoint, Input};
use b6700_inspect::Programs;
use b6700_os::System;

use super::Runner;
use crate::microprogram::Microprogram;
use crate::record::{Record, is_part_of};
use crate::watchdog::Watchdog;

impl Runner {
    /// From now on keeps the journal and the console's log, unless it does already. Returns the state at which they
    /// begin.
    pub fn start_recording(&mut self) -> &Checkpoint {
        self.origin.get_or_insert_with(|| self.machine.checkpoint())
    }

    /// Leaves the breakpoints and the reports of faults to a debugger, and prints no more warnings of the compiler's.
    pub fn prepare_for_debugging(&mut self) {
        (self.is_debugged, self.fault_watch) = (true, None);
        self.system = self.system.take().map(System::without_warnings);
        self.set_breakpoints(Breakpoints::default());
    }

    /// What has been recorded. It goes on past the present if the machine has been taken back.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The entries of the journal that have gone into the machine as it stands.
    pub fn applied(&self) -> &[(u64, Input)] {
        &self.record.journal[..self.applied]
    }

    /// Each microprogram of the run, with the cycle from which it is in force.
    pub fn microprograms(&self) -> &[(u64, Arc<Microprogram>)] {
        &self.microprograms
    }

    /// The furthest cycle that has been reached.
    pub fn furthest(&self) -> u64 {
        self.furthest
    }

    /// Whether a read at this cycle has been answered, so that the state is no longer exactly the cycle's own.
    pub fn has_answered_read(&self) -> bool {
        self.applied().last().is_some_and(|entry| !is_part_of(entry, self.now()))
    }

    /// The machine's state now.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.machine.checkpoint()
    }

    /// Goes to a checkpoint of this run, which was taken when so many entries of the journal had been applied.
    pub fn rewind(&mut self, checkpoint: &Checkpoint, applied: usize) {
        self.machine.restore(checkpoint);
        self.applied = applied;
        self.apply_due_edits();
    }

    /// Makes changes from outside, now. In the past they start a new future; the result is how many cycles were lost.
    pub fn change(&mut self, inputs: impl IntoIterator<Item = Input>) -> u64 {
        let (now, lost) = (self.now(), self.furthest - self.now());
        if lost > 0 || self.applied < self.record.journal.len() {
            self.record.truncate(now);
            self.microprograms.retain(|&(from, _)| from <= now);
            (self.furthest, self.watchdog) = (now, Watchdog::default());
            self.most_applied = self.most_applied.min(self.record.journal.len());
        }
        self.supply(inputs);
        lost
    }

    /// Notes that a change at this cycle has put new microcode in the microstore.
    pub fn note_microprogram(&mut self, microprogram: Microprogram) {
        self.microprograms.push((self.now(), Arc::new(microprogram)));
    }

    /// Becomes a run that was saved, which went from `origin` to `present`. The engine and the cycle limit stay.
    pub fn resume(
        &mut self,
        [origin, present]: [Checkpoint; 2],
        record: Record,
        microprograms: Vec<(u64, Arc<Microprogram>)>,
        programs: Programs,
    ) {
        self.machine.restore(&present);
        (self.applied, self.most_applied) = (record.journal.len(), record.journal.len());
        (self.origin, self.furthest, self.watchdog) = (Some(origin), present.cycle(), Watchdog::default());
        (self.record, self.microprograms, self.programs, self.system) =
            (record, microprograms, Arc::new(programs), None);
        self.go_home();
    }

    /// If a clone of this run has gone on from where this one stands, takes its later inputs into the journal and
    /// returns true. Running to the clone's cycle then reaches its state, and produces all the output on the way.
    pub fn follow(&mut self, clone: &Runner) -> bool {
        let Some(later) = clone.applied().strip_prefix(self.applied()) else { return false };
        let is_ahead = later.first().map_or(clone.now(), |&(cycle, _)| cycle) >= self.now();
        // The clone may have been replaced from a snapshot, which only a replay can show.
        if !is_ahead || self.digest_after(later, clone.now()) != clone.machine.digest() {
            return false;
        }
        self.record.journal.extend_from_slice(later);
        self.microprograms = clone.microprograms.iter().filter(|&&(from, _)| from <= clone.now()).cloned().collect();
        self.programs = Arc::clone(&clone.programs);
        self.watch_user_microcode();
        true
    }

    /// Runs a copy of the machine, so that none of its output is seen.
    fn digest_after(&self, inputs: &[(u64, Input)], end: u64) -> u64 {
        let mut copy = self.machine.clone();
        copy.set_breakpoints(Breakpoints::default());
        for (cycle, input) in inputs {
            copy.run_until(*cycle);
            copy.take_output();
            copy.apply(input);
        }
        copy.run_until(end);
        copy.digest()
    }
}
