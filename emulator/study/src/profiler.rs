//! Counting cycles, and charging each to all that was running then.
//!
//! A microword that is stepped is charged when the next begins. The runs of the machine's log are only tallied, and are
//! charged in the same way at the end, each times its count.

use std::rc::Rc;

use b6700_host::Machine;
use b6700_host::log::Event;
use b6700_inspect::{Programs, Scope};
use b6700_microcode::Firmware;
use b6700_microcode::microword::{Bus, MICROSTORE_WORDS};
use b6700_object::{RoutineId, SourceLine};
use b6700_source::display::printable;
use rustc_hash::FxHashMap;

use crate::call_tree::{Call, CallTree, Line};
use crate::profile::{Breakdown, Cost, IDLE, Profile, Traffic};
use crate::runs::{Begun, Run, operator_of};
use crate::tracer::{Counter, Dispatch, Observer, operator_name};

const BOOTSTRAP: &str = "(halt/load)";

/// What an operator is charged to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Account {
    in_program: bool,
    procedure: Option<Scope>,
    line: Option<Line>,
    work: Work,
    nest_level: usize,
}

/// What the microcode is carrying out.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Work {
    #[default]
    HaltLoad,
    Interrupt,
    /// The operator that this syllable names.
    Operator(u16),
}

impl Work {
    fn syllable(self) -> Option<u16> {
        if let Work::Operator(syllable) = self { Some(syllable) } else { None }
    }

    fn name(self, firmware: &Firmware) -> &str {
        match self {
            Work::HaltLoad => BOOTSTRAP,
            _ => operator_name(operator_of(firmware, self.syllable()), self == Work::Interrupt),
        }
    }
}

/// The procedure and the line that have asked for the basic library's work, and are charged with it.
type Caller = (Option<Scope>, Option<Line>);

/// The observer that makes a [`Profile`].
pub struct Profiler {
    profile: Profile,
    calls: CallTree,
    /// The cycles and the operators of each account, and the statements that they begin.
    accounts: FxHashMap<Account, (Cost, u64)>,
    microwords: Vec<Cost>,
    /// That of the operator under way, unless it began in a run.
    account: Account,
    /// The microword that is being stepped: its address, when it began, and whether it sleeps.
    microword: (u16, u64, bool),
    /// The number of the run in which the operator under way began, if it did, and its caller.
    last_run: Option<(u32, Option<Caller>)>,
    /// By number, each with how often it has begun outside the basic library.
    runs: Vec<(Rc<Run>, u64)>,
    /// The counts of all other runs, by their own numbers and those of the runs in which their last operators began.
    tallies: FxHashMap<(u32, u32, Option<Caller>), u64>,
}

impl Default for Profiler {
    fn default() -> Profiler {
        Profiler {
            profile: Profile::default(),
            calls: CallTree::default(),
            accounts: FxHashMap::default(),
            microwords: vec![Cost::default(); MICROSTORE_WORDS],
            account: Account::default(),
            microword: (0, 0, false),
            last_run: None,
            runs: Vec::new(),
            tallies: FxHashMap::default(),
        }
    }
}

impl Account {
    fn of(programs: &Programs, begun: Begun, caller: Option<Caller>, nest_level: usize) -> Account {
        let outer = |scope: Scope| (scope.program, programs.object(scope.program).routine(RoutineId::OUTER).declared);
        let (procedure, line) = match caller {
            Some((procedure, line)) => (procedure, line.or(begun.scope().map(outer))),
            None => (begun.scope().map(|scope| programs.body(scope)), line_of(begun)),
        };
        let work = begun.syllable.map_or(Work::Interrupt, Work::Operator);
        Account { in_program: begun.is_in_program(), procedure, line, work, nest_level }
    }
}

fn line_of(begun: Begun) -> Option<Line> {
    begun.place.map(|place| (place.program, place.row.source))
}

impl Profiler {
    fn traffic(&mut self) -> &mut Traffic {
        if self.account.in_program { &mut self.profile.program } else { &mut self.profile.mcp }
    }

