//! The commands that move through time.

use b6700_inspect::text::{counted, excerpt, grouped};
use b6700_inspect::{Frame, MachineId};
use b6700_runner::is_edit;

use super::{first_word, number, number_or};
use crate::debugger::{Debugger, Style, ending_text};
use crate::error::{Error, Result};
use crate::goal::{Direction, FrameGoal, Goal};
use crate::history::HISTORY_BYTES;
use crate::motion::{Motion, MoveEnd};
use crate::pace::{Pace, StepSize};
use crate::reply::Reply;

/// The most steps a second that `run` can be asked to draw.
const MAX_RATE: u32 = 100_000;
/// What `pace faster` and `pace slower` go through.
const PACES: [Pace; 10] = [
    Pace::Steps(1, StepSize::Microwords),
    Pace::Steps(4, StepSize::Microwords),
    Pace::Steps(1, StepSize::Operators),
    Pace::Steps(4, StepSize::Operators),
    Pace::Steps(16, StepSize::Operators),
    Pace::Steps(4, StepSize::Statements),
    Pace::Steps(16, StepSize::Statements),
    Pace::Steps(100, StepSize::Statements),
    Pace::Steps(1000, StepSize::Statements),
    Pace::Full,
];

fn count(text: &str) -> Result<u64> {
    number_or(text, std::num::NonZeroU64::MIN).map(u64::from)
}

fn move_to(debugger: &mut Debugger, goal: Goal, direction: Direction, style: Style) -> Result<()> {
    debugger.start_move(style, |debugger| debugger.motion(goal, direction, u64::MAX));
    Ok(())
}

pub fn ustep(debugger: &mut Debugger, text: &str, direction: Direction) -> Result<()> {
    let cycles = number_or(text, 1)?;
    debugger.start_move(Style::Microword, |debugger| debugger.motion(Goal::none(), direction, cycles));
    Ok(())
}

pub fn stepi(debugger: &mut Debugger, text: &str, direction: Direction) -> Result<()> {
    move_to(debugger, Goal::operators(count(text)?), direction, Style::Operator)
}

pub fn step(debugger: &mut Debugger, text: &str, direction: Direction) -> Result<()> {
    let goal = Goal::statements(debugger.run.programs(), debugger.enters_mcp(), count(text)?);
    move_to(debugger, goal.at_level(debugger.focus.tower_level), direction, Style::Source)
}

/// The selected frame, or the program's that called it if it is the MCP's and the MCP is being skipped.
fn stepping_frame(debugger: &Debugger) -> Option<Frame> {
    let inspector = debugger.run.inspector();
    let selected = debugger.selected_frame(&inspector).filter(|frame| frame.place.is_some())?;
    let frames = inspector.frames(selected.id.stack);
    let is_visible = |frame: &Frame| frame.place.is_some_and(|place| debugger.enters_mcp() || !place.program.is_mcp());
    frames.iter().copied().find(|frame| frame.id <= selected.id && is_visible(frame))
}

fn within(debugger: &Debugger, frame: Frame, frame_goal: FrameGoal, count: u64) -> Goal {
    Goal::within(&debugger.run.inspector(), frame, frame_goal, debugger.enters_mcp(), count)
        .at_level(debugger.focus.tower_level)
}

pub fn next(debugger: &mut Debugger, text: &str, direction: Direction) -> Result<()> {
    let Some(frame) = stepping_frame(debugger) else { return step(debugger, text, direction) };
    move_to(debugger, within(debugger, frame, FrameGoal::Next, count(text)?), direction, Style::Source)
}

pub fn finish(debugger: &mut Debugger, _: &str, direction: Direction) -> Result<()> {
    let frame =
        debugger.selected_frame(&debugger.run.inspector()).filter(|frame| frame.place.is_some() && frame.level > 1);
    let frame = frame.ok_or_else(|| Error::usage("there is no procedure to leave"))?;
    let style = if direction == Direction::Forward { Style::Result } else { Style::Source };
    move_to(debugger, within(debugger, frame, FrameGoal::Leave, 1), direction, style)
}

