//! Procedures as actual parameters.
//!
//! The call of a formal procedure knows nothing of the actual one, so it passes everything by name to an *adapter*.
//! That counts the parameters, checks their kinds, evaluates those that are called by value, and makes the real call.

use std::rc::Rc;

use b6700_microcode::operator::{Operator, ValueType};
use b6700_object::{Formal, Passing, Signature, Specification};
use b6700_source::Span;
use b6700_tree::{Adapter, Callee, Expression, ExpressionKind, Fetch, Gives, Parameter, Symbol, Type};

use super::Checker;
use super::expressions::formal_value;
use super::kinds::Kind;
use super::meanings::Procedure;
use super::nodes::{contents, parameter};
use crate::syntax::Name;

/// An adapter's parameter is named by no more of its formal's name than this many characters.
const NAME_LENGTH: usize = 100;

impl Checker<'_> {
    pub(super) fn procedure_as_actual(&mut self, procedure: &Procedure, span: Span) -> Expression {
        let is_own_thunk = procedure.signature.formals.is_empty() && procedure.result.is_some();
        let kind = match is_own_thunk {
            true => ExpressionKind::Function(procedure.symbol.clone()),
            false => ExpressionKind::Adapter(self.procedure_adapter(procedure, span), span),
        };
        Expression::new(kind, Type::Reference)
    }

    pub(super) fn procedure_adapter(&mut self, procedure: &Procedure, span: Span) -> Rc<Adapter> {
        self.adapter(&procedure.symbol, Callee::Procedure(procedure.symbol.clone()), &procedure.signature, span)
    }

    pub(super) fn operator_adapter(&mut self, name: Name, symbol: &Symbol, operator: &Operator) -> Option<Rc<Adapter>> {
        if operator.leaves.len() > 1 || !operator.inline.is_empty() {
            let note = "Only an operator with no inline operands and at most one result can stand for a procedure.";
            self.error("operator cannot be passed", name.span, note);
            return None;
        }
        let formals = operator.takes.iter().map(|operand| Formal {
            name: operand.name.clone(),
            passing: Passing::Value,
            specification: Specification::Simple(operand.kind),
        });
        let signature =
            Signature { result: operator.leaves.first().map(|result| result.kind), formals: formals.collect() };
        Some(self.adapter(symbol, Callee::Operator(symbol.clone(), Vec::new()), &signature, name.span))
    }

    fn adapter(&mut self, procedure: &Symbol, callee: Callee, signature: &Signature, span: Span) -> Rc<Adapter> {
        if let Some(adapter) = self.adapters.get(procedure) {
            return adapter.clone();
        }
        let (parameters, actuals) = signature.formals.iter().map(|formal| self.adapted(formal, span)).unzip();
        let call = Expression::call(callee, actuals, signature.result.map_or(Type::Nothing, Type::from), None);
        let gives = match signature.result {
            None => Gives::Nothing,
            Some(ValueType::Closure) => Gives::Closure,
            Some(_) => Gives::Value,
        };
        let adapter = Rc::new(Adapter { procedure: procedure.clone(), parameters, call, gives });
        self.adapters.insert(procedure.clone(), adapter.clone());
        adapter
    }

    /// An adapter's own parameter, and what it passes on for `formal`.
    fn adapted(&mut self, formal: &Formal, span: Span) -> (Parameter, Expression) {
        let symbol = self.symbol(&formal.name.chars().take(NAME_LENGTH).collect::<String>(), span);
        let wanted = Kind::wanted_by_formal(formal.specification).map(Kind::Known);
        let actual = match (self.evaluated(&symbol, formal), wanted) {
            (Some(value), Some(kind)) => self.after_checking(&symbol, &kind, value, None),
            (Some(value), None) => value,
            (None, kind) => self.recording(contents(&symbol), kind),
        };
        (parameter(symbol, Passing::Name, formal.specification), actual)
    }

    /// The value of what has been passed by name for `parameter`, if its formal wants that.
    pub(super) fn evaluated(&self, parameter: &Symbol, formal: &Formal) -> Option<Expression> {
        let read = |fetch, ty| Some(Expression::variable(parameter, fetch, ty, None));
        match (formal.passing, formal.specification) {
            (Passing::Value, Specification::Simple(ValueType::Closure)) => read(Fetch::Closure, Type::Closure),
            (Passing::Value, Specification::Simple(ValueType::Pointer)) => read(Fetch::LastReference, Type::Pointer),
            (Passing::Value, Specification::Label) => read(Fetch::LastReference, Type::Reference),
            (Passing::Value, Specification::Simple(kind)) => Some(formal_value(parameter, kind, None)),
            _ => None,
        }
    }
}
