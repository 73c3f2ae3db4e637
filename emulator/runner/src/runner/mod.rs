//! A machine with its programs, and the loop that runs it.
//!
//! Every change from outside goes into the journal, and is applied from there. So running a cycle for the first time
//! and replaying it are the same code. `input.rs` makes the entries, and `replay.rs` moves about among them.

mod input;
mod machines;
mod replay;

use std::sync::Arc;

use b6700_host::{Breakpoints, Checkpoint, Configuration, Input, Machine, Stop, Written};
use b6700_inspect::mcp_symbols::Variable;
use b6700_inspect::{ConsoleEntry, Inspector, Programs, Speaker};
use b6700_microcode::microword::{Register, Vector};
use b6700_microcode::port::Unit;
use b6700_object::Object;
use b6700_os::{JobPack, LoadError, System};

use self::machines::Choice;
use crate::fault_origin::has_user_microcode;
use crate::fault_watch::{FaultWatch, ReportedFault};
use crate::microprogram::Microprogram;
use crate::record::Record;
use crate::settings::Settings;
use crate::slice::{Ending, Outcome, Output, Slice};
use crate::watchdog::Watchdog;

/// The date at halt/load, so that runs repeat: 09:00 on 1 September 1975.
const FIXED_DATE: u64 = 178_794_000;

/// A machine that is being run. A clone goes on by itself from the same state, with the same past.
#[derive(Clone)]
pub struct Runner {
    machine: Machine,
    /// What compiles the console's programs. A machine that was not booted here has none until one is needed.
    system: Option<System>,
    /// The real machine's.
    programs: Arc<Programs>,
    home: Choice,
    selected: Choice,
    /// The microcode that is in force from each cycle on.
    microprograms: Vec<(u64, Arc<Microprogram>)>,
    record: Record,
    /// The state at which the record begins. `None` while nothing is being recorded.
    origin: Option<Checkpoint>,
    /// How many entries of the journal have gone into the machine's present state, and how many ever have.
    applied: usize,
    most_applied: usize,
    furthest: u64,
    /// Output that has yet to be handed over in a [`Slice`].
    output: Vec<Output>,
    cycle_limit: u64,
    watchdog: Watchdog,
    /// Present only when there is a use for it, since it costs breakpoints and checkpoints.
    fault_watch: Option<FaultWatch>,
    is_debugged: bool,
    is_bench: bool,
}

impl Runner {
    /// A machine at halt/load, with these programs on its job pack.
    pub fn boot(system: System, programs: Vec<Object>, settings: &Settings) -> Result<Runner, LoadError> {
        let (mut jobs, pack) = (JobPack::new(settings.mode, settings.time_slice, programs)?, &settings.user_pack);
        if pack.is_named {
            jobs.note_named_pack();
        }
        if pack.is_discarded {
            jobs.note_discarded_files();
        }
        let outer = machines::lay_out(&mut jobs, &system, settings)?;
        let real = outer.as_ref().unwrap_or(&system);
        let mut machine = Machine::new(Configuration {
            microwords: system.firmware().words(),
            memory_words: settings.memory_words,
            system_pack: real.pack(),
            job_pack: jobs.words(),
            user_pack: &pack.words,
            user_pack_words: pack.capacity_words,
        });
        machine.set_engine(settings.engine.engine());
        machine.apply(&Input::Date(FIXED_DATE));

        let programs = Programs::new(Arc::clone(real.mcp()), jobs.files());
        let mut runner = Runner::new(machine, Microprogram::of(system.firmware().clone()), Arc::new(programs));
        (runner.system, runner.cycle_limit) = (Some(system), settings.cycle_limit.unwrap_or(u64::MAX));
        runner.go_home();
        runner.watch_user_microcode();
        Ok(runner)
    }

    /// Takes charge of a machine that has been built elsewhere, and holds this microcode and these programs.
    pub fn new(machine: Machine, microprogram: Microprogram, programs: Arc<Programs>) -> Runner {
        Runner {
            system: None,
            programs,
            home: Choice::default(),
            selected: Choice::default(),
            microprograms: vec![(machine.cycles(), Arc::new(microprogram))],
            record: Record::default(),
            origin: None,
            applied: 0,
            most_applied: 0,
            furthest: machine.cycles(),
            output: Vec::new(),
            cycle_limit: u64::MAX,
            watchdog: Watchdog::default(),
            fault_watch: None,
            is_debugged: false,
            is_bench: false,
            machine,
        }
    }

