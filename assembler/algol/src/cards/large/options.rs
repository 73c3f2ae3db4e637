//! The compiler's options, on cards that begin with `$`. Only `OMIT` and `INCLUDE` change what is compiled.

use crate::cards::scanner::Scanner;
use crate::token::{Kind, Symbol};

impl Scanner<'_> {
    /// Obeys the `$` that stands next, and skips any cards that it omits.
    pub(in crate::cards) fn option_cards(&mut self) {
        let first = self.offset();
        self.option_card();
        while self.options.is_set("OMIT") {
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
        let is_omitted = self.options.is_set("OMIT");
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
        self.options.obey(&words);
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
