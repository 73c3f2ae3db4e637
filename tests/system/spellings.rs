//! Programs as other compilers spelt them, and files as people save them.

use crate::common::{Folder, run_algol};

/// A program with each symbol that has several spellings between `$` and `$`, and each keyword after a `@`.
const PROGRAM: &str = "@begin @comment every symbol, begin to finish$;$
  @integer i, $running total$$;$ @real x$;$ @Boolean p$;$ @integer @array a$[$1$:$3$]$$;$
  @switch s $:=$ done$;$
  @real @procedure scaled(v) by$:$ (n)$;$ @value v, n$;$ @real v$;$ @integer n$;$
  @begin @own @integer uses$;$ scaled $:=$ v $*$ 2 $^$ n @end of scaled$;$
  @procedure show(b, text, l)$;$ @Boolean b$;$ @string text$;$ @label l$;$
    @if b @then $outstring$(1, text) @else @goto l$;$
  @for i $:=$ 1 @step 1 @until 3, 3 @while @false @do a$[$i$]$ $:=$ 17 $div$ i$;$
  $running total$ $:=$ a$[$1$]$ + a$[$2$]$ + a$[$3$]$$;$
  x $:=$ scaled(1.5$ten$2, 3) + $ten$-1$;$
  p $:=$ $not$ (x $<=$ 0 $or$ x $>=$ 2$ten$+3) $and$ x $!=$ 1 $impl$ @true $equiv$ 1 < 2$;$
  $outinteger$(1, $running total$)$;$ $outreal$(1, x)$;$
  show(p, $open$end; comment$close$, done)$;$
  @goto s$[$1$]$$;$
  $outinteger$(1, 0)$;$
done$:$ @end";
const PRINTED: &str = "30 1200.1 end; comment";

/// The program with these spellings, and the manual's for the rest.
fn respelt(keyword: fn(&str) -> String, spellings: &[(&str, &str)]) -> String {
    let usual = [("ten", "e"), ("open", "\""), ("close", "\""), ("running total", "total")];
    let marked = |text: &str| {
        let mut pieces = text.split('@');
        let first = pieces.next().unwrap().to_owned();
        pieces.fold(first, |done, piece| {
            let (word, rest) = piece.split_at(piece.find(|c: char| !c.is_alphabetic()).unwrap_or(piece.len()));
            done + &keyword(word) + rest
        })
    };
    let spelt = |symbol: &str| match spellings.iter().chain(&usual).find(|(name, _)| *name == symbol) {
        Some((_, spelling)) => marked(&spelling.replace("@@", "\0")).replace('\0', "@"),
        None if ["div", "not", "or", "and", "impl", "equiv"].contains(&symbol) => keyword(symbol),
        None => symbol.to_owned(),
    };
    PROGRAM.split('$').enumerate().map(|(n, piece)| if n % 2 == 0 { marked(piece) } else { spelt(piece) }).collect()
}