    /// The same machine as a bench: it has no MCP to watch, and ends when one operator has.
    #[must_use]
    pub fn on_bench(self) -> Runner {
        Runner { is_bench: true, ..self }
    }

    /// Whether this is such a bench.
    pub fn is_bench(&self) -> bool {
        self.is_bench
    }

    /// The machine as it stands.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The present cycle.
    pub fn now(&self) -> u64 {
        self.machine.cycles()
    }

    /// The cycle beyond which the machine may not run.
    pub fn cycle_limit(&self) -> u64 {
        self.cycle_limit
    }

    /// The microcode that is in force now.
    pub fn microprogram(&self) -> &Arc<Microprogram> {
        let count = self.microprograms.partition_point(|&(from, _)| from <= self.now());
        &self.microprograms[count.saturating_sub(1)].1
    }

    /// Stops the machine whenever one of the MCP's variables is written.
    pub fn watch_variable(&mut self, variable: Variable) {
        let address = self.system.as_ref().and_then(|system| system.address_of(variable.into()));
        let mut breakpoints = self.machine.breakpoints().clone();
        breakpoints.words.extend(address.map(|address| address as u32));
        self.machine.set_breakpoints(breakpoints);
    }

    /// Replaces the breakpoints. The runner adds its own, so a caller must expect hits that it did not ask for.
    pub fn set_breakpoints(&mut self, mut breakpoints: Breakpoints) {
        breakpoints.microcode.extend(self.microprograms.iter().flat_map(|(_, one)| &one.switches));
        breakpoints.microcode.extend(self.is_bench.then_some(Vector::NextOperator as u16));
        self.machine.set_breakpoints(breakpoints);
    }

    /// From now on, notes the cause of each fault that the MCP reports.
    pub fn watch_faults(&mut self) {
        if self.fault_watch.is_none() {
            self.fault_watch =
                FaultWatch::new(&Arc::clone(self.programs_of(&self.home)), self.home.id.clone(), &mut self.machine);
        }
    }

    fn watch_user_microcode(&mut self) {
        if !self.is_debugged && has_user_microcode(&self.inspector()) {
            self.watch_faults();
            self.fault_watch.iter_mut().for_each(FaultWatch::look_for_origins);
        }
    }

    /// The faults that have been reported, if they are being watched for.
    pub fn reported_faults(&self) -> Option<&[ReportedFault]> {
        self.fault_watch.as_ref().map(FaultWatch::reported)
    }

    /// Runs toward the cycle `limit`, but only as far as the next thing that needs the caller's attention.
    pub fn run_until(&mut self, limit: u64) -> Slice {
        self.run_with(limit, Machine::run_until)
    }

    /// The same, with `run` in place of [`Machine::run_until`], for a caller that looks at each step on the way.
    pub fn run_with(&mut self, limit: u64, run: impl FnOnce(&mut Machine, u64) -> Stop) -> Slice {
        let ended = |ending| Slice { outcome: Outcome::Ended(ending), ..Slice::default() };
        if self.is_bench_done() {
            return ended(Ending::BenchDone);
        }
        if self.now() >= self.cycle_limit {
            return ended(Ending::CycleLimit);
        }
        self.apply_all_due();
        if self.now() == self.furthest && !self.record.typed.is_empty() && self.machine.awaits_input(Unit::Keyboard) {
            self.answer(Unit::Keyboard);
        }
        let next_entry = self.record.journal.get(self.applied).map_or(u64::MAX, |&(cycle, _)| cycle);
        let stop = run(&mut self.machine, limit.min(next_entry).min(self.cycle_limit));

        // The watchdog has seen the past already, and must not cut short a search through it.
        let is_new = self.now() >= self.furthest;
        self.collect_output();
        let has_edit = self.apply_due_edits();
        let is_examined = is_new && !self.is_bench && !has_edit && !matches!(stop, Stop::Break(_));
        let outcome = match self.failure_report(&stop, is_examined) {
            Some(report) => {
                let could_run = matches!(stop, Stop::Reached | Stop::NeedsInput(_));
                Outcome::Ended(Ending::McpFailed { report, could_run })
            }
            None => self.outcome_of(&stop),
        };
        let hits = if let Stop::Break(hits) = stop { hits } else { Vec::new() };
        Slice { outcome, output: std::mem::take(&mut self.output), hits, has_edit }
    }

