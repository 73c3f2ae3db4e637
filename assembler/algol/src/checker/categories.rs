//! Which of the Report's kinds of expression a text is.
//!
//! The Report has one grammar for arithmetic expressions and another for designational ones, and pointers and closures
//! add two more. They all look alike, so the parser reads them alike, and only the declaration of the name at the head
//! tells them apart. The category says which rule is to check the text. That rule then refuses whatever does not fit.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_tree::deeper;

use super::meanings::{Function, Meaning};
use super::{Checker, Written};
use crate::syntax::{ExpressionKind as Syntax, Infix};

/// In order, so that the most telling alternative of a conditional decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// It is an unspecified formal, perhaps with one subscript, and so may be a variable or a label.
    VariableOrLabel,
    Value,
    Label,
    Pointer,
    Closure,
}

impl Checker<'_> {
    pub(super) fn category(&self, expression: Written) -> Category {
        let (name, subscripts) = match &expression.bare().kind {
            Syntax::Conditional(arms, last) => {
                let alternatives = arms.iter().map(|(_, arm)| arm).chain([&**last]);
                return alternatives.map(|arm| deeper(|| self.category(arm))).max().unwrap_or(Category::Value);
            }
            Syntax::Chain(first, links) if matches!(links[0].operator, Infix::Plus | Infix::Minus) => {
                let is_pointer = deeper(|| self.category(first)) == Category::Pointer;
                return if is_pointer { Category::Pointer } else { Category::Value };
            }
            Syntax::Call(name, _) => {
                return match self.find(name.text) {
                    Some(Meaning::Function(Function::Pointer)) => Category::Pointer,
                    Some(meaning) if meaning.gives_closure() => Category::Closure,
                    _ => Category::Value,
                };
            }
            _ if self.is_large_pointer(expression.bare()) => return Category::Pointer,
            Syntax::Identifier(name) => (name, 0),
            Syntax::Subscripted(name, subscripts) => (name, subscripts.len()),
            _ => return Category::Value,
        };
        match self.find(name.text).unwrap_or(Meaning::Erroneous) {
            Meaning::Label(_) | Meaning::Switch(_) => Category::Label,
            Meaning::Formal(_, Specification::Label | Specification::Switch) => Category::Label,
            Meaning::Formal(_, Specification::Unspecified) if subscripts <= 1 => Category::VariableOrLabel,
            _ if subscripts > 0 => Category::Value,
            Meaning::Function(Function::Nil) => Category::Closure,
            meaning if meaning.gives_closure() || meaning.holding(ValueType::Closure).is_some() => Category::Closure,
            meaning if meaning.holding(ValueType::Pointer).is_some() => Category::Pointer,
            _ => Category::Value,
        }
    }
}
