//! Strings: `STRING` variables, `!!`, and the functions that give strings.
//!
//! A string is an array of characters that grows as it needs to, and whose [measure](super::characters) is its length.
//! An expression is built up from left to right in a hidden string, by procedures of the library that each add something
//! to its end.

use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::Span;
use b6700_tree::{Declaration, Expression, Relation, Storage, Symbol, Type, deeper};

use super::arrays::{from_zero, vector};
use super::characters::{measure_of, start_of};
use super::files::file_of_title;
use super::followed_by;
use super::literals::{hexadecimal_characters, literal_text};
use crate::checker::categories::Category;
use crate::checker::meanings::{Function, LargeFunction, Meaning};
use crate::checker::nodes::{compared, contents};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, LargeExpression, Name, TableKind};

/// The room that a string has at first.
const FIRST_WORDS: i64 = 14;

/// Where the value of a string expression will be.
struct Evaluated {
    string: Symbol,
    /// What puts it there, unless the expression is just a variable.
    building: Option<Expression>,
}

impl Evaluated {
    /// Builds the value, and then does something with the string.
    fn then(self, next: impl FnOnce(&Symbol) -> Expression) -> Expression {
        let next = next(&self.string);
        self.building.into_iter().fold(next, |next, building| followed_by(building, next))
    }
}

impl<'t> Checker<'t> {
    pub(super) fn declare_string(&mut self, name: Name<'t>, storage: Storage) -> Declaration {
        vector(
            &self.declare_array(name, ValueType::Text, &[0]).symbol,
            ValueType::Text,
            storage,
            from_zero(FIRST_WORDS),
        )
    }

    pub(super) fn refuse_string(&mut self, span: Span) -> Expression {
        let note = "A string can be assigned to a string, compared, passed, written, or used in REPLACE.";
        self.refuse("string used as a number", span, note)
    }

    fn string_variable(&self, written: Written) -> Option<Symbol> {
        let left_part = self.updated(written);
        match self.find_named(left_part.unwrap_or(written).bare())? {
            Meaning::Array(array) if array.element == ValueType::Text => Some(array.symbol.clone()),
            Meaning::StringProcedure(procedure) if left_part.is_some() => self.string_result(&procedure),
            _ => None,
        }
    }

    fn string_function(&self, name: Name) -> Option<LargeFunction> {
        use LargeFunction::{Drop, Head, Repeat, String, Tail, Take, Translate};
        let Meaning::Function(Function::Large(function)) = self.find(name.text)? else { return None };
        matches!(function, String | Take | Drop | Head | Tail | Repeat | Translate).then_some(function)
    }

    /// Whether it gives a string that only the running program knows.
    pub(in crate::checker) fn is_string_expression(&self, written: Written) -> bool {
        let is_long_literal =
            |arm: Written| matches!(arm.bare().kind, Syntax::String(text) if text.len() > Word::CHARACTERS);
        self.text.is_large
            && match (&written.bare().kind, written.large()) {
                (_, Some(LargeExpression::Catenation(_))) => true,
                _ if self.as_string_call(written).is_some() => true,
                (Syntax::Call(name, _), _) => self.string_function(*name).is_some(),
                (Syntax::Conditional(arms, last), _) => (arms.iter().map(|(_, arm)| arm).chain([&**last]))
                    .any(|arm| is_long_literal(arm) || deeper(|| self.is_string_expression(arm))),
                _ => self.string_variable(written).is_some() || file_of_title(written).is_some(),
            }
    }

    /// Whether some text, such as a title, is given by a pointer or an array, and not as a string.
    pub(super) fn is_text_at_pointer(&self, written: Written) -> bool {
        self.category(written) == Category::Pointer || self.points(written) && !self.is_string_expression(written)
    }

    fn evaluated_string(&mut self, written: Written<'t>) -> Evaluated {
        if let Some(string) = self.string_variable(written) {
            return Evaluated { string, building: None };
        }
        let string = self.hidden_array("string", FIRST_WORDS, written.span);
        let emptying = self.library_call("emptyString", [contents(&string)], written.span);
        let filling = match self.as_string_call(written) {
            Some(call) => self.call_into(&string, call),
            None => self.appended(&string, written),
        };
        Evaluated { string, building: Some(followed_by(emptying, filling)) }
    }

    pub(in crate::checker) fn string_as_actual(&mut self, written: Written<'t>) -> Expression {
        self.evaluated_string(written).then(contents)
    }

