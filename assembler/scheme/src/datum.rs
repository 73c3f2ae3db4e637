//! Data as they are written. A program is some of them.

use std::fmt::{self, Write};
use std::rc::Rc;

use b6700_microcode::datum::Special;
use b6700_microcode::number::to_f64;
use b6700_microcode::word::Word;
use b6700_source::Span;
use b6700_tree::deeper;

/// The characters that are written by name.
pub const CHARACTER_NAMES: [(&str, char); 9] = [
    ("alarm", '\x07'),
    ("backspace", '\x08'),
    ("delete", '\x7f'),
    ("escape", '\x1b'),
    ("newline", '\n'),
    ("null", '\0'),
    ("return", '\r'),
    ("space", ' '),
    ("tab", '\t'),
];

/// A datum, and where it is written.
#[derive(Clone, Debug)]
pub struct Datum {
    /// What it is.
    pub kind: DatumKind,
    /// Its text.
    pub span: Span,
}

/// What a datum is.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum DatumKind {
    /// True, false, or a value that cannot be written.
    Special(Special),
    Integer(i64),
    Real(Word),
    Character(char),
    String(String),
    Symbol(Rc<str>),
    /// Its elements, and what follows a dot. That is never a list.
    List(Vec<Datum>, Option<Box<Datum>>),
    Vector(Vec<Datum>),
}

impl Datum {
    /// Its name, if it is a symbol.
    pub fn symbol(&self) -> Option<&str> {
        if let DatumKind::Symbol(name) = &self.kind { Some(name) } else { None }
    }

    /// Its elements, if it is a list with no dot.
    pub fn list(&self) -> Option<&[Datum]> {
        if let DatumKind::List(elements, None) = &self.kind { Some(elements) } else { None }
    }

    /// The other elements, if it is a list that begins with this symbol.
    pub fn after(&self, keyword: &str) -> Option<&[Datum]> {
        let (first, rest) = self.list()?.split_first()?;
        (first.symbol() == Some(keyword)).then_some(rest)
    }
}

/// Writes it so that it reads back as the same datum.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            DatumKind::Special(special) => f.write_str(if *special == Special::False { "#f" } else { "#t" }),
            DatumKind::Integer(value) => write!(f, "{value}"),
            DatumKind::Real(word) => write!(f, "{:?}", to_f64(*word)),
            DatumKind::Character(character) => match CHARACTER_NAMES.iter().find(|(_, named)| named == character) {
                Some((name, _)) => write!(f, "#\\{name}"),
                None if character.is_control() => write!(f, "#\\x{:x}", u32::from(*character)),
                None => write!(f, "#\\{character}"),
            },
            DatumKind::String(text) => write_quoted(f, text, '"'),
            DatumKind::Symbol(name) => {
                let is_plain = name.starts_with(|first: char| !first.is_ascii_digit() && !"#+-.".contains(first))
                    && !name.contains(|c: char| c.is_whitespace() || c.is_control() || "()[]{}\";'`,|".contains(c));
                if is_plain || matches!(&**name, "+" | "-") { f.write_str(name) } else { write_quoted(f, name, '|') }
            }
            DatumKind::List(elements, tail) => write_elements(f, "(", elements, tail.as_deref()),
            DatumKind::Vector(elements) => write_elements(f, "#(", elements, None),
        }
    }
}

fn write_elements(f: &mut fmt::Formatter<'_>, opening: &str, elements: &[Datum], tail: Option<&Datum>) -> fmt::Result {
    f.write_str(opening)?;
    for (index, element) in elements.iter().enumerate() {
        deeper(|| write!(f, "{}{element}", if index > 0 { " " } else { "" }))?;
    }
    tail.into_iter().try_for_each(|tail| write!(f, " . {tail}"))?;
    f.write_char(')')
}

fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str, quote: char) -> fmt::Result {
    f.write_char(quote)?;
    for character in text.chars() {
        match character {
            _ if character == quote || character == '\\' => write!(f, "\\{character}")?,
            _ if character.is_control() => write!(f, "\\x{:x};", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char(quote)
}
