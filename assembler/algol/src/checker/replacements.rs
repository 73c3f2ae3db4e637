//! The `replace` and `scan` statements.

use b6700_microcode::layout::INDEX;
use b6700_microcode::word::Word;
use b6700_object::Specification;
use b6700_tree::{
    CharacterTest, Cursor, Expression, ExpressionKind, Manner, Primitive, Replacement, Target, Transfer, Type,
};

use super::assignments::Afterwards;
use super::categories::Category;
use super::meanings::Meaning;
use super::nodes::{contents, packed_string, system_call};
use super::pointers::first_character;
use super::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, SourcePart, TableKind, Updated};

/// The count of a source that is taken for as long as its characters pass a test.
const UNLIMITED: i64 = INDEX.mask() as i64;

impl<'t> Checker<'t> {
    pub(super) fn replacement(
        &mut self,
        syntax::Replacement { destination, sources }: &'t syntax::Replacement<'t>,
    ) -> Replacement {
        let written = destination.as_ref().map(|updated| &updated.value);
        let destination = destination.as_ref().map(|updated| {
            let start = self.pointer(&updated.value);
            self.cursor(start, updated)
        });
        Replacement { destination, transfers: sources.iter().map(|part| self.transfer(part, written)).collect() }
    }

    pub(super) fn cursor(&mut self, start: Expression, updated: &'t Updated<'t>) -> Cursor {
        Cursor { start, update: updated.variable.as_ref().and_then(|variable| self.pointer_target(variable)) }
    }

    fn transfer(&mut self, part: &'t SourcePart<'t>, destination: Option<Written<'t>>) -> Transfer {
        let (SourcePart { source, count, manner }, writes) = (part, destination.is_some());
        let (length, remainder) =
            count.as_ref().map_or((None, None), |count| (Some(&count.value), count.variable.as_ref()));
        let is_conditional = matches!(manner, syntax::Manner::WhileRelated(..) | syntax::Manner::WhileMember(..));
        if let Some(variable) = remainder.filter(|_| !is_conditional) {
            let note = "Only a `while` or an `until` can leave some of a count over.";
            self.error("count cannot be updated", variable.span, note);
        }
        if let Some(transfer) = self.text.is_large.then(|| self.large_transfer(part)).flatten() {
            return transfer;
        }
        let manner = self.manner(manner, remainder);
        if writes && !self.points(&source.value) {
            self.refuse_update(source);
        }
        let [start, count] = match (&manner, length) {
            (Manner::Digits { .. }, Some(count)) => {
                let number = self.number(&source.value, format_args!("What is written as digits"));
                [self.unrounded(number), self.count(count)]
            }
            (Manner::Words, Some(count)) => self.whole_words(&source.value, count),
            _ if writes => self.source_and_count(&source.value, length, is_conditional, destination),
            _ => [self.pointer(&source.value), self.count_or(length, UNLIMITED)],
        };
        Transfer { source: self.cursor(start, source), count, manner, span: source.value.span }
    }

    /// `remainder` is the variable that is to get what a condition leaves of the count.
    fn manner(&mut self, written: &'t syntax::Manner<'t>, remainder: Option<Written<'t>>) -> Manner {
        let (test, operand) = match written {
            syntax::Manner::Characters | syntax::Manner::Numeric => return Manner::Characters,
            syntax::Manner::Words => return Manner::Words,
            syntax::Manner::Digits { signed } => return Manner::Digits { signed: *signed },
            syntax::Manner::Translated(table) => return Manner::Translated(self.table(table, TableKind::Translation)),
            syntax::Manner::WhileRelated(relation, other) => (CharacterTest::Related(*relation), self.character(other)),
            syntax::Manner::WhileMember(is_member, set) => {
                let test = if *is_member { CharacterTest::InSet } else { CharacterTest::NotInSet };
                (test, self.table(set, TableKind::Truthset))
            }
        };
        Manner::While { test, operand, remainder: remainder.map(|variable| self.remainder_target(variable)) }
    }

    /// Complains if a source that is no pointer has a variable to update.
    pub(super) fn refuse_update(&mut self, source: &Updated) {
        if let Some(variable) = &source.variable {
            let note = "Only a source that is a pointer has a place to keep.";
            self.error("source cannot be updated", variable.span, note);
        }
    }

