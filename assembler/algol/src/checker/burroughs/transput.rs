//! READ, WRITE and SPACE. Each is one call of the MCP, whose answer says which action label to go to, if any.

use b6700_tree::{Expression, ExpressionKind, StatementKind, Type};

use crate::cards::formats;
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{for_effect, logical, packed_string, proper_system_call, statement_of, system_call};
use crate::checker::{Checker, Written};
use crate::syntax::{self, Carriage, DeckStatement, Editing, ExpressionKind as Syntax, FilePart, Part, Transput, Verb};

/// The bits that tell the MCP what a statement asks for. `library/burroughs/transput.alg` agrees.
#[derive(Clone, Copy)]
enum Plan {
    Writing,
    Reverse,
    HasList,
    InRow,
    HasKey,
    Holding,
    DoubleSpace,
    NewPage,
    CatchesEnd,
    CatchesBadData,
}

impl Plan {
    fn bit(self, is_set: bool) -> i64 {
        i64::from(is_set) << self as u8
    }
}

impl<'t> Checker<'t> {
    pub(super) fn transput(
        &mut self,
        Transput { verb, file, editing, list, action_labels, span }: &'t Transput<'t>,
    ) -> StatementKind {
        let count = match editing {
            Some(Editing::Given(given)) if self.kind_of_part(given) != Some(Part::Format) => Some(given),
            _ => None,
        };
        let (file, key, plan) = self.file_part(file);
        let plan = plan
            | Plan::Writing.bit(*verb == Verb::Write)
            | Plan::Reverse.bit(*verb == Verb::ReadReverse)
            | Plan::HasList.bit(!list.is_empty())
            | Plan::CatchesEnd.bit(action_labels[0].is_some())
            | Plan::CatchesBadData.bit(action_labels[1].is_some());
        let (procedure, others) = match (verb, count, sole_item(list).map(|item| &item.kind)) {
            (Verb::Space, Some(count), _) if list.is_empty() => {
                ("spacefile", vec![self.value_as(count, Type::Integer, format_args!("A number of records"))])
            }
            (Verb::Space, ..) => {
                return for_effect(self.refuse("malformed SPACE", *span, "It is written `SPACE(file, records)`."));
            }
            (_, Some(count), Some(Syntax::Row(row))) => {
                let count = self.value_as(count, Type::Integer, format_args!("A number of words"));
                ("transputrow", vec![count, self.row_of_elements(row).0])
            }
            (_, Some(given), _) => return for_effect(self.part(given, Part::Format)),
            (_, None, _) => ("transput", vec![self.format_for(editing.as_ref()), self.list_for(list)]),
        };
        let actuals: Vec<_> = [file, key, Expression::integer(plan)].into_iter().chain(others).collect();
        let answer = system_call(procedure, actuals, Type::Integer, Some(*span));
        if action_labels.iter().all(Option::is_none) {
            return for_effect(answer);
        }
        // The answer is 0 for done, 1 for the end of the file, and 2 for bad data.
        let arms = [&None, &action_labels[0], &action_labels[1]].map(|label| {
            let kind = label.as_ref().map_or(StatementKind::Empty, |label| self.go_to(label));
            statement_of(kind, label.as_ref().map_or(*span, |label| label.span))
        });
        StatementKind::Case { index: answer, arms: arms.into() }
    }

    /// A file or a row; a key, which is the number of a record or of a printer's channel; and their plan.
    fn file_part(&mut self, file: &'t FilePart<'t>) -> (Expression, Expression, i64) {
        let (name, mut brackets, carriage) = match file {
            FilePart::File(name, brackets, carriage) => (*name, brackets.iter(), *carriage),
            FilePart::Row(row) => return (self.row_of_elements(row).0, Expression::integer(0), Plan::InRow.bit(true)),
        };
        let is_switch = matches!(self.find(name.text), Some(Meaning::PartSwitch(..)));
        let file = self.named_part(name, if is_switch { brackets.next() } else { None }, Part::File);
        let key = brackets
            .next()
            .map(|key| self.value_as(key, Type::Integer, format_args!("The number of a record or a channel")));
        if let Some(extra) = brackets.next() {
            self.error("too many brackets", extra.span, "A file takes one record number or channel.");
        }
        let plan = Plan::HasKey.bit(key.is_some())
            | Plan::Holding.bit(carriage == Some(Carriage::No))
            | Plan::DoubleSpace.bit(carriage == Some(Carriage::Dbl))
            | Plan::NewPage.bit(carriage == Some(Carriage::Page));
        (file, key.unwrap_or_else(|| Expression::integer(0)), plan)
    }

    fn format_for(&mut self, editing: Option<&'t Editing<'t>>) -> Expression {
        match editing {
            None => packed_string(&formats::empty()),
            Some(Editing::Unedited) => packed_string(&[]),
            Some(Editing::FreeField) => packed_string(&formats::free_field()),
            Some(Editing::Given(format)) => self.part(format, Part::Format),
        }
    }

    pub(in crate::checker) fn list_for(&mut self, items: &'t [syntax::Statement<'t>]) -> Expression {
        let (Some(first), Some(last)) = (items.first(), items.last()) else { return Expression::integer(0) };
        if let Some(list) = sole_item(items).filter(|item| self.kind_of_part(item) == Some(Part::List)) {
            return self.part(list, Part::List);
        }
        let symbol = self.symbol("list", first.span.to(last.span));
        Expression::new(ExpressionKind::Anonymous(self.list(symbol, items)), Type::Reference)
    }

    pub(super) fn seek(&mut self, written: &'t FilePart<'t>) -> Expression {
        let (file, key, plan) = self.file_part(written);
        if plan != Plan::HasKey.bit(true) {
            self.error(
                "expected a record",
                written.name().span,
                "A disk file is set at a record by `READ SEEK(F[N])`.",
            );
        }
        proper_system_call("seekrecord", [file, key])
    }

    pub(super) fn rewind(&mut self, written: &'t FilePart<'t>, purges: bool) -> Expression {
        let (file, _, plan) = self.file_part(written);
        if plan != 0 {
            self.error(
                "expected a file",
                written.name().span,
                "Only a file, or an element of a switch file, is rewound or closed.",
            );
        }
        proper_system_call("rewindfile", [file, logical(purges)])
    }
}

pub fn sole_item<'t>(list: &'t [syntax::Statement<'t>]) -> Option<Written<'t>> {
    let [syntax::Statement { kind: syntax::StatementKind::Deck(only), .. }] = list else { return None };
    if let DeckStatement::Item(item) = &**only { Some(item) } else { None }
}
