//! The microword under way: its commented source and its fields.

use std::fmt;

use b6700_microcode::encapsulation::EXCHANGE_CYCLES;
use b6700_microcode::layout::{FIRST_PROGRAM_SEGMENT, PROGRAM_ENTRY, SYSTEM_ENTRY};
use b6700_microcode::microword::Register;
use b6700_source::display::printable;
use serde::Serialize;

use super::{SourceView, Views};

/// The microcode that is running.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MicrocodeView<'a> {
    /// The micro-address.
    pub address: u16,
    /// The operator or subroutine that it lies in.
    pub routine: String,
    /// The routines to which micro-calls will return, oldest first.
    pub callers: Vec<String>,
    /// The file, with this microword's line as the current one. A microword that the machine loaded itself has none.
    pub source: Option<SourceView<'a>>,
    /// The name and value of each field in use, read from the microstore.
    pub fields: Vec<(&'static str, String)>,
    /// Which of its cycles is next, counting from 1. It waits for its slowest unit, and acts on the last.
    pub cycle: u8,
    /// How many cycles it takes.
    pub cycles: u8,
}

impl MicrocodeView<'_> {
    /// Such as `ENTR > follow_references, micro-address 412, cycle 1 of 2`.
    pub fn heading(&self) -> String {
        let path = self.callers.iter().chain([&self.routine]).map(String::as_str).collect::<Vec<_>>().join(" > ");
        let wait = if self.cycles > 1 { format!(", cycle {} of {}", self.cycle, self.cycles) } else { String::new() };
        format!("{path}, micro-address {}{wait}", self.address)
    }

    /// The fields in use, as `name=value`.
    pub fn decoded(&self) -> String {
        self.fields.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for MicrocodeView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading())?;
        self.source.iter().try_for_each(|source| write!(f, "{source}"))?;
        writeln!(f, "{}", self.decoded())
    }
}

impl<'a> Views<'a> {
    /// The microword under way.
    pub fn microcode(&self) -> MicrocodeView<'a> {
        let machine = &self.inspector.machine;
        let (address, word) = (machine.microaddress(), machine.microword(machine.microaddress()));
        let routine = |address: u16| self.inspector.microroutine_name(address);
        let source = self.microcode_at(address);
        MicrocodeView {
            address,
            routine: routine(address),
            callers: machine.micro_returns().iter().map(|&after| routine(after.saturating_sub(1))).collect(),
            source,
            fields: word.fields(),
            cycle: machine.waited().saturating_add(1),
            cycles: if machine.is_running() && machine.exchange().is_some() { EXCHANGE_CYCLES } else { word.cycles() },
        }
    }

    /// While the host is dispatching: the operator that it will enter, and the source of that one's first microword.
    pub fn coming_microcode(&self) -> Option<(String, SourceView<'a>)> {
        let inspector = &self.inspector;
        let operator =
            inspector.operator().filter(|_| inspector.is_dispatching() && !inspector.machine.will_be_interrupted())?;
        let entry = inspector.word(inspector.address_in(Register::D0) + u32::from(operator.couple.offset()))?;
        let is_system = inspector.code_address().segment < FIRST_PROGRAM_SEGMENT;
        let source = self.microcode_at(entry.get(if is_system { SYSTEM_ENTRY } else { PROGRAM_ENTRY }) as u16)?;
        Some((printable(&operator.name), source))
    }

    fn microcode_at(&self, address: u16) -> Option<SourceView<'a>> {
        let firmware = self.inspector.firmware;
        let origin = firmware.origin(address)?;
        let marked = self.run.microcode_breakpoints.iter().filter_map(|&at| firmware.origin(at));
        let marked = marked.filter(|marked| marked.file == origin.file).map(|marked| marked.line).collect();
        Some(SourceView::new(&firmware.sources()[usize::from(origin.file)], origin.line, Some(origin.line), marked))
    }
}
