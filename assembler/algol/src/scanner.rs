//! Characters to tokens. This is the only module that reads a program's spelling, and it drops every kind of comment.
//!
//! Two kinds of comment depend on what surrounds them, so the scanner follows the nesting a little: the text after
//! `end` (see [`Scanner::end_comment`]) and the letters in a parameter delimiter (see [`Scanner::delimiter`]).

use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::operator::ValueType;
use b6700_microcode::source::{Diagnostic, Span};
use b6700_microcode::word::Word;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while, take_while1};
use nom::character::complete::{char, digit0, digit1, multispace0, multispace1, one_of, satisfy};
use nom::combinator::{map_opt, opt, recognize, value, verify};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::limits;
use crate::literal::{self, Unfit};
use crate::token::{Kind, Number, Symbol, Token};

type Scanned<'s, T> = IResult<&'s str, T, ()>;

/// The tokens of source number `file`. What is wrong with it is added to `errors`.
pub fn scan(text: &str, file: u16, errors: &mut Vec<Diagnostic>) -> Vec<Token> {
    let mut scanner = Scanner {
        text,
        rest: text,
        file,
        tokens: Vec::new(),
        errors,
        comment: None,
        brackets: Vec::new(),
        compounds: Vec::new(),
        awaits_until: false,
        in_define: false,
    };
    while scanner.errors.len() < limits::ERRORS && scanner.tokens.len() <= limits::SYMBOLS && scanner.skip_blanks() {
        scanner.token();
    }
    scanner.tokens
}

struct Scanner<'s> {
    text: &'s str,
    rest: &'s str,
    file: u16,
    tokens: Vec<Token>,
    errors: &'s mut Vec<Diagnostic>,
    /// The comment that the next token will carry.
    comment: Option<Span>,
    /// The parentheses and brackets that are open.
    brackets: Vec<Symbol>,
    /// The `begin`s that are open.
    compounds: Vec<Compound>,
    /// Whether the current statement has opened a `do ... until`.
    awaits_until: bool,
    in_define: bool,
}

/// What surrounds a `begin`, and so what may follow its `end`.
#[derive(Clone, Copy, Default)]
struct Compound {
    awaits_until: bool,
    is_define_parameter: bool,
}

