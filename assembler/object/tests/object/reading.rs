//! What a debugger and a reader learn from an object: lines, names, instructions and listings.

use b6700_microcode::code::Position;
use b6700_object::{Location, Object, RoutineId, disassemble, listing};

use crate::fixture::{couple, environment};
use crate::sample::sample;

fn routine(object: &Object, name: &str) -> RoutineId {
    object.routines().find(|(_, routine)| routine.name == name).unwrap().0
}

#[test]
fn a_syllable_leads_to_its_line_and_routine() {
    let object = sample(&environment());
    let at = |position| {
        let location = Location { segment: 0, position: Position(position) };
        let row = object.row_at(location)?;
        Some((row.source.line, object.routine(row.routine).name.as_str(), object.starts_statement(location)))
    };
    assert_eq!(at(0), Some((1, "sample", false)));
    assert_eq!(at(13), Some((6, "sample", true)));
    assert_eq!(at(16), Some((6, "sample", false)), "the caller's line outlasts a thunk generated inside it");
    assert_eq!(at(34), Some((7, "k + 1", false)));
    assert_eq!(at(37), None);
}

#[test]
fn a_name_means_what_it_does_in_the_source() {
    let object = sample(&environment());
    let find = |from, name| object.cell_named(routine(&object, from), name).map(|cell| cell.couple);
    assert_eq!([find("f", "k"), find("k + 1", "k")], [Some(couple(3, 2)), Some(couple(2, 2))]);
    assert_eq!([find("f", "calls"), find("sample", "calls")], [Some(couple(2, 6)), None], "an own variable");
    assert_eq!([find("f", "f"), find("f", "a")], [Some(couple(2, 5)), Some(couple(2, 3))], "the PCW, the heading");
}

#[test]
fn a_couple_means_what_the_display_makes_of_it() {
    let object = sample(&environment());
    let name = |from, level, offset| object.couple_name(routine(&object, from), couple(level, offset));
    assert_eq!([name("f", 3, 2), name("k + 1", 3, 2), name("sample", 3, 2)], [Some("k"), None, None]);
    assert_eq!([name("f", 1, 4), name("f", 0, 5)], [Some("outinteger"), Some("ADD")]);
}

#[test]
fn instructions_come_back_with_names() {
    let object = sample(&environment());
    let describe = |instruction: &b6700_object::Instruction| {
        let operands: Vec<_> = instruction.operands.iter().map(|operand| object.show(operand)).collect();
        let (position, name) = (instruction.position, instruction.name.unwrap());
        format!("{position:>4} {:6} {name} {}", instruction.operator, operands.join(", ")).trim_end().to_owned()
    };
    insta::assert_snapshot!(object.instructions(0).iter().map(describe).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_listing_has_source_couples_and_names_side_by_side() {
    insta::assert_snapshot!(listing(&sample(&environment())));
}

#[test]
fn a_disassembly_has_only_the_code() {
    insta::assert_snapshot!(disassemble(&sample(&environment())));
}
