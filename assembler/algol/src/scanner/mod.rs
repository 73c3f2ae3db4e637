//! Characters to tokens. Cards apart, only this module reads a program's spelling, and it drops every kind of comment.

mod ignored;
mod keywords;
mod names;
mod nesting;
mod numbers;
mod signs;
mod strings;

use b6700_object::Environment;
use b6700_source::{Diagnostic, Span};
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{anychar, char, multispace0, one_of, satisfy};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use self::ignored::Ignored;
use self::keywords::{Keyword, Stropping, word};
use self::names::Names;
use self::nesting::Compound;
use crate::dialect::{Dialect, Doubts, Reading};
use crate::scan::{Cutoff, Scan};
use crate::token::{self, Kind, Symbol, Token};
use crate::{limits, line_numbers};

type Scanned<'s, T> = IResult<&'s str, T, ()>;

/// Scans source number `file`, of which 0 holds the program. `environment` has the names that are declared around that.
/// What might be read otherwise is added to `doubts`.
pub fn scan(text: &str, file: u16, reading: Reading, environment: &Environment, doubts: &mut Doubts) -> Scan {
    let (text, dialect) = (&*line_numbers::blank_out(text), reading.dialect.filter(|_| file == 0));
    let program = job_lines(text).map_or(text, |(rest, _)| rest);
    let stropping = stropping_of(program, dialect, reading.mixes_case);
    let read = |percent| Scanner::new(text, program, file, stropping, percent).run();
    let mut scanner = settle_percent(read, stropping, dialect, reading.percent_divides, doubts);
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

fn stropping_of(program: &str, dialect: Option<Dialect>, mixes_case: bool) -> Stropping {
    match (Stropping::of(program), dialect) {
        (Some(marked), None | Some(Dialect::Stropped)) if !marked.reserves() => marked,
        (_, Some(Dialect::Stropped)) => Stropping::Apostrophes,
        _ if mixes_case => Stropping::AnyCase,
        (found, _) => found.filter(|found| found.reserves()).unwrap_or(Stropping::Lower),
    }
}

/// Reads a file with the meaning of `%` that its dialect or its text shows. If neither does, the doubt is noted, and
/// `divides_if_in_doubt` decides.
fn settle_percent<'s>(
    read: impl Fn(Percent) -> Scanner<'s>,
    stropping: Stropping,
    dialect: Option<Dialect>,
    divides_if_in_doubt: bool,
    doubts: &mut Doubts,
) -> Scanner<'s> {
    let (dividing, as_div) = match stropping.reserves() {
        true => (Dialect::Marst, Percent::Div),
        false => (Dialect::Stropped, Percent::DivAfterOperand),
    };
    let scanner = read(if dialect == Some(dividing) { as_div } else { Percent::Comment });
    let divides = match (stropping.reserves(), scanner.has_percent_comments) {
        _ if dialect.is_some() || scanner.percents.is_empty() => false,
        // MARST has no such comments, so this file is not MARST's.
        (true, true) => false,
        // Nothing in this file suggests that its author knows of such comments.
        (false, false) => true,
        (true, false) if scanner.percents.iter().all(|&percent| scanner.is_marsts(percent)) => true,
        _ => {
            doubts.percent_divides_in = Some(dividing);
            divides_if_in_doubt
        }
    };
    if divides { read(as_div) } else { scanner }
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
        let mut cutoff = Cutoff::default();
        while !cutoff.is_reached(&self.tokens, &mut self.errors) && self.skip_blanks() {
            self.token();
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
