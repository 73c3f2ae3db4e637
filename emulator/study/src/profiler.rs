//! Counting cycles. Each microword's are charged, when the next begins, to all that was running then.

use std::collections::HashMap;

use b6700_host::Machine;
use b6700_inspect::{ProgramId, Programs, Scope};
use b6700_microcode::Firmware;
use b6700_microcode::layout::ADDRESS;
use b6700_microcode::microword::{Bus, MICROSTORE_WORDS, Register};
use b6700_object::{RoutineId, SourceLine};
use b6700_source::Source;
use b6700_source::display::printable;

use crate::profile::{Breakdown, Cost, IDLE, Profile};
use crate::tracer::{Dispatch, Observer};

/// A flame graph goes no deeper than this, and has no more boxes. Beyond either, cycles stay with the caller's box.
const DEEPEST_BOX: usize = 100;
const MOST_BOXES: usize = 100_000;
const BOOTSTRAP: &str = "(halt/load)";

/// What the operator under way is charged to.
#[derive(Clone, Default)]
struct Account {
    in_program: bool,
    procedure: Option<Scope>,
    line: Option<(ProgramId, SourceLine)>,
    operator: String,
    nest_level: usize,
    stack: u16,
    node: usize,
}

/// The calls on one stack.
#[derive(Default)]
struct Calls {
    /// The cycles that the stack has run.
    clock: u64,
    /// For each activation, its box of the flame graph and its procedure.
    open: Vec<(usize, Option<Scope>)>,
    /// For each activation, how many interpreters are at work, one on another, while it runs.
    nest_levels: Vec<usize>,
    /// For each activation, the last line of the program's own that it has run.
    lines: Vec<Option<(ProgramId, SourceLine)>>,
    /// For each procedure there, how many activations it has, and when the first began.
    active: HashMap<Scope, (usize, u64)>,
}

/// A box of the flame graph.
#[derive(Default)]
struct Node {
    parent: usize,
    procedure: Option<Scope>,
    cycles: u64,
}

/// The observer that makes a [`Profile`].
pub struct Profiler {
    profile: Profile,
    account: Account,
    /// The cycles of the operator under way so far.
    pending: u64,
    /// The microword under way: its address, when it began, and whether it sleeps.
    microword: (u16, u64, bool),
    procedures: HashMap<Option<Scope>, Cost>,
    lines: HashMap<Option<(ProgramId, SourceLine)>, Cost>,
    nest_levels: HashMap<usize, Cost>,
    microwords: Vec<Cost>,
    inclusive: HashMap<Scope, u64>,
    stacks: HashMap<u16, Calls>,
    nodes: Vec<Node>,
    children: HashMap<(usize, Option<Scope>), usize>,
}

impl Default for Profiler {
    fn default() -> Profiler {
        Profiler {
            profile: Profile::default(),
            account: Account { operator: BOOTSTRAP.to_owned(), ..Account::default() },
            pending: 0,
            microword: (0, 0, false),
            procedures: HashMap::new(),
            lines: HashMap::new(),
            nest_levels: HashMap::new(),
            microwords: vec![Cost::default(); MICROSTORE_WORDS],
            inclusive: HashMap::new(),
            stacks: HashMap::new(),
            nodes: vec![Node::default()],
            children: HashMap::new(),
        }
    }
}

impl Profiler {
    fn cost(&self, cycles: u64) -> Cost {
        if self.account.in_program {
            Cost { program: cycles, ..Cost::default() }
        } else {
            Cost { mcp: cycles, ..Cost::default() }
        }
    }

    fn end_microword(&mut self, now: u64) {
        let (address, began, sleeps) = self.microword;
        if sleeps {
            self.profile.idle += now - began;
        } else {
            let cost = self.cost(now - began);
            self.microwords[usize::from(address)] += cost;
            self.pending += now - began;
        }
        self.microword.1 = now;
    }

    fn end_operator(&mut self, now: u64) {
        self.end_microword(now);
        let cycles = std::mem::take(&mut self.pending);
        let (cost, account) = (self.cost(cycles), &self.account);
        (if account.in_program { &mut self.profile.program } else { &mut self.profile.mcp }).cycles += cycles;
        *self.procedures.entry(account.procedure).or_default() += cost;
        *self.lines.entry(account.line).or_default() += cost;
        *self.nest_levels.entry(account.nest_level).or_default() += Cost { count: 1, ..cost };
        match self.profile.operators.get_mut(&account.operator) {
            Some(known) => *known += Cost { count: 1, ..cost },
            None => _ = self.profile.operators.insert(account.operator.clone(), Cost { count: 1, ..cost }),
        }
        self.nodes[account.node].cycles += cycles;
        self.stacks.entry(account.stack).or_default().clock += cycles;
    }

