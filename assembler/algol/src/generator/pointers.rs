//! Pointer expressions, their assignment and comparison, and the functions that read through them.
//!
//! The MCP makes each pointer into a row, since only it can find the row's mom. After that the operators check every
//! use, so nothing here need trust a formal to be what it is specified to be.

use b6700_microcode::code::Couple;
use b6700_microcode::layout::INDEX;
use b6700_microcode::operator::ValueType;
use b6700_microcode::source::Span;
use b6700_object::{Operand, Specification};

use super::Generator;
use super::scopes::{Extension, Meaning};
use super::types::Type;
use crate::syntax::{CharacterTest, Expression, Form, Infix, Link, Name, TableKind};

/// A function of pointers that is compiled in line. The parser gives the last two their names.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum PointerFunction {
    Pointer,
    Offset,
    Delta,
    #[strum(serialize = "integer(p, n)")]
    Integer,
    #[strum(serialize = "real(p, n)")]
    Real,
}

/// The operators for one relation: those that transfer and scan while it holds, and the one that compares.
pub fn operators_for(relation: Infix) -> [&'static str; 3] {
    match relation {
        Infix::Less => ["TLSU", "SLSU", "CLSD"],
        Infix::NotGreater => ["TLEU", "SLEU", "CLED"],
        Infix::NotLess => ["TGEU", "SGEU", "CGED"],
        Infix::Greater => ["TGTU", "SGTU", "CGTD"],
        Infix::NotEqual => ["TNEU", "SNEU", "CNED"],
        _ => ["TEQU", "SEQU", "CEQD"],
    }
}

impl<'t> Generator<'t> {
    /// Whether it is plainly a pointer, as against something that can stand for one where nothing else would do.
    pub(super) fn is_pointer(&self, expression: &Expression) -> bool {
        match &expression.bare().form {
            Form::Identifier(name) => self.declared_type(*name) == Some(ValueType::Pointer),
            Form::Call(name, _) => {
                matches!(self.find(name.text), Some(Meaning::Extension(Extension::Pointer(PointerFunction::Pointer))))
            }
            Form::Chain(first, links) => links.iter().all(is_skip) && self.is_pointer(first),
            Form::Conditional(_, last) => self.is_pointer(last),
            _ => false,
        }
    }

    pub(super) fn pointer_value(&mut self, expression: &'t Expression<'t>) -> Type {
        match &expression.bare().form {
            Form::Identifier(name) => match self.meaning(*name) {
                Meaning::Variable(cell, ValueType::Pointer) => self.name_call(cell, &["LOAD"]),
                Meaning::Formal(cell, Specification::Simple(ValueType::Pointer) | Specification::Unspecified) => {
                    self.at(name.span);
                    self.evaluate_name(cell);
                }
                Meaning::Array(_) => self.pointer_into(expression.bare()),
                other => self.misused(*name, &other, "a pointer"),
            },
            Form::Subscripted(..) | Form::Row(_) => self.pointer_into(expression.bare()),
            Form::Call(name, actuals) if self.is_pointer(expression) => {
                if let [_, size] = &actuals[..] {
                    if size.constant != Some(8) {
                        self.error("unknown character size", size.span, "Characters have 8 bits.");
                    }
                } else if !self.check_count(*name, 1, actuals.len()) {
                    return Type::Pointer;
                }
                self.pointer_into(actuals[0].bare());
            }
            Form::Chain(first, links) if links.iter().all(is_skip) => {
                self.pointer_value(first);
                for link in links {
                    self.value_as(&link.operand, Type::Real, format_args!("What moves a pointer"));
                    self.at(link.span);
                    self.emit_all(if link.operator == Infix::Minus { &["CHSN", "SKIP"] } else { &["SKIP"] });
                }
            }
            Form::Conditional(arms, last) => self.choose(arms, last, |this, arm| _ = this.pointer_value(arm)),
            _ => {
                let note =
                    "A pointer is a pointer variable or `pointer(a[i])`, perhaps with characters added or taken.";
                self.error("expected a pointer", expression.span, note);
            }
        }
        Type::Pointer
    }

    /// Pushes a pointer to the first character of an element, or of an array that has one dimension.
    fn pointer_into(&mut self, place: &'t Expression<'t>) {
        self.begin_intrinsic("pointerto");
        let kind = match &place.form {
            Form::Subscripted(name, subscripts) => self.element(*name, subscripts).kind,
            Form::Identifier(name) => self.first_element(*name),
            Form::Row(row) => {
                self.emit("ZERO");
                self.row_of_elements(row)
            }
            _ => return self.error("expected an array", place.span, "A pointer leads into a row: `pointer(a[i])`."),
        };
        if kind == Type::Double || kind.is_opaque() {
            self.error(
                "array cannot hold characters",
                place.span,
                "A pointer leads into a real, integer or Boolean array.",
            );
        }
        self.at(place.span);
        self.emit_all(&["STFF", "ENTR"]);
    }

