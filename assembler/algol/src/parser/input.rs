//! What the parser reads, how it fails, and the few combinators that nom lacks for tokens.

use std::cell::{Cell, RefCell};
use std::iter::Enumerate;
use std::slice::Iter;

use b6700_source::{Diagnostic, Span};
use nom::combinator::cut;
use nom::error::{ErrorKind, ParseError};
use nom::multi::separated_list1;
use nom::sequence::delimited;
use nom::{Err, IResult, Input, Needed, Parser};

use crate::limits;
use crate::syntax::Name;
use crate::text::Text;
use crate::token::{Symbol, Token};

pub type Parsed<'t, T> = IResult<Tokens<'t>, T, Mismatch<'t>>;

/// What all the parsing functions share.
pub struct Context<'t> {
    /// Never empty: the last is the end of the text.
    pub tokens: &'t [Token],
    pub text: &'t Text,
    /// Whether the words of the system dialect are recognised.
    pub system: bool,
    depth: Cell<usize>,
    /// In the operands that have just been parsed, the most of Simula's dots and `qua`s that each lie inside the next.
    pub nested_remotes: Cell<usize>,
    pub errors: RefCell<Vec<Diagnostic>>,
    intact: Cell<bool>,
}

impl<'t> Context<'t> {
    pub fn new(tokens: &'t [Token], text: &'t Text, system: bool) -> Context<'t> {
        Context {
            tokens,
            text,
            system,
            depth: Cell::new(0),
            nested_remotes: Cell::new(0),
            errors: RefCell::default(),
            intact: Cell::new(true),
        }
    }

    pub fn describe(&self, token: &Token) -> String {
        token.describe(self.text.slice(token.span))
    }

    pub fn report(&self, error: Diagnostic) {
        self.errors.borrow_mut().push(error);
    }

    pub fn error_count(&self) -> usize {
        self.errors.borrow().len()
    }

    /// Notes that declarations or labels may be missing from the tree, or may stand in the wrong block.
    pub fn damage(&self) {
        self.intact.set(false);
    }

    /// Hands over the errors, and says whether the tree is fit to check.
    pub fn finish(&self, errors: &mut Vec<Diagnostic>) -> bool {
        errors.append(&mut self.errors.borrow_mut());
        self.intact.get()
    }
}

/// The tokens that remain.
#[derive(Clone, Copy)]
pub struct Tokens<'t> {
    rest: &'t [Token],
    context: &'t Context<'t>,
}

impl<'t> Tokens<'t> {
    pub fn new(context: &'t Context<'t>) -> Tokens<'t> {
        Tokens { rest: context.tokens, context }
    }

    pub fn context(self) -> &'t Context<'t> {
        self.context
    }

    /// Whether the grammar is that of a deck.
    pub fn in_deck(self) -> bool {
        self.context.text.is_deck
    }

    /// Whether it is that of the B6700, which adds to a deck's.
    pub fn in_large(self) -> bool {
        self.context.text.is_large
    }

    /// The symbol that `*` is in this deck.
    pub fn star(self) -> Symbol {
        if self.in_large() { Symbol::Times } else { Symbol::Power }
    }

    pub fn in_simula(self) -> bool {
        self.context.text.is_simula
    }

    pub fn rest(self) -> &'t [Token] {
        self.rest
    }

    /// The tokens that have been consumed.
    pub fn behind(self) -> &'t [Token] {
        &self.context.tokens[..self.context.tokens.len() - self.rest.len()]
    }

    /// The token `count` places on, or the end of the text.
    pub fn ahead(self, count: usize) -> &'t Token {
        self.rest.get(count).unwrap_or(&self.context.tokens[self.context.tokens.len() - 1])
    }

    pub fn next(self) -> &'t Token {
        self.ahead(0)
    }

    pub fn advance(self) -> Tokens<'t> {
        self.take_from(1.min(self.rest.len()))
    }

    /// From the next token to the last one consumed before `later`.
    pub fn span_to(self, later: Tokens) -> Span {
        let first = self.next().span;
        later.behind().last().map_or(first, |last| first.to(last.span))
    }

    /// The answer of a parser that does not apply here.
    pub fn error<T>(self, expected: Expected) -> Parsed<'t, T> {
        Err(Err::Error(Mismatch { at: self, expected, note: None }))
    }

    /// The answer of a parser that applies here, and finds the text wrong.
    pub fn failure<T>(self, expected: Expected, note: &'static str) -> Parsed<'t, T> {
        Err(Err::Failure(Mismatch { at: self, expected, note: Some(note) }))
    }

    /// The same, where there is no rule to explain.
    pub fn bare_failure<T>(self, expected: Expected) -> Parsed<'t, T> {
        Err(Err::Failure(Mismatch { at: self, expected, note: None }))
    }

    /// The answer to something that may not stand here, or that is known and left out.
    pub fn refuse<T>(self, cause: &'static str, note: &'static str) -> Parsed<'t, T> {
        self.failure(Expected::Not(cause), note)
    }
}

