//! Saying what went wrong when the MCP cannot: it has faulted, it loops with interrupts off, or it idles with work
//! ready.
//!
//! This needs no history, only a look at the machine whenever its driver has stopped it, so `run` and `boot` use it
//! too.

use std::cell::LazyCell;

use b6700_host::{Breakpoints, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::layout::CONTROL;
use b6700_microcode::microword::{Register, Slot};
use b6700_microcode::word::Word;

use crate::interrupt::Cause;
use crate::programs::Programs;
use crate::scene::{Frame, Scene, Task, TaskState};
use crate::text::{counted, grouped};

/// The cycles between looks at a machine that is running.
const LOOK_INTERVAL: u64 = 1 << 20;
/// For how many cycles the MCP may keep interrupts off, with no change in its free memory or its count of
/// progress to show for it.
pub const MCP_PATIENCE: u64 = 1 << 27;
/// The cycles that are then watched one by one, in case all the looks were unlucky.
const PROOF: u64 = 1 << 21;
/// Whether the operator under way began in control state. P would not do, since every call clears its bit for a moment.
const IN_CONTROL: Slot = Slot { register: Register::Start, field: CONTROL };
/// The most frames in a traceback, and the most tasks in a list.
const SHOWN: usize = 12;

/// Follows the looks that have found the MCP with interrupts off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vigil {
    next_look: u64,
    /// The cycle of the first such look, and the MCP's signs of progress then.
    since: Option<(u64, Option<[Option<i64>; 2]>)>,
}

impl Vigil {
    /// The report, if the MCP has failed. `scene` is called only when there is reason to look closely.
    pub fn examine<'a>(&mut self, machine: &Machine, stop: &Stop, scene: impl FnOnce() -> Scene<'a>) -> Option<String> {
        let now = machine.cycles();
        match *stop {
            Stop::Halted { status } => return (status.bits() > 1).then(|| scene().halt_report(status)),
            Stop::DoubleAlarm { first, second } => {
                let cause = format!("the microcode failed ({second}) while raising an alarm ({first})");
                return Some(scene().report(&cause, 0));
            }
            Stop::Idle => return scene().idle_report(true),
            _ if now < self.next_look => return None,
            _ => self.next_look = now.saturating_add(LOOK_INTERVAL),
        }
        if machine.is_asleep() || machine.slot(IN_CONTROL) == 0 {
            self.since = None;
            return machine.is_asleep().then(|| scene().idle_report(false)).flatten();
        }
        // Most looks that find interrupts off are just chance, so the first reads nothing.
        let Some((since, signs)) = self.since else {
            self.since = Some((now, None));
            return None;
        };
        let scene = scene();
        let signs_now = ["freeWords", "progress"].map(|name| scene.mcp_integer(name));
        let since = if signs.is_none_or(|signs| signs == signs_now) { since } else { now };
        self.since = Some((since, Some(signs_now)));
        if now - since < MCP_PATIENCE {
            return None;
        }
        self.since = None;
        let note = format!("\n  Interrupts have been off for more than {} cycles.", grouped(MCP_PATIENCE));
        stays_in_control_state(machine).then(|| scene.report("the MCP loops with interrupts off", 0) + &note)
    }
}

/// Tries a copy, so that the machine itself is left as it is.
fn stays_in_control_state(machine: &Machine) -> bool {
    let mut copy = machine.clone();
    let registers = vec![IN_CONTROL];
    copy.set_breakpoints(Breakpoints { registers, ..Breakpoints::default() });
    copy.run_until(machine.cycles().saturating_add(PROOF)) == Stop::Reached
}

/// Watches over a machine that is running without the debugger.
pub struct Watchdog<F> {
    tables: LazyCell<(Firmware, Programs), F>,
    vigil: Vigil,
}

impl<F: FnOnce() -> (Firmware, Programs)> Watchdog<F> {
    /// `tables` gives what the machine is running. Most runs never call it.
    pub fn new(tables: F) -> Watchdog<F> {
        Watchdog { tables: LazyCell::new(tables), vigil: Vigil::default() }
    }

    /// Call this at every stop, and at least every few million cycles. If the MCP has failed, the result has the cause
    /// and `FILE:LINE` on its first line, and then a traceback.
    pub fn examine(&mut self, machine: &Machine, stop: &Stop) -> Option<String> {
        self.vigil.examine(machine, stop, || Scene::new(machine, &self.tables.0, &self.tables.1))
    }

    /// The report for a machine that has been stopped from outside, at the line of a program if any is running.
    pub fn stopped(&self, machine: &Machine, cause: &str) -> String {
        let scene = Scene::new(machine, &self.tables.0, &self.tables.1);
        let frame =
            scene.newest_program_frame().or_else(|| scene.stacks().find_map(|stack| scene.program_frame(stack.number)));
        match frame {
            Some(frame) => scene.traceback(cause, &scene.frames_from(frame)),
            None => scene.report(cause, 0),
        }
    }
}