    /// Notes that the running activation has come to an operator. Gives its caller if it is in the basic library.
    #[inline]
    fn reach(&mut self, begun: Begun, is_basic: bool) -> Option<Caller> {
        if is_basic {
            let Call { procedure, line, .. } = self.calls.top();
            return Some((self.calls.procedures[procedure].scope, line));
        }
        if let Some(call) = self.calls.top_mut().filter(|_| begun.is_in_program()) {
            call.line = line_of(begun);
        }
        None
    }

    fn count_operator(&mut self, begun: Begun, times: u64) {
        let operators = if begun.syllable.is_some() { times } else { 0 };
        let (cost, statements) = self.accounts.entry(self.account).or_default();
        cost.count += times;
        *statements += if begun.place.is_some_and(|place| place.starts_statement()) { operators } else { 0 };
        self.traffic().operators += operators;
    }

    fn count_microword(&mut self, event: Event, times: u64) {
        self.microwords[usize::from(event.microaddress)].count += times;
        let traffic = self.traffic();
        match event.bus {
            Bus::Dispatch if matches!(event.dispatch, Some((_, Some(_)))) => traffic.code_reads += 2 * times,
            Bus::Fetch => traffic.code_reads += times,
            Bus::Read => traffic.data_reads += times,
            Bus::Write => traffic.data_writes += times,
            _ => {}
        }
        traffic.display_updates += if event.updates_display { times } else { 0 };
    }

    fn charge(&mut self, microaddress: u16, cycles: u64) {
        let (program, mcp) = if self.account.in_program { (cycles, 0) } else { (0, cycles) };
        let cost = Cost { program, mcp, count: 0 };
        self.microwords[usize::from(microaddress)] += cost;
        self.accounts.entry(self.account).or_default().0 += cost;
        self.traffic().cycles += cycles;
    }

    /// If the run is the rest of an operator, the account must be that operator's.
    fn charge_run(&mut self, programs: &Programs, run: &Run, caller: Option<Caller>, times: u64) {
        let mut operators = run.operators.iter();
        for &event in &run.events {
            if let Some(&begun) = event.dispatch.and_then(|_| operators.next()) {
                self.account = Account::of(programs, begun, caller, 0);
                self.count_operator(begun, times);
            }
            self.count_microword(event, times);
            self.charge(event.microaddress, u64::from(event.cycles) * times);
        }
    }

    /// Goes to the account of a run's last operator.
    fn follow_run(&mut self, programs: &Programs, number: u32, caller: Option<Caller>) {
        if let Some(&begun) = self.runs[number as usize].0.operators.last() {
            self.account = Account::of(programs, begun, caller, 0);
        }
    }

    fn end_microword(&mut self, now: u64) {
        let (address, began, sleeps) = self.microword;
        if sleeps {
            self.profile.idle += now - began;
        } else if now > began {
            self.charge(address, now - began);
            self.calls.pass_time(now - began);
        }
        self.microword.1 = now;
    }

    fn charge_tallies(&mut self, programs: &Programs) {
        for ((number, begun_in, caller), times) in std::mem::take(&mut self.tallies) {
            self.follow_run(programs, begun_in, caller);
            self.charge_run(programs, &Rc::clone(&self.runs[number as usize].0), caller, times);
        }
        for (run, times) in std::mem::take(&mut self.runs).into_iter().filter(|&(_, times)| times > 0) {
            self.charge_run(programs, &run, None, times);
        }
    }

