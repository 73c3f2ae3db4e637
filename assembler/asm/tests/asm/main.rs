//! Tests of the assembler, on the same small firmware as those of the object format.

mod errors;
#[path = "../../../object/tests/object/fixture.rs"]
mod fixture;
mod language;
mod round_trip;

use b6700_microcode::operator::{Operator, StackOperand, ValueType};
use b6700_object::{Environment, Object};
use b6700_source::{Rejection, Source};

fn assemble_in(environment: &Environment, text: &str) -> Result<Object, Rejection> {
    b6700_asm::assemble(Source::decode("test.asm", text.as_bytes())?, &[], environment)
}

/// The fixture's, but each operator leaves a word, so that an instruction procedure finds its operands.
fn environment() -> Environment {
    let leaves = vec![StackOperand { name: "x".into(), kind: ValueType::Real }];
    let operators = fixture::operators().into_iter().map(|operator| Operator { leaves: leaves.clone(), ..operator });
    Environment::with_exports(&operators.collect::<Vec<_>>(), &fixture::exports())
}

fn assemble(text: &str) -> Object {
    assemble_in(&environment(), text).unwrap_or_else(|rejection| panic!("{rejection}"))
}

fn rejection(text: &str) -> String {
    assemble_in(&fixture::environment(), text).expect_err("the source is wrong").to_string()
}

fn words(object: &Object) -> Vec<Vec<b6700_microcode::word::Word>> {
    object.segments().iter().map(|segment| segment.words()).collect()
}