pub fn until(debugger: &mut Debugger, text: &str, direction: Direction) -> Result<()> {
    let goal = match (stepping_frame(debugger), text) {
        (None, "") => return step(debugger, text, direction),
        (None, _) => Goal::places(debugger.places(text)?, 1),
        (Some(frame), "") => within(
            debugger,
            frame,
            FrameGoal::Beyond(frame.place.map_or(0, |place| place.row.source.line), direction),
            1,
        ),
        (Some(frame), _) => within(debugger, frame, FrameGoal::Reach(debugger.places(text)?), 1),
    };
    move_to(debugger, goal, direction, Style::Source)
}

pub fn resume(debugger: &mut Debugger, text: &str, direction: Direction) -> Result<()> {
    let passes = count(text)? - 1;
    debugger.start_move(Style::Source, |debugger| debugger.motion(Goal::none(), direction, u64::MAX)).passes = passes;
    Ok(())
}

pub fn run(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    pace(debugger, text)?;
    debugger.start_move(Style::Source, Debugger::animation_step).animated = true;
    Ok(Reply::default())
}

pub fn pace(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    // Paces with different sizes of step are compared by a rough count of microwords.
    let speed = |pace: Pace| match pace {
        Pace::Steps(rate, size) => u64::from(rate) * [1, 5, 40][size as usize],
        Pace::Full => u64::MAX,
    };
    let now = debugger.pace;
    debugger.pace = match first_word(&text.to_lowercase()) {
        ("", _) => now,
        ("full", "") => Pace::Full,
        ("faster", "") => PACES.into_iter().find(|&pace| speed(pace) > speed(now)).unwrap_or(now),
        ("slower", "") => PACES.into_iter().rfind(|&pace| speed(pace) < speed(now)).unwrap_or(now),
        (rate, size) => {
            let rate = number(rate).ok().filter(|rate| (1..=MAX_RATE).contains(rate));
            let size = match (size, now) {
                ("", Pace::Steps(_, size)) => Some(size),
                ("", Pace::Full) => Some(StepSize::Operators),
                _ => format!("{}s", size.trim_end_matches('s')).parse().ok(),
            };
            let note = format!(
                "Give 1 to {MAX_RATE} and `microwords`, `operators` or `statements`; or `faster`, `slower` or `full`."
            );
            let (rate, size) = rate.zip(size).ok_or_else(|| Error::usage("that is not a pace").note(note))?;
            Pace::Steps(rate, size)
        }
    };
    if let Some(active_move) = debugger.active_move.as_mut().filter(|active_move| active_move.animated) {
        active_move.motion.goal.count = 0;
    }
    Ok(format!("The pace is {}.", debugger.pace).into())
}

pub fn goto(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let cycle = match debugger.bookmarks.get(text).filter(|_| !debugger.run.is_bench()) {
        Some(&cycle) => cycle,
        None if text == "end" => debugger.run.furthest(),
        None if text.starts_with(|first: char| first.is_alphabetic()) => {
            return Err(Error::unknown("bookmark", text, debugger.bookmarks.keys().map(String::as_str)));
        }
        None => number(text)?,
    };
    if cycle < debugger.run.earliest() {
        return Err(Error::usage(format!("history begins at cycle {}", grouped(debugger.run.earliest()))));
    }
    debugger.start_move(Style::Source, |debugger| Motion::to_cycle(&mut debugger.run, cycle));
    Ok(Reply::default())
}

pub fn start(debugger: &mut Debugger, _: &str) -> Result<Reply> {
    debugger.start_move(Style::Source, |debugger| {
        let earliest = debugger.run.earliest();
        let rewind = Motion::to_cycle(&mut debugger.run, earliest);
        if !debugger.run.programs().has_program() || debugger.run.is_bench() {
            return home_halt_load(debugger, rewind);
        }
        debugger.complete_motion(rewind);
        debugger.select_machine(&MachineId::default());
        debugger.motion(Goal::statements(debugger.run.programs(), false, 1), Direction::Forward, u64::MAX)
    });
    Ok(Reply::default())
}

