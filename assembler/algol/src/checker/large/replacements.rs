//! What `REPLACE` has on the B6700 beyond the other dialects': pictures, `* DIGITS`, and more kinds of source.

use b6700_microcode::layout::FOUR_BIT;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::Span;
use b6700_tree::{Cursor, Edit, Expression, ExpressionKind, Fetch, Manner, Primitive, StatementKind, Transfer, Type};

use super::characters::start_of;
use super::files::file_of_title;
use super::followed_by;
use super::literals::literal_text;
use crate::cards::large::padded_pairs;
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{either_value, for_effect, logical, stored_in};
use crate::checker::{Checker, Written, erroneous};
use crate::picture::{Count, MicroOperator};
use crate::syntax::{self, DIGITS_PER_WORD, ExpressionKind as Syntax, LargeExpression, Name, SourcePart};

/// The most digits that a picture can take from a number.
const MOST_DIGITS: i64 = 24;

/// A number, whose sign is also left in the sign flag.
fn noting_sign(number: Expression) -> Expression {
    let ty = number.ty;
    if ty == Type::Double { number } else { number.then(Primitive::NoteSign, ty) }
}

impl<'t> Checker<'t> {
    pub(in crate::checker) fn large_replacement(&mut self, written: &'t syntax::Replacement<'t>) -> StatementKind {
        let destination = written.destination.as_ref().map(|destination| &destination.value);
        if let Some(destination) = destination {
            self.refuse_value_array(destination);
        }
        if let Some(string) =
            destination.filter(|&place| file_of_title(place).is_none() && self.is_string_expression(place))
        {
            return for_effect(self.refuse("expected a pointer", string.span, "A string is changed by `:=`."));
        }
        let Some(file) = destination.and_then(file_of_title) else {
            return StatementKind::Replace(Box::new(self.replacement(written)));
        };
        for_effect(match &written.sources[..] {
            [SourcePart { source, count: None, manner: syntax::Manner::Characters }] => {
                let file = self.attribute_owner(file);
                self.set_title(file, &source.value)
            }
            _ => self.refuse("expected one source", file.span, "A title is replaced by one string, or by one pointer."),
        })
    }

    /// A source that is taken in a way of this dialect's own, if it is one.
    pub(in crate::checker) fn large_transfer(
        &mut self,
        SourcePart { source, count, manner }: &'t SourcePart<'t>,
    ) -> Option<Transfer> {
        let (written, count) = (&source.value, count.as_ref().map(|count| &count.value));
        let ([start, count], manner) = match (manner, count) {
            (syntax::Manner::Digits { signed }, Some(count)) => {
                (self.digits(written, count), Manner::Digits { signed: *signed })
            }
            (syntax::Manner::Numeric, Some(count)) => (self.numeric_text(written, count), Manner::Characters),
            (syntax::Manner::Translated(table), _) => {
                let (name, repeats) = match &table.kind {
                    Syntax::Identifier(name) => (*name, &[][..]),
                    Syntax::Call(name, repeats) => (*name, &repeats[..]),
                    _ => return None,
                };
                let Meaning::Picture(picture) = self.find(name.text)? else { return None };
                if let Some(count) = count {
                    self.error(
                        "count with a picture",
                        count.span,
                        "The picture itself says how many characters it takes.",
                    );
                }
                let start = self.edited_source(written, picture);
                let cursor = self.cursor(start, source);
                let manner = Manner::Edited(self.edits(name, picture, repeats));
                return Some(Transfer { source: cursor, count: Expression::integer(0), manner, span: written.span });
            }
            _ => return None,
        };
        self.refuse_update(source);
        Some(Transfer { source: Cursor { start, update: None }, count, manner, span: written.span })
    }

    /// A number, and how many of its digits to write. `*` means as many as it has.
    fn digits(&mut self, number: Written<'t>, count: Written<'t>) -> [Expression; 2] {
        let value = noting_sign(self.number(number, format_args!("What is written as digits")));
        if !matches!(count.large(), Some(LargeExpression::Star)) {
            return [value, self.count(count)];
        }
        let variable = self.hidden_variable("number", ValueType::Real, number.span);
        let kept = Expression::variable(&variable, Fetch::Value, Type::Real, None);
        [stored_in(&variable, self.convert(value, Type::Real)), self.library_call("digitsIn", [kept], number.span)]
    }

    /// A pointer to what a picture is to edit. A number first becomes as many digits as the picture takes.
    fn edited_source(&mut self, source: Written<'t>, picture: &[MicroOperator]) -> Expression {
        let taken = picture.iter().scan(0, |place, operator| {
            *place += operator.characters_taken();
            Some(*place)
        });
        let taken = taken.max().unwrap_or(0);
        if self.is_string(source) || self.is_string_expression(source) {
            let [text, length] = self.text_of(source);
            if length.constant().is_some_and(|length| length < taken) {
                self.error("string too short", source.span, format!("The picture takes {taken} characters."));
            }
            return text;
        }
        if self.points(source) {
            return self.pointer(source);
        }
        if taken > MOST_DIGITS || picture.iter().any(|operator| operator.count == Count::Variable) {
            let note = "This picture takes too many digits, or has a `(*)`. Write the number `FOR n DIGITS` first.";
            return self.refuse("number cannot be edited", source.span, note);
        }
        let digits = self.hidden_array("digits", MOST_DIGITS / Word::CHARACTERS as i64, source.span);
        let number = self.number(source, format_args!("What a picture edits"));
        let variable = self.hidden_variable("number", ValueType::Double, source.span);
        let number = stored_in(&variable, self.convert(number, Type::Double));
        let writing = self.library_call(
            "putDigits",
            [start_of(&digits, source.span), number, Expression::integer(taken)],
            source.span,
        );
        let sign = noting_sign(
            Expression::variable(&variable, Fetch::Value, Type::Double, None).then(Primitive::FirstWord, Type::Real),
        );
        followed_by(writing, sign).with(Primitive::Then, [start_of(&digits, source.span)], Type::Pointer, None)
    }

