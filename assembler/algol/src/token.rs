//! The basic symbols of the language, whatever their spelling. The scanner makes them and the parser reads them.

use std::ops::Range;
use std::sync::Arc;

use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::Span;
use serde::{Serialize, Serializer};

use crate::literal::Decimal;
use crate::picture::MicroOperator;

/// One basic symbol, identifier, number or string.
#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// For a token that comes from a define's text, the place where the define is used.
    pub span: Span,
    /// The comment that stands just before it, which documents a declaration.
    pub comment: Option<Span>,
    /// Whether it came in through a `private include`.
    pub private: bool,
    /// Whether it is an identifier that has been declared Boolean. A deck's grammar depends on that.
    pub boolean: bool,
    /// Whether it is an identifier that has been declared at all. In a deck many words are keywords until then.
    pub declared: bool,
    /// The use of a define whose text holds it, as the expander numbers them.
    pub expansion: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Symbol(Symbol),
    /// An extension's word is an identifier too, so that a program may declare it.
    Identifier(Arc<str>),
    /// Boxed, since it is twice the size of any other.
    Number(Box<Number>),
    String(Arc<str>),
    Reserved(Reserved),
    /// This and the next two are Simula's.
    Keyword(Keyword),
    Character(u8),
    /// A string, which need not be UTF-8.
    Text(Arc<[u8]>),
    /// A deck's editing phrases, compiled.
    Format(Arc<[u8]>),
    /// The values of the digits in a string of 4-bit characters. This and the next are the B6700's.
    Hex(Arc<[u8]>),
    Picture(Arc<[MicroOperator]>),
    /// Text that the scanner has already complained about.
    Invalid,
    EndOfText,
}

/// A literal. A hexadecimal one has type `word`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub word: Word,
    pub kind: ValueType,
    /// The value of a real or a double, to more digits than `word` has.
    pub decimal: Decimal,
}

impl From<Number> for Kind {
    fn from(number: Number) -> Kind {
        Kind::Number(Box::new(number))
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind {
            ValueType::Word => write!(f, "4\"{:X}\"", self.word.bits()),
            _ => self.decimal.fmt(f),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Number {
    /// Whether it is written as an integer, but is too large for one. Its word is then a rounded real.
    pub fn is_long_integer(&self) -> bool {
        self.kind == ValueType::Integer && self.word.bits() > MAX_INTEGER
    }

    /// A literal that is never rounded.
    pub fn of_bits(bits: u64) -> Number {
        Number { word: Word::operand(bits), kind: ValueType::Word, decimal: Decimal::default() }
    }
}

/// The delimiters of the Report, and the few that extensions add. Each is shown as messages spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Symbol {
    And,
    Array,
    Begin,
    #[strum(to_string = "Boolean", serialize = "boolean")]
    Boolean,
    Div,
    Do,
    Else,
    End,
    Equiv,
    False,
    For,
    Goto,
    If,
    Impl,
    Integer,
    Label,
    Not,
    Or,
    Own,
    Procedure,
    Real,
    Step,
    String,
    Switch,
    Then,
    True,
    Until,
    Value,
    While,
    #[strum(to_string = "+")]
    Plus,
    #[strum(to_string = "-")]
    Minus,
    #[strum(to_string = "*")]
    Times,
    #[strum(to_string = "/")]
    Slash,
    #[strum(to_string = "**")]
    Power,
    #[strum(to_string = "<")]
    Less,
    #[strum(to_string = "<=")]
    NotGreater,
    #[strum(to_string = "=")]
    Equal,
    #[strum(to_string = ">=")]
    NotLess,
    #[strum(to_string = ">")]
    Greater,
    #[strum(to_string = "!=")]
    NotEqual,
    #[strum(to_string = ",")]
    Comma,
    #[strum(to_string = ":")]
    Colon,
    #[strum(to_string = ";")]
    Semicolon,
    #[strum(to_string = ":=")]
    Becomes,
    #[strum(to_string = "(")]
    LeftParenthesis,
    #[strum(to_string = ")")]
    RightParenthesis,
    #[strum(to_string = "[")]
    LeftBracket,
    #[strum(to_string = "]")]
    RightBracket,
    /// Begins a partial word.
    #[strum(to_string = ".")]
    Dot,
    /// Ends a define's text.
    #[strum(to_string = "#")]
    Crosshatch,
    /// `^`, which is a power between operands and `not` before one.
    #[strum(to_string = "^")]
    Caret,
    /// `!`, which is `or` between operands and `not` before one.
    #[strum(to_string = "!")]
    Exclamation,
    /// Concatenation, in a deck.
    #[strum(to_string = "&")]
    Ampersand,
    /// Joins strings, on the B6700.
    #[strum(to_string = "!!")]
    Catenate,
}

impl Symbol {
    pub fn spelling(self) -> &'static str {
        self.into()
    }

    /// Whether it is spelt with letters.
    pub fn is_word(self) -> bool {
        self.spelling().starts_with(char::is_alphabetic)
    }

    /// Whether a declaration or a specification can begin with it.
    pub fn is_declarator(self) -> bool {
        use Symbol::*;
        matches!(self, Own | Real | Integer | Boolean | Array | Switch | Procedure | Label | String)
    }
}

/// The words that only a deck reserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Reserved {
    Dump,
    File,
    Fill,
    Format,
    Forward,
    List,
    Monitor,
    Read,
    Save,
    Stream,
    Write,
}

