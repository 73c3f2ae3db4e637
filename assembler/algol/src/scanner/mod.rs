//! Characters to tokens. Cards apart, only this module reads a program's spelling, and it drops every kind of comment.
//!
//! Two kinds of comment depend on what surrounds them, so the scanner follows the nesting a little: the text after
//! `end` (see [`Scanner::end_comment`]) and the letters in a parameter delimiter (see [`Scanner::delimiter`]).

mod ignored;
mod keywords;
mod names;
mod numbers;
mod signs;
mod strings;

use b6700_object::Environment;
use b6700_source::{Diagnostic, Span};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{anychar, char, multispace0, one_of, satisfy};
use nom::combinator::recognize;
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use self::ignored::Ignored;
use self::keywords::{Keyword, Stropping, parameter_delimiter, word};
use self::names::Names;
use crate::dialect::{Dialect, Doubts, Reading};
use crate::token::{self, Kind, Scan, Symbol, Token, WordsInARow};
use crate::{limits, line_numbers};

type Scanned<'s, T> = IResult<&'s str, T, ()>;

/// Scans source number `file`, of which 0 holds the program. `environment` has the names that are declared around that.
/// What might be read otherwise is added to `doubts`.
pub fn scan((text, file): (&str, u16), reading: Reading, environment: &Environment, doubts: &mut Doubts) -> Scan {
    let (text, dialect) = (&*line_numbers::blank_out(text), reading.dialect.filter(|_| file == 0));
    let program = job_lines(text).map_or(text, |(rest, _)| rest);
    let stropping = match (Stropping::of(program), dialect) {
        (Some(marked), None | Some(Dialect::Stropped)) if !marked.reserves() => marked,
        (_, Some(Dialect::Stropped)) => Stropping::Apostrophes,
        _ if reading.mixes_case => Stropping::AnyCase,
        (found, _) => found.filter(|found| found.reserves()).unwrap_or(Stropping::Lower),
    };
    let read = |percent| Scanner::new(text, program, file, stropping, percent).run();
    let (dividing, as_div) = if stropping.reserves() {
        (Dialect::Marst, Percent::Div)
    } else {
        (Dialect::Stropped, Percent::DivAfterOperand)
    };
    let mut scanner = read(if dialect == Some(dividing) { as_div } else { Percent::Comment });
    if dialect.is_none() && !scanner.percents.is_empty() {
        match (stropping.reserves(), scanner.has_percent_comments) {
            // MARST has no such comments, so this file is not MARST's.
            (true, true) => {}
            // Nothing in this file suggests that its author knows of such comments.
            (false, false) => scanner = read(as_div),
            (true, false) if scanner.percents.iter().all(|&percent| scanner.is_marsts(percent)) => {
                scanner = read(as_div)
            }
            _ => {
                doubts.percent_divides_in = Some(dividing);
                if reading.percent_divides {
                    scanner = read(as_div);
                }
            }
        }
    }
    doubts.percents.append(&mut scanner.percents);
    doubts.miscased_keyword |= scanner.miscased_keyword;
    doubts.capitals |= file == 0 && stropping == Stropping::Upper;
    let Scanner { mut tokens, mut errors, ignored, .. } = scanner;
    if tokens.len() > limits::SYMBOLS {
        return Scan { tokens, errors, warnings: Vec::new() };
    }
    if stropping != Stropping::Lower {
        names::fold_extensions(&mut tokens);
    }
    let names = Names::new(&tokens, text, environment);
    let (lost, warnings) = ignored::complaints(&ignored, |name| names.is_known(name));
    errors.extend(lost);
    let mergers = names.mergers();
    token::merge(&mut tokens, mergers);
    Scan { tokens, errors, warnings }
}

/// What `%` means.
#[derive(Clone, Copy, PartialEq)]
enum Percent {
    Comment,
    Div,
    DivAfterOperand,
}

struct Scanner<'s> {
    text: &'s str,
    rest: &'s str,
    file: u16,
    stropping: Stropping,
    percent: Percent,
    /// What ends a comment: `;`, or `.,` in a file that is written with that.
    semicolon: &'static str,
    tokens: Vec<Token>,
    errors: Vec<Diagnostic>,
    /// The comment that the next token will carry.
    comment: Option<Span>,
    /// The parentheses and brackets that are open.
    brackets: Vec<Symbol>,
    /// The `begin`s that are open.
    compounds: Vec<Compound>,
    /// Whether the current statement has opened a `do ... until`.
    awaits_until: bool,
    in_define: bool,
    /// See [`Doubts`].
    percents: Vec<Span>,
    miscased_keyword: bool,
    /// Whether a `%` stands where `div` could not.
    has_percent_comments: bool,
    /// What looks like statements in the text that has been skipped.
    ignored: Vec<Ignored<'s>>,
    /// The name of the procedure whose heading is going by.
    procedure: Option<Span>,
}

