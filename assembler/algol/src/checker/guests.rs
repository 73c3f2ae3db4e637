//! The bodies of procedures that run on a guest machine. Each statement is one of the machine's instructions.

use b6700_microcode::nest::MAX_INSTRUCTIONS;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_object::{Formal, Specification};
use b6700_source::Diagnostic;
use b6700_tree::{Block, ExpressionKind, GuestOperand, Statement, StatementKind, Symbol, Type};

use super::actuals::{Site, reference_to};
use super::kinds::Kind;
use super::meanings::{InstructionSet, Meaning};
use super::types::may_stand_for;
use super::{Checker, Written};
use crate::syntax::{self, ExpressionKind as Syntax, Name, ProcedureKind, StatementKind as StatementSyntax};

/// An operand's cell is named by no more of its text than this many characters.
const NAME_LENGTH: usize = 40;

impl<'t> Checker<'t> {
    pub(super) fn guest_body(&mut self, written: &'t syntax::Procedure<'t>, machine: &InstructionSet) -> Block {
        let mut optable = machine.clone();
        // An interpreter's instructions are for its own guests, and not for itself.
        if let Some(block) = written.body.as_block().filter(|_| written.kind != ProcedureKind::Interpreter) {
            self.add_instructions(&mut optable, block);
        }
        self.body_by(&written.body, &mut |this, statement| this.guest_statement(&mut optable, statement))
    }

    fn add_instructions(&mut self, optable: &mut InstructionSet, block: &syntax::Block) {
        let added = self.instructions_of(block);
        if !added.is_empty() {
            optable.extend(added);
            self.within_limit(optable.len(), MAX_INSTRUCTIONS, "instructions", block.begin);
        }
    }

    /// `optable` has the machine's instructions, and then those that the open blocks have added.
    fn guest_statement(&mut self, optable: &mut InstructionSet, written: &'t syntax::Statement<'t>) -> Statement {
        self.labelled(written, |this| match &written.kind {
            StatementSyntax::Dummy => StatementKind::Empty,
            StatementSyntax::Call(name, actuals) => {
                this.instruction(optable, *name, actuals).unwrap_or(StatementKind::Empty)
            }
            StatementSyntax::Block(block) if block.declarations.is_empty() => StatementKind::Compound(
                block.statements.iter().map(|inner| this.guest_statement(optable, inner)).collect(),
            ),
            // It has no frame of its own, so it can declare nothing that needs a cell each time that it is entered.
            StatementSyntax::Block(block) if block.instructions().count() == block.declarations.len() => {
                let outside = optable.len();
                this.add_instructions(optable, block);
                let block = this.block_by(block, &mut |this, inner| this.guest_statement(optable, inner));
                optable.truncate(outside);
                StatementKind::Block(Box::new(block))
            }
            StatementSyntax::Block(block) => {
                let note = "It declares only instructions. Declare anything else at the head of the procedure.";
                this.error("declaration in a guest's inner block", block.begin, note);
                StatementKind::Empty
            }
            _ => {
                let note = "This procedure runs on a guest machine, so its statements are that machine's instructions.";
                this.error("expected an instruction", written.span, note);
                StatementKind::Empty
            }
        })
    }

    fn instruction(
        &mut self,
        optable: &InstructionSet,
        name: Name<'t>,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Option<StatementKind> {
        let Some(number) = optable.iter().rposition(|(known, _)| **known == *name.text) else {
            if !optable.is_empty() {
                let error = Diagnostic::new("unknown instruction", name.span)
                    .note(format!("The machine has no instruction `{}` here.", name.text));
                self.report(error.suggest(name.text, optable.iter().map(|(known, _)| &**known)));
            }
            return None;
        };
        let formals = &optable[number].1;
        self.check_count(name, formals.len(), actuals.len()).then(|| {
            let operands =
                actuals.iter().zip(&**formals).map(|(actual, formal)| self.guest_operand(name, actual, formal));
            StatementKind::Instruction { number, operands: operands.collect() }
        })
    }

    fn guest_operand(&mut self, name: Name, actual: Written<'t>, formal: &Formal) -> GuestOperand {
        let wanted = formal.specification;
        let result = self.own_result(actual, wanted);
        let variable =
            result.clone().map(|(symbol, kind)| Meaning::Variable(symbol, kind)).or_else(|| self.find_named(actual));
        if let Some(cell) = variable.and_then(|meaning| cell_as_operand(meaning, wanted)) {
            return GuestOperand::Cell(cell);
        }
        let text = self.symbol(&self.excerpt(actual.span, NAME_LENGTH), actual.span);
        if let Some((result, kind)) = result {
            return GuestOperand::Actual { value: reference_to(&result, kind), text };
        }
        if let Some((word, ty)) = self.constant_operand(actual, wanted) {
            let kind = Kind::wanted_by(ty).filter(|_| wanted == Specification::Unspecified);
            return GuestOperand::Constant { word, kind, text };
        }
        if matches!(actual.bare().kind, Syntax::Call(..) | Syntax::Conditional(..))
            && self.goes_as_closure(actual, wanted)
        {
            let note = "It would be evaluated only once, on entry. Compute it with instructions, into a variable.";
            self.error("closure expression as an operand", actual.span, note);
        }
        GuestOperand::Actual {
            value: self.by_name(actual, wanted, Site { procedure: name.text, formal: &formal.name }),
            text,
        }
    }

    /// Where a variable is wanted, a function's own name means its result.
    fn own_result(&self, actual: Written, wanted: Specification) -> Option<(Symbol, ValueType)> {
        let (Meaning::Procedure(function), Specification::Simple(_)) = (self.find_named(actual)?, wanted) else {
            return None;
        };
        let kind = function.signature.result.filter(|&kind| may_stand_for(Specification::Simple(kind), wanted))?;
        Some((
            function
                .result
                .clone()
                .filter(|_| self.enclosing.last().is_some_and(|own| own.procedure == function.symbol))?,
            kind,
        ))
    }

    /// The word and the type of a literal that suits `wanted`.
    fn constant_operand(&mut self, actual: Written<'t>, wanted: Specification) -> Option<(Word, Type)> {
        let kind = match actual.kind {
            Syntax::Logical(_) => ValueType::Boolean,
            Syntax::Number(_) => ValueType::Real,
            _ => actual.constant.map(|_| ValueType::Real)?,
        };
        match may_stand_for(Specification::Simple(kind), wanted).then(|| self.any_value(actual))?.kind {
            ExpressionKind::Literal(word) => Some((word, kind.into())),
            ExpressionKind::Logical(value) => Some((Word::operand(value.into()), kind.into())),
            _ => None,
        }
    }
}

/// The cell of a name, if a plain reference to it, or the reference that is in it, is all that the instruction needs.
fn cell_as_operand(meaning: Meaning, wanted: Specification) -> Option<Symbol> {
    use ValueType::{Boolean, Closure, Integer, Real};
    // An integer needs the bit that makes a store round, unless the instruction rounds for itself.
    let needs_more = |is| is == Specification::Simple(Integer) || Kind::of_formal(is).to_record(wanted).is_some();
    let fits = |is| is == wanted || (may_stand_for(is, wanted) && !needs_more(is));
    match meaning {
        Meaning::Variable(variable, kind @ (Integer | Real | Boolean | Closure))
            if fits(Specification::Simple(kind)) =>
        {
            Some(variable)
        }
        Meaning::Formal(formal, is) if fits(is) => Some(formal),
        Meaning::Label(label) if matches!(wanted, Specification::Label | Specification::Unspecified) => Some(label),
        _ => None,
    }
}
