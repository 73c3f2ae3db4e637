//! Actual parameters: whether one suits its formal, and the one word that is passed for it.
//!
//! | actual | passed as |
//! | --- | --- |
//! | anything simple, called by value | the operand |
//! | a variable | an SIRW, which for an integer has the bit that makes a store round |
//! | a label, a switch, a function without parameters | an SIRW of its PCW |
//! | another procedure | an SIRW of an adapter's PCW |
//! | an array, a string | a descriptor |
//! | a formal | the word that was passed for it |
//! | anything else | an SIRW of a thunk's PCW |
//!
//! A formal procedure's parameters cannot be checked here. Whichever of these words arrives for whichever formal, the
//! operators that use it either do something harmless or fault.

use b6700_microcode::layout::ROUNDS;
use b6700_microcode::operator::ValueType;
use b6700_object::{Operand, Passing, Specification};

use super::Generator;
use super::arrays::{Origin, Row};
use super::labels::Designational;
use super::scopes::{Meaning, described};
use super::thunks::Yields;
use super::types::Type;
use crate::syntax::{Expression, Form, Name, Part};

/// The place in a call for which an actual parameter stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub procedure: &'a str,
    pub formal: &'a str,
    /// Whether the call may outlast its statement, as a new task does.
    pub lasting: bool,
}

impl std::fmt::Display for Site<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "The parameter `{}` of `{}`", self.formal, self.procedure)
    }
}

impl<'t> Generator<'t> {
    pub(super) fn actual(&mut self, actual: &'t Expression<'t>, passing: Passing, wanted: Specification, site: Site) {
        match (passing, wanted) {
            (Passing::Value, Specification::Simple(ValueType::Closure)) => self.closure_value(actual),
            (Passing::Value, Specification::Simple(kind)) => {
                self.value_as(actual, kind.into(), format_args!("{site}"));
            }
            (Passing::Value, Specification::Label) => self.designation(actual),
            _ => self.by_name(actual, wanted, site),
        }
    }

    pub(super) fn by_name(&mut self, actual: &'t Expression<'t>, wanted: Specification, site: Site) {
        let is_variable =
            matches!(actual.form, Form::Identifier(name) if !matches!(self.find(name.text), Some(Meaning::Array(_))));
        if !is_variable
            && (wanted == Specification::Simple(ValueType::Pointer)
                || (wanted == Specification::Unspecified && self.is_pointer(actual)))
        {
            return self.thunk(actual, site, Yields::Reference, |this| _ = this.pointer_value(actual));
        }
        let part = if wanted == Specification::Unspecified { self.kind_of_part(actual) } else { None };
        if let Some(part) = Part::specified_by(wanted).or(part) {
            return self.part(actual, part);
        }
        match (&actual.form, wanted) {
            (Form::Row(row), _) => self.pass_row(row, wanted, site),
            (_, Specification::Simple(_) | Specification::Unspecified) if self.is_deck_constant(actual) => {
                self.constant_by_name(actual, wanted, site);
            }
            _ if self.goes_as_closure(actual, wanted) => self.pass_closure(actual, wanted),
            (Form::Identifier(name), _) => self.identifier_by_name(actual, *name, wanted, site),
            (Form::String(text), Specification::String | Specification::Unspecified) => self.string(text),
            (Form::String(_), _) => self.unsuitable(actual, "a string", wanted, site),
            (_, Specification::Simple(kind)) => self.expression_by_name(actual, kind.into(), site),
            (_, Specification::Label) => self.thunk(actual, site, Yields::Reference, |this| this.designation(actual)),
            (_, Specification::Unspecified) => match self.designational(actual) {
                Designational::Yes => self.by_name(actual, Specification::Label, site),
                Designational::No => self.expression_by_name(actual, Type::Unknown, site),
                Designational::Perhaps => {
                    self.thunk(actual, site, Yields::Reference, |this| this.designation_or_variable(actual));
                }
            },
            // The MCP may build a descriptor for itself.
            (_, Specification::String | Specification::Array(_)) if self.system => {
                if !matches!(self.value(actual), Type::Word | Type::Unknown) {
                    self.unsuitable(actual, "an expression", wanted, site);
                }
            }
            _ => self.unsuitable(actual, "an expression", wanted, site),
        }
    }

    pub(super) fn expression_by_name(&mut self, actual: &'t Expression<'t>, wanted: Type, site: Site) {
        let Form::Subscripted(name, subscripts) = &actual.form else {
            let yields = if wanted == Type::Unknown { Yields::ValueForAnything } else { Yields::Value };
            return self.thunk(actual, site, yields, |this| {
                let kind = if wanted == Type::Double { this.precise_value(actual) } else { this.any_value(actual) };
                this.check(kind, wanted, actual.span, format_args!("{site}"));
            });
        };
        self.thunk(actual, site, Yields::Reference, |this| {
            let element = this.element(*name, subscripts);
            this.check(element.kind, wanted, actual.span, format_args!("{site}"));
            this.emit("INDX");
            if element.row == Row::Formal && this.loses_rounding(element.kind, wanted) {
                this.round_on_the_way();
            }
        });
    }

