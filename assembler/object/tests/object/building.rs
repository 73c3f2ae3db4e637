//! The words that the builder makes, where it puts them, and what it refuses.

use b6700_microcode::code::{self, Position};
use b6700_microcode::layout::{CONTROL, INLINE_OPERANDS, LABEL, LAST_CELL, LL, SEGMENT, STACK_OPERANDS};
use b6700_microcode::operator::Inline;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{
    BuildErrorKind, Builder, CellKind, Entry, EntryForm, Environment, Object, Operand, RoutineId, RoutineKind,
};
use b6700_source::{Source, Span};

use crate::fixture::{couple, environment, operators};

fn build_in(environment: &Environment, emit: impl FnOnce(&mut Builder)) -> Result<Object, Vec<BuildErrorKind>> {
    let mut builder = Builder::new("test", Span::default(), environment);
    emit(&mut builder);
    let outcome = builder.finish(&[Source { name: "test".to_owned(), text: String::new() }]);
    outcome.map_err(|errors| errors.into_iter().map(|error| error.kind).collect())
}

fn build(emit: impl FnOnce(&mut Builder)) -> Object {
    let object = build_in(&environment(), emit).unwrap();
    assert_eq!(Object::from_bytes(&object.to_bytes()).as_ref(), Ok(&object));
    object
}

fn refusals(emit: impl FnOnce(&mut Builder)) -> Vec<BuildErrorKind> {
    build_in(&environment(), emit).unwrap_err()
}

fn fill(builder: &mut Builder, syllables: usize) {
    (0..syllables).for_each(|_| builder.emit("ONE", &[]));
}

/// Declares a routine in `parent` with so many syllables of code.
fn add(builder: &mut Builder, parent: RoutineId, kind: RoutineKind, syllables: usize) -> RoutineId {
    let routine = builder.routine(parent, kind, "inner", Span::default()).unwrap();
    let previous = builder.select(routine);
    fill(builder, syllables);
    builder.select(previous);
    routine
}

fn syllables(object: &Object, segment: usize) -> &[u16] {
    object.segments()[segment].code().unwrap().syllables()
}

#[test]
fn operands_follow_their_operator_three_syllables_to_a_word() {
    let object = build(|code| {
        let end = code.label();
        code.emit("VALC", &[Operand::Couple(couple(3, 2))]);
        code.emit("BRUN", &[Operand::Target(end)]);
        code.emit("LT48", &[Operand::Literal(Word::operand(0x1111_2222_3333))]);
        code.place(end);
    });
    // The label is at syllable 8, which is word 2, syllable 2.
    let expected = [0x0010_1802_0014, 0x4002_0013_1111, 0x2222_3333_0000];
    assert_eq!(object.segments()[0].words(), expected.map(|bits| Word::new(Tag::Control, bits)));
}

#[test]
fn a_pcw_counts_segments_from_the_one_that_holds_it() {
    let object = build(|code| {
        let procedure = add(code, RoutineId::OUTER, RoutineKind::Instruction, 0);
        let form = EntryForm::Instruction { stack: 2, inline: 1 };
        code.emit("MPCW", &[Operand::Entry(Entry { form, ..Entry::routine(procedure).with_control(true) })]);
        let label = code.label();
        code.place(label);
        code.emit("EXIT", &[]);
        code.select(procedure);
        code.emit("MPCW", &[Operand::Entry(Entry::label(label, 9))]);
    });
    let pcw = |segment| code::pack(&syllables(&object, segment)[1..4]).next().unwrap();
    let forward = [SEGMENT, LL, CONTROL, STACK_OPERANDS, INLINE_OPERANDS, LABEL].map(|field| pcw(0).get(field));
    assert_eq!((forward, Position::of(pcw(0))), ([1, 3, 1, 2, 1, 0], Position(0)));
    let backward = [SEGMENT, LL, CONTROL, LABEL, LAST_CELL].map(|field| pcw(1).get(field));
    assert_eq!((backward, Position::of(pcw(1))), ([SEGMENT.mask(), 2, 0, 1, 9], Position(4)));
}

#[test]
fn only_the_mcp_starts_in_control_state() {
    let system = build_in(&Environment::for_system(&operators()), |code| fill(code, 1)).unwrap();
    let program = build(|code| fill(code, 1));
    let fields = |object: Object| (object.entry().tag(), object.entry().get(LL), object.entry().has(CONTROL));
    assert_eq!([fields(system), fields(program)], [(Tag::Program, 1, true), (Tag::Program, 2, false)]);
}

#[test]
fn strings_are_pooled_once_in_order_of_use() {
    let object = build(|code| {
        let [_unused, long, short, again] = ["unused", "seven!!", "a", "a"].map(|text| code.text(text.as_bytes()));
        [short, long, again].iter().for_each(|&text| code.emit("MSTR", &[Operand::Text(text)]));
    });
    assert_eq!(syllables(&object, 0), [23, 1, 0, 23, 1, 2, 23, 1, 0]);
    let pool = [1, 0x6100_0000_0000, 7, 0x7365_7665_6E21, 0x2100_0000_0000];
    assert_eq!(object.segments()[1].words(), pool.map(Word::operand));
}

