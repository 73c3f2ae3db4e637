//! The settings of the B6700 compiler's options.

use std::collections::HashMap;
use std::iter::Peekable;

/// An option's parentheses lie no deeper than this.
const DEEPEST: usize = 40;

/// The settings that each option has had, of which the last holds. `POP` goes back to the one before.
#[derive(Default)]
pub struct Options(HashMap<String, Vec<bool>>);

/// The words and signs of a card.
type Words<'w> = Peekable<std::slice::Iter<'w, &'w str>>;

impl Options {
    pub fn is_set(&self, option: &str) -> bool {
        self.0.get(option).and_then(|settings| settings.last()).is_some_and(|&is_set| is_set)
    }

    /// card = { "SET" | "RESET" | "POP" | option [ "=" either ] }
    pub fn obey(&mut self, words: &[&str]) {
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