    /// Forgets the activations of a stack beyond the first few.
    fn leave(&mut self, stack: u16, kept: usize) {
        let calls = self.stacks.entry(stack).or_default();
        calls.nest_levels.truncate(kept);
        calls.lines.truncate(kept);
        for procedure in calls.open.drain(kept.min(calls.open.len())..).filter_map(|(_, procedure)| procedure) {
            let (count, since) = calls.active.entry(procedure).or_insert((1, calls.clock));
            *count -= 1;
            if *count == 0 {
                *self.inclusive.entry(procedure).or_default() += calls.clock - *since;
                calls.active.remove(&procedure);
            }
        }
    }

    /// `is_call` is false for an activation that goes on after its object was detached.
    fn enter(&mut self, programs: &Programs, stack: u16, scope: Option<Scope>, is_call: bool) {
        let calls = self.stacks.entry(stack).or_default();
        let caller = calls.open.last().and_then(|&(_, procedure)| procedure);
        let is_hidden = scope.is_some_and(|scope| is_basic(programs, scope));
        let procedure = if is_hidden { caller } else { scope.map(|scope| programs.body(scope)) };
        // A routine whose frame is on the heap gives way to its activation, so that takes its box but is no second call.
        let is_block = is_hidden || scope.is_some_and(|scope| programs.is_block(programs.owner_of_cells(scope)));
        let is_call = is_call && !is_block && !scope.is_some_and(|scope| programs.routine(scope).is_activation());
        let parent = calls.open.last().map_or(0, |&(node, _)| node);
        let is_known = self.children.contains_key(&(parent, procedure));
        let has_box = !is_block && (is_known || calls.open.len() < DEEPEST_BOX && self.nodes.len() < MOST_BOXES);
        let node = if has_box { *self.children.entry((parent, procedure)).or_insert(self.nodes.len()) } else { parent };
        if node == self.nodes.len() {
            self.nodes.push(Node { parent, procedure, cycles: 0 });
        }
        calls.open.push((node, procedure));
        if let Some(procedure) = procedure {
            calls.active.entry(procedure).or_insert((0, calls.clock)).0 += 1;
        }
        self.procedures.entry(procedure).or_default().count += u64::from(is_call);
    }

    /// The profile of a run that has ended at this cycle.
    pub fn finish(mut self, cycle: u64, firmware: &Firmware, programs: &Programs) -> Profile {
        self.end_operator(cycle);
        for stack in self.stacks.keys().copied().collect::<Vec<_>>() {
            self.leave(stack, 0);
        }
        let place = |program, line: SourceLine| {
            let file =
                programs.object(program).sources().get(usize::from(line.file)).map_or("?", |source| &source.name);
            format!("{}:{}", printable(file), line.line)
        };
        let name = |procedure: Option<Scope>| match procedure {
            None => BOOTSTRAP.to_owned(),
            Some(scope) => {
                format!("{} ({})", programs.title(scope), place(scope.program, programs.routine(scope).declared))
            }
        };
        let mut profile = Profile { cycles: cycle, ..self.profile };
        profile.procedures = gather(self.procedures.into_iter().map(|(procedure, cost)| (name(procedure), cost)));
        for (procedure, cycles) in self.inclusive {
            *profile.inclusive.entry(name(Some(procedure))).or_default() += cycles;
        }
        let line = |line: Option<(_, _)>| line.map_or(BOOTSTRAP.to_owned(), |(program, line)| place(program, line));
        profile.lines = gather(self.lines.into_iter().map(|(at, cost)| (line(at), cost)));
        profile.nest_levels = gather(self.nest_levels.into_iter().map(|(level, cost)| (level.to_string(), cost)));
        let routine = |address| firmware.routine_at(address).unwrap_or("(loaded by a block)").to_owned();
        let used = (0..).zip(self.microwords).filter(|(_, cost)| *cost != Cost::default());
        profile.microroutines = gather(used.map(|(address, cost)| (routine(address), cost)));

        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.cycles > 0) {
            let chain =
                std::iter::successors(Some(index), |&at| Some(self.nodes[at].parent).filter(|&parent| parent != 0));
            let title = |at: usize| match self.nodes[at].procedure {
                None => BOOTSTRAP.to_owned(),
                Some(scope) => {
                    folded_frame(&programs.title(scope)) + if scope.program.is_mcp() { " [MCP]" } else { "" }
                }
            };
            let mut titles: Vec<_> = chain.map(title).collect();
            titles.reverse();
            *profile.stacks.entry(titles.join(";")).or_default() += node.cycles;
        }
        let idle = profile.idle;
        if idle > 0 {
            let Profile { procedures, lines, operators, microroutines, nest_levels, .. } = &mut profile;
            for breakdown in [procedures, lines, operators, microroutines, nest_levels] {
                breakdown.insert(IDLE.to_owned(), Cost { mcp: idle, ..Cost::default() });
            }
            profile.stacks.insert(IDLE.to_owned(), idle);
        }
        profile
    }
}

