//! Turning a written operand into the kind that its operator takes.

use b6700_microcode::code::Couple;
use b6700_microcode::number;
use b6700_microcode::operator::Inline;
use b6700_microcode::word::Word;
use b6700_object::{Destination, Entry, EntryForm, Operand, Text};
use b6700_source::{Diagnostic, Span};

use crate::emit::{BARE_BLOCK_NOTE, Emitter};
use crate::scope::{Meaning, Symbol};
use crate::syntax::{self, Form, Literal};

/// An operand whose name has been looked up.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Couple(Couple),
    Literal(&'a Literal),
    Entry(&'a syntax::Entry),
    Symbol(Symbol<'a>),
}

impl Value<'_> {
    /// The kind that the spelling suggests, for an operator that declares none.
    pub fn natural_kind(self) -> Inline {
        match self {
            Value::Literal(Literal::Text(_)) => Inline::Text,
            Value::Literal(&Literal::Integer(integer)) if u16::try_from(integer).is_ok() => Inline::Number,
            Value::Literal(_) => Inline::Literal,
            Value::Entry(_) => Inline::Entry,
            Value::Symbol(Symbol { meaning: Meaning::Label(_), .. }) => Inline::Target,
            Value::Couple(_) | Value::Symbol(_) => Inline::Couple,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Value::Couple(_) => "a cell",
            Value::Literal(Literal::Text(_)) => "a string",
            Value::Literal(Literal::Real(_)) => "a real",
            Value::Literal(_) => "a number",
            Value::Entry(_) => "a PCW",
            Value::Symbol(symbol) => symbol.noun(),
        }
    }
}

/// What may be written for each kind of inline operand.
pub fn describe(kind: Inline) -> &'static str {
    match kind {
        Inline::Couple => "a cell",
        Inline::Number => "a number from 0 to 65535",
        Inline::Target => "a label",
        Inline::Literal => "a number",
        Inline::Entry => "a routine or a label",
        Inline::Text => "a string",
    }
}

fn expected(kind: Inline, span: Span) -> Diagnostic {
    Diagnostic::new(format!("expected {}", describe(kind)), span)
}

fn wrong_kind(kind: Inline, value: Value, span: Span) -> Diagnostic {
    expected(kind, span).note(format!("This is {}.", value.noun()))
}

impl Literal {
    /// The operand that a number stands for.
    pub fn word(&self) -> Option<Word> {
        match *self {
            Literal::Integer(integer) => number::from_integer(integer),
            Literal::Real(word) | Literal::Bits(word) => Some(word),
            Literal::Text(_) => None,
        }
    }
}