    /// The profile of a run that has ended at this cycle.
    pub fn finish(mut self, cycle: u64, firmware: &Firmware, programs: &Programs) -> Profile {
        self.end_microword(cycle);
        self.charge_tallies(programs);
        self.calls.leave_all();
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
        let line = |line: Option<Line>| line.map_or(BOOTSTRAP.to_owned(), |(program, line)| place(program, line));
        for (account, (cost, statements)) in self.accounts {
            let add = |breakdown: &mut Breakdown, name: String, count| {
                *breakdown.entry(name).or_default() += Cost { count, ..cost };
            };
            // Halt/load counts as one operator.
            let operators = if account.work == Work::HaltLoad { 1 } else { cost.count };
            add(&mut profile.procedures, name(account.procedure), 0);
            add(&mut profile.lines, line(account.line), statements);
            add(&mut profile.operators, account.work.name(firmware).to_owned(), operators);
            add(&mut profile.nest_levels, account.nest_level.to_string(), operators);
        }
        let CallTree { procedures, nodes, .. } = &self.calls;
        for procedure in procedures {
            profile.procedures.entry(name(procedure.scope)).or_default().count += procedure.calls;
            if procedure.scope.is_some() {
                *profile.inclusive.entry(name(procedure.scope)).or_default() += procedure.inclusive;
            }
        }
        for (address, cost) in (0..).zip(self.microwords).filter(|(_, cost)| *cost != Cost::default()) {
            let routine = firmware.routine_at(address).unwrap_or("(loaded by a block)");
            *profile.microroutines.entry(routine.to_owned()).or_default() += cost;
        }

        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.cycles > 0) {
            let chain = std::iter::successors(Some(index), |&at| Some(nodes[at].parent).filter(|&parent| parent != 0));
            let title = |at: usize| match procedures[nodes[at].procedure].scope {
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

impl Observer for Profiler {
    fn operator(&mut self, dispatch: &Dispatch) {
        let programs = dispatch.inspector.programs;
        self.end_microword(dispatch.inspector.machine.cycles());
        let kept = dispatch.calls.len() - usize::from(dispatch.entered) - dispatch.resumed;
        self.calls.switch_to(dispatch.stack);
        self.calls.leave(kept);
        for (index, activation) in dispatch.calls[kept..].iter().enumerate() {
            self.calls.enter(programs, activation.scope, index >= dispatch.resumed);
            if let Some(call) = self.calls.top_mut() {
                call.nest_level = nest_level(dispatch, call.nest_level);
            }
        }
        let begun = Begun { place: dispatch.place, syllable: dispatch.syllable };
        let caller = self.reach(begun, begun.is_basic(programs));
        self.account = Account::of(programs, begun, caller, self.calls.top().nest_level);
        self.count_operator(begun, 1);
    }

    fn microword(&mut self, machine: &Machine) {
        self.end_microword(machine.cycles());
        // If the next event is due already, the microword that would have slept runs at once.
        let sleeps = machine.is_asleep() && machine.next_event().is_none_or(|due| due > machine.cycles());
        self.microword = (machine.microaddress(), machine.cycles(), sleeps);
        if !sleeps {
            self.count_microword(machine.as_logged(self.account.work.syllable()), 1);
        }
    }

    fn counter(&mut self) -> Option<&mut dyn Counter> {
        Some(self)
    }
}

impl Counter for Profiler {
    fn begin(&mut self, cycle: u64) {
        self.end_microword(cycle);
    }

    fn change_calls(&mut self, programs: &Programs, kept: usize, entered: Option<Option<Scope>>) {
        self.calls.leave(kept);
        if let Some(scope) = entered {
            self.calls.enter(programs, scope, true);
        }
    }

    fn run(&mut self, programs: &Programs, run: &Rc<Run>) {
        let index = run.number as usize;
        // Runs are numbered in the order in which they are first met.
        if self.runs.len() <= index {
            self.runs.resize(index + 1, (Rc::clone(run), 0));
        }
        self.calls.pass_time(run.cycles);
        if let Some(&last) = run.operators.last() {
            self.last_run = Some((run.number, self.reach(last, run.is_basic)));
        }
        match self.last_run {
            Some((number, None)) if number == run.number => self.runs[index].1 += 1,
            Some((number, caller)) => *self.tallies.entry((run.number, number, caller)).or_default() += 1,
            None => self.charge_run(programs, run, None, 1),
        }
    }

    fn end(&mut self, programs: &Programs, cycle: u64, asleep: u64) {
        if let Some((number, caller)) = self.last_run.take() {
            self.follow_run(programs, number, caller);
        }
        self.microword.1 = cycle;
        self.profile.idle += asleep;
    }
}
