//! Labels, switches and go to.
//!
//! A go to within a frame is a branch. Any other hands the MCP a *designation*: a stuffed reference to a label PCW in
//! the label's own frame, which thus names both the code and the activation. A switch is a procedure that returns one.

use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Tag;
use b6700_object::{CellKind, Entry, Label, Passing, RoutineId, RoutineKind, Specification};

use super::Generator;
use super::code::When;
use super::frames::Content;
use super::scopes::Meaning;
use super::statements::Then;
use super::types::Type;
use crate::limits;
use crate::syntax::{Action, DeckStatement, Expression, Form, Name, Statement};

/// A go to by a switch of local labels has its own table of branches, if the switch is no longer than this.
const LONGEST_COPIED_SWITCH: usize = 100;

pub type LabelId = usize;

pub struct DeclaredLabel<'t> {
    pub name: Name<'t>,
    pub label: Label,
    frame: RoutineId,
    /// Where its PCW is, once something has needed one.
    cell: Option<Couple>,
}

/// Whether an expression is designational. The order lets the plainest alternative of a conditional decide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Designational {
    /// It is made of unspecified formals.
    Perhaps,
    No,
    Yes,
}

impl<'t> Generator<'t> {
    /// Generates a statement that acts as a block, although it needs no frame.
    pub(super) fn with_local_labels(&mut self, statement: &'t Statement<'t>, then: Then) {
        let text = statement.labels.first().map_or(statement.span, |label| label.span.to(statement.span));
        self.in_scope(text, |this| {
            this.declare_labels(statement);
            this.statement(statement, then);
        });
    }

    /// Declares the labels in a statement, apart from those in its blocks and for statements.
    pub(super) fn declare_labels(&mut self, statement: &'t Statement<'t>) {
        for &name in &statement.labels {
            let label = self.builder.named_label(name.text);
            self.labels.push(DeclaredLabel { name, label, frame: self.frame, cell: None });
            self.declare(name, Meaning::Label(self.labels.len() - 1));
        }
        match &statement.action {
            Action::Block(block) if block.declarations.is_empty() => {
                block.statements.iter().for_each(|inner| self.declare_labels(inner));
            }
            Action::Conditional(arms, otherwise) => {
                let inner = arms.iter().map(|(_, consequence)| consequence).chain(otherwise.as_deref());
                inner.for_each(|inner| self.declare_labels(inner));
            }
            Action::While(_, body) | Action::DoUntil(body, _) => self.declare_labels(body),
            Action::For(inner) if self.text.is_deck => self.declare_labels(&inner.body),
            Action::Deck(inner) => {
                if let DeckStatement::Thru(_, body) = &**inner {
                    self.declare_labels(body);
                }
            }
            Action::Case(_, arms) => arms.iter().for_each(|inner| self.declare_labels(inner)),
            _ => {}
        }
    }

    pub(super) fn place_declared(&mut self, name: Name) {
        if let Some(Meaning::Label(id)) = self.find(name.text) {
            self.place(self.labels[id].label);
        }
    }

    pub(super) fn label_cell(&mut self, id: LabelId) -> Couple {
        let DeclaredLabel { name, label, frame, cell } = self.labels[id];
        cell.unwrap_or_else(|| {
            let cell = self.new_cell(frame, Content::Label(label), name.span);
            self.builder.name_cell(frame, cell, name.text, CellKind::Label);
            self.labels[id].cell = Some(cell);
            cell
        })
    }

    pub(super) fn go_to(&mut self, destination: &'t Expression<'t>) {
        if let Form::Conditional(arms, last) = &destination.bare().form {
            return self.choose(arms, last, Self::go_to);
        }
        if let Some(label) = self.local_label(destination) {
            return self.branch(When::Always, label);
        }
        if let Form::Subscripted(name, subscripts) = &destination.bare().form
            && let (Some(Meaning::Switch(cell)), [index]) = (self.find(name.text), subscripts.as_slice())
            && let Some(labels) = self.routine(self.frame).local_switches.get(&cell).cloned()
        {
            self.whole_value(index, format_args!("A subscript"));
            self.add_constant(-1);
            return self.by_switch(labels.len(), |this| this.branch_by_index(&labels));
        }
        self.begin_intrinsic(if self.text.is_deck { "deckgoto" } else { "gotosolver" });
        self.designation(destination);
        self.emit("ENTR");
    }

    /// Runs `choose` on the index that is on the stack. In a deck, one out of range chooses nothing and is no fault.
    fn by_switch(&mut self, count: usize, choose: impl FnOnce(&mut Self)) {
        let outside = self.text.is_deck.then(|| self.builder.label());
        outside.into_iter().for_each(|outside| self.unless_within(count, outside));
        choose(self);
        self.place_join(outside);
    }

    /// The label that an expression is, if a branch can reach it.
    fn local_label(&self, expression: &Expression) -> Option<Label> {
        let Form::Identifier(name) = expression.bare().form else { return None };
        let Meaning::Label(id) = self.find(name.text)? else { return None };
        (self.labels[id].frame == self.frame).then_some(self.labels[id].label)
    }