    /// A pointer to a string's characters, and its length, to be evaluated in that order.
    pub(super) fn text_of(&mut self, written: Written<'t>) -> [Expression; 2] {
        if let Syntax::String(text) = written.bare().kind {
            return literal_text(text);
        }
        let evaluated = self.evaluated_string(written);
        let length = measure_of(&evaluated.string, 1);
        [evaluated.then(|string| start_of(string, written.span)), length]
    }

    pub(super) fn string_length(&mut self, written: Written<'t>) -> Expression {
        self.evaluated_string(written).then(|string| measure_of(string, 1))
    }

    pub(super) fn string_assignment(&mut self, string: &Symbol, value: Written<'t>) -> Expression {
        let [text, length] = self.text_of(value);
        self.library_call("assignString", [contents(string), text, length], value.span)
    }

    pub(in crate::checker) fn string_relation(
        &mut self,
        first: Written<'t>,
        relation: Relation,
        second: Written<'t>,
    ) -> Expression {
        let actuals: Vec<_> = [first, second].into_iter().flat_map(|string| self.text_of(string)).collect();
        compared(self.library_call("orderOf", actuals, first.span), relation, Expression::integer(0))
    }

    /// A number as free-field output has it, in so many columns if a count is given.
    pub(super) fn numeric_text(&mut self, number: Written<'t>, count: Written<'t>) -> [Expression; 2] {
        let string = self.hidden_array("string", FIRST_WORDS, number.span);
        let actuals =
            [contents(&string), self.value_as(number, Type::Double, format_args!("A number")), self.width(count)];
        let building = self.library_call("assignNumeric", actuals, number.span);
        [followed_by(building, start_of(&string, number.span)), measure_of(&string, 1)]
    }

    /// A count, which is -1 for `*`.
    fn width(&mut self, count: Written<'t>) -> Expression {
        if matches!(count.large(), Some(LargeExpression::Star)) { Expression::integer(-1) } else { self.count(count) }
    }

    /// What adds an expression's characters to the end of a string.
    fn appended(&mut self, string: &Symbol, written: Written<'t>) -> Expression {
        let (procedure, actuals): (_, Vec<_>) = match (&written.bare().kind, written.large()) {
            (_, Some(LargeExpression::Catenation(parts))) => {
                let parts = parts.iter().map(|part| deeper(|| self.appended(string, part)));
                return parts.reduce(followed_by).unwrap_or_else(erroneous);
            }
            (Syntax::Conditional(arms, last), _) => {
                return self.conditional(arms, last, Type::Nothing, |this, arm| this.appended(string, arm));
            }
            (_, Some(LargeExpression::Hex(_))) => ("appendText", literal_text(&hexadecimal_characters(written)).into()),
            (Syntax::String(_), _) => ("appendText", self.text_of(written).into()),
            _ if self.string_variable(written).is_some() || self.as_string_call(written).is_some() => {
                ("appendText", deeper(|| self.text_of(written)).into())
            }
            (Syntax::Call(name, actuals), _) if self.string_function(*name).is_some() => {
                let Some(call) = deeper(|| self.appended_function(*name, actuals)) else { return erroneous() };
                call
            }
            _ => {
                let Some(file) = file_of_title(written) else {
                    let note = "Make one of a number by `STRING(N, *)`, or of a pointer by `STRING(P, 10)`.";
                    return self.refuse("expected a string", written.span, note);
                };
                ("appendTitle", vec![self.attribute_owner(file)])
            }
        };
        self.library_call(procedure, std::iter::once(contents(string)).chain(actuals).collect::<Vec<_>>(), written.span)
    }

    /// The procedure that adds a function's value to a string, and its further parameters.
    fn appended_function(
        &mut self,
        name: Name,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Option<(&'static str, Vec<Expression>)> {
        let [subject, second] = actuals else {
            self.check_count(name, 2, actuals.len());
            return None;
        };
        let function = self.string_function(name)?;
        if function == LargeFunction::String {
            return Some(if self.category(subject) == Category::Pointer {
                ("appendText", vec![self.pointer(subject), self.count(second)])
            } else {
                let number = self.value_as(subject, Type::Double, format_args!("What STRING writes"));
                ("appendNumber", vec![number, self.width(second)])
            });
        }
        let [text, length] = self.text_of(subject);
        let (procedure, last) = match function {
            LargeFunction::Take => ("appendTake", self.count(second)),
            LargeFunction::Drop => ("appendDrop", self.count(second)),
            LargeFunction::Repeat => ("appendRepeat", self.count(second)),
            LargeFunction::Head => ("appendHead", self.truthset(second)),
            LargeFunction::Tail => ("appendTail", self.truthset(second)),
            _ => ("appendTranslated", self.table(second, TableKind::Translation)),
        };
        Some((procedure, vec![text, length, last]))
    }
}