    fn remainder_target(&mut self, variable: Written<'t>) -> Target {
        let left_part = self.left_part(variable).found_late();
        self.check(left_part.ty, Type::Real, variable.span, format_args!("What keeps a count"));
        self.target(&left_part, Type::Integer, Afterwards::Dropped).0
    }

    pub(super) fn is_string(&self, written: Written) -> bool {
        matches!(written.kind, Syntax::String(_))
            || matches!(self.find_named(written), Some(Meaning::Formal(_, Specification::String)))
    }

    /// The descriptor of something that [`Checker::is_string`].
    pub(super) fn string(&mut self, written: Written) -> Expression {
        match (&written.kind, self.find_named(written)) {
            (Syntax::String(text), _) => packed_string(text),
            (_, Some(Meaning::Formal(formal, _))) => contents(&formal),
            _ => erroneous(),
        }
    }

    fn length_of(&mut self, string: Written) -> Expression {
        match string.kind {
            Syntax::String(text) => Expression::integer(text.len() as i64),
            _ => system_call("length", [self.string(string)], Type::Integer, None),
        }
    }

    /// Whether a source is a pointer. An element is a number, whose six characters go round and round.
    pub(super) fn points(&self, source: Written) -> bool {
        matches!(self.find_named(source), Some(Meaning::Array(_)))
            || matches!(source.kind, Syntax::Row(_))
            || self.category(source) == Category::Pointer
    }

    /// A source, and how many of its characters to take. If `is_open`, a condition can stand in for the count.
    /// `partner` is the pointer that they are written at or compared with.
    pub(super) fn source_and_count(
        &mut self,
        source: Written<'t>,
        count: Option<Written<'t>>,
        is_open: bool,
        partner: Option<Written<'t>>,
    ) -> [Expression; 2] {
        match (&source.kind, count) {
            _ if self.is_large_source(source) => self.large_source(source, count, partner),
            (Syntax::String(text), Some(count)) if (1..=Word::CHARACTERS).contains(&text.len()) => {
                let repeated: Vec<_> = text.iter().copied().cycle().take(Word::CHARACTERS).collect();
                let word = Word::pack(&repeated).next().unwrap_or_default();
                [Expression::new(ExpressionKind::Literal(word), Type::Word), self.count(count)]
            }
            _ if self.is_string(source) => {
                let (start, length) = (first_character(self.string(source)), self.length_of(source));
                let Some(count) = count else { return [start, length] };
                [start, self.count(count).with(Primitive::AtMost, [length], Type::Integer, None)]
            }
            _ if self.points(source) => {
                if count.is_none() && !is_open {
                    self.error(
                        "pointer without a count",
                        source.span,
                        "Say how many characters to take, as in `q for 10`.",
                    );
                }
                [self.pointer(source), self.count_or(count, UNLIMITED)]
            }
            _ => {
                let word = self.value_as(source, Type::Real, format_args!("A source that is no pointer or string"));
                [self.in_integer_form(word), self.count_or(count, Word::CHARACTERS as i64)]
            }
        }
    }

    pub(super) fn count(&mut self, count: Written<'t>) -> Expression {
        self.value_as(count, Type::Integer, format_args!("A count"))
    }

    pub(super) fn count_or(&mut self, count: Option<Written<'t>>, otherwise: i64) -> Expression {
        count.map_or_else(|| Expression::integer(otherwise), |count| self.count(count))
    }

    /// A number whose low eight bits are a character.
    pub(super) fn character(&mut self, written: Written<'t>) -> Expression {
        match written.bare().kind {
            Syntax::String(text) if text.len() == 1 => Expression::integer(text[0].into()),
            Syntax::String(_) => {
                self.refuse("expected one character", written.span, "For several, declare a `truthset`.")
            }
            _ => self.index(written, format_args!("A character")),
        }
    }

    /// A source of so many words. One that is a pointer first moves up to the start of a word.
    fn whole_words(&mut self, source: Written<'t>, count: Written<'t>) -> [Expression; 2] {
        if matches!(source.kind, Syntax::String(text) if !(1..=Word::CHARACTERS).contains(&text.len())) {
            self.error("string is not one word", source.span, "A string that fills words has one to six characters.");
        }
        let [start, words] = match self.points(source) {
            true => [self.pointer(source).then(Primitive::Align, Type::Pointer), self.count(count)],
            false => self.source_and_count(source, Some(count), false, None),
        };
        [start, words.with(Primitive::Multiply, [Expression::integer(Word::CHARACTERS as i64)], Type::Wide, None)]
    }
}
