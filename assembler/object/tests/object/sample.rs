//! One unit that uses every kind of operand, built as a compiler would build it.

use b6700_microcode::number;
use b6700_microcode::operator::ValueType::{Integer, Real};
use b6700_object::{
    ArrayPart, Builder, CellKind, Entry, Environment, Object, Operand, Passing, RoutineId, RoutineKind, Specification,
};
use b6700_source::{Source, Span};

use crate::fixture::couple;

const TEXT: &str = r#"begin integer k; array a[1:9];
  real procedure f(k); integer k;
  begin own integer calls;
    calls := k; f := 0.5; goto done
  end;
  f(k +
    1);
done: outinteger(1, "é\n")
end
"#;

fn span(text: &str) -> Span {
    let start = TEXT.find(text).unwrap();
    Span::new(0, start..start + text.len())
}

fn cell(level: u8, offset: u16) -> [Operand; 1] {
    [Operand::Couple(couple(level, offset))]
}

pub fn sample(environment: &Environment) -> Object {
    let outer = RoutineId::OUTER;
    let mut code = Builder::new("sample", span("begin"), environment);
    let f = code.routine(outer, RoutineKind::Procedure, "f", span("real procedure")).unwrap();
    let thunk = code.routine(outer, RoutineKind::Thunk, "k +\n    1", span("k +")).unwrap();
    let done = code.named_label("done");

    code.emit("ZERO", &[]);
    for entry in [Entry::routine(f), Entry::routine(thunk), Entry::label(done, 8)] {
        code.emit("MPCW", &[Operand::Entry(entry)]);
    }

    code.statement(span("f(k +"));
    code.emit("MKST", &[]);
    code.emit("NAMC", &cell(2, 5));
    let caller = code.select(thunk);
    code.emit("VALC", &cell(2, 2));
    code.at(span("1);"));
    ["ONE", "ADD", "RETN"].iter().for_each(|name| code.emit(name, &[]));
    code.select(caller);
    code.emit("NAMC", &cell(2, 7));
    ["STFF", "ENTR"].iter().for_each(|name| code.emit(name, &[]));
    code.emit("BRUN", &[Operand::Target(done)]);
    code.place(done);
    code.statement(span("outinteger"));
    code.emit("MKST", &[]);
    code.emit("NAMC", &[Operand::Couple(environment.export("outinteger").unwrap().couple)]);
    code.emit("LT16", &[Operand::Number(1)]);
    let text = code.text("é\n".as_bytes());
    code.emit("MSTR", &[Operand::Text(text)]);
    ["ENTR", "EXIT"].iter().for_each(|name| code.emit(name, &[]));

    code.select(f);
    code.statement(span("calls := k"));
    code.emit("VALC", &cell(3, 2));
    code.emit("NAMC", &cell(2, 6));
    code.emit("STOD", &[]);
    code.statement(span("f := 0.5"));
    code.emit("LT48", &[Operand::Literal(number::from_f64(0.5).unwrap())]);
    code.emit("NAMC", &cell(3, 3));
    ["STOD", "RETN"].iter().for_each(|name| code.emit(name, &[]));

    let array = |part| CellKind::Array { part, element: Real, dimensions: 1 };
    for (scope, level, offset, name, kind) in [
        (outer, 2, 2, "k", CellKind::Variable(Integer)),
        (outer, 2, 3, "a", array(ArrayPart::Heading)),
        (outer, 2, 4, "a", array(ArrayPart::Rows)),
        (outer, 2, 5, "f", CellKind::Procedure(f)),
        (outer, 2, 7, "k + 1", CellKind::Thunk(thunk)),
        (outer, 2, 8, "done", CellKind::Label),
        (f, 2, 6, "calls", CellKind::Variable(Integer)),
        (f, 3, 2, "k", CellKind::Parameter(Passing::Name, Specification::Simple(Integer))),
        (f, 3, 3, "f", CellKind::Result(Real)),
    ] {
        code.name_cell(scope, couple(level, offset), name, kind);
    }
    code.finish(&[Source { name: "sample.alg".to_owned(), text: TEXT.to_owned() }]).unwrap()
}
