//! Every name of the MCP's that Rust knows, and what each stands for in one MCP.
//!
//! The names are looked up in the MCP's object file, so one that was built with `--os` is read as well as the shipped
//! one. A variant's name is the MCP's, with a capital. [`McpSymbols::missing`] lists those that an MCP does not declare.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use b6700_microcode::code::{Couple, Position};
use b6700_object::{ArrayPart, Cell, CellKind, Location, Object, RoutineId};
use strum::{IntoStaticStr, VariantArray};

/// The operator that moves the processor to another stack.
const SWITCH_OPERATOR: &str = "MVST";
/// The operator that runs an encapsulated machine.
const ENTRY_OPERATOR: &str = "RUNM";

/// A simple variable of the outer block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
#[expect(missing_docs, reason = "each is described where the MCP declares it")]
pub enum Variable {
    ArrivingSector,
    CacheMisses,
    CollectedJob,
    DispatchWords,
    ExitStatus,
    FilesOnPack,
    FirstArea,
    FirstSleeper,
    FreeWords,
    LastArea,
    OverlayHand,
    Overlays,
    Progress,
    TakenSectors,
}

/// An array of the outer block that counts from 0. Most are columns of the task table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
#[expect(missing_docs, reason = "each is described where the MCP declares it")]
pub enum Column {
    Awaited,
    CauseOfDeath,
    CodeFile,
    CyclesRun,
    Fate,
    FirstSegment,
    HeapOf,
    Job,
    Marks,
    MixNumber,
    Next,
    Parent,
    Priority,
    Reason,
    State,
    UnitUser,
}

/// A `define` that stands for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
#[expect(missing_docs, reason = "each is described where the MCP declares it")]
pub enum Constant {
    Active,
    Ready,
    Waiting,
    Dead,
    Finished,
    Nobody,
    FirstUserTask,
    ReadyQueue,
    DeadQueue,
    BurialQueue,
    EventQueues,
    LastQueue,
    ForUnit,
    ForTime,
    ForEvent,
    ForLock,
    ForPartner,
    ForTask,
    ForMemory,
    ForWork,
    ForMix,
    ForOperator,
    ForAnswer,
    FreeArea,
    SaveArea,
    RowArea,
    CodeArea,
    LinkWords,
    SectorWords,
}

/// A procedure of the outer block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
#[expect(missing_docs, reason = "each is described where the MCP declares it")]
pub enum Procedure {
    Allocate,
    Free,
    FreeRows,
    MakePresent,
    FailNoting,
    FailWithoutHandler,
    Unwind,
    Condemn,
    HardwareFault,
    Report,
}

/// A parameter of some of those procedures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
pub(crate) enum Parameter {
    Cause,
    Detail,
    How,
    IsAgain,
    Why,
}

impl Parameter {
    /// The procedures in whose frames it is read.
    fn procedures(self) -> &'static [Procedure] {
        match self {
            Parameter::Cause => &[Procedure::FailNoting, Procedure::Condemn],
            Parameter::Detail => &[Procedure::FailNoting],
            Parameter::How => &[Procedure::Condemn],
            Parameter::IsAgain | Parameter::Why => &[Procedure::Unwind],
        }
    }
}

/// The names of one MCP. The parts that take longer to find are found when they are first wanted.
#[derive(Debug)]
pub struct McpSymbols {
    mcp: Arc<Object>,
    cells: HashMap<String, Cell>,
    constants: OnceLock<HashMap<String, i64>>,
    after_switches: OnceLock<Vec<Location>>,
    after_entries: OnceLock<Vec<Location>>,
}

impl McpSymbols {
    pub(crate) fn of(mcp: Arc<Object>) -> McpSymbols {
        let declared = mcp.routine(RoutineId::OUTER).cells.iter().filter(|cell| cell.kind.is_declared());
        let cells = declared.map(|cell| (cell.name.clone(), cell.clone())).collect();
        McpSymbols {
            mcp,
            cells,
            constants: OnceLock::new(),
            after_switches: OnceLock::new(),
            after_entries: OnceLock::new(),
        }
    }

