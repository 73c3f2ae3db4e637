//! Statements in text that the compiler ignores.
//!
//! The text after an `end` is a comment, and any text may follow the program. A `;` too few or an `end` too many puts
//! statements there, where they would silently do nothing. Prose belongs there, so this looks only for what prose
//! hardly ever has: an assignment, a go to, or the call of a name that is declared.

use b6700_source::{Diagnostic, Span};

use super::keywords::{Keyword, word};
use super::{Percent, Scanner, signs};
use crate::limits;
use crate::scan::ignored_statement;
use crate::token::Symbol;

/// Something that looks like a statement.
pub struct Ignored<'s> {
    span: Span,
    place: Place,
    /// It is a statement only if this is declared.
    name: Option<&'s str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    EndComment,
    AfterProgram,
}

/// The error for the first statement after the program, and a warning for each in a comment.
pub fn complaints(ignored: &[Ignored], is_declared: impl Fn(&str) -> bool) -> (Option<Diagnostic>, Vec<Diagnostic>) {
    let statements = |place| ignored.iter().filter(move |one| one.place == place);
    let is_statement = |one: &&Ignored| one.name.is_none_or(&is_declared);
    let error = statements(Place::AfterProgram).find(is_statement).map(|statement| {
        Diagnostic::new("statement after the end of the program", statement.span)
            .note("The `end` before it closes the program's first `begin`. Is there an `end` too many, or too early?")
            .note("If this text is meant to be ignored, finish the program with `end.`")
    });
    let swallowed = statements(Place::EndComment).filter(is_statement).take(limits::ERRORS);
    let warnings = swallowed.map(|statement| ignored_statement(statement.span));
    (error, warnings.collect())
}

impl<'s> Scanner<'s> {
    /// Looks at the comment that runs from `start` to here. It follows the body of `procedure`, if of any.
    pub(super) fn inspect_end_comment(&mut self, start: usize, procedure: Option<Span>) {
        let own_name = procedure.map(|name| &self.text[name.range()]);
        self.inspect(start, self.offset(), Place::EndComment, own_name);
    }

    pub(super) fn inspect_trailing_text(&mut self) {
        self.inspect(self.offset(), self.text.len(), Place::AfterProgram, None);
    }

    fn inspect(&mut self, start: usize, end: usize, place: Place, own_name: Option<&str>) {
        let mut blanks_and_rest = &self.text[start..end];
        // A name by itself, on the line of the `end`, says what has ended.
        let (mut may_begin, mut may_be_bare) = (true, place == Place::AfterProgram);
        loop {
            let rest = blanks_and_rest.trim_start();
            if blanks_and_rest[..blanks_and_rest.len() - rest.len()].contains('\n') {
                (may_begin, may_be_bare) = (true, true);
            }
            let Some((after, keyword)) = self.piece(rest) else { return };
            let (piece, next) = (&rest[..rest.len() - after.len()], after.trim_start());
            let span = Span::new(self.file, end - rest.len()..end - after.len());
            let is_last = |text: &str| text.trim_start().is_empty() || text.trim_start().starts_with(self.semicolon);
            let name = match keyword {
                Some(Keyword::Symbol(Symbol::Goto)) if may_begin => {
                    word(next).ok().filter(|(after, _)| is_last(after)).map(|(_, label)| Some(label))
                }
                None if word(piece).is_ok() && may_begin && Some(piece) != own_name => {
                    (next.starts_with('(') || (may_be_bare && is_last(next))).then_some(Some(piece))
                }
                _ => None,
            };
            let ends_variable = piece == "]" || (keyword.is_none() && word(piece).is_ok());
            let assigns = ends_variable && signs::sign(next).is_ok_and(|(_, sign)| sign == Symbol::Becomes);
            if let Some(name) = if assigns { Some(None) } else { name } {
                self.ignored.push(Ignored { span, place, name });
                if name.is_none() {
                    return;
                }
            }

            let skip_to = |mark| after.find(mark).map_or("", |at| &after[at..]);
            blanks_and_rest = match keyword {
                Some(Keyword::Comment) if place == Place::AfterProgram => skip_to(self.semicolon),
                _ if piece == "%" && self.percent != Percent::Div => skip_to("\n"),
                _ => after,
            };
            may_begin = match keyword {
                Some(Keyword::Symbol(Symbol::Begin | Symbol::Then | Symbol::Else | Symbol::Do)) => true,
                _ => matches!(piece, ";" | ":") || self.text[..span.end as usize].ends_with(self.semicolon),
            };
        }
    }
}
