//! Type checks that must wait until the program runs.
//!
//! Nothing says what an unspecified formal is, or what a formal procedure takes. So an actual parameter that goes there
//! has its kind recorded in the word that is passed, and each use that needs a number or a Boolean checks it.
//! `firmware/kind.mc` has the operators. The MCP's own calls are trusted.

use b6700_microcode::layout::ActualKind;
use b6700_object::Specification;
use b6700_source::Span;
use b6700_tree::{ArrayAccess, Callee, Expression, ExpressionKind, Primitive, Symbol, Type, deeper};

use super::Checker;
use super::types::Rules;

/// What is known of the kind of value that something gives.
#[derive(Clone)]
pub enum Kind {
    Known(ActualKind),
    /// That of the actual for this formal.
    SameAs(Symbol),
    /// The word that is passed says so already, if anything does.
    Recorded,
}

impl Kind {
    pub fn of_type(ty: Type) -> Kind {
        match ty {
            Type::Boolean => Kind::Known(ActualKind::Boolean),
            Type::Event | Type::Task | Type::Nothing => Kind::Known(ActualKind::Nothing),
            _ if ty.is_arithmetic() => Kind::Known(ActualKind::Number),
            _ => Kind::Recorded,
        }
    }

    /// That of a formal. One that is specified as just `procedure` may be a function.
    pub fn of_formal(specification: Specification) -> Kind {
        use Specification::{Array, Procedure, Simple};
        match specification {
            Simple(kind) | Array(kind) | Procedure(Some(kind)) => Kind::of_type(kind.into()),
            _ => Kind::Recorded,
        }
    }

    fn of_value(value: &Expression) -> Kind {
        let mut value = value;
        while let (ExpressionKind::Conditional(_, last), Type::Unspecified) = (&value.kind, value.ty) {
            value = last;
        }
        match &value.kind {
            ExpressionKind::Checked { formal, .. } => Kind::SameAs(formal.clone()),
            _ => unspecified_formal(value).map_or(Kind::of_type(value.ty), Kind::SameAs),
        }
    }

    /// What a place of this type insists on. A word takes anything, and the MCP looks at events and tasks itself.
    pub fn wanted_by(ty: Type) -> Option<ActualKind> {
        match Kind::of_type(ty) {
            Kind::Known(kind) if kind != ActualKind::Nothing && ty != Type::Word => Some(kind),
            _ => None,
        }
    }

    pub fn wanted_by_formal(specification: Specification) -> Option<ActualKind> {
        use Specification::{Array, Procedure, Simple};
        let (Simple(kind) | Array(kind) | Procedure(Some(kind))) = specification else { return None };
        Kind::wanted_by(kind.into())
    }

    /// What must be recorded in an actual of this kind when it is passed for `formal`, if anything.
    pub fn to_record(&self, formal: Specification) -> Option<Kind> {
        match (self, formal) {
            (Kind::Recorded, _) => Kind::wanted_by_formal(formal).map(Kind::Known),
            (_, Specification::Unspecified | Specification::Procedure(None)) => Some(self.clone()),
            _ => None,
        }
    }

    fn as_operand(&self) -> Option<Expression> {
        match self {
            Kind::Known(kind) => Some(Expression::new(ExpressionKind::Kind(*kind), Type::Integer)),
            Kind::SameAs(formal) => Some(Expression::new(ExpressionKind::KindOf(formal.clone()), Type::Integer)),
            Kind::Recorded => None,
        }
    }
}

/// The formal that a value of unspecified type comes from: as a variable, an array or a function.
fn unspecified_formal(value: &Expression) -> Option<Symbol> {
    match &value.kind {
        _ if value.ty != Type::Unspecified => None,
        ExpressionKind::Variable { symbol, .. } | ExpressionKind::ElementOrLabel(symbol, _) => Some(symbol.clone()),
        ExpressionKind::Element(element, _) if element.access == ArrayAccess::Unspecified => {
            Some(element.array.clone())
        }
        ExpressionKind::Call(call) => {
            if let Callee::Formal(formal) = &call.callee {
                Some(formal.clone())
            } else {
                None
            }
        }
        _ => None,
    }
}

impl Checker<'_> {
    /// `passed`, with a kind recorded in it.
    pub(super) fn recording(&self, passed: Expression, kind: Option<Kind>) -> Expression {
        match kind.filter(|_| !self.system).and_then(|kind| kind.as_operand()) {
            Some(kind) => {
                let ty = passed.ty;
                passed.with(Primitive::SetKind, [kind], ty, None)
            }
            None => passed,
        }
    }

    /// `value`, after a check that the actual for `formal` is of this kind.
    pub(super) fn after_checking(
        &self,
        formal: &Symbol,
        kind: &Kind,
        value: Expression,
        at: Option<Span>,
    ) -> Expression {
        let is_needless = self.system || matches!(kind, Kind::SameAs(other) if other == formal);
        let Some(kind) = kind.as_operand().filter(|_| !is_needless) else { return value };
        let (ty, formal, kind, value) = (value.ty, formal.clone(), Box::new(kind), Box::new(value));
        Expression::new(ExpressionKind::Checked { formal, kind, value, at }, ty)
    }

    /// A value that is used as `wanted`, with whatever check that needs.
    pub(super) fn checked_when_run(&self, value: Expression, wanted: Type, span: Span) -> Expression {
        // A machine's registers have no types, so one call instruction must serve for every kind of procedure.
        let is_guests_call = matches!(value.kind, ExpressionKind::Call(_))
            && self.enclosing.last().is_some_and(|procedure| procedure.is_instruction);
        match Kind::wanted_by(wanted).filter(|_| !is_guests_call) {
            Some(kind) => self.expecting(value, &Kind::Known(kind), span),
            None => value,
        }
    }

    /// The kind of a value whose use is not known. If it is a choice among formals, it is made to check that they agree.
    pub(super) fn with_its_kind(&self, value: Expression, span: Span) -> (Expression, Kind) {
        let kind = Kind::of_value(&value);
        (self.expecting(value, &kind, span), kind)
    }

    fn expecting(&self, value: Expression, kind: &Kind, span: Span) -> Expression {
        if let Some(formal) = unspecified_formal(&value) {
            return self.after_checking(&formal, kind, value, Some(span));
        }
        let checked = match value.kind {
            unchanged if value.ty != Type::Unspecified => unchanged,
            ExpressionKind::Conditional(arms, last) => {
                let check = |arm| deeper(|| self.expecting(arm, kind, span));
                let arms = arms.into_iter().map(|(condition, arm)| (condition, check(arm))).collect();
                ExpressionKind::Conditional(arms, Box::new(check(*last)))
            }
            // A closure has had its kind recorded since it was made.
            ExpressionKind::Call(mut call) => {
                if let Callee::Computed(closure) = call.callee {
                    call.callee = Callee::Computed(self.recording(closure, Some(kind.clone())));
                }
                ExpressionKind::Call(call)
            }
            unchanged => unchanged,
        };
        Expression::new(checked, value.ty)
    }
}
