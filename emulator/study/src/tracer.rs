//! Stepping a machine for an observer, and keeping track of which activation is running.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use b6700_host::log::Entry;
use b6700_host::{Breakpoints, CodeAddress, Hit, Machine, Stop};
use b6700_inspect::{FrameId, Inspector, Place, ProgramId, Programs, Scope};
use b6700_microcode::Firmware;
use b6700_microcode::code::Couple;
use b6700_microcode::encapsulation::EXCHANGE_CYCLES;
use b6700_microcode::layout::{CONTROL, FIRST_PROGRAM_SEGMENT, PROGRAM_ENTRY, READ_ONLY, SYSTEM_ENTRY};
use b6700_microcode::microword::{Register, Slot};
use b6700_microcode::operator::Operator;
use b6700_microcode::word::Tag;
use rustc_hash::FxHashMap;

use crate::runs::{Run, Runs, operator_of};

/// No microword takes longer than one that traps, unless it sleeps.
const LONGEST_MICROWORD: u64 = EXCHANGE_CYCLES as u64;
/// Set in control state.
const STATE: Slot = Slot { register: Register::P, field: CONTROL };

/// These operators change the stack, the machine or the calls in a way that shows only in memory, so they are stepped.
const ALWAYS_STEPPED: [&str; 4] = ["MVST", "DTCH", "ATCH", "RUNM"];
/// The most cycles for which entries pile up in the log.
const LOGGED_CYCLES: u64 = 1 << 22;

/// Something that watches a run.
pub trait Observer {
    /// The machine is about to dispatch.
    fn operator(&mut self, _: &Dispatch) {}

    /// The machine is about to begin a microword, which may be that dispatch.
    fn microword(&mut self, _: &Machine) {}

    /// Whether it must see all that the MCP does. If not, it sees only the first operator of each stay in control state,
    /// and of each system call that cannot assign to a program's variables. The run is then many times as quick.
    fn needs_control_state(&self) -> bool {
        true
    }

    /// The same observer, if it can do with the machine's log for most of a run.
    fn counter(&mut self) -> Option<&mut dyn Counter> {
        None
    }

    /// Whether there is no point in running further.
    fn has_seen_enough(&self) -> bool {
        false
    }
}

/// An observer that is told afterwards what has run. No stack is switched between `begin` and `end`.
pub trait Counter {
    /// Stepping has paused at this cycle.
    fn begin(&mut self, cycle: u64);
    /// All but so many activations have ended, and one of this routine may have begun.
    fn change_calls(&mut self, programs: &Programs, kept: usize, entered: Option<Option<Scope>>);
    /// These microwords have run.
    fn run(&mut self, programs: &Programs, run: &Rc<Run>);
    /// Stepping goes on from this cycle. So many of those since `begin` were spent asleep.
    fn end(&mut self, programs: &Programs, cycle: u64, asleep: u64);
}

/// One entry of a routine. Two that lie at the same place at different times have different serial numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activation {
    pub serial: u64,
    pub frame: FrameId,
    pub scope: Option<Scope>,
}

impl Activation {
    #[inline]
    fn is(&self, frame: FrameId, scope: Option<Scope>) -> bool {
        self.frame == frame && (self.scope == scope || scope.is_none())
    }
}

/// How many of a stack's activations are still there when this routine runs in this frame.
#[inline]
fn survivors(calls: &[Activation], frame: FrameId, scope: Option<Scope>) -> usize {
    let last = calls.iter().rposition(|one| one.frame.displacement < frame.displacement || one.is(frame, scope));
    last.map_or(0, |last| last + 1)
}

/// The instant before a dispatch.
pub struct Dispatch<'a> {
    pub(crate) inspector: &'a Inspector<'a>,
    pub(crate) place: Option<Place>,
    /// The microcoded operator that is about to run. `None` for any other, and if an interrupt will be taken instead.
    pub(crate) operator: Option<&'a Operator>,
    /// `None` if an interrupt will be taken instead.
    pub(crate) syllable: Option<u16>,
    pub(crate) stack: u16,
    /// The activations of that stack that have run, oldest first. The last is running.
    pub(crate) calls: &'a [Activation],
    /// Whether this is the first operator of the last.
    pub(crate) entered: bool,
    /// Those that have ended since the stack's last operator.
    pub(crate) left: &'a [Activation],
    /// The object that has taken those with it by detaching, if that is why they have left.
    pub(crate) detached: Option<FrameId>,
    /// How many of the newest calls an object has just brought back. They have the serial numbers that they left with.
    pub(crate) resumed: usize,
}

