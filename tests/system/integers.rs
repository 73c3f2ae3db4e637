//! An integer expression is exact, or it faults.

use crate::common::run_algol;

const MAXINT: i128 = (1 << 39) - 1;

fn printed(program: &str) -> String {
    run_algol(program, &[], "").ok()
}

#[test]
fn products_under_mod_and_div_are_exact() {
    let power = "begin integer a, r; a := 1000000; r := a * a mod 7; outinteger(1, r); outreal(1, 2 ^ r) end";
    assert_eq!(printed(power), "1 2 ");
    assert_eq!(printed("begin outinteger(1, 123456789 * 987654321 mod 1000000007) end"), "259106859 ");
    let fermat = "begin integer procedure powmod(b, e, m); value b, e, m; integer b, e, m;
        powmod := if e = 0 then 1 else (if e mod 2 = 1 then b else 1) * powmod(b * b mod m, e div 2, m) mod m;
      outinteger(1, powmod(2, 1000002, 1000003)) end";
    assert_eq!(printed(fermat), "1 ");

    let generator = "begin integer x, i; x := 1;
      for i := 1 step 1 until 50 do x := (1103515245 * x + 12345) mod 2147483648; outinteger(1, x) end";
    let wanted = (0..50).fold(1u64, |x, _| (1_103_515_245 * x + 12345) % (1 << 31));
    assert_eq!(printed(generator), format!("{wanted} "));
}

#[test]
fn what_cannot_be_exact_faults_and_a_real_may_round() {
    let program = |statement| format!("begin integer i, n; integer array a[0:9]; n := 999999999; {statement} end");
    for statement in [
        "for i := 549755813886 step 1 until 549755813887 do ",
        "i := n * n - (n * n - 1)",
        "a[n * n - (n * n - 1)] := 1",
        "i := n * n * n * n mod 7",
        "i := n * n div 2",
    ] {
        assert!(run_algol(&program(statement), &[], "").failed(1).starts_with("integer overflow"), "{statement}");
    }
    assert_eq!(printed(&program("if n * n + 1 > n * n then outreal(1, n * n)")), "9.99999998e17 ");
}

/// The text of an expression in a, b and c, its exact value, and whether any step on the way outgrew a word.
fn random_expression(random: &mut fastrand::Rng, values: &[i128; 3], depth: u32) -> Option<(String, i128, bool)> {
    if depth == 0 || random.u8(..5) == 0 {
        let which = random.usize(..3);
        return Some((["a", "b", "c"][which].to_owned(), values[which], false));
    }
    let (left, x, left_grew) = random_expression(random, values, depth - 1)?;
    let (right, y, right_grew) = random_expression(random, values, depth - 1)?;
    let (sign, value) = match random.u8(..6) {
        0 => ("+", x.checked_add(y)?),
        1 => ("-", x.checked_sub(y)?),
        2 | 3 => ("*", x.checked_mul(y)?),
        4 => ("div", x.checked_div(y)?),
        _ => ("mod", x.checked_rem(y)?),
    };
    Some((format!("({left} {sign} {right})"), value, left_grew || right_grew || value.abs() > MAXINT))
}

/// Each case is a task, so that a fault ends only that one.
#[test]
fn random_expressions_near_the_largest_integer_are_exact_or_fault() {
    let (mut random, mut cases) = (fastrand::Rng::with_seed(39), Vec::new());
    let mut program = "begin integer a, b, c, r; task t;\n".to_owned();
    let mut statements = String::new();
    while cases.len() < 600 {
        let values = [(); 3].map(|()| {
            let size = *random.choice(&[9, 1 << 19, 1 << 20, 1 << 38, MAXINT]).unwrap();
            (size - random.i128(0..=size.min(1000))) * random.choice([1, 1, -1]).unwrap()
        });
        let Some((text, value, grew)) = random_expression(&mut random, &values, 3) else { continue };
        let Some((other, other_value, other_grew)) = random_expression(&mut random, &values, 2) else { continue };
        let (text, value, grew) = match random.u8(..3) {
            0 => (format!("if {text} < {other} then 1 else 0"), (value < other_value).into(), grew || other_grew),
            _ => (text, value, grew),
        };
        let (number, [a, b, c]) = (cases.len(), values);
        program += &format!("procedure p{number}; begin r := {text}; outinteger(1, r) end;\n");
        statements += &format!("a := {a}; b := {b}; c := {c}; process p{number} [t]; join(t); newline(1);\n");
        cases.push((format!("{text} with {values:?}"), value, grew));
    }
    let outcome = run_algol(&format!("{program}{statements} end"), &[], "");
    assert_eq!(outcome.stdout.lines().count(), cases.len(), "{outcome}");
    let mut exact_beyond_a_word = 0;
    for ((text, value, grew), line) in cases.iter().zip(outcome.stdout.lines()) {
        assert!(line.trim() == value.to_string() || (line.is_empty() && *grew), "{text} is {value}, not `{line}`");
        exact_beyond_a_word += usize::from(*grew && !line.is_empty());
    }
    assert!(exact_beyond_a_word > 50, "{exact_beyond_a_word}");
    assert!(outcome.stderr.lines().all(|line| line.starts_with("  ") || line.starts_with("integer overflow")));
}
