//! What the debug tables say of classes and of a language's library.

use b6700_object::{Cell, CellKind, Routine, RoutineId, RoutineKind};
use b6700_source::Source;

use crate::programs::{ProgramId, Programs, Scope};

/// The library's class of which every fault is an object.
pub const FAULT_CLASS: &str = "MachineFault";

impl Programs {
    fn declaring_source(&self, scope: Scope) -> Option<&Source> {
        self.object(scope.program).sources().get(usize::from(self.routine(scope).declared.file))
    }

    /// Whether a routine is written in its language's library.
    pub fn is_library(&self, scope: Scope) -> bool {
        self.declaring_source(scope).is_some_and(Source::is_library)
    }

    /// Whether views leave a routine out, as they do the MCP's, because it is in the library's `basic` folder. The
    /// classes of faults are there too, but are shown, since a program catches their objects and reads the attributes.
    pub fn is_hidden(&self, scope: Scope) -> bool {
        self.declaring_source(scope).is_some_and(Source::is_stepped_over) && !self.is_in(scope, FAULT_CLASS)
    }

    /// Whether a routine is a program's, and is not hidden.
    pub(crate) fn is_users(&self, scope: Scope) -> bool {
        !scope.program.is_mcp() && !self.is_hidden(scope)
    }

    /// Whether two spellings are one name to a program. Simula ignores case.
    pub fn is_same_name(&self, program: ProgramId, one: &str, other: &str) -> bool {
        let is_simula = |source: &Source| source.is_library() && source.name.ends_with(".sim");
        one == other || one.eq_ignore_ascii_case(other) && self.object(program).sources().iter().any(is_simula)
    }

    /// Whether a cell is a parameter, variable or array that a reader of the source would know.
    pub fn is_variable(&self, cell: &Cell) -> bool {
        let is_data = matches!(cell.kind, CellKind::Parameter(..) | CellKind::Variable(_) | CellKind::Array { .. });
        // The library's variables lie in the outer block, and a reference that is called by name has its class beside it.
        let is_librarys = cell.scope == RoutineId::OUTER && cell.name.starts_with('_');
        let is_translators = cell.name.starts_with(Cell::HIDDEN) || cell.name.starts_with(Cell::CLASS_OF);
        is_data && cell.kind.is_declared() && !is_librarys && !is_translators
    }

    /// Whether a routine is a block, with a prefix or without. A prefixed block is named after its prefix.
    pub fn is_block(&self, scope: Scope) -> bool {
        let routine = self.routine(scope);
        routine.kind == RoutineKind::Block || routine.kind.is_class() && routine.name.ends_with(Routine::PREFIXED_BLOCK)
    }

    /// Whether a routine's frames are objects that a reference can lead to.
    pub fn is_class(&self, scope: Scope) -> bool {
        self.routine(scope).kind.is_class() && !self.is_block(scope)
    }

    /// The routine whose cells a routine's statements use: itself, unless it is an activation.
    pub fn owner_of_cells(&self, scope: Scope) -> Scope {
        let routine = self.routine(scope);
        Scope { routine: routine.parent.filter(|_| routine.is_activation()).unwrap_or(scope.routine), ..scope }
    }

    /// The activation that runs a routine's statements, if its frame is on the heap.
    pub fn activation_of(&self, scope: Scope) -> Option<Scope> {
        let mut later = self.object(scope.program).routines().skip(scope.routine.index());
        let (routine, _) = later.find(|(_, one)| one.parent == Some(scope.routine) && one.is_activation())?;
        Some(Scope { routine, ..scope })
    }

    /// A routine, and then its prefixes from the nearest outward.
    pub fn prefixes(&self, class: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(class), |&class| match self.routine(class).kind {
            RoutineKind::Subclass(routine) => Some(Scope { routine, ..class }),
            _ => None,
        })
    }

    /// Whether a routine is the class of this name, or has it among its prefixes.
    pub fn is_in(&self, class: Scope, name: &str) -> bool {
        self.routine(class).kind.is_class()
            && self.prefixes(class).any(|one| self.routine(one).name.eq_ignore_ascii_case(name))
    }

    /// The names of all the programs' classes.
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        let scopes = self
            .all()
            .flat_map(|(program, object)| object.routines().map(move |(routine, _)| Scope { program, routine }));
        scopes.filter(|&scope| self.is_class(scope)).map(|scope| self.routine(scope).name.as_str())
    }

    /// Of a class and its prefixes, the one that declares the cell at an offset.
    pub(crate) fn layer_of(&self, class: Scope, offset: u16) -> Scope {
        let name = |scope| self.routine(scope).cell(offset).map(|cell| &cell.name);
        self.prefixes(class).take_while(|&prefix| name(prefix) == name(class)).last().unwrap_or(class)
    }

    /// The name of the class that the references in a cell must be in, if it holds any.
    pub fn qualification(&self, frame: Scope, offset: u16) -> Option<&str> {
        let cells = self.prefixes(frame).flat_map(|layer| &self.routine(layer).cells);
        cells.filter(|cell| cell.couple.offset() == offset).find_map(|cell| cell.name.strip_prefix(Cell::QUALIFICATION))
    }
}
