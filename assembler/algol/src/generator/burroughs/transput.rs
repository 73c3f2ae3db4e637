//! READ, WRITE and SPACE. Each is one call of the MCP, whose answer says which action label to go to, if any.

use b6700_object::RoutineKind;

use super::DeclaredPart;
use crate::cards::formats;
use crate::generator::Generator;
use crate::generator::code::When;
use crate::generator::scopes::Meaning;
use crate::generator::types::Type;
use crate::syntax::{Action, Carriage, DeckStatement, Editing, Expression, FilePart, Form, Part, Statement};
use crate::syntax::{Transput, Verb};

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

impl<'t> Generator<'t> {
    pub(super) fn transput(&mut self, transput: &'t Transput<'t>) {
        let Transput { verb, file, editing, list, action_labels, span } = transput;
        let count = match editing {
            Some(Editing::Given(given)) if self.kind_of_part(given) != Some(Part::Format) => Some(given),
            _ => None,
        };
        self.begin_intrinsic(match (verb, count) {
            (Verb::Space, _) => "spacefile",
            (_, Some(_)) => "transputrow",
            (_, None) => "transput",
        });
        let plan = self.file_part(file)
            | Plan::Writing.bit(*verb == Verb::Write)
            | Plan::Reverse.bit(*verb == Verb::ReadReverse)
            | Plan::HasList.bit(!list.is_empty())
            | Plan::CatchesEnd.bit(action_labels[0].is_some())
            | Plan::CatchesBadData.bit(action_labels[1].is_some());
        self.integer(plan);
        match (verb, count, sole_item(list).map(|item| &item.form)) {
            (Verb::Space, Some(count), _) if list.is_empty() => {
                self.value_as(count, Type::Integer, format_args!("A number of records"));
            }
            (Verb::Space, ..) => self.error("malformed SPACE", *span, "It is written `SPACE(file, records)`."),
            (_, Some(count), Some(Form::Row(row))) => {
                self.value_as(count, Type::Integer, format_args!("A number of words"));
                self.row_of_elements(row);
            }
            (_, Some(given), _) => self.part(given, Part::Format),
            (_, None, _) => {
                self.format_for(editing.as_ref());
                self.list_for(list);
            }
        }
        self.at(*span);
        self.emit("ENTR");
        self.take_action(action_labels);
    }

    /// Pushes a file or a row, and then a key: the number of a record or of a printer's channel. Returns their plan.
    fn file_part(&mut self, file: &'t FilePart<'t>) -> i64 {
        let (name, mut brackets, carriage) = match file {
            FilePart::File(name, brackets, carriage) => (*name, brackets.iter(), *carriage),
            FilePart::Row(row) => {
                self.row_of_elements(row);
                self.emit("ZERO");
                return Plan::InRow.bit(true);
            }
        };
        let is_switch = matches!(self.find(name.text), Some(Meaning::Part(DeclaredPart::Switch(..))));
        self.named_part(name, if is_switch { brackets.next() } else { None }, Part::File);
        let key = brackets.next();
        match key {
            Some(key) => _ = self.value_as(key, Type::Integer, format_args!("The number of a record or a channel")),
            None => self.emit("ZERO"),
        }
        if let Some(extra) = brackets.next() {
            self.error("too many brackets", extra.span, "A file takes one record number or channel.");
        }
        Plan::HasKey.bit(key.is_some())
            | Plan::Holding.bit(carriage == Some(Carriage::No))
            | Plan::DoubleSpace.bit(carriage == Some(Carriage::Dbl))
            | Plan::NewPage.bit(carriage == Some(Carriage::Page))
    }

    fn format_for(&mut self, editing: Option<&'t Editing<'t>>) {
        match editing {
            None => self.packed_string(&formats::empty()),
            Some(Editing::Unedited) => self.packed_string(&[]),
            Some(Editing::FreeField) => self.packed_string(&formats::free_field()),
            Some(Editing::Given(format)) => self.part(format, Part::Format),
        }
    }

    fn list_for(&mut self, items: &'t [Statement<'t>]) {
        let (Some(first), Some(last)) = (items.first(), items.last()) else { return self.emit("ZERO") };
        if let Some(list) = sole_item(items).filter(|item| self.kind_of_part(item) == Some(Part::List)) {
            return self.part(list, Part::List);
        }
        let Some(routine) = self.new_routine(RoutineKind::Procedure, "list", first.span.to(last.span)) else { return };
        self.list_body(routine, items);
        let cell = self.cell_for(routine, "list", false);
        self.name_call(cell, &["STFF"]);
    }

    /// Takes the MCP's answer: 0 for done, 1 for the end of the file, 2 for bad data.
    fn take_action(&mut self, labels: &'t [Option<Expression<'t>>; 2]) {
        if labels.iter().all(Option::is_none) {
            return self.emit("DLET");
        }
        let [done, at_end, on_bad_data] = [(); 3].map(|()| self.builder.label());
        self.branch_by_index(&[done, at_end, on_bad_data]);
        for (place, label) in [at_end, on_bad_data].into_iter().zip(labels) {
            self.place(place);
            label.iter().for_each(|label| self.go_to(label));
            if self.falls_through() {
                self.branch(When::Always, done);
            }
        }
        self.place(done);
    }

    pub(super) fn rewind(&mut self, file: &'t FilePart<'t>, purges: bool) {
        self.begin_intrinsic("rewindfile");
        if self.file_part(file) != 0 {
            let span = self.position();
            self.error("expected a file", span, "Only a file, or an element of a switch file, is rewound or closed.");
        }
        self.emit("DLET");
        self.integer(purges.into());
        self.emit("ENTR");
    }
}

fn sole_item<'t>(list: &'t [Statement<'t>]) -> Option<&'t Expression<'t>> {
    let [Statement { action: Action::Deck(only), .. }] = list else { return None };
    if let DeckStatement::Item(item) = &**only { Some(item) } else { None }
}
