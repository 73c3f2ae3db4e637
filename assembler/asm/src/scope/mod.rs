//! Declaring the names of every block, allotting their cells, and finding them again.
//!
//! A name is known throughout its block, so all are declared before any instruction is emitted. Cells, labels, routines
//! and constants share one name space. Instruction procedures are also in a second, with the firmware's operators.

pub mod machines;

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;

use b6700_microcode::code::Couple;
use b6700_microcode::operator::{Operator, ValueType};
use b6700_object::spelling::Keyword;
use b6700_object::{Builder, CellKind, EntryForm, Label, Passing, RoutineId, RoutineKind, Specification};
use b6700_source::{Diagnostic, Source, Span};

use crate::Errors;
use crate::scope::machines::{Machinery, running_on};
use crate::syntax::{Block, Cell, Item, Literal, Place, text};

/// What a name stands for.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub declared: Span,
    /// The block that declares it.
    pub block: usize,
    /// Its cell. A routine or a label may have one, for its PCW.
    pub couple: Option<Couple>,
    pub meaning: Meaning<'a>,
}

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Cell,
    Label(Label),
    /// With the index of its block.
    Routine(usize),
    Constant(&'a Literal),
    /// With the name of the interpreter that it starts with.
    Machine(Span),
}

impl Symbol<'_> {
    pub fn noun(&self) -> &'static str {
        match self.meaning {
            Meaning::Cell => "a cell",
            Meaning::Label(_) => "a label",
            Meaning::Routine(_) => "a routine",
            Meaning::Constant(_) => "a constant",
            Meaning::Machine(_) => "a machine",
        }
    }
}

/// A cell that the prologue pushes.
#[derive(Clone, Copy)]
pub enum Pushed<'a> {
    Cell(&'a Cell),
    /// The PCW of the block with this index.
    Routine(usize),
    Zero,
    /// The PCW of the label with this name.
    Label(Span),
    Literal(&'a Literal),
    /// A reference to the interpreter with this name.
    Interpreter(Span),
}

/// What is known of one block.
pub struct Scope<'a> {
    pub routine: RoutineId,
    /// The cell that holds its PCW.
    pub cell: Option<Couple>,
    pub pushed: Vec<Pushed<'a>>,
    /// The highest offset in the frame that has a name.
    pub last_cell: u16,
    pub machinery: Machinery<'a>,
    pub may_give_result: bool,
    next_cell: u16,
    pub symbols: HashMap<&'a str, Symbol<'a>>,
    /// The blocks of its instruction procedures, by their names in capitals.
    operators: HashMap<String, usize>,
}

/// The scopes of a unit, in the order of its blocks.
pub struct Scopes<'a> {
    pub blocks: &'a [Block],
    pub sources: &'a [Source],
    pub scopes: Vec<Scope<'a>>,
}

impl<'a> std::ops::Index<usize> for Scopes<'a> {
    type Output = Scope<'a>;

    fn index(&self, block: usize) -> &Scope<'a> {
        &self.scopes[block]
    }
}

impl<'a> Scopes<'a> {
    /// `None` if a block is too deep or a frame too large, since then some names have no place.
    pub fn declare(
        blocks: &'a [Block],
        sources: &'a [Source],
        builder: &mut Builder,
        errors: &mut Errors,
    ) -> Option<Scopes<'a>> {
        let mut declarer = Declarer { known: Scopes { blocks, sources, scopes: Vec::new() }, builder, errors };
        let outcome = blocks.iter().try_for_each(|block| declarer.open(block));
        match outcome.and_then(|()| (0..blocks.len()).try_for_each(|block| declarer.block(block))) {
            Ok(()) => Some(declarer.known),
            Err(error) => {
                declarer.errors.report(error);
                None
            }
        }
    }

    pub fn text(&self, span: Span) -> &'a str {
        text(self.sources, span)
    }

    /// Where something is, for a note on the text at `from`.
    pub fn place(&self, span: Span, from: Span) -> String {
        let source = &self.sources[usize::from(span.file)];
        let line = source.line_at(span.start as usize);
        if span.file == from.file { format!("line {line}") } else { format!("{}:{line}", source.name) }
    }

    fn outward(&self, block: usize) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent).map(|block| &self.scopes[block])
    }

    /// The name as one block declares it.
    pub fn local(&self, block: usize, name: &str) -> Option<Symbol<'a>> {
        self.scopes[block].symbols.get(name).copied()
    }

    /// The label that one block declares under this name.
    pub fn label(&self, block: usize, name: Span) -> Option<Label> {
        match self.local(block, self.text(name))?.meaning {
            Meaning::Label(label) => Some(label),
            _ => None,
        }
    }

    /// The name as it is seen from a block.
    pub fn find(&self, block: usize, name: &str) -> Option<Symbol<'a>> {
        self.outward(block).find_map(|scope| scope.symbols.get(name).copied())
    }

    /// The name as the first block that declares it does, whether or not that is in sight.
    pub fn find_anywhere(&self, name: &str) -> Option<Symbol<'a>> {
        (0..self.scopes.len()).find_map(|block| self.local(block, name))
    }

    pub fn names_in_sight(&self, block: usize) -> impl Iterator<Item = &'a str> {
        self.outward(block).flat_map(|scope| scope.symbols.keys().copied())
    }

    /// The block of the instruction procedure that an operator's name means.
    pub fn instruction(&self, block: usize, name: &str) -> Option<usize> {
        let name = name.to_ascii_uppercase();
        self.outward(block).find_map(|scope| scope.operators.get(&name).copied())
    }

    /// The operator of a block's own microcode that a name means, and its cell.
    pub fn microcoded(&self, block: usize, name: &str) -> Option<(Couple, &'a Operator)> {
        let name = name.to_ascii_uppercase();
        self.outward(block).find_map(|scope| scope.machinery.operators.get(&name).copied())
    }

    pub fn instructions_in_sight(&self, block: usize) -> impl Iterator<Item = &'a str> {
        let blocks = self.outward(block).flat_map(|scope| scope.operators.values());
        blocks.filter_map(|&block| self.blocks[block].heading.name).map(|name| self.text(name))
    }

    /// What a block's heading makes of its PCW.
    pub fn entry_form(&self, block: usize) -> EntryForm {
        let heading = &self.blocks[block].heading;
        match heading.kind() {
            RoutineKind::Instruction => {
                EntryForm::Instruction { stack: heading.parameters.len() as u16, inline: heading.inline.len() as u16 }
            }
            _ => EntryForm::Plain,
        }
    }
}

