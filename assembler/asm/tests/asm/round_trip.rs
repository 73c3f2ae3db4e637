//! Whatever the builder can make, its disassembly and its listing build back to the same words.

use b6700_microcode::code::{Couple, Position};
use b6700_microcode::number;
use b6700_microcode::operator::{Inline, ValueType};
use b6700_microcode::word::Word;
use b6700_object::{
    Builder, CellKind, Destination, Entry, EntryForm, Environment, Label, Object, Operand, Passing, RoutineId,
    RoutineKind, Specification, disassemble, listing,
};
use b6700_source::{Source, Span};
use proptest::prelude::*;

use crate::fixture::{couple, environment, operators, seeded};
use crate::{assemble_in, words};

/// Names that collide with each other, with keywords, with imports and with those that the disassembler makes up.
const NAMES: &[&str] = &[
    "x",
    "X",
    "x_2",
    "L1",
    "thunk1",
    "text1",
    "end",
    "at",
    "bare",
    "name",
    "real",
    "array",
    "procedure",
    "entry",
    "label",
    "control",
    "add",
    "ADD",
    "clock",
    "outinteger",
    "",
    "9",
    "a[i] + 1",
    "é\n%\"",
    "a.b",
];
const KINDS: &[RoutineKind] = &[
    RoutineKind::Procedure,
    RoutineKind::Block,
    RoutineKind::Thunk,
    RoutineKind::Adapter,
    RoutineKind::Switch,
    RoutineKind::Instruction,
];
const INLINES: &[Inline] =
    &[Inline::Couple, Inline::Number, Inline::Target, Inline::Literal, Inline::Entry, Inline::Text];
const SOURCE: &str = "first\n\t\u{1B}[31m second % \"\nthird";

/// Drives a builder by a list of random numbers, which proptest can shrink.
struct Generator<'a> {
    choices: std::slice::Iter<'a, u64>,
    environment: &'a Environment,
    builder: Builder<'a>,
    /// Each routine, with a label in its latest segment that is not yet placed.
    routines: Vec<(RoutineId, Label)>,
    labels: Vec<Label>,
}

impl Generator<'_> {
    fn bits(&mut self) -> u64 {
        self.choices.next().copied().unwrap_or(0)
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())]
    }

    fn any_routine(&mut self) -> RoutineId {
        let index = self.below(self.routines.len());
        self.routines[index].0
    }

    fn new_label(&mut self) -> Label {
        let name = self.pick(NAMES);
        let label = if self.below(2) == 0 { self.builder.label() } else { self.builder.named_label(name) };
        self.labels.push(label);
        label
    }

    fn place_label(&mut self) {
        let next = self.new_label();
        let waiting = std::mem::replace(&mut self.routines[self.builder.current().index()].1, next);
        self.builder.place(waiting);
    }

    fn couple(&mut self) -> Couple {
        let levels = usize::from(self.builder.level(self.builder.current())) + 2;
        couple(self.below(levels) as u8, self.below(7) as u16)
    }

    fn operand(&mut self, kind: Inline) -> Operand {
        match kind {
            Inline::Couple => Operand::Couple(self.couple()),
            Inline::Number => Operand::Number(self.bits() as u16),
            Inline::Target => Operand::Target(self.routines[self.builder.current().index()].1),
            Inline::Literal => Operand::Literal(match self.below(3) {
                0 => Word::operand(self.bits()),
                1 => number::from_integer(self.below(200) as i64 - 100).unwrap(),
                _ => number::from_f64(self.below(1000) as f64 * 10f64.powi(self.below(80) as i32 - 40)).unwrap(),
            }),
            Inline::Entry => Operand::Entry(self.entry()),
            Inline::Text => {
                let (bytes, length) = (self.bits().to_le_bytes(), self.pick(&[0, 1, 6, 7, 200, 9000]));
                Operand::Text(self.builder.text(&bytes.into_iter().cycle().take(length).collect::<Vec<_>>()))
            }
        }
    }

    fn entry(&mut self) -> Entry {
        let to = match self.below(2) {
            0 => Destination::Routine(self.any_routine()),
            _ => Destination::Label(self.pick(&self.labels.clone())),
        };
        let form = match self.below(3) {
            0 => EntryForm::Plain,
            1 => EntryForm::Label { last_cell: self.below(2048) as u16 },
            _ => EntryForm::Instruction { stack: self.below(3) as u16, inline: self.below(3) as u16 },
        };
        Entry { to, form, control: self.below(4) == 0 }
    }

    fn instruction(&mut self, couple: Couple) {
        let kinds: Vec<_> = match self.environment.operator_at(couple) {
            Some(operator) => operator.inline.iter().map(|operand| operand.kind).collect(),
            None => (0..self.below(3)).map(|_| self.pick(INLINES)).collect(),
        };
        let operands: Vec<_> = kinds.into_iter().map(|kind| self.operand(kind)).collect();
        let start = self.pick(&[0, 6, SOURCE.len()]);
        self.builder.statement(Span::new(0, start..start));
        self.builder.emit_couple(couple, &operands);
    }

    fn routine(&mut self) {
        let (parent, kind, name) = (self.any_routine(), self.pick(KINDS), self.pick(NAMES));
        let routine = self.builder.routine(parent, kind, name, Span::default()).unwrap();
        let label = self.new_label();
        self.routines.push((routine, label));
        let home = couple(self.builder.level(parent), self.below(7) as u16);
        self.builder.name_cell(parent, home, name, CellKind::Procedure(routine));
        self.builder.select(routine);
        self.builder.emit("ONE", &[]);
    }

    fn cell(&mut self) {
        let specification = self.pick(&[
            Specification::Unspecified,
            Specification::Simple(ValueType::Boolean),
            Specification::Array(ValueType::Integer),
            Specification::Procedure(None),
            Specification::Label,
        ]);
        let parameter = CellKind::Parameter(self.pick(&[Passing::Value, Passing::Name]), specification);
        let thunk = CellKind::Thunk(self.any_routine());
        let kind = self.pick(&[parameter, parameter, thunk, CellKind::Label, CellKind::Variable(ValueType::Real)]);
        let (scope, name) = (self.builder.current(), self.pick(NAMES));
        let level = self.pick(&[self.environment.level(), self.builder.level(scope), self.builder.level(scope)]);
        let place = couple(level, self.below(5) as u16);
        self.builder.name_cell(scope, place, name, kind);
    }

    fn step(&mut self) {
        match self.below(16) {
            0 | 1 => self.routine(),
            2 => {
                let routine = self.any_routine();
                self.builder.select(routine);
            }
            3 => self.place_label(),
            4 => {
                self.place_label();
                self.builder.continue_in_new_segment();
                self.builder.emit("ONE", &[]);
            }
            5..=7 => self.cell(),
            8..=10 => {
                let couple = self.couple();
                self.instruction(couple);
            }
            _ => {
                let name =
                    self.pick(&["ADD", "VALC", "VALC", "LT48", "BRUN", "MPCW", "MPCW", "MSTR", "ISOL", "SWITCH"]);
                self.instruction(self.environment.operator(name).unwrap().couple);
            }
        }
    }
}

