//! Seeded properties of the scanner and the parser.

use b6700_microcode::number::{from_integer, to_f64};
use b6700_microcode::word::Word;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::{PROGRAMS, SYSTEM, compile, compile_in, words};

/// A program with every construct, and a space between any two symbols.
const SAMPLE: &str = "begin define d ( v ) = v + 1 # ; integer i ; real x ; Boolean b ; task t ; own array a [ 1 : 2 ] ;
    switch s := l , if b then l else s [ 1 ] ;
    real procedure f ( y , g , u ) ; value y ; real y ; procedure g ; begin g ( u [ 1 ] , \"text\" ) ; f := u ^ y end ;
    procedure p ; goto s [ i ] ;
    l : for i := 1 step i until 3 , 4 while b do x . [ 7 : i ] := a [ d ( i ) ] mod 2 ;
    if not b impl x <= 4\"F\" then begin array c [ i : 9 ] ; c [ 1 ] := f ( 1.5e3 , outreal , a ) end else process p [ t ] ;
    case i of begin while b do p ; do i := integer ( x ) until true end end";

/// Likewise a deck.
const DECK: &str = "BEGIN FILE OUT P 1 ( 2 , 15 , SAVE 1 ) ; FORMAT F ( 2 ( I2 , \"A\" ) / * F8.2 ) ; ALPHA I ; LABEL E ;
    SAVE ARRAY A [ 0 : 1 , 0 : 9 ] ; LIST L ( FOR I ~ 1 STEP 1 WHILE I { 3 DO [ I , A [ 0 , * ] ] ) ;
    SWITCH FORMAT S ~ F , ( X2 ) ; PROCEDURE Q ( R , G ) ; ARRAY R [ * ] ; FILE G ; READ ( G [ NO ] , 8 , R [ * ] ) [ E : E ] ;
    E : THRU 2 DO WRITE ( P [ DBL ] , S [ I ~ I & \"B\" [ 1 : 2 : 3 ] ] , L ) ; Q ( A [ I , * ] , P ) ;
    FILL A [ 1 , * ] WITH - 1 , OCT7 ; WRITE ( P , < A6 > , I . [ 6 : 6 ] * @2 ) END .";

fn config() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(6700), failure_persistence: None, ..Config::default() }
}

/// Any text is either compiled, or refused with a place.
fn answer(text: &str) -> Result<(), TestCaseError> {
    for environment in [&*PROGRAMS, &*SYSTEM] {
        if let Err(report) = compile_in(environment, text, &[]) {
            prop_assert!(report.0.lines().next().is_some_and(|first| first.contains(" at test.alg:")), "{report}");
        }
    }
    Ok(())
}

/// The word that the compiler makes of an expression, which must need LT48.
fn literal(text: &str) -> Word {
    let object = compile(&format!("begin NOOP; NOOP; CBON({text}) end"));
    words(&object)[0][1].with(Word::TAG, 0)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_characters_get_an_answer(text in "(begin )?([ -~\n]|\\PC){0,60}") {
        answer(&text)?;
    }

    #[test]
    fn any_cards_get_an_answer(text in "\\$\n(BEGIN |FORMAT F\\(|END| {60}|[ -~\n\t]|\\PC){0,60}") {
        answer(&text)?;
    }

    #[test]
    fn a_damaged_program_gets_an_answer(
        sample in select(vec![SAMPLE, DECK]),
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut symbols: Vec<_> = sample.split_whitespace().collect();
        for (place, other, edit) in edits {
            let (place, other) = (place.index(symbols.len()), *other.get(&symbols));
            match edit % 3 {
                0 => symbols[place] = "",
                1 => symbols[place] = other,
                _ => symbols.insert(place, other),
            }
        }
        answer(&symbols.join(" "))?;
    }

    #[test]
    fn layout_and_remarks_change_nothing(gaps in prop::collection::vec(select(&[" ", "\t", "\r\n", "\n\n  ", " % end; \"\n"][..]), 1..30)) {
        let spaced: String = SAMPLE.split_whitespace().zip(gaps.iter().cycle()).flat_map(|(symbol, gap)| [symbol, gap]).collect();
        prop_assert_eq!(words(&compile(&spaced)), words(&compile(SAMPLE)));
    }

    #[test]
    fn a_number_becomes_the_nearest_word(digits in 100_000..u64::MAX, point in 0..6usize, exponent in -40..45) {
        let digits = digits.to_string();
        let text = format!("{}.{}1e{exponent}", &digits[..point], &digits[point..]);
        let (word, exact) = (literal(&text), text.parse::<f64>().unwrap());
        let last_place = to_f64(word.with(b6700_microcode::layout::MANTISSA, 1));
        prop_assert!((to_f64(word) - exact).abs() <= 0.5001 * last_place, "{text} became {}", to_f64(word));
    }

    #[test]
    fn operators_bind_as_the_report_says(a in 1..99i64, b in 1..99i64, c in 1..9i64, d in 1..99i64, e in 0..4u32) {
        let expected = -a * b / c.pow(e) - d + a % d * b - 1_000_000;
        let text = format!("-{a} * {b} div {c} ^ {e} - {d} + {a} mod {d} * {b} - 1000000");
        prop_assert_eq!(Some(literal(&text)), from_integer(expected));
    }
}
