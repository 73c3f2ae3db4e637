//! Arrays: their cells, their creation, and subscripts.
//!
//! The MCP makes an array's *heading*, a row whose element 0 is the descriptor of the rows and whose element k is the
//! lower bound of dimension k. A parameter is a copy of the heading. A frame that subscripts an array keeps the rows'
//! descriptor and the lower bounds in cells, unless a bound is a constant. The upper bounds are in the descriptors.

use b6700_microcode::code::Couple;
use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::operator::ValueType;
use b6700_object::{ArrayPart, CellKind, Passing, RoutineId};
use b6700_tree::{ArrayAccess, Arrays, BoundPair, Element, Expression, Storage, Subscript, Symbol};

use crate::Lowering;
use crate::frames::Content;
use crate::operators::Op::*;

#[derive(Clone)]
pub struct Array<'t> {
    symbol: &'t Symbol,
    element: ValueType,
    /// Where its heading is, or the row of a save array.
    cell: Couple,
    origin: Origin<'t>,
    /// Where the descriptor of its rows is. A formal has none until it is first subscripted.
    rows: Option<Couple>,
    lower_bounds: Vec<Bound>,
}

#[derive(Clone, Copy)]
enum Origin<'t> {
    Declared(&'t [BoundPair]),
    /// A formal of this procedure.
    Formal(RoutineId, Passing),
}

#[derive(Clone, Copy)]
enum Bound {
    Constant(i64),
    Cell(Couple),
    /// This element of the heading in this cell.
    InHeading(Couple, i64),
}

impl<'t> Lowering<'t> {
    pub(crate) fn formal_array(&mut self, symbol: &'t Symbol, cell: Couple, element: ValueType, passing: Passing) {
        let origin = Origin::Formal(self.frame, passing);
        self.arrays.insert(symbol, Array { symbol, element, cell, origin, rows: None, lower_bounds: Vec::new() });
        self.routine(self.frame).arrays.push(symbol);
    }

    pub(crate) fn allot_arrays(&mut self, Arrays { symbols, element, storage, bounds }: &'t Arrays) {
        let (home, is_save) = (self.home(*storage), *storage == Storage::Save);
        let mut lower_bounds = Vec::new();
        for symbol in symbols {
            let cell = self.new_cell(home, Content::Zero, symbol.span());
            let rows = if is_save { cell } else { self.new_cell(home, Content::Zero, symbol.span()) };
            // The arrays share their bounds, so only the first gets cells for them.
            for pair in &bounds[lower_bounds.len()..] {
                let computed = || Bound::Cell(self.new_cell(home, Content::Zero, symbol.span()));
                lower_bounds.push(pair.lower.constant().map_or_else(computed, Bound::Constant));
            }
            let (element, origin, lower_bounds) = (*element, Origin::Declared(bounds), lower_bounds.clone());
            let array = Array { symbol, element, cell, origin, rows: Some(rows), lower_bounds };
            let lower_bound = bounds[0].lower.constant().unwrap_or(0);
            let part = if is_save { ArrayPart::SaveRow { lower_bound } } else { ArrayPart::Heading };
            self.name_cell(cell, symbol.name(), CellKind::Array { part, element, dimensions: bounds.len() as u16 });
            if !is_save {
                self.name_cache(&array, self.frame);
            }
            self.put_in(symbol, home, cell);
            self.arrays.insert(symbol, array);
            if *storage == Storage::Own {
                self.routine(home).arrays.push(symbol);
            }
        }
    }

    /// Names the cells that save going through the heading.
    fn name_cache(&mut self, array: &Array, scope: RoutineId) {
        let bounds = array.lower_bounds.iter().zip(1..).filter_map(|(bound, dimension)| match bound {
            Bound::Cell(cell) => Some((*cell, ArrayPart::LowerBound(dimension))),
            _ => None,
        });
        for (cell, part) in array.rows.map(|rows| (rows, ArrayPart::Rows)).into_iter().chain(bounds) {
            let kind = CellKind::Array { part, element: array.element, dimensions: array.lower_bounds.len() as u16 };
            self.builder.name_cell(scope, cell, array.symbol.name(), kind);
        }
    }

    /// Makes arrays on entry to their block. Own ones are made by the program's prologue instead.
    pub(crate) fn create_arrays(&mut self, Arrays { symbols, storage, bounds, .. }: &'t Arrays) {
        if *storage == Storage::Own {
            return;
        }
        self.routine(self.frame).release_shared_cells();
        let first = self.cell(&symbols[0]);
        for (index, symbol) in symbols.iter().enumerate() {
            let array = self.arrays[symbol].clone();
            self.at(symbol.span());
            if *storage == Storage::Save {
                self.begin_system_call("savearray");
                self.length_of(&bounds[0]);
                self.emit(ENTR);
                self.name_call(array.cell, &[OVRD]);
            } else if *storage == Storage::Borrowed {
                self.create_without_rows(&array, bounds);
            } else if index == 0 {
                self.create(&array, bounds, *storage);
            } else {
                self.begin_system_call(if *storage == Storage::Heap { "likeheaparray" } else { "likearray" });
                self.name_call(first, &[LOAD, ENTR]);
                self.name_call(array.cell, &[OVRD]);
                self.cache_rows(&array);
            }
        }
    }