impl Dispatch<'_> {
    /// The place, if it is in a program and not in the MCP.
    pub(crate) fn in_program(&self) -> Option<Place> {
        self.place.filter(|place| !place.program.is_mcp())
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.syllable.is_none()
    }

    pub(crate) fn starts_statement(&self) -> bool {
        !self.is_interrupted() && self.place.is_some_and(|place| place.starts_statement())
    }

    /// Whether a program has just called the MCP, and has given it only numbers and strings. Until that returns, or calls
    /// a program or another task, it can assign to nothing of the program's.
    fn begins_sealed_call(&self) -> bool {
        let [.., Activation { scope: Some(caller), .. }, Activation { scope: Some(callee), frame, .. }] = *self.calls
        else {
            return false;
        };
        let is_value = |address| {
            let word = self.inspector.word(address).unwrap_or_default();
            word.tag() == Tag::Operand || (word.tag() == Tag::Descriptor && word.has(READ_ONLY))
        };
        let parameters = |base| base + u32::from(Couple::FIRST_CELL)..=self.inspector.running_stack().top;
        self.entered
            && callee.program.is_mcp()
            && !caller.program.is_mcp()
            && self.inspector.frame_address(frame).is_some_and(|base| parameters(base).all(is_value))
    }

    pub(crate) fn operator_name(&self) -> &str {
        operator_name(self.operator, self.is_interrupted())
    }
}

pub(crate) fn operator_name(operator: Option<&Operator>, interrupted: bool) -> &str {
    operator.map_or(if interrupted { "(interrupt)" } else { "(declared by a block)" }, |operator| &operator.name)
}

/// Runs a machine for an observer: a microword at a time, except where the observer can do with less.
pub struct Tracer<'a> {
    firmware: &'a Firmware,
    programs: &'a Programs,
    /// That of the machine which is observed. What any other does is part of the microword that led to it.
    depth: usize,
    stacks: FxHashMap<u16, Vec<Activation>>,
    stack: u16,
    serial: u64,
    /// The cycle at which the last microword began.
    announced: Option<u64>,
    /// What each address means, for as long as the same programs are loaded.
    places: FxHashMap<CodeAddress, Option<Place>>,
    loaded: Vec<(ProgramId, u16)>,
    /// Whether other tasks may have run since `loaded` was last looked at.
    may_have_loaded: bool,
    /// The operator that was dispatched last.
    previous: Option<&'a Operator>,
    /// The activations of each detached object, oldest first.
    suspended: FxHashMap<FrameId, Vec<Activation>>,
    /// Where the microcode of each of the [`ALWAYS_STEPPED`] operators begins.
    stepped_entries: BTreeSet<u16>,
    /// Whether a program has an interpreter. The height of a tower shows only in memory, so then the log is of no use.
    has_nests: OnceCell<bool>,
    runs: Runs,
    entries: Vec<Entry>,
}

