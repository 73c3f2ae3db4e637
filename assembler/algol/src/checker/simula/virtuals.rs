//! Virtual procedures, labels and switches, and what matches them.
//!
//! A virtual procedure that is specified without `is` is *open*: nothing says what parameters its matches have. It is
//! called as a formal procedure is, so each match has an adapter, unless it has no parameters.

use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_tree::{
    self as tree, Assignment, Block, Callee, ClassId, Declaration, Expression, ExpressionKind, Form, Match,
    ProcedureKind, StatementKind, Storage, Store, Symbol, Type,
};

use super::attributes::Attribute;
use crate::checker::Checker;
use crate::checker::declarations::complete;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Formal, Kind, Procedure, Quantity, Signature, Virtual, cell_for};
use crate::checker::nodes::{for_effect, plain_target, procedure_node, statement_of};
use crate::checker::types::Rules;
use crate::syntax::{Name, Specified};

/// A procedure that matches an open virtual one.
pub struct OpenMatch {
    specified: Symbol,
    procedure: Rc<Quantity>,
}

impl<'t> Checker<'t> {
    pub(super) fn specify_virtuals(&mut self, class: ClassId, specified: &'t Specified<'t>) {
        let ty = self.resolve(specified.is.as_ref().map_or(specified.of, |heading| heading.result));
        let signature = specified.is.as_ref().map(|heading| self.signature_of(heading));
        for &name in &specified.names {
            if self.attribute(class, name.text).is_ok_and(|earlier| earlier.is_virtual) {
                self.error(
                    "virtual quantity specified twice",
                    name.span,
                    "It is virtual already, here or in a prefix.",
                );
            }
            let symbol = self.symbol_for(name);
            let entry = &mut self.simula.classes[class.0];
            let meaning = match specified.form {
                Form::Procedure => {
                    entry.virtuals.push(symbol.clone());
                    let kind = Kind::Virtual(Virtual {
                        specified: symbol.clone(),
                        signature: signature.clone(),
                        matched: None,
                    });
                    Quantity { symbol, ty, kind }.meaning()
                }
                Form::Label | Form::Switch => {
                    let (kind, storage) = (ValueType::Word, Storage::Local);
                    entry.pending.push(complete(Declaration::Variable { symbol: symbol.clone(), kind, storage }));
                    if specified.form == Form::Label { Meaning::Label(symbol) } else { Meaning::Switch(symbol) }
                }
                Form::Simple | Form::Array => {
                    self.error(
                        "quantity cannot be virtual",
                        name.span,
                        "Only a procedure, a label or a switch can be.",
                    );
                    Meaning::Erroneous
                }
            };
            self.add_attribute(class, Attribute { name, meaning, origin: class, is_virtual: true });
        }
    }

