//! Routines and the cells of their frames.
//!
//! A frame is its MSCW and RCW, the parameters, a function's result, the declared cells, and then whatever the body
//! turns out to need. The prologue pushes them all before anything is evaluated, so the frame has its final size by the
//! time that a bound or a thunk can run.

use std::collections::HashMap;

use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_object::{CellKind, Entry, Label, Operand, RoutineId, RoutineKind};
use b6700_source::Span;
use b6700_tree::{Class, ClassId, Symbol};

use crate::code::Code;
use crate::operators::Op::*;
use crate::{Binding, Lifetime, Lowering};

/// Each cell with a PCW costs an instruction on every entry, so only this many thunks of a frame get their own.
const THUNKS_WITH_CELLS: usize = 64;
/// The cells that a couple can reach in one frame.
const MAX_CELLS: usize = (Couple::MAX_OFFSET - Couple::FIRST_CELL + 1) as usize;

pub struct Routine<'t> {
    pub id: RoutineId,
    pub name: String,
    pub parent: Option<RoutineId>,
    pub code: Code,
    pub declared: Span,
    pub cells: Vec<Content>,
    /// If its frame is on the heap, the routine that runs its statements.
    pub activation: Option<RoutineId>,
    /// The class that it is.
    pub class: Option<ClassId>,
    /// The classes whose statements have yet to be put in the place of an `inner`. The next is the last.
    pub subclasses: Vec<&'t Class>,
    /// Whether its instructions now lie in a try statement, which no branch may leave.
    pub is_guarded: bool,
    /// Whether a caller that knows nothing of it can reach it, so that it must count its parameters.
    pub counts_parameters: bool,
    /// Whether its last parameter is a list of all further actuals.
    pub is_variadic: bool,
    /// The variable that holds a function's result.
    pub result: Option<&'t Symbol>,
    /// The cell that holds its interpreter, if it runs on a guest machine.
    pub machine: Option<Couple>,
    /// The arrays that its prologue sets up: its formal ones, and for the outer block all that are own.
    pub arrays: Vec<&'t Symbol>,
    pub made: Vec<MadeOnEntry>,
    /// The switches that lead only to its own labels.
    pub local_switches: HashMap<&'t Symbol, Vec<Label>>,
    /// For each procedure of this frame, the cell that its closures name.
    pub closures: HashMap<&'t Symbol, Couple>,
    /// How many of its thunks have a cell to themselves.
    thunks: usize,
    /// The cells that its later thunks share, and how many of them the current statement has taken.
    shared: Vec<Couple>,
    shared_taken: usize,
    spare_temporaries: Vec<Couple>,
}

/// A cell that a prologue fills with the result of one of the MCP's procedures.
pub struct MadeOnEntry {
    pub cell: Couple,
    pub maker: &'static str,
    pub parameter: i64,
}

/// What a cell holds when the frame is complete.
#[derive(Clone, Copy)]
pub enum Content {
    /// Whatever the caller pushed.
    Parameter,
    /// The same, but it leads into the stack, so a frame on the heap leaves it in its activation.
    KeptParameter,
    Zero,
    /// With the zero before it, a double.
    SecondWord,
    /// A pointer that has not been set.
    Nowhere,
    /// The closure of no procedure.
    Nil,
    Literal(Word),
    Entry(Entry),
    Label(Label),
}

