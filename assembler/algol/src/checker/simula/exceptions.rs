//! Try statements, throws, and headings that say what may be thrown.

use b6700_microcode::operator::ValueType;
use b6700_source::Span;
use b6700_tree::{
    self as tree, Block, Callee, Catch, Catching, ClassId, Expression, Fetch, Statement, StatementKind, Storage,
    Symbol, Throw, Type, deeper,
};

use super::designators::Designator;
use crate::checker::declarations::Inner;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::Kind;
use crate::checker::nodes::{either_value, for_effect, packed_string, statement_of, system_call};
use crate::checker::{Checker, Written};
use crate::syntax::{self, Name, SimulaProcedure, SimulaStatement, StatementKind as Syntax, Try};

/// In a handler this is bound to the variable that has the exception. No program can write it.
const HANDLED: &str = "the exception";

impl<'t> Checker<'t> {
    pub(super) fn try_statement(&mut self, Try { body, clauses, finally }: &'t Try<'t>, span: Span) -> StatementKind {
        let inner = std::mem::replace(&mut self.locals.inner, Inner::Refused);
        let classes: Vec<_> = clauses.iter().map(|(class, ..)| self.class_named(*class)).collect();
        let outside = self.simula.may_throw.clone();
        self.simula.may_throw.iter_mut().for_each(|allowed| allowed.extend(classes.iter().flatten()));
        let body = self.guarded_part(body, has_label);
        self.simula.may_throw = outside;
        let catching = (!clauses.is_empty()).then(|| {
            let exception = self.hidden_variable("exception", ValueType::Word, span);
            let catches_faults = classes.iter().flatten().any(|&class| self.is_fault(class));
            let object = self.object_caught(&exception, catches_faults);
            let clauses = clauses
                .iter()
                .zip(classes)
                .map(|((_, name, handler), class)| self.clause(&exception, class, *name, handler));
            Catching { object, clauses: clauses.collect(), exception }
        });
        let finally =
            finally.as_ref().map(|finally| self.guarded_part(finally, |part| has_label(part) || is_try(part)));
        self.locals.inner = inner;
        StatementKind::Try(Box::new(tree::Try { body, catching, finally }))
    }

    /// A part of a try statement. It is made a block if it holds a statement that must not be in the try's own frame.
    fn guarded_part(
        &mut self,
        written: &'t syntax::Statement<'t>,
        needs_block: fn(&syntax::Statement) -> bool,
    ) -> Statement {
        if !any_in_frame(written, needs_block) {
            return self.statement(written);
        }
        let block = self.in_frame(self.frame.inner(), |this| this.body(written));
        statement_of(StatementKind::Block(Box::new(block)), written.span)
    }

    fn clause(
        &mut self,
        exception: &Symbol,
        class: Option<ClassId>,
        name: Name<'t>,
        handler: &'t syntax::Statement<'t>,
    ) -> Catch {
        self.in_scope(name.span.to(handler.span), |this| {
            let variable = this.declare_quantity(name, class.map_or(Type::Unspecified, Type::Object), Kind::Variable);
            this.locals.declarations.push(tree::Declaration::Variable {
                symbol: variable.clone(),
                kind: ValueType::Object,
                storage: Storage::Local,
            });
            let caught = class.unwrap_or(ClassId::ANY);
            this.bind(Name { text: HANDLED, ..name }, Meaning::Exception(exception.clone(), class));
            Catch { class: caught, variable, handler: this.guarded_part(handler, has_label) }
        })
    }

    fn is_fault(&self, class: ClassId) -> bool {
        let symbol = &self.simula.classes[self.class_and_prefixes(class).last().unwrap_or(class).0].symbol;
        symbol.name().eq_ignore_ascii_case("machinefault") && self.text.source(symbol.span()).is_library()
    }

    /// A fault is given an object only when it comes to a statement that could catch it.
    fn object_caught(&mut self, exception: &Symbol, catches_faults: bool) -> Expression {
        let word = || Expression::variable(exception, Fetch::Word, Type::Word, None);
        let asking = |procedure, ty| system_call(procedure, [word()], ty, None);
        let thrown = asking("objectthrown", Type::Word);
        let Some(maker) = catches_faults.then(|| self.library_quantity("_newfault")).flatten() else { return thrown };
        let actuals = vec![asking("causeof", Type::Text), asking("detailof", Type::Text)];
        let fault = Expression::call(Callee::Procedure(maker.symbol.clone()), actuals, maker.ty, None);
        let made = system_call("giveobject", [word(), fault], Type::Word, None);
        either_value(asking("lacksobject", Type::Boolean), made, thrown, Type::Word)
    }

