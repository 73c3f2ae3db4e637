//! The compiler's options, on cards that begin with `$`. Only `OMIT` and `INCLUDE` change what is compiled.

use std::collections::HashMap;
use std::iter::Peekable;

use crate::cards::scanner::Scanner;
use crate::token::{Kind, Symbol};

/// An option's parentheses lie no deeper than this.
const DEEPEST: usize = 40;

/// The settings that each option has had, of which the last holds. `POP` goes back to the one before.
#[derive(Default)]
pub struct Options(HashMap<String, Vec<bool>>);

/// The words and signs of a card.
type Words<'w> = Peekable<std::slice::Iter<'w, &'w str>>;

impl Options {
    fn is_set(&self, option: &str) -> bool {
        self.0.get(option).and_then(|settings| settings.last()).is_some_and(|&is_set| is_set)
    }

    /// card = { "SET" | "RESET" | "POP" | option [ "=" either ] }
    fn obey(&mut self, words: &[&str]) {
        let (mut words, mut verb) = (words.iter().peekable(), "SET");
        while let Some(&word) = words.next() {
            match (word, verb) {
                ("SET" | "RESET" | "POP", _) => verb = word,
                (_, "POP") => _ = self.0.get_mut(word).and_then(Vec::pop),
                _ => {
                    let setting = if takes(&mut words, "=") { self.either(&mut words, 0) } else { verb == "SET" };
                    self.0.entry(word.to_owned()).or_default().push(setting);
                }
            }
        }
    }

    /// either = both { "OR" both }
    fn either(&self, words: &mut Words, depth: usize) -> bool {
        let mut holds = self.both(words, depth);
        while takes(words, "OR") {
            holds |= self.both(words, depth);
        }
        holds
    }

    /// both = setting { "AND" setting }
    fn both(&self, words: &mut Words, depth: usize) -> bool {
        let mut holds = self.setting(words, depth);
        while takes(words, "AND") {
            holds &= self.setting(words, depth);
        }
        holds
    }

    /// setting = { "NOT" } ( "(" either ")" | "TRUE" | option )
    fn setting(&self, words: &mut Words, depth: usize) -> bool {
        let mut is_negated = false;
        while takes(words, "NOT") || takes(words, "^") {
            is_negated = !is_negated;
        }
        if depth < DEEPEST && takes(words, "(") {
            let holds = self.either(words, depth + 1);
            takes(words, ")");
            return holds != is_negated;
        }
        words.next().is_some_and(|&option| option == "TRUE" || self.is_set(option)) != is_negated
    }
}

fn takes(words: &mut Words, wanted: &str) -> bool {
    words.next_if(|&&word| word == wanted).is_some()
}

impl Scanner<'_> {
    /// Obeys the `$` that stands next, and skips any cards that it omits.
    pub(in crate::cards) fn option_cards(&mut self) {
        let first = self.offset();
        self.option_card();
        while self.large.options.is_set("OMIT") {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() {
                return self.complain("OMIT without an end", first, "The cards are left out as far as `$ POP OMIT`.");
            }
            if self.rest.starts_with('$') { self.option_card() } else { self.skip_card() }
        }
    }

    fn skip_card(&mut self) {
        self.rest = &self.deck.text[self.deck.card(self.offset()).end..];
    }

    fn option_card(&mut self) {
        let start = self.offset();
        let card = &self.deck.text[start..self.deck.card(start).end];
        let spaced = card.split(['%', '"']).next().unwrap_or_default().replace(['$', ','], " ");
        let spaced = ["=", "(", ")", "^"].iter().fold(spaced, |card, sign| card.replace(sign, &format!(" {sign} ")));
        let words: Vec<_> = spaced.split_whitespace().collect();
        let is_omitted = self.large.options.is_set("OMIT");
        if !is_omitted
            && words.last() == Some(&"INCLUDE")
            && let Some(quote) = card.find('"')
        {
            self.rest = &self.rest[quote + 1..];
            self.inclusion(start);
        } else if !is_omitted && words.iter().any(|word| matches!(*word, "INCLUDE" | "VOID" | "VOIDT" | "MERGE")) {
            let note =
                "Only a whole file can be brought in, as by `$ INCLUDE \"name\"`. Make other changes in the text.";
            self.rest = &self.rest[card.trim_end().len()..];
            self.complain("VOID, MERGE and this form of INCLUDE are not supported", start, note);
        }
        self.large.options.obey(&words);
        self.rest = &self.deck.text[self.deck.card(start).end..];
    }

    /// Leaves the tokens by which every other dialect asks for a file.
    fn inclusion(&mut self, start: usize) {
        let title = self.quoted(start);
        let after = &self.deck.text[self.offset()..self.deck.card(start).end.max(self.offset())];
        if after.trim_start().starts_with(|next| next != '%') {
            self.complain("part of a file cannot be included", start, "Put those cards in a file of their own.");
        }
        let path = Kind::String(title.trim_end_matches('.').into());
        [Kind::Identifier("include".into()), path, Kind::Symbol(Symbol::Semicolon)]
            .into_iter()
            .for_each(|kind| self.push(kind, start));
    }
}
