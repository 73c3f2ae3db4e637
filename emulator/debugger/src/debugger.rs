//! The debugger as a face sees it: give it a command, let it move, and take its views.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use b6700_host::Machine;
use b6700_inspect::text::decimal;
use b6700_inspect::view::{Focus, RunState, Views};
use b6700_inspect::{Frame, FrameId, Inspector, MachineId};
use b6700_microcode::interrupt::Cause;
use b6700_runner::{Ending, Runner};
use b6700_source::Source;
use serde::Serialize;

use crate::breakpoint::BreakpointTable;
use crate::edited_microcode::EditedMicrocode;
use crate::error::Result;
use crate::goal::{Direction, Goal};
use crate::history::INTERVAL;
use crate::motion::{Motion, MoveEnd};
use crate::pace::{Pace, StepSize};
use crate::reply::Reply;
use crate::run::ReversibleRun;
use crate::storage::Storage;

/// Switches of stack are recorded only for the home machine.
static NO_SWITCHES: VecDeque<(u64, u16)> = VecDeque::new();

/// How far a move has got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Progress {
    /// It needs more time.
    Moving,
    /// An animated run has taken one step. Draw it, and wait for [`Pace::interval`].
    Stepped,
    /// It is over.
    Stopped(Reply),
}

/// The level at which a stop is described, which is that of the command that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Microword,
    Operator,
    Source,
    /// As `Source`, with the result of the function that has just been left.
    Result,
}

/// A move, with what is to happen when it arrives.
pub(crate) struct ActiveMove {
    pub motion: Motion,
    pub style: Style,
    /// Whether each arrival at the goal is only one step of an animation.
    pub animated: bool,
    /// How many more stops at breakpoints to pass by.
    pub passes: u64,
}

/// A machine under the debugger.
pub struct Debugger {
    pub(crate) run: ReversibleRun,
    /// The booted machine, while the bench has its place.
    pub(crate) set_aside: Option<ReversibleRun>,
    pub(crate) active_move: Option<ActiveMove>,
    pub(crate) breakpoints: BreakpointTable,
    pub(crate) bookmarks: BTreeMap<String, u64>,
    pub(crate) microcode: EditedMicrocode,
    pub(crate) storage: Box<dyn Storage>,
    /// The edits that no file has, by the name of their source.
    pub(crate) edits: BTreeMap<String, Source>,
    pub(crate) focus: Focus,
    pub(crate) pace: Pace,
    /// Whether `mcp on` is in force.
    pub(crate) mcp_wanted: bool,
    /// Whether a breakpoint has brought us into the MCP, and we have not left it since.
    pub(crate) mcp_visited: bool,
    /// Set from outside to end a script.
    pub(crate) is_cancelled: Arc<AtomicBool>,
}

impl Debugger {
    /// Takes charge of a machine, where it stands. The command `start` goes on to the first statement of a program.
    pub fn new(runner: Runner, storage: impl Storage + 'static) -> Debugger {
        Debugger {
            microcode: EditedMicrocode::new(runner.microprogram(), &storage),
            mcp_wanted: !runner.programs().has_program(),
            run: ReversibleRun::new(runner),
            set_aside: None,
            active_move: None,
            breakpoints: BreakpointTable::default(),
            bookmarks: BTreeMap::new(),
            storage: Box::new(storage),
            edits: BTreeMap::new(),
            focus: Focus::default(),
            pace: Pace::Steps(4, StepSize::Operators),
            mcp_visited: false,
            is_cancelled: Arc::default(),
        }
    }

    /// Changes to a later state of the same run, which has gone on elsewhere. Breakpoints and edits stay.
    pub fn attach(&mut self, runner: Runner) {
        (self.run, self.set_aside) = (ReversibleRun::new(runner), None);
        self.forget_stop();
        let inspector = self.run.inspector();
        self.mcp_wanted = inspector.stacks().all(|stack| inspector.program_frame(stack.number).is_none());
    }

    /// The booted machine's runner, even while the bench is in use.
    pub fn runner(&self) -> &Runner {
        self.set_aside.as_ref().unwrap_or(&self.run)
    }

