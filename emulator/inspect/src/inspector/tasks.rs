//! The MCP's task table and its queues.

use b6700_microcode::layout::FIRST_TASK_STACK;
use b6700_microcode::port::Unit;
use serde::Serialize;

use super::{Inspector, TRUNK_STACK};
use crate::mcp_symbols::{Column, Constant};

/// Where a task is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize)]
#[strum(serialize_all = "lowercase")]
pub enum TaskState {
    /// It has the processor.
    Active,
    /// It wants the processor.
    Ready,
    /// It waits for something.
    Waiting,
    /// It has ended, and has not been cleared away.
    Dead,
}

/// One row of the task table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Task {
    /// The number of its stack.
    pub stack: u16,
    /// The number by which the operator knows it. The MCP's own tasks have 0.
    pub mix_number: i64,
    /// The stack of the task that started it.
    pub parent: Option<u16>,
    /// The higher runs first.
    pub priority: i64,
    /// Where it is in its life.
    pub state: TaskState,
    /// What it waits for, if it is waiting.
    pub awaits: Option<String>,
    /// The cycles that it had run at its last switch.
    pub cycles: u64,
}

impl Task {
    /// Its state, with what it waits for.
    pub(crate) fn state_text(&self) -> String {
        self.awaits.as_ref().map_or(self.state.to_string(), |awaited| format!("waiting for {awaited}"))
    }
}

impl Inspector<'_> {
    /// The tasks that exist, in order of stack.
    pub fn tasks(&self) -> Vec<Task> {
        self.task_stacks().filter_map(|stack| self.task(stack)).collect()
    }

    fn task(&self, stack: u16) -> Option<Task> {
        let column = |name| self.mcp_element(name, stack).unwrap_or(0);
        let states = [
            (Constant::Active, TaskState::Active),
            (Constant::Ready, TaskState::Ready),
            (Constant::Waiting, TaskState::Waiting),
            (Constant::Dead, TaskState::Dead),
        ];
        let code = column(Column::State);
        let (_, state) = states.into_iter().find(|&(name, _)| self.mcp_constant(name) == Some(code))?;
        Some(Task {
            stack,
            mix_number: column(Column::MixNumber),
            parent: u16::try_from(column(Column::Parent)).ok().filter(|&parent| parent != TRUNK_STACK),
            priority: column(Column::Priority),
            state,
            awaits: (state == TaskState::Waiting)
                .then(|| self.awaited(column(Column::Reason), column(Column::Awaited))),
            cycles: column(Column::CyclesRun).max(0) as u64,
        })
    }

    fn awaited(&self, reason: i64, which: i64) -> String {
        let reasons = [
            (Constant::ForUnit, format!("the {}", unit_name(which))),
            (Constant::ForTime, "the clock".to_owned()),
            (Constant::ForEvent, format!("event {which}")),
            (Constant::ForLock, format!("lock {which}")),
            (Constant::ForPartner, "a continue".to_owned()),
            (Constant::ForTask, format!("stack {which} to end")),
            (Constant::ForMemory, "memory".to_owned()),
            (Constant::ForWork, "work".to_owned()),
            (Constant::ForMix, "a task to end".to_owned()),
            (Constant::ForOperator, "the operator to resume it".to_owned()),
            (Constant::ForAnswer, "the operator's answer".to_owned()),
        ];
        let known = reasons.into_iter().find(|&(name, _)| self.mcp_constant(name) == Some(reason));
        known.map_or_else(|| format!("reason {reason}"), |(_, words)| words)
    }

    /// Each queue that is not empty: its name, and its tasks from first to last.
    pub(crate) fn queues(&self) -> Vec<(String, Vec<u16>)> {
        let constant = |name| self.mcp_constant(name).unwrap_or(-1);
        // The heads are numbered after the tasks, beginning with the ready queue's.
        let end = self.mcp_column(Column::Next).map_or(0, |column| column.len()) as i64;
        let heads = self.mcp_constant(Constant::ReadyQueue).unwrap_or(end)..end;
        let name = |head: i64| match head {
            _ if head == constant(Constant::ReadyQueue) => "ready".to_owned(),
            _ if head == constant(Constant::DeadQueue) => "dead".to_owned(),
            _ if head == constant(Constant::BurialQueue) => "burial".to_owned(),
            _ if head > constant(Constant::LastQueue) - constant(Constant::EventQueues) => "event".to_owned(),
            _ => unit_name(head - constant(Constant::BurialQueue) - 1),
        };
        let members = |head| {
            let ring = std::iter::successors(self.mcp_element(Column::Next, head), |&task| {
                self.mcp_element(Column::Next, task)
            });
            let mut tasks: Vec<u16> = Vec::new();
            // A broken scheduler may have closed a ring that does not pass through its head.
            for task in ring.take_while(|task| (FIRST_TASK_STACK.into()..heads.start).contains(task)) {
                if tasks.contains(&(task as u16)) {
                    break;
                }
                tasks.push(task as u16);
            }
            tasks
        };
        heads.clone().map(|head| (name(head), members(head))).filter(|(_, tasks)| !tasks.is_empty()).collect()
    }
}

fn unit_name(number: i64) -> String {
    let unit = u64::try_from(number).ok().and_then(Unit::from_repr);
    unit.map_or(format!("unit {number}"), |unit| <&str>::from(unit).replace('_', " "))
}
