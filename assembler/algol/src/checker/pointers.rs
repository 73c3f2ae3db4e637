//! Pointer expressions, and comparing the characters that they point at.
//!
//! The operators check every use of a pointer, so nothing here need trust a formal to be what it is specified to be.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_tree::{Expression, ExpressionKind, Fetch, Primitive, Relation, Store, Target, Type, deeper};

use super::categories::Category;
use super::meanings::{Meaning, Origin};
use super::nodes::plain_target;
use super::types::Rules;
use super::{Checker, Written, erroneous};
use crate::syntax::{CharacterTest, ExpressionKind as Syntax, Infix, Link, Name, TableKind};

/// A pointer to the first character of a string.
pub fn first_character(string: Expression) -> Expression {
    string.with(Primitive::Skip, [Expression::integer(0)], Type::Pointer, None)
}

impl<'t> Checker<'t> {
    /// A pointer. Where nothing else would do, an array or an element stands for a pointer to its first character.
    pub(super) fn pointer(&mut self, written: Written<'t>) -> Expression {
        let pointer = deeper(|| match &written.bare().kind {
            Syntax::Identifier(name) => match &self.meaning(*name) {
                Meaning::Variable(variable, ValueType::Pointer) => {
                    Expression::variable(variable, Fetch::Contents, Type::Pointer, None)
                }
                Meaning::Formal(formal, Specification::Simple(ValueType::Pointer) | Specification::Unspecified) => {
                    Expression::variable(formal, Fetch::LastReference, Type::Pointer, Some(name.span))
                }
                Meaning::Array(_) => self.pointer_into(written.bare()),
                other => self.misused(*name, other, "a pointer"),
            },
            Syntax::Subscripted(..) | Syntax::Row(_) => self.pointer_into(written.bare()),
            Syntax::Call(name, actuals) if self.text.is_large && self.category(written) == Category::Pointer => {
                self.large_pointer_function(*name, actuals)
            }
            Syntax::Call(name, actuals) if self.category(written) == Category::Pointer => {
                match &actuals[..] {
                    [_, size] if size.constant == Some(8) => {}
                    [_, size] => self.error("unknown character size", size.span, "Characters have 8 bits."),
                    _ if self.check_count(*name, 1, actuals.len()) => {}
                    _ => return erroneous(),
                }
                self.pointer_into(actuals[0].bare())
            }
            Syntax::Chain(first, links) if matches!(links[0].operator, Infix::Plus | Infix::Minus) => {
                let start = self.pointer(first);
                links.iter().fold(start, |pointer, link| {
                    let skip = if link.operator == Infix::Minus { Primitive::SkipBack } else { Primitive::Skip };
                    let distance = self.index(&link.operand, format_args!("What moves a pointer"));
                    pointer.with(skip, [distance], Type::Pointer, Some(link.span))
                })
            }
            Syntax::Assignment(left, value) if self.text.is_large => self.pointer_assignment(left, value),
            Syntax::Large(_) if self.category(written) == Category::Pointer => self.old_pointer(written.bare()),
            Syntax::Conditional(arms, last) => self.conditional(arms, last, Type::Pointer, Self::pointer),
            _ => {
                let note =
                    "A pointer is a pointer variable or `pointer(a[i])`, perhaps with characters added or taken.";
                self.refuse("expected a pointer", written.span, note)
            }
        });
        Expression { ty: Type::Pointer, ..pointer }
    }

    /// A pointer to the first character of an element, or of an array that has one dimension.
    pub(super) fn pointer_into(&mut self, place: Written<'t>) -> Expression {
        if let Some(array) = self.character_array(place) {
            return self.character_pointer(place, &array);
        }
        let of_row = |(row, ty)| (ExpressionKind::PointerToRow(Box::new(row), place.span), ty);
        let found = match &place.kind {
            Syntax::Subscripted(name, subscripts) => {
                self.element(*name, subscripts).map(|found| (ExpressionKind::PointerToElement(found.element), found.ty))
            }
            Syntax::Identifier(name) => self.only_row(*name).map(of_row),
            Syntax::Row(row) => Some(of_row(self.row_of_elements(row))),
            _ => return self.refuse("expected an array", place.span, "A pointer leads into a row: `pointer(a[i])`."),
        };
        let Some((pointer, element)) = found else { return erroneous() };
        if element == Type::Double || element.is_opaque() {
            let note = "A pointer leads into a real, integer or Boolean array.";
            self.error("array cannot hold characters", place.span, note);
        }
        Expression::new(pointer, Type::Pointer)
    }

