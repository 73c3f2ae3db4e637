//! The items of a list, and the `DUMP` declaration, which writes one each time that a label is passed.
//!
//! As on the B5500, a list is a procedure that is given an editor. Here each item goes to that through a procedure of
//! the library, which says what sort of item it is.

use b6700_microcode::operator::ValueType;
use b6700_object::{Cell, Specification};
use b6700_source::Span;
use b6700_tree::{Condition, Declaration, Expression, Primitive, StatementKind, Storage, Symbol, Type};

use super::arrays::open_dimensions;
use super::followed_by;
use super::literals::literal_text;
use crate::checker::actuals::Site;
use crate::checker::categories::Category;
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{contents, for_effect, integer_in, statement_of, stored_in};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{Dump, ExpressionKind as Syntax, Part};

/// An item is named by no more of its text than this.
const NAME_LENGTH: usize = 40;

const SITE: Site = Site { procedure: "the list", formal: "item" };

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ListUse {
    Read,
    /// A list that is declared may also be read, but that is not known where it is checked.
    #[default]
    Written,
    WrittenWithNames,
}

/// `os/large/basic/lists.alg` has the same numbers.
fn sort_of(ty: Type) -> Expression {
    Expression::integer(match ty {
        Type::Boolean => 1,
        Type::Double => 2,
        _ => 0,
    })
}

impl<'t> Checker<'t> {
    pub(in crate::checker) fn large_list_item(&mut self, item: Written<'t>) -> Expression {
        let Some(editor) = self.editor.clone() else { return erroneous() };
        if self.kind_of_part(item) == Some(Part::List) {
            return self.list_item(item);
        }
        if self.large.list_use == ListUse::Read {
            self.refuse_value_array(item);
        }
        let (procedure, actuals) = self.item_by_sort(item);
        let actuals: Vec<_> = std::iter::once(contents(&editor)).chain(actuals).collect();
        let call = self.library_call(procedure, actuals, item.span);
        if self.large.list_use != ListUse::WrittenWithNames || self.is_string(item) {
            return call;
        }
        let [text, length] = literal_text(self.excerpt(item.span, NAME_LENGTH).as_bytes());
        followed_by(self.library_call("listName", [contents(&editor), text, length], item.span), call)
    }

    /// The procedure of the library that takes an item, and its parameters after the editor.
    fn item_by_sort(&mut self, item: Written<'t>) -> (&'static str, Vec<Expression>) {
        let is_element = matches!(item.kind, Syntax::Subscripted(..));
        match self.array_of(item).filter(|_| !is_element) {
            Some(string) if string.element == ValueType::Text => ("listString", vec![self.string_as_actual(item)]),
            _ if self.is_string(item) || self.is_string_expression(item) => ("listText", self.text_of(item).into()),
            Some(array) if array.holds_characters() => {
                self.keep_subscripts(item, |this, subscript| !this.is_quiet(subscript));
                ("listText", vec![self.pointer(item), self.size(item)])
            }
            Some(array) => {
                if open_dimensions(item, &array) > 1 {
                    self.error("expected a row", item.span, "Go through the rows, as in `FOR I := ... DO A[I,*]`.");
                }
                let (row, _) = self.passed(item, Specification::Array(array.element), SITE);
                let procedure = if array.element == ValueType::Double { "listDoubles" } else { "listWords" };
                (procedure, vec![row, sort_of(self.readable(array.element.into(), item.span))])
            }
            None if self.category(item) == Category::Pointer => ("listPointer", vec![self.pointer(item)]),
            None => ("listNumber", self.number_item(item).into()),
        }
    }

    /// An item by name, and its sort. Its kind is not recorded, since the editor takes any.
    fn number_item(&mut self, item: Written<'t>) -> [Expression; 2] {
        let kind = match (self.find_named(item), self.array_of(item)) {
            (Some(Meaning::Variable(_, kind) | Meaning::Formal(_, Specification::Simple(kind))), _) => Some(kind),
            (_, array) => array.map(|array| array.element),
        };
        if let Some(kind) = kind {
            let ty = self.readable(kind.into(), item.span);
            return [self.passed(item, Specification::Simple(kind), SITE).0, sort_of(ty)];
        }
        let value = self.any_value(item);
        let sort = sort_of(value.ty);
        [self.value_thunk(item, value), sort]
    }

    /// Notes the dump at each of its labels. The unused variable is there because every declaration must give a node.
    pub(super) fn declare_dump(&mut self, dump: &'t Dump<'t>) -> Declaration {
        for (name, period) in &dump.labels {
            match self.meaning(*name) {
                Meaning::Label(label) => self.large.dumps.entry(label).or_default().push((dump, period.as_ref())),
                other => _ = self.misused(*name, &other, "a label"),
            }
        }
        let symbol = self.symbol(&format!("{}dump", Cell::HIDDEN), dump.file.span);
        Declaration::Variable { symbol, kind: ValueType::Integer, storage: Storage::Local }
    }

    /// A statement with these labels, after the dumps that name any of them.
    pub(in crate::checker) fn after_dumps(
        &mut self,
        labels: &[Symbol],
        statement: StatementKind,
        span: Span,
    ) -> StatementKind {
        let dumps: Vec<_> = labels.iter().filter_map(|label| self.large.dumps.remove(label)).flatten().collect();
        if dumps.is_empty() {
            return statement;
        }
        let dumps = dumps.into_iter().map(|(dump, period)| self.dump(dump, period));
        StatementKind::Compound(dumps.chain([statement]).map(|kind| statement_of(kind, span)).collect())
    }

    fn dump(&mut self, dump: &'t Dump<'t>, period: Option<Written<'t>>) -> StatementKind {
        let (writing, span) = (for_effect(self.write_with_names(&dump.file, &dump.list)), dump.file.span);
        let Some(period) = period else { return writing };
        let passes = self.hidden_variable("passes", ValueType::Integer, span);
        let more = integer_in(&passes).with(Primitive::Add, [Expression::integer(1)], Type::Integer, None);
        let period = self.value_as(period, Type::Integer, format_args!("The period of a dump"));
        let test = self.library_call("isMultiple", [stored_in(&passes, more), period], span);
        StatementKind::If { arms: vec![(Condition { test, span }, statement_of(writing, span))], otherwise: None }
    }
}
