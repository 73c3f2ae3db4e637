//! READ and WRITE. Each is one call of the library, whose result says whether the file ended or the data was bad.

use b6700_source::Span;
use b6700_tree::{Expression, StatementKind, Type};

use super::lists::ListUse;
use crate::cards::large::formats;
use crate::checker::burroughs::sole_item;
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{for_effect, packed_string, statement_of};
use crate::checker::pointers::first_character;
use crate::checker::{Checker, Written};
use crate::syntax::{self, Control, ExpressionKind as Syntax, LargeEditing, LargeTransput, Part};

/// How the items become characters.
#[derive(Clone, Copy, Default)]
enum Style {
    #[default]
    Formatted,
    Binary,
    WithCommas,
    WithBlanks,
}

/// Which troubles the program deals with itself. Any other is a fault.
#[derive(Clone, Copy, Default)]
pub struct Catches {
    end_of_file: bool,
    bad_data: bool,
}

impl Catches {
    pub const BOTH: Catches = Catches { end_of_file: true, bad_data: true };
}

/// What a statement asks for, which is packed into one word. `os/large/basic/plans.alg` takes it apart.
#[derive(Clone, Copy, Default)]
struct Plan {
    writes: bool,
    has_list: bool,
    catches: Catches,
    control: Option<Control>,
    style: Style,
}

impl Plan {
    fn word(self) -> Expression {
        let flags = [self.writes, self.has_list, self.catches.end_of_file, self.catches.bad_data];
        let flags: i64 = flags.iter().zip(0..).map(|(&is_set, bit)| i64::from(is_set) << bit).sum();
        Expression::integer(flags | self.control.map_or(0, |control| control as i64) << 4 | (self.style as i64) << 7)
    }
}

impl<'t> Checker<'t> {
    pub(super) fn transput_statement(
        &mut self,
        transput: &'t LargeTransput<'t>,
        [end, parity, data]: &'t [Option<syntax::Expression<'t>>; 3],
    ) -> StatementKind {
        let result = self.large_transput(transput, Catches { end_of_file: end.is_some(), bad_data: data.is_some() });
        // No parity error ever happens, but its label must still be one.
        if let Some(label) = parity {
            self.label(label);
        }
        if end.is_none() && data.is_none() {
            return for_effect(result);
        }
        let arms = [&None, end, data].map(|label| match label {
            Some(label) => statement_of(self.go_to(label), label.span),
            None => statement_of(StatementKind::Empty, transput.span),
        });
        StatementKind::Case { index: self.library_call("actionFor", [result], transput.span), arms: arms.into() }
    }

    pub(super) fn large_transput(&mut self, transput: &'t LargeTransput<'t>, catches: Catches) -> Expression {
        let LargeTransput { writes, medium, control, editing, list, span } = transput;
        let is_file = self.kind_of_part(medium) == Some(Part::File);
        let (medium, record) = if is_file { self.file_and_record(medium) } else { (self.pointer(medium), None) };
        let (control, key) = match (control, record) {
            (Some((control, key)), None) if is_file => (Some(*control), key.as_ref()),
            (None, record) => (record.map(|_| Control::Record), record),
            _ => return self.refuse("too many brackets", *span, "A file takes one record number or carriage control."),
        };
        let key = key.map_or_else(
            || Expression::integer(1),
            |key| self.value_as(key, Type::Integer, format_args!("What is in the brackets")),
        );
        let mut plan = Plan { writes: *writes, catches, control, ..Plan::default() };
        let mut format = None;
        match editing {
            None => {}
            Some(LargeEditing::Binary) => plan.style = Style::Binary,
            Some(LargeEditing::FreeField { commas, .. }) => {
                plan.style = if *commas { Style::WithCommas } else { Style::WithBlanks }
            }
            Some(LargeEditing::Given(given)) if self.kind_of_part(given) == Some(Part::Format) => {
                format = Some(self.part(given, Part::Format));
            }
            Some(LargeEditing::Given(count)) => {
                let Some(row) = sole_item(list).filter(|_| is_file) else { return self.part(count, Part::Format) };
                let count = self.value_as(count, Type::Integer, format_args!("The length of a record"));
                let actuals = [medium, plan.word(), key, count].into_iter().chain(self.record_of(row, *writes));
                return self.library_call("transputRow", actuals.collect::<Vec<_>>(), *span);
            }
        }
        let list_use = match editing {
            _ if !writes => ListUse::Read,
            Some(LargeEditing::FreeField { names: true, .. }) => ListUse::WrittenWithNames,
            _ => ListUse::Written,
        };
        let edited = self.format_and_list(format, list, list_use);
        self.edited_transput(is_file, [medium, Plan { has_list: !list.is_empty(), ..plan }.word(), key], edited, *span)
    }

    /// A pointer to the characters of a record, and the most that there may be.
    fn record_of(&mut self, row: Written<'t>, writes: bool) -> [Expression; 2] {
        if !writes {
            self.refuse_value_array(row);
        }
        if writes && (self.is_string(row) || self.is_string_expression(row)) {
            return self.text_of(row);
        }
        [self.pointer(row), Expression::integer(i32::MAX.into())]
    }

    fn format_and_list(
        &mut self,
        format: Option<Expression>,
        list: &'t [syntax::Statement<'t>],
        list_use: ListUse,
    ) -> [Expression; 2] {
        let outside = std::mem::replace(&mut self.large.list_use, list_use);
        let list = self.list_for(list);
        self.large.list_use = outside;
        [first_character(format.unwrap_or_else(|| packed_string(&formats::empty()))), list]
    }

    fn edited_transput(
        &mut self,
        is_file: bool,
        target: [Expression; 3],
        edited: [Expression; 2],
        span: Span,
    ) -> Expression {
        let actuals: Vec<_> = target.into_iter().chain(edited).collect();
        self.library_call(if is_file { "transputFile" } else { "transputText" }, actuals, span)
    }

    /// `WRITE(F, */, list)`.
    pub(super) fn write_with_names(&mut self, file: Written<'t>, list: &'t [syntax::Statement<'t>]) -> Expression {
        let plan = Plan { writes: true, has_list: true, style: Style::WithCommas, ..Plan::default() };
        let target = [self.part(file, Part::File), plan.word(), Expression::integer(0)];
        let edited = self.format_and_list(None, list, ListUse::WrittenWithNames);
        self.edited_transput(true, target, edited, file.span)
    }

    /// A file, and the number of a record if a subscript gives one.
    pub(super) fn file_and_record(&mut self, written: Written<'t>) -> (Expression, Option<Written<'t>>) {
        match &written.kind {
            Syntax::Subscripted(name, subscripts)
                if subscripts.len() == 1 && !matches!(self.find(name.text), Some(Meaning::PartSwitch(..))) =>
            {
                (self.named_part(*name, None, Part::File), subscripts.first())
            }
            _ => (self.part(written, Part::File), None),
        }
    }
}
