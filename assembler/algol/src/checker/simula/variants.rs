//! The standard's procedures that take parameters of more than one type.
//!
//! Simula cannot declare such a procedure, so the library declares it for reals, and has a variant for each other type.
//! A variant's name has a suffix for the type of its values, which they all share, and one for each array. So
//! `_max_integer` is called in the place of `max` for two integers, and `_linear_real_long` in the place of `linear`
//! when only the second array is long.

use std::rc::Rc;
use std::slice;

use b6700_tree::{ClassId, Expression, Form, Type};

use super::calls::invocation;
use super::designators::{Designator, written_formals};
use crate::checker::actuals::Site;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Formal, Mode, Quantity, cell_for};
use crate::checker::types::Rules;
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::Name;

/// The suffix for each type that may be given for a real.
const SUFFIXES: [(Type, &str); 6] = [
    (Type::Real, "real"),
    (Type::Integer, "integer"),
    (Type::Double, "long"),
    (Type::Boolean, "boolean"),
    (Type::Character, "character"),
    (Type::Text, "text"),
];

/// An actual parameter, checked as far as it can be before the variant is known.
enum Given {
    /// It has yet to be converted to the type of the variant's formal.
    Value(Expression),
    /// With the type of its elements.
    Array(Expression, Type),
    /// What is called by name is passed alike to every variant.
    Name(Vec<Expression>),
}

impl<'t> Checker<'t> {
    pub(super) fn has_variants(&self, Designator { quantity, whose, .. }: &Designator) -> bool {
        let is_of_library = quantity.symbol.number().is_ok() && self.text.source(quantity.symbol.span()).is_library();
        let exists = |name: String| {
            whose.class().map_or_else(|| self.library_declares(&name), |class| self.attribute(class, &name).is_ok())
        };
        let formals = written_formals(quantity, whose);
        is_of_library
            && SUFFIXES
                .iter()
                .any(|&(ty, _)| variant_name(quantity, formals, std::iter::repeat(ty)).is_some_and(exists))
    }

    pub(super) fn call_of_variant(&mut self, designator: Designator<'t>) -> Expression {
        let Designator { name, quantity, whose, actuals } = designator;
        let formals = written_formals(&quantity, &whose);
        if !self.check_count(name, formals.len(), actuals.len()) {
            return erroneous();
        }
        let given: Vec<_> =
            actuals.iter().zip(formals).map(|(actual, formal)| self.given(name, actual, formal)).collect();
        let variant = variant_name(&quantity, formals, given.iter().map(Given::ty));
        let chosen = variant.and_then(|variant| self.variant_called(&variant, whose.class())).unwrap_or(quantity);
        let mut passed = Vec::new();
        for ((given, actual), formal) in given.into_iter().zip(actuals).zip(written_formals(&chosen, &whose)) {
            match given {
                Given::Value(value) => {
                    let site = Site { procedure: name.text, formal: &formal.name };
                    let value = self.require(value, formal.ty, actual.span, format_args!("{site}"));
                    passed.push(self.convert(value, formal.ty));
                }
                Given::Array(array, _) => passed.push(array),
                Given::Name(words) => passed.extend(words),
            }
        }
        invocation(name, &chosen, whose, passed)
    }

    fn given(&mut self, procedure: Name<'t>, actual: Written<'t>, formal: &Formal) -> Given {
        if formal.form == Form::Array {
            let (array, element) = self.whole_array(actual.bare());
            if ![Type::Real, Type::Double, Type::Unspecified].contains(&element) {
                let site = Site { procedure: procedure.text, formal: &formal.name };
                self.error("type mismatch", actual.span, format!("{site} is an array of reals."));
            }
            Given::Array(array, element)
        } else if formal.mode == Mode::Name {
            Given::Name(self.simula_actuals(procedure, slice::from_ref(formal), slice::from_ref(actual)))
        } else {
            Given::Value(self.any_value(actual))
        }
    }

    /// The variant of an attribute is an attribute of the same class.
    fn variant_called(&mut self, name: &str, class: Option<ClassId>) -> Option<Rc<Quantity>> {
        let Some(class) = class else { return self.library_quantity(name) };
        let Meaning::Quantity(variant, _) = self.attribute(class, name).ok()?.meaning else { return None };
        Some(variant)
    }
}

impl Given {
    fn ty(&self) -> Type {
        match self {
            Given::Value(value) => value.ty,
            Given::Array(_, element) => *element,
            Given::Name(_) => Type::Unspecified,
        }
    }
}

/// The name of the variant for actuals of these types, if each type that decides has a suffix.
fn variant_name(procedure: &Quantity, formals: &[Formal], types: impl Iterator<Item = Type>) -> Option<String> {
    let (mut values, mut arrays) = (Vec::new(), Vec::new());
    for (formal, ty) in formals.iter().zip(types).filter(|(formal, _)| formal.ty == Type::Real) {
        match (formal.form, formal.mode) {
            (Form::Array, _) => arrays.push(ty),
            (_, Mode::Value) => values.push(ty),
            _ => {}
        }
    }
    let deciding = values.into_iter().reduce(common_type).into_iter().chain(arrays);
    let suffixes = deciding.map(suffix_for).collect::<Option<Vec<_>>>().filter(|suffixes| !suffixes.is_empty())?;
    Some(format!("_{}_{}", procedure.symbol.name().trim_start_matches('_'), suffixes.join("_")))
}

/// If the two do not suit each other, the first decides, and the second will be complained about.
fn common_type(first: Type, second: Type) -> Type {
    if first.is_arithmetic() && second.is_arithmetic() { first.either(second) } else { first }
}

fn suffix_for(ty: Type) -> Option<&'static str> {
    SUFFIXES.iter().find(|(known, _)| cell_for(*known) == cell_for(ty)).map(|&(_, suffix)| suffix)
}
