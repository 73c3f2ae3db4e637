//! The calls of a run: which are open on each stack, how long each procedure was open, and the boxes of a flame graph.

use b6700_inspect::{ProgramId, Programs, Scope};
use b6700_object::SourceLine;
use b6700_source::Source;
use rustc_hash::FxHashMap;

/// A flame graph goes no deeper than this, and has no more boxes. Beyond either, cycles stay with the caller's box.
const DEEPEST_BOX: usize = 100;
const MOST_BOXES: usize = 100_000;

pub type Line = (ProgramId, SourceLine);

/// An activation that has not ended.
#[derive(Clone, Copy, Default)]
pub struct Call {
    /// Its box of the flame graph.
    pub node: usize,
    /// Its procedure or, in the basic library, its caller's. It indexes [`CallTree::procedures`].
    pub procedure: usize,
    /// How many interpreters are at work, one on another, while it runs.
    pub nest_level: usize,
    /// The last line of the program's own that it has run, or else that its caller had.
    pub line: Option<Line>,
}

/// The calls on one stack.
#[derive(Default)]
struct Calls {
    /// The cycles that the stack has run.
    clock: u64,
    open: Vec<Call>,
    /// For each procedure, how many activations it has there, and when the first began.
    active: Vec<(usize, u64)>,
}

/// A box of the flame graph.
#[derive(Default)]
pub struct Node {
    pub parent: usize,
    pub procedure: usize,
    pub cycles: u64,
}

#[derive(Default)]
pub struct Procedure {
    /// `None` for the first, which stands for code that has no routine.
    pub scope: Option<Scope>,
    pub calls: u64,
    /// Its cycles together with those of all that it called.
    pub inclusive: u64,
}

/// What entering a routine means.
#[derive(Clone, Copy)]
struct Entrance {
    /// `None` for a routine of the basic library, which counts as part of its caller.
    procedure: Option<usize>,
    is_block: bool,
    is_call: bool,
}

pub struct CallTree {
    pub procedures: Vec<Procedure>,
    pub nodes: Vec<Node>,
    children: FxHashMap<(usize, usize), usize>,
    numbers: FxHashMap<Scope, usize>,
    entrances: FxHashMap<Option<Scope>, Entrance>,
    /// By stack number.
    stacks: Vec<Calls>,
    running: usize,
}

impl Default for CallTree {
    fn default() -> CallTree {
        CallTree {
            procedures: vec![Procedure::default()],
            nodes: vec![Node::default()],
            children: FxHashMap::default(),
            numbers: FxHashMap::default(),
            entrances: FxHashMap::default(),
            stacks: vec![Calls::default()],
            running: 0,
        }
    }
}

impl CallTree {
    pub fn switch_to(&mut self, stack: u16) {
        self.running = stack.into();
        self.stacks.resize_with(self.stacks.len().max(self.running + 1), Calls::default);
    }

    /// The running activation.
    #[inline]
    pub fn top(&self) -> Call {
        self.stacks[self.running].open.last().copied().unwrap_or_default()
    }

    #[inline]
    pub fn top_mut(&mut self) -> Option<&mut Call> {
        self.stacks[self.running].open.last_mut()
    }

    #[inline]
    pub fn pass_time(&mut self, cycles: u64) {
        let node = self.top().node;
        self.nodes[node].cycles += cycles;
        self.stacks[self.running].clock += cycles;
    }

    /// Ends the activations of the running stack beyond the first few.
    #[inline]
    pub fn leave(&mut self, kept: usize) {
        let calls = &mut self.stacks[self.running];
        while let Some(Call { procedure, .. }) = (calls.open.len() > kept).then(|| calls.open.pop()).flatten() {
            let (count, since) = &mut calls.active[procedure];
            *count -= 1;
            if *count == 0 {
                self.procedures[procedure].inclusive += calls.clock - *since;
            }
        }
    }

    pub fn leave_all(&mut self) {
        for stack in 0..self.stacks.len() {
            self.running = stack;
            self.leave(0);
        }
    }

    /// `is_new` is false for an activation that goes on after its object was detached.
    pub fn enter(&mut self, programs: &Programs, scope: Option<Scope>, is_new: bool) {
        let (entrance, caller) = (self.entrance(programs, scope), self.top());
        let (procedure, calls) = (entrance.procedure.unwrap_or(caller.procedure), &mut self.stacks[self.running]);
        let has_room = calls.open.len() < DEEPEST_BOX && self.nodes.len() < MOST_BOXES;
        let node = match self.children.get(&(caller.node, procedure)) {
            Some(&known) if !entrance.is_block => known,
            None if has_room && !entrance.is_block => {
                self.children.insert((caller.node, procedure), self.nodes.len());
                self.nodes.push(Node { parent: caller.node, procedure, cycles: 0 });
                self.nodes.len() - 1
            }
            _ => caller.node,
        };
        calls.open.push(Call { node, procedure, ..caller });
        if calls.active.len() <= procedure {
            calls.active.resize(procedure + 1, (0, 0));
        }
        let (count, since) = &mut calls.active[procedure];
        (*count, *since) = (*count + 1, if *count == 0 { calls.clock } else { *since });
        self.procedures[procedure].calls += u64::from(is_new && entrance.is_call);
    }

    fn entrance(&mut self, programs: &Programs, scope: Option<Scope>) -> Entrance {
        *self.entrances.entry(scope).or_insert_with(|| {
            let Some(scope) = scope else { return Entrance { procedure: Some(0), is_block: false, is_call: true } };
            let (routine, body) = (programs.routine(scope), programs.body(scope));
            let source = programs.object(scope.program).sources().get(usize::from(routine.declared.file));
            if source.is_some_and(Source::is_stepped_over) {
                return Entrance { procedure: None, is_block: true, is_call: false };
            }
            let procedure = *self.numbers.entry(body).or_insert_with(|| {
                self.procedures.push(Procedure { scope: Some(body), ..Procedure::default() });
                self.procedures.len() - 1
            });
            // A routine whose frame is on the heap gives way to its activation, so that takes its box but is no second call.
            let is_block = programs.is_block(programs.owner_of_cells(scope));
            Entrance { procedure: Some(procedure), is_block, is_call: !is_block && !routine.is_activation() }
        })
    }
}
