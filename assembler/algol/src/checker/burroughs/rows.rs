//! Array rows, `A[I,*]`, and the statement that fills one.

use std::rc::Rc;

use b6700_microcode::layout::SIGN;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_object::Specification;
use b6700_tree::{Element, Expression, ExpressionKind, Type};

use crate::cards::alphabet;
use crate::checker::actuals::{Passed, Site};
use crate::checker::kinds::Kind;
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{contents, packed_string, proper_system_call, row_descriptor};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ArrayRow, ExpressionKind as Syntax, Prefix};

impl<'t> Checker<'t> {
    /// The subscripts that are given, and the type of the array's elements.
    fn part_of_array(
        &mut self,
        &ArrayRow { name, ref subscripts, open }: &'t ArrayRow<'t>,
    ) -> Option<(Rc<Element>, Type)> {
        match self.meaning(name) {
            Meaning::Array(array) => Some((self.within(name, &array, subscripts, open), array.element.into())),
            other => {
                self.misused(name, &other, "an array");
                None
            }
        }
    }

    /// The descriptor of a row of elements, and their type.
    pub(in crate::checker) fn row_of_elements(&mut self, row: &'t ArrayRow<'t>) -> (Expression, Type) {
        if row.open > 1 {
            self.error("expected a row", row.name.span, "Only the last subscript can be a `*` here.");
        }
        let Some((within, ty)) = self.part_of_array(row) else { return (erroneous(), Type::Unspecified) };
        (row_descriptor(within), ty)
    }

    /// A part of an array, passed as an array.
    pub(in crate::checker) fn row_as_actual(
        &mut self,
        row: &'t ArrayRow<'t>,
        wanted: Specification,
        site: Site,
    ) -> Passed {
        let Some((within, ty)) = self.part_of_array(row) else { return (erroneous(), None) };
        match wanted {
            Specification::Array(kind) => self.check(ty, kind.into(), row.name.span, format_args!("{site}")),
            Specification::Unspecified => {}
            _ => self.error("type mismatch", row.name.span, format!("{site} is not an array, but this is a row.")),
        }
        let passed = match within.subscripts[..] {
            [] => contents(&within.array),
            _ => Expression::new(ExpressionKind::Subarray(within, row.open), Type::Reference),
        };
        (passed, Some(Kind::of_type(ty)))
    }

    /// The words go in as they are, whatever the array's type.
    pub(super) fn fill(&mut self, row: &'t ArrayRow<'t>, values: &'t [syntax::Expression<'t>]) -> Expression {
        let mut bytes = Vec::new();
        for value in values {
            let words = filling(value).unwrap_or_else(|| {
                let note = "A row is filled with single numbers, strings and octal words such as OCT17.";
                self.error("expected a constant", value.span, note);
                Vec::new()
            });
            bytes.extend(words.into_iter().flat_map(Word::characters));
        }
        proper_system_call("fillrow", [self.row_of_elements(row).0, packed_string(&bytes)])
    }
}

/// A string takes as many words as it needs, and the characters of the last stand at its right.
fn filling(value: Written) -> Option<Vec<Word>> {
    let word = match &value.kind {
        Syntax::String(text) => {
            return Some(text.chunks(alphabet::PER_WORD).map(alphabet::pack).map(Word::operand).collect());
        }
        Syntax::Identifier(name) => {
            let bits = u64::from_str_radix(name.text.strip_prefix("OCT")?, 8).ok();
            Word::operand(bits.filter(|&bits| bits <= Word::VALUE.mask())?)
        }
        Syntax::Number(_) => single(value)?,
        Syntax::Prefixed(sign @ (Prefix::Plus | Prefix::Minus), magnitude) => {
            single(magnitude)?.with(SIGN, (*sign == Prefix::Minus).into())
        }
        _ => return None,
    };
    Some(vec![word])
}

/// The word of a number that needs only one.
fn single(value: Written) -> Option<Word> {
    let Syntax::Number(number) = value.kind else { return None };
    (number.kind != ValueType::Double).then_some(number.word)
}
