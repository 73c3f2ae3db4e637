//! What the assembler says about bad input.

use b6700_microcode::Firmware;
use b6700_object::Environment;
use b6700_source::Source;
use proptest::prelude::*;

use crate::fixture::{environment, seeded};
use crate::{assemble, assemble_in, rejection};

/// The first line of a rejection: its cause and place.
fn cause(text: &str) -> String {
    rejection(text).lines().next().unwrap().to_owned()
}

#[test]
fn mistakes_in_instructions_are_all_reported_in_one_run() {
    insta::assert_snapshot!(rejection(
        r#"program p
  integer total
  procedure q(x)
    BRUN top
  end
top:
  VALC totl
  VALC x
  VALK total
  outinteger 1, 2
  q
  ISOL 47
  ADD 1
  LT16 -1
  LT48 total
  NAMC top
  VALC [32,0]
  MSTR "open
  MPCW q.nowhere
  VALC q.x
end"#
    ));
}

#[test]
fn mistakes_in_declarations_are_explained() {
    insta::assert_snapshot!(rejection(
        r#"program p
  integer i = 1.5, i
  boolean b = 2
  word w at [3,2], v at [2,9] = 1
  label lost
  instruction twice k (x); end
  instruction TWICE (x); end
  instruction block (); end
  procedure q bare
    real x
    begin; end
  end
  twice 1, 2
end"#
    ));
}

#[test]
fn a_broken_declaration_raises_no_echoes() {
    insta::assert_snapshot!(rejection(
        r#"program p
  real procedure f(x)
  procedure g(value integer x)
    VALC x
  end g
  instruction h
  end
  constant k
  VALC k := 1
end"#
    ));
}

