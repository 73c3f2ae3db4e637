//! The system as a whole: its tasks, their stacks, its memory, and who has had the processor.

use std::fmt;

use serde::Serialize;
use strum::VariantArray;

use super::Views;
use crate::inspector::{Area, AreaKind, FrameId, TRUNK_STACK, Task};
use crate::mcp_symbols::{Constant, Variable};
use crate::programs::SourcePosition;
use crate::text::{counted, flag, grouped, table};

/// The most frames of one stack that the cactus names.
const SHOWN_FRAMES: usize = 6;
/// The most areas that the text form of the memory map lists.
const SHOWN_AREAS: usize = 60;

/// The task list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TasksView {
    /// The tasks, in order of stack.
    pub tasks: Vec<TaskView>,
    /// Each queue that is not empty: its name, and the stacks in it from first to last.
    pub queues: Vec<(String, Vec<u16>)>,
    /// Says which names the MCP lacks, if any, since a column that is missing reads as zeros.
    pub warning: Option<String>,
}

/// One task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TaskView {
    /// Its row of the MCP's table.
    pub task: Task,
    /// The program or procedure that it was started on.
    pub title: String,
    /// Where it is in its program. The MCP's own tasks have none.
    pub position: Option<SourcePosition>,
    /// Whether the selected frame is on its stack. `task STACK` selects one.
    pub selected: bool,
}

impl TaskView {
    /// Its state, with what it waits for.
    pub fn state(&self) -> String {
        self.task.state_text()
    }
}

impl fmt::Display for TasksView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["  stack", "mix", "task", "priority", "cycles", "state", "at"].map(str::to_owned);
        let row = |one: &TaskView| {
            let Task { stack, mix_number, priority, cycles, .. } = one.task;
            let (stack, mix) = (
                format!("{} {stack}", flag(one.selected, '>')),
                if mix_number == 0 { "-".to_owned() } else { mix_number.to_string() },
            );
            let position = one.position.iter().map(SourcePosition::to_string).collect();
            [stack, mix, one.title.clone(), priority.to_string(), grouped(cycles), one.state(), position]
        };
        f.write_str(&table([heading].into_iter().chain(self.tasks.iter().map(row))))?;
        let listed = |stacks: &[u16]| stacks.iter().map(u16::to_string).collect::<Vec<_>>().join(", ");
        self.queues.iter().try_for_each(|(name, stacks)| writeln!(f, "{name} queue: {}", listed(stacks)))?;
        self.warning.iter().try_for_each(|warning| writeln!(f, "{warning}"))
    }
}

/// Every stack, and the static links between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CactusView {
    /// The trunk, and then each stack after the one that it grows from.
    pub branches: Vec<Branch>,
}

/// One stack of the cactus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Branch {
    /// Its number.
    pub stack: u16,
    /// Whose it is.
    pub title: String,
    /// How many stacks lie between it and the ground: 0 for the trunk.
    pub depth: usize,
    /// The frame that its first static link leads to, and the title of that frame. The trunk has none.
    pub grows_from: Option<(FrameId, String)>,
    /// The titles of its frames, oldest first, with `...` for the middle of a long chain.
    pub frames: Vec<String>,
    /// The frame that each of those titles belongs to.
    pub frame_ids: Vec<FrameId>,
    /// The words in use.
    pub words: u32,
    /// Whether the processor is on it.
    pub running: bool,
}

impl fmt::Display for CactusView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.branches.iter().try_for_each(
            |Branch { stack, title, depth, grows_from, frames, words, running, .. }| {
                let indent = "    ".repeat(*depth);
                let from = grows_from.as_ref().map_or(String::new(), |(_, frame)| format!(", from {frame}"));
                writeln!(
                    f,
                    "{} {indent}stack {stack}: {title}{from}, {}",
                    flag(*running, '>'),
                    counted((*words).into(), "word")
                )?;
                writeln!(f, "  {indent}  {}", frames.join(" > "))
            },
        )
    }
}

/// What memory is used for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MemoryMapView {
    /// The words of memory.
    pub words: u32,
    /// Its areas, in order of address.
    pub areas: Vec<Area>,
    /// The words of the overlay disk that are taken.
    pub overlaid: u64,
}

impl MemoryMapView {
    /// The words of each kind that there is any of.
    pub fn totals(&self) -> Vec<(AreaKind, u32)> {
        let total = |kind| self.areas.iter().filter(|area| area.kind == kind).map(|area| area.words).sum();
        AreaKind::VARIANTS.iter().map(|&kind| (kind, total(kind))).filter(|&(_, words)| words > 0).collect()
    }
}

impl fmt::Display for MemoryMapView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |area: &Area| {
            let of = if area.kind == AreaKind::Stack { "" } else { "for stack " };
            let owner = area.owner.map_or(String::new(), |stack| format!(" {of}{stack}"));
            [format!("{:7}", area.start), format!("{:>9}", grouped(area.words.into())), format!("{}{owner}", area.kind)]
        };
        let heading = ["address", "    words", "use"].map(str::to_owned);
        f.write_str(&table([heading].into_iter().chain(self.areas.iter().take(SHOWN_AREAS).map(row))))?;
        if self.areas.len() > SHOWN_AREAS {
            writeln!(f, "... and {}", counted((self.areas.len() - SHOWN_AREAS) as u64, "more area"))?;
        }
        let totals: Vec<_> =
            self.totals().iter().map(|(kind, words)| format!("{kind} {}", grouped((*words).into()))).collect();
        writeln!(f, "{}; on the overlay disk {}", totals.join("; "), grouped(self.overlaid))
    }
}

