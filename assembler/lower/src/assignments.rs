//! Assignments.

use b6700_tree::{Assignment, AttributeFetch, Bits, Fetch, Field, Place, Store, Target};

use crate::operators::Op::*;
use crate::{Lowering, Then};

/// Whether a value stays on the stack once it has been stored.
#[derive(Clone, Copy, PartialEq)]
enum Afterwards {
    Drop,
    Keep,
}

impl<'t> Lowering<'t> {
    pub(crate) fn assignment_statement(&mut self, assignment: &'t Assignment, then: Then) {
        // If a function's last act is to assign its result, the value can be returned without being stored.
        if let ([target], Then::Return) = (&assignment.targets[..], then)
            && let Target { place: Place::Variable(symbol), field: None, conversion: None, .. } = target
            && matches!(target.store, Store::Operand | Store::Word)
            && self.routine(self.frame).result == Some(symbol)
        {
            self.expression(&assignment.value);
            return self.emit(RETN);
        }
        self.assignment(assignment, Afterwards::Drop);
    }

    pub(crate) fn assignment_value(&mut self, assignment: &'t Assignment) {
        self.assignment(assignment, Afterwards::Keep);
    }

    fn assignment(&mut self, Assignment { targets, value }: &'t Assignment, afterwards: Afterwards) {
        targets.iter().for_each(|target| self.find(target));
        self.expression(value);
        for (index, target) in targets.iter().enumerate().rev() {
            self.store_and(target, if index > 0 { Afterwards::Keep } else { afterwards });
        }
    }

    /// Pushes a reference to a target, unless it is simply a cell.
    pub(crate) fn find(&mut self, target: &'t Target) {
        match &target.place {
            Place::Variable(_) => {}
            Place::Parameter(formal) => {
                self.fetch(formal, Fetch::Address);
                self.emit(EVAL);
            }
            Place::Element(element) => {
                self.element(element);
                self.emit(INDX);
            }
            Place::Attribute(attribute) => self.attribute(attribute, AttributeFetch::Reference),
        }
    }

    /// Takes the top item, and stores it in a target that has been found.
    pub(crate) fn store(&mut self, target: &'t Target) {
        self.store_and(target, Afterwards::Drop);
    }

    fn store_and(&mut self, target: &'t Target, afterwards: Afterwards) {
        self.at(target.span);
        target.conversion.into_iter().for_each(|conversion| self.primitive(conversion));
        let Some(field) = &target.field else { return self.store_whole(target, afterwards) };
        if let (Bits::Constant(top, width), Afterwards::Drop) = (&field.bits, afterwards) {
            let has_reference = !matches!(target.place, Place::Variable(_));
            if has_reference {
                self.emit(EXCH);
            }
            self.old_word(target, field);
            self.emit(if has_reference { RSUP } else { EXCH });
            self.emit_numbers(INSR, [*top, *width]);
            return self.store_whole(target, Afterwards::Drop);
        }
        self.with_temporary(|this, value| {
            this.name_call(value, &[OVRD]);
            this.old_word(target, field);
            match &field.bits {
                Bits::Constant(top, width) => [top, width].into_iter().for_each(|&bits| this.integer(bits.into())),
                Bits::Computed(top, width) => [top, width].into_iter().for_each(|bits| this.expression(bits)),
            }
            this.name_call(value, &[LODT, DINS]);
            this.store_whole(target, Afterwards::Drop);
            if afterwards == Afterwards::Keep {
                this.name_call(value, &[LODT]);
            }
        });
    }

    /// Pushes the word that a field is to go into. A reference to it, if any, is on top and stays.
    fn old_word(&mut self, target: &Target, field: &Field) {
        match &target.place {
            Place::Variable(symbol) => self.fetch(symbol, if field.of_any_word { Fetch::Word } else { Fetch::Value }),
            Place::Parameter(_) | Place::Element(_) | Place::Attribute(_) => {
                self.emit_all(&[DUPL, if field.of_any_word { LODT } else { LOAD }])
            }
        }
    }

    fn store_whole(&mut self, target: &Target, afterwards: Afterwards) {
        let keeps = afterwards == Afterwards::Keep;
        let operator = match (target.store, afterwards) {
            (Store::Operand | Store::IntoActual, Afterwards::Keep) => STON,
            (Store::Operand | Store::IntoActual, Afterwards::Drop) => STOD,
            (Store::Word, Afterwards::Keep) => OVRN,
            (Store::Word, Afterwards::Drop) => OVRD,
            (Store::Closure, _) => PUTC,
        };
        match (&target.place, target.store) {
            (Place::Variable(symbol), store) => {
                if keeps && store == Store::Closure {
                    self.emit(DUPL);
                }
                self.fetch(symbol, Fetch::Address);
                self.emit(operator);
            }
            (_, Store::Word | Store::Closure) => self.emit_all(&[EXCH, operator]),
            // STON would keep the value as an integer actual has rounded it.
            (_, Store::IntoActual) if keeps => self.emit_all(&[DUPL, RSDN, STOD]),
            (_, Store::Operand | Store::IntoActual) => self.emit(operator),
        }
    }
}