impl<'a> Emitter<'a, '_> {
    pub fn value(&self, operand: &'a syntax::Operand) -> Result<Value<'a>, Diagnostic> {
        match &operand.form {
            Form::Couple(couple) => Ok(Value::Couple(*couple)),
            Form::Literal(literal) => Ok(Value::Literal(literal)),
            Form::Entry(entry) => Ok(Value::Entry(entry)),
            Form::Name => self.look_up(operand.span),
        }
    }

    /// Finds a name in the enclosing blocks, then among the MCP's declarations, then among the operators. Each name
    /// after a dot is found in the routine before it.
    fn look_up(&self, path: Span) -> Result<Value<'a>, Diagnostic> {
        let mut names = self.scopes.text(path).split('.');
        let first = names.next().unwrap_or_default();
        let outer = || {
            let operator = || self.environment.operator_in_any_case(first).map(|operator| operator.couple);
            self.environment.export(first).map(|export| export.couple).or_else(operator).map(Value::Couple)
        };
        let found = self.scopes.find(self.block, first).map(Value::Symbol).or_else(outer);
        let found = names.try_fold(found.ok_or_else(|| self.undeclared(first, path))?, |outer, name| {
            let Value::Symbol(Symbol { meaning: Meaning::Routine(block), .. }) = outer else {
                let note = format!("Only a routine has names inside it, and this is {}.", outer.noun());
                return Err(Diagnostic::new("misplaced dot", path).note(note));
            };
            self.scopes.local(block, name).map(Value::Symbol).ok_or_else(|| {
                let heading = self.scopes.text(self.scopes.blocks[block].heading.span);
                Diagnostic::new("undeclared name", path).note(format!("`{heading}` does not declare `{name}`."))
            })
        })?;
        Ok(match found {
            Value::Symbol(Symbol { meaning: Meaning::Constant(literal), .. }) => Value::Literal(literal),
            other => other,
        })
    }

    fn undeclared(&self, name: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::new("undeclared name", span);
        if let Some(symbol) = self.scopes.find_anywhere(name) {
            let block = &self.scopes.blocks[symbol.block];
            let (declared, heading) = (self.scopes.place(symbol.declared, span), self.scopes.text(block.heading.span));
            return error.note(format!("`{name}` is declared at {declared}, but is known only inside `{heading}`."));
        }
        let exports = self.environment.exports().iter().map(|export| export.name.as_str());
        error.suggest(name, self.scopes.names_in_sight(self.block).map(|name| -> &str { name }).chain(exports))
    }

    /// `value`, written at `span`, as an operand of this kind.
    pub fn convert(&mut self, value: Value, kind: Inline, span: Span) -> Result<Operand, Diagnostic> {
        let wrong_kind = || wrong_kind(kind, value, span);
        match (kind, value) {
            (Inline::Couple, Value::Couple(couple)) => Ok(Operand::Couple(couple)),
            (Inline::Couple, Value::Symbol(symbol)) => self.cell(symbol, span).map(Operand::Couple),
            (Inline::Number, Value::Literal(literal @ (Literal::Integer(_) | Literal::Bits(_)))) => {
                let number = literal.word().and_then(|word| u16::try_from(word.bits()).ok());
                number
                    .map(Operand::Number)
                    .ok_or_else(|| expected(kind, span).note("This operand is one syllable, with no sign."))
            }
            (Inline::Target, Value::Symbol(symbol @ Symbol { meaning: Meaning::Label(label), .. })) => {
                if symbol.block == self.block {
                    return Ok(Operand::Target(label));
                }
                let heading = self.scopes.text(self.scopes.blocks[symbol.block].heading.span);
                let note = format!("The label is in `{heading}`, and a branch cannot change frames.");
                Err(Diagnostic::new("branch out of reach", span).note(note))
            }
            (Inline::Literal, Value::Literal(literal)) => literal.word().map(Operand::Literal).ok_or_else(wrong_kind),
            (Inline::Text, Value::Literal(Literal::Text(bytes))) => Ok(Operand::Text(self.pool(bytes))),
            (Inline::Entry, Value::Entry(entry)) => self.entry(entry).map(Operand::Entry),
            (Inline::Entry, _) => self.declared_entry(value, span).map(|(entry, _)| Operand::Entry(entry)),
            _ => Err(wrong_kind()),
        }
    }

    /// Pools a string of the syntax tree. The builder reads all of it each time, and a long constant may be used often.
    pub fn pool(&mut self, bytes: &[u8]) -> Text {
        *self.pooled.entry(bytes.as_ptr()).or_insert_with(|| self.builder.text(bytes))
    }

    fn cell(&self, symbol: Symbol, span: Span) -> Result<Couple, Diagnostic> {
        let name = self.scopes.text(span);
        if name.contains('.') {
            let note = "A dot reaches a routine or a label, for a PCW. A cell is reached only through the display.";
            return Err(Diagnostic::new("misplaced dot", span).note(note));
        }
        symbol.couple.ok_or_else(|| {
            Diagnostic::new(format!("`{name}` has no cell"), span).note(match symbol.meaning {
                Meaning::Label(_) => format!("Declare `label {name}` to keep its PCW in the frame."),
                _ => BARE_BLOCK_NOTE.into(),
            })
        })
    }

    /// The PCW that a name gives by itself, and the block that it leads into.
    fn declared_entry(&self, value: Value, span: Span) -> Result<(Entry, usize), Diagnostic> {
        match value {
            Value::Symbol(Symbol { meaning: Meaning::Routine(block), .. }) => Ok((self.routine_entry(block), block)),
            Value::Symbol(Symbol { meaning: Meaning::Label(label), block, .. }) => Ok((Entry::branch(label), block)),
            _ => Err(wrong_kind(Inline::Entry, value, span)),
        }
    }

    pub fn routine_entry(&self, block: usize) -> Entry {
        Entry {
            to: Destination::Routine(self.scopes[block].routine),
            form: self.scopes.entry_form(block),
            control: false,
        }
    }

    fn entry(&self, written: &syntax::Entry) -> Result<Entry, Diagnostic> {
        let (entry, block) = self.declared_entry(self.look_up(written.path)?, written.path)?;
        let form = match written.form {
            syntax::EntryForm::Declared => entry.form,
            syntax::EntryForm::Instruction { stack, inline } => EntryForm::Instruction { stack, inline },
            syntax::EntryForm::Label { last_cell } => {
                EntryForm::Label { last_cell: last_cell.unwrap_or(self.scopes[block].last_cell) }
            }
        };
        Ok(Entry { form, control: written.control, ..entry })
    }
}
