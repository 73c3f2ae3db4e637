//! The commands that show the heap and coroutines.

use super::{first_word, number_or};
use crate::debugger::Debugger;
use crate::error::{Error, Result};
use crate::reply::Reply;

/// How many objects are shown unless a number is given.
const USUAL_OBJECTS: usize = 12;

impl Debugger {
    /// The class that a name means, as its declaration spells it.
    pub(super) fn class_named(&self, name: &str) -> Result<String> {
        let names = || self.run.programs().class_names();
        let class = names().find(|class| class.eq_ignore_ascii_case(name));
        class.map(str::to_owned).ok_or_else(|| Error::unknown("class", name, names()))
    }
}

pub fn heap(debugger: &Debugger, text: &str) -> Result<Reply> {
    let (class, count) = match first_word(text) {
        (name, count) if name.starts_with(char::is_alphabetic) => (Some(debugger.class_named(name)?), count),
        _ => (None, text),
    };
    Ok(debugger.views().heap_in(class.as_deref(), number_or(count, USUAL_OBJECTS)?).to_string().into())
}

pub fn coroutines(debugger: &Debugger, text: &str) -> Result<Reply> {
    Ok(debugger.views().coroutines(number_or(text, USUAL_OBJECTS)?).to_string().into())
}