    /// Any declaration of the outer block, by a name that the user has typed.
    pub fn cell_named(&self, name: &str) -> Option<&Cell> {
        self.cells.get(name)
    }

    /// The number that any `define` stands for, by a name that the user has typed.
    pub fn constant_named(&self, name: &str) -> Option<i64> {
        self.constants.get_or_init(|| b6700_os::mcp_constants(&self.mcp).into_iter().collect()).get(name).copied()
    }

    /// The cell that holds a variable.
    pub fn variable(&self, variable: Variable) -> Option<Couple> {
        Some(self.cell_named(variable.into())?.couple)
    }

    /// The cell that holds the descriptor of a column.
    pub(crate) fn column(&self, column: Column) -> Option<Couple> {
        let cell = self.cell_named(column.into())?;
        matches!(cell.kind, CellKind::Array { part: ArrayPart::SaveRow { lower_bound: 0 }, .. }).then_some(cell.couple)
    }

    /// The value of a constant.
    pub(crate) fn constant(&self, constant: Constant) -> Option<i64> {
        self.constant_named(constant.into())
    }

    pub(crate) fn procedure(&self, procedure: Procedure) -> Option<RoutineId> {
        self.cell_named(procedure.into())?.kind.routine()
    }

    /// The cell of a parameter, in the frame of one of the MCP's routines.
    pub(crate) fn parameter(&self, routine: RoutineId, parameter: Parameter) -> Option<Couple> {
        let name: &str = parameter.into();
        Some(self.mcp.routine(routine).cells.iter().find(|cell| cell.name == name)?.couple)
    }

    /// Whether every procedure that should have a parameter has it. A missing procedure is reported by its own name.
    fn has_parameter(&self, parameter: Parameter) -> bool {
        let mut routines = parameter.procedures().iter().filter_map(|&procedure| self.procedure(procedure));
        routines.all(|routine| self.parameter(routine, parameter).is_some())
    }

    /// The instruction after each move to another stack.
    pub(crate) fn after_switches(&self) -> &[Location] {
        self.after_switches.get_or_init(|| self.after_each(SWITCH_OPERATOR))
    }

    /// The instruction after each entry of an encapsulated machine.
    pub(crate) fn after_entries(&self) -> &[Location] {
        self.after_entries.get_or_init(|| self.after_each(ENTRY_OPERATOR))
    }

    fn after_each(&self, operator: &str) -> Vec<Location> {
        let in_segment = |segment| {
            let uses = self.mcp.instructions(segment).into_iter().filter(|one| one.name == Some(operator));
            uses.map(move |one| Location { segment, position: Position(one.position.0 + 1) })
        };
        (0..self.mcp.segments().len() as u16).flat_map(in_segment).collect()
    }

    /// The names above that this MCP does not declare, or declares as something else.
    pub fn missing(&self) -> Vec<&'static str> {
        fn lacking<T: VariantArray + Copy + Into<&'static str>>(has: impl Fn(T) -> bool) -> Vec<&'static str> {
            T::VARIANTS.iter().filter(|&&name| !has(name)).map(|&name| name.into()).collect()
        }
        [
            lacking(|name| self.variable(name).is_some()),
            lacking(|name| self.column(name).is_some()),
            lacking(|name| self.constant(name).is_some()),
            lacking(|name| self.procedure(name).is_some()),
            lacking(|name| self.has_parameter(name)),
        ]
        .concat()
    }

    /// A warning that names what is missing, if anything is.
    pub fn warning(&self) -> Option<String> {
        let names = self.missing().iter().map(|name| format!("`{name}`")).reduce(|all, one| all + ", " + &one)?;
        Some(format!("This MCP does not declare {names}, so what is shown of it may be wrong."))
    }
}
