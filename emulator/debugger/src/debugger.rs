//! The debugger as its two front ends see it: give it a line, let it move, and look.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use b6700_host::Machine;
use b6700_microcode::Firmware;
use b6700_object::SourceLine;
use b6700_source::{Files, Source};

use crate::breakpoint::BreakpointTable;
use crate::error::Result;
use crate::goal::{Direction, Goal};
use crate::history::INTERVAL;
use crate::microprogram::{Microprogram, OrdinaryFiles, Workshop};
use crate::motion::{Arrival, Motion};
use crate::programs::{Place, ProgramId, Programs};
use crate::report::Style;
use crate::run::Run;
use crate::scene::{Frame, FrameId, Scene, Spot};
use crate::view::Marks;

/// What there is to debug.
pub struct Setup {
    /// The machine. Its history begins at the cycle where it stands.
    pub machine: Machine,
    /// The microcode in its microstore.
    pub firmware: Firmware,
    /// The MCP on its system pack, and the programs on its job pack.
    pub programs: Programs,
    /// The cycle beyond which it may not run.
    pub cycle_limit: Option<u64>,
}

/// What a command has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    /// All of it, in whole lines, as a script prints it.
    pub text: String,
    /// The part that a screen's panes do not show already. It may have several lines, or none.
    pub brief: String,
    /// What the front end must do about it.
    pub request: Option<Request>,
}

impl<T: Into<String>> From<T> for Reply {
    fn from(text: T) -> Reply {
        let brief = text.into().trim_end().to_owned();
        Reply { text: if brief.is_empty() { String::new() } else { format!("{brief}\n") }, brief, request: None }
    }
}

/// Something that only a front end can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// End the session.
    Quit,
    /// Let the user edit a file of microcode, and hand it to [`Debugger::apply_edit`].
    Edit {
        /// The file's name.
        name: String,
        /// All of it, as it was written, so it may hold control characters.
        text: String,
        /// The line to start at, counting from 1.
        line: u32,
    },
    /// A command of [`Group::Screen`](crate::Group::Screen).
    Screen {
        /// Its full name.
        command: &'static str,
        /// The rest of the line.
        arguments: String,
    },
}

/// How far a move has got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It needs more time.
    Moving,
    /// An animated run has taken one step. Draw it, and wait for [`Pace::interval`].
    Beat,
    /// It is over.
    Stopped(Reply),
}

/// The size of an animated run's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Grain {
    /// One microword, however many cycles it takes.
    Microwords,
    /// One operator.
    Operators,
    /// One statement.
    Statements,
}

/// How fast `run` goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// So many steps a second.
    Steps(u32, Grain),
    /// As fast as it can.
    Full,
}

impl Pace {
    /// The time from one beat to the next.
    pub fn interval(self) -> Duration {
        match self {
            Pace::Steps(rate, _) => Duration::from_secs(1) / rate.max(1),
            Pace::Full => Duration::ZERO,
        }
    }
}

impl std::fmt::Display for Pace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Pace::Steps(rate, grain) => {
                write!(f, "{} a second", crate::text::counted((*rate).into(), grain.to_string().trim_end_matches('s')))
            }
            Pace::Full => f.write_str("full speed"),
        }
    }
}

/// A move, with what is to happen when it arrives.
pub(crate) struct Journey {
    pub motion: Motion,
    pub style: Style,
    /// Whether each arrival at the goal is only a beat.
    pub animated: bool,
    /// How many more stops at breakpoints to pass by.
    pub passes: u64,
}

/// A machine under the debugger.
pub struct Debugger {
    pub(crate) run: Run,
    /// The booted machine, while the bench has its place.
    pub(crate) parked: Option<Run>,
    pub(crate) journey: Option<Journey>,
    pub(crate) breakpoints: BreakpointTable,
    pub(crate) bookmarks: BTreeMap<String, u64>,
    pub(crate) workshop: Workshop,
    /// Where microcode is read from.
    pub(crate) files: Arc<dyn Files + Send + Sync>,
    /// The edits that no file has, by the name of their source.
    pub(crate) edits: BTreeMap<String, Source>,
    pub(crate) marks: Marks,
    /// The frame in which names are looked up, if it is not the running one.
    pub(crate) selected: Option<FrameId>,
    pub(crate) listed: Option<(ProgramId, SourceLine)>,
    pub(crate) examined: Option<Spot>,
    /// The level of the tower to which source steps and backtraces keep, if `level` has chosen one.
    pub(crate) tower_level: Option<usize>,
    pub(crate) pace: Pace,
    /// Whether `mcp on` is in force.
    pub(crate) mcp_wanted: bool,
    /// Whether a breakpoint has brought us into the MCP, and we have not left it since.
    pub(crate) mcp_visited: bool,
    /// Set from outside to end a script.
    pub(crate) is_called_off: Arc<AtomicBool>,
}

impl Debugger {
    /// Takes charge of a machine, where it stands. The command `start` goes on to the first statement of a program.
    pub fn new(setup: Setup) -> Debugger {
        let Setup { machine, firmware, programs, cycle_limit } = setup;
        let microprogram = Microprogram::of(firmware);
        let (workshop, mcp_wanted) = (Workshop::new(&microprogram, &OrdinaryFiles), programs.code_files().is_empty());
        let mut run = Run::new(machine, Arc::new(microprogram), Arc::new(programs));
        run.cycle_limit = cycle_limit.unwrap_or(u64::MAX);
        Debugger {
            run,
            parked: None,
            journey: None,
            breakpoints: BreakpointTable::default(),
            bookmarks: BTreeMap::new(),
            workshop,
            files: Arc::new(OrdinaryFiles),
            edits: BTreeMap::new(),
            marks: Marks::default(),
            selected: None,
            listed: None,
            examined: None,
            tower_level: None,
            pace: Pace::Steps(4, Grain::Operators),
            mcp_wanted,
            mcp_visited: false,
            is_called_off: Arc::default(),
        }
    }

