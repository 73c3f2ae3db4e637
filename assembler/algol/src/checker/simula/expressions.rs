//! The expressions and operators that Simula adds.

use b6700_source::Span;
use b6700_tree::{ClassId, Expression, Fetch, Primitive, Type};

use super::attributes::THIS;
use super::designators::Whose;
use super::types::none;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Kind, Owner};
use crate::checker::nodes::{either_value, logical, packed_string, system_call};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, Infix, Link, Name, SimulaExpression};

impl<'t> Checker<'t> {
    /// The value of a name, or of anything that is written only in Simula.
    pub fn simula_value(&mut self, written: Written<'t>) -> Expression {
        let own = if let Syntax::Simula(own) = &written.kind { Some(&**own) } else { None };
        match own {
            None | Some(SimulaExpression::Remote(..)) => {
                self.designate(written, "a value").map_or_else(erroneous, |named| self.read(named))
            }
            Some(SimulaExpression::Character(code)) => {
                Expression { ty: Type::Character, ..Expression::integer((*code).into()) }
            }
            Some(SimulaExpression::None) => none(Type::None),
            Some(SimulaExpression::NoText | SimulaExpression::Text([])) => none(Type::Text),
            Some(SimulaExpression::Text(bytes)) => self.text_constant(bytes, written.span),
            Some(SimulaExpression::New(class, actuals)) => self.generator(*class, actuals),
            Some(SimulaExpression::This(class)) => self.local_object(*class),
            Some(SimulaExpression::Qua(object, class)) => self.requalified(object, *class),
            Some(SimulaExpression::Is(object, class)) => self.class_test(object, *class, Primitive::Is),
            Some(SimulaExpression::In(object, class)) => self.class_test(object, *class, Primitive::In),
        }
    }

    pub(super) fn text_constant(&mut self, bytes: &[u8], span: Span) -> Expression {
        let (table, number) = self.simula.constants.take().unwrap_or_else(|| (self.symbol("texts", span), 0));
        let string = packed_string(bytes);
        let actuals =
            [Expression::variable(&table, Fetch::Word, Type::Word, None), Expression::integer(number), string];
        self.simula.constants = Some((table, number + 1));
        system_call("textconstant", actuals, Type::Text, Some(span))
    }

    fn generator(&mut self, name: Name<'t>, actuals: &'t [syntax::Expression<'t>]) -> Expression {
        let Some(named) = self.designate_name(name, actuals, "a class") else { return erroneous() };
        let Kind::Class(class) = named.quantity.kind else { return self.misplaced(&named, "a class") };
        self.new_object(name, class, named.whose.object(), actuals)
    }

    /// `this C` is the object of the nearest class or inspect statement that is known to be in C.
    fn local_object(&mut self, name: Name<'t>) -> Expression {
        let Some(wanted) = self.class_named(name) else { return erroneous() };
        let suitable = self.meanings_of(THIS).find_map(|meaning| match meaning {
            Meaning::Quantity(_, owner @ (Owner::This(class) | Owner::Inspected(_, class)))
                if self.is_in(*class, wanted) =>
            {
                Whose::of(owner).object()
            }
            _ => None,
        });
        match suitable {
            Some(object) => Expression { ty: Type::Object(wanted), ..object },
            None => {
                let note = format!(
                    "`this {0}` stands only in `{0}`, in a subclass, or where one is inspected.",
                    self.class_name(wanted)
                );
                self.refuse("no such object here", name.span, note)
            }
        }
    }

    fn requalified(&mut self, object: Written<'t>, name: Name<'t>) -> Expression {
        let (value, _) = self.object(object, format_args!("What stands before `qua`"));
        let Some(wanted) = self.class_named(name).map(Type::Object) else { return erroneous() };
        let found = value.ty;
        let value = value.with(Primitive::RequireObject, [], found, Some(name.span));
        self.require(value, wanted, name.span, format_args!("What stands before `qua`")).retyped(wanted)
    }

    fn class_test(&mut self, object: Written<'t>, name: Name<'t>, test: fn(ClassId) -> Primitive) -> Expression {
        let (value, _) = self.object(object, format_args!("What is tested for its class"));
        self.class_named(name).map_or_else(erroneous, |class| value.then(test(class), Type::Boolean))
    }

    /// Whether an operator means something else here than it does in ALGOL, or is not ALGOL's at all.
    pub fn is_simula_operation(&self, left: Type, link: &Link) -> bool {
        match link.operator {
            Infix::Relation(_) => matches!(left, Type::Character | Type::Text | Type::Object(_) | Type::None),
            Infix::AndThen | Infix::OrElse | Infix::Concatenate | Infix::Identical | Infix::NotIdentical => true,
            _ => false,
        }
    }

    pub fn simula_operation(
        &mut self,
        left: Expression,
        left_span: Span,
        link: &Link,
        right: Expression,
    ) -> Expression {
        let (role, at) = (format_args!("An operand of `{}`", self.text.slice(link.span)), Some(link.span));
        let is_identity = matches!(link.operator, Infix::Identical | Infix::NotIdentical);
        let wanted = match (link.operator, left.ty) {
            (Infix::AndThen | Infix::OrElse, _) => Type::Boolean,
            (Infix::Concatenate, _) | (_, Type::Text) => Type::Text,
            (_, Type::Object(_) | Type::None | Type::Unspecified) if is_identity => {
                self.qualification(right.ty, link.operand.span, role);
                return left.with(
                    if link.operator == Infix::Identical { Primitive::Same } else { Primitive::Different },
                    [right],
                    Type::Boolean,
                    at,
                );
            }
            _ if is_identity => {
                return self.refuse(
                    "type mismatch",
                    link.span,
                    "`==` and `=/=` compare references. Values are compared by `=` and `<>`.",
                );
            }
            (_, Type::Character) => Type::Character,
            _ => return self.refuse("type mismatch", link.span, "References are compared by `==` and `=/=`."),
        };
        self.check(left.ty, wanted, left_span, role);
        self.check(right.ty, wanted, link.operand.span, role);
        match link.operator {
            Infix::AndThen => either_value(left, right, logical(false), Type::Boolean),
            Infix::OrElse => either_value(left, logical(true), right, Type::Boolean),
            Infix::Concatenate => left.with(Primitive::System("joinedtexts"), [right], Type::Text, at),
            Infix::Relation(relation) if wanted == Type::Text => left
                .with(Primitive::System("comparetexts"), [right], Type::Integer, at)
                .with(Primitive::Compare(relation), [Expression::integer(0)], Type::Boolean, at),
            Infix::Relation(relation) => left.with(Primitive::Compare(relation), [right], Type::Boolean, at),
            operator => {
                let same = left.with(Primitive::System("sametext"), [right], Type::Boolean, at);
                if operator == Infix::Identical { same } else { same.then(Primitive::Not, Type::Boolean) }
            }
        }
    }

    /// Simula's `//` takes only integers.
    pub fn check_dividend(&mut self, ty: Type, span: Span) {
        if matches!(ty, Type::Real | Type::Double) {
            self.error("type mismatch", span, "`//` divides integers. For reals write `/`, and `entier` if need be.");
        }
    }
}
