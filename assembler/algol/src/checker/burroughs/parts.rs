//! Files, formats and lists. Each is one word, which is what a parameter or a switch hands on.
//!
//! | part | is |
//! | --- | --- |
//! | a file | the heading of an array in which the MCP keeps its state and records. A program has one for each title. |
//! | a format | a string of compiled phrases |
//! | a list | a procedure, which calls its one parameter with each item in turn, by name |

use b6700_object::{Passing, Specification};
use b6700_tree::{
    Block, Callee, Declaration, Expression, ExpressionKind, Fetch, Procedure, ProcedureKind, SwitchKind, Symbol, Type,
};

use crate::checker::actuals::Site;
use crate::checker::declarations::{Pending, complete};
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{contents, packed_string, parameter, procedure_node, proper_system_call};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, DeckDeclaration, Direction, ExpressionKind as Syntax, File, Medium, Name, Part};

/// The words in a line of a printer with 120 columns, and of one with 132.
const PRINTER_WORDS: std::ops::RangeInclusive<i64> = 15..=17;

/// Where a file's records go, and where they come from until it has some. `library/burroughs/files.alg` agrees.
#[derive(Clone, Copy, PartialEq)]
enum Device {
    Printer,
    Supervisor,
    Reader,
    Tape,
    Disk,
}

impl Device {
    /// On the B5500 a control card could change any file's medium, so many decks leave it out. Then the length of a
    /// record shows whether it was meant for paper.
    fn of(file: &File) -> Device {
        let words = file.sizes[0].constant.unwrap_or(i64::MAX);
        match (file.direction, file.medium) {
            (Some(Direction::In), _) => Device::Reader,
            (_, Some(Medium::Paper)) => Device::Printer,
            (_, Some(Medium::Supervisor)) => Device::Supervisor,
            (_, Some(Medium::Tape)) => Device::Tape,
            (_, Some(Medium::Disk)) => Device::Disk,
            (Some(Direction::Out), None) if words <= *PRINTER_WORDS.end() => Device::Printer,
            (None, None) if PRINTER_WORDS.contains(&words) => Device::Printer,
            (_, None) => Device::Reader,
        }
    }

    fn prints(self) -> bool {
        matches!(self, Device::Printer | Device::Supervisor)
    }
}

impl<'t> Checker<'t> {
    pub(in crate::checker) fn declare_parts(
        &mut self,
        declaration: &'t DeckDeclaration<'t>,
        pending: &mut Vec<Pending<'t>>,
    ) {
        match declaration {
            DeckDeclaration::Announcement => {}
            DeckDeclaration::Files(files) => files.iter().for_each(|file| self.declare_file(file, pending)),
            DeckDeclaration::Formats(formats) => {
                formats.iter().for_each(|&(name, phrases)| self.declare(name, Meaning::Format(phrases)));
            }
            DeckDeclaration::Lists(lists) => {
                for (name, items) in lists {
                    let symbol = self.declare_new(*name, |symbol| Meaning::Part(Part::List, symbol));
                    pending.push(Box::new(move |this| Declaration::Procedure(this.list(symbol, items))));
                }
            }
            DeckDeclaration::Switch(part, name, entries) => {
                let symbol = self.declare_new(*name, |symbol| Meaning::PartSwitch(*part, symbol));
                let entry = |this: &mut Self, entry| this.part(entry, *part);
                pending.push(Box::new(move |this| this.switch(symbol, SwitchKind::Words, entries, entry)));
            }
        }
    }

    fn declare_file(&mut self, file: &'t File<'t>, pending: &mut Vec<Pending<'t>>) {
        let (device, span) = (Device::of(file), file.name.span);
        let title = (file.title.as_str(), device.prints());
        let symbol = self.files.get(&title).cloned().unwrap_or_else(|| {
            let symbol = self.symbol(file.name.text, span);
            pending.push(complete(Declaration::Resource {
                symbol: symbol.clone(),
                maker: "newfile",
                parameter: title.1.into(),
            }));
            symbol
        });
        self.files.insert(title, symbol.clone());
        self.declare(file.name, Meaning::Part(Part::File, symbol.clone()));
        pending.push(Box::new(move |this| {
            let mut size = |at| match file.sizes.get(at) {
                Some(size) => this.value_as(size, Type::Integer, format_args!("The size of a record")),
                None => Expression::integer(0),
            };
            let call = proper_system_call(
                "preparefile",
                [contents(&symbol), Expression::integer(device as i64), size(0), size(1)],
            );
            Declaration::Preparation { call, span }
        }));
    }