    /// The row of an array that has one dimension, and the type of its elements.
    fn only_row(&mut self, name: Name<'t>) -> Option<(Expression, Type)> {
        let (array, element) = match self.meaning(name) {
            Meaning::Array(array) if array.origin != Origin::Save => {
                if let (Origin::Declared, Some(bounds)) = (array.origin, array.lower_bounds.get()) {
                    self.check_subscripts(name, 1, bounds.len(), array.origin);
                }
                (array.symbol.clone(), array.element.into())
            }
            Meaning::Formal(formal, Specification::Unspecified) => (formal, Type::Unspecified),
            other => {
                self.misused(name, &other, "an array");
                return None;
            }
        };
        Some((Expression::new(ExpressionKind::Rows(array), Type::Reference), element))
    }

    pub(super) fn pointer_target(&mut self, variable: Written<'t>) -> Option<Target> {
        let Syntax::Identifier(name) = variable.kind else {
            self.error("expected a pointer variable", variable.span, "One is declared as in `pointer p`.");
            return None;
        };
        let meaning = self.meaning(name);
        let found = meaning.perhaps_holding(ValueType::Pointer);
        if found.is_none() {
            self.misused(name, &meaning, "a pointer variable");
        }
        Some(plain_target(found?, Store::Operand, variable.span))
    }

    /// A relation with a pointer on one side and no `for`. Two pointers are equal if they point at the same character.
    pub(super) fn pointer_relation(
        &mut self,
        first: Written<'t>,
        relation: Relation,
        link: &'t Link<'t>,
    ) -> Expression {
        if self.is_literal_source(first) || self.is_literal_source(&link.operand) {
            return self.compare_characters(first, relation, &link.operand, None);
        }
        if !matches!(relation, Relation::Equal | Relation::NotEqual) {
            self.error("pointers compared without a count", link.span, "Compare their characters as in `p < q for 6`.");
        }
        let primitive = if relation == Relation::Equal { Primitive::Same } else { Primitive::Different };
        self.pointer(first).with(primitive, [self.pointer(&link.operand)], Type::Boolean, None)
    }

    /// Whether it is a source of characters that has a length of its own.
    fn is_literal_source(&self, written: Written) -> bool {
        self.is_string(written) || self.is_large_source(written)
    }

    pub(super) fn character_test(
        &mut self,
        CharacterTest { subject, relation, other, count }: &'t CharacterTest<'t>,
    ) -> Expression {
        if let Some(relation) = *relation {
            return self.compare_characters(subject, relation, other, count.as_ref());
        }
        let subject = match self.category(subject) {
            Category::Pointer => self.pointer(subject),
            // The operator takes a word's characters from the left.
            _ => Expression::integer(0).with(
                Primitive::InsertFirstCharacter,
                [self.character(subject)],
                Type::Word,
                None,
            ),
        };
        let operands = [self.count_or(count.as_ref(), 1), self.table(other, TableKind::Truthset)];
        subject.with(Primitive::AllInSet, operands, Type::Boolean, None)
    }

    fn compare_characters(
        &mut self,
        left: Written<'t>,
        relation: Relation,
        right: Written<'t>,
        count: Option<Written<'t>>,
    ) -> Expression {
        // Only the second may be a string, so `"abc" < p` becomes `p > "abc"`.
        let (first, relation, source) =
            if self.is_literal_source(left) { (right, relation.converse(), left) } else { (left, relation, right) };
        self.pointer(first).with(
            Primitive::CompareCharacters(relation),
            self.source_and_count(source, count, false, Some(first)),
            Type::Boolean,
            Some(left.span),
        )
    }
}