    /// Micro-operators go into tables, apart from those whose count the statement gives.
    fn edits(&mut self, name: Name, picture: &[MicroOperator], repeats: &'t [syntax::Expression<'t>]) -> Vec<Edit> {
        let is_variable = |operator: &MicroOperator| operator.count == Count::Variable;
        self.check_count(name, picture.iter().filter(|operator| is_variable(operator)).count(), repeats.len());
        let mut repeats = repeats.iter();
        let mut edit = |run: &[MicroOperator]| {
            if is_variable(&run[0]) {
                let bytes = [&[0, 0], &run[0].alone()[..]].concat();
                let count = repeats.next().map_or_else(erroneous, |count| self.count(count));
                return Edit::Single(Word::pack(&bytes).next().unwrap_or_default(), count);
            }
            let table: Vec<_> = run.iter().flat_map(MicroOperator::in_table).chain([MicroOperator::END]).collect();
            let [pointer, _] = literal_text(&table);
            Edit::Table(pointer)
        };
        picture.chunk_by(|one, next| !is_variable(one) && !is_variable(next)).map(&mut edit).collect()
    }

    /// Whether it is a hexadecimal string or a string expression.
    pub(in crate::checker) fn is_large_source(&self, written: Written) -> bool {
        matches!(written.large(), Some(LargeExpression::Hex(_))) || self.is_string_expression(written)
    }

    /// Such a source, and how many of its characters to take.
    pub(in crate::checker) fn large_source(
        &mut self,
        source: Written<'t>,
        count: Option<Written<'t>>,
        partner: Option<Written<'t>>,
    ) -> [Expression; 2] {
        let [start, length] = match source.large() {
            Some(LargeExpression::Hex(digits)) => self.hexadecimal_source(digits, partner, source.span),
            _ => self.text_of(source),
        };
        let Some(count) = count.map(|count| self.count(count)) else { return [start, length] };
        // A word goes round and round, so any count suits it.
        let count =
            if start.ty == Type::Word { count } else { count.with(Primitive::AtMost, [length], Type::Integer, None) };
        [start, count]
    }

    /// The partner is the pointer that the digits are written to or compared with. If its characters have four bits,
    /// each digit is a character. Otherwise each pair is.
    fn hexadecimal_source(&mut self, digits: &[u8], partner: Option<Written<'t>>, span: Span) -> [Expression; 2] {
        let by_size = |this: &mut Self, narrow: Expression, wide: Expression| {
            let ty = wide.ty;
            let is_narrow = partner.map_or_else(|| logical(false), |partner| this.has_four_bits(partner, span));
            either_value(is_narrow, narrow, wide, ty)
        };
        let [narrow, wide] = [digits.len(), digits.len().div_ceil(2)].map(|length| Expression::integer(length as i64));
        let length = by_size(self, narrow, wide);
        if digits.len() <= DIGITS_PER_WORD {
            let repeated: Vec<_> = digits.iter().copied().cycle().take(DIGITS_PER_WORD).collect();
            let word = Word::pack(&padded_pairs(&repeated)).next().unwrap_or_default();
            return [Expression::new(ExpressionKind::Literal(word), Type::Word), length];
        }
        let bytes = padded_pairs(digits);
        let ([narrow, _], [wide, _]) = (literal_text(&bytes), literal_text(&bytes));
        [by_size(self, narrow.then(Primitive::ToFourBits, Type::Pointer), wide), length]
    }

    /// Whether a pointer's characters have four bits. Nothing is evaluated but the variable with which it begins.
    fn has_four_bits(&mut self, mut pointer: Written<'t>, span: Span) -> Expression {
        loop {
            pointer = match &pointer.bare().kind {
                Syntax::Chain(first, _) | Syntax::Assignment(first, _) => first,
                Syntax::Call(_, actuals) if actuals.len() == 2 => return logical(actuals[1].constant == Some(4)),
                Syntax::Call(_, actuals) => &actuals[0],
                Syntax::Conditional(..) => {
                    return self.refuse("size of characters unknown", span, "Put the pointer in a variable first.");
                }
                _ => break,
            };
        }
        match self.array_of(pointer.bare()) {
            Some(array) => logical(array.element == ValueType::Hex),
            None => self.pointer(pointer).then(Primitive::Isolate(FOUR_BIT.top().into(), 1), Type::Boolean),
        }
    }
}