    /// An integer formal's actual may be real. Passed on as it is, it would be rounded only by another integer formal.
    fn loses_rounding(&self, formal: Type, wanted: Type) -> bool {
        formal == Type::Integer && wanted != Type::Integer && !self.system
    }

    fn identifier_by_name(&mut self, actual: &'t Expression<'t>, name: Name<'t>, wanted: Specification, site: Site) {
        let meaning = self.meaning(name);
        // Where a value is wanted, a closure is called like any function without parameters.
        if let (Some(_), Specification::Simple(kind)) = (meaning.closure_cell(), wanted)
            && !Type::from(kind).is_opaque()
        {
            return self.expression_by_name(actual, kind.into(), site);
        }
        let is = match &meaning {
            Meaning::Variable(cell, ValueType::Word)
                if matches!(wanted, Specification::String | Specification::Array(_)) =>
            {
                return self.fetch(*cell, Type::Word);
            }
            Meaning::Variable(_, kind) | Meaning::Constant(_, kind) => Specification::Simple(*kind),
            Meaning::Formal(_, specification) => *specification,
            Meaning::Array(array) => Specification::Array(self.arrays[*array].kind),
            Meaning::Procedure(procedure) => Specification::Procedure(procedure.signature.result),
            Meaning::Operator(operator, _) => {
                Specification::Procedure(operator.leaves.first().map(|result| result.kind))
            }
            Meaning::Label(_) => Specification::Label,
            Meaning::Switch(_) => Specification::Switch,
            Meaning::Extension(_)
            | Meaning::Table(_)
            | Meaning::Part(_)
            | Meaning::Given(_)
            | Meaning::Interpreter(_)
            | Meaning::Machine(_)
            | Meaning::Erroneous => {
                return self.misused(name, &meaning, "an actual parameter");
            }
        };
        if !suits(is, wanted) {
            let is = if let Specification::Simple(_) = is { described(is) + " variable" } else { described(is) };
            return self.unsuitable(actual, &is, wanted, site);
        }
        let wanted_type = if let Specification::Simple(kind) = wanted { kind.into() } else { Type::Unknown };
        match meaning {
            Meaning::Variable(cell, kind) => {
                self.name_call(cell, &["STFF"]);
                if kind == ValueType::Integer {
                    self.emit_with("BSET", &[Operand::Number(ROUNDS.top().into())]);
                }
            }
            Meaning::Formal(cell, Specification::Simple(kind)) if self.loses_rounding(kind.into(), wanted_type) => {
                self.thunk(actual, site, Yields::Reference, |this| {
                    this.name_call(cell, &[]);
                    this.round_on_the_way();
                });
            }
            Meaning::Formal(cell, _) => self.name_call(cell, &["LOAD"]),
            Meaning::Array(array) if matches!(self.arrays[array].origin, Origin::Save) => {
                self.error("array without a heading", name.span, "An array of the outer block is passed as a word.");
            }
            Meaning::Array(array) => self.name_call(self.arrays[array].cell, &["LOAD"]),
            Meaning::Label(label) => {
                let cell = self.label_cell(label);
                self.name_call(cell, &["STFF"]);
            }
            Meaning::Switch(cell) => self.name_call(cell, &["STFF"]),
            Meaning::Procedure(procedure) if wanted_type == Type::Unknown || procedure.signature.formals.is_empty() => {
                self.pass_procedure(name, &procedure, site);
            }
            Meaning::Operator(operator, cell) if wanted_type == Type::Unknown => {
                self.pass_operator(name, operator, cell, site)
            }
            _ => self.expression_by_name(actual, wanted_type, site),
        }
    }

    fn unsuitable(&mut self, actual: &Expression, is: &str, wanted: Specification, site: Site) {
        let wanted = match wanted {
            Specification::Simple(kind) => Type::from(kind).describe().to_owned(),
            other => described(other),
        };
        self.error("type mismatch", actual.span, format!("{site} must be {wanted}, but this is {is}."));
    }
}

pub fn suits(actual: Specification, formal: Specification) -> bool {
    use Specification::{Array, Procedure, Simple, Unspecified};
    match (actual, formal) {
        (Unspecified, _) | (_, Unspecified) | (Procedure(_), Procedure(None)) => true,
        (Simple(is) | Procedure(Some(is)), Simple(wanted))
        | (Array(is), Array(wanted))
        | (Procedure(Some(is)), Procedure(Some(wanted))) => Type::from(is).suits(wanted.into()),
        _ => actual == formal,
    }
}
