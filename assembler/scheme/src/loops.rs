//! Telling which named `let`s are loops.
//!
//! A loop uses the same cells each time round. That would show if a closure kept one of them, so such a `let` stays a
//! procedure, and each of its calls has a frame of its own.

use b6700_tree::deeper;

use crate::core::{Expression, Form, Lambda, Variable, VariableId};

/// Whether the procedure that `name` stands for can be run in the frame around it.
pub fn is_loop(name: VariableId, lambda: &Lambda, variables: &[Variable]) -> bool {
    jumps(&lambda.body, name, lambda.parameters.len()) == variables[name].uses
        && !captures(&lambda.body, name, name, variables)
}

/// How many calls of `name`, with so many arguments, are in tail position.
fn jumps(expression: &Expression, name: VariableId, count: usize) -> usize {
    let within = |part| deeper(|| jumps(part, name, count));
    match &expression.form {
        Form::Call(call) => usize::from(call.callee_variable() == Some(name) && call.arguments.len() == count),
        Form::Conditional(arms, last) => arms.iter().map(|(_, arm)| within(arm)).sum::<usize>() + within(last),
        Form::And(parts) | Form::Or(parts) | Form::Sequence(parts) => parts.last().map_or(0, within),
        Form::Loop(inner) => within(&inner.body),
        _ => 0,
    }
}

/// Whether any procedure uses a variable that is bound inside the loop and outside that procedure. The loop's are
/// numbered from `first`, and those of the outermost procedure inside it from `own`.
fn captures(expression: &Expression, first: VariableId, own: VariableId, variables: &[Variable]) -> bool {
    let own = match &expression.form {
        Form::Reference(used) | Form::Assignment(used, _)
            if (first..own).contains(used) && !variables[*used].is_global() =>
        {
            return true;
        }
        // What a procedure inside another takes from that one is not the loop's.
        Form::Lambda(lambda) if own == first => lambda.first_variable,
        _ => own,
    };
    expression.parts().into_iter().any(|part| deeper(|| captures(part, first, own, variables)))
}
