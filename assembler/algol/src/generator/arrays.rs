//! Arrays: their cells, their creation, and subscripts.
//!
//! The MCP makes an array's *heading*, a row whose element 0 is the descriptor of the rows and whose element k is the
//! lower bound of dimension k. A parameter is a copy of the heading. A frame that subscripts an array keeps the rows'
//! descriptor and the lower bounds in cells, unless a bound is a constant. The upper bounds are in the descriptors.

use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use b6700_microcode::source::Span;
use b6700_object::{ArrayPart, CellKind, Passing, RoutineId, Specification};

use super::frames::Content;
use super::scopes::Meaning;
use super::types::Type;
use super::{Generator, counted};
use crate::syntax::{ArrayRow, ArraySegment, BoundPair, Expression, Form, Infix, Name};
use crate::{constant, limits};

pub type ArrayId = usize;

#[derive(Clone)]
pub struct Array<'t> {
    name: Name<'t>,
    pub kind: ValueType,
    /// Where its heading is, or the row of a save array.
    pub cell: Couple,
    pub origin: Origin<'t>,
    /// Where the descriptor of its rows is. A formal has none until it is first subscripted.
    rows: Option<Couple>,
    lower_bounds: Vec<Bound>,
}

#[derive(Clone, Copy)]
pub enum Origin<'t> {
    Declared(&'t [BoundPair<'t>]),
    /// A formal of this procedure.
    Formal(RoutineId, Passing),
    /// One row in the MCP's outer block, with no heading.
    Save,
}

#[derive(Clone, Copy)]
enum Bound {
    Constant(i64),
    Cell(Couple),
    /// This element of the heading in this cell.
    InHeading(Couple, i64),
}

/// What is known of a subscripted variable.
#[derive(Clone, Copy)]
pub struct Element {
    pub kind: Type,
    pub row: Row,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    /// It has the element's type, and its descriptor rounds what is stored in a row of integers.
    Typed,
    /// It belongs to an actual parameter, whose type may differ.
    Formal,
    /// It holds plain words.
    Plain,
}

impl<'t> Generator<'t> {
    fn add_array(&mut self, array: Array<'t>) -> ArrayId {
        self.arrays.push(array);
        self.arrays.len() - 1
    }

    pub(super) fn formal_array(&mut self, name: Name<'t>, cell: Couple, kind: ValueType, passing: Passing) -> ArrayId {
        let origin = Origin::Formal(self.frame, passing);
        let array = self.add_array(Array { name, kind, cell, origin, rows: None, lower_bounds: Vec::new() });
        self.routine(self.frame).arrays.push(array);
        array
    }

