//! Where a move is going.
//!
//! A goal names the places that it wants to hear about, and is told of each visit to one in the order of
//! travel. Since it does not care which way that is, each reverse command is its forward command over again.

use std::collections::HashSet;

use b6700_host::Machine;
use b6700_inspect::{Frame, FrameId, Inspector, MachineId, Place, ProgramId, Programs};
use b6700_microcode::code::Position;
use b6700_microcode::layout::ACTIVATION;
use b6700_microcode::microword::{Register, Vector};
use b6700_microcode::nest::IpCell;
use b6700_microcode::word::Tag;
use b6700_object::Location;

/// Which way the clock runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// The machine has come to somewhere that a goal asked about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    /// `None` at a micro-address.
    place: Option<Place>,
    /// The frame of the procedure that is running. Inner blocks do not count, so that `next` goes into them.
    body: FrameId,
    /// Its level in the tower of interpreters.
    tower_level: usize,
    /// Whether its code is part of an interpreter.
    is_interpreting: bool,
}

impl Waypoint {
    pub fn new(machine: &Machine, programs: &Programs, place: Option<Place>) -> Waypoint {
        let is_interpreting = place.is_some_and(|place| programs.is_interpreting(place.scope()));
        let running = || b6700_microcode::layout::LL.of(machine.register(Register::P)) as u8;
        let level = place.map_or_else(running, |place| programs.routine(programs.body(place.scope())).level);
        Waypoint {
            place,
            body: FrameId::of(machine.register(Register::display(level)).into()).running_activation(machine),
            tower_level: 0,
            is_interpreting,
        }
    }

    /// The same for a guest's instruction, whose frame is in no display register.
    pub fn of_guest(inspector: &Inspector, place: Place) -> Option<Waypoint> {
        let record = inspector.fetching()?;
        let (body, tower_level) = (inspector.ip_link(record, IpCell::Program)?, inspector.height(record));
        Some(Waypoint {
            place: Some(place),
            body,
            tower_level,
            is_interpreting: inspector.programs.is_interpreting(place.scope()),
        })
    }
}

/// What ends a move that keeps to one frame and its callers.
#[derive(Clone, Debug)]
pub(crate) enum FrameGoal {
    /// Any statement.
    Next,
    /// A statement on a line beyond this one, or in a caller.
    Beyond(u32, Direction),
    /// One of these places, or a return to a caller.
    Reach(Vec<Place>),
    /// A return to a caller.
    Leave,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub places: Vec<Place>,
    pub microaddress: Option<u16>,
    /// How many more waypoints must be accepted.
    pub count: u64,
    /// Without this, every waypoint is.
    within: Option<(FrameId, FrameGoal)>,
    /// The object that the move keeps to even if it detaches, and where its activation lay when the move began.
    coroutine: Option<(FrameId, FrameId)>,
    tower_level: Option<usize>,
    /// Whether it wants every statement of the MCP, in whichever machine.
    wants_mcp: bool,
}

impl Goal {
    /// Nothing but a breakpoint ends the move.
    pub fn none() -> Goal {
        Goal::places(Vec::new(), 1)
    }

    pub fn places(places: Vec<Place>, count: u64) -> Goal {
        Goal { places, microaddress: None, count, within: None, coroutine: None, tower_level: None, wants_mcp: false }
    }

    pub fn operators(count: u64) -> Goal {
        Goal { microaddress: Some(Vector::NextOperator as u16), ..Goal::places(Vec::new(), count) }
    }

    /// The switching on of so many encapsulated machines.
    pub fn halt_loads(count: u64) -> Goal {
        Goal { microaddress: Some(Vector::HaltLoad as u16), ..Goal::places(Vec::new(), count) }
    }

    /// Statements, and thunks, whose evaluation is the thing to see in call by name.
    pub fn statements(programs: &Programs, enters_mcp: bool, count: u64) -> Goal {
        let visible = programs.all().map(|(id, _)| id).filter(|id| enters_mcp || !id.is_mcp());
        let places = visible.flat_map(|id| programs.statements(id).chain(programs.thunks(id))).collect();
        Goal { wants_mcp: enters_mcp, ..Goal::places(places, count) }
    }

