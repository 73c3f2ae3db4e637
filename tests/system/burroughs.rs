//! Decks of Burroughs Extended ALGOL: how cards are read, what READ and WRITE do, and what is refused.

use crate::common::{Folder, Outcome, repository, run_algol, text_of};

/// Runs statements among some files and variables.
fn run(declarations: &str, statements: &str, input: &str) -> Outcome {
    let files = "FILE IN CARD (2, 10); FILE OUT LINE 1 (2, 15);";
    let variables = "INTEGER I, J, K; REAL X, Y; BOOLEAN B; ARRAY A[0:9]; LABEL DONE, BAD;";
    let ending = "GO TO DONE; BAD: WRITE(LINE, <\"BAD\">); DONE: END.";
    run_algol(&format!("BEGIN {files}\n{variables}\n{declarations}\n{statements};\n{ending}"), &[], input)
}

fn printed(statements: &str, input: &str) -> String {
    run("", statements, input).ok()
}

#[test]
fn the_extensions_check_themselves_even_in_the_least_memory() {
    for memory in ["1048576", "32768"] {
        let deck = repository("tests/burroughs/language.alg");
        assert_eq!(Folder::new().b6700(&["run", deck.to_str().unwrap(), "--memory", memory]).ok(), "41 CHECKS\n");
    }
}

