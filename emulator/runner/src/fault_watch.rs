//! Following the MCP's reports of faults, for a machine that runs without the debugger.
//!
//! This learns two things that the text of a report does not show: whether the program chose the cause itself, by
//! calling `fault`, and where in a user's microcode the fault was raised. It stops the machine by breakpoints, so the
//! machine runs the same cycles as it would unwatched.

use std::collections::HashMap;

use b6700_host::{Checkpoint, CodeAddress, Hit, Input, Machine, Stop};
use b6700_inspect::mcp_symbols::{Column, Procedure, Variable};
use b6700_inspect::{Inspector, MachineId, Programs};
use b6700_microcode::Firmware;
use b6700_microcode::code::Couple;
use b6700_microcode::layout::{ADDRESS, FIRST_PROGRAM_SEGMENT};
use b6700_microcode::microword::Register;
use b6700_microcode::number::to_integer;
use serde::{Deserialize, Serialize};

use crate::fault_origin::{LOOK_BACK, fault_origin};

const LONGEST_CAUSE: usize = 1000;

/// A fault that the MCP has reported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportedFault {
    /// The words with which the report begins.
    pub cause: String,
    /// Whether those words are the program's, given to `fault`, and not the MCP's.
    pub is_programs_own: bool,
}

/// A state, and the inputs that have come since.
#[derive(Clone)]
struct Replay {
    start: Checkpoint,
    inputs: Vec<(u64, Input)>,
}

impl Replay {
    fn from_now(machine: &mut Machine) -> Replay {
        Replay { start: machine.checkpoint(), inputs: Vec::new() }
    }

    fn is_long_enough(&self, machine: &Machine) -> bool {
        self.start.cycle() + LOOK_BACK <= machine.cycles()
    }
}

/// Watches one machine.
#[derive(Clone)]
pub(crate) struct FaultWatch {
    /// The machine whose MCP is followed.
    home: MachineId,
    looks_for_origins: bool,
    /// The first statements of the MCP's procedures that take a fault from the microcode, and that print its report.
    hardware_fault: CodeAddress,
    report: CodeAddress,
    /// The last two. The older always begins far enough back to find a fault's origin from.
    replays: Vec<Replay>,
    /// For each stack that has faulted in a user's microcode, where that was.
    origins: HashMap<u16, String>,
    /// The stack whose report is being printed.
    reporting: Option<u16>,
    reported: Vec<ReportedFault>,
}

impl FaultWatch {
    /// Adds its breakpoints to the machine's. `None` if the MCP lacks the procedures that they go in.
    pub fn new(programs: &Programs, home: MachineId, machine: &mut Machine) -> Option<FaultWatch> {
        let entry = |procedure| {
            let location = programs.first_statement(programs.mcp_procedure(procedure)?)?.location;
            Some(CodeAddress { segment: location.segment, position: location.position })
        };
        let (hardware_fault, report) = (entry(Procedure::HardwareFault)?, entry(Procedure::Report)?);
        let mut breakpoints = machine.breakpoints().clone();
        breakpoints.code.extend([hardware_fault, report]);
        machine.set_breakpoints(breakpoints);
        Some(FaultWatch {
            home,
            looks_for_origins: false,
            hardware_fault,
            report,
            replays: vec![Replay::from_now(machine)],
            origins: HashMap::new(),
            reporting: None,
            reported: Vec::new(),
        })
    }

    /// From now on, also finds where in a user's microcode each fault was raised.
    pub fn look_for_origins(&mut self) {
        self.looks_for_origins = true;
    }

    /// Call this with every input that the machine is given.
    pub fn note_input(&mut self, cycle: u64, input: &Input) {
        if let Some(replay) = self.replays.last_mut().filter(|_| self.looks_for_origins) {
            replay.inputs.push((cycle, input.clone()));
        }
    }

    /// The faults so far, in the order of their reports.
    pub fn reported(&self) -> &[ReportedFault] {
        &self.reported
    }

    /// Call this at every stop. The result is the origin of the fault that has just been reported, or that has just
    /// stopped the machine.
    pub fn examine(
        &mut self,
        machine: &mut Machine,
        firmware: &Firmware,
        programs: &Programs,
        stop: &Stop,
    ) -> Option<String> {
        let inspector = Inspector::real(machine, firmware, programs).nearest(&self.home);
        let is_home = *inspector.id() == self.home && inspector.machine.is_running();
        let running = inspector.running_stack().number;
        // The MCP writes the exit status as soon as it has printed a report.
        let exit_status = inspector
            .programs
            .mcp_symbols()
            .variable(Variable::ExitStatus)
            .and_then(|cell| inspector.machine.real_address(inspector.mcp_address(cell)?));
        let mut origin = None;
        match stop {
            Stop::Break(hits) if is_home => hits.iter().for_each(|hit| match *hit {
                Hit::Code(code) if code == self.hardware_fault => {
                    self.origins.extend(self.origin(&inspector).map(|origin| (running, origin)));
                }
                Hit::Code(code) if code == self.report => _ = self.note_report(&inspector),
                Hit::Word { address, .. } if Some(address) == exit_status => {
                    origin = self.reporting.take().and_then(|stack| self.origins.remove(&stack));
                }
                _ => {}
            }),
            Stop::Halted { .. } => origin = self.origins.remove(&running),
            Stop::DoubleAlarm { .. } => origin = self.origin(&inspector),
            _ => {}
        }
        let mut breakpoints = machine.breakpoints().clone();
        if !self.origins.is_empty() && exit_status.is_some_and(|address| breakpoints.words.insert(address)) {
            machine.set_breakpoints(breakpoints);
        }
        if self.looks_for_origins && self.replays.last().is_some_and(|newest| newest.is_long_enough(machine)) {
            self.replays.drain(..self.replays.len() - 1);
            self.replays.push(Replay::from_now(machine));
        }
        origin
    }

    fn origin(&self, inspector: &Inspector) -> Option<String> {
        let first = self.replays.iter().rposition(|replay| replay.is_long_enough(&inspector.machine)).unwrap_or(0);
        let inputs = self.replays[first..].iter().flat_map(|replay| &replay.inputs);
        self.looks_for_origins.then(|| fault_origin(inspector, &self.replays[first].start, inputs)).flatten()
    }

    fn note_report(&mut self, inspector: &Inspector) -> Option<()> {
        let stack = to_integer(inspector.word(inspector.running_frame()?.address + u32::from(Couple::FIRST_CELL))?)?;
        let text = inspector.word(inspector.mcp_column(Column::CauseOfDeath)?.nth(stack.try_into().ok()?)?)?;
        let cause = inspector.characters(text, LONGEST_CAUSE).map(|(_, bytes)| bytes).unwrap_or_default();
        let programs_slots = inspector.address_in(Register::Segments) + u32::from(FIRST_PROGRAM_SEGMENT);
        let is_programs_own = text.get(ADDRESS) >= programs_slots.into();
        self.reported.push(ReportedFault { cause: String::from_utf8_lossy(&cause).into_owned(), is_programs_own });
        self.reporting = stack.try_into().ok();
        Some(())
    }
}
