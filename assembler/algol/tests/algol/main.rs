//! Tests of the compiler alone, on the real firmware and the headings of an MCP. What compiled programs do is tested
//! through the binary, by the programs in the workspace's `tests/algol`.

mod diagnostics;
mod dialects;
mod limits;
mod listings;
mod properties;
mod system;
mod tables;

use std::sync::LazyLock;

use b6700_microcode::Firmware;
use b6700_object::{Environment, Object};
use b6700_source::{Files, Rejection, Source};

static SYSTEM: LazyLock<Environment> = LazyLock::new(|| Environment::for_system(Firmware::standard().operators()));
static PROGRAMS: LazyLock<Environment> = LazyLock::new(|| {
    let mcp = accepted(compile_in(&SYSTEM, include_str!("headings.alg"), &[]));
    Environment::for_programs(SYSTEM.operators(), &mcp)
});

fn compile_in(environment: &Environment, text: &str, files: &dyn Files) -> Result<Object, Rejection> {
    b6700_algol::compile(Source::decode("test.alg", text.as_bytes())?, files, environment)
}

fn accepted(outcome: Result<Object, Rejection>) -> Object {
    let object = outcome.unwrap_or_else(|rejection| panic!("{rejection}"));
    // Reading an object file checks that its tables agree with its code.
    Object::from_bytes(&object.to_bytes()).expect("the object is consistent")
}

fn compile(text: &str) -> Object {
    accepted(compile_in(&PROGRAMS, text, &[]))
}

fn rejection(text: &str) -> String {
    compile_in(&PROGRAMS, text, &[]).map(drop).expect_err("the source is wrong").to_string()
}

fn words(object: &Object) -> Vec<Vec<b6700_microcode::word::Word>> {
    object.segments().iter().map(|segment| segment.words()).collect()
}