impl Routine<'_> {
    pub fn new(id: RoutineId, name: &str, parent: Option<RoutineId>, declared: Span) -> Self {
        Routine {
            id,
            name: name.to_owned(),
            activation: None,
            class: None,
            subclasses: Vec::new(),
            is_guarded: false,
            parent,
            code: Code::new(declared),
            declared,
            cells: Vec::new(),
            counts_parameters: false,
            is_variadic: false,
            result: None,
            machine: None,
            closures: HashMap::new(),
            arrays: Vec::new(),
            made: Vec::new(),
            local_switches: HashMap::new(),
            thunks: 0,
            shared: Vec::new(),
            shared_taken: 0,
            spare_temporaries: Vec::new(),
        }
    }

    /// The offset that its next cell will have.
    pub fn next_offset(&self) -> usize {
        usize::from(Couple::FIRST_CELL) + self.cells.len()
    }

    pub fn set_content(&mut self, cell: Couple, content: Content) {
        if let Some(held) =
            cell.offset().checked_sub(Couple::FIRST_CELL).and_then(|at| self.cells.get_mut(usize::from(at)))
        {
            *held = content;
        }
    }

    pub fn parameters(&self) -> usize {
        self.cells.iter().filter(|content| matches!(content, Content::Parameter | Content::KeptParameter)).count()
    }

    /// Whether its activation keeps the parameters. If it needs any, it keeps all.
    pub fn keeps_parameters(&self) -> bool {
        self.cells.iter().any(|content| matches!(content, Content::KeptParameter))
    }

    /// The offset of the last word that lies on the stack between its statements.
    pub fn last_cell_on_stack(&self) -> u16 {
        let cells = match self.activation {
            None => self.cells.len(),
            Some(_) if self.keeps_parameters() => self.parameters(),
            Some(_) => 0,
        };
        Couple::FIRST_CELL + cells.min(MAX_CELLS) as u16 - 1
    }

    /// No thunk outlives its statement, so the next statement may fill the shared cells again.
    pub fn release_shared_cells(&mut self) {
        self.shared_taken = 0;
    }

    /// Gives back `cell` if none has been allotted after it, and says whether it did.
    pub fn give_back(&mut self, cell: Couple) -> bool {
        let is_last = usize::from(cell.offset() - Couple::FIRST_CELL) + 1 == self.cells.len();
        is_last && self.cells.pop().is_some()
    }
}

