//! The object code that a machine may be running, whose tables give names to what is found in it.

use std::fmt;
use std::sync::Arc;

use b6700_object::{Instruction, Location, Object, Routine, RoutineId, RoutineKind, Row};
use b6700_os::is_mcp;
use b6700_source::Source;
use b6700_source::display::printable;
use serde::Serialize;

use crate::mcp_symbols::{McpSymbols, Procedure};
use crate::text::excerpt;

/// The most of a thunk's text that is shown as its name.
const NAME_WIDTH: usize = 40;

/// The MCP, and the programs on the job pack.
#[derive(Clone, Debug)]
pub struct Programs {
    /// Each with the position of its code file on the job pack. The MCP is first, and its position means nothing.
    objects: Vec<(usize, Arc<Object>)>,
    mcp_symbols: Arc<McpSymbols>,
    /// The same programs under each of the MCPs on the job pack, by its position. Only the real machine's has these.
    inner: Vec<(usize, Arc<Programs>)>,
}

impl PartialEq for Programs {
    fn eq(&self, other: &Programs) -> bool {
        self.objects == other.objects
    }
}

/// A line of a source file. Its `Display` is `FILE:LINE`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourcePosition {
    /// The file's name, made printable.
    pub file: String,
    /// Counting from 1.
    pub line: u32,
}

impl fmt::Display for SourcePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// The MCP, or one program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ProgramId(usize);

impl ProgramId {
    /// The MCP.
    pub const MCP: ProgramId = ProgramId(0);

    /// Whether this is the MCP.
    pub fn is_mcp(self) -> bool {
        self == ProgramId::MCP
    }
}

/// An instruction of a known program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// Whose code it is.
    pub program: ProgramId,
    /// Where it is in that code.
    pub location: Location,
    /// Its routine and its line.
    pub row: Row,
}

impl Place {
    /// Whether a statement starts exactly here.
    pub fn starts_statement(&self) -> bool {
        self.row.starts_statement && self.row.position == self.location.position
    }

    /// The routine that it belongs to.
    pub fn scope(&self) -> Scope {
        Scope { program: self.program, routine: self.row.routine }
    }
}

/// A routine of a known program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Scope {
    /// Whose routine it is.
    pub program: ProgramId,
    /// Which one.
    pub routine: RoutineId,
}

impl Programs {
    /// Each program comes with the position of its code file on the job pack.
    pub fn new(mcp: Arc<Object>, programs: &[(usize, Arc<Object>)]) -> Programs {
        Programs::alone(mcp).with_code_files(programs)
    }

    fn alone(mcp: Arc<Object>) -> Programs {
        Programs { mcp_symbols: Arc::new(McpSymbols::of(Arc::clone(&mcp))), objects: vec![(0, mcp)], inner: Vec::new() }
    }

    /// The same MCP, with these programs on the job pack.
    #[must_use]
    pub fn with_code_files(&self, programs: &[(usize, Arc<Object>)]) -> Programs {
        let with_files = |old: &Programs| Programs {
            objects: [&old.objects[..1], programs].concat(),
            mcp_symbols: Arc::clone(&old.mcp_symbols),
            inner: Vec::new(),
        };
        let under = |(position, mcp): &(usize, Arc<Object>)| {
            let mut known = self.inner.iter().map(|(_, known)| &**known).chain([self]);
            let known = known.find(|known| Arc::ptr_eq(&known.objects[0].1, mcp));
            (*position, Arc::new(known.map_or_else(|| with_files(&Programs::alone(Arc::clone(mcp))), with_files)))
        };
        Programs { inner: programs.iter().filter(|(_, file)| is_mcp(file)).map(under).collect(), ..with_files(self) }
    }

    /// What an encapsulated machine may be running, given the position on the job pack of the system that it booted from.
    pub fn under(&self, system: usize) -> Option<&Arc<Programs>> {
        self.inner.iter().find(|(position, _)| *position == system).map(|(_, programs)| programs)
    }

    /// Whether there is anything here but MCPs.
    pub fn has_program(&self) -> bool {
        self.all().any(|(program, _)| !program.is_mcp())
    }

    /// The names that the MCP declares.
    pub fn mcp_symbols(&self) -> &McpSymbols {
        &self.mcp_symbols
    }

    /// One of the MCP's procedures.
    pub fn mcp_procedure(&self, procedure: Procedure) -> Option<Scope> {
        Some(Scope { program: ProgramId::MCP, routine: self.mcp_symbols.procedure(procedure)? })
    }

    /// The programs and the MCPs of encapsulated machines, each with the position of its code file.
    pub fn code_files(&self) -> &[(usize, Arc<Object>)] {
        &self.objects[1..]
    }

