//! What each construct assembles to.

use b6700_object::{Decoded, Environment, RoutineId, disassemble, listing};
use b6700_source::Source;

use crate::fixture::{couple, environment, operators};
use crate::{assemble, assemble_in, words};

const TOUR: &str = r#"% A little of everything.
program tour
  constant limit = 10, greeting = "50%; \"off\"\n"
  integer i, n = limit
  real x = -2.5
  string s = greeting
  label done

  instruction addk k (value)
    VALC value; VALC k; ADD; RETN
  end

  procedure show(integer i, name real x)
    MKST; NAMC outinteger; ONE; VALC i; ENTR
  end show

  thunk next
    VALC i; addk 1
  end

again:
  VALC n; BRFL done
  begin
    word w
    VALC i; NAMC w; STOD
  end
  BRUN again
done:
end tour
"#;

/// Asserts that two bodies give the same words.
fn assert_same(body: &str, plain: &str) {
    let build = |body| words(&assemble(&format!("program p bare\n{body}\nend")));
    assert_eq!(build(body), build(plain), "{body}");
}

#[test]
fn declarations_become_a_prologue() {
    insta::assert_snapshot!(listing(&assemble(TOUR)));
}

#[test]
fn a_listing_and_a_disassembly_build_back() {
    let object = assemble(TOUR);
    for text in [listing(&object), disassemble(&object)] {
        assert_eq!(words(&assemble(&text)), words(&object));
    }
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let saved = format!("\u{FEFF}{}", TOUR.replace('\n', " \r\n\r\n").replace("  ", "\t"));
    let typed = TOUR.replace("VALC", "valc").replace("addk 1", "ADDK 1").replace("end", "END").replace("real", "Real");
    for text in [&saved, &typed, TOUR.trim_end()] {
        assert_eq!(words(&assemble(text)), words(&assemble(TOUR)));
    }
}

#[test]
fn couples_may_stand_for_operators_and_operands() {
    assert_same("VALC clock; NAMC add; ADD", "[0,16] [1,3]; [ 0 , 17 ] [0,5]; [0,5]");
    assert_same("word table at [0,2]; VALC table", "VALC [0,2]");
}

#[test]
fn literals_have_several_spellings() {
    assert_same("LT48 -1; LT48 0.5; LT48 1e3", r#"LT48 4"400000000001"; LT48 0x26C000000000; LT48 +1000"#);
    assert_same("LT16 0xFFFF; ISOL 47 8", "LT16 65535; ISOL 47, 8");
    assert_same(r#"MSTR "\xC3\xA9\x0a""#, r#"MSTR "é\n""#);
}

#[test]
fn an_inner_name_hides_an_outer_but_a_cell_never_hides_an_operator() {
    let object = assemble("program p; integer add, clock; procedure q(add); VALC add; VALC clock; add; end; end");
    let code = object.instructions(1);
    assert_eq!(code[0].operands, [Decoded::Couple(couple(3, 2), Some("add"))]);
    assert_eq!(code[1].operands, [Decoded::Couple(couple(2, 3), Some("clock"))]);
    assert_eq!(code[2].operator, couple(0, 5));
}

#[test]
fn an_instruction_procedure_hides_an_operator_within_its_block() {
    let object = assemble("program p; procedure q; instruction add (a, b); end; ONE; ONE; ADD; end; ADD; end");
    let operator = |segment| object.instructions(segment).iter().rev().nth(1).unwrap().operator;
    assert_eq!([operator(0), operator(1)], [couple(0, 5), couple(3, 2)]);
}

#[test]
fn keywords_are_free_for_names() {
    assert_same(
        "integer at at [2,2], end at [2,3]; label: VALC at; VALC end; BRUN label",
        "l: VALC [2,2]; VALC [2,3]; BRUN l",
    );
}

#[test]
fn a_pcw_may_lead_into_another_segment_or_routine() {
    let object = assemble(
        "program p bare
           procedure q; ONE; inside: EXIT; end
           MPCW far; MPCW control(label(q.inside, 7)); MPCW entry(q, 2, 1)
           segment
         far: EXIT
         end",
    );
    let shown: Vec<_> =
        object.instructions(0).iter().map(|instruction| object.show(&instruction.operands[0])).collect();
    assert_eq!(shown, ["1:0:0 in p", "2:0:1 in q", "2:0:0 q"]);
}

#[test]
fn a_system_runs_at_level_one() {
    let object = assemble_in(&Environment::for_system(&operators()), "system mcp; word stacks; end").unwrap();
    assert_eq!(object.cell_named(RoutineId::OUTER, "stacks").unwrap().couple, couple(1, 2));
}

#[test]
fn an_included_file_counts_from_its_includer_and_keeps_its_lines() {
    let files = [("src/lib/a.asm", "integer a\ninclude \"b.asm\""), ("src/lib/b.asm", "\nVALC a")];
    let source = Source::decode("src/main.asm", b"program p\ninclude \"lib/a.asm\"\nend").unwrap();
    let object = b6700_asm::assemble(source, &files, &environment()).unwrap();
    let place =
        |row: &b6700_object::Row| format!("{}:{}", object.sources()[row.source.file as usize].name, row.source.line);
    let places: Vec<_> = object.rows(0).iter().map(place).collect();
    assert_eq!(places, ["src/lib/a.asm:1", "src/lib/b.asm:2", "src/main.asm:3"]);
}
