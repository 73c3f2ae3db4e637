//! Assignments. The left parts are found from left to right, then the value is computed, and only then is it stored.

use b6700_microcode::code::Couple;
use b6700_microcode::source::Span;
use b6700_object::Specification;

use super::Generator;
use super::arrays::Row;
use super::scopes::Meaning;
use super::statements::Then;
use super::types::Type;
use crate::limits;
use crate::syntax::{Bits, Expression, Form, Name};

/// A left part that has been found.
pub struct Target<'t> {
    /// The type of the whole variable.
    pub kind: Type,
    place: Place,
    field: Option<&'t Bits<'t>>,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// A cell, or whatever the reference in it leads to. Nothing has been pushed.
    Cell(Couple),
    /// A reference to it has been pushed.
    Pushed(Row),
}

impl Target<'_> {
    /// The type that a value must suit. A field takes any bits.
    pub(super) fn wanted(&self) -> Type {
        if self.field.is_some() { Type::Unknown } else { self.kind }
    }
}

impl<'t> Generator<'t> {
    pub(super) fn assignment(&mut self, left_parts: &'t [Expression<'t>], value: &'t Expression<'t>, then: Then) {
        if !self.within_limit(left_parts.len(), limits::PARAMETERS, "left parts", left_parts[0].span) {
            return;
        }
        if self.retaining_assignment(left_parts, value) {
            return;
        }
        if self.is_pointer(&left_parts[0]) {
            return self.pointer_assignment(left_parts, value);
        }
        let role = format_args!("The value for `{}`", self.text.slice(left_parts[0].span));
        if let ([left], Then::Return) = (left_parts, then)
            && let Some(kind) = self.own_result(left)
        {
            self.value_as(value, kind, role);
            return self.emit("RETN");
        }
        let direct = left_parts.len() == 1 && value.constant.is_some();
        let targets: Vec<_> = left_parts.iter().map(|left| self.target(left, direct)).collect();
        let wanted = self.common_type(&targets);
        // A row of integers rounds and checks what is stored in it.
        let row_converts = matches!(targets[..], [Target { place: Place::Pushed(Row::Typed), .. }]);
        let mut kind =
            self.value_as(value, if row_converts && wanted == Type::Integer { Type::Real } else { wanted }, role);
        for (index, target) in targets.iter().enumerate().rev() {
            kind = self.store(target, kind, index > 0);
        }
    }

    /// The type of `left`, if it is the result of the function whose frame this is.
    fn own_result(&mut self, left: &Expression) -> Option<Type> {
        let Form::Identifier(name) = left.form else { return None };
        let Meaning::Procedure(procedure) = self.find(name.text)? else { return None };
        procedure.signature.result.filter(|_| procedure.routine == Some(self.frame)).map(Type::from)
    }

    fn common_type(&mut self, targets: &[Target]) -> Type {
        let mut typed = targets.iter().filter(|target| target.wanted() != Type::Unknown);
        let Some(first) = typed.next() else { return Type::Unknown };
        let agree = |other: Type| other == first.kind || (self.system && other.suits(first.kind));
        if let Some(odd) = typed.find(|target| !agree(target.kind)) {
            let (first, other) = (self.text.slice(first.span), self.text.slice(odd.span));
            let note = format!("`{first}` and `{other}` differ in type, so assign to them separately.");
            self.error("left parts of different types", odd.span, note);
        }
        first.kind
    }

    /// Finds a left part. If `direct`, nothing will run between now and the store, so a formal can be left unevaluated.
    pub(super) fn target(&mut self, left: &'t Expression<'t>, direct: bool) -> Target<'t> {
        let (variable, field) = match &left.form {
            Form::PartialWord(whole, fields) if fields.len() == 1 => (&**whole, Some(&fields[0])),
            _ => (left, None),
        };
        let (kind, place) = match &variable.form {
            Form::Identifier(name) => self.simple_target(*name, direct && field.is_none()),
            Form::Subscripted(name, subscripts) => {
                let element = self.element(*name, subscripts);
                self.emit("INDX");
                (element.kind, Place::Pushed(element.row))
            }
            _ => {
                let note = "Only a variable, an array element or one field of either can be assigned to.";
                self.error("expected a variable", left.span, note);
                (Type::Unknown, Place::Pushed(Row::Plain))
            }
        };
        if kind == Type::Double && field.is_some() {
            self.error("field of a double", left.span, "Build a double from its words by `double(first, second)`.");
        }
        Target { kind: self.readable(kind, left.span), place, field, span: left.span }
    }

    fn simple_target(&mut self, name: Name<'t>, direct: bool) -> (Type, Place) {
        let meaning = self.meaning(name);
        let (cell, kind) = match &meaning {
            Meaning::Variable(cell, kind) => return ((*kind).into(), Place::Cell(*cell)),
            Meaning::Formal(cell, Specification::Simple(kind)) => (*cell, (*kind).into()),
            Meaning::Formal(cell, Specification::Unspecified) => (*cell, Type::Unknown),
            Meaning::Procedure(procedure) if procedure.signature.result.is_some() => {
                if let Some(result) = self.result_of(procedure) {
                    result.stored = true;
                    return (result.kind.into(), Place::Cell(result.cell));
                }
                let note = format!("Only the body of `{}` can give it a value.", name.text);
                self.error("assignment to a function outside its body", name.span, note);
                return (Type::Unknown, Place::Pushed(Row::Plain));
            }
            _ => {
                self.misused(name, &meaning, "a variable");
                return (Type::Unknown, Place::Pushed(Row::Plain));
            }
        };
        if direct {
            return (kind, Place::Cell(cell));
        }
        self.name_call(cell, &["EVAL"]);
        (kind, Place::Pushed(Row::Formal))
    }

    /// Stores the top item, which has type `kind`. If `keep`, it stays there, and its type is returned.
    pub(super) fn store(&mut self, target: &Target<'t>, kind: Type, keep: bool) -> Type {
        self.at(target.span);
        let Some(field) = target.field else {
            let row_converts = target.place == Place::Pushed(Row::Typed) && !keep;
            let kind = if row_converts { kind } else { self.convert(kind, target.kind) };
            // In a program a word is an operand, so it is safe to write over an element that is one.
            self.store_whole(target, kind == Type::Word && !self.system, keep);
            return kind;
        };
        // A field narrow enough to be read as an integer is written as one.
        if matches!(kind, Type::Real | Type::Number) && field.holds_integer() && !self.system {
            self.emit("NTGR");
        }
        match self.constant_field(field) {
            Some(bits) if !keep => {
                if let Place::Pushed(_) = target.place {
                    self.emit("EXCH");
                }
                self.old_word(target);
                self.emit(if let Place::Pushed(_) = target.place { "RSUP" } else { "EXCH" });
                self.emit_with("INSR", &bits);
                self.store_whole(target, true, false);
            }
            _ => self.with_temporary(|this, cell| {
                this.name_call(cell, &["OVRD"]);
                this.old_word(target);
                this.computed_field(field);
                this.fetch(cell, Type::Word);
                this.emit("DINS");
                this.store_whole(target, true, false);
                if keep {
                    this.fetch(cell, Type::Word);
                }
            }),
        }
        kind
    }

    /// Pushes the word that a field is to go into. A reference to it, if any, is on top and stays.
    fn old_word(&mut self, target: &Target) {
        match target.place {
            Place::Cell(cell) => self.fetch(cell, target.kind),
            Place::Pushed(_) => self.emit_all(&["DUPL", if target.kind == Type::Word { "LODT" } else { "LOAD" }]),
        }
    }

    /// If `raw`, a row of integers must not round the bits.
    fn store_whole(&mut self, target: &Target, raw: bool, keep: bool) {
        let overwrites = target.kind == Type::Word || (raw && target.place == Place::Pushed(Row::Typed));
        let operator = match (overwrites, keep) {
            (false, false) => "STOD",
            (false, true) => "STON",
            (true, false) => "OVRD",
            (true, true) => "OVRN",
        };
        match target.place {
            Place::Cell(cell) => self.name_call(cell, &[operator]),
            Place::Pushed(_) if overwrites => self.emit_all(&["EXCH", operator]),
            // STON would keep the value as an integer actual has rounded it.
            Place::Pushed(Row::Formal) if keep => self.emit_all(&["DUPL", "RSDN", "STOD"]),
            Place::Pushed(_) => self.emit(operator),
        }
    }
}