pub struct Declarer<'a, 'b, 'e> {
    pub known: Scopes<'a>,
    builder: &'b mut Builder<'e>,
    pub errors: &'b mut Errors,
}

impl<'a> Declarer<'a, '_, '_> {
    fn open(&mut self, block: &Block) -> Result<(), Diagnostic> {
        let heading = &block.heading;
        let routine = match block.parent {
            None => RoutineId::OUTER,
            Some(parent) => {
                let name = heading.name.map_or("block", |name| self.known.text(name));
                self.builder.routine(self.known[parent].routine, heading.kind(), name, heading.span)?
            }
        };
        self.known.scopes.push(Scope {
            routine,
            cell: None,
            pushed: Vec::new(),
            last_cell: Couple::FIRST_CELL - 1,
            machinery: Machinery::default(),
            may_give_result: block.may_give_result(self.known.sources),
            next_cell: Couple::FIRST_CELL,
            symbols: HashMap::new(),
            operators: HashMap::new(),
        });
        Ok(())
    }

    fn block(&mut self, block: usize) -> Result<(), Diagnostic> {
        let items = &self.known.blocks[block].items;
        if self.known.blocks[block].is_interpreter() {
            self.ip_record(block)?;
        } else {
            self.parameters(block)?;
        }
        // Labels go first so that a `label` cell, wherever it stands, can join the label of its name.
        for item in items {
            match item {
                Item::Label(name) => {
                    let label = self.builder.named_label(self.known.text(*name));
                    self.add(block, *name, None, Meaning::Label(label));
                }
                Item::Constant(name, value) => self.add(block, *name, None, Meaning::Constant(value)),
                _ => {}
            }
        }
        self.optable(block)?;
        items.iter().try_for_each(|item| match item {
            Item::Cell(cell) => self.cell(block, cell),
            Item::Routine(inner) if !self.is_in_optable(*inner) => self.routine(block, *inner),
            Item::Machine(name, first) => self.machine(block, *name, *first),
            Item::Microcode(module, span) => self.microcode(block, module, *span),
            _ => Ok(()),
        })?;
        running_on(self.known.blocks, block).map_or(Ok(()), |_| self.guest_cells(block))
    }

    /// An instruction procedure's inline operands follow its parameters, as integers.
    fn parameters(&mut self, block: usize) -> Result<(), Diagnostic> {
        let heading = &self.known.blocks[block].heading;
        let stacked = heading.parameters.iter().map(|one| (one.name, one.passing, one.specification));
        let inline =
            heading.inline.iter().map(|&name| (name, Passing::Value, Specification::Simple(ValueType::Integer)));
        for (name, passing, specification) in stacked.chain(inline) {
            let couple = self.allot(block, name)?;
            self.name_cell(block, couple, self.known.text(name), CellKind::Parameter(passing, specification));
            self.add(block, name, Some(couple), Meaning::Cell);
        }
        Ok(())
    }