/// A title as a frame of a folded stack. That format has no quoting: `;` ends a frame, a number after a blank is a
/// count of samples, and `# ` begins a comment. A program is named after its file, so it may have any of them.
fn folded_frame(title: &str) -> String {
    let title = title.replace(';', ",").replace("# ", "#_");
    match title.rsplit_once(' ') {
        Some((name, last)) if last.chars().all(|one| one.is_ascii_digit() || one == '.') => format!("{name}_{last}"),
        _ => title,
    }
}

/// The height of the tower in a new activation. Finding it means walking the stack, so that is done only in a nest.
fn nest_level(dispatch: &Dispatch, callers: usize) -> usize {
    let inspector = dispatch.inspector;
    let is_interpreter =
        || inspector.walk(inspector.running_stack()).next().is_some_and(|frame| inspector.ip_record(&frame).is_some());
    match dispatch.in_program() {
        Some(place) if callers > 0 || inspector.programs.is_interpreting(place.scope()) && is_interpreter() => {
            inspector.tower(dispatch.stack).len()
        }
        _ => callers,
    }
}

/// Whether a routine is written in the basic library, which a profile does not name.
fn is_basic(programs: &Programs, scope: Scope) -> bool {
    let file = usize::from(programs.routine(scope).declared.file);
    programs.object(scope.program).sources().get(file).is_some_and(Source::is_stepped_over)
}

fn gather(costs: impl Iterator<Item = (String, Cost)>) -> Breakdown {
    let mut breakdown = Breakdown::new();
    costs.for_each(|(name, cost)| *breakdown.entry(name).or_default() += cost);
    breakdown
}

impl Observer for Profiler {
    fn operator(&mut self, dispatch: &Dispatch) {
        let programs = dispatch.inspector.programs;
        self.end_operator(dispatch.inspector.machine.cycles());
        let scope = dispatch.place.map(|place| place.scope());
        let kept = dispatch.calls.len() - usize::from(dispatch.entered) - dispatch.resumed;
        self.leave(dispatch.stack, kept);
        for (index, activation) in dispatch.calls[kept..].iter().enumerate() {
            self.enter(programs, dispatch.stack, activation.scope, index >= dispatch.resumed);
            let levels = &mut self.stacks.entry(dispatch.stack).or_default().nest_levels;
            levels.push(nest_level(dispatch, levels.last().copied().unwrap_or(0)));
        }
        // The basic library's work is charged to the procedure and the line that asked for it.
        let calls = self.stacks.entry(dispatch.stack).or_default();
        let mut line = dispatch.place.map(|place| (place.program, place.row.source));
        let mut procedure = scope.map(|scope| programs.body(scope));
        calls.lines.resize(dispatch.calls.len(), None);
        if dispatch.in_program().is_some_and(|place| programs.source(&place).is_some_and(Source::is_stepped_over)) {
            procedure = calls.open.last().and_then(|&(_, procedure)| procedure);
            let outer =
                scope.map(|scope| (scope.program, programs.object(scope.program).routine(RoutineId::OUTER).declared));
            line = calls.lines.iter().rev().find_map(|&line| line).or(outer);
        } else if let Some(last) = calls.lines.last_mut() {
            *last = line.filter(|(program, _)| !program.is_mcp());
        }
        let account = &mut self.account;
        account.nest_level = calls.nest_levels.last().copied().unwrap_or(0);
        account.in_program = dispatch.in_program().is_some();
        account.procedure = procedure;
        account.line = line;
        dispatch.operator_name().clone_into(&mut account.operator);
        account.stack = dispatch.stack;
        account.node = self.stacks[&dispatch.stack].open.last().map_or(0, |&(node, _)| node);
        if dispatch.starts_statement() {
            self.lines.entry(account.line).or_default().count += 1;
        }
        let traffic = if account.in_program { &mut self.profile.program } else { &mut self.profile.mcp };
        traffic.operators += u64::from(!dispatch.interrupted);
    }

    fn microword(&mut self, machine: &Machine) {
        self.end_microword(machine.cycles());
        let word = machine.microword(machine.microaddress());
        self.microword = (machine.microaddress(), machine.cycles(), machine.is_asleep());
        self.microwords[usize::from(machine.microaddress())].count += 1;
        let traffic = if self.account.in_program { &mut self.profile.program } else { &mut self.profile.mcp };
        match word.bus {
            Bus::Dispatch if !machine.will_be_interrupted() => traffic.code_reads += 2,
            Bus::Fetch => traffic.code_reads += 1,
            Bus::Read => traffic.data_reads += 1,
            Bus::Write => traffic.data_writes += 1,
            _ => {}
        }
        let is_display = |register| register == Register::Selected || register <= Register::D31;
        traffic.display_updates +=
            u64::from(word.writes().any(|slot| is_display(slot.register) && slot.field.shift() == ADDRESS.shift()));
    }
}
