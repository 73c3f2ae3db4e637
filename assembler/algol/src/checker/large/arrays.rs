//! Declaring arrays, giving one the rows of another, and `SIZE` and `RESIZE`.

use std::rc::Rc;

use b6700_microcode::layout::LENGTH;
use b6700_microcode::operator::ValueType;
use b6700_object::Cell;
use b6700_source::Span;
use b6700_tree::{Arrays, BoundPair, Declaration, Expression, ExpressionKind, Primitive, Storage, Symbol, Type};

use super::characters::{measure, measure_of, per_word};
use super::followed_by;
use crate::checker::declarations::{Pending, complete};
use crate::checker::meanings::{Array, Meaning, Origin, stored};
use crate::checker::nodes::{contents, integer_in, logical, proper_system_call, row_descriptor, stored_in};
use crate::checker::{Checker, Written, counted, erroneous};
use crate::limits;
use crate::syntax::{ArrayItem, ArrayRow, ExpressionKind as Syntax, Name};

/// An array, or what lies under some of its first subscripts.
pub struct Rows {
    pub descriptor: Expression,
    pub array: Rc<Array>,
    /// How many subscripts are left open, and how many the array has in all.
    pub open: usize,
    pub dimensions: usize,
}

impl Rows {
    fn is_row_of_characters(&self) -> bool {
        self.open == 1 && self.array.holds_characters()
    }
}

/// How many subscripts are left open by an array's name, or by a part of it such as `A[I,*]`.
pub fn open_dimensions(written: Written, array: &Array) -> usize {
    if let Syntax::Row(row) = &written.kind { row.open } else { array.dimensions() }
}

/// The declaration of an array of one dimension.
pub fn vector(symbol: &Symbol, element: ValueType, storage: Storage, bounds: BoundPair) -> Declaration {
    Declaration::Arrays(Arrays {
        symbols: vec![symbol.clone()],
        element: stored(element),
        storage,
        bounds: vec![bounds],
    })
}

pub fn from_zero(words: i64) -> BoundPair {
    BoundPair { lower: Expression::integer(0), upper: Expression::integer(words - 1) }
}

impl<'t> Checker<'t> {
    pub(super) fn declare_array_item(
        &mut self,
        item: &'t ArrayItem<'t>,
        element: ValueType,
        own: bool,
        pending: &mut Vec<Pending<'t>>,
    ) {
        match item {
            ArrayItem::Segment(segment) => {
                let (symbols, storage) = self.declare_arrays(segment, element, own);
                pending.push(Box::new(move |this| {
                    let mut declaration = this.arrays(segment, symbols, stored(element), storage);
                    if let (Declaration::Arrays(Arrays { bounds, .. }), true) =
                        (&mut declaration, stored(element) != element)
                    {
                        let last = bounds.pop().map(|last| this.word_bounds(last, element, segment.names[0].span));
                        bounds.extend(last);
                    }
                    declaration
                }));
            }
            ArrayItem::Borrowing(names, lower_bounds, source) => {
                if own {
                    self.error(
                        "misplaced `OWN`",
                        names[0].span,
                        "An array that has another's rows cannot outlast them.",
                    );
                }
                for &name in names {
                    let array = self.declare_borrowing(name, element, lower_bounds, pending);
                    match source {
                        Some(source) => pending.push(Box::new(move |this| Declaration::Preparation {
                            call: this.borrowing(&array, source),
                            span: name.span,
                        })),
                        None => _ = self.large.array_references.insert(array.symbol.clone()),
                    }
                }
            }
        }
    }

    pub(super) fn declare_array(&mut self, name: Name<'t>, element: ValueType, lower_bounds: &[i64]) -> Rc<Array> {
        let lower_bounds = lower_bounds.iter().copied().map(Some).collect::<Vec<_>>().into();
        let symbol = self.symbol(name.text, name.span);
        let array = Rc::new(Array { symbol, element, origin: Origin::Declared, lower_bounds });
        self.declare(name, Meaning::Array(array.clone()));
        array
    }

    fn declare_borrowing(
        &mut self,
        name: Name<'t>,
        element: ValueType,
        lower_bounds: &[i64],
        pending: &mut Vec<Pending<'t>>,
    ) -> Rc<Array> {
        self.within_limit(lower_bounds.len(), limits::DIMENSIONS, "dimensions", name.span);
        self.refuse_pointer(element, name.span);
        self.refuse_opaque(element, name.span);
        let array = self.declare_array(name, element, lower_bounds);
        let pair = |(&lower, dimension): (&i64, usize)| {
            let lower =
                if array.holds_characters() && dimension == lower_bounds.len() { measure(lower, 0) } else { lower };
            BoundPair { lower: Expression::integer(lower), upper: Expression::integer(lower) }
        };
        let (symbols, bounds) = (vec![array.symbol.clone()], lower_bounds.iter().zip(1..).map(pair).collect());
        let arrays = Arrays { symbols, element: stored(element), storage: Storage::Borrowed, bounds };
        pending.push(complete(Declaration::Arrays(arrays)));
        array
    }