    /// The MCP or a program.
    pub fn object(&self, program: ProgramId) -> &Object {
        &self.objects[program.0].1
    }

    /// The programs, and then the MCP, which is the order in which names are looked up.
    pub fn all(&self) -> impl Iterator<Item = (ProgramId, &Object)> {
        (1..self.objects.len())
            .filter(|&index| !is_mcp(&self.objects[index].1))
            .chain([0])
            .map(|index| (ProgramId(index), &*self.objects[index].1))
    }

    /// The program whose code file is at this position on the job pack.
    pub(crate) fn on_pack(&self, position: usize) -> Option<ProgramId> {
        self.code_files().iter().position(|&(at, _)| at == position).map(|index| ProgramId(index + 1))
    }

    /// The instruction that covers a location.
    pub fn place(&self, program: ProgramId, location: Location) -> Option<Place> {
        Some(Place { program, location, row: *self.object(program).row_at(location)? })
    }

    /// The operator and operands at a place. This decodes its whole segment.
    pub(crate) fn instruction_at(&self, place: &Place) -> Option<Instruction<'_>> {
        let Location { segment, position } = place.location;
        self.object(place.program).instructions(segment).into_iter().rfind(|one| one.position <= position)
    }

    /// The start of every statement of a program, in order of location.
    pub fn statements(&self, program: ProgramId) -> impl Iterator<Item = Place> {
        let object = self.object(program);
        (0..object.segments().len() as u16).flat_map(move |segment| {
            let rows = object.rows(segment).iter().filter(|row| row.starts_statement);
            rows.map(move |&row| Place { program, location: Location { segment, position: row.position }, row })
        })
    }

    /// The first instruction of every thunk of a program.
    pub fn thunks(&self, program: ProgramId) -> impl Iterator<Item = Place> {
        let thunks = self.object(program).routines().filter(|(_, routine)| routine.kind == RoutineKind::Thunk);
        let thunks = thunks.filter(move |&(routine, _)| !self.is_hidden(Scope { program, routine }));
        thunks.filter_map(move |(_, routine)| self.place(program, routine.entry()))
    }

    /// The first statement of a routine, by which time its frame is complete.
    pub fn first_statement(&self, scope: Scope) -> Option<Place> {
        let (entry, object) = (self.routine(scope).entry(), self.object(scope.program));
        let rows = object.rows(entry.segment);
        let own = rows[rows.partition_point(|row| row.position < entry.position)..].iter();
        let Some(row) = own.take_while(|row| row.routine == scope.routine).find(|row| row.starts_statement) else {
            return self.first_statement(self.activation_of(scope)?);
        };
        self.place(scope.program, Location { position: row.position, ..entry })
    }

    /// The debug table of a routine.
    pub fn routine(&self, scope: Scope) -> &Routine {
        self.object(scope.program).routine(scope.routine)
    }

    /// The procedure, thunk or program whose body a routine is part of: itself, unless it is an inner block.
    pub fn body(&self, scope: Scope) -> Scope {
        let object = self.object(scope.program);
        let routine = object.outward(scope.routine).find(|&routine| !self.is_block(Scope { routine, ..scope }));
        Scope { routine: routine.unwrap_or(RoutineId::OUTER), ..scope }
    }

    /// Whether a routine has finished making its frame by the time that it reaches `place`.
    pub fn is_past_prologue(&self, place: &Place) -> bool {
        let first = self.first_statement(place.scope()).map(|first| first.location);
        first.is_none_or(|first| first.segment != place.location.segment || first <= place.location)
    }

    /// What a routine is called on the screen.
    pub fn title(&self, scope: Scope) -> String {
        let routine = self.routine(scope);
        let name = excerpt(&routine.name, NAME_WIDTH);
        match routine.kind {
            RoutineKind::Program if scope.program.is_mcp() => "MCP".to_owned(),
            RoutineKind::Block if name.is_empty() || name == "block" => {
                format!("block at line {}", routine.declared.line)
            }
            RoutineKind::Block if routine.is_activation() => {
                format!("{} {}", Routine::ACTIVATION, self.title(self.owner_of_cells(scope)))
            }
            RoutineKind::Thunk => format!("thunk `{name}`"),
            RoutineKind::Adapter => format!("adapter for {name}"),
            _ => name,
        }
    }

    /// The file that an instruction was translated from.
    pub fn source(&self, place: &Place) -> Option<&Source> {
        self.object(place.program).sources().get(usize::from(place.row.source.file))
    }

    /// The file and line that an instruction was translated from.
    pub fn file_and_line(&self, place: &Place) -> SourcePosition {
        let file = printable(self.source(place).map_or("?", |source| &source.name));
        SourcePosition { file, line: place.row.source.line }
    }
}