    /// Pushes the length of a dimension whose lower bound is a constant.
    fn length_of(&mut self, BoundPair { lower, upper }: &'t BoundPair) {
        let beyond_upper = 1 - lower.constant().unwrap_or(0);
        match upper.constant() {
            Some(upper) => self.integer((upper + beyond_upper).clamp(0, MAX_INTEGER as i64)),
            None => {
                self.expression(upper);
                self.integer(beyond_upper);
                self.emit(ADD);
            }
        }
    }

    fn create(&mut self, array: &Array, bounds: &'t [BoundPair], storage: Storage) {
        self.begin_system_call(if storage == Storage::Heap { "newheaparray" } else { "newarray" });
        self.integer(kind_code(array.element));
        self.integer(bounds.len() as i64);
        self.emit(ENTR);
        self.name_call(array.cell, &[OVRD]);
        for ((pair, cache), dimension) in bounds.iter().zip(&array.lower_bounds).zip(1..) {
            self.begin_system_call("setbounds");
            self.name_call(array.cell, &[LOAD]);
            self.integer(dimension);
            self.expression(&pair.lower);
            if let Bound::Cell(cell) = *cache {
                self.name_call(cell, &[STON]);
            }
            self.expression(&pair.upper);
            self.at(array.symbol.span());
            self.emit(ENTR);
        }
        if storage == Storage::Heap {
            self.begin_system_call("makerows");
            self.name_call(array.cell, &[LOAD, ENTR]);
        }
        self.cache_rows(array);
    }

    fn create_without_rows(&mut self, array: &Array, bounds: &'t [BoundPair]) {
        self.begin_system_call("newheading");
        self.integer(bounds.len() as i64);
        self.emit(ENTR);
        self.name_call(array.cell, &[OVRD]);
        for (pair, dimension) in bounds.iter().zip(1..) {
            self.begin_system_call("setlowerbound");
            self.name_call(array.cell, &[LOAD]);
            self.integer(dimension);
            self.expression(&pair.lower);
            self.emit(ENTR);
        }
    }

    pub(crate) fn borrow_rows(&mut self, symbol: &Symbol, rows: &'t Expression) {
        let array = self.arrays[symbol].clone();
        self.begin_system_call("borrowrows");
        self.name_call(array.cell, &[LOAD]);
        self.expression(rows);
        self.integer(kind_code(array.element));
        self.emit(ENTR);
        self.cache_rows(&array);
    }

    fn cache_rows(&mut self, array: &Array) {
        if let Some(rows) = array.rows {
            self.rows_in_heading(array.cell);
            self.name_call(rows, &[OVRD]);
        }
    }

    pub(crate) fn rows_in_heading(&mut self, heading: Couple) {
        self.emit(ZERO);
        self.name_call(heading, &[NXLN]);
    }

    /// The part of a prologue that makes an own array, or copies and unpacks a formal one.
    pub(crate) fn set_up_on_entry(&mut self, symbol: &Symbol) {
        let array = self.arrays[symbol].clone();
        self.at(symbol.span());
        match array.origin {
            Origin::Declared(bounds) => return self.create(&array, bounds, Storage::Own),
            Origin::Formal(_, Passing::Value) => {
                self.begin_system_call("copyarray");
                self.name_call(array.cell, &[LOAD]);
                self.integer(kind_code(array.element));
                self.emit(ENTR);
                self.name_call(array.cell, &[OVRD]);
            }
            Origin::Formal(_, Passing::Name) => {}
        }
        self.cache_rows(&array);
        for (bound, dimension) in array.lower_bounds.iter().zip(1..) {
            if let Bound::Cell(cell) = *bound {
                self.push_bound(Bound::InHeading(array.cell, dimension));
                self.name_call(cell, &[STOD]);
            }
        }
    }

    /// Gives a formal array cells for its rows, and for those lower bounds that are not given, unless it has them.
    pub(crate) fn unpack_formal(&mut self, symbol: &'t Symbol, bounds: &[Option<i64>]) {
        let Some(&Array { origin: Origin::Formal(frame, _), rows: None, .. }) = self.arrays.get(symbol) else { return };
        let mut array = self.arrays[symbol].clone();
        let mut cell = || self.new_cell(frame, Content::Zero, symbol.span());
        array.rows = Some(cell());
        array.lower_bounds =
            bounds.iter().map(|given| given.map_or_else(|| Bound::Cell(cell()), Bound::Constant)).collect();
        self.name_cache(&array, frame);
        self.arrays.insert(symbol, array);
    }