    /// An array of the current frame that the program cannot name.
    pub(super) fn hidden_array(&mut self, name: &str, words: i64, span: Span) -> Symbol {
        let symbol = self.symbol(&format!("{}{name}", Cell::HIDDEN), span);
        self.locals.arrays.push(vector(&symbol, ValueType::Word, Storage::Local, from_zero(words)));
        symbol
    }

    pub(super) fn rows(&mut self, written: Written<'t>) -> Option<Rows> {
        let (name, subscripts) = match &written.bare().kind {
            Syntax::Identifier(name) => (*name, &[][..]),
            Syntax::Row(ArrayRow { name, subscripts, .. }) => (*name, &subscripts[..]),
            _ => {
                self.error("expected an array", written.span, "That is an array's name, or a row such as `A[I,*]`.");
                return None;
            }
        };
        let array = match self.meaning(name) {
            Meaning::Array(array) if array.element != ValueType::Text || self.large.is_in_library() => array,
            other => {
                self.misused(name, &other, "an array");
                return None;
            }
        };
        let open = open_dimensions(written.bare(), &array);
        let descriptor = row_descriptor(self.within(name, &array, subscripts, open));
        Some(Rows { descriptor, array, open, dimensions: subscripts.len() + open })
    }

    /// Gives `array` the rows of `source`.
    fn borrowing(&mut self, array: &Array, source: Written<'t>) -> Expression {
        let Some(rows) = self.rows(source) else { return erroneous() };
        let dimensions = array.dimensions();
        if rows.open != dimensions {
            let (name, wanted) = (array.symbol.name(), counted(dimensions, "dimension"));
            self.error(
                "wrong number of dimensions",
                source.span,
                format!("`{name}` has {wanted}, but this has {}.", rows.open),
            );
        }
        self.refuse_opaque(rows.array.element, source.span);
        if (array.element == ValueType::Double) != (rows.array.element == ValueType::Double) {
            self.error("type mismatch", source.span, "An array of doubles shares its rows only with another.");
        }
        let borrow =
            Expression::new(ExpressionKind::Borrow(array.symbol.clone(), Box::new(rows.descriptor)), Type::Nothing);
        if !array.holds_characters() {
            return borrow;
        }
        // A count that does not suit the row's length is ignored, so zero means all the characters of its words.
        let is_alike = rows.array.element == array.element;
        let other = if is_alike { measure_of(&rows.array.symbol, rows.dimensions) } else { Expression::integer(0) };
        let actuals = [contents(&array.symbol), Expression::integer(dimensions as i64), other];
        followed_by(borrow, self.library_call("takeCount", actuals, source.span))
    }

    pub(super) fn reference_assignment(&mut self, left: Written<'t>, array: &Array, source: Written<'t>) -> Expression {
        let depth = |array: &Array| self.depth_of(array.symbol.name());
        if self.array_of(source.bare()).is_some_and(|rows| depth(&rows) > depth(array)) {
            let note =
                format!("`{}` is declared further out, so it would outlast these rows.", self.text.slice(left.span));
            return self.refuse("array of an inner block", source.span, note);
        }
        self.borrowing(array, source)
    }

    /// The number of elements in the first dimension that is left open.
    pub(super) fn size(&mut self, written: Written<'t>) -> Expression {
        let Some(rows) = self.rows(written) else { return erroneous() };
        let (holds_characters, element) = (rows.is_row_of_characters(), rows.array.element);
        let length =
            rows.descriptor.then(Primitive::Isolate(LENGTH.top().into(), LENGTH.width().into()), Type::Integer);
        if holds_characters {
            let actuals =
                [length, measure_of(&rows.array.symbol, rows.dimensions), Expression::integer(per_word(element))];
            self.library_call("charactersIn", actuals, written.span)
        } else if rows.open == 1 && element == ValueType::Double {
            length.with(Primitive::Quotient, [Expression::integer(2)], Type::Integer, None)
        } else {
            length
        }
    }

    /// Gives a row another length. Without one, it keeps the length that it has.
    pub(super) fn resize(&mut self, written: Written<'t>, length: Option<Written<'t>>, retains: bool) -> Expression {
        self.refuse_value_array(written);
        let Some(rows) = self.rows(written) else { return erroneous() };
        if rows.open > 1 {
            return self.refuse(
                "expected a row",
                written.span,
                "Only a row of elements can be resized, as in `A[I,*]`.",
            );
        }
        self.refuse_opaque(rows.array.element, written.span);
        let Some(length) = length.map(|length| self.value_as(length, Type::Integer, format_args!("A length"))) else {
            return proper_system_call("emptyrow", [rows.descriptor]);
        };
        if !rows.is_row_of_characters() {
            return proper_system_call("resizerow", [rows.descriptor, length, logical(retains)]);
        }
        let count = self.hidden_variable("count", ValueType::Integer, written.span);
        let per_word = Expression::integer(per_word(rows.array.element));
        let words = self.library_call("wordsFor", [stored_in(&count, length), per_word], written.span);
        let resizing = proper_system_call("resizerow", [rows.descriptor, words, logical(retains)]);
        // The rows of a larger array share one measure, so such a row counts all the characters of its words.
        if rows.dimensions > 1 {
            return resizing;
        }
        let actuals = [contents(&rows.array.symbol), Expression::integer(1), integer_in(&count)];
        followed_by(resizing, self.library_call("takeCount", actuals, written.span))
    }
}
