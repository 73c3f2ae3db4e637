//! Where each variable and each procedure is kept.
//!
//! A procedure's *home* is the block that is to declare it. With linked closures that is the innermost procedure whose
//! variables it needs, which must then have its frame on the heap. So no procedure's static link leads to a frame that
//! a tail call could replace, and one that needs only global variables costs nothing for being written inside another.
//!
//! With flat closures every home is the top level, and a closure has copies of the variables that it needs. A copy
//! would miss a later change, so a variable that can change after it has been copied is kept in a *box* on the heap.

use std::collections::BTreeSet;

use b6700_lower::Closures;
use b6700_tree::deeper;

use crate::core::{Expression, Form, Lambda, ProcedureId, Program, TOP_LEVEL, VariableId};

pub struct Environments<'p> {
    pub variables: Vec<VariablePlace<'p>>,
    pub procedures: Vec<ProcedurePlace>,
}

#[derive(Clone, Default)]
pub struct VariablePlace<'p> {
    /// The procedure that binds it.
    owner: ProcedureId,
    /// The procedure that it always stands for, if there is one.
    pub procedure: Option<&'p Lambda>,
    /// Whether calls go straight to that procedure, with no closure.
    pub is_called_directly: bool,
    /// Whether its value is ever needed.
    pub is_read: bool,
    pub is_boxed: bool,
}

#[derive(Clone, Default)]
pub struct ProcedurePlace {
    /// The procedure around it in the text.
    parent: ProcedureId,
    pub home: ProcedureId,
    pub is_retained: bool,
    /// The variables that a flat closure of it holds.
    pub copies: BTreeSet<VariableId>,
}

/// One use of a variable.
struct Use {
    variable: VariableId,
    within: ProcedureId,
    /// If it is the callee of a call, how many arguments that has.
    arguments: Option<usize>,
}

impl VariablePlace<'_> {
    /// Whether it always stands for a procedure that takes so many arguments.
    pub fn accepts(&self, count: usize) -> bool {
        self.procedure.is_some_and(|one| count == one.required() || (one.is_variadic && count > one.required()))
    }
}

pub fn arrange(program: &Program, closures: Closures) -> Environments<'_> {
    let mut environments = Environments {
        variables: vec![VariablePlace::default(); program.variables.len()],
        procedures: vec![ProcedurePlace::default(); program.procedures],
    };
    let mut uses = Vec::new();
    program.forms.iter().for_each(|form| environments.survey(form, TOP_LEVEL, &mut uses));
    for (place, variable) in environments.variables.iter_mut().zip(&program.variables) {
        place.procedure = place.procedure.filter(|_| !variable.is_assigned);
        place.is_called_directly = place.procedure.is_some();
    }
    environments.find_homes(&uses);
    match closures {
        Closures::Linked => environments.link(),
        Closures::Flat => environments.flatten(program, &uses),
    }
    for one in &uses {
        environments.variables[one.variable].is_read |= environments.direct_callee(one).is_none();
    }
    environments
}

impl<'p> Environments<'p> {
    /// Notes who binds each variable, and who uses it.
    fn survey(&mut self, expression: &'p Expression, mut within: ProcedureId, uses: &mut Vec<Use>) {
        let mut parts = expression.parts();
        match &expression.form {
            &Form::Reference(variable) | &Form::Assignment(variable, _) => {
                uses.push(Use { variable, within, arguments: None });
            }
            Form::Call(call) => {
                if let Some(variable) = call.callee_variable() {
                    uses.push(Use { variable, within, arguments: Some(call.arguments.len()) });
                    parts.remove(0);
                }
            }
            Form::Definition(variable, value) => {
                self.variables[*variable].owner = within;
                if let Form::Lambda(lambda) = &value.form {
                    self.variables[*variable].procedure = Some(lambda);
                }
            }
            Form::Lambda(lambda) => {
                self.procedures[lambda.id].parent = within;
                within = lambda.id;
                lambda.parameters.iter().for_each(|&parameter| self.variables[parameter].owner = within);
            }
            Form::Loop(repeated) => {
                let bound = repeated.variables.iter().chain([&repeated.name]);
                bound.for_each(|&variable| self.variables[variable].owner = within);
            }
            _ => {}
        }
        parts.into_iter().for_each(|part| deeper(|| self.survey(part, within, uses)));
    }

    fn direct_callee(&self, one: &Use) -> Option<ProcedureId> {
        let place = &self.variables[one.variable];
        let is_direct = place.is_called_directly && place.accepts(one.arguments?);
        place.procedure.filter(|_| is_direct).map(|lambda| lambda.id)
    }

    /// The procedures from `inner` outward that lie inside `outer`. An inner one always has the higher number.
    fn between(&self, inner: ProcedureId, outer: ProcedureId) -> Vec<ProcedureId> {
        std::iter::successors(Some(inner), |&id| Some(self.procedures[id].parent))
            .take_while(|&id| id > outer)
            .collect()
    }

    /// A direct call needs the callee's home, which may itself move inward. So this goes on until none moves.
    fn find_homes(&mut self, uses: &[Use]) {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for one in uses {
                let owner = self.variables[one.variable].owner;
                let needed = self.direct_callee(one).map_or(owner, |callee| self.procedures[callee].home);
                if needed == TOP_LEVEL {
                    continue;
                }
                for id in self.between(one.within, needed) {
                    let home = &mut self.procedures[id].home;
                    has_moved |= *home < needed;
                    *home = needed.max(*home);
                }
            }
        }
    }

    fn link(&mut self) {
        for id in 0..self.procedures.len() {
            let home = self.procedures[id].home;
            self.procedures[home].is_retained = home != TOP_LEVEL;
        }
    }

    fn flatten(&mut self, program: &Program, uses: &[Use]) {
        for place in &mut self.variables {
            place.is_called_directly = place.procedure.is_some_and(|one| self.procedures[one.id].home == TOP_LEVEL);
        }
        self.procedures.iter_mut().for_each(|place| place.home = TOP_LEVEL);
        for one in uses {
            let (owner, variable) = (self.variables[one.variable].owner, &program.variables[one.variable]);
            if owner == TOP_LEVEL || self.direct_callee(one).is_some() {
                continue;
            }
            for id in self.between(one.within, owner) {
                self.procedures[id].copies.insert(one.variable);
                self.variables[one.variable].is_boxed = variable.is_assigned || variable.is_used_early;
            }
        }
    }
}
