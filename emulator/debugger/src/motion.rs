//! A move under way. It is taken in pieces of bounded length, so that a screen can draw and listen between them.
//!
//! Going forward, the events of each stop are judged as they come. Going backward, a window of the past is replayed and
//! its events are collected, and then judged last to first. If none ends the move, the window before it is next.

use b6700_host::Breakpoints;
use b6700_runner::{Ending, Outcome};

use crate::binding::{Binding, StopEvent};
use crate::breakpoint::BreakpointTable;
use crate::goal::{Direction, Goal};
use crate::history::INTERVAL;
use crate::run::ReversibleRun;

/// The first window of a search backward. Most steps back end within it.
const FIRST_WINDOW: u64 = 1 << 12;
/// How much longer each window is than the last, until they are a whole interval between checkpoints.
const WINDOW_GROWTH: u64 = 16;
/// What a stop of the host is taken to cost, in cycles, so that a move that stops often still yields in good time.
const COST_OF_A_STOP: u64 = 500;

/// Why a move has ended.
#[derive(Clone, Debug)]
pub(crate) enum MoveEnd {
    /// These breakpoints or faults have stopped it. With none, it has got where it was going.
    Events(Vec<StopEvent>),
    Ended(Ending),
    /// There is no earlier cycle.
    Beginning,
    Interrupted,
}

enum Phase {
    /// Running silently to a cycle.
    Seek {
        to: u64,
        then: Option<MoveEnd>,
    },
    Forward,
    /// Replaying a window. Each event is kept with the cycle at which it would stop the move.
    Scan {
        start: u64,
        found: Vec<(u64, StopEvent)>,
    },
}

pub(crate) struct Motion {
    pub goal: Goal,
    pub direction: Direction,
    /// The cycle beyond which the move does not go.
    pub bound: u64,
    /// Going backward, all cycles from this one on have been searched.
    searched: u64,
    window: u64,
    phase: Phase,
    binding: Option<Binding>,
    enters_mcp: bool,
}

impl Motion {
    /// A move that heeds breakpoints, and goes at most so many cycles.
    pub fn new(run: &mut ReversibleRun, goal: Goal, direction: Direction, cycles: u64, enters_mcp: bool) -> Motion {
        let now = run.now();
        let bound = match direction {
            Direction::Forward => now.saturating_add(cycles),
            Direction::Backward => now.saturating_sub(cycles).max(run.earliest()),
        };
        let mut motion = Motion {
            goal,
            direction,
            bound,
            searched: now,
            window: FIRST_WINDOW,
            phase: Phase::Forward,
            binding: None,
            enters_mcp,
        };
        if direction == Direction::Backward {
            motion.open_window(run);
        }
        motion
    }

    /// A move to a cycle, which nothing stops on the way.
    pub fn to_cycle(run: &mut ReversibleRun, cycle: u64) -> Motion {
        let mut motion = Motion::new(run, Goal::none(), Direction::Forward, 0, false);
        motion.seek(run, cycle, Some(MoveEnd::Events(Vec::new())));
        motion
    }

    fn seek(&mut self, run: &mut ReversibleRun, to: u64, then: Option<MoveEnd>) {
        run.set_breakpoints(Breakpoints::default());
        run.approach(to);
        (self.phase, self.binding) = (Phase::Seek { to, then }, None);
    }

    /// Windows start at round numbers, where there may be a checkpoint already.
    fn open_window(&mut self, run: &mut ReversibleRun) {
        if self.searched <= self.bound {
            let arrival = if self.bound == run.earliest() { MoveEnd::Beginning } else { MoveEnd::Events(Vec::new()) };
            return self.seek(run, self.bound, Some(arrival));
        }
        let start = ((self.searched - 1) / self.window * self.window).max(self.bound);
        self.seek(run, start, None);
    }

    /// Goes on for about `cycles` of work.
    pub fn advance(&mut self, run: &mut ReversibleRun, table: &mut BreakpointTable, cycles: u64) -> Option<MoveEnd> {
        let mut budget = cycles.max(1);
        while budget > 0 {
            let before = run.now();
            if let Some(arrival) = self.run_slice(run, table, before.saturating_add(budget)) {
                return Some(arrival);
            }
            budget = budget.saturating_sub(run.now().saturating_sub(before).saturating_add(COST_OF_A_STOP));
        }
        None
    }

