//! Random programs, transformed at random divisions of their inputs, give what they gave before, or fault as they did.
//!
//! A program is three functions of a count `n`, a list `l` and a number `x`. Each calls only later ones, and itself with
//! a smaller `n` or a shorter `l`, so all of them end. `STAGING_SEEDS=100..200` tries other programs.

use crate::common::Outcome;
use crate::staging::{generated_by, stage, value_of};

const INPUTS: [&str; 3] = ["n", "l", "x"];

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    List,
}

#[derive(Clone, Copy)]
struct Function {
    name: &'static str,
    result: Type,
    counts_down: bool,
}

struct Writer {
    state: u64,
    /// The function being written, and then those after it.
    functions: Vec<Function>,
    variables: Vec<(&'static str, Type)>,
    may_recur: bool,
}

impl Writer {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % limit
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn program(&mut self) -> String {
        for name in ["f", "g", "h"] {
            let (result, counts_down) = (self.one_of(&[Type::Number, Type::List]), self.below(3) == 0);
            self.functions.push(Function { name, result, counts_down });
        }
        let mut text = String::new();
        while let Some(&Function { name, result, counts_down }) = self.functions.first() {
            self.variables = vec![("n", Type::Number), ("l", Type::List), ("x", Type::Number)];
            self.may_recur = false;
            let (test, base) = (if counts_down { "(<= n 0)" } else { "(null? l)" }, self.expression(result, 1));
            self.may_recur = true;
            text += &format!("(define ({name} n l x) (if {test} {base} {}))\n", self.expression(result, 3));
            self.functions.remove(0);
        }
        text
    }

    fn expression(&mut self, wanted: Type, depth: u32) -> String {
        if depth == 0 {
            let names: Vec<_> =
                self.variables.iter().filter(|(_, own)| *own == wanted).map(|(name, _)| *name).collect();
            let constants: &[_] = if wanted == Type::Number { &["0", "1", "3"] } else { &["'()", "'(2 1)"] };
            let choices = if self.below(4) == 0 { constants } else { &names };
            return self.one_of(choices).to_owned();
        }
        match self.below(8) {
            0 => self.fill("(if T E E)", wanted, depth),
            1 => {
                let variable = self.one_of(&[("a", Type::Number), ("x", Type::Number), ("pair", Type::List)]);
                let operand = self.expression(variable.1, depth - 1);
                self.variables.push(variable);
                let body = self.expression(wanted, depth - 1);
                self.variables.pop();
                format!("(let (({} {operand})) {body})", variable.0)
            }
            2..=4 => self.call(wanted, depth),
            _ => {
                let shapes: &[_] = match wanted {
                    Type::Number => {
                        &["(+ N N)", "(- N N)", "(remainder (* N N) 7)", "(quotient N N)", "(car L)", "(length L)"]
                    }
                    Type::List => &["(cons N L)", "(cons N L)", "(list N N)", "(append L L)", "(cdr L)"],
                };
                let shape = self.one_of(shapes);
                self.fill(shape, wanted, depth)
            }
        }
    }

    /// The numbers that are passed are kept small, and a recursion makes no longer lists, so static values are few.
    fn call(&mut self, wanted: Type, depth: u32) -> String {
        let own = self.functions[0];
        let callable = &self.functions[usize::from(!self.may_recur)..];
        let callable: Vec<_> = callable.iter().filter(|function| function.result == wanted).copied().collect();
        if callable.is_empty() {
            return self.expression(wanted, depth - 1);
        }
        let callee = self.one_of(&callable).name;
        let arguments = match (callee == own.name, own.counts_down) {
            (true, true) => "(- n 1) l (remainder N 3)",
            (true, false) => "(remainder N 3) (cdr l) (remainder N 3)",
            (false, _) => "(remainder N 3) L (remainder N 3)",
        };
        self.fill(&format!("({callee} {arguments})"), wanted, depth)
    }

    /// Puts a number for each `N`, a list for `L`, a test for `T`, and an expression of the wanted type for `E`.
    fn fill(&mut self, shape: &str, wanted: Type, depth: u32) -> String {
        let part = |character: char| match character {
            'N' => self.expression(Type::Number, depth - 1),
            'L' => self.expression(Type::List, depth - 1),
            'E' => self.expression(wanted, depth - 1),
            'T' => {
                let test = self.one_of(&["(null? L)", "(< N N)", "(or (= N 0) (null? L))", "(and (pair? L) (odd? N))"]);
                self.fill(test, wanted, depth)
            }
            _ => character.to_string(),
        };
        shape.chars().map(part).collect()
    }
}

/// Which inputs are early.
#[derive(Clone, Copy)]
struct Division(usize);

impl Division {
    fn split(self, items: [&str; 3]) -> (Vec<&str>, Vec<&str>) {
        let those =
            |early| (0..3).filter(|index| (self.0 >> index & 1 == 1) == early).map(|index| items[index]).collect();
        (those(true), those(false))
    }

    fn staging(self) -> String {
        let (early, late) = self.split(INPUTS);
        format!("((gen {}) {})", early.join(" "), late.join(" "))
    }
}

/// The value, or none for a fault.
fn result(outcome: Outcome) -> Option<String> {
    assert!(outcome.status <= 1, "{outcome}");
    (outcome.status == 0).then_some(outcome.stdout)
}

/// Gives whether the program had a value.
fn try_seed(seed: u64) -> bool {
    let mut writer = Writer { state: seed, functions: Vec::new(), variables: Vec::new(), may_recur: false };
    let source = writer.program();
    let values =
        [writer.one_of(&["1", "2", "3"]), writer.one_of(&["'(3)", "'(1 2)", "'(2 0 1)"]), writer.one_of(&["1", "2"])];
    let (first, second) = (Division(writer.below(8)), Division(writer.below(8)));
    let expected = result(value_of(&source, &values));
    let check = |program: &str, inputs: &[&str]| {
        assert_eq!(result(value_of(program, inputs)), expected, "seed {seed}, {values:?}:\n{source}\n{program}");
    };

    let operands: Vec<_> = (0..3).map(|index| if first.0 >> index & 1 == 1 { values } else { INPUTS }[index]).collect();
    for command in ["specialise", "compose"] {
        check(&stage(&source, &[command, &format!("(f {})", operands.join(" "))]).ok(), &first.split(values).1);
    }
    let generator = stage(&source, &["generate", "(f n l x)", &first.staging()]).ok();
    let regenerated = stage(&generator, &["regenerate", &first.staging(), &second.staging()]).ok();
    for (generator, division) in [(generator, first), (regenerated, second)] {
        let (early, late) = division.split(values);
        let program = generated_by(&generator, &early);
        assert!(!program.contains("interpret"), "seed {seed}: the regenerator gave up on\n{source}");
        check(&program, &late);
    }
    expected.is_some()
}

#[test]
fn random_programs_keep_their_meaning_at_random_divisions() {
    let seeds = std::env::var("STAGING_SEEDS").unwrap_or_else(|_| "1..13".to_owned());
    let (first, end) = seeds.split_once("..").expect("a range, such as 100..200");
    let outcomes: Vec<_> = (first.parse().unwrap()..end.parse().unwrap()).map(try_seed).collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false), "some programs should fault and some not");
}
