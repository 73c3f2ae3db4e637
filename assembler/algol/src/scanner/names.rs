//! What a file's words come to, once all of them have been seen.
//!
//! The Report lets spaces stand in an identifier, but `call p` and `a mod b` are several words, and so is many a slip.
//! So words are joined only where they declare a name, and wherever else they spell a name that is declared.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use b6700_object::Environment;

use super::keywords::{extension, operator};
use crate::limits;
use crate::token::{self, Kind, Symbol, Token};

/// The names that a file can use: those that it declares, and those around it.
pub struct Names<'a> {
    tokens: &'a [Token],
    text: &'a str,
    environment: &'a Environment,
    /// Found when first needed, which most files never come to.
    declared: OnceCell<Declared>,
}

struct Declared {
    /// Each by its [`key`].
    keys: HashSet<String>,
    without_spaces: HashSet<String>,
    spellings: Spellings,
}

impl<'a> Names<'a> {
    pub fn new(tokens: &'a [Token], text: &'a str, environment: &'a Environment) -> Names<'a> {
        Names { tokens, text, environment, declared: OnceCell::new() }
    }

    fn declared(&self) -> &Declared {
        self.declared.get_or_init(|| {
            let keys = declared_names(self.tokens, self.text);
            let outer = self.environment.exports().iter().map(|export| &export.name);
            let spellings = Spellings::of(keys.iter().chain(outer));
            Declared { without_spaces: keys.iter().map(|key| key.replace(' ', "")).collect(), keys, spellings }
        })
    }

    /// Whether the file declares a name with this [`key`], or the MCP does.
    pub fn is_known(&self, key: &str) -> bool {
        self.declared().keys.contains(key)
            || self.environment.export(&key.to_ascii_lowercase()).is_some_and(|export| !export.private)
    }

    fn is_name(&self, words: &[&str]) -> bool {
        self.is_known(&key(words))
            || (self.declared().without_spaces.contains(&words.concat()) && !self.may_use_an_extension(words))
    }

    /// Whether some of `words` could be an extension's, with names and numbers between them: `n mod 2`, `call p`.
    fn may_use_an_extension(&self, words: &[&str]) -> bool {
        let is_in_place = |at: usize| match extension(words[at]) {
            Some("mod" | "mux" | "in" | "by" | "with" | "to") => true,
            Some("of" | "words" | "digits" | "sdigits") => at + 1 == words.len(),
            Some(_) => at == 0,
            None => false,
        };
        let places: Vec<_> = (0..words.len()).collect();
        let is_operand = |places: &[usize]| {
            let operand: Vec<_> = places.iter().map(|&at| words[at]).collect();
            operand.first().is_none_or(|first| first.starts_with(|c: char| c.is_ascii_digit()))
                || self.is_known(&key(&operand))
        };
        places.iter().any(|&at| is_in_place(at)) && places.split(|&at| is_in_place(at)).all(is_operand)
    }

    /// The words of spaced identifiers, to be joined, and words such as `notequal`, to be made operators.
    pub fn mergers(&self) -> Vec<token::Merger> {
        let (mut mergers, mut at, mut follows_operand) = (Vec::new(), 0, false);
        while let Some(token) = self.tokens.get(at) {
            let words = || leading_words(&self.tokens[at..], self.text);
            let spells_a_name = |length| self.is_name(&words().take(length).collect::<Vec<_>>());
            let longest = |_| self.declared().spellings.longest(words(), spells_a_name);
            let length = words().nth(1).and_then(longest).unwrap_or(1);
            let merged = match token.identifier() {
                Some(_) if length > 1 => Some(Kind::Identifier(words().take(length).collect::<String>().into())),
                Some(word) if follows_operand => operator(word).filter(|_| !self.is_known(word)).map(Kind::Symbol),
                _ => None,
            };
            follows_operand = match merged.as_ref().unwrap_or(&token.kind) {
                Kind::Identifier(name) => extension(name).is_none(),
                Kind::Symbol(Symbol::True | Symbol::False) => true,
                _ => merged.is_none() && token.ends_operand(),
            };
            mergers.extend(merged.map(|kind| (at..at + length, kind)));
            at += length;
        }
        mergers
    }
}

/// The letters of every name, in lower case and in order. Each further word narrows down the names that a run of words
/// could spell, and mostly to none, which is far quicker than joining the words in every way to look them up.
struct Spellings(Vec<Vec<u8>>);

impl Spellings {
    fn of<'n>(names: impl Iterator<Item = &'n String>) -> Spellings {
        let mut all: Vec<Vec<u8>> = names.map(|name| letters(name).collect()).collect();
        all.sort_unstable();
        Spellings(all)
    }

