//! Seeded properties of the reader.

use b6700_microcode::datum::{Special, real};
use b6700_microcode::number::MAX_INTEGER;
use b6700_scheme::{Datum, DatumKind, read};
use b6700_source::Span;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const PIECES: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "#(",
    "'",
    "`",
    ",",
    ",@",
    ".",
    "\"",
    "|",
    "\\",
    "#\\",
    "#;",
    "#|",
    "|#",
    ";",
    "\n",
    " ",
    "#",
    "#t",
    "#x",
    "x",
    "1",
    "-",
    "e",
    "/",
    "99999999999",
    "λ",
    "\u{2FFFF}",
];
const SEPARATORS: &[&str] = &["  ", "\n", "\t", " ; a (comment\n", " #| one #| in |# another |# ", " #;(a datum) "];

fn datum(kind: DatumKind) -> Datum {
    Datum { kind, span: Span::default() }
}

fn atoms(text: &'static str) -> impl Strategy<Value = Datum> {
    let largest = MAX_INTEGER as i64;
    prop_oneof![
        select(&[Special::False, Special::True][..]).prop_map(DatumKind::Special),
        (-largest..=largest).prop_map(DatumKind::Integer),
        (-9.0..9.0, -40..60).prop_map(|(digits, power)| DatumKind::Real(real(digits * 10f64.powi(power)).unwrap())),
        text.prop_map(|text| DatumKind::Character(text.chars().next().unwrap_or('a'))),
        text.prop_map(DatumKind::String),
        text.prop_map(|name| DatumKind::Symbol(name.into())),
    ]
    .prop_map(datum)
}

/// Data whose characters, strings and symbols are made from texts that match a pattern.
fn data(text: &'static str) -> impl Strategy<Value = Datum> {
    atoms(text).prop_recursive(4, 40, 5, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(|elements| DatumKind::List(elements, None)),
            (vec(inner.clone(), 1..4), atoms(text)).prop_map(|(front, tail)| DatumKind::List(front, Some(tail.into()))),
            vec(inner, 0..5).prop_map(DatumKind::Vector),
        ]
        .prop_map(datum)
    })
}

/// All that there is to a datum but its spans, by other means than its own way of being written.
fn structure(datum: &Datum) -> String {
    let all = |elements: &[Datum]| elements.iter().map(structure).collect::<Vec<_>>();
    match &datum.kind {
        DatumKind::List(elements, tail) => format!("list {:?} {:?}", all(elements), tail.as_deref().map(structure)),
        DatumKind::Vector(elements) => format!("vector {:?}", all(elements)),
        atom => format!("{atom:?}"),
    }
}

fn read_all(text: &str) -> Vec<String> {
    read(text, 0).unwrap_or_else(|error| panic!("{text}: {error:?}")).iter().map(structure).collect()
}

fn with_its_parts(datum: &Datum) -> Vec<&Datum> {
    let parts = match &datum.kind {
        DatumKind::List(elements, tail) => elements.iter().chain(tail.as_deref()).collect(),
        DatumKind::Vector(elements) => elements.iter().collect(),
        _ => Vec::new(),
    };
    parts.into_iter().flat_map(with_its_parts).chain([datum]).collect()
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(6700), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_reads_back(datum in data("[\\x01-\\x7fé-λ😀]{0,5}")) {
        prop_assert_eq!(read_all(&datum.to_string()), [structure(&datum)]);
    }

    #[test]
    fn spaces_and_comments_change_nothing(datum in data("[a-z][a-z0-9?!-]{0,4}"), separator in select(SEPARATORS)) {
        let spread = format!("{separator}{}{separator}", datum.to_string().replace(' ', separator));
        prop_assert_eq!(read_all(&spread), [structure(&datum)]);
    }

    #[test]
    fn each_span_covers_just_its_datum(datum in data("[ -~λ]{0,4}")) {
        let text = datum.to_string();
        for part in with_its_parts(&read(&text, 0).unwrap()[0]) {
            prop_assert_eq!(&text[part.span.range()], part.to_string());
        }
    }

    #[test]
    fn a_list_that_is_cut_short_is_refused(datum in data("[ -~]{0,4}"), cut in any::<prop::sample::Index>()) {
        let text = format!("({datum})");
        prop_assert!(read(&text[..1 + cut.index(text.len() - 1)], 0).is_err());
    }

    #[test]
    fn any_text_is_read_or_refused_at_a_place_in_it(pieces in vec(select(PIECES), 0..12)) {
        let text = pieces.concat();
        match read(&text, 0) {
            Ok(data) => {
                let written: Vec<_> = data.iter().map(Datum::to_string).collect();
                prop_assert_eq!(read_all(&written.join(" ")), read_all(&text));
            }
            Err(error) => prop_assert!(text.get(error.span.range()).is_some() && !error.notes.is_empty(), "{error:?}"),
        }
    }
}

#[test]
fn abbreviations_and_dots_give_ordinary_lists() {
    assert_eq!(
        read_all("'a `(b ,c ,@d) (1 . (2 . [3])) #xff #b-101 #true"),
        read_all("(quote a) (quasiquote (b (unquote c) (unquote-splicing d))) (1 2 3) 255 -5 #t")
    );
}

#[test]
fn marks_cannot_nest_without_limit() {
    for mark in ["(", "'", "#(", "#;"] {
        assert_eq!(read(&mark.repeat(100_000), 0).unwrap_err().cause, "nested too deeply", "{mark}");
    }
}
