//! The intrinsics that are compiled in line, and running a program that is written as a procedure.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_tree::{Expression, ExpressionKind, Flag, Type};

use super::characters::start_of;
use super::followed_by;
use crate::checker::calls::call_of;
use crate::checker::meanings::{LargeFunction, Meaning};
use crate::checker::nodes::{contents, logical};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, LargeExpression, Name, Part};

/// The room for the line that a program is given as its parameter.
const PARAMETER_WORDS: i64 = 50;

/// The word that stands for an option of `CLOSE` or `RESIZE`, whatever the program has declared.
fn option(written: Written<'_>) -> &str {
    match (&written.kind, written.large()) {
        (Syntax::Identifier(name), _) => name.text,
        (_, Some(LargeExpression::Star)) => "*",
        _ => "",
    }
}

impl<'t> Checker<'t> {
    pub(in crate::checker) fn large_function(
        &mut self,
        name: Name<'t>,
        function: LargeFunction,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Expression {
        use LargeFunction::*;
        let flag = |flag| Expression::new(ExpressionKind::Flag(flag), Type::Boolean);
        match (function, actuals) {
            (Size, [array]) => self.size(array),
            (Resize, [row, length]) => self.resize(row, Some(length), false),
            (Resize, [row, length, how]) => match option(how) {
                "RETAIN" | "PAGED" | "DISCARD" => self.resize(row, Some(length), option(how) != "DISCARD"),
                _ => self.refuse("expected RETAIN or DISCARD", how.span, "It says what becomes of the old elements."),
            },
            (Deallocate, [row]) => self.resize(row, None, false),
            (MaskSearch, [wanted, mask, row]) => self.mask_search(wanted, mask, row),
            (ReadLock, [value, variable]) => self.read_lock(name, value, variable),
            (DMax | DMin, [_, ..]) => self.extreme_double(name, function == DMax, actuals),
            (Toggle, []) => flag(Flag::TrueFalse),
            (Overflow, []) => flag(Flag::Overflow),
            (Length, [string]) => self.string_length(string),
            (Display, [text]) if self.is_text_at_pointer(text) => {
                let pointer = self.pointer(text);
                self.library_call("displayAt", [pointer], name.span)
            }
            (Display, [text]) => {
                let actuals = self.text_of(text);
                self.library_call("displayText", actuals, name.span)
            }

            (Open, [file]) => self.file_call("openFor", file, logical(false)),
            (Close | Lock, [file]) => self.file_call("closeFor", file, logical(false)),
            (Rewind, [file]) => self.file_call("seekRecordIn", file, Expression::integer(0)),
            (Close | Lock, [file, how]) => match option(how) {
                "REWIND" | "*" => self.file_call("seekRecordIn", file, Expression::integer(0)),
                "CRUNCH" | "LOCK" | "SAVE" | "RELEASE" | "PURGE" => {
                    self.file_call("closeFor", file, logical(option(how) == "PURGE"))
                }
                _ => self.refuse("unknown way to close", how.span, "The ways are LOCK, CRUNCH, PURGE, REWIND and `*`."),
            },
            (Space, [file, records]) => {
                let records = self.count(records);
                self.file_call("spaceFile", file, records)
            }
            (Seek, [place]) => match self.file_and_record(place) {
                (file, Some(record)) => {
                    let record = self.count(record);
                    self.library_call("seekRecordIn", [file, record], name.span)
                }
                _ => self.refuse("expected a record", place.span, "A disk file is set at a record by `SEEK(F[N])`."),
            },

            (String | Take | Drop | Head | Tail | Repeat | Translate, _) => self.refuse_string(name.span),
            (LeftOut, _) => {
                let note = "It belongs to the real MCP or its compiler, and has no counterpart here.";
                self.refuse(&format!("{} is not supported", name.text), name.span, note)
            }
            _ => {
                let wanted = match function {
                    Toggle | Overflow => 0,
                    Resize | Space | ReadLock => 2,
                    MaskSearch => 3,
                    _ => 1,
                };
                self.check_count(name, wanted, actuals.len());
                erroneous()
            }
        }
    }

    fn file_call(&mut self, procedure: &str, file: Written<'t>, other: Expression) -> Expression {
        let actuals = [self.part(file, Part::File), other];
        self.library_call(procedure, actuals, file.span)
    }

    fn extreme_double(&mut self, name: Name, is_largest: bool, actuals: &'t [syntax::Expression<'t>]) -> Expression {
        let (role, choose) =
            (format_args!("A parameter of `{}`", name.text), if is_largest { "largerDouble" } else { "smallerDouble" });
        let (values, below) = self.measuring_nesting(|this| {
            actuals.iter().map(|actual| this.value_as(actual, Type::Double, role)).collect::<Vec<_>>()
        });
        if !self.may_nest(below + values.len() - 1, name.span) {
            return erroneous();
        }
        let chosen = values.into_iter().reduce(|best, other| self.library_call(choose, [best, other], name.span));
        chosen.unwrap_or_else(erroneous)
    }

    /// The search goes down from an element, or from the end of a row.
    fn mask_search(&mut self, wanted: Written<'t>, mask: Written<'t>, place: Written<'t>) -> Expression {
        let (wanted, mask) = (self.bits_of(wanted), self.bits_of(mask));
        let is_element = matches!(place.kind, Syntax::Subscripted(..));
        let actuals = [wanted, mask, self.pointer_into(place), logical(is_element)];
        self.library_call("searchDown", actuals, place.span)
    }

    /// The real MCP gave such a program the string after `RUN`, as an array. Here that is the first line of the input.
    pub(super) fn run_procedure(&mut self, name: Name<'t>) -> Expression {
        let Meaning::Procedure(procedure) = self.meaning(name) else { return erroneous() };
        match &procedure.signature.formals[..] {
            [] => call_of(&procedure, Vec::new(), name.span),
            [only] if only.specification == Specification::Array(ValueType::Real) => {
                let line = self.hidden_array("parameter", PARAMETER_WORDS, name.span);
                let reading = self.library_call("readParameter", [start_of(&line, name.span)], name.span);
                followed_by(reading, call_of(&procedure, vec![contents(&line)], name.span))
            }
            _ => {
                let note = "A program may take one real array, which is given the first line of the input.";
                self.refuse("parameters of a program are not supported", name.span, note)
            }
        }
    }
}