#[test]
fn the_longest_string_has_a_pool_to_itself() {
    let longest = vec![b'x'; 65_534 * 6];
    let object = build(|code| {
        for bytes in [b"before", longest.as_slice(), b"after"] {
            let text = code.text(bytes);
            code.emit("MSTR", &[Operand::Text(text)]);
        }
    });
    let sizes: Vec<_> = object.segments()[1..].iter().map(|pool| pool.words().len()).collect();
    assert_eq!(sizes, [2, 65_535, 2]);
    assert_eq!(refusals(|code| _ = code.text(&vec![0; longest.len() + 1])), [BuildErrorKind::TextTooLong]);
}

#[test]
fn thunks_share_their_procedures_segment_while_they_fit() {
    let object = build(|code| {
        fill(code, Position::LIMIT - 5);
        let procedure = add(code, RoutineId::OUTER, RoutineKind::Procedure, 1);
        add(code, RoutineId::OUTER, RoutineKind::Thunk, 5);
        add(code, RoutineId::OUTER, RoutineKind::Block, 1);
        add(code, procedure, RoutineKind::Thunk, 1);
    });
    let entries: Vec<_> = object.routines().map(|(_, routine)| routine.entry().to_string()).collect();
    assert_eq!(entries, ["0:0:0", "1:0:0", "0:8189:1", "2:0:0", "1:0:1"]);
}

#[test]
fn a_routine_may_continue_in_a_new_segment() {
    let object = build(|code| {
        fill(code, 2);
        code.continue_in_new_segment();
        code.emit("EXIT", &[]);
    });
    assert_eq!([syllables(&object, 0), syllables(&object, 1)], [&[7, 7][..], &[12]]);
}

#[test]
fn limits_are_refused_and_never_wrap() {
    let too_large = Position::LIMIT + 1;
    assert_eq!(refusals(|code| fill(code, too_large)), [BuildErrorKind::SegmentTooLarge(too_large)]);

    let system = Environment::for_system(&operators());
    let procedures = |count, with_string| {
        build_in(&system, |code| {
            (0..count).for_each(|_| _ = add(code, RoutineId::OUTER, RoutineKind::Procedure, 1));
            let text = code.text(b"");
            if with_string { code.emit("MSTR", &[Operand::Text(text)]) } else { fill(code, 1) }
        })
        .map(|object| object.segments().len())
    };
    let too_many = Err(vec![BuildErrorKind::TooManySegments(1024)]);
    assert_eq!(procedures(1023, false), Ok(1024));
    assert_eq!([procedures(1024, false), procedures(1023, true)], [too_many.clone(), too_many]);

    build(|code| {
        fill(code, 1);
        let deepest = (3..=31).fold(RoutineId::OUTER, |parent, _| add(code, parent, RoutineKind::Block, 1));
        let refused = code.routine(deepest, RoutineKind::Thunk, "x", Span::default());
        assert_eq!(refused.unwrap_err().kind, BuildErrorKind::TooDeep);
    });

    let form = EntryForm::Instruction { stack: 32, inline: 0 };
    let wide =
        refusals(|code| code.emit("MPCW", &[Operand::Entry(Entry { form, ..Entry::routine(RoutineId::OUTER) })]));
    assert_eq!(wide, [BuildErrorKind::EntryOutOfRange { what: "number of stack operands", most: 31 }]);
}

#[test]
fn code_that_could_not_run_is_refused() {
    let early = refusals(|code| {
        code.emit("NOPE", &[]);
        code.emit("VALC", &[Operand::Number(1)]);
        let label = code.label();
        code.place(label);
        code.place(label);
        code.name_cell(RoutineId::OUTER, couple(3, 2), "x", CellKind::Temporary);
    });
    let expected = [
        BuildErrorKind::UnknownOperator("NOPE".to_owned()),
        BuildErrorKind::WrongOperands { operator: "VALC".to_owned(), expected: vec![Inline::Couple] },
        BuildErrorKind::LabelPlacedTwice,
        BuildErrorKind::CellOutOfScope(couple(3, 2)),
    ];
    assert_eq!(early, expected);

    let late = refusals(|code| {
        let [nowhere, far] = [code.label(), code.label()];
        [nowhere, far].iter().for_each(|&label| code.emit("BRUN", &[Operand::Target(label)]));
        code.continue_in_new_segment();
        code.place(far);
        fill(code, 1);
    });
    assert_eq!(late, [BuildErrorKind::UnplacedLabel, BuildErrorKind::BranchOutOfReach]);
    assert_eq!(refusals(|_| {}), [BuildErrorKind::EmptyRoutine]);
}
