//! Closures, and the retained procedures whose frames they may name.
//!
//! Nothing here can dangle. A closure names only the program's outer block or a record on the heap, and a record holds
//! only operands, strings, arrays, closures and machines.

use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_object::{Passing, Signature, Specification};
use b6700_source::Span;
use b6700_tree::{Adapter, Callee, Expression, ExpressionKind, Fetch, Primitive, Store, Symbol, Target, Type};

use super::actuals::Passed;
use super::calls::Purpose;
use super::categories::Category;
use super::kinds::Kind;
use super::meanings::{CLOSURE, Frame, Function, Meaning};
use super::nodes::plain_target;
use super::{Checker, Written, erroneous};
use crate::syntax::{self, Declared, ExpressionKind as Syntax, Name};

/// Whether what it declares can be copied to the heap, and needs nothing done when its block is left.
fn can_be_retained(declaration: &syntax::Declaration) -> bool {
    use ValueType::{Boolean, Closure, Double, Event, Integer, Real, Task};
    match declaration.declared {
        Declared::Variables { own, kind, .. } => {
            own || matches!(kind, Integer | Real | Boolean | Closure | Event | Task)
        }
        Declared::Arrays { own, kind, .. } => own || matches!(kind, Integer | Real | Boolean | Double),
        Declared::Procedure(_) | Declared::Machines(_) => true,
        _ => false,
    }
}

impl<'t> Checker<'t> {
    pub(super) fn check_retainable(&mut self, written: &syntax::Procedure, signature: &Signature) {
        self.require_retention(self.frame, written.name);
        if let Some(machine) = written.machine {
            let note = "Declare a procedure on that machine inside this one, and call it.";
            self.error("retained procedure on a guest machine", machine.span, note);
        }
        for (name, formal) in written.formals.iter().zip(&signature.formals) {
            use ValueType::{Boolean, Closure, Integer, Real};
            let is_copy = matches!(formal.specification, Specification::Simple(Integer | Real | Boolean | Closure));
            if !(is_copy && formal.passing == Passing::Value) && formal.specification != Specification::String {
                let note = "The caller's frame may go first. Pass a string, or a number, Boolean or closure by value.";
                self.error("parameter cannot be retained", name.span, note);
            }
        }
        if let Some(block) = written.body.as_block().filter(|block| !block.declarations.iter().all(can_be_retained)) {
            let note = "Its head declares variables, arrays, procedures and machines. Put the rest in an inner block.";
            self.error("declaration cannot be retained", block.begin, note);
        }
    }

    /// Complains unless `frame`, which declares `name`, lasts as long as anything can reach it.
    pub(super) fn require_retention(&mut self, frame: Frame, name: Name) {
        if !frame.is_retained {
            let note = format!("`{}` would outlive the block that declares it.", name.text)
                + " Declare it in the outer block, or at the head of a `retained` procedure.";
            self.error("environment is not retained", name.span, note);
        }
    }

    /// Whether an actual parameter is evaluated to a closure on the spot, although it is called by name.
    pub(super) fn goes_as_closure(&self, actual: Written, wanted: Specification) -> bool {
        let meaning = || self.find_named(actual).unwrap_or(Meaning::Erroneous);
        let is_closure = || self.category(actual) == Category::Closure;
        match wanted {
            CLOSURE => meaning().perhaps_holding(ValueType::Closure).is_none(),
            Specification::Unspecified => meaning().holding(ValueType::Closure).is_none() && is_closure(),
            Specification::Procedure(_) => is_closure(),
            _ => false,
        }
    }

    pub(super) fn closure_as_actual(&mut self, actual: Written<'t>, wanted: Specification) -> Passed {
        let closure = self.closure(actual);
        match wanted {
            Specification::Procedure(_) => {
                (closure.then(Primitive::OpenClosure, Type::Reference), Some(Kind::Recorded))
            }
            _ => (closure, None),
        }
    }

