//! Numbered case statements, and case expressions.

use std::collections::HashSet;

use b6700_microcode::operator::ValueType;
use b6700_tree::{Condition, Expression, Primitive, Relation, StatementKind, Symbol, Type};

use crate::checker::nodes::{assignment_to, compared, for_effect, integer_in, logical, statement_of, stored_in};
use crate::checker::{Checker, Written, erroneous};
use crate::limits;
use crate::syntax::{CaseGroup, CaseId};

fn equals(value: Expression, number: i64) -> Expression {
    compared(value, Relation::Equal, Expression::integer(number))
}

/// Whether an integer variable has this value.
pub fn holds(variable: &Symbol, number: i64) -> Expression {
    equals(integer_in(variable), number)
}

impl<'t> Checker<'t> {
    pub(super) fn numbered_case(&mut self, index: Written<'t>, groups: &'t [CaseGroup<'t>]) -> StatementKind {
        self.within_limit(groups.len(), limits::TABLE_ENTRIES, "cases", index.span);
        let value = self.value_as(index, Type::Integer, format_args!("A case index"));
        let variable = self.hidden_variable("case", ValueType::Integer, index.span);
        let (mut arms, mut otherwise, mut seen) = (Vec::new(), None, HashSet::new());
        for CaseGroup { numbers, is_otherwise, statements } in groups {
            let tests = numbers.iter().map(|number| holds(&variable, self.case_number(number, &mut seen)));
            let test = tests.reduce(|either, or| either.with(Primitive::Or, [or], Type::Boolean, None));
            let group = statement_of(StatementKind::Compound(self.statements(statements)), statements[0].span);
            if !is_otherwise {
                arms.push((Condition { test: test.unwrap_or_else(|| logical(false)), span: index.span }, group));
            } else if otherwise.replace(group).is_some() {
                self.error("`ELSE:` stands twice", statements[0].span, "A case statement has only one.");
            }
        }
        let otherwise = otherwise
            .unwrap_or_else(|| statement_of(for_effect(self.library_call("noSuchCase", [], index.span)), index.span));
        let choice = StatementKind::If { arms, otherwise: Some(Box::new(otherwise)) };
        let kinds = [StatementKind::Assignment(assignment_to(&variable, value)), choice];
        StatementKind::Compound(kinds.map(|kind| statement_of(kind, index.span)).into())
    }

    fn case_number(&mut self, written: Written<'t>, seen: &mut HashSet<i64>) -> i64 {
        let Some(number) = self.any_value(written).constant() else {
            self.error("expected a constant", written.span, "A case is numbered by an integer or a short string.");
            return 0;
        };
        if !seen.insert(number) {
            self.error("case numbered twice", written.span, format!("An earlier case has the number {number}."));
        }
        number
    }

    /// Whether a case expression chooses this one of its arms. The first to be asked works out the index.
    pub(super) fn selects(&mut self, index: Option<Written<'t>>, arm: usize, arms: usize, case: CaseId) -> Expression {
        let Some(index) = index else {
            return self.large.cases.get(&case).map_or_else(erroneous, |variable| holds(variable, arm as i64));
        };
        let value = self.value_as(index, Type::Integer, format_args!("A case index"));
        let checked = self.library_call("caseIndex", [value, Expression::integer(arms as i64)], index.span);
        let variable = self.hidden_variable("case", ValueType::Integer, index.span);
        self.large.cases.insert(case, variable.clone());
        equals(stored_in(&variable, checked), 0)
    }
}