    /// Keeps to the procedure whose frame is `from`, and to those that are waiting for it.
    pub fn within(inspector: &Inspector, from: Frame, frame_goal: FrameGoal, enters_mcp: bool, count: u64) -> Goal {
        let programs = inspector.programs;
        let frames = inspector.frames(from.id.stack);
        let chain = || frames.iter().filter(|frame| frame.id <= from.id);
        let is_visible =
            |place: &Place| enters_mcp || !place.program.is_mcp() || matches!(frame_goal, FrameGoal::Leave);
        let waiting = || chain().filter_map(|frame| frame.place).filter(is_visible);

        // Statements catch a go to that leaves the frame, as well as the next one in it.
        let bodies: HashSet<_> = waiting().map(|place| programs.body(place.scope())).collect();
        let owners: HashSet<_> = bodies.iter().map(|scope| scope.program).collect();
        let statements = owners.into_iter().flat_map(|program| programs.statements(program));
        let mut places: Vec<_> = statements.filter(|place| bodies.contains(&programs.body(place.scope()))).collect();

        // Each call that is under way is left by the instruction after it, and going backwards by the call itself.
        let calls: HashSet<_> = waiting().map(|place| (place.program, place.location)).collect();
        for (program, location) in calls {
            let around = (0..=CALL_SYLLABLES).map(|back| (location.position.0 + 1).saturating_sub(back));
            places.extend(
                around.filter_map(|at| programs.place(program, Location { position: Position(at), ..location })),
            );
        }
        if let FrameGoal::Reach(targets) = &frame_goal {
            places.extend(targets);
        }
        // An interrupt is the one call that stands nowhere in the code.
        let microaddress = (matches!(frame_goal, FrameGoal::Leave) && inspector.is_interrupt(from.scope))
            .then_some(Vector::NextOperator as u16);
        let body_level = from.scope.map_or(from.level, |scope| programs.routine(programs.body(scope)).level);
        let body = inspector.static_chain(from).find(|frame| frame.level == body_level).unwrap_or(from);
        // A frame on the heap has no place in the order of calls, but its activation has.
        let is_activation = |frame: &&Frame| {
            frame.parent == Some(body.id) && frame.scope.is_some_and(|scope| programs.routine(scope).is_activation())
        };
        let is_retained = inspector.retained_frame(body.id).is_some();
        let body = chain().find(is_activation).filter(|_| is_retained).copied().unwrap_or(body);
        let runs_object = |frame: &&Frame| {
            frame.scope.is_some_and(|scope| {
                programs.routine(scope).is_activation() && programs.is_class(programs.owner_of_cells(scope))
            })
        };
        // To detach is one way of leaving an object's own statements, so a move that waits for that does not follow it.
        let follows = |activation: &&Frame| {
            activation.id != body.id || matches!(frame_goal, FrameGoal::Next | FrameGoal::Beyond(..))
        };
        let coroutine = chain().find(runs_object).filter(follows).and_then(|one| Some((one.parent?, one.id)));
        Goal {
            places,
            microaddress,
            count,
            within: Some((body.id, frame_goal)),
            coroutine,
            tower_level: None,
            wants_mcp: false,
        }
    }

    /// The places that it wants to hear about in a machine. A move keeps to the selected machine and, unless it keeps
    /// to a frame too, those inside it. Each may have another MCP.
    pub fn places_in(&self, inspector: &Inspector, selected: &MachineId) -> Vec<Place> {
        if inspector.id() == selected {
            return self.places.clone();
        }
        if self.within.is_some() || !selected.contains(inspector.id()) {
            return Vec::new();
        }
        let in_programs = self.places.iter().copied().filter(|place| !place.program.is_mcp());
        in_programs.chain(inspector.programs.statements(ProgramId::MCP).take_while(|_| self.wants_mcp)).collect()
    }

