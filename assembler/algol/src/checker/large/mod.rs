//! What the B6700's ALGOL adds to a B5500 deck's rules. Most of it becomes calls of the [`library`] in `os/large`.

mod arrays;
mod cases;
mod characters;
mod constants;
mod faults;
mod files;
mod functions;
mod library;
mod lists;
mod literals;
mod replacements;
mod string_procedures;
mod strings;
mod swaps;
mod transput;
mod updates;

use std::collections::{HashMap, HashSet};

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{Declaration, Expression, Primitive, StatementKind, Storage, Symbol, Type};

use self::library::Library;
use self::lists::ListUse;
pub use self::literals::hexadecimal_characters;
use self::transput::Catches;
use self::updates::Updates;
use super::burroughs::word_literal;
use super::declarations::{Pending, complete};
use super::meanings::Meaning;
use super::nodes::for_effect;
use super::{Checker, Written, erroneous};
use crate::syntax::{self, CaseId, Dump, LargeDeclaration, LargeExpression, LargeStatement, Name};

/// What the checker must remember for this dialect.
#[derive(Default)]
pub struct Large<'t> {
    library: Library<'t>,
    updates: Updates<'t>,
    /// What is to be made once, on entry to the program, wherever it is declared.
    outermost: Vec<Declaration>,
    value_arrays: HashSet<Symbol>,
    array_references: HashSet<Symbol>,
    /// The variable that holds the index of each case expression.
    cases: HashMap<CaseId, Symbol>,
    /// By label, each dump with its period.
    dumps: HashMap<Symbol, Vec<(&'t Dump<'t>, Option<Written<'t>>)>>,
    /// What is to be done with the items of the list that is being checked.
    list_use: ListUse,
}

/// Evaluates `first`, which has no value, and then gives the value of `second`.
fn followed_by(first: Expression, second: Expression) -> Expression {
    let ty = second.ty;
    first.with(Primitive::Next, [second], ty, None)
}

impl<'t> Checker<'t> {
    pub(super) fn declare_large(&mut self, declaration: &'t LargeDeclaration<'t>, pending: &mut Vec<Pending<'t>>) {
        match declaration {
            LargeDeclaration::Files(files) => {
                files.iter().for_each(|(name, attributes)| self.declare_large_file(*name, attributes, pending));
            }
            LargeDeclaration::Pictures(pictures) => {
                pictures.iter().for_each(|&(name, operators)| self.declare(name, Meaning::Picture(operators)));
            }
            LargeDeclaration::Variables { own, kind, names } => {
                let storage = if *own { Storage::Own } else { Storage::Local };
                for &(name, same) in names {
                    match (same, *kind) {
                        (Some(same), kind) => self.declare_equated(name, kind, same),
                        (None, ValueType::Text) => pending.push(complete(self.declare_string(name, storage))),
                        (None, kind) => {
                            let symbol = self.declare_new(name, |symbol| Meaning::Variable(symbol, kind));
                            pending.push(complete(Declaration::Variable { symbol, kind, storage }));
                        }
                    }
                }
            }
            LargeDeclaration::Arrays { own, element, items } => {
                items.iter().for_each(|item| self.declare_array_item(item, *element, *own, pending));
            }
            LargeDeclaration::Values(element, arrays) => {
                arrays.iter().for_each(|(name, constants)| self.declare_value_array(*name, *element, constants));
            }
            LargeDeclaration::Dump(dump) => pending.push(Box::new(move |this| this.declare_dump(dump))),
            LargeDeclaration::StringProcedure(procedure) => self.declare_string_procedure(procedure, pending),
        }
    }

    /// `INTEGER I = B` gives a variable a second name and a second type.
    fn declare_equated(&mut self, name: Name<'t>, kind: ValueType, same: Name<'t>) {
        let is_single = |kind| matches!(kind, ValueType::Real | ValueType::Integer | ValueType::Boolean);
        let meaning = match self.meaning(same) {
            Meaning::Variable(symbol, other) if is_single(kind) && is_single(other) => Meaning::Variable(symbol, kind),
            Meaning::Formal(symbol, Specification::Simple(other)) if is_single(kind) && is_single(other) => {
                Meaning::Formal(symbol, Specification::Simple(kind))
            }
            Meaning::Erroneous => Meaning::Erroneous,
            _ => {
                let note = "Only a real, integer or Boolean variable can share the cell of another.";
                self.error("variables cannot be equated", name.span.to(same.span), note);
                Meaning::Erroneous
            }
        };
        self.declare(name, meaning);
    }

    pub(super) fn large_statement(&mut self, statement: &'t LargeStatement<'t>, span: Span) -> StatementKind {
        match statement {
            LargeStatement::Transput(transput, labels) => self.transput_statement(transput, labels),
            LargeStatement::Fill(row, constants) => for_effect(self.large_fill(row, constants)),
            LargeStatement::NumberedCase(index, groups) => self.numbered_case(index, groups),
            LargeStatement::On(on) => self.on_statement(on, span),
            LargeStatement::Swap(first, second) => self.swap(first, second, span),
            LargeStatement::Run(procedure) => for_effect(self.run_procedure(*procedure)),
        }
    }

    pub(super) fn large_assignment(
        &mut self,
        left_parts: &'t [syntax::Expression<'t>],
        value: Written<'t>,
    ) -> StatementKind {
        let left = &left_parts[left_parts.len() - 1];
        self.note_update(left, value);
        match (left.large(), self.find_named(left)) {
            (Some(LargeExpression::Attribute(owner, name)), _) => for_effect(self.set_attribute(owner, *name, value)),
            (_, Some(Meaning::Array(string))) if string.element == ValueType::Text => {
                for_effect(self.string_assignment(&string.symbol, value))
            }
            (_, Some(Meaning::StringProcedure(procedure))) => {
                for_effect(self.result_assignment(&procedure, left.span, value))
            }
            (_, Some(Meaning::Array(array))) if self.large.array_references.contains(&array.symbol) => {
                for_effect(self.reference_assignment(left, &array, value))
            }
            _ => self.assignment(left_parts, value),
        }
    }

    pub(super) fn large_value(&mut self, written: Written<'t>, large: &'t LargeExpression<'t>) -> Expression {
        match large {
            LargeExpression::Star => self.old_value(written),
            LargeExpression::Hex(_) => large.bits().map(word_literal).unwrap_or_else(|| {
                self.refuse("string too long for a word", written.span, "A word holds 12 hexadecimal digits.")
            }),
            LargeExpression::Attribute(owner, name) => self.attribute_value(owner, *name),
            LargeExpression::Mnemonic(name) => self.mnemonic(*name).map_or_else(erroneous, Expression::integer),
            LargeExpression::Same(first, is, second) => {
                let primitive = if *is { Primitive::Same } else { Primitive::Different };
                self.bits_of(first).with(primitive, [self.bits_of(second)], Type::Boolean, None)
            }
            LargeExpression::Catenation(_) => self.refuse_string(written.span),
            LargeExpression::Transput(transput) => self.large_transput(transput, Catches::BOTH).retyped(Type::Boolean),
            LargeExpression::Selects { index, arm, arms, case } => self.selects(index.as_ref(), *arm, *arms, *case),
        }
    }
}
