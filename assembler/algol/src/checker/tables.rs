//! Truthsets and translate tables. Each is worked out here, and kept among the program's strings.

use std::rc::Rc;

use b6700_tree::{Expression, deeper};

use super::large::hexadecimal_characters;
use super::meanings::{Entries, Meaning, Table, each_character};
use super::nodes::packed_string;
use super::pointers::first_character;
use super::{Checker, Written};
use crate::syntax::{ExpressionKind as Syntax, Infix, LargeExpression, Prefix, TableDeclaration, TableKind};

/// A table as the operators want it: in the low 32 bits of each word.
fn characters(kind: TableKind, entries: &Entries) -> Vec<u8> {
    let bytes = match kind {
        TableKind::Translation => entries.to_vec(),
        TableKind::Truthset => {
            entries.chunks(8).map(|eight| eight.iter().fold(0, |byte, bit| byte << 1 | bit)).collect()
        }
    };
    bytes.chunks(4).flat_map(|four| [&[0, 0], four].concat()).collect()
}

impl<'t> Checker<'t> {
    pub(super) fn declare_table(&mut self, kind: TableKind, table: &'t TableDeclaration<'t>) {
        let mut entries = [0; 256];
        for (from, to) in &table.entries {
            match (kind, to) {
                (TableKind::Truthset, None) => {
                    let members = self.members(from);
                    entries =
                        each_character(|character| entries[usize::from(character)] | members[usize::from(character)]);
                }
                (TableKind::Truthset, Some(to)) => {
                    self.error("`to` in a truthset", to.span, "Write out the characters, as in `\"0123456789\"`.");
                }
                (TableKind::Translation, None) => entries = self.named_table(from, kind),
                (TableKind::Translation, Some(to)) => self.translate(&mut entries, from, to),
            }
        }
        self.declare(table.name, Meaning::Table(Table { kind, entries: Rc::new(entries) }));
    }

    fn members(&mut self, set: Written<'t>) -> Entries {
        match &set.bare().kind {
            Syntax::String(text) => each_character(|character| text.contains(&character).into()),
            Syntax::Large(large) if matches!(**large, LargeExpression::Hex(_)) => {
                let text = hexadecimal_characters(set);
                each_character(|character| text.contains(&character).into())
            }
            Syntax::Prefixed(Prefix::Not, other) => deeper(|| self.members(other)).map(|bit| 1 - bit),
            Syntax::Chain(first, links) if matches!(links[0].operator, Infix::And | Infix::Or) => {
                links.iter().fold(deeper(|| self.members(first)), |left, link| {
                    let (right, combine) = (
                        deeper(|| self.members(&link.operand)),
                        if link.operator == Infix::And { u8::min } else { u8::max },
                    );
                    std::array::from_fn(|index| combine(left[index], right[index]))
                })
            }
            _ => self.named_table(set, TableKind::Truthset),
        }
    }

    fn named_table(&mut self, expression: Written, kind: TableKind) -> Entries {
        if let Some(table) = self.table_called(expression).filter(|table| table.kind == kind) {
            return *table.entries;
        }
        let (cause, note) = match kind {
            TableKind::Truthset => {
                ("expected a truthset", "A set is a string or an earlier truthset, with `or`, `and`, `not`.")
            }
            TableKind::Translation => {
                ("expected a translate table", "An entry is `\"ab\" to \"AB\"`, or an earlier table.")
            }
        };
        self.error(cause, expression.span, note);
        [0; 256]
    }

    fn table_called(&self, expression: Written) -> Option<Table> {
        if let Meaning::Table(table) = self.find_named(expression.bare())? { Some(table) } else { None }
    }

    fn translate(&mut self, entries: &mut Entries, from: Written, to: Written) {
        // There is one character set, whichever name a program has for it.
        let characters = |side: Written| match side.kind {
            Syntax::String(text) => text.to_vec(),
            Syntax::Large(_) => hexadecimal_characters(side),
            Syntax::Identifier(name) if name.text == "HEX" => (0..16).collect(),
            Syntax::Identifier(name) if matches!(name.text, "ascii" | "ebcdic" | "ASCII" | "EBCDIC") => {
                (0..=u8::MAX).collect()
            }
            _ => Vec::new(),
        };
        let (old, new) = (characters(from), characters(to));
        if old.is_empty() || (new.len() != 1 && new.len() != old.len()) {
            let note = "Each side is a string or `ascii`. The second has as many characters as the first, or just one.";
            return self.error("unmatched translation", from.span.to(to.span), note);
        }
        old.into_iter().zip(new.into_iter().cycle()).for_each(|(old, new)| entries[usize::from(old)] = new);
    }

    /// A pointer to a table of a set that is written out.
    pub(super) fn truthset(&mut self, set: Written<'t>) -> Expression {
        first_character(packed_string(&characters(TableKind::Truthset, &self.members(set))))
    }

    /// A pointer to a table: one that is declared, or one that the program has built in an array.
    pub(super) fn table(&mut self, expression: Written<'t>, kind: TableKind) -> Expression {
        if self.table_called(expression).is_none() {
            return self.pointer(expression);
        }
        first_character(packed_string(&characters(kind, &self.named_table(expression, kind))))
    }
}
