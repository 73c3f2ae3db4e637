//! Actual parameters: whether one suits its formal, and the one word that is passed for it.
//!
//! | actual | passed as |
//! | --- | --- |
//! | anything simple, called by value | the operand |
//! | a variable | a reference, which for an integer has the bit that makes a store round |
//! | a label, a switch, a function without parameters | a reference to its PCW |
//! | another procedure | a reference to an adapter |
//! | an array, a string | a descriptor |
//! | a formal | the word that was passed for it |
//! | anything else | a reference to a thunk |
//!
//! A formal procedure's parameters cannot be checked here. Whichever of these words arrives for whichever formal, the
//! operators that use it fault on its tag, or on the kind that [`super::kinds`] has recorded in it.

use b6700_microcode::operator::ValueType;
use b6700_object::{Formal, Passing, Specification};
use b6700_tree::{ElementFetch, Expression, ExpressionKind, Fetch, Primitive, Symbol, Thunk, Type};

use super::arrays::Holder;
use super::categories::Category;
use super::kinds::Kind;
use super::meanings::{Meaning, Origin, POINTER, STRING_VARIABLE, described};
use super::nodes::contents;
use super::types::{Rules, may_stand_for};
use super::{Checker, Written, erroneous};
use crate::syntax::{ExpressionKind as Syntax, Name, Part};

/// A thunk is named by no more of its text than this many characters.
const NAME_LENGTH: usize = 100;

/// The place in a call for which an actual parameter stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub procedure: &'a str,
    pub formal: &'a str,
}

impl std::fmt::Display for Site<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "The parameter `{}` of `{}`", self.formal, self.procedure)
    }
}

/// The word for an actual parameter called by name, and the kind of value that it gives, if it gives one.
pub type Passed = (Expression, Option<Kind>);

/// A variable as an actual parameter.
pub fn reference_to(variable: &Symbol, kind: ValueType) -> Expression {
    let reference = Expression::variable(variable, Fetch::Reference, Type::Reference, None);
    if kind == ValueType::Integer { reference.then(Primitive::SetRounding, Type::Reference) } else { reference }
}

fn passed_thunk(thunk: Thunk) -> Expression {
    Expression::new(ExpressionKind::Thunk(Box::new(thunk)), Type::Reference)
}

impl<'t> Checker<'t> {
    pub(super) fn actual(&mut self, actual: Written<'t>, formal: &Formal, procedure: &str) -> Expression {
        let site = Site { procedure, formal: &formal.name };
        match (formal.passing, formal.specification) {
            (Passing::Value, Specification::Simple(ValueType::Closure)) => self.closure(actual),
            (Passing::Value, Specification::Simple(kind)) => self.value_as(actual, kind.into(), format_args!("{site}")),
            (Passing::Value, Specification::Label) => self.label(actual),
            (_, wanted) => self.by_name(actual, wanted, site),
        }
    }

    pub(super) fn by_name(&mut self, actual: Written<'t>, wanted: Specification, site: Site) -> Expression {
        let (passed, kind) = self.passed(actual, wanted, site);
        self.recording(passed, kind.and_then(|kind| kind.to_record(wanted)))
    }

