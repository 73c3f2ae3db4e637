//! A machine that can be run backwards.
//!
//! Nothing is undone. To reach an earlier cycle we restore the checkpoint before it and run forward, feeding in the
//! journal. This holds only if every outside change, keyboard and patches included, goes through [`Run::change`].
//!
//! The state "at cycle n" is the same however it is reached. It includes what the user set at that cycle. It does not
//! include what the keyboard answered there, since the machine asks only as it leaves.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use b6700_host::{Breakpoints, Checkpoint, Hit, Input, Machine, Stop, Written};
use b6700_microcode::microword::{Alarm, Register, Vector};
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;

use crate::culprit::LOOK_BACK;
use crate::history::{History, INTERVAL};
use crate::input_file::InputFile;
use crate::microprogram::Microprogram;
use crate::programs::Programs;
use crate::record::{Record, Writing, is_edit, is_part_of};
use crate::scene::Scene;
use crate::text::decimal;
use crate::view::Speaker;
use crate::watchdog::Vigil;

/// Why the machine will not go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Halted(Word),
    DoubleAlarm(Alarm, Alarm),
    WantsInput,
    Stalled,
    CycleLimit,
    BenchDone,
    /// The watchdog has something to report. A machine that is looping or idling could still run on.
    McpFailed {
        could_run: bool,
    },
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Halted(status) => match crate::interrupt::Cause::from_parameter(*status) {
                Some(cause) => write!(f, "The machine has halted, with no MCP to take an interrupt ({cause})."),
                None => write!(f, "The machine has halted with status {}.", decimal(*status)),
            },
            Ending::DoubleAlarm(first, second) => {
                write!(f, "The machine has stopped: an alarm ({second}) came while it was raising another ({first}).")
            }
            Ending::WantsInput => f.write_str("The machine is waiting for input. Type it with `input TEXT`."),
            Ending::Stalled => f.write_str("The machine is idle, and nothing will ever wake it."),
            Ending::CycleLimit => f.write_str("The cycle limit has been reached."),
            Ending::McpFailed { .. } => f.write_str("The MCP has failed."),
            Ending::BenchDone => f.write_str("The operator is done."),
        }
    }
}

/// What one stretch of running came to.
#[derive(Default)]
pub(crate) struct Stretch {
    pub hits: Vec<Hit>,
    /// Whether a change from the journal may have moved something, which no watch would have noticed.
    pub changed: bool,
    pub ending: Option<Ending>,
}

pub(crate) struct Run {
    machine: Machine,
    pub programs: Arc<Programs>,
    pub history: History,
    pub record: Record,
    /// The microcode that is in force from each cycle on.
    pub microprograms: Vec<(u64, Arc<Microprogram>)>,
    /// Where the keyboard's characters come from when none have been typed.
    pub input: InputFile,
    /// Output that has been produced for the first time, until someone takes it. `None` if nobody will.
    pub fresh: Option<Vec<Writing>>,
    pub cycle_limit: u64,
    /// What the watchdog last reported.
    pub report: String,
    vigil: Vigil,
    applied: usize,
    furthest: u64,
    ended: Option<(u64, Ending)>,
    is_bench: bool,
}

impl Run {
    /// A run whose history begins with the machine as it is.
    pub fn new(mut machine: Machine, microprogram: Arc<Microprogram>, programs: Arc<Programs>) -> Run {
        Run {
            history: History::new(machine.checkpoint()),
            record: Record::default(),
            microprograms: vec![(machine.cycles(), microprogram)],
            input: InputFile::default(),
            fresh: None,
            cycle_limit: u64::MAX,
            report: String::new(),
            vigil: Vigil::default(),
            applied: 0,
            furthest: machine.cycles(),
            ended: None,
            is_bench: false,
            machine,
            programs,
        }
    }

    /// The same run, ending when one operator has.
    pub fn on_bench(self) -> Run {
        Run { is_bench: true, ..self }
    }

    /// Becomes a run that went from `origin` to `present`. The engine and the keyboard stay.
    pub fn resume(&mut self, origin: Checkpoint, present: Checkpoint, record: Record) {
        self.machine.restore(&present);
        (self.applied, self.furthest, self.ended) = (record.journal.len(), present.cycle(), None);
        self.history = History::new(origin);
        self.history.insert(present, self.applied);
        (self.record, self.vigil) = (record, Vigil::default());
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.machine.checkpoint()
    }

    pub fn microprogram(&self) -> &Arc<Microprogram> {
        let count = self.microprograms.partition_point(|&(from, _)| from <= self.now());
        &self.microprograms[count.saturating_sub(1)].1
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene::new(&self.machine, &self.microprogram().firmware, &self.programs)
    }

    pub fn now(&self) -> u64 {
        self.machine.cycles()
    }

    pub fn earliest(&self) -> u64 {
        self.history.origin().cycle()
    }