    fn run_slice(&mut self, run: &mut ReversibleRun, table: &mut BreakpointTable, mut limit: u64) -> Option<MoveEnd> {
        if run.machine().is_asleep() {
            limit = limit.max(run.machine().next_event().unwrap_or(0));
        }
        let end = match &mut self.phase {
            Phase::Seek { to, .. } if run.now() < *to => {
                let ending = ending_of(run.forward(limit.min(*to)).outcome);
                let ending = ending.filter(|ending| !matches!(ending, Ending::McpFailed { could_run: true, .. }));
                return ending.filter(|_| run.now() < *to).map(MoveEnd::Ended);
            }
            Phase::Seek { then: arrival @ Some(_), .. } => return arrival.take(),
            Phase::Seek { to, then: None } => {
                run.save_checkpoint();
                self.phase = Phase::Scan { start: *to, found: Vec::new() };
                return None;
            }
            Phase::Forward => self.bound,
            Phase::Scan { .. } => self.searched,
        };

        let binding = self.binding.take().unwrap_or_else(|| Binding::new(run, table, &self.goal, self.enters_mcp));
        let slice = run.forward(limit.min(end));
        let ending = ending_of(slice.outcome);
        let events = binding.observe(run, table, &self.goal, &slice.hits);
        self.binding = Some(binding).filter(|binding| !slice.has_edit && !binding.is_stale(&slice.hits));
        let is_over = run.now() >= end || ending.is_some();

        let Phase::Scan { start, found } = &mut self.phase else {
            let stopped = self.judge(table, events).filter(|events| !events.is_empty() || ending.is_none());
            let arrived = is_over.then(|| ending.map_or(MoveEnd::Events(Vec::new()), MoveEnd::Ended));
            return stopped.map(MoveEnd::Events).or(arrived);
        };
        // As in gdb, going backward a watchpoint stops just before the write, with the old value back in place.
        let stop_of = |event: &StopEvent| run.now() - u64::from(matches!(event, StopEvent::Changed(..)));
        found.extend(events.into_iter().map(|event| (stop_of(&event), event)));
        if is_over {
            let (start, found) = (*start, std::mem::take(found));
            self.close_window(run, table, start, found);
        }
        None
    }

    fn close_window(
        &mut self,
        run: &mut ReversibleRun,
        table: &mut BreakpointTable,
        start: u64,
        mut found: Vec<(u64, StopEvent)>,
    ) {
        // The first window ends where the move began, and what is there must not stop it. Later ones end where the last
        // began, which that one could not see.
        let is_first = self.window == FIRST_WINDOW;
        found.retain(|&(cycle, _)| cycle >= self.bound && !(is_first && cycle == self.searched));
        found.sort_by_key(|&(cycle, _)| cycle);
        for together in found.chunk_by(|one, other| one.0 == other.0).rev() {
            if let Some(events) = self.judge(table, together.iter().map(|(_, event)| event.clone())) {
                return self.seek(run, together[0].0, Some(MoveEnd::Events(events)));
            }
        }
        (self.searched, self.window) = (start, (self.window * WINDOW_GROWTH).min(INTERVAL));
        self.open_window(run);
    }

    /// The reasons to stop among the events of one cycle, or `None` to go on. Reaching the goal needs no reason.
    fn judge(
        &mut self,
        table: &mut BreakpointTable,
        events: impl IntoIterator<Item = StopEvent>,
    ) -> Option<Vec<StopEvent>> {
        let (mut reasons, mut has_arrived) = (Vec::new(), false);
        for event in events {
            match event {
                StopEvent::Goal(waypoint) => has_arrived |= self.goal.accept(&waypoint),
                StopEvent::Fault(None, _) => reasons.push(event),
                StopEvent::Rebuilt(number, cycle) => {
                    _ = table.all.entry(number).and_modify(|one| one.lifetime.note_write(cycle))
                }
                StopEvent::Changed(number, cycle, _)
                    if table.all.get(&number).is_none_or(|one| !one.lifetime.includes(cycle)) => {}
                StopEvent::Breakpoint(number, _)
                | StopEvent::Changed(number, ..)
                | StopEvent::Fault(Some(number), _) => {
                    reasons.extend(table.count_hit(number).then_some(event));
                }
            }
        }
        (has_arrived || !reasons.is_empty()).then_some(reasons)
    }

    /// Gives up. A search backward is left as far back as it has looked, and not wherever its replay has got to.
    pub fn abandon(&mut self, run: &mut ReversibleRun) {
        let to = match self.phase {
            Phase::Scan { .. } => self.searched,
            Phase::Seek { to, .. } if to.abs_diff(run.now()) <= INTERVAL && self.direction == Direction::Backward => to,
            _ => run.now(),
        };
        self.seek(run, to, Some(MoveEnd::Interrupted));
    }
}

fn ending_of(outcome: Outcome) -> Option<Ending> {
    if let Outcome::Ended(ending) = outcome { Some(ending) } else { None }
}
