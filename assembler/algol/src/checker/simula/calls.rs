//! Calls of procedures.

use b6700_tree::{Call, Callee, Expression, ExpressionKind, StatementKind, Type, VirtualCall};

use super::designators::{Designator, Whose, is_designator, written_formals};
use super::types::checked_for;
use crate::checker::meanings::quantities::{Intrinsic, Kind, Quantity, cell_for};
use crate::checker::nodes::for_effect;
use crate::checker::types::as_specified;
use crate::checker::{Checker, Written, erroneous};
use crate::limits;
use crate::syntax::Name;

impl<'t> Checker<'t> {
    /// A procedure statement, or an object that is made only for what it does.
    pub(super) fn evaluation(&mut self, written: Written<'t>) -> StatementKind {
        if !is_designator(written) {
            return for_effect(self.any_value(written));
        }
        let Some(designator) = self.designate(written, "a procedure") else { return StatementKind::Empty };
        match designator.quantity.kind {
            Kind::Intrinsic(Intrinsic::Throw) => self.throw_by_call(&designator),
            Kind::Intrinsic(intrinsic) => for_effect(self.intrinsic(intrinsic, designator)),
            _ if designator.quantity.is_procedure() => for_effect(self.simula_call(designator)),
            _ => for_effect(self.misplaced(&designator, "a procedure")),
        }
    }

    pub(super) fn function_value(&mut self, designator: Designator<'t>) -> Expression {
        match designator.quantity.kind {
            Kind::Intrinsic(Intrinsic::Throw | Intrinsic::Detach | Intrinsic::Call | Intrinsic::Resume) => {
                self.misplaced(&designator, "a value")
            }
            Kind::Intrinsic(intrinsic) => self.intrinsic(intrinsic, designator),
            _ if designator.quantity.ty == Type::Nothing => self.misplaced(&designator, "a value"),
            _ => self.simula_call(designator),
        }
    }

    fn simula_call(&mut self, designator: Designator<'t>) -> Expression {
        if !self.within_limit(designator.actuals.len(), limits::PARAMETERS / 2, "parameters", designator.name.span) {
            return erroneous();
        }
        if self.has_variants(&designator) {
            return self.call_of_variant(designator);
        }
        let Designator { name, quantity, whose, actuals } = designator;
        let Some(signature) = quantity.signature() else {
            let actuals = actuals.iter().flat_map(|actual| self.actual_with_shape(actual)).collect();
            return invocation(name, &quantity, whose, actuals);
        };
        signature.throws.iter().flatten().for_each(|&class| self.check_may_throw(class, name.span));
        let actuals = self.simula_actuals(name, written_formals(&quantity, &whose), actuals);
        invocation(name, &quantity, whose, actuals)
    }
}

/// The call of a procedure, with actual parameters that suit it.
pub fn invocation(name: Name, quantity: &Quantity, whose: Whose, actuals: Vec<Expression>) -> Expression {
    if let Whose::Text(text) = whose {
        return invocation(name, quantity, Whose::Block, [text].into_iter().chain(actuals).collect());
    }
    let (symbol, ty, at) = (quantity.symbol.clone(), quantity.ty, Some(name.span));
    let callee = match (&quantity.kind, whose.object()) {
        (Kind::FormalProcedure, _) => Callee::Formal(symbol),
        (Kind::Virtual(specified), Some(object @ Expression { ty: Type::Object(class), .. })) => {
            Callee::Virtual(VirtualCall { virtual_procedure: specified.specified.clone(), class, object })
        }
        (_, Some(object)) => Callee::Method(symbol, object),
        (_, None) => Callee::Procedure(symbol),
    };
    let call = Call { callee, actuals, gives_double: ty == Type::Double, at };
    let giving = |ty| Expression::new(ExpressionKind::Call(Box::new(call)), ty);
    match quantity.kind {
        // Whatever is called without its heading being known gives some result.
        _ if ty == Type::Nothing && quantity.signature().is_none() => giving(Type::Word),
        Kind::FormalProcedure => checked_for(Expression { ty, ..as_specified(cell_for(ty), giving) }, ty, name.span),
        _ => giving(ty),
    }
}
