//! The grammar that a deck of Burroughs Extended ALGOL adds. The rest of the parser asks here first when it reads one.

pub mod declarations;
pub mod expressions;
pub mod statements;

use super::input::{Parsed, Tokens};

/// Takes the identifier `word` if it stands next, and says whether it did.
fn optional_word<'t>(word: &'static str) -> impl Fn(Tokens<'t>) -> Parsed<'t, bool> {
    move |input| Ok(if input.next().is_word(word) { (input.advance(), true) } else { (input, false) })
}
