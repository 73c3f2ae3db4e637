//! Saying what is wrong with the syntax, and finding a place to go on from.

use b6700_source::{Diagnostic, Span};
use nom::{Err, Input};

use super::input::{Context, Expected, Mismatch, Parsed, Tokens};
use crate::limits;
use crate::syntax::Block;
use crate::token::{Kind, Symbol, Token};

/// Reports what went wrong in the declaration or statement at `start`, and skips to the `;` or `end` after it.
pub fn recover<'t>(start: Tokens<'t>, error: Err<Mismatch<'t>>) -> Parsed<'t, ()> {
    let context = start.context();
    let (Err::Error(mismatch) | Err::Failure(mismatch)) = &error else { return Err(error) };
    if matches!(mismatch.expected, Expected::End | Expected::LessNesting | Expected::Nothing) {
        return Err(error);
    }
    let (read, mut depth) = (start.input_len() - mismatch.at.input_len(), 0usize);
    let boundary = start.iter_indices().position(|(index, token)| {
        match token.symbol() {
            Some(Symbol::Semicolon | Symbol::End) if depth == 0 && index >= read => return true,
            Some(Symbol::Begin) => depth += 1,
            Some(Symbol::End) => depth = depth.saturating_sub(1),
            // A label may be lost, and then a go to would be blamed.
            Some(Symbol::Colon) => context.damage(),
            _ => {}
        }
        false
    });
    match boundary {
        Some(boundary) if context.error_count() < limits::ERRORS => {
            explain(mismatch).into_iter().for_each(|error| context.report(error));
            Ok((start.take_from(boundary), ()))
        }
        _ => {
            context.abandon(error);
            start.bare_failure(Expected::Nothing)
        }
    }
}

/// The message for a mismatch, unless one has been given already.
fn explain(mismatch: &Mismatch) -> Option<Diagnostic> {
    let found = mismatch.at.next();
    let description = mismatch.at.context().describe(found);
    let expected = |what: &str| Diagnostic::new(format!("expected {what} but found {description}"), found.span);
    let error = match mismatch.expected {
        _ if found.kind == Kind::Invalid => return None,
        Expected::Nothing => return None,
        Expected::Symbol(symbol) => expected(&format!("`{}`", symbol.spelling())),
        Expected::Identifier => expected("an identifier"),
        Expected::Phrase(phrase) => expected(phrase),
        Expected::Not(cause) => Diagnostic::new(cause, found.span),
        Expected::End => return missing_end(mismatch.at),
        Expected::LessNesting => Diagnostic::new("nesting too deep", found.span)
            .note(format!("Statements and expressions nest at most {} deep.", limits::NESTING)),
    };
    Some(hint(mismatch).into_iter().chain(mismatch.note.map(String::from)).take(1).fold(error, Diagnostic::note))
}

/// Recognises the habits of other languages.
fn hint(mismatch: &Mismatch) -> Option<String> {
    use Symbol::*;
    let (found, previous) = (mismatch.at.next(), mismatch.at.behind().last()?);
    let hint = match (previous.symbol(), found.symbol()) {
        _ if is_return(mismatch.at) => {
            "There is no `return`. A function gives its result by assigning to its own name, as in `f := n`."
        }
        (Some(Exclamation), _) if mismatch.expected == Expected::Phrase("an expression") => {
            "`!` is `not` before an operand, and `or` between two."
        }
        (Some(And), Some(And)) | (Some(Or), Some(Or)) => "`and` and `or` are written `&` and `|`, once.",
        (Some(Semicolon), Some(Else)) => "A `;` ends the whole conditional statement, so none may stand before `else`.",
        (Some(LeftParenthesis), Some(RightParenthesis)) => "A procedure without parameters has no parentheses.",
        (_, Some(Becomes)) if mismatch.expected == Expected::Symbol(Then) => "Equality is written `=`.",
        (_, symbol)
            if mismatch.expected == Expected::Identifier
                && (symbol.is_some_and(Symbol::is_word) || found.keyword().is_some()) =>
        {
            return Some(format!("{} is a reserved word.", mismatch.at.context().describe(found)));
        }
        _ if previous.span.file != found.span.file && mismatch.expected == Expected::Phrase("`;` or `end`") => {
            let place = mismatch.at.context().text.place(previous.span, found.span);
            return Some(format!("The text before this is at {place}. Is a `;` missing there?"));
        }
        _ => return None,
    };
    Some(hint.into())
}

