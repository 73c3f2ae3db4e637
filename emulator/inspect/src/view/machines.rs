//! The real machine and the encapsulated machines inside it.

use std::fmt;

use b6700_host::Exchange;
use b6700_microcode::encapsulation::{RecordCell, Trap};
use b6700_microcode::port::{PORTS_PER_UNIT, ProcessorPort, Unit, UnitPort};
use b6700_os::system_name;
use b6700_source::display::printable;
use serde::Serialize;

use super::Views;
use crate::inspector::Inspector;
use crate::programs::{ProgramId, SourcePosition};
use crate::text::{flag, grouped, table};

/// Every machine, each before those inside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MachinesView {
    /// The real machine is first.
    pub machines: Vec<MachineRow>,
}

/// One machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MachineRow {
    /// What `machine` calls it.
    pub id: String,
    /// How many machines lie outside it.
    pub depth: usize,
    /// The folder that its MCP was compiled from.
    pub system: String,
    /// The real address of its word 0.
    pub base: u32,
    /// Its words of memory.
    pub words: u32,
    /// Whether it has the processor.
    pub running: bool,
    /// Whether the other views show it.
    pub selected: bool,
    /// What it is doing, in a few words.
    pub state: String,
    /// The line that it has come to, if that is known.
    pub position: Option<SourcePosition>,
}

impl fmt::Display for MachinesView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["  machine", "MCP", "base", "words", "state", "at"].map(str::to_owned);
        let row = |one: &MachineRow| {
            let id = format!("{} {}{}", flag(one.selected, '>'), "  ".repeat(one.depth), one.id);
            let position = one.position.iter().map(SourcePosition::to_string).collect();
            [id, one.system.clone(), grouped(one.base.into()), grouped(one.words.into()), one.state.clone(), position]
        };
        f.write_str(&table([heading].into_iter().chain(self.machines.iter().map(row))))
    }
}

/// A port, by the name that microcode has for it.
fn port_name(port: u64) -> String {
    let of_unit = Unit::from_repr(port / PORTS_PER_UNIT).zip(UnitPort::from_repr(port % PORTS_PER_UNIT));
    match (ProcessorPort::from_repr(port), of_unit) {
        (Some(own), _) => <&str>::from(own).to_owned(),
        (None, Some((unit, own))) => format!("the {}'s {}", <&str>::from(unit).replace('_', " "), <&str>::from(own)),
        (None, None) => format!("port {port}"),
    }
}

impl Inspector<'_> {
    /// What this machine was doing when it trapped, as in `reading clock_port`. `None` unless its monitor has yet to
    /// enter it again.
    pub fn trap_text(&self) -> Option<String> {
        let (port, value) = (self.machine.record_cell(RecordCell::Port)?, self.machine.record_cell(RecordCell::Value)?);
        Some(match self.machine.trap()? {
            Trap::Preemption if self.is_booting() => "about to halt/load".to_owned(),
            Trap::Preemption => "pre-empted".to_owned(),
            Trap::Input => format!("reading {}", port_name(port)),
            Trap::Output if port == ProcessorPort::HaltPort as u64 => "halting".to_owned(),
            Trap::Output => format!("writing {value} to {}", port_name(port)),
            Trap::Sleep => "idle".to_owned(),
            Trap::Microstore => format!("writing microword {port}"),
            Trap::DoubleAlarm => "stopped by a second alarm".to_owned(),
        })
    }

    /// A sentence on the machine, if it does not have the processor or is handing it over.
    pub(super) fn exchange_sentence(&self) -> Option<String> {
        let id = self.id();
        if !self.machine.is_running() {
            let running = self.outermost().running_machine();
            let own = self.trap_text().unwrap_or_else(|| "running a machine inside it".to_owned());
            return Some(format!("Machine {id} is {own}. Machine {} has the processor.", running.id()));
        }
        Some(match self.machine.exchange()? {
            Exchange::Entry => {
                "The host is exchanging its registers with those of the machine that is entered.".to_owned()
            }
            Exchange::Trap(_) => {
                format!("Machine {id} has trapped, and the host is exchanging its registers with its monitor's.")
            }
        })
    }
}

impl Views<'_> {
    /// The tower of machines.
    pub fn machines(&self) -> MachinesView {
        let row = |one: &Inspector| {
            let (window, running) = (one.machine.window(), one.machine.is_running());
            let waiting = || one.trap_text().unwrap_or_else(|| "monitoring".to_owned());
            MachineRow {
                id: one.id().to_string(),
                depth: one.id().depth(),
                system: printable(&system_name(one.programs.object(ProgramId::MCP))),
                base: window.base,
                words: window.limit,
                running,
                selected: one.id() == self.inspector.id(),
                state: if running { "running".to_owned() } else { waiting() },
                position: one.here().map(|place| one.programs.file_and_line(&place)),
            }
        };
        MachinesView { machines: self.inspector.outermost().machines().iter().map(row).collect() }
    }

    /// The name of the selected machine, unless it is the only one.
    pub fn machine_name(&self) -> Option<String> {
        let is_alone = self.inspector.id().depth() == 0 && self.inspector.inner_machines().is_empty();
        (!is_alone).then(|| self.inspector.id().to_string())
    }
}
