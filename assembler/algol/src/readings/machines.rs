//! Choosing between the B5500's ALGOL and the B6700's.
//!
//! Both came on cards and look much alike. But `*` is a power in one and a product in the other, and they count a word's
//! bits from opposite ends. A text that makes a different program for each is refused.

use b6700_source::Diagnostic;

use super::{Attempt, Progress};
use crate::cards::{self, Evidence};
use crate::dialect::Dialect;

/// Reads a text that is plainly in one of the two.
pub fn for_cards(text: &str, read_as: impl Fn(Dialect) -> Attempt) -> Attempt {
    match cards::evidence(text) {
        Evidence::B6700 => read_as(Dialect::B6700),
        Evidence::B5500 => read_as(Dialect::Burroughs),
        Evidence::Slight | Evidence::None => {
            let deck = read_as(Dialect::Burroughs);
            if deck.is_too_large() {
                return deck;
            }
            let mut large = read_as(Dialect::B6700);
            if large.is_built() || large.rank() <= deck.rank() {
                return either(deck, large, text);
            }
            large.explain("This was read as the B6700's ALGOL. For a B5500 deck, use `--dialect burroughs`.".into());
            large
        }
    }
}

/// Any other text has been read as ALGOL 60, or failing that as a B5500 deck. Reads it as the B6700's if it may be.
pub fn instead_of(first: Attempt, text: &str, read_as: impl Fn(Dialect) -> Attempt) -> Attempt {
    if first.is_built() && !first.text.is_deck || first.is_too_large() {
        return first;
    }
    // One slip in an ordinary program must not change its language, so there has to be some sign of the B6700.
    let evidence = cards::evidence(text);
    let is_possible = match evidence {
        Evidence::B6700 | Evidence::Slight => true,
        Evidence::None => first.text.is_deck,
        Evidence::B5500 => false,
    };
    if !is_possible {
        return first;
    }
    let large = read_as(Dialect::B6700);
    if evidence == Evidence::B6700 && !first.is_built() && large.rank() >= first.rank() {
        return large;
    }
    match large.progress {
        Progress::Built(_) if !first.text.is_deck => {
            // It fails as ALGOL 60, and only its `*` kept it from being tried as a deck.
            either(read_as(Dialect::Burroughs), large, text)
        }
        _ => either(first, large, text),
    }
}

/// The B5500's reading, unless only the B6700's makes a program or the two make different ones.
fn either(mut deck: Attempt, large: Attempt, text: &str) -> Attempt {
    if !large.is_built() {
        return deck;
    }
    if !deck.is_built() {
        return large;
    }
    let (cause, span, difference) = match (cards::first_star(text), cards::first_bit_number(text)) {
        (Some(star), _) => ("ambiguous `*`", star, "It multiplies on the B6700, and is a power on the B5500."),
        (_, Some(bit)) => {
            ("ambiguous bit number", bit, "The B6700 counts from the right, and the B5500 from the left.")
        }
        (None, None) => return deck,
    };
    let choice = "This file compiles both ways. Choose with `--dialect b6700` or `--dialect burroughs`.";
    deck.refuse(Diagnostic::new(cause, span).note(difference).note(choice));
    deck
}