#[test]
fn literals_that_do_not_fit_are_refused() {
    for (literal, expected) in [
        ("549755813888", "literal too large for a word"),
        ("-99999999999999999999999", "literal too large for a word"),
        ("1e69", "literal too large for a word"),
        ("1e999", "literal too large for a word"),
        ("0x1000000000000", "literal too large for a word"),
        ("1e-60", "literal too small for a word"),
        ("1e-999", "literal too small for a word"),
        ("12ab", "malformed number"),
        ("1.", "malformed number"),
        ("4\"FG\"", "expected hexadecimal digits"),
        (r#""\q""#, "unknown escape"),
    ] {
        let cause = cause(&format!("program p; LT48 {literal}; end"));
        assert!(cause.starts_with(expected), "{literal}: {cause}");
    }
}

#[test]
fn blocks_must_pair() {
    let sources = [
        "",
        "% only a comment\nADD",
        "begin integer i; end",
        "system s; end",
        "program p\nprocedure q\nend",
        "program p\nprocedure q\nend p",
        "program p\nend\nADD",
        "program p\nprogram q\nend\nend",
        "program p bare\nend",
        "program p\nBRUN far\nsegment\nfar:\nend",
    ];
    insta::assert_snapshot!(sources.map(rejection).join("\n\n"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let program = |body: String| cause(&format!("program p\n{body}\nend"));
    let cells = |count| (0..count).map(|n| format!("word w{n}\n")).collect::<String>();
    for most in ["begin\n".repeat(29) + &"end\n".repeat(29), cells(2046), "ONE\n".repeat(24_572)] {
        assemble(&format!("program p\n{most}\nend"));
    }
    assert_eq!(program("begin\n".repeat(50_000) + &"end\n".repeat(50_000)), "nesting too deep at test.asm:31:1");
    assert_eq!(program(cells(2047)), "too many cells at test.asm:2048:6");
    assert_eq!(program("ONE\n".repeat(24_573)), "too much code for one segment at test.asm:1:1");
    let operands: Vec<_> = (0..32).map(|n| format!("a{n}")).collect();
    let wide = program(format!("instruction i ({}); end", operands.join(",")));
    assert_eq!(wide, "number of stack operands too large for a PCW at test.asm:2:1");
    let flood = rejection(&format!("program p\n{}end", "VALC nothing\n".repeat(50_000)));
    assert!(flood.ends_with("Only the first 20 errors are shown."), "{flood}");
}

/// Counting the operands of either would take minutes and gigabytes, if each instruction cost as much as all before it.
#[test]
fn long_runs_of_marks_or_of_cases_are_refused_for_their_size() {
    let environment = Environment::for_system(Firmware::standard().operators());
    for line in ["MKST\n", "CASE 1\n"] {
        let text = format!("system s\n{}{}end", "ONE\n".repeat(60_000), line.repeat(60_000));
        let rejection = assemble_in(&environment, &text).unwrap_err().0;
        assert!(rejection.starts_with("too much code for one segment"), "{rejection}");
    }
}

#[test]
fn includes_that_would_never_finish_are_refused() {
    let many = "include \"empty\"\n".repeat(300);
    let files = [("a", "include \"b\""), ("b", "include \"a\""), ("many", &many), ("empty", ""), ("closer", "end")];
    let including = |name| {
        let source = Source::decode("main", format!("program p; include \"{name}\"; end").as_bytes()).unwrap();
        b6700_asm::assemble(source, &files, &environment()).unwrap_err().0.lines().next().unwrap().to_owned()
    };
    assert_eq!(including("a"), "include cycle at b:1:1");
    assert_eq!(including("many"), "too many includes at many:255:1");
    assert_eq!(including("closer"), "`end` with nothing to close at closer:1:1");
    assert_eq!(including("absent"), "cannot include absent at main:1:12");
}

#[test]
fn includes_go_to_their_limits_and_no_further() {
    let texts: [_; 17] = std::array::from_fn(|n| (n.to_string(), format!("include \"{}\"", n.wrapping_sub(1))));
    let mut files = texts.each_ref().map(|(name, text)| (name.as_str(), text.as_str()));
    files[0].1 = "ONE";
    let cause = |body: String| {
        let source = Source::decode("main", format!("program p;{body};end").as_bytes()).unwrap();
        let rejection = b6700_asm::assemble(source, &files, &environment()).err()?;
        rejection.0.split(" at ").next().map(str::to_owned)
    };
    let nested = |depth: usize| cause(format!("include \"{}\"", depth - 1));
    assert_eq!([nested(16), nested(17)], [None, Some("includes nested too deep".into())]);
    let repeated = |count| cause("include \"0\";".repeat(count));
    assert_eq!([repeated(255), repeated(256)], [None, Some("too many includes".into())]);
    let padded = |size: usize| cause(" ".repeat(size - "program p;include \"0\";endONE".len()) + "include \"0\"");
    assert_eq!([padded(8 << 20), padded((8 << 20) + 1)], [None, Some("source too large".into())]);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "procedure", "instruction", "begin", "end", "thunk", "integer", "label", "string", "constant", "segment", "include",
    "bare", "at", "name", "entry", "control", "a", "b", "é", "VALC", "MPCW", "BRUN", "LT16", "MSTR", "[2,2]", "[", "]",
    "(", ")", ",", ".", ":", "=", "%", "\"", "\\", "4\"", "0x", "1", "-", "e", "\u{A0}", ";", ";", "\n", "\n", "\n",
    "\n",
];

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_jumble_is_built_or_refused_with_a_place(
        pieces in prop::collection::vec((prop::sample::select(PIECES), prop::bool::weighted(0.8)), 0..14)
    ) {
        let body: String = pieces.iter().flat_map(|&(piece, spaced)| [piece, if spaced { " " } else { "" }]).collect();
        if let Err(rejection) = assemble_in(&environment(), &format!("program p\n{body}\nend")) {
            let first = rejection.0.lines().next().unwrap();
            prop_assert!(first.contains(" at test.asm:") && !first.starts_with(' '), "{}", rejection);
        }
    }
}
