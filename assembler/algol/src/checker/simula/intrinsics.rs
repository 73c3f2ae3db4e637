//! The procedures that are compiled in line.

use b6700_microcode::operator::ValueType;
use b6700_tree::{Expression, Primitive, Type};

use super::designators::Designator;
use crate::checker::meanings::quantities::Intrinsic;
use crate::checker::nodes::{integer_in, stored_in, system_call};
use crate::checker::types::Rules;
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::Name;

impl<'t> Checker<'t> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        Designator { name, whose, actuals, .. }: Designator<'t>,
    ) -> Expression {
        let count = match intrinsic {
            Intrinsic::SourceLine | Intrinsic::Detach => 0,
            Intrinsic::Mod | Intrinsic::Rem | Intrinsic::LowerBound | Intrinsic::UpperBound => 2,
            Intrinsic::Rank | Intrinsic::Character | Intrinsic::Call | Intrinsic::Resume | Intrinsic::Throw => 1,
        };
        if !self.check_count(name, count, actuals.len()) {
            return erroneous();
        }
        let (role, at) = (format_args!("A parameter of `{}`", name.text), Some(name.span));
        match intrinsic {
            Intrinsic::Mod | Intrinsic::Rem => self.remainder(intrinsic, name, &actuals[0], &actuals[1]),
            Intrinsic::Rank => self.value_as(&actuals[0], Type::Character, role).retyped(Type::Integer),
            Intrinsic::Character => self.value_as(&actuals[0], Type::Integer, role).retyped(Type::Character),
            Intrinsic::SourceLine => Expression::integer(self.text.line(name.span).into()),
            Intrinsic::LowerBound | Intrinsic::UpperBound => {
                let procedure = if intrinsic == Intrinsic::LowerBound { "lowerboundof" } else { "upperboundof" };
                system_call(
                    procedure,
                    [self.whole_array(&actuals[0]).0, self.value_as(&actuals[1], Type::Integer, role)],
                    Type::Integer,
                    at,
                )
            }
            Intrinsic::Call => self.object(&actuals[0], role).0.with(Primitive::Attach, [], Type::Word, at),
            Intrinsic::Resume => system_call("resumeobject", [self.object(&actuals[0], role).0], Type::Nothing, at),
            Intrinsic::Detach => {
                let Some(object @ Expression { ty: Type::Object(class), .. }) = whose.object() else {
                    return erroneous();
                };
                self.simula.classes[class.0].detaches = true;
                object.with(Primitive::Detach, [], Type::Nothing, at)
            }
            Intrinsic::Throw => unreachable!("it is a statement"),
        }
    }

    /// `rem` has the sign of the dividend, as the machine's remainder has. `mod` has the sign of the divisor.
    fn remainder(
        &mut self,
        intrinsic: Intrinsic,
        name: Name,
        dividend: Written<'t>,
        divisor: Written<'t>,
    ) -> Expression {
        let role = format_args!("A parameter of `{}`", name.text);
        let left = self.number(dividend, role);
        let left = if left.ty.is_integer() { left } else { self.rounded(left) };
        let mut right = self.value_as(divisor, Type::Integer, role);
        let again = match divisor.constant {
            _ if intrinsic == Intrinsic::Rem => return self.division(Primitive::Remainder, left, right, name.span),
            Some(constant) => Expression::integer(constant),
            None => {
                let variable = self.hidden_variable("divisor", ValueType::Integer, divisor.span);
                right = stored_in(&variable, right);
                integer_in(&variable)
            }
        };
        self.division(Primitive::Remainder, left, right, name.span).with(
            Primitive::TakeSign,
            [again],
            Type::Integer,
            None,
        )
    }
}
