//! Where the run stands, and one sentence on what the machine is doing.

use std::fmt;

use b6700_microcode::layout::CONTROL;
use b6700_microcode::microword::{Register, Vector};
use b6700_microcode::operator::Operator;
use b6700_source::display::printable;
use serde::Serialize;

use super::Views;
use crate::inspector::{INTERRUPT_LABEL, WordLocation};
use crate::text::{excerpt, grouped};

const OPERAND_WIDTH: usize = 30;

/// The state of the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StatusView {
    /// The present cycle.
    pub cycle: u64,
    /// The furthest cycle reached. While it is ahead of the present, the machine is in its past.
    pub furthest: u64,
    /// Operators begun so far.
    pub operators: u64,
    /// The machine that is shown, unless there is only the real one.
    pub machine: Option<String>,
    /// The lexical level.
    pub level: u8,
    /// The number of the running stack.
    pub stack: u16,
    /// Whether the processor is in control state, with interrupts off.
    pub control_state: bool,
    /// Whether this is the bench, and not the booted machine.
    pub bench: bool,
    /// Whether source stepping enters the MCP.
    pub enters_mcp: bool,
    /// What the machine is doing, in plain words.
    pub sentence: String,
}

impl fmt::Display for StatusView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cycle {}", grouped(self.cycle))?;
        if self.furthest > self.cycle {
            write!(f, " of {}", grouped(self.furthest))?;
        }
        self.machine.iter().try_for_each(|machine| write!(f, ", machine {machine}"))?;
        let state = if self.control_state { "control" } else { "normal" };
        writeln!(f, ", operator {}, stack {}, LL {}, {state} state", grouped(self.operators), self.stack, self.level)?;
        writeln!(f, "{}", self.sentence)
    }
}

impl Views<'_> {
    /// The state of the run.
    pub fn status(&self) -> StatusView {
        let (inspector, run) = (&self.inspector, &self.run);
        StatusView {
            cycle: inspector.machine.cycles(),
            furthest: run.furthest,
            operators: inspector.machine.operators(),
            machine: self.machine_name(),
            level: inspector.level(),
            stack: inspector.running_stack().number,
            control_state: inspector.register(Register::P).has(CONTROL),
            bench: run.is_bench,
            enters_mcp: run.enters_mcp,
            sentence: self.sentence(),
        }
    }

    /// What the machine is doing. An operator is described by its own declaration, so a user's is too.
    pub fn sentence(&self) -> String {
        let (inspector, machine) = (&self.inspector, &self.inspector.machine);
        let routine = inspector.firmware.routine_at(machine.microaddress()).unwrap_or_default();
        if let Some(sentence) = inspector.exchange_sentence().filter(|_| self.run.ending.is_none()) {
            return sentence;
        }
        if inspector.is_booting() {
            return "Halt/load: the bootstrap microcode reads the system pack into memory and enters the MCP."
                .to_owned();
        }
        if let Some(ending) = &self.run.ending {
            return ending.clone();
        }
        if machine.is_asleep() {
            return "The processor is idle, and waits for an interrupt.".to_owned();
        }
        if routine == INTERRUPT_LABEL {
            let cause = inspector.interrupt_cause();
            if let Some(instruction) = self.instruction().filter(|_| cause.is_fault) {
                return format!("{} has faulted ({cause}), and the microcode is calling the MCP.", instruction.text());
            }
            return format!("An interrupt ({cause}) enters the MCP, as a call that the code did not ask for.");
        }
        if machine.will_be_preempted() && inspector.is_dispatching() {
            return "The machine is pre-empted before its next operator, and its monitor takes over.".to_owned();
        }
        let is_vectored = machine.microaddress() == Vector::Interrupt as u16 || routine == "external_interrupt";
        if is_vectored || (inspector.is_dispatching() && machine.will_be_interrupted()) {
            return "An interrupt is taken before the next operator.".to_owned();
        }
        let Some(instruction) = self.instruction() else { return "The processor is outside any code.".to_owned() };
        let Some(operator) = inspector.operator() else {
            return format!("{} is an operator written as a procedure, so it is entered like one.", instruction.text());
        };
        let mut description = operator.description.trim_end_matches('.').chars();
        let description: String =
            description.next().into_iter().flat_map(char::to_lowercase).chain(description).collect();
        let detail = match routine {
            _ if inspector.is_dispatching() => self.operands(operator),
            _ if routine.is_empty() || routine == operator.name => String::new(),
            _ => format!(" Now in {routine}."),
        };
        printable(&format!("{} {description}.{detail}", instruction.text()))
    }

    /// What an operator is about to take from the stack, under the names that its declaration gives.
    fn operands(&self, operator: &Operator) -> String {
        let inspector = &self.inspector;
        let held = inspector.held_registers().map(|(register, _)| WordLocation::Register(register));
        let stack = inspector.running_stack();
        let items = held.chain((stack.base..=stack.top).rev().map(WordLocation::Memory));
        let values: Vec<_> =
            items.take(operator.takes.len()).filter_map(|location| inspector.meaning(location)).collect();
        let values: Vec<_> = values.iter().rev().map(|one| excerpt(&one.value, OPERAND_WIDTH)).collect();
        if values.is_empty() { String::new() } else { format!(" Here it has {}.", values.join(" and ")) }
    }
}
