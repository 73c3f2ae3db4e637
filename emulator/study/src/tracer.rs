//! Stepping a machine for an observer, and keeping track of which activation is running.

use std::collections::HashMap;

use b6700_host::{Breakpoints, CodeAddress, Hit, Machine, Stop};
use b6700_inspect::{FrameId, Inspector, Place, ProgramId, Programs, Scope};
use b6700_microcode::Firmware;
use b6700_microcode::cells::FIRST_OPERATOR;
use b6700_microcode::code::Couple;
use b6700_microcode::encapsulation::EXCHANGE_CYCLES;
use b6700_microcode::layout::{CONTROL, FIRST_PROGRAM_SEGMENT};
use b6700_microcode::microword::{Register, Slot};
use b6700_microcode::operator::Operator;

/// No microword takes longer than one that traps, unless it sleeps.
const LONGEST_MICROWORD: u64 = EXCHANGE_CYCLES as u64;
/// Set in control state.
const STATE: Slot = Slot { register: Register::P, field: CONTROL };

/// Something that watches a run.
pub trait Observer {
    /// The machine is about to dispatch.
    fn operator(&mut self, _: &Dispatch) {}

    /// The machine is about to begin a microword, which may be that dispatch.
    fn microword(&mut self, _: &Machine) {}

    /// Whether it must see all that happens in control state. If not, it sees only the first operator of each stay
    /// there, and the run is several times as quick.
    fn needs_control_state(&self) -> bool {
        true
    }

    /// Whether there is no point in running further.
    fn has_seen_enough(&self) -> bool {
        false
    }
}

/// One entry of a routine. Two that lie at the same place at different times have different serial numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activation {
    pub serial: u64,
    pub frame: FrameId,
    pub scope: Option<Scope>,
}

/// The instant before a dispatch.
pub struct Dispatch<'a> {
    pub(crate) inspector: &'a Inspector<'a>,
    pub(crate) place: Option<Place>,
    /// The microcoded operator that is about to run. `None` for any other, and if an interrupt will be taken instead.
    pub(crate) operator: Option<&'a Operator>,
    pub(crate) interrupted: bool,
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

    pub(crate) fn starts_statement(&self) -> bool {
        !self.interrupted && self.place.is_some_and(|place| place.starts_statement())
    }

    pub(crate) fn operator_name(&self) -> &str {
        operator_name(self.operator, self.interrupted)
    }
}

pub(crate) fn operator_name(operator: Option<&Operator>, interrupted: bool) -> &str {
    operator.map_or(if interrupted { "(interrupt)" } else { "(declared by a block)" }, |operator| &operator.name)
}

/// Runs a machine a microword at a time.
pub struct Tracer<'a> {
    firmware: &'a Firmware,
    programs: &'a Programs,
    /// That of the machine which is observed. What any other does is part of the microword that led to it.
    depth: usize,
    stacks: HashMap<u16, Vec<Activation>>,
    stack: u16,
    serial: u64,
    /// The cycle at which the last microword began.
    announced: Option<u64>,
    /// What each address means, for as long as the same programs are loaded.
    places: HashMap<CodeAddress, Option<Place>>,
    loaded: Vec<(ProgramId, u16)>,
    /// Whether other tasks may have run since `loaded` was last looked at.
    may_have_loaded: bool,
    /// The operator that was dispatched last.
    previous: Option<&'a Operator>,
    /// The activations of each detached object, oldest first.
    suspended: HashMap<FrameId, Vec<Activation>>,
}

impl<'a> Tracer<'a> {
    /// For a machine that is at halt/load, and will run this code.
    pub fn new(firmware: &'a Firmware, programs: &'a Programs) -> Tracer<'a> {
        Tracer {
            firmware,
            programs,
            depth: 0,
            stacks: HashMap::new(),
            stack: 0,
            serial: 0,
            announced: None,
            places: HashMap::new(),
            loaded: vec![],
            may_have_loaded: false,
            previous: None,
            suspended: HashMap::new(),
        }
    }

    /// Observes the machine that is encapsulated so deep, and whose MCP this was given.
    #[must_use]
    pub fn at_depth(self, depth: usize) -> Tracer<'a> {
        Tracer { depth, ..self }
    }

    /// As [`Machine::run_until`], but it also returns as soon as the observer has seen enough.
    pub fn run_until(&mut self, machine: &mut Machine, limit: u64, observer: &mut dyn Observer) -> Stop {
        while machine.cycles() < limit && !observer.has_seen_enough() {
            let is_observed =
                machine.depth() == self.depth && !(machine.is_between_operators() && machine.will_be_preempted());
            let skips = is_observed
                && machine.is_between_operators()
                && !observer.needs_control_state()
                && machine.slot(STATE) != 0;
            // A microword that stopped for input begins again at the same cycle, and is announced only once.
            if is_observed
                && machine.waited() == 0
                && self.announced.replace(machine.cycles()) != Some(machine.cycles())
            {
                if machine.is_between_operators() {
                    self.dispatch(machine, observer);
                }
                observer.microword(machine);
            }
            let stop = match machine.is_asleep().then(|| machine.next_event()).flatten() {
                _ if skips => self.skip_control_state(machine, limit),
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
        let callers = machine.set_breakpoints(Breakpoints { registers: vec![STATE], ..machine.breakpoints().clone() });
        let stop = machine.run_until(limit);
        machine.set_breakpoints(callers);
        let is_ours = |hit: &Hit| matches!(hit, Hit::Register { .. });
        if matches!(&stop, Stop::Break(hits) if hits.iter().all(is_ours)) { Stop::Reached } else { stop }
    }

    fn dispatch(&mut self, machine: &Machine, observer: &mut dyn Observer) {
        let inspector = Inspector::new(machine, self.firmware, self.programs);
        let stack = inspector.running_stack().number;
        // The MCP loads and unloads programs in tasks of its own.
        let has_switched = std::mem::replace(&mut self.stack, stack) != stack || self.may_have_loaded;
        // Only a program's code can have moved, so the question can wait until some runs.
        self.may_have_loaded = has_switched && inspector.code_address().segment < FIRST_PROGRAM_SEGMENT;
        if has_switched && !self.may_have_loaded && inspector.loaded() != self.loaded {
            self.loaded = inspector.loaded().to_vec();
            self.places.clear();
        }
        let code = inspector.code_address();
        let place = *self.places.entry(code).or_insert_with(|| inspector.place(code));
        let (frame, scope) =
            (FrameId::of(inspector.register(Register::display(inspector.level()))), place.map(|place| place.scope()));

        let calls = self.stacks.entry(stack).or_default();
        let is_running = |one: &Activation| one.frame == frame && (one.scope == scope || scope.is_none());
        let kept = calls.iter().rposition(|one| one.frame.displacement < frame.displacement || is_running(one));
        let left = calls.split_off(kept.map_or(0, |last| last + 1));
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
        let entered = !calls.last().is_some_and(is_running);
        if entered {
            self.serial += 1;
            calls.push(Activation { serial: self.serial, frame, scope });
        }

        let interrupted = machine.will_be_interrupted();
        let couple = inspector.syllable(code).map(Couple::from_syllable).filter(|one| one.level() == 0 && !interrupted);
        let index = couple.and_then(|couple| couple.offset().checked_sub(FIRST_OPERATOR.offset()));
        let operator = index.and_then(|index| self.firmware.operators().get(usize::from(index)));
        self.previous = operator;
        observer.operator(&Dispatch {
            inspector: &inspector,
            place,
            operator,
            interrupted,
            stack,
            calls,
            entered,
            left: &left,
            detached,
            resumed,
        });
    }
}
