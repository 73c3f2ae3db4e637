//! Counting what a program uses, for an exercise's limits. Nothing counts until the program's first operator.

use std::collections::{BTreeMap, HashMap};

use b6700_host::Machine;
use b6700_object::{Location, RoutineKind};
use b6700_source::Source;

use crate::tracer::{Dispatch, Observer};

/// What a [`Meter`] counts the cycles of. Names are compared in either letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Timed {
    /// All the programs' own code.
    Program,
    /// One operator, wherever the programs' own code runs it.
    Operator(String),
    /// The procedures of this name, with all that they call, but without the interrupts that come meanwhile.
    Procedure(String),
}

/// What a run has used.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The cycles of what was [`Timed`].
    pub cycles: u64,
    /// How often the programs' own code has run each operator.
    pub operators: BTreeMap<String, u64>,
    /// How often each procedure has been called.
    pub calls: BTreeMap<String, u64>,
}

/// What is known of an activation.
struct Frame {
    serial: u64,
    /// Whether it is the timed procedure, or was called by it.
    is_timed: bool,
    last_operator: Option<Location>,
}

/// The observer that makes a [`Usage`].
pub struct Meter {
    timed: Timed,
    counts_calls: bool,
    usage: Usage,
    has_begun: bool,
    stacks: HashMap<u16, Vec<Frame>>,
    /// Whether the operator under way is timed, and whether its microword is waiting for an interrupt.
    is_timing: bool,
    is_asleep: bool,
    counted_until: u64,
}

impl Meter {
    /// Without `counts_calls`, calls in the MCP may be missed, and the run is quicker.
    pub fn new(timed: Timed, counts_calls: bool) -> Meter {
        let (usage, stacks) = Default::default();
        Meter {
            timed,
            counts_calls,
            usage,
            has_begun: false,
            stacks,
            is_timing: false,
            is_asleep: false,
            counted_until: 0,
        }
    }

    /// The usage of a run that has ended at this cycle.
    pub fn finish(mut self, cycle: u64) -> Usage {
        self.count_until(cycle);
        self.usage
    }

    fn count_until(&mut self, cycle: u64) {
        if self.is_timing && !self.is_asleep {
            self.usage.cycles += cycle - self.counted_until;
        }
        self.counted_until = cycle;
    }

    /// Makes the frames of the running stack match its activations, and counts a call that has just been made.
    fn follow_calls(&mut self, dispatch: &Dispatch) {
        let frames = self.stacks.entry(dispatch.stack).or_default();
        frames.truncate(dispatch.calls.len());
        while frames.last().is_some_and(|last| last.serial != dispatch.calls[frames.len() - 1].serial) {
            frames.pop();
        }
        for activation in &dispatch.calls[frames.len()..] {
            let routine = activation.scope.map(|scope| dispatch.inspector.programs.routine(scope));
            let name = routine.filter(|routine| routine.kind == RoutineKind::Procedure).map(|routine| &routine.name);
            let is_named = matches!((&self.timed, name), (Timed::Procedure(timed), Some(name)) if timed.eq_ignore_ascii_case(name));
            // When the timer strikes, or a segment of code is first wanted, is no fault of the procedure's.
            let is_called = frames.last().is_some_and(|caller| caller.is_timed)
                && !dispatch.inspector.is_interrupt(activation.scope);
            let is_timed = self.has_begun && (is_named || is_called);
            frames.push(Frame { serial: activation.serial, is_timed, last_operator: None });
            if let Some(name) =
                name.filter(|_| self.has_begun && dispatch.entered && frames.len() == dispatch.calls.len())
            {
                count(&mut self.usage.calls, name);
            }
        }
    }
}

fn count(counts: &mut BTreeMap<String, u64>, name: &str) {
    match counts.get_mut(name) {
        Some(count) => *count += 1,
        None => _ = counts.insert(name.to_owned(), 1),
    }
}

impl Observer for Meter {
    fn operator(&mut self, dispatch: &Dispatch) {
        self.count_until(dispatch.inspector.machine.cycles());
        self.has_begun |= dispatch.in_program().is_some();
        self.follow_calls(dispatch);
        let Some(frame) = self.stacks.get_mut(&dispatch.stack).and_then(|frames| frames.last_mut()) else { return };
        let place = dispatch.in_program().filter(|_| !dispatch.is_interrupted());
        // An operator that finds its operand absent, or does its work in pieces, begins again. That is still one use.
        // The operators of a language's library are not the student's, though they are compiled into the program.
        let own = place.filter(|place| !dispatch.inspector.programs.source(place).is_some_and(Source::is_library));
        if own.is_some_and(|place| frame.last_operator.replace(place.location) != Some(place.location)) {
            count(&mut self.usage.operators, dispatch.operator_name());
        }
        self.is_timing = match &self.timed {
            Timed::Program => place.is_some(),
            Timed::Operator(name) => place.is_some() && name.eq_ignore_ascii_case(dispatch.operator_name()),
            Timed::Procedure(_) => frame.is_timed && !dispatch.is_interrupted(),
        };
    }

    fn microword(&mut self, machine: &Machine) {
        self.count_until(machine.cycles());
        self.is_asleep = machine.is_asleep();
    }

    fn needs_control_state(&self) -> bool {
        self.counts_calls || matches!(self.timed, Timed::Procedure(_))
    }
}