    /// What a virtual quantity becomes in a class that declares its name as `declared`.
    pub(super) fn matched(
        &mut self,
        class: ClassId,
        specified: Attribute<'t>,
        name: Name<'t>,
        declared: Meaning<'t>,
    ) -> Attribute<'t> {
        let meaning = match (&specified.meaning, declared) {
            (Meaning::Label(variable), Meaning::Label(target))
            | (Meaning::Switch(variable), Meaning::Switch(target)) => {
                self.simula.matching_labels.insert((variable.clone(), name.span), target.clone());
                self.simula.classes[class.0].matches.push(Match::Jump { variable: variable.clone(), target });
                Some(specified.meaning.clone())
            }
            (Meaning::Quantity(so_far, _), Meaning::Quantity(procedure, _)) => {
                self.matched_procedure(class, so_far, procedure)
            }
            (Meaning::Erroneous, _) | (_, Meaning::Erroneous) => Some(Meaning::Erroneous),
            _ => None,
        };
        let meaning = meaning.unwrap_or_else(|| {
            let place = self.text.place(specified.name.span, name.span);
            let note =
                format!("`{}` is virtual, so it must be of the kind and type that it has at {place},", name.text);
            self.error("virtual quantity matched wrongly", name.span, note + " with any parameters that follow `is`.");
            Meaning::Erroneous
        });
        Attribute { name, meaning, ..specified }
    }

    fn matched_procedure(&mut self, class: ClassId, so_far: &Quantity, procedure: Rc<Quantity>) -> Option<Meaning<'t>> {
        let (Kind::Virtual(specified), Kind::Procedure(declared)) = (&so_far.kind, &procedure.kind) else {
            return None;
        };
        let gives_the_same = match (procedure.ty, so_far.ty) {
            (Type::Object(given), Type::Object(wanted)) => self.is_in(given, wanted),
            (given, wanted) => given == wanted || (wanted == Type::Nothing && specified.signature.is_none()),
        };
        if !gives_the_same
            || specified.signature.as_ref().is_some_and(|wanted| !self.may_stand_in(&declared.signature, wanted))
        {
            return None;
        }
        let kind = Kind::Virtual(Virtual { matched: Some(declared.clone()), ..specified.clone() });
        let meaning = Quantity { symbol: procedure.symbol.clone(), ty: procedure.ty, kind }.meaning();
        let (entry, virtual_procedure) = (&mut self.simula.classes[class.0], specified.specified.clone());
        match specified.signature {
            Some(_) => entry.matches.push(Match::Procedure { virtual_procedure, procedure: procedure.symbol.clone() }),
            None => entry.open_matches.push(OpenMatch { specified: virtual_procedure, procedure }),
        }
        Some(meaning)
    }

    /// Whether a call that suits the second heading suits the first, and is surprised by nothing that it throws.
    fn may_stand_in(&self, given: &Signature, wanted: &Signature) -> bool {
        let essence = |formal: &Formal| (formal.form, formal.ty, formal.mode);
        let is_allowed = |allowed: &[ClassId], class| allowed.iter().any(|&outer| self.is_in(class, outer));
        given.formals.iter().map(essence).eq(wanted.formals.iter().map(essence))
            && wanted.throws.as_ref().is_none_or(|allowed| {
                given.throws.as_ref().is_some_and(|thrown| thrown.iter().all(|&class| is_allowed(allowed, class)))
            })
    }

    /// Makes each of a class's open matches fit to be called by someone who knows nothing of its heading. Such a call
    /// always takes a result, since a subclass's match may have one.
    pub(super) fn adapt_open_matches(&mut self, class: ClassId, declarations: &mut Vec<Declaration>) {
        for OpenMatch { specified, procedure } in std::mem::take(&mut self.simula.classes[class.0].open_matches) {
            let Some(Procedure { signature, .. }) = procedure.declared_procedure() else { continue };
            let result = (self.symbol(procedure.symbol.name(), procedure.symbol.span()), cell_for(procedure.ty));
            let mut entered = procedure.symbol.clone();
            if signature.formals.is_empty() {
                let mut all = declarations
                    .iter_mut()
                    .filter_map(|one| if let Declaration::Procedure(it) = one { Some(it) } else { None });
                if let Some(declared) = all.find(|declared| declared.symbol == entered) {
                    declared.counts_parameters = true;
                    declared.result.get_or_insert(result);
                }
            } else {
                let adapter = self.adapter_method(class, &procedure, signature, result);
                entered = adapter.symbol.clone();
                declarations.push(Declaration::Procedure(Box::new(adapter)));
            }
            self.simula.classes[class.0]
                .matches
                .push(Match::Procedure { virtual_procedure: specified, procedure: entered });
        }
    }

    fn adapter_method(
        &mut self,
        class: ClassId,
        procedure: &Quantity,
        signature: &Signature,
        result: (Symbol, ValueType),
    ) -> tree::Procedure {
        let span = procedure.symbol.span();
        let (parameters, actuals) = self.adapted_parameters(signature, span);
        let callee =
            Callee::Method(procedure.symbol.clone(), Expression::new(ExpressionKind::This(class), Type::Object(class)));
        let value = Expression::call(callee, actuals, procedure.ty, None);
        let store = if procedure.ty.is_arithmetic() { Store::Operand } else { Store::Word };
        let kind = match procedure.ty {
            Type::Nothing => for_effect(value),
            _ => StatementKind::Assignment(Assignment { targets: vec![plain_target(&result.0, store, span)], value }),
        };
        let body = Block::of(vec![statement_of(kind, span)], span);
        let plain = procedure_node(self.symbol(procedure.symbol.name(), span), parameters, body);
        tree::Procedure { kind: ProcedureKind::Adapter, counts_parameters: true, result: Some(result), ..plain }
    }
}
