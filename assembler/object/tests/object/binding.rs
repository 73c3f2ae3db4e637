//! An object under a later firmware and MCP.

use b6700_microcode::operator::{Inline, Operator};
use b6700_object::{Environment, Export, ExportKind, Passing};

use crate::fixture::{couple, environment, exports, operators};
use crate::sample::sample;

fn later(change: impl FnOnce(&mut Vec<Operator>, &mut Vec<Export>)) -> Environment {
    let (mut operators, mut exports) = (operators(), exports());
    change(&mut operators, &mut exports);
    Environment::with_exports(&operators, &exports)
}

fn refusal(later: &Environment) -> String {
    let mut object = sample(&environment());
    let error = object.bind(later).unwrap_err();
    assert_eq!(object, sample(&environment()), "a refused object is left as it was");
    error.to_string()
}

#[test]
fn rebinding_gives_what_building_again_would() {
    // Each operator moves to where another was, so a couple that is moved twice shows.
    let moved = later(|operators, exports| {
        operators.iter_mut().rev().zip(5..).for_each(|(operator, offset)| operator.couple = couple(0, offset));
        exports[2].couple = couple(1, 99);
    });
    let mut object = sample(&environment());
    assert_ne!(object.segments(), sample(&moved).segments());
    object.bind(&moved).unwrap();
    assert_eq!(object, sample(&moved));
}

#[test]
fn changes_that_the_code_cannot_feel_are_no_obstacle() {
    let harmless = later(|operators, exports| {
        operators.retain(|operator| operator.name != "ISOL");
        let ExportKind::Procedure(signature) = &mut exports[2].kind else { unreachable!() };
        signature.formals[0].name = "renamed".to_owned();
    });
    assert_eq!(sample(&environment()).bind(&harmless), Ok(()));
}

#[test]
fn a_name_that_is_gone_or_changed_is_refused() {
    let refusals = [
        later(|operators, _| operators.retain(|operator| operator.name != "STOD")),
        later(|_, exports| exports.truncate(2)),
        later(|operators, _| operators[13].inline[0].kind = Inline::Literal),
        later(|_, exports| {
            let ExportKind::Procedure(signature) = &mut exports[2].kind else { unreachable!() };
            signature.formals[1].passing = Passing::Name;
        }),
        Environment::for_system(&operators()),
    ];
    insta::assert_snapshot!(refusals.map(|later| refusal(&later)).join("\n"));
}