/// Who has had the processor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TimelineView {
    /// The last turns of tasks up to the present, oldest first. In the gaps the scheduler was running or idle.
    pub slices: Vec<TimeSlice>,
    /// The present cycle.
    pub now: u64,
}

/// One turn of one task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TimeSlice {
    /// The cycle at which the processor came to its stack. `goto` goes there.
    pub start: u64,
    /// The cycle at which it left, or the present.
    pub end: u64,
    /// The stack.
    pub stack: u16,
    /// Whose that stack is now. `(ended)` if it is gone.
    pub title: String,
}

impl fmt::Display for TimelineView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |one: &TimeSlice| {
            [grouped(one.start), grouped(one.end - one.start), one.stack.to_string(), one.title.clone()]
        };
        let heading = ["from cycle", "cycles", "stack", "task"].map(str::to_owned);
        f.write_str(&table([heading].into_iter().chain(self.slices.iter().map(row))))
    }
}

impl Views<'_> {
    /// The MCP's tasks and queues.
    pub fn tasks(&self) -> TasksView {
        let (inspector, selected) = (&self.inspector, self.selected_frame().map(|frame| frame.id.stack));
        let view = |task: Task| {
            let place = inspector.program_frame(task.stack).and_then(|frame| frame.place);
            TaskView {
                title: inspector.stack_title(task.stack),
                position: place.map(|place| inspector.programs.file_and_line(&place)),
                selected: selected == Some(task.stack),
                task,
            }
        };
        TasksView {
            tasks: inspector.tasks().into_iter().map(view).collect(),
            queues: inspector.queues(),
            warning: inspector.programs.mcp_symbols().warning(),
        }
    }

    /// All stacks, each under the one that its static chain runs into.
    pub fn cactus(&self) -> CactusView {
        let inspector = &self.inspector;
        let branch = |stack: crate::inspector::Stack| {
            let link =
                inspector.root_frame(stack.number).and_then(|root| root.parent).filter(|_| stack.number != TRUNK_STACK);
            let frames = inspector.frames(stack.number);
            let own: Vec<_> = frames.iter().rev().skip(usize::from(link.is_some())).collect();
            let is_shown = |at: usize| at < SHOWN_FRAMES / 2 || at + SHOWN_FRAMES / 2 >= own.len();
            let title = |(at, frame): (usize, &&_)| {
                is_shown(at).then(|| inspector.title(frame)).or_else(|| is_shown(at - 1).then(|| "...".to_owned()))
            };
            Branch {
                stack: stack.number,
                title: inspector.stack_title(stack.number),
                depth: 0,
                grows_from: link.map(|frame| (frame, inspector.title_of(frame, frame.stack))),
                frames: own.iter().enumerate().filter_map(title).collect(),
                frame_ids: (0..own.len()).filter(|&at| is_shown(at) || is_shown(at - 1)).map(|at| own[at].id).collect(),
                words: stack.top - stack.base + 1,
                running: stack.running,
            }
        };
        let mut left: Vec<_> = inspector.stacks().map(branch).collect();
        let (mut branches, mut pending) = (Vec::new(), Vec::new());
        // A stack whose link leads nowhere is left over, and is shown as a root.
        while let Some(next) = pending.pop().or_else(|| (!left.is_empty()).then(|| left.remove(0))) {
            let children =
                left.extract_if(.., |one| one.grows_from.as_ref().is_some_and(|(frame, _)| frame.stack == next.stack));
            let children: Vec<_> = children.map(|child| Branch { depth: next.depth + 1, ..child }).collect();
            pending.extend(children.into_iter().rev());
            branches.push(next);
        }
        CactusView { branches }
    }

    /// The MCP's areas of memory.
    pub fn memory_map(&self) -> MemoryMapView {
        let inspector = &self.inspector;
        let sectors = inspector.mcp_integer(Variable::TakenSectors).zip(inspector.mcp_constant(Constant::SectorWords));
        let overlaid = sectors.map_or(0, |(taken, words)| taken.saturating_mul(words).max(0) as u64);
        MemoryMapView { words: inspector.machine.memory_words() as u32, areas: inspector.areas(), overlaid }
    }

    /// The last `most` turns that tasks have had.
    pub fn timeline(&self, most: usize) -> TimelineView {
        let (switches, now) = (self.run.switches, self.inspector.machine.cycles());
        let mut end = now;
        let slice = |&(start, stack): &(u64, u16)| {
            let end = std::mem::replace(&mut end, start);
            let title =
                || self.inspector.stack(stack).map_or("(ended)".to_owned(), |_| self.inspector.stack_title(stack));
            (stack != TRUNK_STACK).then(|| TimeSlice { start, end, stack, title: title() })
        };
        let past = switches.range(..switches.partition_point(|&(cycle, _)| cycle <= now));
        let mut slices: Vec<_> = past.rev().filter_map(slice).take(most).collect();
        slices.reverse();
        TimelineView { slices, now }
    }
}