impl<'a> Tracer<'a> {
    /// For a machine that is at halt/load, and will run this code.
    pub fn new(firmware: &'a Firmware, programs: &'a Programs) -> Tracer<'a> {
        let operators = firmware.operators().iter().zip(firmware.entry_words());
        let stepped = operators.filter(|(operator, _)| ALWAYS_STEPPED.contains(&operator.name.as_str()));
        Tracer {
            stepped_entries: stepped
                .flat_map(|(_, word)| [SYSTEM_ENTRY, PROGRAM_ENTRY].map(|entry| word.get(entry) as u16))
                .collect(),
            has_nests: OnceCell::new(),
            runs: Runs::default(),
            entries: Vec::new(),
            firmware,
            programs,
            depth: 0,
            stacks: FxHashMap::default(),
            stack: 0,
            serial: 0,
            announced: None,
            places: FxHashMap::default(),
            loaded: vec![],
            may_have_loaded: false,
            previous: None,
            suspended: FxHashMap::default(),
        }
    }

    /// Observes the machine that is encapsulated so deep, and whose MCP this was given.
    #[must_use]
    pub fn at_depth(self, depth: usize) -> Tracer<'a> {
        Tracer { depth, ..self }
    }

    /// As [`Machine::run_until`], but it also returns as soon as the observer has seen enough.
    pub fn run_until(&mut self, machine: &mut Machine, limit: u64, observer: &mut dyn Observer) -> Stop {
        // The log is kept while the machine is stepped too, and must not pile up.
        if machine.logged().is_some() {
            machine.log().take_entries(&mut self.entries);
        }
        while machine.cycles() < limit && !observer.has_seen_enough() {
            let is_observed =
                machine.depth() == self.depth && !(machine.is_between_operators() && machine.will_be_preempted());
            let skips = is_observed && machine.is_between_operators() && !observer.needs_control_state();
            let mut is_sealed = false;
            // A microword that stopped for input begins again at the same cycle, and is announced only once.
            if is_observed
                && machine.waited() == 0
                && self.announced.replace(machine.cycles()) != Some(machine.cycles())
            {
                if let Some(counter) = observer.counter().filter(|_| self.can_use_log(machine, limit)) {
                    match self.run_logged(machine, limit, counter) {
                        Stop::Reached => continue,
                        stop => return stop,
                    }
                }
                is_sealed = machine.is_between_operators() && self.dispatch(machine, observer);
                observer.microword(machine);
            }
            let stop = match machine.is_asleep().then(|| machine.next_event()).flatten() {
                _ if skips && is_sealed => self.skip_system_call(machine, limit),
                _ if skips && machine.slot(STATE) != 0 => self.skip_control_state(machine, limit),
                Some(event) if event >= limit => machine.run_until(limit),
                _ if limit - machine.cycles() < LONGEST_MICROWORD => machine.run_until(machine.cycles() + 1),
                _ => machine.step_microword(),
            };
            if stop != Stop::Reached {
                return stop;
            }
        }
        Stop::Reached
    }

    fn skip_control_state(&mut self, machine: &mut Machine, limit: u64) -> Stop {
        self.may_have_loaded = true;
        run_to(Breakpoints { registers: vec![STATE], ..Breakpoints::default() }, machine, |one| one.run_until(limit))
    }

    fn skip_system_call(&mut self, machine: &mut Machine, limit: u64) -> Stop {
        let stops = Breakpoints { program_code: true, microcode: self.stepped_entries.clone(), ..Default::default() };
        run_to(stops, machine, |machine| machine.run_until(limit))
    }

    /// Whether the log would tell all that there is to know of what comes next. It does not after one of the
    /// [`ALWAYS_STEPPED`] operators has begun, until the next dispatch has been seen.
    fn can_use_log(&self, machine: &Machine, limit: u64) -> bool {
        let is_plain = self.previous.is_some_and(|operator| !ALWAYS_STEPPED.contains(&operator.name.as_str()));
        is_plain && !self.has_nests() && self.depth == 0 && limit - machine.cycles() > 2 * LONGEST_MICROWORD
    }

    /// Only a counter asks, so other observers do not pay for the search.
    fn has_nests(&self) -> bool {
        *self.has_nests.get_or_init(|| {
            self.programs.all().any(|(program, object)| {
                object.routines().any(|(routine, _)| self.programs.is_interpreting(Scope { program, routine }))
            })
        })
    }

    /// Lets the machine's engine run, to the end of some microword, and then tells the counter what it did.
    fn run_logged(&mut self, machine: &mut Machine, limit: u64, counter: &mut dyn Counter) -> Stop {
        let (start, asleep) = (machine.cycles(), machine.log().cycles_asleep());
        machine.log().take_entries(&mut self.entries);
        let stops = Breakpoints { microcode: self.stepped_entries.clone(), ..Breakpoints::default() };
        let stop = run_to(stops, machine, |machine| {
            match machine.run_until((limit - LONGEST_MICROWORD).min(start + LOGGED_CYCLES)) {
                Stop::Reached if machine.waited() != 0 => machine.step_microword(),
                stop => stop,
            }
        });
        machine.log().take_entries(&mut self.entries);
        self.announced = None;

        let (inspector, programs) = (Inspector::new(&*machine, self.firmware, self.programs), self.programs);
        let Some(log) = machine.logged() else { return stop };
        if std::mem::take(&mut self.may_have_loaded) {
            self.note_loaded(&inspector);
        }
        let (calls, mut last) = (self.stacks.entry(self.stack).or_default(), None);
        counter.begin(start);
        for entry in &self.entries {
            for run in self.runs.of(entry.stretch, log, &inspector) {
                if let Some(begun) = run.operators.last() {
                    let (frame, scope) = (FrameId::of(entry.frame.into()), begun.scope());
                    if !calls.last().is_some_and(|running| running.is(frame, scope)) {
                        calls.truncate(survivors(calls, frame, scope));
                        let entered = !calls.last().is_some_and(|running| running.is(frame, scope));
                        counter.change_calls(programs, calls.len(), entered.then_some(scope));
                        self.serial += u64::from(entered);
                        calls.extend(entered.then_some(Activation { serial: self.serial, frame, scope }));
                    }
                    last = Some(begun.syllable);
                }
                counter.run(programs, run);
            }
        }
        counter.end(programs, machine.cycles(), log.cycles_asleep() - asleep);
        self.previous = last.map_or(self.previous, |syllable| operator_of(self.firmware, syllable));
        stop
    }

    fn note_loaded(&mut self, inspector: &Inspector) {
        if inspector.loaded() != self.loaded {
            self.loaded = inspector.loaded().to_vec();
            self.places.clear();
            self.runs.clear();
        }
    }

    /// Shows the observer the operator that is about to begin, and says whether that begins a sealed call.
    fn dispatch(&mut self, machine: &Machine, observer: &mut dyn Observer) -> bool {
        let inspector = Inspector::new(machine, self.firmware, self.programs);
        let stack = inspector.running_stack().number;
        // The MCP loads and unloads programs in tasks of its own.
        let has_switched = std::mem::replace(&mut self.stack, stack) != stack || self.may_have_loaded;
        // Only a program's code can have moved, so the question can wait until some runs.
        self.may_have_loaded = has_switched && inspector.code_address().segment < FIRST_PROGRAM_SEGMENT;
        if has_switched && !self.may_have_loaded {
            self.note_loaded(&inspector);
        }
        let code = inspector.code_address();
        let place = *self.places.entry(code).or_insert_with(|| inspector.place(code));
        let (frame, scope) =
            (FrameId::of(inspector.register(Register::display(inspector.level()))), place.map(|place| place.scope()));

        let calls = self.stacks.entry(stack).or_default();
        let left = calls.split_off(survivors(calls, frame, scope));
        let previous = self.previous.map_or("", |operator| &operator.name);
        // An activation's MSCW leads to its object, and is still there just after it has left the stack.
        let object_of = |activation| Some(FrameId::of(inspector.word(inspector.frame_address(activation)?)?));
        let detached = left.first().filter(|_| previous == "DTCH").and_then(|oldest| object_of(oldest.frame));
        self.suspended.extend(detached.map(|object| (object, left.clone())));
        let before = calls.len();
        if previous == "ATCH" {
            let is_new = |one: &FrameId| calls.last().is_none_or(|caller| *one > caller.frame);
            let oldest = inspector.walk(inspector.running_stack()).map(|one| one.id).take_while(is_new).last();
            if let Some((oldest, saved)) = oldest.and_then(|one| Some((one, self.suspended.remove(&object_of(one)?)?)))
            {
                let moved = |one: &Activation| {
                    let displacement = oldest.displacement + one.frame.displacement - saved[0].frame.displacement;
                    Activation { frame: FrameId { stack, displacement }, ..*one }
                };
                calls.extend(saved.iter().map(moved));
            }
        }
        let resumed = calls.len() - before;
        let entered = !calls.last().is_some_and(|running| running.is(frame, scope));
        if entered {
            self.serial += 1;
            calls.push(Activation { serial: self.serial, frame, scope });
        }

        let interrupted = machine.will_be_interrupted();
        let syllable = (!interrupted).then(|| inspector.syllable(code).unwrap_or(u16::MAX));
        let operator = operator_of(self.firmware, syllable);
        self.previous = operator;
        let dispatch = Dispatch {
            inspector: &inspector,
            place,
            operator,
            syllable,
            stack,
            calls,
            entered,
            left: &left,
            detached,
            resumed,
        };
        observer.operator(&dispatch);
        dispatch.begins_sealed_call()
    }
}

/// Runs a machine with more breakpoints. To reach only those is no more than to reach the limit.
fn run_to(mut stops: Breakpoints, machine: &mut Machine, run: impl FnOnce(&mut Machine) -> Stop) -> Stop {
    stops.code.extend(&machine.breakpoints().code);
    stops.microcode.extend(&machine.breakpoints().microcode);
    stops.words.extend(&machine.breakpoints().words);
    let callers = machine.set_breakpoints(stops);
    let stop = run(machine);
    let is_callers = |hit: &Hit| match hit {
        Hit::Code(code) => callers.code.contains(code),
        Hit::Microcode(address) => callers.microcode.contains(address),
        Hit::Word { .. } => true,
        Hit::Register { .. } => false,
    };
    let is_only_ours = matches!(&stop, Stop::Break(hits) if !hits.iter().any(is_callers));
    machine.set_breakpoints(callers);
    if is_only_ours { Stop::Reached } else { stop }
}
