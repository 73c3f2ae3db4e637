//! Actual parameters.
//!
//! The words that are passed are ALGOL's. Where the procedure's heading is not known, each is passed as if by name, and
//! is followed by its *shape*: its form and type, which an adapter checks.

use b6700_object::Specification;
use b6700_tree::{AttributeFetch, Expression, ExpressionKind, Fetch, Form, Shape, Type};

use super::designators::{Designator, Operand, Whose, cell_of_object, is_designator};
use super::types::none;
use crate::checker::actuals::Site;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Formal, Kind, Mode};
use crate::checker::nodes::{contents, integer_in, packed_string, system_call};
use crate::checker::types::Rules;
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, Name, SimulaExpression};

impl<'t> Checker<'t> {
    pub(super) fn simula_actuals(
        &mut self,
        name: Name<'t>,
        formals: &[Formal],
        actuals: &'t [syntax::Expression<'t>],
    ) -> Vec<Expression> {
        if !self.check_count(name, formals.len(), actuals.len()) {
            return Vec::new();
        }
        let mut passed = Vec::new();
        for (actual, formal) in actuals.iter().zip(formals) {
            let site = Site { procedure: name.text, formal: &formal.name };
            if (formal.form, formal.mode) == (Form::Simple, Mode::Name) {
                let operand = self.operand(actual);
                self.check(operand.ty(), formal.ty, actual.span, format_args!("{site}"));
                passed.extend(
                    self.operand_by_name(operand, actual, formal.ty)
                        .into_iter()
                        .take(1 + usize::from(formal.has_shape())),
                );
            } else {
                let value = self.simula_actual(actual, formal, site);
                passed.push(copied_if_by_value(value, formal));
            }
        }
        passed
    }

    fn simula_actual(&mut self, actual: Written<'t>, formal: &Formal, site: Site) -> Expression {
        match (formal.form, &actual.kind) {
            (_, Syntax::Simula(inner)) if formal.mode == Mode::String => match **inner {
                SimulaExpression::Text(bytes) => packed_string(bytes),
                _ => self.refuse("type mismatch", actual.span, format!("{site} must be a string.")),
            },
            (Form::Simple, _) => self.value_as(actual, formal.ty, format_args!("{site}")),
            (Form::Label, _) if formal.mode == Mode::Name => self.label_by_name(actual),
            (Form::Label, _) => self.label(actual),
            (Form::Switch, _) => self
                .switch_as_actual(actual)
                .unwrap_or_else(|| self.refuse("type mismatch", actual.span, format!("{site} must be a switch."))),
            (Form::Array | Form::Procedure, _) => {
                let wanted = if formal.form == Form::Array { "an array" } else { "a procedure" };
                let Some(designator) = self.designate(actual.bare(), wanted) else { return erroneous() };
                let found = designator.quantity.ty;
                let is_suitable = match formal.form {
                    _ if whole_form(&designator) != Some(formal.form) => {
                        return self.refuse("type mismatch", actual.span, format!("{site} must be {wanted}."));
                    }
                    Form::Array => found == formal.ty || [found, formal.ty].contains(&Type::Unspecified),
                    _ => formal.ty == Type::Nothing || self.agrees(found, formal.ty),
                };
                if !is_suitable {
                    self.error("type mismatch", actual.span, format!("{site} is {wanted} of another type than this."));
                }
                self.whole_as_actual(designator)
            }
        }
    }

    /// The word and the shape of an actual parameter for an unknown formal.
    pub(super) fn actual_with_shape(&mut self, actual: Written<'t>) -> [Expression; 2] {
        if self.is_label(actual) {
            return [self.label_by_name(actual), shape(Form::Label, Type::Nothing)];
        }
        if let Some(switch) = self.switch_as_actual(actual) {
            return [switch, shape(Form::Switch, Type::Nothing)];
        }
        let operand = match is_designator(actual).then(|| self.designate(actual, "an actual parameter")) {
            None => Operand::Value(self.any_value(actual)),
            Some(None) => Operand::Value(erroneous()),
            Some(Some(designator)) => match (whole_form(&designator), designator.quantity.ty) {
                (Some(form), ty) => return [self.whole_as_actual(designator), shape(form, ty)],
                _ if designator.quantity.is_variable() => Operand::Variable(designator),
                _ => Operand::Value(self.read(designator)),
            },
        };
        self.operand_by_name(operand, actual, Type::Unspecified)
    }

    /// The word and the shape of a simple parameter that is called by name.
    fn operand_by_name(&mut self, operand: Operand<'t>, actual: Written<'t>, wanted: Type) -> [Expression; 2] {
        let own_shape = shape(Form::Simple, operand.ty());
        let word = match operand {
            Operand::Variable(variable) => match (&variable.quantity.kind, &variable.whose, variable.actuals) {
                (Kind::ByName(hidden), _, []) => {
                    let passed_on = hidden.as_ref().map(integer_in);
                    return [contents(&variable.quantity.symbol), passed_on.unwrap_or(own_shape)];
                }
                (_, Whose::Block | Whose::This(_), []) => self.reference(variable),
                _ => {
                    let reference = self.reference(variable);
                    self.thunk(actual, reference)
                }
            },
            // The procedure may move a text's position, so it must be given a variable.
            Operand::Value(text @ Expression { ty: Type::Text, .. }) => {
                self.thunk(actual, Expression::new(ExpressionKind::Copy(Box::new(text)), Type::Reference))
            }
            Operand::Value(value) => {
                let value = match wanted {
                    Type::Integer => self.exact_or_too_large(value),
                    Type::Double | Type::Unspecified if value.ty.is_arithmetic() => self.unrounded(value),
                    _ => value,
                };
                self.thunk(actual, value)
            }
        };
        [word, own_shape]
    }

    /// An array or a procedure.
    fn whole_as_actual(&mut self, designator: Designator<'t>) -> Expression {
        let symbol = designator.quantity.symbol.clone();
        match designator.quantity.kind {
            Kind::Array(..) | Kind::FormalProcedure => match cell_of_object(designator) {
                Some(cell) => Expression::new(ExpressionKind::Attribute(cell, AttributeFetch::Word), Type::Reference),
                None => contents(&symbol),
            },
            _ => self.procedure_with_adapter(designator),
        }
    }

    /// The heading of an array that is named without subscripts, and the type of its elements.
    pub(super) fn whole_array(&mut self, written: Written<'t>) -> (Expression, Type) {
        let wrong = match self.designate(written, "an array") {
            Some(designator) if whole_form(&designator) == Some(Form::Array) => {
                let element = designator.quantity.ty;
                return (self.whole_as_actual(designator), element);
            }
            Some(_) => self.refuse("expected an array", written.span, "An array is named here, without subscripts."),
            None => erroneous(),
        };
        (wrong, Type::Unspecified)
    }

    fn is_label(&self, written: Written) -> bool {
        match &written.bare().kind {
            Syntax::Conditional(_, last) => self.is_label(last),
            Syntax::Identifier(name) => {
                matches!(self.find(name.text), Some(Meaning::Label(_) | Meaning::Formal(_, Specification::Label)))
            }
            Syntax::Call(name, _) => {
                matches!(self.find(name.text), Some(Meaning::Switch(_) | Meaning::Formal(_, Specification::Switch)))
            }
            _ => false,
        }
    }

    fn label_by_name(&mut self, actual: Written<'t>) -> Expression {
        match self.find_named(actual) {
            Some(Meaning::Formal(formal, Specification::Label)) => contents(&formal),
            Some(_) => self.label(actual),
            None => {
                let label = self.label(actual);
                self.thunk(actual, label)
            }
        }
    }

    fn switch_as_actual(&self, actual: Written) -> Option<Expression> {
        match self.find_named(actual)? {
            Meaning::Switch(switch) => Some(Expression::variable(&switch, Fetch::Reference, Type::Reference, None)),
            Meaning::Formal(formal, Specification::Switch) => Some(contents(&formal)),
            _ => None,
        }
    }
}

/// Whether it is an array or a procedure with nothing in parentheses.
fn whole_form(designator: &Designator) -> Option<Form> {
    match designator.quantity.kind {
        _ if !designator.actuals.is_empty() || matches!(designator.whose, Whose::Text(_)) => None,
        Kind::Array(..) => Some(Form::Array),
        _ => designator.quantity.is_procedure().then_some(Form::Procedure),
    }
}

pub fn shape(form: Form, ty: Type) -> Expression {
    Expression::new(ExpressionKind::Shape(Shape { form, ty }), Type::Integer)
}

/// A text or an array that is called by value is copied before the call.
pub fn copied_if_by_value(value: Expression, formal: &Formal) -> Expression {
    match (formal.mode, formal.form, formal.ty) {
        (Mode::Value, Form::Array, _) => system_call("copyheaparray", [value], Type::Reference, None),
        (Mode::Value, Form::Simple, Type::Text) => {
            system_call("joinedtexts", [value, none(Type::Text)], Type::Text, None)
        }
        _ => value,
    }
}
