//! The two kinds of comment that depend on what surrounds them: the text after `end`, and the letters in a parameter
//! delimiter. To find them, the scanner follows the nesting a little.

use b6700_source::Span;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::anychar;
use nom::combinator::recognize;

use super::keywords::{Keyword, Stropping, parameter_delimiter, word};
use super::{Percent, Scanner, line_comment};
use crate::token::{Symbol, Token};

/// What surrounds a `begin`, and so what may follow its `end`.
#[derive(Clone, Copy, Default)]
pub struct Compound {
    awaits_until: bool,
    is_define_parameter: bool,
    /// The procedure whose body it is. Its name, with or without parameters, is the usual comment after the `end`.
    procedure: Option<Span>,
}

impl<'s> Scanner<'s> {
    pub(super) fn follow_nesting(&mut self, symbol: Symbol) {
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
    pub(super) fn piece(&self, input: &'s str) -> Option<(&'s str, Option<Keyword>)> {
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
    pub(super) fn delimiter(&mut self) -> bool {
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
}
