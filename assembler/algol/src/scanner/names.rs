//! What a file's words come to, once all of them have been seen.
//!
//! The Report lets spaces stand in an identifier, but `call p` and `a mod b` are several words, and so is many a slip.
//! So words are joined only where they declare a name, and wherever else they spell a name that is declared.

use std::collections::HashSet;
use std::sync::Arc;

use super::keywords::{extension, operator};
use crate::limits;
use crate::token::{Kind, Symbol, Token};

/// More words than this are tried only as far as they could spell a name that the program declares, which saves time.
const WORDS_IN_AN_OUTER_NAME: usize = 3;

/// Joins the words of spaced identifiers, and makes operators of words such as `notequal`. `is_outer` knows the names
/// that are declared around the program.
pub fn settle(tokens: Vec<Token>, text: &str, is_outer: &dyn Fn(&str) -> bool) -> Vec<Token> {
    let declared = declared_names(&tokens, text);
    let is_known = |name: &str| declared.contains(name) || is_outer(name);
    let longest = declared.iter().map(String::len).max().unwrap_or(0);
    let (mut output, mut rest) = (Vec::<Token>::with_capacity(tokens.len()), tokens.as_slice());
    while let Some(first) = rest.first() {
        let words = run(rest, text);
        let could_be_known = |&length: &usize| {
            length <= WORDS_IN_AN_OUTER_NAME || words[..length].iter().map(|word| word.len()).sum::<usize>() <= longest
        };
        let mut lengths = (2..=words.len()).rev().filter(could_be_known);
        let length = lengths.find(|&length| is_known(&key(&words[..length]))).unwrap_or(1);
        let mut token = first.clone();
        if length > 1 {
            token.kind = Kind::Identifier(words[..length].concat().into());
            token.span = first.span.to(rest[length - 1].span);
        } else if let [word, ..] = words[..]
            && output.last().is_some_and(|last| last.ends_operand() || last.is(Symbol::True) || last.is(Symbol::False))
            && let Some(symbol) = operator(word).filter(|_| !is_known(word))
            && output.last().and_then(Token::identifier).and_then(extension).is_none()
        {
            token.kind = Kind::Symbol(symbol);
        }
        output.push(token);
        rest = &rest[length..];
    }
    output
}

/// Puts the extensions' words into lower case, unless the file uses that spelling too and so means two names.
pub fn fold_extensions(tokens: &mut [Token]) {
    let taken: HashSet<_> =
        tokens.iter().filter_map(|token| extension(token.identifier()?).filter(|word| token.is_word(word))).collect();
    for token in tokens {
        if let Some(word) = token.identifier().and_then(extension).filter(|word| !taken.contains(word)) {
            token.kind = Kind::Identifier(Arc::from(word));
        }
    }
}

/// The words with which `tokens` begin: an identifier, then identifiers and digits.
fn run<'t>(tokens: &'t [Token], text: &'t str) -> Vec<&'t str> {
    let word = |token: &'t Token| match &token.kind {
        Kind::Identifier(name) => Some(&**name),
        Kind::Number(_) => {
            Some(&text[token.span.range()]).filter(|text| text.bytes().all(|c| c.is_ascii_alphanumeric()))
        }
        _ => None,
    };
    let most = if tokens[0].identifier().is_some() { limits::WORDS_IN_A_NAME } else { 0 };
    tokens.iter().take(most).map_while(word).collect()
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
        let words = run(&tokens[at..], text);
        at += words.len().max(1);
        let next = tokens.get(at).and_then(Token::symbol);
        // The colons of `replace q:p by r:s` make no labels.
        in_replacement = (in_replacement && !matches!(token.symbol(), Some(Semicolon | Else | End)))
            || (begins_item && matches!(words[..], ["replace" | "scan", _, ..]));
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
            _ if declares => spaced.push(words),
            [.., name] if next == Some(Equal) && (words[0] == "define" || previous == Some(Comma)) => {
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
    match word {
        "instruction" | "interpreter" => {
            matches!(previous, Some(Symbol::Real | Symbol::Integer | Symbol::Boolean)) && next != Some(Symbol::Comma)
        }
        _ => previous == Some(Symbol::Own) && extension(word).is_some(),
    }
}