fn generate(environment: &Environment, choices: &[u64]) -> Object {
    let mut builder = Builder::new("random program", Span::default(), environment);
    builder.emit("ONE", &[]);
    let first = builder.label();
    let (routines, labels) = (vec![(RoutineId::OUTER, first)], vec![first]);
    let mut generator = Generator { choices: choices.iter(), environment, builder, routines, labels };
    while generator.choices.len() > 0 {
        generator.step();
    }
    let Generator { mut builder, routines, .. } = generator;
    for (routine, waiting) in routines {
        builder.select(routine);
        builder.place(waiting);
    }
    builder.finish(&[Source { name: "random".to_owned(), text: SOURCE.to_owned() }]).unwrap()
}

fn assert_builds_back(environment: &Environment, object: &Object) {
    assert_eq!(Object::from_bytes(&object.to_bytes()).as_ref(), Ok(object));
    for text in [disassemble(object), listing(object)] {
        assert!(!text.contains(|character: char| character.is_control() && character != '\n'));
        let rebuilt = assemble_in(environment, &text).unwrap_or_else(|rejection| panic!("{rejection}\n\n{text}"));
        assert!(words(&rebuilt) == words(object), "other words came from:\n{text}");
        assert_eq!(rebuilt.imports(), object.imports());
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn random_units_build_back(choices in prop::collection::vec(any::<u64>(), 0..500), is_system: bool) {
        let environment = if is_system { Environment::for_system(&operators()) } else { environment() };
        assert_builds_back(&environment, &generate(&environment, &choices));
    }
}

#[test]
fn routines_that_overflow_their_segments_build_back() {
    let environment = environment();
    let mut builder = Builder::new("large", Span::default(), &environment);
    for size in [Position::LIMIT - 1, 1, 9000, 9000, 9000] {
        let thunk = builder.routine(RoutineId::OUTER, RoutineKind::Thunk, "x", Span::default()).unwrap();
        builder.emit("MPCW", &[Operand::Entry(Entry::routine(thunk))]);
        builder.select(thunk);
        let end = builder.label();
        (0..size / 2).for_each(|_| builder.emit("BRUN", &[Operand::Target(end)]));
        builder.emit("RETN", &[]);
        builder.place(end);
        builder.select(RoutineId::OUTER);
    }
    let object = builder.finish(&[Source { name: "large".to_owned(), text: String::new() }]).unwrap();
    assert_eq!(object.segments().len(), 4);
    assert_builds_back(&environment, &object);
}