    /// An expression that gives a closure. No other rule lets one be a value.
    pub(super) fn closure(&mut self, written: Written<'t>) -> Expression {
        let (name, actuals) = match &written.bare().kind {
            Syntax::Conditional(arms, last) => return self.conditional(arms, last, Type::Closure, Self::closure),
            Syntax::Call(name, actuals) => (*name, &actuals[..]),
            Syntax::Identifier(name) => (*name, &[][..]),
            _ => return self.not_a_closure(written),
        };
        let meaning = self.meaning(name);
        if let (Some(variable), []) = (meaning.perhaps_holding(ValueType::Closure), actuals) {
            return Expression::variable(variable, Fetch::Closure, Type::Closure, Some(name.span));
        }
        match (&meaning, actuals) {
            (Meaning::Procedure(procedure), [])
                if !(meaning.gives_closure() && procedure.signature.formals.is_empty()) =>
            {
                self.require_retention(procedure.frame, name);
                let adapter = self.procedure_adapter(procedure, name.span);
                self.closure_of(adapter, name.span)
            }
            (Meaning::Operator(symbol, operator, frame), []) => match self.operator_adapter(name, symbol, operator) {
                Some(adapter) if *frame == Frame::OUTER => self.closure_of(adapter, name.span),
                Some(_) => {
                    let note = "Its microcode goes when its block ends. Declare it in the outer block.";
                    self.refuse("environment is not retained", name.span, note)
                }
                None => erroneous(),
            },
            (Meaning::Erroneous, _) => erroneous(),
            (Meaning::Function(Function::Nil), _) => self.call(name, actuals, Purpose::Closure),
            _ if meaning.gives_closure() || meaning.holding(ValueType::Closure).is_some() => {
                self.call(name, actuals, Purpose::Closure)
            }
            _ => self.not_a_closure(written),
        }
    }

    fn not_a_closure(&mut self, written: Written) -> Expression {
        let note = "A closure is a declared procedure, a closure variable, `nil`, or a call that gives one.";
        self.refuse("expected a closure", written.span, note)
    }

    fn closure_of(&self, adapter: Rc<Adapter>, span: Span) -> Expression {
        let kind = Kind::of_type(adapter.call.ty);
        let reference = Expression::new(ExpressionKind::LastingAdapter(adapter, span), Type::Reference);
        self.recording(reference, Some(kind)).then(Primitive::MakeClosure, Type::Closure)
    }

    /// A call through a closure is like that of a formal procedure.
    pub(super) fn call_closure(
        &mut self,
        name: Name<'t>,
        variable: &Symbol,
        actuals: &'t [syntax::Expression<'t>],
        purpose: Purpose,
    ) -> Expression {
        let closure = Expression::variable(variable, Fetch::Closure, Type::Closure, Some(name.span));
        let opened = closure.then(Primitive::OpenClosure, Type::Reference);
        let (opened, ty) = match purpose {
            Purpose::Closure => (opened.then(Primitive::ForClosure, Type::Reference), Type::Closure),
            Purpose::Value | Purpose::Effect => (opened, Type::Unspecified),
        };
        Expression::call(Callee::Computed(opened), self.actuals_by_name(name, actuals), ty, Some(name.span))
    }

    pub(super) fn closure_target(&mut self, left: Written) -> Option<Target> {
        let variable = match self.find_named(left).unwrap_or(Meaning::Erroneous) {
            Meaning::Procedure(function) if function.signature.result == Some(ValueType::Closure) => {
                self.result_of(&function)
            }
            other => other.holding(ValueType::Closure).cloned(),
        };
        if variable.is_none() {
            let note = "A closure goes into a closure variable, or the result of the function that it stands in.";
            self.error("expected a closure variable", left.span, note);
        }
        Some(plain_target(&variable?, Store::Closure, left.span))
    }
}

/// The closure of no procedure.
pub fn nil() -> Expression {
    Expression::integer(0).then(Primitive::MakeClosure, Type::Closure)
}