pub fn halt_load(debugger: &mut Debugger, _: &str) -> Result<Reply> {
    debugger.start_move(Style::Source, |debugger| {
        let earliest = debugger.run.earliest();
        let rewind = Motion::to_cycle(&mut debugger.run, earliest);
        home_halt_load(debugger, rewind)
    });
    Ok(Reply::default())
}

/// Goes on from the beginning of history to where the MCP that has the console is switched on.
fn home_halt_load(debugger: &mut Debugger, rewind: Motion) -> Motion {
    let depth = debugger.run.home().depth();
    if depth == 0 || debugger.run.earliest() > 0 {
        return rewind;
    }
    debugger.complete_motion(rewind);
    debugger.motion(Goal::halt_loads(depth as u64), Direction::Forward, u64::MAX)
}

pub fn bookmark(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    if debugger.run.is_bench() {
        return Err(Error::usage("the bench has no bookmarks"));
    }
    let unused = || (1..).map(|number| format!("m{number}")).find(|name| !debugger.bookmarks.contains_key(name));
    let name = if text.is_empty() { unused().unwrap_or_default() } else { text.to_owned() };
    if !name.starts_with(char::is_alphabetic) || name == "end" || excerpt(&name, 60) != name {
        return Err(Error::usage(
            "a bookmark's name starts with a letter, has at most 60 characters, and is not `end`",
        ));
    }
    let reply = format!("Bookmark {name} is cycle {}.", grouped(debugger.run.now()));
    debugger.bookmarks.insert(name, debugger.run.now());
    Ok(reply.into())
}

pub fn mcp(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    debugger.mcp_wanted = match text.to_lowercase().as_str() {
        "" => !debugger.enters_mcp(),
        "on" => true,
        "off" => false,
        _ => return Err(Error::usage("`mcp` takes `on` or `off`")),
    };
    debugger.mcp_visited = false;
    Ok(if debugger.mcp_wanted { "Source steps enter the MCP." } else { "Source steps skip the MCP." }.into())
}

pub fn history(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let (now, earliest, furthest) = (debugger.run.now(), debugger.run.earliest(), debugger.run.furthest());
    let history = &mut debugger.run.history;
    let megabytes = number_or(text, history.cap >> 20)?;
    if megabytes > HISTORY_BYTES >> 20 {
        return Err(Error::usage(format!("the history takes at most {} MB", HISTORY_BYTES >> 20)));
    }
    history.cap = megabytes << 20;
    history.thin(now);
    let (checkpoints, size) =
        (counted(history.len() as u64, "checkpoint"), history.bytes() as f64 / f64::from(1 << 20));
    Ok(format!(
        "Cycles {} to {}, with {checkpoints} in {size:.1} of {megabytes} MB.",
        grouped(earliest),
        grouped(furthest)
    )
    .into())
}

impl Debugger {
    /// Goes to the nearest moment at which no operator is under way, so that microcode can be changed under it. That is
    /// the start of this one. It is the end if the user has set something since the start, which going back would undo,
    /// and it is the end of the bootstrap.
    pub(super) fn leave_operator(&mut self) -> Result<()> {
        if self.machine().is_between_operators() {
            return Ok(());
        }
        let (start, applied) = (self.run.now(), self.run.applied().len());
        let mut is_out = false;
        if !self.run.real_inspector().running_machine().is_booting() {
            let back = self.motion(Goal::operators(1), Direction::Backward, u64::MAX);
            self.complete_motion(back);
            let undone = self.run.record().journal.get(self.run.applied().len()..applied).unwrap_or_default();
            is_out = !undone.iter().any(|(_, input)| is_edit(input));
        }
        if !is_out {
            self.return_to(start);
            let on = self.motion(Goal::operators(1), Direction::Forward, u64::MAX);
            if let MoveEnd::Ended(ending) = self.complete_motion(on)
                && !self.machine().is_between_operators()
            {
                self.return_to(start);
                return Err(Error::usage("the machine never reaches the next operator").note(ending_text(&ending)));
            }
        }
        self.focus.frame = None;
        Ok(())
    }

    fn return_to(&mut self, cycle: u64) {
        let motion = Motion::to_cycle(&mut self.run, cycle);
        self.complete_motion(motion);
    }
}
