//! What a deck of Burroughs Extended ALGOL adds to statements and expressions. Its input and output is in [`parts`],
//! which declares files, formats and lists, and [`transput`], which brings them together. Both become calls of the MCP.

mod parts;
mod rows;
mod transput;

use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{Bits, Expression, ExpressionKind, Primitive, StatementKind, Type};

pub use self::transput::sole_item;
use super::actuals::{Passed, Site};
use super::kinds::Kind;
use super::meanings::DeckFunction;
use super::nodes::{for_effect, system_call};
use super::{Checker, Written, erroneous};
use crate::cards::alphabet;
use crate::syntax::{self, DeckStatement, ExpressionKind as Syntax, Insertion, Name, Prefix};

/// Some bits, which are an integer if they fit a mantissa.
pub fn word_literal(bits: u64) -> Expression {
    let ty = if bits <= MAX_INTEGER { Type::Integer } else { Type::Word };
    Expression::new(ExpressionKind::Literal(Word::operand(bits)), ty)
}

impl<'t> Checker<'t> {
    pub(super) fn deck_statement(&mut self, statement: &'t DeckStatement<'t>) -> StatementKind {
        match statement {
            DeckStatement::Transput(transput) => self.transput(transput),
            DeckStatement::Rewind(file, purges) => for_effect(self.rewind(file, *purges)),
            DeckStatement::Seek(file) => for_effect(self.seek(file)),
            DeckStatement::Fill(row, values) => for_effect(self.fill(row, values)),
            DeckStatement::Item(item) if self.text.is_large => for_effect(self.large_list_item(item)),
            DeckStatement::Item(item) => for_effect(self.list_item(item)),
            DeckStatement::Thru(count, body) => StatementKind::Repeat {
                count: self.value_as(count, Type::Integer, format_args!("What follows `THRU`")),
                body: Box::new(self.statement(body)),
            },
        }
    }

    pub(super) fn concatenation(&mut self, first: Written<'t>, insertions: &'t [Insertion<'t>]) -> Expression {
        let first = self.single_value(first);
        let ty = if first.ty == Type::Boolean { first.ty } else { Type::Word };
        insertions.iter().fold(first, |word, Insertion { source, field, from }| {
            let source = self.single_value(source);
            let lowest = field.width.constant.map(|width| (width - 1).max(0));
            let bit = from.as_ref().map_or(lowest, |from| from.constant).and_then(|bit| u16::try_from(bit).ok());
            let [to, width] = match (self.bits(field), bit.filter(|&bit| bit <= Word::VALUE.top().into())) {
                (Bits::Constant(to, width), Some(bit)) => {
                    return word.with(Primitive::Insert(to, bit, width), [source], ty, None);
                }
                (Bits::Constant(to, width), None) => [to, width].map(|bits| Expression::integer(bits.into())),
                (Bits::Computed(to, width), _) => [to, width],
            };
            match from.as_ref().map(|from| self.index(from, format_args!("A bit number"))) {
                Some(from) => word.with(Primitive::InsertComputed, [source, to, from, width], ty, None),
                None => word.with(Primitive::InsertLowest, [source, to, width], ty, None),
            }
        })
    }

    /// A string as a value: the number that its characters spell.
    pub(super) fn alpha_value(&mut self, text: &[u8], span: Span) -> Expression {
        let (most, bits) = match self.text.is_large {
            true => (Word::CHARACTERS, text.iter().fold(0, |bits, &character| bits << 8 | u64::from(character))),
            false => (alphabet::PER_WORD, alphabet::pack(text)),
        };
        if text.len() > most {
            let note = format!("A string used as a value has at most {most} characters.");
            self.error("string too long for a word", span, note);
        }
        word_literal(bits & Word::VALUE.mask())
    }

    /// Whether this is a deck, and the expression a literal of one word, perhaps with a sign.
    pub(super) fn is_deck_constant(&self, written: Written) -> bool {
        match &written.kind {
            Syntax::Number(number) => self.text.is_deck && number.kind != ValueType::Double,
            Syntax::Logical(_) | Syntax::String(_) => self.text.is_deck,
            Syntax::Prefixed(Prefix::Plus | Prefix::Minus, operand) => self.is_deck_constant(operand),
            _ => false,
        }
    }

    /// The B5500 made no thunk for a constant, so a procedure could assign to one. Here it gets a copy.
    pub(super) fn constant_by_name(&mut self, constant: Written<'t>, wanted: Specification, site: Site) -> Passed {
        let value = self.single_value(constant);
        if let Specification::Simple(kind) = wanted {
            self.check(value.ty, kind.into(), constant.span, format_args!("{site}"));
        }
        let kind = Kind::of_type(value.ty);
        (Expression::new(ExpressionKind::Copy(Box::new(value)), Type::Reference), Some(kind))
    }

    pub(super) fn deck_function(
        &mut self,
        name: Name,
        function: DeckFunction,
        actuals: &'t [syntax::Expression<'t>],
    ) -> Expression {
        let role = format_args!("A parameter of `{}`", name.text);
        match (function, actuals) {
            (DeckFunction::LeftOut, _) => {
                let note = "It asked the B5500's MCP about terminals, disks or sorting, and has no counterpart here.";
                self.refuse(&format!("{} is not supported", name.text), name.span, note)
            }
            (DeckFunction::Time, [which]) => {
                system_call("decktime", [self.value_as(which, Type::Integer, role)], Type::Real, None)
            }
            (DeckFunction::Max | DeckFunction::Min, [first, others @ ..]) => {
                let choose = Primitive::System(if function == DeckFunction::Max { "larger" } else { "smaller" });
                let first = self.value_as(first, Type::Real, role).retyped(Type::Real);
                others.iter().fold(first, |best, other| {
                    best.with(choose, [self.value_as(other, Type::Real, role)], Type::Real, None)
                })
            }
            _ => {
                self.check_count(name, 1, actuals.len());
                erroneous()
            }
        }
    }
}