impl<'t> Input for Tokens<'t> {
    type Item = &'t Token;
    type Iter = Iter<'t, Token>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.rest.len()
    }

    fn take(&self, index: usize) -> Self {
        Tokens { rest: &self.rest[..index], ..*self }
    }

    fn take_from(&self, index: usize) -> Self {
        Tokens { rest: &self.rest[index..], ..*self }
    }

    fn take_split(&self, index: usize) -> (Self, Self) {
        (self.take_from(index), self.take(index))
    }

    fn position<P: Fn(Self::Item) -> bool>(&self, predicate: P) -> Option<usize> {
        self.rest.iter().position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.rest.iter()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.rest.iter().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.rest.len() { Ok(count) } else { Err(Needed::new(count - self.rest.len())) }
    }
}

/// A place where the text departs from the grammar.
pub struct Mismatch<'t> {
    pub at: Tokens<'t>,
    pub expected: Expected,
    /// The rule that the user may not know.
    pub note: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Symbol(Symbol),
    Identifier,
    Phrase(&'static str),
    /// Not something missing, but something that may not stand here. The text is the whole cause.
    Not(&'static str),
    /// The `end` of a `begin`, when the text has run out.
    End,
    LessNesting,
    /// The parser has said enough and is giving up.
    Nothing,
}

impl<'t> ParseError<Tokens<'t>> for Mismatch<'t> {
    fn from_error_kind(at: Tokens<'t>, _: ErrorKind) -> Self {
        Mismatch { at, expected: Expected::Not("syntax error"), note: None }
    }

    fn append(_: Tokens<'t>, _: ErrorKind, other: Self) -> Self {
        other
    }
}

/// Matches one basic symbol, and gives its span.
pub fn symbol<'t>(wanted: Symbol) -> impl Fn(Tokens<'t>) -> Parsed<'t, Span> {
    move |input| match input.next() {
        token if token.is(wanted) => Ok((input.advance(), token.span)),
        _ => input.error(Expected::Symbol(wanted)),
    }
}

/// Insists on one basic symbol. The note shows the form that needs it.
pub fn expect<'t>(wanted: Symbol, note: &'static str) -> impl Fn(Tokens<'t>) -> Parsed<'t, Span> {
    move |input| symbol(wanted)(input).or_else(|_| input.failure(Expected::Symbol(wanted), note))
}

pub fn identifier(input: Tokens) -> Parsed<Name> {
    match input.next().identifier() {
        Some(text) => Ok((input.advance(), Name { text, span: input.next().span })),
        None => input.error(Expected::Identifier),
    }
}

/// list = item { "," item }
pub fn list<'t, T>(item: fn(Tokens<'t>) -> Parsed<'t, T>) -> impl Fn(Tokens<'t>) -> Parsed<'t, Vec<T>> {
    move |input| separated_list1(symbol(Symbol::Comma), cut(item)).parse(input)
}

/// A list in parentheses. `form` is the note for a parenthesis that is missing.
pub fn parenthesized_list<'t, T>(
    item: fn(Tokens<'t>) -> Parsed<'t, T>,
    form: &'static str,
) -> impl Fn(Tokens<'t>) -> Parsed<'t, Vec<T>> {
    move |input| {
        delimited(expect(Symbol::LeftParenthesis, form), list(item), expect(Symbol::RightParenthesis, form))
            .parse(input)
    }
}

/// Runs a parser that may come round to itself. Every cycle in the grammar passes through here.
pub fn nested<'t, T>(input: Tokens<'t>, parser: impl FnOnce(Tokens<'t>) -> Parsed<'t, T>) -> Parsed<'t, T> {
    let depth = &input.context.depth;
    if depth.get() == limits::NESTING {
        return input.bare_failure(Expected::LessNesting);
    }
    depth.set(depth.get() + 1);
    let parsed = b6700_tree::deeper(|| parser(input));
    depth.set(depth.get() - 1);
    parsed
}
