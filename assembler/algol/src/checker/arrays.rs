//! Arrays: their declarations, and subscripts.

use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_object::{Passing, Specification};
use b6700_tree::{
    ArrayAccess, Arrays, BoundPair, Declaration, Element, ElementFetch, Expression, ExpressionKind, Storage, Subscript,
    Symbol, Type,
};

use super::meanings::{Array, Meaning, Origin};
use super::types::as_specified;
use super::{Checker, Written, counted, erroneous};
use crate::limits;
use crate::syntax::{self, ArraySegment, ExpressionKind as Syntax, Infix, Name};

/// A constant term and a lower bound are folded together only if both are smaller than this. Then the rest of the
/// subscript is out of range if it has outgrown an integer, so no check is lost.
const FOLDED: u64 = 1 << 37;

/// A subscripted variable.
pub struct Subscripted {
    pub element: Rc<Element>,
    pub ty: Type,
    pub holder: Holder,
}

/// What a variable lies in, as far as that matters to reading and writing it.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    /// A row of the variable's own type, whose descriptor rounds what is stored if that is `integer`.
    Row,
    /// An actual parameter, whose type may differ.
    Actual,
    /// A cell, or a row of plain words.
    Plain,
}

impl<'t> Checker<'t> {
    pub(super) fn declare_arrays(
        &mut self,
        segment: &'t ArraySegment<'t>,
        element: ValueType,
        own: bool,
    ) -> (Vec<Symbol>, Storage) {
        let (bounds, span) = (&segment.bounds, segment.names[0].span);
        self.within_limit(bounds.len(), limits::DIMENSIONS, "dimensions", span);
        self.refuse_pointer(element, span);
        if element == ValueType::Closure {
            let note = "Rows go to disk, where the collector cannot see them. Link closures in a list.";
            self.error("array of closures", span, note);
        }
        let is_constant = bounds.iter().all(|pair| pair.lower.constant.is_some() && pair.upper.constant.is_some());
        let (storage, origin) = match own {
            _ if self.at_system_level() => (Storage::Save, Origin::Save),
            true => (Storage::Own, Origin::Declared),
            false if self.frame.is_on_heap() => (Storage::Heap, Origin::Declared),
            false => (Storage::Local, Origin::Declared),
        };
        if storage == Storage::Save {
            if !matches!(&bounds[..], [pair] if pair.lower.constant.is_some()) || element == ValueType::Double {
                let note =
                    "An array of the MCP's outer block has one dimension, a constant lower bound and no doubles.";
                self.error("array cannot be a save array", span, note);
            }
        } else if self.system && (own || element == ValueType::Word) {
            self.error("misplaced array", span, "The MCP declares own arrays and word arrays in its outer block.");
        } else if own && !is_constant {
            let note = "An own array is made once, before the program starts, so its bounds are integer constants.";
            self.error("own array with computed bounds", span, note);
        }
        let lower_bounds: Vec<_> = bounds.iter().take(limits::DIMENSIONS).map(|pair| pair.lower.constant).collect();
        let array = |symbol| {
            Meaning::Array(Rc::new(Array { symbol, element, origin, lower_bounds: lower_bounds.clone().into() }))
        };
        (segment.names.iter().map(|&name| self.declare_new(name, array)).collect(), storage)
    }

    pub(super) fn arrays(
        &mut self,
        segment: &'t ArraySegment<'t>,
        symbols: Vec<Symbol>,
        element: ValueType,
        storage: Storage,
    ) -> Declaration {
        self.scopes.in_bounds = matches!(storage, Storage::Local | Storage::Heap);
        let mut bound = |written| self.value_as(written, Type::Integer, format_args!("A bound"));
        let bounds = segment
            .bounds
            .iter()
            .map(|pair| BoundPair { lower: bound(&pair.lower), upper: bound(&pair.upper) })
            .collect();
        self.scopes.in_bounds = false;
        Declaration::Arrays(Arrays { symbols, element, storage, bounds })
    }