    /// Pushes the designation that an expression now stands for.
    pub(super) fn designation(&mut self, expression: &'t Expression<'t>) {
        match &expression.bare().form {
            Form::Conditional(arms, last) => self.choose(arms, last, Self::designation),
            Form::Identifier(name) => match self.meaning(*name) {
                Meaning::Label(id) => {
                    let cell = self.label_cell(id);
                    self.name_call(cell, &["STFF"]);
                }
                Meaning::Formal(cell, Specification::Label | Specification::Unspecified) => self.evaluate_name(cell),
                Meaning::Variable(cell, ValueType::Word) => self.fetch(cell, Type::Word),
                other => self.misused(*name, &other, "a label"),
            },
            Form::Subscripted(name, subscripts) => match self.meaning(*name) {
                Meaning::Switch(cell) | Meaning::Formal(cell, Specification::Switch | Specification::Unspecified) => {
                    if let Some(extra) = subscripts.get(1) {
                        self.error("wrong number of subscripts", extra.span, "A switch takes one subscript.");
                    }
                    self.emit("MKST");
                    self.name_call(cell, &[]);
                    self.value_as(&subscripts[0], Type::Real, format_args!("A subscript"));
                    self.at(name.span);
                    self.emit("ENTR");
                }
                other => self.misused(*name, &other, "a switch"),
            },
            _ => {
                let note = "A go to leads to a label, an element of a switch, or a conditional choice of them.";
                self.error("expected a label", expression.span, note);
            }
        }
    }

    /// Pushes the last reference in the chain from a formal, fit to be used under any display.
    pub(super) fn evaluate_name(&mut self, formal: Couple) {
        self.name_call(formal, &["EVAL", "STFF"]);
    }

    pub(super) fn designational(&self, expression: &Expression) -> Designational {
        let (name, subscripts) = match &expression.bare().form {
            Form::Conditional(arms, last) => {
                return arms.iter().map(|(_, arm)| self.designational(arm)).fold(self.designational(last), Ord::max);
            }
            Form::Identifier(name) => (name, 0),
            Form::Subscripted(name, subscripts) => (name, subscripts.len()),
            _ => return Designational::No,
        };
        match self.find(name.text) {
            Some(Meaning::Label(_) | Meaning::Switch(_)) => Designational::Yes,
            Some(Meaning::Formal(_, Specification::Label | Specification::Switch)) => Designational::Yes,
            Some(Meaning::Formal(_, Specification::Unspecified)) if subscripts <= 1 => Designational::Perhaps,
            _ => Designational::No,
        }
    }

    /// For an expression that is perhaps designational, pushes a reference that serves whichever it turns out to be.
    pub(super) fn designation_or_variable(&mut self, expression: &'t Expression<'t>) {
        let (name, subscript) = match &expression.bare().form {
            Form::Conditional(arms, last) => return self.choose(arms, last, Self::designation_or_variable),
            Form::Identifier(name) => (*name, None),
            Form::Subscripted(name, subscripts) => (*name, subscripts.first()),
            _ => return,
        };
        let Meaning::Formal(cell, _) = self.meaning(name) else { return };
        let Some(subscript) = subscript else { return self.name_call(cell, &["LOAD"]) };
        let (switch, done) = (self.builder.label(), self.builder.label());
        self.whole_value(subscript, format_args!("A subscript"));
        self.name_call(cell, &["LOAD"]);
        self.branch_unless_tag(Tag::Descriptor, switch);
        self.index_through_heading(cell);
        self.branch(When::Always, done);
        self.place(switch);
        self.name_call(cell, &["EXCH", "IMKS", "ENTR"]);
        self.place(done);
    }

    /// Takes the top item, and branches unless it has this tag.
    pub(super) fn branch_unless_tag(&mut self, tag: Tag, label: Label) {
        self.emit("RTAG");
        self.integer(tag as i64);
        self.emit("EQUL");
        self.branch(When::False, label);
    }

    pub(super) fn declare_switch(&mut self, name: Name<'t>) -> Option<(RoutineId, Couple)> {
        let switch = self.new_routine(RoutineKind::Switch, name.text, name.span).map(|routine| {
            let cell = self.new_cell(self.frame, Content::Entry(Entry::routine(routine)), name.span);
            self.name_cell(cell, name.text, CellKind::Switch(routine));
            (routine, cell)
        });
        self.declare(name, switch.map_or(Meaning::Erroneous, |(_, cell)| Meaning::Switch(cell)));
        switch
    }

    pub(super) fn switch_body(&mut self, (routine, cell): (RoutineId, Couple), entries: &'t [Expression<'t>]) {
        self.within_limit(entries.len(), limits::TABLE_ENTRIES, "switch entries", entries[0].span);
        let local: Option<Vec<_>> = entries.iter().map(|entry| self.local_label(entry)).collect();
        if let Some(labels) = local.filter(|labels| labels.len() <= LONGEST_COPIED_SWITCH) {
            self.routine(self.frame).local_switches.insert(cell, labels);
        }
        self.inside(routine, |this| {
            let index = this.new_cell(routine, Content::Parameter, entries[0].span);
            this.name_cell(index, "index", CellKind::Parameter(Passing::Value, Specification::Simple(ValueType::Real)));
            this.routine(routine).counts_parameters = true;
            // A call that took the switch for a function would pass a reference. VALC would accept that, and the caller
            // would get a designation for a value.
            this.name_call(index, &["LOAD", "NTGR"]);
            this.add_constant(-1);
            this.by_switch(entries.len(), |this| {
                this.alternatives(entries, |this, entry| {
                    this.routine(routine).release_shared_cells();
                    this.at(entry.span);
                    this.designation(entry);
                    this.emit("RETN");
                });
            });
            if this.falls_through() {
                this.emit_all(&["ZERO", "RETN"]);
            }
        });
    }
}
