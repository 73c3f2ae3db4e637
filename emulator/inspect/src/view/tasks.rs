//! The MCP's tasks, and the queues that they wait in.

use std::fmt;

use serde::Serialize;

use super::Views;
use crate::inspector::Task;
use crate::programs::SourcePosition;
use crate::text::{flag, grouped, table};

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
}