    /// Pushes a row and an index into it, for NXLV or INDX.
    ///
    /// Indexing is quickest with the row on top, so subscripts whose order cannot matter are pushed last one first.
    pub(crate) fn element(&mut self, element: &'t Element) {
        let Element { array, object, access, subscripts, in_any_order, span } = element;
        if let Some(object) = object {
            self.expression(object);
            self.at(*span);
            return self.element_of_object(element);
        }
        let cell = self.cell(array);
        let (rows, bounds) = match access {
            ArrayAccess::Declared => {
                self.unpack_formal(array, &vec![None; subscripts.len()]);
                (self.arrays[array].rows, self.arrays[array].lower_bounds.clone())
            }
            ArrayAccess::Unspecified => {
                (None, (1..=subscripts.len() as i64).map(|k| Bound::InHeading(cell, k)).collect())
            }
            ArrayAccess::Descriptor => (Some(cell), vec![Bound::Constant(0)]),
        };
        let early = if *in_any_order { subscripts.len() } else { 1 };
        (0..early).rev().for_each(|dimension| self.subscript(&subscripts[dimension], bounds[dimension]));
        self.at(*span);
        match rows {
            Some(rows) => self.name_call(rows, &[]),
            None => self.rows_in_heading(cell),
        }
        for (dimension, subscript) in subscripts.iter().enumerate().skip(1) {
            self.emit(NXLN);
            if dimension >= early {
                self.subscript(subscript, bounds[dimension]);
                self.at(*span);
            }
        }
    }

    /// The same for an attribute of the object on top, which it takes.
    fn element_of_object(&mut self, Element { array, subscripts, span, .. }: &'t Element) {
        let is_constant = |bound: &Bound| matches!(bound, Bound::Constant(_));
        let known = self.arrays.get(array).filter(|array| array.lower_bounds.iter().all(is_constant)).cloned();
        if let Some(Array { rows: Some(rows), lower_bounds, .. }) = known {
            self.attribute_in(rows);
            for (dimension, (subscript, bound)) in subscripts.iter().zip(lower_bounds).enumerate() {
                if dimension > 0 {
                    self.emit(NXLN);
                }
                self.subscript(subscript, bound);
                self.at(*span);
            }
            return;
        }
        // The heading has the lower bounds, so it stays under the row until the last of them has been read.
        let heading = self.cell(array);
        self.attribute_in(heading);
        self.emit_all(&[DUPL, ZERO, NXLN]);
        for (subscript, dimension) in subscripts.iter().zip(1..) {
            let is_last = dimension == subscripts.len() as i64;
            self.emit_all(if is_last { &[EXCH] } else { &[EXCH, DUPL, RSDN] });
            self.integer(dimension);
            self.emit(NXLV);
            self.subscript(subscript, Bound::Constant(0));
            self.at(*span);
            self.emit_all(if is_last { &[EXCH, SUBT] } else { &[EXCH, SUBT, NXLN] });
        }
    }

    /// Pushes a subscript less its lower bound, with the constants in both folded together.
    fn subscript(&mut self, Subscript { value, plus }: &'t Subscript, bound: Bound) {
        let Bound::Constant(low) = bound else {
            self.expression(value);
            self.add_constant(plus.unwrap_or(0));
            self.push_bound(bound);
            return self.emit(SUBT);
        };
        let offset = plus.unwrap_or(0) - low;
        match value.constant().map(|value| value + offset).filter(|index| index.unsigned_abs() <= MAX_INTEGER) {
            Some(index) => self.integer(index),
            None => {
                self.expression(value);
                self.add_constant(offset);
            }
        }
    }

    /// Takes an integer subscript, and leaves a descriptor of that element of the vector whose heading is in `cell`.
    pub(crate) fn index_through_heading(&mut self, cell: Couple) {
        self.push_bound(Bound::InHeading(cell, 1));
        self.emit(SUBT);
        self.rows_in_heading(cell);
        self.emit(INDX);
    }

    /// A part of an array needs a heading to be passed as an array. The frame keeps one for this place in the text.
    pub(crate) fn subarray(&mut self, element: &'t Element, dimensions: usize) {
        let heading = self.made_on_entry(self.frame, "newheading", dimensions as i64, element.span);
        self.begin_system_call("subarray");
        self.element(element);
        self.emit(NXLN);
        let whole = self.cell(&element.array);
        self.name_call(whole, &[LOAD]);
        self.integer(element.subscripts.len() as i64);
        self.name_call(heading, &[LOAD, ENTR]);
    }

    fn push_bound(&mut self, bound: Bound) {
        match bound {
            Bound::Constant(value) => self.integer(value),
            Bound::Cell(cell) => self.value_call(cell),
            Bound::InHeading(heading, dimension) => {
                self.integer(dimension);
                self.name_call(heading, &[NXLV]);
            }
        }
    }
}

/// How the MCP is told the type of the elements.
fn kind_code(element: ValueType) -> i64 {
    match element {
        ValueType::Integer => 1,
        ValueType::Boolean => 2,
        ValueType::Double => 3,
        _ => 0,
    }
}
