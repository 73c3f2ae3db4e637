//! Following the MCP's reports of faults, for a machine that runs without the debugger.
//!
//! This learns two things that the text of a report does not show: whether the program chose the cause itself, by
//! calling `fault`, and where in a user's microcode the fault was raised. It stops the machine by breakpoints, so the
//! machine runs the same cycles as it would unwatched.

use std::collections::HashMap;

use b6700_host::{Checkpoint, CodeAddress, Hit, Input, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::code::Couple;
use b6700_microcode::layout::{ADDRESS, FIRST_PROGRAM_SEGMENT};
use b6700_microcode::microword::Register;
use b6700_microcode::number::to_integer;
use b6700_object::Object;
use serde::{Deserialize, Serialize};

use crate::culprit::LOOK_BACK;
use crate::programs::Programs;
use crate::scene::Scene;

/// The MCP's procedures that take a fault from the microcode, and that print the report on a task.
const HARDWARE_FAULT: &str = "hardwareFault";
const REPORT: &str = "report";
/// The MCP's variable that is written as soon as a report has been printed.
const EXIT_STATUS: &str = "exitStatus";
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
struct Stretch {
    start: Checkpoint,
    inputs: Vec<(u64, Input)>,
}

/// Watches one machine.
pub struct FaultWatch {
    firmware: Firmware,
    programs: Programs,
    has_user_microcode: bool,
    hardware_fault: CodeAddress,
    report: CodeAddress,
    /// The last two. The older always begins far enough back to find a culprit from.
    stretches: Vec<Stretch>,
    /// For each stack that has faulted in a user's microcode, where that was.
    culprits: HashMap<u16, String>,
    /// The stack whose report is being printed.
    reporting: Option<u16>,
    reported: Vec<ReportedFault>,
}

impl FaultWatch {
    /// Whether a fault could be raised by microcode that is not the firmware's.
    pub fn is_needed<'a>(firmware: &Firmware, objects: impl IntoIterator<Item = &'a Object>) -> bool {
        firmware.words().len() > Firmware::standard().words().len()
            || objects.into_iter().any(|object| !object.microcode_images().is_empty())
    }

    /// Adds its breakpoints to the machine's. `None` if the MCP lacks the names that it goes by.
    pub fn new(firmware: Firmware, programs: Programs, machine: &mut Machine) -> Option<FaultWatch> {
        let entry = |name| {
            let location = programs.first_statement(programs.mcp.procedure(name)?)?.location;
            Some(CodeAddress { segment: location.segment, position: location.position })
        };
        let (hardware_fault, report) = (entry(HARDWARE_FAULT)?, entry(REPORT)?);
        let mut breakpoints = machine.breakpoints().clone();
        breakpoints.code.extend([hardware_fault, report]);
        machine.set_breakpoints(breakpoints);
        Some(FaultWatch {
            has_user_microcode: FaultWatch::is_needed(&firmware, programs.all().map(|(_, object)| object)),
            stretches: vec![Stretch { start: machine.checkpoint(), inputs: Vec::new() }],
            culprits: HashMap::new(),
            reporting: None,
            reported: Vec::new(),
            firmware,
            programs,
            hardware_fault,
            report,
        })
    }

    /// The job pack has new programs.
    pub fn note_programs(&mut self, programs: Programs) {
        self.programs = programs;
    }

    /// Call this with every input that the machine is given.
    pub fn note_input(&mut self, cycle: u64, input: &Input) {
        if let Some(stretch) = self.stretches.last_mut().filter(|_| self.has_user_microcode) {
            stretch.inputs.push((cycle, input.clone()));
        }
    }

    /// The faults so far, in the order of their reports.
    pub fn reported(&self) -> &[ReportedFault] {
        &self.reported
    }

    /// Call this at every stop. The result is to follow the report that has just been printed, or if the machine has
    /// failed, the report on that.
    pub fn examine(&mut self, machine: &mut Machine, stop: &Stop) -> Option<String> {
        let running = machine.register(Register::Snr) as u16;
        let mut addition = None;
        match stop {
            Stop::Break(hits) => hits.iter().for_each(|hit| match *hit {
                Hit::Code(code) if code == self.hardware_fault => {
                    self.culprits.extend(self.culprit(machine).map(|culprit| (running, culprit)));
                }
                Hit::Code(code) if code == self.report => _ = self.begin_report(machine),
                Hit::Word { address, .. } if Some(address) == self.exit_status(machine) => {
                    addition = self.reporting.take().and_then(|stack| self.culprits.remove(&stack));
                }
                _ => {}
            }),
            Stop::Halted { .. } => addition = self.culprits.remove(&running),
            Stop::DoubleAlarm { .. } => addition = self.culprit(machine),
            _ => {}
        }
        let is_due = |newest: &Stretch| newest.start.cycle() + LOOK_BACK <= machine.cycles();
        if self.has_user_microcode && self.stretches.last().is_some_and(is_due) {
            self.stretches.drain(..self.stretches.len() - 1);
            self.stretches.push(Stretch { start: machine.checkpoint(), inputs: Vec::new() });
        }
        addition
    }

    fn scene<'a>(&'a self, machine: &'a Machine) -> Scene<'a> {
        Scene::new(machine, &self.firmware, &self.programs)
    }

    fn culprit(&self, machine: &Machine) -> Option<String> {
        let is_early = |stretch: &Stretch| stretch.start.cycle() + LOOK_BACK <= machine.cycles();
        let stretches = &self.stretches[self.stretches.iter().rposition(is_early).unwrap_or(0)..];
        let inputs = stretches.iter().flat_map(|stretch| &stretch.inputs);
        self.has_user_microcode.then(|| self.scene(machine).culprit(&stretches[0].start, inputs)).flatten()
    }

    fn exit_status(&self, machine: &Machine) -> Option<u32> {
        self.scene(machine).mcp_address(self.programs.mcp.cell(EXIT_STATUS)?.couple)
    }

    fn begin_report(&mut self, machine: &mut Machine) -> Option<()> {
        let scene = self.scene(machine);
        let stack = to_integer(scene.word(scene.running_frame()?.address + u32::from(Couple::FIRST_CELL))?)?;
        let text = scene.word(scene.mcp_column("causeOfDeath")?.nth(stack.try_into().ok()?)?)?;
        let cause = scene.characters(text, LONGEST_CAUSE).map(|(_, bytes)| bytes).unwrap_or_default();
        let programs_slots = scene.address_in(Register::Segments) + u32::from(FIRST_PROGRAM_SEGMENT);
        let is_programs_own = text.get(ADDRESS) >= programs_slots.into();
        self.reported.push(ReportedFault { cause: String::from_utf8_lossy(&cause).into_owned(), is_programs_own });
        self.reporting = stack.try_into().ok();

        let mut breakpoints = machine.breakpoints().clone();
        if !self.culprits.is_empty() && breakpoints.words.insert(self.exit_status(machine)?) {
            machine.set_breakpoints(breakpoints);
        }
        Some(())
    }
}