/// Whether the word before the mismatch is a `return` that begins a statement.
fn is_return(at: Tokens) -> bool {
    let [.., before, word] = at.behind() else { return false };
    word.identifier().is_some_and(|word| word.eq_ignore_ascii_case("return")) && before.precedes_statement()
}

pub fn no_program(context: &Context, first: &Token) -> Diagnostic {
    let cause = match first.kind {
        Kind::EndOfText => "empty program".into(),
        _ => format!("expected `begin` but found {}", context.describe(first)),
    };
    Diagnostic::new(cause, first.span).note("A program is a block: `begin`, declarations, statements, `end`.")
}

fn missing_end(at: Tokens) -> Option<Diagnostic> {
    let (context, span) = (at.context(), at.next().span);
    if at.behind().last().is_some_and(|last| last.kind == Kind::Invalid) {
        return None;
    }
    let (pairs, unclosed) = pairs(context.tokens);
    let note = misaligned(context, &pairs, span)
        .or_else(|| Some(format!("The `begin` at {} is never closed.", context.text.place(*unclosed.last()?, span))));
    Some(note.into_iter().fold(Diagnostic::new("missing `end`", span), Diagnostic::note))
}

pub fn text_after_program(context: &Context, program: &Block, extra: &Token) -> Diagnostic {
    let place = |span| context.text.place(span, extra.span);
    Diagnostic::new("text after the end of the program", extra.span).note(format!(
        "The `end` at {} closes the program's first `begin`, at {}. Is there an `end` too many, or a `begin` too few?",
        place(program.end),
        place(program.begin)
    ))
}

/// A declaration stands at `at`, among the statements of the block that opens at `begin`.
pub fn late_declaration(at: Tokens, begin: Span) -> Diagnostic {
    let span = at.next().span;
    let place = at.context().text.place(begin, span);
    Diagnostic::new("declaration after a statement", span)
        .note(format!("The block that begins at {place} is still open, and its declarations must come first."))
}

/// Each `begin` with its `end`, in the order of closing, and the `begin`s that are left over.
fn pairs(tokens: &[Token]) -> (Vec<(Span, Span)>, Vec<Span>) {
    let (mut pairs, mut open) = (Vec::new(), Vec::new());
    for token in tokens {
        match token.symbol() {
            Some(Symbol::Begin) => open.push(token.span),
            Some(Symbol::End) => pairs.extend(open.pop().map(|begin| (begin, token.span))),
            _ => {}
        }
    }
    (pairs, open)
}

/// Counting always blames the outermost `begin`. The layout knows better: it shows a `begin` that took another's `end`.
fn misaligned(context: &Context, pairs: &[(Span, Span)], from: Span) -> Option<String> {
    let text = context.text;
    let apart = pairs.iter().filter(|(begin, end)| begin.file == end.file && text.line(*begin) != text.line(*end));
    let &(begin, end) = apart.into_iter().find(|(begin, end)| text.indentation(*end) < text.indentation(*begin))?;
    let (begin, end) = (text.place(begin, from), text.place(end, from));
    Some(format!("The `begin` at {begin} looks unclosed: the `end` that it takes, at {end}, is indented less."))
}

impl Context<'_> {
    /// Reports the mismatch that ended the parse.
    pub(super) fn abandon(&self, mismatch: Err<Mismatch>) {
        self.damage();
        if let Err::Error(mismatch) | Err::Failure(mismatch) = mismatch {
            self.errors.borrow_mut().extend(explain(&mismatch));
        }
    }
}
