//! Running the machine backwards.
//!
//! Nothing is undone. To reach an earlier cycle we restore the checkpoint before it and run forward, while the
//! [`Runner`] feeds in its journal. This file adds the checkpoints to what the runner does.

use std::ops::{Deref, DerefMut};

use b6700_host::Input;
use b6700_microcode::port::Unit;
use b6700_runner::{Ending, LOOK_BACK, Outcome, Output, Runner, Slice, fault_origin};

use crate::history::{History, INTERVAL};
use crate::input_file::InputFile;

/// A runner with a history. The runner's own methods can be called on it, except that it is run by
/// [`ReversibleRun::forward`].
pub(crate) struct ReversibleRun {
    runner: Runner,
    pub history: History,
    /// Where the keyboard's characters come from when none have been typed.
    pub input: InputFile,
    /// Output that a script has yet to print. `None` while no script is running.
    pub unprinted: Option<Vec<Output>>,
    /// The last cycle at which the machine would not go on, and why.
    ended: Option<(u64, Ending)>,
}

impl Deref for ReversibleRun {
    type Target = Runner;

    fn deref(&self) -> &Runner {
        &self.runner
    }
}

impl DerefMut for ReversibleRun {
    fn deref_mut(&mut self) -> &mut Runner {
        &mut self.runner
    }
}

impl ReversibleRun {
    /// History begins where the runner's record does, or at the present if it has none.
    pub fn new(mut runner: Runner) -> ReversibleRun {
        runner.prepare_for_debugging();
        let history = History::new(runner.start_recording().clone());
        let mut run = ReversibleRun { runner, history, input: InputFile::default(), unprinted: None, ended: None };
        run.save_checkpoint();
        run
    }

    /// Drops the checkpoints of one run, after the runner has been made to resume another.
    pub fn restart_history(&mut self) {
        (self.history, self.ended) = (History::new(self.runner.start_recording().clone()), None);
        self.save_checkpoint();
    }

    pub fn earliest(&self) -> u64 {
        self.history.origin().cycle()
    }

    /// Why the machine did not go on, when it was last asked to at this cycle.
    pub fn ending(&self) -> Option<&Ending> {
        self.ended.as_ref().filter(|(cycle, _)| *cycle == self.now()).map(|(_, ending)| ending)
    }

    pub fn wants_input(&self) -> bool {
        let is_waiting = self.machine().awaits_input(Unit::Keyboard) || self.ending() == Some(&Ending::WantsInput);
        is_waiting && self.record().typed.is_empty() && self.now() == self.furthest()
    }

    /// Runs toward `limit`, but no further than the next checkpoint or breakpoint. Reads are answered here.
    pub fn forward(&mut self, limit: u64) -> Slice {
        let (mut checkpoint, applied) = (u64::MAX, self.applied().len());
        let mut slice = self.runner.run_with(limit, |machine, limit| {
            // A sleeping machine skips to its next event, and has nothing new to checkpoint on the way.
            let wakes = machine.next_event().filter(|_| machine.is_asleep()).unwrap_or(0);
            checkpoint = (machine.cycles() | (INTERVAL - 1)).saturating_add(1).max(wakes);
            machine.run_until(limit.min(checkpoint))
        });
        if self.now() == checkpoint {
            self.save_checkpoint();
        }
        self.unprinted.iter_mut().for_each(|unprinted| unprinted.append(&mut slice.output));
        match &slice.outcome {
            Outcome::Ended(ending) => self.ended = Some((self.now(), ending.clone())),
            Outcome::NeedsInput(unit) => self.answer_read(*unit),
            Outcome::Paused if self.applied().len() > applied => self.ended = None,
            Outcome::Paused => {}
        }
        slice
    }

    fn answer_read(&mut self, unit: Unit) {
        if unit == Unit::Keyboard && self.record().typed.is_empty() {
            match self.input.next_line() {
                Some(line) if line.is_empty() => self.runner.type_end(),
                Some(line) => self.runner.type_in(&line),
                None => {}
            }
        }
        self.runner.answer(unit);
        self.ended = None;
    }

    /// Keeps a checkpoint of the present, unless there is one.
    pub fn save_checkpoint(&mut self) {
        if self.history.before(self.now()).checkpoint.cycle() < self.now() {
            self.history.insert(self.runner.checkpoint(), self.runner.applied().len());
        }
    }

    /// Goes to the last checkpoint at or before a cycle, unless the present is a better place to start from.
    pub fn approach(&mut self, cycle: u64) {
        let saved = self.history.before(cycle);
        if !(saved.checkpoint.cycle()..=cycle).contains(&self.now()) || self.has_answered_read() {
            self.runner.rewind(&saved.checkpoint, saved.applied);
        }
    }

    /// Where in a user's microcode the fault that is being raised came from, if it did.
    pub fn fault_origin(&self) -> Option<String> {
        let saved = self.history.before(self.now().saturating_sub(LOOK_BACK));
        fault_origin(&self.inspector(), &saved.checkpoint, self.applied().get(saved.applied..)?)
    }

    /// As [`Runner::change`], which makes any later checkpoints wrong.
    pub fn change(&mut self, inputs: Vec<Input>) -> u64 {
        self.history.truncate(self.runner.now());
        self.ended = None;
        self.runner.change(inputs)
    }
}
