//! Quoted data and literals.
//!
//! A number or an atom is written in the code. Anything else is built once, before the program's first form, and kept
//! in a vector. So are the names of the symbols, since a symbol itself is only a number.

use std::collections::HashMap;
use std::rc::Rc;

use b6700_microcode::datum::{DatumType, Special, atom};
use b6700_microcode::layout::{ATOM_CODE, DATUM_TYPE};
use b6700_microcode::operator::ValueType;
use b6700_source::{Diagnostic, Span};
use b6700_tree::{Callee, Declaration, Expression, ExpressionKind, Statement, Storage, Symbol, Type, deeper};

use super::Generator;
use super::nodes::{bind, contents};
use crate::core::SYMBOL_NAMES;
use crate::datum::DatumKind;

/// How many constants a syllable can choose among.
const MAX_CONSTANTS: usize = 1 << 16;

pub struct Constants {
    /// The cell that holds the vector.
    table: Symbol,
    /// What builds each of its elements.
    elements: Vec<Expression>,
    names: Vec<Rc<str>>,
    codes: HashMap<Rc<str>, u32>,
}

impl Constants {
    pub fn new(table: Symbol) -> Constants {
        Constants { table, elements: Vec::new(), names: Vec::new(), codes: HashMap::new() }
    }

    /// The type and the code of a datum that is an atom.
    fn as_atom(&mut self, datum: &DatumKind) -> Option<(DatumType, u32)> {
        match datum {
            DatumKind::Special(special) => Some((DatumType::Special, *special as u32)),
            DatumKind::List(elements, _) if elements.is_empty() => {
                Some((DatumType::Special, Special::EmptyList as u32))
            }
            DatumKind::Character(character) => Some((DatumType::Character, u32::from(*character))),
            DatumKind::Symbol(name) => {
                let code = self.codes.entry(name.clone()).or_insert_with(|| {
                    self.names.push(name.clone());
                    self.names.len() as u32 - 1
                });
                Some((DatumType::Symbol, *code))
            }
            _ => None,
        }
    }
}

impl Generator<'_> {
    pub(super) fn special(&mut self, special: Special, span: Span) -> Expression {
        self.constant(&DatumKind::Special(special), span)
    }

    /// The syllable that stands for a datum, if it is an atom whose code is small enough.
    pub(super) fn short_atom(&mut self, datum: &DatumKind) -> Option<u16> {
        let (kind, code) = self.constants.as_atom(datum)?;
        (code >> (u16::BITS - u32::from(DATUM_TYPE.width())) == 0).then(|| atom(kind, code).bits() as u16)
    }

    pub(super) fn constant(&mut self, datum: &DatumKind, span: Span) -> Expression {
        if matches!(datum, DatumKind::Integer(_) | DatumKind::Real(_)) || self.constants.as_atom(datum).is_some() {
            return self.build(datum, span);
        }
        let (index, built) = (self.constants.elements.len(), self.build(datum, span));
        if index == MAX_CONSTANTS {
            let note = format!("A program has at most {MAX_CONSTANTS} strings and quoted lists.");
            self.errors.push(Diagnostic::new("too many constants", span).note(note));
        }
        self.constants.elements.push(built);
        self.operate(contents(&self.constants.table, span), ("LDAT", Some(index as u16)), [], span)
    }

    /// Code that makes a datum afresh.
    fn build(&mut self, datum: &DatumKind, span: Span) -> Expression {
        if let Some(bits) = self.short_atom(datum) {
            let operator = Symbol::outside("ATOM", self.operator("ATOM", span));
            return Expression::call(Callee::Operator(operator, vec![bits]), Vec::new(), Type::Word, None);
        }
        deeper(|| match datum {
            DatumKind::Integer(value) => Expression::integer(*value),
            DatumKind::Real(word) => Expression::new(ExpressionKind::Literal(*word), Type::Word),
            DatumKind::String(text) => self.string(text, span),
            DatumKind::Vector(elements) => {
                let elements = elements.iter().map(|element| self.build(&element.kind, span)).collect();
                self.vector(DatumType::Vector, elements, span)
            }
            // From the end, so that the stack does not grow with the list.
            DatumKind::List(elements, tail) => {
                let end =
                    self.build(tail.as_ref().map_or(&DatumKind::Special(Special::EmptyList), |tail| &tail.kind), span);
                elements.iter().rev().fold(end, |rest, element| {
                    let element = self.build(&element.kind, span);
                    let in_order = self.operate(rest, ("EXCH", None), [element], span);
                    self.operate(in_order, ("CONS", None), [], span)
                })
            }
            DatumKind::Special(_) | DatumKind::Character(_) | DatumKind::Symbol(_) => {
                let (kind, code) = self.constants.as_atom(datum).expect("these are atoms");
                self.operate(Expression::integer(code.into()), ("MKAT", Some(kind as u16)), [], span)
            }
        })
    }

    fn string(&mut self, text: &str, span: Span) -> Expression {
        let characters = text.chars().map(|character| self.build(&DatumKind::Character(character), span)).collect();
        self.vector(DatumType::String, characters, span)
    }

    fn vector(&mut self, kind: DatumType, elements: Vec<Expression>, span: Span) -> Expression {
        let (kind, length) = (Some(kind as u16), Expression::integer(elements.len() as i64));
        let empty = self.operate(length, ("VNEW", kind), [Expression::integer(0)], span);
        (0..).zip(elements).fold(empty, |vector, (index, element)| {
            self.operate(vector, ("VSET", kind), [Expression::integer(index), element], span)
        })
    }

    /// The statements that build both vectors. `span` is the library's, so that a debugger does not stop at them.
    pub(super) fn make_constants(&mut self, span: Span) -> Vec<Statement> {
        let (table, names) = (self.constants.table.clone(), std::mem::take(&mut self.constants.names));
        if names.len() as u64 > ATOM_CODE.mask() {
            let note = format!("A program has at most {}.", ATOM_CODE.mask());
            self.errors.push(Diagnostic::new("too many symbols", Span::default()).note(note));
        }
        let declaration =
            Declaration::Variable { symbol: table.clone(), kind: ValueType::Word, storage: Storage::Local };
        self.frame().declarations.push(declaration);
        let names = names.iter().map(|name| self.string(name, span)).collect();
        let elements = std::mem::take(&mut self.constants.elements);
        let vectors = [(self.cell(SYMBOL_NAMES), names), (table, elements)];
        vectors.map(|(cell, elements)| bind(vec![(cell, self.vector(DatumType::Vector, elements, span))], span)).into()
    }
}
