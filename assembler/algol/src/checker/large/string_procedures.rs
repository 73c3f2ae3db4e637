//! Procedures that give a string.
//!
//! The parser has given each one a last parameter, which the program cannot name. A call passes an empty string for it,
//! and an assignment to the procedure's name fills that.

use std::rc::Rc;

use b6700_source::Span;
use b6700_tree::{Declaration, Expression, Symbol};

use crate::checker::calls::call_of;
use crate::checker::declarations::Pending;
use crate::checker::meanings::{Meaning, Procedure};
use crate::checker::nodes::contents;
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, Name, STRING_RESULT};

/// A use of a string procedure in an expression.
pub struct StringCall<'t> {
    name: Name<'t>,
    procedure: Rc<Procedure>,
    actuals: &'t [syntax::Expression<'t>],
}

impl<'t> Checker<'t> {
    pub(super) fn declare_string_procedure(
        &mut self,
        written: &'t syntax::Procedure<'t>,
        pending: &mut Vec<Pending<'t>>,
    ) {
        let Some(procedure) = self.new_procedure(written) else { return };
        self.declare(written.name, Meaning::StringProcedure(procedure.clone()));
        pending.push(Box::new(move |this| Declaration::Procedure(Box::new(this.procedure(written, &procedure)))));
    }

    /// The call that an expression is, if it is one of a string procedure.
    pub(super) fn as_string_call<'w>(&self, written: Written<'w>) -> Option<StringCall<'w>> {
        let (name, actuals) = match &written.bare().kind {
            Syntax::Identifier(name) => (*name, &[][..]),
            Syntax::Call(name, actuals) => (*name, &actuals[..]),
            _ => return None,
        };
        let Meaning::StringProcedure(procedure) = self.find(name.text)? else { return None };
        Some(StringCall { name, procedure, actuals })
    }

    /// Makes the call, with this string for its result.
    pub(super) fn call_into(
        &mut self,
        result: &Symbol,
        StringCall { name, procedure, actuals }: StringCall<'t>,
    ) -> Expression {
        // This complains if the procedure cannot be used yet, as in a bound.
        self.meaning(name);
        let formals = &procedure.signature.formals;
        if !self.check_count(name, formals.len() - 1, actuals.len()) {
            return erroneous();
        }
        let actuals = actuals.iter().zip(formals).map(|(actual, formal)| self.actual(actual, formal, name.text));
        let actuals = actuals.chain([contents(result)]).collect();
        call_of(&procedure, actuals, name.span)
    }

    /// The string for a procedure's result, if no other string procedure lies between it and the text being checked.
    pub(super) fn string_result(&self, procedure: &Procedure) -> Option<Symbol> {
        let Meaning::Array(result) = self.find(STRING_RESULT)? else { return None };
        (result.symbol.span() == procedure.symbol.span()).then(|| result.symbol.clone())
    }

    pub(super) fn result_assignment(&mut self, procedure: &Procedure, at: Span, value: Written<'t>) -> Expression {
        let Some(result) = self.string_result(procedure) else {
            let name = procedure.symbol.name();
            let note = format!("Only the body of `{name}` can give it a value, and no other string procedure there.");
            return self.refuse("assignment to a function outside its body", at, note);
        };
        self.string_assignment(&result, value)
    }
}