impl Scene<'_> {
    fn frames_from(&self, newest: Frame) -> Vec<Frame> {
        self.frames(newest.id.stack).iter().copied().filter(|frame| frame.id <= newest.id).collect()
    }

    /// A cause, at the running stack's frame of this number.
    fn report(&self, cause: &str, skipped: usize) -> String {
        self.traceback(cause, self.frames(self.running_stack().number).get(skipped..).unwrap_or_default())
    }

    fn traceback(&self, cause: &str, frames: &[Frame]) -> String {
        let Some(place) = frames.iter().find_map(|frame| frame.place) else {
            let routine = self.firmware.routine_at(self.machine.microaddress()).unwrap_or("unnamed microcode");
            return format!("{cause}, in {routine}");
        };
        let line = self
            .programs
            .source(&place)
            .and_then(|source| source.text.lines().nth(place.row.source.line.saturating_sub(1) as usize));
        let line = crate::text::excerpt(line.unwrap_or(""), 120);
        format!(
            "{cause} at {}\n  {} | {line}{}",
            self.programs.file_and_line(&place),
            place.row.source.line,
            self.calls(frames, "  ")
        )
    }

    fn calls(&self, frames: &[Frame], indent: &str) -> String {
        let known: Vec<_> = frames.iter().filter(|frame| frame.place.is_some()).collect();
        let calls: String =
            known.iter().take(SHOWN).map(|frame| format!("\n{indent}in {}", self.call_text(frame))).collect();
        match known.len().saturating_sub(SHOWN) {
            0 => calls,
            more => format!("{calls}\n{indent}and {}", counted(more as u64, "more frame")),
        }
    }

    fn halt_report(&self, status: Word) -> String {
        let frames = self.frames(self.running_stack().number);
        match Cause::from_parameter(status) {
            // The frames of the handler are no part of the story.
            Some(cause) => {
                let handler = frames.iter().position(|frame| self.is_interrupt(frame.scope));
                self.report(&format!("the MCP has faulted: {cause}"), handler.map_or(0, |at| at + 1))
            }
            None => self.report("the MCP has failed one of its own checks", 0),
        }
    }

    /// `for_ever` says that no event is ahead.
    fn idle_report(&self, for_ever: bool) -> Option<String> {
        let tasks = self.tasks();
        let lost: Vec<_> =
            tasks.iter().filter(|task| matches!(task.state, TaskState::Ready | TaskState::Active)).collect();
        let is_listening = self.machine.awaits_input(b6700_microcode::port::Unit::Keyboard);
        let (cause, shown) = match lost.is_empty() {
            false => ("the MCP idles with work ready", lost),
            true if for_ever && !is_listening => {
                ("the MCP idles, and nothing will ever wake it", tasks.iter().collect())
            }
            true => return None,
        };
        let queues = self.queues();
        let account = |task: &&Task| {
            let queue = queues.iter().find(|(_, stacks)| stacks.contains(&task.stack));
            let queue = queue.map_or("no queue".to_owned(), |(name, _)| format!("the {name} queue"));
            let state = task.state_text();
            // The newest frame of a stack that is not running is always that of the switch itself.
            let frames = self.frames(task.stack);
            let calls = self.calls(frames.get(1..).unwrap_or_default(), "    ");
            let left = if calls.is_empty() { "" } else { " It left the processor" };
            format!(
                "\n  Stack {}, {}, is {state}, and in {queue}.{left}{calls}",
                task.stack,
                self.stack_title(task.stack)
            )
        };
        Some(self.report(cause, 0) + &shown.iter().take(SHOWN).map(account).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use crate::Disk;
    use b6700_host::Input;
    use b6700_os::System;

    use super::*;
    use crate::toy;

    /// The report on a machine that is seen with interrupts off at the first and the last of so many cycles.
    fn report_after(cycles: u64) -> Option<String> {
        // It is awake only around the last look. Sleep takes the host no time, and raises no loop alarm.
        let nap = "port[timer_port] := T\nsleep";
        let (mut machine, firmware) =
            toy::machine(&format!("{nap}\nK := 200\nawake: K := K - 1; if K > 0 goto awake\n{nap}\ndone"));
        machine.apply(&Input::Register(Slot::whole(Register::T), cycles - 100));
        machine.apply(&Input::Register(IN_CONTROL, 1));
        let programs = Programs::new(System::standard().translate("toy.alg", b"begin end", &Disk).unwrap(), []);
        let mut watchdog = Watchdog::new(|| (firmware, programs));
        assert_eq!(watchdog.examine(&machine, &Stop::Reached), None);
        assert_eq!(machine.run_until(cycles - 1), Stop::Reached);
        watchdog.examine(&machine, &Stop::Reached)
    }

    #[test]
    fn interrupts_may_be_off_for_134217728_cycles_and_no_more() {
        assert_eq!(report_after(134_217_728), None);
        assert!(report_after(134_217_729).unwrap().starts_with("the MCP loops with interrupts off"));
    }
}