    /// What there is to see now.
    pub fn views(&self) -> Views<'_> {
        let (inspector, record) = (self.run.inspector(), self.run.record());
        let run = RunState {
            furthest: self.run.furthest(),
            is_bench: self.run.is_bench(),
            enters_mcp: self.enters_mcp(),
            ending: self.run.ending().map(ending_text),
            console: &record.console,
            typed: &record.typed,
            wants_input: self.run.wants_input(),
            switches: if inspector.id() == self.run.home() { &record.switches } else { &NO_SWITCHES },
            breakpoints: self.breakpoints.places(inspector.id()).copied().collect(),
            microcode_breakpoints: self.breakpoints.microaddresses(&inspector).collect(),
        };
        Views::new(inspector, run, &self.focus)
    }

    /// The machine as it stands.
    pub fn machine(&self) -> &Machine {
        self.run.machine()
    }

    /// Why the machine will not go on from this cycle, if it has been asked to.
    pub fn ending(&self) -> Option<&Ending> {
        self.run.ending()
    }

    /// The memory that the checkpoints take now.
    pub fn history_bytes(&self) -> usize {
        self.run.history.bytes()
    }

    /// How fast `run` goes.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Types at the machine's keyboard. The characters wait until it asks for them.
    pub fn type_in(&mut self, bytes: &[u8]) {
        self.booted_run().type_in(bytes);
    }

    /// Has the keyboard call this for a line whenever nothing has been typed, where it would otherwise wait. An empty
    /// line, without even its line feed, is an end of input.
    pub fn read_input_from(&mut self, next_line: impl FnMut() -> Vec<u8> + Send + 'static) {
        self.booted_run().input.reader = Some(Box::new(next_line));
    }

    /// The microcode that has been edited with [`Debugger::apply_edit`], and not written to a file since.
    pub fn unwritten_edits(&self) -> impl Iterator<Item = Source> {
        self.edits.values().cloned()
    }

    pub(crate) fn booted_run(&mut self) -> &mut ReversibleRun {
        self.set_aside.as_mut().unwrap_or(&mut self.run)
    }

    /// Carries out a command to the end, moves included.
    pub fn perform(&mut self, line: &str) -> Result<Reply> {
        let mut reply = self.execute(line)?;
        while self.is_moving() {
            if let Progress::Stopped(report) = self.advance(u64::MAX) {
                reply = Reply { text: reply.text + &report.text, ..report };
            }
        }
        Ok(reply)
    }

    /// Whether a move is under way, and wants [`Debugger::advance`] to be called.
    pub fn is_moving(&self) -> bool {
        self.active_move.is_some()
    }

    /// Takes the move under way further, doing about as much work as running so many cycles.
    pub fn advance(&mut self, cycles: u64) -> Progress {
        let Some(mut active_move) = self.active_move.take() else { return Progress::Stopped(Reply::default()) };
        if active_move.animated && active_move.motion.goal.count == 0 {
            self.focus.previous.remember(&self.run.inspector());
            active_move.motion = self.animation_step();
        }
        let progress = match active_move.motion.advance(&mut self.run, &mut self.breakpoints, cycles) {
            None => Progress::Moving,
            Some(MoveEnd::Events(events)) if events.is_empty() && active_move.animated => {
                active_move.motion.goal.count = 0;
                self.select_running_machine();
                Progress::Stepped
            }
            Some(MoveEnd::Events(events)) if !events.is_empty() && active_move.passes > 0 => {
                active_move.passes -= 1;
                active_move.motion = self.motion(Goal::none(), active_move.motion.direction, u64::MAX);
                Progress::Moving
            }
            Some(arrival) => return Progress::Stopped(self.arrive(arrival, active_move.style)),
        };
        self.active_move = Some(active_move);
        progress
    }

    /// Stops the move under way, if there is one.
    pub fn interrupt(&mut self) -> Option<Reply> {
        let ActiveMove { mut motion, .. } = self.active_move.take()?;
        motion.abandon(&mut self.run);
        self.complete_motion(motion);
        Some(self.arrive(MoveEnd::Interrupted, Style::Source))
    }

    /// Takes a short move to its end, ignoring breakpoints and reporting nothing.
    pub(crate) fn complete_motion(&mut self, mut motion: Motion) -> MoveEnd {
        let mut none = BreakpointTable::default();
        loop {
            if let Some(arrival) = motion.advance(&mut self.run, &mut none, INTERVAL) {
                return arrival;
            }
        }
    }

    pub(crate) fn motion(&mut self, goal: Goal, direction: Direction, cycles: u64) -> Motion {
        let enters_mcp = self.enters_mcp();
        Motion::new(&mut self.run, goal, direction, cycles, enters_mcp)
    }

    /// The move from one step of an animated run to the next.
    pub(crate) fn animation_step(&mut self) -> Motion {
        let machine = self.run.machine();
        let microword = machine.microword(machine.microaddress()).cycles().saturating_sub(machine.waited());
        let asleep = machine.next_event().filter(|_| machine.is_asleep()).map(|at| at.saturating_sub(machine.cycles()));
        let (goal, cycles) = match self.pace {
            Pace::Steps(_, StepSize::Microwords) => (Goal::none(), asleep.unwrap_or(microword.into()).max(1)),
            Pace::Steps(_, StepSize::Operators) => (Goal::operators(1), u64::MAX),
            Pace::Steps(_, StepSize::Statements) => {
                (Goal::statements(self.run.programs(), self.enters_mcp(), 1).at_level(self.focus.tower_level), u64::MAX)
            }
            Pace::Full => (Goal::none(), u64::MAX),
        };
        self.motion(goal, Direction::Forward, cycles)
    }

    /// Starts a move. `make` comes last, since a move backward leaves the present at once.
    pub(crate) fn start_move(&mut self, style: Style, make: impl FnOnce(&mut Debugger) -> Motion) -> &mut ActiveMove {
        self.focus.previous.remember(&self.run.inspector());
        (self.focus.frame, self.focus.line) = (None, None);
        let motion = make(self);
        self.active_move.insert(ActiveMove { motion, style, animated: false, passes: 0 })
    }

    /// What was chosen or marked at the last stop means nothing in another machine.
    pub(crate) fn forget_stop(&mut self) {
        self.focus = Focus { tower_level: self.focus.tower_level, ..Focus::default() };
        self.mcp_visited = false;
    }

    /// Has the views and the commands look at a machine, or at the nearest to it that exists.
    pub(crate) fn select_machine(&mut self, id: &MachineId) {
        let before = self.run.selected().clone();
        self.run.select(id);
        if *self.run.selected() != before {
            self.focus = Focus { tower_level: self.focus.tower_level, ..Focus::default() };
        }
    }

    pub(crate) fn select_running_machine(&mut self) {
        let running = self.run.real_inspector().running_machine().id().clone();
        self.select_machine(&running);
    }

    /// The frame of the program that the selected machine's MCP is working for, unless the MCP is being entered.
    pub(crate) fn waiting_program_frame(&self) -> Option<FrameId> {
        self.run.inspector().newest_program_frame().filter(|_| !self.enters_mcp()).map(|frame| frame.id)
    }

    pub(crate) fn enters_mcp(&self) -> bool {
        self.mcp_wanted || self.mcp_visited
    }

    pub(crate) fn selected_frame(&self, inspector: &Inspector) -> Option<Frame> {
        self.focus.selected_frame(inspector)
    }
}

/// Why the machine will not go on, as a sentence.
pub(crate) fn ending_text(ending: &Ending) -> String {
    match ending {
        Ending::Halted(status) => match Cause::from_parameter(*status) {
            Some(cause) => format!("The machine has halted, with no MCP to take an interrupt ({cause})."),
            None => format!("The machine has halted with status {}.", decimal(*status)),
        },
        Ending::DoubleAlarm(first, second) => {
            format!("The machine has stopped: an alarm ({second}) came while it was raising another ({first}).")
        }
        Ending::WantsInput => "The machine is waiting for input. Type it with `input TEXT`.".to_owned(),
        Ending::Stalled => "The machine is idle, and nothing will ever wake it.".to_owned(),
        Ending::CycleLimit => "The cycle limit has been reached.".to_owned(),
        Ending::McpFailed { .. } => "The MCP has failed.".to_owned(),
        Ending::BenchDone => "The operator is done.".to_owned(),
    }
}
