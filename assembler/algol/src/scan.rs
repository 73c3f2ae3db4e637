//! What the three scanners have in common: what they hand on, and when they give up.

use b6700_source::{Diagnostic, Span};

use crate::limits;
use crate::text::Text;
use crate::token::Token;

const TOO_MANY_WORDS: &str = "too many words in a row";

/// A file's tokens, and what else was noticed in reading it.
#[derive(Default)]
pub struct Scan {
    pub tokens: Vec<Token>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// A whole program, ready for the parser.
pub struct Tokenised {
    pub text: Text,
    /// The program's own tokens, and then those of each library or external module. Every list ends with
    /// `Kind::EndOfText`. `None` if they are too damaged to parse.
    pub modules: Option<Vec<Vec<Token>>>,
    pub errors: Vec<Diagnostic>,
}

impl Tokenised {
    /// `errors` are the scanners'. An error in the place of `modules` is one that stopped the reading.
    pub fn new(text: Text, modules: Result<Vec<Vec<Token>>, Diagnostic>, mut errors: Vec<Diagnostic>) -> Tokenised {
        let is_whole = errors.len() < limits::ERRORS && errors.iter().all(|error| error.cause != TOO_MANY_WORDS);
        let modules = modules.map_err(|error| errors.push(error)).ok().filter(|_| is_whole);
        Tokenised { text, modules, errors }
    }
}

/// Tells a scanner when to give up: after too many errors, too many symbols, or so many words in a row that the text
/// must be prose.
#[derive(Default)]
pub struct Cutoff {
    tokens_seen: usize,
    words_in_a_row: usize,
}

impl Cutoff {
    /// Looks at the tokens that have been added since the last call. Prose is reported here.
    pub fn is_reached(&mut self, tokens: &[Token], errors: &mut Vec<Diagnostic>) -> bool {
        for token in &tokens[self.tokens_seen.min(tokens.len())..] {
            self.words_in_a_row = if token.identifier().is_some() { self.words_in_a_row + 1 } else { 0 };
        }
        self.tokens_seen = tokens.len();
        if self.words_in_a_row > limits::WORDS_IN_A_ROW {
            let first = &tokens[tokens.len().saturating_sub(self.words_in_a_row)];
            let note =
                format!("More than {} follow with no sign between them. Is this a program?", limits::WORDS_IN_A_ROW);
            errors.push(Diagnostic::new(TOO_MANY_WORDS, first.span).note(note));
            return true;
        }
        errors.len() >= limits::ERRORS || tokens.len() > limits::SYMBOLS
    }
}

/// The warning for a statement that a scanner has dropped as the comment after `end`.
pub fn ignored_statement(span: Span) -> Diagnostic {
    Diagnostic::new("statement in the comment after `end`", span)
        .note("The text from `end` to the next `;` is a comment, so this is never run. Is a `;` missing?")
}