    pub(super) fn passed(&mut self, actual: Written<'t>, wanted: Specification, site: Site) -> Passed {
        if wanted == STRING_VARIABLE {
            return (self.string_as_actual(actual), None);
        }
        let is_open = wanted == Specification::Unspecified;
        let category = if is_open { self.category(actual) } else { Category::Value };
        let is_simple_name =
            matches!(actual.kind, Syntax::Identifier(_)) && !matches!(self.find_named(actual), Some(Meaning::Array(_)));
        if !is_simple_name && (wanted == POINTER || category == Category::Pointer) {
            let pointer = self.pointer(actual);
            return (self.thunk(actual, pointer), None);
        }
        if let Some(part) = Part::specified_by(wanted).or_else(|| self.kind_of_part(actual).filter(|_| is_open)) {
            return (self.part(actual, part), None);
        }
        match (&actual.kind, wanted) {
            (Syntax::Row(row), _) => self.row_as_actual(row, wanted, site),
            (_, Specification::Simple(_) | Specification::Unspecified) if self.is_deck_constant(actual) => {
                self.constant_by_name(actual, wanted, site)
            }
            _ if self.goes_as_closure(actual, wanted) => self.closure_as_actual(actual, wanted),
            (Syntax::Identifier(name), _) => self.identifier_by_name(actual, *name, wanted, site),
            (Syntax::String(_), Specification::String | Specification::Unspecified) => (self.string(actual), None),
            (Syntax::String(_), _) => self.unsuitable(actual, "a string", wanted, site),
            (_, Specification::Simple(kind)) => self.expression_by_name(actual, kind.into(), site),
            _ if wanted == Specification::Label || category == Category::Label => {
                let label = self.label(actual);
                (self.thunk(actual, label), None)
            }
            _ if category == Category::VariableOrLabel => {
                let reference = self.variable_or_label(actual);
                let (reference, kind) = self.with_its_kind(reference, actual.span);
                (self.thunk(actual, reference), Some(kind))
            }
            (_, Specification::Unspecified) => self.expression_by_name(actual, Type::Unspecified, site),
            // The MCP may build a descriptor for itself.
            (_, Specification::String | Specification::Array(_)) if self.system => match self.single_value(actual) {
                word @ Expression { ty: Type::Word | Type::Unspecified, .. } => (word, None),
                _ => self.unsuitable(actual, "an expression", wanted, site),
            },
            _ => self.unsuitable(actual, "an expression", wanted, site),
        }
    }

    /// A thunk that faults if it is called with parameters. One must if it gives a reference, or if its formal may be
    /// used as a procedure.
    pub(super) fn thunk(&self, actual: Written, value: Expression) -> Expression {
        passed_thunk(Thunk {
            text: self.excerpt(actual.span, NAME_LENGTH),
            value,
            counts_parameters: true,
            span: actual.span,
        })
    }

    /// A thunk for a formal that is known to be a simple value, which need not count its parameters.
    pub(super) fn value_thunk(&self, actual: Written, value: Expression) -> Expression {
        passed_thunk(Thunk {
            text: self.excerpt(actual.span, NAME_LENGTH),
            value,
            counts_parameters: false,
            span: actual.span,
        })
    }

    pub(super) fn expression_by_name(&mut self, actual: Written<'t>, wanted: Type, site: Site) -> Passed {
        let role = format_args!("{site}");
        let Syntax::Subscripted(name, subscripts) = &actual.kind else {
            let value = if wanted == Type::Double { self.precise_value(actual) } else { self.any_value(actual) };
            let value = self.require(value, wanted, actual.span, role);
            let (value, kind) = self.with_its_kind(value, actual.span);
            // The procedure converts the value, but cannot give back digits that have been lost.
            let value = match wanted {
                Type::Integer => self.exact_or_too_large(value),
                Type::Double | Type::Unspecified => self.unrounded(value),
                _ => value,
            };
            return match wanted {
                Type::Unspecified => (self.thunk(actual, value), Some(kind)),
                _ => (self.value_thunk(actual, value), None),
            };
        };
        let Some(found) = self.element(*name, subscripts) else { return (erroneous(), None) };
        let element = Expression::new(ExpressionKind::Element(found.element, ElementFetch::Reference), found.ty);
        let element = self.require(element, wanted, actual.span, role);
        let (element, kind) = self.with_its_kind(element, actual.span);
        let mut reference = Expression { ty: Type::Reference, ..element };
        if found.holder == Holder::Actual && self.loses_rounding(found.ty, wanted) {
            reference = reference.then(Primitive::RoundThrough, Type::Reference);
        }
        (self.thunk(actual, reference), Some(kind).filter(|_| wanted == Type::Unspecified))
    }

