//! The numbers of classes, and the four ways in which a call can find a virtual procedure.
//!
//! All use one table, which the program fills before it starts. Mostly it has the classes' rows from end to end, and a
//! class's number is where its row begins. With row displacement the classes are numbered from 1, and the table begins
//! with the place of each one's row. Inline caches follow the rows, with two words for each call.

use std::collections::{HashMap, HashSet};

use b6700_microcode::code::Couple;
use b6700_microcode::layout::CLASS;
use b6700_object::{CellKind, Entry, Operand, RoutineId};
use b6700_source::Span;
use b6700_tree::{ClassId, Symbol, VirtualCall};

use crate::Lowering;
use crate::code::When;
use crate::frames::Content;
use crate::hierarchy::Hierarchy;
use crate::operators::Op::*;
use crate::options::Dispatch;

/// Where everything lies in the table.
#[derive(Default)]
pub struct Table<'t> {
    /// For each class. None has 0, which is the number of a frame that is no object.
    numbers: HashMap<ClassId, usize>,
    /// For each class, what is added to a virtual procedure's column.
    displacements: HashMap<ClassId, usize>,
    columns: HashMap<&'t Symbol, usize>,
    length: usize,
    /// The cell of its descriptor, once a call has needed it.
    cell: Option<Couple>,
}

impl<'t> Table<'t> {
    pub fn new(hierarchy: &Hierarchy<'t>, dispatch: Dispatch) -> Table<'t> {
        if dispatch == Dispatch::Displacement {
            Table::with_rows_overlapped(hierarchy)
        } else {
            Table::with_rows_apart(hierarchy)
        }
    }

    fn with_rows_apart(hierarchy: &Hierarchy<'t>) -> Table<'t> {
        let mut table = Table { length: 1, ..Table::default() };
        for &class in hierarchy.in_order() {
            table.numbers.insert(class, table.length);
            table.displacements.insert(class, table.length);
            table.columns.extend(hierarchy.row(class).iter().map(|&(name, _)| (name, hierarchy.slot(name))));
            table.length += hierarchy.row(class).len().max(1);
        }
        table
    }

    /// The fullest rows are placed first, each at the least displacement where it meets no other.
    fn with_rows_overlapped(hierarchy: &Hierarchy<'t>) -> Table<'t> {
        let mut classes = hierarchy.in_order().to_vec();
        let numbers = classes.iter().copied().zip(1..).collect();
        let columns = classes.iter().flat_map(|&class| &hierarchy.class(class).virtuals).zip(0..).collect();
        let mut table = Table { numbers, columns, length: 1 + classes.len(), ..Table::default() };
        let (mut taken, mut first_free) = (HashSet::new(), table.length);
        classes.sort_by_key(|&class| std::cmp::Reverse(hierarchy.row(class).len()));
        for class in classes {
            let columns: Vec<usize> = hierarchy.row(class).iter().map(|(name, _)| table.columns[name]).collect();
            let Some(&lowest) = columns.first() else { break };
            let fits = |shift: &usize| columns.iter().all(|column| !taken.contains(&(shift + column)));
            let shift = (first_free.saturating_sub(lowest)..).find(fits).unwrap_or_default();
            taken.extend(columns.iter().map(|column| shift + column));
            first_free = (first_free..).find(|place| !taken.contains(place)).unwrap_or_default();
            table.length = table.length.max(shift + columns[columns.len() - 1] + 1);
            table.displacements.insert(class, shift);
        }
        table
    }

    /// Whether every class's number fits an MSCW, and every column a syllable.
    pub fn fits(&self) -> bool {
        self.numbers.values().chain(self.columns.values()).all(|&number| number as u64 <= CLASS.mask())
    }
}

impl<'t> Lowering<'t> {
    pub(crate) fn class_number(&self, class: ClassId) -> u16 {
        self.table.numbers[&class] as u16
    }

    /// The least and the greatest number of the classes that are in a class.
    pub(crate) fn class_range(&self, class: ClassId) -> [u16; 2] {
        let within = self.hierarchy.within(class);
        [within.first(), within.last()].map(|end| end.map_or(0, |&class| self.class_number(class)))
    }

    /// Enters a virtual procedure, once its object and its parameters have been pushed.
    pub(crate) fn enter_virtual(&mut self, VirtualCall { virtual_procedure, class, .. }: &VirtualCall) {
        if let Some(procedure) =
            self.hierarchy.only_target(*class, virtual_procedure).filter(|_| self.options.devirtualise)
        {
            // The label is for whoever reads the listing.
            let note = self.builder.named_label(&format!("devirtualised_{}", virtual_procedure.name()));
            self.place(note);
            return self.enter_method(procedure);
        }
        let (table, column) = (self.table_cell(virtual_procedure.span()), self.table.columns[virtual_procedure]);
        match self.options.dispatch {
            Dispatch::Operator => {
                return self.emit_with(SEND, &[Operand::Couple(table), Operand::Number(column as u16)]);
            }
            Dispatch::Table => {
                self.emit_all(&[RCVR, CLAS]);
                self.add_constant(column as i64);
            }
            Dispatch::Displacement => {
                self.emit_all(&[RCVR, CLAS]);
                self.name_call(table, &[NXLV]);
                self.add_constant(column as i64);
            }
            Dispatch::Cache => self.through_cache(table, column),
        }
        self.name_call(table, &[INDX, LODT, ENTM]);
    }

    /// Leaves the index of the procedure in this call's cache, having filled that if it was for another class.
    fn through_cache(&mut self, table: Couple, column: usize) {
        let (cache, hit) = (self.table.length as i64, self.builder.label());
        self.table.length += 2;
        self.emit_all(&[RCVR, CLAS]);
        self.integer(cache);
        self.name_call(table, &[NXLV, EQUL]);
        self.branch(When::True, hit);
        self.emit_all(&[RCVR, CLAS]);
        self.name_call(table, &[LOAD]);
        self.begin_system_call_beneath_two("cachemiss");
        self.integer(column as i64);
        self.integer(cache);
        self.emit(ENTR);
        self.place(hit);
        self.integer(cache + 1);
    }

    fn table_cell(&mut self, span: Span) -> Couple {
        let cell = self.table.cell.unwrap_or_else(|| {
            let cell = self.new_cell(RoutineId::OUTER, Content::Zero, span);
            self.builder.name_cell(RoutineId::OUTER, cell, "virtual table", CellKind::Temporary);
            cell
        });
        *self.table.cell.insert(cell)
    }

    /// The part of the program's prologue that makes the table, if any call looks in it.
    pub(crate) fn fill_table(&mut self) {
        let Some(table) = self.table.cell else { return };
        self.begin_system_call("newdispatchtable");
        self.integer(self.table.length as i64);
        self.emit(ENTR);
        self.name_call(table, &[OVRD]);
        let store_at = |this: &mut Self, index: usize| {
            this.integer(index as i64);
            this.name_call(table, &[INDX, OVRD]);
        };
        for class in self.hierarchy.in_order().to_vec() {
            let Some(&displacement) = self.table.displacements.get(&class) else { continue };
            if self.options.dispatch == Dispatch::Displacement {
                self.integer(displacement as i64);
                store_at(self, self.table.numbers[&class]);
            }
            for (name, procedure) in self.hierarchy.row(class).to_vec() {
                let Some(routine) = procedure.and_then(|procedure| self.binding(procedure).routine) else { continue };
                self.emit_with(MPCW, &[Operand::Entry(Entry::routine(routine))]);
                store_at(self, displacement + self.table.columns[name]);
            }
        }
    }
}