    /// The micro-address that it wants to hear about in a machine. Steps by operators follow the processor anywhere.
    pub fn microaddress_in(&self, machine: &MachineId, selected: &MachineId) -> Option<u16> {
        self.microaddress.filter(|_| self.within.is_none() || machine == selected)
    }

    /// A waypoint as it would be if the coroutine had come back at its old depth, or `None` while it is detached.
    pub fn in_coroutine<'a>(&self, inspector: impl FnOnce() -> Inspector<'a>, waypoint: Waypoint) -> Option<Waypoint> {
        let Some((object, before)) = self.coroutine else { return Some(waypoint) };
        let inspector = inspector();
        if inspector.retained_frame(object).is_some_and(|object| inspector.is_detached(&object)) {
            let is_target = |targets: &[Place]| waypoint.place.is_some_and(|place| targets.contains(&place));
            return matches!(&self.within, Some((_, FrameGoal::Reach(targets))) if is_target(targets))
                .then_some(waypoint);
        }
        // Looking for the activation takes as long as the calls above it are deep, and usually it has not moved.
        let in_use = inspector.frame_address(before).filter(|&address| address < inspector.running_stack().top);
        let links = in_use.and_then(|address| inspector.word(address).zip(inspector.word(address + 1)));
        if links
            .is_some_and(|(mscw, rcw)| FrameId::of(mscw) == object && rcw.tag() == Tag::Control && rcw.has(ACTIVATION))
        {
            return Some(waypoint);
        }
        let now = object.running_activation(&inspector.machine);
        let displacement = (waypoint.body.displacement + before.displacement).saturating_sub(now.displacement);
        Some(if now == object {
            waypoint
        } else {
            Waypoint { body: FrameId { displacement, ..waypoint.body }, ..waypoint }
        })
    }

    /// Keeps to one level of the tower, if one is given.
    pub fn at_level(self, tower_level: Option<usize>) -> Goal {
        Goal { tower_level, ..self }
    }

    /// Whether a waypoint could matter, whatever comes before it.
    pub fn may_accept(&self, waypoint: &Waypoint) -> bool {
        // A move that leaves a guest may come out in a caller at any level, but passes the interpreters in between.
        let is_elsewhere = self.tower_level.is_some_and(|level| level != waypoint.tower_level);
        if is_elsewhere && (self.within.is_none() || waypoint.is_interpreting) {
            return false;
        }
        match &self.within {
            None | Some((_, FrameGoal::Reach(_))) => true,
            Some((body, _)) => waypoint.body.stack == body.stack && waypoint.body <= *body,
        }
    }

    /// Whether the move ends at this waypoint.
    pub fn accept(&mut self, waypoint: &Waypoint) -> bool {
        let accepted = self.may_accept(waypoint)
            && self.within.as_mut().is_none_or(|(body, frame_goal)| {
                let has_left = waypoint.body.stack == body.stack && waypoint.body < *body;
                let statement = waypoint.place.filter(Place::starts_statement).map(|place| place.row.source.line);
                if has_left {
                    // A later call from the same statement would get a frame in the same place as the one just left.
                    *body = waypoint.body;
                    if let FrameGoal::Beyond(..) = frame_goal {
                        *frame_goal = FrameGoal::Next;
                    }
                }
                match frame_goal {
                    FrameGoal::Next => statement.is_some(),
                    FrameGoal::Beyond(line, Direction::Forward) => statement.is_some_and(|here| here > *line),
                    FrameGoal::Beyond(line, Direction::Backward) => statement.is_some_and(|here| here < *line),
                    FrameGoal::Reach(targets) => {
                        has_left || waypoint.place.is_some_and(|place| targets.contains(&place))
                    }
                    FrameGoal::Leave => has_left,
                }
            });
        self.count = self.count.saturating_sub(accepted.into());
        accepted && self.count == 0
    }
}

/// The longest instruction that can enter a procedure is an instruction procedure with its inline operands. Only the
/// syllables at which instructions start are ever passed, so asking about a few too many does no harm.
const CALL_SYLLABLES: u16 = 4;
