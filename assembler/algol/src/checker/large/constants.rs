//! Value arrays and `FILL`, whose words are worked out here and kept among the program's strings.

use b6700_microcode::layout::SIGN;
use b6700_microcode::number::from_integer;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::{Field, Word};
use b6700_tree::{Declaration, Expression, ExpressionKind, Storage, Type, deeper};

use super::arrays::{from_zero, vector};
use super::characters::{constant_bounds, per_word};
use crate::cards::large::padded_pairs;
use crate::checker::nodes::{packed_string, proper_system_call};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, Constant, ExpressionKind as Syntax, Insertion, LargeExpression, Name, Prefix};

/// A list of constants makes no more words than this.
const MOST_WORDS: usize = 8_000;

/// The words of some constants.
#[derive(Default)]
struct Filling {
    words: Vec<Word>,
    /// How many bits at the end of the last word are only padding.
    spare_bits: i64,
}

impl Filling {
    fn string(&self) -> Expression {
        packed_string(&self.words.iter().flat_map(|word| word.characters()).collect::<Vec<_>>())
    }

    /// Adds some characters from the left of a word, with zeros after the last.
    fn add_characters(&mut self, bytes: &[u8], bits: usize) {
        self.words.extend(Word::pack(bytes));
        self.spare_bits = (-(bits as i64)).rem_euclid(Word::VALUE.width().into());
    }
}

impl<'t> Checker<'t> {
    /// It is made and filled once, with the program's outer block.
    pub(super) fn declare_value_array(&mut self, name: Name<'t>, element: ValueType, constants: &'t [Constant<'t>]) {
        if !matches!(
            element,
            ValueType::Real | ValueType::Integer | ValueType::Boolean | ValueType::Character | ValueType::Hex
        ) {
            let note = "A value array is real, integer, Boolean, EBCDIC, ASCII or HEX.";
            self.error("value arrays of this type are not supported", name.span, note);
        }
        let array = self.declare_array(name, element, &[0]);
        let mut filling = Filling::default();
        self.fill_with(constants, array.holds_characters(), &mut filling);
        let words = filling.words.len() as i64;
        let spare = filling.spare_bits * per_word(element) / i64::from(Word::VALUE.width());
        let bounds = match array.holds_characters() {
            true => constant_bounds(0, words * per_word(element) - spare, element),
            false => from_zero(words),
        };
        let row = Expression::new(ExpressionKind::Rows(array.symbol.clone()), Type::Reference);
        let call = proper_system_call("fillrow", [row, filling.string()]);
        self.large.outermost.push(vector(&array.symbol, element, Storage::Local, bounds));
        self.large.outermost.push(Declaration::Preparation { call, span: name.span });
        self.large.value_arrays.insert(array.symbol.clone());
    }

    /// Complains if what is about to be changed is in a value array.
    pub(in crate::checker) fn refuse_value_array(&mut self, written: Written<'t>) {
        if self.large.value_arrays.is_empty() {
            return;
        }
        let whole = if let Syntax::PartialWord(whole, _) = &written.kind { whole } else { written };
        if let Some(array) = self.array_of(whole).filter(|array| self.large.value_arrays.contains(&array.symbol)) {
            let note = format!("`{}` is a value array, so its elements are constants.", array.symbol.name());
            self.error("value array cannot be changed", written.span, note);
        }
    }

    pub(super) fn large_fill(&mut self, row: Written<'t>, constants: &'t [Constant<'t>]) -> Expression {
        self.refuse_value_array(row);
        let Some(rows) = self.rows(row) else { return erroneous() };
        let mut filling = Filling::default();
        self.fill_with(constants, rows.array.holds_characters(), &mut filling);
        proper_system_call("fillrow", [rows.descriptor, filling.string()])
    }

    /// Each constant begins a word. A string that fits one stands at its right, unless the array is of characters.
    fn fill_with(&mut self, constants: &'t [Constant<'t>], of_characters: bool, filling: &mut Filling) {
        for constant in constants {
            let (Constant::One(written) | Constant::Repeated(written, _)) = constant;
            match (constant, &written.kind, written.large()) {
                (Constant::Repeated(count, constants), ..) => {
                    let start = filling.words.len();
                    deeper(|| self.fill_with(constants, of_characters, filling));
                    let once = filling.words.split_off(start);
                    let times = self.constant_word(count).bits().min(MOST_WORDS as u64 + 1) as usize;
                    filling.words.extend(once.iter().cycle().take((times * once.len()).min(MOST_WORDS + 1)));
                }
                (_, Syntax::String(text), _) if of_characters || text.len() > Word::CHARACTERS => {
                    filling.add_characters(text, 8 * text.len());
                }
                (.., Some(hex @ LargeExpression::Hex(digits))) if of_characters || hex.bits().is_none() => {
                    filling.add_characters(&padded_pairs(digits), 4 * digits.len());
                }
                _ => filling.add_characters(&self.constant_word(written).characters(), 0),
            }
            if filling.words.len() > MOST_WORDS {
                filling.words.truncate(1);
                return self.error(
                    "too many constants",
                    written.span,
                    format!("They fill at most {MOST_WORDS} words."),
                );
            }
        }
    }

    fn constant_word(&mut self, written: Written<'t>) -> Word {
        self.folded(written).unwrap_or_else(|| {
            let note = "That is a number, a string, TRUE or FALSE, or integer arithmetic or concatenation on them.";
            self.error("expected a constant", written.span, note);
            Word::ZERO
        })
    }

    fn folded(&mut self, written: Written<'t>) -> Option<Word> {
        deeper(|| match (written.constant, &written.bare().kind) {
            (Some(integer), _) => from_integer(integer),
            (_, Syntax::Number(number)) => (number.kind != ValueType::Double).then_some(number.word),
            (_, Syntax::Logical(value)) => Some(Word::operand((*value).into())),
            (_, Syntax::Prefixed(Prefix::Plus | Prefix::AsReal | Prefix::AsBoolean, operand)) => self.folded(operand),
            (_, Syntax::Prefixed(Prefix::Minus, operand)) => {
                self.folded(operand).map(|word| word.with(SIGN, (!word.has(SIGN)).into()))
            }
            (_, Syntax::Concatenation(first, insertions)) => {
                insertions.iter().try_fold(self.folded(first)?, |word, insertion| self.inserted(word, insertion))
            }
            (_, Syntax::String(_) | Syntax::Large(_)) => match self.any_value(written).kind {
                ExpressionKind::Literal(word) => Some(word),
                _ => None,
            },
            _ => None,
        })
    }

    fn inserted(
        &mut self,
        word: Word,
        Insertion { source, field: syntax::Bits { top, width }, from }: &'t Insertion<'t>,
    ) -> Option<Word> {
        let width = u8::try_from(width.constant?).ok().filter(|&width| width > 0)?;
        let field = |top: i64| {
            u8::try_from(top)
                .ok()
                .filter(|top| (width - 1..=Word::VALUE.top()).contains(top))
                .map(|top| Field::new(top, width))
        };
        let from = field(from.as_ref().map_or(Some(i64::from(width) - 1), |from| from.constant)?)?;
        Some(word.with(field(top.constant?)?, self.folded(source)?.get(from)))
    }
}
