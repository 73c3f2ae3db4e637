//! The lowering: a checked tree to object code.
//!
//! Each module adds to `Lowering` the methods for one part of the tree. Two serve all the others: `frames` allots
//! cells, and `emit` adds instructions. Start reading at `statements`.
//!
//! The lowering must never know a source language, or ask what type an expression has: the tree says what to do. It
//! refuses a program only for its size, or because the firmware or the MCP lacks something that the code needs.
//!
//! Between statements a frame has nothing on the stack above its cells, so a go to from anywhere can land there.

mod arrays;
mod assignments;
mod calls;
mod characters;
mod classes;
mod code;
mod declarations;
mod dispatch;
mod emit;
mod exceptions;
mod expressions;
mod frames;
mod guests;
mod heap_frames;
mod hierarchy;
mod jumps;
mod lambdas;
mod loops;
mod machines;
mod operators;
mod options;
mod primitives;
mod procedures;
mod prologues;
mod statements;
mod thunks;

use std::collections::HashMap;

use b6700_microcode::code::Couple;
use b6700_object::{Builder, Environment, Export, Label, Object, RoutineId};
use b6700_source::{Diagnostic, Source, Span};
use b6700_tree::{Block, Program, Symbol};

use self::arrays::Array;
use self::dispatch::Table;
use self::exceptions::Stretch;
use self::frames::Routine;
use self::hierarchy::Hierarchy;
use self::operators::{Op, Operators};
pub use self::options::{Closures, Dispatch, Options, Unwind};

/// The cause that is given when a program is too large to be worth another attempt.
pub const TOO_LARGE: &str = "program too large";
/// How many instructions a program may come to. A for list repeats its variable, so the text alone does not bound them.
const MAX_INSTRUCTIONS: usize = 2_000_000;
/// After this many errors the lowering stops adding to them.
const MAX_ERRORS: usize = 100;

/// The object code of `program`, whose spans index `sources`.
///
/// # Errors
/// Each limit that it passes, and each operator or procedure that `environment` lacks.
pub fn lower(
    program: &Program,
    sources: &[Source],
    environment: &Environment,
    options: Options,
) -> Result<Object, Vec<Diagnostic>> {
    let hierarchy = Hierarchy::new(&program.classes);
    let table = Table::new(&hierarchy, options.dispatch);
    if !table.fits() {
        let note = "Counting each virtual procedure once for every class that has it, they are at most 16,383.";
        return Err(vec![Diagnostic::new("too many classes", program.body.begin).note(note)]);
    }
    let mut lowering = Lowering {
        environment,
        options,
        sources,
        hierarchy,
        table,
        has_handlers: false,
        retains_every_frame: program.retains_every_frame,
        stretches: Vec::new(),
        blocks: HashMap::new(),
        operators: Operators::bind(environment),
        builder: Builder::new(&program.name, program.span, environment),
        errors: Vec::new(),
        routines: vec![Routine::new(RoutineId::OUTER, &program.name, None, program.span)],
        current: RoutineId::OUTER,
        frame: RoutineId::OUTER,
        instructions: 0,
        bindings: vec![Binding::default(); program.symbols],
        arrays: HashMap::new(),
        own_exports: program.exports.iter().map(|export| (export.symbol.name(), &export.symbol)).collect(),
    };
    lowering.block(&program.body, Then::Continue);
    lowering.mark(program.body.end);
    lowering.emit(Op::EXIT);
    program.qualifications.iter().for_each(|(symbol, class)| lowering.name_qualification(symbol, *class));
    for export in &program.exports {
        let (name, couple) = (export.symbol.name().to_owned(), lowering.cell(&export.symbol));
        let (description, kind) = (export.description.clone(), export.kind.clone());
        lowering.builder.export(Export { name, couple, private: export.private, description, kind });
    }
    lowering.finish()
}

struct Lowering<'t> {
    environment: &'t Environment,
    options: Options,
    sources: &'t [Source],
    hierarchy: Hierarchy<'t>,
    table: Table<'t>,
    /// Whether there is any try statement.
    has_handlers: bool,
    retains_every_frame: bool,
    /// The try statements so far that are to be in the table, each before any that is around it.
    stretches: Vec<Stretch>,
    /// The routine of each inner block. One among a class's statements serves every copy of them.
    blocks: HashMap<*const Block, RoutineId>,
    operators: Operators,
    builder: Builder<'t>,
    errors: Vec<Diagnostic>,
    /// In the builder's order.
    routines: Vec<Routine<'t>>,
    /// The routine that instructions go to.
    current: RoutineId,
    /// The routine that new cells go to. It is the current one, except that a thunk borrows the frame around it.
    frame: RoutineId,
    /// How many there are in all the routines.
    instructions: usize,
    /// By the number of each symbol.
    bindings: Vec<Binding>,
    arrays: HashMap<&'t Symbol, Array<'t>>,
    /// The MCP's outer declarations, when the MCP is what is being lowered.
    own_exports: HashMap<&'t str, &'t Symbol>,
}

/// Where a symbol has been put.
#[derive(Clone, Copy, Default)]
struct Binding {
    /// The routine whose frame has its cell. Unless it is set, that is the outer block.
    frame: Option<RoutineId>,
    /// A label has none until something needs a reference to it.
    cell: Option<Couple>,
    /// The code of a procedure or a switch.
    routine: Option<RoutineId>,
    label: Option<Label>,
    /// Whether it is a parameter that stays in the activation of a frame on the heap.
    is_kept: bool,
    /// Whether any code has named its cell.
    is_used: bool,
}

/// What happens after a statement.
#[derive(Clone, Copy, PartialEq)]
enum Then {
    Continue,
    /// The procedure ends, so an assignment to its result can be a RETN.
    Return,
}

/// How long the thunks and adapters of a call must stay in their cells.
#[derive(Clone, Copy, PartialEq)]
enum Lifetime {
    Statement,
    /// As long as the frame, since a new task or a guest's code will use them later.
    Frame,
}

impl Lowering<'_> {
    fn error(&mut self, cause: &str, span: Span, note: impl Into<String>) {
        self.report(Diagnostic::new(cause, span).note(note));
    }

    fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
    }

    /// Whether the program is refused, and further work could add nothing to the report.
    fn has_given_up(&self) -> bool {
        self.errors.len() >= MAX_ERRORS || self.instructions > MAX_INSTRUCTIONS
    }

    /// Only now is every frame's size known, so the prologues come last.
    fn finish(mut self) -> Result<Object, Vec<Diagnostic>> {
        let routines: Vec<_> = self.routines.iter().map(|routine| routine.id).collect();
        for routine in routines {
            self.prologue(routine);
            self.check_guest_size(routine);
        }
        self.check_stretches();
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        for routine in self.routines {
            self.builder.select(routine.id);
            routine.code.write(&mut self.builder, &self.operators);
        }
        self.builder.finish(self.sources).map_err(|errors| errors.into_iter().map(Diagnostic::from).collect())
    }
}