    /// An integer formal's actual may be real. Passed on as it is, it would be rounded only by another integer formal.
    fn loses_rounding(&self, formal: Type, wanted: Type) -> bool {
        formal == Type::Integer && wanted != Type::Integer && !self.system
    }

    fn identifier_by_name(&mut self, actual: Written<'t>, name: Name<'t>, wanted: Specification, site: Site) -> Passed {
        let meaning = self.meaning(name);
        let wanted_type = if let Specification::Simple(kind) = wanted { kind.into() } else { Type::Unspecified };
        let is = match &meaning {
            // Where a value is wanted, a closure is called like any function without parameters.
            _ if meaning.holding(ValueType::Closure).is_some()
                && wanted_type != Type::Unspecified
                && !wanted_type.is_opaque() =>
            {
                return self.expression_by_name(actual, wanted_type, site);
            }
            Meaning::Variable(word, ValueType::Word)
                if matches!(wanted, Specification::String | Specification::Array(_)) =>
            {
                return (Expression::variable(word, Fetch::Word, Type::Word, None), None);
            }
            Meaning::Variable(_, kind) | Meaning::Constant(_, kind) => Specification::Simple(*kind),
            Meaning::Formal(_, specification) => *specification,
            Meaning::Array(array) => Specification::Array(array.element),
            Meaning::Procedure(procedure) => Specification::Procedure(procedure.signature.result),
            Meaning::Operator(_, operator, _) => {
                Specification::Procedure(operator.leaves.first().map(|result| result.kind))
            }
            Meaning::Label(_) => Specification::Label,
            Meaning::Switch(_) => Specification::Switch,
            _ => return (self.misused(name, &meaning, "an actual parameter"), None),
        };
        if !may_stand_for(is, wanted) {
            let is = if let Specification::Simple(_) = is { described(is) + " variable" } else { described(is) };
            return self.unsuitable(actual, &is, wanted, site);
        }
        let kind = match (&meaning, is) {
            (Meaning::Procedure(_) | Meaning::Operator(..), Specification::Procedure(None)) => {
                Kind::of_type(Type::Nothing)
            }
            _ => Kind::of_formal(is),
        };
        let passed = match &meaning {
            Meaning::Variable(variable, kind) => reference_to(variable, *kind),
            Meaning::Formal(formal, Specification::Simple(kind))
                if self.loses_rounding((*kind).into(), wanted_type) =>
            {
                let reference = Expression::variable(formal, Fetch::Address, Type::Reference, None);
                self.thunk(actual, reference.then(Primitive::RoundThrough, Type::Reference))
            }
            Meaning::Formal(formal, _) => contents(formal),
            Meaning::Array(array) if array.origin == Origin::Save => {
                self.refuse("array without a heading", name.span, "An array of the outer block is passed as a word.")
            }
            Meaning::Array(array) => contents(&array.symbol),
            Meaning::Label(symbol) | Meaning::Switch(symbol) => {
                Expression::variable(symbol, Fetch::Reference, Type::Reference, None)
            }
            Meaning::Procedure(procedure)
                if wanted_type == Type::Unspecified || procedure.signature.formals.is_empty() =>
            {
                self.procedure_as_actual(procedure, name.span)
            }
            Meaning::Operator(symbol, operator, _) if wanted_type == Type::Unspecified => {
                let adapter = self.operator_adapter(name, symbol, operator);
                adapter.map_or_else(erroneous, |adapter| {
                    Expression::new(ExpressionKind::Adapter(adapter, name.span), Type::Reference)
                })
            }
            _ => return self.expression_by_name(actual, wanted_type, site),
        };
        (passed, Some(kind))
    }

    fn unsuitable(&mut self, actual: Written, is: &str, wanted: Specification, site: Site) -> Passed {
        let wanted = match wanted {
            Specification::Simple(kind) => Type::from(kind).describe().to_owned(),
            other => described(other),
        };
        (self.refuse("type mismatch", actual.span, format!("{site} must be {wanted}, but this is {is}.")), None)
    }
}
