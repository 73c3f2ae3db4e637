//! What `print` says.

use b6700_inspect::text::{decimal, operand};
use b6700_inspect::view::register_text;
use b6700_inspect::{Array, FrameId, Referent};
use b6700_microcode::microword::Register;
use b6700_microcode::word::{Field, Tag};

use super::evaluate::Value;
use super::path::Found;
use super::{Evaluator, Expression, Path};
use crate::error::{Error, Result};

/// The most elements of an array that are shown.
const SHOWN_ELEMENTS: usize = 100;
/// The most attributes of an object.
const SHOWN_ATTRIBUTES: usize = 24;

impl Evaluator<'_> {
    /// The value of an expression, with what else a reader would want to know of it.
    pub fn show(&self, expression: &Expression) -> Result<String> {
        let inspector = self.inspector;
        let Some(path) = self.path(expression).ok().filter(|path| path.field == Field::WHOLE) else {
            let value = self.value(expression)?;
            return Ok(self.show_value(value) + &self.attributes(value));
        };
        if let Some(register) = path.register() {
            let (bits, stack) = (inspector.machine.register(register), inspector.running_stack().number);
            return Ok(match register {
                Register::A | Register::B => path.show(inspector, bits.into()),
                _ if register > Register::D31 => register_text(register, bits),
                _ => {
                    format!(
                        "{}, at {}",
                        inspector.title_of(FrameId::of(bits.into()), stack),
                        register_text(register, bits)
                    )
                }
            });
        }
        match path.find(inspector)? {
            Found::Array(array) => Ok(self.show_array(&path, &array)),
            Found::Word(_) if path.is_by_name() && path.subscripts.is_empty() => Ok(self.show_by_name(&path)),
            Found::Word(referent) => {
                let shown = self.show_word(&path, referent).ok_or_else(|| Error::usage("there is no such word"))?;
                Ok(shown + &self.attributes(Value::Word(inspector.fetch(referent).unwrap_or_default())))
            }
        }
    }

    /// What follows a reference: its object's attributes, in parentheses. Those that are references are not followed.
    fn attributes(&self, value: Value) -> String {
        let object = if let Value::Word(word) = value { self.inspector.object(word) } else { None };
        let values = object.map(|object| self.inspector.named_values(&object)).unwrap_or_default();
        let shown = values.iter().take(SHOWN_ATTRIBUTES).map(|one| format!("{} = {}", one.name, one.value));
        let shown: Vec<_> = shown.chain((values.len() > SHOWN_ATTRIBUTES).then(|| "...".to_owned())).collect();
        if shown.is_empty() { String::new() } else { format!(" ({})", shown.join(", ")) }
    }

    fn show_word(&self, path: &Path, referent: Referent) -> Option<String> {
        let double = if let Referent::At(location) = referent {
            path.kind().and(self.inspector.double_text(location))
        } else {
            None
        };
        double.or_else(|| Some(path.show(self.inspector, self.inspector.fetch(referent)?)))
    }

    fn show_value(&self, value: Value) -> String {
        match value {
            Value::Word(word) if word.tag() == Tag::Operand => decimal(word),
            Value::Word(word) => self.inspector.meaning_in(word, None, None).value,
            Value::Truth(truth) => truth.to_string(),
            Value::Wide(number) => number.to_string(),
            Value::Bits(bits) => (bits as i64).to_string(),
        }
    }

    /// A name parameter is its actual parameter, in the frame that the actual belongs to.
    fn show_by_name(&self, path: &Path) -> String {
        let Some(own) = path.start(self.inspector).and_then(|location| self.inspector.meaning(location)) else {
            return String::new();
        };
        match self.contents(path) {
            _ if own.word.tag() != Tag::Reference => own.value,
            Ok(Value::Word(word)) if word.tag() == Tag::Operand => {
                format!("{} (by name: {})", operand(word, path.value_type()), own.value)
            }
            Ok(value) => format!("{} (by name: {})", self.show_value(value), own.value),
            Err(_) => format!("by name: {}", own.value),
        }
    }

    fn show_array(&self, path: &Path, array: &Array) -> String {
        let bound = |&(low, length): &(i64, Option<u64>)| match length {
            Some(length) => format!("{low}:{}", low + length as i64 - 1),
            None => format!("{low}:"),
        };
        let bounds: Vec<_> = array.bounds.iter().map(bound).collect();
        format!("[{}] {}", bounds.join(", "), self.show_elements(path, array, &mut { SHOWN_ELEMENTS }))
    }

    fn show_elements(&self, path: &Path, array: &Array, budget: &mut usize) -> String {
        let (low, length) = array.bounds[0];
        let mut shown = Vec::new();
        for subscript in low..low + length.unwrap_or(0) as i64 {
            let Some(element) = self.inspector.subscript(array, subscript).filter(|_| *budget > 0) else {
                shown.push("...".to_owned());
                break;
            };
            let before = *budget;
            shown.push(match Found::element_of(array, element) {
                Found::Array(inner) => self.show_elements(path, &inner, budget),
                Found::Word(referent) => self.show_word(path, referent).unwrap_or_else(|| "?".to_owned()),
            });
            // A row costs what its elements do. An empty one costs one, or there could be a million of them.
            *budget = (*budget).min(before - 1);
        }
        format!("({})", shown.join(", "))
    }
}