    /// The most of `words`, two at the least, that have the letters of a name, and whose number `is_name` accepts.
    fn longest<'w>(&self, words: impl Iterator<Item = &'w str>, is_name: impl Fn(usize) -> bool) -> Option<usize> {
        let (mut names, mut spelt, mut longest) = (self.0.as_slice(), 0, None);
        for (word, count) in words.zip(1..) {
            let order = |name: &Vec<u8>| name[spelt..].iter().copied().take(word.len()).cmp(letters(word));
            names = &names[names.partition_point(|name| order(name).is_lt())..];
            names = &names[..names.partition_point(|name| order(name).is_eq())];
            spelt += word.len();
            let Some(shortest) = names.first() else { break };
            if count > 1 && shortest.len() == spelt && is_name(count) {
                longest = Some(count);
            }
        }
        longest
    }
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|&byte| byte != b' ').map(|byte| byte.to_ascii_lowercase())
}

/// Puts the extensions' words into lower case, unless the file uses that spelling too and so means two names.
pub fn fold_extensions(tokens: &mut [Token]) {
    let uses = tokens.iter_mut().filter_map(|token| Some((extension(token.identifier()?)?, token)));
    let (plain, others): (Vec<_>, Vec<_>) = uses.partition(|(word, token)| token.is_word(word));
    let taken: HashSet<_> = plain.into_iter().map(|(word, _)| word).collect();
    for (word, token) in others.into_iter().filter(|(word, _)| !taken.contains(word)) {
        token.kind = Kind::Identifier(Arc::from(word));
    }
}

/// The words with which `tokens` begin: an identifier, then identifiers and digits.
fn leading_words<'t>(tokens: &'t [Token], text: &'t str) -> impl Iterator<Item = &'t str> {
    let word = move |token: &'t Token| match &token.kind {
        // An extension's word may have been put into lower case, but inside a longer name it stays as it was typed.
        Kind::Identifier(name) => {
            Some(Some(&text[token.span.range()]).filter(|typed| typed.len() == name.len()).unwrap_or(name))
        }
        Kind::Number(_) => {
            Some(&text[token.span.range()]).filter(|text| text.bytes().all(|c| c.is_ascii_alphanumeric()))
        }
        _ => None,
    };
    let most = if tokens[0].identifier().is_some() { limits::WORDS_IN_A_NAME } else { 0 };
    tokens.iter().take(most).map_while(word)
}

/// How a name is looked up. `n mod 2` is a name only if it is declared with those spaces, and not because `nmod2` is.
fn key(words: &[&str]) -> String {
    words.join(if words.iter().any(|word| extension(word).is_some()) { " " } else { "" })
}