    pub(super) fn list(&mut self, symbol: Symbol, items: &'t [syntax::Statement<'t>]) -> Box<Procedure> {
        let span = symbol.span();
        let editor = self.symbol("edit", span);
        let outside = self.editor.replace(editor.clone());
        let statements = self.in_frame(self.frame.inner(), |this| this.statements(items));
        self.editor = outside;
        let parameters = vec![parameter(editor, Passing::Name, Specification::Procedure(None))];
        let plain = procedure_node(symbol, parameters, Block::of(statements, span));
        Box::new(Procedure { kind: ProcedureKind::Callback, counts_parameters: true, ..plain })
    }

    /// In a list's own procedure, hands one item to the editor, or lets a row or another list do so with all of its own.
    pub(in crate::checker) fn list_item(&mut self, item: Written<'t>) -> Expression {
        let Some(editor) = self.editor.clone() else { return erroneous() };
        if let Syntax::Row(row) = &item.kind {
            return proper_system_call("listrow", [self.row_of_elements(row).0, contents(&editor)]);
        }
        if self.kind_of_part(item) == Some(Part::List) {
            return proper_system_call("listwithin", [self.part(item, Part::List), contents(&editor)]);
        }
        // The editor takes any kind of item, so none is recorded.
        let site = Site { procedure: "the list", formal: "item" };
        let (passed, _) = match self.find_named(item) {
            Some(Meaning::Variable(..) | Meaning::Formal(_, Specification::Simple(_) | Specification::Unspecified)) => {
                self.passed(item, Specification::Unspecified, site)
            }
            _ => self.expression_by_name(item, Type::Unspecified, site),
        };
        Expression::call(Callee::Formal(editor), vec![passed], Type::Unspecified, Some(item.span))
    }

    /// Which part an expression is, if it is one.
    pub(in crate::checker) fn kind_of_part(&self, written: Written) -> Option<Part> {
        let (Syntax::Identifier(name) | Syntax::Subscripted(name, _)) = written.kind else {
            return matches!(written.kind, Syntax::Format(_)).then_some(Part::Format);
        };
        match self.find(name.text)? {
            Meaning::Part(part, _) | Meaning::PartSwitch(part, _) => Some(part),
            Meaning::Format(_) => Some(Part::Format),
            Meaning::Formal(_, specification) => Part::specified_by(specification),
            _ => None,
        }
    }

    /// The word for a file, a format or a list.
    pub(in crate::checker) fn part(&mut self, written: Written<'t>, wanted: Part) -> Expression {
        match &written.kind {
            Syntax::Format(phrases) if wanted == Part::Format => packed_string(phrases),
            Syntax::Identifier(name) => self.named_part(*name, None, wanted),
            Syntax::Subscripted(name, subscripts) if subscripts.len() == 1 => {
                self.named_part(*name, subscripts.first(), wanted)
            }
            _ => {
                let note = format!("That is a name declared as a {wanted}, or an element of a switch {wanted}.");
                self.refuse(&format!("expected a {wanted}"), written.span, note)
            }
        }
    }

    pub(in crate::checker) fn named_part(
        &mut self,
        name: Name<'t>,
        index: Option<Written<'t>>,
        wanted: Part,
    ) -> Expression {
        match (self.meaning(name), index, wanted) {
            (Meaning::Part(Part::File, file), None, Part::File) => contents(&file),
            (Meaning::Format(phrases), None, Part::Format) => packed_string(phrases),
            (Meaning::Part(Part::List, list), None, Part::List) => {
                Expression::variable(&list, Fetch::Reference, Type::Reference, None)
            }
            (Meaning::Formal(formal, is), None, _) if is == wanted.specification() => contents(&formal),
            (Meaning::PartSwitch(part, switch), Some(index), _) if part == wanted => {
                let index = self.index(index, format_args!("A subscript"));
                Expression::new(ExpressionKind::SwitchEntry(switch, Box::new(index), name.span), Type::Reference)
            }
            (other, None, _) => self.misused(name, &other, &format!("a {wanted}")),
            (other, Some(_), _) => self.misused(name, &other, &format!("a switch {wanted}")),
        }
    }
}
