//! Arrays of characters: `EBCDIC`, `ASCII` and `HEX`.
//!
//! Such an array is made as one of words, which are only ever reached through pointers. So the lower bound of its last
//! dimension is free to hold what the row's descriptor cannot: its *measure*, which is the number of characters plus
//! 2^20 times the subscript of the first. `os/large/basic/arrays.alg` takes it apart.

use std::rc::Rc;

use b6700_microcode::layout::LENGTH;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::Span;
use b6700_tree::{
    ArrayAccess, BoundPair, Element, ElementFetch, Expression, ExpressionKind, Primitive, Subscript, Symbol, Type,
};

use crate::checker::categories::Category;
use crate::checker::meanings::{Array, Meaning};
use crate::checker::nodes::{integer_in, row_descriptor, stored_in};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ArrayRow, DIGITS_PER_WORD, ExpressionKind as Syntax, Name};

/// No first subscript is further from zero, so that a measure is an integer.
const FURTHEST_FIRST: i64 = 250_000;

pub fn measure(first: i64, count: i64) -> i64 {
    (first.clamp(-FURTHEST_FIRST, FURTHEST_FIRST) << LENGTH.width()) + count
}

pub fn per_word(element: ValueType) -> i64 {
    if element == ValueType::Hex { DIGITS_PER_WORD as i64 } else { Word::CHARACTERS as i64 }
}

/// The bounds of a row of words for so many characters.
pub fn constant_bounds(first: i64, count: i64, element: ValueType) -> BoundPair {
    let (lower, words) = (measure(first, count), (count + per_word(element) - 1) / per_word(element));
    BoundPair { lower: Expression::integer(lower), upper: Expression::integer(lower + words - 1) }
}

/// The measure in an array's heading.
pub fn measure_of(array: &Symbol, dimensions: usize) -> Expression {
    let subscripts = vec![Subscript { value: Expression::integer(dimensions as i64), plus: None }];
    let (array, access, span) = (array.clone(), ArrayAccess::Descriptor, array.span());
    let element = Element { array, object: None, access, subscripts, in_any_order: true, span };
    Expression::new(ExpressionKind::Element(Rc::new(element), ElementFetch::Value), Type::Integer)
}

/// A pointer to the first character of an array of one dimension.
pub fn start_of(array: &Symbol, span: Span) -> Expression {
    let row = Expression::new(ExpressionKind::Rows(array.clone()), Type::Reference);
    Expression::new(ExpressionKind::PointerToRow(Box::new(row), span), Type::Pointer)
}

impl<'t> Checker<'t> {
    /// The array that a name, an element or a row is of, if that holds characters.
    pub(in crate::checker) fn character_array(&self, written: Written) -> Option<Rc<Array>> {
        self.array_of(written).filter(|array| self.text.is_large && array.holds_characters())
    }

    pub(super) fn array_of(&self, written: Written) -> Option<Rc<Array>> {
        let (Syntax::Identifier(name) | Syntax::Subscripted(name, _) | Syntax::Row(ArrayRow { name, .. })) =
            written.kind
        else {
            return None;
        };
        if let Meaning::Array(array) = self.find(name.text)? { Some(array) } else { None }
    }

    /// The bounds in words for bounds in characters.
    pub(super) fn word_bounds(
        &mut self,
        BoundPair { lower, upper }: BoundPair,
        element: ValueType,
        span: Span,
    ) -> BoundPair {
        if let Some((first, last)) = lower.constant().zip(upper.constant()) {
            let count = (last - first + 1).max(0);
            if first.abs() > FURTHEST_FIRST || count > LENGTH.mask() as i64 {
                let note = "A row has at most 1,048,575 characters, and its lower bound is within 250,000 of zero.";
                self.error("too many characters", span, note);
            }
            return constant_bounds(first, count.min(LENGTH.mask() as i64), element);
        }
        let variable = self.hidden_variable("measure", ValueType::Integer, span);
        let lower = stored_in(&variable, self.library_call("measureFor", [lower, upper], span));
        let upper =
            self.library_call("lastWordFor", [integer_in(&variable), Expression::integer(per_word(element))], span);
        BoundPair { lower, upper }
    }

    /// A pointer to an element of an array of characters, or to the start of a row.
    pub(in crate::checker) fn character_pointer(&mut self, place: Written<'t>, array: &Array) -> Expression {
        let (name, leading, last) = match &place.kind {
            Syntax::Subscripted(name, subscripts) => (*name, &subscripts[..subscripts.len() - 1], subscripts.last()),
            Syntax::Row(ArrayRow { name, subscripts, open: 1 }) => (*name, &subscripts[..], None),
            Syntax::Identifier(name) => (*name, &[][..], None),
            _ => return self.refuse("expected a row", place.span, "Only the last subscript can be a `*` here."),
        };
        // This complains if the array cannot be used yet, as in a bound.
        self.meaning(name);
        let row = row_descriptor(self.within(name, array, leading, 1));
        let mut pointer = Expression::new(ExpressionKind::PointerToRow(Box::new(row), name.span), Type::Pointer);
        if array.element == ValueType::Hex {
            pointer = pointer.then(Primitive::ToFourBits, Type::Pointer);
        }
        let Some(last) = last else { return pointer };
        let subscript = self.index(last, format_args!("A subscript"));
        let offset = match array.lower_bounds.get().and_then(|bounds| *bounds.last()?) {
            Some(0) => subscript,
            Some(first) => subscript.with(Primitive::Subtract, [Expression::integer(first)], Type::Wide, None),
            None => {
                let first = self.library_call("firstIn", [measure_of(&array.symbol, leading.len() + 1)], name.span);
                subscript.with(Primitive::Subtract, [first], Type::Wide, None)
            }
        };
        pointer.with(Primitive::Skip, [offset], Type::Pointer, Some(name.span))
    }

    /// `POINTER(A)`, or `POINTER(A, 4)` for its hexadecimal digits.
    pub(in crate::checker) fn large_pointer_function(
        &mut self,
        name: Name,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Expression {
        let (place, size) = match actuals {
            [place] => (place.bare(), None),
            [place, size] => (place.bare(), Some(size)),
            _ => {
                self.check_count(name, 1, actuals.len());
                return erroneous();
            }
        };
        let array = self.array_of(place);
        let is_pointer = array.is_none() && self.category(place) == Category::Pointer;
        let pointer = if is_pointer { self.pointer(place) } else { self.pointer_into(place) };
        let Some(size) = size else { return pointer };
        match (size.constant, array.map(|array| array.element == ValueType::Hex)) {
            (Some(4), Some(false)) => pointer.then(Primitive::ToFourBits, Type::Pointer),
            (Some(4), Some(true)) | (Some(7 | 8), Some(false)) => pointer,
            (Some(4 | 7 | 8), _) => {
                let note = "Make the pointer from an array of words, or declare one that is equivalent.";
                self.refuse("size of characters cannot be changed", place.span, note)
            }
            _ => self.refuse("unknown character size", size.span, "Characters have 8 bits or 4."),
        }
    }
}
