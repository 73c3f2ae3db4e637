//! What a deck of Burroughs Extended ALGOL adds to statements and expressions. Its input and output is in [`parts`],
//! which declares files, formats and lists, and [`transput`], which brings them together.

mod parts;
mod rows;
mod transput;

use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::operator::ValueType;
use b6700_microcode::source::Span;
use b6700_microcode::word::Word;
use b6700_object::{Label, Operand, Specification};

pub use self::parts::{DeclaredPart, PartBody, Titles};
use super::Generator;
use super::actuals::Site;
use super::code::When;
use super::scopes::Meaning;
use super::statements::Then;
use super::types::Type;
use crate::cards::alphabet;
use crate::syntax::{DeckStatement, Expression, Form, Insertion, Name, Prefix, Statement};

/// The functions that only a deck has.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum DeckFunction {
    Max,
    Min,
    Time,
    /// These are known only to be refused.
    #[strum(serialize = "STATUS", serialize = "SEEK", serialize = "SEARCH", serialize = "DELAY", serialize = "WHEN")]
    #[strum(serialize = "SORT", serialize = "MERGE", serialize = "RELEASE", serialize = "BREAK", serialize = "WAIT")]
    LeftOut,
}

impl<'t> Generator<'t> {
    pub(super) fn deck_statement(&mut self, statement: &'t DeckStatement<'t>) {
        match statement {
            DeckStatement::Transput(transput) => self.transput(transput),
            DeckStatement::Rewind(file, purges) => self.rewind(file, *purges),
            DeckStatement::Fill(row, values) => self.fill(row, values),
            DeckStatement::Thru(count, body) => self.thru_statement(count, body),
            DeckStatement::Item(item) => self.list_item(item),
        }
    }

    fn thru_statement(&mut self, count: &'t Expression<'t>, body: &'t Statement<'t>) {
        self.with_temporary(|this, left| {
            let (top, test) = (this.builder.label(), this.builder.label());
            this.value_as(count, Type::Integer, format_args!("What follows `THRU`"));
            this.branch(When::Always, test);
            this.place(top);
            this.statement(body, Then::Continue);
            this.at(count.span);
            this.value_call(left);
            this.add_constant(-1);
            this.place(test);
            this.name_call(left, &["STON", "ZERO", "GRTR"]);
            this.branch(When::True, top);
        });
    }

    pub(super) fn assignment_value(&mut self, left: &'t Expression<'t>, value: &'t Expression<'t>) -> Type {
        let target = self.target(left, false);
        let role = format_args!("The value for `{}`", self.text.slice(left.span));
        let kind = self.value_as(value, target.wanted(), role);
        self.store(&target, kind, true)
    }

    pub(super) fn concatenation(&mut self, first: &'t Expression<'t>, insertions: &'t [Insertion<'t>]) -> Type {
        let kind = self.value(first);
        for Insertion { source, field, from } in insertions {
            self.value(source);
            let lowest = field.width.constant.map(|width| (width - 1).max(0));
            let bit = from.as_ref().map_or(lowest, |from| from.constant).and_then(|bit| u16::try_from(bit).ok());
            match (self.constant_field(field), bit.filter(|&bit| bit <= Word::VALUE.top().into()), from) {
                (Some([to, width]), Some(bit), _) => self.emit_with("FLTR", &[to, Operand::Number(bit), width]),
                (_, _, Some(from)) => {
                    for number in [&field.top, from, &field.width] {
                        self.value_as(number, Type::Real, format_args!("A bit number"));
                    }
                    self.emit("DFTR");
                }
                (_, _, None) => {
                    self.computed_field(field);
                    self.emit_all(&["RSUP", "DINS"]);
                }
            }
        }
        if kind == Type::Boolean { kind } else { Type::Word }
    }

    /// Pushes a string as the B5500 did: as the number that its characters spell.
    pub(super) fn alpha_value(&mut self, text: &str, span: Span) -> Type {
        if text.len() > alphabet::PER_WORD {
            self.error("string too long for a word", span, "A string used as a value has at most 8 characters.");
        }
        let bits = alphabet::pack(text.as_bytes()) & Word::VALUE.mask();
        self.literal(Word::operand(bits));
        if bits <= MAX_INTEGER { Type::Integer } else { Type::Word }
    }

    /// Whether this is a deck, and the expression a literal of one word, perhaps with a sign.
    pub(super) fn is_deck_constant(&self, expression: &Expression) -> bool {
        match &expression.form {
            Form::Number(number) => self.text.is_deck && number.kind != ValueType::Double,
            Form::Logical(_) | Form::String(_) => self.text.is_deck,
            Form::Prefixed(Prefix::Plus | Prefix::Minus, operand) => self.is_deck_constant(operand),
            _ => false,
        }
    }

    /// The B5500 made no thunk for a constant, so a procedure could assign to one. Here it goes in a cell for the call.
    pub(super) fn constant_by_name(&mut self, constant: &'t Expression<'t>, wanted: Specification, site: Site) {
        let (found, cell) = (self.value(constant), self.shared_cell());
        if let Specification::Simple(kind) = wanted {
            self.check(found, kind.into(), constant.span, format_args!("{site}"));
        }
        self.name_call(cell, &["OVRD"]);
        self.name_call(cell, &["STFF"]);
    }

    pub(super) fn deck_function(&mut self, name: Name, function: DeckFunction, actuals: &'t [Expression<'t>]) -> Type {
        let role = format_args!("A parameter of `{}`", name.text);
        match (function, actuals) {
            (DeckFunction::LeftOut, _) => {
                let note = "It asked the B5500's MCP about terminals, disks or sorting, and has no counterpart here.";
                self.error(&format!("{} is not supported", name.text), name.span, note);
                return Type::Unknown;
            }
            (DeckFunction::Time, [which]) => {
                self.begin_intrinsic("decktime");
                self.value_as(which, Type::Integer, role);
                self.emit("ENTR");
            }
            (DeckFunction::Max | DeckFunction::Min, [first, others @ ..]) => {
                self.value_as(first, Type::Real, role);
                for other in others {
                    self.value_as(other, Type::Real, role);
                    self.emit("IMKS");
                    self.name_intrinsic(if function == DeckFunction::Max { "larger" } else { "smaller" });
                    self.emit_all(&["RSDN", "ENTR"]);
                }
            }
            _ => _ = self.check_count(name, 1, actuals.len()),
        }
        Type::Real
    }

    /// In a deck a go to by a switch does nothing if the index is out of range. This takes an index from 0, and then
    /// either leaves it, or drops it and branches to `outside`.
    pub(super) fn unless_within(&mut self, count: usize, outside: Label) {
        let inside = self.builder.label();
        self.emit_all(&["DUPL", "DUPL", "ZERO", "GREQ", "EXCH"]);
        self.integer(count as i64);
        self.emit_all(&["LESS", "LAND"]);
        self.branch(When::True, inside);
        self.emit("DLET");
        self.branch(When::Always, outside);
        self.place(inside);
    }

    /// What a name means if the deck has not declared it: its own functions, then whatever has that name in lower case.
    pub(super) fn find_for_deck(&self, name: &str) -> Option<Meaning<'t>> {
        let own = name.parse().ok().map(|function| Meaning::Extension(super::scopes::Extension::Deck(function)));
        own.or_else(|| self.find_outside(&name.to_ascii_lowercase()))
    }
}