    pub(super) fn throw(&mut self, object: Written<'t>) -> StatementKind {
        let (value, class) = self.object(object, format_args!("What is thrown"));
        class.into_iter().for_each(|class| self.check_may_throw(class, object.span));
        StatementKind::Throw(Throw::Object(value))
    }

    /// `throw` alone, or with its object in parentheses. Either looks like a call, since the word is not reserved.
    pub(super) fn throw_by_call(&mut self, &Designator { name, actuals, .. }: &Designator<'t>) -> StatementKind {
        match (actuals, self.find(HANDLED)) {
            ([], Some(Meaning::Exception(exception, class))) => {
                class.into_iter().for_each(|class| self.check_may_throw(class, name.span));
                StatementKind::Throw(Throw::Again(exception))
            }
            ([object], _) => self.throw(object),
            _ => for_effect(self.refuse(
                "nothing to throw",
                name.span,
                "Name one object. Only in a handler can `throw` stand alone.",
            )),
        }
    }

    /// Complains if the heading around this text rules out every object that is in a class.
    pub(super) fn check_may_throw(&mut self, class: ClassId, span: Span) {
        let is_allowed = |allowed: &Vec<ClassId>| allowed.iter().any(|&other| self.are_related(class, other));
        if !self.simula.may_throw.as_ref().is_none_or(is_allowed) && !self.is_fault(class) {
            let note = format!(
                "This can throw a `{}`. Catch it, or add it to the heading's `throws`.",
                self.class_name(class)
            );
            self.error("undeclared exception", span, note);
        }
    }

    /// Not all that a body throws can be seen here. So it is put in a try statement that lets pass only these classes
    /// and the machine's faults, and makes a fault of anything else.
    pub(super) fn body_that_throws_only(&mut self, written: &'t SimulaProcedure<'t>, classes: &[ClassId]) -> Block {
        let (name, span) = (written.heading.name, written.body.span);
        let statement = |kind| statement_of(kind, name.span);
        self.block_of(span, written.body.last_symbol(), |this| {
            let body = this.guarded_part(&written.body, has_label);
            let exception = this.hidden_variable("exception", ValueType::Word, name.span);
            let variable = this.hidden_variable("thrown", ValueType::Object, name.span);
            let faults = this
                .library_quantity("machinefault")
                .and_then(|class| if let Kind::Class(class) = class.kind { Some(class) } else { None });
            let again = || statement(StatementKind::Throw(Throw::Again(exception.clone())));
            let mut clauses: Vec<_> = classes
                .iter()
                .chain(&faults)
                .map(|&class| Catch { class, variable: variable.clone(), handler: again() })
                .collect();
            let cause = packed_string(b"undeclared exception");
            let detail =
                format!("An object has been thrown that the heading of {} does not allow.", this.text.slice(name.span));
            let fault = system_call(
                "raisefault",
                [cause, this.text_constant(detail.as_bytes(), name.span)],
                Type::Nothing,
                Some(name.span),
            );
            clauses.push(Catch { class: ClassId::ANY, variable, handler: statement(for_effect(fault)) });
            let catching = Some(Catching { object: this.object_caught(&exception, false), exception, clauses });
            (Vec::new(), vec![statement(StatementKind::Try(Box::new(tree::Try { body, catching, finally: None })))])
        })
    }
}

fn has_label(statement: &syntax::Statement) -> bool {
    !statement.labels.is_empty()
}

fn is_try(statement: &syntax::Statement) -> bool {
    matches!(&statement.kind, Syntax::Simula(own) if matches!(**own, SimulaStatement::Try(_)))
}

/// Whether a statement passes a test, or any inside it that runs in the same frame.
fn any_in_frame(statement: &syntax::Statement, test: fn(&syntax::Statement) -> bool) -> bool {
    let inside = |part| deeper(|| any_in_frame(part, test));
    test(statement)
        || match &statement.kind {
            Syntax::Block(block) => block.declarations.is_empty() && block.statements.iter().any(inside),
            Syntax::Conditional(arms, otherwise) => {
                arms.iter().map(|(_, arm)| arm).chain(otherwise.as_deref()).any(inside)
            }
            Syntax::For(looping) => inside(&looping.body),
            Syntax::While(_, body) => inside(body),
            Syntax::Simula(own) => own.parts().into_iter().any(inside),
            _ => false,
        }
}