    /// The value of a subscripted variable.
    pub(super) fn subscripted(&mut self, name: Name<'t>, subscripts: &'t [syntax::Expression<'t>]) -> Expression {
        let Some(Subscripted { element, ty, holder }) = self.element(name, subscripts) else { return erroneous() };
        let read = |fetch| move |ty| Expression::new(ExpressionKind::Element(element, fetch), ty);
        let value = match ty {
            Type::Word => read(ElementFetch::Word)(ty),
            // A double that has never been assigned to is a single zero.
            Type::Double => as_specified(ValueType::Double, read(ElementFetch::Double)),
            Type::Integer if holder == Holder::Actual => as_specified(ValueType::Integer, read(ElementFetch::Value)),
            _ => read(ElementFetch::Value)(ty),
        };
        self.if_readable(value, name.span)
    }

    pub(super) fn element(&mut self, name: Name<'t>, subscripts: &'t [syntax::Expression<'t>]) -> Option<Subscripted> {
        if !self.within_limit(subscripts.len(), limits::DIMENSIONS, "subscripts", name.span) {
            return None;
        }
        let (element, ty, holder) = match self.meaning(name) {
            Meaning::Array(array) if array.holds_characters() => {
                self.readable(Type::Pointer, name.span);
                return None;
            }
            Meaning::Array(array) => {
                let holder = match array.origin {
                    Origin::Declared | Origin::Formal(Passing::Value) => Holder::Row,
                    Origin::Formal(Passing::Name) => Holder::Actual,
                    Origin::Save => Holder::Plain,
                };
                (self.within(name, &array, subscripts, 0), array.element.into(), holder)
            }
            Meaning::Variable(row, ValueType::Word) => {
                self.check_subscripts(name, subscripts.len(), 1, Origin::Save);
                (self.indexed(name, &row, ArrayAccess::Descriptor, subscripts, &[Some(0)]), Type::Word, Holder::Plain)
            }
            Meaning::Formal(formal, Specification::Unspecified) => (
                self.indexed(name, &formal, ArrayAccess::Unspecified, subscripts, &[]),
                Type::Unspecified,
                Holder::Actual,
            ),
            other => {
                self.misused(name, &other, "an array");
                subscripts.iter().for_each(|subscript| _ = self.subscript(subscript, None));
                return None;
            }
        };
        Some(Subscripted { element, ty, holder })
    }

    /// What lies under some first subscripts of an array, when so many more are left open.
    pub(super) fn within(
        &mut self,
        name: Name,
        array: &Array,
        subscripts: &'t [syntax::Expression<'t>],
        open: usize,
    ) -> Rc<Element> {
        let lower_bounds = array.lower_bounds.get_or_init(|| vec![None; subscripts.len() + open]);
        self.check_subscripts(name, subscripts.len() + open, lower_bounds.len(), array.origin);
        self.indexed(name, &array.symbol, ArrayAccess::Declared, subscripts, lower_bounds)
    }

    fn indexed(
        &mut self,
        name: Name,
        array: &Symbol,
        access: ArrayAccess,
        written: &'t [syntax::Expression<'t>],
        lower_bounds: &[Option<i64>],
    ) -> Rc<Element> {
        let in_any_order = written.iter().all(|subscript| self.is_quiet(subscript));
        let subscripts =
            written.iter().enumerate().map(|(at, one)| self.subscript(one, lower_bounds.get(at).copied().flatten()));
        Rc::new(Element {
            array: array.clone(),
            object: None,
            access,
            subscripts: subscripts.collect(),
            in_any_order,
            span: name.span,
        })
    }

    pub(super) fn check_subscripts(&mut self, name: Name, given: usize, dimensions: usize, origin: Origin) {
        if given != dimensions {
            let takes = if matches!(origin, Origin::Formal(_)) { "is first used with" } else { "takes" };
            let (whereabouts, wanted) = (self.whereabouts(name), counted(dimensions, "subscript"));
            let note = format!("`{}`{whereabouts} {takes} {wanted}, but here it has {given}.", name.text);
            self.error("wrong number of subscripts", name.span, note);
        }
    }

    /// A last term that is a constant is kept apart, so that it can be folded into a constant lower bound.
    fn subscript(&mut self, written: Written<'t>, lower_bound: Option<i64>) -> Subscript {
        if let Some(value) = self.kept_subscript(written) {
            return Subscript { value, plus: None };
        }
        let (role, is_small) = (format_args!("A subscript"), |constant: &i64| constant.unsigned_abs() < FOLDED);
        if let (Syntax::Chain(first, links), None, Some(_)) =
            (&written.kind, written.constant, lower_bound.filter(is_small))
            && let Some((last, others)) = links.split_last()
            && let (Infix::Plus | Infix::Minus, Some(term)) = (last.operator, last.operand.constant.filter(is_small))
        {
            let value = self.chain(first, others);
            let value = self.require(value, Type::Real, first.span, role);
            return Subscript {
                value: self.made_whole(value),
                plus: Some(if last.operator == Infix::Plus { term } else { -term }),
            };
        }
        Subscript { value: self.whole_value(written, role), plus: None }
    }
}