    pub fn furthest(&self) -> u64 {
        self.furthest
    }

    pub fn is_bench(&self) -> bool {
        self.is_bench
    }

    /// Why the machine did not go on, when it was last asked to at this cycle.
    pub fn ending(&self) -> Option<Ending> {
        self.ended.filter(|&(cycle, _)| cycle == self.now()).map(|(_, ending)| ending)
    }

    /// The console's paper up to the present.
    pub fn paper(&self) -> impl DoubleEndedIterator<Item = &Writing> {
        self.record.paper.until(self.now())
    }

    pub fn typed_ahead(&self) -> impl Iterator<Item = u8> {
        self.record.typed.iter().map(|typed| typed.unwrap_or(b'\x04'))
    }

    pub fn wants_input(&self) -> bool {
        let is_waiting = self.machine.awaits_input(Unit::Keyboard) || self.ending() == Some(Ending::WantsInput);
        is_waiting && self.record.typed.is_empty() && self.now() == self.furthest
    }

    /// Says where to stop. The run adds stops of its own, so a caller must expect hits that it did not ask for.
    pub fn set_traps(&mut self, mut traps: Breakpoints) {
        let switches: BTreeSet<_> =
            self.microprograms.iter().flat_map(|(_, one)| one.switches.iter().copied()).collect();
        traps.microcode.extend(switches);
        traps.microcode.extend(self.is_bench.then_some(Vector::NextOperator as u16));
        self.machine.set_breakpoints(traps);
    }

    /// Runs toward `limit`, but only as far as the next thing that needs attention.
    pub fn forward(&mut self, limit: u64) -> Stretch {
        if self.is_bench_done() {
            return self.end(Ending::BenchDone, Stretch::default());
        }
        if self.now() >= self.cycle_limit {
            return self.end(Ending::CycleLimit, Stretch::default());
        }
        self.catch_up(true);
        if self.now() == self.furthest && !self.record.typed.is_empty() && self.machine.awaits_input(Unit::Keyboard) {
            self.answer(Unit::Keyboard);
        }
        // A sleeping machine skips to its next event, and has nothing new to checkpoint on the way.
        let wakes = self.machine.next_event().filter(|_| self.machine.is_asleep()).unwrap_or(0);
        let checkpoint = (self.now() | (INTERVAL - 1)).saturating_add(1).max(wakes);
        let entry = self.record.journal.get(self.applied).map_or(u64::MAX, |&(cycle, _)| cycle);
        let stop = self.machine.run_until(limit.min(checkpoint).min(entry).min(self.cycle_limit));

        let is_news = self.now() >= self.furthest;
        self.note_news();
        let mut stretch = Stretch { changed: self.catch_up(false), ..Stretch::default() };
        if self.now() == checkpoint {
            self.lay_checkpoint();
        }
        // The past has been examined already, and a search backward must not be cut short by it.
        let mut vigil = self.vigil;
        let is_examined = is_news && !self.is_bench && !stretch.changed && !matches!(stop, Stop::Break(_));
        let report = is_examined.then(|| vigil.examine(&self.machine, &stop, || self.scene())).flatten();
        self.vigil = vigil;
        let ending = match stop {
            _ if report.is_some() => {
                self.report = report.unwrap_or_default();
                Some(Ending::McpFailed { could_run: matches!(stop, Stop::Reached | Stop::NeedsInput(_)) })
            }
            Stop::Reached => None,
            Stop::Break(hits) => {
                stretch.hits = hits;
                self.is_bench_done().then_some(Ending::BenchDone)
            }
            Stop::NeedsInput(unit) => {
                self.answer(unit);
                None
            }
            // Time stands still for a machine that is idle, so what woke it is in the journal at this very cycle.
            Stop::Idle if !self.machine.is_asleep() || self.machine.next_event().is_some() => None,
            Stop::Idle if !self.machine.awaits_input(Unit::Keyboard) => Some(Ending::Stalled),
            Stop::Idle => self.record.typed.is_empty().then_some(Ending::WantsInput),
            Stop::Halted { status } => Some(Ending::Halted(status)),
            Stop::DoubleAlarm { first, second } => Some(Ending::DoubleAlarm(first, second)),
        };
        match ending {
            Some(ending) => self.end(ending, stretch),
            None => stretch,
        }
    }

    fn end(&mut self, ending: Ending, stretch: Stretch) -> Stretch {
        self.ended = Some((self.now(), ending));
        Stretch { ending: Some(ending), ..stretch }
    }

    /// An operator that does its work in pieces leaves P where it found it, and is not done yet.
    fn is_bench_done(&self) -> bool {
        let has_moved = self.machine.register(Register::P) != self.machine.register(Register::Start);
        self.is_bench && self.machine.operators() > 0 && self.machine.is_between_operators() && has_moved
    }