    pub(super) fn declare_arrays(&mut self, segment: &'t ArraySegment<'t>, kind: ValueType, own: bool) -> Vec<ArrayId> {
        let (first, save) = (segment.names[0].span, self.at_system_level());
        let bounds = &segment.bounds[..segment.bounds.len().min(limits::DIMENSIONS)];
        self.within_limit(segment.bounds.len(), limits::DIMENSIONS, "dimensions", first);
        self.check_declarable(bounds, kind, own, first);
        let (home, dimensions) = (self.home(own), bounds.len() as u16);
        let mut lower_bounds = Vec::new();
        let mut declare = |this: &mut Self, name: Name<'t>| {
            let cell = this.new_cell(home, Content::Zero, name.span);
            let rows = if save { cell } else { this.new_cell(home, Content::Zero, name.span) };
            // The arrays of one segment share their bounds.
            for pair in &bounds[lower_bounds.len()..] {
                let computed = || Bound::Cell(this.new_cell(home, Content::Zero, name.span));
                lower_bounds.push(pair.lower.constant.map_or_else(computed, Bound::Constant));
            }
            let origin = if save { Origin::Save } else { Origin::Declared(bounds) };
            let array = Array { name, kind, cell, origin, rows: Some(rows), lower_bounds: lower_bounds.clone() };
            let lower_bound = bounds[0].lower.constant.unwrap_or(0);
            let part = if save { ArrayPart::SaveRow { lower_bound } } else { ArrayPart::Heading };
            this.name_cell(cell, name.text, CellKind::Array { part, element: kind, dimensions });
            if !save {
                this.name_cache(&array, this.frame);
            }
            let array = this.add_array(array);
            this.declare(name, Meaning::Array(array));
            if own && !save && bounds.iter().all(is_constant) {
                this.routine(home).arrays.push(array);
            }
            array
        };
        segment.names.iter().map(|&name| declare(self, name)).collect()
    }

    fn check_declarable(&mut self, bounds: &[BoundPair], kind: ValueType, own: bool, span: Span) {
        let constant = bounds.iter().all(is_constant);
        self.refuse_pointer(kind, span);
        if self.at_system_level() {
            if bounds.len() > 1 || !constant || kind == ValueType::Double {
                let note = "An array of the MCP's outer block has one dimension, constant bounds and no doubles.";
                self.error("array cannot be a save array", span, note);
            }
        } else if self.system && (own || kind == ValueType::Word) {
            self.error("misplaced array", span, "The MCP declares own arrays and word arrays in its outer block.");
        } else if own && !constant {
            let note = "An own array is made once, before the program starts, so its bounds are integer constants.";
            self.error("own array with computed bounds", span, note);
        }
    }

    /// Names the cells that save going through the heading.
    fn name_cache(&mut self, array: &Array, scope: RoutineId) {
        let bounds = array.lower_bounds.iter().zip(1..).filter_map(|(bound, dimension)| match bound {
            Bound::Cell(cell) => Some((*cell, ArrayPart::LowerBound(dimension))),
            _ => None,
        });
        for (cell, part) in array.rows.map(|rows| (rows, ArrayPart::Rows)).into_iter().chain(bounds) {
            let kind = CellKind::Array { part, element: array.kind, dimensions: array.lower_bounds.len() as u16 };
            self.builder.name_cell(scope, cell, array.name.text, kind);
        }
    }

    /// Makes the arrays of a segment. The bounds are evaluated once, for the first.
    pub(super) fn create_arrays(&mut self, segment: &'t ArraySegment<'t>, arrays: &[ArrayId]) {
        self.routine(self.frame).release_shared_cells();
        let model = self.arrays[arrays[0]].cell;
        for &array in arrays {
            let array = self.arrays[array].clone();
            self.at(array.name.span);
            match array.origin {
                Origin::Save => {
                    let BoundPair { lower, upper } = &segment.bounds[0];
                    let span = upper.constant.zip(lower.constant);
                    self.begin_intrinsic("savearray");
                    self.integer(
                        span.and_then(|(high, low)| constant::apply(high, Infix::Minus, low - 1)).unwrap_or(0).max(0),
                    );
                    self.emit("ENTR");
                    self.name_call(array.cell, &["OVRD"]);
                }
                Origin::Declared(bounds) if array.cell == model => self.create(&array, bounds),
                _ => {
                    self.begin_intrinsic("likearray");
                    self.name_call(model, &["LOAD", "ENTR"]);
                    self.name_call(array.cell, &["OVRD"]);
                    self.cache_rows(&array);
                }
            }
        }
    }

    fn create(&mut self, array: &Array, bounds: &'t [BoundPair<'t>]) {
        self.begin_intrinsic("newarray");
        self.integer(kind_code(array.kind));
        self.integer(bounds.len() as i64);
        self.emit("ENTR");
        self.name_call(array.cell, &["OVRD"]);
        self.scopes.in_bounds = true;
        for ((pair, cache), dimension) in bounds.iter().zip(&array.lower_bounds).zip(1..) {
            self.begin_intrinsic("setbounds");
            self.name_call(array.cell, &["LOAD"]);
            self.integer(dimension);
            self.value_as(&pair.lower, Type::Integer, format_args!("A bound"));
            if let Bound::Cell(cell) = *cache {
                self.name_call(cell, &["STON"]);
            }
            self.value_as(&pair.upper, Type::Integer, format_args!("A bound"));
            self.at(array.name.span);
            self.emit("ENTR");
        }
        self.scopes.in_bounds = false;
        self.cache_rows(array);
    }

    fn cache_rows(&mut self, array: &Array) {
        if let Some(rows) = array.rows {
            self.rows_in_heading(array.cell);
            self.name_call(rows, &["OVRD"]);
        }
    }

    fn rows_in_heading(&mut self, heading: Couple) {
        self.emit("ZERO");
        self.name_call(heading, &["NXLN"]);
    }

    /// The part of a prologue that makes an own array, or copies and unpacks a formal one.
    pub(super) fn set_up_on_entry(&mut self, array: ArrayId) {
        let array = self.arrays[array].clone();
        self.at(array.name.span);
        match array.origin {
            Origin::Declared(bounds) => return self.create(&array, bounds),
            Origin::Formal(_, Passing::Value) => {
                self.begin_intrinsic("copyarray");
                self.name_call(array.cell, &["LOAD"]);
                self.integer(kind_code(array.kind));
                self.emit("ENTR");
                self.name_call(array.cell, &["OVRD"]);
            }
            Origin::Formal(_, Passing::Name) | Origin::Save => {}
        }
        self.cache_rows(&array);
        for (bound, dimension) in array.lower_bounds.iter().zip(1..) {
            if let Bound::Cell(cell) = *bound {
                self.push_bound(Bound::InHeading(array.cell, dimension));
                self.name_call(cell, &["STOD"]);
            }
        }
    }

    /// A formal array has as many dimensions as its first use has subscripts.
    fn unpack_formal(&mut self, id: ArrayId, dimensions: usize) {
        self.specify_bounds(id, &vec![None; dimensions]);
    }

    /// A deck says what a formal array's lower bounds are to be, whatever the actual's are.
    pub(super) fn specify_bounds(&mut self, id: ArrayId, bounds: &[Option<i64>]) {
        let mut array = self.arrays[id].clone();
        if let (Origin::Formal(frame, _), None) = (array.origin, array.rows) {
            let mut cell = || self.new_cell(frame, Content::Zero, array.name.span);
            array.rows = Some(cell());
            array.lower_bounds =
                bounds.iter().map(|given| given.map_or_else(|| Bound::Cell(cell()), Bound::Constant)).collect();
            self.name_cache(&array, frame);
            self.arrays[id] = array;
        }
    }

    /// Pushes a row and an index into it, for NXLV or INDX.
    pub(super) fn element(&mut self, name: Name<'t>, subscripts: &'t [Expression<'t>]) -> Element {
        let unknown = Element { kind: Type::Unknown, row: Row::Formal };
        if !self.within_limit(subscripts.len(), limits::DIMENSIONS, "subscripts", name.span) {
            return unknown;
        }
        match self.meaning(name) {
            Meaning::Array(id) => {
                self.unpack_formal(id, subscripts.len());
                let Array { kind, origin, cell, rows, lower_bounds, .. } = self.arrays[id].clone();
                self.check_subscripts(name, subscripts.len(), lower_bounds.len(), origin);
                self.index(name, subscripts, &lower_bounds, |this| this.name_call(rows.unwrap_or(cell), &[]));
                let row = match origin {
                    Origin::Declared(_) | Origin::Formal(_, Passing::Value) => Row::Typed,
                    Origin::Formal(_, Passing::Name) => Row::Formal,
                    Origin::Save => Row::Plain,
                };
                Element { kind: kind.into(), row }
            }
            Meaning::Variable(cell, ValueType::Word) => {
                self.check_subscripts(name, subscripts.len(), 1, Origin::Save);
                self.index(name, subscripts, &[Bound::Constant(0)], |this| this.name_call(cell, &[]));
                Element { kind: Type::Word, row: Row::Plain }
            }
            // It may be an array only on some calls, so it cannot be unpacked on entry.
            Meaning::Formal(cell, Specification::Unspecified) => {
                let bounds: Vec<_> = (1..=subscripts.len() as i64).map(|k| Bound::InHeading(cell, k)).collect();
                self.index(name, subscripts, &bounds, |this| this.rows_in_heading(cell));
                unknown
            }
            other => {
                self.misused(name, &other, "an array");
                subscripts.iter().for_each(|subscript| self.subscript(subscript, Bound::Constant(0)));
                unknown
            }
        }
    }

    /// Pushes the index 0 and the first row of an array, and returns the type of its elements.
    pub(super) fn first_element(&mut self, name: Name<'t>) -> Type {
        let (heading, kind) = match self.meaning(name) {
            Meaning::Array(id) if !matches!(self.arrays[id].origin, Origin::Save) => {
                if let origin @ Origin::Declared(bounds) = self.arrays[id].origin {
                    self.check_subscripts(name, 1, bounds.len(), origin);
                }
                (self.arrays[id].cell, self.arrays[id].kind.into())
            }
            Meaning::Formal(cell, Specification::Unspecified) => (cell, Type::Unknown),
            other => {
                self.misused(name, &other, "an array");
                return Type::Unknown;
            }
        };
        self.emit("ZERO");
        self.rows_in_heading(heading);
        kind
    }

    /// Pushes the descriptor of what lies under some first subscripts of an array.
    pub(super) fn part_of_array(&mut self, row: &'t ArrayRow<'t>) -> Option<ArrayId> {
        let ArrayRow { name, ref subscripts, open } = *row;
        let meaning = self.meaning(name);
        let Meaning::Array(id) = meaning else {
            self.misused(name, &meaning, "an array");
            return None;
        };
        self.unpack_formal(id, subscripts.len() + open);
        let Array { origin, cell, rows, lower_bounds, .. } = self.arrays[id].clone();
        self.check_subscripts(name, subscripts.len() + open, lower_bounds.len(), origin);
        if subscripts.is_empty() {
            self.rows_in_heading(cell);
        } else {
            self.index(name, subscripts, &lower_bounds, |this| this.name_call(rows.unwrap_or(cell), &[]));
            self.emit("NXLN");
        }
        Some(id)
    }

    /// Takes an integer subscript, and leaves a descriptor of that element of the vector whose heading is in `cell`.
    pub(super) fn index_through_heading(&mut self, cell: Couple) {
        self.push_bound(Bound::InHeading(cell, 1));
        self.emit("SUBT");
        self.rows_in_heading(cell);
        self.emit("INDX");
    }

    fn check_subscripts(&mut self, name: Name, given: usize, dimensions: usize, origin: Origin) {
        if given != dimensions {
            let takes = if matches!(origin, Origin::Formal(..)) { "is first used with" } else { "takes" };
            let (whereabouts, wanted) = (self.whereabouts(name), counted(dimensions, "subscript"));
            let note = format!("`{}`{whereabouts} {takes} {wanted}, but here it has {given}.", name.text);
            self.error("wrong number of subscripts", name.span, note);
        }
    }

    /// Indexing is quickest with the row on top, so subscripts whose order cannot matter are pushed last one first.
    fn index(&mut self, name: Name, subscripts: &'t [Expression<'t>], bounds: &[Bound], rows: impl FnOnce(&mut Self)) {
        let early = if subscripts.iter().all(|subscript| self.is_quiet(subscript)) { subscripts.len() } else { 1 };
        let bound = |dimension: usize| bounds.get(dimension).copied().unwrap_or(Bound::Constant(0));
        (0..early).rev().for_each(|dimension| self.subscript(&subscripts[dimension], bound(dimension)));
        self.at(name.span);
        rows(self);
        for (dimension, subscript) in subscripts.iter().enumerate().skip(1) {
            self.emit("NXLN");
            if dimension >= early {
                self.subscript(subscript, bound(dimension));
                self.at(name.span);
            }
        }
    }

    /// Pushes a subscript less its lower bound, with the constants in both folded together.
    fn subscript(&mut self, subscript: &'t Expression<'t>, bound: Bound) {
        let role = format_args!("A subscript");
        let Bound::Constant(low) = bound else {
            self.whole_value(subscript, role);
            self.push_bound(bound);
            return self.emit("SUBT");
        };
        if let Some(index) = subscript.constant.and_then(|value| constant::apply(value, Infix::Minus, low)) {
            return self.integer(index);
        }
        if let Form::Chain(first, links) = &subscript.form
            && let Some((last, others)) = links.split_last()
            && matches!(last.operator, Infix::Plus | Infix::Minus)
            && let Some(offset) = last.operand.constant.and_then(|term| constant::apply(-low, last.operator, term))
        {
            let kind = self.chain(first, others);
            self.check(kind, Type::Real, first.span, role);
            self.round_unless_whole(kind);
            return self.add_constant(offset);
        }
        self.whole_value(subscript, role);
        self.add_constant(-low);
    }

    fn push_bound(&mut self, bound: Bound) {
        match bound {
            Bound::Constant(value) => self.integer(value),
            Bound::Cell(cell) => self.value_call(cell),
            Bound::InHeading(heading, dimension) => {
                self.integer(dimension);
                self.name_call(heading, &["NXLV"]);
            }
        }
    }
}

fn is_constant(pair: &BoundPair) -> bool {
    pair.lower.constant.is_some() && pair.upper.constant.is_some()
}

/// How the MCP is told the type of the elements.
fn kind_code(kind: ValueType) -> i64 {
    match kind {
        ValueType::Integer => 1,
        ValueType::Boolean => 2,
        ValueType::Double => 3,
        _ => 0,
    }
}