    pub(super) fn pointer_assignment(&mut self, left_parts: &'t [Expression<'t>], value: &'t Expression<'t>) {
        self.pointer_value(value);
        for (index, left) in left_parts.iter().enumerate().rev() {
            self.store_pointer(left, if index > 0 { "STON" } else { "STOD" });
        }
    }

    pub(super) fn store_pointer(&mut self, variable: &'t Expression<'t>, operator: &'t str) {
        self.at(variable.span);
        if let Some(cell) = self.pointer_cell(variable) {
            self.name_call(cell, &[operator]);
        }
    }

    fn pointer_cell(&mut self, variable: &'t Expression<'t>) -> Option<Couple> {
        let Form::Identifier(name) = variable.form else {
            self.error("expected a pointer variable", variable.span, "One is declared as in `pointer p`.");
            return None;
        };
        match self.meaning(name) {
            Meaning::Variable(cell, ValueType::Pointer)
            | Meaning::Formal(cell, Specification::Simple(ValueType::Pointer) | Specification::Unspecified) => {
                Some(cell)
            }
            other => {
                self.misused(name, &other, "a pointer variable");
                None
            }
        }
    }

    /// A relation with a pointer on one side and no `for`. Two pointers are equal if they point at the same character.
    pub(super) fn pointer_relation(&mut self, first: &'t Expression<'t>, link: &'t Link<'t>) -> Type {
        if self.is_string(first) || self.is_string(&link.operand) {
            return self.compare_characters(first, link.operator, &link.operand, None);
        }
        if !matches!(link.operator, Infix::Equal | Infix::NotEqual) {
            self.error("pointers compared without a count", link.span, "Compare their characters as in `p < q for 6`.");
        }
        self.pointer_value(first);
        self.pointer_value(&link.operand);
        self.emit_all(if link.operator == Infix::Equal { &["SAME"] } else { &["SAME", "ZERO", "EQUL"] });
        Type::Boolean
    }

    pub(super) fn character_test(&mut self, test: &'t CharacterTest<'t>) -> Type {
        let CharacterTest { subject, relation, other, count } = test;
        if let Some(relation) = *relation {
            return self.compare_characters(subject, relation, other, count.as_ref());
        }
        if self.is_pointer(subject) {
            self.pointer_value(subject);
        } else {
            // The operator takes a word's characters from the left.
            self.emit("ZERO");
            self.delimiter(subject);
            self.emit_with("INSR", &[47, 8].map(Operand::Number));
        }
        match count {
            Some(count) => self.count(count),
            None => self.emit("ONE"),
        }
        self.table(other, TableKind::Truthset);
        self.emit("SWTD");
        Type::Boolean
    }

    fn compare_characters(
        &mut self,
        left: &'t Expression<'t>,
        relation: Infix,
        right: &'t Expression<'t>,
        count: Option<&'t Expression<'t>>,
    ) -> Type {
        // Only the second may be a string, so `"abc" < p` becomes `p > "abc"`.
        let (first, source, relation) = match relation {
            _ if !self.is_string(left) => (left, right, relation),
            Infix::Less => (right, left, Infix::Greater),
            Infix::Greater => (right, left, Infix::Less),
            Infix::NotLess => (right, left, Infix::NotGreater),
            Infix::NotGreater => (right, left, Infix::NotLess),
            _ => (right, left, relation),
        };
        self.pointer_value(first);
        self.source_and_count(source, count, false);
        self.at(left.span);
        self.emit(operators_for(relation)[2]);
        Type::Boolean
    }

    pub(super) fn pointer_function(
        &mut self,
        name: Name,
        function: PointerFunction,
        actuals: &'t [Expression<'t>],
    ) -> Type {
        let wanted = if function == PointerFunction::Offset { 1 } else { 2 };
        match function {
            PointerFunction::Pointer => return self.readable(Type::Pointer, name.span),
            _ if !self.check_count(name, wanted, actuals.len()) => return Type::Unknown,
            PointerFunction::Offset => self.offset(&actuals[0]),
            PointerFunction::Delta => {
                actuals.iter().for_each(|pointer| self.offset(pointer));
                self.emit_all(&["EXCH", "SUBT"]);
            }
            PointerFunction::Integer => {
                self.characters_as(&actuals[0], &actuals[1], "ICVD", name.span);
                self.emit("NTGR");
            }
            PointerFunction::Real => {
                self.characters_as(&actuals[0], &actuals[1], "SISO", name.span);
                return Type::Word;
            }
        }
        Type::Integer
    }

    /// Pushes how many characters lie before a pointer in its row. SKIP faults on anything but a pointer.
    fn offset(&mut self, pointer: &'t Expression<'t>) {
        self.pointer_value(pointer);
        self.emit_all(&["ZERO", "SKIP"]);
        self.index_of_pointer();
    }

    pub(super) fn index_of_pointer(&mut self) {
        self.emit_with("ISOL", &[INDEX.top(), INDEX.width()].map(|bits| Operand::Number(bits.into())));
    }

    pub(super) fn characters_as(
        &mut self,
        source: &'t Expression<'t>,
        count: &'t Expression<'t>,
        operator: &'t str,
        span: Span,
    ) {
        self.pointer_value(source);
        self.count(count);
        self.at(span);
        self.emit(operator);
    }
}

fn is_skip(link: &Link) -> bool {
    matches!(link.operator, Infix::Plus | Infix::Minus)
}