/// Pairs of a symbol and its spelling, from a list of them with spaces between.
fn pairs(list: &str) -> Vec<(&str, &str)> {
    list.split_whitespace().collect::<Vec<_>>().chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

fn underlined(word: &str) -> String {
    word.chars().flat_map(|letter| [letter, '\u{332}']).collect()
}

#[test]
fn one_program_prints_the_same_in_every_spelling() {
    let plain: fn(&str) -> String = str::to_owned;
    let quoted: fn(&str) -> String = |word| format!("'{}'", word.to_uppercase().replace("GOTO", "GO TO"));
    let report = pairs("* × div ÷ ^ ↑ <= ≤ >= ≥ != ≠ not ¬ and ∧ or ∨ impl ⊃ equiv ≡ ten ⏨ open ‘ close ’");
    let punched = ":= .= ; ., : .. [ (/ ] /) div '/' ^ @power <= @notgreater >= @notless != @notequal ten ' \
                   open '(' close ')' outstring OUTSTRING outinteger OUTINTEGER outreal OUTREAL";
    let usual = respelt(plain, &[]);
    let texts = [
        usual.to_uppercase().replace("END; COMMENT", "end; comment"),
        respelt(str::to_uppercase, &[]) + ".\nThe END.",
        respelt(|word| word[..1].to_uppercase() + &word[1..], &[]),
        respelt(|word| if word == "begin" { word.to_uppercase() } else { word.replace("goto", "go to") }, &[]),
        respelt(plain, &report),
        respelt(plain, &pairs("div % ^ ** not ! and & or | impl -> equiv == ten #")),
        respelt(plain, &pairs("!= notequal impl implies ten ₁₀ open “ close ”")),
        format!("#lang algol60\n{}", respelt(plain, &pairs("!= ^= impl => not ~ open ` close '"))),
        format!("!ALGOL\n{}\n!KDF9\n", respelt(quoted, &pairs("!= \\= ten @@ open { close }"))),
        respelt(quoted, &pairs(punched)),
        respelt(|word| format!("'{word}'"), &pairs("div % != <> and /\\ or \\/")),
        respelt(|word| format!("\"{}\"", word.to_uppercase()), &pairs("open \"(\" close \")\"")),
        respelt(underlined, &report),
        respelt(|word| word.chars().flat_map(|letter| ['_', letter]).collect(), &[]),
        respelt(plain, &[("running total", "running total 2"), ("outreal", "outre al"), ("ten", " # ")]),
        respelt(quoted, &[("running total", "the real value"), ("outinteger", "out integer")]),
        respelt(plain, &[("running total", "running_total")]),
        format!("the program: {usual}; and here it stops, at 100% of its length"),
        format!(
            "procedure write(c, x); integer c; real x; outreal(c, x);\n{}",
            respelt(plain, &[("outreal", "write")])
        ),
        format!("\u{feff}{}", usual.replace("  ", "\t").replace('\n', " \t\r\n")),
        usual,
    ];
    for text in texts {
        let outcome = run_algol(&text, &[], "");
        assert!(outcome.stdout == PRINTED && outcome.stderr.is_empty(), "{text}\n{outcome}");
    }
}

#[test]
fn spaces_join_only_what_is_declared() {
    let text = "begin integer n, nmod2, call count, a 1;
        procedure call p; call count := call count + 1;
        n := 1 00 1; nmod2 := n mod 2; a1 := 5;
        first try: call p; if callcount < 2 then go to firsttry;
        outinteger(1, nmod2); outinteger(1, call count); outreal(1, a 1 + 0 . 2 5)
      end";
    assert_eq!(run_algol(text, &[], "").ok(), "1 2 5.25 ");
    let slip = run_algol("begin integer i j; i := 1; j := i end", &[], "").failed(3);
    assert!(slip.starts_with("expected `;` or `end` but found `j`"), "{slip}");
}

#[test]
fn marked_keywords_leave_the_words_free_and_case_matters() {
    let text = "'begin' 'integer' end, a, A; do: end := end + 1; 'if' end < 3 'then' 'go' 'to' do;
        a := 1; A := 7 'mod' 5; outinteger(1, 100 * end + 10 * a + A) 'end'";
    assert_eq!(run_algol(text, &[], "").ok(), "312 ");
}

#[test]
fn extensions_follow_the_keywords_into_capitals() {
    let text = "BEGIN DEFINE TEN = 10#; INTEGER I; I := TEN MOD 3; CASE I OF BEGIN ; OUTINTEGER(1, 2 * 3) END END";
    assert_eq!(run_algol(text, &[], "").ok(), "6 ");
}

#[test]
fn in_capitals_the_mcps_procedures_come_before_operators() {
    let text = "BEGIN TASK T; CLOSURE F, G; PROCEDURE W; IF SAME(F, G) THEN OUTINTEGER(1, CBON(7)); PROCESS W [T]; JOIN(T) END";
    assert_eq!(run_algol(text, &[], "").ok(), "3 ");
}

#[test]
fn extensions_declare_names_with_spaces() {
    let text = "begin define max size = 3 #, one more = 4 #; double big one, other one; task my task; event all done;
        double array long row[1:max size]; procedure work; cause(all done);
        process work [my task]; wait(all done); join(my task);
        long row[max size] := big one := one more; outdouble(1, long row[3] + big one + other one)
      end";
    assert_eq!(run_algol(text, &[], "").ok(), "8 ");
}

#[test]
fn a_product_never_becomes_a_power_unannounced() {
    let run = |text: &str| run_algol(text, &[], "");
    assert_eq!(run("begin integer i; i ← 2 * 3; outinteger(1, i ↑ 2) end").ok(), "36 ");
    assert_eq!(run("BEGIN INTEGER I; I ← 2 * 3 × 5; OUTINTEGER(1, I) END").ok(), "40 ");
    let doubtful = run("BEGIN INTEGER I; I ← 2 * 3; OUTINTEGER(1, I) END");
    assert!(doubtful.failed(3).starts_with("ambiguous `*` at test.alg:1"));
    for slip in ["BEGIN INTEGER SUM; SUM := 2 * 3; OUTINTEGER(1, Sum) END", "BEGIN OUTINTEGER(1, 2 * MAX(1, 3)) END"] {
        let message = run(slip).failed(3);
        assert!(message.starts_with("undeclared identifier") && message.contains("--dialect burroughs"), "{message}");
    }
}

#[test]
fn strings_nest_or_have_escapes() {
    let text = "begin outstring(1, `a `b' c'); outstring(1, {{d}␣\\n}); outstring(1, \"\\x41\\102\\r\" \"e\nf\") end";
    assert_eq!(run_algol(text, &[], "").ok(), "a `b' c{d} \nAB\re\nf");
}

#[test]
fn a_percent_sign_is_read_in_the_way_that_makes_a_program() {
    let program = |line: &str| format!("begin integer a, b; b := 2;\n{line}\n; outinteger(1, a) end");
    assert_eq!(run_algol(&program("a := (7 % b)"), &[], "").ok(), "3 ");
    assert_eq!(run_algol(&program("a := 7 % days in a week"), &[], "").ok(), "7 ");
    assert_eq!(run_algol(&program("a := 7 % days"), &[], "").ok(), "7 ");

    let either = program("a := 7 % b");
    let refusal = run_algol(&either, &[], "").failed(3);
    assert!(refusal.starts_with("ambiguous `%` at test.alg:2:8") && refusal.contains("`--dialect plain`"), "{refusal}");
    let with_and = "begin integer total, count; count := 2; if true & true then\ntotal := total + 6  % count\nend";
    assert!(run_algol(with_and, &[], "").failed(3).starts_with("ambiguous `%`"));
    assert_eq!(run_algol(&either, &["--dialect", "plain"], "").ok(), "7 ");
    assert_eq!(run_algol(&either, &["--dialect", "marst"], "").ok(), "3 ");

    let mixed = run_algol("% Halves.\nbegin integer a;\na := 7 % 2;\na := 1 end", &[], "").failed(3);
    assert!(mixed.contains("The `%` at line 3 was read as a comment. For `div`, use `--dialect marst`."), "{mixed}");
}

#[test]
fn every_command_that_compiles_takes_a_dialect() {
    let folder = Folder::with(&[("p.alg", "BEGIN OUTINTEGER(1, 2 * 3) END."), ("quit", "quit\n")]);
    assert_eq!(folder.b6700(&["run", "p.alg"]).ok(), "6 ");
    assert_eq!(folder.b6700(&["run", "p.alg", "--dialect", "burroughs"]).ok(), "8 ");
    for command in [&["run"][..], &["boot"], &["build"], &["debug", "--script", "quit"]] {
        folder.b6700(&[command, &["p.alg", "--dialect", "stropped"]].concat()).failed(3);
    }
    assert!(folder.b6700(&["run", "p.alg", "--dialect", "cobol"]).failed(2).contains("marst"));
}

#[test]
fn positions_are_those_of_the_text_as_typed() {
    let message = run_algol("'BEGIN' 'REAL' a b;\n  a b := 2 × 1⏨3 ↑ y\n'END'", &[], "").failed(3);
    assert!(message.starts_with("undeclared identifier at test.alg:2:20"), "{message}");
    let (begin, end) = (underlined("begin"), underlined("end"));
    let message = run_algol(&format!("#lang x\n{begin} prints(`a\nb');\n  print(1 ÷ 0)\n{end}"), &[], "").failed(1);
    assert!(message.starts_with("divide by zero at test.alg:4") && message.contains("1 ÷ 0"), "{message}");
}

#[test]
fn what_is_wrong_in_every_dialect_is_refused() {
    for (text, cause) in [
        ("begin real x) and also: (y; x := y end", "expected `;` or `end`"),
        ("begin begin end end; outinteger(1, 1) end", "text after the end of the program"),
        ("begin outinteger(1, 1) end; outinteger(1, 2)", "statement after the end of the program"),
        ("begin real e1; e1 := 1; outreal(1, e1 + e2) end", "undeclared identifier"),
        ("'BEGIN' 'INTEGRE' i; 'END'", "unknown keyword"),
        ("begin outstring(1, `a `b') end", "string without an end"),
        ("begin outstring(1, \"\\xff\") end", "string that is not text"),
        ("begin real x; x := 2.5#x end", "expected `;` or `end`"),
        ("procedure p; begin end;", "empty program"),
        (&"word ".repeat(990_000), "too many words in a row"),
    ] {
        let message = run_algol(text, &[], "").failed(3);
        assert!(message.starts_with(cause), "{text}\n{message}");
    }
}

#[test]
fn what_is_legal_but_surely_a_slip_gets_a_warning() {
    for (statement, cause, printed) in [
        ("begin x := 1 end x := 2", "warning: statement in the comment after `end` at test.alg:1:32", "1 "),
        ("x := 1e-100", "warning: number too small at test.alg:1:20", "0 "),
    ] {
        let outcome = run_algol(&format!("begin real x; {statement}; outreal(1, x) end"), &[], "");
        assert!(outcome.stderr.starts_with(cause), "{outcome}");
        assert_eq!(outcome.ok_with_warnings(), printed);
    }
}

#[test]
fn hints_fit_the_mistake_and_quote_what_was_typed() {
    let refusals = [
        "begin integer n\n  n := 1 end",
        "begin integer procedure f(n); integer n; return n; f(1) end",
        "begin integer n; n := 1 + ! end",
    ];
    insta::assert_snapshot!(refusals.map(|text| run_algol(text, &[], "").failed(3)).join("\n"));
}

#[test]
fn print_takes_a_real_beyond_the_integers() {
    assert_eq!(run_algol("begin print(1e20) end", &[], "").ok(), "1e20");
}

#[test]
fn other_systems_procedures_read_and_write() {
    let text = "begin
        print(read + read); SPACE(2); print(maxint); TAB; PRINTTEXT(`x'); NLCR;
        prints(`a'); printn(1e-100); printsln(`b'); printnln(-2.5);
        SYSACT(1, 6, 120); SYSACT(1, 14, 2); space(1); newline(1);
        ABSFIXT(4, 0, -56.789); FIXT(4, 1, -56.789); FIXT(2, 0, 0); FIXT(1, 3, 0.0126); FIXT(2, 1, 9.96); NLCR;
        FIXT(0, 2, 0.004); FIXT(0, 2, 0.006); FIXT(1, 13, 1.5); FIXT(1, 0, 12); NLCR;
        FLOT(3, 2, -1234.5); FLOT(2, 1, 0.0996); FLOT(1, 1, 0); NLCR;
        print(entier(2147483647 * rand + 0.5)); space(1); print(entier(2147483647 * random + 0.5))
      end";
    let first = 123_456_789 * 16807u64 % 2_147_483_647;
    let lines = [
        "3.5  549755813887\tx\na0b\n-2.5\n\n\n ",
        "   57   -56.8  +0  +.013 +10.0 ",
        "+.00 +.01 +1.5000000000000 +.1200000000000e+  2 ",
        "-.123e+ 4 +.10e+0 +.0e+0 ",
        &format!("{first} {}", first * 16807 % 2_147_483_647),
    ];
    assert_eq!(run_algol(text, &[], "1 2.5").ok_with_warnings(), lines.join("\n"));
}

#[test]
fn files_and_input_may_be_saved_in_any_way() {
    let ways: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.trim_end().replace(' ', "\t").replace('\n', " \t\r\n")).into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let program = "begin integer a, b;\nininteger(0, a); ininteger(0, b);\noutinteger(1, a + b)\nend\n";
    let folder = Folder::with(&[("p.alg", program)]);
    folder.b6700(&["build", "p.alg"]).ok();
    let assembly = folder.b6700(&["dis", "p.obj"]).ok();
    let microcode = crate::common::text_of(crate::common::repository("os/programs/microcode/gcd.mc"));
    for saved in ways {
        folder.write("p.alg", saved(program));
        folder.write("q.asm", saved(&assembly));
        folder.write("gcd.mc", saved(&microcode));
        folder.write("script", saved("break p.alg:3\ncontinue\nprint a + b\n"));
        for file in ["p.alg", "q.asm"] {
            assert_eq!(folder.b6700_given(&["run", file, "--microcode", "gcd.mc"], saved("40\n2\n")).ok(), "42 ");
        }
        let session = folder.b6700_given(&["debug", "p.alg", "--script", "script"], saved("40\n2\n")).ok();
        assert!(session.trim_end().ends_with("42"), "{session}");
    }
}