impl<'t> Lowering<'t> {
    pub(crate) fn routine(&mut self, id: RoutineId) -> &mut Routine<'t> {
        &mut self.routines[id.index()]
    }

    /// What is known of a symbol. Of one that is declared outside the program, that is just its cell.
    pub(crate) fn binding(&self, symbol: &Symbol) -> Binding {
        symbol.number().map_or_else(|cell| Binding { cell: Some(cell), ..Binding::default() }, |at| self.bindings[at])
    }

    pub(crate) fn bind(&mut self, symbol: &Symbol, change: impl FnOnce(&mut Binding)) {
        if let Ok(number) = symbol.number() {
            change(&mut self.bindings[number]);
        }
    }

    /// The cell of a symbol. A label's is allotted when it is first asked for.
    pub(crate) fn cell(&mut self, symbol: &Symbol) -> Couple {
        self.bind(symbol, |binding| binding.is_used = true);
        match self.binding(symbol) {
            Binding { cell: Some(cell), .. } => cell,
            Binding { label: Some(label), frame: Some(frame), .. } => {
                let cell = self.new_cell(frame, Content::Label(label), symbol.span());
                self.builder.name_cell(frame, cell, symbol.name(), CellKind::Label);
                self.bind(symbol, |binding| binding.cell = Some(cell));
                cell
            }
            // Its declaration has passed a limit, so no code will be kept.
            _ => Couple::from_syllable(0),
        }
    }

    /// Gives a symbol the next cell of the current frame.
    pub(crate) fn allot(&mut self, symbol: &Symbol, content: Content, kind: CellKind) -> Couple {
        let cell = self.new_cell(self.frame, content, symbol.span());
        self.name_cell(cell, symbol.name(), kind);
        self.put_in(symbol, self.frame, cell);
        cell
    }

    pub(crate) fn put_in(&mut self, symbol: &Symbol, frame: RoutineId, cell: Couple) {
        self.bind(symbol, |binding| (binding.frame, binding.cell) = (Some(frame), Some(cell)));
    }

    /// Declares a routine inside the current frame, unless the levels have run out or the compilation has given up.
    pub(crate) fn new_routine(&mut self, kind: RoutineKind, name: &str, declared: Span) -> Option<RoutineId> {
        // One statement can ask for any number of adapters, each with a thousand parameters.
        if self.has_given_up() {
            return None;
        }
        let id =
            self.builder.routine(self.frame, kind, name, declared).map_err(|error| self.report(error.into())).ok()?;
        self.routines.push(Routine::new(id, name, Some(self.frame), declared));
        Some(id)
    }

    /// Runs `generate` with instructions and cells going to `routine`.
    pub(crate) fn inside(&mut self, routine: RoutineId, generate: impl FnOnce(&mut Self)) {
        let outside = (self.current, self.frame);
        (self.current, self.frame) = (routine, routine);
        generate(self);
        (self.current, self.frame) = outside;
    }

    /// Allots the next cell of `frame`. `span` is the text that needs it.
    pub(crate) fn new_cell(&mut self, frame: RoutineId, content: Content, span: Span) -> Couple {
        let cells = &mut self.routine(frame).cells;
        let index = cells.len();
        cells.push(content);
        if index == MAX_CELLS {
            let note = format!("A block or procedure has {MAX_CELLS} cells for its parameters and declarations.");
            self.error("too much in one block", span, note + " Move some into an inner block, or use an array.");
        }
        self.couple(frame, Couple::FIRST_CELL + index.min(MAX_CELLS - 1) as u16)
    }

    pub(crate) fn couple(&self, frame: RoutineId, offset: u16) -> Couple {
        Couple::new(self.builder.level(frame), offset).expect("both parts have been checked")
    }

    /// The cell of a new variable of `frame`. A double takes the next one too.
    pub(crate) fn variable_cell(&mut self, frame: RoutineId, kind: ValueType, span: Span) -> Couple {
        let content = match kind {
            ValueType::Pointer => Content::Nowhere,
            ValueType::Closure => Content::Nil,
            _ => Content::Zero,
        };
        let cell = self.new_cell(frame, content, span);
        if kind == ValueType::Double {
            self.new_cell(frame, Content::SecondWord, span);
        }
        cell
    }

    /// Names a cell for the debugger, as a declaration of the current frame.
    pub(crate) fn name_cell(&mut self, cell: Couple, name: &str, kind: CellKind) {
        self.builder.name_cell(self.frame, cell, name, kind);
    }

    fn scratch_cell(&mut self, name: &str) -> Couple {
        let span = self.routine(self.frame).declared;
        let cell = self.new_cell(self.frame, Content::Zero, span);
        self.name_cell(cell, name, CellKind::Temporary);
        cell
    }

    /// A cell of `frame` for something that the frame must own from the start.
    pub(crate) fn made_on_entry(
        &mut self,
        frame: RoutineId,
        maker: &'static str,
        parameter: i64,
        span: Span,
    ) -> Couple {
        let cell = self.new_cell(frame, Content::Zero, span);
        self.builder.name_cell(frame, cell, maker.trim_start_matches("new"), CellKind::Temporary);
        self.routine(frame).made.push(MadeOnEntry { cell, maker, parameter });
        cell
    }

    /// Lends `generate` a cell. Only statements may borrow one: a thunk could run twice at once.
    pub(crate) fn with_temporary(&mut self, generate: impl FnOnce(&mut Self, Couple)) {
        let spare = self.routine(self.frame).spare_temporaries.pop();
        let cell = spare.unwrap_or_else(|| self.scratch_cell("temporary"));
        generate(self, cell);
        self.routine(self.frame).spare_temporaries.push(cell);
    }

    /// A cell that holds the PCW of a thunk, an adapter or a block, for as long as `lifetime` says.
    pub(crate) fn cell_for(&mut self, routine: RoutineId, name: &str, lifetime: Lifetime) -> Couple {
        let span = self.routine(routine).declared;
        let frame = self.routine(self.frame);
        // On the heap every cell costs room for as long as the frame lasts.
        if lifetime == Lifetime::Frame || (frame.thunks < THUNKS_WITH_CELLS && frame.activation.is_none()) {
            frame.thunks += 1;
            let cell = self.new_cell(self.frame, Content::Entry(Entry::routine(routine)), span);
            self.name_cell(cell, name, CellKind::Thunk(routine));
            return cell;
        }
        let cell = self.shared_cell();
        self.emit_with(MPCW, &[Operand::Entry(Entry::routine(routine))]);
        self.name_call(cell, &[OVRD]);
        cell
    }

    /// A cell that nothing else will use until the statement ends.
    pub(crate) fn shared_cell(&mut self) -> Couple {
        let frame = self.routine(self.frame);
        frame.shared_taken += 1;
        frame.shared.get(frame.shared_taken - 1).copied().unwrap_or_else(|| {
            let cell = self.scratch_cell("thunks");
            self.routine(self.frame).shared.push(cell);
            cell
        })
    }
}
