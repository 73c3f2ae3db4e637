//! What the host and the reader rely on in the standard firmware.

use std::collections::HashSet;

use b6700_microcode::Firmware;
use b6700_microcode::microword::{Action, Bus, MICROSTORE_WORDS, Microword, Relation, Vector};

/// Where the microword at `address` can go, counting a call's return.
fn successors(address: usize, word: Microword) -> impl Iterator<Item = usize> {
    let otherwise = (word.test != Relation::Always).then_some(word.otherwise);
    let distances = [word.then].into_iter().chain(otherwise).flat_map(|action| match action {
        Action::Next => vec![1],
        Action::Goto(distance) | Action::Table(distance) => vec![distance],
        Action::Call(distance) => vec![distance, 1],
        Action::Trap | Action::Return | Action::Done => vec![],
    });
    distances.map(move |distance| address.wrapping_add_signed(distance.into()) % MICROSTORE_WORDS)
}

#[test]
fn each_vector_leads_to_its_routine() {
    let firmware = Firmware::standard();
    assert_eq!(firmware.words()[Vector::NextOperator as usize].bus, Bus::Dispatch);
    for (vector, label) in [
        (Vector::NotMicrocode, "instruction_procedure"),
        (Vector::Interrupt, "external_interrupt"),
        (Vector::Alarm, "alarm"),
        (Vector::HaltLoad, "halt_load"),
    ] {
        let target = successors(vector as usize, firmware.words()[vector as usize]).next();
        assert_eq!(target, Some(firmware.address_of(label).unwrap().into()), "{label}");
    }
}

#[test]
fn every_microword_can_be_reached() {
    let firmware = Firmware::standard();
    let entries = firmware.operators().iter().map(|operator| firmware.address_of(&operator.name).unwrap().into());
    let (mut waiting, mut reached): (Vec<usize>, _) =
        (entries.chain(0..=Vector::HaltLoad as usize).collect(), HashSet::new());
    while let Some(address) = waiting.pop() {
        if reached.insert(address) {
            let word = firmware.words()[address];
            waiting.extend(successors(address, word));
            if let Action::Table(distance) = word.then {
                // A table has the words up to the next label.
                let first = address.wrapping_add_signed(distance.into()) % MICROSTORE_WORDS;
                let label = |address: usize| firmware.routine_at(address as u16);
                waiting.extend((first..firmware.words().len()).take_while(|&entry| label(entry) == label(first)));
            }
        }
    }
    let dead = (0..firmware.words().len()).filter(|address| !reached.contains(address));
    assert_eq!(dead.map(|address| firmware.routine_at(address as u16)).collect::<Vec<_>>(), []);
}

#[test]
fn at_least_half_of_the_microstore_is_left_for_users() {
    assert!(Firmware::standard().words().len() <= MICROSTORE_WORDS / 2);
}

#[test]
fn the_operator_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/operators.md");
    crate::keep_current(path, |page| {
        let introduction = page.split("\n## ").next().unwrap();
        format!("{introduction}{}", Firmware::standard().reference())
    });
}
