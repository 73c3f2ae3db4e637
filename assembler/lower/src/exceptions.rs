//! Try statements and throws. `library/exceptions.alg` in the MCP finds the handlers.
//!
//! A handler is entered with one word on the stack: an exception, or the label of a go to that is passing. Whatever it
//! does not deal with, it hands back to the MCP.

use b6700_object::{Entry, Label, NamedLabel, Operand, RoutineId};
use b6700_source::Span;
use b6700_tree::{Catching, Fetch, Guard, Statement, Throw, Try};

use crate::code::When;
use crate::operators::Op::*;
use crate::options::Unwind;
use crate::{Lowering, Then};

/// A stretch of code with a handler, for the table.
pub struct Stretch {
    start: Label,
    end: Label,
    handler: Label,
    frame: RoutineId,
    /// The routine that has the code.
    routine: RoutineId,
    span: Span,
}

impl<'t> Lowering<'t> {
    pub(crate) fn try_statement(&mut self, Try { body, catching, finally }: &'t Try) {
        let attempt = |this: &mut Self| match catching {
            Some(catching) => this.with_clauses(body, catching),
            None => this.statement(body, Then::Continue),
        };
        let Some(finally) = finally else { return attempt(self) };
        let (span, done) = (self.position(), self.builder.label());
        let handler = self.guarded(attempt);
        // The word stays on the stack meanwhile. If the statement has simply ended, it is zero.
        self.emit(ZERO);
        self.place(handler);
        self.without_branching_out(|this| this.statement(finally, Then::Continue));
        self.at(span);
        // The tags of an exception and of a label are odd, so they pass for true.
        self.emit_all(&[DUPL, RTAG]);
        self.branch(When::False, done);
        self.unwind_further();
        self.place(done);
        self.emit(DLET);
    }

    fn with_clauses(&mut self, body: &'t Statement, Catching { exception, object, clauses }: &'t Catching) {
        let span = self.position();
        let handler = self.guarded(|this| this.statement(body, Then::Continue));
        let mut join = None;
        self.branch_to_join(&mut join);
        self.place(handler);
        self.fetch(exception, Fetch::Address);
        self.emit(OVRD);
        self.expression(object);
        for clause in clauses {
            // A debugger finds the clause by these names. One that the checker has made up has no text of its own.
            let (offset, is_written) =
                (self.cell(&clause.variable).offset(), clause.handler.span != clause.variable.span());
            let [start, next] = NamedLabel::CATCH.map(|name| match is_written {
                true => self.builder.named_label(&format!("{name}{offset}")),
                false => self.builder.label(),
            });
            self.at(clause.variable.span());
            self.emit(DUPL);
            self.emit_numbers(ISIN, self.class_range(clause.class));
            self.branch(When::False, next);
            self.fetch(&clause.variable, Fetch::Address);
            self.emit(OVRD);
            self.place(start);
            self.statement(&clause.handler, Then::Continue);
            self.branch_to_join(&mut join);
            self.place(next);
        }
        self.at(span);
        self.emit(DLET);
        self.fetch(exception, Fetch::Word);
        self.unwind_further();
        self.place_join(join);
    }

    /// The handler is always in the table, since a go to within the frame would cut a mark off the stack.
    pub(crate) fn guard(&mut self, Guard { statements, exception, handler: action }: &'t Guard) {
        let ([start, end, handler], span, mut join) = (self.labels(), action.span, None);
        self.has_handlers = true;
        self.place(start);
        self.statements(statements, Then::Continue);
        self.place(end);
        self.stretches.push(Stretch { start, end, handler, frame: self.frame, routine: self.current, span });
        self.branch_to_join(&mut join);
        self.place(handler);
        self.at(span);
        self.fetch(exception, Fetch::Address);
        self.emit(OVRD);
        self.statement(action, Then::Continue);
        self.fetch(exception, Fetch::Word);
        self.unwind_further();
        self.place_join(join);
    }

    /// Generates code that has a handler, and gives the label at which that must be placed.
    fn guarded(&mut self, generate: impl FnOnce(&mut Self)) -> Label {
        let ([start, end, handler], span) = (self.labels(), self.position());
        self.has_handlers = true;
        if self.options.unwind == Unwind::Chain {
            self.emit(MKST);
            self.emit_with(MPCW, &[Operand::Entry(Entry::label(handler, 0))]);
            self.emit(PUSH);
        }
        self.place(start);
        self.without_branching_out(generate);
        self.place(end);
        self.at(span);
        match self.options.unwind {
            Unwind::Chain => self.emit(DMRK),
            Unwind::Table => {
                self.stretches.push(Stretch { start, end, handler, frame: self.frame, routine: self.current, span });
            }
        }
        handler
    }

    /// Has every go to in some code made by the MCP, which will find the handlers and cut the stack back.
    fn without_branching_out(&mut self, generate: impl FnOnce(&mut Self)) {
        let outside = std::mem::replace(&mut self.routine(self.frame).is_guarded, true);
        generate(self);
        self.routine(self.frame).is_guarded = outside;
    }

    /// Takes the word that a handler was given, and passes it to the next.
    fn unwind_further(&mut self) {
        self.emit(ONE);
        self.begin_system_call_beneath_two("unwind");
        self.emit(ENTR);
    }

    pub(crate) fn throw(&mut self, throw: &'t Throw) {
        let span = self.position();
        match throw {
            Throw::Object(object) => {
                self.begin_system_call("throwobject");
                self.expression(object);
                self.at(span);
                self.emit(ENTR);
            }
            Throw::Again(exception) => {
                self.fetch(exception, Fetch::Word);
                self.unwind_further();
            }
        }
    }

    /// The part of the program's prologue that tells the MCP of its handlers.
    pub(crate) fn list_handlers(&mut self) {
        if !self.has_handlers {
            return;
        }
        self.begin_system_call("newhandlers");
        self.integer(self.stretches.len() as i64);
        self.emit(ENTR);
        for index in 0..self.stretches.len() {
            let Stretch { start, end, handler, frame, .. } = self.stretches[index];
            self.begin_system_call("addhandler");
            let handler = Entry::label(handler, self.routine(frame).last_cell_on_stack());
            for entry in [Entry::branch(start), Entry::branch(end), handler] {
                self.emit_with(MPCW, &[Operand::Entry(entry)]);
            }
            self.emit(ENTR);
        }
    }

    /// The table has a stretch as two places, with nothing between them but its own code.
    pub(crate) fn check_stretches(&mut self) {
        let mut stretches = std::mem::take(&mut self.stretches);
        stretches.sort_by_key(|stretch| stretch.routine);
        stretches.dedup_by_key(|stretch| stretch.routine);
        for Stretch { routine, span, .. } in stretches {
            if !self.routine(routine).code.fits_one_segment() {
                let note = "Its code must fit one segment. Divide it into procedures, or use `--unwind chain`.";
                self.error("block with a try statement too long", span, note);
            }
        }
    }
}