impl Reserved {
    /// Whether a declaration can begin with it.
    pub fn is_declarator(self) -> bool {
        !matches!(self, Reserved::Fill | Reserved::Read | Reserved::Write)
    }
}

/// The words and signs that Simula adds to ALGOL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Keyword {
    Activate,
    Character,
    Class,
    External,
    Hidden,
    In,
    Inner,
    Inspect,
    Is,
    Long,
    Name,
    New,
    None,
    NoText,
    Otherwise,
    Protected,
    Qua,
    Reactivate,
    Ref,
    Short,
    Text,
    This,
    Virtual,
    When,
    #[strum(to_string = "and then")]
    AndThen,
    #[strum(to_string = "or else")]
    OrElse,
    #[strum(to_string = ":-")]
    Denotes,
    #[strum(to_string = "==")]
    Identical,
    #[strum(to_string = "=/=")]
    NotIdentical,
}

/// Some tokens in a row that turn out to be one, of this kind.
pub type Merger = (Range<usize>, Kind);

/// Carries out `mergers`, which are in order and do not overlap.
pub fn merge(tokens: &mut Vec<Token>, mergers: Vec<Merger>) {
    let mut absorbed = Vec::new();
    for (range, kind) in mergers {
        let last = tokens[range.end - 1].span;
        let first = &mut tokens[range.start];
        (first.kind, first.span) = (kind, first.span.to(last));
        absorbed.extend(range.skip(1));
    }
    if !absorbed.is_empty() {
        let (mut absorbed, mut places) = (absorbed.into_iter().peekable(), 0..);
        tokens.retain(|_| places.next().is_some_and(|place| absorbed.next_if_eq(&place).is_none()));
    }
}

impl Token {
    pub fn new(kind: Kind, span: Span) -> Token {
        Token { kind, span, comment: None, private: false, boolean: false, declared: false, expansion: None }
    }

    pub fn symbol(&self) -> Option<Symbol> {
        match self.kind {
            Kind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn identifier(&self) -> Option<&str> {
        match &self.kind {
            Kind::Identifier(name) => Some(name),
            _ => None,
        }
    }

    pub fn reserved(&self) -> Option<Reserved> {
        match self.kind {
            Kind::Reserved(word) => Some(word),
            _ => None,
        }
    }

    pub fn keyword(&self) -> Option<Keyword> {
        match self.kind {
            Kind::Keyword(word) => Some(word),
            _ => None,
        }
    }

    pub fn is_keyword(&self, word: Keyword) -> bool {
        self.keyword() == Some(word)
    }

    pub fn is(&self, symbol: Symbol) -> bool {
        self.symbol() == Some(symbol)
    }

    /// Whether it is the identifier `word`.
    pub fn is_word(&self, word: &str) -> bool {
        self.identifier() == Some(word)
    }

    /// Whether it is the identifier `word`, which the program has not declared for itself.
    pub fn is_standard(&self, word: &str) -> bool {
        self.is_word(word) && !self.declared
    }

    /// Whether a statement could follow it.
    pub fn precedes_statement(&self) -> bool {
        use Symbol::{Begin, Colon, Do, Else, Semicolon, Then};
        matches!(self.symbol(), Some(Semicolon | Begin | Colon | Then | Else | Do))
    }

    /// Whether an arithmetic operator could follow it.
    pub fn ends_operand(&self) -> bool {
        use Symbol::{RightBracket, RightParenthesis};
        matches!(self.kind, Kind::Identifier(_) | Kind::Number(_) | Kind::Symbol(RightParenthesis | RightBracket))
    }

    /// How a message refers to it. `typed` is the text of its span, which for a define's token is only the define's use.
    pub fn describe(&self, typed: &str) -> String {
        let word = match &self.kind {
            Kind::Symbol(symbol) => symbol.spelling(),
            Kind::Identifier(name) => name,
            Kind::Reserved(word) => word.into(),
            Kind::Keyword(word) => word.into(),
            Kind::Character(_) => return "a character".into(),
            Kind::Number(_) => return "a number".into(),
            Kind::String(_) | Kind::Text(_) | Kind::Hex(_) => return "a string".into(),
            Kind::Picture(_) => return "a picture".into(),
            Kind::Format(_) => return "a format".into(),
            Kind::Invalid => return "an unknown character".into(),
            Kind::EndOfText => return "the end of the text".into(),
        };
        let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        if self.expansion.is_some() { format!("`{word}` in the text of `{typed}`") } else { format!("`{typed}`") }
    }
}
