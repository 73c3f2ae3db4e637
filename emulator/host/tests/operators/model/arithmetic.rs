//! Arithmetic, comparison, conversion and scaling, in both precisions.

use std::cmp::Ordering;

use b6700_microcode::layout::{OVERFLOW_FLAG, SIGN};
use b6700_microcode::word::{Tag, Word};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::Model;
use super::exact::Precision::{self, Double, Single};
use super::exact::{self, Exact, Number};
use crate::state::{Cause, Outcome, State, require, retag, tagged};

pub fn model(name: &str) -> Option<Model> {
    Some(match name {
        "ADD" => |state| state.exactly(|b, a, _| Ok(b.plus(a))),
        "SUBT" => |state| state.exactly(|b, a, _| Ok(b.minus(a))),
        "RDIV" => |state| {
            state.exactly(|b, a, precision| {
                let quotient = b.over(a)?.cut();
                precision.integer(&quotient).map(|_| b.minus(&a.times(&Exact::of(quotient))))
            })
        },
        "MULT" => |state| {
            let (b, a, precision) = state.pop_pair()?;
            let product = b.value.times(&a.value);
            let whole = Single.integer(&product.cut()).ok().filter(|_| a.is_integer && b.is_integer);
            state.give(whole.map_or_else(|| product.to_result(precision), Ok))
        },
        "ADDW" => |state| state.keeping_digits("ADD", Exact::plus),
        "SUBW" => |state| state.keeping_digits("SUBT", Exact::minus),
        "MULW" => |state| state.keeping_digits("MULT", Exact::times),
        "CHKW" => |state| {
            state.change(|words, x| match words.len() {
                1 => Ok(words),
                _ => Double.integer(&x.cut()).and_then(|_| x.to_result(Double)),
            })
        },
        "MULX" => |state| {
            let (b, a, _) = state.pop_pair()?;
            state.give(b.value.times(&a.value).to_result(Double))
        },
        "DIVD" => |state| {
            let (b, a, precision) = state.pop_pair()?;
            state.give(b.value.over(&a.value)?.to_result(precision))
        },
        "IDIV" => |state| {
            let (b, a, precision) = state.pop_pair()?;
            let quotient = b.value.over(&a.value)?.cut();
            let whole = precision.integer(&quotient)?;
            state.give(if precision == Single { Ok(whole) } else { Exact::of(quotient).to_words(Double, Exact::cut) })
        },
        "MULF" => |state| {
            let (fraction, n) = (tagged(state.pop(), Tag::Operand)?, state.pop());
            let places = Number::from_words(&[fraction.with(SIGN, 0)])?.value.scaled(20).cut();
            require(n.bits() >> 39 == 0 && places.bits() <= 60, Cause::InvalidOperand)?;
            state.give(Single.integer(&Exact::of(places * n.bits()).scaled(-20).nearest()))
        },
        "FSQR" => |state| {
            let x = Number::from_words(&[state.pop()])?.value;
            require(x.sign().is_ge(), Cause::InvalidOperand)?;
            state.give(Exact::of(x.scaled(200).cut().sqrt()).scaled(-100).to_result(Single))
        },
        "CHSN" => |state| {
            state.change(|mut words, _| {
                words[0] = words[0].with(SIGN, 1 - words[0].get(SIGN));
                Ok(words)
            })
        },

        "LESS" => |state| state.compare(Ordering::is_lt),
        "LSEQ" => |state| state.compare(Ordering::is_le),
        "EQUL" => |state| state.compare(Ordering::is_eq),
        "NEQL" => |state| state.compare(Ordering::is_ne),
        "GREQ" => |state| state.compare(Ordering::is_ge),
        "GRTR" => |state| state.compare(Ordering::is_gt),

        "NTGR" => |state| state.change(|_, x| Single.integer(&x.rounded())),
        "NTIA" => |state| state.change(|_, x| Single.integer(&x.cut())),
        "NTGD" => |state| state.change(|_, x| Double.integer(&x.rounded())),
        "SNGL" => |state| state.change(|words, _| exact::narrowed(&words)),
        "SNGT" => |state| {
            state.change(|words, x| if words.len() == 1 { Ok(words) } else { x.to_words_or_zero(Single, Exact::cut) })
        },
        "XTND" => |state| {
            if state.peek(0).tag() == Tag::Double {
                Ok(())
            } else {
                state.change(|words, _| Ok(halves(&words, Tag::Double)))
            }
        },
        "SPLT" => |state| state.change(|words, _| Ok(halves(&words, Tag::Operand))),
        "JOIN" => |state| {
            let (second, first) = (tagged(state.pop(), Tag::Operand)?, tagged(state.pop(), Tag::Operand)?);
            state.give(Ok(halves(&[first, second], Tag::Double)))
        },

        "SCLF" => |state| state.scale(inline, times),
        "DSLF" => |state| state.scale(stacked, times),
        "SCRT" => |state| state.scale(inline, cut),
        "DSRT" => |state| state.scale(stacked, cut),
        "SCRR" => |state| state.scale(inline, rounded),
        "DSRR" => |state| state.scale(stacked, rounded),
        "SCRS" => |state| state.scale(inline, saved),
        "DSRS" => |state| state.scale(stacked, saved),
        "SCRF" => |state| state.scale_finally(inline),
        "DSRF" => |state| state.scale_finally(stacked),
        _ => return None,
    })
}

