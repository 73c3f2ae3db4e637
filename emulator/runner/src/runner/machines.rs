//! The machines inside the real one: laying out those that `--encapsulate` asks for, and choosing which one to look at.

use std::sync::Arc;

use b6700_inspect::{Inspector, MachineId, Programs};
use b6700_microcode::encapsulation::RecordCell;
use b6700_microcode::port::Unit;
use b6700_os::{JobPack, LoadError, System, dedicated_memory};

use super::Runner;
use crate::settings::Settings;

/// A machine, which need not exist yet or any longer.
#[derive(Clone, Debug, Default)]
pub(super) struct Choice {
    pub id: MachineId,
    /// The position of its system on the job pack, unless it is the real machine.
    system: Option<usize>,
}

/// Puts the systems of encapsulated machines on the job pack. Gives the one that the real machine is to boot, if that is
/// not `innermost`.
pub(super) fn lay_out(
    jobs: &mut JobPack,
    innermost: &System,
    settings: &Settings,
) -> Result<Option<System>, LoadError> {
    let (wanted, real) = (&settings.encapsulation, settings.memory_words);
    if wanted.lends_microstore {
        jobs.lend_microstore();
    }
    for system in &wanted.systems {
        jobs.add_system(system)?;
    }
    if wanted.depth == 0 {
        return Ok(None);
    }
    let sizes: Vec<_> = std::iter::successors(dedicated_memory(real), |&outer| dedicated_memory(outer)).collect();
    let too_deep = LoadError::TooDeep { depth: wanted.depth, memory_words: real, most: sizes.len() };
    let shipped = innermost.with_mcp(None)?;
    for (outward, &words) in sizes.get(..wanted.depth).ok_or(too_deep)?.iter().rev().enumerate() {
        jobs.encapsulate(if outward == 0 { innermost } else { &shipped }, words)?;
    }
    Ok(Some(shipped))
}

impl Runner {
    /// Finds the home machine from the job pack, and selects it.
    pub(super) fn go_home(&mut self) {
        let systems = JobPack::encapsulated_systems(|position| self.machine.disk_word(Unit::JobPack, position));
        self.home = Choice { id: MachineId::dedicated(systems.len()), system: systems.last().copied() };
        self.selected = self.home.clone();
    }

    /// The machine that runs the programs and has the console: the real one, or the innermost of `--encapsulate`.
    pub fn home(&self) -> &MachineId {
        &self.home.id
    }

    /// Has [`Runner::inspector`] and [`Runner::programs`] look at a machine, or at the nearest to it that exists.
    pub fn select(&mut self, id: &MachineId) {
        let found = self.real_inspector().nearest(id);
        let system = found.machine.record_cell(RecordCell::System).map(|position| position as usize);
        self.selected = Choice { id: found.id().clone(), system };
    }

    /// The machine that has been selected. At first it is the home machine.
    pub fn selected(&self) -> &MachineId {
        &self.selected.id
    }

    /// The selected machine's MCP, and the programs on the job pack.
    pub fn programs(&self) -> &Arc<Programs> {
        self.programs_of(&self.selected)
    }

    /// The real machine's MCP, and all that is on the job pack.
    pub fn real_programs(&self) -> &Arc<Programs> {
        &self.programs
    }

    pub(super) fn programs_of(&self, choice: &Choice) -> &Arc<Programs> {
        choice.system.and_then(|position| self.programs.under(position)).unwrap_or(&self.programs)
    }

    /// Explains the selected machine as it stands.
    pub fn inspector(&self) -> Inspector<'_> {
        self.real_inspector().nearest(&self.selected.id)
    }

    /// Explains the home machine, or until that has been made, the one that is making it.
    pub fn home_inspector(&self) -> Inspector<'_> {
        self.real_inspector().nearest(&self.home.id)
    }

    /// Explains the real machine.
    pub fn real_inspector(&self) -> Inspector<'_> {
        Inspector::real(&self.machine, &self.microprogram().firmware, &self.programs)
    }
}
