//! The debug tables.

use b6700_microcode::operator::ValueType;
use b6700_object::{ArrayPart, CellKind, Object, RoutineId, RoutineKind};

use crate::compile;

const PROGRAM: &str = "begin
  integer i;
  real procedure f(a, x); array a; real x;
  begin
    own Boolean seen;
    f := a[1] + x; seen := true
  end;
  begin
    array v[i:3];
    if i = 0 then
      outreal(1, f(v, i   *
                      2))
    else if i = 1 then goto out
  end;
out:
end";

fn routine_named(object: &Object, name: &str) -> RoutineId {
    object.routines().find(|(_, routine)| routine.name == name).expect("it is declared").0
}

#[test]
fn routines_have_names_kinds_and_levels() {
    let object = compile(PROGRAM);
    let routines: Vec<_> = object.routines().map(|(_, it)| (&*it.name, it.kind, it.level, it.declared.line)).collect();
    use RoutineKind::*;
    assert_eq!(
        routines,
        [("test", Program, 2, 1), ("f", Procedure, 3, 3), ("block", Block, 3, 8), ("i * 2", Thunk, 4, 11)]
    );
}

#[test]
fn every_cell_has_a_name() {
    let object = compile(PROGRAM);
    let names = |routine| {
        let cells = &object.routine(routine_named(&object, routine)).cells;
        assert!(cells.iter().zip(2..).all(|(cell, offset)| cell.couple.offset() == offset));
        cells.iter().map(|cell| cell.name.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(names("test"), ["i", "f", "seen", "out", "block"]);
    assert_eq!(names("f"), ["a", "x", "f", "a", "a"]);
    assert_eq!(names("block"), ["v", "v", "v", "i * 2"]);

    let (f, block) = (routine_named(&object, "f"), routine_named(&object, "block"));
    assert_eq!(object.cell_named(f, "seen").map(|cell| cell.couple.level()), Some(2));
    assert_eq!(object.cell_named(block, "seen"), None);
    let heading = CellKind::Array { part: ArrayPart::Heading, element: ValueType::Real, dimensions: 1 };
    assert_eq!(object.cell_named(block, "v").map(|cell| cell.kind), Some(heading));
}

#[test]
fn a_step_stops_at_each_statement_and_at_the_end() {
    let object = compile(PROGRAM);
    let rows = (0..object.segments().len() as u16).flat_map(|segment| object.rows(segment));
    let mut lines: Vec<_> = rows.filter(|row| row.starts_statement).map(|row| row.source.line).collect();
    lines.sort();
    assert_eq!(lines, [6, 6, 8, 10, 11, 13, 13, 16]);
}