    /// The machine as it stands.
    pub fn machine(&self) -> &Machine {
        self.run.machine()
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
        self.booted_run().record.typed.extend(bytes.iter().copied().map(Some));
    }

    /// Has the keyboard call this for a line whenever nothing has been typed, where it would otherwise wait. An empty
    /// line, without even its line feed, is an end of input.
    pub fn read_input_from(&mut self, next_line: impl FnMut() -> Vec<u8> + Send + 'static) {
        self.booted_run().input.reader = Some(Box::new(next_line));
    }

    /// Has `load` and `reload` read microcode, and all that it includes, from these files and not from the disk.
    pub fn read_microcode_from(&mut self, files: Arc<dyn Files + Send + Sync>) {
        self.files = files;
    }

    /// The microcode that has been edited with [`Debugger::apply_edit`], and not written to a file since.
    pub fn unwritten_edits(&self) -> impl Iterator<Item = Source> {
        self.edits.values().cloned()
    }

    /// The booted machine, if its MCP counts any files on the user's pack.
    pub fn machine_with_files(&self) -> Option<&Machine> {
        let run = self.parked.as_ref().unwrap_or(&self.run);
        run.scene().mcp_integer("filesOnPack").is_some_and(|files| files > 0).then(|| run.machine())
    }

    pub(crate) fn booted_run(&mut self) -> &mut Run {
        self.parked.as_mut().unwrap_or(&mut self.run)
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
        self.journey.is_some()
    }

    /// Takes the move under way further, doing about as much work as running so many cycles.
    pub fn advance(&mut self, cycles: u64) -> Progress {
        let Some(mut journey) = self.journey.take() else { return Progress::Stopped(Reply::default()) };
        if journey.animated && journey.motion.goal.count == 0 {
            self.marks.remember(&self.run.scene());
            journey.motion = self.beat();
        }
        let progress = match journey.motion.advance(&mut self.run, &mut self.breakpoints, cycles) {
            None => Progress::Moving,
            Some(Arrival::Signs(signs)) if signs.is_empty() && journey.animated => {
                journey.motion.goal.count = 0;
                Progress::Beat
            }
            Some(Arrival::Signs(signs)) if !signs.is_empty() && journey.passes > 0 => {
                journey.passes -= 1;
                journey.motion = self.motion(Goal::none(), journey.motion.direction, u64::MAX);
                Progress::Moving
            }
            Some(arrival) => return Progress::Stopped(self.arrive(arrival, journey.style)),
        };
        self.journey = Some(journey);
        progress
    }

    /// Stops the move under way, if there is one.
    pub fn interrupt(&mut self) -> Option<Reply> {
        let Journey { mut motion, .. } = self.journey.take()?;
        motion.abandon(&mut self.run);
        self.complete_motion(motion);
        Some(self.arrive(Arrival::Interrupted, Style::Source))
    }

    /// Takes a short move to its end, unseen.
    pub(crate) fn complete_motion(&mut self, mut motion: Motion) -> Arrival {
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

    /// The move from one beat of an animated run to the next.
    pub(crate) fn beat(&mut self) -> Motion {
        let machine = self.run.machine();
        let microword = machine.microword(machine.microaddress()).cycles().saturating_sub(machine.waited());
        let asleep = machine.next_event().filter(|_| machine.is_asleep()).map(|at| at.saturating_sub(machine.cycles()));
        let (goal, cycles) = match self.pace {
            Pace::Steps(_, Grain::Microwords) => (Goal::none(), asleep.unwrap_or(microword.into()).max(1)),
            Pace::Steps(_, Grain::Operators) => (Goal::operators(1), u64::MAX),
            Pace::Steps(_, Grain::Statements) => {
                (Goal::statements(&self.run.programs, self.enters_mcp(), 1).at_level(self.tower_level), u64::MAX)
            }
            Pace::Full => (Goal::none(), u64::MAX),
        };
        self.motion(goal, Direction::Forward, cycles)
    }

    /// Starts a move. `make` comes last, since a move backward leaves the present at once.
    pub(crate) fn set_out(&mut self, style: Style, make: impl FnOnce(&mut Debugger) -> Motion) -> &mut Journey {
        self.marks.remember(&self.run.scene());
        (self.selected, self.listed) = (None, None);
        let motion = make(self);
        self.journey.insert(Journey { motion, style, animated: false, passes: 0 })
    }

    /// What was chosen or marked at the last stop means nothing in another machine.
    pub(crate) fn forget_stop(&mut self) {
        (self.selected, self.listed, self.examined, self.mcp_visited) = (None, None, None, false);
        self.marks = Marks::default();
    }

    pub(crate) fn enters_mcp(&self) -> bool {
        self.mcp_wanted || self.mcp_visited
    }

    pub(crate) fn selected_frame(&self, scene: &Scene) -> Option<Frame> {
        self.selected.and_then(|id| scene.frame(id)).or_else(|| scene.current_frame())
    }

    /// The instruction to show: the one under way, unless an older frame has been selected.
    pub(crate) fn selected_place(&self, scene: &Scene) -> Option<Place> {
        match self.selected_frame(scene) {
            Some(frame) if Some(frame) != scene.running_frame() => frame.place,
            _ => scene.here(),
        }
    }
}