    /// Keeps a checkpoint of the present, unless there is one.
    pub fn lay_checkpoint(&mut self) {
        if self.history.before(self.now()).checkpoint.cycle() < self.now() {
            self.history.insert(self.machine.checkpoint(), self.applied);
        }
    }

    /// Goes to the last checkpoint at or before a cycle, unless the present is a better place to start from.
    pub fn approach(&mut self, cycle: u64) {
        let milestone = self.history.before(cycle);
        if !(milestone.checkpoint.cycle()..=cycle).contains(&self.now()) || self.is_leaving() {
            self.machine.restore(&milestone.checkpoint);
            self.applied = milestone.applied;
            self.catch_up(false);
        }
    }

    /// The entries of the journal that have gone into the machine as it stands.
    pub fn applied(&self) -> &[(u64, Input)] {
        &self.record.journal[..self.applied]
    }

    /// Where in a user's microcode the fault that is being raised came from, if it did.
    pub fn culprit(&self) -> Option<String> {
        let milestone = self.history.before(self.now().saturating_sub(LOOK_BACK));
        self.scene().culprit(&milestone.checkpoint, self.applied().get(milestone.applied..)?)
    }

    /// Whether the keyboard's answer has been given at this cycle, so that the state is not quite the cycle's own.
    pub fn is_leaving(&self) -> bool {
        self.applied().last().is_some_and(|entry| !is_part_of(entry, self.now()))
    }

    /// Applies the journal's entries for this cycle, and says whether any may have moved something.
    fn catch_up(&mut self, leaving: bool) -> bool {
        let (now, mut changed) = (self.now(), false);
        let is_due = |entry: &&(u64, Input)| is_part_of(entry, now) || (leaving && entry.0 == now);
        while let Some((_, input)) = self.record.journal.get(self.applied).filter(is_due) {
            changed |= is_edit(input);
            self.machine.apply(input);
            self.applied += 1;
        }
        changed
    }

    /// Records what the machine has done beyond the furthest cycle. What it did before that is on record already.
    fn note_news(&mut self) {
        for output in self.machine.take_output() {
            let speaker = match output.unit {
                Unit::Printer => Speaker::Program,
                Unit::Supervisor => Speaker::Supervisor,
                Unit::Compiler if output.cycle >= self.furthest => {
                    if let Written::Characters(bytes) = output.written {
                        self.record.requests.push((output.cycle, bytes));
                    }
                    continue;
                }
                _ => continue,
            };
            if let (Written::Characters(bytes), true) = (output.written, output.cycle >= self.furthest) {
                let writing = Writing { cycle: output.cycle + 1, speaker, bytes };
                self.fresh.iter_mut().for_each(|fresh| fresh.push(writing.clone()));
                self.record.paper.write(writing);
            }
        }
        if self.now() > self.furthest {
            self.furthest = self.now();
            self.record.note_stack(self.furthest, self.machine.register(Register::Snr) as u16);
        }
    }

    /// Gives a unit the characters that it is asking for: one line, so that the rest can still be seen waiting.
    fn answer(&mut self, unit: Unit) {
        if unit != Unit::Keyboard {
            let inputs = self.compile();
            self.supply(inputs);
            return;
        }
        if self.record.typed.is_empty()
            && let Some(line) = self.input.next_line()
        {
            self.record.typed.extend(line.iter().copied().map(Some).chain(line.is_empty().then_some(None)));
        }
        let typed = &mut self.record.typed;
        let length = typed.iter().position(|one| matches!(one, None | Some(b'\n'))).map_or(typed.len(), |at| at + 1);
        let taken: Vec<_> = typed.drain(..length).collect();
        let bytes: Vec<u8> = taken.iter().copied().flatten().collect();
        let characters = (!bytes.is_empty()).then(|| Input::Characters(unit, bytes.clone()));
        let end = taken.last().is_some_and(Option::is_none).then_some(Input::EndOfInput(unit));
        self.supply(characters.into_iter().chain(end).chain(taken.is_empty().then_some(Input::NotYet(unit))));
        if !bytes.is_empty() {
            self.record.paper.write(Writing { cycle: self.now() + 1, speaker: Speaker::Keyboard, bytes });
        }
    }

    /// Makes changes from outside, now. In the past they start a new future; the result is how many cycles were lost.
    pub fn change(&mut self, inputs: impl IntoIterator<Item = Input>) -> u64 {
        let (now, lost) = (self.now(), self.furthest - self.now());
        if lost > 0 || self.applied < self.record.journal.len() {
            self.record.truncate(now);
            self.history.truncate(now);
            self.microprograms.retain(|&(from, _)| from <= now);
            (self.furthest, self.vigil) = (now, Vigil::default());
        }
        self.supply(inputs);
        lost
    }

    fn supply(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let now = self.now();
        self.record.journal.extend(inputs.into_iter().map(|input| (now, input)));
        self.catch_up(true);
        self.ended = None;
    }
}