/// Every name that a declaration, a heading, a label or a define introduces, in any block.
fn declared_names(tokens: &[Token], text: &str) -> HashSet<String> {
    use Symbol::*;
    let (mut declared, mut alone, mut spaced) = (HashSet::new(), HashSet::new(), Vec::new());
    let (mut at, mut in_list, mut in_replacement, mut brackets) = (0, false, false, 0usize);
    let mut declarator = None;
    while let Some(token) = tokens.get(at) {
        let previous = at.checked_sub(1).map_or(Some(Semicolon), |before| tokens[before].symbol());
        let begins_item = matches!(previous, Some(Semicolon | Begin | Colon | Then | Else | Do));
        match token.symbol() {
            Some(Semicolon | Begin | Becomes) => (in_list, brackets) = (false, 0),
            Some(LeftBracket) => brackets += 1,
            Some(RightBracket) => brackets = brackets.saturating_sub(1),
            Some(Procedure) => in_list = true,
            Some(symbol) if symbol.is_declarator() && begins_item => in_list = true,
            _ => {}
        }
        declarator = token.symbol().filter(|symbol| symbol.is_declarator()).or(declarator).filter(|_| in_list);
        let words: Vec<_> = leading_words(&tokens[at..], text).collect();
        at += words.len().max(1);
        let next = tokens.get(at).and_then(Token::symbol);
        // The colons of `replace q:p by r:s` make no labels.
        in_replacement = (in_replacement && !matches!(token.symbol(), Some(Semicolon | Else | End)))
            || (begins_item && words.len() > 1 && matches!(extension(words[0]), Some("replace" | "scan")));
        let is_label = begins_item && next == Some(Colon) && !in_replacement;
        let declares = brackets == 0 && (in_list || is_label);
        let starts_definition =
            previous == Some(Comma) && at > words.len() + 1 && tokens[at - words.len() - 2].is(Crosshatch);
        match words[..] {
            [] => {}
            [_, _, ..] if starts_definition => spaced.push(words),
            // An extension's declaration begins with a word that is no symbol: `double big one, other`.
            [first, ..] if begins_item && !in_list && begins_declaration(first, words.len(), next) => {
                in_list = matches!(next, Some(Comma | Array | Procedure));
                match words[1..] {
                    [] => {}
                    _ if next == Some(Procedure) => {}
                    [name] => drop(declared.insert(name.to_owned())),
                    _ => spaced.push(words[1..].to_vec()),
                }
            }
            // A type of an extension's, or its word for a procedure: `own double x`, `real instruction f(x)`.
            [_, name] if in_list && is_qualifier(words[0], previous, next) => drop(declared.insert(name.to_owned())),
            [name] if declares => drop(declared.insert(name.to_owned())),
            // In `integer n  a[1] := 0` a `;` is missing, and the second word begins a statement.
            [_, _, ..] if in_list && brackets == 0 && !may_follow_name(declarator, next) => {}
            _ if declares => spaced.push(words),
            [.., name] if next == Some(Equal) && (extension(words[0]) == Some("define") || previous == Some(Comma)) => {
                declared.insert(name.to_owned());
            }
            [name] => drop(alone.insert(name)),
            _ => {}
        }
    }
    // After `integer i j`, a program that uses `i` and `j` has lost a comma.
    let is_slip = |words: &[&str]| {
        words.iter().all(|word| alone.contains(word) || declared.contains(*word))
            && words.iter().any(|word| !declared.contains(*word) && extension(word).is_none())
    };
    let joined: Vec<_> = spaced.iter().filter(|words| !is_slip(words)).map(|words| key(words)).collect();
    declared.extend(joined);
    declared
}

/// Whether `next` can follow a name in a declaration whose last declarator was this one.
fn may_follow_name(declarator: Option<Symbol>, next: Option<Symbol>) -> bool {
    use Symbol::*;
    !matches!((declarator, next), (Some(Integer | Real | Boolean), Some(LeftBracket | LeftParenthesis | Becomes)))
}

/// Whether so many words, of which this is the first, make a declaration when `next` follows them.
fn begins_declaration(first: &str, words: usize, next: Option<Symbol>) -> bool {
    use Symbol::*;
    match (extension(first).unwrap_or_default(), next) {
        ("double" | "event" | "task" | "pointer" | "closure" | "retained", Some(Array | Procedure)) => true,
        _ if words == 1 => false,
        ("double" | "event" | "task" | "pointer" | "closure", Some(Comma | Semicolon)) => true,
        ("instruction" | "interpreter" | "truthset" | "translatetable", Some(LeftParenthesis | Semicolon)) => true,
        ("define", Some(Equal | LeftParenthesis)) | ("machine", Some(Becomes)) => true,
        _ => false,
    }
}

fn is_qualifier(word: &str, previous: Option<Symbol>, next: Option<Symbol>) -> bool {
    match extension(word) {
        Some("instruction" | "interpreter") => {
            matches!(previous, Some(Symbol::Real | Symbol::Integer | Symbol::Boolean)) && next != Some(Symbol::Comma)
        }
        _ => previous == Some(Symbol::Own) && extension(word).is_some(),
    }
}