impl<'s> Scanner<'s> {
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
        loop {
            let line_ends = self.take(take_while(char::is_whitespace)).unwrap_or_default().matches('\n').count();
            if line_ends > 1 {
                self.comment = None;
            }
            let start = self.offset();
            if self.take(line_comment).is_some() {
                // A remark at the end of a line is about that line, not the next.
                if line_ends > 0 || start == 0 {
                    self.comment = Some(self.comment.unwrap_or(self.since(start)).to(self.since(start)));
                }
            } else if self.take(keyword("comment")).is_some() {
                if self.take((take_till(|c| c == ';'), char(';'))).is_none() {
                    self.complain("comment without an end", start, "A comment runs to the next `;`.");
                    self.rest = "";
                    self.push(Kind::Invalid, start);
                }
                self.comment = Some(self.since(start));
            } else {
                return !self.rest.is_empty();
            }
        }
    }

    fn token(&mut self) {
        let start = self.offset();
        let kind = if self.take((keyword("go"), multispace1, keyword("to"))).is_some() {
            Kind::Symbol(Symbol::Goto)
        } else if let Some(word) = self.take(word) {
            word.parse().map_or_else(|_| Kind::Identifier(word.into()), Kind::Symbol)
        } else if let Some(digits) = self.take(hexadecimal) {
            self.hexadecimal(digits, start)
        } else if let Some(decimal) = self.take(unsigned_number) {
            self.decimal(&decimal, start)
        } else if self.rest.starts_with('"') {
            self.string()
        } else if self.delimiter() {
            Kind::Symbol(Symbol::Comma)
        } else if let Some(symbol) = self.take(punctuation) {
            Kind::Symbol(symbol)
        } else {
            self.stray()
        };
        self.push(kind, start);
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let token = Token { comment: self.comment.take(), ..Token::new(kind, self.since(start)) };
        match token.kind {
            Kind::Symbol(symbol) => self.follow_nesting(symbol),
            Kind::Identifier(_) => self.in_define |= self.tokens.last().is_some_and(|last| last.is_word("define")),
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
            }),
            End => {
                let compound = self.compounds.pop().unwrap_or_default();
                self.awaits_until = compound.awaits_until;
                if !compound.is_define_parameter {
                    self.end_comment();
                }
            }
            _ => {}
        }
    }

    /// Skips the text after `end`, up to `;`, `end` or `else`. It also stops at an `until` or a `#` that an extension
    /// is waiting for; anywhere else those are comment, as the Report has it.
    fn end_comment(&mut self) {
        self.take(line_comment);
        loop {
            if self.take((multispace1, opt(line_comment))).is_some() {
                continue;
            }
            let Ok((rest, piece)) = alt((word, recognize(satisfy(|_| true)))).parse(self.rest) else { return };
            match piece {
                ";" | "end" | "else" => return,
                "until" if self.awaits_until => return,
                "#" if self.in_define => return,
                _ => self.rest = rest,
            }
        }
    }

    /// Skips `) letters: (`, which stands for a comma. In a bound pair such as `[(n) div m : (k)]` it is no such thing.
    fn delimiter(&mut self) -> bool {
        let Ok((rest, letters)) = parameter_delimiter(self.rest) else { return false };
        let first = letters.split_whitespace().next().unwrap_or_default();
        let in_bounds = self.brackets.iter().nth_back(1) == Some(&Symbol::LeftBracket);
        if in_bounds && (first == "mod" || first.parse::<Symbol>().is_ok()) {
            return false;
        }
        self.rest = rest;
        true
    }

    fn decimal(&mut self, decimal: &Decimal, start: usize) -> Kind {
        let precise =
            literal::Decimal::new(decimal.whole, decimal.fraction.unwrap_or(""), decimal.exponent.unwrap_or(0));
        if decimal.is_double {
            if precise.double().is_none() {
                self.complain("number out of range", start, "A double lies between about 1e-29580 and 1e29603.");
            }
            return Kind::Number(Number { word: Word::ZERO, kind: ValueType::Double, decimal: precise });
        }
        let (kind, word) = match (decimal.fraction, decimal.exponent) {
            (None, None) => (ValueType::Integer, literal::integer(decimal.whole)),
            (fraction, exponent) => {
                (ValueType::Real, literal::real(decimal.whole, fraction.unwrap_or(""), exponent.unwrap_or(0)))
            }
        };
        match word {
            Ok(_) => {}
            Err(Unfit::TooLarge) if kind == ValueType::Integer => {
                let note = format!("The largest integer is {MAX_INTEGER}. Add `.0` to make this a real number.");
                self.complain("integer too large", start, note);
            }
            Err(Unfit::TooLarge) => self.complain("number too large", start, "The largest real is about 4.31e68."),
            Err(Unfit::TooSmall) => {
                self.complain("number too small", start, "The smallest real above zero is about 1.27e-57.");
            }
        }
        Kind::Number(Number { word: word.unwrap_or_default(), kind, decimal: precise })
    }

    fn hexadecimal(&mut self, digits: &str, start: usize) -> Kind {
        let bits = u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= Word::VALUE.mask());
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            self.complain("malformed hexadecimal literal", start, "Its digits are 0 to 9 and A to F, as in `4\"1F\"`.");
        } else if bits.is_none() {
            self.complain("hexadecimal literal too large", start, "A word holds twelve hexadecimal digits.");
        }
        Kind::Number(Number::of_bits(bits.unwrap_or(0)))
    }

    /// Reads a string, and any that follow it with only white space between.
    fn string(&mut self) -> Kind {
        let mut text = String::new();
        while self.take((multispace0, char('"'))).is_some() {
            let start = self.offset() - 1;
            loop {
                text += &self.take(characters).unwrap_or_default();
                let escape = self.offset();
                if self.take((char('\\'), opt(satisfy(|c| c != '\n')))).is_none() {
                    break;
                }
                if self.errors.len() < limits::ERRORS {
                    self.complain("unknown escape", escape, r#"A string may hold `\n`, `\t`, `\"` and `\\`."#);
                }
            }
            if self.take(char('"')).is_none() {
                let note = "A string ends with `\"` on the line where it begins. Strings side by side are joined.";
                self.complain("string without an end", start, note);
                return Kind::Invalid;
            }
        }
        Kind::String(text.into())
    }

    fn stray(&mut self) -> Kind {
        let start = self.offset();
        let character = self.take(satisfy(|_| true)).unwrap_or_default();
        let note = match character {
            '&' | '∧' => "Write `and`.".into(),
            '|' | '∨' => "Write `or`.".into(),
            '!' | '¬' | '~' => "Write `not`, or `!=` for \"not equal\".".into(),
            '{' | '}' => "Statements are grouped by `begin` and `end`.".into(),
            '\'' | '`' | '‘' | '’' | '“' | '”' => {
                "Strings stand between `\"` and `\"`, and keywords are bare.".into()
            }
            _ => format!("U+{:04X} may stand only in a string or a comment.", u32::from(character)),
        };
        self.complain("unexpected character", start, note);
        Kind::Invalid
    }
}