#[test]
fn the_deck_in_the_manual_prints_what_it_says() {
    let manual = text_of(repository("docs/burroughs.md")).replace("\r\n", "\n");
    let blocks: Vec<_> = manual.split("```text\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let [deck, input, output] = blocks[..] else { panic!("a deck, its input and its output") };
    assert_eq!(run_algol(deck, &[], input).ok(), output);
}

/// Cuts a text into cards of 72 columns, wherever that falls, and numbers them.
fn punched(text: &str) -> String {
    let cards = text.as_bytes().chunks(72).map(|card| String::from_utf8_lossy(card));
    cards.zip(1..).map(|(card, number)| format!("{card:72}DECK{number:04}\n")).collect()
}

#[test]
fn a_deck_means_the_same_however_it_is_punched() {
    let program = "BEGIN FILE OUT LINE 1 (2, 15); REAL LONGNAME; COMMENT 100% FINE; LONGNAME ~ 1234.5 | 2; \
                   IF LONGNAME ! 0 THEN WRITE(LINE, <\"A STRING  WITH BLANKS\", F7.1>, LONGNAME) END.";
    let mut decks: Vec<_> = (0..72).step_by(5).map(|shift| punched(&format!("{:shift$}{program}", ""))).collect();
    let numbered = decks[0].clone();
    decks.extend([
        program.to_owned(),
        program.to_lowercase(),
        program.replace('~', "←").replace('|', "×").replace('!', "≠"),
        program.replace('~', ":=").replace("; ", ";\t% A REMARK; END.\n"),
        format!("\u{feff}{}", numbered.replace('\n', "\r\n")),
        format!("?COMPILE\n LABEL  0000000000DECK\n$ CARD LIST\n{numbered}{}", format!("{:79}.\n", 1.5).repeat(20)),
    ]);
    let folder = Folder::new();
    let names: Vec<_> = (0..decks.len()).map(|number| format!("{number}.alg")).collect();
    names.iter().zip(&decks).for_each(|(name, deck)| folder.write(name, deck));
    let arguments: Vec<_> = std::iter::once("run").chain(names.iter().map(String::as_str)).collect();
    assert_eq!(folder.b6700(&arguments).ok(), "A STRING  WITH BLANKS 2469.0\n".repeat(decks.len()));
}

#[test]
fn a_string_that_runs_on_keeps_the_blanks_that_were_trimmed_from_its_card() {
    let deck = format!("BEGIN FILE OUT LINE 1 (2, 15);\n{:>69}\nB\">) END.", "WRITE(LINE, <\"A");
    assert_eq!(run_algol(&deck, &[], "").ok(), "A   B\n");
}

#[test]
fn places_are_those_of_the_text_as_typed() {
    let deck = |statement: &str| punched(&format!("{:72}{statement:>76} END.", "BEGIN ARRAY A[1:2]; INTEGER I;"));
    let message = run_algol(&deck("I ~ NOWHERE"), &[], "").failed(3);
    assert!(message.starts_with("undeclared identifier at test.alg:2:70"), "{message}");
    let message = run_algol(&deck("A[3] ~ 1000000"), &[], "").failed(1);
    assert!(message.starts_with("invalid index at test.alg:2"), "{message}");
}

#[test]
fn each_phrase_writes_its_field() {
    let cases = [
        ("3I4", "12, -2.5, 0", "  12  -2   0"),
        ("I12, I2, I2", "549755813887, 100, -10", "549755813887****"),
        ("I5", "@20", "*****"),
        ("3F7.2", "3.14159, -0.006, 99.999", "   3.14  -0.01 100.00"),
        ("F3.2, F4.2, F5.2, F4.0", ".5, -.5, -.001, 12.5", ".50-.50 0.00 13."),
        ("F4.2", "12.5", "****"),
        ("F22.3", "1.25@15", "  1250000000000000.000"),
        ("F8.3, F8.3", "@-9, .0005", "   0.000   0.001"),
        ("3E11.3", "1234.5, -9.9996@-8, 0", "  1.235@+03 -1.000@-07  0.000@+00"),
        ("E19.12, E6.2", "1 / 3, 1", " 3.333333333300@-01******"),
        ("3R10.2", "12.5, 1.5@9, .0004", "     12.50  1.50@+09  4.00@-04"),
        ("S2, R6.1, S-1, R6.1", ".25, 30", "  25.0   3.0"),
        ("L6, L6, 2L1", "TRUE, FALSE, TRUE, FALSE", "  TRUE FALSETF"),
        ("A2, A8, O", "\"ABC\", \"SIXSIX\", \"7CHARS.\"", "BC  SIXSIX07CHARS."),
        ("X3, \"A\", T8, \"\"\", T2, I1, T9, D", "5", " 5 A   \"00000000"),
        ("*I*, X*, F*.*", "2, 3, 7, 8, 1, 4, 1, .5", "  7  8  0.5"),
        ("2(I1, 2(\"-\")), *(\"+\"), *(I1), \"!\"", "1, 2, 3, 0", "1--2--+++!"),
        ("I1, \" AND\", I2, \" NEVER\"", "1", "1 AND"),
        ("\"A\"//\"B\"/", "0", "A\n\nB\n"),
        ("\"<\", 2I2", "1, 2, 3", "< 1 2\n< 3"),
        ("\"HEAD\"/(X1, 2I2)", "1, 2, 3, 4", "HEAD\n  1 2\n  3 4"),
    ];
    let write = |(format, list, _): &(_, _, _)| format!("WRITE(LINE, <{format}>, {list});\nWRITE(LINE, <\"=\">);\n");
    let output = printed(&cases.iter().map(write).collect::<String>(), "");
    let wanted: Vec<_> = cases.iter().map(|case| case.2).collect();
    assert_eq!(output.split_terminator("\n=\n").collect::<Vec<_>>(), wanted);
}

#[test]
fn each_phrase_reads_its_field() {
    let cases = [
        ("I3, I3, I3", " 12-5    ", "12, -50, 0,"),
        ("3F5.2", " 1.5   125 &.25", "1.5, 1.25, 0.25,"),
        ("E10.2, E9.2, R5.1", " -1.5 @ 02  .1 @- 9 2.e1", "-150, 1.@-10, 20,"),
        ("E9.2, S1, 2R3.1", " 0.25,+021.5 15", "25, 15, 15,"),
        ("L5, X2, L3, T1, A2", " TRUE  F", "1, 0, 3123,"),
        ("I1/I1", "1\n2\n3\n", "1, 2, 3,"),
        ("A1, A1, A1", "aé\t", "17, 12, 48,"),
    ];
    let read =
        |(format, _, _): &(_, _, _)| format!("READ(CARD, <{format}>, X, Y, A[0]); WRITE(LINE, /, X, Y, A[0]);\n");
    let statements: String = cases.iter().map(read).collect();
    let input: String = cases.iter().map(|case| format!("{}\n", case.1)).collect();
    for input in [input.clone(), format!("\u{feff}{}", input.replace('\n', "\r\n").trim_end())] {
        let wanted: Vec<_> = cases.iter().map(|case| case.2).collect();
        assert_eq!(printed(&statements, &input).lines().collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn free_field_input_needs_no_columns() {
    let statements = "FOR I ~ 0 STEP 1 UNTIL 9 DO A[I] ~ 9; READ(CARD, /, K, A[*]);\nWRITE(LINE, /, K, A[*]);\n\
                      READ(CARD, /, X); WRITE(LINE, /, X)";
    let input = "2.6, -1.5@2 ,, / A REMARK, 7\n\n  3 @1 \"A\",%17\n.5 * 8\n123456.789012, 4";
    assert_eq!(printed(statements, input), "3, -150, 9, 3, 10, 17, 15, 0.5, 9, 9, 9,\n123456.78901,\n");
}

#[test]
fn the_paper_moves_after_a_line() {
    let statements = "WRITE(LINE[DBL], <\"A\">); WRITE(LINE); WRITE(LINE[NO], <\"B\">);\n\
                      WRITE(LINE[NO], <X2, \"C\">); WRITE(LINE[PAGE], <\"D\">); WRITE(LINE[PAGE]); WRITE(LINE[1], <\"E\">)";
    assert_eq!(printed(statements, ""), "A\n\n\nB C\nD\n\x0c\x0cE\n\x0c");
}

#[test]
fn action_labels_catch_the_end_and_bad_data() {
    let statements = "READ(CARD[NO], <A1>, I); SPACE(CARD, 1);\n\
                      WHILE TRUE DO BEGIN READ(CARD, <I2>, J) [DONE:BAD]; WRITE(LINE, <A1, I2>, I, J) END";
    assert_eq!(printed(statements, "Q\n 1\n 2"), "Q 1\nQ 2\n");
    assert_eq!(printed(statements, "Q\n 1\n X\n 3\n"), "Q 1\nBAD\n");
}

#[test]
fn files_formats_and_lists_are_passed_and_switched() {
    let declarations = "FORMAT OUT ONE (\"ONE\", 9I2), TWO (\"TWO\", 9I2); SWITCH FORMAT SF ~ ONE, (\"THREE\", 9I2);\n\
        LIST PAIRS (FOR I ~ 1, 3 DO [I, I + 1]), BOTH (K, PAIRS); SWITCH LIST SL ~ PAIRS, BOTH;\n\
        FILE OUT SPO 11 (1, 10); SWITCH FILE SW ~ LINE, SPO;\n\
        PROCEDURE SHOW(F, H, L); FILE F; FORMAT H; LIST L; WRITE(F, H, L, 0);\n\
        PROCEDURE THROUGH(P); PROCEDURE P; P(SW[0], TWO, BOTH);";
    let statements =
        "K ~ 7; SHOW(LINE, ONE, PAIRS); THROUGH(SHOW); WRITE(SW[0][DBL], SF[1], SL[1]); WRITE(SW[1], SF[0])";
    let outcome = run(declarations, statements, "");
    assert_eq!(outcome.stdout, "ONE 1 2 3 4 0\nTWO 7 1 2 3 4 0\nTHREE 7 1 2 3 4\n\n");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, "ONE\n"));
}

#[test]
fn tapes_and_disks_keep_records() {
    let declarations = "FILE TAPE 2 (2, 3); FILE STORE DISK RANDOM [20:100] \"MY\" \"DATA\" (2, 1, 30, SAVE 9);";
    let statements = "FOR I ~ 1 STEP 1 UNTIL 3 DO WRITE(TAPE, *, I, -I / 4, \"ABC\", 9); WRITE(TAPE, <I3>, 456);\n\
        READ REVERSE(TAPE, <X1, I2>, J); READ REVERSE(TAPE, 9, A[*]); WRITE(LINE, <I2, I2, F6.2, A4, I2>, J,\n\
        A[0], A[1], A[2], A[3]); REWIND(TAPE); SPACE(TAPE, 1); WRITE(TAPE, *, 8); CLOSE(TAPE, SAVE);\n\
        BEGIN FILE IN TAPE (1, 3); LABEL ENDED;\n\
          WHILE TRUE DO BEGIN READ(TAPE, *, X) [ENDED]; WRITE(LINE, /, X) END;\nENDED: END;\n\
        FOR I ~ 2000, 5 DO WRITE(STORE[I], *, I + 1); READ(STORE[2000], *, X); READ(STORE[5], *, Y);\n\
        WRITE(LINE, /, X, Y); CLOSE(STORE, PURGE); READ(STORE) [BAD]";
    assert_eq!(run(declarations, statements, "").ok(), "56 3 -0.750ABC 0\n1,\n8,\n2001, 6,\nBAD\n");
}

#[test]
fn a_row_serves_as_a_record() {
    let statements = "WRITE(A[*], <\"N=\", I3, \" WORDS\">, 123); WRITE(LINE, 10, A[*]); READ(A[*], <X3, I2>, I);\n\
                      READ(CARD, 10, A[*]); READ(A[*], /, X, Y, J); WRITE(LINE, /, I, X, Y, J)";
    assert_eq!(printed(statements, "4, 5\n"), "N=123 WORDS\n23, 4, 5, 0,\n");
}

#[test]
fn a_row_that_is_passed_survives_being_overlaid() {
    let deck = "BEGIN FILE OUT LINE 1 (2, 15); ARRAY M[1:60, 0:999]; INTEGER I;\n\
        PROCEDURE SHOW(R); ARRAY R[0]; WRITE(LINE, /, R[5]);\n\
        PROCEDURE LATER(R); ARRAY R[0]; BEGIN FOR I ~ 1 STEP 1 UNTIL 60 DO M[I, 9] ~ I; SHOW(R) END;\n\
        M[1, 5] ~ 42; LATER(M[1, *]) END.";
    assert_eq!(run_algol(deck, &["--memory", "32768"], "").ok(), "42,\n");
}

#[test]
fn a_fault_is_reported_at_the_statement() {
    let declarations = "FILE TAPE 2 (1, 1); ARRAY M[0:1, 0:1];";
    for (statement, input, cause) in [
        ("READ(CARD, <I3>, I)", "", "input exhausted"),
        ("READ(CARD, <I3>, I)", " 1.5", "input is not a number, in column 3"),
        ("READ(CARD, /, X)", "12AB", "input is not a number, in column 3"),
        ("READ(CARD, /, X)", "1@99", "exponent overflow"),
        ("READ(CARD, /, X + 1)", "1", "invalid operand"),
        ("READ(CARD)", &"9".repeat(513), "record overflow"),
        ("WRITE(LINE, <X600, \"A\">)", "", "record overflow"),
        ("WRITE(TAPE, <I9>, 1)", "", "record overflow"),
        ("WRITE(TAPE[9999999], *, 1)", "", "no such record"),
        ("BEGIN FILE HUGE 2 (1, 5000); END", "", "invalid operand"),
        ("BEGIN PROCEDURE P(R); ARRAY R[0]; FILL R[*] WITH 1; P(M) END", "", "invalid operand"),
    ] {
        let message = run(declarations, statement, input).failed(1);
        let first = message.lines().next().unwrap();
        assert!(first.starts_with(cause) && first.ends_with("at test.alg:4"), "{statement}\n{message}");
    }
}

#[test]
fn a_deck_may_declare_what_is_only_sometimes_a_word_of_the_language() {
    let statements = "TIMES ~ 2; EQL ~ 3; THRU ~ TIMES | EQL; WRITE(LINE, <I2>, THRU)";
    assert_eq!(run("INTEGER TIMES, EQL, THRU;", statements, "").ok(), " 6\n");
    let hidden = "BEGIN FILE OUT CODE 1 (2, 15); WRITE(CODE, <I2>, 1) END; WRITE(LINE, <I2>, CODE)";
    assert_eq!(run("DEFINE CODE = 7 #;", hidden, "").ok(), " 1\n 7\n");
}

#[test]
fn a_define_takes_its_arguments_in_either_kind_of_bracket() {
    let statements = "AT[1, 2] ~ 5; WRITE(LINE, <I2>, AT(2, A[0] + 1))";
    for define in ["DEFINE AT(M, N) = A[M + N] #;", "DEFINE AT[M, N] = A[M + N] #;"] {
        assert_eq!(run(define, statements, "").ok(), " 5\n");
    }
}

#[test]
fn read_seek_chooses_the_next_record_of_a_disk() {
    let statements = "FOR I ~ 5, 6, 7 DO WRITE(D, *, I); READ SEEK(D[1]); READ(D, *, J); WRITE(LINE, <I2>, J)";
    assert_eq!(run("FILE D DISK RANDOM [1:9] (1, 10);", statements, "").ok(), " 6\n");
}

#[test]
fn what_is_left_out_is_refused_by_name() {
    for (declarations, statement, cause) in [
        ("STREAM PROCEDURE S(A); BEGIN DI ~ A; DS ~ 8 LIT \"0\" END;", "", "stream procedures are"),
        ("REAL STREAM PROCEDURE S(A); BEGIN SI ~ A END;", "", "stream procedures are"),
        ("MONITOR LINE (X);", "", "MONITOR and DUMP are"),
        ("TASK T;", "", "tasks and events in a deck are"),
        ("FIELD F = [1:2];", "", "FIELD is"),
        ("FORMAT F (U5);", "", "the U, V and B phrases are"),
        ("PROCEDURE P(S); SWITCH FILE S;;", "", "a switch of files, formats or lists as a parameter is"),
        ("$$ A LIBRARY", "", "`$$`, INCLUDE, OMIT and VOID cards are"),
        ("$ SET OMIT", "", "`$$`, INCLUDE, OMIT and VOID cards are"),
        ("", "DOUBLE(X, Y, ~, Y, X)", "the DOUBLE statement is"),
        ("", "WRITE(LINE(I), <I2>, J)", "data communications are"),
        ("", "I ~ STATUS(A[*])", "STATUS is"),
        ("", "ZIP WITH A[*]", "ZIP is"),
        ("", "FILL CARD WITH X, Y", "FILL of a file's label is"),
        ("", "I ~ CASE J OF (1, 2)", "CASE as an expression is"),
        ("", "I ~ CARD.ACCESS", "file attributes and named fields are"),
    ] {
        let message = run(declarations, statement, "").failed(3);
        assert!(message.starts_with(&format!("{cause} not supported at test.alg:")), "{message}");
        assert_eq!(message.matches(" at test.alg:").count(), 1, "{message}");
    }
}

#[test]
fn mistakes_are_explained() {
    let declarations = "FORMAT F (I2); LIST L (I); PROCEDURE P(G); FILE G;;";
    let meaning = "WRITE(F, F);\nWRITE(LINE, L);\nWRITE(LINE, F, LINE);\nP(X);\nX ~ A[*];\nX ~ \"NINE LONG\";\n\
                   FILL A[*] WITH X;\nX ~ X.[48:1];\nWRITE(LINE, 3, A[1, *])";
    let spelling =
        "WRITE(LINE, <F5>);\nWRITE(LINE, <I2, (I3>);\nWRITE(LINE, <X5000>);\nWRITE(LINE, <\"IT'S\">);\nX ~ X ^ 2";
    let messages = [meaning, spelling].map(|statements| run(declarations, statements, "").failed(3));
    insta::assert_snapshot!(messages.join("\n"));
}