    fn outcome_of(&self, stop: &Stop) -> Outcome {
        Outcome::Ended(match *stop {
            Stop::NeedsInput(unit) => return Outcome::NeedsInput(unit),
            Stop::Break(_) if self.is_bench_done() => Ending::BenchDone,
            Stop::Reached | Stop::Break(_) => return Outcome::Paused,
            // An idle machine's clock stands still, so an entry of the journal at this same cycle may have woken it.
            Stop::Idle if !self.machine.is_asleep() || self.machine.next_event().is_some() => return Outcome::Paused,
            Stop::Idle if !self.machine.awaits_input(Unit::Keyboard) => Ending::Stalled,
            Stop::Idle if self.record.typed.is_empty() => Ending::WantsInput,
            Stop::Idle => return Outcome::Paused,
            Stop::Halted { status } => Ending::Halted(status),
            Stop::DoubleAlarm { first, second } => Ending::DoubleAlarm(first, second),
        })
    }

    /// An operator that does its work in pieces leaves P where it found it, and is not done yet.
    fn is_bench_done(&self) -> bool {
        let has_moved = self.machine.register(Register::P) != self.machine.register(Register::Start);
        self.is_bench && self.machine.operators() > 0 && self.machine.is_between_operators() && has_moved
    }

    /// The watchdog's report, if the MCP has failed. The origin of a fault in a user's microcode is added to that
    /// report, or else printed after the MCP's own.
    fn failure_report(&mut self, stop: &Stop, is_examined: bool) -> Option<String> {
        let microprogram = Arc::clone(self.microprogram());
        let (firmware, programs) = (&microprogram.firmware, &*self.programs);
        let origin =
            self.fault_watch.as_mut().and_then(|watch| watch.examine(&mut self.machine, firmware, programs, stop));
        // An encapsulated MCP is watched by its monitor.
        let inspector = Inspector::real(&self.machine, firmware, programs);
        match (is_examined.then(|| self.watchdog.examine(&inspector, stop)).flatten(), origin) {
            (Some(report), Some(origin)) => Some(format!("{report}\n{origin}")),
            (None, Some(origin)) => {
                self.print(self.now(), Speaker::Supervisor, (origin + "\n").into_bytes());
                None
            }
            (report, None) => report,
        }
    }

    /// Takes what the machine has written beyond the furthest cycle. What it wrote before that has been taken already.
    fn collect_output(&mut self) {
        let furthest = self.furthest;
        for output in self.machine.take_output().into_iter().filter(|output| output.cycle >= furthest) {
            match (output.unit, output.written) {
                (Unit::Compiler, Written::Characters(bytes)) => self.record.requests.push((output.cycle, bytes)),
                (Unit::Printer, Written::Characters(bytes)) => self.print(output.cycle + 1, Speaker::Program, bytes),
                (_, Written::Characters(bytes)) => self.print(output.cycle + 1, Speaker::Supervisor, bytes),
                (_, Written::Words { position, words }) => self.output.push(Output::Pack { position, words }),
            }
        }
        self.furthest = furthest.max(self.now());
        // Only a debugger's breakpoints stop the machine at every switch.
        if self.is_debugged && self.furthest > furthest && self.machine.depth() == self.home.id.depth() {
            self.record.note_stack(self.furthest, self.machine.register(Register::Snr) as u16);
        }
    }

    fn print(&mut self, cycle: u64, speaker: Speaker, bytes: Vec<u8>) {
        let entry = ConsoleEntry { cycle, speaker, bytes };
        if self.origin.is_some() {
            self.record.console.write(entry.clone());
        }
        self.output.push(Output::Console(entry));
    }
}
