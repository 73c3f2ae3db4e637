//! Pointers, and moving characters. The destination stays on the stack from one source to the next.

use b6700_object::Operand;
use b6700_source::Span;
use b6700_tree::{CharacterTest, Cursor, Edit, Manner, Primitive, Replacement, Target, Transfer};

use crate::Lowering;
use crate::operators::Op::{self, *};
use crate::primitives::by_relation;

impl<'t> Lowering<'t> {
    /// Makes a pointer of the row and the index that `push` pushes. Only the MCP can, since it must find the row's mom.
    pub(crate) fn pointer_to(&mut self, span: Span, push: impl FnOnce(&mut Self)) {
        self.begin_system_call("pointerto");
        push(self);
        self.at(span);
        self.emit_all(&[STFF, ENTR]);
    }

    pub(crate) fn replacement(&mut self, Replacement { destination, transfers }: &'t Replacement) {
        destination.iter().for_each(|destination| self.expression(&destination.start));
        transfers.iter().for_each(|transfer| self.transfer(transfer, destination.is_some()));
        destination.iter().for_each(|Cursor { update, .. }| self.store_or_drop(update.as_ref()));
    }

    fn transfer(&mut self, Transfer { source, count, manner, span }: &'t Transfer, writes: bool) {
        if let Manner::Words = manner {
            self.primitive(Primitive::Align);
        }
        self.expression(&source.start);
        if let Manner::Edited(edits) = manner {
            edits.iter().for_each(|edit| self.edit(edit, *span));
            return self.store_or_drop(source.update.as_ref());
        }
        if let Manner::Digits { signed: true } = manner {
            self.emit_all(&[DUPL, ZERO, LESS, EXCH]);
        }
        self.expression(count);
        if let Manner::Translated(operand) | Manner::While { operand, .. } = manner {
            self.expression(operand);
        }
        self.at(*span);
        match manner {
            Manner::Characters | Manner::Words => self.emit(TUNU),
            Manner::Translated(_) => self.emit(TRNS),
            Manner::Edited(_) => unreachable!("an edit has no count"),
            Manner::While { test, remainder, .. } => {
                self.emit(conditional_operator(*test, writes));
                self.store_or_drop(remainder.as_ref());
            }
            Manner::Digits { signed } => {
                self.emit_all(&[DUPL, RSDN, DSRF, EXCH]);
                return self.emit_all(if *signed { &[RSUP, USNU] } else { &[UABU] });
            }
        }
        self.store_or_drop(source.update.as_ref());
    }

    fn edit(&mut self, edit: &'t Edit, span: Span) {
        let (Edit::Table(operand) | Edit::Single(_, operand)) = edit;
        self.expression(operand);
        self.at(span);
        match edit {
            Edit::Table(_) => self.emit(TEEU),
            Edit::Single(micro_operator, _) => self.emit_with(EXSU, &[Operand::Literal(*micro_operator)]),
        }
    }

    fn store_or_drop(&mut self, target: Option<&'t Target>) {
        let Some(target) = target else { return self.emit(DLET) };
        self.find(target);
        self.store(target);
    }
}

/// The operator that transfers or scans characters while they pass a test.
fn conditional_operator(test: CharacterTest, writes: bool) -> Op {
    match (test, writes) {
        (CharacterTest::Related(relation), true) => by_relation(relation, [TLSU, TLEU, TEQU, TGEU, TGTU, TNEU]),
        (CharacterTest::Related(relation), false) => by_relation(relation, [SLSU, SLEU, SEQU, SGEU, SGTU, SNEU]),
        (CharacterTest::InSet, true) => TWTU,
        (CharacterTest::InSet, false) => SWTU,
        (CharacterTest::NotInSet, true) => TWFU,
        (CharacterTest::NotInSet, false) => SWFU,
    }
}