/// What surrounds a `begin`, and so what may follow its `end`.
#[derive(Clone, Copy, Default)]
struct Compound {
    awaits_until: bool,
    is_define_parameter: bool,
    /// The procedure whose body it is. Its name, with or without parameters, is the usual comment after the `end`.
    procedure: Option<Span>,
}

impl<'s> Scanner<'s> {
    fn new(text: &'s str, rest: &'s str, file: u16, stropping: Stropping, percent: Percent) -> Self {
        let lacks_semicolons = || text.matches(".,").count() > text.matches(';').count();
        Scanner {
            text,
            rest,
            file,
            stropping,
            percent,
            semicolon: if stropping != Stropping::Lower && lacks_semicolons() { ".," } else { ";" },
            tokens: Vec::new(),
            errors: Vec::new(),
            comment: None,
            brackets: Vec::new(),
            compounds: Vec::new(),
            awaits_until: false,
            in_define: false,
            percents: Vec::new(),
            miscased_keyword: false,
            has_percent_comments: false,
            ignored: Vec::new(),
            procedure: None,
        }
    }

    fn run(mut self) -> Self {
        let mut words = WordsInARow::default();
        while self.errors.len() < limits::ERRORS && self.tokens.len() <= limits::SYMBOLS && self.skip_blanks() {
            self.token();
            if let Some(error) = words.check(&self.tokens) {
                self.errors.push(error);
                break;
            }
        }
        self
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn since(&self, start: usize) -> Span {
        Span::new(self.file, start..self.offset())
    }

    /// Moves past what `parser` matches, if it does.
    fn take<T>(&mut self, mut parser: impl Parser<&'s str, Output = T, Error = ()>) -> Option<T> {
        let (rest, output) = parser.parse(self.rest).ok()?;
        self.rest = rest;
        Some(output)
    }

    fn complain(&mut self, cause: &str, start: usize, note: impl Into<String>) {
        self.errors.push(Diagnostic::new(cause, self.since(start)).note(note));
    }

    /// Skips white space and comments, and says whether a token follows.
    fn skip_blanks(&mut self) -> bool {
        let follows_operand = self.tokens.last().is_some_and(Token::ends_operand);
        let has_comments = self.percent == Percent::Comment || (self.percent != Percent::Div && !follows_operand);
        let mut percent = None;
        loop {
            let is_blank = |c: char| c.is_whitespace() || c == keywords::UNDERLINE;
            let blanks = self.take(take_while(is_blank)).unwrap_or_default();
            let line_ends = blanks.bytes().filter(|&byte| byte == b'\n').count();
            if line_ends > 1 {
                self.comment = None;
            }
            let start = self.offset();
            if has_comments && self.take(line_comment).is_some() {
                percent.get_or_insert(start);
                // A remark at the end of a line is about that line, not the next.
                if line_ends > 0 || start == 0 {
                    self.comment = Some(self.comment.unwrap_or(self.since(start)).to(self.since(start)));
                }
            } else if let Some((rest, Keyword::Comment)) = self.stropping.keyword(self.rest) {
                self.rest = rest;
                if self.take((take_until(self.semicolon), tag(self.semicolon))).is_none() {
                    self.complain("comment without an end", start, "A comment runs to the next `;`.");
                    self.rest = "";
                    self.push(Kind::Invalid, start);
                }
                self.comment = Some(self.since(start));
            } else {
                break;
            }
        }
        match percent {
            Some(start) if follows_operand => self.percents.push(self.since(start)),
            Some(_) => self.has_percent_comments = true,
            None => {}
        }
        !self.rest.is_empty()
    }

    /// Whether a `%` is plainly MARST's `div`: it is spaced like an operator, on a line that has another of that
    /// dialect's own signs. A comment is set off by more blanks, and says nothing by the signs on other lines.
    fn is_marsts(&self, percent: Span) -> bool {
        let earlier = &self.tokens[..self.tokens.partition_point(|token| token.span.start < percent.start)];
        let (before, after) = self.text.split_at(percent.start as usize);
        let blanks = [before.len() - before.trim_end().len(), after.len() - 1 - after[1..].trim_start().len()];
        let line_start = before.rfind('\n').unwrap_or(0);
        let mut on_its_line = earlier.iter().rev().take_while(|token| token.span.start as usize >= line_start);
        matches!(blanks, [0, 0] | [1, 1])
            && on_its_line.any(|token| matches!(&self.text[token.span.range()], "&" | "|" | "!"))
    }

    fn token(&mut self) {
        let start = self.offset();
        let kind = if let Some(kind) = self.keyword() {
            kind
        } else if let Some(word) = self.take(word) {
            self.miscased_keyword |= self.stropping.reserves() && Keyword::named(word).is_some();
            Kind::Identifier(word.into())
        } else if let Some(kind) = self.string().or_else(|| self.number()) {
            kind
        } else if self.delimiter() {
            Kind::Symbol(Symbol::Comma)
        } else if let Some(symbol) = self.take(signs::sign) {
            Kind::Symbol(symbol)
        } else {
            self.stray()
        };
        self.push(kind, start);
    }

    fn keyword(&mut self) -> Option<Kind> {
        // Where keywords stand in the same quotes as strings, the "end" in `outstring(1, "end")` is none.
        let (rest, keyword) = self.stropping.keyword(self.rest)?;
        let is_parameter =
            self.tokens.last().is_some_and(|last| last.is(Symbol::LeftParenthesis) || last.is(Symbol::Comma))
                && rest.trim_start().starts_with([',', ')']);
        let kind = match keyword {
            Keyword::Symbol(value @ (Symbol::True | Symbol::False)) => Kind::Symbol(value),
            _ if is_parameter && self.stropping == Stropping::Quotes => return None,
            Keyword::Symbol(symbol) => Kind::Symbol(symbol),
            Keyword::Extension(word) => Kind::Identifier(word.into()),
            Keyword::Comment => return None,
        };
        self.rest = rest;
        Some(kind)
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let token = Token { comment: self.comment.take(), ..Token::new(kind, self.since(start)) };
        match token.kind {
            Kind::Symbol(symbol) => self.follow_nesting(symbol),
            Kind::Identifier(_) => {
                let previous = self.tokens.last().and_then(Token::identifier);
                self.in_define |= previous.is_some_and(|word| word.eq_ignore_ascii_case("define"));
                if self.procedure.is_none() && self.tokens.last().is_some_and(|last| last.is(Symbol::Procedure)) {
                    self.procedure = Some(token.span);
                }
            }
            _ => {}
        }
        self.tokens.push(token);
    }

    fn follow_nesting(&mut self, symbol: Symbol) {
        use Symbol::*;
        let previous = self.tokens.last().and_then(Token::symbol);
        match symbol {
            LeftParenthesis | LeftBracket => self.brackets.push(symbol),
            RightParenthesis | RightBracket => drop(self.brackets.pop()),
            // The `do` of a for or while statement follows an expression instead.
            Do if matches!(previous, Some(Semicolon | Begin | Then | Else | Do | Colon | Equal)) => {
                self.awaits_until = true;
            }
            Semicolon => {
                self.awaits_until = false;
                self.in_define &= previous != Some(Crosshatch);
            }
            Begin => self.compounds.push(Compound {
                awaits_until: std::mem::take(&mut self.awaits_until),
                is_define_parameter: matches!(previous, Some(LeftParenthesis | Comma)),
                procedure: self.procedure.take(),
            }),
            End => {
                let compound = self.compounds.pop().unwrap_or_default();
                self.awaits_until = compound.awaits_until;
                let is_outermost = self.file == 0 && self.compounds.is_empty() && !self.in_define;
                if is_outermost && self.rest.starts_with('.') && !self.rest.starts_with(".,") {
                    self.rest = "";
                } else if !compound.is_define_parameter {
                    let start = self.offset();
                    self.end_comment();
                    self.inspect_end_comment(start, compound.procedure);
                    if is_outermost && !self.has_another_end() {
                        self.inspect_trailing_text();
                        self.rest = "";
                    }
                }
            }
            _ => {}
        }
    }

    /// The keyword that `input` begins with, or else its first word or character, and what follows.
    fn piece(&self, input: &'s str) -> Option<(&'s str, Option<Keyword>)> {
        match self.stropping.keyword(input) {
            Some((rest, keyword)) => Some((rest, Some(keyword))),
            // Underlined letters are passed together, or each would have all that follow it read again.
            None if self.stropping == Stropping::Underlined && self.stropping.letters(input).is_some() => {
                self.stropping.letters(input).map(|(rest, _)| (rest, None))
            }
            None => alt((word, recognize(anychar))).parse(input).ok().map(|(rest, _)| (rest, None)),
        }
    }

    /// Whether the keyword `end` is still to come. If so, the one that seems to finish the program is probably a slip.
    fn has_another_end(&self) -> bool {
        let mut pieces = std::iter::successors(self.piece(self.rest), |&(rest, _)| self.piece(rest));
        pieces.any(|(_, keyword)| keyword == Some(Keyword::Symbol(Symbol::End)))
    }

    /// Skips the text after `end`, up to `;`, `end` or `else`. It also stops at an `until` or a `#` that an extension
    /// is waiting for; anywhere else those are comment, as the Report has it.
    fn end_comment(&mut self) {
        let mut may_remark = true;
        while let Some((rest, keyword)) = self.piece(self.rest) {
            match keyword {
                Some(Keyword::Symbol(Symbol::End | Symbol::Else)) => return,
                Some(Keyword::Symbol(Symbol::Until)) if self.awaits_until => return,
                _ if self.rest.starts_with(';') || self.rest.starts_with(self.semicolon) => return,
                _ if self.in_define && self.rest.starts_with('#') => return,
                _ if may_remark && self.percent == Percent::Comment && self.take(line_comment).is_some() => {}
                _ => (may_remark, self.rest) = (self.rest.starts_with(char::is_whitespace), rest),
            }
        }
    }

    /// Skips `) letters: (`, which stands for a comma. In a bound pair such as `[(n) div m : (k)]` it is no such thing.
    fn delimiter(&mut self) -> bool {
        let (Ok((rest, letters)), Some(Symbol::LeftParenthesis)) =
            (parameter_delimiter(self.rest), self.brackets.last())
        else {
            return false;
        };
        let first = letters.split_whitespace().next().unwrap_or_default();
        let in_bounds = self.brackets.iter().nth_back(1) == Some(&Symbol::LeftBracket);
        if in_bounds && (first.eq_ignore_ascii_case("mod") || self.stropping.keyword(first).is_some()) {
            return false;
        }
        self.rest = rest;
        true
    }

    fn stray(&mut self) -> Kind {
        let start = self.offset();
        if let Some((rest, letters)) = self.stropping.letters(self.rest) {
            self.rest = rest;
            self.complain("unknown keyword", start, format!("`{letters}` is marked as a keyword, but is not one."));
            return Kind::Invalid;
        }
        let character = self.take(anychar).unwrap_or_default();
        let note = match character {
            '{' | '}' => "Statements are grouped by `begin` and `end`.".into(),
            '@' | '⏨' => "An exponent is an integer, as in `1.5@-3`.".into(),
            '\'' | '’' if self.stropping.reserves() => {
                "Keywords were read as bare words. If they stand in quotes, use `--dialect stropped`.".into()
            }
            '\'' | '’' | '”' => "This quote has no partner.".into(),
            _ => format!("U+{:04X} may stand only in a string or a comment.", u32::from(character)),
        };
        self.complain("unexpected character", start, note);
        Kind::Invalid
    }
}

/// The lines that told another system what a file holds: `!ALGOL`, `#lang algol60`, `#!/usr/bin/a60`.
fn job_lines(input: &str) -> Scanned<'_, usize> {
    let line = (multispace0, one_of("!#"), satisfy(|c| c.is_ascii_alphabetic() || c == '!'), take_till(|c| c == '\n'));
    many0_count(line).parse(input)
}

/// line comment = "%" { any character but a line's end }
fn line_comment(input: &str) -> Scanned<'_, &str> {
    preceded(char('%'), take_till(|c| c == '\n')).parse(input)
}

/// The words of a comment, without its marks and line breaks.
pub fn comment_text(comment: &str) -> String {
    let lines = comment.lines().map(|line| {
        let line = line.trim();
        let keyword = Stropping::Lower.keyword(line).filter(|&(_, keyword)| keyword == Keyword::Comment);
        keyword.map_or(line, |(rest, _)| rest).trim_start_matches('%')
    });
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ").trim_end_matches(';').to_owned()
}