/// word = letter { letter | digit | "_" }
fn word(input: &str) -> Scanned<'_, &str> {
    recognize((satisfy(|c| c.is_ascii_alphabetic()), take_while(|c: char| c.is_ascii_alphanumeric() || c == '_')))
        .parse(input)
}

fn keyword<'s>(wanted: &'static str) -> impl Parser<&'s str, Output = &'s str, Error = ()> {
    verify(word, move |word: &str| word == wanted)
}

/// line comment = "%" { any character but a line's end }
fn line_comment(input: &str) -> Scanned<'_, &str> {
    preceded(char('%'), take_till(|c| c == '\n')).parse(input)
}

/// The parts of a decimal number.
struct Decimal<'s> {
    whole: &'s str,
    fraction: Option<&'s str>,
    exponent: Option<i64>,
    /// Whether `@@` marks the exponent.
    is_double: bool,
}

/// unsigned number = ( digits [ "." digits ] | "." digits ) [ exponent part ]
fn unsigned_number(input: &str) -> Scanned<'_, Decimal<'_>> {
    let mantissa = (digit0, opt(preceded(char('.'), digit1)));
    let mantissa = verify(mantissa, |(whole, fraction): &(&str, Option<&str>)| !whole.is_empty() || fraction.is_some());
    (mantissa, opt(nom::combinator::consumed(exponent_part)))
        .map(|((whole, fraction), part)| {
            let is_double = part.is_some_and(|(text, _)| text.starts_with("@@"));
            Decimal { whole, fraction, exponent: part.map(|(_, exponent)| exponent), is_double }
        })
        .parse(input)
}

/// exponent part = "e" [ "+" | "-" ] digits
fn exponent_part(input: &str) -> Scanned<'_, i64> {
    let (rest, (sign, digits)) =
        preceded(alt((tag("e"), tag("E"), tag("@@"))), (opt(one_of("+-")), digit1)).parse(input)?;
    let magnitude = digits.parse().unwrap_or(i64::MAX);
    Ok((rest, if sign == Some('-') { -magnitude } else { magnitude }))
}

/// hexadecimal = '4"' { hexadecimal digit } '"'
fn hexadecimal(input: &str) -> Scanned<'_, &str> {
    delimited(tag("4\""), take_till(|c| c == '"' || c == '\n'), char('"')).parse(input)
}

/// characters = { any character but a quote, a backslash or a line's end | escape }
fn characters(input: &str) -> Scanned<'_, String> {
    let escape = alt((value("\n", char('n')), value("\t", char('t')), tag("\""), tag("\\")));
    let piece = alt((is_not("\"\\\n"), preceded(char('\\'), escape)));
    fold_many0(piece, String::new, |text, piece| text + piece).parse(input)
}

/// parameter delimiter = ")" letter string ":" "("
fn parameter_delimiter(input: &str) -> Scanned<'_, &str> {
    let letters = take_while1(|c: char| c.is_ascii_alphabetic() || c.is_whitespace());
    delimited((char(')'), multispace0), letters, (char(':'), multispace0, char('('))).parse(input)
}

fn punctuation(input: &str) -> Scanned<'_, Symbol> {
    let marks = alt((recognize((one_of(":<>!"), char('='))), recognize(satisfy(|c| c.is_ascii_punctuation()))));
    map_opt(marks, |marks: &str| marks.parse().ok().filter(|&symbol| symbol != Symbol::Ampersand)).parse(input)
}

/// The words of a comment, without its marks and line breaks.
pub fn comment_text(comment: &str) -> String {
    let lines = comment.lines().map(|line| {
        let line = line.trim();
        let marked = keyword("comment").parse(line).map_or(line, |(rest, _)| rest);
        marked.trim_start_matches('%')
    });
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ").trim_end_matches(';').to_owned()
}