/// Two words with this tag, of which a missing second is zero.
pub fn halves(words: &[Word], tag: Tag) -> Vec<Word> {
    vec![retag(words[0], tag), retag(words.get(1).copied().unwrap_or_default(), tag)]
}

fn inline(state: &mut State) -> Outcome<i64> {
    Ok(state.syllable() as i64)
}

fn stacked(state: &mut State) -> Outcome<i64> {
    exact::integer(state.pop())
}

fn times(n: &BigInt, power: u32, precision: Precision) -> Outcome<Vec<Word>> {
    precision.integer(&(n * 10_i64.pow(power)))
}

fn cut(n: &BigInt, power: u32, precision: Precision) -> Outcome<Vec<Word>> {
    precision.integer(&(n / 10_i64.pow(power)))
}

fn rounded(n: &BigInt, power: u32, precision: Precision) -> Outcome<Vec<Word>> {
    precision.integer(&Exact::of(n.clone()).over(&Exact::of(10_i64.pow(power)))?.nearest())
}

fn remainder(n: &BigInt, power: u32, _: Precision) -> Outcome<Vec<Word>> {
    let digits = (n.abs() % 10_i64.pow(power)).to_u64().unwrap() * 10_u64.pow(12 - power);
    Ok(vec![Word::operand(u64::from_str_radix(&digits.to_string(), 16).unwrap())])
}

fn saved(n: &BigInt, power: u32, precision: Precision) -> Outcome<Vec<Word>> {
    Ok([remainder(n, power, precision)?, cut(n, power, precision)?].concat())
}

impl State {
    fn scale_finally(&mut self, power: fn(&mut State) -> Outcome<i64>) -> Outcome {
        let mut quotient = self.clone();
        self.scale(power, remainder)?;
        quotient.scale(power, |n, power, _| cut(n, power, Double))?;
        let is_lost = quotient.pop_number()?.value.sign().is_ne();
        if is_lost { self.set_flag(OVERFLOW_FLAG, true) } else { Ok(()) }
    }

    fn pop_pair(&mut self) -> Outcome<(Number, Number, Precision)> {
        let (a, b) = (self.pop_number()?, self.pop_number()?);
        let precision = a.precision.max(b.precision);
        Ok((b, a, precision))
    }

    /// An operator whose single result need not be normalised, and stays an integer if it can.
    fn exactly(&mut self, operation: fn(&Exact, &Exact, Precision) -> Outcome<Exact>) -> Outcome {
        let (b, a, precision) = self.pop_pair()?;
        let result = operation(&b.value, &a.value, precision)?;
        let words = match Single.integer(&result.cut()) {
            Ok(words) if a.is_integer && b.is_integer => words,
            _ if precision == Double => result.to_result(Double)?,
            _ => result.to_single_gradually().inspect(|_| self.any_spelling = true)?,
        };
        self.give(Ok(words))
    }

    /// An operator that does what `ordinary` does, unless that would round the result of two integers.
    fn keeping_digits(&mut self, ordinary: &str, operation: fn(&Exact, &Exact) -> Exact) -> Outcome {
        let (b, a, _) = self.clone().pop_pair()?;
        let result = operation(&b.value, &a.value);
        if !(a.is_integer && b.is_integer) || Single.integer(&result.cut()).is_ok() {
            return model(ordinary).expect("it has a model")(self);
        }
        self.pop_pair().and_then(|_| self.give(result.to_result(Double)))
    }

    fn compare(&mut self, holds: fn(Ordering) -> bool) -> Outcome {
        let (b, a, _) = self.pop_pair()?;
        self.give_value(holds(b.value.minus(&a.value).sign()))
    }

    fn change(&mut self, operation: fn(Vec<Word>, Exact) -> Outcome<Vec<Word>>) -> Outcome {
        let words = self.pop_item();
        let value = Number::from_words(&words)?.value;
        self.give(operation(words, value))
    }

    fn scale(
        &mut self,
        power: fn(&mut State) -> Outcome<i64>,
        operation: fn(&BigInt, u32, Precision) -> Outcome<Vec<Word>>,
    ) -> Outcome {
        let power = power(self)?;
        require((0..=12).contains(&power), Cause::InvalidOperand)?;
        let Number { value, precision, .. } = self.pop_number()?;
        let n = value.rounded();
        Double.integer(&n)?;
        self.give(operation(&n, power as u32, precision))
    }
}
