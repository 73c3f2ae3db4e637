//! Procedures as actual parameters.
//!
//! As in ALGOL, the call of a formal procedure enters an adapter. This one is given a shape after each parameter, and
//! checks it against the real heading.

use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_object::{Passing, Specification};
use b6700_source::Span;
use b6700_tree::{Adapter, Expression, ExpressionKind, Fetch, Form, Gives, Parameter, Primitive, Type};

use super::actuals::{copied_if_by_value, shape};
use super::calls::invocation;
use super::designators::{Designator, Whose};
use super::procedures::{shape_parameter, specification};
use super::types::checked_for;
use crate::checker::Checker;
use crate::checker::expressions::formal_value;
use crate::checker::meanings::quantities::{Mode, Signature, cell_for};
use crate::checker::nodes::{as_expression, contents, integer_in, parameter, system_call, word_assignment_to};

impl<'t> Checker<'t> {
    /// A declared or virtual procedure. If it is some object's, which object that is gets settled now.
    pub(super) fn procedure_with_adapter(
        &mut self,
        Designator { name, quantity, whose, .. }: Designator<'t>,
    ) -> Expression {
        let (settling, whose) = match whose {
            Whose::Object(value) => {
                let (variable, ty) = (self.hidden_variable("object", ValueType::Object, name.span), value.ty);
                let value = value.with(Primitive::RequireObject, [], ty, Some(name.span));
                let object = Expression::variable(&variable, Fetch::Value, ty, None);
                (Some(as_expression(word_assignment_to(&variable, value), ty)), Whose::Object(object))
            }
            other => (None, other),
        };
        let declared = quantity.declared_procedure().map(|procedure| &procedure.signature);
        let signature = quantity.signature().or(declared).cloned().unwrap_or_default();
        let (parameters, mut actuals) = self.adapted_parameters(&signature, name.span);
        if quantity.signature().is_none() {
            // An open virtual procedure has an adapter of its own.
            actuals = parameters
                .iter()
                .map(|parameter| Expression::variable(&parameter.symbol, Fetch::Word, Type::Word, None))
                .collect();
        }
        let call = invocation(name, &quantity, whose, actuals);
        let gives = if call.ty == Type::Nothing { Gives::Nothing } else { Gives::Value };
        let adapter = Rc::new(Adapter { procedure: quantity.symbol.clone(), parameters, call, gives });
        let passed = Expression::new(ExpressionKind::Adapter(adapter, name.span), Type::Reference);
        match settling {
            Some(settling) => settling.with(Primitive::Then, [passed], Type::Reference, None),
            None => passed,
        }
    }

    /// An adapter's own parameters, and what it passes on.
    pub(super) fn adapted_parameters(
        &mut self,
        signature: &Signature,
        span: Span,
    ) -> (Vec<Parameter>, Vec<Expression>) {
        let (mut parameters, mut actuals) = (Vec::new(), Vec::new());
        for formal in &signature.formals {
            let (word, given) = (self.symbol(&formal.name, span), self.symbol("shape", span));
            let given_shape = || integer_in(&given);
            let value = match formal.form {
                _ if formal.mode == Mode::Name => contents(&word),
                Form::Simple => checked_for(formal_value(&word, cell_for(formal.ty), None), formal.ty, span),
                Form::Label => Expression::variable(&word, Fetch::LastReference, Type::Reference, None),
                Form::Array | Form::Procedure | Form::Switch => contents(&word),
            };
            let check = system_call("checkactual", [given_shape(), shape(formal.form, formal.ty)], Type::Boolean, None);
            let ty = value.ty;
            actuals.push(check.with(Primitive::Then, [copied_if_by_value(value, formal)], ty, None));
            actuals.extend(formal.has_shape().then(given_shape));
            // An array is only passed on, so it needs no cells for its bounds.
            let specified = if formal.form == Form::Array { Specification::Unspecified } else { specification(formal) };
            parameters.extend([parameter(word, Passing::Name, specified), shape_parameter(given.clone())]);
        }
        (parameters, actuals)
    }
}