    fn cell(&mut self, block: usize, cell: &'a Cell) -> Result<(), Diagnostic> {
        let name = self.known.text(cell.name);
        let couple = match cell.at {
            Some(place) => self.check_place(block, place),
            None => self.allot(block, cell.name)?,
        };
        if cell.at.is_none() {
            self.known.scopes[block].pushed.push(Pushed::Cell(cell));
        }
        if cell.at.is_none() && self.known.blocks[block].bare {
            let note = "Nothing is pushed for a `bare` block. Push the cell yourself, and name it with `at [ll,d]`.";
            self.errors.report(Diagnostic::new("cell with no place", cell.name).note(note));
        } else if let (Some(_), Some(initial)) = (cell.at, &cell.initial) {
            let note = "`at` only names a cell, which your own code fills.";
            self.errors.report(Diagnostic::new("initial value for a cell that is not pushed", initial.span).note(note));
        }
        self.name_cell(block, couple, name, cell.kind);
        match self.known.scopes[block].symbols.get_mut(name) {
            Some(Symbol { meaning: Meaning::Label(_), couple: home @ None, .. }) if cell.kind == CellKind::Label => {
                *home = Some(couple);
            }
            _ => self.add(block, cell.name, Some(couple), Meaning::Cell),
        }
        Ok(())
    }

    pub fn routine(&mut self, block: usize, inner: usize) -> Result<(), Diagnostic> {
        let (heading, routine) = (&self.known.blocks[inner].heading, self.known[inner].routine);
        let couple = match heading.at {
            Some(place) => Some(self.check_place(block, place)),
            None if self.known.blocks[block].bare => None,
            None => {
                self.known.scopes[block].pushed.push(Pushed::Routine(inner));
                Some(self.allot(block, heading.span)?)
            }
        };
        self.known.scopes[inner].cell = couple;
        if let Some(couple) = couple {
            let kind = match heading.kind() {
                RoutineKind::Procedure | RoutineKind::Instruction | RoutineKind::Class => CellKind::Procedure(routine),
                RoutineKind::Switch => CellKind::Switch(routine),
                _ => CellKind::Thunk(routine),
            };
            self.name_cell(block, couple, heading.name.map_or("block", |name| self.known.text(name)), kind);
        }
        let Some(name) = heading.name else { return Ok(()) };
        let is_new = self.known.local(block, self.known.text(name)).is_none();
        self.add(block, name, couple, Meaning::Routine(inner));
        if is_new && heading.kind() == RoutineKind::Instruction && !self.is_in_optable(inner) {
            self.operator(block, name, inner);
        }
        Ok(())
    }

    fn operator(&mut self, block: usize, name: Span, inner: usize) {
        let text = self.known.text(name);
        if text.parse::<Keyword>().is_ok() {
            let note = "A statement that starts with this word is never an instruction.";
            self.errors.report(Diagnostic::new("instruction named after a keyword", name).note(note));
        }
        if let Some(other) = self.known.scopes[block].operators.insert(text.to_ascii_uppercase(), inner) {
            self.declared_twice(self.known.blocks[other].heading.span, name);
        }
    }

    pub fn allot(&mut self, block: usize, declared: Span) -> Result<Couple, Diagnostic> {
        let scope = &mut self.known.scopes[block];
        let couple = Couple::new(self.builder.level(scope.routine), scope.next_cell).ok_or_else(|| {
            let most = Couple::MAX_OFFSET + 1 - Couple::FIRST_CELL;
            Diagnostic::new("too many cells", declared)
                .note(format!("A frame holds {most}. Move some to an inner block."))
        })?;
        scope.next_cell += 1;
        Ok(couple)
    }

    fn check_place(&mut self, block: usize, place: Place) -> Couple {
        let level = self.builder.level(self.known[block].routine);
        if place.couple.level() > level {
            let note = format!("The block that declares it runs at level {level}, and sees no frame deeper than that.");
            self.errors.report(Diagnostic::new("cell at too deep a level", place.span).note(note));
        }
        place.couple
    }

    /// Tells the debug tables, unless the cell is in none of the unit's frames.
    pub fn name_cell(&mut self, block: usize, couple: Couple, name: &str, kind: CellKind) {
        let scope = &mut self.known.scopes[block];
        let level = self.builder.level(scope.routine);
        if couple.level() == level {
            scope.last_cell = scope.last_cell.max(couple.offset());
        }
        if (self.builder.level(RoutineId::OUTER)..=level).contains(&couple.level()) {
            self.builder.name_cell(scope.routine, couple, name, kind);
        }
    }

    pub fn add(&mut self, block: usize, name: Span, couple: Option<Couple>, meaning: Meaning<'a>) {
        let text = self.known.text(name);
        match self.known.scopes[block].symbols.entry(text) {
            Slot::Vacant(slot) => {
                slot.insert(Symbol { declared: name, block, couple, meaning });
            }
            Slot::Occupied(slot) => {
                let other = slot.get().declared;
                self.declared_twice(other, name);
            }
        }
    }

    fn declared_twice(&mut self, one: Span, other: Span) {
        if self.errors.is_full() {
            return;
        }
        let (first, second) =
            if one.file == other.file && one.start > other.start { (other, one) } else { (one, other) };
        let note = format!("This block already declares it, at {}.", self.known.place(first, second));
        self.errors.report(Diagnostic::new(format!("`{}` declared twice", self.known.text(second)), second).note(note));
    }
}
