//! Reports on a machine that cannot report for itself. Each has a cause and `FILE:LINE` on its first line, and then the
//! calls that were under way.

use b6700_microcode::interrupt::Cause;
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;

use super::{Frame, Inspector, Task, TaskState};
use crate::text::{counted, excerpt};

/// The most frames in a traceback, and the most tasks in a list.
const SHOWN: usize = 12;
/// The most of a source line that a report quotes.
const LINE_WIDTH: usize = 120;

impl Inspector<'_> {
    /// The report on a machine that has been stopped from outside, at the line of a program if any is running.
    pub fn stop_report(&self, cause: &str) -> String {
        let waiting = || self.stacks().find_map(|stack| self.program_frame(stack.number));
        let Some(newest) = self.newest_program_frame().or_else(waiting) else { return self.report(cause, 0) };
        let frames = self.frames(newest.id.stack);
        self.traceback(cause, &frames[frames.partition_point(|frame| frame.id > newest.id)..])
    }

    /// A cause, with the calls on the running stack except the `skipped` newest.
    pub fn report(&self, cause: &str, skipped: usize) -> String {
        self.traceback(cause, self.frames(self.running_stack().number).get(skipped..).unwrap_or_default())
    }

    fn traceback(&self, cause: &str, frames: &[Frame]) -> String {
        let Some(place) = frames.iter().find_map(|frame| frame.place) else {
            return format!("{cause}, in {}", self.microroutine_name(self.machine.microaddress()));
        };
        let line = self
            .programs
            .source(&place)
            .and_then(|source| source.text.lines().nth(place.row.source.line.saturating_sub(1) as usize));
        let line = excerpt(line.unwrap_or(""), LINE_WIDTH);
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

    /// The report on an MCP that has halted with a status that is not a program's.
    pub fn halt_report(&self, status: Word) -> String {
        let frames = self.frames(self.running_stack().number);
        match Cause::from_parameter(status) {
            // The interrupt handler's own frames would only distract.
            Some(cause) => {
                let handler = frames.iter().position(|frame| self.is_interrupt(frame.scope));
                self.report(&format!("the MCP has faulted: {cause}"), handler.map_or(0, |at| at + 1))
            }
            None => self.report("the MCP has failed one of its own checks", 0),
        }
    }

    /// The report on an MCP that is idle and should not be. `for_ever` says that no timer or device will wake it.
    pub fn idle_report(&self, for_ever: bool) -> Option<String> {
        let tasks = self.tasks();
        // A task that is alone keeps the processor while it waits for the printer.
        let waits_itself = |task: &Task| !for_ever && task.stack == self.running_stack().number;
        let has_work = |task: &&Task| matches!(task.state, TaskState::Ready | TaskState::Active) && !waits_itself(task);
        let lost: Vec<_> = tasks.iter().filter(has_work).collect();
        let is_listening = self.machine.awaits_input(Unit::Keyboard);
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
