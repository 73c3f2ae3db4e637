//! Finding the encapsulated machines inside a machine, from the tables of the MCP that is their monitor.

use std::fmt;
use std::str::FromStr;

use b6700_host::{Machine, MachineView};
use b6700_microcode::Firmware;
use b6700_microcode::encapsulation::{MAX_DEPTH, RecordCell};
use b6700_microcode::word::Field;

use super::Inspector;
use crate::mcp_symbols::Column;
use crate::programs::{Place, ProgramId, Programs};

/// In a task's marks, the record of the machine that it runs. See `tasks.alg`.
const MACHINE_RECORD: Field = Field::new(35, 20);
/// A wrecked MCP's table can name any number of machines. The search stops at so many.
const MOST_MACHINES: usize = 256;

/// Names a machine by the mix numbers of the monitors that lead to it: `2.1` is the machine of job 1 in the machine of
/// job 2. The real machine is `0`, and the one that an MCP has given all its devices to is its machine 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MachineId(Vec<u32>);

impl MachineId {
    /// The machine that `--encapsulate` makes at a depth.
    pub fn dedicated(depth: usize) -> MachineId {
        MachineId(vec![1; depth])
    }

    /// How many machines lie outside it.
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Whether the other is this one, or lies inside it.
    pub fn contains(&self, other: &MachineId) -> bool {
        other.0.starts_with(&self.0)
    }
}

impl fmt::Display for MachineId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.0.iter().map(u32::to_string).collect();
        f.write_str(&if numbers.is_empty() { "0".to_owned() } else { numbers.join(".") })
    }
}

impl FromStr for MachineId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<MachineId, Self::Err> {
        let numbers: Vec<u32> = text.split('.').map(str::parse).collect::<Result<_, _>>()?;
        Ok(MachineId(numbers.strip_prefix(&[0]).unwrap_or(&numbers).to_vec()))
    }
}

impl<'a> Inspector<'a> {
    /// Looks at the real machine, whichever is running. `programs` are the real machine's.
    pub fn real(machine: &'a Machine, firmware: &'a Firmware, programs: &'a Programs) -> Inspector<'a> {
        Inspector::new(machine.at_depth(0), firmware, programs)
    }

    /// Which machine this looks at, if it was found from [`Inspector::real`].
    pub fn id(&self) -> &MachineId {
        &self.id
    }

    /// Looks at the real machine.
    pub(crate) fn outermost(&self) -> Inspector<'a> {
        Inspector::real(self.machine.host(), self.firmware, self.real_programs)
    }

    /// Looks at the same machine, in a copy of the host.
    pub fn in_copy<'b>(&self, copy: &'b Machine) -> Inspector<'b>
    where
        'a: 'b,
    {
        Inspector::real(copy, self.firmware, self.real_programs).nearest(&self.id)
    }

    /// The machines that lie directly inside this one, each with the stack of its monitor.
    pub(crate) fn inner_machines(&self) -> Vec<(u16, Inspector<'a>)> {
        let inner = |(stack, address): (u16, u32)| {
            let record = Some(self.word(address)?.get(MACHINE_RECORD)).filter(|&record| record != 0)?;
            let machine: MachineView<'a> = self.machine.inner(record)?;
            let programs = self.real_programs.under(machine.record_cell(RecordCell::System)? as usize)?;
            let number = u32::try_from(self.mcp_element(Column::MixNumber, stack)?).ok()?.max(1);
            let id = MachineId([&self.id.0[..], &[number]].concat());
            Some((
                stack,
                Inspector { id, real_programs: self.real_programs, ..Inspector::new(machine, self.firmware, programs) },
            ))
        };
        let column = self.mcp_column(Column::Marks).filter(|_| self.id.depth() < MAX_DEPTH);
        (0..=u16::MAX).zip(column.unwrap_or_default()).filter_map(inner).collect()
    }

    /// This machine and all that lie inside it, each before those inside it.
    pub fn machines(self) -> Vec<Inspector<'a>> {
        let (mut found, mut waiting) = (Vec::new(), vec![self]);
        while let Some(machine) = waiting.pop().filter(|_| found.len() < MOST_MACHINES) {
            waiting.extend(machine.inner_machines().into_iter().map(|(_, inner)| inner));
            found.push(machine);
        }
        found.sort_by(|one, other| one.id.cmp(&other.id));
        found
    }

    /// The machine with this name or, if there is none now, the last of those on the way to it.
    pub fn nearest(self, id: &MachineId) -> Inspector<'a> {
        if self.id == *id {
            return self;
        }
        let next = self.inner_machines().into_iter().find(|(_, inner)| inner.id.contains(id));
        next.map_or(self, |(_, inner)| inner.nearest(id))
    }

    /// The machine that has the processor.
    pub fn running_machine(self) -> Inspector<'a> {
        if self.machine.is_running() {
            return self;
        }
        let wanted = self.machine.at_depth(self.id.depth() + 1).record();
        let next = self.inner_machines().into_iter().find(|(_, inner)| inner.machine.record() == wanted);
        next.map_or(self, |(_, inner)| inner.running_machine())
    }

    /// The places at which this machine's monitor has the processor back.
    pub fn after_traps(&self) -> impl Iterator<Item = Place> {
        let locations = self.programs.mcp_symbols().after_entries().iter();
        locations.filter_map(|&location| self.programs.place(ProgramId::MCP, location))
    }

    /// The machine that the running task is the monitor of.
    pub fn monitored_machine(&self) -> Option<Inspector<'a>> {
        let running = self.running_stack().number;
        self.inner_machines().into_iter().find(|&(stack, _)| stack == running).map(|(_, inner)| inner)
    }

    /// Whether its disks are the real ones, and so can be read.
    pub fn has_real_disks(&self) -> bool {
        self.machine.record_cell(RecordCell::Dedicated) != Some(0)
    }
}
